/** A crowd in a Cobble world, whose velocities reverse on a hit. */
#ifndef COBBLE_BENCH_HERD_H
#define COBBLE_BENCH_HERD_H

#include "bench.h"

typedef struct bench_herd {
    cobble_world *world;
    size_t count;
    cobble_body *bodies;
    cobble_vector *velocities;
    cobble_move *results;
} bench_herd;

/** Adds the crowd to the world, which the herd then owns. The settings may be NULL. */
bench_herd bench_herd_make(cobble_world *world, const bench_crowd *crowd,
                           const cobble_body_settings *settings);
void bench_herd_free(bench_herd *herd);

/** One frame of a bench_herd, with a call for each body or one for all. */
void bench_herd_move(void *herd);
void bench_herd_move_many(void *herd);

/** Reverses each part of a velocity that was hit. It has no branch to mispredict. */
static inline void bench_bounce(cobble_vector *velocity, cobble_move move) {
    static const double signs[] = {1, -1};
    velocity->x *= signs[move.hit_x];
    velocity->y *= signs[move.hit_y];
}

#endif
