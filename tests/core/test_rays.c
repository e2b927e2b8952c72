/**
 * Long rays over thin scatterings of tiles, against the naive walk. The random games' rays are too
 * short to outrun a load of the planes, or to strain the arithmetic.
 */
#include "game.h"
#include "testing.h"

enum { RAYS = 150, LONGEST = 9000, WHOLE = 1, LEDGE, SLOPE, GLASS };

static twin *scatter_tiles(dice *source, cobble_instruction_set set, cobble_layers *glass) {
    static const int32_t sides[] = {1, 2, 3, 7, 16, 16, 24, 100, 1000, COBBLE_MAX_TILE_SIDE};
    static int32_t heights[COBBLE_MAX_TILE_SIDE];
    cobble_world_def def = {.walled = one_in(source, 3), .instruction_set = set};
    def.tile_width = PICK(source, sides);
    def.tile_height = one_in(source, 2) ? def.tile_width : PICK(source, sides);
    def.columns = roll(source, 20, 400);
    def.rows = NAIVE_CELLS / def.columns;
    def.origin.x = roll(source, -5000, 5000);
    def.origin.y = roll(source, -5000, 5000);
    twin *both = twin_create(def, 0);
    TWIN_CALL(both, cobble_layer_define(both->world, "glass", glass));
    for (int32_t x = 0; x < def.tile_width; x++)
        heights[x] = x * def.tile_height / def.tile_width;
    twin_define(both, WHOLE, &(cobble_tile_def){0});
    twin_define(both, LEDGE, &(cobble_tile_def){.one_way = COBBLE_TOP});
    twin_define(both, SLOPE,
                &(cobble_tile_def){.heights = heights, .height_count = (size_t)def.tile_width});
    twin_define(both, GLASS, &(cobble_tile_def){.layer = *glass});
    for (int32_t left = roll(source, 100, 1500); left; left--) {
        int32_t cell = roll(source, 0, def.columns * def.rows - 1);
        int32_t id = one_in(source, 2) ? WHOLE : roll(source, WHOLE, GLASS);
        twin_put(both, cell % def.columns, cell / def.columns, id, true);
    }
    return both;
}

/** Enough to be searched stretch by stretch. Each pair shares two faces, so that rays meet ties. */
static void scatter_bodies(twin *both, dice *source) {
    const cobble_world_def *def = &both->naive.def;
    for (int pair = 0; pair < 20; pair++) {
        cobble_body_def body = {.settings.layer = COBBLE_SOLID};
        body.x = def->origin.x + roll(source, 0, def->columns * def->tile_width);
        body.y = def->origin.y + roll(source, 0, def->rows * def->tile_height);
        for (int i = 0; i < 2; i++) {
            body.width = roll(source, 1, 12 * def->tile_width);
            body.height = roll(source, 1, 12 * def->tile_height);
            body.settings.one_way = one_in(source, 4) ? COBBLE_TOP : COBBLE_NO_SIDE;
            twin_add(both, body);
        }
    }
}

/** Often nearly level, or through the exact corners of cells. */
static cobble_ray long_ray(dice *source, const cobble_world_def *def) {
    const int32_t sides[2] = {def->tile_width, def->tile_height};
    const int32_t cells[2] = {def->columns, def->rows};
    int32_t from[2], by[2], times = one_in(source, 3) ? roll(source, 1, 600) : 0;
    for (int axis = 0; axis < 2; axis++) {
        int32_t most = sides[axis] * 100 < LONGEST ? sides[axis] * 100 : LONGEST;
        most >>= roll(source, 0, 1) ? 0 : roll(source, 0, 12);
        from[axis] = roll(source, 0, cells[axis] - 1) * sides[axis];
        from[axis] += times ? -roll(source, 0, 1) : roll(source, 0, sides[axis] - 1);
        by[axis] = times ? times * roll(source, -3, 3) : roll(source, -most, most);
    }
    cobble_point start = {def->origin.x + from[0], def->origin.y + from[1]};
    return (cobble_ray){start, {start.x + by[0], start.y + by[1]}};
}

static void cast_long_rays(uint64_t seed, const void *set) {
    dice source = {.state = seed};
    cobble_layers glass;
    twin *both = scatter_tiles(&source, *(const cobble_instruction_set *)set, &glass);
    both->seed = seed;
    if (one_in(&source, 3))
        scatter_bodies(both, &source);
    cobble_cast_options options = {.layers = one_in(&source, 3) ? glass | COBBLE_SOLID : 0};
    cobble_ray rays[RAYS];
    for (int i = 0; i < RAYS; i++) {
        rays[i] = long_ray(&source, &both->naive.def);
        twin_raycast(both, rays[i], options);
    }
    twin_raycast_many(both, rays, RAYS, options);
    twin_destroy(both);
}

TEST(long_rays_on_each_instruction_set) {
    for (cobble_instruction_set set = COBBLE_PLAIN_C; set <= COBBLE_NEON; set++)
        if (cobble_instruction_set_available(set))
            game_for_seeds(20, cast_long_rays, &set);
}

/* A walk by the pixel would never finish this. */
TEST(a_tall_box_slides_out_of_what_it_overlaps) {
    const int32_t tall = COBBLE_MAX_COORDINATE / 2;
    cobble_world *world = make_world(4, 4, NULL);
    OK(cobble_tile_set(world, 1, 1, 1));
    add_box(world, BOX(18, 100, 2, 2), SOLID);
    cobble_body floor = add_box(world, BOX(0, tall + tall / 2, 64, 1), SOLID);
    cobble_point reached;
    cobble_hit hit;
    for (int i = 0; i < 1000; i++)
        OK(cobble_world_boxcast(world, BOX(10, 0, 30, tall), (cobble_point){13, tall}, NULL,
                                &reached, &hit));
    assert_true(hit.kind == COBBLE_HIT_BODY && hit.body.index == floor.index);
    assert_true(reached.x == 12 && reached.y == tall / 2);
    cobble_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_rays_on_each_instruction_set),
        cmocka_unit_test(a_tall_box_slides_out_of_what_it_overlaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
