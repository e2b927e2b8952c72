/**
 * For a program that embeds Lua, owns a world, and gives scripts the sensors of the `cobble`
 * module and nothing else of it. Link cobble_lua_host. These calls may raise Lua errors.
 */
#ifndef COBBLE_LUA_HOST_H
#define COBBLE_LUA_HOST_H

#include "cobble/sensor.h"

#include <lua.h>

/** Pushes an object for the world. Keep it reachable, and destroy the world after lua_close. */
void cobble_lua_borrow_world(lua_State *L, cobble_world *world);

/**
 * Lets the table at object_index stand for the body, which the host must not remove. Scripts are
 * given the first table bound to a body; later ones are only accepted from them, and are held
 * weakly. So is any value that has a bound table as its metatable. The table is neither read nor
 * changed. Bind every body before a step can find it.
 */
void cobble_lua_bind_body(lua_State *L, int world_index, cobble_body body, int object_index);

/** As body:radar{...} and the other two kinds. Pushes the sensor. */
void cobble_lua_add_sensor(lua_State *L, int world_index, cobble_body owner,
                           cobble_sensor_kind kind, int settings_index);

/** As world:step(). Before each hook, writes its sensor's owner to *hook_owner, if not NULL. */
void cobble_lua_step(lua_State *L, int world_index, cobble_body *hook_owner);

#endif
