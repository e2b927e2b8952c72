/*
 * The cells that a ray crosses, a whole line of them at a time. Lines run along the ray's longer
 * axis, so there are few. Include it as glide_lanes.h is, and after that.
 */

/* One axis of a ray. */
typedef struct {
    LANES(ints) backward, span;
    LANES(ints) first, last; /* cells */
    LANES(ints) behind;      /* pixels of the first cell that are behind the start */
} LANES(leg);

typedef struct {
    LANES(ints) line, line_step, lines_left;
    LANES(ints) start, last; /* the places of its two ends on a line */
    /* Times `scale`, this is how many cells on from `start` it leaves the line. */
    LANES(ints) precedence, precedence_step;
    LANES(reals) scale;
} LANES(scan);

/* clang-format off */

LANES_INLINE LANES(ints) LANES(choose)(LANES(ints) first, LANES(ints) a, LANES(ints) b) {
    return b ^ ((a ^ b) & first);
}

/* Going backward, places on a line run against the cells. It works in both directions. */
LANES_INLINE LANES(ints) LANES(cell_of_place)(const LANES(map_axis) *axis, LANES(ints) place,
                                              LANES(ints) backward) {
    return (place ^ backward) + ((2 * axis->cells + 1) & backward);
}

/* Pixels count from the map's corner. `last` is right only if `to` is on the map. */
LANES_INLINE LANES(leg) LANES(leg_of)(const LANES(map_axis) *axis, LANES(ints) from,
                                      LANES(ints) to) {
    LANES(ints) backward = (to - from) >> 31, first = LANES(cell_in)(axis, from);
    LANES(ints) behind = ((from - first * axis->side) ^ backward) + (axis->side & backward);
    return (LANES(leg)){backward, COBBLE_FACING(to - from, backward), first,
                        LANES(cell_in)(axis, to), behind};
}

/* `along` is Y where is_steep is true. The spans are at most COBBLE_LONGEST_SCAN. */
LANES_INLINE LANES(scan) LANES(scan_of)(const LANES(map_axis) *along, const LANES(map_axis) *across,
                                        LANES(leg) major, LANES(leg) minor, LANES(ints) is_steep) {
    /* cobble_precedence of the step that leaves the first line; a level ray never takes it. */
    LANES(ints) goes_up = LANES(choose)(is_steep, major.backward, minor.backward);
    LANES(ints) wins_ties = (goes_up ^ is_steep) & 1, is_level = (minor.span - 1) >> 31;
    LANES(ints) precedence = (2 * (across->side - minor.behind) - 1) * major.span + minor.span -
                             wins_ties + ((along->side + 1) & is_level);
    return (LANES(scan)){
        .line = minor.first,
        .line_step = minor.backward | 1,
        .lines_left = COBBLE_FACING(minor.last - minor.first, minor.backward),
        .start = LANES(cell_of_place)(along, major.first, major.backward),
        .last = LANES(cell_of_place)(along, major.last, major.backward),
        .precedence = precedence + 2 * minor.span * major.behind,
        .precedence_step = 2 * across->side * major.span,
        .scale = 1 / LANES(real)((2 * minor.span - is_level) * along->side)};
}

/* The last place that the ray reaches on its present line. The half makes the division exact. */
LANES_INLINE LANES(ints) LANES(scan_reach)(const LANES(scan) *scan) {
    LANES(reals) cells = (LANES(real)(scan->precedence) + 0.5F) * scan->scale;
    return LANES(min)(scan->start + LANES(whole)(cells), scan->last);
}

/* clang-format on */
