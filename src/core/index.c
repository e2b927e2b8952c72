/* Keeping the index up to date. */
#include "world.h"

/* Up to FEW_BODIES share one bucket, and are simply read. */
enum { BODIES_FOR_EACH_BUCKET = 2, FEW_BODIES = 4 };

/* Bodies up to 4 pixels are class 0, up to 16 class 2, and then each doubling is a class. */
static uint32_t size_class_of(const cobble_body_traits *traits) {
    int32_t size = cobble_max(traits->size[0], traits->size[1]);
    return size <= 4 ? 0 : (uint32_t)cobble_max(2, cobble_highest_bit((uint64_t)size - 1) - 1);
}

static uint32_t bucket_at(const cobble_grid *grid, const cobble_rect *pixels) {
    return cobble_index_bucket(grid, cobble_index_cell(grid, pixels->low[0]),
                               cobble_index_cell(grid, pixels->low[1]));
}

COBBLE_INLINE void write_edges(cobble_grid *grid, const cobble_index_node *node,
                               cobble_rect pixels) {
    cobble_shelf *shelf = &grid->shelves[node->place / 8];
    const uint32_t at = node->place % 8;
    const int32_t unit_bits = grid->unit_bits;
    for (int axis = 0; axis < 2; axis++) {
        shelf->edges[axis][at] = (uint8_t)(pixels.low[axis] >> unit_bits);
        shelf->edges[2 + axis][at] = (uint8_t)(-pixels.high[axis] >> unit_bits);
    }
}

static uint32_t last_filled(const cobble_grid *grid, uint32_t bucket) {
    uint32_t second = cobble_shelf_next(&grid->shelves[bucket]);
    return second ? second : bucket;
}

static void shelve(cobble_world *world, cobble_grid *grid, uint32_t slot) {
    cobble_index_node *node = &world->index.nodes.items[slot];
    cobble_rect pixels = cobble_slot_pixels(&world->bodies, slot);
    node->bucket = bucket_at(grid, &pixels);
    cobble_shelf *shelves = grid->shelves;
    uint32_t shelf = last_filled(grid, node->bucket);
    if (cobble_shelf_count(&shelves[shelf]) == COBBLE_SHELF_SIZE) {
        shelf = grid->first_free ? grid->first_free : grid->bucket_count + grid->spares_used++;
        grid->first_free = grid->first_free ? cobble_shelf_next(&shelves[shelf]) : 0;
        shelves[shelf].link = shelves[node->bucket].link - COBBLE_SHELF_SIZE;
        shelves[node->bucket].link = shelf * 8 + COBBLE_SHELF_SIZE;
    }
    uint32_t at = shelves[shelf].link++ % 8;
    shelves[shelf].slots[at] = slot;
    node->place = shelf * 8 + at;
    write_edges(grid, node, pixels);
}

/* The bucket's last body fills the gap. */
static void unshelve(cobble_index_node *nodes, cobble_grid *grid, uint32_t slot) {
    const cobble_index_node node = nodes[slot];
    uint32_t shelf = last_filled(grid, node.bucket);
    cobble_shelf *from = &grid->shelves[shelf], *to = &grid->shelves[node.place / 8];
    uint32_t last = --from->link % 8;
    for (int edge = 0; edge < 4; edge++) {
        to->edges[edge][node.place % 8] = from->edges[edge][last];
        from->edges[edge][last] = 0;
    }
    to->slots[node.place % 8] = from->slots[last];
    nodes[from->slots[last]].place = node.place;
    if (shelf != node.bucket && !last) {
        grid->shelves[node.bucket].link = from->link + COBBLE_SHELF_SIZE;
        from->link = grid->first_free * 8;
        grid->first_free = shelf;
    }
}

/* A spare is taken only after a full shelf, so a move never runs out of them. One aligns the rest.
 */
static size_t grid_bytes(const cobble_grid *grid) {
    size_t spares = (size_t)grid->bucket_count * BODIES_FOR_EACH_BUCKET / COBBLE_SHELF_SIZE;
    return (grid->bucket_count + spares + 1) * sizeof *grid->shelves;
}

static bool grow_grid(cobble_world *world, cobble_grid *grid) {
    cobble_grid grown = *grid;
    grown.bucket_count = grid->bucket_count == 1 ? 8 : grid->bucket_count * 2 + !grid->bucket_count;
    /* Rows a golden section apart spread wide, tall and square crowds alike. */
    grown.stride = (uint32_t)((uint64_t)grown.bucket_count * 0x61C88647U >> 32) | 1;
    grown.spares_used = grown.first_free = 0;
    grown.block = cobble_allocate(world, grid_bytes(&grown));
    if (!grown.block)
        return false;
    grown.shelves =
        (void *)((char *)grown.block + (0 - (uintptr_t)grown.block) % sizeof *grown.shelves);
    for (uint32_t shelf = 0; shelf < grid->bucket_count + grid->spares_used; shelf++)
        for (uint32_t at = 0; at < cobble_shelf_count(&grid->shelves[shelf]); at++)
            shelve(world, &grown, grid->shelves[shelf].slots[at]);
    cobble_release(world, grid->block, grid_bytes(grid));
    *grid = grown;
    return true;
}

bool cobble_index_reserve(cobble_world *world, uint32_t slot, const cobble_body_traits *traits) {
    cobble_index *index = &world->index;
    if (!cobble_index_covers(index, traits->layer))
        return true;
    int32_t size_class = (int32_t)size_class_of(traits);
    cobble_grid *grid = &index->grids[traits->layer][size_class];
    grid->cell_bits = size_class + 4;
    grid->unit_bits = cobble_max(size_class - 2, 0);
    if (!COBBLE_RESERVE(world, index->nodes, (size_t)slot + 1))
        return false;
    while (index->nodes.count <= slot)
        index->nodes.items[index->nodes.count++] = (cobble_index_node){0};
    uint32_t room =
        grid->bucket_count == 1 ? FEW_BODIES : grid->bucket_count * BODIES_FOR_EACH_BUCKET;
    return grid->count < room || grow_grid(world, grid);
}

void cobble_index_insert(cobble_world *world, uint32_t slot) {
    cobble_index *index = &world->index;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    if (!cobble_index_covers(index, traits->layer))
        return;
    cobble_index_node *node = &index->nodes.items[slot];
    node->size_class = size_class_of(traits);
    cobble_grid *grid = &index->grids[traits->layer][node->size_class];
    shelve(world, grid, slot);
    grid->count++;
    for (int axis = 0; axis < 2; axis++)
        grid->reach[axis] = cobble_max(grid->reach[axis], cobble_max(traits->size[axis], 1) - 2 +
                                                              (1 << grid->unit_bits));
    index->classes[traits->layer] |= 1U << node->size_class;
    index->occupied |= (cobble_layers)1 << traits->layer;
}

void cobble_index_remove(cobble_world *world, uint32_t slot) {
    cobble_index *index = &world->index;
    int layer = world->bodies.traits[slot].layer;
    if (!cobble_index_covers(index, layer))
        return;
    uint32_t size_class = index->nodes.items[slot].size_class;
    cobble_grid *grid = &index->grids[layer][size_class];
    unshelve(index->nodes.items, grid, slot);
    if (--grid->count)
        return;
    index->classes[layer] &= ~(1U << size_class);
    if (!index->classes[layer])
        index->occupied &= ~((cobble_layers)1 << layer);
}

static void clear_layers(cobble_index *index, cobble_layers layers) {
    for (cobble_layers left = layers & index->occupied; left; left &= left - 1) {
        int layer = cobble_lowest_bit(left);
        for (; index->classes[layer]; index->classes[layer] &= index->classes[layer] - 1) {
            cobble_grid *grid = &index->grids[layer][cobble_lowest_bit(index->classes[layer])];
            memset(grid->shelves, 0,
                   (grid->bucket_count + grid->spares_used) * sizeof *grid->shelves);
            grid->count = grid->spares_used = grid->first_free = 0;
        }
    }
    index->occupied &= ~layers;
    index->has_unlayered = false;
}

void cobble_index_update(cobble_world *world, uint32_t slot) {
    cobble_index *index = &world->index;
    int layer = world->bodies.traits[slot].layer;
    /* By then the upkeep has cost as much as indexing them all again would. */
    if (layer == COBBLE_UNLAYERED && index->has_unlayered &&
        ++index->unasked_moves > 4 * world->bodies.capacity)
        clear_layers(index, COBBLE_NO_LAYER);
    if (!cobble_index_covers(index, layer))
        return;
    cobble_index_node *node = &index->nodes.items[slot];
    cobble_grid *grid = &index->grids[layer][node->size_class];
    cobble_rect pixels = cobble_slot_pixels(&world->bodies, slot);
    /* Games tend to move bodies in the order of their making, and a search waits on its shelves. */
    if (slot + 2 < index->nodes.count)
        COBBLE_PREFETCH(&grid->shelves[node[2].bucket & (grid->bucket_count - 1)]);
    if (COBBLE_RARELY(bucket_at(grid, &pixels) != node->bucket)) {
        unshelve(index->nodes.items, grid, slot);
        shelve(world, grid, slot);
    } else {
        write_edges(grid, node, pixels);
    }
}

bool cobble_index_ask_for(cobble_world *world, cobble_layers layers) {
    cobble_index *index = &world->index;
    const cobble_bodies *bodies = &world->bodies;
    if (!(layers & COBBLE_NO_LAYER))
        return true;
    index->unasked_moves = 0;
    if (index->has_unlayered)
        return true;
    index->has_unlayered = true;
    for (uint32_t slot = 0; slot < bodies->slots; slot++) {
        if (!cobble_slot_alive(bodies, slot) || bodies->traits[slot].layer != COBBLE_UNLAYERED)
            continue;
        if (!cobble_index_reserve(world, slot, &bodies->traits[slot])) {
            clear_layers(index, COBBLE_NO_LAYER);
            return false;
        }
        cobble_index_insert(world, slot);
    }
    return true;
}

void cobble_index_refill(cobble_world *world) {
    clear_layers(&world->index, COBBLE_ALL_LAYERS);
    for (uint32_t slot = 0; world->bodies.layered && slot < world->bodies.slots; slot++)
        if (cobble_slot_alive(&world->bodies, slot))
            cobble_index_insert(world, slot);
}

void cobble_index_destroy(cobble_world *world) {
    for (int layer = 0; layer <= COBBLE_UNLAYERED; layer++) {
        for (int size_class = 0; size_class < COBBLE_SIZE_CLASSES; size_class++) {
            cobble_grid *grid = &world->index.grids[layer][size_class];
            cobble_release(world, grid->block, grid_bytes(grid));
        }
    }
    COBBLE_RELEASE(world, world->index.nodes);
}
