/* The fast path of a move. It proves that the steps are plain, or else leaves them to the walk. */
#ifndef COBBLE_CORE_GLIDE_H
#define COBBLE_CORE_GLIDE_H

#include "amount.h"
#include "world.h"

/*
 * The bytes from that cell's on, merged over the layers and over the lines from one pixel to
 * another. `is_small` is a constant: true if there are known to be one layer, and two lines at
 * most.
 */
COBBLE_INLINE uint64_t cobble_merge_lines(const cobble_planes *planes, uint32_t layers, int axis,
                                          int32_t cell, int32_t first, int32_t last, bool is_small,
                                          bool shifts) {
    uint64_t window = 0;
    do {
        const uint8_t *bytes = planes->bits[cobble_lowest_bit(layers)][axis] + (uint32_t)cell / 4;
        window |=
            cobble_load_bits(bytes + (uint32_t)cobble_line_of(planes->axes, axis, last, shifts));
        /* Counting in pixels makes the number of turns depend on the size alone, which predicts. */
        int32_t pixel = first;
        do {
            window |= cobble_load_bits(bytes +
                                       (uint32_t)cobble_line_of(planes->axes, axis, pixel, shifts));
            pixel += planes->axes[!axis].side;
        } while (!is_small && pixel < last);
        layers &= layers - 1;
    } while (!is_small && layers);
    return window;
}

COBBLE_INLINE cobble_clearance cobble_clearance_ahead(const cobble_planes *planes, uint32_t layers,
                                                      int axis, int32_t front, int32_t first,
                                                      int32_t last, bool is_small, bool shifts) {
    int32_t cell = cobble_to_cells(&planes->axes[axis], front, shifts);
    return cobble_clearance_of(
        &planes->axes[axis], front, cell,
        cobble_merge_lines(planes, layers, axis, cell, first, last, is_small, shifts), shifts);
}

/*
 * How many X moves find no tile to climb or to snap to: the box's own cells and those ahead are
 * empty, and the floor is all whole cells or absent. It may be negative.
 */
int32_t cobble_level_steps(const cobble_planes *planes, const cobble_body_traits *traits,
                           cobble_rect box, int32_t backward);

/* Writes the end of a move. The result may be NULL. */
COBBLE_INLINE void cobble_record_move(cobble_bodies *bodies, uint32_t slot, cobble_outcome x,
                                      cobble_outcome y, cobble_move *result) {
    cobble_point *position = &bodies->positions[slot];
    cobble_point end = {position->x + x.by, position->y + y.by};
    *position = end;
    bodies->motions[slot] = (cobble_body_motion){{x.remainder, y.remainder}, {x.by, y.by}};
    if (result)
        *result = (cobble_move){end.x, end.y, x.hit != 0, y.hit != 0};
}

/* Whether tiles may make a body with detours leave the plain steps that end so. */
bool cobble_may_detour(const cobble_world *world, uint32_t slot, const int32_t amounts[2],
                       int32_t by_x, bool hit_x, bool hit_y);

/*
 * Ends a move, given what the tiles alone do to its plain steps. The amounts are in subpixels. The
 * area holds every pixel that those steps depend on.
 */
cobble_status cobble_finish_glide(cobble_world *world, uint32_t slot, const int32_t amounts[2],
                                  const cobble_rect *area, bool has_no_tiles,
                                  cobble_outcome outcomes[2], cobble_move *result);

/* Each is cobble_body_move for a live body in an idle world. A glide hands on what it cannot prove.
 */
cobble_status cobble_glide(cobble_world *world, uint32_t slot, double dx, double dy,
                           cobble_move *result);
cobble_status cobble_move_slowly(cobble_world *world, uint32_t slot, double dx, double dy,
                                 cobble_move *result);

static inline cobble_status cobble_move_subpixels(cobble_world *world, uint32_t slot, int32_t x,
                                                  int32_t y, cobble_move *result) {
    return cobble_move_slowly(world, slot, (double)x / COBBLE_SUBPIXELS,
                              (double)y / COBBLE_SUBPIXELS, result);
}

#endif
