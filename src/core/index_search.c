/* Finding the bodies in an area. */
#include "shelf.h"

typedef struct grid_search {
    const cobble_bodies *bodies;
    cobble_rect area;
    cobble_slot_visitor *visit;
    void *context;
} grid_search;

/* Cells may share a bucket, so this takes only the bodies whose corner is in the cell. */
static bool search_cell(const grid_search *search, const cobble_grid *grid, uint32_t column,
                        uint32_t row) {
    const cobble_shelf *shelf = &grid->shelves[cobble_index_bucket(grid, column, row)];
    const uint32_t cell[2] = {column, row};
    cobble_rect near;
    for (int axis = 0; axis < 2; axis++) {
        int64_t side = (int64_t)1 << grid->cell_bits, low = cell[axis] * side + INT32_MIN;
        int64_t high = low + side + grid->reach[axis];
        near.low[axis] = low > search->area.low[axis] ? (int32_t)low : search->area.low[axis];
        near.high[axis] = high < search->area.high[axis] ? (int32_t)high : search->area.high[axis];
    }
    const cobble_shelf_key key = cobble_shelf_key_of(near, grid);
    for (;; shelf = &grid->shelves[shelf->link / 8]) {
        uint32_t matches =
            cobble_shelves_match(shelf, shelf, key) & (uint32_t)cobble_low_bits(shelf->link % 8);
        for (; matches; matches &= matches - 1) {
            uint32_t slot = shelf->slots[cobble_lowest_bit(matches)];
            cobble_rect pixels = cobble_slot_pixels(search->bodies, slot);
            if (cobble_rects_overlap(pixels, search->area) &&
                (cobble_index_cell(grid, pixels.low[0]) == column) &&
                (cobble_index_cell(grid, pixels.low[1]) == row) &&
                search->visit(search->context, slot))
                return true;
        }
        if (shelf->link < 8)
            return false;
    }
}

static bool search_all_shelves(const grid_search *search, const cobble_grid *grid) {
    const cobble_shelf *end = grid->shelves + grid->bucket_count + grid->spares_used;
    for (const cobble_shelf *shelf = grid->shelves; shelf < end; shelf++)
        for (const uint32_t *slot = shelf->slots; slot < shelf->slots + shelf->link % 8; slot++)
            if (cobble_rects_overlap(cobble_slot_pixels(search->bodies, *slot), search->area) &&
                search->visit(search->context, *slot))
                return true;
    return false;
}

/* The cells that hold the corner of any body that can overlap an area. */
typedef struct grid_range {
    uint32_t first[2], more[2];
} grid_range;

COBBLE_INLINE grid_range range_of(const cobble_grid *grid, cobble_rect area) {
    grid_range range;
    for (int axis = 0; axis < 2; axis++) {
        range.first[axis] = cobble_index_cell(grid, area.low[axis] - grid->reach[axis]);
        range.more[axis] = cobble_index_cell(grid, area.high[axis] - 1) - range.first[axis];
    }
    return range;
}

static bool search_grid(const grid_search *search, const cobble_grid *grid) {
    grid_range range = range_of(grid, search->area);
    if ((range.more[0] + (uint64_t)1) * (range.more[1] + (uint64_t)1) >= grid->bucket_count)
        return search_all_shelves(search, grid);
    for (uint32_t down = 0; down <= range.more[1]; down++)
        for (uint32_t across = 0; across <= range.more[0]; across++)
            if (search_cell(search, grid, range.first[0] + across, range.first[1] + down))
                return true;
    return false;
}

bool cobble_index_search(const cobble_index *index, cobble_layers layers, cobble_rect area,
                         cobble_slot_visitor *visit, void *context) {
    const grid_search search = {index->bodies, area, visit, context};
    const cobble_grid *grid;
    for (cobble_grid_walk walk = cobble_walk_grids(index, layers); cobble_next_grid(&walk, &grid);)
        if (search_grid(&search, grid))
            return true;
    return false;
}

typedef struct neighbour_search {
    cobble_neighbours *near;
    uint32_t self;
} neighbour_search;

static bool list_neighbour(void *context, uint32_t slot) {
    const neighbour_search *search = context;
    search->near->slots[search->near->count] = slot;
    search->near->count += slot != search->self;
    return search->near->count == COBBLE_FEW_NEIGHBOURS;
}

#ifdef COBBLE_HAS_QUADS

/* False if the area is too large for one block of buckets. */
COBBLE_INLINE bool list_in_block(const cobble_bodies *bodies, const cobble_grid *grid,
                                 uint32_t self, const cobble_rect *area, cobble_neighbours *near) {
    cobble_shelf_block block = cobble_shelves_around(grid, cobble_load_quad(area));
    if (!block.places)
        return false;
    for (const cobble_shelf_key key = cobble_shelf_key_of(*area, grid);;) {
        for (uint32_t matches = cobble_block_matches(&block, key); matches;
             matches &= matches - 1) {
            uint32_t bit = (uint32_t)cobble_lowest_bit(matches);
            const cobble_shelf *shelf = block.shelves[bit / 8];
            uint32_t slot = near->slots[near->count] = shelf->slots[bit % 8];
            near->count += (slot != self) & (bit % 8 < shelf->link % 8) &
                           cobble_rects_overlap(cobble_slot_pixels(bodies, slot), *area);
            if (near->count == COBBLE_FEW_NEIGHBOURS)
                return true;
        }
        if (!cobble_block_goes_on(&block))
            return true;
        COBBLE_UNROLLED for (int i = 0; i < 4; i++) {
            uint32_t next = block.shelves[i]->link / 8;
            block.places &= ~((next ? 0U : 0xFF) << 8 * i);
            block.shelves[i] = next ? grid->shelves + next : block.shelves[i];
        }
    }
}

#else
#define list_in_block(bodies, grid, self, area, near) false
#endif

void cobble_index_neighbours(const cobble_index *index, cobble_layers layers, uint32_t self,
                             const cobble_rect *area, cobble_neighbours *near) {
    near->count = 0;
    const cobble_grid *grid;
    for (cobble_grid_walk walk = cobble_walk_grids(index, layers);
         near->count < COBBLE_FEW_NEIGHBOURS && cobble_next_grid(&walk, &grid);)
        if (!list_in_block(index->bodies, grid, self, area, near))
            search_grid(&(grid_search){index->bodies, *area, list_neighbour,
                                       &(neighbour_search){near, self}},
                        grid);
}
