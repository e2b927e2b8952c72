/**
 * The Amanatides-Woo walk over a byte grid of whole 16-pixel tiles, in integers so that it finds
 * the same pixel as Cobble. Rays stay inside the map.
 */
#include "contenders/contenders.h"

#include <stdlib.h>

enum { SHIFT = 4 };

/** The pixel steps from a position to the first one in the next cell. */
static inline int32_t steps_to_next_cell(int32_t position, int32_t sign) {
    int32_t within = position & (BENCH_TILE - 1);
    return sign > 0 ? BENCH_TILE - within : within + 1;
}

static inline int32_t near_edge(int32_t line, int32_t sign) {
    return (line << SHIFT) + (sign < 0) * (BENCH_TILE - 1);
}

static inline bench_ray_hit cast_one(const bench_map *map, cobble_ray ray) {
    cobble_point from = ray.from, to = ray.to;
    int32_t width = abs(to.x - from.x), height = abs(to.y - from.y);
    int32_t sign_x = to.x < from.x ? -1 : 1, sign_y = to.y < from.y ? -1 : 1, up = sign_y < 0;
    const uint8_t *cell = map->cells + (from.y >> SHIFT) * map->columns + (from.x >> SHIFT);
    const uint8_t *last = map->cells + (to.y >> SHIFT) * map->columns + (to.x >> SHIFT);
    if (*cell)
        return (bench_ray_hit){from, {0, 0}};
    /* The times of the next crossings, scaled by 2 * width * height. A tie goes upward. */
    int32_t time_x = (2 * steps_to_next_cell(from.x, sign_x) - 1) * height + up;
    int32_t time_y = (2 * steps_to_next_cell(from.y, sign_y) - 1) * width;
    int32_t period_x = 2 * BENCH_TILE * height, period_y = 2 * BENCH_TILE * width;
    int32_t row_step = sign_y * map->columns;
    while (cell != last) {
        int32_t across = -(time_x <= time_y);
        cell += (sign_x & across) | (row_step & ~across);
        if (*cell && across)
            return (bench_ray_hit){{near_edge((int32_t)(cell - map->cells) % map->columns, sign_x),
                                    from.y + sign_y * ((time_x + width - 1) / (2 * width))},
                                   {-sign_x, 0}};
        if (*cell)
            return (bench_ray_hit){{from.x + sign_x * ((time_y + height - up) / (2 * height)),
                                    near_edge((int32_t)(cell - map->cells) / map->columns, sign_y)},
                                   {0, -sign_y}};
        time_x += period_x & across;
        time_y += period_y & ~across;
    }
    return (bench_ray_hit){0};
}

static void cast(void *state, const cobble_ray *rays, size_t count, bench_ray_hit *hits) {
    const bench_map map = *(bench_map *)state;
    for (size_t i = 0; i < count; i++)
        hits[i] = cast_one(&map, rays[i]);
}

static void *create(const bench_map *map) {
    bench_map *copy = bench_alloc(1, sizeof *copy);
    *copy = *map;
    return copy;
}

const bench_caster bench_dda = {"dda", create, cast, true, free};
