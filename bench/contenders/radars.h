/* Radars without Cobble: every body notices the others that are closer than one radius. */
#ifndef COBBLE_BENCH_RADARS_H
#define COBBLE_BENCH_RADARS_H

#include "bench.h"

typedef struct radar_event {
    uint32_t sensor, other;
    bool enters;
} radar_event;

/* Lists one after another, each sorted. */
typedef struct radar_lists {
    uint32_t *starts, *ids;
} radar_lists;

typedef struct radar_spot {
    int32_t x, y;
    uint32_t id;
} radar_spot;

typedef struct radars {
    const cobble_point *positions; /* from 0 to side - 1 */
    uint32_t count;
    int32_t side, radius;
    radar_lists held, next;
    radar_event *events;
    size_t event_count;
    uint32_t *cells;
    radar_spot *spots;
    void *index; /* Chipmunk's */
} radars;

/* Has room for 32 held by each, on average. */
radars radars_make(const cobble_point *positions, uint32_t count, int32_t side, int32_t radius);
void radars_free(radars *all);

/* Either step leaves the held sets and the events. The grid is written for a radius of 64. */
void radars_step_grid(void *context);
void radars_step_chipmunk(void *context);

#endif
