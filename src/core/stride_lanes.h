/*
 * The arithmetic of one axis of a move. It has no branches, and is written once for any number of
 * lanes: include it with LANES(name) giving the types and operations of one kind of vector. A truth
 * value is all ones or zero.
 */

typedef struct {
    LANES(ints) amount;
    LANES(ints) backward; /* toward lower coordinates */
    LANES(ints) steps;
    LANES(ints) reach; /* one more than steps if the remainder leans the same way */
    LANES(ints) total; /* the amount and the old remainder */
} LANES(stride);

typedef struct {
    LANES(ints) by, remainder, hit;
} LANES(outcome);

/* clang-format off */

/* The amount is in subpixels, and at most COBBLE_LONGEST_GLIDE pixels. */
LANES_INLINE LANES(stride) LANES(stride_of)(LANES(ints) amount, LANES(ints) remainder) {
    const LANES(ints) zero = {0};
    LANES(ints) total = amount + remainder, ahead = LANES(max)(LANES(signed_as)(total, amount), zero);
    return (LANES(stride)){amount, amount >> 31, ahead >> 16, -(-ahead >> 16), total};
}

/* The end of a stride that makes so many of its steps. A hit loses the remainder. */
LANES_INLINE LANES(outcome) LANES(ending)(LANES(stride) stride, LANES(ints) steps, LANES(ints) hit) {
    LANES(ints) by = LANES(signed_as)(steps, stride.amount);
    return (LANES(outcome)){by, (stride.total - by * COBBLE_SUBPIXELS) & ~hit, hit};
}

/* The end of a stride that has so many free steps. */
LANES_INLINE LANES(outcome) LANES(outcome_of)(LANES(stride) stride, LANES(ints) free) {
    return LANES(ending)(stride, LANES(min)(free, stride.steps), (free - stride.reach) >> 31);
}

LANES_INLINE LANES(outcome) LANES(unhindered)(LANES(stride) stride) {
    return LANES(ending)(stride, stride.steps, (LANES(ints)){0});
}

/*
 * How far a low or a high edge of the area that a move depends on is from the box's own. It reaches
 * one pixel further than the steps, for a remainder that leans on something, and for the floor.
 */
LANES_INLINE LANES(ints) LANES(spread)(LANES(stride) stride, LANES(ints) by, LANES(ints) is_high) {
    return (by + (~is_high | 1)) & (stride.backward ^ is_high);
}

/* Where a box's front is on a line of the planes, given its first pixel and the one after its last. */
LANES_INLINE LANES(ints) LANES(front_of)(LANES(ints) low, LANES(ints) high, LANES(ints) mirror,
                                         LANES(ints) amount) {
    return LANES(if_negative)(amount, mirror - low, high);
}

/* Negative if the free steps that the planes gave do not settle the stride. */
LANES_INLINE LANES(ints) LANES(doubt_of)(LANES(ints) hit, LANES(ints) free, LANES(ints) bit) {
    return (hit & ((bit & 1) - 1)) | free;
}

/* clang-format on */
