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

enum { COBBLE_SIZE_CLASSES = 27, COBBLE_SHELF_SIZE = 7 };

/*
 * One cache line of a bucket. A few vector operations on the edges rule out most of its bodies with
 * no branch, and with no need to read them.
 */
typedef struct cobble_shelf {
    /* The low byte, in the class's units, of each body's left, top, ~right and ~bottom pixel. */
    uint8_t edges[4][8];
    uint32_t slots[COBBLE_SHELF_SIZE];
    /* The count, and above it the next shelf or 0. Only a bucket's last-filled shelf has room: that
     * is its second, if it has one. */
    uint32_t link;
} cobble_shelf;

static inline uint32_t cobble_shelf_count(const cobble_shelf *shelf) {
    return shelf->link % 8;
}

static inline uint32_t cobble_shelf_next(const cobble_shelf *shelf) {
    return shelf->link / 8;
}

typedef struct cobble_index_node {
    uint32_t bucket;
    uint32_t place; /* the shelf times 8, plus the place on it */
    uint32_t size_class;
} cobble_index_node;

typedef struct cobble_grid {
    cobble_shelf *shelves; /* the first of each bucket, and then spares */
    void *block;           /* holds them, aligned */
    uint32_t bucket_count; /* a power of two */
    uint32_t stride;       /* between rows of cells */
    uint32_t count;
    uint32_t spares_used, first_free;
    /* A cell is four times as wide as its class's largest body, and 64 units at most. */
    int32_t cell_bits, unit_bits;
    /* How far before an area the corner of a body that overlaps it can be, with a unit to spare.
     * The last two are 0, for the area's other edges. */
    int32_t reach[4];
} cobble_grid;

/* The bias keeps the numbers positive. */
static inline uint32_t cobble_index_cell(const cobble_grid *grid, int32_t pixel) {
    return ((uint32_t)pixel + 0x80000000U) >> grid->cell_bits;
}

static inline uint32_t cobble_index_bucket(const cobble_grid *grid, uint32_t column, uint32_t row) {
    return (column + row * grid->stride) & (grid->bucket_count - 1);
}

typedef struct cobble_index {
    cobble_layers occupied;      /* the layers with a body indexed */
    const cobble_bodies *bodies; /* the world's */
    bool has_unlayered;
    uint32_t unasked_moves; /* of unlayered bodies, since they were last asked for */
    COBBLE_ARRAY(cobble_index_node) nodes;
    uint32_t classes[COBBLE_UNLAYERED + 1]; /* the size classes in use on each layer */
    cobble_grid grids[COBBLE_UNLAYERED + 1][COBBLE_SIZE_CLASSES];
} cobble_index;

static inline bool cobble_index_covers(const cobble_index *index, int layer) {
    return layer != COBBLE_UNLAYERED || index->has_unlayered;
}

/* Goes through the grids in use on some layers. */
typedef struct cobble_grid_walk {
    const cobble_index *index;
    cobble_layers layers; /* those not yet begun */
    const cobble_grid *grids;
    uint32_t classes; /* those left on the layer in hand */
} cobble_grid_walk;

COBBLE_INLINE cobble_grid_walk cobble_walk_grids(const cobble_index *index, cobble_layers layers) {
    return (cobble_grid_walk){index, layers & index->occupied, NULL, 0};
}

COBBLE_INLINE bool cobble_next_grid(cobble_grid_walk *walk, const cobble_grid **grid) {
    if (!walk->classes) {
        if (!walk->layers)
            return false;
        walk->grids = walk->index->grids[cobble_lowest_bit(walk->layers)];
        walk->classes = walk->index->classes[cobble_lowest_bit(walk->layers)];
        walk->layers &= walk->layers - 1;
    }
    *grid = &walk->grids[cobble_lowest_bit(walk->classes)];
    walk->classes &= walk->classes - 1;
    return true;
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

typedef struct cobble_neighbours {
    int count; /* COBBLE_FEW_NEIGHBOURS means many */
    uint32_t slots[COBBLE_FEW_NEIGHBOURS];
} cobble_neighbours;

/* Lists the bodies but `self` that overlap the area. */
void cobble_index_neighbours(const cobble_index *index, cobble_layers layers, uint32_t self,
                             const cobble_rect *area, cobble_neighbours *near);

#endif
