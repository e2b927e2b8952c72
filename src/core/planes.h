/*
 * The map again, as two bits a cell for each layer, laid out once for each direction of travel.
 * The distance to the next tile, whichever way one goes, is then one load and a count of zeros.
 */
#ifndef COBBLE_CORE_PLANES_H
#define COBBLE_CORE_PLANES_H

#include "cobble/world.h"
#include "rect.h"

/* The lowest bit set in a run of cells says both where the first tile is and what it is like. */
enum { COBBLE_CELL_EMPTY = 0, COBBLE_CELL_SHAPED = 1, COBBLE_CELL_WHOLE = 2 };

/* How many cells one load sees. */
enum { COBBLE_WINDOW = 28 };
#define COBBLE_EVERY_CELL UINT64_C(0x5555555555555555)

/* A reciprocal is out by less than 2^10, and a pixel on a line is about 2^30 at most. */
enum { COBBLE_RECIPROCAL_BITS = 41, COBBLE_LONG_AXIS = 1 << 21 };

/*
 * Strips are one more copy, at a bit a cell, in which one load sees a whole patch of the map. A
 * strip starts at every fourth column and is eight wide, so it is a byte for each row.
 */
enum { COBBLE_PATCH_COLUMNS = 5, COBBLE_PATCH_ROWS = 8 };

typedef struct cobble_map_axis {
    int32_t origin, extent; /* in pixels */
    int32_t side, cells;
    int32_t shift;       /* the logarithm of side, rounded down */
    uint64_t reciprocal; /* dividing by side is a multiply by this and a shift */
    float inverse;       /* or, in vector lanes, a multiply by this */
    /* A line holds its cells, a shaped border cell, its cells in reverse, and a second border. */
    int32_t line_bytes;
    int32_t mirror; /* going backward, the edge at pixel p is this minus p along the line */
} cobble_map_axis;

typedef struct cobble_planes {
    cobble_map_axis axes[2];
    /* For a rectangle's four edges at once: from the world to its first and last pixels on the
     * map, and the map's own last pixel. */
    int32_t corner[4], last[4], shifts[4], mirrors[4];
    bool can_shift;                      /* both sides of a tile are powers of two */
    bool allows_glides;                  /* no axis is too long for cobble_cell_of */
    uint32_t layers;                     /* those that have bits */
    uint8_t *bits[COBBLE_MAX_LAYERS][2]; /* the rows, and the columns */
    uint8_t *strips[COBBLE_MAX_LAYERS];
} cobble_planes;

void cobble_planes_measure(cobble_planes *planes, const cobble_world_def *def);
/* False if out of memory. */
bool cobble_planes_add_layer(cobble_world *world, int layer);
void cobble_planes_destroy(cobble_world *world);
void cobble_planes_write(cobble_planes *planes, int layer, int32_t column, int32_t row,
                         unsigned content);

static inline cobble_rect cobble_map_rect(const cobble_planes *planes) {
    const cobble_map_axis *axes = planes->axes;
    return cobble_rect_of(axes[0].origin, axes[1].origin, axes[0].extent, axes[1].extent);
}

static inline cobble_rect cobble_cell_rect(const cobble_planes *planes, int32_t column,
                                           int32_t row) {
    const cobble_map_axis *axes = planes->axes;
    return cobble_rect_of(axes[0].origin + column * axes[0].side,
                          axes[1].origin + row * axes[1].side, axes[0].side, axes[1].side);
}

/* The pixel counts along a line of the planes. Exact for axes of up to COBBLE_LONG_AXIS cells. */
static inline int32_t cobble_cell_of(const cobble_map_axis *axis, int32_t pixel) {
    return (int32_t)((uint32_t)pixel * axis->reciprocal >> COBBLE_RECIPROCAL_BITS);
}

/* The cell that holds a pixel of the world, on an axis of any length. It must be on the map. */
static inline int32_t cobble_cell_at(const cobble_map_axis *axis, int32_t pixel) {
    return COBBLE_RARELY(axis->cells > COBBLE_LONG_AXIS)
               ? (pixel - axis->origin) / axis->side
               : cobble_cell_of(axis, pixel - axis->origin);
}

/* At least COBBLE_WINDOW cells of a line from that place on, with the given layers merged. */
static inline uint64_t cobble_plane_window(const cobble_planes *planes, uint32_t layers, int axis,
                                           int32_t line, int32_t place) {
    int32_t byte = line * planes->axes[axis].line_bytes + (place >> 2);
    uint64_t window = 0;
    for (layers &= planes->layers; layers; layers &= layers - 1)
        window |= cobble_load_bits(planes->bits[cobble_lowest_bit(layers)][axis] + byte);
    return window >> (place & 3) * 2;
}

/* The lowest bit that is set. Past the window's end there seems to be a shaped cell. */
static inline int32_t cobble_first_filled(uint64_t window) {
    return cobble_lowest_bit(window | (uint64_t)COBBLE_CELL_SHAPED << 2 * COBBLE_WINDOW);
}

#endif
