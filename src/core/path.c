#include "path.h"

/* A two-way shape refuses a single pixel just where it is filled. */
static cobble_progress pixel_meets_shape(const cobble_path *path, cobble_rect pixel,
                                         const cobble_blocker *blocker, cobble_progress at,
                                         cobble_progress limit) {
    const cobble_shape *shape = blocker->shape;
    int32_t x_sign = cobble_way_sign(path->way[0]), y_sign = cobble_way_sign(path->way[1]);
    int32_t x = pixel.low[0] - blocker->origin[0], y = pixel.low[1] - blocker->origin[1];
    int64_t lag = cobble_x_lag(path, at.done[0] + 1, at.done[1] + 1);
    for (int64_t left = cobble_progress_steps(limit) - cobble_progress_steps(at); left > 0;
         left--) {
        int64_t is_x = lag >> 63;
        x += x_sign & (int32_t)is_x;
        y += y_sign & ~(int32_t)is_x;
        if ((uint32_t)x >= (uint32_t)shape->size[0] || (uint32_t)y >= (uint32_t)shape->size[1])
            break;
        if (cobble_shape_has(shape, x, y)) {
            int axis = !is_x;
            return (cobble_progress){
                {at.done[0] + (x + blocker->origin[0] - pixel.low[0]) * x_sign - !axis,
                 at.done[1] + (y + blocker->origin[1] - pixel.low[1]) * y_sign - axis},
                axis};
        }
        lag += (2 * ((int64_t)path->span[0] + path->span[1]) & is_x) - 2 * (int64_t)path->span[0];
    }
    return limit;
}

/* Whether the box's front is through the bounds, so that they can refuse no more steps that way. */
static bool has_gone_through(const cobble_rect *box, cobble_way way, const cobble_rect *bounds) {
    int axis = cobble_way_axis(way);
    return cobble_gap(box, way, bounds) <= bounds->low[axis] - bounds->high[axis];
}

cobble_progress cobble_path_meet(const cobble_path *path, cobble_rect box,
                                 const cobble_blocker *blocker, cobble_progress limit) {
    const cobble_rect *bounds = &blocker->bounds;
    cobble_progress at = cobble_path_entry(path, &box, bounds);
    cobble_rect there = cobble_box_on_path(path, box, at);
    if (blocker->shape && !blocker->one_way && box.high[0] - box.low[0] == 1 &&
        box.high[1] - box.low[1] == 1)
        return pixel_meets_shape(path, there, blocker, at, limit);
    while (cobble_progress_steps(at) < cobble_progress_steps(limit)) {
        cobble_way way = path->way[at.axis];
        if (cobble_steps_before(blocker, &there, way, 1) == 0)
            return at;
        there = cobble_rect_stepped(there, way, 1);
        /* The path never turns back, and a one-way box that let it in has had its say. */
        if (!cobble_rects_overlap(there, *bounds) || (blocker->one_way && !blocker->shape))
            break;
        int other = !at.axis;
        if (!has_gone_through(&there, way, bounds)) {
            at = cobble_progress_at(path, at.done[0] + other, at.done[1] + at.axis);
            continue;
        }
        if (at.done[other] == path->span[other] ||
            has_gone_through(&there, path->way[other], bounds))
            break;
        at = cobble_before_step(path, other, at.done[other] + 1);
        there = cobble_box_on_path(path, box, at);
    }
    return limit;
}

static bool cast_against(void *context, const cobble_blocker *blocker) {
    cobble_cast *cast = context;
    cobble_progress met = cobble_path_meet(&cast->path, cast->box, blocker, cast->stop);
    if (cobble_progress_steps(met) < cobble_progress_steps(cast->stop) &&
        cobble_mover_heeds(cast->mover, blocker))
        cast->stop = met;
    return false;
}

/* A long diagonal's area has far more cells than the diagonal crosses. */
static bool covers_too_much_map(const cobble_cast *cast, cobble_rect area) {
    const cobble_planes *planes = &cast->mover->world->planes;
    cobble_rect on_map = cobble_rect_common(area, cobble_map_rect(planes));
    bool too_much = cast->mover->tile_layers != 0;
    for (int axis = 0; axis < 2; axis++)
        too_much = too_much && on_map.high[axis] - on_map.low[axis] >
                                   2 * (cast->box.high[axis] - cast->box.low[axis]) +
                                       COBBLE_WINDOW * planes->axes[axis].side;
    return too_much;
}

void cobble_cast_stretches(cobble_cast *cast, cobble_stretch_visitor *visit, void *context) {
    const cobble_path *path = &cast->path;
    int major = path->span[1] > path->span[0];
    int32_t shortest = cobble_max(48, cast->box.high[major] - cast->box.low[major]);
    int32_t length = shortest;
    cobble_progress from = {{0, 0}, 0};
    while (cobble_progress_steps(from) < cobble_progress_steps(cast->stop)) {
        cobble_progress to = length < cast->stop.done[major] - from.done[major]
                                 ? cobble_before_step(path, major, from.done[major] + length + 1)
                                 : cast->stop;
        cobble_rect area = cobble_rect_around(cobble_box_on_path(path, cast->box, from),
                                              cobble_box_on_path(path, cast->box, to));
        if (length > shortest && covers_too_much_map(cast, area)) {
            length /= 2;
            continue;
        }
        length = visit(context, area) ? shortest : 2 * cobble_min(length, COBBLE_MAX_DISTANCE);
        from = to;
    }
}

typedef struct cast_stretch {
    cobble_cast *cast;
    bool met_any;
} cast_stretch;

static bool visit_in_stretch(void *context, const cobble_blocker *blocker) {
    cast_stretch *stretch = context;
    stretch->met_any = true;
    return cast_against(stretch->cast, blocker);
}

static bool cast_through_stretch(void *context, cobble_rect area) {
    cast_stretch stretch = {context, false};
    cobble_mover_visit(stretch.cast->mover, area, visit_in_stretch, &stretch);
    return stretch.met_any;
}

void cobble_cast_run(cobble_cast *cast) {
    for (int axis = 0; axis < 2; axis++) {
        int32_t room = cobble_room(cast->mover, &cast->box, cast->path.way[axis]);
        if (room < cast->stop.done[axis])
            cast->stop = cobble_before_step(&cast->path, axis, room + 1);
    }
    cobble_cast_stretches(cast, cast_through_stretch, cast);
}
