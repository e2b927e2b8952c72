#include "grid.h"

#include "cobble/tile.h"

#include <string.h>

enum { MAX_MATERIALS_IN_CELL = 255 };

typedef struct material {
    cobble_layers layer;
    cobble_side one_way;
    cobble_tile_data data;
    int32_t whole_id; /* Zero until it is needed. */
} material;

/* A list of masks, one a material. Equal lists are one entry of the table, as are their rests. */
typedef struct stack {
    uint32_t material, mask, rest;
} stack;

static bool check(grid *grid, cobble_status status) {
    return !status || cobble_job_stop(grid->job, status, "%s", cobble_world_error(grid->world));
}

bool cobble_grid_begin(grid *grid, stamper *stamper, cobble_world *world) {
    const cobble_world_def *def = cobble_world_get_def(world);
    *grid = (struct grid){stamper->job, stamper, world, def->columns, def->rows, .pixels = NULL};
    grid->pixels =
        cobble_job_allocate(grid->job, (size_t)def->tile_width, (size_t)def->tile_height);
    return grid->pixels != NULL;
}

static void add_to_key(grid *grid, const void *bytes, size_t size) {
    if (cobble_job_spend(grid->job, size) &&
        JOB_RESERVE(grid->job, grid->key, grid->key.count + size)) {
        memcpy(grid->key.items + grid->key.count, bytes, size);
        grid->key.count += size;
    }
}

cobble_layers cobble_grid_layer(grid *grid, const char *name) {
    cobble_layers layer = 0;
    check(grid, cobble_layer_define(grid->world, name, &layer));
    return layer;
}

uint32_t cobble_grid_material(grid *grid, const map_item *item) {
    material wanted = {cobble_grid_layer(grid, item->fate.layer), item->fate.one_way,
                       item->tile.data, 0};
    /* The world keeps about a byte a cell for each layer. */
    if (wanted.layer & ~grid->layers_used)
        cobble_job_charge(grid->job, (uint64_t)grid->columns * (uint64_t)grid->rows);
    grid->layers_used |= wanted.layer;
    grid->key.count = 0;
    add_to_key(grid, &wanted.layer, sizeof wanted.layer);
    add_to_key(grid, &wanted.one_way, sizeof wanted.one_way);
    add_to_key(grid, wanted.data.type, strlen(wanted.data.type) + 1);
    for (size_t i = 0; i < wanted.data.properties.count && !grid->job->status; i++) {
        const cobble_property *property = &wanted.data.properties.items[i];
        add_to_key(grid, property->name, strlen(property->name) + 1);
        add_to_key(grid, property->text, strlen(property->text) + 1);
        add_to_key(grid, &property->kind, sizeof property->kind);
        add_to_key(grid, &property->number, sizeof property->number);
    }
    uint32_t number =
        cobble_job_number(grid->job, &grid->materials, grid->key.items, grid->key.count);
    return number <= grid->material_list.count || JOB_APPEND(grid->job, grid->material_list, wanted)
               ? number
               : 0;
}

/* Zero on failure. */
static int32_t tile_id(grid *grid, uint32_t material_number, uint32_t mask) {
    job *job = grid->job;
    uint32_t id =
        cobble_job_number(job, &grid->kinds, (uint32_t[]){material_number, mask}, 2 * sizeof mask);
    if (id <= grid->tile_data.count)
        return (int32_t)id;
    if (id > COBBLE_MAX_TILE_ID)
        return cobble_job_stop(
            job, COBBLE_LIMIT,
            "its cells have more than the limit of %d different shapes and sets of properties",
            COBBLE_MAX_TILE_ID);
    const material *material = &grid->material_list.items[material_number - 1];
    /* The level copies the tile's data, and the world its mask. */
    uint64_t size = job_entry_of(&grid->materials, material_number)->size +
                    material->data.properties.count * sizeof(cobble_property);
    uint64_t pixels =
        mask == MASK_WHOLE ? 0 : (uint64_t)grid->stamper->width * (uint64_t)grid->stamper->height;
    if (!cobble_job_charge(job, size + pixels / 4) || !cobble_job_spend(job, 2 * pixels))
        return 0;
    if (pixels)
        cobble_mask_unpack(grid->stamper, mask, grid->pixels);
    cobble_tile_def def = {.layer = material->layer,
                           .one_way = material->one_way,
                           .mask = pixels ? grid->pixels : NULL};
    return check(grid, cobble_tile_define(grid->world, (int32_t)id, &def)) &&
                   JOB_APPEND(job, grid->tile_data, material->data)
               ? (int32_t)id
               : 0;
}

static bool add_tile(grid *grid, int32_t column, int32_t row, int32_t id) {
    size_t count = cobble_tile_get(grid->world, column, row).count;
    if (count >= MAX_MATERIALS_IN_CELL)
        return cobble_job_stop(grid->job, COBBLE_LIMIT,
                               "cell %d, %d has more than the limit of %d different tiles", column,
                               row, MAX_MATERIALS_IN_CELL);
    return id && (count == 0 || cobble_job_spend(grid->job, 16 * count)) &&
           check(grid, cobble_tile_add(grid->world, column, row, id));
}

static stack stack_of(const grid *grid, uint32_t number) {
    return *(const stack *)job_entry_of(&grid->stacks, number)->key;
}

static uint32_t with_mask(grid *grid, uint32_t number, uint32_t material, uint32_t mask,
                          int depth) {
    stack top = number ? stack_of(grid, number) : (stack){material, MASK_EMPTY, 0};
    if (depth == MAX_MATERIALS_IN_CELL)
        cobble_job_stop(grid->job, COBBLE_LIMIT,
                        "a cell has more than the limit of %d different tiles",
                        MAX_MATERIALS_IN_CELL);
    if (!cobble_job_spend(grid->job, 8))
        return 0;
    if (top.material == material)
        top.mask = cobble_mask_union(grid->stamper, top.mask, mask);
    else
        top.rest = with_mask(grid, top.rest, material, mask, depth + 1);
    return cobble_job_number(grid->job, &grid->stacks, &top, sizeof top);
}

static void add_to_stacks(grid *grid, int32_t from, int32_t to, int32_t row, uint32_t material,
                          uint32_t mask) {
    if (!grid->stack_rows)
        grid->stack_rows =
            (uint32_t **)cobble_job_allocate(grid->job, (size_t)grid->rows, sizeof(uint32_t *));
    if (grid->stack_rows && !grid->stack_rows[row])
        grid->stack_rows[row] =
            cobble_job_allocate(grid->job, (size_t)grid->columns, sizeof(uint32_t));
    if (!grid->stack_rows || grid->job->status)
        return;
    uint32_t *cells = grid->stack_rows[row];
    for (uint32_t before = UINT32_MAX, after = 0; from < to; cells[from++] = after)
        if (cells[from] != before) {
            before = cells[from];
            after = with_mask(grid, before, material, mask, 0);
        }
}

void cobble_grid_add(grid *grid, int64_t column, int64_t row, int64_t length, uint32_t material,
                     uint32_t mask) {
    int64_t end = column + length < grid->columns ? column + length : grid->columns;
    column = column < 0 ? 0 : column;
    if (row < 0 || row >= grid->rows || column >= end || mask == MASK_EMPTY ||
        !cobble_job_spend(grid->job, 3 * (uint64_t)(end - column)))
        return;
    if (mask != MASK_WHOLE) {
        add_to_stacks(grid, (int32_t)column, (int32_t)end, (int32_t)row, material, mask);
        return;
    }
    int32_t *id = &grid->material_list.items[material - 1].whole_id;
    if (!*id)
        *id = tile_id(grid, material, MASK_WHOLE);
    while (column < end && add_tile(grid, (int32_t)column, (int32_t)row, *id))
        column++;
}

static bool holds(const grid *grid, int32_t column, int32_t row, int32_t id) {
    cobble_tile_ids ids = cobble_tile_get(grid->world, column, row);
    for (size_t i = 0; i < ids.count; i++)
        if (ids.items[i] == id)
            return true;
    return false;
}

static void finish_cell(grid *grid, int32_t column, int32_t row, uint32_t number) {
    while (number && !grid->job->status) {
        stack top = stack_of(grid, number);
        uint32_t *id = &job_entry_of(&grid->stacks, number)->value;
        if (!holds(grid, column, row, grid->material_list.items[top.material - 1].whole_id)) {
            if (!*id)
                *id = (uint32_t)tile_id(grid, top.material, top.mask);
            add_tile(grid, column, row, (int32_t)*id);
        }
        number = top.rest;
    }
}

void cobble_grid_finish(grid *grid) {
    for (int32_t row = 0; grid->stack_rows && row < grid->rows && !grid->job->status; row++)
        for (int32_t column = 0; grid->stack_rows[row] && column < grid->columns; column++)
            finish_cell(grid, column, row, grid->stack_rows[row][column]);
}
