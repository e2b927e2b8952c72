#include "chain.h"
#include "findings.h"

static bool begin_push(cobble_world *world) {
    if (!world->pushing)
        world->pushing = cobble_allocate(world, sizeof *world->pushing);
    cobble_pushing *pushing = world->pushing;
    size_t slots = world->bodies.slots;
    if (!pushing || !COBBLE_RESERVE(world, pushing->marks, slots) ||
        !COBBLE_RESERVE(world, pushing->touched, slots))
        return false;
    while (pushing->marks.count < slots)
        pushing->marks.items[pushing->marks.count++] = (cobble_push_mark){0};
    pushing->world = world;
    pushing->call++;
    pushing->touched.count = 0;
    pushing->out_of_memory = false;
    return cobble_index_ask_for(world, COBBLE_ALL_LAYERS);
}

typedef struct repeat_search {
    const cobble_pushing *pushing;
    cobble_steady *steady;
} repeat_search;

static bool limit_repeats_by_body(void *context, uint32_t slot) {
    const repeat_search *search = context;
    const cobble_pushing *pushing = search->pushing;
    const cobble_push_mark *mark = &pushing->marks.items[slot];
    cobble_point now = pushing->world->bodies.positions[slot];
    bool moves_along = mark->round == pushing->round &&
                       (mark->round_start.x != now.x || mark->round_start.y != now.y);
    cobble_blocker body = cobble_body_blocker(pushing->world, slot);
    return !moves_along && cobble_limit_steady(search->steady, &body);
}

/*
 * After a round in which a group simply moved as one, moves it on for as long as nothing around
 * it changes, so that a long push does not cost by the pixel. Returns the rounds so saved.
 */
static int32_t repeat_round(cobble_pushing *pushing, cobble_way way, int32_t most) {
    cobble_world *world = pushing->world;
    cobble_steady search = {.way = way, .steps = most + 1};
    for (size_t i = 0; i < pushing->steps.count && search.steps > 1; i++) {
        cobble_mover mover;
        cobble_rect box = cobble_mover_of_body(&mover, world, pushing->steps.items[i].slot);
        search.box = cobble_rect_stepped(box, way, -1);
        search.steps = cobble_min(search.steps, cobble_room(&mover, &search.box, way));
        cobble_rect area = cobble_rect_grown(
            cobble_rect_around(search.box, cobble_rect_stepped(search.box, way, search.steps)), 1,
            1);
        mover.body_layers = 0;
        if (!cobble_mover_visit(&mover, area, cobble_limit_steady, &search))
            cobble_index_search(&world->index, COBBLE_ALL_LAYERS, area, limit_repeats_by_body,
                                &(repeat_search){pushing, &search});
    }
    for (size_t i = 0; i < pushing->steps.count && search.steps > 1; i++)
        cobble_push_shift(world, pushing->steps.items[i].slot, way, search.steps - 1);
    return search.steps - 1;
}

/* Says whether the axis is hit. */
static bool push_axis(cobble_pushing *pushing, uint32_t slot, cobble_push_role role, int axis,
                      cobble_stride stride) {
    cobble_way way = cobble_stride_way(stride, axis);
    int32_t horizon = COBBLE_FIRST_HORIZON;
    for (int32_t left = stride.steps; left > 0;) {
        if (!cobble_push_round(pushing, slot, way, role))
            return true;
        for (size_t i = 0; i < pushing->crushed.count; i++)
            cobble_push_mark_of(pushing, pushing->crushed.items[i])->is_crushed = true;
        if (--left && pushing->is_uniform) {
            int32_t saved = repeat_round(pushing, way, cobble_min(left, horizon));
            horizon = cobble_next_horizon(horizon, saved);
            left -= saved;
        }
    }
    if (stride.reach == stride.steps)
        return false;
    if (role == COBBLE_PUSHER) {
        cobble_mover mover;
        cobble_rect box = cobble_mover_of_body(&mover, pushing->world, slot);
        return cobble_room(&mover, &box, way) == 0;
    }
    bool could_go_on = cobble_push_round(pushing, slot, way, role);
    cobble_undo_steps(pushing, 0);
    return !could_go_on;
}

static cobble_status list_crushed(cobble_pushing *pushing, uint32_t mover,
                                  cobble_body_list *crushed) {
    cobble_world *world = pushing->world;
    cobble_findings_clear(&world->queried);
    for (size_t i = 0; i < pushing->touched.count; i++) {
        uint32_t slot = pushing->touched.items[i];
        if (pushing->marks.items[slot].is_crushed && slot != mover &&
            !cobble_findings_add_body(world, slot))
            return cobble_out_of_memory(world);
    }
    return cobble_findings_list_bodies(world, crushed);
}

/* Records each body's motion, or else puts it back. */
static void end_push(cobble_pushing *pushing, uint32_t mover, bool keeps) {
    cobble_world *world = pushing->world;
    for (size_t i = 0; i < pushing->touched.count; i++) {
        uint32_t slot = pushing->touched.items[i];
        cobble_point start = pushing->marks.items[slot].call_start;
        cobble_point *now = &world->bodies.positions[slot];
        if (!keeps) {
            *now = start;
            cobble_index_update(world, slot);
        } else if (slot == mover || now->x != start.x || now->y != start.y) {
            world->bodies.motions[slot].last[0] = now->x - start.x;
            world->bodies.motions[slot].last[1] = now->y - start.y;
        }
    }
}

static cobble_status push_body(cobble_world *world, cobble_body body, cobble_vector amount,
                               cobble_push_role role, cobble_body_list *crushed,
                               cobble_move *result) {
    COBBLE_TRY(cobble_check_move(world, body, amount.x, amount.y));
    if (!begin_push(world))
        return cobble_out_of_memory(world);
    cobble_pushing *pushing = world->pushing;
    int32_t *remainder = world->bodies.motions[body.index].remainder;
    cobble_stride strides[2];
    bool hit[2];
    pushing->amounts[0] = cobble_subpixels(amount.x);
    pushing->amounts[1] = cobble_subpixels(amount.y);
    cobble_push_mark_of(pushing, body.index);
    for (int axis = 0; axis < 2; axis++) {
        strides[axis] = cobble_long_stride(pushing->amounts[axis], remainder[axis]);
        hit[axis] = push_axis(pushing, body.index, role, axis, strides[axis]);
    }
    cobble_status status = pushing->out_of_memory ? cobble_out_of_memory(world)
                           : crushed              ? list_crushed(pushing, body.index, crushed)
                                                  : COBBLE_OK;
    end_push(pushing, body.index, status == COBBLE_OK);
    COBBLE_TRY(status);
    for (int axis = 0; axis < 2; axis++)
        remainder[axis] = cobble_remainder_after(strides[axis], hit[axis]);
    cobble_point end = world->bodies.positions[body.index];
    if (result)
        *result = (cobble_move){end.x, end.y, hit[0], hit[1]};
    return COBBLE_OK;
}

cobble_status cobble_body_push(cobble_world *world, cobble_body body, double dx, double dy,
                               cobble_body_list *crushed) {
    return push_body(world, body, (cobble_vector){dx, dy}, COBBLE_PUSHER, crushed, NULL);
}

cobble_status cobble_body_shove(cobble_world *world, cobble_body body, double dx, double dy,
                                cobble_move *result) {
    return push_body(world, body, (cobble_vector){dx, dy}, COBBLE_SHOVER, NULL, result);
}
