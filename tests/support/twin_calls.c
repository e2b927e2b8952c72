/** Moving and asking in both worlds. */
#include "twin.h"

#include <stdlib.h>

static naive_body *begin(twin *self, const char *name, cobble_body body, double x, double y) {
    naive_body *naive = twin_body(self, body);
    twin_begin(self, naive->at, "%s of body %u, %.17g, %.17g", name, body.index, x, y);
    return naive;
}

static bool is_clear(const twin *self, const naive_body *body) {
    naive_walker walker = naive_walker_for(&self->naive, body);
    return !naive_blocker_in(&walker, naive_collider(body), false).hit.kind;
}

static void compare_move(twin *self, cobble_move ours, cobble_move naive) {
    if (ours.x != naive.x || ours.y != naive.y || ours.hit_x != naive.hit_x ||
        ours.hit_y != naive.hit_y)
        twin_fail(self, "It gave %d, %d, hits %d, %d. The naive walk gave %d, %d, hits %d, %d.",
                  ours.x, ours.y, ours.hit_x, ours.hit_y, naive.x, naive.y, naive.hit_x,
                  naive.hit_y);
}

static void compare_hits(twin *self, cobble_hit_list ours) {
    for (size_t i = 0; i < ours.count || i < self->hits.count; i++)
        twin_compare_hit(self, i < ours.count ? ours.items[i] : (cobble_hit){0},
                         i < self->hits.count ? self->hits.items[i] : (naive_hit){0});
}

/** Makes the move naively. A body that starts clear must end clear. */
static naive_report follow(twin *self, naive_body *body, cobble_vector amount,
                           const cobble_move_options *options, cobble_move ours) {
    bool stays_clear = !(options && options->filter) && is_clear(self, body);
    naive_report report = naive_move(&self->naive, body, amount, options, &self->hits);
    compare_move(self, ours, report.move);
    TWIN_EXPECT(self, !stays_clear || is_clear(self, body));
    return report;
}

cobble_move twin_move(twin *self, cobble_body body, double dx, double dy) {
    naive_body *naive = begin(self, "move", body, dx, dy);
    size_t requests = self->heap.requests;
    cobble_move move;
    TWIN_CALL(self, cobble_body_move(self->world, body, dx, dy, &move));
    TWIN_EXPECT(self, self->heap.requests == requests);
    follow(self, naive, (cobble_vector){dx, dy}, NULL, move);
    twin_compare_body(self, naive);
    return move;
}

cobble_move twin_move_straight(twin *self, cobble_body body, double dx, double dy) {
    naive_body *naive = begin(self, "move_straight", body, dx, dy);
    cobble_move move;
    TWIN_CALL(self, cobble_body_move_straight(self->world, body, dx, dy, &move));
    follow(self, naive, (cobble_vector){dx, dy}, &(cobble_move_options){.straight = true}, move);
    twin_compare_body(self, naive);
    return move;
}

cobble_move_report twin_move_with(twin *self, cobble_body body, cobble_vector amount,
                                  const cobble_move_options *options) {
    naive_body *naive =
        begin(self, options && options->straight ? "straight move_with" : "move_with", body,
              amount.x, amount.y);
    cobble_move_report ours;
    TWIN_CALL(self, cobble_body_move_with(self->world, body, amount.x, amount.y, options, &ours));
    naive_report report = follow(self, naive, amount, options, ours.move);
    twin_compare_body(self, naive);
    twin_compare_hit(self, ours.hit_x, report.hit_x);
    twin_compare_hit(self, ours.hit_y, report.hit_y);
    compare_hits(self, ours.passed);
    return ours;
}

void twin_move_many(twin *self, const cobble_body *bodies, const cobble_vector *amounts,
                    size_t count) {
    cobble_move *moves = malloc(count * sizeof *moves + 1);
    TWIN_EXPECT(self, moves);
    TWIN_CALL(self, cobble_body_move_many(self->world, bodies, amounts, count, moves));
    for (size_t i = 0; i < count; i++)
        follow(self, begin(self, "move_many", bodies[i], amounts[i].x, amounts[i].y), amounts[i],
               NULL, moves[i]);
    free(moves);
    twin_compare_bodies(self);
}

static void note_clear(const twin *self, bool clear[NAIVE_BODIES]) {
    for (int i = 0; i < self->naive.body_count; i++)
        clear[i] = is_clear(self, &self->naive.bodies[i]);
}

static void expect_still_clear(twin *self, const bool clear[NAIVE_BODIES]) {
    for (int i = 0; i < self->naive.body_count; i++)
        if (clear[i] && !is_clear(self, &self->naive.bodies[i]))
            twin_fail(self, "Body %u ends inside a blocker.", self->naive.bodies[i].handle.index);
}

cobble_body_list twin_push(twin *self, cobble_body body, double dx, double dy) {
    naive_body *naive = begin(self, "push", body, dx, dy);
    bool clear[NAIVE_BODIES] = {0};
    note_clear(self, clear);
    cobble_body_list ours;
    TWIN_CALL(self, cobble_body_push(self->world, body, dx, dy, &ours));
    naive_bodies crushed;
    naive_push(&self->naive, naive, (cobble_vector){dx, dy}, &crushed);
    twin_compare_bodies(self);
    twin_compare_list(self, ours, &crushed);
    clear[naive - self->naive.bodies] = false;
    for (size_t i = 0; i < crushed.count; i++)
        clear[twin_body(self, crushed.items[i]) - self->naive.bodies] = false;
    expect_still_clear(self, clear);
    return ours;
}

cobble_move twin_shove(twin *self, cobble_body body, double dx, double dy) {
    naive_body *naive = begin(self, "shove", body, dx, dy);
    bool clear[NAIVE_BODIES] = {0};
    note_clear(self, clear);
    cobble_move move;
    TWIN_CALL(self, cobble_body_shove(self->world, body, dx, dy, &move));
    compare_move(self, move, naive_shove(&self->naive, naive, (cobble_vector){dx, dy}));
    twin_compare_bodies(self);
    expect_still_clear(self, clear);
    return move;
}

bool twin_drop(twin *self, cobble_body body) {
    naive_body *naive = begin(self, "drop", body, 0, 1);
    bool dropped;
    TWIN_CALL(self, cobble_body_drop(self->world, body, &dropped));
    TWIN_EXPECT(self, dropped == naive_drop(&self->naive, naive));
    twin_compare_body(self, naive);
    return dropped;
}

bool twin_set_collider(twin *self, cobble_body body, cobble_box collider) {
    naive_body *naive = twin_body(self, body);
    twin_begin(self, naive->at, "set_collider of body %u to %d, %d, %d x %d", body.index,
               collider.x, collider.y, collider.width, collider.height);
    bool fits;
    TWIN_CALL(self, cobble_body_set_collider(self->world, body, collider, &fits));
    TWIN_EXPECT(self, fits == naive_set_collider(&self->naive, naive, collider));
    twin_compare_body(self, naive);
    return fits;
}

bool twin_unstick(twin *self, cobble_body body, int32_t max_distance) {
    naive_body *naive = begin(self, "unstick", body, max_distance, max_distance);
    bool is_free;
    TWIN_CALL(self, cobble_body_unstick(self->world, body, max_distance, &is_free));
    TWIN_EXPECT(self, is_free == naive_unstick(&self->naive, naive, max_distance));
    twin_compare_body(self, naive);
    return is_free;
}

bool twin_collide(twin *self, cobble_body body, cobble_vector offset, cobble_layers layers) {
    const naive_body *naive = begin(self, "collide", body, offset.x, offset.y);
    bool collides;
    TWIN_CALL(self, cobble_body_collide(self->world, body, offset.x, offset.y, layers, &collides));
    TWIN_EXPECT(self, collides == naive_collide(&self->naive, naive, offset, layers));
    return collides;
}

bool twin_on_floor(twin *self, cobble_body body) {
    naive_walker walker = naive_walker_for(&self->naive, begin(self, "on_floor", body, 0, 1));
    bool on_floor;
    TWIN_CALL(self, cobble_body_on_floor(self->world, body, &on_floor));
    TWIN_EXPECT(self, on_floor == naive_on_floor(&walker));
    return on_floor;
}

cobble_contact twin_contact(twin *self, cobble_body body, cobble_side side) {
    cobble_point step = {(side == COBBLE_RIGHT) - (side == COBBLE_LEFT),
                         (side == COBBLE_BOTTOM) - (side == COBBLE_TOP)};
    naive_walker walker =
        naive_walker_for(&self->naive, begin(self, "contact", body, step.x, step.y));
    cobble_contact contact;
    TWIN_CALL(self, cobble_body_contact(self->world, body, side, &contact));
    twin_compare_hit(self, contact.hit, naive_refusal(&walker, step));
    cobble_point motion = {0, 0};
    if (contact.hit.kind == COBBLE_HIT_BODY)
        motion = twin_body(self, contact.hit.body)->motion;
    TWIN_EXPECT(self, contact.motion.x == motion.x && contact.motion.y == motion.y);
    TWIN_EXPECT(self, contact.hit.kind == COBBLE_HIT_TILE || contact.slope == 0);
    return contact;
}

static void begin_ray(twin *self, const char *name, cobble_ray ray, cobble_cast_options options) {
    twin_begin(self, ray.from, "%s from %d, %d to %d, %d, layers %llx, ignoring %u", name,
               ray.from.x, ray.from.y, ray.to.x, ray.to.y, (unsigned long long)options.layers,
               options.ignore.index);
}

/** Default options are passed as NULL, which a fast path may treat apart. */
static const cobble_cast_options *or_null(const cobble_cast_options *options) {
    return options->layers || !naive_same_body(options->ignore, (cobble_body){0, 0}) ? options
                                                                                     : NULL;
}

cobble_hit twin_raycast(twin *self, cobble_ray ray, cobble_cast_options options) {
    begin_ray(self, "raycast", ray, options);
    cobble_hit hit, back;
    TWIN_CALL(self, cobble_world_raycast(self->world, ray, or_null(&options), &hit));
    twin_compare_hit(self, hit, naive_raycast(&self->naive, ray, options));
    TWIN_CALL(self,
              cobble_world_raycast(self->world, (cobble_ray){ray.to, ray.from}, &options, &back));
    TWIN_EXPECT(self, hit.one_way || back.one_way || !hit.kind == !back.kind);
    return hit;
}

void twin_raycast_many(twin *self, const cobble_ray *rays, size_t count,
                       cobble_cast_options options) {
    cobble_hit *hits = malloc(count * sizeof *hits + 1);
    TWIN_EXPECT(self, hits);
    TWIN_CALL(self, cobble_world_raycast_many(self->world, rays, count, or_null(&options), hits));
    for (size_t i = 0; i < count; i++) {
        begin_ray(self, "raycast_many", rays[i], options);
        twin_compare_hit(self, hits[i], naive_raycast(&self->naive, rays[i], options));
    }
    free(hits);
}

void twin_boxcast(twin *self, cobble_box box, cobble_point to, cobble_cast_options options) {
    twin_begin(self, (cobble_point){box.x, box.y}, "boxcast of %d, %d, %d x %d to %d, %d", box.x,
               box.y, box.width, box.height, to.x, to.y);
    cobble_point ours, naive;
    cobble_hit hit;
    TWIN_CALL(self, cobble_world_boxcast(self->world, box, to, or_null(&options), &ours, &hit));
    twin_compare_hit(self, hit, naive_boxcast(&self->naive, box, to, options, &naive));
    TWIN_EXPECT(self, ours.x == naive.x && ours.y == naive.y);
}

void twin_query(twin *self, const cobble_area *area, const cobble_query_options *options) {
    twin_begin(self, (cobble_point){area->x, area->y},
               "query of kind %d at %d, %d, size %d x %d, to %d, %d, radius %g, masks %d",
               area->kind, area->x, area->y, area->width, area->height, area->to.x, area->to.y,
               area->radius, options->use_masks);
    cobble_body_list bodies;
    naive_bodies naive;
    TWIN_CALL(self, cobble_query_bodies(self->world, area, options, &bodies));
    naive_query_bodies(&self->naive, area, options, &naive);
    twin_compare_list(self, bodies, &naive);
    cobble_hit_list tiles;
    TWIN_CALL(self, cobble_query_tiles(self->world, area, options, &tiles));
    naive_query_tiles(&self->naive, area, options, &self->hits);
    compare_hits(self, tiles);
}

void twin_nearest(twin *self, cobble_point point, double radius,
                  const cobble_query_options *options) {
    twin_begin(self, point, "nearest to %d, %d within %g", point.x, point.y, radius);
    cobble_body ours;
    double distance, naive_distance;
    TWIN_CALL(self, cobble_query_nearest(self->world, point, radius, options, &ours, &distance));
    cobble_body naive = naive_query_nearest(&self->naive, point, radius, options, &naive_distance);
    twin_compare_list(self, (cobble_body_list){&ours, 1}, &(naive_bodies){{naive}, 1});
    TWIN_EXPECT(self, !cobble_body_alive(self->world, ours) || distance == naive_distance);
}
