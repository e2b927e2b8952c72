/* What a body touches or would overlap where it stands, and the small changes that depend on it. */
#include "mover.h"

#include <math.h>

enum { LONGEST_UNSTICK = 1024, SLOPE_REACH = 4 };

static void give_answer(bool *answer, bool value) {
    if (answer)
        *answer = value;
}

typedef struct change_search {
    cobble_rect from, to;
} change_search;

static bool overlaps_after_offset(void *context, const cobble_blocker *blocker) {
    const change_search *change = context;
    if (!cobble_blocker_touches(blocker, change->to))
        return false;
    if (!blocker->one_way)
        return true;
    cobble_way way = cobble_way_through(blocker->one_way);
    int axis = cobble_way_axis(way);
    int32_t inward = (change->to.low[axis] - change->from.low[axis]) * cobble_way_sign(way);
    return inward > 0 &&
           !cobble_blocker_touches(blocker, cobble_rect_stepped(change->to, way, -inward));
}

static int32_t round_outward(double value) {
    return (int32_t)value + (value > (int32_t)value) - (value < (int32_t)value);
}

cobble_status cobble_body_collide(cobble_world *world, cobble_body body, double dx, double dy,
                                  cobble_layers layers, bool *collides) {
    COBBLE_TRY(cobble_check_body(world, body));
    COBBLE_TRY(cobble_check_amounts(world, dx, dy));
    COBBLE_TRY(cobble_check_layers(world, layers, "layers"));
    const cobble_body_traits *traits = &world->bodies.traits[body.index];
    cobble_mover mover;
    cobble_mover_init(&mover, world, layers ? layers : traits->blocked_by, body.index);
    cobble_rect box = cobble_slot_collider(&world->bodies, body.index);
    change_search change = {box, cobble_rect_shifted(box, round_outward(dx), round_outward(dy))};
    give_answer(collides, traits->size[0] && cobble_mover_visit(&mover, change.to,
                                                                overlaps_after_offset, &change));
    return COBBLE_OK;
}

cobble_status cobble_body_on_floor(cobble_world *world, cobble_body body, bool *on_floor) {
    COBBLE_TRY(cobble_check_body(world, body));
    cobble_mover mover;
    cobble_rect box = cobble_mover_of_body(&mover, world, body.index);
    give_answer(on_floor, cobble_refused(&mover, box, COBBLE_GO_DOWN));
    return COBBLE_OK;
}

cobble_status cobble_body_drop(cobble_world *world, cobble_body body, bool *dropped) {
    COBBLE_TRY(cobble_check_change(world, body));
    cobble_mover mover;
    cobble_rect box = cobble_mover_of_body(&mover, world, body.index);
    bool is_held = cobble_refused(&mover, box, COBBLE_GO_DOWN);
    mover.ignores_one_ways = true;
    bool drops = is_held && !cobble_refused(&mover, box, COBBLE_GO_DOWN);
    if (drops) {
        world->bodies.positions[body.index].y++;
        world->bodies.motions[body.index].last[0] = 0;
        world->bodies.motions[body.index].last[1] = 1;
        cobble_index_follow(world, body.index);
    }
    give_answer(dropped, drops);
    return COBBLE_OK;
}

static bool shape_has_on_axis(const cobble_shape *shape, int axis, int32_t along, int32_t across) {
    return along >= 0 && along < shape->size[axis] &&
           cobble_shape_first(shape, axis, along, across, across + 1) == across;
}

/* The surface pixel on the line at `across` that joins the one at `near`, or -1 if none does. */
static int32_t surface_beside(const cobble_shape *shape, cobble_way way, int32_t across,
                              int32_t near) {
    int axis = cobble_way_axis(way);
    int32_t inward = cobble_way_sign(way);
    if (across < 0 || across >= shape->size[!axis])
        return -1;
    while (shape_has_on_axis(shape, axis, near, across) &&
           shape_has_on_axis(shape, axis, near - inward, across))
        near -= inward;
    for (; near >= 0 && near < shape->size[axis]; near += inward)
        if (shape_has_on_axis(shape, axis, near, across))
            return near;
    return -1;
}

/* The rise of a shape's surface over the few pixels on each side of one of its pixels. */
static double slope_at(const cobble_blocker *blocker, cobble_way way, cobble_point pixel) {
    int axis = cobble_way_axis(way);
    const int32_t at[2] = {pixel.x - blocker->origin[0], pixel.y - blocker->origin[1]};
    int32_t depths[2 * SLOPE_REACH + 1], ends[2] = {SLOPE_REACH, SLOPE_REACH};
    depths[SLOPE_REACH] = surface_beside(blocker->shape, way, at[!axis], at[axis]);
    for (int32_t side = 0; side < 2; side++) {
        for (int32_t i = SLOPE_REACH + 2 * side - 1; i >= 0 && i <= 2 * SLOPE_REACH;
             i += 2 * side - 1) {
            depths[i] = surface_beside(blocker->shape, way, at[!axis] + i - SLOPE_REACH,
                                       depths[ends[side]]);
            if (depths[i] < 0)
                break;
            ends[side] = i;
        }
    }
    /* A run of 4 or 8 measures the usual slopes of 1/2 and 1/4 exactly. */
    while (ends[1] - ends[0] > 4 && (ends[1] - ends[0]) % 4) {
        if (ends[0] + ends[1] > 2 * SLOPE_REACH)
            ends[1]--;
        else
            ends[0]++;
    }
    return ends[0] == ends[1] ? 0
                              : (double)(depths[ends[1]] - depths[ends[0]]) / (ends[1] - ends[0]);
}

cobble_status cobble_body_contact(cobble_world *world, cobble_body body, cobble_side side,
                                  cobble_contact *contact) {
    COBBLE_TRY(cobble_check_body(world, body));
    COBBLE_TRY(cobble_check_side(world, side, "side"));
    if (side == COBBLE_NO_SIDE)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "a contact needs a side");
    cobble_way way = cobble_way_reversed(cobble_way_through(side));
    cobble_mover mover;
    cobble_rect box = cobble_mover_of_body(&mover, world, body.index);
    cobble_blocker blocker = cobble_refuser(&mover, box, way);
    cobble_contact found = {0};
    if (blocker.kind)
        found.hit = cobble_blocker_met(world, &blocker, box, way);
    if (blocker.shape)
        found.slope = slope_at(&blocker, way, found.hit.pixel);
    if (blocker.kind == COBBLE_HIT_BODY) {
        const int32_t *last = world->bodies.motions[blocker.id].last;
        found.motion = (cobble_point){last[0], last[1]};
    }
    if (contact)
        *contact = found;
    return COBBLE_OK;
}

/* Splits a box at the old one's side that faces that way: what lies beyond, and the rest. */
static void split_at_side(cobble_rect box, cobble_rect old, cobble_way way, cobble_rect *beyond,
                          cobble_rect *rest) {
    int axis = cobble_way_axis(way);
    int32_t edge =
        cobble_clamp(way & 1 ? old.low[axis] : old.high[axis], box.low[axis], box.high[axis]);
    *beyond = *rest = box;
    (way & 1 ? beyond : rest)->high[axis] = edge;
    (way & 1 ? rest : beyond)->low[axis] = edge;
}

static bool touches_if_any(const cobble_blocker *blocker, cobble_rect area) {
    return !cobble_rect_empty(area) && cobble_blocker_touches(blocker, area);
}

static bool refuses_growth(void *context, const cobble_blocker *blocker) {
    const change_search *change = context;
    if (cobble_rect_empty(change->from))
        return !blocker->one_way && cobble_blocker_touches(blocker, change->to);
    for (cobble_way way = COBBLE_GO_RIGHT; way <= COBBLE_GO_UP; way++) {
        cobble_rect beyond, rest;
        split_at_side(change->to, change->from, way, &beyond, &rest);
        bool counts = !blocker->one_way ||
                      (way == cobble_way_through(blocker->one_way) &&
                       !touches_if_any(blocker, rest) && !touches_if_any(blocker, change->from));
        if (counts && touches_if_any(blocker, beyond))
            return true;
    }
    return false;
}

cobble_status cobble_body_set_collider(cobble_world *world, cobble_body body, cobble_box collider,
                                       bool *fits) {
    COBBLE_TRY(cobble_check_change(world, body));
    COBBLE_TRY(cobble_check_collider(world, collider));
    cobble_mover mover;
    cobble_mover_init(&mover, world, world->bodies.traits[body.index].blocked_by, body.index);
    cobble_point at = world->bodies.positions[body.index];
    change_search change = {
        cobble_slot_collider(&world->bodies, body.index),
        cobble_rect_of(at.x + collider.x, at.y + collider.y, collider.width, collider.height)};
    bool has_room =
        !collider.width || !cobble_mover_visit(&mover, change.to, refuses_growth, &change);
    if (has_room && !cobble_slot_resize(world, body.index, collider))
        return cobble_out_of_memory(world);
    give_answer(fits, has_room);
    return COBBLE_OK;
}

typedef struct free_place_search {
    cobble_rect box;
    cobble_way way;
    int32_t skip;
} free_place_search;

static bool find_skip(void *context, const cobble_blocker *blocker) {
    free_place_search *search = context;
    if (blocker->one_way || !cobble_blocker_touches(blocker, search->box))
        return false;
    search->skip = blocker->shape ? 1
                                  : -cobble_gap(&search->box, cobble_way_reversed(search->way),
                                                &blocker->bounds);
    return true;
}

/* The least number of pixels that way, up to the limit, that frees the box; or else -1. */
static int32_t free_along_row(const cobble_mover *mover, cobble_rect box, cobble_way way,
                              int32_t limit) {
    free_place_search search = {.way = way};
    limit = cobble_min(limit, cobble_room(mover, &box, way));
    for (int32_t by = 0; by <= limit; by += search.skip) {
        search.box = cobble_rect_stepped(box, way, by);
        if (!cobble_mover_visit(mover, search.box, find_skip, &search))
            return by;
    }
    return -1;
}

cobble_status cobble_body_unstick(cobble_world *world, cobble_body body, int32_t max_distance,
                                  bool *is_free) {
    COBBLE_TRY(cobble_check_change(world, body));
    COBBLE_TRY(cobble_check_range(world, "max_distance", max_distance, 0, LONGEST_UNSTICK));
    cobble_mover mover;
    cobble_rect box = cobble_mover_of_body(&mover, world, body.index);
    int32_t best_squared = max_distance * max_distance;
    cobble_point best = {0, 0};
    bool found = false;
    /* Rows go 0, -1, 1, -2..., so that a near place soon cuts the search short. */
    for (int32_t dy = 0; dy * dy <= best_squared; dy = dy < 0 ? -dy : -dy - 1) {
        cobble_rect row = cobble_rect_shifted(box, 0, dy);
        for (int right = 0; right < 2 && cobble_rect_holds(mover.range, row); right++) {
            int32_t limit = (int32_t)sqrt(best_squared - dy * dy);
            int32_t dx = free_along_row(&mover, row, cobble_way_along(COBBLE_X, !right), limit);
            if (dx >= 0 && (!found || dx * dx + dy * dy < best_squared || dy < best.y)) {
                best = (cobble_point){right ? dx : -dx, dy};
                best_squared = dx * dx + dy * dy;
                found = true;
            }
        }
    }
    cobble_point at = world->bodies.positions[body.index];
    if (best.x || best.y)
        cobble_slot_place(world, body.index, (cobble_point){at.x + best.x, at.y + best.y});
    give_answer(is_free, found);
    return COBBLE_OK;
}
