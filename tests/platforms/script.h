/** One long game that uses every feature of the core, and sums all that it sees into a hash. */
#ifndef COBBLE_TEST_SCRIPT_H
#define COBBLE_TEST_SCRIPT_H

#include "../support/dice.h"
#include "cobble/cobble.h"

enum { COLUMNS = 90, ROWS = 48, TILE_WIDTH = 16, TILE_HEIGHT = 12, LEFT = -333, TOP = -101 };
enum { WHOLE = 1, RISING, FALLING, LEDGE, STAIRS, ROCK, GATE, WATER };
enum { ACTORS = 400, LIFTS = 12, CRATES = 24, LOOKOUTS = 640 };

/** What the game must have done for its hash to mean anything. */
enum { ENTERS, STEPS, LEAVES, CRUSHES, DROPS, PASSES, RAY_HITS, FINDS, RESOLVES, TALLIES };

typedef struct actor {
    cobble_body body;
    cobble_sensor sensor;
    cobble_vector velocity;
} actor;

/** All that a rollback returns to, beside the world. */
typedef struct script_state {
    dice dice;
    uint64_t hash;
    int32_t frame;
    actor actors[ACTORS];
    cobble_body lifts[LIFTS], crates[CRATES];
} script_state;

typedef struct script {
    cobble_level *level;
    cobble_world *world;
    cobble_layers water, crowd;
    cobble_type types[3];
    cobble_step_options step;
    script_state now;
    long tallies[TALLIES];
} script;

/** Takes the threads from the options. Ends the program if any call fails. */
uint64_t script_play(cobble_instruction_set set, cobble_step_options threads);

/* Shared by the files of the script. */

_Noreturn void script_fail(const char *file, int line, const char *message);
#define REQUIRE(condition) ((condition) ? (void)0 : script_fail(__FILE__, __LINE__, #condition))
#define MUST(self, call)                                                                           \
    ((call) == COBBLE_OK ? (void)0                                                                 \
                         : script_fail(__FILE__, __LINE__, cobble_world_error((self)->world)))

void note(script *self, int64_t value);
void note_point(script *self, cobble_point point);
void note_real(script *self, double value);
void note_body(script *self, cobble_body body);

/** Builds the level, bakes it, and plays on the copy that it loads from those bytes. */
void script_load_level(script *self, cobble_instruction_set set);
void script_populate(script *self);
void script_spawn(script *self, actor *spawned);
cobble_sensor_settings script_sensor_settings(script *self, const cobble_body *instance);
cobble_point script_place(script *self);

#endif
