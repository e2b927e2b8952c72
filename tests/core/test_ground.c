/** Walkers on rolling ground, against the naive walk. Random maps seldom have any to follow. */
#include "game.h"
#include "testing.h"

enum { COLUMNS = 16, ROWS = 9, KINDS = 10, LONGEST_SIDE = 40 };

/** A ramp with bumps, and now and then a hole. */
static void define_ramp(twin *both, dice *source, int32_t id) {
    const cobble_world_def *def = &both->naive.def;
    int32_t heights[LONGEST_SIDE], bump = roll(source, 0, 2);
    int32_t first = roll(source, 0, 2) * def->tile_height / 2;
    int32_t last = roll(source, 0, 2) * def->tile_height / 2;
    for (int32_t x = 0; x < def->tile_width; x++) {
        int32_t height = first + (last - first) * (x + 1) / def->tile_width - roll(source, 0, bump);
        heights[x] = height < 0 || one_in(source, 30) ? 0 : height;
    }
    cobble_tile_def tile = {.heights = heights, .height_count = (size_t)def->tile_width};
    tile.side = one_in(source, 10) ? COBBLE_TOP : COBBLE_BOTTOM;
    if (one_in(source, 4))
        tile.one_way = one_in(source, 4) ? COBBLE_LEFT : COBBLE_TOP;
    twin_define(both, id, &tile);
}

static void build_hills(twin *both, dice *source) {
    twin_define(both, 1, &(cobble_tile_def){0});
    twin_define(both, 2, &(cobble_tile_def){.one_way = COBBLE_TOP});
    for (int32_t id = 3; id <= KINDS; id++)
        define_ramp(both, source, id);
    for (int32_t column = 0, floor = ROWS - 3; column < COLUMNS; column++) {
        floor += one_in(source, 4) ? roll(source, floor > 3 ? -1 : 0, floor < ROWS - 1) : 0;
        twin_put(both, column, floor, one_in(source, 8) ? 2 : 1, false);
        for (int tiles = roll(source, 0, 2); tiles > 0; tiles--)
            twin_put(both, column, floor - 1, roll(source, 3, KINDS), true);
        if (one_in(source, 6))
            twin_put(both, column, floor - roll(source, 2, 3), roll(source, 1, KINDS), false);
    }
}

static void play(uint64_t seed, const void *context) {
    static const int32_t sides[] = {4, 8, 12, 16, 16, 16, 32, LONGEST_SIDE};
    (void)context;
    dice source = {.state = seed};
    cobble_world_def def = {COLUMNS, ROWS, .tile_width = PICK(&source, sides)};
    def.tile_height = one_in(&source, 4) ? PICK(&source, sides) : def.tile_width;
    twin *both = twin_create(def, 0);
    both->seed = seed;
    build_hills(both, &source);
    for (int walkers = 0; walkers < 4; walkers++) {
        cobble_body_def made = {.x = roll(&source, 0, COLUMNS * def.tile_width)};
        made.width = roll(&source, 1, def.tile_width + 4);
        made.height = roll(&source, 1, 2 * def.tile_height);
        made.settings.climb = roll(&source, 0, 4);
        made.settings.snap = roll(&source, 0, 4);
        made.settings.layer = one_in(&source, 4) ? COBBLE_SOLID : 0;
        cobble_body body = twin_add(both, made);
        double speed = roll(&source, -120, 120) / (one_in(&source, 3) ? 8.0 : 32.0);
        for (int frame = 0; frame < 30; frame++) {
            double fall = frame % 6 ? roll(&source, -1, 8) / 4.0 : ROWS * def.tile_height / 2.0;
            speed *= twin_move(both, body, speed, fall).hit_x ? -1 : 1;
        }
    }
    twin_destroy(both);
}

TEST(walkers_follow_hills) {
    game_for_seeds(600, play, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(walkers_follow_hills)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
