#include "game.h"

#include <math.h>

/* / and > are slopes, = a one-way plank, P the player, C a crate, L the lift and o a coin. */
// clang-format off
static const char *const map[ROWS] = {
    "................................",
    "................................",
    "..o.............................",
    "..........o.....................",
    ".####....====...====...#####....",
    "........................####....",
    "..........................##....",
    ".................o..............",
    "................................",
    "................====............",
    "................................",
    "................====............",
    "........o.......................",
    "......./##>.....====............",
    "....../####>............C.......",
    "..P../######>.........C.C.......",
    "############################L..#",
    "################################",
};
// clang-format on

/* In pixels and ticks. */
static const double RUN_SPEED = 2, JUMP_SPEED = 5.8, GRAVITY = 0.3, MAX_FALL_SPEED = 6;
enum { COYOTE_TICKS = 6, LIFT_TRAVEL = 12 * TILE, LIFT_PAUSE = 60 };

static void define_tiles(cobble_world *world) {
    int32_t up[TILE], down[TILE], thin[TILE];
    for (int x = 0; x < TILE; x++) {
        up[x] = x + 1;
        down[x] = TILE - x;
        thin[x] = 4;
    }
    cobble_tile_def plank = {
        .one_way = COBBLE_TOP, .heights = thin, .height_count = TILE, .side = COBBLE_TOP};
    cobble_tile_define(world, '#', &(cobble_tile_def){.layer = COBBLE_SOLID});
    cobble_tile_define(world, '/', &(cobble_tile_def){.heights = up, .height_count = TILE});
    cobble_tile_define(world, '>', &(cobble_tile_def){.heights = down, .height_count = TILE});
    cobble_tile_define(world, '=', &plank);
}

static actor add(game *game, cobble_box box, cobble_body_settings settings) {
    cobble_body_def def = {
        .x = box.x, .y = box.y, .width = box.width, .height = box.height, .settings = settings};
    actor added = {0};
    cobble_body_add(game->world, &def, &added.body);
    return added;
}

static void place(game *game, int column, int row, char symbol) {
    int x = column * TILE, y = row * TILE;
    cobble_body_settings solid = {.layer = COBBLE_SOLID};
    if (symbol == 'P') {
        game->start = (cobble_point){x, y};
        solid.climb = solid.snap = 2;
        solid.nudge = 4;
        game->player = add(game, (cobble_box){x, y, 12, 14}, solid);
    } else if (symbol == 'C' && game->crate_count < MAX_CRATES) {
        solid.type = game->crate_type;
        game->crates[game->crate_count++] = add(game, (cobble_box){x, y, TILE, TILE}, solid);
    } else if (symbol == 'L') {
        game->lift = add(game, (cobble_box){x, y, 3 * TILE, 6}, solid);
    } else if (symbol == 'o') {
        add(game, (cobble_box){x + 4, y + 4, 8, 8},
            (cobble_body_settings){.type = game->coin_type});
        game->coins_left++;
    } else if (symbol != '.') {
        cobble_tile_set(game->world, column, row, symbol);
    }
}

bool game_start(game *game, cobble_error *error) {
    *game = (struct game){0};
    cobble_world_def def = {
        .columns = COLUMNS, .rows = ROWS, .tile_width = TILE, .tile_height = TILE, .walled = true};
    if (cobble_world_create(&def, &game->world, error) != COBBLE_OK)
        return false;
    cobble_type_define(game->world, "Crate", 0, &game->crate_type);
    cobble_type_define(game->world, "Coin", 0, &game->coin_type);
    define_tiles(game->world);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            place(game, column, row, map[row][column]);
    return true;
}

/* Moves under gravity, and says what it met. */
static cobble_move_report fall(game *game, actor *actor, double dx) {
    cobble_move_report report = {0};
    actor->speed_y = fmin(actor->speed_y + GRAVITY, MAX_FALL_SPEED);
    cobble_body_move_with(game->world, actor->body, dx, actor->speed_y, NULL, &report);
    if (report.move.hit_y)
        actor->speed_y = 0;
    return report;
}

static void move_lift(game *game) {
    int tick = game->lift_ticks++ % (2 * (LIFT_PAUSE + LIFT_TRAVEL));
    if (tick % (LIFT_PAUSE + LIFT_TRAVEL) < LIFT_PAUSE)
        return;
    cobble_body_list crushed = {0};
    cobble_body_push(game->world, game->lift.body, 0, tick < LIFT_PAUSE + LIFT_TRAVEL ? -1 : 1,
                     &crushed);
    for (size_t i = 0; i < crushed.count; i++) {
        if (crushed.items[i].index == game->player.body.index)
            cobble_body_set_position(game->world, game->player.body, game->start.x, game->start.y);
        else /* A crate. Its handle goes stale, and later moves of it safely do nothing. */
            cobble_body_remove(game->world, crushed.items[i]);
    }
}

static void jump(game *game, bool held) {
    bool on_floor = false;
    cobble_body_on_floor(game->world, game->player.body, &on_floor);
    if (on_floor)
        game->coyote_ticks = COYOTE_TICKS;
    else if (game->coyote_ticks > 0)
        game->coyote_ticks--;

    if (held && !game->jump_was_held && game->coyote_ticks > 0) {
        game->player.speed_y = -JUMP_SPEED;
        game->coyote_ticks = 0;
    }
    if (!held && game->player.speed_y < 0) /* Letting go early makes a short hop. */
        game->player.speed_y /= 2;
    game->jump_was_held = held;
}

static void move_player(game *game, buttons held) {
    jump(game, held.jump);
    if (held.down)
        cobble_body_drop(game->world, game->player.body, NULL);

    int direction = held.right - held.left;
    cobble_hit ahead = fall(game, &game->player, direction * RUN_SPEED).hit_x;
    cobble_body_state other;
    if (ahead.kind == COBBLE_HIT_BODY &&
        cobble_body_get(game->world, ahead.body, &other) == COBBLE_OK &&
        other.settings.type == game->crate_type)
        cobble_body_shove(game->world, ahead.body, direction, 0, NULL);
}

static void collect_coins(game *game) {
    cobble_body_state player = {0};
    cobble_body_get(game->world, game->player.body, &player);
    cobble_area area = {.kind = COBBLE_AREA_BOX,
                        .x = player.x,
                        .y = player.y,
                        .width = player.width,
                        .height = player.height};
    cobble_query_options only_coins = {.types = &game->coin_type, .type_count = 1};
    cobble_body_list coins = {0};
    cobble_query_bodies(game->world, &area, &only_coins, &coins);
    for (size_t i = 0; i < coins.count; i++) {
        cobble_body_remove(game->world, coins.items[i]);
        game->coins_left--;
    }
}

void game_tick(game *game, buttons held) {
    move_lift(game);
    for (int i = 0; i < game->crate_count; i++)
        fall(game, &game->crates[i], 0);
    move_player(game, held);
    collect_coins(game);
}
