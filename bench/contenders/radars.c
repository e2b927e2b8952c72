#include "radars.h"

#include <stdlib.h>
#include <string.h>

#ifdef BENCH_CHIPMUNK
#include <chipmunk/chipmunk.h>
#endif

enum { ROOM_FOR_EACH = 32 };

/* Cells are as wide as the radius, with an empty one all round. */
static uint32_t grid_columns(const radars *all) {
    return (uint32_t)(all->side / all->radius + 3);
}

static radar_lists make_lists(size_t count) {
    return (radar_lists){bench_alloc(count + 1, sizeof(uint32_t)),
                         bench_alloc(count * ROOM_FOR_EACH, sizeof(uint32_t))};
}

radars radars_make(const cobble_point *positions, uint32_t count, int32_t side, int32_t radius) {
    radars all = {.positions = positions, .count = count, .side = side, .radius = radius};
    all.held = make_lists(count);
    all.next = make_lists(count);
    all.events = bench_alloc((size_t)count * 2 * ROOM_FOR_EACH, sizeof *all.events);
    all.cells = bench_alloc(grid_columns(&all) * grid_columns(&all) + 2, sizeof *all.cells);
    all.spots = bench_alloc(count, sizeof *all.spots);
    return all;
}

void radars_free(radars *all) {
    void *blocks[] = {all->held.starts, all->held.ids, all->next.starts, all->next.ids,
                      all->events,      all->cells,    all->spots};
    for (size_t i = 0; i < BENCH_COUNT(blocks); i++)
        free(blocks[i]);
#ifdef BENCH_CHIPMUNK
    cpSpatialIndexFree(all->index);
#endif
}

/* Sorts the sensor's new list, which ends there, and merges it with its last. */
static inline void settle(radars *all, uint32_t sensor, uint32_t end) {
    uint32_t *now = all->next.ids;
    const uint32_t *before = all->held.ids;
    uint32_t start = all->next.starts[sensor];
    all->next.starts[sensor + 1] = end;
    for (uint32_t i = start + 1; i < end; i++) {
        uint32_t id = now[i];
        uint32_t at = i;
        for (; at > start && now[at - 1] > id; at--)
            now[at] = now[at - 1];
        now[at] = id;
    }
    radar_event *event = all->events + all->event_count;
    uint32_t old = all->held.starts[sensor];
    uint32_t old_end = all->held.starts[sensor + 1];
    while (start < end || old < old_end) {
        if (old == old_end || (start < end && now[start] < before[old])) {
            *event++ = (radar_event){sensor, now[start++], true};
        } else if (start == end || before[old] < now[start]) {
            *event++ = (radar_event){sensor, before[old++], false};
        } else {
            start++;
            old++;
        }
    }
    all->event_count = (size_t)(event - all->events);
}

static void swap_lists(radars *all) {
    radar_lists held = all->held;
    all->held = all->next;
    all->next = held;
}

/* The radius is a constant, as it would be in a game, so that cells are found by shifting. */
enum { GRID_RADIUS = 64 };

static inline uint32_t cell_of(cobble_point at, uint32_t columns) {
    return ((uint32_t)at.y / GRID_RADIUS + 1) * columns + (uint32_t)at.x / GRID_RADIUS + 1;
}

void radars_step_grid(void *context) {
    radars *all = context;
    const cobble_point *positions = all->positions;
    uint32_t columns = grid_columns(all);
    uint32_t *cells = memset(all->cells, 0, (columns * columns + 2) * sizeof *cells);
    for (uint32_t i = 0; i < all->count; i++)
        cells[cell_of(positions[i], columns) + 2]++;
    for (uint32_t i = 1; i < columns * columns + 2; i++)
        cells[i] += cells[i - 1];
    for (uint32_t i = 0; i < all->count; i++)
        all->spots[cells[cell_of(positions[i], columns) + 1]++] =
            (radar_spot){positions[i].x, positions[i].y, i};

    all->event_count = 0;
    uint32_t end = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        cobble_point at = positions[i];
        const uint32_t *cell = cells + cell_of(at, columns) - columns - 1;
        for (int row = 0; row < 3; row++, cell += columns) {
            const radar_spot *last = all->spots + cell[3];
            for (const radar_spot *spot = all->spots + cell[0]; spot < last; spot++) {
                int32_t dx = spot->x - at.x;
                int32_t dy = spot->y - at.y;
                if (dx * dx + dy * dy < GRID_RADIUS * GRID_RADIUS && spot->id != i)
                    all->next.ids[end++] = spot->id;
            }
        }
        settle(all, i, end);
    }
    swap_lists(all);
}

#ifdef BENCH_CHIPMUNK

/* Chipmunk's spatial hash alone, without the cost of a space, its bodies and its shapes. */
typedef struct search {
    radars *all;
    const cobble_point *from;
    uint32_t end;
} search;

static cpBB bounds_of(void *object) {
    const cobble_point *at = object;
    return cpBBNew(at->x, at->y, at->x, at->y);
}

static cpCollisionID consider(void *context, void *object, cpCollisionID id, void *data) {
    (void)data;
    search *s = context;
    const cobble_point *at = object;
    int64_t dx = at->x - s->from->x;
    int64_t dy = at->y - s->from->y;
    if (dx * dx + dy * dy < s->all->radius * s->all->radius && at != s->from)
        s->all->next.ids[s->end++] = (uint32_t)(at - s->all->positions);
    return id;
}

void radars_step_chipmunk(void *context) {
    radars *all = context;
    if (!all->index) {
        all->index = cpSpaceHashNew(all->radius, 4 * (int)all->count, bounds_of, NULL);
        for (uint32_t i = 0; i < all->count; i++)
            cpSpatialIndexInsert(all->index, (void *)&all->positions[i], i);
    }
    cpSpatialIndexReindex(all->index);
    all->event_count = 0;
    search s = {all, NULL, 0};
    for (uint32_t i = 0; i < all->count; i++) {
        s.from = &all->positions[i];
        cpBB reach = cpBBNewForCircle(cpv(s.from->x, s.from->y), all->radius);
        cpSpatialIndexQuery(all->index, &s, reach, consider, NULL);
        settle(all, i, s.end);
    }
    swap_lists(all);
}

#endif
