/* An RGB picture of part of a world. */
#ifndef COBBLE_CLI_CANVAS_H
#define COBBLE_CLI_CANVAS_H

#include "cobble/draw.h"

typedef uint32_t canvas_colour; /* 0xRRGGBB */

enum {
    CANVAS_BACKGROUND = 0x161a22,
    CANVAS_TEXT = 0xe8eaee,
    CANVAS_GLYPH_WIDTH = 6, /* At size 1, with the gap after it. */
    CANVAS_GLYPH_HEIGHT = 9
};

/* Drawing is in the canvas's own pixels, and is clipped. canvas_place converts from the world's. */
typedef struct canvas {
    int32_t width, height;
    uint8_t *rgb;        /* Row by row, three bytes a pixel. */
    cobble_point corner; /* The world's pixel at the top left. Change it to scroll. */
    double scale;        /* Canvas pixels for each of the world's. */
} canvas;

/* A canvas of that size, at scale 1, cleared to the background. False if out of memory. */
bool canvas_create(canvas *canvas, int32_t width, int32_t height);

/* One that shows all of the view: enlarged by a whole factor or shrunk, to fit in max_side. */
bool canvas_create_for(canvas *canvas, cobble_box view, int32_t max_side);

void canvas_destroy(canvas *canvas);

/* Where a box of the world falls on the canvas. It is at least one pixel wide and high. */
cobble_box canvas_place(const canvas *canvas, double x, double y, double width, double height);

void canvas_fill(canvas *canvas, cobble_box box, canvas_colour colour);
/* Mixes the colour in: opacity is 0 to 255. */
void canvas_tint(canvas *canvas, cobble_box box, canvas_colour colour, int opacity);
/* The panel must fit. */
void canvas_paste(canvas *canvas, const struct canvas *panel, cobble_point at);
void canvas_outline(canvas *canvas, cobble_box box, canvas_colour colour);
void canvas_line(canvas *canvas, cobble_point from, cobble_point to, canvas_colour colour);
/* The outline of the ellipse that fills the box. */
void canvas_ellipse(canvas *canvas, cobble_box box, canvas_colour colour, int opacity);
/* One line of UTF-8 from its top-left corner, with a box for each character outside ASCII. */
void canvas_text(canvas *canvas, cobble_point at, int size, const char *text, canvas_colour colour);

/* The colour of each layer, one-way and sloped tiles, bodies, sensors and detections. */
canvas_colour canvas_ink_colour(const cobble_ink *ink);

/* A pen that draws on the canvas in those colours. Clear a callback to leave that part out. */
cobble_pen canvas_pen(canvas *canvas);

/* The part of the world that the canvas shows, for cobble_world_draw. */
cobble_box canvas_view(const canvas *canvas);

/* Replaces the file atomically with a PNG. On failure it prints why. Returns an exit status. */
int canvas_save(const canvas *canvas, const char *path);

#endif
