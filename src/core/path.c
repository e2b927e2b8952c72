#include "path.h"

/* A two-way shape refuses a single pixel just where it is filled. `at` is the path's entry. */
static cobble_progress pixel_meets_shape(const cobble_path *path, cobble_rect pixel,
                                         const cobble_blocker *blocker, cobble_progress at,
                                         cobble_progress limit) {
    const cobble_shape *shape = blocker->shape;
    const int64_t row_bits = 64 * (int64_t)shape->line_words[COBBLE_Y];
    int64_t bit = 0, strides[2];
    int32_t room[2], end[2];
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        int32_t sign = cobble_way_sign(path->way[axis]), low = pixel.low[axis];
        room[axis] = cobble_min(limit.done[axis] - at.done[axis],
                                cobble_max((blocker->bounds.high[axis] - 1 - low) * sign,
                                           (blocker->bounds.low[axis] - low) * sign));
        end[axis] = at.done[axis] + room[axis];
        bit += (low - blocker->origin[axis]) * (axis ? row_bits : 1);
        strides[axis] = sign * (axis ? row_bits : 1);
    }
    for (int64_t lag = cobble_x_lag(path, at.done[0] + 1, at.done[1] + 1);;) {
        int64_t is_x = lag >> 63;
        room[0] += (int32_t)is_x;
        room[1] += ~(int32_t)is_x;
        if ((room[0] | room[1]) < 0)
            return limit;
        bit += strides[1] + ((strides[0] - strides[1]) & is_x);
        if (shape->lines[COBBLE_Y][bit >> 6] >> (bit & 63) & 1) {
            int axis = !is_x;
            return (cobble_progress){{end[0] - room[0] - !axis, end[1] - room[1] - axis}, axis};
        }
        lag += (2 * ((int64_t)path->span[0] + path->span[1]) & is_x) - 2 * (int64_t)path->span[0];
    }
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
    /* From outside, a plain box refuses the step that would enter it. Most blockers end here. */
    if (!blocker->shape && !blocker->one_way && !cobble_rects_overlap(box, *bounds)) {
        bool enters =
            cobble_rects_overlap(cobble_box_on_path(path, box, cobble_step_made(at)), *bounds);
        return enters && cobble_progress_steps(at) < cobble_progress_steps(limit) ? at : limit;
    }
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
    return !cobble_progress_steps(cast->stop);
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
    bool stays_in_range = cobble_rect_holds(cast->mover->range,
                                            cobble_box_on_path(&cast->path, cast->box, cast->stop));
    for (int axis = 0; axis < 2 && !stays_in_range; axis++) {
        int32_t room = cobble_room(cast->mover, &cast->box, cast->path.way[axis]);
        if (room < cast->stop.done[axis])
            cast->stop = cobble_before_step(&cast->path, axis, room + 1);
    }
    cobble_mover *mover = cast->mover;
    const uint32_t tile_layers = mover->tile_layers;
    /* A filter must be asked about each tile. */
    if (!mover->options &&
        cobble_skim(&mover->world->planes, tile_layers, &cast->path, &cast->box, &cast->stop))
        mover->tile_layers = 0;
    if (mover->tile_layers || (mover->body_layers & mover->world->index.occupied))
        cobble_cast_stretches(cast, cast_through_stretch, cast);
    mover->tile_layers = tile_layers;
}
