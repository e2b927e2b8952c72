/* Proofs from the bit planes alone that steps are plain. What they cannot prove goes to the walk.
 */
#ifndef COBBLE_CORE_GLIDE_H
#define COBBLE_CORE_GLIDE_H

#include "amount.h"
#include "world.h"

typedef struct cobble_outlook {
    int32_t steps;   /* until the first cell that is not empty; negative from inside it */
    bool is_certain; /* that cell is whole, so it does refuse the step */
} cobble_outlook;

/* The cells ahead of a pixel, merged over the lines that hold the pixels [low, high). */
COBBLE_INLINE uint64_t cobble_cells_ahead(const cobble_planes *planes, uint32_t layers,
                                          cobble_way way, int32_t cell, int32_t low, int32_t high) {
    const cobble_map_axis *across = &planes->axes[!cobble_way_axis(way)];
    int32_t last = high - 1 - across->origin;
    uint64_t window = cobble_plane_window(
        planes, layers, cobble_plane_place(planes, way, cobble_cell_of(across, last), cell));
    /* Counting in pixels makes the number of turns depend on the size alone, which predicts. */
    for (int32_t pixel = low - across->origin; pixel < last; pixel += across->side)
        window |= cobble_plane_window(
            planes, layers, cobble_plane_place(planes, way, cobble_cell_of(across, pixel), cell));
    return window;
}

/* How far the box's front is from the edge of the map that it leaves behind. */
COBBLE_INLINE int32_t cobble_front_on_map(const cobble_planes *planes, cobble_rect box, int axis,
                                          int32_t backward) {
    const cobble_map_axis *map = &planes->axes[axis];
    int32_t forward = box.high[axis] - map->origin;
    return forward ^ ((forward ^ (map->origin + map->extent - box.low[axis])) & backward);
}

/* The box must be on the map. */
COBBLE_INLINE cobble_outlook cobble_look_ahead(const cobble_planes *planes, uint32_t layers,
                                               cobble_rect box, int axis, int32_t backward) {
    const cobble_map_axis *map = &planes->axes[axis];
    int32_t front = cobble_front_on_map(planes, box, axis, backward);
    int32_t cell = cobble_cell_of(map, front);
    uint64_t window = cobble_window_closed(cobble_cells_ahead(
        planes, layers, (cobble_way)(2 * axis - backward), cell, box.low[!axis], box.high[!axis]));
    int32_t bit = cobble_lowest_bit(window);
    return (cobble_outlook){(cell + (bit >> 1)) * map->side - front, !(window >> bit & 2)};
}

/*
 * How many X moves find no tile to climb or to snap to: the box's own cells and those ahead are
 * empty, and the floor is all whole cells or absent. It may be negative. The box is on the map.
 */
static inline int32_t cobble_level_steps(const cobble_planes *planes, uint32_t layers,
                                         const cobble_body_traits *traits, cobble_rect box,
                                         cobble_way way) {
    const cobble_map_axis *map = &planes->axes[COBBLE_X];
    int32_t top = cobble_min(box.low[1], box.high[1] - traits->climb);
    if (top < planes->axes[1].origin || box.high[1] == cobble_map_rect(planes).high[1])
        return 0;
    int32_t front = cobble_front_on_map(planes, box, COBBLE_X, -(int32_t)(way & 1));
    int32_t cell = cobble_cell_of(map, front - (box.high[0] - box.low[0]));
    uint64_t uneven = cobble_cells_ahead(planes, layers, way, cell, top, box.high[1]);
    if (traits->snap) {
        uint64_t floor =
            cobble_cells_ahead(planes, layers, way, cell, box.high[1], box.high[1] + 1);
        uneven |= floor ^ (COBBLE_WHOLE_WINDOW & -(floor & 1));
    }
    return (cell + cobble_lowest_bit(cobble_window_closed(uneven)) / 2) * map->side - front;
}

static inline bool cobble_no_body_in(const cobble_world *world, cobble_layers layers, uint32_t self,
                                     cobble_rect area) {
    return !(layers & world->index.occupied) ||
           !cobble_index_has_other(&world->index, layers, self, area);
}

#endif
