/*
 * What the files of the `cobble` module share.
 *
 * Any Lua allocation may run a finalizer, which may call the module again. So no pointer into the
 * core's lists is kept across one: see bind_keep.
 */
#ifndef COBBLE_LUA_BINDING_H
#define COBBLE_LUA_BINDING_H

#include "cobble/cobble.h"
#include "compat.h"

/* Every C function of the module has these upvalues. */
#define BIND_BODIES lua_upvalueindex(1) /* body table -> bind_body, with weak keys */
#define BIND_SHARED lua_upvalueindex(2)
#define BIND_VARIANT lua_upvalueindex(3) /* which of several names was called */

enum bind_shared_slot {
    BIND_WORLDS = 1, /* address -> world, with weak values */
    BIND_MEMORY,
    BIND_WORLD_META,
    BIND_BODY_META,
    BIND_SENSOR_META,
    BIND_SNAPSHOT_META,
    BIND_LOADED_META
};

/* A world's state: the table that keeps alive all that belongs to the world. */
enum bind_state_slot {
    /* These four are the directories, which snapshots share: see directory.c. */
    BIND_BODY_AT = 1, /* body index -> body */
    BIND_ENTRY_AT,    /* sensor index -> entry */
    BIND_OWNED_AT,    /* body index -> list of its sensors */
    BIND_GRAVES,      /* handle -> a removed body or entry that an event may still name */
    BIND_WORLD,
    BIND_OWN_BODY_META,
    BIND_STEPPER, /* the thread that last began a step */
    BIND_SCRATCH
};

/* What Lua knows of a sensor. It never changes: a new hook makes a new entry. */
enum bind_entry_slot {
    BIND_ENTRY_SENSOR = 1,
    BIND_ENTRY_OWNER,
    BIND_ENTRY_STATE,
    BIND_ENTRY_NAME,
    BIND_ENTRY_HOOKS, /* and two more, by cobble_event_kind */
    BIND_ENTRY_SIZE = BIND_ENTRY_HOOKS + 2
};

/* A sensor's user data: a bit for each cobble_event_kind that has a hook, and these. */
enum { BIND_ANY_HOOK = 7, BIND_WANTS_RECORD = 8, BIND_WANTS_OVERLAP = 16 };

typedef struct bind_world {
    cobble_world *core; /* NULL once it is collected */
    bool borrowed, has_sensors;
    bool stepping;   /* a step began and did not end, perhaps because a hook raised an error */
    bool delivering; /* ...and no restore has ended its delivery */
    lua_Number epoch;
    size_t grave_count, grave_limit;
    cobble_body *hook_owner; /* a host's, or NULL */
} bind_world;

/* A restore lets the core give a handle out again, so only `alive` says whose it is. */
typedef struct bind_body {
    bind_world *world;
    cobble_body handle;
    bool alive;
    cobble_body_state last; /* for reading after it is removed */
} bind_body;

typedef struct bind_sensor {
    bind_world *world;
    cobble_sensor handle;
    bool alive;
    cobble_sensor_state last;
} bind_sensor;

/* One call from Lua. While its state is on the stack, the world cannot be collected. */
typedef struct bind_call {
    lua_State *L;
    bind_world *world;
    cobble_world *core;
    int state;
} bind_call;

/* errors.c */

/* Raises an error at the line of the game that made the call. The format is lua_pushfstring's. */
_Noreturn void bind_fail(lua_State *L, const char *format, ...);
/* "NAME must be WANTED, not ...", about the value at the index. */
_Noreturn void bind_fail_value(lua_State *L, int index, const char *name, const char *wanted);
/* "unknown WHAT ...", with the nearest of the names that name_at gives until it gives NULL. */
_Noreturn void bind_fail_unknown(lua_State *L, const char *what, int index,
                                 const char *(*name_at)(const void *names, int i),
                                 const void *names);
_Noreturn void bind_fail_core(lua_State *L, const cobble_world *core);

static inline void bind_check(const bind_call *call, cobble_status status) {
    if (status != COBBLE_OK)
        bind_fail_core(call->L, call->core);
}

/* A Lua function that the core calls back, where an error must wait until the core returns. */
typedef struct bind_guard {
    bind_call call;
    int trampoline;
    bool failed; /* and the error is on top of the stack */
} bind_guard;

bind_guard bind_guard_begin(const bind_call *call);
/* Runs `work` with the function on top of its stack, unless earlier work failed. */
void bind_guard_run(bind_guard *guard, int function, void (*work)(const bind_call *, void *),
                    void *data);
void bind_guard_end(const bind_guard *guard);

/* world.c */

/* Pushes a world that has no core yet, and then its state. */
bind_call bind_new_world(lua_State *L);
cobble_allocator bind_allocator(lua_State *L);
/* Tells the collector of the memory that the core has taken. Finalizers may run. */
void bind_charge(lua_State *L);
/* Whether the world can still be used. If so, it pushes the state. */
bool bind_try_enter(lua_State *L, bind_world *world, bind_call *call);
bind_call bind_enter(lua_State *L, bind_world *world);
/* For a method with that many arguments, self included. They push the state after them. */
bind_call bind_enter_world(lua_State *L, int arguments);
bind_call bind_enter_body(lua_State *L, int arguments, cobble_body *body);
/* The userdata at the index, which must have that metatable. */
void *bind_check_object(lua_State *L, int index, enum bind_shared_slot meta, const char *name,
                        const char *wanted);
void bind_set_meta(lua_State *L, enum bind_shared_slot meta);

/* directory.c */

void bind_directories_create(const bind_call *call);
/* Pushes what is at that index, or nil. */
void bind_lookup(const bind_call *call, enum bind_state_slot directory, uint32_t index);
/* Pops a value into the directory. After bind_reserve on that index, it runs no finalizer. */
void bind_store(const bind_call *call, enum bind_state_slot directory, uint32_t index);
void bind_reserve(const bind_call *call, enum bind_state_slot directory, uint32_t index);
/* Pushes the body's list of sensors, which may be changed. They start at BIND_FIRST_ITEM. */
void bind_own_sensors(const bind_call *call, uint32_t body_index);
enum { BIND_FIRST_ITEM = 2 };
/* Moves a removed body or sensor from its directory to the graves. Reserve it first. */
void bind_bury(const bind_call *call, enum bind_state_slot directory, uint32_t index,
               uint32_t generation);
/* Forgets the graves that no event can name, if that is worth its time. */
void bind_sweep(const bind_call *call);
/* For after a removal, since a game may remove many things between steps. */
void bind_sweep_if_crowded(const bind_call *call);
/* These push nil for a handle that has no object. */
void bind_push_body(const bind_call *call, cobble_body body);
void bind_push_entry(const bind_call *call, cobble_sensor sensor);
/* Calls `visit` with each value on top of the stack that one directory has and the other lacks. */
void bind_each_difference(const bind_call *call, int directory, int other,
                          void (*visit)(const bind_call *));

/* body.c */

/* NULL unless the value is a body. */
bind_body *bind_to_body(lua_State *L, int index);
/* It must be a body of the call's world, but may have been removed. */
bind_body *bind_check_body(const bind_call *call, int index, const char *name);
/* Self, which must be alive. Until the next Lua allocation, its world has a core. */
bind_body *bind_check_self(lua_State *L);
/* Makes the table at the index a body. Its handle is not set. */
bind_body *bind_new_body(const bind_call *call, int object);

/* sensor.c */

extern const char *const bind_sensor_kinds[];

/* For removing a body: the first reserves and records what the second needs after the removal. */
void bind_prepare_sensors(const bind_call *call, cobble_body owner);
void bind_bury_sensors(const bind_call *call, cobble_body owner);
void bind_remember_sensor(bind_sensor *sensor);

/* query.c */

cobble_cast_options bind_cast_options(const bind_call *call, int index);

/* lists.c */

typedef struct bind_kept {
    max_align_t room[64];
} bind_kept;

/* A copy of one of the core's lists, in `kept` or else in a userdata that it pushes. */
void *bind_keep(lua_State *L, bind_kept *kept, const void *items, size_t count, size_t item_size);
/* Copies the table on top of the stack into the one below it, and counts its items. */
size_t bind_copy_table(lua_State *L);
void bind_push_bodies(const bind_call *call, cobble_body_list bodies);
/* A table, or nil if nothing was hit. */
void bind_push_hit(const bind_call *call, const cobble_hit *hit);
void bind_push_hits(const bind_call *call, cobble_hit_list hits);
/* The body, the tile's id or "edge". */
void bind_push_what(const bind_call *call, const cobble_hit *hit);

/* Each subject adds its functions to the table of parts, which is on top of the stack. */

/* Adds them to one of its tables, with the upvalues. */
void bind_register(lua_State *L, const char *table, const luaL_Reg *functions);
/* Adds one function under several names, with BIND_VARIANT counting from 0. */
void bind_register_variants(lua_State *L, const char *table, lua_CFunction function,
                            const char *const *names);
/* Pushes the table of parts, making it on first use. */
void bind_push_parts(lua_State *L);

void bind_open_world(lua_State *L);
void bind_open_tiles(lua_State *L);
void bind_open_body(lua_State *L);
void bind_open_move(lua_State *L);
void bind_open_batch(lua_State *L);
void bind_open_query(lua_State *L);
void bind_open_sensor(lua_State *L);
void bind_open_step(lua_State *L);
void bind_open_snapshot(lua_State *L);
void bind_open_draw(lua_State *L);
void bind_open_level(lua_State *L);
void bind_open_load(lua_State *L);
void bind_open_native(lua_State *L);
void bind_open_host(lua_State *L);

#endif
