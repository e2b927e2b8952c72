/* Rectangles by axis, so that a rule is written once for all four directions. */
#ifndef COBBLE_CORE_RECT_H
#define COBBLE_CORE_RECT_H

#include "bits.h"
#include "cobble/base.h"

enum { COBBLE_X, COBBLE_Y };

/* Covers [low, high) on each axis. */
typedef struct cobble_rect {
    int32_t low[2], high[2];
} cobble_rect;

/* A direction is 2 * axis, plus 1 if it goes toward lower coordinates. */
typedef enum cobble_way {
    COBBLE_GO_RIGHT,
    COBBLE_GO_LEFT,
    COBBLE_GO_DOWN,
    COBBLE_GO_UP
} cobble_way;

static inline cobble_way cobble_way_along(int axis, bool backward) {
    return (cobble_way)(2 * axis + backward);
}

static inline int cobble_way_axis(cobble_way way) {
    return (int)way >> 1;
}

static inline int32_t cobble_way_sign(cobble_way way) {
    return 1 - 2 * ((int32_t)way & 1);
}

static inline cobble_way cobble_way_reversed(cobble_way way) {
    return (cobble_way)(way ^ 1);
}

/* Points against the direction. */
static inline cobble_point cobble_way_normal(cobble_way way) {
    int32_t axis = cobble_way_axis(way), against = -cobble_way_sign(way);
    return (cobble_point){against * !axis, against * axis};
}

/* The direction that enters something through that face. */
static inline cobble_way cobble_way_through(cobble_side face) {
    return (cobble_way)(face - COBBLE_LEFT);
}

static inline cobble_rect cobble_rect_of(int32_t x, int32_t y, int32_t width, int32_t height) {
    return (cobble_rect){{x, y}, {x + width, y + height}};
}

static inline bool cobble_rect_empty(cobble_rect r) {
    return (r.low[0] >= r.high[0]) | (r.low[1] >= r.high[1]);
}

static inline cobble_rect cobble_rect_common(cobble_rect a, cobble_rect b) {
    return (cobble_rect){{cobble_max(a.low[0], b.low[0]), cobble_max(a.low[1], b.low[1])},
                         {cobble_min(a.high[0], b.high[0]), cobble_min(a.high[1], b.high[1])}};
}

static inline cobble_rect cobble_rect_around(cobble_rect a, cobble_rect b) {
    return (cobble_rect){{cobble_min(a.low[0], b.low[0]), cobble_min(a.low[1], b.low[1])},
                         {cobble_max(a.high[0], b.high[0]), cobble_max(a.high[1], b.high[1])}};
}

/* Neither may be empty. */
static inline bool cobble_rects_overlap(cobble_rect a, cobble_rect b) {
    return (a.low[0] < b.high[0]) & (b.low[0] < a.high[0]) & (a.low[1] < b.high[1]) &
           (b.low[1] < a.high[1]);
}

static inline cobble_rect cobble_rect_shifted(cobble_rect r, int32_t dx, int32_t dy) {
    return (cobble_rect){{r.low[0] + dx, r.low[1] + dy}, {r.high[0] + dx, r.high[1] + dy}};
}

static inline cobble_rect cobble_rect_grown(cobble_rect r, int32_t x, int32_t y) {
    return (cobble_rect){{r.low[0] - x, r.low[1] - y}, {r.high[0] + x, r.high[1] + y}};
}

static inline bool cobble_rect_holds(cobble_rect outer, cobble_rect inner) {
    return (outer.low[0] <= inner.low[0]) & (outer.low[1] <= inner.low[1]) &
           (inner.high[0] <= outer.high[0]) & (inner.high[1] <= outer.high[1]);
}

static inline cobble_rect cobble_rect_stepped(cobble_rect r, cobble_way way, int32_t steps) {
    int32_t by = steps * cobble_way_sign(way);
    return cobble_way_axis(way) ? cobble_rect_shifted(r, 0, by) : cobble_rect_shifted(r, by, 0);
}

/* The pixels that so many steps would newly cover. */
static inline cobble_rect cobble_rect_ahead(cobble_rect r, cobble_way way, int32_t steps) {
    switch (way) {
    case COBBLE_GO_RIGHT:
        return (cobble_rect){{r.high[0], r.low[1]}, {r.high[0] + steps, r.high[1]}};
    case COBBLE_GO_LEFT:
        return (cobble_rect){{r.low[0] - steps, r.low[1]}, {r.low[0], r.high[1]}};
    case COBBLE_GO_DOWN:
        return (cobble_rect){{r.low[0], r.high[1]}, {r.high[0], r.high[1] + steps}};
    default:
        return (cobble_rect){{r.low[0], r.low[1] - steps}, {r.high[0], r.low[1]}};
    }
}

#endif
