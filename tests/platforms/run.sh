#!/usr/bin/env bash
# Builds the scripted game for each platform and runs it. Every one must give the expected hash.
# Usage: tests/platforms/run.sh [gcc|clang|aarch64|wasm|windows]...
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$PWD/build/platforms
mkdir -p "$out"
[ $# -gt 0 ] || set -- gcc clang aarch64 wasm windows

scripts/install-packages.sh platforms
cmake -DOUT="$out" -P cmake/amalgamate.cmake

# The core is built from its one generated file with no flags of ours, as a game might build it.
# The script's own arithmetic must not be fused either.
try() {
    local platform=$1 level=$2 suffix="" compile=() link=(-pthread) run=()
    case $platform in
    gcc | clang) compile=("$platform") ;;
    aarch64) compile=(aarch64-linux-gnu-gcc) link+=(-static) run=(qemu-aarch64) ;;
    wasm)
        # Debian's Emscripten keeps its JavaScript tools where only Debian's own Node looks.
        compile=(env NODE_PATH="${NODE_PATH:-/usr/share/nodejs}" emcc) suffix=.js run=(node)
        link=(-sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1MB -sSINGLE_FILE)
        ;;
    windows)
        compile=(x86_64-w64-mingw32-gcc) link+=(-static) suffix=.exe
        run=(env WINEDEBUG=-all WINEPREFIX="$out/wine" "WINEDLLOVERRIDES=mscoree,mshtml=" wine)
        ;;
    *)
        echo "$0: there is no platform named '$platform'" >&2
        exit 2
        ;;
    esac
    local program=$out/$platform$level
    "${compile[@]}" "$level" -c "$out/cobble.c" -o "$program.o" &&
        "${compile[@]}" "$level" -std=c11 -ffp-contract=off -Iinclude \
            tests/platforms/*.c "$program.o" "${link[@]}" -lm -o "$program$suffix" &&
        "${run[@]}" "$program$suffix"
}

failed=()
for platform in "$@"; do
    for level in -O0 -O3; do
        echo "== $platform $level"
        try "$platform" "$level" || failed+=("$platform$level")
    done
done
if [ ${#failed[@]} -gt 0 ]; then
    echo "Failed: ${failed[*]}" >&2
    exit 1
fi
echo "The same hash at -O0 and -O3 on: $*"
