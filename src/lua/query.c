/* Rays, box casts and queries. */
#include "values.h"

#include <math.h>

cobble_cast_options bind_cast_options(const bind_call *call, int index) {
    static const bind_field fields[] = {BIND_FIELD(cobble_cast_options, layers, cast_layers),
                                        BIND_FIELD(cobble_cast_options, ignore, body),
                                        {0}};
    cobble_cast_options options = {0};
    bind_read_options(call, index, "options", fields, &options);
    return options;
}

/* Pushes the normal, what was hit, and a tile's cell. */
static int push_outcome(const bind_call *call, const cobble_hit *hit) {
    lua_pushinteger(call->L, hit->normal.x);
    lua_pushinteger(call->L, hit->normal.y);
    bind_push_what(call, hit);
    if (hit->kind != COBBLE_HIT_TILE)
        return 3;
    lua_pushinteger(call->L, hit->column);
    lua_pushinteger(call->L, hit->row);
    return 5;
}

static int raycast(lua_State *L) {
    bind_call call = bind_enter_world(L, 6);
    cobble_point from = bind_pixels(L, 2, "x0", "y0"), to = bind_pixels(L, 4, "x1", "y1");
    cobble_cast_options options = bind_cast_options(&call, 6);
    cobble_hit hit;
    bind_check(&call, cobble_world_raycast(call.core, (cobble_ray){from, to}, &options, &hit));
    if (hit.kind == COBBLE_HIT_NOTHING) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, hit.pixel.x);
    lua_pushinteger(L, hit.pixel.y);
    return 2 + push_outcome(&call, &hit);
}

static int boxcast(lua_State *L) {
    bind_call call = bind_enter_world(L, 8);
    cobble_box box = bind_box(L, 2);
    cobble_point to = bind_pixels(L, 6, "to_x", "to_y"), reached;
    cobble_cast_options options = bind_cast_options(&call, 8);
    cobble_hit hit;
    bind_check(&call, cobble_world_boxcast(call.core, box, to, &options, &reached, &hit));
    lua_pushinteger(L, reached.x);
    lua_pushinteger(L, reached.y);
    return hit.kind == COBBLE_HIT_NOTHING ? 2 : 2 + push_outcome(&call, &hit);
}

/* False if the options can match nothing, which the core would take for no options. */
static bool read_query_options(const bind_call *call, int index, cobble_query_options *options) {
    static const bind_field fields[] = {BIND_FIELD(cobble_query_options, layers, query_layers),
                                        BIND_FIELD(cobble_query_options, types, types),
                                        BIND_FIELD(cobble_query_options, use_masks, flag),
                                        BIND_FIELD(cobble_query_options, ignore, body),
                                        {0}};
    *options = (cobble_query_options){0};
    bind_read_options(call, index, "options", fields, options);
    bool can_match = options->layers != BIND_NOTHING && !(options->types && !options->type_count);
    options->layers &= ~BIND_NOTHING;
    return can_match;
}

static cobble_area read_area(lua_State *L, cobble_area_kind kind) {
    bool segment = kind == COBBLE_AREA_SEGMENT;
    cobble_point at = bind_pixels(L, 2, segment ? "x0" : "x", segment ? "y0" : "y");
    cobble_area area = {.kind = kind, .x = at.x, .y = at.y};
    if (kind == COBBLE_AREA_BOX) {
        area.width = bind_whole(L, 4, "width");
        area.height = bind_whole(L, 5, "height");
    } else if (kind == COBBLE_AREA_CIRCLE) {
        area.radius = bind_number(L, 4, "radius");
    } else if (segment) {
        area.to = bind_pixels(L, 4, "x1", "y1");
        area.radius = lua_isnil(L, 6) ? 0 : bind_number(L, 6, "radius");
    }
    return area;
}

/* The variants go through the kinds of area for bodies, and then again for tiles. */
static int query(lua_State *L) {
    enum { KINDS = COBBLE_AREA_SEGMENT + 1 };
    static const int options_at[KINDS] = {4, 6, 5, 7};
    int variant = (int)lua_tointeger(L, BIND_VARIANT), kind = variant % KINDS;
    bind_call call = bind_enter_world(L, options_at[kind]);
    cobble_area area = read_area(L, (cobble_area_kind)kind);
    cobble_query_options options;
    bool can_match = read_query_options(&call, options_at[kind], &options);
    if (variant < KINDS) {
        cobble_body_list bodies;
        bind_check(&call, cobble_query_bodies(call.core, &area, &options, &bodies));
        bind_push_bodies(&call, can_match ? bodies : (cobble_body_list){0});
    } else {
        cobble_hit_list tiles;
        bind_check(&call, cobble_query_tiles(call.core, &area, &options, &tiles));
        bind_push_hits(&call, can_match ? tiles : (cobble_hit_list){0});
    }
    return 1;
}

static int nearest(lua_State *L) {
    bind_call call = bind_enter_world(L, 5);
    cobble_point point = bind_pixels(L, 2, "x", "y");
    double radius = lua_isnil(L, 4) ? INFINITY : bind_number(L, 4, "radius"), distance;
    cobble_query_options options;
    bool can_match = read_query_options(&call, 5, &options);
    cobble_body body;
    bind_check(&call, cobble_query_nearest(call.core, point, radius, &options, &body, &distance));
    if (!can_match || !cobble_body_alive(call.core, body)) {
        lua_pushnil(L);
        return 1;
    }
    bind_push_body(&call, body);
    bind_push_number(L, distance);
    return 2;
}

void bind_open_query(lua_State *L) {
    bind_register(
        L, "world",
        (luaL_Reg[]){{"raycast", raycast}, {"boxcast", boxcast}, {"nearest", nearest}, {0}});
    bind_register_variants(L, "world", query,
                           (const char *[]){"query_point", "query_box", "query_circle",
                                            "query_segment", "query_tiles_point", "query_tiles_box",
                                            "query_tiles_circle", "query_tiles_segment", NULL});
}
