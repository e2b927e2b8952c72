/* Raising errors that say what to mend, and carrying errors past the core. */
#include "binding.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 63, MOST_LISTED = 24 };

void bind_fail(lua_State *L, const char *format, ...) {
    luaL_checkstack(L, 4, NULL);
    lua_Debug frame;
    int level = 1;
    while (lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame) &&
           (strcmp(frame.source, "=cobble") == 0 || strcmp(frame.what, "C") == 0 ||
            strcmp(frame.what, "tail") == 0))
        level++;
    luaL_where(L, level);
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, 2);
    lua_error(L);
    abort(); /* Lua does not declare that lua_error never returns. */
}

static const char *describe(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return "nil";
    case LUA_TBOOLEAN:
        return lua_toboolean(L, index) ? "true" : "false";
    case LUA_TNUMBER:
        if (lua_tonumber(L, index) != lua_tonumber(L, index))
            return "NaN";
        lua_pushvalue(L, index);
        return lua_tostring(L, -1);
    case LUA_TSTRING:
        return lua_pushfstring(L, "\"%s\"", lua_tostring(L, index));
    default:
        return lua_pushfstring(L, "a %s", luaL_typename(L, index));
    }
}

void bind_fail_value(lua_State *L, int index, const char *name, const char *wanted) {
    bind_fail(L, "%s must be %s, not %s%s", name, wanted, describe(L, index),
              strcmp(name, "self") == 0 ? "; call methods with a colon" : "");
}

void bind_fail_core(lua_State *L, const cobble_world *core) {
    cobble_error copy = {""};
    strncat(copy.message, cobble_world_error(core), sizeof copy.message - 1);
    bind_fail(L, "%s", copy.message);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* How many letters must be added, dropped, changed or swapped, whatever their case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    size_t a_length = least(strlen(a), LONGEST_WORD), b_length = least(strlen(b), LONGEST_WORD);
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

/* Lower is likelier. A slip of the fingers comes before a part of the name. */
static size_t unlikeness(const char *word, const char *name) {
    size_t distance = edit_distance(word, name), length = strlen(word);
    if (distance <= (length + 1) / 3)
        return distance;
    bool is_part = length > 2 ? strstr(name, word) != NULL : strncmp(name, word, length) == 0;
    return length && is_part ? LONGEST_WORD + distance : SIZE_MAX;
}

void bind_fail_unknown(lua_State *L, const char *what, int index,
                       const char *(*name_at)(const void *names, int i), const void *names) {
    const char *word = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
    const char *nearest = NULL, *name;
    size_t best = SIZE_MAX;
    int count = 0;
    for (; (name = name_at(names, count)); count++) {
        size_t score = unlikeness(word, name);
        if (score < best) {
            best = score;
            nearest = name;
        }
    }
    luaL_checkstack(L, MOST_LISTED + 8, NULL);
    const char *given = describe(L, index);
    if (nearest)
        bind_fail(L, "unknown %s %s; did you mean \"%s\"?", what, given, nearest);
    if (count == 0 || count > MOST_LISTED)
        bind_fail(L, "unknown %s %s", what, given);
    for (int i = 0; i < count; i++)
        lua_pushfstring(L, i ? ", %s" : "%s", name_at(names, i));
    lua_concat(L, count);
    bind_fail(L, "unknown %s %s; choose from: %s", what, given, lua_tostring(L, -1));
}

typedef struct guarded_work {
    bind_call call;
    void (*work)(const bind_call *, void *);
    void *data;
} guarded_work;

static int trampoline(lua_State *L) {
    guarded_work *job = lua_touserdata(L, 1);
    job->call.state = 2;
    job->work(&job->call, job->data);
    return 0;
}

bind_guard bind_guard_begin(const bind_call *call) {
    lua_State *L = call->L;
    luaL_checkstack(L, 8, NULL);
    lua_pushvalue(L, BIND_BODIES);
    lua_pushvalue(L, BIND_SHARED);
    lua_pushcclosure(L, trampoline, 2);
    return (bind_guard){*call, lua_gettop(L), false};
}

void bind_guard_run(bind_guard *guard, int function, void (*work)(const bind_call *, void *),
                    void *data) {
    lua_State *L = guard->call.L;
    guarded_work job = {guard->call, work, data};
    if (guard->failed)
        return;
    lua_pushvalue(L, guard->trampoline);
    lua_pushlightuserdata(L, &job);
    lua_pushvalue(L, guard->call.state);
    lua_pushvalue(L, function);
    guard->failed = lua_pcall(L, 3, 0, 0) != 0;
}

void bind_guard_end(const bind_guard *guard) {
    if (guard->failed)
        lua_error(guard->call.L);
}
