/* Fractional boxes and affine maps. */
#ifndef COBBLE_IMPORT_GEOMETRY_H
#define COBBLE_IMPORT_GEOMETRY_H

#include "cobble/base.h"

#include <math.h>

typedef struct extent {
    double left, top, right, bottom;
} extent;

#define EXTENT_EMPTY ((extent){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline bool extent_is_empty(extent all) {
    return all.left > all.right || all.top > all.bottom;
}

static inline extent extent_join(extent a, extent b) {
    return (extent){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                    fmax(a.bottom, b.bottom)};
}

/* A NaN makes it endless, so that the limits catch it. */
static inline void extent_add(extent *all, cobble_vector point) {
    if (isnan(point.x) || isnan(point.y))
        point = (cobble_vector){INFINITY, INFINITY};
    *all = extent_join(*all, (extent){point.x, point.y, point.x, point.y});
}

static inline void extent_add_box(extent *all, double x, double y, double width, double height) {
    extent_add(all, (cobble_vector){x, y});
    extent_add(all, (cobble_vector){x + width, y + height});
}

static inline extent extent_clip(extent a, extent b) {
    return (extent){fmax(a.left, b.left), fmax(a.top, b.top), fmin(a.right, b.right),
                    fmin(a.bottom, b.bottom)};
}

static inline bool extent_is_within_limits(extent all) {
    return fabs(all.left) <= COBBLE_MAX_COORDINATE && fabs(all.top) <= COBBLE_MAX_COORDINATE &&
           fabs(all.right) <= COBBLE_MAX_COORDINATE && fabs(all.bottom) <= COBBLE_MAX_COORDINATE;
}

/* Takes (x, y) to origin + x * across + y * down. Also the parallelogram of x and y from 0 to 1. */
typedef struct frame {
    cobble_vector origin, across, down;
} frame;

static inline frame frame_of_box(double x, double y, double width, double height) {
    return (frame){{x, y}, {width, 0}, {0, height}};
}

static inline double frame_width(frame frame) {
    return hypot(frame.across.x, frame.across.y);
}

static inline double frame_height(frame frame) {
    return hypot(frame.down.x, frame.down.y);
}

static inline cobble_vector frame_vector(frame frame, cobble_vector v) {
    return (cobble_vector){v.x * frame.across.x + v.y * frame.down.x,
                           v.x * frame.across.y + v.y * frame.down.y};
}

static inline cobble_vector frame_point(frame frame, cobble_vector point) {
    cobble_vector v = frame_vector(frame, point);
    return (cobble_vector){frame.origin.x + v.x, frame.origin.y + v.y};
}

/* The inner frame, and then the outer. */
static inline frame frame_within(frame outer, frame inner) {
    return (frame){frame_point(outer, inner.origin), frame_vector(outer, inner.across),
                   frame_vector(outer, inner.down)};
}

/* Clockwise from the origin. */
static inline void frame_corners(frame frame, cobble_vector corners[4]) {
    for (int i = 0; i < 4; i++)
        corners[i] = frame_point(frame, (cobble_vector){i == 1 || i == 2, i >= 2});
}

#endif
