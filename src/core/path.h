/*
 * The straight path, from the centre of one pixel to the centre of another. Step n of an axis
 * with s steps comes at time (2n - 1) / 2s, so everything here is a comparison of fractions.
 */
#ifndef COBBLE_CORE_PATH_H
#define COBBLE_CORE_PATH_H

#include "mover.h"

typedef struct cobble_path {
    int32_t span[2];
    cobble_way way[2];
} cobble_path;

/* A moment on a path: the steps made so far on each axis, and the axis of the next one. */
typedef struct cobble_progress {
    int32_t done[2];
    int axis;
} cobble_progress;

static inline cobble_path cobble_path_of(int32_t dx, int32_t dy) {
    return (cobble_path){{dx < 0 ? -dx : dx, dy < 0 ? -dy : dy},
                         {cobble_way_along(COBBLE_X, dx < 0), cobble_way_along(COBBLE_Y, dy < 0)}};
}

/* At an exact corner the path takes the upper pixel: Y goes first only when going up. */
static inline bool cobble_wins_ties(const cobble_path *path, int axis) {
    return (path->way[COBBLE_Y] == COBBLE_GO_UP) == (axis == COBBLE_Y);
}

/* Negative if step x_step of X comes before step y_step of Y. Steps count from 1. */
static inline int64_t cobble_x_lag(const cobble_path *path, int32_t x_step, int32_t y_step) {
    return (2 * (int64_t)x_step - 1) * path->span[1] - (2 * (int64_t)y_step - 1) * path->span[0] -
           cobble_wins_ties(path, COBBLE_X);
}

/* How many steps of the other axis come before that step. */
static inline int32_t cobble_steps_preceding(const cobble_path *path, int axis, int32_t step) {
    int64_t precedence = (2 * (int64_t)step - 1) * path->span[!axis] + path->span[axis] -
                         cobble_wins_ties(path, axis);
    return (int32_t)((uint64_t)precedence / (2 * (uint64_t)path->span[axis]));
}

/* The moment just before that step of the axis. Axes are random, so a branch would be slow. */
static inline cobble_progress cobble_before_step(const cobble_path *path, int axis, int32_t step) {
    int32_t other = cobble_steps_preceding(path, axis, step), swap = ((step - 1) ^ other) & -axis;
    return (cobble_progress){{(step - 1) ^ swap, other ^ swap}, axis};
}

static inline cobble_progress cobble_progress_at(const cobble_path *path, int32_t x, int32_t y) {
    return (cobble_progress){{x, y}, cobble_x_lag(path, x + 1, y + 1) >= 0};
}

static inline cobble_progress cobble_path_end(const cobble_path *path) {
    return (cobble_progress){{path->span[0], path->span[1]}, COBBLE_X};
}

static inline int64_t cobble_progress_steps(cobble_progress progress) {
    return (int64_t)progress.done[0] + progress.done[1];
}

/* One step on. The result's axis means nothing. */
static inline cobble_progress cobble_step_made(cobble_progress at) {
    return (cobble_progress){{at.done[0] + !at.axis, at.done[1] + at.axis}, at.axis};
}

static inline cobble_rect cobble_box_on_path(const cobble_path *path, cobble_rect box,
                                             cobble_progress at) {
    return cobble_rect_shifted(box, at.done[0] * cobble_way_sign(path->way[0]),
                               at.done[1] * cobble_way_sign(path->way[1]));
}

/* The step that brings the box level with the bounds on that axis, or 0 if it needs none. */
COBBLE_INLINE int32_t cobble_levelling_step(const cobble_path *path, int axis,
                                            const cobble_rect *box, const cobble_rect *bounds) {
    int32_t ahead = bounds->low[axis] - box->high[axis],
            behind = box->low[axis] - bounds->high[axis];
    return cobble_max((ahead ^ ((ahead ^ behind) & -((int32_t)path->way[axis] & 1))) + 1, 0);
}

/* The moment before the box first lies level with the bounds on both axes, or else the end. */
static inline cobble_progress cobble_path_entry(const cobble_path *path, const cobble_rect *box,
                                                const cobble_rect *bounds) {
    int32_t x = cobble_levelling_step(path, COBBLE_X, box, bounds);
    int32_t y = cobble_levelling_step(path, COBBLE_Y, box, bounds);
    if (x > path->span[0] || y > path->span[1])
        return cobble_path_end(path);
    if (!(x | y))
        return cobble_progress_at(path, 0, 0);
    int axis = (x == 0) | ((y != 0) & (cobble_x_lag(path, x, y) < 0));
    return cobble_before_step(path, axis, x ^ ((x ^ y) & -axis));
}

/* The moment at which the blocker refuses a step of the box, if that is before `limit`. */
cobble_progress cobble_path_meet(const cobble_path *path, cobble_rect box,
                                 const cobble_blocker *blocker, cobble_progress limit);

/*
 * Brings the stop forward to where tiles on those layers refuse the box, from the planes alone.
 * False, with the stop as it was, if that takes the rules.
 */
bool cobble_skim(const cobble_planes *planes, uint32_t layers, const cobble_path *path,
                 const cobble_rect *box, cobble_progress *stop);

typedef struct cobble_cast {
    cobble_mover *mover;
    cobble_path path;
    cobble_rect box;
    cobble_progress stop; /* the earliest refusal found so far, or the end */
} cobble_cast;

/* Returns true if it met something. */
typedef bool cobble_stretch_visitor(void *context, cobble_rect area);

/* Visits areas that cover the box's way from the start until the cast's stop, in order. */
void cobble_cast_stretches(cobble_cast *cast, cobble_stretch_visitor *visit, void *context);

/* Finds the stop among all the mover's blockers. */
void cobble_cast_run(cobble_cast *cast);

static inline bool cobble_cast_stopped(const cobble_cast *cast) {
    return cobble_progress_steps(cast->stop) < cobble_progress_steps(cobble_path_end(&cast->path));
}

static inline cobble_hit cobble_cast_hit(const cobble_cast *cast) {
    if (!cobble_cast_stopped(cast))
        return (cobble_hit){0};
    return cobble_refusal(cast->mover, cobble_box_on_path(&cast->path, cast->box, cast->stop),
                          cast->path.way[cast->stop.axis]);
}

#endif
