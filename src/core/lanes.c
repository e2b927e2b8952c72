/* The inner loops, written once over the lane operations, and the choice of instruction set. */
#include "lanes_neon.h"
#include "lanes_plain.h"
#include "lanes_x86.h"

enum { LANES_IN_A_BATCH = 96, PROBES_FETCHED_AHEAD = 6 };

/* The cells that each probe touches. */
typedef struct lanes_windows {
    uint32_t first[2][COBBLE_MOST_PROBES];
    uint32_t count[2][COBBLE_MOST_PROBES];
    uint32_t cell[COBBLE_MOST_PROBES]; /* the number of the top left one */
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

/* Some lanes of spots, and which of them were inside. */
typedef struct tested_lanes {
    uint32_t first, mask;
} tested_lanes;

typedef struct lanes_scan {
    const uint32_t *places, *ids, *extras;
    cobble_spot_kind kind;
    tested_lanes *batch, *next;
    uint32_t *found;
    size_t packed, total, room;
    /* Of the probe in hand. */
    cobble_lane_circle circle;
    uint32_t coarse_centre, doubts;
} lanes_scan;

/* Boxes and discs are tested in plain loops, which compilers vectorise for each instruction set. */

COBBLE_INLINE uint32_t boxes_inside(cobble_lanes_find *find, const uint32_t *places,
                                    const uint32_t *steps, cobble_lane_circle circle) {
    uint32_t inside[COBBLE_LANES];
    COBBLE_NOT_UNROLLED for (size_t i = 0; i < COBBLE_LANES; i++) {
        int32_t dx = cobble_low_half(circle.centre - places[i]);
        int32_t dy = cobble_low_half((circle.centre >> 16) - (places[i] >> 16));
        dx -= cobble_clamp(dx, 0, (int32_t)(steps[i] & 0xFFFF));
        dy -= cobble_clamp(dy, 0, (int32_t)(steps[i] >> 16));
        inside[i] = 0U - (dx * dx < circle.limit - dy * dy || circle.limit == INT32_MAX);
    }
    return find(inside, UINT32_MAX);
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
    lanes &= ~find(ids, circle.skipped);
    if (scan->kind == COBBLE_BOXES)
        return boxes_inside(find, places, extras, circle) & lanes;
    uint32_t doubts;
    lanes &= discs_inside(find, places, extras, circle, &doubts);
    scan->doubts |= doubts & lanes;
    return lanes;
}

COBBLE_INLINE void pack_batch(cobble_lanes_pack *pack, lanes_scan *scan) {
    if (scan->total + COBBLE_SPARE_LANES <= scan->room) {
        uint32_t *out = scan->found + scan->packed;
        for (const tested_lanes *lanes = scan->batch; lanes < scan->next; lanes++) {
            uint32_t mask = lanes->mask;
            pack(scan->ids + lanes->first, mask, out);
            out += cobble_count_bits(mask);
        }
    }
    scan->packed = scan->total;
    scan->next = scan->batch;
}

/* Testing and packing take turns: one straight after the other is a chain too long to overlap. */
COBBLE_INLINE void test_run(cobble_lanes_inside *inside, cobble_lanes_pack *pack,
                            cobble_lanes_find *find, lanes_scan *scan, size_t first, size_t end) {
    for (;; first += COBBLE_LANES) {
        bool last = !COBBLE_RARELY(end - first > COBBLE_LANES);
        uint32_t mask =
            test_lanes(inside, find, scan, first, last ? (1U << (end - first)) - 1 : 0xFFFF);
        scan->next->first = (uint32_t)first;
        scan->next++->mask = mask;
        scan->total += cobble_count_bits(mask);
        if (COBBLE_RARELY(scan->next == scan->batch + LANES_IN_A_BATCH))
            pack_batch(pack, scan);
        if (last)
            return;
    }
}

COBBLE_INLINE uint32_t cell_below(const cobble_lane_grid *grid, uint32_t cell, bool folds) {
    cell += grid->stride;
    return folds && cell >= grid->fold ? cell - grid->fold : cell;
}

COBBLE_INLINE void fetch_spots(const cobble_lane_grid *grid, const lanes_windows *windows, size_t i,
                               bool folds) {
    uint32_t cell = windows->cell[i];
    for (uint32_t row = windows->count[1][i]; row; row--, cell = cell_below(grid, cell, folds)) {
        size_t first = grid->cells[cell];
        COBBLE_PREFETCH(grid->places + first);
        COBBLE_PREFETCH(grid->places + first + COBBLE_LANES - 1);
        COBBLE_PREFETCH(grid->ids + first);
        COBBLE_PREFETCH(grid->ids + first + COBBLE_LANES - 1);
    }
}

COBBLE_INLINE size_t scan_windows(cobble_lanes_inside *inside, cobble_lanes_pack *pack,
                                  cobble_lanes_find *find, const cobble_lane_grid *grid,
                                  cobble_probes *probes, const lanes_windows *windows,
                                  lanes_scan scan, uint32_t *ends, bool folds) {
    const uint32_t *cells = grid->cells;
    for (size_t i = 0, count = probes->count; i < count; i++) {
        if (grid->count > COBBLE_SPOTS_THAT_STAY_CACHED && i + PROBES_FETCHED_AHEAD < count)
            fetch_spots(grid, windows, i + PROBES_FETCHED_AHEAD, folds);
        scan.doubts = 0;
        scan.coarse_centre = cobble_coarse_place(probes->at[0][i], probes->at[1][i]);
        scan.circle = (cobble_lane_circle){cobble_lane_place(probes->at[0][i], probes->at[1][i]),
                                           probes->limit[i], probes->skipped[i]};
        uint32_t cell = windows->cell[i];
        uint32_t columns = windows->count[0][i];
        for (uint32_t row = windows->count[1][i]; row;
             row--, cell = cell_below(grid, cell, folds)) {
            uint32_t end = cell + columns;
            if (folds && COBBLE_RARELY(end > grid->fold)) {
                test_run(inside, pack, find, &scan, 0, cells[end - grid->fold]);
                end = grid->fold;
            }
            test_run(inside, pack, find, &scan, cells[cell], cells[end]);
        }
        ends[i + 1] = (uint32_t)scan.total;
        if (COBBLE_RARELY(scan.doubts))
            probes->doubtful[i] = true;
    }
    pack_batch(pack, &scan);
    return scan.total;
}

COBBLE_INLINE size_t scan_with(cobble_lanes_inside *inside, cobble_lanes_pack *pack,
                               cobble_lanes_find *find, cobble_lane_grid grid,
                               cobble_probes *probes, uint32_t *found, size_t room,
                               uint32_t *ends) {
    lanes_windows windows;
    tested_lanes batch[LANES_IN_A_BATCH];
    lanes_scan scan = {.places = grid.places,
                       .ids = grid.ids,
                       .extras = grid.extras,
                       .kind = COBBLE_POINTS,
                       .batch = batch,
                       .next = batch,
                       .found = found,
                       .packed = ends[0],
                       .total = ends[0],
                       .room = room};
    find_windows(&grid, probes, &windows);
    /* The commonest case gets a loop of its own. */
    if (grid.kind == COBBLE_POINTS && !grid.fold)
        return scan_windows(inside, pack, find, &grid, probes, &windows, scan, ends, false);
    scan.kind = grid.kind;
    return scan_windows(inside, pack, find, &grid, probes, &windows, scan, ends, grid.fold != 0);
}

/* One list before and now. `length` is a constant that covers both. */
typedef struct compared_lists {
    const uint32_t *before, *now;
    size_t length;
} compared_lists;

/* Both are in a grid's order, so nearly every id that stays is within one place of where it was. */
COBBLE_INLINE void cancel_neighbours(cobble_lanes_equal *equal, compared_lists lists,
                                     cobble_difference *difference) {
    uint64_t lost = difference->lost;
    uint64_t gained = difference->gained;
    uint64_t level = 0, earlier = 0, later = 0;
    COBBLE_UNROLLED for (size_t at = 0; at < lists.length; at += COBBLE_LANES) {
        level |= (uint64_t)equal(lists.before + at, lists.now + at) << at;
        earlier |= (uint64_t)equal(lists.before + at + 1, lists.now + at) << at;
        later |= (uint64_t)equal(lists.before + at, lists.now + at + 1) << at;
    }
    level &= lost & gained;
    earlier &= lost >> 1 & gained;
    later &= lost & gained >> 1;
    difference->lost = lost & ~(level | earlier << 1 | later);
    difference->gained = gained & ~(level | earlier | later << 1);
}

/* Looks among the lost for each id that seems to be gained. There is at least one. */
COBBLE_INLINE void cancel_the_rest(cobble_lanes_find *find, compared_lists lists,
                                   cobble_difference *difference) {
    uint64_t unsure = difference->gained;
    do {
        int32_t place = cobble_lowest_bit(unsure);
        uint64_t was = 0;
        COBBLE_UNROLLED for (size_t at = 0; at < lists.length; at += COBBLE_LANES) {
            was |= (uint64_t)find(lists.before + at, lists.now[place]) << at;
        }
        difference->gained ^= (uint64_t)((was & difference->lost) != 0) << place;
        difference->lost &= ~was;
    } while (unsure &= unsure - 1);
}

/* Which lists change is random, so each pass lists the work for the next, and does not branch. */
COBBLE_INLINE size_t compare_with(cobble_lanes_equal *equal, cobble_lanes_find *find,
                                  cobble_id_lists before, cobble_id_lists now, uint32_t count,
                                  cobble_difference *restrict differences) {
    uint32_t suspects[COBBLE_MOST_PROBES];
    size_t suspected = 0;
    for (size_t list = 0; list < count; list++) {
        uint32_t length = now.at[list + 1] - now.at[list];
        uint32_t same = equal(before.ids + before.at[list], now.ids + now.at[list]);
        suspects[suspected] = (uint32_t)list;
        suspected += ((uint32_t)cobble_lowest_bit(~same) < length) |
                     (length != before.at[list + 1] - before.at[list]);
    }
    uint32_t doubts[COBBLE_MOST_PROBES];
    size_t doubted = 0;
    for (size_t i = 0; i < suspected; i++) {
        size_t list = suspects[i];
        compared_lists lists = {before.ids + before.at[list], now.ids + now.at[list], COBBLE_LANES};
        int32_t old_count = (int32_t)(before.at[list + 1] - before.at[list]);
        int32_t new_count = (int32_t)(now.at[list + 1] - now.at[list]);
        cobble_difference *difference = &differences[i];
        difference->lost = cobble_low_bits(old_count & 63);
        difference->gained = cobble_low_bits(new_count & 63);
        difference->list = (uint32_t)list;
        if (!COBBLE_RARELY(cobble_max(old_count, new_count) > COBBLE_LANES)) {
            cancel_neighbours(equal, lists, difference);
            doubts[doubted] = (uint32_t)i;
            doubted += (difference->lost != 0) & (difference->gained != 0);
        } else if (cobble_max(old_count, new_count) <= COBBLE_LONGEST_COMPARED) {
            lists.length = COBBLE_LONGEST_COMPARED;
            cancel_neighbours(equal, lists, difference);
            if (difference->lost && difference->gained)
                cancel_the_rest(find, lists, difference);
        } else {
            difference->gained = COBBLE_UNCOMPARED;
        }
    }
    for (size_t i = 0; i < doubted; i++) {
        size_t list = suspects[doubts[i]];
        compared_lists lists = {before.ids + before.at[list], now.ids + now.at[list], COBBLE_LANES};
        cancel_the_rest(find, lists, &differences[doubts[i]]);
    }
    return suspected;
}

/* Defines set_scan and set_compare, with the set's operations inlined. */
#define DEFINE_LANE_LOOPS(set, attributes)                                                         \
    static attributes size_t set##_scan(const cobble_lane_grid *grid, cobble_probes *probes,       \
                                        uint32_t *found, size_t room, uint32_t *ends) {            \
        return scan_with(set##_inside, set##_pack, set##_find, *grid, probes, found, room, ends);  \
    }                                                                                              \
    static attributes size_t set##_compare(cobble_id_lists before, cobble_id_lists now,            \
                                           uint32_t count, cobble_difference *differences) {       \
        return compare_with(set##_equal, set##_find, before, now, count, differences);             \
    }

DEFINE_LANE_LOOPS(plain, )
#ifdef COBBLE_HAS_X86_LANES
DEFINE_LANE_LOOPS(avx2, COBBLE_FOR_AVX2)
DEFINE_LANE_LOOPS(avx512, COBBLE_FOR_AVX512)
#endif
#ifdef COBBLE_HAS_NEON_LANES
DEFINE_LANE_LOOPS(neon, )
#endif

cobble_lane_loops cobble_lane_loops_for(cobble_instruction_set set) {
#ifdef COBBLE_HAS_X86_LANES
    if (set == COBBLE_AVX2 && COBBLE_CPU_HAS("avx2") && COBBLE_CPU_HAS("bmi2"))
        return (cobble_lane_loops){avx2_scan, avx2_compare};
    if (set == COBBLE_AVX512 && COBBLE_CPU_HAS("avx512f") && COBBLE_CPU_HAS("avx512bw"))
        return (cobble_lane_loops){avx512_scan, avx512_compare};
#endif
#ifdef COBBLE_HAS_NEON_LANES
    if (set == COBBLE_NEON)
        return (cobble_lane_loops){neon_scan, neon_compare};
#endif
    if (set == COBBLE_PLAIN_C)
        return (cobble_lane_loops){plain_scan, plain_compare};
    return (cobble_lane_loops){NULL, NULL};
}

bool cobble_instruction_set_available(cobble_instruction_set set) {
    return set == COBBLE_FASTEST || cobble_lane_loops_for(set).scan;
}

cobble_instruction_set cobble_fastest_instruction_set(void) {
    static const cobble_instruction_set fastest_first[] = {COBBLE_AVX512, COBBLE_AVX2, COBBLE_NEON};
    for (size_t i = 0; i < sizeof fastest_first / sizeof *fastest_first; i++)
        if (cobble_instruction_set_available(fastest_first[i]))
            return fastest_first[i];
    return COBBLE_PLAIN_C;
}

const char *cobble_instruction_set_name(cobble_instruction_set set) {
    switch (set == COBBLE_FASTEST ? cobble_fastest_instruction_set() : set) {
    case COBBLE_PLAIN_C:
        return "plain C";
    case COBBLE_AVX2:
        return "AVX2";
    case COBBLE_AVX512:
        return "AVX-512";
    case COBBLE_NEON:
        return "NEON";
    default:
        return "unknown";
    }
}
