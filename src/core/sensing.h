/* What the rest of the core asks of the sensors. */
#ifndef COBBLE_CORE_SENSING_H
#define COBBLE_CORE_SENSING_H

#include "cobble/draw.h"
#include "rect.h"

typedef struct cobble_sensing cobble_sensing;

/* The world calls these only once it has sensing state, which the first sensor call makes. */

void cobble_sensing_destroy(cobble_world *world);

/* Called before a body takes the slot. False if out of memory, and then it is not added. */
bool cobble_sensing_body_adding(cobble_world *world, uint32_t slot);
/* Called once the body is in the slot. */
void cobble_sensing_body_added(cobble_world *world, uint32_t slot);
/* Called while the body is still alive. It cannot fail. */
void cobble_sensing_body_removing(cobble_world *world, uint32_t slot);
void cobble_sensing_body_retyped(cobble_world *world, uint32_t slot, cobble_type old_type);
/* Called after the body was placed directly, which swept sensors do not count as motion. */
void cobble_sensing_body_placed(cobble_world *world, uint32_t slot);

/* Snapshots. The block is aligned for any type; NULL stands for a time before any sensor. */
size_t cobble_sensing_saved_size(const cobble_world *world);
void cobble_sensing_save(const cobble_world *world, void *block);
/* Makes sure that loading the block cannot fail. It changes nothing that a game can see. */
cobble_status cobble_sensing_prepare_load(cobble_world *world, const void *block);
/* Called after the bodies are restored. */
void cobble_sensing_load(cobble_world *world, const void *block);

/* With no sensors and no events waiting, it returns the hash as it is. */
uint64_t cobble_sensing_hash(const cobble_world *world, uint64_t hash);

void cobble_sensing_draw(cobble_world *world, const cobble_pen *pen, cobble_rect view);

#endif
