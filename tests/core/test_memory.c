/** Running out of memory, and not asking for it. */
#include "game.h"
#include "testing.h"

/** Returns the number of requests for memory. */
static size_t play_refusing(uint64_t seed, size_t refuse, uint64_t *outcome) {
    game *played = game_create((dice){.state = seed}, (game_rules){GAME_ACTIONS, .refuse = refuse});
    game_play(played, 60);
    *outcome = cobble_world_hash(played->twin->world) ^ played->memory.events;
    size_t requests = played->twin->heap.requests;
    game_destroy(played);
    return requests;
}

/* The twin checks that the refused call changed nothing, and then makes it again. */
static void refuse_each_request(uint64_t seed, const void *context) {
    (void)context;
    uint64_t expected, outcome;
    size_t requests = play_refusing(seed, 0, &expected);
    for (size_t refuse = 1; refuse <= requests; refuse++) {
        play_refusing(seed, refuse, &outcome);
        if (outcome != expected)
            fail_msg("With seed %d, refusing request %zu changes the game.", (int)seed, refuse);
    }
}

TEST(each_allocation_may_fail) {
    game_for_seeds(8, refuse_each_request, NULL);
}

enum { CROWD = 200 };

static cobble_sensor add_radar(cobble_world *world, cobble_body owner, cobble_type target) {
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.interval = 1;
    settings.target_types = &target;
    settings.target_type_count = 1;
    cobble_sensor radar;
    OK(cobble_sensor_add(world, owner, COBBLE_RADAR, &settings, &radar));
    return radar;
}

static void busy_frame(cobble_world *world, const cobble_body *bodies, cobble_body lift,
                       int frame) {
    double way = frame % 40 < 20 ? 1 : -1;
    cobble_vector amounts[CROWD];
    for (int i = 0; i < CROWD; i++)
        amounts[i] = (cobble_vector){way * (i % 7 - 3), way * (i % 5 - 2)};
    OK(cobble_body_move_many(world, bodies, amounts, CROWD / 2, NULL));
    for (int i = CROWD / 2; i < CROWD; i++)
        OK(cobble_body_move(world, bodies[i], amounts[i].x, amounts[i].y, NULL));
    cobble_body_list found;
    cobble_hit_list tiles;
    cobble_move_report report;
    cobble_area area = {COBBLE_AREA_CIRCLE, .x = 200, .y = 200, .radius = 90};
    OK(cobble_body_push(world, lift, 0, 2 * way, &found));
    OK(cobble_body_move_with(world, bodies[0], way, 0,
                             &(cobble_move_options){.passed = COBBLE_ALL_LAYERS}, &report));
    OK(cobble_query_bodies(world, &area, NULL, &found));
    OK(cobble_query_tiles(world, &area, NULL, &tiles));
    OK(cobble_world_raycast(world, (cobble_ray){{20, 20}, {500, 400}}, NULL, &report.hit_x));
    OK(cobble_world_step(world, NULL, NULL));
}

TEST(a_steady_frame_allocates_nothing) {
    heap memory = {0};
    cobble_world *world = make_world(40, 40, &memory);
    fill_cells(world, BOX(0, 30, 40, 1), 1);
    cobble_type type;
    OK(cobble_type_define(world, "Actor", 0, &type));
    cobble_body bodies[CROWD], lift = add_box(world, BOX(100, 190, 60, 4), SOLID);
    for (int i = 0; i < CROWD; i++) {
        bodies[i] = add_box(world, BOX(i % 20 * 25, i / 20 * 40, 8, 8),
                            WITH(.type = type, .layer = i % 3 ? 0 : COBBLE_SOLID));
        add_radar(world, bodies[i], type);
    }
    /* An edit to a part of the map that a snapshot shares must copy it, so these are kept apart. */
    cobble_snapshot *snapshot = NULL;
    for (int rolls_back = 0; rolls_back < 2; rolls_back++) {
        size_t requests = 0;
        for (int frame = 0; frame < 400; frame++) {
            if (frame == 200)
                requests = memory.requests;
            busy_frame(world, bodies, lift, frame);
            if (rolls_back) {
                OK(cobble_world_snapshot(world, &snapshot));
                OK(cobble_world_restore(world, snapshot));
            } else {
                OK(cobble_tile_set(world, 12, 12, frame % 2));
            }
        }
        assert_int_equal(memory.requests, requests);
    }
    cobble_world_destroy(world);
    assert_int_equal(memory.bytes, 0);
}

TEST(a_million_frames_of_adding_and_removing_leave_memory_flat) {
    enum { ALIVE = 4 };
    heap memory = {0};
    cobble_world *world = make_world(8, 8, &memory);
    cobble_type type;
    OK(cobble_type_define(world, "Bullet", 0, &type));
    cobble_body first = add_box(world, BOX(0, 0, 4, 4), SOLID), bodies[ALIVE] = {{0}};
    cobble_sensor first_radar = add_radar(world, first, type);
    OK(cobble_body_remove(world, first));
    size_t bytes = 0;
    for (int32_t frame = 0; frame < 1000000; frame++) {
        cobble_body *body = &bodies[frame % ALIVE];
        if (frame >= ALIVE)
            OK(cobble_body_remove(world, *body));
        /* They drift, so that an index which kept empty places would grow. */
        *body = add_box(world, BOX(frame * 5, frame % 9, 4, 4),
                        WITH(.type = type, .layer = COBBLE_SOLID));
        if (frame % 16 == 0)
            add_radar(world, *body, type);
        if (frame % 2 == 0)
            OK(cobble_world_step(world, NULL, NULL));
        assert_false(cobble_body_alive(world, first) || cobble_sensor_alive(world, first_radar));
        if (frame < 10000 && memory.bytes > bytes)
            bytes = memory.bytes;
    }
    assert_in_range(memory.bytes, 1, bytes);
    assert_int_equal(cobble_body_move(world, first, 1, 0, NULL), COBBLE_STALE_HANDLE);
    cobble_world_destroy(world);
}

TEST(editing_tiles_for_ever_leaves_memory_flat) {
    heap memory = {0};
    cobble_world *world = make_world(100, 100, &memory);
    OK(cobble_tile_define(world, 2, &(cobble_tile_def){.one_way = COBBLE_TOP}));
    cobble_snapshot *ring[4] = {0};
    size_t bytes = 0;
    for (int32_t frame = 0; frame < 20000; frame++) {
        int32_t column = frame * 37 % 100, row = frame * 11 % 100;
        OK(cobble_tile_set(world, column, row, frame % 3));
        OK(cobble_tile_add(world, column, row, 1 + frame % 2));
        OK(cobble_world_snapshot(world, &ring[frame % 4]));
        if (frame % 7 == 6)
            OK(cobble_world_restore(world, ring[(frame + 2) % 4]));
        if (frame < 5000 && memory.bytes > bytes)
            bytes = memory.bytes;
    }
    assert_in_range(memory.bytes, 1, bytes);
    cobble_world_destroy(world);
    assert_int_equal(memory.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(a_million_frames_of_adding_and_removing_leave_memory_flat),
        cmocka_unit_test(editing_tiles_for_ever_leaves_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
