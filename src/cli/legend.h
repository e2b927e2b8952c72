/* The key under a picture. */
#ifndef COBBLE_CLI_LEGEND_H
#define COBBLE_CLI_LEGEND_H

#include "canvas.h"

enum { LEGEND_TEXT_SIZE = 2, LEGEND_LINE = CANVAS_GLYPH_HEIGHT * LEGEND_TEXT_SIZE + 8 };

typedef struct legend_entry {
    char text[48];
    canvas_colour colour;
    bool is_outline;
} legend_entry;

/* All zeroes is empty. */
typedef struct legend {
    legend_entry entries[COBBLE_MAX_LAYERS + 12];
    size_t count;
} legend;

void legend_add(legend *legend, const char *text, canvas_colour colour, bool is_outline);

/* Adds each kind of tile that the world defines, in the colours of canvas_pen. */
void legend_add_tiles(legend *legend, const cobble_world *world);

/* Draws it in lines of that width, and returns their height. With no canvas it only measures. */
int32_t legend_draw(const legend *legend, canvas *canvas, cobble_point corner, int32_t width);

#endif
