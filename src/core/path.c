#include "path.h"

cobble_progress cobble_path_meet(const cobble_path *path, cobble_rect box,
                                 const cobble_blocker *blocker, cobble_progress limit) {
    cobble_progress at = cobble_path_entry(path, &box, &blocker->bounds);
    cobble_rect there = cobble_box_on_path(path, box, at);
    while (cobble_progress_steps(at) < cobble_progress_steps(limit)) {
        cobble_way way = path->way[at.axis];
        if (cobble_steps_before(blocker, &there, way, 1) == 0)
            return at;
        there = cobble_rect_stepped(there, way, 1);
        /* The path never turns back, and a one-way box that let it in has had its say. */
        if (!cobble_rects_overlap(there, blocker->bounds) || (blocker->one_way && !blocker->shape))
            break;
        at = cobble_progress_at(path, at.done[0] + !at.axis, at.done[1] + at.axis);
    }
    return limit;
}

bool cobble_cast_against(void *context, const cobble_blocker *blocker) {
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
    return cobble_cast_against(stretch->cast, blocker);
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
