/*
 * Positions and colliders take 64 bits, but every solid pixel lies in a small map. So a box is cut
 * down to the map's surroundings, where the core can answer, without changing what it touches.
 */
#include "collision.h"

#include "cobble/cobble.h"
#include "screen.h"

#include <stdio.h>

enum { SOLID_TILE = 1, FAR = BIT8_MAX_MAP_SIDE * BIT8_TILE_SIDE };

cobble_status bit8_world_set_cell(cobble_world *world, int32_t column, int32_t row,
                                  const bit8_tile *tile) {
    return cobble_tile_set(world, column, row, tile && tile->solid ? SOLID_TILE : 0);
}

cobble_world *bit8_world_create(const bit8_project *project, bool walled, cobble_error *error) {
    cobble_world_def def = {.columns = project->columns,
                            .rows = project->rows,
                            .tile_width = BIT8_TILE_SIDE,
                            .tile_height = BIT8_TILE_SIDE,
                            .walled = walled};
    cobble_world *world;
    if (cobble_world_create(&def, &world, error) != COBBLE_OK)
        return NULL;
    cobble_status status = cobble_tile_define(world, SOLID_TILE, &(cobble_tile_def){0});
    for (int32_t i = 0; i < def.columns * def.rows && status == COBBLE_OK; i++)
        status = bit8_world_set_cell(world, i % def.columns, i / def.columns, project->cells[i]);
    if (status == COBBLE_OK)
        return world;
    (void)snprintf(error->message, sizeof error->message, "%s", cobble_world_error(world));
    cobble_world_destroy(world);
    return NULL;
}

bit8_collider bit8_node_box(const bit8_node *node, bool shows_sprite) {
    if (node->collider.enabled)
        return node->collider;
    int64_t side = shows_sprite ? BIT8_TILE_SIDE : 0;
    return (bit8_collider){.enabled = shows_sprite, .width = side, .height = side};
}

/* A pixel off the map stays off it, on the same side. */
static int32_t near_map(bit8_wide coordinate) {
    return bit8_clamp(coordinate, -1, FAR);
}

static cobble_box box_at(const bit8_node *node, bit8_wide x, bit8_wide y) {
    const bit8_collider *collider = &node->collider;
    x += collider->offset_x;
    y += collider->offset_y;
    cobble_box box = {.x = near_map(x), .y = near_map(y)};
    box.width = near_map(x + collider->width - 1) - box.x + 1;
    box.height = near_map(y + collider->height - 1) - box.y + 1;
    return box;
}

static bool overlaps(cobble_world *world, cobble_box box) {
    cobble_area area = {COBBLE_AREA_BOX, box.x, box.y, box.width, box.height, {0, 0}, 0};
    cobble_hit_list tiles;
    return cobble_query_tiles(world, &area, NULL, &tiles) != COBBLE_OK || tiles.count > 0;
}

bool bit8_collide(cobble_world *world, const bit8_node *node, int64_t dx, int64_t dy) {
    return node->collider.enabled &&
           overlaps(world, box_at(node, (bit8_wide)node->x + dx, (bit8_wide)node->y + dy));
}

/* How much of the distance, along x or else y, is free. */
static int64_t free_distance(cobble_world *world, const bit8_node *node, bool along_x,
                             int64_t distance) {
    int step = distance < 0 ? -1 : 1;
    /* The core lets a box walk out of a wall; BIT8 asks that its first step free it entirely. */
    if (distance == 0 || bit8_collide(world, node, along_x ? step : 0, along_x ? 0 : step))
        return 0;
    if (distance == step)
        return distance;
    /* From a free place, only the leading edge can meet anything. */
    const bit8_collider *collider = &node->collider;
    bit8_wide lead =
        along_x ? (bit8_wide)node->x + collider->offset_x : (bit8_wide)node->y + collider->offset_y;
    lead += step < 0 ? 0 : (along_x ? collider->width : collider->height) - 1;
    cobble_box edge = box_at(node, node->x, node->y);
    *(along_x ? &edge.x : &edge.y) = near_map(lead);
    *(along_x ? &edge.width : &edge.height) = 1;
    cobble_point to = {edge.x, edge.y}, reached;
    *(along_x ? &to.x : &to.y) = near_map(lead + distance);
    cobble_hit hit;
    if (cobble_world_boxcast(world, edge, to, NULL, &reached, &hit) != COBBLE_OK)
        return 0;
    return hit.kind ? (int64_t)((along_x ? reached.x : reached.y) - lead) : distance;
}

/* Past 64 bits, it keeps the steps that it could make. */
static bool advance(int64_t *position, int64_t distance) {
    if (!__builtin_add_overflow(*position, distance, position))
        return true;
    *position = distance < 0 ? INT64_MIN : INT64_MAX;
    return false;
}

bool bit8_move(cobble_world *world, bit8_node *node, int64_t dx, int64_t dy) {
    if (node->collider.enabled)
        return advance(&node->x, free_distance(world, node, true, dx)) &&
               advance(&node->y, free_distance(world, node, false, dy));
    int64_t x = node->x, y = node->y;
    if (!advance(&x, dx) || !advance(&y, dy))
        return false;
    node->x = x;
    node->y = y;
    return true;
}
