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

static inline int64_t cobble_magnitude(int64_t amount) {
    return amount < 0 ? -amount : amount;
}

static inline cobble_detours cobble_detours_of(const cobble_body_traits *traits, cobble_way way,
                                               const int64_t amounts[2]) {
    int axis = cobble_way_axis(way);
    int64_t other = amounts[!axis];
    cobble_way first = cobble_way_along(!axis, other <= 0);
    if (traits->flags & COBBLE_TOP_DOWN)
        return (cobble_detours){traits->nudge, first,
                                !other || cobble_magnitude(amounts[axis]) > cobble_magnitude(other),
                                false};
    if (axis == COBBLE_X)
        return (cobble_detours){traits->climb, COBBLE_GO_UP, true, false};
    return (cobble_detours){way == COBBLE_GO_UP ? traits->nudge : 0, first, true, true};
}

/* Makes the stride's moves, and says whether the axis is hit. */
bool cobble_walk(cobble_walker *walker, int axis, cobble_stride stride);

/* Any move, by the full rules. The last three may be NULL, but a list of passed needs a report. */
cobble_status cobble_move_by_rules(cobble_world *world, uint32_t slot, cobble_vector amount,
                                   const cobble_move_options *options, cobble_move_report *report,
                                   cobble_move *result);

#endif
