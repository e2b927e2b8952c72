/* require "cobble": gathers the parts from each subject, and has runtime.lua put them together. */
#include "binding.h"

static const unsigned char runtime_source[] = {
#include "runtime.lua.inc"
};

static const unsigned char native_source[] = {
#include "native.lua.inc"
};

/* Pushes one of the tables of parts, making it if need be. */
static void push_table(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, name);
    }
}

static void set_function(lua_State *L, const char *name, lua_CFunction function, int variant) {
    lua_pushvalue(L, BIND_BODIES);
    lua_pushvalue(L, BIND_SHARED);
    lua_pushinteger(L, variant);
    lua_pushcclosure(L, function, 3);
    lua_setfield(L, -2, name);
}

void bind_register(lua_State *L, const char *table, const luaL_Reg *functions) {
    push_table(L, table);
    for (; functions->name; functions++)
        set_function(L, functions->name, functions->func, 0);
    lua_pop(L, 1);
}

void bind_register_variants(lua_State *L, const char *table, lua_CFunction function,
                            const char *const *names) {
    push_table(L, table);
    for (int i = 0; names[i]; i++)
        set_function(L, names[i], function, i);
    lua_pop(L, 1);
}

static void push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

static void run(lua_State *L, const unsigned char *source, size_t size) {
    cobble_lua_load(L, source, size, "=cobble");
    lua_pushvalue(L, -2);
    lua_call(L, 1, 0);
}

static int make_parts(lua_State *L) {
    static void (*const subjects[])(lua_State *) = {
        bind_open_world, bind_open_tiles,  bind_open_body,   bind_open_move,     bind_open_batch,
        bind_open_query, bind_open_sensor, bind_open_step,   bind_open_snapshot, bind_open_draw,
        bind_open_level, bind_open_load,   bind_open_native, bind_open_host};
    static const char *const metas[] = {"world_meta", "body_meta", "sensor_meta", "snapshot_meta",
                                        "loaded_meta"};
    push_weak_table(L, "v");
    lua_rawseti(L, BIND_SHARED, BIND_WORLDS);
    lua_newtable(L);
    for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++)
        subjects[i](L);
    for (int i = 0; i <= BIND_LOADED_META - BIND_WORLD_META; i++) {
        push_table(L, metas[i]);
        lua_rawseti(L, BIND_SHARED, BIND_WORLD_META + i);
    }
    lua_pushvalue(L, BIND_BODIES);
    lua_setfield(L, -2, "bodies");
    lua_pushstring(L, cobble_version());
    lua_setfield(L, -2, "version");
    run(L, runtime_source, sizeof runtime_source);
    if (LUA_VERSION_NUM == 501)
        run(L, native_source, sizeof native_source);
    return 1;
}

void bind_push_parts(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, runtime_source);
    if (!lua_isnil(L, -1))
        return;
    lua_pop(L, 1);
    push_weak_table(L, "k");
    lua_newtable(L);
    lua_pushcclosure(L, make_parts, 2);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, runtime_source);
}

COBBLE_LUA_MODULE int luaopen_cobble(lua_State *L) {
    bind_push_parts(L);
    lua_getfield(L, -1, "module");
    return 1;
}
