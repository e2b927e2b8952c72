/* Sensors: making them, their settings, and removing them. Their user value is their entry. */
#include "values.h"

typedef struct sensor_record {
    cobble_sensor_settings settings;
    bool detail_mode;
    int hooks[3];
} sensor_record;

#define SETTING(member, codec) BIND_NAMED(#member, sensor_record, settings.member, codec)

/* The first four live in the entry, in its order. */
enum { NAME, FIRST_HOOK, ENTRY_FIELDS = FIRST_HOOK + 3 };
static const bind_field sensor_fields[] = {
    SETTING(name, string),
    BIND_NAMED("on_enter", sensor_record, hooks[COBBLE_ENTER], function),
    BIND_NAMED("on_step", sensor_record, hooks[COBBLE_STEP], function),
    BIND_NAMED("on_leave", sensor_record, hooks[COBBLE_LEAVE], function),
    BIND_FIELD(sensor_record, detail_mode, flag),
    SETTING(is_enabled, flag),
    SETTING(interval, whole),
    SETTING(phase, whole),
    SETTING(radius, number),
    SETTING(offset, point),
    SETTING(target_instances, live_bodies),
    SETTING(target_types, types),
    SETTING(exclude_myself, flag),
    SETTING(precise_collision_masks, flag),
    SETTING(order_instances, flag),
    SETTING(line_of_sight, sight),
    SETTING(direction, vector),
    SETTING(field_of_view, number),
    SETTING(leave_margin, number),
    SETTING(swept, flag),
    {0}};

const char *const bind_sensor_kinds[] = {"radar", "sensor", "collision_radar", NULL};

/* Asks the core for no more than the hooks will use, and notes for the step what they are. */
static void apply_hooks(sensor_record *record, cobble_sensor_kind kind) {
    uintptr_t wants = record->detail_mode ? BIND_WANTS_RECORD : 0;
    wants |= kind == COBBLE_SENSOR ? BIND_WANTS_OVERLAP : 0;
    for (int event = COBBLE_ENTER; event <= COBBLE_LEAVE; event++)
        wants |= record->hooks[event] ? 1U << event : 0;
    record->settings.step_events = record->hooks[COBBLE_STEP];
    record->settings.distances = record->detail_mode && (wants & BIND_ANY_HOOK);
    record->settings.user_data = (void *)wants;
}

/* Its hooks are only true or false. */
static sensor_record record_of(const cobble_sensor_state *state) {
    uintptr_t wants = (uintptr_t)state->settings.user_data;
    sensor_record record = {state->settings, wants & BIND_WANTS_RECORD, {0}};
    for (int event = COBBLE_ENTER; event <= COBBLE_LEAVE; event++)
        record.hooks[event] = (wants >> event) & 1;
    return record;
}

static void set_entry_item(lua_State *L, int entry, int slot, int value) {
    if (value)
        lua_pushvalue(L, value);
    else
        lua_pushnil(L);
    lua_rawseti(L, entry, slot);
}

/* Pops the entry, and makes it the sensor's. */
static void install_entry(const bind_call *call, int object, const bind_sensor *sensor) {
    lua_pushvalue(call->L, -1);
    lua_setuservalue(call->L, object);
    bind_store(call, BIND_ENTRY_AT, sensor->handle.index);
}

static int add_sensor(lua_State *L) {
    cobble_body owner;
    bind_call call = bind_enter_body(L, 2, &owner);
    cobble_sensor_kind kind = (cobble_sensor_kind)lua_tointeger(L, BIND_VARIANT);
    sensor_record record = {cobble_sensor_defaults(), true, {0}};
    bind_read_options(&call, 2, "the settings", sensor_fields, &record);
    apply_hooks(&record, kind);

    bind_sensor *sensor = lua_newuserdata(L, sizeof *sensor);
    *sensor = (bind_sensor){.world = call.world};
    bind_set_meta(L, BIND_SENSOR_META);
    int object = lua_gettop(L), entry = object + 1;
    lua_createtable(L, BIND_ENTRY_SIZE, 0);
    set_entry_item(L, entry, BIND_ENTRY_SENSOR, object);
    set_entry_item(L, entry, BIND_ENTRY_OWNER, 1);
    set_entry_item(L, entry, BIND_ENTRY_STATE, call.state);
    lua_pushstring(L, record.settings.name);
    lua_rawseti(L, entry, BIND_ENTRY_NAME);
    for (int event = COBBLE_ENTER; event <= COBBLE_LEAVE; event++)
        set_entry_item(L, entry, BIND_ENTRY_HOOKS + event, record.hooks[event]);

    bind_own_sensors(&call, owner.index);
    bind_check_self(L);
    bind_check(&call, cobble_sensor_add(call.core, owner, kind, &record.settings, &sensor->handle));
    sensor->alive = call.world->has_sensors = true;
    set_entry_item(L, entry + 1, (int)lua_rawlen(L, entry + 1) + 1, object);
    lua_pop(L, 1);
    install_entry(&call, object, sensor);
    bind_charge(L);
    return 1;
}

static bind_sensor *check_self(lua_State *L, int arguments) {
    lua_settop(L, arguments);
    return bind_check_object(L, 1, BIND_SENSOR_META, "self", "a sensor");
}

void bind_remember_sensor(bind_sensor *sensor) {
    cobble_sensor_settings *settings = &sensor->last.settings;
    cobble_sensor_get(sensor->world->core, sensor->handle, &sensor->last);
    settings->target_instance_count = settings->target_type_count = 0;
}

static void prepare_removal(const bind_call *call, bind_sensor *sensor) {
    bind_reserve(call, BIND_ENTRY_AT, sensor->handle.index);
    if (sensor->alive)
        bind_remember_sensor(sensor);
}

static void bury(const bind_call *call, bind_sensor *sensor) {
    sensor->alive = false;
    bind_bury(call, BIND_ENTRY_AT, sensor->handle.index, sensor->handle.generation);
}

/* False if the body owns no sensors. */
static bool each_sensor(const bind_call *call, cobble_body owner,
                        void (*visit)(const bind_call *, bind_sensor *)) {
    lua_State *L = call->L;
    bind_lookup(call, BIND_OWNED_AT, owner.index);
    bool any = lua_istable(L, -1);
    for (int i = BIND_FIRST_ITEM; any && i <= (int)lua_rawlen(L, -1); i++) {
        lua_rawgeti(L, -1, i);
        visit(call, lua_touserdata(L, -1));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return any;
}

void bind_prepare_sensors(const bind_call *call, cobble_body owner) {
    if (each_sensor(call, owner, prepare_removal))
        bind_reserve(call, BIND_OWNED_AT, owner.index);
}

void bind_bury_sensors(const bind_call *call, cobble_body owner) {
    if (each_sensor(call, owner, bury)) {
        lua_pushnil(call->L);
        bind_store(call, BIND_OWNED_AT, owner.index);
    }
}

/* Takes self out of the list on top of the stack. */
static void disown(lua_State *L) {
    int list = lua_gettop(L), last = (int)lua_rawlen(L, list);
    for (int i = last; i >= BIND_FIRST_ITEM; i--) {
        lua_rawgeti(L, list, i);
        bool found = lua_rawequal(L, -1, 1);
        lua_pop(L, 1);
        if (found) {
            lua_rawgeti(L, list, last);
            lua_rawseti(L, list, i);
            set_entry_item(L, list, last, 0);
            return;
        }
    }
}

static int remove_sensor(lua_State *L) {
    bind_sensor *self = check_self(L, 1);
    bind_call call;
    if (!self->alive || !bind_try_enter(L, self->world, &call))
        return 0;
    prepare_removal(&call, self);
    if (self->alive)
        bind_own_sensors(&call, self->last.owner.index);
    if (!self->alive) /* a finalizer came first */
        return 0;
    bind_check(&call, cobble_sensor_remove(call.core, self->handle));
    disown(L);
    bury(&call, self);
    bind_sweep_if_crowded(&call);
    return 0;
}

static int held(lua_State *L) {
    const bind_sensor *self = check_self(L, 1);
    bind_call call = bind_enter(L, self->world);
    cobble_body_list bodies = {0};
    if (self->alive)
        bind_check(&call, cobble_sensor_held(call.core, self->handle, &bodies));
    bind_push_bodies(&call, bodies);
    return 1;
}

static cobble_sensor_state get_state(const bind_call *call, const bind_sensor *sensor) {
    cobble_sensor_state state = sensor->last;
    if (sensor->alive)
        bind_check(call, cobble_sensor_get(call->core, sensor->handle, &state));
    return state;
}

static int push_entry_item(lua_State *L, int slot) {
    lua_getuservalue(L, 1);
    lua_rawgeti(L, -1, slot);
    return 1;
}

/* The fields that are not settings. */
enum { ALIVE, OWNER, KIND };
static const bind_field facts[] = {{.name = "alive"}, {.name = "owner"}, {.name = "kind"}, {0}};

static int get_field(lua_State *L) {
    const bind_sensor *self = check_self(L, 2);
    const bind_field *fact = bind_find_field(L, 2, facts);
    const bind_field *field = bind_find_field(L, 2, sensor_fields);
    bind_call call;
    if (!fact && !field)
        return 0;
    if (fact == &facts[ALIVE]) {
        lua_pushboolean(L, self->alive && bind_try_enter(L, self->world, &call));
        return 1;
    }
    if (fact == &facts[OWNER])
        return push_entry_item(L, BIND_ENTRY_OWNER);
    if (field && field - sensor_fields < ENTRY_FIELDS)
        return push_entry_item(L, BIND_ENTRY_NAME + (int)(field - sensor_fields));
    call = bind_enter(L, self->world);
    cobble_sensor_state state = get_state(&call, self);
    sensor_record record = record_of(&state);
    if (field)
        bind_push_field(&call, field, &record);
    else
        lua_pushstring(L, bind_sensor_kinds[state.kind]);
    return 1;
}

/* Pushes a copy of self's entry, with the value at that index, or nil, in one slot. */
static void push_changed_entry(lua_State *L, int changed_slot, int value) {
    lua_createtable(L, BIND_ENTRY_SIZE, 0);
    lua_getuservalue(L, 1);
    for (int slot = 1; slot <= BIND_ENTRY_SIZE; slot++) {
        lua_rawgeti(L, -1, slot);
        lua_rawseti(L, -3, slot);
    }
    lua_pop(L, 1);
    set_entry_item(L, lua_gettop(L), changed_slot, value);
}

static int set_field(lua_State *L) {
    const bind_sensor *self = check_self(L, 3);
    bind_call call = bind_enter(L, self->world);
    const bind_field *field = bind_find_field(L, 2, sensor_fields);
    if (!field && bind_find_field(L, 2, facts))
        bind_fail(L, "a sensor's %s cannot be assigned", lua_tostring(L, 2));
    if (!field)
        bind_fail_field(L, "sensor setting", 2, sensor_fields);
    sensor_record given = {.settings = cobble_sensor_defaults(), .detail_mode = true};
    if (!lua_isnil(L, 3) || field->codec == &bind_as_flag)
        bind_read_field(&call, 3, field, &given);
    int number = (int)(field - sensor_fields);
    if (number == NAME)
        lua_pushstring(L, given.settings.name);
    if (number < ENTRY_FIELDS) {
        bind_reserve(&call, BIND_ENTRY_AT, self->handle.index);
        push_changed_entry(L, BIND_ENTRY_NAME + number,
                           number == NAME ? lua_gettop(L) : given.hooks[number - FIRST_HOOK]);
    }

    /* Nothing allocates from here on, so the core's lists stay good. */
    if (!self->alive)
        bind_fail(L, "the sensor has been removed");
    cobble_sensor_state state = get_state(&call, self);
    sensor_record record = record_of(&state);
    bind_copy_field(field, &record, &given);
    apply_hooks(&record, state.kind);
    bind_check(&call, cobble_sensor_configure(call.core, self->handle, &record.settings));
    if (number < ENTRY_FIELDS)
        install_entry(&call, 1, self);
    return 0;
}

void bind_open_sensor(lua_State *L) {
    bind_register_variants(L, "body", add_sensor, bind_sensor_kinds);
    bind_register(L, "sensor", (luaL_Reg[]){{"remove", remove_sensor}, {"held", held}, {0}});
    bind_register(L, "sensor_meta",
                  (luaL_Reg[]){{"__index", get_field}, {"__newindex", set_field}, {0}});
}
