/*
 * The busiest calls, for LuaJIT's FFI, which costs a tenth of what Lua's API does. They never touch
 * Lua. A failure changes nothing, so native.lua then makes the ordinary call, to raise the error.
 */
#include "values.h"

#include <string.h>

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

static bool get_handle(const bind_world *world, const bind_body *body, cobble_body *handles,
                       size_t at) {
    handles[at] = body->handle;
    return body->alive && body->world == world;
}

static bool move_many(const bind_world *world, const cobble_body *bodies,
                      const cobble_vector *amounts, size_t count, cobble_move *results) {
    return world->core &&
           cobble_body_move_many(world->core, bodies, amounts, count, results) == COBBLE_OK;
}

/* False too if it hit a body or an edge, which only the ordinary call can give. */
static bool raycast(const bind_world *world, double x0, double y0, double x1, double y1,
                    int32_t *results) {
    cobble_ray ray;
    cobble_hit hit;
    if (!world->core || !bind_round_down(x0, &ray.from.x) || !bind_round_down(y0, &ray.from.y) ||
        !bind_round_down(x1, &ray.to.x) || !bind_round_down(y1, &ray.to.y) ||
        cobble_world_raycast(world->core, ray, NULL, &hit) != COBBLE_OK)
        return false;
    const int32_t parts[] = {hit.pixel.x, hit.pixel.y, hit.normal.x, hit.normal.y,
                             hit.tile,    hit.column,  hit.row};
    memcpy(results, parts, sizeof parts);
    return hit.kind == COBBLE_HIT_NOTHING || hit.kind == COBBLE_HIT_TILE;
}

/* native.lua has their types, in this order. */
void bind_open_native(lua_State *L) {
    typedef void function(void);
    function *const functions[] = {(function *)move,         (function *)get_position,
                                   (function *)set_position, (function *)on_floor,
                                   (function *)collide,      (function *)get_handle,
                                   (function *)move_many,    (function *)raycast};
    memcpy(lua_newuserdata(L, sizeof functions), functions, sizeof functions);
    lua_setfield(L, -2, "native");
}
