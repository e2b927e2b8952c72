/* A box runs over a hill and into a wall. Build it with:
 *   cc hello.c $(pkg-config --cflags --libs cobble) */
#include <cobble/cobble.h>
#include <stdio.h>

enum { COLUMNS = 12, ROWS = 4, TILE = 8 };
static const char *const map[ROWS] = {
    "...........#",
    "...../#>...#",
    "..../###>..#",
    "############",
};

static void build_map(cobble_world *world) {
    static const int32_t up[TILE] = {1, 2, 3, 4, 5, 6, 7, 8}, down[TILE] = {8, 7, 6, 5, 4, 3, 2, 1};
    /* Any number from 1 can be a tile's id, so the map's own characters will do. */
    cobble_tile_define(world, '#', &(cobble_tile_def){.layer = COBBLE_SOLID});
    cobble_tile_define(world, '/', &(cobble_tile_def){.heights = up, .height_count = TILE});
    cobble_tile_define(world, '>', &(cobble_tile_def){.heights = down, .height_count = TILE});
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            if (map[row][column] != '.')
                cobble_tile_set(world, column, row, map[row][column]);
}

int main(void) {
    cobble_world_def def = {
        .columns = COLUMNS, .rows = ROWS, .tile_width = TILE, .tile_height = TILE};
    cobble_world *world;
    cobble_error error;
    if (cobble_world_create(&def, &world, &error) != COBBLE_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    build_map(world);

    /* With climb and snap, it follows the slopes up and down. */
    cobble_body_def box = {.width = 6, .height = 6, .settings = {.climb = 1, .snap = 1}};
    cobble_body hero;
    cobble_status status = cobble_body_add(world, &box, &hero);

    cobble_move move = {0};
    while (status == COBBLE_OK && !move.hit_x) {
        status = cobble_body_move(world, hero, 10.5, 9, &move);
        printf("%2d, %2d %s\n", (int)move.x, (int)move.y,
               move.hit_x   ? "at the wall"
               : move.hit_y ? "on the ground"
                            : "in the air");
    }
    if (status != COBBLE_OK)
        fprintf(stderr, "%s\n", cobble_world_error(world));
    cobble_world_destroy(world);
    return status != COBBLE_OK;
}
