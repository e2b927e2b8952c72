/* Rays, as batches and the sensors need them. They only read the world, so threads may share it. */
#ifndef COBBLE_CORE_RAY_H
#define COBBLE_CORE_RAY_H

#include "path.h"

typedef struct cobble_ray_rules {
    const cobble_world *world;
    uint32_t layers;
    uint32_t ignored[2]; /* slots */
    bool ignores_one_ways;
} cobble_ray_rules;

cobble_status cobble_read_cast_options(cobble_world *world, const cobble_cast_options *options,
                                       cobble_ray_rules *rules);

static inline cobble_status cobble_check_ray(cobble_world *world, const cobble_ray *ray) {
    const uint32_t edge = COBBLE_MAX_COORDINATE;
    if ((((uint32_t)ray->from.x + edge) | ((uint32_t)ray->from.y + edge) |
         ((uint32_t)ray->to.x + edge) | ((uint32_t)ray->to.y + edge)) < 2 * edge)
        return COBBLE_OK;
    COBBLE_TRY(cobble_check_point(world, ray->from.x, ray->from.y));
    return cobble_check_point(world, ray->to.x, ray->to.y);
}

void cobble_cast_ray(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit);

/* The hit of a ray whose first cell with anything in it is that one, which is whole. */
void cobble_hit_whole_cell(const cobble_ray_rules *rules, const cobble_ray *ray, int32_t column,
                           int32_t row, cobble_hit *hit);

/* Given the ray's hit among tiles, replaces it if a body comes first. */
void cobble_hit_bodies(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit);

/* One-way blockers do not count. */
bool cobble_sight_is_clear(const cobble_world *world, cobble_point from, cobble_point to,
                           uint32_t layers, uint32_t ignored_a, uint32_t ignored_b);

#endif
