/*
 * Each node has a body, which sensors find and belong to, and which makes its ordinary moves.
 * Bodies block nothing. One is brought up to date only when something is about to use it.
 */
#include "cobble/move.h"
#include "collision.h"
#include "game.h"

enum { REACH = COBBLE_MAX_COORDINATE / 4, MAX_MASK_SIDE = BIT8_SCREEN_SIDE };

void bit8_check(lua_State *L, cobble_status status) {
    if (status != COBBLE_OK)
        luaL_error(L, "%s", cobble_world_error(bit8_game_of(L)->world));
}

static bool in_reach(int64_t x, int64_t y) {
    return x >= -REACH && x <= REACH && y >= -REACH && y <= REACH;
}

static bool belongs_in_world(const bit8_node *node) {
    return node->enabled && in_reach(node->x, node->y);
}

/* A disabled node keeps its body, for its sensors' sake, but it waits far from all others. */
static void hide(lua_State *L, const bit8_actor *actor) {
    const bit8_game *game = bit8_game_of(L);
    double share = (double)(actor - game->actors) / (double)game->project.node_count;
    bit8_check(L, cobble_body_set_position(game->world, actor->presence.body,
                                           share * COBBLE_MAX_COORDINATE, -COBBLE_MAX_COORDINATE));
}

void bit8_add_body(lua_State *L, bit8_actor *actor) {
    cobble_world *world = bit8_game_of(L)->world;
    bit8_presence *presence = &actor->presence;
    const bit8_collider *collider = &actor->node.collider;
    presence->moves_node = collider->enabled && in_reach(collider->offset_x, collider->offset_y) &&
                           in_reach(collider->width, collider->height);
    bit8_check(L, cobble_body_add(world, &(cobble_body_def){0}, &presence->body));
    if (actor->node.script)
        bit8_check(L, cobble_type_define(world, actor->node.script_name, 0, &presence->type));
    hide(L, actor);
}

static cobble_box box_of(const bit8_actor *actor) {
    bit8_collider box = bit8_node_box(&actor->node, actor->presence.tile != NULL);
    return (cobble_box){bit8_clamp(box.offset_x, -REACH, REACH),
                        bit8_clamp(box.offset_y, -REACH, REACH), bit8_clamp(box.width, 0, REACH),
                        bit8_clamp(box.height, 0, REACH)};
}

/* The sprite's pixels that lie inside the box. */
static void update_mask(lua_State *L, const bit8_actor *actor) {
    uint8_t mask[MAX_MASK_SIDE * MAX_MASK_SIDE], *pixel = mask;
    const bit8_tile *tile = actor->presence.tile;
    cobble_box box = box_of(actor);
    bool masked = tile && box.width <= MAX_MASK_SIDE && box.height <= MAX_MASK_SIDE;
    for (int32_t y = box.y; masked && y < box.y + box.height; y++) {
        for (int32_t x = box.x; x < box.x + box.width; x++)
            *pixel++ =
                x >= 0 && x < BIT8_TILE_SIDE && y >= 0 && y < BIT8_TILE_SIDE && tile->pixels[y][x];
    }
    if (box.width > 0)
        bit8_check(L, cobble_body_set_mask(bit8_game_of(L)->world, actor->presence.body,
                                           masked ? mask : NULL));
}

static void update_shape(lua_State *L, bit8_actor *actor, bool present) {
    cobble_world *world = bit8_game_of(L)->world;
    bit8_presence *presence = &actor->presence;
    presence->present = present;
    /* While nothing blocks it, the new collider fits even inside a wall. */
    cobble_body_settings settings = {.type = present ? presence->type : 0,
                                     .blocked_by = COBBLE_NO_LAYER};
    cobble_box box = present ? box_of(actor) : (cobble_box){0};
    bit8_check(L, cobble_body_configure(world, presence->body, &settings));
    bit8_check(L, cobble_body_set_collider(world, presence->body, box, &(bool){false}));
    settings.blocked_by = presence->moves_node ? COBBLE_SOLID : COBBLE_NO_LAYER;
    bit8_check(L, cobble_body_configure(world, presence->body, &settings));
    if (present)
        update_mask(L, actor);
}

void bit8_note_placed(bit8_actor *actor) {
    actor->presence.placed = true;
    actor->presence.at = (cobble_point){bit8_clamp(actor->node.x, -REACH, REACH),
                                        bit8_clamp(actor->node.y, -REACH, REACH)};
    actor->presence.clear_of = 0;
}

static void update_position(lua_State *L, bit8_actor *actor) {
    cobble_world *world = bit8_game_of(L)->world;
    bit8_presence *presence = &actor->presence;
    cobble_point *at = &presence->at, to = {(int32_t)actor->node.x, (int32_t)actor->node.y};
    if (!presence->present) {
        bit8_note_placed(actor);
        update_shape(L, actor, true);
    }
    if (presence->placed)
        bit8_check(L, cobble_body_set_position(world, presence->body, at->x, at->y));
    if (at->x != to.x || at->y != to.y)
        bit8_check(L, cobble_body_move(world, presence->body, to.x - at->x, to.y - at->y, NULL));
    presence->placed = false;
    *at = to;
}

void bit8_update_body(lua_State *L, bit8_actor *actor) {
    bit8_presence *presence = &actor->presence;
    if (!belongs_in_world(&actor->node)) {
        if (presence->present) {
            update_shape(L, actor, false);
            hide(L, actor);
            bit8_note_placed(actor);
        }
        return;
    }
    update_position(L, actor);
    const bit8_tile *shown = presence->tile;
    presence->tile = bit8_current_tile(actor);
    if (!shown != !presence->tile)
        update_shape(L, actor, true);
    else if (shown != presence->tile)
        update_mask(L, actor);
}

/* From a place that is clear of walls, BIT8's move and the core's are the same. */
static bool body_can_move(lua_State *L, bit8_actor *actor) {
    const bit8_game *game = bit8_game_of(L);
    bit8_presence *presence = &actor->presence;
    if (!presence->moves_node || !belongs_in_world(&actor->node))
        return false;
    if (presence->clear_of == game->map_version)
        return true;
    if (bit8_collide(game->world, &actor->node, 0, 0))
        return false;
    update_position(L, actor);
    presence->clear_of = game->map_version;
    return true;
}

bool bit8_move_actor(lua_State *L, bit8_actor *actor, int64_t dx, int64_t dy) {
    cobble_world *world = bit8_game_of(L)->world;
    if (in_reach(dx, dy) && body_can_move(L, actor)) {
        cobble_move move;
        bit8_check(L, cobble_body_move(world, actor->presence.body, (double)dx, (double)dy, &move));
        actor->node.x = actor->presence.at.x = move.x;
        actor->node.y = actor->presence.at.y = move.y;
        return true;
    }
    bool fits = bit8_move(world, &actor->node, dx, dy);
    if (actor->presence.moves_node)
        bit8_note_placed(actor);
    return fits;
}
