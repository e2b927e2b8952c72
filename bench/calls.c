/** The cost of each other call, among the standard crowd on the standard map. */
#include "herd.h"

#include <math.h>

enum { CALLS = 2000, ROUNDS = 15, MILLION = 1000000, RIDERS = 3 };

/** Each call takes the next body, and a place that no call has had before. */
typedef struct turn {
    cobble_world *world;
    cobble_body *body;
    cobble_vector velocity;
    cobble_point at;
} turn;

static cobble_status replace_body(turn *t) {
    cobble_body_def def = {t->at.x, t->at.y, BENCH_WIDTH, BENCH_HEIGHT,
                           .settings.layer = COBBLE_SOLID};
    bench_check(t->world, cobble_body_remove(t->world, *t->body));
    return cobble_body_add(t->world, &def, t->body);
}

static cobble_status set_position(turn *t) {
    return cobble_body_set_position(t->world, *t->body, t->at.x, t->at.y);
}

static cobble_status set_tile(turn *t) {
    return cobble_tile_set(t->world, t->at.x / BENCH_TILE, t->at.y / BENCH_TILE, t->at.x % 4);
}

static cobble_status collide(turn *t) {
    bool collides;
    return cobble_body_collide(t->world, *t->body, t->velocity.x, t->velocity.y, 0, &collides);
}

static cobble_status on_floor(turn *t) {
    bool answer;
    return cobble_body_on_floor(t->world, *t->body, &answer);
}

static cobble_status contact(turn *t) {
    cobble_contact found;
    return cobble_body_contact(t->world, *t->body, COBBLE_BOTTOM, &found);
}

static cobble_status move_straight(turn *t) {
    return cobble_body_move_straight(t->world, *t->body, t->velocity.x, t->velocity.y, NULL);
}

static cobble_status move_with(turn *t) {
    cobble_move_report report;
    return cobble_body_move_with(t->world, *t->body, t->velocity.x, t->velocity.y,
                                 &(cobble_move_options){.passed = COBBLE_ALL_LAYERS}, &report);
}

static cobble_status push(turn *t) {
    return cobble_body_push(t->world, *t->body, t->velocity.x, t->velocity.y, NULL);
}

static cobble_status shove(turn *t) {
    return cobble_body_shove(t->world, *t->body, t->velocity.x, t->velocity.y, NULL);
}

static cobble_status unstick(turn *t) {
    bool is_free;
    bench_check(t->world, set_position(t));
    return cobble_body_unstick(t->world, *t->body, 32, &is_free);
}

static cobble_point far_end(const turn *t) {
    return (cobble_point){t->at.x + (int32_t)(t->velocity.x * 64),
                          t->at.y + (int32_t)(t->velocity.y * 64)};
}

static cobble_status raycast(turn *t) {
    cobble_hit hit;
    return cobble_world_raycast(t->world, (cobble_ray){t->at, far_end(t)}, NULL, &hit);
}

static cobble_status boxcast(turn *t) {
    cobble_hit hit;
    return cobble_world_boxcast(t->world, (cobble_box){t->at.x, t->at.y, BENCH_WIDTH, BENCH_HEIGHT},
                                far_end(t), NULL, NULL, &hit);
}

static cobble_area area_at(const turn *t, cobble_area_kind kind, double radius) {
    return (cobble_area){kind, t->at.x, t->at.y, 128, 128, far_end(t), radius};
}

static cobble_status bodies_in(turn *t, cobble_area area) {
    cobble_body_list found;
    return cobble_query_bodies(t->world, &area, NULL, &found);
}

static cobble_status query_point(turn *t) {
    return bodies_in(t, area_at(t, COBBLE_AREA_POINT, 0));
}

static cobble_status query_box(turn *t) {
    return bodies_in(t, area_at(t, COBBLE_AREA_BOX, 0));
}

static cobble_status query_circle(turn *t) {
    return bodies_in(t, area_at(t, COBBLE_AREA_CIRCLE, 64));
}

static cobble_status query_segment(turn *t) {
    return bodies_in(t, area_at(t, COBBLE_AREA_SEGMENT, 8));
}

static cobble_status query_tiles(turn *t) {
    cobble_area area = area_at(t, COBBLE_AREA_CIRCLE, 64);
    cobble_hit_list found;
    return cobble_query_tiles(t->world, &area, NULL, &found);
}

static cobble_status query_nearest(turn *t) {
    cobble_body found;
    return cobble_query_nearest(t->world, t->at, INFINITY, NULL, &found, NULL);
}

static cobble_status move_and_query(turn *t) {
    bench_check(t->world, cobble_body_move(t->world, *t->body, t->velocity.x, t->velocity.y, NULL));
    return query_point(t);
}

static const struct call {
    const char *name;
    cobble_status (*make)(turn *t);
    cobble_layers layer; /**< Of the crowd. */
} calls[] = {
    {"call-remove-and-add", replace_body, COBBLE_SOLID},
    {"call-set-position", set_position, COBBLE_SOLID},
    {"call-set-tile", set_tile, 0},
    {"call-collide", collide, 0},
    {"call-on-floor", on_floor, 0},
    {"call-contact", contact, 0},
    {"call-move-straight", move_straight, 0},
    {"call-move-with", move_with, 0},
    {"call-push", push, COBBLE_SOLID},
    {"call-shove", shove, COBBLE_SOLID},
    {"call-unstick", unstick, 0},
    {"call-raycast-among-bodies", raycast, COBBLE_SOLID},
    {"call-boxcast", boxcast, 0},
    {"query-point", query_point, 0},
    {"query-box", query_box, 0},
    {"query-circle", query_circle, 0},
    {"query-segment", query_segment, 0},
    {"query-tiles", query_tiles, 0},
    {"query-nearest", query_nearest, 0},
    {"query-after-each-move", move_and_query, 0},
};

typedef struct caller {
    const struct call *call;
    bench_herd herd;
    uint64_t seed;
    size_t next;
} caller;

static void make_calls(void *context) {
    caller *self = context;
    for (int i = 0; i < CALLS; i++) {
        size_t index = self->next++ % BENCH_CROWD;
        uint32_t place = bench_random(&self->seed), side = BENCH_SIDE * BENCH_TILE;
        turn t = {self->herd.world,
                  &self->herd.bodies[index],
                  self->herd.velocities[index],
                  {(int32_t)(place % side), (int32_t)(place / side % side)}};
        bench_check(t.world, self->call->make(&t));
    }
}

static void time_call(const struct call *call) {
    bench_map map = bench_map_standard();
    bench_crowd crowd = bench_crowd_make(&map, BENCH_CROWD, 4);
    caller self = {.call = call,
                   .herd = bench_herd_make(bench_world(&map, NULL), &crowd,
                                           &(cobble_body_settings){.layer = call->layer})};
    bench_race(call->name, CALLS, ROUNDS,
               &(bench_contender){.name = "cobble", .run = make_calls, .context = &self}, 1);
    bench_herd_free(&self.herd);
    bench_crowd_free(&crowd);
    bench_map_free(&map);
}

/** One body that goes there and back, along a corridor a million pixels long. */
static const struct trip {
    const char *name;
    cobble_body_def body;
    cobble_vector amount;
    int riders, repeats;
} trips[] = {
    {"million-px-space", {0, -100, 12, 14, .settings = {0}}, {MILLION, -MILLION}, 0, 100},
    {"million-px-air", {16, 24, 12, 14, .settings = {0}}, {MILLION, 0}, 0, 1},
    {"million-px-floor-climb",
     {16, 66, 12, 14, .settings = {.climb = 2, .snap = 2}},
     {MILLION, 0},
     0,
     1},
    {"lift-with-3-riders", {64, 50, 48, 8, .settings.layer = COBBLE_SOLID}, {2, 2}, RIDERS, 500},
    {"lift-1000-px", {64, 50, 48, 8, .settings.layer = COBBLE_SOLID}, {1000, 0}, RIDERS, 5},
};

typedef struct traveller {
    const struct trip *trip;
    cobble_world *world;
    cobble_body body;
} traveller;

static void travel(void *context) {
    const traveller *self = context;
    for (int i = 0; i < 2 * self->trip->repeats; i++) {
        double way = i % 2 ? -1 : 1, dx = way * self->trip->amount.x,
               dy = way * self->trip->amount.y;
        bench_check(self->world, self->trip->riders
                                     ? cobble_body_push(self->world, self->body, dx, dy, NULL)
                                     : cobble_body_move(self->world, self->body, dx, dy, NULL));
    }
}

static void time_trip(const struct trip *trip) {
    bench_map map = bench_map_make(MILLION / BENCH_TILE + 4, 6, BENCH_TILE, 0);
    traveller self = {.trip = trip, .world = bench_world(&map, NULL)};
    bench_check(self.world, cobble_body_add(self.world, &trip->body, &self.body));
    for (int i = 0; i < trip->riders; i++) {
        cobble_body_def def = {.x = trip->body.x + i * 16,
                               .y = trip->body.y - BENCH_HEIGHT,
                               .width = BENCH_WIDTH,
                               .height = BENCH_HEIGHT};
        cobble_body rider;
        bench_check(self.world, cobble_body_add(self.world, &def, &rider));
    }
    bench_race(trip->name, 2.0 * trip->repeats, ROUNDS,
               &(bench_contender){.name = "cobble", .run = travel, .context = &self}, 1);
    cobble_world_destroy(self.world);
    bench_map_free(&map);
}

static void weigh(const char *name, const char *figure, size_t count, cobble_layers layer) {
    if (!bench_wanted(name))
        return;
    int32_t side = (int32_t)(BENCH_SIDE * sqrt((double)count / BENCH_CROWD));
    bench_map map = bench_map_make(side, side, BENCH_TILE, BENCH_SOLID_PERCENT);
    bench_crowd crowd = bench_crowd_make(&map, count, 4);
    size_t bytes = 0;
    cobble_world *world = bench_world(&map, &bytes);
    size_t map_bytes = bytes;
    bench_herd herd = bench_herd_make(world, &crowd, &(cobble_body_settings){.layer = layer});
    bench_herd_move_many(&herd);
    bench_figure(name, (double)(bytes - map_bytes) / (double)count, "bytes a body", BENCH_NO_GOAL);
    if (figure)
        bench_figure(figure, (double)map_bytes / side / side, "bytes a cell", BENCH_NO_GOAL);
    bench_herd_free(&herd);
    bench_crowd_free(&crowd);
    bench_map_free(&map);
}

void bench_calls(void) {
    for (size_t i = 0; i < BENCH_COUNT(calls); i++)
        if (bench_wanted(calls[i].name))
            time_call(&calls[i]);
    for (size_t i = 0; i < BENCH_COUNT(trips); i++)
        if (bench_wanted(trips[i].name))
            time_trip(&trips[i]);
    weigh("memory-10k", NULL, BENCH_CROWD, 0);
    weigh("memory-1m", "memory-map", MILLION, 0);
    weigh("memory-blocking-10k", NULL, BENCH_CROWD, COBBLE_SOLID);
    weigh("memory-blocking-1m", NULL, MILLION, COBBLE_SOLID);
}
