/* The rules of a move: climbing, snapping and nudging, one pixel at a time where they must. */
#ifndef COBBLE_CORE_WALK_H
#define COBBLE_CORE_WALK_H

#include "amount.h"
#include "trail.h"

typedef struct cobble_walker {
    const cobble_body_traits *traits;
    int64_t amounts[2]; /* in subpixels */
    cobble_rect box;
    cobble_trail *trail; /* may be NULL */
    cobble_mover mover;
} cobble_walker;

/* The detours that a body may try once its plain step is refused. */
typedef struct cobble_detours {
    int32_t limit;
    cobble_way first; /* at each size, this side and then the other */
    bool both_sides;
    bool needs_headroom; /* one more step must be free after it */
} cobble_detours;

cobble_detours cobble_detours_of(const cobble_body_traits *traits, cobble_way way,
                                 const int64_t amounts[2]);

/* Makes the stride's moves, and says whether the axis is hit. */
bool cobble_walk(cobble_walker *walker, int axis, cobble_stride stride);

/* Whether X moves may follow the ground even where no step is refused. */
static inline bool cobble_follows_ground(const cobble_body_traits *traits) {
    return !traits->top_down && (traits->climb | traits->snap);
}

#endif
