/* Targets in the order of grid cells, so that each row of cells is one run of spots. */
#ifndef COBBLE_CORE_SENSOR_GRID_H
#define COBBLE_CORE_SENSOR_GRID_H

#include "lanes.h"
#include "memory.h"

/* For needs that waver from step to step: growing leaves room for that. */
#define COBBLE_RESERVE_SPARE(world, array, needed)                                                 \
    ((needed) <= (array).capacity || COBBLE_RESERVE(world, array, (needed) + (needed) / 4 + 64))

/* A target as a circle that holds all that can be detected of it. */
typedef struct cobble_blip {
    int32_t at[2];
    uint32_t id;
    uint32_t reach; /* building a grid overwrites it */
} cobble_blip;

/* The sensors that will search a grid. */
typedef struct cobble_demand {
    uint64_t sensors;
    uint64_t radius_bits; /* the sum of their radii's bits as floats, which are nearly logarithms */
} cobble_demand;

static inline void cobble_demand_add(cobble_demand *demand, double radius, uint64_t sensors) {
    float rounded = (float)radius + 1;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    demand->sensors += sensors;
    demand->radius_bits += bits * sensors;
}

typedef struct cobble_spot_grid {
    int32_t low[2], high[2]; /* the bounds of its spots, both included */
    uint64_t scale[2];       /* cells to a pixel, times 2^32 */
    uint32_t columns, stride;
    /* If not 0, the cells are too many to store, and their numbers are taken modulo this. */
    uint32_t fold;
    uint32_t reach; /* the greatest of its blips' */
    /* Lanes are exact for a radius up to this, as no spot that they meet is out of their range. */
    int32_t exact_radius;
    uint32_t count;
    COBBLE_ARRAY(uint32_t) cells;
    COBBLE_ARRAY(cobble_spot) spots;
} cobble_spot_grid;

typedef struct cobble_spot_grids {
    COBBLE_ARRAY(cobble_spot_grid) all;
    uint32_t used; /* the rest keep their memory for a later step */
    COBBLE_ARRAY(cobble_blip) blips;
} cobble_spot_grids;

/* Adds grids for the blips, one for each class of size. False if out of memory. */
bool cobble_grids_build(cobble_world *world, cobble_spot_grids *grids, cobble_demand demand);
void cobble_grids_destroy(cobble_world *world, cobble_spot_grids *grids);

/* A rectangle of cells. */
typedef struct cobble_window {
    uint32_t first[2], count[2];
} cobble_window;

static inline uint32_t cobble_grid_line(const cobble_spot_grid *grid, int axis, int64_t pixel) {
    return (uint32_t)((uint64_t)(pixel - grid->low[axis]) * grid->scale[axis] >> 32);
}

/* The cells with a pixel at most `span` from the centre on each axis. False if there are none. */
static inline bool cobble_grid_window(const cobble_spot_grid *grid, cobble_point centre, int64_t span,
                                      cobble_window *window) {
    const int64_t at[2] = {centre.x, centre.y};
    bool any = true;
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        int64_t from = at[axis] - span > grid->low[axis] ? at[axis] - span : grid->low[axis];
        int64_t to = at[axis] + span < grid->high[axis] ? at[axis] + span : grid->high[axis];
        any &= from <= to;
        window->first[axis] = cobble_grid_line(grid, axis, from);
        window->count[axis] = cobble_grid_line(grid, axis, to) - window->first[axis] + 1;
    }
    return any;
}

/* The most probes that a window takes. */
static inline size_t cobble_window_probes(const cobble_spot_grid *grid, const cobble_window *window) {
    return grid->fold && window->count[1] < grid->fold ? window->count[1] + 2U : 1;
}

size_t cobble_grid_aim_folded(const cobble_spot_grid *grid, cobble_window window, cobble_probe probe,
                              cobble_probe *probes);

/* Writes probes of that circle that cover the window, no cell twice, and returns how many. */
COBBLE_INLINE size_t cobble_grid_aim(const cobble_spot_grid *grid, cobble_window window,
                                     cobble_probe probe, cobble_probe *probes) {
    probe.spots = grid->spots.items;
    if (grid->fold)
        return cobble_grid_aim_folded(grid, window, probe, probes);
    probe.cell = grid->cells.items + (size_t)window.first[1] * grid->stride + window.first[0];
    probe.stride = grid->stride;
    probe.columns = window.count[0];
    probe.rows = window.count[1];
    COBBLE_PREFETCH(probe.cell);
    if (probe.columns == grid->columns) {
        probe.columns *= probe.rows;
        probe.rows = 1;
    } else if (probe.rows > 2) {
        COBBLE_PREFETCH(probe.cell + probe.stride);
        COBBLE_PREFETCH(probe.cell + 2 * probe.stride);
    }
    *probes = probe;
    return 1;
}

#endif
