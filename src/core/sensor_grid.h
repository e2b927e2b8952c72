/* Sorts targets into the grids that the lanes scan. */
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
} cobble_spot_grids;

/* Adds grids for the blips, one for each class of size. False if out of memory. */
bool cobble_grids_build(cobble_world *world, cobble_spot_grids *grids, cobble_demand demand);
void cobble_grids_destroy(cobble_world *world, cobble_spot_grids *grids);

#endif
