#include "glide.h"

#include "walk.h"

static cobble_rect from_corner(const cobble_planes *planes, cobble_rect area) {
    return cobble_rect_shifted(area, -planes->axes[COBBLE_X].origin,
                               -planes->axes[COBBLE_Y].origin);
}

int32_t cobble_level_steps(const cobble_planes *planes, const cobble_body_traits *traits,
                           cobble_rect box, int32_t backward) {
    const cobble_map_axis *along = &planes->axes[COBBLE_X];
    int32_t height = cobble_max(traits->size[1], traits->climb);
    uint32_t layers = traits->blocked_by & planes->layers;
    if (!layers || !traits->size[0])
        return INT32_MAX;
    if (!planes->allows_glides ||
        !cobble_rect_holds(
            cobble_map_rect(planes),
            (cobble_rect){{box.low[0], box.high[1] - height}, {box.high[0], box.high[1] + 1}}))
        return 0;
    box = from_corner(planes, box);
    int32_t feet = box.high[1],
            front = cobble_front_of(box.low[0], box.high[0], along->mirror, backward);
    int32_t cell = cobble_cell_of(along, front - traits->size[0]);
    uint64_t uneven =
        cobble_merge_lines(planes, layers, COBBLE_X, cell, feet - height, feet - 1, false, false) >>
        (cell & 3) * 2;
    if (traits->snap) {
        uint64_t floor = cobble_plane_window(planes, layers, COBBLE_X,
                                             cobble_cell_of(&planes->axes[COBBLE_Y], feet), cell);
        uneven |= floor ^ COBBLE_EVERY_CELL * (floor & COBBLE_CELL_WHOLE);
    }
    return (cell + cobble_first_filled(uneven) / 2) * along->side - front;
}

bool cobble_may_detour(const cobble_world *world, uint32_t slot, const int32_t amounts[2],
                       int32_t by_x, bool hit_x, bool hit_y) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    if (traits->nudge &&
        (traits->flags & COBBLE_TOP_DOWN ? hit_x || hit_y : hit_y && amounts[1] < 0))
        return true;
    if (!(traits->flags & COBBLE_FOLLOWS_GROUND) || !(by_x | hit_x))
        return false;
    int32_t backward = amounts[0] >> 31;
    return hit_x ||
           cobble_level_steps(&world->planes, traits, cobble_slot_collider(&world->bodies, slot),
                              backward) < COBBLE_FACING(by_x, backward);
}

/*
 * Shortens plain steps that bodies refuse. False if the tiles must then be asked again, or if
 * bodies that were not listed could shorten them further.
 */
static bool stop_at_bodies(const cobble_world *world, uint32_t slot, const int32_t amounts[2],
                           const cobble_neighbours *near, bool has_no_tiles,
                           cobble_outcome outcomes[2]) {
    cobble_rect box = cobble_slot_collider(&world->bodies, slot);
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        cobble_stride stride =
            cobble_stride_of(amounts[axis], world->bodies.motions[slot].remainder[axis]);
        int32_t by = outcomes[axis].by;
        int32_t free = outcomes[axis].hit ? COBBLE_FACING(by, stride.backward) : stride.reach;
        for (int i = 0; i < near->count; i++) {
            cobble_blocker body = cobble_body_blocker(world, near->slots[i]);
            if (world->bodies.traits[body.id].size[0])
                free = cobble_steps_before(&body, &box, cobble_stride_way(stride, axis), free);
        }
        outcomes[axis] = cobble_outcome_of(stride, free);
        if ((axis == COBBLE_X && outcomes[axis].by != by && !has_no_tiles) ||
            (free && near->count == COBBLE_FEW_NEIGHBOURS))
            return false;
        box = cobble_rect_shifted(box, outcomes[axis].by, 0);
    }
    return true;
}

cobble_status cobble_finish_glide(cobble_world *world, uint32_t slot, const int32_t amounts[2],
                                  const cobble_rect *area, bool has_no_tiles,
                                  cobble_outcome outcomes[2], cobble_move *result) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    cobble_neighbours near;
    near.count = 0;
    if (traits->size[0] && (traits->blocked_by & world->index.occupied))
        cobble_index_neighbours(&world->index, traits->blocked_by, slot, area, &near);
    if (traits->flags & COBBLE_HAS_DETOURS
            ? near.count || cobble_may_detour(world, slot, amounts, outcomes[0].by, outcomes[0].hit,
                                              outcomes[1].hit)
            : near.count && !stop_at_bodies(world, slot, amounts, &near, has_no_tiles, outcomes))
        return cobble_move_subpixels(world, slot, amounts[0], amounts[1], result);
    cobble_record_move(&world->bodies, slot, outcomes[0], outcomes[1], result);
    cobble_index_follow(world, slot);
    return COBBLE_OK;
}

/* The layers of tiles that a glide could meet. */
static uint32_t layers_in_reach(const cobble_world *world, const cobble_body_traits *traits,
                                cobble_rect box) {
    const int32_t far = COBBLE_LONGEST_GLIDE + 2;
    bool is_near =
        world->def.walled ||
        cobble_rects_overlap(cobble_rect_grown(cobble_map_rect(&world->planes), far, far), box);
    return traits->size[0] && is_near ? traits->blocked_by & world->planes.layers : 0;
}

cobble_status cobble_glide(cobble_world *world, uint32_t slot, double dx, double dy,
                           cobble_move *result) {
    const cobble_planes *planes = &world->planes;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    const cobble_point at = world->bodies.positions[slot];
    const cobble_rect start = cobble_slot_collider(&world->bodies, slot);
    const uint32_t layers = layers_in_reach(world, traits, start);
    if (!(fabs(dx) + fabs(dy) <= COBBLE_LONGEST_GLIDE) || cobble_nears_limit(at.x, at.y) ||
        (layers && !(planes->allows_glides && cobble_rect_holds(cobble_map_rect(planes), start))))
        return cobble_move_slowly(world, slot, dx, dy, result);
    const int32_t amounts[2] = {(int32_t)cobble_subpixels(dx), (int32_t)cobble_subpixels(dy)};
    cobble_rect box = from_corner(planes, start), area;
    cobble_outcome outcomes[2];
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        cobble_stride stride =
            cobble_stride_of(amounts[axis], world->bodies.motions[slot].remainder[axis]);
        int32_t front = cobble_front_of(box.low[axis], box.high[axis], planes->axes[axis].mirror,
                                        amounts[axis]);
        cobble_clearance ahead = {stride.reach, 0};
        if (layers)
            ahead = cobble_clearance_ahead(planes, layers, axis, front, box.low[!axis],
                                           box.high[!axis] - 1, false, false);
        cobble_outcome outcome = outcomes[axis] = cobble_outcome_of(stride, ahead.free);
        if (cobble_doubt_of(outcome.hit, ahead.free, ahead.bit) < 0)
            return cobble_move_slowly(world, slot, dx, dy, result);
        box = cobble_rect_shifted(box, outcome.by, 0);
        area.low[axis] = start.low[axis] + cobble_spread(stride, outcome.by, 0);
        area.high[axis] = start.high[axis] + cobble_spread(stride, outcome.by, -1);
    }
    if (!world->index.occupied && !(traits->flags & COBBLE_HAS_DETOURS)) {
        cobble_record_move(&world->bodies, slot, outcomes[0], outcomes[1], result);
        return COBBLE_OK;
    }
    /* A ledge may be above the head of a body that climbs more than its height. */
    area.low[COBBLE_Y] -= traits->climb;
    return cobble_finish_glide(world, slot, amounts, &area, !layers, outcomes, result);
}
