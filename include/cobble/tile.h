/** Kinds of tile, and the cells that hold them. */
#ifndef COBBLE_TILE_H
#define COBBLE_TILE_H

#include "cobble/base.h"

/** All zeroes is a whole solid cell. Give heights or a mask, not both. Both are copied. */
typedef struct cobble_tile_def {
    cobble_layers layer; /**< One layer. Default COBBLE_SOLID. */
    cobble_side one_way; /**< The only face that blocks: COBBLE_TOP refuses steps down. */
    /** One a column for a top or bottom side, one a row for left or right. */
    const int32_t *heights;
    size_t height_count;
    cobble_side side; /**< The edge that heights grow from. Default COBBLE_BOTTOM. */
    /** tile_width by tile_height bytes, row by row. Any but 0 is filled. */
    const uint8_t *mask;
} cobble_tile_def;

typedef struct cobble_tile_info {
    cobble_layers layer; /**< Zero if the id is not defined. */
    cobble_side one_way;
    bool whole; /**< It fills its cell. */
} cobble_tile_info;

/** The ids in one cell, lowest first. They last as long as the world. */
typedef struct cobble_tile_ids {
    const uint16_t *items;
    size_t count;
} cobble_tile_ids;

/** Ids run from 1 to COBBLE_MAX_TILE_ID. An id keeps its first meaning: another is an error. */
COBBLE_API cobble_status cobble_tile_define(cobble_world *world, int32_t id,
                                            const cobble_tile_def *def);

COBBLE_API cobble_tile_info cobble_tile_describe(const cobble_world *world, int32_t id);

/** Writes the tile's tile_width by tile_height pixels, row by row, as 1 and 0. */
COBBLE_API cobble_status cobble_tile_get_mask(cobble_world *world, int32_t id, uint8_t *mask);

/** Replaces all that the cell holds. Id 0 empties it. */
COBBLE_API cobble_status cobble_tile_set(cobble_world *world, int32_t column, int32_t row,
                                         int32_t id);

/** Adds to what the cell holds, such as water over a slope. Adding a tile twice does nothing. */
COBBLE_API cobble_status cobble_tile_add(cobble_world *world, int32_t column, int32_t row,
                                         int32_t id);

/** Outside the map, no tiles. */
COBBLE_API cobble_tile_ids cobble_tile_get(const cobble_world *world, int32_t column, int32_t row);

#endif
