/*
 * The first try at a move, and the choice among the fast paths. Most short moves cover only empty
 * cells. That is cheaper to prove than a glide is to make, and then both axes simply take their
 * whole steps. A ledge to climb or a floor to snap from would be in the area too.
 */
#include "move_quads.h"
#include "shelf.h"
#include "walk.h"

/* The cells of a patch, by how many rows and columns it has beyond the first. */
#define PATCH(rows, columns) (0x0101010101010101U * ((2U << (columns)) - 1) >> 8 * (7 - (rows)))
#define PATCHES(rows)                                                                              \
    { PATCH(rows, 0), PATCH(rows, 1), PATCH(rows, 2), PATCH(rows, 3), PATCH(rows, 4) }
static const union {
    uint64_t by_row[COBBLE_PATCH_ROWS][8], all[COBBLE_PATCH_ROWS * 8];
} patch_masks = {{PATCHES(0), PATCHES(1), PATCHES(2), PATCHES(3), PATCHES(4), PATCHES(5),
                  PATCHES(6), PATCHES(7)}};

/* The two corners of a patch each have a column in their low half and a row in their high half. */
COBBLE_INLINE bool patch_is_empty(const cobble_planes *planes, uint32_t layers, uint64_t first,
                                  uint64_t last) {
    uint64_t more = last - first;
    uint64_t mask = patch_masks.all[(uint32_t)(more | more >> 29)] << first % 4;
    uint32_t strip = (uint32_t)first / 4 * (uint32_t)planes->axes[COBBLE_Y].cells;
    size_t at = strip + (size_t)(first >> 32);
    if (!COBBLE_RARELY(layers != COBBLE_SOLID))
        return !(cobble_load_bits(planes->strips[0] + at) & mask);
    for (; layers; layers &= layers - 1)
        if (cobble_load_bits(planes->strips[cobble_lowest_bit(layers)] + at) & mask)
            return false;
    return true;
}

static cobble_status move_in_scalars(cobble_world *world, cobble_body body, double dx, double dy,
                                     cobble_move *result) {
    COBBLE_TRY(cobble_check_change(world, body));
    const uint32_t slot = body.index;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    if (!(traits->flags & COBBLE_MAY_DRIFT) || world->index.occupied ||
        !(dx * dx + dy * dy <= COBBLE_LONGEST_DRIFT * COBBLE_LONGEST_DRIFT))
        return cobble_glide(world, slot, dx, dy, result);
    const cobble_rect box = cobble_slot_collider(&world->bodies, slot);
    cobble_outcome outcomes[2];
    uint64_t first = 0, last = 0;
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        const cobble_map_axis *map = &world->planes.axes[axis];
        cobble_stride stride = cobble_stride_of((int32_t)cobble_subpixels(axis ? dy : dx),
                                                world->bodies.motions[slot].remainder[axis]);
        outcomes[axis] = cobble_unhindered(stride);
        int32_t low = box.low[axis] - map->origin + cobble_spread(stride, outcomes[axis].by, 0);
        int32_t high = box.high[axis] - map->origin + cobble_spread(stride, outcomes[axis].by, -1);
        if ((low | (map->extent - high)) < 0)
            return cobble_glide(world, slot, dx, dy, result);
        first |= (uint64_t)cobble_cell_of(map, low) << 32 * axis;
        last |= (uint64_t)cobble_cell_of(map, high - 1) << 32 * axis;
    }
    if (!patch_is_empty(&world->planes, traits->blocked_by & world->planes.layers, first, last))
        return cobble_glide(world, slot, dx, dy, result);
    cobble_record_move(&world->bodies, slot, outcomes[0], outcomes[1], result);
    return COBBLE_OK;
}

#ifdef COBBLE_HAS_CROWD_LANES

CROWD_INLINE bool is_clear_on_map(const cobble_planes *planes, uint32_t layers, cobble_quad area,
                                  bool shifts) {
    const cobble_words corners = (cobble_words)quad_cells(planes, area, shifts);
    return patch_is_empty(planes, layers, corners[0], corners[1]);
}

/* The area is not all on the map. */
CROWD_INLINE bool is_clear_off_map(const cobble_world *world, size_t slot, cobble_quad area) {
    cobble_point at = world->bodies.positions[slot];
    cobble_quad apart =
        COBBLE_SHUFFLE(cobble_load_quad(world->planes.last) - area, area, 0, 1, 6, 7);
    return !cobble_nears_limit(at.x, at.y) &&
           (!(world->bodies.traits[slot].blocked_by & world->planes.layers) ||
            (!world->def.walled && quad_signs(apart)));
}

CROWD_INLINE bool is_clear_of_tiles(const cobble_world *world, size_t slot, cobble_quad area,
                                    bool shifts) {
    const cobble_planes *planes = &world->planes;
    if (COBBLE_RARELY(quad_signs(quad_margins(planes, area))))
        return is_clear_off_map(world, slot, area);
    return is_clear_on_map(planes, world->bodies.traits[slot].blocked_by & planes->layers, area,
                           shifts);
}

static COBBLE_NOINLINE CROWD_TARGET cobble_status glide_instead(cobble_world *world, size_t slot,
                                                                cobble_move *result, double dx,
                                                                double dy) {
    return quad_glide(world, slot, result, dx, dy, world->planes.can_shift);
}

CROWD_INLINE cobble_status drift(cobble_world *world, size_t slot, cobble_move *result, double dx,
                                 double dy, bool shifts) {
    const cobble_quad amount = quad_subpixels(dx, dy);
    if (COBBLE_RARELY(quad_signs(quad_beyond(amount, COBBLE_LONGEST_DRIFT))))
        return quad_glide(world, slot, result, dx, dy, shifts);
    const quad_stride stride = quad_strides(world, slot, amount);
    const quad_outcome outcome = quad_unhindered(stride);
    const cobble_quad area = quad_area(quad_box(world, slot), stride, outcome.by);
    if (COBBLE_RARELY(!is_clear_of_tiles(world, slot, area, shifts)))
        return glide_instead(world, slot, result, dx, dy);
    if (COBBLE_RARELY(world->index.occupied))
        return cobble_finish_quads(world, slot, result, true, amount, area, outcome.by,
                                   outcome.remainder, outcome.hit);
    quad_record(&world->bodies, slot, outcome, 0, result);
    return COBBLE_OK;
}

/* A straight move stays inside the same area. False, with nothing done, if that is not clear. */
static CROWD_TARGET bool drift_straight(cobble_world *world, uint32_t slot, cobble_move *result,
                                        double dx, double dy) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    const cobble_quad amount = quad_subpixels(dx, dy);
    if (!(traits->flags & COBBLE_MAY_DRIFT) ||
        quad_signs(quad_beyond(amount, COBBLE_LONGEST_DRIFT)))
        return false;
    const quad_stride stride = quad_strides(world, slot, amount);
    const quad_outcome outcome = quad_unhindered(stride);
    const cobble_quad area = quad_area(quad_box(world, slot), stride, outcome.by);
    if (!is_clear_of_tiles(world, slot, area, false) ||
        !cobble_is_alone(&world->index, traits, area + cobble_load_quad(world->planes.corner)))
        return false;
    quad_record(&world->bodies, slot, outcome, 0, result);
    cobble_index_follow(world, slot);
    return true;
}

static COBBLE_NOINLINE CROWD_TARGET cobble_status move_otherwise(cobble_world *world,
                                                                 uint64_t handle,
                                                                 cobble_move *result, double dx,
                                                                 double dy) {
    const cobble_body body = {(uint32_t)handle, (uint32_t)(handle >> 32)};
    if (world->busy || !cobble_bodies_hold(&world->bodies, body) ||
        !(world->bodies.traits[body.index].flags & COBBLE_MAY_GLIDE))
        return move_in_scalars(world, body, dx, dy, result);
    const size_t slot = body.index;
    const unsigned flags = world->bodies.traits[slot].flags;
    /* A body that has lost its Y remainder is probably on the floor. */
    if ((flags & COBBLE_FOLLOWS_GROUND) && !world->bodies.motions[slot].remainder[1] &&
        cobble_stroll(world, slot, result, dx, dy))
        return COBBLE_OK;
    if (!(flags & COBBLE_MAY_DRIFT))
        return glide_instead(world, slot, result, dx, dy);
    return world->planes.can_shift ? drift(world, slot, result, dx, dy, true)
                                   : drift(world, slot, result, dx, dy, false);
}

/* `shifts` is a constant: true if a tile's sides are powers of two. */
CROWD_INLINE cobble_status move_in_quads(cobble_world *world, cobble_body body, double dx,
                                         double dy, cobble_move *result, bool shifts) {
    /* As one number the handle stays in its register. */
    uint64_t handle;
    memcpy(&handle, &body, sizeof handle);
    const size_t slot = (uint32_t)handle;
    if (COBBLE_RARELY(world->busy) || COBBLE_RARELY(slot >= world->bodies.slots) ||
        COBBLE_RARELY(world->bodies.traits[slot].generation != (uint32_t)(handle >> 32)) ||
        COBBLE_RARELY(!(world->bodies.traits[slot].flags & COBBLE_DRIFTS_FIRST)))
        return move_otherwise(world, handle, result, dx, dy);
    return drift(world, slot, result, dx, dy, shifts);
}

static CROWD_TARGET cobble_status move_by_shifts(cobble_world *world, cobble_body body, double dx,
                                                 double dy, cobble_move *result) {
    return move_in_quads(world, body, dx, dy, result, true);
}

static CROWD_TARGET cobble_status move_by_division(cobble_world *world, cobble_body body, double dx,
                                                   double dy, cobble_move *result) {
    return move_in_quads(world, body, dx, dy, result, false);
}

#endif

void cobble_choose_move(cobble_world *world) {
    world->move = move_in_scalars;
#ifdef COBBLE_HAS_CROWD_LANES
    if (world->def.instruction_set != COBBLE_PLAIN_C)
        world->move = world->planes.can_shift ? move_by_shifts : move_by_division;
#endif
}

cobble_status cobble_body_move(cobble_world *world, cobble_body body, double dx, double dy,
                               cobble_move *result) {
    return world->move(world, body, dx, dy, result);
}

cobble_status cobble_body_move_straight(cobble_world *world, cobble_body body, double dx, double dy,
                                        cobble_move *result) {
    COBBLE_TRY(cobble_check_move(world, body, dx, dy));
#ifdef COBBLE_HAS_CROWD_LANES
    if (world->def.instruction_set != COBBLE_PLAIN_C &&
        drift_straight(world, body.index, result, dx, dy))
        return COBBLE_OK;
#endif
    return cobble_move_by_rules(world, body.index, (cobble_vector){dx, dy},
                                &(cobble_move_options){.straight = true}, NULL, result);
}
