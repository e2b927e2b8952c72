/* Scenes that sensors get wrong elsewhere, and the edges of the rules. */
#include "scene.h"

#include <math.h>

static const cobble_point ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

static cobble_sensor_settings sweeping(double radius) {
    cobble_sensor_settings settings = hunting(radius);
    settings.swept = true;
    return settings;
}

static void fast_trigger(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        cobble_point way = ways[i];
        cobble_sensor trigger = sensor_at(50 * way.x, 50 * way.y, COBBLE_RADAR, sweeping(4));
        cobble_body bullet = prey_at(0, 0);
        move(bullet, 100 * way.x, 100 * way.y);
        expect_step("E");
        expect_step("L");
        assert_ok(cobble_body_set_position(world, bullet, 0, 0));
        expect_step("");
        /* The motion is relative, so the trigger may be the one that moves. */
        move(owner_of(trigger), -100 * way.x, -100 * way.y);
        expect_step("E");
        expect_step("L");
        assert_ok(cobble_body_remove(world, bullet));
        assert_ok(cobble_sensor_remove(world, trigger));
    }
}

static void a_sweep_spans_the_interval_and_grazing_misses(void **state) {
    (void)state;
    cobble_sensor_settings settings = sweeping(4);
    settings.interval = 3;
    sensor_at(50, 0, COBBLE_RADAR, settings);
    cobble_body grazing = prey_at(0, 4);
    cobble_body hitting = prey_at(0, 3);
    for (int i = 0; i < 3; i++) {
        move(grazing, 70, 0);
        move(hitting, 70, 0);
        expect_step(i < 2 ? "" : "E");
    }
    assert_true(same_body(events.items[0].other, hitting));
}

static void a_sweep_heeds_walls(void **state) {
    (void)state;
    assert_ok(cobble_tile_set(world, 6, 5, 1));
    cobble_sensor_settings settings = sweeping(40);
    settings.line_of_sight = COBBLE_SOLID;
    sensor_at(104, 104, COBBLE_RADAR, settings);
    cobble_body behind_wall = prey_at(0, 70);
    cobble_body in_the_open = prey_at(0, 130);
    move(behind_wall, 200, 0);
    move(in_the_open, 200, 0);
    expect_step("E");
    assert_true(same_body(events.items[0].other, in_the_open));
}

static bool samples_meet_cone(cobble_point from, cobble_point by, double radius, double degrees) {
    for (int i = 0; i <= 2000; i++) {
        double x = from.x + by.x * (i / 2000.0);
        double y = from.y + by.y * (i / 2000.0);
        if (hypot(x, y) < radius && fabs(atan2(2 * y - x, 2 * x + y)) * 90 / atan(1) < degrees)
            return true;
    }
    return false;
}

/* What passes through a slightly smaller cone is found, and what misses a larger one is not. */
static void swept_cones_agree_with_sampling(void **state) {
    (void)state;
    uint64_t random = 1;
    int met = 0;
    for (int i = 0; i < 600; i++) {
        cobble_sensor_settings settings = sweeping(30);
        settings.direction = (cobble_vector){2, 1};
        settings.field_of_view = 10 + test_random(&random) % 340;
        int32_t numbers[4];
        for (int j = 0; j < 4; j++)
            numbers[j] = (int32_t)(test_random(&random) % 121) - 60;
        cobble_point from = {numbers[0], numbers[1]};
        cobble_point by = {numbers[2] - from.x, numbers[3] - from.y};
        cobble_body owner = owner_of(sensor_at(0, 0, COBBLE_RADAR, settings));
        cobble_body target = prey_at(from.x, from.y);
        move(target, by.x, by.y);
        bool found = *step_with(NULL) == 'E';
        bool through_centre = from.x * by.y == from.y * by.x;
        double slack = found ? 1 : -1;
        assert_true(through_centre ||
                    found == samples_meet_cone(from, by, 30 + slack / 4,
                                               settings.field_of_view + 4 * slack));
        met += found;
        assert_ok(cobble_body_remove(world, owner));
        assert_ok(cobble_body_remove(world, target));
        expect_step(found ? "L" : "");
    }
    assert_in_range(met, 100, 500);
}

static void cone(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        /* The scene turned each way about the cell (7, 7). */
        cobble_point way = ways[i];
        assert_ok(cobble_tile_set(world, 7 + 3 * way.x, 7 + 3 * way.y, 1));
        cobble_sensor_settings settings = hunting(100);
        settings.direction = (cobble_vector){way.x, way.y};
        settings.field_of_view = 90;
        settings.line_of_sight = COBBLE_SOLID;
        cobble_body bodies[] = {prey_at(120 + 32 * way.x, 120 + 32 * way.y),
                                prey_at(120 + 72 * way.x, 120 + 72 * way.y),
                                prey_at(120 + 32 * way.y, 120 + 32 * way.x),
                                owner_of(sensor_at(120, 120, COBBLE_RADAR, settings))};
        expect_step("E");
        assert_true(same_body(events.items[0].other, bodies[0]));
        for (int j = 0; j < 4; j++)
            assert_ok(cobble_body_remove(world, bodies[j]));
        expect_step("L");
    }
}

static void the_edge_of_a_cone_is_inside(void **state) {
    (void)state;
    cobble_sensor_settings settings = hunting(COBBLE_MAX_COORDINATE);
    settings.direction = (cobble_vector){1e-300, 0};
    settings.field_of_view = 90;
    sensor_at(0, 0, COBBLE_RADAR, settings);
    prey_at(100000000, 100000000);
    prey_at(100000000, -100000000);
    prey_at(100000000, 100000001);
    expect_step("EE");
}

static void resizing(void **state) {
    (void)state;
    cobble_sensor_settings settings = hunting(30);
    settings.step_events = settings.distances = true;
    cobble_sensor radar = sensor_at(0, 0, COBBLE_RADAR, settings);
    cobble_body target = prey_at(6, 8);
    expect_step("E");
    settings.radius = 50;
    assert_ok(cobble_sensor_configure(world, radar, &settings));
    expect_step("S");
    assert_true(details_at(0).distance_to_border == 40);
    /* A leave has the distance last seen, and the radius now. */
    settings.radius = 4;
    assert_ok(cobble_sensor_configure(world, radar, &settings));
    move(target, 100, 0);
    expect_step("L");
    assert_true(details_at(0).distance_to_other == 10 && details_at(0).distance_to_border == -6);
}

static bool remove_owner(void *context, const cobble_event *event,
                         const cobble_event_details *details) {
    (void)context;
    if (event->kind == COBBLE_ENTER && cobble_body_alive(world, details->owner)) {
        assert_ok(cobble_body_remove(world, details->owner));
        prey_at(1, 1);
    }
    assert_int_equal(cobble_world_step(world, NULL, NULL), COBBLE_BUSY);
    return true;
}

static void removal(void **state) {
    (void)state;
    cobble_sensor radar = sensor_at(0, 0, COBBLE_RADAR, hunting(30));
    cobble_body owner = owner_of(radar);
    prey_at(5, 0);
    prey_at(6, 0);
    const cobble_step_options options = {.hook = remove_owner};
    assert_string_equal(step_with(&options), "EE");
    assert_string_equal(step_with(&options), "LL");
    assert_memory_equal(&events.items[1].sensor, &radar, sizeof radar);
    assert_true(same_body(details_at(1).owner, owner));
    expect_step("");
}

static bool stop(void *context, const cobble_event *event, const cobble_event_details *details) {
    (void)context, (void)event, (void)details;
    return false;
}

static void events_that_a_hook_stopped_come_first(void **state) {
    (void)state;
    sensor_at(0, 0, COBBLE_RADAR, hunting(30));
    cobble_body first = prey_at(5, 0);
    prey_at(6, 0);
    assert_string_equal(step_with(&(cobble_step_options){.hook = stop}), "E");
    move(first, 100, 0);
    expect_step("EL");
}

static void defaults_check_at_every_fifth_step(void **state) {
    (void)state;
    cobble_body target = prey_at(29, 0);
    cobble_sensor_settings settings = cobble_sensor_defaults();
    sensor_at(0, 0, COBBLE_RADAR, settings); /* no targets */
    expect_step("");
    settings.target_instances = &target;
    settings.target_instance_count = 1;
    sensor_at(0, 0, COBBLE_RADAR, settings);
    for (int i = 1; i <= 10; i++) {
        expect_step(i == 5 ? "E" : i == 10 ? "L" : "");
        move(target, i == 5, 0);
    }
}

static bool radar_finds(int32_t x, int32_t y, double radius) {
    const int32_t corner = -COBBLE_MAX_COORDINATE;
    cobble_body owner = owner_of(sensor_at(corner, corner, COBBLE_RADAR, hunting(radius)));
    cobble_body target = prey_at(corner + x, corner + y);
    bool found = *step_with(NULL);
    assert_ok(cobble_body_remove(world, owner));
    assert_ok(cobble_body_remove(world, target));
    expect_step(found ? "L" : "");
    return found;
}

static void closer_is_strict_and_exact(void **state) {
    (void)state;
    for (int32_t scale = 1; scale <= COBBLE_MAX_COORDINATE / 5; scale = scale * 3 + 1) {
        assert_false(radar_finds(3 * scale, 4 * scale, 5.0 * scale));
        assert_true(radar_finds(3 * scale, 4 * scale, nextafter(5.0 * scale, INFINITY)));
        assert_false(radar_finds(5 * scale, 1, 5.0 * scale));
    }
    assert_false(radar_finds(0, 0, 0));
    assert_true(radar_finds(0, 0, 1e-300));
    assert_false(radar_finds(65536, 0, 10));
    assert_false(radar_finds(COBBLE_MAX_DISTANCE, COBBLE_MAX_DISTANCE, COBBLE_MAX_COORDINATE));
}

static void a_removed_target_leaves_by_its_own_handle(void **state) {
    (void)state;
    cobble_sensor_settings settings = hunting(30);
    cobble_sensor radar = sensor_at(0, 0, COBBLE_RADAR, settings);
    cobble_body old = prey_at(5, 0);
    expect_step("E");
    settings.is_enabled = false;
    assert_ok(cobble_sensor_configure(world, radar, &settings));
    assert_ok(cobble_body_remove(world, old));
    for (int i = 0; i < 3000; i++)
        assert_ok(cobble_body_remove(world, prey_at(5, 0)));
    assert_int_equal(prey_at(5, 0).index, old.index);
    expect_step("");
    cobble_departed departed;
    assert_ok(cobble_world_departed(world, &departed));
    assert_true(departed.body_count == 1 && same_body(departed.bodies[0], old));

    settings.is_enabled = true;
    assert_ok(cobble_sensor_configure(world, radar, &settings));
    expect_step("EL");
    assert_true(same_body(events.items[1].other, old));
    assert_ok(cobble_world_departed(world, &departed));
    assert_int_equal(departed.body_count, 0);
}

static void count_line(void *context, cobble_point from, cobble_point to, const cobble_ink *ink) {
    int *lines = context;
    assert_true(from.x == 10 && from.y == 10);
    if (ink->kind == COBBLE_INK_DETECTION)
        lines[0] += to.x == 20 && to.y == 12;
    else
        lines[1] += to.x == 10 && abs(to.y - 10) == 30;
}

static void cones_and_detections_are_drawn(void **state) {
    (void)state;
    cobble_sensor_settings settings = hunting(30);
    settings.direction.x = 5;
    settings.field_of_view = 180;
    sensor_at(10, 10, COBBLE_RADAR, settings);
    sensor_at(500, 10, COBBLE_RADAR, settings);
    prey_at(20, 12);
    expect_step("E");
    int lines[2] = {0, 0};
    cobble_pen pen = {.line = count_line, .context = lines};
    assert_ok(cobble_world_draw(world, &pen, &(cobble_box){0, 0, 100, 100}));
    assert_true(lines[0] == 1 && lines[1] == 2);
}

/* The lanes see coordinates modulo 2^16, where this is the one distance whose square overflows. */
static void a_vast_radius_sees_half_the_lanes_range_on_both_axes(void **state) {
    close_scene(state);
    cobble_world_def def = {.tile_width = 16, .tile_height = 16, .instruction_set = COBBLE_PLAIN_C};
    assert_ok(cobble_world_create(&def, &world, NULL));
    assert_ok(cobble_type_define(world, "Prey", 0, &prey));
    sensor_at(0, 0, COBBLE_RADAR, hunting(100000));
    sensor_at(0, 0, COBBLE_COLLISION_RADAR, hunting(100000));
    box_at(32768, 32768, 1);
    expect_step("EE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(fast_trigger),
        SCENE(a_sweep_spans_the_interval_and_grazing_misses),
        SCENE(a_sweep_heeds_walls),
        SCENE(swept_cones_agree_with_sampling),
        SCENE(cone),
        SCENE(the_edge_of_a_cone_is_inside),
        SCENE(resizing),
        SCENE(removal),
        SCENE(events_that_a_hook_stopped_come_first),
        SCENE(defaults_check_at_every_fifth_step),
        SCENE(closer_is_strict_and_exact),
        SCENE(a_vast_radius_sees_half_the_lanes_range_on_both_axes),
        SCENE(a_removed_target_leaves_by_its_own_handle),
        SCENE(cones_and_detections_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
