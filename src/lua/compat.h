/* The few parts of Lua 5.4's API that the modules use, for Lua 5.1 to 5.3 and LuaJIT. */
#ifndef COBBLE_LUA_COMPAT_H
#define COBBLE_LUA_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#ifdef _WIN32
#define COBBLE_LUA_MODULE __declspec(dllexport)
#else
#define COBBLE_LUA_MODULE __attribute__((visibility("default")))
#endif

#ifdef __GNUC__
#define COBBLE_LUA_NOINLINE __attribute__((noinline))
#else
#define COBBLE_LUA_NOINLINE
#endif

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
#define lua_absindex(L, at)                                                                        \
    ((at) > 0 || (at) <= LUA_REGISTRYINDEX ? (at) : lua_gettop(L) + (at) + 1)

/* LuaJIT has this too, but the module must also load into Lua 5.1. */
#define lua_tonumberx(L, at, is_number) (*(is_number) = lua_isnumber(L, at), lua_tonumber(L, at))

static inline void lua_rawgetp(lua_State *L, int table, const void *key) {
    table = lua_absindex(L, table);
    lua_pushlightuserdata(L, (void *)key);
    lua_rawget(L, table);
}

static inline void lua_rawsetp(lua_State *L, int table, const void *key) {
    table = lua_absindex(L, table);
    lua_pushlightuserdata(L, (void *)key);
    lua_insert(L, -2);
    lua_rawset(L, table);
}
#endif

#if LUA_VERSION_NUM < 503
#define lua_isinteger(L, at) ((void)(L), (void)(at), 0)

/* It says true in every coroutine. */
#define lua_isyieldable(L) (lua_pushthread(L) ? (lua_pop(L, 1), 0) : (lua_pop(L, 1), 1))

static inline void lua_geti(lua_State *L, int table, lua_Integer key) {
    table = lua_absindex(L, table);
    lua_pushinteger(L, key);
    lua_gettable(L, table);
}
#endif

/* Calls a function that may yield, on 5.2 and later. A C function returns what this returns. */
#if LUA_VERSION_NUM == 501
#define cobble_lua_tail_call(L, arguments) (lua_call(L, arguments, 1), 1)
#else
#if LUA_VERSION_NUM == 502
static inline int cobble_lua_resumed(lua_State *L) {
#else
static inline int cobble_lua_resumed(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
#endif
    (void)L;
    return 1;
}
#define cobble_lua_tail_call(L, arguments) (lua_callk(L, arguments, 1, 0, cobble_lua_resumed), 1)
#endif

/* Pushes the function of a Lua file that the build has made into an array of bytes. */
static inline void cobble_lua_load(lua_State *L, const unsigned char *source, size_t size,
                                   const char *name) {
    if (luaL_loadbuffer(L, (const char *)source, size, name) != 0)
        lua_error(L);
}

#endif
