#include "throng.h"

#include "support.h"
#include "thread_pool.h"

enum { THRONG = 27000, RADIUS = 20, FRAMES = 3, CHECKED_ONE_IN = 997 };

typedef struct throng {
    throng_def def;
    cobble_world *world;
    uint64_t random;
    cobble_body bodies[THRONG];
    cobble_sensor sensors[THRONG];
    cobble_point at[THRONG];
} throng;

/* These have no collider and no sensor, so only radars see them. */
static bool is_bare(int i) {
    return i % 10 == 9;
}

static int32_t random_below(throng *t, int32_t bound) {
    return (int32_t)(test_random(&t->random) % (uint32_t)bound);
}

static void add_to_throng(throng *t, cobble_type type, int i) {
    t->at[i].x = random_below(t, t->def.side) + i % 2 * t->def.apart;
    t->at[i].y = random_below(t, t->def.side) + i % 2 * t->def.apart;
    int32_t size = !is_bare(i);
    cobble_body_def def = {
        .x = t->at[i].x, .y = t->at[i].y, .width = size, .height = size, .settings.type = type};
    assert_ok(cobble_body_add(t->world, &def, &t->bodies[i]));
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.radius = t->def.kind == COBBLE_SENSOR ? RADIUS / 2.0 : RADIUS;
    settings.interval = 1;
    settings.target_types = &type;
    settings.target_type_count = 1;
    if (!is_bare(i))
        assert_ok(
            cobble_sensor_add(t->world, t->bodies[i], t->def.kind, &settings, &t->sensors[i]));
}

static void check_against_all(throng *t, int i) {
    cobble_body_list held;
    assert_ok(cobble_sensor_held(t->world, t->sensors[i], &held));
    size_t count = 0;
    for (int j = 0; j < THRONG; j++) {
        int64_t dx = t->at[j].x - t->at[i].x, dy = t->at[j].y - t->at[i].y;
        if (j != i && (t->def.kind == COBBLE_RADAR || !is_bare(j)) &&
            dx * dx + dy * dy < (int64_t)RADIUS * RADIUS)
            assert_true(count < held.count && same_body(held.items[count++], t->bodies[j]));
    }
    assert_int_equal(held.count, count);
}

static uint64_t play_frame(throng *t, const cobble_step_options *options, uint64_t hash) {
    for (int i = 0; i < THRONG; i++) {
        t->at[i].x += random_below(t, 9) - 4;
        t->at[i].y += random_below(t, 9) - 4;
        assert_ok(cobble_body_set_position(t->world, t->bodies[i], t->at[i].x, t->at[i].y));
    }
    cobble_event_list events;
    assert_ok(cobble_world_step(t->world, options, &events));
    assert_true(events.count > 0);
    for (const cobble_event *event = events.items; event < events.items + events.count; event++)
        hash = ((hash * 31 + event->kind) * 31 + event->sensor.index) * 31 + event->other.index;
    for (int i = 0; i < THRONG; i += CHECKED_ONE_IN)
        if (!is_bare(i))
            check_against_all(t, i);
    return hash;
}

uint64_t throng_play(throng_def def) {
    static throng t;
    t.def = def;
    t.random = 1;
    cobble_world_def world = {.tile_width = 16, .tile_height = 16};
    assert_ok(cobble_world_create(&world, &t.world, NULL));
    cobble_type type;
    assert_ok(cobble_type_define(t.world, "Member", 0, &type));
    for (int i = 0; i < THRONG; i++)
        add_to_throng(&t, type, i);
    cobble_step_options options = {.parallel_for = thread_pool_run,
                                   .parallel_context = thread_pool_create(def.threads),
                                   .threads = def.threads};
    assert_non_null(options.parallel_context);
    uint64_t hash = 0;
    for (int frame = 0; frame < FRAMES; frame++)
        hash = play_frame(&t, &options, hash);
    hash += cobble_world_hash(t.world);
    thread_pool_destroy(options.parallel_context);
    cobble_world_destroy(t.world);
    return hash;
}
