/*
 * One body's move, with both axes in one vector. Lanes 0 and 2 are X, and 1 and 3 are Y. In a
 * rectangle, 2 and 3 are its high edges.
 */
#ifndef COBBLE_CORE_MOVE_QUADS_H
#define COBBLE_CORE_MOVE_QUADS_H

#include "crowd_lanes.h"
#include "glide.h"

#ifdef COBBLE_HAS_CROWD_LANES

#define LANES(name) quad_##name
#define LANES_INLINE CROWD_INLINE
#include "stride_lanes.h"
#undef LANES
#undef LANES_INLINE

/* The box's first and last pixels, from the map's corner. */
CROWD_INLINE cobble_quad quad_box(const cobble_world *world, size_t slot) {
    return cobble_collider_quad(&world->bodies, slot) - cobble_load_quad(world->planes.corner);
}

/* Negative in some lane if either amount is more than so many pixels. */
CROWD_INLINE cobble_quad quad_beyond(cobble_quad amount, uint32_t pixels) {
    /* GCC loads a constant whose lanes differ, but builds one whose lanes are alike. */
    const cobble_unsigned_quad most = {pixels * COBBLE_SUBPIXELS, pixels * COBBLE_SUBPIXELS,
                                       INT32_MAX, INT32_MAX};
    return (cobble_quad)(most - (cobble_unsigned_quad)quad_signed_as(amount, amount));
}

CROWD_INLINE quad_stride quad_strides(const cobble_world *world, size_t slot, cobble_quad amount) {
    return quad_stride_of(amount, cobble_load_twice(world->bodies.motions[slot].remainder));
}

/* Negative in each lane whose pixel is off the map. */
CROWD_INLINE cobble_quad quad_margins(const cobble_planes *planes, cobble_quad pixels) {
    return pixels | (cobble_load_quad(planes->last) - pixels);
}

/* The pixels are on the map. */
CROWD_INLINE cobble_quad quad_cells(const cobble_planes *planes, cobble_quad pixels, bool shifts) {
    const cobble_map_axis *x = &planes->axes[COBBLE_X], *y = &planes->axes[COBBLE_Y];
    if (shifts)
        return pixels >> cobble_load_quad(planes->shifts);
    return (cobble_quad){cobble_cell_of(x, pixels[0]), cobble_cell_of(y, pixels[1]),
                         cobble_cell_of(x, pixels[2]), cobble_cell_of(y, pixels[3])};
}

CROWD_INLINE cobble_quad quad_area(cobble_quad box, quad_stride stride, cobble_quad by) {
    return box + quad_spread(stride, by, QUAD_IS_HIGH);
}

/* As cobble_record_move. `hits` has the signs of outcome.hit. */
CROWD_INLINE void quad_record(const cobble_bodies *bodies, size_t slot, quad_outcome outcome,
                              uint32_t hits, cobble_move *result) {
    cobble_point *position = &bodies->positions[slot];
    cobble_quad end = cobble_load_twice(position) + outcome.by;
    cobble_quad motion = COBBLE_SHUFFLE(outcome.remainder, outcome.by, 0, 1, 4, 5);
    memcpy(&bodies->motions[slot], &motion, sizeof motion);
    memcpy(position, &end, sizeof *position);
    if (!COBBLE_RARELY(!result)) {
        uint16_t bytes = (hits & 3) * 0x81 & 0x101;
        memcpy(result, &end, sizeof *position);
        memcpy((char *)result + offsetof(cobble_move, hit_x), &bytes, sizeof bytes);
    }
}

/* These are cobble_body_move for a COBBLE_MAY_GLIDE body. The arguments stay in their registers. */
typedef cobble_status cobble_quad_move(cobble_world *world, size_t slot, cobble_move *result,
                                       double dx, double dy);

/* "Small" is for a COBBLE_SMALL body that, of all tiles, only solid ones block. */
CROWD_TARGET cobble_quad_move cobble_glide_small_by_shifts, cobble_glide_small_by_division;
CROWD_TARGET cobble_quad_move cobble_glide_by_shifts, cobble_glide_by_division;

CROWD_INLINE cobble_status quad_glide(cobble_world *world, size_t slot, cobble_move *result,
                                      double dx, double dy, bool shifts) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    if (COBBLE_RARELY(!(traits->flags & COBBLE_SMALL)) ||
        COBBLE_RARELY((traits->blocked_by & world->planes.layers) != COBBLE_SOLID))
        return (shifts ? cobble_glide_by_shifts : cobble_glide_by_division)(world, slot, result, dx,
                                                                            dy);
    return (shifts ? cobble_glide_small_by_shifts : cobble_glide_small_by_division)(world, slot,
                                                                                    result, dx, dy);
}

enum { COBBLE_LONGEST_STROLL = 14 };

/* Makes the move of a COBBLE_MAY_GLIDE body that follows the ground, if it can prove it easy. */
CROWD_TARGET bool cobble_stroll(cobble_world *world, size_t slot, cobble_move *result, double dx,
                                double dy);

/* As cobble_finish_glide. The area is from quad_area, and the last three are the outcome. */
CROWD_TARGET cobble_status cobble_finish_quads(cobble_world *world, size_t slot,
                                               cobble_move *result, bool has_no_tiles,
                                               cobble_quad amount, cobble_quad area, cobble_quad by,
                                               cobble_quad remainder, cobble_quad hit);

#endif
#endif
