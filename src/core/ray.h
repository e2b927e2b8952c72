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

static inline cobble_ray_rules cobble_default_ray_rules(const cobble_world *world) {
    return (cobble_ray_rules){world, COBBLE_SOLID, {COBBLE_NO_SLOT, COBBLE_NO_SLOT}, false};
}

cobble_status cobble_read_cast_options(cobble_world *world, const cobble_cast_options *options,
                                       cobble_ray_rules *rules);

static inline cobble_status cobble_check_ray(cobble_world *world, const cobble_ray *ray) {
    const uint32_t edge = COBBLE_MAX_COORDINATE;
    if (!COBBLE_RARELY((((uint32_t)ray->from.x + edge) | ((uint32_t)ray->from.y + edge) |
                        ((uint32_t)ray->to.x + edge) | ((uint32_t)ray->to.y + edge)) >= 2 * edge))
        return COBBLE_OK;
    COBBLE_TRY(cobble_check_point(world, ray->from.x, ray->from.y));
    return cobble_check_point(world, ray->to.x, ray->to.y);
}

/* These four say whether the ray is blocked. If `hit` is NULL, that is all that they find out. */

/* Among the tiles, and the walls of a walled world. */
bool cobble_hit_tiles(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit);

/* The same without the planes, and among one cell's tiles. These write `hit` only if blocked. */
bool cobble_hit_tiles_by_rules(const cobble_ray_rules *rules, const cobble_ray *ray,
                               cobble_hit *hit);
bool cobble_hit_cell(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_point cell,
                     cobble_hit *hit);

/* Among the bodies that come before `hit`, which is the ray's hit among the tiles. */
bool cobble_hit_bodies(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit);

static inline bool cobble_may_hit_bodies(const cobble_ray_rules *rules) {
    return rules->layers & rules->world->index.occupied;
}

/* cobble_world_raycast, for any arguments. */
cobble_status cobble_raycast_any(cobble_world *world, cobble_point from, cobble_point to,
                                 const cobble_cast_options *options, cobble_hit *hit);

/* One-way blockers do not count. */
bool cobble_sight_is_clear(const cobble_world *world, cobble_point from, cobble_point to,
                           uint32_t layers, uint32_t ignored_a, uint32_t ignored_b);

#endif
