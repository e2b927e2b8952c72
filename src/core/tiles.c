#include "world.h"

/* NOLINTBEGIN(bugprone-sizeof-expression): the array of stacks does hold pointers. */

static size_t stack_bytes(size_t count) {
    return sizeof(cobble_stack) + count * sizeof(uint16_t);
}

bool cobble_tiles_create(cobble_world *world) {
    cobble_tiles *tiles = &world->tiles;
    if (!COBBLE_RESERVE(world, tiles->stacks, 1))
        return false;
    tiles->stacks.items[0] = cobble_allocate(world, stack_bytes(0));
    tiles->stacks.count = tiles->stacks.items[0] != NULL;
    /* Solid always has bits, since their border cells are what stops a body in a walled world. */
    return tiles->stacks.count && cobble_planes_add_layer(world, 0);
}

void cobble_tiles_destroy(cobble_world *world) {
    cobble_tiles *tiles = &world->tiles;
    for (size_t i = 0; i < tiles->kinds.count; i++)
        cobble_shape_release(world, tiles->kinds.items[i].shape);
    for (size_t i = 0; i < tiles->stacks.count; i++)
        cobble_release(world, tiles->stacks.items[i], stack_bytes(tiles->stacks.items[i]->count));
    COBBLE_RELEASE(world, tiles->kinds);
    COBBLE_RELEASE(world, tiles->stacks);
    cobble_table_destroy(world, &tiles->stacks_by_ids);
    cobble_cells_release(world, tiles->cells);
    cobble_planes_destroy(world);
}

/* A stack with one more tile in it, which may not have been made yet. */
typedef struct stack_recipe {
    const cobble_stack *base;
    uint16_t added;
    uint32_t added_at;
} stack_recipe;

static uint16_t recipe_id(const stack_recipe *recipe, uint32_t i) {
    return i == recipe->added_at ? recipe->added : recipe->base->ids[i - (i > recipe->added_at)];
}

static bool stack_follows_recipe(const cobble_world *world, uint32_t number, const void *key) {
    const stack_recipe *recipe = key;
    const cobble_stack *stack = world->tiles.stacks.items[number];
    bool same = stack->count == recipe->base->count + 1;
    for (uint32_t i = 0; same && i < stack->count; i++)
        same = stack->ids[i] == recipe_id(recipe, i);
    return same;
}

static uint64_t hash_kind(uint16_t id, const cobble_tile_kind *kind) {
    uint64_t hash = cobble_mix(id, (uint64_t)kind->layer << 32 | (uint64_t)kind->one_way << 40);
    return cobble_mix(hash, kind->shape ? kind->shape->hash : 0);
}

/* The number of the stack that has the tile added, or 0 if out of memory. */
static uint32_t stack_with(cobble_world *world, uint32_t number, uint16_t id,
                           const cobble_tile_kind *kind) {
    cobble_tiles *tiles = &world->tiles;
    const cobble_stack *base = tiles->stacks.items[number];
    stack_recipe recipe = {base, id, 0};
    while (recipe.added_at < base->count && base->ids[recipe.added_at] < id)
        recipe.added_at++;
    if (recipe.added_at < base->count && base->ids[recipe.added_at] == id)
        return number;
    uint64_t hash = base->hash + hash_kind(id, kind);
    number = cobble_table_find(world, &tiles->stacks_by_ids, hash, stack_follows_recipe, &recipe);
    if (number)
        return number;

    number = (uint32_t)tiles->stacks.count;
    cobble_stack *stack = cobble_allocate(world, stack_bytes(base->count + 1));
    if (!stack || !COBBLE_RESERVE(world, tiles->stacks, number + 1) ||
        !cobble_table_add(world, &tiles->stacks_by_ids, hash, number)) {
        cobble_release(world, stack, stack_bytes(base->count + 1));
        return 0;
    }
    bool has_pixels = !kind->shape || !cobble_rect_empty(kind->shape->bounds);
    stack->hash = hash;
    stack->layers = base->layers | (uint32_t)has_pixels << kind->layer;
    stack->whole_layers = base->whole_layers | (uint32_t)(!kind->shape && !kind->one_way)
                                                   << kind->layer;
    stack->count = base->count + 1;
    for (uint32_t i = 0; i < stack->count; i++)
        stack->ids[i] = recipe_id(&recipe, i);
    tiles->stacks.items[tiles->stacks.count++] = stack;
    if (stack->whole_layers & COBBLE_SOLID) {
        tiles->walls++;
        tiles->last_wall = stack;
    }
    return number;
}

/* NOLINTEND(bugprone-sizeof-expression) */

static cobble_status check_heights(cobble_world *world, const cobble_tile_def *def) {
    bool by_row = def->side == COBBLE_LEFT || def->side == COBBLE_RIGHT;
    int32_t wanted = by_row ? world->def.tile_height : world->def.tile_width;
    int32_t tallest = by_row ? world->def.tile_width : world->def.tile_height;
    if (def->mask)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "a tile has heights or a mask, not both");
    if (def->height_count != (size_t)wanted)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                           "heights has %lu numbers, but needs %d: one for each %s",
                           (unsigned long)def->height_count, wanted, by_row ? "row" : "column");
    for (int32_t i = 0; i < wanted; i++)
        if (def->heights[i] < 0 || def->heights[i] > tallest)
            return cobble_fail(world, COBBLE_BAD_ARGUMENT, "heights has %d, but takes 0 to %d",
                               def->heights[i], tallest);
    return COBBLE_OK;
}

static cobble_status check_tile_def(cobble_world *world, int32_t id, const cobble_tile_def *def) {
    COBBLE_TRY(cobble_check_idle(world));
    COBBLE_TRY(cobble_check_range(world, "the tile id", id, 1, COBBLE_MAX_TILE_ID));
    COBBLE_TRY(cobble_check_given(world, def, "def"));
    COBBLE_TRY(cobble_check_one_layer(world, def->layer));
    if (def->layer == COBBLE_NO_LAYER)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "a tile must be on a layer");
    COBBLE_TRY(cobble_check_side(world, def->one_way, "one_way"));
    COBBLE_TRY(cobble_check_side(world, def->side, "side"));
    return def->heights ? check_heights(world, def) : COBBLE_OK;
}

static cobble_shape *shape_of_heights(cobble_world *world, const cobble_tile_def *def) {
    int32_t width = world->def.tile_width, height = world->def.tile_height;
    size_t size = (size_t)width * (size_t)height;
    uint8_t *mask = cobble_allocate(world, size);
    if (!mask)
        return NULL;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            mask[y * width + x] = def->side == COBBLE_LEFT    ? x < def->heights[y]
                                  : def->side == COBBLE_RIGHT ? x >= width - def->heights[y]
                                  : def->side == COBBLE_TOP   ? y < def->heights[x]
                                                              : y >= height - def->heights[x];
    cobble_shape *shape = cobble_shape_create(world, width, height, mask);
    cobble_release(world, mask, size);
    return shape;
}

static const cobble_tile_kind *find_kind(const cobble_world *world, int32_t id) {
    const cobble_tiles *tiles = &world->tiles;
    bool defined = id > 0 && (size_t)id < tiles->kinds.count && tiles->kinds.items[id].alone;
    return defined ? &tiles->kinds.items[id] : NULL;
}

static bool store_kind(cobble_world *world, uint16_t id, cobble_tile_kind kind) {
    cobble_tiles *tiles = &world->tiles;
    if (!COBBLE_RESERVE(world, tiles->kinds, (size_t)id + 1) ||
        !cobble_planes_add_layer(world, kind.layer))
        return false;
    kind.alone = stack_with(world, 0, id, &kind);
    if (!kind.alone)
        return false;
    while (tiles->kinds.count <= id)
        tiles->kinds.items[tiles->kinds.count++] = (cobble_tile_kind){0};
    tiles->kinds.items[id] = kind;
    return true;
}

cobble_status cobble_tile_define(cobble_world *world, int32_t id, const cobble_tile_def *def) {
    COBBLE_TRY(check_tile_def(world, id, def));
    cobble_tile_kind kind = {.layer = (uint8_t)(def->layer ? cobble_lowest_bit(def->layer) : 0),
                             .one_way = (uint8_t)def->one_way};
    if (def->heights || def->mask) {
        kind.shape = def->heights ? shape_of_heights(world, def)
                                  : cobble_shape_create(world, world->def.tile_width,
                                                        world->def.tile_height, def->mask);
        if (!kind.shape)
            return cobble_out_of_memory(world);
        if (kind.shape->whole) {
            cobble_shape_release(world, kind.shape);
            kind.shape = NULL;
        }
    }
    const cobble_tile_kind *old = find_kind(world, id);
    if (!old && store_kind(world, (uint16_t)id, kind))
        return COBBLE_OK;
    /* The same definition may come twice, as it does when a game replays after a restore. */
    bool same = old && hash_kind((uint16_t)id, old) == hash_kind((uint16_t)id, &kind);
    cobble_shape_release(world, kind.shape);
    if (!old)
        return cobble_out_of_memory(world);
    return same ? COBBLE_OK
                : cobble_fail(world, COBBLE_BAD_ARGUMENT,
                              "tile %d is already defined as something else; use a new id", id);
}

cobble_tile_info cobble_tile_describe(const cobble_world *world, int32_t id) {
    const cobble_tile_kind *kind = find_kind(world, id);
    if (!kind)
        return (cobble_tile_info){0};
    return (cobble_tile_info){(cobble_layers)1 << kind->layer, kind->one_way, !kind->shape};
}

static cobble_status fail_undefined_tile(cobble_world *world, int32_t id) {
    return cobble_fail(world, COBBLE_BAD_ARGUMENT, "tile %d is not defined", id);
}

cobble_status cobble_tile_get_mask(cobble_world *world, int32_t id, uint8_t *mask) {
    const cobble_tile_kind *kind = find_kind(world, id);
    if (!kind)
        return fail_undefined_tile(world, id);
    COBBLE_TRY(cobble_check_given(world, mask, "mask"));
    cobble_shape_unpack(kind->shape, world->def.tile_width, world->def.tile_height, mask);
    return COBBLE_OK;
}

/* Brings the hash and the bit planes up to date. */
static void note_cell_change(cobble_world *world, uint32_t index, uint32_t from, uint32_t to) {
    const cobble_stack *old = world->tiles.stacks.items[from];
    const cobble_stack *new = world->tiles.stacks.items[to];
    world->tiles.hash +=
        (to ? cobble_mix(new->hash, index) : 0) - (from ? cobble_mix(old->hash, index) : 0);
    int32_t column = (int32_t)index % world->def.columns, row = (int32_t)index / world->def.columns;
    uint32_t changed = (old->layers ^ new->layers) | (old->whole_layers ^ new->whole_layers);
    for (; changed; changed &= changed - 1) {
        int layer = cobble_lowest_bit(changed);
        uint32_t bit = 1U << layer;
        unsigned content = new->whole_layers &bit ? COBBLE_CELL_WHOLE
                           : new->layers &bit     ? COBBLE_CELL_SHAPED
                                                  : COBBLE_CELL_EMPTY;
        cobble_planes_write(&world->planes, layer, column, row, content);
    }
}

void cobble_tiles_restore(cobble_world *world, cobble_page *cells) {
    cobble_page *old = world->tiles.cells;
    cobble_cells_compare(world, old, cells, note_cell_change);
    world->tiles.cells = cobble_cells_share(cells);
    cobble_cells_release(world, old);
}

static bool is_on_map(const cobble_world *world, int32_t column, int32_t row) {
    return column >= 0 && column < world->def.columns && row >= 0 && row < world->def.rows;
}

static cobble_status edit_cell(cobble_world *world, int32_t column, int32_t row, int32_t id,
                               bool adds) {
    COBBLE_TRY(cobble_check_idle(world));
    if (!is_on_map(world, column, row))
        return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                           "cell (%d, %d) is outside the map of %d columns and %d rows", column,
                           row, world->def.columns, world->def.rows);
    const cobble_tile_kind *kind = find_kind(world, id);
    if (!kind && (id || adds))
        return fail_undefined_tile(world, id);

    uint32_t index = (uint32_t)(row * world->def.columns + column);
    uint32_t from = cobble_cells_get(world->tiles.cells, index), to = kind ? kind->alone : 0;
    if (adds && from) {
        to = stack_with(world, from, (uint16_t)id, kind);
        if (!to)
            return cobble_out_of_memory(world);
    }
    if (to == from)
        return COBBLE_OK;
    uint32_t *cell = cobble_cells_edit(world, &world->tiles.cells, index);
    if (!cell)
        return cobble_out_of_memory(world);
    *cell = to;
    note_cell_change(world, index, from, to);
    return COBBLE_OK;
}

cobble_status cobble_tile_set(cobble_world *world, int32_t column, int32_t row, int32_t id) {
    return edit_cell(world, column, row, id, false);
}

cobble_status cobble_tile_add(cobble_world *world, int32_t column, int32_t row, int32_t id) {
    return edit_cell(world, column, row, id, true);
}

cobble_tile_ids cobble_tile_get(const cobble_world *world, int32_t column, int32_t row) {
    const cobble_stack *stack = is_on_map(world, column, row)
                                    ? cobble_stack_at(&world->tiles, &world->planes, column, row)
                                    : world->tiles.stacks.items[0];
    return (cobble_tile_ids){stack->ids, stack->count};
}
