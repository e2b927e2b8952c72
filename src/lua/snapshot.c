/* Snapshots. The user value holds the world's directories as they were, and its state. */
#include "binding.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct snapshot {
    bind_world *world;
    cobble_snapshot *core; /* NULL once it is destroyed */
    size_t grave_count;
} snapshot;

enum { SAVED_STATE = BIND_GRAVES + 1 };

static snapshot *check_snapshot(const bind_call *call, int index) {
    snapshot *saved =
        bind_check_object(call->L, index, BIND_SNAPSHOT_META, "snapshot", "a snapshot");
    if (saved->world != call->world)
        bind_fail(call->L, "the snapshot belongs to another world");
    return saved;
}

/* After this both tables hold the same directories, so a new epoch begins. */
static void share_directories(const bind_call *call, int from, int to) {
    for (int directory = BIND_BODY_AT; directory <= BIND_GRAVES; directory++) {
        lua_rawgeti(call->L, from, directory);
        lua_rawseti(call->L, to, directory);
    }
    call->world->epoch++;
}

static int take_snapshot(lua_State *L) {
    bind_call call = bind_enter_world(L, 2);
    if (lua_isnil(L, 2)) {
        *(snapshot *)lua_newuserdata(L, sizeof(snapshot)) = (snapshot){.world = call.world};
        lua_createtable(L, SAVED_STATE, 0);
        lua_pushvalue(L, call.state);
        lua_rawseti(L, -2, SAVED_STATE);
        lua_setuservalue(L, -2);
        bind_set_meta(L, BIND_SNAPSHOT_META);
        lua_replace(L, 2);
    }
    snapshot *saved = check_snapshot(&call, 2);
    bind_check(&call, cobble_world_snapshot(call.core, &saved->core));
    saved->grave_count = call.world->grave_count;
    lua_getuservalue(L, 2);
    share_directories(&call, call.state, lua_gettop(L));
    bind_charge(L);
    lua_settop(L, 2);
    return 1;
}

/* What a restore does to each body or entry, on top of the stack, that it takes or brings back. */

static void remember_body(const bind_call *call) {
    bind_body *body = bind_to_body(call->L, -1);
    cobble_body_get(call->core, body->handle, &body->last);
}

static void end_body(const bind_call *call) {
    bind_to_body(call->L, -1)->alive = false;
}

static void revive_body(const bind_call *call) {
    bind_to_body(call->L, -1)->alive = true;
}

/* Pushes it too. */
static bind_sensor *entry_sensor(const bind_call *call) {
    lua_rawgeti(call->L, -1, BIND_ENTRY_SENSOR);
    return lua_touserdata(call->L, -1);
}

static void remember_sensor(const bind_call *call) {
    bind_remember_sensor(entry_sensor(call));
}

static void end_sensor(const bind_call *call) {
    entry_sensor(call)->alive = false;
}

static void revive_sensor(const bind_call *call) {
    entry_sensor(call)->alive = true;
    lua_insert(call->L, -2);
    lua_setuservalue(call->L, -2);
}

static int restore(lua_State *L) {
    enum { SAVED = 4, BODIES_NOW, BODIES_THEN, ENTRIES_NOW, ENTRIES_THEN };
    bind_call call = bind_enter_world(L, 2);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const snapshot *saved = check_snapshot(&call, 2);
    if (!saved->core)
        bind_fail(L, "the snapshot has been destroyed");
    lua_getuservalue(L, 2);
    for (int directory = BIND_BODY_AT; directory <= BIND_ENTRY_AT; directory++) {
        lua_rawgeti(L, call.state, directory);
        lua_rawgeti(L, SAVED, directory);
    }
    bind_each_difference(&call, BODIES_NOW, BODIES_THEN, remember_body);
    bind_each_difference(&call, ENTRIES_NOW, ENTRIES_THEN, remember_sensor);
    bind_check(&call, cobble_world_restore(call.core, saved->core));
    bind_each_difference(&call, BODIES_NOW, BODIES_THEN, end_body);
    bind_each_difference(&call, ENTRIES_NOW, ENTRIES_THEN, end_sensor);
    bind_each_difference(&call, BODIES_THEN, BODIES_NOW, revive_body);
    bind_each_difference(&call, ENTRIES_THEN, ENTRIES_NOW, revive_sensor);
    share_directories(&call, SAVED, call.state);
    call.world->grave_count = saved->grave_count;
    call.world->delivering = false;
    return 0;
}

static int destroy(lua_State *L) {
    snapshot *saved = bind_check_object(L, 1, BIND_SNAPSHOT_META, "self", "a snapshot");
    if (saved->world->core) /* or else the world has freed it */
        cobble_snapshot_destroy(saved->core);
    saved->core = NULL;
    lua_getuservalue(L, 1);
    for (int directory = BIND_BODY_AT; directory <= BIND_GRAVES; directory++) {
        lua_pushnil(L);
        lua_rawseti(L, -2, directory);
    }
    return 0;
}

/* As text, since the numbers of Lua 5.1 cannot hold 64 bits. */
static int hash(lua_State *L) {
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, cobble_world_hash(bind_enter_world(L, 1).core));
    lua_pushstring(L, text);
    return 1;
}

void bind_open_snapshot(lua_State *L) {
    bind_register(
        L, "world",
        (luaL_Reg[]){{"snapshot", take_snapshot}, {"restore", restore}, {"hash", hash}, {0}});
    bind_register(L, "snapshot", (luaL_Reg[]){{"destroy", destroy}, {0}});
    bind_register(L, "snapshot_meta", (luaL_Reg[]){{"__gc", destroy}, {0}});
}
