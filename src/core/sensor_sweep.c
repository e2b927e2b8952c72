/*
 * What passed through a swept sensor. The target is held still, and the sensor's centre runs
 * along a line. Only the four basic operations are used, which round alike on every platform.
 */
#include "sensor_detect.h"

/* Unlike fmax and fmin, these compile to one instruction. */
static double larger_of(double a, double b) {
    return a > b ? a : b;
}

static double smaller_of(double a, double b) {
    return a < b ? a : b;
}

/* At moment t the centre is at start + t * step. Only the moments from first to last count. */
typedef struct sweep_path {
    double start[2], step[2];
    double first, last;
} sweep_path;

typedef struct sweep_approach {
    double squared_distance, moment;
} sweep_approach;

/* Keeps the moments at which value + t * rate is not negative. */
static sweep_path path_where(sweep_path path, double value, double rate) {
    if (rate > 0)
        path.first = larger_of(path.first, -value / rate);
    else if (rate < 0)
        path.last = smaller_of(path.last, -value / rate);
    else if (value < 0)
        path.last = -1;
    return path;
}

static void keep_nearer(sweep_approach *best, double squared_distance, double moment) {
    if (squared_distance < best->squared_distance)
        *best = (sweep_approach){squared_distance, moment};
}

/* Leaves out the ends of the path. */
static void approach_pixel(const sweep_path *path, double x, double y, sweep_approach *best) {
    x -= path->start[0];
    y -= path->start[1];
    double squared_step = path->step[0] * path->step[0] + path->step[1] * path->step[1];
    double moment = (x * path->step[0] + y * path->step[1]) / squared_step;
    double across = x * path->step[1] - y * path->step[0];
    if (moment > path->first && moment < path->last)
        keep_nearer(best, across * across / squared_step, moment);
}

static void approach_at(const sweep_path *path, cobble_rect pixels, double moment,
                        sweep_approach *best) {
    double squared_distance = 0;
    for (int axis = 0; axis < 2; axis++) {
        double at = path->start[axis] + moment * path->step[axis];
        double gap = larger_of(0, larger_of(pixels.low[axis] - at, at - (pixels.high[axis] - 1)));
        squared_distance += gap * gap;
    }
    keep_nearer(best, squared_distance, moment);
}

/* A line comes nearest to a box where it crosses it, at one of its ends, or beside a corner. */
static void approach_box(const sweep_path *path, cobble_rect pixels, sweep_approach *best) {
    const int32_t last[2] = {pixels.high[0] - 1, pixels.high[1] - 1};
    approach_at(path, pixels, path->first, best);
    approach_at(path, pixels, path->last, best);
    approach_pixel(path, pixels.low[0], pixels.low[1], best);
    if (last[0] == pixels.low[0] && last[1] == pixels.low[1])
        return;
    approach_pixel(path, last[0], pixels.low[1], best);
    approach_pixel(path, pixels.low[0], last[1], best);
    approach_pixel(path, last[0], last[1], best);
    sweep_path inside = *path;
    for (int axis = 0; axis < 2; axis++) {
        inside = path_where(inside, path->start[axis] - pixels.low[axis], path->step[axis]);
        inside = path_where(inside, last[axis] - path->start[axis], -path->step[axis]);
    }
    if (inside.first <= inside.last)
        keep_nearer(best, 0, inside.first);
}

static void approach_profile(sweep_path path, cobble_rect pixels, const cobble_shape *mask,
                             sweep_approach *best) {
    if (path.first > path.last)
        return;
    sweep_approach box = *best;
    approach_box(&path, pixels, mask ? &box : best);
    if (!(box.squared_distance < best->squared_distance) || !mask)
        return;
    int32_t width = mask->size[0];
    for (int32_t y = 0; y < mask->size[1]; y++)
        for (int32_t x = 0; (x = cobble_shape_first(mask, COBBLE_Y, y, x, width)) < width; x++)
            approach_box(&path, cobble_rect_of(pixels.low[0] + x, pixels.low[1] + y, 1, 1), best);
}

/* `to` points from the centre at the start to the target, and changes by `motion`. */
static sweep_path path_inside_edge(sweep_path path, const cobble_rules *rules, double side,
                                   cobble_vector to, cobble_point motion) {
    return path_where(path, cobble_cone_margin(rules, side, to.x, to.y),
                      cobble_cone_margin(rules, side, motion.x, motion.y));
}

bool cobble_sweep_meets(const cobble_viewer *viewer, const cobble_profile *profile,
                        const cobble_shape *mask, cobble_point motion, double reach,
                        double *moment) {
    const cobble_rules *rules = viewer->rules;
    cobble_point start = cobble_point_plus(viewer->centre, motion);
    sweep_path path = {{start.x, start.y}, {-motion.x, -motion.y}, 0, 1};
    sweep_approach best = {reach * reach, -1};
    if (rules->has_cone) {
        cobble_vector to = {profile->point.x - path.start[0], profile->point.y - path.start[1]};
        sweep_path inside_one = path_inside_edge(path, rules, 1, to, motion);
        if (rules->cone_cosine < 0)
            approach_profile(inside_one, profile->pixels, mask, &best);
        else
            path = path_where(inside_one, cobble_cone_depth(rules, to.x, to.y),
                              cobble_cone_depth(rules, motion.x, motion.y));
        path = path_inside_edge(path, rules, -1, to, motion);
    }
    approach_profile(path, profile->pixels, mask, &best);
    *moment = best.moment;
    return best.moment >= 0;
}
