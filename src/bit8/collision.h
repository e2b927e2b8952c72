/* BIT8's collision rules, put to a Cobble world that mirrors the map's solid cells. */
#ifndef BIT8_COLLISION_H
#define BIT8_COLLISION_H

#include "project.h"

cobble_world *bit8_world_create(const bit8_project *project, bool walled, cobble_error *error);

/* The cell must be on the map. The tile may be NULL. */
cobble_status bit8_world_set_cell(cobble_world *world, int32_t column, int32_t row,
                                  const bit8_tile *tile);

/* The space that a node takes up: its collider, or else its sprite's square, or else nothing. */
bit8_collider bit8_node_box(const bit8_node *node, bool shows_sprite);

bool bit8_collide(cobble_world *world, const bit8_node *node, int64_t dx, int64_t dy);

/* False if a coordinate would pass 64 bits. */
bool bit8_move(cobble_world *world, bit8_node *node, int64_t dx, int64_t dy);

#endif
