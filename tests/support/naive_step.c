/** Steps, detours and the straight path. */
#include "naive.h"

#include <stdlib.h>

static const cobble_point up = {0, -1}, down = {0, 1};

naive_walker naive_walker_for(const naive_world *world, const naive_body *body) {
    return (naive_walker){world, *body, .ignore = body->handle};
}

static const naive_hits *on_blocking_layers(const naive_walker *walker, cobble_box box) {
    return naive_things_in(walker->world, box, walker->body.settings.blocked_by & ~COBBLE_NO_LAYER);
}

static bool is_blocker(const naive_walker *walker, const cobble_hit *thing) {
    if (thing->kind == COBBLE_HIT_EDGE)
        return true;
    if (thing->kind == COBBLE_HIT_BODY && naive_same_body(thing->body, walker->ignore))
        return false;
    if (thing->one_way && walker->two_way_only)
        return false;
    const cobble_move_options *options = walker->options;
    return !options || !options->filter || options->filter(options->context, thing) == COBBLE_BLOCK;
}

naive_hit naive_blocker_in(const naive_walker *walker, cobble_box box, bool one_way) {
    const naive_hits *things = on_blocking_layers(walker, box);
    for (size_t i = 0; i < things->count; i++) {
        const cobble_hit *thing = &things->items[i].hit;
        if ((thing->one_way != COBBLE_NO_SIDE) == one_way && is_blocker(walker, thing))
            return things->items[i];
    }
    return (naive_hit){0};
}

/** Twice the distance between the middles of a tile's cell and of the strip, along the strip. */
static int64_t off_middle(const naive_world *world, const naive_hit *tile, cobble_point step) {
    cobble_box cell = naive_cell_box(world, tile->hit.column, tile->hit.row), strip = tile->met;
    return step.x ? llabs(2LL * (cell.y - strip.y) + cell.height - strip.height)
                  : llabs(2LL * (cell.x - strip.x) + cell.width - strip.width);
}

naive_hit naive_refusal(const naive_walker *walker, cobble_point step) {
    const naive_world *world = walker->world;
    cobble_point normal = {-step.x, -step.y}, at = walker->body.at;
    if (abs(at.x + step.x) > COBBLE_MAX_COORDINATE || abs(at.y + step.y) > COBBLE_MAX_COORDINATE)
        return (naive_hit){{COBBLE_HIT_EDGE, .normal = normal, .layer = COBBLE_SOLID}, {0}};
    cobble_box box = naive_collider(&walker->body);
    const naive_hits *things = on_blocking_layers(walker, naive_strip(box, step));
    naive_hit best = {0};
    for (const naive_hit *next = things->items; next < things->items + things->count; next++) {
        const cobble_hit *thing = &next->hit;
        if (!is_blocker(walker, thing) || (thing->one_way && (!naive_enters(thing->one_way, step) ||
                                                              naive_overlaps(world, thing, box))))
            continue;
        if (!best.hit.kind || (best.hit.kind == COBBLE_HIT_TILE && thing->kind == COBBLE_HIT_TILE &&
                               off_middle(world, next, step) < off_middle(world, &best, step))) {
            best = *next;
            best.hit.normal = normal;
        }
    }
    return best;
}

bool naive_on_floor(const naive_walker *walker) {
    return naive_refusal(walker, down).hit.kind != COBBLE_HIT_NOTHING;
}

static void note_passed(naive_walker *walker, cobble_point step) {
    cobble_box strip = naive_strip(naive_collider(&walker->body), step);
    const naive_hits *things = naive_things_met(walker->world, strip, walker->options->passed);
    for (size_t i = 0; i < things->count; i++) {
        naive_hit next = things->items[i];
        bool skip =
            next.hit.kind == COBBLE_HIT_EDGE || naive_same_body(next.hit.body, walker->ignore);
        for (size_t j = 0; j < walker->passed_count && !skip; j++)
            skip = naive_same_thing(&walker->passed->items[j].hit, &next.hit);
        if (skip)
            continue;
        if (walker->passed_count == NAIVE_LIST)
            abort();
        next.hit.normal = (cobble_point){-step.x, -step.y};
        walker->passed->items[walker->passed_count++] = next;
    }
}

bool naive_step(naive_walker *walker, cobble_point step) {
    if (naive_refusal(walker, step).hit.kind)
        return false;
    if (walker->passed)
        note_passed(walker, step);
    walker->body.at.x += step.x;
    walker->body.at.y += step.y;
    return true;
}

/** All or nothing. */
static bool detour(naive_walker *walker, cobble_point sideways, int32_t size, cobble_point step) {
    naive_walker trial = *walker;
    for (int32_t i = 0; i < size; i++)
        if (!naive_step(&trial, sideways))
            return false;
    if (!naive_step(&trial, step))
        return false;
    *walker = trial;
    return true;
}

/** Of each size, the one toward `first` and then, if it is allowed, the opposite one. */
static bool smallest_detour(naive_walker *walker, cobble_point step, int32_t most,
                            cobble_point first, bool both_ways) {
    for (int32_t size = 1; size <= most; size++)
        if (detour(walker, first, size, step) ||
            (both_ways && detour(walker, (cobble_point){-first.x, -first.y}, size, step)))
            return true;
    return false;
}

static bool climb_onto_floor(naive_walker *walker, cobble_point step) {
    if (walker->body.settings.climb == 0 ||
        (!naive_on_floor(walker) &&
         naive_blocker_in(walker, naive_collider(&walker->body), true).hit.kind))
        return false;
    for (int32_t size = 1; size <= walker->body.settings.climb; size++) {
        naive_walker trial = *walker;
        if (detour(&trial, up, size, step) && naive_on_floor(&trial)) {
            *walker = trial;
            return true;
        }
    }
    return false;
}

static void snap_down(naive_walker *walker) {
    naive_walker trial = *walker;
    for (int32_t i = 0; i < walker->body.settings.snap; i++)
        naive_step(&trial, down);
    if (naive_on_floor(&trial))
        *walker = trial;
}

static bool side_view_x(naive_walker *walker, cobble_point step, int64_t amount_y) {
    if (climb_onto_floor(walker, step))
        return true;
    bool follows_floor = walker->body.settings.snap && amount_y >= 0 && naive_on_floor(walker);
    if (!naive_step(walker, step))
        return smallest_detour(walker, step, walker->body.settings.climb, up, true);
    if (follows_floor)
        snap_down(walker);
    return true;
}

static bool side_view_y(naive_walker *walker, cobble_point step, int64_t amount_x) {
    if (naive_step(walker, step))
        return true;
    naive_walker trial = *walker;
    cobble_point first = {amount_x > 0 ? 1 : -1, 0};
    if (step.y > 0 || !smallest_detour(&trial, step, walker->body.settings.nudge, first, true) ||
        naive_refusal(&trial, up).hit.kind)
        return false;
    *walker = trial;
    return true;
}

bool naive_advance(naive_walker *walker, cobble_point step, int64_t amount_x, int64_t amount_y) {
    if (!walker->body.settings.top_down)
        return step.x ? side_view_x(walker, step, amount_y) : side_view_y(walker, step, amount_x);
    int64_t own = step.x ? amount_x : amount_y, other = step.x ? amount_y : amount_x;
    int32_t sign = other > 0 ? 1 : -1;
    cobble_point first = {step.x ? 0 : sign, step.x ? sign : 0};
    return naive_step(walker, step) || smallest_detour(walker, step, walker->body.settings.nudge,
                                                       first, !other || llabs(own) > llabs(other));
}

cobble_point naive_next_step(cobble_point delta, cobble_point *done) {
    int64_t width = abs(delta.x), height = abs(delta.y);
    if (done->x == width && done->y == height)
        return (cobble_point){0, 0};
    /* The line leaves this column at time (done.x + 1/2) / width, and this row likewise. */
    int64_t time_x = (2LL * done->x + 1) * height, time_y = (2LL * done->y + 1) * width;
    if (time_x < time_y || (time_x == time_y && delta.y > 0)) {
        done->x++;
        return (cobble_point){delta.x > 0 ? 1 : -1, 0};
    }
    done->y++;
    return (cobble_point){0, delta.y > 0 ? 1 : -1};
}
