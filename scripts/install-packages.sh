#!/usr/bin/env bash
# Installs whichever Debian or Ubuntu packages of the named groups are missing.
# Usage: scripts/install-packages.sh GROUP...
set -euo pipefail

packages_of() {
    case $1 in
    build)
        echo gcc g++ libc6-dev make cmake pkg-config libexpat1-dev libjansson-dev zlib1g-dev \
            libzstd-dev libpng-dev libsdl2-dev libtomlplusplus-dev liblua5.4-dev lua5.4 liblua5.1-0-dev
        ;;
    test)
        echo libcmocka-dev libsimde-dev git lua-busted luarocks lua5.1 lua5.2 \
            liblua5.2-dev lua5.3 liblua5.3-dev luajit libluajit-5.1-dev love xvfb xauth xdotool \
            "$(packages_of package)"
        ;;
    bench) echo libchipmunk-dev luajit libluajit-5.1-dev ;;
    lint) echo git clang clang-format clang-tidy lua-check shellcheck ;;
    package) echo dpkg-dev file ;;
    platforms)
        echo gcc clang libc6-dev make cmake gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user \
            gcc-mingw-w64-x86-64 wine wine64 emscripten nodejs
        ;;
    *)
        echo "$0: there is no group of packages named '$1'" >&2
        return 2
        ;;
    esac
}

[ "${INSTALL_PACKAGES:-yes}" != no ] || exit 0

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu: docs/installing.md lists what to install." >&2
    exit 0
fi

wanted=$(for group in "$@"; do packages_of "$group" || exit; done)
installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
missing=()
for package in $(xargs -n 1 <<<"$wanted" | sort -u); do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and there is no sudo. As root, run:" >&2
        echo "  apt-get install ${missing[*]}" >&2
        echo "To go on without them, add INSTALL_PACKAGES=no to the make command." >&2
        exit 1
    fi
    as_root=(sudo "${as_root[@]}")
fi

echo "Installing missing packages: ${missing[*]}" >&2
# One unreachable source fails the update, though the rest may hold all that is wanted.
"${as_root[@]}" apt-get update -qq || true
"${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}"
