#!/usr/bin/env bash
# Runs a crowd on our own level and draws it; then, for a person at a display, opens the platformer.
# Usage, from the repository's root: scripts/demo.sh FOLDER_OF_PROGRAMS PICTURE
set -euo pipefail

"$1/cobble" simulate examples/levels/hills.tmx --bodies 10000 --frames 300 --picture "$2"

if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] || [ "$(uname)" = Darwin ]; then
    echo "Opening the platformer. Arrows run and drop, Space jumps, Esc quits."
    "$1/platformer" || echo "The platformer did not open; the picture is still in $2." >&2
else
    echo "There is no display. On one, $1/platformer is a small game."
fi
