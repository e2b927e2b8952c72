/** Random games, played on a twin. The tests and the fuzzer of core calls share them. */
#ifndef COBBLE_TEST_GAME_H
#define COBBLE_TEST_GAME_H

#include "dice.h"
#include "twin.h"

/** What a world may contain. Each game leaves some out, since fast paths serve simple worlds. */
enum game_feature {
    GAME_ODD_TILES = 1 << 0,
    GAME_SHAPES = 1 << 1,
    GAME_ONE_WAYS = 1 << 2,
    GAME_LAYERS = 1 << 3,
    GAME_SOLID_BODIES = 1 << 4,
    GAME_DETOURS = 1 << 5,
    GAME_ODD_BODIES = 1 << 6,
    GAME_ORIGIN = 1 << 7,
    GAME_BIG_MAP = 1 << 8,
    GAME_FEATURES = (1 << 9) - 1
};

/** What a turn may do. */
enum game_action {
    GAME_MOVES = 1 << 0,
    GAME_BATCHES = 1 << 1,
    GAME_PUSHES = 1 << 2,
    GAME_CASTS = 1 << 3,
    GAME_QUERIES = 1 << 4,
    GAME_EDITS = 1 << 5,
    GAME_SENSORS = 1 << 6,
    GAME_SNAPSHOTS = 1 << 7,
    GAME_ACTIONS = (1 << 8) - 1
};

enum { GAME_SENSOR_COUNT = 24, GAME_SAVES = 3, GAME_LAYER_COUNT = 3 };

/** The part of a game that the world does not hold. */
typedef struct game_memory {
    cobble_sensor sensors[GAME_SENSOR_COUNT];
    cobble_body removed;
    uint64_t events; /**< A digest of every event so far, in order. */
} game_memory;

typedef struct game_save {
    cobble_snapshot *snapshot;
    naive_world naive;
    game_memory memory;
    uint64_t hash;
} game_save;

typedef struct game {
    twin *twin;
    dice dice;
    unsigned features, actions;
    cobble_layers layers[GAME_LAYER_COUNT];
    cobble_box arena; /**< Where most things happen. */
    game_memory memory;
    game_save saves[GAME_SAVES];
} game;

typedef struct game_rules {
    unsigned actions;
    unsigned features; /**< Those that it must have. The dice add others. */
    cobble_instruction_set instruction_set;
    size_t refuse; /**< The request for memory that fails. */
} game_rules;

game *game_create(dice source, game_rules rules);
void game_destroy(game *self);
void game_play(game *self, int count);
void game_save_to(game *self, game_save *save);
void game_restore(game *self, const game_save *save);

/**
 * Calls `play` with that many seeds, times COBBLE_TEST_SCALE if the environment sets it.
 * COBBLE_TEST_SEED gives the first seed, to repeat a failure.
 */
void game_for_seeds(int count, void (*play)(uint64_t seed, const void *context),
                    const void *context);

/* Shared by the files that play. */

cobble_point game_point(game *self);
cobble_layers game_layers(game *self);
cobble_body_settings game_settings(game *self);
cobble_box game_collider(game *self);
const naive_body *game_body(game *self);
void game_add_body(game *self);
void game_edit_tile(game *self, int32_t column, int32_t row);
void game_change_sensor(game *self);
void game_step(game *self);

#endif
