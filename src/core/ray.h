/* Rays, as the sensors need them. */
#ifndef COBBLE_CORE_RAY_H
#define COBBLE_CORE_RAY_H

#include "world.h"

/* One-way blockers do not count. It only reads the world, so threads may call it at once. */
bool cobble_sight_is_clear(const cobble_world *world, cobble_point from, cobble_point to,
                           uint32_t layers, uint32_t ignored_a, uint32_t ignored_b);

#endif
