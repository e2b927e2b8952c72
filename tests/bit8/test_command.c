/* `cobble run`, and the commands that take a project as a map. */
#include "fixture.h"

#define RUN "$COBBLE run game --headless "
#define STEALTH "'" SOURCE_DIR "/examples/stealth'"

static const char button_script[] = "func update()\n"
                                    "  io.write(btn(RIGHT) and 'R' or '-')\n"
                                    "  io.write(btnp(A) and 'A ' or btn(A) and 'a ' or '- ')\n"
                                    "end";

DEFINE_TEST(an_input_file_holds_buttons_from_each_tick_on) {
    put("main.b8", button_script);
    put("keys", "1 RIGHT\n2 RIGHT A\n4\n");
    assert_int_equal(shell(RUN "--input game/keys --frames 6"), 0);
    assert_string_equal(output, "-- R- RA Ra -- -- ");
    assert_string_equal(messages, "");
    put("clés du jeu.TXT", "\xEF\xBB\xBF# a run\r\n\r\n 1\tRight \r\n2 a right # jump\r\n4");
    assert_int_equal(shell(RUN "--input 'game/clés du jeu.TXT'"), 0);
    assert_string_equal(output, "-- R- RA Ra -- ");
}

DEFINE_TEST(a_bad_input_file_is_explained) {
    static const char *const cases[][2] = {{"0 UP\n1 JUMP", "keys:2: \"JUMP\" is not a button"},
                                           {"UP", "keys:1: \"UP\" is not a tick"},
                                           {"# keys\r0 UP\r", "CR alone"},
                                           {"-1", "is not a tick"},
                                           {"99999999999999999999", "is not a tick"},
                                           {"5\n3", "keys:2: tick 3 does not come after tick 5"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put("keys", cases[i][0]);
        assert_int_equal(shell(RUN "--input game/keys"), 1);
        assert_contains(messages, cases[i][1]);
    }
    put_bytes("keys", "1\0 \0A\0\n\0", 8);
    assert_int_equal(shell(RUN "--input game/keys"), 1);
    assert_contains(messages, "not UTF-8");
}

DEFINE_TEST(a_screenshot_has_the_console_s_pixels) {
    put("main.b8", "t = 0\nfunc draw() t = t + 1 pix(63, 2, t) end");
    assert_int_equal(shell(RUN "--frames 8 --screenshot end.png"), 0);
    assert_int_equal(png_pixel("end.png", 64, 63, 2), 0xFF004D);
    assert_int_equal(png_pixel("end.png", 64, 62, 2), 0);
}

DEFINE_TEST(the_overlay_shows_tiles_colliders_and_sensors) {
    put("world.b8map", GRID NODES FROG COLLIDER(0, 0, 4, 4));
    put("frog.b8", "self:radar { radius = 10, offset = { 31, 40 } }");
    assert_int_equal(shell(RUN "--overlay --screenshot end.png"), 0);
    assert_int_not_equal(png_pixel("end.png", 512, 4 * 8, 12 * 8), 0);
    assert_int_not_equal(png_pixel("end.png", 512, 10 * 8, 2 * 8), 0);
    assert_int_equal(png_pixel("end.png", 512, 36 * 8, 4 * 8), 0);
    int ring = 0;
    for (uint32_t x = 49 * 8; x < 52 * 8; x++)
        ring += png_pixel("end.png", 512, x, 40 * 8) != 0;
    assert_in_range(ring, 1, 4);
}

DEFINE_TEST(exit_statuses_tell_errors_from_bad_usage) {
    put("world.b8map", GRID NODES FROG);
    put("frog.b8", "func update()\n  print('hop')\n  hop()\nend");
    assert_int_equal(shell(RUN "--screenshot end.png || { test $? = 1 -a ! -e end.png; }"), 0);
    assert_string_equal(output, "hop\n");
    assert_contains(messages, "node N1 \"Frog\" (frog.b8), in update: frog.b8:3: attempt to call");
    assert_int_equal(shell("$COBBLE run nowhere --headless"), 1);
    assert_int_equal(shell("$COBBLE run"), 2);
    assert_int_equal(shell(RUN "--frames -1"), 2);
}

DEFINE_TEST(a_game_may_exit_and_is_still_photographed) {
    put("main.b8", "func update() cls(7) pcall(os.exit, 3) print('too late') end");
    assert_int_equal(shell(RUN "--frames 1000000000 --screenshot end.png"), 3);
    assert_string_equal(output, "");
    assert_int_equal(png_pixel("end.png", 64, 0, 0), 0xFFF1E8);
}

DEFINE_TEST(headless_runs_repeat) {
    put("main.b8", "print(math.random(1 << 60))");
    assert_int_equal(shell("test $(" RUN ") = $(" RUN ")"), 0);
}

DEFINE_TEST(with_no_display_it_suggests_headless) {
    assert_int_equal(shell("env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER"
                           " XDG_RUNTIME_DIR=\"$PWD\" $COBBLE run game --frames 1"),
                     1);
    assert_contains(messages, "--headless");
}

DEFINE_TEST(a_window_draws_more_often_than_it_ticks) {
    put("main.b8", "func update() io.write('u') end\nfunc draw() io.write('d') end");
    assert_int_equal(shell("SDL_VIDEODRIVER=dummy $COBBLE run game --frames 1"), 0);
    assert_true(output[0] == 'd');
    assert_string_equal(strchr(output, 'u'), "ud");
}

DEFINE_TEST(a_project_is_also_a_map) {
    put("world.b8map", GRID NODES FROG COLLIDER(1, 2, 6, 5));
    put("frog.b8", "error('no script runs')");
    assert_int_equal(shell("$COBBLE mask game -o mask.pbm && tail -c 80 mask.pbm | od -An -v -tx1"
                           " -w40 | cut -c1-15,106-"),
                     0);
    assert_string_equal(output, " 00 00 00 00 00 00 00 00 00 00\n ff ff ff ff ff ff ff ff ff ff\n");
    assert_int_equal(shell("$COBBLE info game --json | tr -d ' \n'"), 0);
    assert_contains(output, "\"cells\":5,\"bounds\":[0,1,5,2]");
    assert_contains(output, "\"type\":\"frog\"");
    assert_contains(output, "\"x\":10,\"y\":2,\"width\":6,\"height\":5");
    assert_int_equal(shell("$COBBLE view game -o view.png && $COBBLE play game --headless"), 0);
    assert_int_equal(shell("$COBBLE view game -o game/tiles.png"), 2);
    put("bit8.assets.toml", ASSETS);
    assert_int_equal(shell("$COBBLE mask game -o mask.pbm"), 1);
    assert_contains(messages, "nothing in world.b8map blocks");
}

DEFINE_TEST(the_stealth_game_is_won) {
    assert_int_equal(
        shell("$COBBLE run " STEALTH " --headless --input " STEALTH "/playthrough.txt"), 0);
    assert_contains(output, "spotted by Hall guard\ncaught by Hall guard\n");
    assert_contains(output, "the door is open\n");
    assert_contains(output, "escaped with 8 coins\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_input_file_holds_buttons_from_each_tick_on),
        TEST(a_bad_input_file_is_explained),
        TEST(a_screenshot_has_the_console_s_pixels),
        TEST(the_overlay_shows_tiles_colliders_and_sensors),
        TEST(exit_statuses_tell_errors_from_bad_usage),
        TEST(a_game_may_exit_and_is_still_photographed),
        TEST(headless_runs_repeat),
        TEST(with_no_display_it_suggests_headless),
        TEST(a_window_draws_more_often_than_it_ticks),
        TEST(a_project_is_also_a_map),
        TEST(the_stealth_game_is_won),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
