/* Bodies: plain tables, free for the game's own fields, that a weak table ties to the core. */
#include "values.h"

typedef struct body_record {
    cobble_body_state state;
    int mask;
    bool alive;
} body_record;

#define STATE(member, codec) BIND_NAMED(#member, body_record, state.member, codec)
#define SETTING(member, codec) BIND_NAMED(#member, body_record, state.settings.member, codec)
#define COLLIDER_FIELDS STATE(width, whole), STATE(height, whole), STATE(offset, point)

/* world:add takes the fields from FIRST_GIVEN on. */
enum { ALIVE, HAS_MASK, FIRST_GIVEN, X = FIRST_GIVEN, Y, WIDTH, HEIGHT, OFFSET, MASK };
static const bind_field body_fields[] = {BIND_FIELD(body_record, alive, flag),
                                         STATE(has_mask, flag),
                                         STATE(x, pixel),
                                         STATE(y, pixel),
                                         COLLIDER_FIELDS,
                                         BIND_FIELD(body_record, mask, table),
                                         SETTING(type, type),
                                         SETTING(layer, layer),
                                         SETTING(blocked_by, blockers),
                                         SETTING(one_way, side),
                                         SETTING(climb, whole),
                                         SETTING(snap, whole),
                                         SETTING(nudge, whole),
                                         SETTING(top_down, flag),
                                         {0}};

/* Pops the key. */
static bind_body *find_body(lua_State *L) {
    lua_rawget(L, BIND_BODIES);
    bind_body *body = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return body;
}

bind_body *bind_to_body(lua_State *L, int index) {
    lua_pushvalue(L, index);
    bind_body *body = find_body(L);
    return body || !lua_getmetatable(L, index) ? body : find_body(L); /* see host.h */
}

bind_body *bind_check_body(const bind_call *call, int index, const char *name) {
    bind_body *body = bind_to_body(call->L, index);
    if (!body)
        bind_fail_value(call->L, index, name, "a body");
    if (body->world != call->world)
        bind_fail(call->L, "%s: the body belongs to another world", name);
    return body;
}

static bind_body *check_self(lua_State *L) {
    bind_body *self = lua_gettop(L) ? bind_to_body(L, 1) : NULL;
    if (!self)
        bind_fail_value(L, 1, "self", "a body");
    return self;
}

bind_body *bind_check_self(lua_State *L) {
    bind_body *self = check_self(L);
    if (!self->alive)
        bind_fail(L, "the body has been removed");
    if (!self->world->core)
        bind_fail(L, "the world has been collected");
    return self;
}

bind_body *bind_new_body(const bind_call *call, int object) {
    lua_pushvalue(call->L, object);
    bind_body *body = lua_newuserdata(call->L, sizeof *body);
    *body = (bind_body){.world = call->world};
    lua_rawset(call->L, BIND_BODIES);
    return body;
}

static int add(lua_State *L) {
    bind_call call = bind_enter_world(L, 2);
    body_record given = {0};
    bind_read_options(&call, 2, "the settings", body_fields + FIRST_GIVEN, &given);
    const cobble_body_state *state = &given.state;
    cobble_body_def def = {state->x,      state->y, state->width,   state->height,
                           state->offset, NULL,     state->settings};
    if (given.mask)
        def.mask = bind_mask(L, given.mask, def.width, def.height);
    lua_newtable(L);
    lua_rawgeti(L, call.state, BIND_OWN_BODY_META);
    lua_setmetatable(L, -2);
    bind_body *body = bind_new_body(&call, lua_gettop(L));
    bind_check(&call, cobble_body_add(call.core, &def, &body->handle));
    body->alive = true;
    lua_pushvalue(L, -1);
    bind_store(&call, BIND_BODY_AT, body->handle.index);
    bind_charge(L);
    return 1;
}

static int remove_body(lua_State *L) {
    bind_body *self = check_self(L);
    bind_call call;
    if (!self->alive || !bind_try_enter(L, self->world, &call))
        return 0;
    bind_reserve(&call, BIND_BODY_AT, self->handle.index);
    bind_prepare_sensors(&call, self->handle);
    if (!self->alive) /* a finalizer came first */
        return 0;
    bind_check(&call, cobble_body_get(call.core, self->handle, &self->last));
    bind_check(&call, cobble_body_remove(call.core, self->handle));
    self->alive = false;
    bind_bury_sensors(&call, self->handle);
    bind_bury(&call, BIND_BODY_AT, self->handle.index, self->handle.generation);
    bind_sweep_if_crowded(&call);
    return 0;
}

static cobble_body_state get_state(const bind_call *call, const bind_body *body) {
    cobble_body_state state = body->last;
    if (body->alive)
        bind_check(call, cobble_body_get(call->core, body->handle, &state));
    return state;
}

static int get_position(lua_State *L) {
    const bind_body *self = check_self(L);
    cobble_point at = {self->last.x, self->last.y};
    if (self->alive)
        cobble_body_get_position(bind_check_self(L)->world->core, self->handle, &at);
    lua_pushinteger(L, at.x);
    lua_pushinteger(L, at.y);
    return 2;
}

static int set_position(lua_State *L) {
    const bind_body *self = bind_check_self(L);
    double x = bind_number(L, 2, "x"), y = bind_number(L, 3, "y");
    if (cobble_body_set_position(self->world->core, self->handle, x, y) != COBBLE_OK)
        bind_fail_core(L, self->world->core);
    return 0;
}

static int get_field(lua_State *L, lua_Integer number) {
    if (number == X || number == Y) {
        get_position(L);
        lua_pop(L, number == X);
        return 1;
    }
    const bind_body *self = check_self(L);
    bind_call call;
    if (number == ALIVE) {
        lua_pushboolean(L, self->alive && bind_try_enter(L, self->world, &call));
        return 1;
    }
    call = bind_enter(L, self->world);
    body_record record = {.state = get_state(&call, self)};
    if (number != MASK) {
        bind_push_field(&call, &body_fields[number], &record);
        return 1;
    }
    if (!self->alive || !record.state.has_mask)
        return 0;
    int32_t width = record.state.width, height = record.state.height;
    uint8_t *mask = lua_newuserdata(L, (size_t)width * (size_t)height);
    record.state = get_state(&call, self); /* a finalizer may have resized it */
    if (record.state.width != width || record.state.height != height)
        return 0;
    bind_check(&call, cobble_body_get_mask(call.core, self->handle, mask));
    bind_push_mask(L, mask, width, height);
    return 1;
}

/* __index. Its third upvalue gives each method by name, and each field's number. */
static int get_member(lua_State *L) {
    lua_rawget(L, BIND_VARIANT);
    return lua_type(L, 2) == LUA_TNUMBER ? get_field(L, lua_tointeger(L, 2)) : 1;
}

static bool try_collider(const bind_call *call, cobble_body body, const cobble_body_state *state) {
    cobble_box collider = {state->offset.x, state->offset.y, state->width, state->height};
    bool fits;
    bind_check(call, cobble_body_set_collider(call->core, body, collider, &fits));
    return fits;
}

/* The mask is at that index, or the index is 0. */
static void assign_mask(const bind_call *call, int index) {
    const bind_body *self = bind_check_self(call->L);
    cobble_body_state was = get_state(call, self);
    const uint8_t *mask = index ? bind_mask(call->L, index, was.width, was.height) : NULL;
    cobble_body_state now = get_state(call, bind_check_self(call->L));
    if (now.width != was.width || now.height != was.height)
        bind_fail(call->L, "the collider changed size while its mask was being set");
    bind_check(call, cobble_body_set_mask(call->core, self->handle, mask));
}

/* set_field(body, number, value): runtime.lua has turned the name into its number. */
static int set_field(lua_State *L) {
    cobble_body body;
    bind_call call = bind_enter_body(L, 3, &body);
    lua_Integer number = lua_tointeger(L, 2);
    const bind_field *field = &body_fields[number];
    if (number < FIRST_GIVEN)
        bind_fail(L, "a body's %s cannot be assigned", field->name);
    body_record record = {.state = get_state(&call, check_self(L))};
    bind_read_field(&call, 3, field, &record);
    const cobble_body_state *state = &record.state;
    if (number <= Y)
        bind_check(&call, cobble_body_set_position(call.core, body, state->x, state->y));
    else if (number == MASK)
        assign_mask(&call, record.mask);
    else if (number > MASK)
        bind_check(&call, cobble_body_configure(call.core, body, &state->settings));
    else if (!try_collider(&call, body, state))
        bind_fail(L, "the body does not fit with that %s; body:set_collider tries and tells",
                  field->name);
    return 0;
}

static int set_collider(lua_State *L) {
    static const bind_field fields[] = {COLLIDER_FIELDS, {0}};
    cobble_body body;
    bind_call call = bind_enter_body(L, 2, &body);
    body_record record = {.state = get_state(&call, check_self(L))};
    if (lua_isnil(L, 2))
        bind_fail_value(L, 2, "the collider", "a table");
    bind_read_options(&call, 2, "the collider", fields, &record);
    lua_pushboolean(L, try_collider(&call, body, &record.state));
    return 1;
}

static int unstick(lua_State *L) {
    cobble_body body;
    bind_call call = bind_enter_body(L, 2, &body);
    int32_t reach = lua_isnil(L, 2) ? 32 : bind_whole(L, 2, "max_distance");
    bool is_free;
    bind_check(&call, cobble_body_unstick(call.core, body, reach, &is_free));
    lua_pushboolean(L, is_free);
    return 1;
}

/* get_remainder and get_motion. */
static int get_pair(lua_State *L) {
    const bind_body *self = check_self(L);
    bind_call call = bind_enter(L, self->world);
    cobble_body_state state = get_state(&call, self);
    bool motion = lua_tointeger(L, BIND_VARIANT);
    bind_push_number(L, motion ? state.motion.x : state.remainder.x);
    bind_push_number(L, motion ? state.motion.y : state.remainder.y);
    return 2;
}

static int set_remainder(lua_State *L) {
    cobble_body body;
    bind_call call = bind_enter_body(L, 3, &body);
    double x = bind_number(L, 2, "x"), y = bind_number(L, 3, "y");
    bind_check(&call, cobble_body_set_remainder(call.core, body, x, y));
    return 0;
}

static int bodies(lua_State *L) {
    bind_call call = bind_enter_world(L, 1);
    cobble_body_list all;
    bind_check(&call, cobble_world_bodies(call.core, &all));
    bind_push_bodies(&call, all);
    return 1;
}

void bind_open_body(lua_State *L) {
    bind_register(L, "world", (luaL_Reg[]){{"add", add}, {"bodies", bodies}, {0}});
    bind_register(L, "body",
                  (luaL_Reg[]){{"remove", remove_body},
                               {"get_position", get_position},
                               {"set_position", set_position},
                               {"set_collider", set_collider},
                               {"set_remainder", set_remainder},
                               {"unstick", unstick},
                               {0}});
    bind_register_variants(L, "body", get_pair,
                           (const char *[]){"get_remainder", "get_motion", NULL});
    bind_register(L, "inner", (luaL_Reg[]){{"set_body_field", set_field}, {0}});
    lua_getfield(L, -1, "body");
    for (int number = 0; body_fields[number].name; number++) {
        lua_pushinteger(L, number);
        lua_setfield(L, -2, body_fields[number].name);
    }
    lua_pushvalue(L, BIND_BODIES);
    lua_pushvalue(L, BIND_SHARED);
    lua_pushvalue(L, -3);
    lua_pushcclosure(L, get_member, 3);
    lua_setfield(L, -3, "get_member");
    lua_pop(L, 1);
}
