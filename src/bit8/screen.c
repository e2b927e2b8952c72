#include "screen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = BIT8_SCREEN_SIDE, TILE = BIT8_TILE_SIDE };

__extension__ typedef unsigned __int128 magnitude;

const uint32_t bit8_palette[BIT8_COLOURS] = {
    0x000000, 0x1D2B53, 0x7E2553, 0x008751, 0xAB5236, 0x5F574F, 0xC2C3C7, 0xFFF1E8,
    0xFF004D, 0xFFA300, 0xFFEC27, 0x00E436, 0x29ADFF, 0x83769C, 0xFF77A8, 0xFFCCAA};

void bit8_fill(bit8_screen *screen, bit8_wide x, bit8_wide y, bit8_wide width, bit8_wide height,
               uint8_t colour) {
    int left = bit8_clamp(x, 0, SIDE), right = bit8_clamp(x + width, 0, SIDE);
    int top = bit8_clamp(y, 0, SIDE), bottom = bit8_clamp(y + height, 0, SIDE);
    for (int row = top; row < bottom && left < right; row++)
        memset(&screen->pixels[row][left], colour, (size_t)(right - left));
}

void bit8_outline(bit8_screen *screen, bit8_wide x, bit8_wide y, bit8_wide width, bit8_wide height,
                  uint8_t colour) {
    if (width <= 0 || height <= 0)
        return;
    bit8_fill(screen, x, y, width, 1, colour);
    bit8_fill(screen, x, y + height - 1, width, 1, colour);
    bit8_fill(screen, x, y, 1, height, colour);
    bit8_fill(screen, x + width - 1, y, 1, height, colour);
}

static bit8_wide floor_sqrt(bit8_wide value) {
    bit8_wide root = (bit8_wide)sqrt((double)value);
    while (root * root > value)
        root--;
    while ((root + 1) * (root + 1) <= value)
        root++;
    return root;
}

void bit8_circle(bit8_screen *screen, int64_t x, int64_t y, int64_t radius, bool filled,
                 uint8_t colour) {
    bit8_wide r = radius;
    int bottom = bit8_clamp(y + r + 1, 0, SIDE);
    for (int row = bit8_clamp(y - r, 0, SIDE); row < bottom; row++) {
        bit8_wide rise = row - (bit8_wide)y, reach = floor_sqrt(r * r - rise * rise);
        bit8_fill(screen, x - reach, row, filled ? 2 * reach : 1, 1, colour);
        bit8_fill(screen, x + reach, row, 1, 1, colour);
    }
}

/* In the order that clipping deals with them. */
enum { ABOVE = 1, BELOW = 2, BEYOND_RIGHT = 4, BEYOND_LEFT = 8 };

static int edges_crossed(const bit8_wide point[2]) {
    return (point[1] < 0 ? ABOVE : 0) | (point[1] >= SIDE ? BELOW : 0) |
           (point[0] >= SIDE ? BEYOND_RIGHT : 0) | (point[0] < 0 ? BEYOND_LEFT : 0);
}

static magnitude size_of(bit8_wide value) {
    return (magnitude)(value < 0 ? -value : value);
}

/* Moves an end that is outside onto its first edge. The product can need all 128 bits. */
static void clip_end(bit8_wide ends[2][2], bit8_wide end[2]) {
    int edges = edges_crossed(end), first = edges & -edges;
    int axis = first <= BELOW, other = !axis;
    bit8_wide edge = first == ABOVE || first == BEYOND_LEFT ? 0 : SIDE - 1;
    bit8_wide across = ends[1][other] - ends[0][other];
    bit8_wide shift = (bit8_wide)(size_of(across) * size_of(edge - ends[0][axis]) /
                                  size_of(ends[1][axis] - ends[0][axis]));
    end[other] = ends[0][other] + (across < 0 ? -shift : shift);
    end[axis] = edge;
}

static int along(int span, int step, int steps) {
    int distance = steps ? (2 * step * abs(span) + steps) / (2 * steps) : 0;
    return span < 0 ? -distance : distance;
}

void bit8_line(bit8_screen *screen, int64_t x0, int64_t y0, int64_t x1, int64_t y1,
               uint8_t colour) {
    bit8_wide ends[2][2] = {{x0, y0}, {x1, y1}};
    while (edges_crossed(ends[0]) | edges_crossed(ends[1])) {
        if (edges_crossed(ends[0]) & edges_crossed(ends[1]))
            return;
        clip_end(ends, edges_crossed(ends[0]) ? ends[0] : ends[1]);
    }
    int x = (int)ends[0][0], y = (int)ends[0][1];
    int dx = (int)ends[1][0] - x, dy = (int)ends[1][1] - y;
    int steps = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
    for (int i = 0; i <= steps; i++)
        screen->pixels[y + along(dy, i, steps)][x + along(dx, i, steps)] = colour;
}

/* With no branch and a fixed count, compilers do a row of a tile at once. */
static inline void draw_run(uint8_t *restrict to, const uint8_t *restrict from, int count) {
    for (int i = 0; i < count; i++)
        to[i] = (uint8_t)(from[i] | (to[i] & -(from[i] == 0)));
}

void bit8_draw_tile(bit8_screen *screen, const bit8_tile *tile, bit8_wide x, bit8_wide y) {
    if (x <= -TILE || x >= SIDE || y <= -TILE || y >= SIDE)
        return;
    int left = bit8_clamp(x, 0, SIDE), width = bit8_clamp(x + TILE, 0, SIDE) - left;
    int bottom = bit8_clamp(y + TILE, 0, SIDE);
    for (int row = bit8_clamp(y, 0, SIDE); row < bottom; row++) {
        const uint8_t *from = &tile->pixels[row - (int)y][left - (int)x];
        if (width == TILE)
            draw_run(&screen->pixels[row][left], from, TILE);
        else
            draw_run(&screen->pixels[row][left], from, width);
    }
}

void bit8_draw_map(bit8_screen *screen, const bit8_project *project, bit8_wide x, bit8_wide y) {
    int left = bit8_clamp(-x / TILE, 0, project->columns);
    int top = bit8_clamp(-y / TILE, 0, project->rows);
    int right = bit8_clamp(left + SIDE / TILE + 1, 0, project->columns);
    int bottom = bit8_clamp(top + SIDE / TILE + 1, 0, project->rows);
    for (int row = top; row < bottom; row++) {
        for (int column = left; column < right; column++) {
            const bit8_tile *tile = project->cells[row * project->columns + column];
            if (tile)
                bit8_draw_tile(screen, tile, x + (bit8_wide)column * TILE,
                               y + (bit8_wide)row * TILE);
        }
    }
}
