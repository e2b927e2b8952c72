/* Finding the bodies in an area. */
#include "shelf.h"

typedef struct grid_search {
    const cobble_bodies *bodies;
    cobble_rect area;
    cobble_slot_visitor *visit;
    void *context;
} grid_search;

COBBLE_INLINE bool visit_if_inside(const grid_search *search, uint32_t slot) {
    return cobble_rects_overlap(cobble_slot_pixels(search->bodies, slot), search->area) &&
           search->visit(search->context, slot);
}

static bool search_all_shelves(const grid_search *search, const cobble_grid *grid) {
    const cobble_shelf *end = grid->shelves + grid->bucket_count + grid->spares_used;
    for (const cobble_shelf *shelf = grid->shelves; shelf < end; shelf++)
        for (uint32_t at = 0; at < cobble_shelf_count(shelf); at++)
            if (visit_if_inside(search, shelf->slots[at]))
                return true;
    return false;
}

/* The part of the area that a body with its corner in the cell can overlap. */
static cobble_rect area_near_cell(cobble_rect area, const cobble_grid *grid,
                                  const uint32_t cell[2]) {
    for (int axis = 0; axis < 2; axis++) {
        int64_t side = (int64_t)1 << grid->cell_bits, low = cell[axis] * side + INT32_MIN;
        int64_t high = low + side + grid->reach[axis];
        area.low[axis] = low > area.low[axis] ? (int32_t)low : area.low[axis];
        area.high[axis] = high < area.high[axis] ? (int32_t)high : area.high[axis];
    }
    return area;
}

/* Cells may share a bucket, so this takes only the bodies whose corner is in the cell. */
static bool search_cell(const grid_search *search, const cobble_grid *grid,
                        const uint32_t cell[2]) {
    const cobble_shelf *shelf = &grid->shelves[cobble_index_bucket(grid, cell[0], cell[1])];
    if (!shelf->link)
        return false;
    const cobble_shelf_key key =
        cobble_shelf_key_of(area_near_cell(search->area, grid, cell), grid);
    for (;; shelf = &grid->shelves[cobble_shelf_next(shelf)]) {
        uint32_t matches =
            cobble_shelves_match(shelf, shelf, key) & ((1U << cobble_shelf_count(shelf)) - 1);
        for (; matches; matches &= matches - 1) {
            uint32_t slot = shelf->slots[cobble_lowest_bit(matches)];
            cobble_rect pixels = cobble_slot_pixels(search->bodies, slot);
            if (cobble_index_cell(grid, pixels.low[0]) == cell[0] &&
                cobble_index_cell(grid, pixels.low[1]) == cell[1] && visit_if_inside(search, slot))
                return true;
        }
        if (!cobble_shelf_next(shelf))
            return false;
    }
}

static bool search_cells(const grid_search *search, const cobble_grid *grid) {
    uint32_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = cobble_index_cell(grid, search->area.low[axis] - grid->reach[axis]);
        last[axis] = cobble_index_cell(grid, search->area.high[axis] - 1);
    }
    if ((uint64_t)(last[0] - first[0] + 1) * (last[1] - first[1] + 1) >= grid->bucket_count)
        return search_all_shelves(search, grid);
    for (uint32_t row = first[1]; row <= last[1]; row++)
        for (uint32_t column = first[0]; column <= last[0]; column++)
            if (search_cell(search, grid, (const uint32_t[2]){column, row}))
                return true;
    return false;
}

#ifdef COBBLE_HAS_QUADS

/* A small area's four buckets all differ, and are read side by side. */
COBBLE_INLINE bool search_grid(const grid_search *search, const cobble_grid *grid) {
    cobble_shelf_block block = cobble_shelves_around(grid, cobble_load_quad(&search->area));
    if (!block.places || grid->bucket_count == 1)
        return search_cells(search, grid);
    for (const cobble_shelf_key key = cobble_shelf_key_of(search->area, grid);;) {
        for (uint32_t matches = cobble_block_matches(&block, key); matches;
             matches &= matches - 1) {
            uint32_t bit = (uint32_t)cobble_lowest_bit(matches);
            const cobble_shelf *shelf = block.shelves[bit / 8];
            if (bit % 8 < cobble_shelf_count(shelf) &&
                visit_if_inside(search, shelf->slots[bit % 8]))
                return true;
        }
        if (!cobble_block_goes_on(&block))
            return false;
        COBBLE_UNROLLED for (int i = 0; i < 4; i++) {
            uint32_t next = cobble_shelf_next(block.shelves[i]);
            block.places &= ~((next ? 0U : 0xFF) << 8 * i);
            block.shelves[i] = next ? grid->shelves + next : block.shelves[i];
        }
    }
}

#else

static bool search_grid(const grid_search *search, const cobble_grid *grid) {
    return search_cells(search, grid);
}

#endif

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

void cobble_index_neighbours(const cobble_index *index, cobble_layers layers, uint32_t self,
                             const cobble_rect *area, cobble_neighbours *near) {
    near->count = 0;
    cobble_index_search(index, layers, *area, list_neighbour, &(neighbour_search){near, self});
}
