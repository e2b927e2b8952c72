/* require "cobble.import": apart from `cobble`, so that only games with maps need its libraries. */
#include "importer.h"
#include "compat.h"

COBBLE_LUA_MODULE int luaopen_cobble_import(lua_State *L) {
    *(bind_importer *)lua_newuserdata(L, sizeof(bind_importer)) =
        (bind_importer){cobble_map_read, cobble_map_build, cobble_map_destroy};
    luaL_newmetatable(L, BIND_IMPORTER_NAME);
    lua_setmetatable(L, -2);
    return 1;
}
