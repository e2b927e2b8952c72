#!/usr/bin/env bash
# Runs the code in one Markdown page, from the repository's root.
# Usage: check_page.sh c PAGE COMPILER ARGUMENT...   each ```c block is a program of its own
#        check_page.sh lua PAGE INTERPRETER...       the ```lua blocks are one chunk
# If "prints:" ends the paragraph before a ```text block, the code above must print that text.
set -euo pipefail
language=$1 page=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Other lines become blank ones, so that errors give the page's own line numbers.
awk -v language="$language" -v folder="$scratch" '
    /^```/ && fence { fence = target = ""; next }
    /^```/ {
        fence = substr($0, 4) ""
        if (fence == language) {
            if (language == "c" || !program)
                program = folder "/line_" NR
            target = program "." language
            while (written[target] < NR) { print "" > target; written[target]++ }
        } else if (fence == "text" && prose ~ /prints:$/ && code == language) {
            target = program ".expected"
        }
        if (fence == "c" || fence == "lua")
            code = fence
        fence = fence " "
        next
    }
    target { print > target; written[target]++ }
    NF && !fence { prose = $0 }
' "$page"

for source in "$scratch"/*."$language"; do
    program=${source%.*}
    echo "$page: the $language block at line ${program##*_}"
    if [ "$language" = c ]; then
        "$1" "$source" -o "$program" "${@:2}"
        "$program" >"$program.output"
    else
        "$@" "$source" >"$program.output"
    fi
    if [ -f "$program.expected" ]; then
        # A Lua page need not show all that it prints.
        [ "$language" = c ] || shown_only=(--new-line-format= --unchanged-line-format=)
        missing=$(diff -b "${shown_only[@]}" "$program.expected" "$program.output" || true)
        if [ -n "$missing" ]; then
            diff -bu "$program.expected" "$program.output"
        fi
    fi
done
