/* A box on a straight path among whole tiles. Only a step into a new line of cells can meet one. */
#include "path.h"

/* Over longer ways a search is quicker, since one load passes many empty cells. */
enum { LONGEST_SKIM = 64 };

/* The cells of a line that so many pixels from `low` on cover. */
COBBLE_INLINE uint64_t cells_covered(const cobble_planes *planes, uint32_t layers, int axis,
                                     int32_t line, int32_t low, int32_t size) {
    const cobble_map_axis *along = &planes->axes[axis];
    int32_t first = cobble_cell_of(along, low), last = cobble_cell_of(along, low + size - 1);
    return cobble_plane_window(planes, layers, axis, line, first) &
           cobble_low_bits(2 * (last - first + 1));
}

COBBLE_INLINE bool starts_in_empty_cells(const cobble_planes *planes, uint32_t layers,
                                         const int32_t low[2], const int32_t size[2]) {
    const cobble_map_axis *down = &planes->axes[COBBLE_Y];
    uint64_t filled = 0;
    /* Counting in pixels makes the number of turns depend on the size alone, which predicts. */
    for (int32_t y = 0; y < size[1] - 1 + down->side; y += down->side)
        filled |= cells_covered(planes, layers, COBBLE_X,
                                cobble_cell_of(down, low[1] + cobble_min(y, size[1] - 1)), low[0],
                                size[0]);
    return !filled;
}

bool cobble_skim(const cobble_planes *planes, uint32_t layers, const cobble_path *path,
                 const cobble_rect *box, cobble_progress *stop) {
    int32_t low[2], size[2], sign[2], line[2], next[2];
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        const cobble_map_axis *map = &planes->axes[axis];
        low[axis] = box->low[axis] - map->origin;
        size[axis] = box->high[axis] - box->low[axis];
        sign[axis] = cobble_way_sign(path->way[axis]);
        int32_t end = low[axis] + sign[axis] * stop->done[axis], backward = sign[axis] >> 1;
        if (cobble_min(low[axis], end) < 0 ||
            cobble_max(low[axis], end) > map->extent - size[axis] ||
            size[axis] > (COBBLE_WINDOW - 1) * map->side ||
            path->span[axis] > LONGEST_SKIM * map->side || !planes->allows_glides)
            return false;
        int32_t front = low[axis] + ((size[axis] - 1) & ~backward);
        line[axis] = cobble_cell_of(map, front);
        next[axis] = ((line[axis] + 1 + backward) * map->side - front + backward) * sign[axis];
    }
    if (!starts_in_empty_cells(planes, layers, low, size))
        return false;
    for (;;) {
        int axis = cobble_x_lag(path, next[0], next[1]) >= 0, across = !axis;
        if (next[axis] > stop->done[axis])
            return true;
        int32_t aside = cobble_steps_preceding(path, axis, next[axis]);
        line[axis] += sign[axis];
        uint64_t filled = cells_covered(planes, layers, across, line[axis],
                                        low[across] + sign[across] * aside, size[across]);
        if (filled & COBBLE_EVERY_CELL * COBBLE_CELL_WHOLE)
            *stop = cobble_before_step(path, axis, next[axis]);
        if (filled)
            return filled & COBBLE_EVERY_CELL * COBBLE_CELL_WHOLE;
        next[axis] += planes->axes[axis].side;
    }
}
