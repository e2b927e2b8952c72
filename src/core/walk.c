#include "walk.h"

#include "glide.h"

/* One X move or Y move: steps sideways, the wanted step, and steps down. */
typedef struct walk_plan {
    cobble_way sideways;
    int32_t detour, snap;
} walk_plan;

static bool plan_detour(cobble_walker *walker, cobble_way way, walk_plan *plan) {
    cobble_mover *mover = &walker->mover;
    cobble_detours detours = cobble_detours_of(walker->traits, way, walker->amounts);
    if (!detours.limit)
        return false;
    const cobble_way sides[2] = {detours.first, cobble_way_reversed(detours.first)};
    const int32_t room[2] = {
        cobble_sweep(mover, walker->box, sides[0], detours.limit),
        detours.both_sides ? cobble_sweep(mover, walker->box, sides[1], detours.limit) : 0};
    for (int32_t size = 1; size <= cobble_max(room[0], room[1]); size++) {
        for (int i = 0; i < 2; i++) {
            cobble_rect aside = cobble_rect_stepped(walker->box, sides[i], size);
            int32_t wanted = 1 + detours.needs_headroom;
            int32_t free = size <= room[i] ? cobble_sweep(mover, aside, way, wanted) : 0;
            if (free) {
                *plan = (walk_plan){sides[i], size, 0};
                return free == wanted;
            }
        }
    }
    return false;
}

static bool is_on_floor(cobble_walker *walker, cobble_rect box) {
    return cobble_refused(&walker->mover, box, COBBLE_GO_DOWN);
}

/* The smallest upward detour that ends on the floor, or 0. */
static int32_t plan_climb(cobble_walker *walker, cobble_way way) {
    cobble_mover *mover = &walker->mover;
    for (int32_t size = 1; size <= walker->traits->climb; size++) {
        cobble_rect raised = cobble_rect_shifted(walker->box, 0, -size);
        if (!is_on_floor(walker, cobble_rect_stepped(raised, way, 1)) ||
            cobble_refused(mover, raised, way))
            continue;
        bool is_passing_through =
            !is_on_floor(walker, walker->box) && cobble_overlapper(mover, walker->box, true).kind;
        return !is_passing_through && cobble_sweep(mover, walker->box, COBBLE_GO_UP, size) == size
                   ? size
                   : 0;
    }
    return 0;
}

static int32_t plan_snap(cobble_walker *walker, cobble_way way) {
    int32_t snap = walker->traits->snap;
    if (!snap || walker->amounts[COBBLE_Y] < 0)
        return 0;
    int32_t fall = cobble_sweep(&walker->mover, cobble_rect_stepped(walker->box, way, 1),
                                COBBLE_GO_DOWN, snap + 1);
    return fall && fall <= snap && is_on_floor(walker, walker->box) ? fall : 0;
}

static bool walks_on_ground(const cobble_walker *walker, cobble_way way) {
    return cobble_way_axis(way) == COBBLE_X && (walker->traits->flags & COBBLE_FOLLOWS_GROUND);
}

static bool plan_move(cobble_walker *walker, cobble_way way, walk_plan *plan) {
    bool on_ground = walks_on_ground(walker, way);
    *plan = (walk_plan){COBBLE_GO_UP, on_ground ? plan_climb(walker, way) : 0, 0};
    if (plan->detour)
        return true;
    if (cobble_refused(&walker->mover, walker->box, way))
        return plan_detour(walker, way, plan);
    plan->snap = on_ground ? plan_snap(walker, way) : 0;
    return true;
}

static void record_leg(cobble_walker *walker, cobble_way way, int32_t steps) {
    cobble_point back = cobble_way_normal(way);
    cobble_path path = cobble_path_of(-back.x * steps, -back.y * steps);
    cobble_trail_add(walker->trail,
                     &(cobble_cast){&walker->mover, path, walker->box, cobble_path_end(&path)});
}

COBBLE_INLINE void advance_walker(cobble_walker *walker, cobble_way way, int32_t steps) {
    if (COBBLE_RARELY(walker->trail) && steps)
        record_leg(walker, way, steps);
    walker->box.low[cobble_way_axis(way)] += steps * cobble_way_sign(way);
    walker->box.high[cobble_way_axis(way)] += steps * cobble_way_sign(way);
}

/* All that so many X moves from here can depend on, while they stay level. */
static cobble_rect ground_around(const cobble_walker *walker, cobble_way way, int32_t steps) {
    cobble_rect area =
        cobble_rect_around(walker->box, cobble_rect_stepped(walker->box, way, steps));
    return cobble_rect_grown(area, 0, cobble_max(walker->traits->climb, walker->traits->snap) + 1);
}

/* For how many X moves, of at most `steps`, the next one stands if it turns out plain. */
static int32_t steady_moves(cobble_walker *walker, cobble_way way, int32_t steps) {
    cobble_mover *mover = &walker->mover;
    steps = cobble_min(steps, cobble_room(mover, &walker->box, way));
    if (steps < 4)
        return 1;
    cobble_steady search = {walker->box, way, steps};
    cobble_mover_visit(mover, ground_around(walker, way, steps), cobble_limit_steady, &search);
    return search.steps;
}

/* How many of the next moves are plain steps for certain. */
static int32_t plain_moves(cobble_walker *walker, cobble_way way, int32_t steps) {
    cobble_mover *mover = &walker->mover;
    if (!walks_on_ground(walker, way))
        return cobble_sweep(mover, walker->box, way, steps);
    if (steps < 8)
        return 0;
    int32_t level =
        cobble_level_steps(&mover->world->planes, walker->traits, walker->box, -(int32_t)(way & 1));
    level = cobble_min(cobble_min(level, steps), cobble_room(mover, &walker->box, way));
    if (level <= 0)
        return 0;
    cobble_neighbours near;
    cobble_rect area = ground_around(walker, way, level);
    cobble_index_neighbours(&mover->world->index, mover->body_layers, mover->ignored[0], &area,
                            &near);
    return near.count ? 0 : level;
}

bool cobble_walk(cobble_walker *walker, int axis, cobble_stride stride) {
    cobble_way way = cobble_stride_way(stride, axis);
    bool on_ground = walks_on_ground(walker, way);
    if (!on_ground && !cobble_detours_of(walker->traits, way, walker->amounts).limit) {
        int32_t free = cobble_sweep(&walker->mover, walker->box, way, stride.reach);
        advance_walker(walker, way, cobble_min(free, stride.steps));
        return free < stride.reach;
    }
    walk_plan plan;
    int32_t horizon = COBBLE_FIRST_HORIZON;
    for (int32_t left = stride.steps; left > 0;) {
        int32_t steps = plain_moves(walker, way, left);
        if (steps) {
            advance_walker(walker, way, steps);
            left -= steps;
            continue;
        }
        if (!plan_move(walker, way, &plan))
            return true;
        bool is_plain = on_ground && !plan.detour && !plan.snap;
        steps = is_plain ? steady_moves(walker, way, cobble_min(left, horizon)) : 1;
        horizon = cobble_next_horizon(horizon, steps);
        advance_walker(walker, plan.sideways, plan.detour);
        advance_walker(walker, way, steps);
        advance_walker(walker, COBBLE_GO_DOWN, plan.snap);
        left -= steps;
    }
    /* A free plain step settles it, with no need to know which move would be taken. */
    return stride.reach > stride.steps && cobble_refused(&walker->mover, walker->box, way) &&
           !plan_detour(walker, way, &plan);
}
