/* A small world for a test, with a few words for setting a scene and reading its events. */
#ifndef COBBLE_TESTS_SENSORS_SCENE_H
#define COBBLE_TESTS_SENSORS_SCENE_H

#include "support.h"

static cobble_world *world;
static test_memory memory;
static cobble_type prey;
static cobble_event_list events;

static inline int open_scene(void **state) {
    (void)state;
    cobble_world_def def = {.columns = 16, .rows = 16, .tile_width = 16, .tile_height = 16};
    def.allocator = test_allocator(&memory);
    assert_ok(cobble_world_create(&def, &world, NULL));
    assert_ok(cobble_tile_define(world, 1, &(cobble_tile_def){0}));
    assert_ok(cobble_type_define(world, "Prey", 0, &prey));
    return 0;
}

static inline int close_scene(void **state) {
    (void)state;
    cobble_world_destroy(world);
    return memory.bytes != 0;
}

#define SCENE(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

/* Prey, with a square collider if the side is not 0. */
static inline cobble_body box_at(int32_t x, int32_t y, int32_t side) {
    cobble_body_def def = {.x = x, .y = y, .width = side, .height = side, .settings.type = prey};
    cobble_body body;
    assert_ok(cobble_body_add(world, &def, &body));
    return body;
}

static inline cobble_body prey_at(int32_t x, int32_t y) {
    return box_at(x, y, 0);
}

/* Looks for prey at every step. */
static inline cobble_sensor_settings hunting(double radius) {
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.radius = radius;
    settings.interval = 1;
    settings.target_types = &prey;
    settings.target_type_count = 1;
    return settings;
}

/* On a new body of no type. */
static inline cobble_sensor sensor_at(int32_t x, int32_t y, cobble_sensor_kind kind,
                                      cobble_sensor_settings settings) {
    cobble_body owner;
    cobble_sensor sensor;
    assert_ok(cobble_body_add(world, &(cobble_body_def){.x = x, .y = y}, &owner));
    assert_ok(cobble_sensor_add(world, owner, kind, &settings, &sensor));
    return sensor;
}

static inline cobble_body owner_of(cobble_sensor sensor) {
    cobble_sensor_state state;
    assert_ok(cobble_sensor_get(world, sensor, &state));
    return state.owner;
}

static inline void move(cobble_body body, double dx, double dy) {
    assert_ok(cobble_body_move(world, body, dx, dy, NULL));
}

/* Steps, and spells the events with E, S and L. */
static inline const char *step_with(const cobble_step_options *options) {
    static char letters[64];
    assert_ok(cobble_world_step(world, options, &events));
    assert_true(events.count < sizeof letters);
    for (size_t i = 0; i < events.count; i++)
        letters[i] = "ESL"[events.items[i].kind];
    letters[events.count] = 0;
    return letters;
}

#define expect_step(letters) assert_string_equal(step_with(NULL), letters)

static inline cobble_event_details details_at(size_t index) {
    cobble_event_details details;
    assert_ok(cobble_event_get_details(world, index, &details));
    return details;
}

#endif
