/*
 * The map again, as two bits a cell for each layer, laid out once for each direction of travel.
 * The distance to the next tile, whichever way one goes, is then one load and a count of zeros.
 */
#ifndef COBBLE_CORE_PLANES_H
#define COBBLE_CORE_PLANES_H

#include "cobble/world.h"
#include "rect.h"

/* The low bit says that something is there; the high bit, that it needs a closer look. */
enum { COBBLE_CELL_EMPTY = 0, COBBLE_CELL_WHOLE = 1, COBBLE_CELL_SHAPED = 3 };

/* How many cells one load sees. */
enum { COBBLE_WINDOW = 28 };
#define COBBLE_WHOLE_WINDOW UINT64_C(0x5555555555555555)

typedef struct cobble_map_axis {
    int32_t origin, extent; /* in pixels */
    int32_t side, cells;
    uint32_t reciprocal, shift; /* dividing by side is a multiply and a shift */
} cobble_map_axis;

typedef struct cobble_planes {
    cobble_map_axis axes[2];
    uint32_t starts[4]; /* the first cell of each direction's layout */
    uint32_t layers;    /* those that have bits */
    size_t bytes;
    uint8_t *bits[COBBLE_MAX_LAYERS];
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

/* The pixel counts from the map's edge, and is 0 to 2^30. */
static inline int32_t cobble_cell_of(const cobble_map_axis *axis, int32_t pixel) {
    return (int32_t)((uint64_t)(uint32_t)pixel * axis->reciprocal >> axis->shift);
}

/* `cell` counts from the edge that the way leaves behind. Each line ends in a border cell. */
static inline uint32_t cobble_plane_place(const cobble_planes *planes, cobble_way way, int32_t line,
                                          int32_t cell) {
    int32_t stride = planes->axes[cobble_way_axis(way)].cells + 1;
    return planes->starts[way] + (uint32_t)(line * stride + cell);
}

/* At least COBBLE_WINDOW cells from that place on, with the given layers merged. */
static inline uint64_t cobble_plane_window(const cobble_planes *planes, uint32_t layers,
                                           uint32_t place) {
    uint64_t window = 0;
    for (layers &= planes->layers; layers; layers &= layers - 1)
        window |= cobble_load_bits(planes->bits[cobble_lowest_bit(layers)] + place / 4);
    return window >> place % 4 * 2;
}

/* Ends a window with a shaped cell, so that a search always finds something. */
static inline uint64_t cobble_window_closed(uint64_t window) {
    return window | (uint64_t)COBBLE_CELL_SHAPED << 2 * COBBLE_WINDOW;
}

#endif
