# shellcheck shell=bash
# Makes Rust's other targets available to cargo. Source it, then call `need_targets`.

# Builds Rust's library from source, where rustup has no way to download it.
build_sysroot() {
    local sysroot=$1 target=$2 version=$3
    local library=$sysroot/source/lib/rustlib/src/rust/library crate=$sysroot/empty-$target
    local parts=(--release "-Zbuild-std=core,alloc" -Zbuild-std-features=compiler-builtins-mem)
    local profile=release object
    if [[ $target == *-windows-gnu ]]; then
        # Only tests run this one, so it isn't worth optimising.
        parts=(-Zbuild-std=std)
        profile=debug
    fi
    echo "Building Rust's library for $target, once." >&2
    if [[ ! -d $library ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "The target is missing. Run: rustup target add $target" >&2
            return 1
        fi
        micromamba create -q -y -p "$sysroot/source" --no-deps -c conda-forge "rust-src=$version" >&2
    fi
    mkdir -p "$crate/src"
    echo '#![no_std]' >"$crate/src/lib.rs"
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$crate/Cargo.toml"
    (
        cd "$crate" &&
            RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes __CARGO_TESTS_ONLY_SRC_ROOT=$library \
                CARGO_PROFILE_DEV_DEBUG=false \
                cargo build --quiet --target "$target" --target-dir target "${parts[@]}"
    )
    # Moved into place whole, so that an interrupted build is never taken for a finished one.
    mkdir -p "$crate/$target/lib" "$sysroot/lib/rustlib"
    cp "$crate/target/$target/$profile"/deps/lib*.{rlib,rmeta} "$crate/$target/lib"
    rm "$crate/$target"/lib/libempty-*
    if [[ $target == *-windows-gnu ]]; then
        # Every program is linked with these two, which cargo doesn't build.
        for object in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 rustc --target "$target" --emit=obj --out-dir "$crate/$target/lib" \
                "$library/rtstartup/$object.rs"
        done
    fi
    mv "$crate/$target" "$sysroot/lib/rustlib/"
}

# Uses rustup's copy of each target if it can, and otherwise a private sysroot in the user's cache.
need_targets() {
    local version sysroot target variable
    version=$(rustc --version | cut -d' ' -f2)
    sysroot=${XDG_CACHE_HOME:-$HOME/.cache}/nuggets/sysroot-$version
    for target; do
        [[ -d $(rustc --print target-libdir --target "$target") ]] && continue
        if [[ ! -d $sysroot/lib/rustlib/$target ]]; then
            rustup target add "$target" >/dev/null 2>&1 && continue
            build_sysroot "$sysroot" "$target" "$version"
        fi
        variable=CARGO_TARGET_$(tr 'a-z-' 'A-Z_' <<<"$target")_RUSTFLAGS
        export "$variable=--sysroot=$sysroot"
    done
}
