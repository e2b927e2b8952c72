/* Drawing a level for people: for `view`, and under the player in `play`. */
#ifndef COBBLE_CLI_PICTURE_H
#define COBBLE_CLI_PICTURE_H

#include "canvas.h"

#include "cobble/level.h"

enum { PICTURE_OBJECT_COLOUR = 0xfff3b0 };

/* Outlines the objects that are on the canvas. With `labelled`, names those that have room. */
void picture_objects(canvas *canvas, const cobble_level *level, bool labelled);

/* How `info` and the legend name a layer's tiles, such as "solid" or "one-way-left". */
const char *picture_tile_name(const char *layer, cobble_side one_way);

#endif
