/* A seeded random game, played on a world and on the naive version side by side. */
#ifndef COBBLE_TESTS_SENSORS_GAME_H
#define COBBLE_TESTS_SENSORS_GAME_H

#include "cobble/cobble.h"

typedef struct game_def {
    uint64_t seed;
    cobble_instruction_set instruction_set;
    int32_t threads;
    /* Refuses each allocation before it allows it, and checks that the refusal changed nothing. */
    bool starved;
} game_def;

typedef struct game_result {
    uint64_t hash; /* of every event, and of the world after every step */
    size_t enters, refusals;
} game_result;

/* Fails the test at the first difference, at an enter with no leave, or at a leak. */
game_result game_play(game_def def);

#endif
