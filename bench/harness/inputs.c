/** The seeded maps and crowds that workloads share. */
#include "bench.h"

#include <stdlib.h>

uint32_t bench_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (*state ^ *state >> 32) * 0x9e3779b97f4a7c15u;
    return (uint32_t)(mixed >> 32);
}

int32_t bench_between(uint64_t *state, int32_t low, int32_t high) {
    return low + (int32_t)(bench_random(state) % (uint32_t)(high - low + 1));
}

static void *counting_resize(void *context, void *block, size_t old_size, size_t new_size) {
    void *resized = NULL;
    if (new_size == 0)
        free(block);
    else if (!(resized = realloc(block, new_size)))
        return NULL;
    *(size_t *)context += new_size - (block ? old_size : 0);
    return resized;
}

cobble_allocator bench_counting_allocator(size_t *bytes) {
    return (cobble_allocator){counting_resize, bytes};
}

/** Returns how many of the cells were empty. */
static int64_t fill(bench_map *map, cobble_box cells) {
    int64_t filled = 0;
    for (int32_t row = cells.y; row < cells.y + cells.height && row < map->rows; row++)
        for (int32_t column = cells.x; column < cells.x + cells.width && column < map->columns;
             column++) {
            uint8_t *cell = &map->cells[row * map->columns + column];
            filled += !*cell;
            *cell = 1;
        }
    return filled;
}

bench_map bench_map_make(int32_t columns, int32_t rows, int32_t tile, int32_t solid_percent) {
    bench_map map = {columns, rows, tile, bench_alloc((size_t)columns, (size_t)rows)};
    fill(&map, (cobble_box){0, 0, columns, 1});
    fill(&map, (cobble_box){0, rows - 1, columns, 1});
    fill(&map, (cobble_box){0, 0, 1, rows});
    fill(&map, (cobble_box){columns - 1, 0, 1, rows});
    uint64_t seed = 1;
    for (int64_t left = (int64_t)(columns - 2) * (rows - 2) * solid_percent / 100; left > 0;) {
        cobble_box cells;
        cells.x = bench_between(&seed, 1, columns - 2);
        cells.y = bench_between(&seed, 1, rows - 2);
        cells.width = bench_between(&seed, 2, 10);
        cells.height = bench_between(&seed, 1, 4);
        left -= fill(&map, cells);
    }
    return map;
}

bench_map bench_map_standard(void) {
    return bench_map_make(BENCH_SIDE, BENCH_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT);
}

void bench_map_free(bench_map *map) {
    free(map->cells);
}

static void define_tiles(cobble_world *world, int32_t side) {
    int32_t rising[COBBLE_MAX_TILE_SIDE], falling[COBBLE_MAX_TILE_SIDE];
    for (int32_t i = 0; i < side; i++) {
        rising[i] = i + 1;
        falling[i] = side - i;
    }
    const cobble_tile_def kinds[] = {{0},
                                     {.heights = rising, .height_count = (size_t)side},
                                     {.heights = falling, .height_count = (size_t)side}};
    for (int32_t i = 0; i < (int32_t)BENCH_COUNT(kinds); i++)
        bench_check(world, cobble_tile_define(world, i + 1, &kinds[i]));
}

const char *bench_set_name(cobble_instruction_set set) {
    static const char *const names[] = {"cobble", "cobble-plain-c", "cobble-avx2", "cobble-avx512",
                                        "cobble-neon"};
    return names[set];
}

cobble_world *bench_world_on(cobble_instruction_set set, const bench_map *map, size_t *bytes) {
    cobble_world_def def = {.columns = map->columns,
                            .rows = map->rows,
                            .tile_width = map->tile,
                            .tile_height = map->tile,
                            .instruction_set = set};
    if (bytes)
        def.allocator = bench_counting_allocator(bytes);
    cobble_world *world;
    cobble_error error;
    if (cobble_world_create(&def, &world, &error) != COBBLE_OK)
        bench_fail("%s", error.message);
    define_tiles(world, map->tile);
    for (int32_t row = 0; row < map->rows; row++)
        for (int32_t column = 0; column < map->columns; column++) {
            uint8_t id = map->cells[row * map->columns + column];
            if (id)
                bench_check(world, cobble_tile_set(world, column, row, id));
        }
    return world;
}

static bool box_is_clear(const bench_map *map, cobble_point at) {
    for (int32_t row = at.y / map->tile; row <= (at.y + BENCH_HEIGHT - 1) / map->tile; row++)
        for (int32_t column = at.x / map->tile; column <= (at.x + BENCH_WIDTH - 1) / map->tile;
             column++)
            if (map->cells[row * map->columns + column])
                return false;
    return true;
}

bench_crowd bench_crowd_make(const bench_map *map, size_t count, int32_t speed) {
    /* Each box gets a square of its own, which keeps the boxes apart. */
    enum { SQUARE = 16, FRACTION = 256 };
    int32_t across = map->columns * map->tile / SQUARE, down = map->rows * map->tile / SQUARE;
    bool *taken = bench_alloc((size_t)across, (size_t)down * sizeof *taken);
    bench_crowd crowd = {count, bench_alloc(count, sizeof *crowd.positions),
                         bench_alloc(count, sizeof *crowd.velocities)};
    uint64_t seed = 2;
    for (size_t i = 0, tries = 0; i < count; tries++) {
        if (tries > 1000 * count)
            bench_fail("the map has no room for %zu boxes", count);
        int32_t square = bench_between(&seed, 0, across * down - 1);
        cobble_point at = {square % across * SQUARE, square / across * SQUARE};
        at.x += bench_between(&seed, 0, SQUARE - BENCH_WIDTH);
        at.y += bench_between(&seed, 0, SQUARE - BENCH_HEIGHT);
        if (taken[square] || !box_is_clear(map, at))
            continue;
        taken[square] = true;
        crowd.positions[i] = at;
        int32_t most = speed * FRACTION;
        crowd.velocities[i].x = (double)bench_between(&seed, -most, most) / FRACTION;
        crowd.velocities[i++].y = (double)bench_between(&seed, -most, most) / FRACTION;
    }
    free(taken);
    return crowd;
}

void bench_crowd_free(bench_crowd *crowd) {
    free(crowd->positions);
    free(crowd->velocities);
}

cobble_body *bench_crowd_add(const bench_crowd *crowd, cobble_world *world,
                             const cobble_body_settings *settings) {
    cobble_body *bodies = bench_alloc(crowd->count, sizeof *bodies);
    cobble_body_def def = {.width = BENCH_WIDTH, .height = BENCH_HEIGHT};
    if (settings)
        def.settings = *settings;
    for (size_t i = 0; i < crowd->count; i++) {
        def.x = crowd->positions[i].x;
        def.y = crowd->positions[i].y;
        bench_check(world, cobble_body_add(world, &def, &bodies[i]));
    }
    return bodies;
}
