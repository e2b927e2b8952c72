/* The platformer's rules. They know nothing of the window, so tests can play them too. */
#ifndef PLATFORMER_GAME_H
#define PLATFORMER_GAME_H

#include <cobble/cobble.h>

enum { TILE = 16, COLUMNS = 32, ROWS = 18, MAX_CRATES = 8 };

typedef struct buttons {
    bool left, right, down, jump;
} buttons;

/* Cobble moves bodies; their speeds are the game's. */
typedef struct actor {
    cobble_body body;
    double speed_y;
} actor;

typedef struct game {
    cobble_world *world;
    cobble_type crate_type, coin_type;
    actor player, lift, crates[MAX_CRATES];
    int crate_count, coins_left;
    cobble_point start;
    int lift_ticks;
    int coyote_ticks; /* How much longer a jump is allowed, after leaving the floor. */
    bool jump_was_held;
} game;

/* On success, end it with cobble_world_destroy. */
bool game_start(game *game, cobble_error *error);

/* One sixtieth of a second. */
void game_tick(game *game, buttons held);

#endif
