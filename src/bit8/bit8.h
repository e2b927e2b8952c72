/* Runs BIT8 projects, with no window or clock of its own. docs/bit8.md has the rules. */
#ifndef BIT8_BIT8_H
#define BIT8_BIT8_H

#include "cobble/draw.h"
#include "cobble/level.h"
#include "screen.h"

enum { BIT8_TICK_NS = 33333333 };

/* Bits from 0: up, down, left, right, A and B. */
typedef unsigned bit8_buttons;

typedef struct bit8_game bit8_game;

typedef struct bit8_options {
    bool trusted;    /* Scripts get all of io, os and package. */
    bool repeatable; /* math.random starts from the same seed each time. */
} bit8_options;

/* Loads the project and runs its scripts' top levels and init. NULL on failure. */
bit8_game *bit8_game_start(const char *folder, bit8_options options, cobble_error *error);
void bit8_game_destroy(bit8_game *game);

/* `pressed` went down since the last tick. After a failure, only destroy the game. */
bool bit8_game_tick(bit8_game *game, bit8_buttons held, bit8_buttons pressed, cobble_error *error);
bool bit8_game_draw(bit8_game *game, cobble_error *error);

/* Whether a script has called os.exit, and with what. Ticks and draws then do nothing. */
bool bit8_game_exited(const bit8_game *game, int *status);

const bit8_screen *bit8_game_screen(const bit8_game *game);

/* The world's pixels that the screen shows. */
cobble_box bit8_game_view(const bit8_game *game);

/* Draws the solid tiles, colliders and sensors in that view. */
bool bit8_game_draw_collision(bit8_game *game, const cobble_pen *pen, cobble_error *error);

/* The project's solid cells, and its nodes as objects. No script runs. */
bool bit8_level_load(const char *folder, bool walled, bit8_watcher watcher, cobble_level **level,
                     cobble_error *error);

#endif
