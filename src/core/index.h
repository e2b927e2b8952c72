/*
 * Finds bodies by place. Each layer has a hashed grid for each class of size, and a body is in
 * the one cell that holds its top-left corner. Memory follows the bodies, not the area.
 *
 * Bodies on a layer are always indexed. The rest block nothing, so they are indexed only while
 * queries or pushes keep asking for them.
 */
#ifndef COBBLE_CORE_INDEX_H
#define COBBLE_CORE_INDEX_H

#include "bodies.h"

enum { COBBLE_SIZE_CLASSES = 27 };

typedef struct cobble_index_node {
    cobble_rect pixels;
    uint32_t next, previous; /* in the bucket */
    uint32_t bucket;
    uint32_t size_class;
} cobble_index_node;

typedef struct cobble_grid {
    uint32_t *buckets;
    uint32_t bucket_count; /* a power of two */
    uint32_t stride;       /* between rows of cells */
    uint32_t count;
    int32_t largest[2]; /* no body in it is wider or taller */
} cobble_grid;

typedef struct cobble_index {
    cobble_layers occupied; /* the layers with a body indexed */
    bool has_unlayered;
    uint32_t unasked_moves; /* of unlayered bodies, since they were last asked for */
    COBBLE_ARRAY(cobble_index_node) nodes;
    uint32_t classes[COBBLE_UNLAYERED + 1]; /* the size classes in use on each layer */
    cobble_grid grids[COBBLE_UNLAYERED + 1][COBBLE_SIZE_CLASSES];
} cobble_index;

static inline bool cobble_index_covers(const cobble_index *index, int layer) {
    return layer != COBBLE_UNLAYERED || index->has_unlayered;
}

/* Makes room for such a body, so that inserting it cannot fail. False if out of memory. */
bool cobble_index_reserve(cobble_world *world, uint32_t slot, const cobble_body_traits *traits);
/* These do nothing for a body that the index does not cover. */
void cobble_index_insert(cobble_world *world, uint32_t slot);
void cobble_index_remove(cobble_world *world, uint32_t slot);
void cobble_index_update(cobble_world *world, uint32_t slot);

/* Call before a search of these layers. False if out of memory. */
bool cobble_index_ask_for(cobble_world *world, cobble_layers layers);
/* After a restore. Grids never shrink, so there is room for all that the world once held. */
void cobble_index_refill(cobble_world *world);
void cobble_index_destroy(cobble_world *world);

/* Returns true to end the search. */
typedef bool cobble_slot_visitor(void *context, uint32_t slot);

/* Visits, in no fixed order, the bodies whose pixels overlap the area. True if it was ended. */
bool cobble_index_search(const cobble_index *index, cobble_layers layers, cobble_rect area,
                         cobble_slot_visitor *visit, void *context);

enum { COBBLE_FEW_NEIGHBOURS = 8 };

/* Lists the bodies but `self` that overlap the area. A count of COBBLE_FEW_NEIGHBOURS means many.
 */
int cobble_index_neighbours(const cobble_index *index, cobble_layers layers, uint32_t self,
                            const cobble_rect *area, uint32_t slots[COBBLE_FEW_NEIGHBOURS]);

#endif
