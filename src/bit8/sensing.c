/* Lends nodes the sensors of the Lua module. */
#include "game.h"
#include "host.h"

static int push_world(lua_State *L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, bit8_game_of(L)->lua_world);
    return lua_gettop(L);
}

void bit8_bind(lua_State *L, const bit8_actor *actor, int index) {
    index = lua_absindex(L, index);
    cobble_lua_bind_body(L, push_world(L), actor->presence.body, index);
    lua_pop(L, 1);
}

void bit8_open_sensing(lua_State *L) {
    bit8_game *game = bit8_game_of(L);
    cobble_lua_borrow_world(L, game->world);
    game->lua_world = luaL_ref(L, LUA_REGISTRYINDEX);
    for (size_t i = 0; i < game->project.node_count; i++)
        bit8_add_body(L, &game->actors[i]);
}

void bit8_update_bodies(lua_State *L) {
    bit8_game *game = bit8_game_of(L);
    for (size_t i = 0; i < game->project.node_count; i++)
        bit8_update_body(L, &game->actors[i]);
}

void bit8_step_sensors(lua_State *L) {
    bit8_game *game = bit8_game_of(L);
    if (!game->has_sensors)
        return;
    game->phase = BIT8_SENSE;
    bit8_update_bodies(L);
    cobble_lua_step(L, push_world(L), &game->hook_owner);
}

static int add_sensor(lua_State *L, cobble_sensor_kind kind) {
    const bit8_actor *actor = bit8_check_self(L);
    lua_settop(L, 2);
    cobble_lua_add_sensor(L, push_world(L), actor->presence.body, kind, 2);
    bit8_game_of(L)->has_sensors = true;
    return 1;
}

static int self_radar(lua_State *L) {
    return add_sensor(L, COBBLE_RADAR);
}

static int self_sensor(lua_State *L) {
    return add_sensor(L, COBBLE_SENSOR);
}

static int self_collision_radar(lua_State *L) {
    return add_sensor(L, COBBLE_COLLISION_RADAR);
}

const luaL_Reg bit8_sensor_methods[] = {{"radar", self_radar},
                                        {"sensor", self_sensor},
                                        {"collision_radar", self_collision_radar},
                                        {NULL, NULL}};
