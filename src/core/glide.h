/* The fast path of a move. It proves that the steps are plain, or else leaves them to the walk. */
#ifndef COBBLE_CORE_GLIDE_H
#define COBBLE_CORE_GLIDE_H

#include "amount.h"
#include "world.h"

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

/* No body can be in its way, and it is not in the index itself. */
static inline bool cobble_ignores_bodies(const cobble_world *world,
                                         const cobble_body_traits *traits) {
    cobble_layers occupied = world->index.occupied;
    return !occupied || !((traits->blocked_by | (cobble_layers)1 << traits->layer) & occupied);
}

/* Whether its glide needs nothing but recording. */
static inline bool cobble_glides_freely(const cobble_world *world,
                                        const cobble_body_traits *traits) {
    return !(traits->climb | traits->snap | traits->nudge) && cobble_ignores_bodies(world, traits);
}

/*
 * Ends the move of a body that does not glide freely, given what the tiles alone do to its plain
 * steps. The area holds every pixel that those steps depend on.
 */
cobble_status cobble_finish_glide(cobble_world *world, uint32_t slot, cobble_vector amount,
                                  const cobble_rect *area, bool has_no_tiles,
                                  cobble_outcome outcomes[2], cobble_move *result);

/* Each is cobble_body_move, and hands what it cannot prove to the next. The first two need a live
 * body and an idle world; the first, a COBBLE_SMALL body that one layer of tiles blocks. */
cobble_status cobble_glide_small(cobble_world *world, cobble_body body, double dx, double dy,
                                 cobble_move *result);
cobble_status cobble_glide_any(cobble_world *world, cobble_body body, double dx, double dy,
                               cobble_move *result);
cobble_status cobble_move_slowly(cobble_world *world, cobble_body body, double dx, double dy,
                                 cobble_move *result);

#endif
