/* Bad arguments, and the promises about memory. */
#include "scene.h"

#include <math.h>

static cobble_sensor radar;

/* Adding and configuring both refuse the settings, name the culprit, and change nothing. */
static void expect_refusal(cobble_sensor_settings settings, cobble_status status,
                           const char *word) {
    uint64_t hash = cobble_world_hash(world);
    assert_int_equal(cobble_sensor_add(world, owner_of(radar), COBBLE_RADAR, &settings, NULL),
                     status);
    assert_non_null(strstr(cobble_world_error(world), word));
    assert_int_equal(cobble_sensor_configure(world, radar, &settings), status);
    assert_int_equal(cobble_world_hash(world), hash);
}

#define EXPECT_REFUSAL(field, value, status, word)                                                 \
    do {                                                                                           \
        cobble_sensor_settings changed = hunting(10);                                              \
        changed.field = (value);                                                                   \
        expect_refusal(changed, status, word);                                                     \
    } while (0)

static void bad_settings_are_refused(void **state) {
    (void)state;
    radar = sensor_at(0, 0, COBBLE_RADAR, hunting(10));
    EXPECT_REFUSAL(radius, -1, COBBLE_BAD_ARGUMENT, "radius");
    EXPECT_REFUSAL(radius, NAN, COBBLE_BAD_ARGUMENT, "radius");
    EXPECT_REFUSAL(radius, COBBLE_MAX_COORDINATE + 0.5, COBBLE_LIMIT, "radius");
    EXPECT_REFUSAL(leave_margin, -0.5, COBBLE_BAD_ARGUMENT, "leave_margin");
    EXPECT_REFUSAL(offset.y, INT32_MIN, COBBLE_LIMIT, "offset");
    EXPECT_REFUSAL(interval, 0, COBBLE_BAD_ARGUMENT, "interval");
    EXPECT_REFUSAL(field_of_view, 361, COBBLE_BAD_ARGUMENT, "field_of_view");
    EXPECT_REFUSAL(field_of_view, NAN, COBBLE_BAD_ARGUMENT, "field_of_view");
    EXPECT_REFUSAL(direction.x, INFINITY, COBBLE_BAD_ARGUMENT, "direction");
    EXPECT_REFUSAL(line_of_sight, 4, COBBLE_BAD_ARGUMENT, "line_of_sight");
    EXPECT_REFUSAL(target_types, &(cobble_type){9}, COBBLE_BAD_ARGUMENT, "type 9");
    EXPECT_REFUSAL(target_types, &(cobble_type){0}, COBBLE_BAD_ARGUMENT, "type 0");
    EXPECT_REFUSAL(target_types, NULL, COBBLE_BAD_ARGUMENT, "target_types");
    EXPECT_REFUSAL(target_instance_count, SIZE_MAX, COBBLE_LIMIT, "target_instances");

    cobble_sensor_settings settings = hunting(10);
    cobble_body owner = owner_of(radar);
    assert_int_equal(cobble_sensor_add(world, owner, COBBLE_RADAR, NULL, NULL),
                     COBBLE_BAD_ARGUMENT);
    assert_int_equal(cobble_sensor_add(world, owner, (cobble_sensor_kind)3, &settings, NULL),
                     COBBLE_BAD_ARGUMENT);
    assert_int_equal(
        cobble_world_step(world, &(cobble_step_options){.threads = COBBLE_MAX_THREADS + 1}, NULL),
        COBBLE_LIMIT);
    assert_int_equal(cobble_event_get_details(world, 0, &(cobble_event_details){0}),
                     COBBLE_BAD_ARGUMENT);
}

static void a_body_has_one_sensor_of_each_name(void **state) {
    (void)state;
    cobble_sensor_settings settings = hunting(10);
    cobble_body owner = owner_of(sensor_at(0, 0, COBBLE_SENSOR, settings));
    settings.name = NULL;
    assert_int_equal(cobble_sensor_add(world, owner, COBBLE_SENSOR, &settings, NULL),
                     COBBLE_BAD_ARGUMENT);
    assert_non_null(strstr(cobble_world_error(world), "\"sensor\""));
    settings.name = "ears";
    cobble_sensor ears;
    assert_ok(cobble_sensor_add(world, owner, COBBLE_SENSOR, &settings, &ears));
    settings.name = "sensor";
    assert_int_equal(cobble_sensor_configure(world, ears, &settings), COBBLE_BAD_ARGUMENT);
}

static void settings_come_back_as_given(void **state) {
    (void)state;
    cobble_body first = prey_at(0, 0);
    cobble_body listed[] = {prey_at(1, 0), first, first};
    cobble_sensor_settings settings = hunting(10);
    settings.target_instances = listed;
    settings.target_instance_count = 3;
    radar = sensor_at(0, 0, COBBLE_RADAR, settings);
    expect_step("EE");
    assert_ok(cobble_body_remove(world, first));
    assert_int_equal(cobble_sensor_add(world, listed[0], COBBLE_RADAR, &settings, NULL),
                     COBBLE_STALE_HANDLE);
    /* Its own lists may be passed back, with the removed body in them, while the book grows. */
    for (int i = 0; i < 100; i++) {
        cobble_sensor_state got;
        assert_ok(cobble_sensor_get(world, radar, &got));
        assert_memory_equal(got.settings.target_instances, listed, sizeof listed);
        got.settings.name = i % 2 ? "short" : "a name of another length";
        assert_ok(cobble_sensor_configure(world, radar, &got.settings));
    }
    expect_step("L");
}

static void expect_stale(cobble_sensor sensor) {
    cobble_sensor_settings settings = hunting(10);
    assert_false(cobble_sensor_alive(world, sensor));
    assert_int_equal(cobble_sensor_remove(world, sensor), COBBLE_STALE_HANDLE);
    assert_int_equal(cobble_sensor_configure(world, sensor, &settings), COBBLE_STALE_HANDLE);
    assert_int_equal(cobble_sensor_get(world, sensor, &(cobble_sensor_state){0}),
                     COBBLE_STALE_HANDLE);
    assert_int_equal(cobble_sensor_held(world, sensor, &(cobble_body_list){0}),
                     COBBLE_STALE_HANDLE);
}

static void endless_coming_and_going_leaves_memory_flat(void **state) {
    (void)state;
    expect_stale((cobble_sensor){0, 0});
    cobble_sensor first = sensor_at(0, 0, COBBLE_RADAR, hunting(10));
    cobble_body bodies[2] = {owner_of(first), prey_at(0, 0)};
    size_t settled = 0;
    for (int frame = 0; frame < 100000; frame++) {
        cobble_sensor_settings settings = hunting(10);
        settings.phase = frame;
        settings.swept = settings.distances = frame % 2;
        assert_ok(cobble_body_remove(world, bodies[frame % 2]));
        bodies[frame % 2] = prey_at(1, 1);
        assert_ok(cobble_sensor_add(world, bodies[frame % 2], COBBLE_RADAR, &settings, NULL));
        assert_ok(cobble_world_step(world, NULL, NULL));
        settled = frame == 1000 ? memory.bytes : settled;
    }
    assert_int_equal(memory.bytes, settled);
    expect_stale(first);
}

static void a_crowd_is_small_and_a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    enum { CROWD = 100000, SIDE = 11343 }; /* each sees about ten */
    static cobble_body bodies[CROWD];
    uint64_t random = 1;
    cobble_sensor_settings settings = hunting(64);
    for (int i = 0; i < CROWD; i++) {
        int32_t x = (int32_t)(test_random(&random) % SIDE);
        bodies[i] = prey_at(x, (int32_t)(test_random(&random) % SIDE));
        assert_ok(cobble_sensor_add(world, bodies[i], COBBLE_RADAR, &settings, NULL));
    }
    assert_ok(cobble_world_step(world, NULL, &events));
    assert_in_range(events.count, 9 * CROWD, 11 * CROWD);
    for (int frame = 0; frame < 8; frame++) {
        memory.allowed = frame < 1 ? SIZE_MAX : 0;
        for (int i = 0; i < CROWD; i++)
            move(bodies[i], i % 5 - 2, i / 5 % 5 - 2);
        assert_ok(cobble_world_step(world, NULL, NULL));
    }
    assert_in_range(memory.peak, 0, 64000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(bad_settings_are_refused),
        SCENE(a_body_has_one_sensor_of_each_name),
        SCENE(settings_come_back_as_given),
        SCENE(endless_coming_and_going_leaves_memory_flat),
        SCENE(a_crowd_is_small_and_a_steady_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
