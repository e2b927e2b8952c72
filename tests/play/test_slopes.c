/* Walks a level that someone else made in Tiled, whose slopes are polygons on 64-pixel tiles. */
#include "fixture.h"

#include <stdlib.h>
#include <unistd.h>

#define LEVEL                                                                                      \
    SOURCE_DIR "/../shared/data/maps/phaser-tilemap-posts/post-5/assets/tilemaps/level.tmx"

enum { TICKS = 400, TILE = 64, HERO_HEIGHT = 56, SPIKE_HEIGHT = 26, SPEED = 8 };

static struct pose {
    long x, feet;
    bool on_floor;
} poses[TICKS];

static void trace(const char *level, const char *keys) {
    char command[1024];
    put("keys", keys);
    (void)snprintf(command, sizeof command,
                   "$COBBLE play '%s' --headless --trace --frames %d --input game/keys", level,
                   TICKS);
    assert_int_equal(shell(command), 0);
    char *at = output;
    for (int tick = 0; tick < TICKS; tick++) {
        poses[tick].x = strtol(strstr(at, " x ") + 3, &at, 10);
        poses[tick].feet = strtol(at + 3, &at, 10) + HERO_HEIGHT;
        poses[tick].on_floor = strncmp(strchr(at, '\n') - 5, "floor", 5) == 0;
    }
}

/* Never leaving the ground, slowing down or rising faster than 45 degrees allow. */
static void assert_walks(int from, int to, int direction, int from_height, int to_height) {
    for (int tick = from; tick < to; tick++) {
        assert_true(poses[tick + 1].on_floor);
        assert_int_equal(poses[tick + 1].x - poses[tick].x, direction * SPEED);
        assert_in_range(labs(poses[tick + 1].feet - poses[tick].feet), 0, SPEED + 1);
    }
    assert_int_equal(poses[from].feet, from_height);
    assert_int_equal(poses[to].feet, to_height);
}

DEFINE_TEST(down_the_first_slope_and_up_again) {
    trace(LEVEL, "30 RIGHT\n80 LEFT\n130");
    assert_int_equal(poses[0].x, 76); /* Centred on the spawn point. */
    assert_walks(30, 80, 1, 6 * TILE, 7 * TILE);
    assert_walks(80, 130, -1, 7 * TILE, 6 * TILE);
}

DEFINE_TEST(over_the_gap_and_down_the_second_slope_to_the_spikes) {
    trace(LEVEL, "30 RIGHT\n88 RIGHT A\n112 A\n150 RIGHT\n178 LEFT\n206");
    assert_walks(150, 178, 1, 8 * TILE, 9 * TILE - SPIKE_HEIGHT);
    assert_walks(178, 206, -1, 9 * TILE - SPIKE_HEIGHT, 8 * TILE);
}

/* The game gets there on moving platforms, so this moves the spawn point. */
DEFINE_TEST(up_the_long_hill_and_down_again) {
    assert_int_equal(shell("sed '/Spawn Point/s/x=\"100\"/x=\"2400\"/' '" LEVEL "' >far.tmx"), 0);
    trace("far.tmx", "40 RIGHT\n108 LEFT\n176");
    assert_walks(40, 108, 1, 8 * TILE, 3 * TILE);
    assert_walks(108, 176, -1, 3 * TILE, 8 * TILE);
}

int main(void) {
    if (access(LEVEL, R_OK) != 0) {
        puts("Skipped: there is no " LEVEL);
        return 77;
    }
    const struct CMUnitTest tests[] = {
        TEST(down_the_first_slope_and_up_again),
        TEST(over_the_gap_and_down_the_second_slope_to_the_spikes),
        TEST(up_the_long_hill_and_down_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
