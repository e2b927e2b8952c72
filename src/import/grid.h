/* Collects masks in a world's cells, and gives each distinct one a tile id. */
#ifndef COBBLE_IMPORT_GRID_H
#define COBBLE_IMPORT_GRID_H

#include "map.h"
#include "stamp.h"

typedef struct grid {
    job *job;
    stamper *stamper;
    cobble_world *world;
    int32_t columns, rows;
    cobble_layers layers_used;
    job_table materials;
    JOB_ARRAY(struct material) material_list;
    JOB_ARRAY(char) key;
    job_table kinds; /* Their numbers are the tile ids. */
    JOB_ARRAY(cobble_tile_data) tile_data;
    uint8_t *pixels;
    job_table stacks;
    uint32_t **stack_rows; /* Each cell's masks that are not whole. Rows come when needed. */
} grid;

bool cobble_grid_begin(grid *grid, stamper *stamper, cobble_world *world);

/* Zero on failure. */
cobble_layers cobble_grid_layer(grid *grid, const char *name);

/* Numbers a layer, a one-way side and tile data. In one cell, masks of one material merge. */
uint32_t cobble_grid_material(grid *grid, const map_item *item);

/* Adds the mask to that many cells, going right. Those outside the world are dropped. */
void cobble_grid_add(grid *grid, int64_t column, int64_t row, int64_t length, uint32_t material,
                     uint32_t mask);

void cobble_grid_finish(grid *grid);

#endif
