/* The glide of glide.c for a body on the map, with all but the look-ups done in one vector. */
#include "move_quads.h"
#include "shelf.h"

#ifdef COBBLE_HAS_CROWD_LANES

static COBBLE_NOINLINE CROWD_TARGET cobble_status finish_in_scalars(
    cobble_world *world, size_t slot, cobble_move *result, bool has_no_tiles, cobble_quad amount,
    cobble_quad edges, cobble_quad by, cobble_quad remainder, cobble_quad hit) {
    cobble_rect area;
    memcpy(&area, &edges, sizeof area);
    cobble_outcome outcomes[2] = {{by[0], remainder[0], hit[0]}, {by[1], remainder[1], hit[1]}};
    return cobble_finish_glide(world, (uint32_t)slot, (const int32_t[2]){amount[0], amount[1]},
                               &area, has_no_tiles, outcomes, result);
}

CROWD_TARGET cobble_status cobble_finish_quads(cobble_world *world, size_t slot,
                                               cobble_move *result, bool has_no_tiles,
                                               cobble_quad amount, cobble_quad area, cobble_quad by,
                                               cobble_quad remainder, cobble_quad hit) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    cobble_quad edges = area + cobble_load_quad(world->planes.corner);
    if (!cobble_is_alone(&world->index, traits, edges))
        return finish_in_scalars(world, slot, result, has_no_tiles, amount, edges, by, remainder,
                                 hit);
    if (!has_no_tiles && (traits->flags & COBBLE_HAS_DETOURS) &&
        cobble_may_detour(world, (uint32_t)slot, (const int32_t[2]){amount[0], amount[1]}, by[0],
                          hit[0], hit[1]))
        return cobble_move_subpixels(world, (uint32_t)slot, amount[0], amount[1], result);
    quad_record(&world->bodies, slot, (quad_outcome){by, remainder, hit}, quad_signs(hit), result);
    cobble_index_follow(world, (uint32_t)slot);
    return COBBLE_OK;
}

/* The last two are constants, which let the compiler drop loops and multiplications. */
CROWD_INLINE cobble_status glide_in_quads(cobble_world *world, size_t slot, cobble_move *result,
                                          double dx, double dy, bool is_small, bool shifts) {
    const cobble_planes *planes = &world->planes;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    const uint32_t layers = is_small ? COBBLE_SOLID : traits->blocked_by & planes->layers;
    const cobble_quad amount = quad_subpixels(dx, dy), box = quad_box(world, slot);
    if (COBBLE_RARELY(!layers) ||
        COBBLE_RARELY(
            quad_signs(quad_margins(planes, box) | quad_beyond(amount, COBBLE_LONGEST_GLIDE))))
        return cobble_glide(world, (uint32_t)slot, dx, dy, result);
    const quad_stride stride = quad_strides(world, slot, amount);
    const cobble_quad after = box - QUAD_IS_HIGH;
    const cobble_quad front = quad_front_of(box, COBBLE_SHUFFLE(after, after, 2, 3, 2, 3),
                                            cobble_load_quad(planes->mirrors), amount);

    cobble_clearance x = cobble_clearance_ahead(planes, layers, COBBLE_X, front[0], box[1], box[3],
                                                is_small, shifts);
    if (COBBLE_RARELY(x.free < 0))
        return cobble_move_slowly(world, (uint32_t)slot, dx, dy, result);
    /* The empty asm keeps this a branch, so that Y's look-up need not wait for X's. */
    int32_t by = quad_unhindered(stride).by[0];
    if (COBBLE_RARELY(x.free < stride.steps[0])) {
        __asm__ volatile("");
        by = COBBLE_FACING(x.free, stride.backward[0]);
    }
    cobble_clearance y = cobble_clearance_ahead(planes, layers, COBBLE_Y, front[1], box[0] + by,
                                                box[2] + by, is_small, shifts);

    const cobble_quad found = {x.free, y.free, x.bit, y.bit},
                      free = COBBLE_SHUFFLE(found, found, 0, 1, 0, 1);
    const quad_outcome outcome = quad_outcome_of(stride, free);
    if (COBBLE_RARELY(
            quad_signs(quad_doubt_of(outcome.hit, free, COBBLE_SHUFFLE(found, found, 2, 3, 2, 3)))))
        return cobble_move_slowly(world, (uint32_t)slot, dx, dy, result);
    if (COBBLE_RARELY(world->index.occupied) || COBBLE_RARELY(traits->flags & COBBLE_HAS_DETOURS))
        return cobble_finish_quads(world, slot, result, false, amount,
                                   quad_area(box, stride, outcome.by), outcome.by,
                                   outcome.remainder, outcome.hit);
    quad_record(&world->bodies, slot, outcome, quad_signs(outcome.hit), result);
    return COBBLE_OK;
}

#define GLIDE_VARIANT(name, is_small, shifts)                                                      \
    COBBLE_NOINLINE CROWD_TARGET cobble_status name(cobble_world *world, size_t slot,              \
                                                    cobble_move *result, double dx, double dy) {   \
        return glide_in_quads(world, slot, result, dx, dy, is_small, shifts);                      \
    }

GLIDE_VARIANT(cobble_glide_small_by_shifts, true, true)
GLIDE_VARIANT(cobble_glide_small_by_division, true, false)
GLIDE_VARIANT(cobble_glide_by_shifts, false, true)
GLIDE_VARIANT(cobble_glide_by_division, false, false)

#endif
