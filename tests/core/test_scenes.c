/** Small scenes that tile games often get wrong, with their mirror images and neighbours. */
#include "stage.h"
#include "testing.h"

#define assert_move(call, want_x, want_y, want_hit_x, want_hit_y)                                  \
    do {                                                                                           \
        cobble_move move_ = call;                                                                  \
        assert_int_equal(move_.x, want_x);                                                         \
        assert_int_equal(move_.y, want_y);                                                         \
        assert_int_equal(move_.hit_x, want_hit_x);                                                 \
        assert_int_equal(move_.hit_y, want_hit_y);                                                 \
    } while (0)

TEST(a_wall_has_no_seams) {
    for (int32_t y = 0; y <= 28; y++)
        EACH_IMAGE(s, ANY_WAY, ".#|.#|.#") {
            cobble_body box = stage_add(&s, BOX(0, y, 16, 16), PLAIN);
            assert_move(stage_move(&s, box, 2, 4), 0, y + 4, true, false);
        }
}

TEST(an_exact_fit_passes) {
    EACH_IMAGE(s, ANY_WAY, "||#.#") {
        assert_move(stage_move(&s, stage_add(&s, BOX(16, 0, 16, 16), PLAIN), 0, 48), 16, 48, 0, 0);
        assert_move(stage_move(&s, stage_add(&s, BOX(16, 0, 17, 16), PLAIN), 0, 48), 16, 16, 0, 1);
        assert_move(stage_move(&s, stage_add(&s, BOX(15, 0, 16, 16), PLAIN), 0, 48), 15, 16, 0, 1);
    }
}

TEST(a_body_inside_a_wall_walks_out_but_not_deeper) {
    EACH_IMAGE(s, ANY_WAY, "..#") {
        cobble_body box = stage_add(&s, BOX(30, 0, 8, 8), PLAIN);
        assert_move(stage_move(&s, box, 1, 0), 30, 0, true, false);
        assert_move(stage_move(&s, box, -3, 0), 27, 0, false, false);
    }
}

TEST(the_floor_flag_does_not_flicker) {
    EACH_IMAGE(s, ANY_WAY, "||####") {
        cobble_body box = stage_add(&s, BOX(0, 24, 8, 8), PLAIN);
        for (int32_t i = 1; i <= 10; i++) {
            assert_move(stage_move(&s, box, 1, 0.3), i, 24, false, true);
            assert_int_equal(twin_on_floor(s.twin, box), s.image <= FLIP_X);
        }
    }
}

TEST(a_nudge_finds_a_doorway) {
    for (int32_t y = 12; y <= 20; y++)
        EACH_IMAGE(s, ANY_WAY, "..#||..#") {
            cobble_body box = stage_add(&s, BOX(16, y, 16, 16), WITH(.top_down = true, .nudge = 3));
            bool too_far = y == 12 || y == 20;
            assert_move(stage_move(&s, box, 4, 0), too_far ? 16 : 20, too_far ? y : 16, too_far, 0);
        }
}

TEST(a_corner_does_not_freeze_a_diagonal_walk) {
    EACH_IMAGE(s, FLIP_X | FLIP_Y, "|..#|..#") {
        cobble_body box = stage_add(&s, BOX(24, 9, 8, 8), WITH(.top_down = true, .nudge = 2));
        for (int32_t i = 1; i <= 6; i++)
            assert_move(stage_move(&s, box, 1, 1), 24, 9 + i, true, false);
    }
}

TEST(standing_up_needs_room) {
    EACH_IMAGE(s, ANY_WAY, "####||####") {
        cobble_body box = stage_add(&s, BOX(0, 20, 8, 12), PLAIN);
        assert_false(stage_resize(&s, box, BOX(0, 8, 8, 24)));
        assert_false(stage_resize(&s, box, BOX(0, 15, 8, 17)));
        EXPECT_AT(&s, box, 0, 20);
        assert_true(stage_resize(&s, box, BOX(0, 16, 8, 16)));
        EXPECT_AT(&s, box, 0, 16);
    }
}

TEST(a_short_jump_is_not_lifted_onto_a_one_way) {
    for (int32_t y = 16; y <= 20; y++)
        EACH_IMAGE(s, ANY_WAY, "||-") {
            cobble_body box = stage_add(&s, BOX(0, y, 8, 16), PLAIN);
            assert_move(stage_move(&s, box, 0, 4), 0, y == 16 ? 16 : y + 4, false, y == 16);
        }
}

TEST(dropping_passes_one_platform_only) {
    EACH_IMAGE(s, FLIP_X, "||-#|-") {
        cobble_body box = stage_add(&s, BOX(0, 24, 8, 8), PLAIN);
        assert_true(twin_drop(s.twin, box));
        assert_move(stage_move(&s, box, 0, 40), 0, 40, false, true);
        assert_false(twin_drop(s.twin, stage_add(&s, BOX(9, 24, 8, 8), PLAIN)));
        assert_false(twin_drop(s.twin, stage_add(&s, BOX(0, 23, 8, 8), PLAIN)));
    }
}

TEST(a_walk_follows_a_slope_down_and_up) {
    static const int32_t heights[] = {24, 24, 24, 28, 32, 36, 40};
    EACH_IMAGE(s, FLIP_X, "||##\\|######") {
        cobble_body box = stage_add(&s, BOX(24, 24, 8, 8), WITH(.snap = 1, .climb = 1));
        cobble_body no_climb = stage_add(&s, BOX(24, 24, 8, 8), WITH(.snap = 1));
        for (int32_t i = 1; i <= 6; i++) {
            assert_move(stage_move(&s, box, 4, 0), 24 + 4 * i, heights[i], false, false);
            assert_move(stage_move(&s, no_climb, 4, 0), 24 + 4 * i, heights[i], false, false);
        }
        for (int32_t i = 5; i >= 0; i--)
            assert_move(stage_move(&s, box, -4, 0), 24 + 4 * i, heights[i], false, false);
        assert_move(stage_move(&s, no_climb, -4, 0), 48, 40, true, false);
    }
}

TEST(a_peak_holds_a_box_of_any_width) {
    for (int32_t half = 1; half <= 20; half++)
        EACH_IMAGE(s, ANY_WAY, "||./\\") {
            cobble_body box = stage_add(&s, BOX(32 - half, 0, 2 * half, 8), PLAIN);
            assert_move(stage_move(&s, box, 0, 100), 32 - half, 24, false, true);
        }
}

#define STAIRS ".........r|........r|.......r|......r|.....r|....r|...r|..r|.r|r"

TEST(a_jump_up_one_way_stairs_lands_on_them) {
    for (int32_t start = 8; start < 24; start++)
        EACH_IMAGE(s, FLIP_X, STAIRS) {
            /* The box's bottom right corner rests on the line x + y = 160. */
            cobble_body box = stage_add(&s, BOX(start, 144 - start, 8, 8), WITH(.climb = 2));
            assert_true(twin_on_floor(s.twin, box));
            double speed = -3;
            for (int frame = 0; frame < 40; frame++) {
                cobble_move move = stage_move(&s, box, 2, speed);
                speed = move.hit_y ? 0 : speed + 0.3;
                assert_true(move.x + move.y <= 144);
            }
            assert_true(twin_on_floor(s.twin, box));
            EXPECT_AT(&s, box, start + 80, 64 - start);
        }
}

TEST(a_sloped_ceiling_does_not_nudge) {
    for (int32_t x = 16; x <= 32; x++)
        EACH_IMAGE(s, FLIP_X, "###v|##v|#v|v") {
            cobble_body box = stage_add(&s, BOX(x, 70, 8, 8), WITH(.nudge = 4));
            assert_move(stage_move(&s, box, 0, -60), x, 64 - x, false, true);
        }
}

TEST(a_jump_slips_round_a_corner) {
    for (int32_t x = 11; x <= 16; x++)
        EACH_IMAGE(s, FLIP_X, "|#") {
            cobble_body box = stage_add(&s, BOX(x, 34, 8, 8), WITH(.nudge = 4));
            assert_move(stage_move(&s, box, 0, -10), x == 11 ? 11 : 16, x == 11 ? 32 : 24, 0,
                        x == 11);
        }
}

TEST(a_lift_carries_whichever_came_first) {
    for (int order = 0; order < 4; order++)
        EACH_IMAGE(s, FLIP_X, "") {
            cobble_body_settings kind = {.layer = COBBLE_SOLID,
                                         .one_way = order & 2 ? COBBLE_TOP : 0};
            cobble_body lift =
                order & 1 ? stage_add(&s, BOX(0, 64, 32, 8), kind) : (cobble_body){0};
            cobble_body box = stage_add(&s, BOX(8, 56, 8, 8), PLAIN);
            if (!(order & 1))
                lift = stage_add(&s, BOX(0, 64, 32, 8), kind);
            assert_int_equal(stage_push(&s, lift, 0, 7).count, 0);
            EXPECT_AT(&s, box, 8, 63);
            assert_int_equal(stage_push(&s, lift, 0, -7).count, 0);
            EXPECT_AT(&s, box, 8, 56);
            assert_int_equal(stage_push(&s, lift, 50, 0).count, 0);
            EXPECT_AT(&s, box, 58, 56);
        }
}

TEST(a_crushed_body_is_reported_and_stays_out_of_the_floor) {
    EACH_IMAGE(s, ANY_WAY, "||||####") {
        cobble_body press = stage_add(&s, BOX(0, 30, 32, 16), SOLID);
        cobble_body box = stage_add(&s, BOX(8, 48, 8, 16), PLAIN);
        cobble_body spared = stage_add(&s, BOX(20, 50, 8, 14), PLAIN);
        cobble_body_list crushed = stage_push(&s, press, 0, 4);
        assert_int_equal(crushed.count, 1);
        assert_true(naive_same_body(crushed.items[0], box));
        EXPECT_AT(&s, press, 0, 34);
        EXPECT_AT(&s, box, 8, 48);
        EXPECT_AT(&s, spared, 20, 50);
    }
}

TEST(a_toe_on_a_lift_is_not_carried) {
    EACH_IMAGE(s, FLIP_X, "|||#") {
        cobble_body lift = stage_add(&s, BOX(16, 48, 32, 8), SOLID);
        cobble_body toe = stage_add(&s, BOX(9, 40, 8, 8), PLAIN);
        cobble_body aboard = stage_add(&s, BOX(16, 40, 8, 8), PLAIN);
        assert_int_equal(stage_push(&s, lift, 20, 0).count, 0);
        EXPECT_AT(&s, toe, 9, 40);
        EXPECT_AT(&s, aboard, 36, 40);
    }
}

TEST(a_shove_stops_where_the_chain_is_stuck) {
    EACH_IMAGE(s, FLIP_X, "....#|#####") {
        cobble_body first = stage_add(&s, BOX(0, 8, 8, 8), SOLID);
        cobble_body second = stage_add(&s, BOX(12, 8, 8, 8), SOLID);
        cobble_body third = stage_add(&s, BOX(30, 8, 8, 8), SOLID);
        cobble_body rider = stage_add(&s, BOX(14, 4, 4, 4), PLAIN);
        assert_move(stage_shove(&s, first, 100, 0), 40, 8, true, false);
        EXPECT_AT(&s, second, 48, 8);
        EXPECT_AT(&s, third, 56, 8);
        EXPECT_AT(&s, rider, 50, 4);
    }
}

TEST(a_ray_finds_no_crack_between_corners) {
    for (int32_t reach = 1; reach <= 16; reach++)
        EACH_IMAGE(s, ANY_WAY, ".#|#") {
            cobble_point near = {16 - reach, 16 - reach}, far = {15 + reach, 15 + reach};
            assert_true(stage_ray_is_blocked(&s, near, far));
            assert_true(stage_ray_is_blocked(&s, far, near));
            assert_true(stage_ray_is_blocked(&s, (cobble_point){8, 8}, (cobble_point){24, 24}));
            assert_true(stage_ray_is_blocked(&s, (cobble_point){24, 24}, (cobble_point){8, 8}));
        }
}

TEST(a_ray_takes_the_upper_pixel_at_a_corner) {
    for (int upper = 0; upper < 2; upper++)
        EACH_IMAGE(s, FLIP_X, upper ? ".#" : "|#") {
            cobble_point a = {8, 8}, b = {24, 24};
            assert_int_equal(stage_ray_is_blocked(&s, a, b), upper);
            assert_int_equal(stage_ray_is_blocked(&s, b, a), upper);
        }
}

TEST(a_contact_gives_the_slope_of_the_floor) {
    static const double slopes[] = {0, -1, 1};
    static const char *const maps[] = {"|###", "../|./#|/##", "\\|#\\|##\\"};
    for (size_t i = 0; i < COUNT(maps); i++)
        for (int32_t x = 12; x < 32; x++)
            EACH_IMAGE(s, FLIP_X, maps[i]) {
                cobble_body box = stage_add(&s, BOX(x, -8, 4, 8), PLAIN);
                assert_true(stage_move(&s, box, 0, 100).hit_y);
                double slope = twin_contact(s.twin, box, COBBLE_BOTTOM).slope;
                assert_float_equal(slope, s.image ? -slopes[i] : slopes[i], 0);
            }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_has_no_seams),
        cmocka_unit_test(an_exact_fit_passes),
        cmocka_unit_test(a_body_inside_a_wall_walks_out_but_not_deeper),
        cmocka_unit_test(the_floor_flag_does_not_flicker),
        cmocka_unit_test(a_nudge_finds_a_doorway),
        cmocka_unit_test(a_corner_does_not_freeze_a_diagonal_walk),
        cmocka_unit_test(standing_up_needs_room),
        cmocka_unit_test(a_short_jump_is_not_lifted_onto_a_one_way),
        cmocka_unit_test(dropping_passes_one_platform_only),
        cmocka_unit_test(a_walk_follows_a_slope_down_and_up),
        cmocka_unit_test(a_peak_holds_a_box_of_any_width),
        cmocka_unit_test(a_jump_up_one_way_stairs_lands_on_them),
        cmocka_unit_test(a_sloped_ceiling_does_not_nudge),
        cmocka_unit_test(a_jump_slips_round_a_corner),
        cmocka_unit_test(a_lift_carries_whichever_came_first),
        cmocka_unit_test(a_crushed_body_is_reported_and_stays_out_of_the_floor),
        cmocka_unit_test(a_toe_on_a_lift_is_not_carried),
        cmocka_unit_test(a_shove_stops_where_the_chain_is_stuck),
        cmocka_unit_test(a_ray_finds_no_crack_between_corners),
        cmocka_unit_test(a_ray_takes_the_upper_pixel_at_a_corner),
        cmocka_unit_test(a_contact_gives_the_slope_of_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
