/*
 * Finding the Lua object of a handle.
 *
 * A directory is a list of pages. Snapshots share pages with the world, so taking one costs the
 * same whatever the number of bodies. Each table is stamped with the epoch that made it, a snapshot
 * or a restore begins a new epoch, and a table of an older epoch is copied before it is changed.
 */
#include "binding.h"

enum { STAMP = 1, PAGE_SIZE = 32, FEW_GRAVES = 64 };

static int page_key(uint32_t index) {
    return BIND_FIRST_ITEM + (int)(index / PAGE_SIZE);
}

static int item_key(uint32_t index) {
    return BIND_FIRST_ITEM + (int)(index % PAGE_SIZE);
}

/* Exact as a double. Keys repeat only after a slot has been used 2^28 times. */
static lua_Number grave_key(enum bind_state_slot directory, uint32_t index, uint32_t generation) {
    return (generation % (1U << 29) + 1.0) * ((1 << 23) + 1) + index * 2 +
           (directory == BIND_ENTRY_AT);
}

static void push_stamped(const bind_call *call, int items) {
    lua_createtable(call->L, items + 1, 0);
    lua_pushnumber(call->L, call->world->epoch);
    lua_rawseti(call->L, -2, STAMP);
}

void bind_directories_create(const bind_call *call) {
    for (int directory = BIND_BODY_AT; directory <= BIND_GRAVES; directory++) {
        push_stamped(call, 0);
        lua_rawseti(call->L, call->state, directory);
    }
}

/* Pushes parent[key] as a table that no snapshot shares. `items` is how many it should fit. */
static void own(const bind_call *call, int parent, int key, int items) {
    lua_State *L = call->L;
    parent = lua_absindex(L, parent);
    lua_rawgeti(L, parent, key);
    if (lua_istable(L, -1)) {
        lua_rawgeti(L, -1, STAMP);
        bool ours = lua_tonumber(L, -1) == call->world->epoch;
        lua_pop(L, 1);
        if (ours)
            return;
        items = items ? items : (int)lua_rawlen(L, -1);
    }
    lua_pop(L, 1);
    lua_createtable(L, items + 1, 0);
    lua_rawgeti(L, parent, key); /* again, since a finalizer may have run */
    if (lua_istable(L, -1))
        bind_copy_table(L);
    lua_pop(L, 1);
    lua_pushnumber(L, call->world->epoch);
    lua_rawseti(L, -2, STAMP);
    lua_pushvalue(L, -1);
    lua_rawseti(L, parent, key);
}

/* Pushes the list of pages, and the page. */
static void own_page(const bind_call *call, enum bind_state_slot directory, uint32_t index) {
    lua_State *L = call->L;
    for (bool attached = false; !attached;) {
        own(call, call->state, (int)directory, 0);
        own(call, -1, page_key(index), PAGE_SIZE);
        lua_rawgeti(L, call->state, (int)directory);
        attached = lua_rawequal(L, -1, -3); /* unless a finalizer took a snapshot meanwhile */
        lua_pop(L, attached ? 1 : 3);
    }
}

void bind_reserve(const bind_call *call, enum bind_state_slot directory, uint32_t index) {
    own_page(call, directory, index);
    own(call, call->state, BIND_GRAVES, 0);
    lua_pop(call->L, 3);
}

void bind_store(const bind_call *call, enum bind_state_slot directory, uint32_t index) {
    own_page(call, directory, index);
    lua_pushvalue(call->L, -3);
    lua_rawseti(call->L, -2, item_key(index));
    lua_pop(call->L, 3);
}

void bind_own_sensors(const bind_call *call, uint32_t body_index) {
    own_page(call, BIND_OWNED_AT, body_index);
    own(call, -1, item_key(body_index), 0);
    lua_replace(call->L, -3);
    lua_pop(call->L, 1);
}

/* Pushes table[key], or nil if it is not a table. */
static void get_if_table(lua_State *L, int table, int key) {
    if (lua_istable(L, table))
        lua_rawgeti(L, table, key);
    else
        lua_pushnil(L);
}

void bind_lookup(const bind_call *call, enum bind_state_slot directory, uint32_t index) {
    lua_State *L = call->L;
    lua_rawgeti(L, call->state, (int)directory);
    lua_rawgeti(L, -1, page_key(index));
    get_if_table(L, -1, item_key(index));
    lua_replace(L, -3);
    lua_pop(L, 1);
}

static void push_grave(const bind_call *call, lua_Number key) {
    lua_rawgeti(call->L, call->state, BIND_GRAVES);
    lua_pushnumber(call->L, key);
    lua_rawget(call->L, -2);
    lua_replace(call->L, -2);
}

void bind_push_body(const bind_call *call, cobble_body body) {
    if (cobble_body_alive(call->core, body))
        bind_lookup(call, BIND_BODY_AT, body.index);
    else
        push_grave(call, grave_key(BIND_BODY_AT, body.index, body.generation));
}

void bind_push_entry(const bind_call *call, cobble_sensor sensor) {
    if (cobble_sensor_alive(call->core, sensor))
        bind_lookup(call, BIND_ENTRY_AT, sensor.index);
    else
        push_grave(call, grave_key(BIND_ENTRY_AT, sensor.index, sensor.generation));
}

void bind_bury(const bind_call *call, enum bind_state_slot directory, uint32_t index,
               uint32_t generation) {
    lua_State *L = call->L;
    if (call->world->has_sensors) {
        own(call, call->state, BIND_GRAVES, 0);
        lua_pushnumber(L, grave_key(directory, index, generation));
        bind_lookup(call, directory, index);
        lua_rawset(L, -3);
        lua_pop(L, 1);
        call->world->grave_count++;
    }
    lua_pushnil(L);
    bind_store(call, directory, index);
}

/* Copies one grave to the table on top of the stack. */
static void keep_grave(const bind_call *call, lua_Number key) {
    lua_pushnumber(call->L, key);
    push_grave(call, key);
    lua_rawset(call->L, -3);
}

static size_t count_departed(const bind_call *call, cobble_departed *departed) {
    if (cobble_world_departed(call->core, departed) != COBBLE_OK)
        return SIZE_MAX / 4; /* Out of memory: keep them all for now. */
    return departed->body_count + departed->sensor_count;
}

void bind_sweep(const bind_call *call) {
    bind_world *world = call->world;
    cobble_departed departed;
    if (world->grave_count == 0)
        return;
    if (world->grave_count > 2 * count_departed(call, &departed)) {
        push_stamped(call, 0);
        size_t count = count_departed(call, &departed); /* again, after the allocation */
        if (count < world->grave_count) {
            for (size_t i = 0; i < departed.body_count; i++)
                keep_grave(call, grave_key(BIND_BODY_AT, departed.bodies[i].index,
                                           departed.bodies[i].generation));
            for (size_t i = 0; i < departed.sensor_count; i++)
                keep_grave(call, grave_key(BIND_ENTRY_AT, departed.sensors[i].index,
                                           departed.sensors[i].generation));
            lua_pushvalue(call->L, -1);
            lua_rawseti(call->L, call->state, BIND_GRAVES);
            world->grave_count = count;
        }
        lua_pop(call->L, 1);
    }
    world->grave_limit = 2 * world->grave_count + FEW_GRAVES;
}

void bind_sweep_if_crowded(const bind_call *call) {
    if (call->world->grave_count > call->world->grave_limit)
        bind_sweep(call);
}

static void each_difference(const bind_call *call, int table, int other, int depth,
                            void (*visit)(const bind_call *)) {
    lua_State *L = call->L;
    if (lua_rawequal(L, table, other))
        return;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 2)) {
        int key = (int)lua_tointeger(L, -2), top = lua_gettop(L);
        get_if_table(L, other, key);
        if (key == STAMP || lua_rawequal(L, top, top + 1))
            continue;
        if (depth > 0) {
            each_difference(call, top, top + 1, depth - 1, visit);
        } else {
            lua_pushvalue(L, top);
            visit(call);
            lua_settop(L, top + 1);
        }
    }
}

void bind_each_difference(const bind_call *call, int directory, int other,
                          void (*visit)(const bind_call *)) {
    each_difference(call, directory, other, 1, visit);
}
