#include "sensor_grid.h"

#include <math.h>

enum {
    /* For so few sensors or spots, scanning them all is quicker than sorting them into cells. */
    FEW_FOR_A_GRID = 16,
    CELLS_FOR_EACH_SPOT = 4,
    SPOTS_IN_A_WIDE_CELL = 4,
    SPOTS_SORTED_AT_ONCE = 150000, /* by one thread; more are quicker in strips */
    SPOTS_CLOSE_AT_HAND = 4000,    /* so many fit in a first-level cache */
    BLIPS_FETCHED_AHEAD = 16,
    ROUNDING_OF_CELLS = 1024, /* the most pixels by which floats can widen one */
    /* How many spots a spot may share a widened cell with, on average. */
    MOST_CROWDING = 16
};

static void bound_grid(cobble_spot_grid *grid, cobble_extent extent) {
    memcpy(grid->lanes.low, extent.low, sizeof extent.low);
    memcpy(grid->lanes.high, extent.high, sizeof extent.high);
    grid->reach = extent.reach;
    grid->lanes.count = extent.count;
}

/* Makes cells that high and half as wide, and returns how many cover the bounds. */
static uint64_t shape_cells(cobble_spot_grid *grid, double height) {
    height = fmax(height, 2);
    grid->lanes.scale[0] = (float)(2 / height);
    grid->lanes.scale[1] = (float)(1 / height);
    grid->lanes.stride = cobble_grid_line(&grid->lanes, 0, grid->lanes.high[0]) + 1;
    grid->lanes.fold = 0;
    /* A spot is no farther from a window's middle than its edge, plus a cell or all the bounds. */
    double extent = fmax((double)grid->lanes.high[0] - grid->lanes.low[0],
                         (double)grid->lanes.high[1] - grid->lanes.low[1]);
    grid->exact_span =
        (int32_t)fmax(-1, COBBLE_LANE_RANGE - ROUNDING_OF_CELLS - fmin(height, extent));
    return (uint64_t)grid->lanes.stride *
           (cobble_grid_line(&grid->lanes, 1, grid->lanes.high[1]) + 1);
}

/*
 * With a stride and a modulus that are neighbouring Fibonacci numbers, two cells share a number
 * only if the box between them has over a third as many cells, whatever its shape.
 */
static uint64_t fold_cells(cobble_spot_grid *grid, uint64_t about) {
    grid->lanes.stride = 5;
    grid->lanes.fold = 8;
    while (grid->lanes.fold < about) {
        grid->lanes.fold += grid->lanes.stride;
        grid->lanes.stride = grid->lanes.fold - grid->lanes.stride;
    }
    grid->exact_span = -1;
    return grid->lanes.fold;
}

/* A counting sort of blips into cells. A large one first sorts each chunk of them by strip. */
typedef struct grid_sort {
    cobble_world *world;
    const cobble_team *team;
    cobble_spot_grids *grids;
    cobble_spot_grid *grid;
    cobble_blip *blips;
    bool in_strips;
    uint32_t cells;
    int32_t strip_bits;
    /* For each strip, the sum of the squares of its cells' counts. Past the most, it gives up. */
    uint64_t meetings[COBBLE_STRIPS], most_meetings;
} grid_sort;

COBBLE_INLINE uint32_t cell_of_blip(const cobble_lane_grid *shape, const cobble_blip *blip) {
    return cobble_grid_cell(shape, cobble_grid_line(shape, 0, blip->at[0]),
                            cobble_grid_line(shape, 1, blip->at[1]));
}

/* Leaves each blip's cell in place of its reach. */
static void place_chunk(void *context, size_t number, size_t task) {
    const grid_sort *sort = context;
    const cobble_lane_grid shape = sort->grid->lanes;
    cobble_blip *blips = sort->blips + number * COBBLE_CHUNK_BLIPS;
    size_t count = cobble_smaller(shape.count - number * COBBLE_CHUNK_BLIPS, COBBLE_CHUNK_BLIPS);
    uint16_t *strips = sort->grids->chunks.items[number].strips;
    /* One loop for each case, so that neither has a test inside. */
    for (size_t i = 0; !shape.fold && i < count; i++)
        blips[i].reach = cell_of_blip(&shape, &blips[i]);
    for (size_t i = 0; shape.fold && i < count; i++)
        blips[i].reach = cell_of_blip(&shape, &blips[i]);
    strips[0] = 0;
    strips[1] = (uint16_t)count;
    if (!sort->in_strips)
        return;
    cobble_blip *spare = sort->grids->spare.items + task * COBBLE_CHUNK_BLIPS;
    const int32_t bits = sort->strip_bits;
    uint32_t next[COBBLE_STRIPS] = {0};
    uint16_t ranks[COBBLE_CHUNK_BLIPS];
    memcpy(spare, blips, count * sizeof *blips);
    for (size_t i = 0; i < count; i++)
        ranks[i] = (uint16_t)next[blips[i].reach >> bits]++;
    for (size_t strip = 0; strip < COBBLE_STRIPS; strip++) {
        strips[strip + 1] = (uint16_t)(strips[strip] + next[strip]);
        next[strip] = strips[strip];
    }
    for (size_t i = 0; i < count; i++)
        blips[next[spare[i].reach >> bits] + ranks[i]] = spare[i];
}

static void put_spot(uint32_t *places, uint32_t *ids, uint32_t at, const cobble_blip *blip) {
    places[at] = cobble_lane_place(blip->at[0], blip->at[1]);
    ids[at] = blip->id;
}

/* The blips of one chunk that are in one strip. */
typedef struct blip_piece {
    const cobble_blip *first, *end;
} blip_piece;

static blip_piece piece_of(const grid_sort *sort, size_t chunk, size_t strip) {
    const cobble_blip *blips = sort->blips + chunk * COBBLE_CHUNK_BLIPS;
    const uint16_t *strips = sort->grids->chunks.items[chunk].strips;
    return (blip_piece){blips + strips[strip], blips + strips[strip + 1]};
}

static void put_piece(const grid_sort *sort, blip_piece piece, uint32_t *next_in_cell) {
    uint32_t count = sort->grid->lanes.count;
    uint32_t *places = sort->grid->spots.items, *ids = places + count + COBBLE_LANES;
    bool fetches = !sort->in_strips && count > SPOTS_CLOSE_AT_HAND;
    for (const cobble_blip *blip = piece.first; blip < piece.end; blip++) {
        if (fetches && piece.end - blip > BLIPS_FETCHED_AHEAD) {
            size_t near = next_in_cell[blip[BLIPS_FETCHED_AHEAD].reach];
            COBBLE_PREFETCH(places + near);
            COBBLE_PREFETCH(ids + near);
        }
        put_spot(places, ids, next_in_cell[blip->reach]++, blip);
    }
}

static void fill_strip(void *context, size_t strip, size_t task) {
    (void)task;
    grid_sort *sort = context;
    const cobble_lane_grid *lanes = &sort->grid->lanes;
    size_t chunks = cobble_chunks_for(lanes->count);
    size_t first = strip << sort->strip_bits;
    size_t end = cobble_smaller((strip + 1) << sort->strip_bits, sort->cells);
    /* Each of these is a cell's count, then its start, and at last the start of the next. */
    uint32_t *cells = sort->grid->cells.items + 1;
    uint32_t start = 0;
    memset(cells + first, 0, (end - first) * sizeof *cells);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        start += sort->grids->chunks.items[chunk].strips[strip];
        for (blip_piece rest = piece_of(sort, chunk, strip); rest.first < rest.end; rest.first++)
            cells[rest.first->reach]++;
    }
    uint64_t meetings = 0;
    for (size_t cell = first; cell < end; cell++) {
        COBBLE_PREFETCH(lanes->places + start);
        COBBLE_PREFETCH(lanes->ids + start);
        uint32_t count = cells[cell];
        cells[cell] = start;
        start += count;
        meetings += (uint64_t)count * count;
    }
    sort->meetings[strip] = meetings;
    for (size_t chunk = 0; chunk < chunks && meetings <= sort->most_meetings; chunk++)
        put_piece(sort, piece_of(sort, chunk, strip), cells);
}

static bool sort_into_cells(grid_sort *sort, uint64_t cells, uint64_t most_meetings) {
    cobble_spot_grid *grid = sort->grid;
    sort->in_strips =
        grid->lanes.count >
        (sort->team->shares.count > 1 ? COBBLE_SPOTS_THAT_STAY_CACHED : SPOTS_SORTED_AT_ONCE);
    if (!COBBLE_RESERVE_SPARE(sort->world, grid->cells, (size_t)cells + 1) ||
        (sort->in_strips && !COBBLE_RESERVE(sort->world, sort->grids->spare,
                                            sort->team->shares.count * COBBLE_CHUNK_BLIPS)))
        return false;
    grid->cells.items[0] = 0;
    sort->cells = (uint32_t)cells;
    sort->strip_bits = cobble_highest_bit(cells / (sort->in_strips ? COBBLE_STRIPS : 1) | 1) + 1;
    sort->most_meetings = most_meetings;
    memset(sort->meetings, 0, sizeof sort->meetings);
    cobble_team_run(sort->team, sort->in_strips, place_chunk, sort,
                    cobble_chunks_for(grid->lanes.count));
    cobble_team_run(sort->team, sort->in_strips, fill_strip, sort,
                    (size_t)((cells - 1) >> sort->strip_bits) + 1);
    return true;
}

static bool is_crowded(const grid_sort *sort) {
    uint64_t meetings = 0;
    for (size_t i = 0; i < COBBLE_STRIPS; i++)
        meetings += sort->meetings[i];
    return meetings > sort->most_meetings;
}

/* Cells as high as the radius are best. If they are too many, it widens them or folds them. */
static bool choose_cells(grid_sort *sort, double radius) {
    cobble_spot_grid *grid = sort->grid;
    uint64_t most = (uint64_t)CELLS_FOR_EACH_SPOT * grid->lanes.count;
    uint64_t cells = shape_cells(grid, radius);
    if (cells <= most)
        return sort_into_cells(sort, cells, UINT64_MAX);
    /* A few spots to a cell cost no more to scan than one, and most windows then touch one row. */
    uint64_t few = grid->lanes.count / SPOTS_IN_A_WIDE_CELL;
    for (double height = fmax(radius, 2); cells > few; cells = shape_cells(grid, height))
        height *= fmax(1.1, sqrt((double)cells / (double)few));
    if (!sort_into_cells(sort, cells, (uint64_t)MOST_CROWDING * grid->lanes.count))
        return false;
    if (!is_crowded(sort))
        return true;
    shape_cells(grid, radius);
    return sort_into_cells(sort, fold_cells(grid, most / 2), UINT64_MAX);
}

static bool fill_grid(grid_sort *sort, double radius, uint64_t sensors) {
    cobble_spot_grid *grid = sort->grid;
    uint32_t count = grid->lanes.count;
    if (!COBBLE_RESERVE_SPARE(sort->world, grid->spots, 2 * ((size_t)count + COBBLE_LANES)) ||
        !COBBLE_RESERVE(sort->world, grid->cells, 2))
        return false;
    uint32_t *places = grid->spots.items;
    uint32_t *ids = places + count + COBBLE_LANES;
    grid->lanes.kind = COBBLE_POINTS;
    grid->lanes.places = places;
    grid->lanes.ids = ids;
    memset(places + count, 0, COBBLE_LANES * sizeof *places);
    memset(ids + count, 0, COBBLE_LANES * sizeof *ids);
    if (sensors > FEW_FOR_A_GRID && count > FEW_FOR_A_GRID)
        return choose_cells(sort, radius + grid->reach);
    shape_cells(grid, 0x1p34);
    grid->cells.items[0] = 0;
    grid->cells.items[1] = count;
    for (uint32_t i = 0; i < count; i++)
        put_spot(places, ids, i, &sort->blips[i]);
    return true;
}

/* Moves the blips that reach no farther than that to the front, and returns how many. */
static uint32_t bring_forward(cobble_blip *blips, uint32_t count, double reach) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        cobble_blip blip = blips[i];
        blips[i] = blips[kept];
        blips[kept] = blip;
        kept += blip.reach <= reach;
    }
    return kept;
}

bool cobble_grids_build(cobble_world *world, const cobble_team *team, cobble_spot_grids *grids,
                        cobble_extent extent, cobble_demand demand) {
    /* Near the geometric mean, which a few giants hardly move. */
    double radius = cobble_bits_float((uint32_t)(demand.radius_bits / demand.sensors)) - 1;

    grid_sort sort = {.world = world, .team = team, .grids = grids, .blips = grids->blips.items};
    /* Every search is widened by the greatest reach, so large blips get grids of their own. */
    for (double reach = radius + 16; extent.count; reach *= 2) {
        if (grids->used == grids->all.count &&
            !COBBLE_APPEND(world, grids->all, (cobble_spot_grid){0}))
            return false;
        cobble_spot_grid *grid = sort.grid = &grids->all.items[grids->used];
        bool splits = extent.reach > reach && extent.count > FEW_FOR_A_GRID;
        bound_grid(grid, splits ? cobble_extent_of(sort.blips,
                                                   bring_forward(sort.blips, extent.count, reach))
                                : extent);
        if (!grid->lanes.count)
            continue;
        if (!fill_grid(&sort, radius, demand.sensors))
            return false;
        grid->lanes.cells = grid->cells.items;
        grids->used++;
        sort.blips += grid->lanes.count;
        extent = cobble_extent_of(sort.blips, extent.count - grid->lanes.count);
    }
    return true;
}

void cobble_grids_destroy(cobble_world *world, cobble_spot_grids *grids) {
    for (size_t i = 0; i < grids->all.count; i++) {
        COBBLE_RELEASE(world, grids->all.items[i].cells);
        COBBLE_RELEASE(world, grids->all.items[i].spots);
        COBBLE_RELEASE(world, grids->all.items[i].extras);
    }
    COBBLE_RELEASE(world, grids->all);
    COBBLE_RELEASE(world, grids->blips);
    COBBLE_RELEASE(world, grids->chunks);
    COBBLE_RELEASE(world, grids->spare);
}
