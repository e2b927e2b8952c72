/** The calls that move one body, or ask where one could go. */
#include "naive.h"

#include <math.h>
#include <stdlib.h>

int64_t naive_amount(double pixels) {
    return llround(pixels * NAIVE_ONE);
}

int32_t naive_take_whole(int32_t *remainder, int64_t amount) {
    int64_t total = *remainder + amount;
    *remainder = (int32_t)(total % NAIVE_ONE);
    return (int32_t)(total / NAIVE_ONE);
}

cobble_point naive_toward(bool along_x, int64_t amount) {
    int32_t sign = amount > 0 ? 1 : -1;
    return along_x ? (cobble_point){sign, 0} : (cobble_point){0, sign};
}

static naive_hit move_axis(naive_walker *walker, bool along_x, int64_t amount_x, int64_t amount_y) {
    int32_t *remainder = along_x ? &walker->body.remainder.x : &walker->body.remainder.y;
    int64_t amount = along_x ? amount_x : amount_y;
    int32_t whole = naive_take_whole(remainder, amount);
    cobble_point step = naive_toward(along_x, amount);
    bool hit = false;
    for (int32_t i = 0; i < abs(whole) && !hit; i++)
        hit = !naive_advance(walker, step, amount_x, amount_y);
    if (!hit && amount * *remainder > 0) {
        naive_walker trial = *walker;
        hit = !naive_advance(&trial, step, amount_x, amount_y);
    }
    if (!hit)
        return (naive_hit){0};
    *remainder = 0;
    return naive_refusal(walker, step);
}

static naive_hit walk_straight(naive_walker *walker, cobble_point delta) {
    cobble_point done = {0, 0};
    for (cobble_point step; step = naive_next_step(delta, &done), step.x || step.y;)
        if (!naive_step(walker, step))
            return naive_refusal(walker, step);
    return (naive_hit){0};
}

static void move_straight(naive_walker *walker, int64_t amount_x, int64_t amount_y,
                          naive_report *report) {
    cobble_point *remainder = &walker->body.remainder;
    naive_hit hit =
        walk_straight(walker, (cobble_point){naive_take_whole(&remainder->x, amount_x),
                                             naive_take_whole(&remainder->y, amount_y)});
    if (hit.hit.normal.x) {
        report->hit_x = hit;
        remainder->x = 0;
    } else if (hit.hit.normal.y) {
        report->hit_y = hit;
        remainder->y = 0;
    }
}

naive_report naive_move(const naive_world *world, naive_body *body, cobble_vector amount,
                        const cobble_move_options *options, naive_hits *passed) {
    naive_walker walker = naive_walker_for(world, body);
    walker.options = options;
    walker.passed = options && options->passed ? passed : NULL;
    int64_t amount_x = naive_amount(amount.x), amount_y = naive_amount(amount.y);
    naive_report report = {0};
    if (options && options->straight) {
        move_straight(&walker, amount_x, amount_y, &report);
    } else {
        report.hit_x = move_axis(&walker, true, amount_x, amount_y);
        report.hit_y = move_axis(&walker, false, amount_x, amount_y);
    }
    cobble_point at = walker.body.at;
    walker.body.motion = (cobble_point){at.x - body->at.x, at.y - body->at.y};
    *body = walker.body;
    if (passed)
        passed->count = walker.passed_count;
    report.move = (cobble_move){at.x, at.y, report.hit_x.hit.kind, report.hit_y.hit.kind};
    return report;
}

static int32_t away_from_zero(double value) {
    return (int32_t)(value < 0 ? floor(value) : ceil(value));
}

static cobble_box shifted(cobble_box box, int32_t x, int32_t y) {
    return (cobble_box){box.x + x, box.y + y, box.width, box.height};
}

bool naive_collide(const naive_world *world, const naive_body *body, cobble_vector offset,
                   cobble_layers layers) {
    cobble_point by = {away_from_zero(offset.x), away_from_zero(offset.y)};
    cobble_box box = naive_collider(body);
    const naive_hits *things =
        naive_things_in(world, shifted(box, by.x, by.y),
                        (layers ? layers : body->settings.blocked_by) & ~COBBLE_NO_LAYER);
    for (size_t i = 0; i < things->count; i++) {
        const cobble_hit *thing = &things->items[i].hit;
        if (naive_same_body(thing->body, body->handle))
            continue;
        bool level = thing->one_way == COBBLE_TOP || thing->one_way == COBBLE_BOTTOM;
        cobble_box without = level ? shifted(box, by.x, 0) : shifted(box, 0, by.y);
        if (!thing->one_way ||
            (naive_enters(thing->one_way, by) && !naive_overlaps(world, thing, without)))
            return true;
    }
    return false;
}

bool naive_drop(const naive_world *world, naive_body *body) {
    naive_walker walker = naive_walker_for(world, body);
    if (!naive_on_floor(&walker))
        return false;
    walker.two_way_only = true;
    if (!naive_step(&walker, (cobble_point){0, 1}))
        return false;
    body->at = walker.body.at;
    body->motion = (cobble_point){0, 1};
    return true;
}

/** The wanted box, less the part that grew the way that enters the face. */
static cobble_box without_growth(cobble_box wanted, cobble_box old, cobble_side face) {
    cobble_box keep = wanted;
    if (face == COBBLE_TOP)
        keep.height = old.y + old.height - wanted.y;
    else if (face == COBBLE_LEFT)
        keep.width = old.x + old.width - wanted.x;
    else if (face == COBBLE_BOTTOM)
        keep = (cobble_box){wanted.x, old.y, wanted.width, wanted.y + wanted.height - old.y};
    else
        keep = (cobble_box){old.x, wanted.y, wanted.x + wanted.width - old.x, wanted.height};
    return naive_intersect(keep, wanted);
}

bool naive_set_collider(const naive_world *world, naive_body *body, cobble_box collider) {
    cobble_box old = naive_collider(body), wanted = shifted(collider, body->at.x, body->at.y);
    for (int32_t i = 0; i < wanted.width * wanted.height; i++) {
        cobble_box pixel = {wanted.x + i % wanted.width, wanted.y + i / wanted.width, 1, 1};
        if (naive_boxes_overlap(pixel, old))
            continue;
        const naive_hits *things =
            naive_things_in(world, pixel, body->settings.blocked_by & ~COBBLE_NO_LAYER);
        for (size_t j = 0; j < things->count; j++) {
            const cobble_hit *thing = &things->items[j].hit;
            if (!thing->one_way ||
                (old.width && !naive_overlaps(world, thing, old) &&
                 !naive_overlaps(world, thing, without_growth(wanted, old, thing->one_way))))
                return false;
        }
    }
    if (collider.width != body->width || collider.height != body->height)
        body->mask = 0;
    body->offset = (cobble_point){collider.x, collider.y};
    body->width = collider.width;
    body->height = collider.height;
    return true;
}

bool naive_unstick(const naive_world *world, naive_body *body, int32_t max_distance) {
    naive_walker walker = naive_walker_for(world, body);
    int32_t too_far = max_distance * max_distance + 1, nearest = too_far;
    cobble_point best = body->at;
    for (int32_t y = -max_distance; y <= max_distance; y++)
        for (int32_t x = -max_distance; x <= max_distance; x++) {
            cobble_point at = {body->at.x + x, body->at.y + y};
            if (x * x + y * y < nearest && abs(at.x) <= COBBLE_MAX_COORDINATE &&
                abs(at.y) <= COBBLE_MAX_COORDINATE &&
                !naive_blocker_in(&walker, shifted(naive_collider(body), x, y), false).hit.kind) {
                nearest = x * x + y * y;
                best = at;
            }
        }
    if (nearest > 0 && nearest < too_far) {
        body->at = best;
        body->remainder = body->motion = (cobble_point){0, 0};
    }
    return nearest < too_far;
}

static naive_walker caster(const naive_world *world, cobble_box box, cobble_cast_options options) {
    naive_body body = {.handle = options.ignore,
                       .at = {box.x, box.y},
                       .width = box.width,
                       .height = box.height,
                       .settings.blocked_by = options.layers ? options.layers : COBBLE_SOLID};
    return naive_walker_for(world, &body);
}

naive_hit naive_boxcast(const naive_world *world, cobble_box box, cobble_point to,
                        cobble_cast_options options, cobble_point *reached) {
    naive_walker walker = caster(world, box, options);
    naive_hit hit = walk_straight(&walker, (cobble_point){to.x - box.x, to.y - box.y});
    *reached = walker.body.at;
    return hit;
}

naive_hit naive_raycast(const naive_world *world, cobble_ray ray, cobble_cast_options options) {
    cobble_box start = {ray.from.x, ray.from.y, 1, 1};
    naive_walker walker = caster(world, start, options);
    naive_hit inside = naive_blocker_in(&walker, start, false);
    cobble_point reached;
    return inside.hit.kind ? inside : naive_boxcast(world, start, ray.to, options, &reached);
}
