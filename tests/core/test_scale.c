/** Very long moves, long chains and huge things. A walk by the pixel would never finish these. */
#include "testing.h"

#include <stdlib.h>

enum { FAR = COBBLE_MAX_COORDINATE, MILLION = 1000000, COLUMNS = MILLION / 16 + 2 };

static const cobble_body_settings walkers[] = {
    {0},
    {.layer = COBBLE_SOLID},
    {.climb = 128, .snap = 128, .nudge = 128},
    {.top_down = true, .nudge = 128},
};

TEST(moves_cross_all_of_empty_space) {
    for (size_t i = 0; i < COUNT(walkers); i++) {
        cobble_world *world = make_world(64, 64, NULL);
        cobble_body body = add_box(world, BOX(-FAR, -FAR, 8, 8), walkers[i]);
        cobble_move move;
        for (int trip = 0; trip < 100; trip++) {
            OK(cobble_body_move(world, body, 2.0 * FAR, 2.0 * FAR, &move));
            assert_true(move.x == FAR && move.y == FAR && !move.hit_x && !move.hit_y);
            OK(cobble_body_move_straight(world, body, -2.0 * FAR, -2.0 * FAR, &move));
            assert_true(move.x == -FAR && move.y == -FAR && !move.hit_x && !move.hit_y);
            OK(cobble_body_push(world, body, 2.0 * FAR, 0, NULL));
            OK(cobble_body_shove(world, body, -2.0 * FAR, 0, NULL));
        }
        OK(cobble_body_move(world, body, -1, -0.5, &move));
        assert_true(move.x == -FAR && move.y == -FAR && move.hit_x && move.hit_y);
        cobble_world_destroy(world);
    }
}

TEST(a_million_pixels_of_floor_end_at_the_wall) {
    cobble_world *world = make_world(COLUMNS, 20, NULL);
    fill_cells(world, BOX(0, 19, COLUMNS, 1), 1);
    fill_cells(world, BOX(COLUMNS - 1, 0, 1, 19), 1);
    for (size_t i = 0; i < COUNT(walkers); i++) {
        cobble_body body = add_box(world, BOX(0, 296, 8, 8), walkers[i]);
        cobble_move move;
        OK(cobble_body_move(world, body, 2 * MILLION, 0.3, &move));
        assert_true(move.x == MILLION + 8 && move.y == 296 && move.hit_x && move.hit_y);
        OK(cobble_body_move_straight(world, body, -MILLION, -1, &move));
        assert_true(move.x == 8 && move.y == 295 && !move.hit_x && !move.hit_y);
        OK(cobble_body_remove(world, body));
    }
    cobble_world_destroy(world);
}

TEST(a_ray_across_all_of_space_finds_one_pixel) {
    cobble_world *world = make_world(4, 4, NULL);
    /* The line passes through the centre of every pixel (2k, k). */
    cobble_body speck = add_box(world, BOX(200000000, 100000000, 1, 1), SOLID);
    add_box(world, BOX(-200000000, -100000001, 1, 1), SOLID);
    cobble_ray ray = {{-FAR, -FAR / 2}, {FAR, FAR / 2}};
    cobble_hit hit;
    for (int i = 0; i < 100; i++)
        OK(cobble_world_raycast(world, ray, NULL, &hit));
    assert_true(hit.kind == COBBLE_HIT_BODY && hit.body.index == speck.index);
    assert_true(hit.pixel.x == 200000000 && hit.pixel.y == 100000000 && hit.normal.x == -1);
    OK(cobble_tile_set(world, 2, 1, 1));
    OK(cobble_world_raycast_many(world, &ray, 1, NULL, &hit));
    assert_true(hit.kind == COBBLE_HIT_TILE && hit.pixel.x == 32 && hit.pixel.y == 16);
    cobble_point reached;
    OK(cobble_world_boxcast(world, BOX(-FAR, 20, 5, 5), (cobble_point){FAR, 20}, NULL, &reached,
                            &hit));
    assert_int_equal(reached.x, 27);
    cobble_world_destroy(world);
}

TEST(the_largest_bodies_block_and_are_found) {
    cobble_world *world = make_world(4, 4, NULL);
    cobble_body ground = add_box(world, BOX(-FAR / 2, 100, FAR, FAR), SOLID);
    cobble_body giant = add_box(world, BOX(-FAR, -FAR, FAR, FAR / 2), PLAIN);
    cobble_body walker = add_box(world, BOX(-FAR / 2, 92, 8, 8), walkers[2]);
    OK(cobble_body_move(world, giant, 0, 2.0 * FAR, NULL));
    assert_at(world, giant, -FAR, 100 - FAR / 2);
    OK(cobble_body_move(world, walker, FAR - 8, 1, NULL));
    assert_at(world, walker, FAR / 2 - 8, 92);
    OK(cobble_body_push(world, ground, 3, 2, NULL));
    assert_at(world, walker, FAR / 2 - 5, 94);
    OK(cobble_tile_set(world, 1, 1, 1));
    const cobble_area areas[] = {
        {COBBLE_AREA_BOX, .x = -FAR / 2, .y = -FAR / 2, .width = FAR, .height = FAR},
        {COBBLE_AREA_CIRCLE, .radius = FAR},
        {COBBLE_AREA_SEGMENT, .x = -FAR, .y = FAR, .to = {FAR, -FAR}, .radius = FAR / 2.0}};
    for (size_t i = 0; i < COUNT(areas); i++) {
        cobble_body_list bodies;
        cobble_hit_list tiles;
        OK(cobble_query_bodies(world, &areas[i], NULL, &bodies));
        OK(cobble_query_tiles(world, &areas[i], NULL, &tiles));
        assert_int_equal(bodies.count, 3);
        assert_int_equal(tiles.count, 1);
    }
    cobble_world_destroy(world);
}

TEST(the_largest_tiles_keep_their_shape) {
    enum { SIDE = COBBLE_MAX_TILE_SIDE };
    int32_t heights[SIDE];
    for (int32_t i = 0; i < SIDE; i++)
        heights[i] = i + 1;
    cobble_world *world;
    OK(cobble_world_create(&(cobble_world_def){2, 2, SIDE, SIDE, .walled = true}, &world, NULL));
    OK(cobble_tile_define(world, COBBLE_MAX_TILE_ID,
                          &(cobble_tile_def){.heights = heights, .height_count = SIDE}));
    OK(cobble_tile_set(world, 1, 1, COBBLE_MAX_TILE_ID));
    cobble_body body = add_box(world, BOX(0, 2 * SIDE - 8, 8, 8), WITH(.climb = 1, .snap = 1));
    OK(cobble_body_move(world, body, MILLION, 0, NULL));
    assert_at(world, body, 2 * SIDE - 8, SIDE - 8);
    OK(cobble_body_move(world, body, -700, 0, NULL));
    assert_at(world, body, 2 * SIDE - 708, SIDE + 692);
    cobble_world_destroy(world);
}

enum { CHAIN = 10000 };

TEST(a_chain_of_ten_thousand_is_pushed_stopped_and_crushed) {
    cobble_world *world = make_world(0, 0, NULL);
    cobble_body first = add_box(world, BOX(0, 0, 8, 8), SOLID), last = first;
    for (int32_t i = 1; i < CHAIN; i++)
        last = add_box(world, BOX(8 * i, 0, 8, 8), SOLID);
    cobble_body_list crushed;
    OK(cobble_body_push(world, first, 3, 0, &crushed));
    assert_int_equal(crushed.count, 0);
    assert_at(world, last, 8 * (CHAIN - 1) + 3, 0);
    cobble_world_destroy(world);

    world = make_world(CHAIN / 2 + 1, 1, NULL);
    OK(cobble_tile_set(world, CHAIN / 2, 0, 1));
    first = add_box(world, BOX(-2, 0, 8, 8), SOLID);
    for (int32_t i = 1; i < CHAIN; i++)
        last = add_box(world, BOX(8 * i - 2, 0, 8, 8), SOLID);
    cobble_move move;
    OK(cobble_body_shove(world, first, 5, 0, &move));
    assert_true(move.x == 0 && move.hit_x);
    OK(cobble_body_push(world, first, 1, 0, &crushed));
    assert_int_not_equal(crushed.count, 0);
    assert_at(world, last, 8 * (CHAIN - 1), 0);
    cobble_world_destroy(world);
}

TEST(a_tower_of_ten_thousand_is_carried) {
    cobble_world *world = make_world(0, 0, NULL);
    cobble_body lift = add_box(world, BOX(0, 0, 8, 8), SOLID), top = lift;
    for (int32_t i = 1; i < CHAIN; i++)
        top = add_box(world, BOX(0, -8 * i, 8, 8), SOLID);
    OK(cobble_body_push(world, lift, 2, 3, NULL));
    assert_at(world, top, 2, 3 - 8 * (CHAIN - 1));
    OK(cobble_body_push(world, lift, -1, -2, NULL));
    assert_at(world, top, 1, 1 - 8 * (CHAIN - 1));
    cobble_world_destroy(world);
}

/* This takes half a gigabyte, so it waits to be asked for. */
TEST(four_million_bodies_are_the_limit) {
    if (!getenv("COBBLE_TEST_SCALE"))
        skip();
    cobble_world *world = make_world(0, 0, NULL);
    cobble_body last;
    for (int32_t i = 0; i < COBBLE_MAX_BODIES; i++)
        last = add_box(world, BOX(i % 2000 * 16, i / 2000 * 16, 8, 8), PLAIN);
    assert_int_equal(cobble_body_add(world, &(cobble_body_def){0}, &last), COBBLE_LIMIT);
    OK(cobble_body_remove(world, last));
    OK(cobble_body_add(world, &(cobble_body_def){0}, &last));
    cobble_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_cross_all_of_empty_space),
        cmocka_unit_test(a_million_pixels_of_floor_end_at_the_wall),
        cmocka_unit_test(a_ray_across_all_of_space_finds_one_pixel),
        cmocka_unit_test(the_largest_bodies_block_and_are_found),
        cmocka_unit_test(the_largest_tiles_keep_their_shape),
        cmocka_unit_test(a_chain_of_ten_thousand_is_pushed_stopped_and_crushed),
        cmocka_unit_test(a_tower_of_ten_thousand_is_carried),
        cmocka_unit_test(four_million_bodies_are_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
