/** Snapshots and hashes. */
#include "game.h"
#include "testing.h"

static uint64_t play_on(game *played, dice source) {
    played->dice = source;
    game_play(played, 40);
    return cobble_world_hash(played->twin->world) ^ played->memory.events;
}

static void replay(uint64_t seed, const void *context) {
    (void)context;
    game_rules rules = {.actions = GAME_ACTIONS & ~(GAME_SNAPSHOTS | GAME_CASTS)};
    game *played = game_create((dice){.state = seed}, rules);
    game *never_saved = game_create((dice){.state = seed}, rules);
    dice future = {.state = ~seed}, other_future = {.state = seed * 3};
    assert_int_equal(play_on(played, played->dice), play_on(never_saved, never_saved->dice));
    uint64_t expected = play_on(never_saved, future);
    game_save_to(played, &played->saves[0]);
    play_on(played, other_future);
    game_save_to(played, &played->saves[1]);
    uint64_t other_expected = play_on(played, future);
    for (int i = 0; i < 2; i++) {
        game_restore(played, &played->saves[0]);
        TWIN_EXPECT(played->twin, play_on(played, future) == expected);
        game_restore(played, &played->saves[1]);
        TWIN_EXPECT(played->twin, play_on(played, future) == other_expected);
    }
    game_destroy(played);
    game_destroy(never_saved);
}

TEST(a_restored_game_has_the_same_future) {
    game_for_seeds(150, replay, NULL);
}

TEST(handles_return_with_the_world) {
    cobble_world *world = make_world(4, 4, NULL);
    cobble_body old = add_box(world, BOX(1, 2, 3, 4), WITH(.user_data = world));
    cobble_snapshot *snapshot = NULL;
    OK(cobble_world_snapshot(world, &snapshot));
    OK(cobble_body_remove(world, old));
    cobble_body young = add_box(world, BOX(5, 6, 7, 8), PLAIN);
    OK(cobble_world_restore(world, snapshot));
    assert_false(cobble_body_alive(world, young));
    cobble_body_state restored;
    OK(cobble_body_get(world, old, &restored));
    assert_ptr_equal(restored.settings.user_data, world);
    assert_at(world, old, 1, 2);
    OK(cobble_body_remove(world, old));
    assert_true(naive_same_body(add_box(world, BOX(5, 6, 7, 8), PLAIN), young));
    cobble_world_destroy(world);
}

TEST(definitions_outlast_a_restore) {
    cobble_world *world = make_world(4, 4, NULL);
    cobble_snapshot *snapshot = NULL;
    OK(cobble_world_snapshot(world, &snapshot));
    uint64_t hash = cobble_world_hash(world);
    cobble_layers water;
    cobble_type type;
    OK(cobble_layer_define(world, "water", &water));
    OK(cobble_type_define(world, "Fish", 0, &type));
    OK(cobble_tile_define(world, 2, &(cobble_tile_def){.layer = water}));
    OK(cobble_tile_set(world, 1, 1, 2));
    OK(cobble_world_restore(world, snapshot));
    assert_int_equal(cobble_world_hash(world), hash);
    assert_int_equal(cobble_tile_get(world, 1, 1).count, 0);
    assert_int_equal(cobble_layer_find(world, "water"), water);
    assert_int_equal(cobble_type_find(world, "Fish"), type);
    cobble_hit hit;
    cobble_ray ray = {{0, 20}, {60, 20}};
    OK(cobble_world_raycast(world, ray, &(cobble_cast_options){.layers = water}, &hit));
    assert_int_equal(hit.kind, COBBLE_HIT_NOTHING);
    OK(cobble_tile_set(world, 2, 1, 2));
    OK(cobble_world_raycast(world, ray, &(cobble_cast_options){.layers = water}, &hit));
    assert_int_equal(hit.pixel.x, 32);
    cobble_world_destroy(world);
}

TEST(a_snapshot_does_not_copy_the_map) {
    heap memory = {0};
    cobble_world *world = make_world(2000, 2000, &memory);
    for (int32_t row = 0; row < 2000; row += 25)
        fill_cells(world, BOX(0, row, 2000, 1), 1);
    size_t bytes = memory.bytes;
    cobble_snapshot *snapshots[10] = {0};
    for (int32_t i = 0; i < 10; i++) {
        OK(cobble_world_snapshot(world, &snapshots[i]));
        OK(cobble_tile_set(world, i * 150, 1, 1));
    }
    assert_in_range(memory.bytes - bytes, 1, bytes / 20);
    for (int32_t i = 0; i < 30; i++) {
        int32_t chosen = i * 7 % 10;
        OK(cobble_world_restore(world, snapshots[chosen]));
        for (int32_t edit = 0; edit < 10; edit++)
            assert_int_equal(cobble_tile_get(world, edit * 150, 1).count, edit < chosen);
    }
    cobble_world_destroy(world);
}

TEST(a_snapshot_of_another_world_is_refused) {
    cobble_world *first = make_world(4, 4, NULL), *second = make_world(4, 4, NULL);
    cobble_snapshot *snapshot = NULL;
    OK(cobble_world_snapshot(first, &snapshot));
    assert_int_equal(cobble_world_restore(second, snapshot), COBBLE_BAD_ARGUMENT);
    assert_int_equal(cobble_world_snapshot(second, &snapshot), COBBLE_BAD_ARGUMENT);
    OK(cobble_world_restore(first, snapshot));
    cobble_snapshot_destroy(NULL);
    cobble_world_destroy(first);
    cobble_world_destroy(second);
}

TEST(the_hash_depends_on_the_map_and_not_on_how_it_was_built) {
    cobble_world *worlds[2] = {make_world(90, 90, NULL), make_world(90, 90, NULL)};
    for (int32_t i = 0; i < 2; i++) {
        OK(cobble_tile_define(worlds[i], 2, &(cobble_tile_def){.one_way = COBBLE_TOP}));
        add_box(worlds[i], BOX(0, 0, 4, 4), WITH(.user_data = worlds[i]));
    }
    fill_cells(worlds[0], BOX(70, 70, 5, 5), 2);
    fill_cells(worlds[0], BOX(70, 70, 5, 5), 0);
    for (int32_t i = 0; i < 2; i++) {
        OK(cobble_tile_add(worlds[i], 3, 3, 1 + i));
        OK(cobble_tile_add(worlds[i], 3, 3, 2 - i));
    }
    assert_int_equal(cobble_world_hash(worlds[0]), cobble_world_hash(worlds[1]));
    cobble_world_destroy(worlds[0]);
    cobble_world_destroy(worlds[1]);
}

TEST(the_hash_notices_every_change) {
    cobble_world *world = make_world(4, 4, NULL);
    cobble_body body = add_box(world, BOX(0, 0, 2, 1), PLAIN);
    cobble_type type;
    OK(cobble_type_define(world, "Actor", 0, &type));
    const cobble_body_settings changes[] = {{.type = type},
                                            {.layer = COBBLE_SOLID},
                                            {.blocked_by = COBBLE_NO_LAYER},
                                            {.climb = 1},
                                            {.one_way = COBBLE_TOP},
                                            {.top_down = true},
                                            {.snap = 1},
                                            {.nudge = 1}};
    uint64_t hashes[32] = {cobble_world_hash(world)};
    size_t count = 1;
    bool fits;
#define CHANGE(call) (OK(call), hashes[count++] = cobble_world_hash(world))
    for (size_t i = 0; i < COUNT(changes); i++)
        CHANGE(cobble_body_configure(world, body, &changes[i]));
    CHANGE(cobble_body_set_position(world, body, 1, 0));
    CHANGE(cobble_body_set_position(world, body, 0, 1));
    CHANGE(cobble_body_set_remainder(world, body, 0.5, 0));
    CHANGE(cobble_body_set_remainder(world, body, 0, 0.5));
    CHANGE(cobble_body_set_mask(world, body, (const uint8_t[]){1, 0}));
    CHANGE(cobble_body_set_mask(world, body, (const uint8_t[]){0, 1}));
    CHANGE(cobble_body_set_collider(world, body, BOX(0, 0, 1, 2), &fits));
    CHANGE(cobble_body_set_collider(world, body, BOX(1, 0, 1, 2), &fits));
    CHANGE(cobble_tile_set(world, 2, 3, 1));
    OK(cobble_tile_set(world, 2, 3, 0));
    CHANGE(cobble_tile_set(world, 3, 2, 1));
    CHANGE(cobble_body_remove(world, body));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(hashes[i], hashes[j]);
    cobble_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_game_has_the_same_future),
        cmocka_unit_test(handles_return_with_the_world),
        cmocka_unit_test(definitions_outlast_a_restore),
        cmocka_unit_test(a_snapshot_does_not_copy_the_map),
        cmocka_unit_test(a_snapshot_of_another_world_is_refused),
        cmocka_unit_test(the_hash_depends_on_the_map_and_not_on_how_it_was_built),
        cmocka_unit_test(the_hash_notices_every_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
