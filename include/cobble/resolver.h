/**
 * The resolver: pushes a fractional box that has already moved back out of the tiles. It needs no
 * world, keeps no state and allocates nothing. docs/migrating.md has the rules.
 */
#ifndef COBBLE_RESOLVER_H
#define COBBLE_RESOLVER_H

#include "cobble/base.h"

#define COBBLE_RESOLVER_MAX_CELLS (1 << 22) /**< How many cells one box may overlap. */
#define COBBLE_RESOLVER_MAX_REACH (1 << 29) /**< How many cells it may be from the origin. */

typedef struct cobble_resolver_box {
    double x, y, width, height;
} cobble_resolver_box;

/** Heights grow from the cell's far edge. With a count of 0, the tile fills its cell. */
typedef struct cobble_heightmap {
    const double *items;
    size_t count;
} cobble_heightmap;

typedef struct cobble_resolver_tile {
    int32_t id;                  /**< The game's own. */
    cobble_heightmap vertical;   /**< One a pixel column, for COBBLE_TOP and COBBLE_BOTTOM. */
    cobble_heightmap horizontal; /**< One a pixel row, for COBBLE_LEFT and COBBLE_RIGHT. */
} cobble_resolver_tile;

typedef struct cobble_resolver {
    double tile_width, tile_height;
    /** The tile in a cell, or NULL. Cell (0, 0) starts at pixel (0, 0). */
    const cobble_resolver_tile *(*get_tile)(void *context, int32_t column, int32_t row);
    /** Whether the tile blocks that side of the box. If this is NULL, every tile does. */
    bool (*collides)(void *context, cobble_side side, const cobble_resolver_tile *tile,
                     int32_t column, int32_t row);
    /** Needed only for heightmaps with NULL items: a height of the tile last given, from 0. */
    double (*get_height)(void *context, int32_t index);
    void *context;
} cobble_resolver;

/** Frees that side of the box: COBBLE_RIGHT pushes it left. Gives its new x, or its new y. */
COBBLE_API cobble_status cobble_resolve(const cobble_resolver *resolver, cobble_side side,
                                        const cobble_resolver_box *box, double *position,
                                        cobble_error *error);

/*
 * The parts of cobble_resolve, for a caller that must make the callbacks from a loop of its own,
 * such as a script that may yield. A line is a column or a row of cells that faces the side.
 */

/** The columns and rows that the box overlaps. It also checks the numbers for the next two. */
COBBLE_API cobble_status cobble_resolver_cells(double tile_width, double tile_height,
                                               const cobble_resolver_box *box, cobble_box *cells,
                                               cobble_error *error);

typedef struct cobble_height_span {
    int32_t first, last; /**< Counted from 0. */
    int32_t count;       /**< How many heights a heightmap needs. */
} cobble_height_span;

/** The heights that a box spans in one cell of a line. All the arguments run along the line. */
COBBLE_API void cobble_resolver_span(double tile_side, int32_t cell, double box_start,
                                     double box_size, cobble_height_span *span);

/** Where a tile of that height puts the box. INFINITY is a whole tile. Sizes run across the line.
 */
COBBLE_API double cobble_resolver_stop(cobble_side side, double tile_side, int32_t line,
                                       double box_size, double height);

#endif
