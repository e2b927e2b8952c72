/* The character of `cobble play`. Its size and speeds follow the size of the map's tiles. */
#ifndef COBBLE_CLI_PLAY_HERO_H
#define COBBLE_CLI_PLAY_HERO_H

#include "cobble/cobble.h"

enum { HERO_TICKS_PER_SECOND = 60 };

typedef struct play_hero {
    const cobble_level *level;
    cobble_body body;
    cobble_box box;
    cobble_point start;
    bool top_down, climbing;
    double tile; /* The smaller side of a tile, in pixels. */
    double fall; /* Pixels a tick, downward. */
    int footing; /* Ticks for which it may still jump after leaving the floor. */
} play_hero;

/*
 * Puts a hero at the level's player object, or else in a free place. With a `previous` hero, from
 * before a reload, it carries on from there if it fits. Failures are in the world's error.
 */
bool hero_create(play_hero *hero, const cobble_level *level, bool top_down,
                 const play_hero *previous);

bool hero_tick(play_hero *hero, unsigned held, unsigned pressed);

#endif
