/* Plays the platformer's rules with scripted buttons. */
#include "game.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { HEIGHT = 14, GROUND = 16 * TILE, TOP_PLANK = 9 * TILE, LEDGE = 4 * TILE };

static game played;
static const buttons nothing, right = {.right = true}, jump = {.jump = true};

static cobble_point position_of(actor actor) {
    cobble_point position;
    assert_int_equal(cobble_body_get_position(played.world, actor.body, &position), COBBLE_OK);
    return position;
}

/* Returns where the player's feet are afterwards. */
static cobble_point hold(buttons held, int ticks) {
    while (ticks--)
        game_tick(&played, held);
    cobble_point position = position_of(played.player);
    return (cobble_point){position.x, position.y + HEIGHT};
}

static void stand_at(int x, int feet) {
    cobble_body_set_position(played.world, played.player.body, x, feet - HEIGHT);
    assert_int_equal(hold(nothing, 1).y, feet);
}

static void runs_over_the_hill_at_full_speed_without_leaving_it(void **state) {
    stand_at(2 * TILE, GROUND);
    int highest = GROUND;
    for (int tick = 1; tick <= 100; tick++) {
        cobble_point feet = hold(right, 1);
        bool on_floor;
        cobble_body_on_floor(played.world, played.player.body, &on_floor);
        assert_true(on_floor);
        assert_int_equal(feet.x, 2 * TILE + 2 * tick);
        highest = feet.y < highest ? feet.y : highest;
    }
    assert_int_equal(highest, 13 * TILE);
    assert_int_equal(hold(nothing, 1).y, GROUND);
}

static void jumps_up_through_planks_and_drops_back(void **state) {
    stand_at(17 * TILE, GROUND);
    for (int row = 13; row >= 9; row -= 2) {
        assert_int_equal(hold(jump, 50).y, row * TILE);
        hold(nothing, 1);
    }
    hold((buttons){.down = true}, 1);
    assert_int_equal(hold(nothing, 40).y, 11 * TILE);
    assert_int_equal(hold((buttons){.down = true}, 80).y, GROUND);
}

static bool can_jump_after_leaving_the_edge_for(int ticks) {
    stand_at(20 * TILE - 1, TOP_PLANK);
    hold(right, 1);
    int feet = hold(nothing, ticks).y;
    bool rose = hold(jump, 3).y < feet;
    played.player.speed_y = 0;
    return rose;
}

static void allows_a_late_jump_but_only_briefly(void **state) {
    assert_true(can_jump_after_leaving_the_edge_for(4));
    assert_false(can_jump_after_leaving_the_edge_for(5));
}

static void shoves_a_row_of_crates_with_the_one_on_top(void **state) {
    actor top = played.crates[0], near = played.crates[1], far = played.crates[2];
    stand_at(22 * TILE - 12, GROUND);
    hold(right, TILE + 10);
    assert_int_equal(position_of(near).x, 23 * TILE + 10);
    assert_int_equal(position_of(far).x, 24 * TILE + 10);
    assert_int_equal(position_of(top).x, 24 * TILE + 10);
}

static void rides_the_lift_up_and_down(void **state) {
    stand_at(29 * TILE, GROUND);
    assert_int_equal(hold(nothing, 270).y, LEDGE);
    for (int tick = 0; tick < 250; tick++) {
        int feet = hold(nothing, 1).y;
        assert_int_equal(feet, position_of(played.lift).y);
    }
    assert_int_equal(position_of(played.lift).y, GROUND);
}

static void starts_again_when_crushed(void **state) {
    hold(nothing, 200);
    stand_at(29 * TILE, GROUND + TILE);
    cobble_point feet = hold(nothing, 330);
    assert_int_equal(feet.x, played.start.x);
    assert_int_equal(feet.y, GROUND);
}

static void collects_a_coin_once(void **state) {
    assert_int_equal(played.coins_left, 4);
    stand_at(17 * TILE, TOP_PLANK);
    hold(jump, 50);
    assert_int_equal(played.coins_left, 3);
}

static int start(void **state) {
    return !game_start(&played, NULL);
}

static int end(void **state) {
    cobble_world_destroy(played.world);
    return 0;
}

#define SCENE(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(runs_over_the_hill_at_full_speed_without_leaving_it),
        SCENE(jumps_up_through_planks_and_drops_back),
        SCENE(allows_a_late_jump_but_only_briefly),
        SCENE(shoves_a_row_of_crates_with_the_one_on_top),
        SCENE(rides_the_lift_up_and_down),
        SCENE(starts_again_when_crushed),
        SCENE(collects_a_coin_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
