/* The shapes that a tile or an object blocks with, and where they are. */
#ifndef COBBLE_IMPORT_FIGURE_H
#define COBBLE_IMPORT_FIGURE_H

#include "map.h"
#include "stamp.h"

typedef struct figure {
    const map_item *item;
    const cobble_object *shapes; /* With none, it is a box or the item's slope, of this size. */
    size_t shape_count;
    double width, height;
    frame placing;
} figure;

/* For the layer's cell whose top-left corner is at that pixel. */
figure cobble_tile_figure(const map_layer *layer, const map_item *item, cobble_vector corner);

/* In pixels from the origin. */
figure cobble_object_figure(const cobble_object *object, const map_item *item, cobble_point origin);

extent cobble_figure_extent(job *job, const figure *figure);

/* Makes the stamp of its part within the clip. False if the job has failed. */
bool cobble_figure_stamp(stamper *stamper, const figure *figure, extent clip);

#endif
