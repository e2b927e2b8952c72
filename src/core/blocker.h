/* Anything that a collider can meet: a tile, a body, or the wall around the map. */
#ifndef COBBLE_CORE_BLOCKER_H
#define COBBLE_CORE_BLOCKER_H

#include "world.h"

typedef struct cobble_blocker {
    cobble_rect bounds;
    const cobble_shape *shape; /* NULL if it fills its bounds */
    int32_t origin[2];         /* of the shape */
    int32_t column, row;
    uint32_t id; /* the tile's id, or the body's slot */
    uint8_t kind, layer, one_way;
} cobble_blocker;

/* Returns true to end the search. */
typedef bool cobble_blocker_visitor(void *context, const cobble_blocker *blocker);

/* These visit, in no fixed order, those whose bounds overlap the area. True if it was ended. */
bool cobble_visit_cell(const cobble_world *world, uint32_t layers, int32_t column, int32_t row,
                       cobble_rect area, cobble_blocker_visitor *visit, void *context);
bool cobble_visit_tiles(const cobble_world *world, uint32_t layers, cobble_rect area,
                        cobble_blocker_visitor *visit, void *context);
bool cobble_visit_walls(const cobble_world *world, uint32_t layers, cobble_rect area,
                        cobble_blocker_visitor *visit, void *context);

/* A body by its box, or by its position if it has no collider. */
static inline cobble_blocker cobble_body_blocker(const cobble_world *world, uint32_t slot) {
    cobble_rect pixels = cobble_slot_pixels(&world->bodies, slot);
    return (cobble_blocker){.bounds = pixels,
                            .origin = {pixels.low[0], pixels.low[1]},
                            .id = slot,
                            .kind = COBBLE_HIT_BODY,
                            .layer = world->bodies.traits[slot].layer,
                            .one_way = world->bodies.traits[slot].one_way};
}

static inline bool cobble_blocker_touches(const cobble_blocker *blocker, cobble_rect area) {
    return cobble_rects_overlap(blocker->bounds, area) &&
           (!blocker->shape ||
            cobble_shape_touches(blocker->shape, cobble_rect_shifted(area, -blocker->origin[0],
                                                                     -blocker->origin[1])));
}

/* How many steps bring the box up against the bounds. Negative once it is level with them. */
static inline int32_t cobble_gap(const cobble_rect *box, cobble_way way,
                                 const cobble_rect *bounds) {
    int axis = cobble_way_axis(way);
    return way & 1 ? box->low[axis] - bounds->high[axis] : bounds->low[axis] - box->high[axis];
}

/*
 * The rule of a step. Gives the number of steps, up to the limit, that the box takes before this
 * blocker refuses one.
 */
COBBLE_INLINE int32_t cobble_steps_before(const cobble_blocker *blocker, const cobble_rect *box,
                                          cobble_way way, int32_t limit) {
    const cobble_rect *bounds = &blocker->bounds;
    int axis = cobble_way_axis(way), across = !axis;
    int32_t from = cobble_max(box->low[across], bounds->low[across]);
    int32_t to = cobble_min(box->high[across], bounds->high[across]);
    if (from >= to || (blocker->one_way && way != cobble_way_through(blocker->one_way)))
        return limit;
    int32_t gap = cobble_gap(box, way, bounds);
    int32_t end = cobble_min(limit, gap + (bounds->high[axis] - bounds->low[axis]));
    if (!blocker->shape)
        return cobble_max(gap, 0) < end && !(blocker->one_way && gap < 0) ? cobble_max(gap, 0)
                                                                          : limit;
    int32_t first_line = (way & 1 ? box->low[axis] - 1 : box->high[axis]) - blocker->origin[axis];
    from -= blocker->origin[across];
    to -= blocker->origin[across];
    for (int32_t step = cobble_max(gap, 0); step < end; step++) {
        int32_t line = first_line + step * cobble_way_sign(way);
        if (cobble_shape_first(blocker->shape, axis, line, from, to) < to &&
            !(blocker->one_way &&
              cobble_blocker_touches(blocker, cobble_rect_stepped(*box, way, step))))
            return step;
    }
    return limit;
}

/* Tiles sort by row, column and id, and then bodies by age. */
uint64_t cobble_blocker_order(const cobble_world *world, const cobble_blocker *blocker);

/* Without a pixel or a normal. */
cobble_hit cobble_blocker_hit(const cobble_world *world, const cobble_blocker *blocker);
/* As met by the box's next step. */
cobble_hit cobble_blocker_met(const cobble_world *world, const cobble_blocker *blocker,
                              cobble_rect box, cobble_way way);

#endif
