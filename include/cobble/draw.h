/** Debug drawing, through callbacks that the host supplies. */
#ifndef COBBLE_DRAW_H
#define COBBLE_DRAW_H

#include "cobble/base.h"

typedef enum cobble_ink_kind {
    COBBLE_INK_TILE,
    COBBLE_INK_SHAPED_TILE, /**< A slope, or any other tile that does not fill its cell. */
    COBBLE_INK_BODY,
    COBBLE_INK_SENSOR,
    COBBLE_INK_DETECTION /**< From a sensor to a body that it holds. */
} cobble_ink_kind;

/** What is being drawn, for the host to choose a colour by. */
typedef struct cobble_ink {
    cobble_ink_kind kind;
    cobble_layers layer; /**< Of a tile or a body. */
    cobble_side one_way;
    cobble_body body; /**< The body, or the sensor's owner. */
} cobble_ink;

/** Any callback may be NULL. Callbacks may read the world; changes return COBBLE_BUSY. */
typedef struct cobble_pen {
    /** A collider, or part of a tile: a tile's boxes cover exactly its pixels. */
    void (*box)(void *context, cobble_box box, const cobble_ink *ink);
    /** A detection, or the edge of a view cone. */
    void (*line)(void *context, cobble_point from, cobble_point to, const cobble_ink *ink);
    /** A sensor's reach. */
    void (*circle)(void *context, cobble_point centre, double radius, const cobble_ink *ink);
    void *context;
} cobble_pen;

/** Draws the tiles, then the bodies, then the sensors that touch the view. NULL views all. */
COBBLE_API cobble_status cobble_world_draw(cobble_world *world, const cobble_pen *pen,
                                           const cobble_box *view);

#endif
