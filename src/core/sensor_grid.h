/* Sorts targets into the grids that the lanes scan. */
#ifndef COBBLE_CORE_SENSOR_GRID_H
#define COBBLE_CORE_SENSOR_GRID_H

#include "lanes.h"
#include "sensor_team.h"

/* For needs that waver from step to step: growing leaves room for that. */
#define COBBLE_RESERVE_SPARE(world, array, needed)                                                 \
    ((needed) <= (array).capacity || COBBLE_RESERVE(world, array, (needed) + (needed) / 4 + 64))

/* A target as a circle that holds all that can be detected of it. */
typedef struct cobble_blip {
    int32_t at[2];
    uint32_t id;
    uint32_t reach; /* building a grid overwrites it */
} cobble_blip;

/* Of some blips. */
typedef struct cobble_extent {
    int32_t low[2], high[2];
    uint32_t reach, count;
} cobble_extent;

COBBLE_INLINE void cobble_extent_add(cobble_extent *extent, cobble_extent more) {
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        extent->low[axis] = cobble_min(extent->low[axis], more.low[axis]);
        extent->high[axis] = cobble_max(extent->high[axis], more.high[axis]);
    }
    extent->reach = more.reach > extent->reach ? more.reach : extent->reach;
    extent->count += more.count;
}

COBBLE_INLINE cobble_extent cobble_extent_of(const cobble_blip *blips, size_t count) {
    cobble_extent extent = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}, 0, 0};
    for (size_t i = 0; i < count; i++) {
        const int32_t *at = blips[i].at;
        cobble_extent_add(&extent,
                          (cobble_extent){{at[0], at[1]}, {at[0], at[1]}, blips[i].reach, 1});
    }
    return extent;
}

/* Threads take blips a chunk at a time, and then cells a strip at a time. */
#define COBBLE_CHUNK_BLIPS 2048
#define COBBLE_STRIPS 16

static inline size_t cobble_chunks_for(size_t blips) {
    return (blips + COBBLE_CHUNK_BLIPS - 1) / COBBLE_CHUNK_BLIPS;
}

typedef struct cobble_blip_chunk {
    cobble_extent extent;
    uint16_t strips[COBBLE_STRIPS + 1]; /* where the blips of each start in the chunk */
} cobble_blip_chunk;

/* The sensors that will search a grid. */
typedef struct cobble_demand {
    uint64_t sensors;
    uint64_t radius_bits; /* the sum of their radii's bits as floats, which are nearly logarithms */
} cobble_demand;

static inline uint32_t cobble_radius_bits(uint32_t radius) {
    return cobble_float_bits((float)radius + 1);
}

typedef struct cobble_spot_grid {
    cobble_lane_grid lanes;
    uint32_t reach; /* the greatest of its blips' */
    /* Lanes are exact for a span below this, as no spot that they meet is out of their range. */
    int32_t exact_span;
    COBBLE_ARRAY(uint32_t) cells;
    COBBLE_ARRAY(uint32_t) spots; /* their places, and then their ids */
    COBBLE_ARRAY(uint32_t) extras;
} cobble_spot_grid;

typedef struct cobble_spot_grids {
    COBBLE_ARRAY(cobble_spot_grid) all;
    uint32_t used; /* the rest keep their memory for a later step */
    COBBLE_ARRAY(cobble_blip) blips;
    COBBLE_ARRAY(cobble_blip_chunk) chunks; /* has room for all the blips */
    COBBLE_ARRAY(cobble_blip) spare;        /* a chunk for each task */
} cobble_spot_grids;

/* Adds grids for the blips, one for each class of size. False if out of memory. */
bool cobble_grids_build(cobble_world *world, const cobble_team *team, cobble_spot_grids *grids,
                        cobble_extent extent, cobble_demand demand);
void cobble_grids_destroy(cobble_world *world, cobble_spot_grids *grids);

#endif
