#include "glide.h"
#include "walk.h"

/* What a move did on one axis. */
typedef struct axis_outcome {
    int32_t by;
    bool hit;
} axis_outcome;

COBBLE_INLINE void finish_move(cobble_world *world, uint32_t slot, const cobble_stride strides[2],
                               const axis_outcome outcomes[2], cobble_move *result) {
    cobble_point start = world->bodies.positions[slot];
    for (int axis = 0; axis < 2; axis++)
        world->bodies.motions[slot].remainder[axis] =
            strides[axis].remainder & (outcomes[axis].hit - 1);
    if (result)
        *result = (cobble_move){start.x + outcomes[0].by, start.y + outcomes[1].by, outcomes[0].hit,
                                outcomes[1].hit};
    cobble_slot_shift(world, slot, outcomes[0].by, outcomes[1].by);
}

static void walk_both_axes(cobble_walker *walker, const cobble_stride strides[2], bool hit[2],
                           cobble_move_report *report) {
    const cobble_body_traits *traits = walker->traits;
    if (strides[0].reach <= 32 && strides[1].reach <= 32) {
        cobble_rect area = cobble_rect_around(
            walker->box,
            cobble_rect_shifted(walker->box, COBBLE_FACING(strides[0].reach, strides[0].backward),
                                COBBLE_FACING(strides[1].reach, strides[1].backward)));
        int32_t ground = cobble_max(traits->climb, traits->snap);
        cobble_mover_gather(
            &walker->mover,
            cobble_rect_grown(area, traits->nudge, ground ? ground + 1 + strides[0].reach : 0));
    }
    for (int axis = 0; axis < 2; axis++) {
        hit[axis] = cobble_walk(walker, axis, strides[axis]);
        if (report && hit[axis])
            *(axis ? &report->hit_y : &report->hit_x) =
                cobble_refusal(&walker->mover, walker->box, cobble_stride_way(strides[axis], axis));
    }
}

static void walk_straight(cobble_walker *walker, const cobble_stride strides[2], bool hit[2],
                          cobble_move_report *report) {
    cobble_path path = cobble_path_of(COBBLE_FACING(strides[0].steps, strides[0].backward),
                                      COBBLE_FACING(strides[1].steps, strides[1].backward));
    cobble_cast cast = {&walker->mover, path, walker->box, cobble_path_end(&path)};
    cobble_cast_run(&cast);
    if (walker->trail)
        cobble_trail_add(walker->trail, &cast);
    walker->box = cobble_box_on_path(&path, walker->box, cast.stop);
    hit[cast.stop.axis] = cobble_cast_stopped(&cast);
    if (report)
        *(cast.stop.axis ? &report->hit_y : &report->hit_x) = cobble_cast_hit(&cast);
}

/* Any move, by the full rules. The options and the report are both given or both NULL. */
static cobble_status move_by_rules(cobble_world *world, uint32_t slot, cobble_vector amount,
                                   bool straight, const cobble_move_options *options,
                                   cobble_move_report *report, cobble_move *result) {
    cobble_walker walker;
    cobble_trail trail;
    walker.traits = &world->bodies.traits[slot];
    walker.amounts[0] = cobble_subpixels(amount.x);
    walker.amounts[1] = cobble_subpixels(amount.y);
    walker.box = cobble_mover_of_body(&walker.mover, world, slot);
    walker.mover.options = options && options->filter ? options : NULL;
    walker.trail = options && options->passed && walker.traits->size[0] ? &trail : NULL;
    if (walker.trail)
        COBBLE_TRY(cobble_trail_begin(&trail, world, slot, options->passed));

    const int32_t *remainder = world->bodies.motions[slot].remainder;
    const cobble_stride strides[2] = {cobble_stride_of(walker.amounts[0], remainder[0]),
                                      cobble_stride_of(walker.amounts[1], remainder[1])};
    cobble_rect start = walker.box;
    bool hit[2] = {false, false};
    world->busy++;
    (straight ? walk_straight : walk_both_axes)(&walker, strides, hit, report);
    world->busy--;
    if (walker.mover.cancelled)
        return cobble_fail(world, COBBLE_CANCELLED, "the filter cancelled the move");
    if (walker.trail)
        COBBLE_TRY(cobble_trail_finish(&trail, &report->passed));
    const axis_outcome outcomes[2] = {{walker.box.low[0] - start.low[0], hit[0]},
                                      {walker.box.low[1] - start.low[1], hit[1]}};
    finish_move(world, slot, strides, outcomes, result);
    return COBBLE_OK;
}

static cobble_status check_move(cobble_world *world, cobble_body body, double dx, double dy) {
    COBBLE_TRY(cobble_check_change(world, body));
    return cobble_check_amounts(world, dx, dy);
}

COBBLE_INLINE bool glide_axis(const cobble_planes *planes, uint32_t layers, cobble_rect box,
                              int axis, cobble_stride stride, axis_outcome *outcome) {
    cobble_outlook outlook = cobble_look_ahead(planes, layers, box, axis, stride.backward);
    int32_t free = cobble_max(outlook.steps, 0);
    outcome->hit = free < stride.reach;
    outcome->by = COBBLE_FACING(cobble_min(free, stride.steps), stride.backward);
    return outlook.is_certain | !outcome->hit;
}

/* Makes the move if the bit planes prove it to be plain steps among whole tiles. */
COBBLE_INLINE bool glide(cobble_world *world, uint32_t slot, double dx, double dy,
                         cobble_move *result) {
    const cobble_planes *planes = &world->planes;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    const int32_t *remainder = world->bodies.motions[slot].remainder;
    cobble_rect box = cobble_slot_collider(&world->bodies, slot);
    if (!traits->size[0] || !cobble_rect_holds(cobble_map_rect(planes), box) ||
        !(traits->blocked_by & planes->layers))
        return false;
    const cobble_stride strides[2] = {cobble_stride_of(cobble_subpixels(dx), remainder[0]),
                                      cobble_stride_of(cobble_subpixels(dy), remainder[1])};
    axis_outcome outcomes[2];
    if (!glide_axis(planes, traits->blocked_by, box, COBBLE_X, strides[0], &outcomes[0]) ||
        !glide_axis(planes, traits->blocked_by, cobble_rect_shifted(box, outcomes[0].by, 0),
                    COBBLE_Y, strides[1], &outcomes[1]))
        return false;
    if (traits->nudge && (traits->top_down ? outcomes[0].hit | outcomes[1].hit
                                           : outcomes[1].hit && strides[1].backward))
        return false;
    if (cobble_follows_ground(traits) && strides[0].reach &&
        cobble_level_steps(planes, traits->blocked_by, traits, box,
                           cobble_stride_way(strides[0], COBBLE_X)) < strides[0].reach)
        return false;
    cobble_rect area =
        cobble_rect_around(box, cobble_rect_shifted(box, outcomes[0].by, outcomes[1].by));
    if (!cobble_no_body_in(world, traits->blocked_by, slot,
                           cobble_rect_grown(area, 1, 1 + traits->climb)))
        return false;
    cobble_point at = world->bodies.positions[slot];
    if (!cobble_rect_holds((cobble_rect){{-(1 << 28) + 32768, -(1 << 28) + 32768},
                                         {(1 << 28) - 32768, (1 << 28) - 32768}},
                           cobble_rect_of(at.x, at.y, 1, 1)))
        return false;
    finish_move(world, slot, strides, outcomes, result);
    return true;
}

cobble_status cobble_body_move(cobble_world *world, cobble_body body, double dx, double dy,
                               cobble_move *result) {
    COBBLE_TRY(check_move(world, body, dx, dy));
    if (glide(world, body.index, dx, dy, result))
        return COBBLE_OK;
    return move_by_rules(world, body.index, (cobble_vector){dx, dy}, false, NULL, NULL, result);
}

cobble_status cobble_body_move_many(cobble_world *world, const cobble_body *bodies,
                                    const cobble_vector *amounts, size_t count,
                                    cobble_move *results) {
    COBBLE_TRY(cobble_check_idle(world));
    if (count) {
        COBBLE_TRY(cobble_check_given(world, bodies, "bodies"));
        COBBLE_TRY(cobble_check_given(world, amounts, "amounts"));
    }
    for (size_t i = 0; i < count; i++)
        COBBLE_TRY(check_move(world, bodies[i], amounts[i].x, amounts[i].y));
    for (size_t i = 0; i < count; i++)
        cobble_body_move(world, bodies[i], amounts[i].x, amounts[i].y,
                         results ? &results[i] : NULL);
    return COBBLE_OK;
}

cobble_status cobble_body_move_straight(cobble_world *world, cobble_body body, double dx, double dy,
                                        cobble_move *result) {
    COBBLE_TRY(check_move(world, body, dx, dy));
    return move_by_rules(world, body.index, (cobble_vector){dx, dy}, true, NULL, NULL, result);
}

cobble_status cobble_body_move_with(cobble_world *world, cobble_body body, double dx, double dy,
                                    const cobble_move_options *options,
                                    cobble_move_report *report) {
    const cobble_move_options chosen = options ? *options : (cobble_move_options){0};
    cobble_move_report made = {0};
    COBBLE_TRY(check_move(world, body, dx, dy));
    COBBLE_TRY(cobble_check_layers(world, chosen.passed, "passed"));
    COBBLE_TRY(move_by_rules(world, body.index, (cobble_vector){dx, dy}, chosen.straight, &chosen,
                             &made, &made.move));
    if (report)
        *report = made;
    return COBBLE_OK;
}
