/* Records the tiles and bodies that a move passes through. */
#ifndef COBBLE_CORE_TRAIL_H
#define COBBLE_CORE_TRAIL_H

#include "path.h"

typedef struct cobble_trail {
    cobble_world *world;
    cobble_layers layers;
    uint32_t self;
    bool out_of_memory;
    uint64_t clock; /* the steps recorded so far */
    const cobble_cast *leg;
    bool met_any;
} cobble_trail;

cobble_status cobble_trail_begin(cobble_trail *trail, cobble_world *world, uint32_t slot,
                                 cobble_layers layers);
/* Adds the way from a cast's start to its stop. */
void cobble_trail_add(cobble_trail *trail, cobble_cast *leg);
cobble_status cobble_trail_finish(cobble_trail *trail, cobble_hit_list *passed);

#endif
