/* The interface of host.h. Its calls go through closures, which have the module's upvalues. */
#include "host.h"
#include "binding.h"

static void push_part(lua_State *L, const char *table, const char *name) {
    luaL_checkstack(L, 8, NULL);
    bind_push_parts(L);
    lua_getfield(L, -1, table);
    lua_getfield(L, -1, name);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

static int borrow_world(lua_State *L) {
    bind_call call = bind_new_world(L);
    call.world->core = lua_touserdata(L, 1);
    call.world->borrowed = true;
    lua_pop(L, 1);
    return 1;
}

void cobble_lua_borrow_world(lua_State *L, cobble_world *world) {
    push_part(L, "inner", "borrow_world");
    lua_pushlightuserdata(L, world);
    lua_call(L, 1, 1);
}

/* bind_object(world, handle, object) gives the body's first object. The new one may be nil. */
static int bind_object(lua_State *L) {
    bind_call call = bind_enter_world(L, 3);
    cobble_body handle = *(const cobble_body *)lua_touserdata(L, 2);
    if (!lua_isnil(L, 3)) {
        bind_body *body = bind_new_body(&call, 3);
        body->handle = handle;
        body->alive = true;
    }
    bind_push_body(&call, handle);
    if (lua_isnil(L, -1)) {
        lua_pushvalue(L, 3);
        bind_store(&call, BIND_BODY_AT, handle.index);
    }
    return 1;
}

/* The object's index may be 0. Neither index may be relative. */
static void call_bind_object(lua_State *L, int world, cobble_body body, int object) {
    push_part(L, "inner", "bind_object");
    lua_pushvalue(L, world);
    lua_pushlightuserdata(L, &body);
    if (object)
        lua_pushvalue(L, object);
    lua_call(L, object ? 3 : 2, 1);
}

void cobble_lua_bind_body(lua_State *L, int world_index, cobble_body body, int object_index) {
    call_bind_object(L, lua_absindex(L, world_index), body, lua_absindex(L, object_index));
    lua_pop(L, 1);
}

void cobble_lua_add_sensor(lua_State *L, int world_index, cobble_body owner,
                           cobble_sensor_kind kind, int settings_index) {
    world_index = lua_absindex(L, world_index);
    lua_pushvalue(L, settings_index); /* It may be an argument that was not given. */
    int settings = lua_gettop(L);
    push_part(L, "body", bind_sensor_kinds[kind]);
    call_bind_object(L, world_index, owner, 0);
    lua_pushvalue(L, settings);
    lua_call(L, 2, 1);
    lua_replace(L, settings);
}

void cobble_lua_step(lua_State *L, int world_index, cobble_body *hook_owner) {
    world_index = lua_absindex(L, world_index);
    ((bind_world *)lua_touserdata(L, world_index))->hook_owner = hook_owner;
    push_part(L, "world", "step");
    lua_pushvalue(L, world_index);
    lua_call(L, 1, 0);
}

void bind_open_host(lua_State *L) {
    bind_register(L, "inner",
                  (luaL_Reg[]){{"borrow_world", borrow_world}, {"bind_object", bind_object}, {0}});
}
