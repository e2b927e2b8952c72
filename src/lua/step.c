/* The C half of world:step. The loop is in runtime.lua, so that hooks may yield and raise. */
#include "values.h"

/* How many calls of `step` on this world a thread is in. Both are on L's stack. */
static int count_steps(lua_State *L, lua_State *thread, int world, int step) {
    lua_Debug frame;
    int count = 0;
    if (lua_status(thread) != 0 || !lua_checkstack(thread, 2))
        return 0;
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        int top = lua_gettop(thread);
        lua_getinfo(thread, "f", &frame);
        if (lua_topointer(thread, -1) == lua_topointer(L, step) && lua_getlocal(thread, &frame, 1))
            count += lua_touserdata(thread, -1) == lua_touserdata(L, world);
        lua_settop(thread, top);
    }
    return count;
}

/* A step that never ended was either left by an error or a yield, or is calling us. */
static bool called_from_hook(const bind_call *call) {
    lua_rawgeti(call->L, call->state, BIND_STEPPER);
    lua_State *thread = lua_tothread(call->L, -1);
    return thread && count_steps(call->L, thread, 1, 2) > (thread == call->L);
}

/* begin_step(world, step) */
static int begin_step(lua_State *L) {
    bind_call call = bind_enter_world(L, 2);
    if (call.world->stepping && called_from_hook(&call))
        bind_fail(L, "world:step cannot be called from a hook");
    bind_check(&call, cobble_world_step(call.core, &(cobble_step_options){.wait = true}, NULL));
    call.world->stepping = call.world->delivering = true;
    lua_pushthread(L);
    lua_rawseti(L, call.state, BIND_STEPPER);
    bind_charge(L);
    lua_pushvalue(L, call.state);
    return 1;
}

static int end_step(const bind_call *call) {
    call->world->stepping = call->world->delivering = false;
    lua_pushnil(call->L);
    lua_rawseti(call->L, call->state, BIND_STEPPER);
    bind_sweep(call);
    return 0;
}

/* next_hook(world, state) gives the hook, the sensor, the other body and the distances wanted. */
static int next_hook(lua_State *L) {
    bind_world *world = lua_touserdata(L, 1);
    bind_call call = {L, world, world->core, 2};
    cobble_event event;
    cobble_event_details details;
    while (world->core && world->delivering &&
           cobble_world_next_event(call.core, &event, &details)) {
        uintptr_t wants = (uintptr_t)details.user_data;
        if (!(wants >> event.kind & 1))
            continue;
        bind_push_entry(&call, event.sensor);
        if (!lua_istable(L, -1)) { /* Lua ran out of memory while making the sensor */
            lua_pop(L, 1);
            continue;
        }
        if (world->hook_owner)
            *world->hook_owner = details.owner;
        lua_rawgeti(L, -1, BIND_ENTRY_HOOKS + (int)event.kind);
        lua_rawgeti(L, -2, BIND_ENTRY_SENSOR);
        bind_push_body(&call, event.other);
        if (!(wants & BIND_WANTS_RECORD))
            return 3;
        bind_push_number(L, details.distance_to_other);
        bind_push_number(L, details.distance_to_border);
        if (!(wants & BIND_WANTS_OVERLAP))
            return 5;
        bind_push_number(L, details.overlap_distance);
        return 6;
    }
    return bind_try_enter(L, world, &call) ? end_step(&call) : 0;
}

void bind_open_step(lua_State *L) {
    bind_register(L, "inner",
                  (luaL_Reg[]){{"begin_step", begin_step}, {"next_hook", next_hook}, {0}});
}
