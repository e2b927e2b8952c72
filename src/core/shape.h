/* Pixel masks, for tiles and bodies. */
#ifndef COBBLE_CORE_SHAPE_H
#define COBBLE_CORE_SHAPE_H

#include "rect.h"

enum { COBBLE_TOPS_AT_ONCE = 16 };

/* Never changes once made. It holds its pixels twice, so any line is a run of bits. */
typedef struct cobble_shape {
    uint64_t hash;
    size_t references;
    int32_t size[2];
    size_t line_words[2];
    /* lines[COBBLE_X] has the column at each x, and lines[COBBLE_Y] the row at each y. */
    uint64_t *lines[2];
    /* The first filled row of each column, or 255. COBBLE_TOPS_AT_ONCE more bytes follow. */
    uint8_t *tops;
    cobble_rect bounds; /* of the filled pixels; empty if there are none */
    bool whole;
} cobble_shape;

/* With one reference, or NULL if out of memory. */
cobble_shape *cobble_shape_create(cobble_world *world, int32_t width, int32_t height,
                                  const uint8_t *mask);
/* Gives up one reference. NULL is allowed. */
void cobble_shape_release(cobble_world *world, cobble_shape *shape);

/* The first filled pixel in [from, to) of the line at `at` on the axis, or else `to`. */
static inline int32_t cobble_shape_first(const cobble_shape *shape, int axis, int32_t at,
                                         int32_t from, int32_t to) {
    const uint64_t *line = shape->lines[axis] + (size_t)at * shape->line_words[axis];
    for (; from < to; from = (from | 63) + 1) {
        uint64_t bits = line[from >> 6] >> (from & 63);
        if (bits)
            return cobble_min(from + cobble_lowest_bit(bits), to);
    }
    return to;
}

static inline bool cobble_shape_has(const cobble_shape *shape, int32_t x, int32_t y) {
    return cobble_shape_first(shape, COBBLE_Y, y, x, x + 1) == x;
}

/* Writes a byte for each pixel. NULL is a shape that is all filled. */
void cobble_shape_unpack(const cobble_shape *shape, int32_t width, int32_t height, uint8_t *mask);

typedef struct cobble_run {
    int32_t from, to;
} cobble_run;

/* The next run of filled pixels in a row, from x on. With none, it starts at the width. */
cobble_run cobble_shape_run(const cobble_shape *shape, int32_t y, int32_t x);

/* Whether a pixel of the area, in the shape's own coordinates, is filled. */
bool cobble_shape_touches(const cobble_shape *shape, cobble_rect area);

/* The least squared distance from x, y to a filled pixel, if that is below `limit`; else limit. */
int64_t cobble_shape_distance_squared(const cobble_shape *shape, int32_t x, int32_t y,
                                      int64_t limit);

#endif
