/* Scans a grid for the spots inside some circles, over any set of lane operations. */
#ifndef COBBLE_CORE_LANES_SCAN_H
#define COBBLE_CORE_LANES_SCAN_H

#include "lanes.h"

enum { RUNS_FETCHED_AHEAD = 3, CELLS_FETCHED_AHEAD = 6 }; /* by so many probes */

/* The cells that each probe touches. */
typedef struct lanes_windows {
    uint32_t first[2][COBBLE_MOST_PROBES];
    uint32_t count[2][COBBLE_MOST_PROBES];
    uint32_t cell[COBBLE_MOST_PROBES]; /* the number of the top left one */
    uint32_t centre[COBBLE_MOST_PROBES];
} lanes_windows;

/* It has no branches and whole sets of lanes, so that compilers vectorise it. */
COBBLE_INLINE void find_lines(const cobble_lane_grid *grid, const cobble_probes *probes, int axis,
                              lanes_windows *restrict windows) {
    for (size_t set = 0; set < probes->count; set += COBBLE_LANES) {
        for (size_t i = set; i < set + COBBLE_LANES; i++) {
            int32_t from = probes->at[axis][i] - probes->span[i];
            int32_t to = probes->at[axis][i] + probes->span[i];
            uint32_t touches = (from <= grid->high[axis]) & (to >= grid->low[axis]);
            from = cobble_clamp(from, grid->low[axis], grid->high[axis]);
            to = cobble_clamp(to, grid->low[axis], grid->high[axis]);
            uint32_t first = cobble_grid_line(grid, axis, from);
            windows->first[axis][i] = first;
            windows->count[axis][i] =
                (cobble_grid_line(grid, axis, to) - first + 1) & (0U - touches);
        }
    }
}

COBBLE_INLINE void find_windows(const cobble_lane_grid *grid, const cobble_probes *probes,
                                lanes_windows *restrict windows) {
    uint32_t *columns = windows->count[0];
    uint32_t *rows = windows->count[1];
    find_lines(grid, probes, 0, windows);
    find_lines(grid, probes, 1, windows);
    for (size_t set = 0; set < probes->count; set += COBBLE_LANES)
        for (size_t i = set; i < set + COBBLE_LANES; i++)
            windows->centre[i] = cobble_lane_place(probes->at[0][i], probes->at[1][i]);
    for (size_t i = 0; grid->fold && i < probes->count; i++) {
        /* Only a smaller window is sure not to land on itself. */
        bool all = (uint64_t)columns[i] * rows[i] >= grid->fold / 3;
        windows->cell[i] =
            all ? 0 : cobble_grid_cell(grid, windows->first[0][i], windows->first[1][i]);
        rows[i] = all ? 1 : columns[i] ? rows[i] : 0;
        columns[i] = all ? grid->fold : columns[i];
    }
    for (size_t set = 0; !grid->fold && set < probes->count; set += COBBLE_LANES) {
        for (size_t i = set; i < set + COBBLE_LANES; i++) {
            /* Whole rows join into one run. */
            uint32_t joined = columns[i] == grid->stride ? rows[i] : 1;
            windows->cell[i] = windows->first[1][i] * grid->stride + windows->first[0][i];
            rows[i] = (rows[i] - joined + 1) & (0U - ((columns[i] != 0) & (rows[i] != 0)));
            columns[i] *= joined;
        }
    }
}

typedef struct lanes_scan {
    const uint32_t *places, *ids, *extras;
    cobble_spot_kind kind;
    cobble_catch *next, *limit;
    uint32_t total;
    /* Of the probe in hand. */
    cobble_lane_circle circle;
    uint32_t coarse_centre, doubts;
} lanes_scan;

/* Boxes and discs are tested in plain loops, which compilers vectorise for each instruction set. */

COBBLE_INLINE int16_t half_at(const uint32_t *places, size_t i) {
    int16_t half;
    memcpy(&half, (const char *)places + i * sizeof half, sizeof half);
    return half;
}

/* A box is inside if the gap from it to the centre is, as a point, inside a circle about 0, 0. */
COBBLE_INLINE uint32_t boxes_inside(cobble_lanes_inside *inside, const uint32_t *places,
                                    const uint32_t *ids, const uint32_t *steps,
                                    cobble_lane_circle circle) {
    union {
        uint32_t places[COBBLE_LANES];
        int16_t halves[2 * COBBLE_LANES];
    } gaps;
    COBBLE_NOT_UNROLLED for (size_t i = 0; i < COBBLE_LANES; i++) {
        gaps.places[i] = circle.centre;
    }
    COBBLE_NOT_UNROLLED for (size_t i = 0; i < 2 * (size_t)COBBLE_LANES; i++) {
        int16_t apart = (int16_t)(gaps.halves[i] - half_at(places, i)), step = half_at(steps, i);
        int16_t within = apart < 0 ? 0 : apart;
        within = within < step ? within : step;
        gaps.halves[i] = (int16_t)(apart - within);
    }
    circle.centre = 0;
    return inside(gaps.places, ids, circle);
}

/* Takes in the discs that are too near the edge to tell, and notes them. */
COBBLE_INLINE uint32_t discs_inside(cobble_lanes_find *find, const uint32_t *places,
                                    const uint32_t *radii, cobble_lane_circle circle,
                                    uint32_t *doubts) {
    uint32_t inside[COBBLE_LANES];
    uint32_t doubtful[COBBLE_LANES];
    float radius = cobble_bits_float((uint32_t)circle.limit);
    COBBLE_NOT_UNROLLED for (size_t i = 0; i < COBBLE_LANES; i++) {
        float dx = (float)cobble_low_half(circle.centre - places[i]);
        float dy = (float)cobble_low_half((circle.centre >> 16) - (places[i] >> 16));
        float reach = radius + cobble_bits_float(radii[i]);
        float past = dx * dx + dy * dy - reach * reach;
        float slack = reach * reach * 0x1p-20F;
        inside[i] = 0U - (past <= slack);
        doubtful[i] = 0U - (past >= -slack);
    }
    uint32_t mask = find(inside, UINT32_MAX);
    *doubts = mask & find(doubtful, UINT32_MAX);
    return mask;
}

/* The mask of the spots from `first` that are inside, of those in the mask `lanes`. */
COBBLE_INLINE uint32_t test_lanes(cobble_lanes_inside *inside, cobble_lanes_find *find,
                                  lanes_scan *scan, size_t first, uint32_t lanes) {
    const uint32_t *places = scan->places + first;
    const uint32_t *ids = scan->ids + first;
    cobble_lane_circle circle = scan->circle;
    if (scan->kind == COBBLE_POINTS)
        return inside(places, ids, circle) & lanes;
    const uint32_t *extras = scan->extras + first;
    if (scan->kind == COBBLE_FAR_POINTS) {
        /* A circle no wider than a coarse place stays among its neighbours, 2 away when squared. */
        int32_t limit = circle.limit > 1 << 2 * COBBLE_COARSE_BITS ? INT32_MAX : 2 + 1;
        cobble_lane_circle coarse = {scan->coarse_centre, limit, circle.skipped};
        return inside(places, ids, circle) & inside(extras, ids, coarse) & lanes;
    }
    if (scan->kind == COBBLE_BOXES)
        return boxes_inside(inside, places, ids, extras, circle) & lanes;
    lanes &= ~find(ids, circle.skipped);
    uint32_t doubts;
    lanes &= discs_inside(find, places, extras, circle, &doubts);
    scan->doubts |= doubts & lanes;
    return lanes;
}

COBBLE_INLINE void note_catch(lanes_scan *scan, size_t first, uint32_t mask) {
    scan->next->first = (uint32_t)first;
    scan->next->mask = mask;
    scan->total += cobble_count_bits(mask);
}

/* False if the catches run out of room. */
COBBLE_INLINE bool test_run(cobble_lanes_inside *inside, cobble_lanes_find *find, lanes_scan *scan,
                            size_t first, uint32_t end) {
    uint32_t left = end - (uint32_t)first;
    for (; COBBLE_RARELY(left > COBBLE_LANES); first += COBBLE_LANES, left -= COBBLE_LANES) {
        uint32_t mask = test_lanes(inside, find, scan, first, UINT32_MAX);
        note_catch(scan, first, mask);
        if ((scan->next += mask != 0) == scan->limit)
            return false;
    }
    note_catch(scan, first, test_lanes(inside, find, scan, first, (1U << left) - 1));
    return !COBBLE_RARELY(++scan->next == scan->limit);
}

COBBLE_INLINE size_t cell_below(const cobble_lane_grid *grid, size_t cell, bool folds) {
    cell += grid->stride;
    return folds && cell >= grid->fold ? cell - grid->fold : cell;
}

/* For a grid that does not stay cached. A window seldom has more than three rows. */
COBBLE_INLINE void fetch_ahead(const cobble_lane_grid *grid, const lanes_windows *windows, size_t i,
                               bool folds) {
    size_t cell = windows->cell[i + CELLS_FETCHED_AHEAD];
    COBBLE_UNROLLED for (int row = 0; row < 3; row++, cell = cell_below(grid, cell, folds)) {
        cobble_fetch((uintptr_t)grid->cells + cell * sizeof *grid->cells);
    }
    i += RUNS_FETCHED_AHEAD;
    cell = windows->cell[i];
    for (uint32_t row = windows->count[1][i]; row; row--, cell = cell_below(grid, cell, folds)) {
        size_t first = grid->cells[cell];
        COBBLE_PREFETCH(grid->places + first);
        COBBLE_PREFETCH(grid->places + first + COBBLE_LANES - 1);
        COBBLE_PREFETCH(grid->ids + first);
        COBBLE_PREFETCH(grid->ids + first + COBBLE_LANES - 1);
    }
}

/* False if the catches run out of room. */
COBBLE_INLINE bool test_window(cobble_lanes_inside *inside, cobble_lanes_find *find,
                               lanes_scan *scan, const cobble_lane_grid *grid,
                               const lanes_windows *windows, const cobble_probes *probes, size_t i,
                               bool folds) {
    if (!windows->count[1][i])
        return true;
    scan->coarse_centre = cobble_coarse_place(probes->at[0][i], probes->at[1][i]);
    scan->circle = (cobble_lane_circle){windows->centre[i], probes->limit[i], probes->skipped[i]};
    size_t cell = windows->cell[i];
    size_t columns = windows->count[0][i];
    for (uint32_t row = windows->count[1][i]; row; row--, cell = cell_below(grid, cell, folds)) {
        size_t end = cell + columns;
        if (folds && COBBLE_RARELY(end > grid->fold)) {
            if (!test_run(inside, find, scan, 0, grid->cells[end - grid->fold]))
                return false;
            end = grid->fold;
        }
        if (!test_run(inside, find, scan, grid->cells[cell], grid->cells[end]))
            return false;
    }
    return true;
}

/* A grid is `usual` if it has points and is not folded, and `large` if it does not stay cached. */
COBBLE_INLINE size_t scan_with(cobble_lanes_inside *inside, cobble_lanes_find *find,
                               cobble_lane_grid grid, bool usual, bool large, cobble_probes *probes,
                               cobble_catch *catches, size_t room, uint32_t *ends) {
    lanes_windows windows;
    lanes_scan scan = {.places = grid.places,
                       .ids = grid.ids,
                       .extras = grid.extras,
                       .kind = usual ? COBBLE_POINTS : grid.kind,
                       .next = catches,
                       .limit = catches + room,
                       .total = ends[0]};
    bool folds = !usual && grid.fold;
    size_t count = probes->count;
    find_windows(&grid, probes, &windows);
    for (size_t i = 0; i < count; i++) {
        COBBLE_UNROLLED for (int j = 0; j < COBBLE_ERRANDS; j++) {
            cobble_fetch(probes->errands[j].from + i * probes->errands[j].step);
        }
        if (large && i + CELLS_FETCHED_AHEAD < count)
            fetch_ahead(&grid, &windows, i, folds);
        scan.doubts = 0;
        if (!test_window(inside, find, &scan, &grid, &windows, probes, i, folds))
            return SIZE_MAX;
        ends[i + 1] = scan.total;
        if (COBBLE_RARELY(scan.doubts))
            probes->doubtful[i] = true;
    }
    return (size_t)(scan.next - catches);
}

/* A pass of its own: packing straight after testing is a chain too long to overlap. */
COBBLE_INLINE void haul_with(cobble_lanes_pack *pack, const uint32_t *values,
                             const cobble_catch *catches, size_t count, uint32_t *out) {
    for (const cobble_catch *next = catches; next < catches + count; next++) {
        uint32_t mask = next->mask;
        pack(values + next->first, mask, out);
        out += cobble_count_bits(mask);
    }
}

#endif
