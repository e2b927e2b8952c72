/*
 * How far the bit planes let a box go along one axis. Include it as stride_lanes.h is. `shifts` is
 * a constant: true if the tile's sides are known to be powers of two.
 */

typedef struct {
    LANES(ints) free; /* negative if the front is inside a cell that is not empty */
    LANES(ints) bit;  /* odd if the cell met is whole */
} LANES(clearance);

/* clang-format off */

LANES_INLINE LANES(ints) LANES(to_cells)(const cobble_map_axis *axis, LANES(ints) pixel,
                                         bool shifts) {
    return shifts ? LANES(shift_right)(pixel, axis->shift) : LANES(cell_of)(axis, pixel);
}

/* The first byte of the line through that pixel of the other axis. */
LANES_INLINE LANES(ints) LANES(line_of)(const cobble_map_axis axes[2], int axis, LANES(ints) pixel,
                                        bool shifts) {
    return LANES(to_cells)(&axes[!axis], pixel, shifts) * axes[axis].line_bytes;
}

/* The window has the lines ahead of the box merged, from the byte that holds its front's cell. */
LANES_INLINE LANES(clearance) LANES(clearance_of)(const cobble_map_axis *along, LANES(ints) front,
                                      LANES(ints) cell, LANES(window) window, bool shifts) {
    LANES(ints) bit = LANES(first_filled)(window >> (cell & 3) * 2), met = cell + (bit >> 1);
    return (LANES(clearance)){(shifts ? LANES(shift_left)(met, along->shift) : met * along->side) - front,
                        bit};
}

/* Zero if no glide can take a body from there to the limit of coordinates. */
LANES_INLINE LANES(ints) LANES(nears_limit)(LANES(ints) x, LANES(ints) y) {
    const int32_t half = COBBLE_MAX_COORDINATE / 2;
    return ((x + half) | (y + half)) & -COBBLE_MAX_COORDINATE;
}

/* clang-format on */
