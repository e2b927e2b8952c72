/* A crowd of boxes that bounce around a level, each with a radar that watches the others. */
#ifndef COBBLE_CLI_CROWD_H
#define COBBLE_CLI_CROWD_H

#include "cobble/cobble.h"

typedef struct crowd {
    /* Set these, and leave the rest zero. A radius of 0 is chosen to suit the crowd's density. */
    const cobble_level *level;
    size_t count;
    int32_t radius;
    uint64_t random_state;

    int32_t side;     /* Of each box. */
    double max_speed; /* Along each axis, in pixels a frame. */
    cobble_body *bodies;
    cobble_vector *velocities;
    cobble_move *moves;
    uint64_t hits, enters, leaves;
} crowd;

/* Each returns NULL, or the cause of its failure. */

/* Adds the bodies at random free places. Free the crowd whether or not this succeeds. */
const char *crowd_spawn(crowd *crowd);
const char *crowd_move(crowd *crowd);
const char *crowd_sense(crowd *crowd, const cobble_step_options *options);

void crowd_free(crowd *crowd);

/* Saves a PNG of the level and of a close-up, under two lines of text. Returns an exit status. */
int crowd_save_picture(const crowd *crowd, const char *title, const char *caption,
                       const char *path);

#endif
