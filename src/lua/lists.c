/* The core's results, as Lua tables. */
#include "values.h"

#include <stdlib.h>
#include <string.h>

void *bind_keep(lua_State *L, bind_kept *kept, const void *items, size_t count, size_t item_size) {
    size_t size = count * item_size;
    if (size <= sizeof *kept)
        return count ? memcpy(kept, items, size) : kept;
    /* Making the userdata may run a finalizer, so the list must be safe before that. */
    void *between = malloc(size);
    if (!between)
        bind_fail(L, "not enough memory");
    memcpy(between, items, size);
    void *copy = memcpy(lua_newuserdata(L, size), between, size);
    free(between);
    return copy;
}

size_t bind_copy_table(lua_State *L) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, -2); count++) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -5);
    }
    return count;
}

void bind_push_bodies(const bind_call *call, cobble_body_list bodies) {
    lua_State *L = call->L;
    bind_kept kept;
    const cobble_body *items = bind_keep(L, &kept, bodies.items, bodies.count, sizeof *items);
    lua_createtable(L, (int)bodies.count, 0);
    int count = 0;
    for (size_t i = 0; i < bodies.count; i++) {
        bind_push_body(call, items[i]);
        if (lua_isnil(L, -1)) /* a finalizer has just removed it */
            lua_pop(L, 1);
        else
            lua_rawseti(L, -2, ++count);
    }
}

#define HIT_FIELDS                                                                                 \
    BIND_NAMED("x", cobble_hit, pixel.x, whole), BIND_NAMED("y", cobble_hit, pixel.y, whole),      \
        BIND_NAMED("normal_x", cobble_hit, normal.x, whole),                                       \
        BIND_NAMED("normal_y", cobble_hit, normal.y, whole), BIND_FIELD(cobble_hit, layer, layer), \
        BIND_FIELD(cobble_hit, one_way, side)

void bind_push_hit(const bind_call *call, const cobble_hit *hit) {
    static const char *const kinds[] = {NULL, "tile", "body", "edge"};
    static const bind_field fields[][10] = {
        [COBBLE_HIT_TILE] = {HIT_FIELDS, BIND_FIELD(cobble_hit, column, whole),
                             BIND_FIELD(cobble_hit, row, whole),
                             BIND_FIELD(cobble_hit, tile, whole)},
        [COBBLE_HIT_BODY] = {HIT_FIELDS, BIND_FIELD(cobble_hit, body, body)},
        [COBBLE_HIT_EDGE] = {HIT_FIELDS}};
    if (hit->kind == COBBLE_HIT_NOTHING) {
        lua_pushnil(call->L);
        return;
    }
    bind_push_record(call, fields[hit->kind], hit);
    lua_pushstring(call->L, kinds[hit->kind]);
    lua_setfield(call->L, -2, "kind");
}

static void push_hit(const bind_call *call, const void *hit) {
    bind_push_hit(call, hit);
}

void bind_push_hits(const bind_call *call, cobble_hit_list hits) {
    static const bind_codec as_hit = BIND_CODEC(cobble_hit, NULL, push_hit);
    bind_kept kept;
    hits.items = bind_keep(call->L, &kept, hits.items, hits.count, sizeof(cobble_hit));
    bind_push_list(call, &as_hit, &hits);
}

void bind_push_what(const bind_call *call, const cobble_hit *hit) {
    if (hit->kind == COBBLE_HIT_BODY)
        bind_push_body(call, hit->body);
    else if (hit->kind == COBBLE_HIT_TILE)
        lua_pushinteger(call->L, hit->tile);
    else
        lua_pushliteral(call->L, "edge");
}
