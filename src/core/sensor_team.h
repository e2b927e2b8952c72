/* Shares out the passes of a step among the threads that the host lends. */
#ifndef COBBLE_CORE_SENSOR_TEAM_H
#define COBBLE_CORE_SENSOR_TEAM_H

#include "cobble/sensor.h"
#include "memory.h"

#ifndef __STDC_NO_ATOMICS__
#include <stdatomic.h>
#define COBBLE_ATOMIC _Atomic
#else
#define COBBLE_ATOMIC
#endif

/* Data this far apart is never in one cache line, nor in a pair that is fetched together. */
#define COBBLE_APART 128

/* The items that one task starts with. */
typedef struct cobble_share {
    COBBLE_ATOMIC uint32_t next;
    uint32_t end;
    char padding[COBBLE_APART];
} cobble_share;

typedef struct cobble_team {
    const cobble_step_options *options; /* of the step in progress */
    COBBLE_ARRAY(cobble_share) shares;  /* one for each task */
} cobble_team;

/* No two calls at once have the same task, which is below the count of shares. */
typedef void cobble_chore(void *job, size_t item, size_t task);

/* Does the chore once for each item. Unless `together`, that is in order, on this thread. */
void cobble_team_run(const cobble_team *team, bool together, cobble_chore *chore, void *job,
                     size_t items);

#endif
