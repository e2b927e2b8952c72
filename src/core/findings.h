/* The lists that calls hand out, sorted so that the order of a search never shows. */
#ifndef COBBLE_CORE_FINDINGS_H
#define COBBLE_CORE_FINDINGS_H

#include "world.h"

static inline void cobble_findings_clear(cobble_findings *findings) {
    findings->order.count = findings->found.count = 0;
}

/* These give false if out of memory. */
bool cobble_findings_add(cobble_world *world, cobble_findings *findings, uint64_t key,
                         const cobble_hit *hit);

static inline bool cobble_findings_add_body(cobble_world *world, uint32_t slot) {
    cobble_keyed entry = {world->bodies.extras[slot].birth, slot};
    return COBBLE_APPEND(world, world->queried.order, entry);
}

/* By key; equal keys stay in the order that they had. The list may be NULL. */
cobble_status cobble_findings_list(cobble_world *world, cobble_findings *findings,
                                   cobble_hit_list *list);
/* The bodies added to world->queried, oldest first. The list may be NULL. */
cobble_status cobble_findings_list_bodies(cobble_world *world, cobble_body_list *list);

#endif
