/* Many moves or rays in one call. Each quantity is a list of its own, so no item makes garbage. */
#include "values.h"

/* A block that the world keeps from call to call. It lasts until the next Lua allocation. */
static void *scratch(const bind_call *call, size_t size) {
    lua_State *L = call->L;
    lua_rawgeti(L, call->state, BIND_SCRATCH);
    if (lua_isnil(L, -1) || lua_rawlen(L, -1) < size) {
        lua_newuserdata(L, size + size / 2);
        lua_pushvalue(L, -1);
        lua_rawseti(L, call->state, BIND_SCRATCH);
    }
    return lua_touserdata(L, -1);
}

_Noreturn static void fail_item(lua_State *L, const char *list, int i, const char *wanted) {
    int item = lua_gettop(L);
    bind_fail_value(L, item, lua_pushfstring(L, "%s[%d]", list, i + 1), wanted);
}

/* It leaves the item on the stack. */
static double number_at(lua_State *L, int list, int i, const char *name) {
    lua_rawgeti(L, list, i + 1);
    if (lua_type(L, -1) != LUA_TNUMBER)
        fail_item(L, name, i, "a number");
    return lua_tonumber(L, -1);
}

/* These write to a list of results, if the caller gave that one. */

static void put_whole(lua_State *L, int list, int i, int32_t value) {
    if (list) {
        lua_pushinteger(L, value);
        lua_rawseti(L, list, i + 1);
    }
}

static void put_bool(lua_State *L, int list, int i, bool value) {
    if (list) {
        lua_pushboolean(L, value);
        lua_rawseti(L, list, i + 1);
    }
}

typedef struct move_lists {
    int x, y, hit_x, hit_y;
} move_lists;

static int move_many(lua_State *L) {
    enum { BODIES = 2, DX, DY, RESULTS };
    static const bind_field fields[] = {BIND_FIELD(move_lists, x, table),
                                        BIND_FIELD(move_lists, y, table),
                                        BIND_FIELD(move_lists, hit_x, table),
                                        BIND_FIELD(move_lists, hit_y, table),
                                        {0}};
    bind_call call = bind_enter_world(L, RESULTS);
    size_t count = bind_length(L, BODIES, "bodies");
    bind_length(L, DX, "dx");
    bind_length(L, DY, "dy");
    move_lists lists = {0};
    bind_read_options(&call, RESULTS, "results", fields, &lists);
    cobble_vector *amounts =
        scratch(&call, count * (sizeof *amounts + sizeof(cobble_body) + sizeof(cobble_move)));
    cobble_body *bodies = (cobble_body *)(amounts + count);
    cobble_move *moves = (cobble_move *)(bodies + count);
    for (int i = 0; i < (int)count; i++) {
        lua_rawgeti(L, BODIES, i + 1);
        lua_rawget(L, BIND_BODIES);
        const bind_body *body = lua_touserdata(L, -1);
        if (!body || body->world != call.world || !body->alive)
            bind_fail(L, "bodies[%d] %s", i + 1,
                      body && !body->alive ? "has been removed" : "is not a body of this world");
        bodies[i] = body->handle;
        amounts[i].x = number_at(L, DX, i, "dx");
        amounts[i].y = number_at(L, DY, i, "dy");
        lua_pop(L, 3);
    }
    bind_check(&call, cobble_body_move_many(call.core, bodies, amounts, count, moves));
    for (int i = 0; i < (int)count; i++) {
        put_whole(L, lists.x, i, moves[i].x);
        put_whole(L, lists.y, i, moves[i].y);
        put_bool(L, lists.hit_x, i, moves[i].hit_x);
        put_bool(L, lists.hit_y, i, moves[i].hit_y);
    }
    return 0;
}

typedef struct ray_lists {
    int x, y, normal_x, normal_y, what;
} ray_lists;

static cobble_ray ray_at(lua_State *L, int first_list, int i, const char *const *names) {
    int32_t ends[4];
    for (int part = 0; part < 4; part++)
        if (!bind_round_down(number_at(L, first_list + part, i, names[part]), &ends[part]))
            fail_item(L, names[part], i, "a number within the limit of 2^28");
    lua_pop(L, 4);
    return (cobble_ray){{ends[0], ends[1]}, {ends[2], ends[3]}};
}

/* A ray that is clear gives its own end, and false for what it hit. */
static void put_ray(const bind_call *call, const ray_lists *lists, int i, const cobble_ray *ray,
                    const cobble_hit *hit, int edge) {
    lua_State *L = call->L;
    put_whole(L, lists->x, i, hit->kind ? hit->pixel.x : ray->to.x);
    put_whole(L, lists->y, i, hit->kind ? hit->pixel.y : ray->to.y);
    put_whole(L, lists->normal_x, i, hit->normal.x);
    put_whole(L, lists->normal_y, i, hit->normal.y);
    if (!lists->what)
        return;
    if (hit->kind == COBBLE_HIT_NOTHING)
        lua_pushboolean(L, false);
    else if (hit->kind == COBBLE_HIT_EDGE)
        lua_pushvalue(L, edge);
    else
        bind_push_what(call, hit);
    lua_rawseti(L, lists->what, i + 1);
}

static int raycast_many(lua_State *L) {
    enum { X0 = 2, RESULTS = X0 + 4, OPTIONS };
    static const char *const names[] = {"x0", "y0", "x1", "y1"};
    static const bind_field fields[] = {
        BIND_FIELD(ray_lists, x, table),        BIND_FIELD(ray_lists, y, table),
        BIND_FIELD(ray_lists, normal_x, table), BIND_FIELD(ray_lists, normal_y, table),
        BIND_FIELD(ray_lists, what, table),     {0}};
    bind_call call = bind_enter_world(L, OPTIONS);
    size_t count = bind_length(L, X0, names[0]);
    for (int part = 1; part < 4; part++)
        bind_length(L, X0 + part, names[part]);
    ray_lists lists = {0};
    bind_read_options(&call, RESULTS, "results", fields, &lists);
    cobble_cast_options options = bind_cast_options(&call, OPTIONS);
    /* Made now, since pushing a string may allocate. */
    bind_push_what(&call, &(cobble_hit){.kind = COBBLE_HIT_EDGE});
    int edge = lua_gettop(L), hit_count = 0;
    cobble_hit *hits = scratch(&call, count * (sizeof *hits + sizeof(cobble_ray)));
    cobble_ray *rays = (cobble_ray *)(hits + count);
    for (int i = 0; i < (int)count; i++)
        rays[i] = ray_at(L, X0, i, names);
    bind_check(&call, cobble_world_raycast_many(call.core, rays, count, &options, hits));
    for (int i = 0; i < (int)count; i++) {
        put_ray(&call, &lists, i, &rays[i], &hits[i], edge);
        hit_count += hits[i].kind != COBBLE_HIT_NOTHING;
    }
    lua_pushinteger(L, hit_count);
    return 1;
}

void bind_open_batch(lua_State *L) {
    bind_register(L, "world",
                  (luaL_Reg[]){{"move_many", move_many}, {"raycast_many", raycast_many}, {0}});
}
