/*
 * Lua's libraries as a game gets them. Unless it is trusted, it can read the project's files and
 * use the standard streams, and touch nothing else on the machine.
 */
#include "game.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

/* Gives Lua the two texts in turn. */
static const char *read_piece(lua_State *L, void *context, size_t *size) {
    (void)L;
    bit8_text *piece = context;
    piece += piece->size == 0;
    *size = piece->size;
    piece->size = 0;
    return piece->bytes;
}

/* Gives what must come before the script, on its first line. */
static const char *quicken_self(bit8_text lua) {
    if (bit8_bypass_self(lua, bit8_kind_of_key))
        return "local self <const>, " BIT8_FIELDS " <const> = self, _ENV['" BIT8_FIELDS_KEY "'];";
    return "local self <const> = self;";
}

int bit8_load_script(lua_State *L, const char *name, bit8_language language) {
    const char *chunk_name = lua_pushfstring(L, "@%s", name);
    char path[BIT8_PATH_SIZE];
    bit8_text text;
    const char *problem = bit8_file_find(bit8_game_of(L)->project.root, name, path);
    if (!problem)
        problem = bit8_file_read(path, &text);
    if (!problem && language != BIT8_PLAIN_LUA) {
        bit8_text source = text;
        problem = bit8_rewrite(source, &text) ? NULL : "does not fit in memory";
        free(source.bytes);
    }
    int status = LUA_ERRFILE;
    if (problem) {
        lua_pushfstring(L, "the file \"%s\" %s", name, problem);
    } else {
        const char *prologue = language == BIT8_QUICK_SELF ? quicken_self(text) : "";
        bit8_text pieces[] = {{(char *)prologue, strlen(prologue)}, text};
        status = lua_load(L, read_piece, pieces, chunk_name, "t");
        free(text.bytes);
    }
    lua_remove(L, -2);
    return status;
}

/* Each guard is a closure over the function that it replaces, and that function's name. */
static int call_original(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* Fails as these functions do on a locked machine, so that a game that copes with that runs on. */
static int refuse(lua_State *L) {
    bit8_game *game = bit8_game_of(L);
    luaL_where(L, 1);
    const char *place = lua_tostring(L, -1);
    luaL_pushfail(L);
    const char *message =
        lua_pushfstring(L, "%s may not do that unless the game is run with --trusted",
                        lua_tostring(L, lua_upvalueindex(2)));
    if (!game->told_of_sandbox)
        (void)fprintf(stderr, "cobble: %s%s\n", place, message);
    game->told_of_sandbox = true;
    return 2;
}

static int find_nothing(lua_State *L) {
    luaL_pushfail(L);
    return 1;
}

/* Replaces the first argument with that file's path, or else pushes why not. */
static bool confine(lua_State *L) {
    char path[BIT8_PATH_SIZE];
    const char *name = luaL_checkstring(L, 1);
    const char *problem = bit8_file_find(bit8_game_of(L)->project.root, name, path);
    if (problem) {
        lua_pushfstring(L, "the file \"%s\" %s", name, problem);
        return false;
    }
    lua_pushstring(L, path);
    lua_replace(L, 1);
    return true;
}

static int fail_with_message(lua_State *L) {
    luaL_pushfail(L);
    lua_insert(L, -2);
    return 2;
}

static int guard_open(lua_State *L) {
    const char *mode = luaL_optstring(L, 2, "r");
    if (strcmp(mode, "r") != 0 && strcmp(mode, "rb") != 0)
        return refuse(L);
    return confine(L) ? call_original(L) : fail_with_message(L);
}

static int guard_input(lua_State *L) {
    return !lua_isstring(L, 1) || confine(L) ? call_original(L) : lua_error(L);
}

static int guard_output(lua_State *L) {
    if (!lua_isstring(L, 1))
        return call_original(L);
    refuse(L);
    return lua_error(L);
}

static int guard_load(lua_State *L) {
    if (lua_gettop(L) < 3)
        lua_settop(L, 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    return call_original(L);
}

static int guard_loadfile(lua_State *L) {
    bool has_environment = !lua_isnone(L, 3);
    if (bit8_load_script(L, luaL_checkstring(L, 1), BIT8_PLAIN_LUA) != LUA_OK)
        return fail_with_message(L);
    if (has_environment) {
        lua_pushvalue(L, 3);
        lua_setupvalue(L, -2, 1);
    }
    return 1;
}

static int finish_dofile(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
    return lua_gettop(L) - 1;
}

static int guard_dofile(lua_State *L) {
    lua_settop(L, 1);
    if (bit8_load_script(L, luaL_checkstring(L, 1), BIT8_PLAIN_LUA) != LUA_OK)
        return lua_error(L);
    lua_callk(L, 0, LUA_MULTRET, 0, finish_dofile);
    return finish_dofile(L, LUA_OK, 0);
}

/* Its upvalue is the table `package`, whose path a game may change. */
static int search_project(lua_State *L) {
    const char *module = luaL_gsub(L, luaL_checkstring(L, 1), ".", "/");
    lua_getfield(L, lua_upvalueindex(1), "path");
    const char *names = luaL_gsub(L, luaL_checkstring(L, -1), "?", module);
    for (const char *rest = names; *rest; rest += strspn(rest, ";")) {
        const char *name = lua_pushlstring(L, rest, strcspn(rest, ";"));
        char path[BIT8_PATH_SIZE];
        if (!bit8_file_find(bit8_game_of(L)->project.root, name, path)) {
            if (bit8_load_script(L, name, BIT8_PLAIN_LUA) != LUA_OK)
                return lua_error(L);
            lua_insert(L, -2);
            return 2;
        }
        rest += strlen(name);
        lua_pop(L, 1);
    }
    lua_pushfstring(L, "none of these is in the project: %s", names);
    return 1;
}

static void confine_require(lua_State *L) {
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_pushliteral(L, "?.lua;?/init.lua");
    lua_setfield(L, -2, "path");
    lua_pushliteral(L, "");
    lua_setfield(L, -2, "cpath");
    lua_getfield(L, -1, "searchers");
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, search_project, 1);
    lua_rawseti(L, -2, 2); /* The first is package.preload's, and the rest load C. */
    for (lua_Integer last = luaL_len(L, -1); last > 2; last--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, last);
    }
    lua_pop(L, 2);
}

static void keep_unwinding(lua_State *L, lua_Debug *event) {
    (void)event;
    luaL_error(L, "the game has exited");
}

/* Ends the game and not the process, so that a screenshot is still saved. No pcall can stop it. */
static int guard_exit(lua_State *L) {
    bit8_game *game = bit8_game_of(L);
    game->exit_status = lua_isboolean(L, 1) ? !lua_toboolean(L, 1) : (int)luaL_optinteger(L, 1, 0);
    game->exited = true;
    lua_sethook(game->lua, keep_unwinding, LUA_MASKCOUNT, 1);
    lua_sethook(L, keep_unwinding, LUA_MASKCOUNT, 1);
    keep_unwinding(L, NULL);
    return 0;
}

typedef struct guard {
    const char *library, *name;
    lua_CFunction function;
} guard;

static void install(lua_State *L, const guard *guard) {
    lua_getglobal(L, guard->library);
    lua_getfield(L, -1, guard->name);
    lua_pushfstring(L, "%s.%s", guard->library, guard->name);
    lua_pushcclosure(L, guard->function, 2);
    lua_setfield(L, -2, guard->name);
    lua_pop(L, 1);
}

static void confine_libraries(lua_State *L) {
    static const guard guards[] = {
        {"_G", "load", guard_load},       {"_G", "loadfile", guard_loadfile},
        {"_G", "dofile", guard_dofile},   {"io", "open", guard_open},
        {"io", "lines", guard_input},     {"io", "input", guard_input},
        {"io", "output", guard_output},   {"io", "popen", refuse},
        {"io", "tmpfile", refuse},        {"os", "execute", refuse},
        {"os", "remove", refuse},         {"os", "rename", refuse},
        {"os", "tmpname", refuse},        {"os", "setlocale", refuse},
        {"os", "getenv", find_nothing},   {"package", "loadlib", refuse},
        {"package", "searchpath", refuse}};
    for (size_t i = 0; i < sizeof guards / sizeof *guards; i++)
        install(L, &guards[i]);
    confine_require(L);
}

void bit8_open_libraries(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},          {LUA_LOADLIBNAME, luaopen_package},
        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string},   {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_MATHLIBNAME, luaopen_math},    {LUA_IOLIBNAME, luaopen_io},
        {LUA_OSLIBNAME, luaopen_os}};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    install(L, &(guard){"os", "exit", guard_exit});
    const bit8_options *options = &bit8_game_of(L)->options;
    if (options->repeatable && luaL_dostring(L, "math.randomseed(0)"))
        lua_error(L);
    if (!options->trusted)
        confine_libraries(L);
}
