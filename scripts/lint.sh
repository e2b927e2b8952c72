#!/usr/bin/env bash
# Runs clang-format, clang-tidy, luacheck and shellcheck on the named files, or on all of them.
# Usage: scripts/lint.sh [FILE or FOLDER]...
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
paths=()
for path in "$@"; do
    paths+=("$(realpath -e "$path")")
done
cd "$root"
files=$(git ls-files --cached --others --exclude-standard -- "${paths[@]}")
status=0

# check PATTERN COMMAND...: runs the command on the files whose names match.
check() {
    local pattern=$1 file
    shift
    while read -r file; do
        if [[ $file =~ $pattern && -f $file ]]; then
            printf '%s\0' "$file"
        fi
    done <<<"$files" | xargs -0 -r -n 4 -P "${JOBS:-$(nproc)}" "$@" || status=1
}

check '\.(c|h|cpp)$' clang-format --dry-run --Werror
check '\.(lua|rockspec)$' luacheck --quiet --formatter plain
check '\.sh$|^\.ci/run$' shellcheck --external-sources

if grep -qE '\.(c|cpp)$' <<<"$files"; then
    CC=clang CXX=clang++ cmake -S . -B build/lint --log-level=WARNING -DCOBBLE_BUILD_TESTS=ON \
        -DCOBBLE_BUILD_BENCH=ON >/dev/null
    # Without carets, clang does not count aloud the warnings that it hid in system headers.
    check '\.(c|cpp)$' clang-tidy -p build/lint --quiet --extra-arg=-fno-caret-diagnostics
fi

[ $status -ne 0 ] || echo "Lint found nothing."
exit $status
