/** Saving and restoring 1,000 bodies that each have a radar and see about 10 others. */
#include "herd.h"

enum { BODIES = 1000, CROWDED_SIDE = 71, ROUNDS = 300, GOAL_MICROSECONDS = 20 };

typedef struct session {
    bench_herd herd;
    cobble_snapshot *saved, *earlier;
    int32_t frame;
} session;

/** Between timings the game plays a frame, in which a tile changes too. */
static void play_frame(void *context) {
    session *self = context;
    cobble_world *world = self->herd.world;
    cobble_snapshot *spare = self->earlier;
    self->earlier = self->saved;
    self->saved = spare;
    bench_check(world, cobble_world_restore(world, self->earlier));
    bench_herd_move_many(&self->herd);
    bench_check(world, cobble_tile_set(world, 30, 30, self->frame++ % 2));
    bench_check(world, cobble_world_step(world, NULL, NULL));
}

static void save_and_restore(void *context) {
    session *self = context;
    cobble_world *world = self->herd.world;
    bench_check(world, cobble_world_snapshot(world, &self->saved));
    bench_check(world, cobble_world_restore(world, self->earlier));
}

static void time_rollback(const char *name, int32_t columns, int32_t rows) {
    if (!bench_wanted(name))
        return;
    bench_map corner = bench_map_make(CROWDED_SIDE, CROWDED_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT);
    bench_map map = bench_map_make(columns, rows, BENCH_TILE, BENCH_SOLID_PERCENT);
    for (int32_t i = 0; i < CROWDED_SIDE * CROWDED_SIDE; i++)
        map.cells[i / CROWDED_SIDE * columns + i % CROWDED_SIDE] = corner.cells[i];
    bench_crowd crowd = bench_crowd_make(&corner, BODIES, 2);
    cobble_world *world = bench_world(&map, NULL);
    cobble_body_settings settings = {0};
    bench_check(world, cobble_type_define(world, "Actor", 0, &settings.type));
    session self = {.herd = bench_herd_make(world, &crowd, &settings)};
    cobble_sensor_settings radar = cobble_sensor_defaults();
    radar.radius = 64;
    radar.interval = 1;
    radar.target_types = &settings.type;
    radar.target_type_count = 1;
    for (size_t i = 0; i < BODIES; i++)
        bench_check(world, cobble_sensor_add(world, self.herd.bodies[i], COBBLE_RADAR, &radar,
                                             &(cobble_sensor){0}));
    bench_check(world, cobble_world_snapshot(world, &self.saved));
    bench_race(name, 1, ROUNDS,
               &(bench_contender){"cobble", save_and_restore, &self, .prepare = play_frame}, 1);
    bench_figure(name, bench_time(name, "cobble") / 1000, "microseconds", GOAL_MICROSECONDS);
    bench_herd_free(&self.herd);
    bench_crowd_free(&crowd);
    bench_map_free(&map);
    bench_map_free(&corner);
}

void bench_rollback(void) {
    time_rollback("rollback-small-map", CROWDED_SIDE, CROWDED_SIDE);
    time_rollback("rollback-vast-map", 8400, 2400);
}
