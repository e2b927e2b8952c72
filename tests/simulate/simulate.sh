#!/usr/bin/env bash
# One case of `cobble simulate`, run from the repository's root.
# Usage: simulate.sh COBBLE CASE
exec {BASH_XTRACEFD}>&2 # Keeps the trace out of the messages that are checked.
set -euxo pipefail
cobble=$1 level=examples/levels/hills.tmx
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

skip() { echo "skipped: $1" && exit 77; }
simulate() { "$cobble" simulate "$level" --bodies 2000 --frames 20 "$@"; }
outcome() { simulate "$@" | grep -E '^(Bounces|Events|State hash)'; }
is_png() { [ "$(head -c 4 "$1" | tail -c 3)" = PNG ]; }

# fails STATUS MESSAGE ARGUMENT...
fails() {
    local status=0
    "$cobble" simulate "${@:3}" >"$scratch/out" 2>"$scratch/err" || status=$?
    [[ $status -eq $1 && ! -s $scratch/out && $(<"$scratch/err") == *"$2"* ]]
}

# Makes $level a map of two 16-pixel cells, each 0 or 1, such as "1,0".
use_two_cells() {
    level=$scratch/two.tmx
    cat >"$level" <<MAP
<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
 <layer name="Walls" width="2" height="1"><data encoding="csv">$1</data></layer>
</map>
MAP
}

case_report() {
    simulate >"$scratch/out" 2>"$scratch/err"
    [ ! -s "$scratch/err" ]
    grep -E '^Instruction set +(plain C|AVX2|AVX-512|NEON)$' "$scratch/out"
    grep -E '^Time a frame +[0-9.]+ ms' "$scratch/out"
    grep -E '^State hash +[0-9a-f]{16}$' "$scratch/out"
    read -r _ _ _ leaves _ held _ < <(grep '^Events' "$scratch/out")
    # Like radars see each other, so what they hold comes in pairs; and each sees about ten.
    ((leaves > 0 && held % 2 == 0 && held > 2000 * 7 && held < 2000 * 13))
}

case_threads() {
    alone=$(outcome --bodies 20000 --frames 3)
    for threads in 2 7; do
        [ "$(outcome --bodies 20000 --frames 3 --threads $threads)" = "$alone" ]
    done
}

case_seed() {
    first=$(outcome --seed 5) again=$(outcome --seed 5) other=$(outcome --seed 6)
    [[ $first = "$again" && $first != "$other" ]]
}

# No two points of one cell are 23 apart, so a leave would mean that a body got out.
case_walls() {
    use_two_cells 1,0
    outcome --bodies 10 --frames 500 --radius 23 | grep ' 90 enters, 0 leaves'
}

case_picture() {
    simulate --picture "$scratch/crowd.png"
    is_png "$scratch/crowd.png"
    simulate --picture - >"$scratch/piped.png"
    is_png "$scratch/piped.png"
    use_two_cells 0,1
    for radius in 1 268435456; do
        simulate --bodies 3 --radius $radius --picture "$scratch/$radius.png"
        is_png "$scratch/$radius.png"
    done
}

case_progress() {
    script --version || skip "needs script, from util-linux"
    printf -v command '%q ' "$cobble" simulate "$level" --bodies 10 --frames 5
    SHELL=$BASH script --quiet --return --command "$command" "$scratch/screen" </dev/null
    grep 'frame 1 of 5' "$scratch/screen"
}

case_refusals() {
    fails 1 missing.tmx missing.tmx
    fails 2 --bodies "$level" --bodies 0
    fails 2 --bodies "$level" --bodies 4000001
    fails 2 --threads "$level" --threads many
    use_two_cells 1,1
    fails 1 "no room" "$level" --solid Walls --picture "$scratch/none.png"
    [ ! -e "$scratch/none.png" ]
}

case_shared_map() {
    level=../shared/data/maps/gdevelop-examples/Level.tmj
    [ -e $level ] || skip "$level is absent"
    simulate --solid "Platform layer 0" --bodies 10000 --picture "$scratch/crowd.png" |
        grep '^Map .* 6144 x 1536 pixels'
    is_png "$scratch/crowd.png"
}

"case_$2"
