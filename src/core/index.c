#include "world.h"

/* Bodies up to 4 pixels are class 0, up to 16 class 2, and then each doubling is a class. */
static uint32_t size_class_of(const cobble_body_traits *traits) {
    int32_t size = cobble_max(traits->size[0], traits->size[1]);
    return size <= 4 ? 0 : (uint32_t)cobble_max(2, cobble_highest_bit((uint64_t)size - 1) - 1);
}

/* A cell is twice as wide as its class's largest body. The bias keeps the numbers positive. */
static uint32_t grid_cell(int32_t pixel, uint32_t size_class) {
    return ((uint32_t)pixel + 0x80000000U) >> (size_class + 3);
}

static uint32_t grid_bucket(const cobble_grid *grid, uint32_t column, uint32_t row) {
    return (column + row * grid->stride) & (grid->bucket_count - 1);
}

static uint32_t node_bucket(const cobble_grid *grid, const cobble_index_node *node) {
    return grid_bucket(grid, grid_cell(node->pixels.low[0], node->size_class),
                       grid_cell(node->pixels.low[1], node->size_class));
}

static void link_node(cobble_index_node *nodes, cobble_grid *grid, uint32_t slot) {
    cobble_index_node *node = &nodes[slot];
    node->bucket = node_bucket(grid, node);
    node->previous = COBBLE_NO_SLOT;
    node->next = grid->buckets[node->bucket];
    if (node->next != COBBLE_NO_SLOT)
        nodes[node->next].previous = slot;
    grid->buckets[node->bucket] = slot;
}

static void unlink_node(cobble_index_node *nodes, cobble_grid *grid, uint32_t slot) {
    const cobble_index_node *node = &nodes[slot];
    *(node->previous == COBBLE_NO_SLOT ? &grid->buckets[node->bucket]
                                       : &nodes[node->previous].next) = node->next;
    if (node->next != COBBLE_NO_SLOT)
        nodes[node->next].previous = node->previous;
}

static bool grow_grid(cobble_world *world, cobble_grid *grid) {
    cobble_grid grown = *grid;
    grown.bucket_count = grid->bucket_count ? grid->bucket_count * 2 : 16;
    /* Rows a golden section apart spread wide, tall and square crowds alike. */
    grown.stride = (uint32_t)((uint64_t)grown.bucket_count * 0x61C88647U >> 32) | 1;
    grown.buckets = cobble_allocate(world, grown.bucket_count * sizeof *grown.buckets);
    if (!grown.buckets)
        return false;
    memset(grown.buckets, 0xFF, grown.bucket_count * sizeof *grown.buckets);
    cobble_index_node *nodes = world->index.nodes.items;
    for (uint32_t bucket = 0; bucket < grid->bucket_count; bucket++) {
        for (uint32_t slot = grid->buckets[bucket], next; slot != COBBLE_NO_SLOT; slot = next) {
            next = nodes[slot].next;
            link_node(nodes, &grown, slot);
        }
    }
    cobble_release(world, grid->buckets, grid->bucket_count * sizeof *grid->buckets);
    *grid = grown;
    return true;
}

bool cobble_index_reserve(cobble_world *world, uint32_t slot, const cobble_body_traits *traits) {
    cobble_index *index = &world->index;
    if (!cobble_index_covers(index, traits->layer))
        return true;
    cobble_grid *grid = &index->grids[traits->layer][size_class_of(traits)];
    return COBBLE_RESERVE(world, index->nodes, (size_t)slot + 1) &&
           (grid->count * 2 < grid->bucket_count || grow_grid(world, grid));
}

void cobble_index_insert(cobble_world *world, uint32_t slot) {
    cobble_index *index = &world->index;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    if (!cobble_index_covers(index, traits->layer))
        return;
    cobble_index_node *node = &index->nodes.items[slot];
    node->pixels = cobble_slot_pixels(&world->bodies, slot);
    node->size_class = size_class_of(traits);
    cobble_grid *grid = &index->grids[traits->layer][node->size_class];
    link_node(index->nodes.items, grid, slot);
    grid->count++;
    for (int axis = 0; axis < 2; axis++)
        grid->largest[axis] = cobble_max(grid->largest[axis], cobble_max(traits->size[axis], 1));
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
    unlink_node(index->nodes.items, grid, slot);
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
            memset(grid->buckets, 0xFF, grid->bucket_count * sizeof *grid->buckets);
            grid->count = 0;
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
    node->pixels = cobble_slot_pixels(&world->bodies, slot);
    if (node_bucket(grid, node) != node->bucket) {
        unlink_node(index->nodes.items, grid, slot);
        link_node(index->nodes.items, grid, slot);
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
            cobble_release(world, grid->buckets, grid->bucket_count * sizeof *grid->buckets);
        }
    }
    COBBLE_RELEASE(world, world->index.nodes);
}

/* The chains being read. Taking them in turn overlaps their cache misses, and makes one loop. */
typedef struct chain_ring {
    uint32_t slots[16];
    uint32_t read, written;
} chain_ring;

COBBLE_INLINE void ring_add(chain_ring *ring, uint32_t slot, bool wanted) {
    ring->slots[ring->written % 16] = slot;
    ring->written += wanted & (slot != COBBLE_NO_SLOT);
}

typedef struct grid_search {
    const cobble_index_node *nodes;
    cobble_rect area;
    cobble_slot_visitor *visit;
    void *context;
    bool lists; /* into slots, and not by visiting, which takes a branch for each body */
    uint32_t *slots;
    uint32_t skipped;
    int count;
} grid_search;

/* Cells of two rows may share a bucket, so a visit takes only bodies whose top is in these rows. */
COBBLE_INLINE bool read_ring(grid_search *search, chain_ring *ring, uint32_t size_class,
                             uint32_t row, uint32_t rows) {
    while (ring->read != ring->written) {
        uint32_t slot = ring->slots[ring->read++ % 16];
        const cobble_index_node *node = &search->nodes[slot];
        ring_add(ring, node->next, true);
        bool overlaps = cobble_rects_overlap(node->pixels, search->area);
        if (search->lists) {
            search->slots[search->count] = slot;
            search->count += overlaps & (slot != search->skipped);
            if (search->count == COBBLE_FEW_NEIGHBOURS)
                return true;
        } else if (overlaps && grid_cell(node->pixels.low[1], size_class) - row < rows &&
                   search->visit(search->context, slot)) {
            return true;
        }
    }
    return false;
}

COBBLE_INLINE bool search_grid(grid_search *search, const cobble_grid *grid, uint32_t size_class) {
    const cobble_rect *area = &search->area;
    uint32_t left = grid_cell(area->low[0] - grid->largest[0] + 1, size_class);
    uint32_t top = grid_cell(area->low[1] - grid->largest[1] + 1, size_class);
    uint32_t columns = grid_cell(area->high[0] - 1, size_class) - left + 1;
    uint32_t rows = grid_cell(area->high[1] - 1, size_class) - top + 1;
    chain_ring ring;
    ring.read = ring.written = 0;
    if (((columns - 1) | (rows - 1)) <= 1) {
        for (uint32_t i = 0; i < 4; i++)
            ring_add(&ring, grid->buckets[grid_bucket(grid, left + i % 2, top + i / 2)],
                     (i % 2 < columns) & (i / 2 < rows));
        return read_ring(search, &ring, size_class, top, rows);
    }
    bool reads_all = (uint64_t)columns * rows >= grid->bucket_count;
    uint32_t end = left + (reads_all ? grid->bucket_count : columns);
    for (uint32_t row = top; row < top + (reads_all ? 1 : rows); row++) {
        for (uint32_t column = left; column < end;) {
            for (uint32_t i = 0; i < 15 && column < end; i++)
                ring_add(&ring, grid->buckets[grid_bucket(grid, column++, row)], true);
            if (read_ring(search, &ring, size_class, row, reads_all ? rows : 1))
                return true;
        }
    }
    return false;
}

COBBLE_INLINE bool search_layers(const cobble_index *index, cobble_layers layers,
                                 grid_search *search) {
    for (layers &= index->occupied; layers; layers &= layers - 1) {
        int layer = cobble_lowest_bit(layers);
        for (uint32_t classes = index->classes[layer]; classes; classes &= classes - 1) {
            uint32_t size_class = (uint32_t)cobble_lowest_bit(classes);
            if (search_grid(search, &index->grids[layer][size_class], size_class))
                return true;
        }
    }
    return false;
}

bool cobble_index_search(const cobble_index *index, cobble_layers layers, cobble_rect area,
                         cobble_slot_visitor *visit, void *context) {
    grid_search search = {
        .nodes = index->nodes.items, .area = area, .visit = visit, .context = context};
    return search_layers(index, layers, &search);
}

int cobble_index_neighbours(const cobble_index *index, cobble_layers layers, uint32_t self,
                            const cobble_rect *area, uint32_t slots[COBBLE_FEW_NEIGHBOURS]) {

    grid_search search = {
        .nodes = index->nodes.items, .area = *area, .lists = true, .slots = slots, .skipped = self};
    search_layers(index, layers, &search);

    return search.count;
}
