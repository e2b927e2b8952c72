/* What blocks one collider, and how far plain steps take it. */
#ifndef COBBLE_CORE_MOVER_H
#define COBBLE_CORE_MOVER_H

#include "blocker.h"

enum { COBBLE_NEARBY_BLOCKERS = 24 };

typedef struct cobble_mover {
    const cobble_world *world;
    uint32_t tile_layers;
    cobble_layers body_layers;
    uint32_t ignored[2]; /* slots */
    bool ignores_one_ways;
    bool cancelled;
    const cobble_move_options *options; /* NULL unless there is a filter */
    cobble_rect range; /* the box stays inside, which keeps the position within the limit */
    /* All the blockers of one small area, so that a walk's many questions need no search. */
    cobble_rect nearby_area;
    int nearby_count;
    cobble_blocker nearby[COBBLE_NEARBY_BLOCKERS];
} cobble_mover;

/* For a box that is not a body. */
void cobble_mover_init(cobble_mover *mover, const cobble_world *world, cobble_layers layers,
                       uint32_t ignored);
/* Returns the body's box. Without a collider that is one pixel, which nothing blocks. */
cobble_rect cobble_mover_of_body(cobble_mover *mover, const cobble_world *world, uint32_t slot);

/* Makes questions inside the area quicker. Nothing may move while the mover is in use. */
void cobble_mover_gather(cobble_mover *mover, cobble_rect area);

/* Visits the blockers whose bounds overlap the area, and perhaps others nearby. */
bool cobble_mover_visit(const cobble_mover *mover, cobble_rect area, cobble_blocker_visitor *visit,
                        void *context);

/* Asks the filter, if there is one. */
bool cobble_mover_heeds(cobble_mover *mover, const cobble_blocker *blocker);

/* A sweep for each axis, with a signed limit. The box comes in registers, which halves the cost. */
int32_t cobble_sweep_x(cobble_mover *mover, int32_t left, int32_t top, int32_t right,
                       int32_t bottom, int32_t limit);
int32_t cobble_sweep_y(cobble_mover *mover, int32_t left, int32_t top, int32_t right,
                       int32_t bottom, int32_t limit);

/* How many plain steps the box can take, up to the limit. */
COBBLE_INLINE int32_t cobble_sweep(cobble_mover *mover, cobble_rect box, cobble_way way,
                                   int32_t limit) {
    return (cobble_way_axis(way) ? cobble_sweep_y : cobble_sweep_x)(
        mover, box.low[0], box.low[1], box.high[0], box.high[1], limit * cobble_way_sign(way));
}

static inline bool cobble_refused(cobble_mover *mover, cobble_rect box, cobble_way way) {
    return cobble_sweep(mover, box, way, 1) == 0;
}

/* The foremost of the blockers that refuse the box's next step. Its kind may be nothing. */
cobble_blocker cobble_refuser(cobble_mover *mover, cobble_rect box, cobble_way way);
cobble_hit cobble_refusal(cobble_mover *mover, cobble_rect box, cobble_way way);

/* The foremost one-way, or two-way, blocker with a pixel in the box. Its kind may be nothing. */
cobble_blocker cobble_overlapper(cobble_mover *mover, cobble_rect box, bool one_way);

/* How many steps the range leaves. */
static inline int32_t cobble_room(const cobble_mover *mover, const cobble_rect *box,
                                  cobble_way way) {
    int axis = cobble_way_axis(way);
    return way & 1 ? box->low[axis] - mover->range.low[axis]
                   : mover->range.high[axis] - box->high[axis];
}

/*
 * For how many steps, at least 1, the box stays in the same relation to every blocker. Over those
 * steps no rule can give another answer, so one of them stands for all.
 */
typedef struct cobble_steady {
    cobble_rect box;
    cobble_way way;
    int32_t steps; /* starts as the most that are wanted */
} cobble_steady;

/* A visitor that shortens a cobble_steady. */
bool cobble_limit_steady(void *steady, const cobble_blocker *blocker);

/* How far to look for steady steps. It doubles while nothing is in sight. */
enum { COBBLE_FIRST_HORIZON = 16 };

static inline int32_t cobble_next_horizon(int32_t horizon, int32_t steps) {
    return steps == horizon ? 2 * horizon : cobble_max(horizon / 2, COBBLE_FIRST_HORIZON);
}

#endif
