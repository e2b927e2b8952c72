/* `cobble play` on small Tiled maps of 16-pixel tiles, where the hero is 12 by 14. */
#include "fixture.h"

#define PLAY "$COBBLE play game/level.tmx --headless "
#define RULES "--rule tile:2=one-way --rule tile:3=ladder "

#define MAP(cells, objects)                                                                        \
    "<map orientation='orthogonal' width='6' height='4' tilewidth='16' tileheight='16'>"           \
    "<tileset firstgid='1' name='tiles' tilewidth='16' tileheight='16' tilecount='3'/>"            \
    "<layer name='Collision' width='6' height='4'><data encoding='csv'>" cells "</data></layer>"   \
    "<objectgroup name='Things'>" objects "</objectgroup></map>"
#define ROOM "1,0,0,0,0,1, 1,0,0,0,0,1, 1,0,0,0,0,1, 1,1,1,1,1,1"
#define PLAYER "<object id='1' type='Player' x='16' y='32' width='16' height='16'/>"

static void assert_ends(const char *options, const char *keys, const char *expected) {
    char command[256];
    put("keys", keys);
    (void)snprintf(command, sizeof command, PLAY "--input game/keys %s", options);
    assert_int_equal(shell(command), 0);
    assert_string_equal(strchr(output, ':') + 2, expected);
}

DEFINE_TEST(it_starts_at_the_player_or_else_in_a_free_place) {
    put("level.tmx", MAP(ROOM, "<object id='2' name='Enemy spawn' x='64' y='0'/>" PLAYER));
    assert_ends("", "", "x 18 y 34 floor\n");
    put("level.tmx", MAP(ROOM, "<object id='1' name='player_start' x='82' y='50'/>"));
    assert_ends("", "", "x 68 y 34 right floor\n");
    put("level.tmx", MAP(ROOM, ""));
    assert_ends("", "", "x 50 y 34 floor\n");
}

DEFINE_TEST(it_walks_jumps_and_restarts) {
    put("level.tmx", MAP(ROOM, PLAYER));
    assert_ends("", "0 RIGHT\n40", "x 68 y 34 right floor\n");
    assert_ends("--frames 25", "1 A", "x 18 y -41\n");
    assert_ends("", "0 RIGHT\n20 B\n21", "x 18 y 34 floor\n");
}

DEFINE_TEST(it_returns_after_falling_out) {
    put("level.tmx", MAP("1,1,0,0,0,0, 0,0,0,0,0,0, 0,0,0,0,0,0, 1,1,0,0,0,0", PLAYER));
    assert_ends("", "0 RIGHT\n10\n60", "x 18 y 34 floor\n");
}

DEFINE_TEST(it_takes_planks_and_ladders) {
    put("level.tmx", MAP("0,0,0,0,0,0, 0,2,0,3,0,0, 0,0,0,3,0,0, 1,1,1,1,1,1", PLAYER));
    assert_ends(RULES, "1 UP\n60", "x 18 y 2 floor\n");
    assert_ends(RULES, "1 UP\n60 DOWN\n90", "x 18 y 34 floor\n");
    assert_ends(RULES, "0 RIGHT\n16 UP\n26\n60", "x 50 y 14\n");
}

DEFINE_TEST(top_down_has_no_gravity) {
    put("level.tmx", MAP(ROOM, PLAYER));
    assert_ends("--top-down", "0 UP\n10 LEFT\n30", "x 16 y 16 left\n");
}

DEFINE_TEST(the_camera_follows_and_contacts_are_drawn) {
    put("level.tmx", MAP(ROOM, PLAYER));
    put("keys", "0 UP\n900");
    assert_int_equal(shell(PLAY "--screenshot near.png && " PLAY
                                "--top-down --input game/keys --screenshot far.png"),
                     0);
    int contact_pixels = 0;
    for (uint32_t x = 418; x < 448; x += 4)
        contact_pixels += png_pixel("near.png", 960, x, 302) == 0xff4060;
    assert_in_range(contact_pixels, 1, 2);
    assert_int_equal(png_pixel("far.png", 960, 432, 28), 0xffd23f);
}

/* Reads the running game's trace and messages up to a line that has the text. */
static const char *await(FILE *stream, const char *text) {
    static char line[2048];
    while (fgets(line, sizeof line, stream)) {
        if (strstr(line, text))
            return line;
    }
    fail_msg("the game ended before \"%s\"", text);
    return NULL;
}

DEFINE_TEST(a_broken_save_keeps_the_last_good_level) {
    put("level.tmx", MAP(ROOM, PLAYER));
    FILE *stream = popen(PLAY "--trace --frames 30000 --screenshot end.png 2>&1", "r");
    assert_contains(await(stream, "tick"), "x 18 y 34 floor");
    put("level.tmx", "<map><layer");
    assert_contains(await(stream, "cobble: "), "level.tmx");
    assert_contains(await(stream, "tick"), "x 18 y 34 floor");
    put("next.tmx", MAP("0,0,0,0,0,0, 0,0,0,0,0,0, 1,1,1,1,1,1, 1,1,1,1,1,1", ""));
    assert_int_equal(rename("game/next.tmx", "game/level.tmx"), 0);
    await(stream, "reloaded");
    assert_contains(await(stream, "tick"), "x 18 y 18 floor");
    assert_int_equal(remove("game/level.tmx"), 0);
    assert_contains(await(stream, "tick 30000"), "x 18 y 18 floor");
    assert_int_equal(pclose(stream), 0);
    assert_in_range(png_pixel("end.png", 960, 1, 1) >> 16, 100, 255); /* The error's red band. */
}

DEFINE_TEST(a_map_that_never_loaded_is_an_error) {
    put("level.tmx", "<map");
    assert_int_equal(shell(PLAY), 1);
    assert_contains(messages, "level.tmx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_starts_at_the_player_or_else_in_a_free_place),
        TEST(it_walks_jumps_and_restarts),
        TEST(it_returns_after_falling_out),
        TEST(it_takes_planks_and_ladders),
        TEST(top_down_has_no_gravity),
        TEST(the_camera_follows_and_contacts_are_drawn),
        TEST(a_broken_save_keeps_the_last_good_level),
        TEST(a_map_that_never_loaded_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
