/*
 * One axis of a move: its arithmetic, and the proof from the bit planes that it is plain steps
 * among whole tiles. It has no branches, and is written once for any number of lanes: include it
 * with LANES(name) giving the types and operations of one instruction set. A truth value is all
 * ones or zero.
 */

typedef struct {
    LANES(ints) backward; /* toward lower coordinates */
    LANES(ints) steps;
    LANES(ints) reach; /* one more than steps if the remainder leans the same way */
    LANES(ints) total; /* the amount and the old remainder */
} LANES(stride);

typedef struct {
    LANES(ints) by, remainder, hit;
    LANES(ints) doubt; /* not zero if it stopped at a cell that is not whole */
} LANES(outcome);

/* The pixels that a box covers on one axis, counted from the map's corner. */
typedef struct {
    LANES(ints) low, size;
} LANES(span);

/* clang-format off */

/* The amount is in subpixels, and at most COBBLE_LONGEST_GLIDE pixels. */
LANES_INLINE LANES(stride) LANES(stride_of)(LANES(ints) amount, LANES(ints) remainder) {
    const LANES(ints) zero = {0};
    LANES(ints) backward = amount >> 31, total = amount + remainder;
    LANES(ints) ahead = LANES(max)(COBBLE_FACING(total, backward), zero);
    LANES(ints) reach = (ahead + (COBBLE_SUBPIXELS - 1)) >> 16;
    return (LANES(stride)){backward, ahead >> 16, LANES(unless_zero)(amount, reach), total};
}

/* The end of a stride that has so many free steps. A hit loses the remainder. */
LANES_INLINE LANES(outcome) LANES(outcome_of)(LANES(stride) stride, LANES(ints) free) {
    LANES(ints) hit = (free - stride.reach) >> 31;
    LANES(ints) by = COBBLE_FACING(LANES(min)(free, stride.steps), stride.backward);
    LANES(ints) remainder = (stride.total - by * COBBLE_SUBPIXELS) & ~hit;
    return (LANES(outcome)){.by = by, .remainder = remainder, .hit = hit};
}

/* Where the box's front is on a line of the planes. */
LANES_INLINE LANES(ints) LANES(front_of)(const cobble_map_axis *along, LANES(span) box,
                                         LANES(ints) backward) {
    return (box.low ^ backward) + (box.size ^ ((box.size ^ (along->mirror + 1)) & backward));
}

/* The byte that holds a cell of the line through that pixel of the other axis. */
LANES_INLINE LANES(ints) LANES(byte_of)(const cobble_map_axis axes[2], int axis, LANES(ints) cell,
                                        LANES(ints) pixel) {
    return LANES(cell_of)(&axes[!axis], pixel) * axes[axis].line_bytes + (cell >> 2);
}

/* The window has the lines ahead of the box merged, from the byte that holds its front's cell. */
LANES_INLINE LANES(outcome) LANES(glide)(const cobble_map_axis *along, LANES(stride) stride,
                                         LANES(ints) front, LANES(ints) cell,
                                         LANES(window) window) {
    const LANES(ints) zero = {0};
    LANES(ints) bit = LANES(first_filled)(window >> (cell & 3) * 2);
    LANES(ints) free = LANES(max)((cell + (bit >> 1)) * along->side - front, zero);
    LANES(outcome) outcome = LANES(outcome_of)(stride, free);
    outcome.doubt = outcome.hit & ~bit & 1;
    return outcome;
}

/* Negative unless the body has a collider, all of it on the map. */
LANES_INLINE LANES(ints) LANES(margin_on_map)(const cobble_map_axis axes[2], LANES(span) x,
                                              LANES(span) y) {
    return x.low | y.low | (axes[0].extent - x.low - x.size) | (axes[1].extent - y.low - y.size) |
           (x.size - 1);
}

/* Zero if no glide can take a body from there to the limit of coordinates. */
LANES_INLINE LANES(ints) LANES(nears_limit)(LANES(ints) x, LANES(ints) y) {
    const int32_t half = COBBLE_MAX_COORDINATE / 2;
    return ((x + half) | (y + half)) & -COBBLE_MAX_COORDINATE;
}

/* clang-format on */
