/* Kinds of tile, and the cells that hold them. */
#include "values.h"

typedef struct tile_options {
    cobble_tile_def def;
    int mask;
} tile_options;

static int define_tile(lua_State *L) {
    static const bind_field fields[] = {BIND_NAMED("layer", tile_options, def.layer, layer),
                                        BIND_NAMED("one_way", tile_options, def.one_way, side),
                                        BIND_NAMED("heights", tile_options, def.heights, wholes),
                                        BIND_NAMED("side", tile_options, def.side, side),
                                        BIND_FIELD(tile_options, mask, table),
                                        {0}};
    bind_call call = bind_enter_world(L, 3);
    int32_t id = bind_whole(L, 2, "id");
    tile_options options = {0};
    bind_read_options(&call, 3, "the definition", fields, &options);
    const cobble_world_def *world = cobble_world_get_def(call.core);
    if (options.mask)
        options.def.mask = bind_mask(L, options.mask, world->tile_width, world->tile_height);
    bind_check(&call, cobble_tile_define(call.core, id, &options.def));
    bind_charge(L);
    return 0;
}

static int describe_tile(lua_State *L) {
    static const bind_field fields[] = {BIND_FIELD(cobble_tile_info, layer, layer),
                                        BIND_FIELD(cobble_tile_info, one_way, side),
                                        BIND_FIELD(cobble_tile_info, whole, flag),
                                        {0}};
    bind_call call = bind_enter_world(L, 2);
    cobble_tile_info info = cobble_tile_describe(call.core, bind_whole(L, 2, "id"));
    if (info.layer)
        bind_push_record(&call, fields, &info);
    else
        lua_pushnil(L);
    return 1;
}

static int get_tile_mask(lua_State *L) {
    bind_call call = bind_enter_world(L, 2);
    const cobble_world_def *world = cobble_world_get_def(call.core);
    uint8_t *mask = lua_newuserdata(L, (size_t)world->tile_width * (size_t)world->tile_height);
    bind_check(&call, cobble_tile_get_mask(call.core, bind_whole(L, 2, "id"), mask));
    bind_push_mask(L, mask, world->tile_width, world->tile_height);
    return 1;
}

/* set_tile and add_tile. */
static int edit_cell(lua_State *L) {
    bind_call call = bind_enter_world(L, 4);
    int32_t column = bind_whole(L, 2, "column"), row = bind_whole(L, 3, "row");
    int32_t id = bind_whole(L, 4, "id");
    bind_check(&call, lua_tointeger(L, BIND_VARIANT) ? cobble_tile_add(call.core, column, row, id)
                                                     : cobble_tile_set(call.core, column, row, id));
    bind_charge(L);
    return 0;
}

static int get_tile(lua_State *L) {
    bind_call call = bind_enter_world(L, 3);
    int32_t column = bind_whole(L, 2, "column"), row = bind_whole(L, 3, "row");
    cobble_tile_ids ids = cobble_tile_get(call.core, column, row);
    luaL_checkstack(L, (int)ids.count + 1, "too many tiles in the cell");
    lua_pushinteger(L, 0);
    for (size_t i = 0; i < ids.count; i++)
        lua_pushinteger(L, ids.items[i]);
    return ids.count ? (int)ids.count : 1;
}

void bind_open_tiles(lua_State *L) {
    bind_register(L, "world",
                  (luaL_Reg[]){{"define_tile", define_tile},
                               {"describe_tile", describe_tile},
                               {"get_tile_mask", get_tile_mask},
                               {"get_tile", get_tile},
                               {0}});
    bind_register_variants(L, "world", edit_cell, (const char *[]){"set_tile", "add_tile", NULL});
}
