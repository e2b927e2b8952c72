/* Worlds: their lifetime, their memory, and the names of their layers and types. */
#include "values.h"

#include <stdlib.h>

/* What the cores of one Lua state have taken, which its collector does not see. */
typedef struct memory {
    size_t bytes;
    size_t uncharged;   /* taken since the collector was last told */
    size_t after_sweep; /* the bytes after the last full collection that we asked for */
} memory;

enum { CHARGE_EVERY = 64 << 10, SLACK = 32 << 20 };

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    memory *used = context;
    void *resized = NULL;
    old_size = block ? old_size : 0;
    if (new_size == 0)
        free(block);
    else if (!(resized = realloc(block, new_size)))
        return NULL;
    used->bytes += new_size - old_size;
    used->uncharged += new_size > old_size ? new_size - old_size : 0;
    return resized;
}

static memory *get_memory(lua_State *L) {
    lua_rawgeti(L, BIND_SHARED, BIND_MEMORY);
    memory *used = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return used;
}

cobble_allocator bind_allocator(lua_State *L) {
    return (cobble_allocator){resize, get_memory(L)};
}

void bind_charge(lua_State *L) {
    enum { IS_RUNNING = 9 }; /* LuaJIT has this option; Lua 5.1 answers -1 */
    memory *used = get_memory(L);
    if (used->uncharged < CHARGE_EVERY || lua_gc(L, IS_RUNNING, 0) == 0)
        return;
    int kilobytes = used->uncharged < (1U << 30) ? (int)(used->uncharged >> 10) : 1 << 20;
    used->uncharged = 0;
    lua_gc(L, LUA_GCSTEP, kilobytes);
    /* In generational mode steps never reach old objects, however much of ours those hold. */
    size_t heap = (size_t)lua_gc(L, LUA_GCCOUNT, 0) << 10;
    if (used->bytes > 2 * (used->after_sweep + heap) + SLACK) {
        lua_gc(L, LUA_GCCOLLECT, 0);
        used->after_sweep = used->bytes;
    }
}

void bind_set_meta(lua_State *L, enum bind_shared_slot meta) {
    lua_rawgeti(L, BIND_SHARED, (int)meta);
    lua_setmetatable(L, -2);
}

void *bind_check_object(lua_State *L, int index, enum bind_shared_slot meta, const char *name,
                        const char *wanted) {
    void *object = lua_touserdata(L, index);
    if (!object || !lua_getmetatable(L, index))
        bind_fail_value(L, index, name, wanted);
    lua_rawgeti(L, BIND_SHARED, (int)meta);
    if (!lua_rawequal(L, -1, -2))
        bind_fail_value(L, index, name, wanted);
    lua_pop(L, 2);
    return object;
}

/* Each world's bodies have a metatable of their own, through which they keep it alive. */
static void push_body_meta(const bind_call *call) {
    lua_State *L = call->L;
    lua_createtable(L, 1, 4);
    lua_rawgeti(L, BIND_SHARED, BIND_BODY_META);
    bind_copy_table(L);
    lua_pop(L, 1);
    lua_pushvalue(L, call->state);
    lua_rawseti(L, -2, 1);
}

bind_call bind_new_world(lua_State *L) {
    bind_world *world = lua_newuserdata(L, sizeof *world);
    *world = (bind_world){0};
    bind_set_meta(L, BIND_WORLD_META);
    lua_createtable(L, BIND_SCRATCH, 0);
    bind_call call = {L, world, NULL, lua_gettop(L)};
    lua_pushvalue(L, call.state);
    lua_setuservalue(L, call.state - 1);
    lua_pushvalue(L, call.state - 1);
    lua_rawseti(L, call.state, BIND_WORLD);
    push_body_meta(&call);
    lua_rawseti(L, call.state, BIND_OWN_BODY_META);
    bind_directories_create(&call);
    lua_rawgeti(L, BIND_SHARED, BIND_WORLDS);
    lua_pushvalue(L, call.state - 1);
    lua_rawsetp(L, -2, world);
    lua_pop(L, 1);
    return call;
}

/* A finalizer can reach a world whose own finalizer is due, and might run in the middle of our
 * call. By then the world has left the weak table, so we refuse it. */
bool bind_try_enter(lua_State *L, bind_world *world, bind_call *call) {
    lua_rawgeti(L, BIND_SHARED, BIND_WORLDS);
    lua_rawgetp(L, -1, world);
    if (lua_isnil(L, -1) || !world->core)
        return false;
    lua_getuservalue(L, -1);
    lua_replace(L, -3);
    lua_pop(L, 1);
    *call = (bind_call){L, world, world->core, lua_gettop(L)};
    return true;
}

bind_call bind_enter(lua_State *L, bind_world *world) {
    bind_call call;
    if (!bind_try_enter(L, world, &call))
        bind_fail(L, "the world has been collected");
    return call;
}

bind_call bind_enter_world(lua_State *L, int arguments) {
    lua_settop(L, arguments);
    return bind_enter(L, bind_check_object(L, 1, BIND_WORLD_META, "self", "a world"));
}

bind_call bind_enter_body(lua_State *L, int arguments, cobble_body *body) {
    lua_settop(L, arguments);
    bind_body *self = bind_check_self(L);
    *body = self->handle;
    return bind_enter(L, self->world);
}

static const bind_field world_fields[] = {
    BIND_FIELD(cobble_world_def, columns, whole),
    BIND_FIELD(cobble_world_def, rows, whole),
    BIND_FIELD(cobble_world_def, tile_width, whole),
    BIND_FIELD(cobble_world_def, tile_height, whole),
    BIND_FIELD(cobble_world_def, origin, point),
    BIND_FIELD(cobble_world_def, walled, flag),
    BIND_FIELD(cobble_world_def, instruction_set, instruction_set),
    {0}};

static int new_world(lua_State *L) {
    enum { NOT_GIVEN = INT32_MIN, ANY_SIDE = 16 };
    lua_settop(L, 1);
    cobble_world_def def = {
        .tile_width = NOT_GIVEN, .tile_height = NOT_GIVEN, .allocator = bind_allocator(L)};
    bind_read_options(&(bind_call){.L = L}, 1, "the settings", world_fields, &def);
    int32_t *sides[] = {&def.tile_width, &def.tile_height};
    for (int i = 0; i < 2; i++) {
        if (*sides[i] == NOT_GIVEN && (def.columns || def.rows))
            bind_fail(L, "a world with a map needs tile_width and tile_height");
        if (*sides[i] == NOT_GIVEN)
            *sides[i] = ANY_SIDE;
    }
    bind_call call = bind_new_world(L);
    cobble_error error;
    if (cobble_world_create(&def, &call.world->core, &error) != COBBLE_OK)
        bind_fail(L, "%s", error.message);
    lua_pop(L, 1);
    bind_charge(L);
    return 1;
}

static int collect(lua_State *L) {
    bind_world *world = lua_touserdata(L, 1);
    if (!world->borrowed)
        cobble_world_destroy(world->core);
    world->core = NULL;
    return 0;
}

static int get_field(lua_State *L) {
    bind_call call = bind_enter_world(L, 2);
    const bind_field *field = bind_find_field(L, 2, world_fields);
    if (!field)
        return 0;
    bind_push_field(&call, field, cobble_world_get_def(call.core));
    return 1;
}

static int set_field(lua_State *L) {
    bind_fail(L, "a world's fields cannot be assigned");
}

static int instruction_sets(lua_State *L) {
    lua_newtable(L);
    for (int set = COBBLE_PLAIN_C, count = 0; set <= COBBLE_NEON; set++)
        if (cobble_instruction_set_available((cobble_instruction_set)set)) {
            lua_pushstring(L, cobble_instruction_set_name((cobble_instruction_set)set));
            lua_rawseti(L, -2, ++count);
        }
    return 1;
}

static int memory_in_use(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)get_memory(L)->bytes);
    return 1;
}

static int define_layer(lua_State *L) {
    bind_call call = bind_enter_world(L, 2);
    cobble_layers layer;
    bind_check(&call, cobble_layer_define(call.core, bind_string(L, 2, "name"), &layer));
    return 0;
}

static int layers(lua_State *L) {
    bind_call call = bind_enter_world(L, 1);
    bind_as_blockers.push(&call, &(cobble_layers){COBBLE_ALL_LAYERS});
    return 1;
}

static int define_type(lua_State *L) {
    bind_call call = bind_enter_world(L, 3);
    const char *name = bind_string(L, 2, "name");
    cobble_type parent, type;
    bind_as_type.read(&call, 3, "parent", &parent);
    bind_check(&call, cobble_type_define(call.core, name, parent, &type));
    return 0;
}

static int types(lua_State *L) {
    bind_call call = bind_enter_world(L, 1);
    lua_newtable(L);
    for (cobble_type type = 1; cobble_type_name(call.core, type); type++) {
        bind_as_type.push(&call, &type);
        lua_rawseti(L, -2, type);
    }
    return 1;
}

static int type_is(lua_State *L) {
    bind_call call = bind_enter_world(L, 3);
    cobble_type type, ancestor;
    bind_string(L, 3, "ancestor");
    bind_as_type.read(&call, 2, "type", &type);
    bind_as_type.read(&call, 3, "ancestor", &ancestor);
    lua_pushboolean(L, cobble_type_is(call.core, type, ancestor));
    return 1;
}

void bind_open_world(lua_State *L) {
    *(memory *)lua_newuserdata(L, sizeof(memory)) = (memory){0};
    lua_rawseti(L, BIND_SHARED, BIND_MEMORY);
    bind_register(L, "module",
                  (luaL_Reg[]){{"world", new_world},
                               {"instruction_sets", instruction_sets},
                               {"memory", memory_in_use},
                               {0}});
    bind_register(
        L, "world_meta",
        (luaL_Reg[]){{"__gc", collect}, {"__index", get_field}, {"__newindex", set_field}, {0}});
    bind_register(L, "world",
                  (luaL_Reg[]){{"define_layer", define_layer},
                               {"layers", layers},
                               {"define_type", define_type},
                               {"types", types},
                               {"type_is", type_is},
                               {0}});
}
