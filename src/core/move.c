#include "glide.h"
#include "walk.h"

static void walk_both_axes(cobble_walker *walker, const cobble_stride strides[2], bool hit[2],
                           cobble_move_report *report) {
    const cobble_body_traits *traits = walker->traits;
    if ((traits->flags & COBBLE_HAS_DETOURS) && strides[0].reach <= 32 && strides[1].reach <= 32) {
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

cobble_status cobble_move_by_rules(cobble_world *world, uint32_t slot, cobble_vector amount,
                                   const cobble_move_options *options, cobble_move_report *report,
                                   cobble_move *result) {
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
    const cobble_stride strides[2] = {cobble_long_stride(walker.amounts[0], remainder[0]),
                                      cobble_long_stride(walker.amounts[1], remainder[1])};
    cobble_rect start = walker.box;
    bool hit[2] = {false, false};
    world->busy++;
    (options && options->straight ? walk_straight : walk_both_axes)(&walker, strides, hit, report);
    world->busy--;
    if (walker.mover.cancelled)
        return cobble_fail(world, COBBLE_CANCELLED, "the filter cancelled the move");
    if (walker.trail)
        COBBLE_TRY(cobble_trail_finish(&trail, &report->passed));
    cobble_outcome outcomes[2];
    for (int axis = 0; axis < 2; axis++)
        outcomes[axis] =
            (cobble_outcome){walker.box.low[axis] - start.low[axis],
                             cobble_remainder_after(strides[axis], hit[axis]), -hit[axis]};
    cobble_record_move(&world->bodies, slot, outcomes[0], outcomes[1], result);
    cobble_index_follow(world, slot);
    return COBBLE_OK;
}

cobble_status cobble_move_slowly(cobble_world *world, uint32_t slot, double dx, double dy,
                                 cobble_move *result) {
    COBBLE_TRY(cobble_check_amounts(world, dx, dy));
    return cobble_move_by_rules(world, slot, (cobble_vector){dx, dy}, NULL, NULL, result);
}

cobble_status cobble_body_move_with(cobble_world *world, cobble_body body, double dx, double dy,
                                    const cobble_move_options *options,
                                    cobble_move_report *report) {
    const cobble_move_options chosen = options ? *options : (cobble_move_options){0};
    cobble_move_report made = {0};
    COBBLE_TRY(cobble_check_move(world, body, dx, dy));
    COBBLE_TRY(cobble_check_layers(world, chosen.passed, "passed"));
    COBBLE_TRY(cobble_move_by_rules(world, body.index, (cobble_vector){dx, dy}, &chosen, &made,
                                    &made.move));
    if (report)
        *report = made;
    return COBBLE_OK;
}
