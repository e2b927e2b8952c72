/*
 * The busiest calls, for LuaJIT's FFI, which costs a tenth of what Lua's API does. They never touch
 * Lua. A failure changes nothing, so native.lua then makes the ordinary call, to raise the error.
 */
#include "binding.h"

static bool usable(const bind_body *body) {
    return body->alive && body->world->core;
}

static bool move(const bind_body *body, double dx, double dy, cobble_move *result) {
    return usable(body) &&
           cobble_body_move(body->world->core, body->handle, dx, dy, result) == COBBLE_OK;
}

static bool get_position(const bind_body *body, cobble_point *position) {
    return usable(body) &&
           cobble_body_get_position(body->world->core, body->handle, position) == COBBLE_OK;
}

static bool set_position(const bind_body *body, double x, double y) {
    return usable(body) &&
           cobble_body_set_position(body->world->core, body->handle, x, y) == COBBLE_OK;
}

static bool on_floor(const bind_body *body, bool *answer) {
    return usable(body) &&
           cobble_body_on_floor(body->world->core, body->handle, answer) == COBBLE_OK;
}

static bool collide(const bind_body *body, double dx, double dy, bool *answer) {
    return usable(body) &&
           cobble_body_collide(body->world->core, body->handle, dx, dy, 0, answer) == COBBLE_OK;
}

static bool get_handle(const bind_world *world, const bind_body *body, cobble_body *handle) {
    *handle = body->handle;
    return body->alive && body->world == world;
}

static bool move_many(const bind_world *world, const cobble_body *bodies,
                      const cobble_vector *amounts, size_t count, cobble_move *results) {
    return world->core &&
           cobble_body_move_many(world->core, bodies, amounts, count, results) == COBBLE_OK;
}

/* native.lua has their types, in this order. */
void bind_open_native(lua_State *L) {
    typedef void function(void);
    function *const functions[] = {(function *)move,         (function *)get_position,
                                   (function *)set_position, (function *)on_floor,
                                   (function *)collide,      (function *)get_handle,
                                   (function *)move_many};
    function **copy = lua_newuserdata(L, sizeof functions);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        copy[i] = functions[i];
    lua_setfield(L, -2, "native");
}
