/* A batch of moves. Vector lanes take several at once, and leave the rest to a single move. */
#ifndef COBBLE_CORE_BATCH_H
#define COBBLE_CORE_BATCH_H

#include "crowd_lanes.h"

typedef struct cobble_batch {
    const cobble_body *bodies;
    const cobble_vector *amounts;
    cobble_move *results; /* may be NULL */
    size_t count;
} cobble_batch;

COBBLE_INLINE cobble_batch cobble_batch_part(const cobble_batch *batch, size_t first,
                                             size_t count) {
    return (cobble_batch){batch->bodies + first, batch->amounts + first,
                          batch->results ? batch->results + first : NULL, count};
}

static inline void cobble_move_each(cobble_world *world, cobble_batch batch) {
    for (size_t i = 0; i < batch.count; i++)
        world->move(world, batch.bodies[i], batch.amounts[i].x, batch.amounts[i].y,
                    batch.results ? &batch.results[i] : NULL);
}

#ifdef COBBLE_HAS_CROWD_LANES

enum { CROWD_GROUPS = 16 };

/*
 * Moves up to CROWD_GROUPS whole vectors of checked entries, with no body named twice. Lanes serve
 * the bodies that those layers of tiles, and nothing else, block.
 */
CROWD_TARGET void cobble_move_crowd(cobble_world *world, const cobble_batch *batch,
                                    uint32_t layers);

#endif
#endif
