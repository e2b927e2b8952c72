#include "sensor_grid.h"

#include <math.h>

enum {
    /* For so few sensors or spots, scanning them all is quicker than sorting them into cells. */
    FEW_FOR_A_GRID = 16,
    CELLS_FOR_EACH_SPOT = 4,
    SPOTS_IN_A_WIDE_CELL = 4,
    SPOTS_FETCHED_AHEAD = 16,
    ROUNDING_OF_CELLS = 1024, /* the most pixels by which floats can widen one */
    /* How many spots a spot may share a widened cell with, on average. */
    MOST_CROWDING = 16
};

static void bound_grid(cobble_spot_grid *grid, const cobble_blip *blips, uint32_t count) {
    int32_t low[2] = {INT32_MAX, INT32_MAX};
    int32_t high[2] = {INT32_MIN, INT32_MIN};
    uint32_t reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
            low[axis] = cobble_min(low[axis], blips[i].at[axis]);
            high[axis] = cobble_max(high[axis], blips[i].at[axis]);
        }
        reach = blips[i].reach > reach ? blips[i].reach : reach;
    }
    memcpy(grid->lanes.low, low, sizeof low);
    memcpy(grid->lanes.high, high, sizeof high);
    grid->reach = reach;
    grid->lanes.count = count;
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

/* Counts the blips of cell n at n + 2, and leaves each blip's cell in place of its reach. */
static bool count_blips(cobble_world *world, cobble_spot_grid *grid, cobble_blip *blips,
                        uint64_t cells) {
    if (!COBBLE_RESERVE_SPARE(world, grid->cells, (size_t)cells + 2))
        return false;
    grid->cells.count = (size_t)cells + 2;
    uint32_t *counts = memset(grid->cells.items, 0, grid->cells.count * sizeof *counts);
    const cobble_lane_grid shape = grid->lanes;
    for (uint32_t i = 0; i < shape.count; i++) {
        uint32_t column = cobble_grid_line(&shape, 0, blips[i].at[0]);
        uint32_t row = cobble_grid_line(&shape, 1, blips[i].at[1]);
        uint32_t cell = cobble_grid_cell(&shape, column, row);
        blips[i].reach = cell;
        counts[cell + 2]++;
    }
    return true;
}

static bool is_crowded(const cobble_spot_grid *grid) {
    uint64_t meetings = 0;
    for (size_t i = 0; i < grid->cells.count; i++)
        meetings += (uint64_t)grid->cells.items[i] * grid->cells.items[i];
    return meetings > (uint64_t)MOST_CROWDING * grid->lanes.count;
}

/* Cells as high as the radius are best. If they are too many, it widens them or folds them. */
static bool choose_cells(cobble_world *world, cobble_spot_grid *grid, cobble_blip *blips,
                         double radius) {
    uint64_t most = (uint64_t)CELLS_FOR_EACH_SPOT * grid->lanes.count;
    uint64_t cells = shape_cells(grid, radius);
    if (cells <= most)
        return count_blips(world, grid, blips, cells);
    /* A few spots to a cell cost no more to scan than one, and most windows then touch one row. */
    uint64_t few = grid->lanes.count / SPOTS_IN_A_WIDE_CELL;
    for (double height = fmax(radius, 2); cells > few; cells = shape_cells(grid, height))
        height *= fmax(1.1, sqrt((double)cells / (double)few));
    if (!count_blips(world, grid, blips, cells))
        return false;
    if (!is_crowded(grid))
        return true;
    shape_cells(grid, radius);
    return count_blips(world, grid, blips, fold_cells(grid, most / 2));
}

static void put_spot(uint32_t *places, uint32_t *ids, uint32_t at, const cobble_blip *blip) {
    places[at] = cobble_lane_place(blip->at[0], blip->at[1]);
    ids[at] = blip->id;
}

static bool fill_grid(cobble_world *world, cobble_spot_grid *grid, cobble_blip *blips,
                      double radius, uint64_t sensors) {
    uint32_t count = grid->lanes.count;
    if (!COBBLE_RESERVE_SPARE(world, grid->spots, 2 * ((size_t)count + COBBLE_LANES)) ||
        !COBBLE_RESERVE(world, grid->cells, 2))
        return false;
    uint32_t *places = grid->spots.items;
    uint32_t *ids = places + count + COBBLE_LANES;
    grid->lanes.kind = COBBLE_POINTS;
    grid->lanes.places = places;
    grid->lanes.ids = ids;
    memset(places + count, 0, COBBLE_LANES * sizeof *places);
    memset(ids + count, 0, COBBLE_LANES * sizeof *ids);
    if (sensors <= FEW_FOR_A_GRID || count <= FEW_FOR_A_GRID) {
        shape_cells(grid, 0x1p34);
        grid->cells.items[0] = 0;
        grid->cells.items[1] = count;
        for (uint32_t i = 0; i < count; i++)
            put_spot(places, ids, i, &blips[i]);
        return true;
    }
    if (!choose_cells(world, grid, blips, radius + grid->reach))
        return false;
    /* The start of cell n is now at n + 1. Filling the cell moves that on to the start of n + 1. */
    uint32_t *cells = grid->cells.items;
    uint32_t sum = 0;
    for (size_t i = 0, end = grid->cells.count; i < end; i++)
        cells[i] = sum += cells[i];
    for (size_t i = 0; i < count; i++) {
        if (count > COBBLE_SPOTS_THAT_STAY_CACHED && i + SPOTS_FETCHED_AHEAD < count) {
            size_t near = cells[blips[i + SPOTS_FETCHED_AHEAD].reach + 1];
            COBBLE_PREFETCH(places + near);
            COBBLE_PREFETCH(ids + near);
        }
        put_spot(places, ids, cells[blips[i].reach + 1]++, &blips[i]);
    }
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

bool cobble_grids_build(cobble_world *world, cobble_spot_grids *grids, cobble_demand demand) {
    /* Near the geometric mean, which a few giants hardly move. */
    double radius = cobble_bits_float((uint32_t)(demand.radius_bits / demand.sensors)) - 1;

    cobble_blip *blips = grids->blips.items;
    uint32_t left = (uint32_t)grids->blips.count;
    /* Every search is widened by the greatest reach, so large blips get grids of their own. */
    for (double reach = radius + 16; left; reach *= 2) {
        if (grids->used == grids->all.count &&
            !COBBLE_APPEND(world, grids->all, (cobble_spot_grid){0}))
            return false;
        cobble_spot_grid *grid = &grids->all.items[grids->used];
        bound_grid(grid, blips, left);
        if (grid->reach > reach && left > FEW_FOR_A_GRID)
            bound_grid(grid, blips, bring_forward(blips, left, reach));
        if (!grid->lanes.count)
            continue;
        if (!fill_grid(world, grid, blips, radius, demand.sensors))
            return false;
        grid->lanes.cells = grid->cells.items;
        grids->used++;
        blips += grid->lanes.count;
        left -= grid->lanes.count;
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
}
