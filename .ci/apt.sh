# shellcheck shell=bash
# What the checks share to get their tools on Debian.

# apt_install PACKAGE...
apt_install() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    # Without what it recommends, systemd is only files: it doesn't become init, or start anything.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 \
        apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}
