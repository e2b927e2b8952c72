/* Kinds of tile, and the stacks of them that cells hold. */
#ifndef COBBLE_CORE_TILES_H
#define COBBLE_CORE_TILES_H

#include "cells.h"
#include "planes.h"
#include "shape.h"
#include "table.h"

typedef struct cobble_tile_kind {
    cobble_shape *shape; /* NULL for a whole cell */
    uint32_t alone;      /* the stack of just this tile; 0 if the id is not defined */
    uint8_t layer, one_way;
} cobble_tile_kind;

/* A cell holds the number of a stack. Cells with the same tiles share one. */
typedef struct cobble_stack {
    uint64_t hash;
    uint32_t layers;       /* those with any pixel */
    uint32_t whole_layers; /* those with a whole two-way tile */
    uint32_t count;
    uint16_t ids[];
} cobble_stack;

typedef struct cobble_tiles {
    cobble_page *cells;
    uint64_t hash; /* the sum of each cell's hash, so that an edit updates it at once */
    COBBLE_ARRAY(cobble_tile_kind) kinds;
    COBBLE_ARRAY(cobble_stack *) stacks; /* stack 0 is the empty one */
    cobble_table stacks_by_ids;
    uint32_t walls; /* how many stacks are whole on the solid layer */
    const cobble_stack *last_wall;
} cobble_tiles;

/* False if out of memory. */
bool cobble_tiles_create(cobble_world *world);
void cobble_tiles_destroy(cobble_world *world);
/* Makes the world's cells those of a snapshot. */
void cobble_tiles_restore(cobble_world *world, cobble_page *cells);

/* The cell must be on the map. */
static inline const cobble_stack *cobble_stack_at(const cobble_tiles *tiles,
                                                  const cobble_planes *planes, int32_t column,
                                                  int32_t row) {
    uint32_t index = (uint32_t)(row * planes->axes[0].cells + column);
    return tiles->stacks.items[cobble_cells_get(tiles->cells, index)];
}

/* The same for a cell that is whole on one of those layers. Most maps have one kind of wall. */
static inline const cobble_stack *cobble_whole_stack_at(const cobble_tiles *tiles,
                                                        const cobble_planes *planes,
                                                        uint32_t layers, int32_t column,
                                                        int32_t row) {
    return layers == COBBLE_SOLID && tiles->walls == 1
               ? tiles->last_wall
               : cobble_stack_at(tiles, planes, column, row);
}

#endif
