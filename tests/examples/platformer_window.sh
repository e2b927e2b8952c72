#!/usr/bin/env bash
# Opens the platformer on a virtual display, runs up the hill to a coin, and quits.
# Usage: platformer_window.sh PLATFORMER
set -euo pipefail

if [ "${2:-}" != inside ]; then
    if ! command -v xvfb-run >/dev/null || ! command -v xdotool >/dev/null; then
        echo "skipped: needs xvfb-run and xdotool"
        exit 77
    fi
    exec xvfb-run --auto-servernum --server-args="-screen 0 1280x720x24" "$0" "$1" inside
fi

# The display's libraries keep memory until exit, which would be reported as leaks.
SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 \
    ASAN_OPTIONS=detect_leaks=0 "$1" &
game=$!
trap 'kill $game 2>/dev/null || true' EXIT

window=$(timeout 60 xdotool search --sync --name "Coins left: 4")
xdotool windowfocus --sync "$window"
xdotool keydown Right
timeout 60 xdotool search --sync --name "Coins left: 3"
xdotool keyup Right key Escape
wait $game
