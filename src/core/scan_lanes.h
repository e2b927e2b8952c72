/*
 * The cells that a ray crosses, a whole line of them at a time. Lines run along the ray's longer
 * axis, so there are few. Include it as glide_lanes.h is, and after that.
 */

typedef struct {
    LANES(ints) is_steep; /* lines are columns */
    LANES(ints) backward; /* along a line */
    LANES(ints) line, line_step, lines_left;
    LANES(ints) line_bytes, plane; /* `plane` is where its lines start in a layer's block */
    LANES(ints) start, last;       /* the places of its two ends on a line */
    /* Times `scale`, this is how many cells on from `start` it leaves the line. */
    LANES(ints) precedence, precedence_step;
    LANES(reals) scale;
} LANES(scan);

/* clang-format off */

LANES_INLINE LANES(ints) LANES(choose)(LANES(ints) first, LANES(ints) a, LANES(ints) b) {
    return b ^ ((a ^ b) & first);
}

/* Going backward, places on a line run against the cells. It works in both directions. */
LANES_INLINE LANES(ints) LANES(cell_of_place)(LANES(ints) place, LANES(ints) cells,
                                              LANES(ints) backward) {
    return (place ^ backward) + ((2 * cells + 1) & backward);
}

/* One axis of a ray. Pixels count from the map's corner. */
typedef struct {
    LANES(ints) backward, span;
    LANES(ints) first, last; /* cells */
    LANES(ints) behind;      /* pixels of the first cell that are behind the start */
} LANES(leg);

LANES_INLINE LANES(leg) LANES(leg_of)(const cobble_map_axis *axis, LANES(ints) from,
                                      LANES(ints) to) {
    const LANES(ints) zero = {0};
    LANES(ints) backward = (to - from) >> 31, first = LANES(cell_of)(axis, from);
    LANES(ints) behind = ((from - first * axis->side) ^ backward) + (axis->side & backward);
    /* An end off the map becomes the cell just outside it. */
    LANES(ints) end = LANES(min)(LANES(max)(to, zero - 1), zero + axis->extent) + axis->side;
    return (LANES(leg)){backward, COBBLE_FACING(to - from, backward), first,
                        LANES(cell_of)(axis, end) - 1, behind};
}

/* The spans are at most COBBLE_LONGEST_SCAN, and the ray starts on the map. */
LANES_INLINE LANES(scan) LANES(scan_of)(const cobble_map_axis axes[2], LANES(leg) x, LANES(leg) y) {
    const LANES(ints) zero = {0};
    LANES(ints) steep = (x.span - y.span) >> 31;
    LANES(ints) backward = LANES(choose)(steep, y.backward, x.backward);
    LANES(ints) sideways = x.backward ^ y.backward ^ backward;
    LANES(ints) major = LANES(max)(x.span, y.span), minor = x.span + y.span - major;
    LANES(ints) first = LANES(choose)(steep, y.first, x.first), line = x.first + y.first - first;
    LANES(ints) last = LANES(choose)(steep, y.last, x.last), last_line = x.last + y.last - last;
    LANES(ints) behind = LANES(choose)(steep, y.behind, x.behind);
    LANES(ints) side = LANES(choose)(steep, zero + axes[1].side, zero + axes[0].side);
    LANES(ints) cells = LANES(choose)(steep, zero + axes[1].cells, zero + axes[0].cells);
    LANES(ints) line_side = axes[0].side + axes[1].side - side;
    LANES(ints) lines = axes[0].cells + axes[1].cells - cells;
    /* This is cobble_precedence of the step that leaves the first line. */
    LANES(ints) step = line_side - (x.behind + y.behind - behind);
    LANES(ints) wins_ties = (y.backward ^ steep) & LANES(unless_zero)(minor, zero + 1);
    LANES(ints) precedence = (2 * step - 1) * major + minor - wins_ties;
    last_line = LANES(min)(LANES(max)(last_line, zero), lines - 1);
    return (LANES(scan)){
        .is_steep = steep,
        .backward = backward,
        .line = line,
        .line_step = sideways | 1,
        .lines_left = COBBLE_FACING(last_line - line, sideways),
        .line_bytes = (cells >> 1) + 1,
        .plane = steep & (axes[0].line_bytes * axes[1].cells),
        .start = LANES(cell_of_place)(first, cells, backward),
        .last = LANES(cell_of_place)(last, cells, backward),
        /* A level ray is taken to leave its line well after its end. */
        .precedence = precedence + 2 * minor * behind + (side & ((minor - 1) >> 31)),
        .precedence_step = 2 * line_side * major,
        .scale = 1 / LANES(real)(LANES(max)(2 * minor, zero + 1) * side)};
}

/* The last place that the ray reaches on its present line. The half makes the division exact. */
LANES_INLINE LANES(ints) LANES(scan_reach)(const LANES(scan) *scan) {
    LANES(reals) cells = (LANES(real)(scan->precedence) + 0.5F) * scan->scale;
    return LANES(min)(scan->start + LANES(whole)(cells), scan->last);
}

/* clang-format on */
