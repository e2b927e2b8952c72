/** Other ways of moving a crowd and of casting rays. */
#ifndef COBBLE_BENCH_CONTENDERS_H
#define COBBLE_BENCH_CONTENDERS_H

#include "bench.h"

/** Moves every box once a frame, and reverses its velocity on a hit. */
typedef struct bench_mover {
    const char *name;
    void *(*create)(const bench_map *map, const bench_crowd *crowd, bool boxes_block);
    void (*frame)(void *state);
    /** NULL for a physics engine, whose answers differ from Cobble's. */
    cobble_point (*position)(void *state, size_t box);
    void (*destroy)(void *state);
} bench_mover;

typedef struct bench_ray_hit {
    cobble_point pixel, normal; /**< All zeroes if the ray is clear. */
} bench_ray_hit;

typedef struct bench_caster {
    const char *name;
    void *(*create)(const bench_map *map);
    void (*cast)(void *state, const cobble_ray *rays, size_t count, bench_ray_hit *hits);
    bool exact;
    void (*destroy)(void *state);
} bench_caster;

extern const bench_mover bench_swept, bench_stepper, bench_grid;
extern const bench_caster bench_dda;
/* These have no name if the library is not installed. */
extern const bench_mover bench_chipmunk_mover, bench_box2d_mover;
extern const bench_caster bench_chipmunk_caster, bench_box2d_caster;

/** Covers the solid cells with few boxes, in pixels, as one would for a physics engine. */
void bench_merge_cells(const bench_map *map, void (*add)(void *context, cobble_box box),
                       void *context);

#endif
