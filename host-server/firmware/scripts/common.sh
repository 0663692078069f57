# shellcheck shell=bash
# What the firmware's scripts share. Source it with `firmware` set to the firmware's directory.

# shellcheck source=targets.sh
source "${firmware:?}/scripts/targets.sh"

# shellcheck disable=SC2034 # Each script uses only some.
readonly M0=thumbv6m-none-eabi M3=thumbv7m-none-eabi M4F=thumbv7em-none-eabihf \
    RISCV=riscv32imc-unknown-none-elf WASM=wasm32-unknown-unknown

# The desktop's flags make no sense for a chip, and would override those that find its target.
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS
built=$firmware/target

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Runs a cargo command in the firmware's workspace.
firmware_cargo() {
    cargo "$1" --quiet --locked --manifest-path "$firmware/Cargo.toml" --target-dir "$built" "${@:2}"
}

# build PACKAGE BINARY FEATURES TARGET... leaves the program in $built/TARGET/release/.
build() {
    local targets=("${@:4}")
    firmware_cargo build --release --package "$1" --bin "$2" --features "$3" \
        "${targets[@]/#/--target=}"
}

# Cargo runs a build script in another directory.
full_path() {
    if [[ -f $1 && $1 != /* ]]; then echo "$PWD/$1"; else echo "$1"; fi
}

# build_handheld TARGET FEATURES
build_handheld() {
    need_targets "$1"
    NUGGETS_MAP=$(full_path "${NUGGETS_MAP-}") NUGGETS_QUESTS=$(full_path "${NUGGETS_QUESTS-}") \
        build nuggets-handheld microbit "microbit,$2" "$1"
}

say_building() {
    echo "Building the image. The first time takes a minute or two." >&2
}

check_bots() {
    [[ ${NUGGETS_BOTS-0} =~ ^(1?[0-9]|2[0-5])$ ]] || fail "NUGGETS_BOTS is a number from 0 to 25"
}

# build_server PACKAGE BINARY FEATURES TARGET
build_server() (
    need_targets "$4"
    NUGGETS_MAP=$(full_path "${NUGGETS_MAP-}")
    NUGGETS_QUESTS=$(full_path "${NUGGETS_QUESTS-}")
    export NUGGETS_MAP NUGGETS_QUESTS NUGGETS_BOTS
    bytes=$(firmware_cargo run --package nuggets-bake)
    SMOLTCP_FRAGMENTATION_BUFFER_SIZE=$bytes build "$@"
)

# Sets the array `qemu` to the command that boots a program built for the target.
choose_machine() {
    local extra
    case $1 in
        "$M0") qemu=(qemu-system-arm -machine microbit) ;;
        "$M3") qemu=(qemu-system-arm -machine lm3s6965evb) ;;
    esac
    command -v "${qemu[0]}" >/dev/null || fail "${qemu[0]} is missing; install QEMU"
    qemu+=(-display none -monitor none -semihosting-config "enable=on,target=native")
    # More arguments, such as "-s" for a debugger.
    read -r -a extra <<<"${NUGGETS_QEMU-}"
    qemu+=("${extra[@]}")
}

# QEMU remarks on the LM3S6965's idle watchdog, and on its Ethernet if that is unplugged or off.
drop_qemu_noise() {
    grep --line-buffered -v -e '^Timer with period zero' -e 'stellaris_enet.0 has no peer' \
        -e 'Slirp: Failed to send packet' >&2 || true
}

# boot TARGET PROGRAM runs a program that ends by itself.
boot() {
    choose_machine "$1"
    timeout 120 "${qemu[@]}" -nic none -kernel "$2" </dev/null
}

footprint() {
    cargo run --quiet --locked --manifest-path "$firmware/../../core/footprint/Cargo.toml" -- "$@"
}

# heading LABEL COLUMN... begins a Markdown table.
heading() {
    printf '\n|'
    printf ' %s |' "$@"
    printf '\n|---|'
    printf -- '--:|%.0s' "${@:2}"
    echo
}

# row LABEL COLUMNS FLAG... prints the footprint tool's figures, and sets `over` if it fails.
over=
row() {
    printf '| %s |' "$1"
    # shellcheck disable=SC2034 # It is for the script.
    footprint --row "${@:2}" || over=1
}
