/**
 * Movement as a game would write it for itself. It knows at compile time that tiles are 16 pixels
 * and whole, that every box is 12 by 14, and that none leaves the map.
 */
#include "contenders/contenders.h"

#include <stdlib.h>

enum { SHIFT = 4, ONE = 1 << 16, GRID_SHIFT = 5, NONE = -1, MAX_NEIGHBOURS = 128 };
_Static_assert(1 << SHIFT == BENCH_TILE, "cells are found by shifting");

/** Index 0 is X, and 1 is Y. Velocities and remainders are in 65536ths. */
typedef struct actor {
    int32_t at[2], velocity[2], remainder[2];
    int32_t next, previous;
} actor;

typedef struct game {
    bench_map map;
    actor *actors;
    int32_t count;
    int32_t *heads, grid_columns; /**< Lists of actors, by the cell of their top-left corner. */
} game;

static const int32_t sizes[2] = {BENCH_WIDTH, BENCH_HEIGHT};

/** One axis of a move. The reach is a pixel more than the steps if a fraction presses on. */
typedef struct stride {
    int32_t steps, reach, sign;
} stride;

static inline stride take_stride(actor *self, int axis) {
    int32_t total = self->remainder[axis] + self->velocity[axis];
    int32_t steps = total / ONE, sign = self->velocity[axis] < 0 ? -1 : 1;
    self->remainder[axis] = total - steps * ONE;
    return (stride){steps, steps + (self->remainder[axis] * sign > 0) * sign, sign};
}

static inline void bounce(actor *self, int axis) {
    self->remainder[axis] = 0;
    self->velocity[axis] = -self->velocity[axis];
}

/** Whether the box meets a solid cell in that column (axis 0) or row (axis 1). */
static inline bool line_is_solid(const bench_map *map, const actor *self, int axis, int32_t line) {
    int32_t first = self->at[!axis] >> SHIFT, last = (self->at[!axis] + sizes[!axis] - 1) >> SHIFT;
    if (axis == 0)
        return map->cells[first * map->columns + line] | map->cells[last * map->columns + line];
    return map->cells[line * map->columns + first] | map->cells[line * map->columns + last];
}

static inline int32_t leading_edge(const actor *self, int axis, int32_t sign) {
    return self->at[axis] + (sign > 0) * (sizes[axis] - 1);
}

/** How much of the reach is free of tiles. */
static inline int32_t sweep(const bench_map *map, const actor *self, int axis, stride move) {
    int32_t edge = leading_edge(self, axis, move.sign), last = (edge + move.reach) >> SHIFT;
    for (int32_t line = edge >> SHIFT; line != last;) {
        line += move.sign;
        if (line_is_solid(map, self, axis, line))
            return (line << SHIFT) + (move.sign > 0 ? -1 : BENCH_TILE) - edge;
    }
    return move.reach;
}

static inline void finish(actor *self, int axis, stride move, int32_t room) {
    if (room == move.reach) {
        self->at[axis] += move.steps;
    } else {
        self->at[axis] += room;
        bounce(self, axis);
    }
}

static void swept_frame(void *state) {
    const game self = *(game *)state;
    for (actor *each = self.actors; each < self.actors + self.count; each++) {
        stride x = take_stride(each, 0), y = take_stride(each, 1);
        finish(each, 0, x, sweep(&self.map, each, 0, x));
        finish(each, 1, y, sweep(&self.map, each, 1, y));
    }
}

static inline void step_axis(const bench_map *map, actor *self, int axis) {
    stride move = take_stride(self, axis);
    int32_t edge = leading_edge(self, axis, move.sign), room = 0;
    while (room != move.reach &&
           !line_is_solid(map, self, axis, (edge + room + move.sign) >> SHIFT))
        room += move.sign;
    finish(self, axis, move, room);
}

static void stepper_frame(void *state) {
    const game self = *(game *)state;
    for (actor *each = self.actors; each < self.actors + self.count; each++) {
        step_axis(&self.map, each, 0);
        step_axis(&self.map, each, 1);
    }
}

static inline int32_t *head_of(const game *self, const actor *each) {
    return &self->heads[(each->at[1] >> GRID_SHIFT) * self->grid_columns +
                        (each->at[0] >> GRID_SHIFT)];
}

static inline void link_actor(const game *self, int32_t index) {
    actor *each = &self->actors[index];
    int32_t *head = head_of(self, each);
    each->previous = NONE;
    each->next = *head;
    if (*head != NONE)
        self->actors[*head].previous = index;
    *head = index;
}

static inline void unlink_actor(const game *self, const actor *each, int32_t *head) {
    *(each->previous == NONE ? head : &self->actors[each->previous].next) = each->next;
    if (each->next != NONE)
        self->actors[each->next].previous = each->previous;
}

/** The others that the whole move could touch. There are seldom any. */
static inline int gather(const game *self, const actor *each, const stride moves[2],
                         const actor **found) {
    int32_t low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        int32_t reach = moves[axis].reach;
        low[axis] = each->at[axis] + (reach < 0 ? reach : 0) - sizes[axis] + 1;
        high[axis] = each->at[axis] + (reach > 0 ? reach : 0) + sizes[axis] - 1;
        low[axis] = low[axis] < 0 ? 0 : low[axis];
    }
    int count = 0;
    for (int32_t row = low[1] >> GRID_SHIFT; row <= high[1] >> GRID_SHIFT; row++)
        for (int32_t column = low[0] >> GRID_SHIFT; column <= high[0] >> GRID_SHIFT; column++)
            for (int32_t i = self->heads[row * self->grid_columns + column]; i != NONE;) {
                const actor *other = found[count] = &self->actors[i];
                count += (other != each) &
                         ((uint32_t)(other->at[0] - low[0]) <= (uint32_t)(high[0] - low[0])) &
                         ((uint32_t)(other->at[1] - low[1]) <= (uint32_t)(high[1] - low[1]));
                i = other->next;
            }
    return count;
}

static inline void grid_axis(const game *self, actor *each, int axis, stride move,
                             const actor **others, int count) {
    int32_t room = sweep(&self->map, each, axis, move);
    for (int i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): gather filled that many.
        int32_t gap = (others[i]->at[axis] - each->at[axis]) * move.sign - sizes[axis];
        if (abs(others[i]->at[!axis] - each->at[!axis]) < sizes[!axis] && gap >= 0 &&
            gap < room * move.sign)
            room = gap * move.sign;
    }
    finish(each, axis, move, room);
}

static void grid_frame(void *state) {
    const game self = *(game *)state;
    for (int32_t i = 0; i < self.count; i++) {
        actor *each = &self.actors[i];
        int32_t *head = head_of(&self, each);
        const stride moves[2] = {take_stride(each, 0), take_stride(each, 1)};
        const actor *others[MAX_NEIGHBOURS];
        int count = gather(&self, each, moves, others);
        grid_axis(&self, each, 0, moves[0], others, count);
        grid_axis(&self, each, 1, moves[1], others, count);
        if (head_of(&self, each) != head) {
            unlink_actor(&self, each, head);
            link_actor(&self, i);
        }
    }
}

static void *create(const bench_map *map, const bench_crowd *crowd, bool boxes_block) {
    game *self = bench_alloc(1, sizeof *self);
    *self = (game){.map = *map,
                   .actors = bench_alloc(crowd->count, sizeof(actor)),
                   .count = (int32_t)crowd->count};
    for (size_t i = 0; i < crowd->count; i++)
        self->actors[i] = (actor){.at = {crowd->positions[i].x, crowd->positions[i].y},
                                  .velocity = {(int32_t)(crowd->velocities[i].x * ONE),
                                               (int32_t)(crowd->velocities[i].y * ONE)}};
    if (boxes_block) {
        self->grid_columns = (map->columns * BENCH_TILE >> GRID_SHIFT) + 1;
        int32_t cells = self->grid_columns * ((map->rows * BENCH_TILE >> GRID_SHIFT) + 1);
        self->heads = bench_alloc((size_t)cells, sizeof *self->heads);
        for (int32_t i = 0; i < cells; i++)
            self->heads[i] = NONE;
        for (int32_t i = 0; i < self->count; i++)
            link_actor(self, i);
    }
    return self;
}

static cobble_point position(void *state, size_t box) {
    const actor *each = &((game *)state)->actors[box];
    return (cobble_point){each->at[0], each->at[1]};
}

static void destroy(void *state) {
    game *self = state;
    free(self->actors);
    free(self->heads);
    free(self);
}

const bench_mover bench_swept = {"swept", create, swept_frame, position, destroy};
const bench_mover bench_stepper = {"stepper", create, stepper_frame, position, destroy};
const bench_mover bench_grid = {"grid", create, grid_frame, position, destroy};
