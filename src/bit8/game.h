/* A running game, as the parts that serve its scripts see it. */
#ifndef BIT8_GAME_H
#define BIT8_GAME_H

#include "bit8.h"
#include "dialect.h"
#include "pool.h"

#include <lauxlib.h>
#include <lua.h>

typedef enum bit8_phase { BIT8_INIT, BIT8_UPDATE, BIT8_DRAW, BIT8_LOAD, BIT8_SENSE } bit8_phase;

/* What the world was last told of a node. */
typedef struct bit8_presence {
    cobble_body body;
    cobble_point at;   /* Where the node was, before motion that the body has yet to make. */
    uint64_t clear_of; /* The map_version in which the body is known to be in no wall, or 0. */
    bool moves_node;   /* The node has a collider that the core can hold. */
    bool present;      /* Not hidden away. */
    bool placed;       /* The body has yet to be put at `at`, which is not motion. */
    cobble_type type;
    const bit8_tile *tile; /* What its mask was made from. */
} bit8_presence;

/* A node while the game runs. Each int is a reference in Lua's registry. */
typedef struct bit8_actor {
    int callbacks[BIT8_DRAW + 1]; /* 0 for none. */
    int fields;                   /* What `self` reads. 0 with no script. */
    bool look_changed;            /* Its sprite or animation, in this update. */
    int counter;
    size_t frame;
    const bit8_animation *animation;
    bit8_node node;
    bit8_presence presence;
} bit8_actor;

struct bit8_game {
    bit8_screen screen;
    lua_State *lua;
    cobble_world *world;
    bit8_actor *actors;   /* One for each of the project's nodes. */
    bit8_actor **cameras; /* Ends with NULL. */
    uint64_t map_version; /* From 1. Each new solid cell adds one. */
    bit8_buttons held, pressed;
    const bit8_actor *running; /* NULL for the entry script. */
    bit8_phase phase;
    int lua_world; /* The world as the sensors' binding knows it. */
    bool has_sensors;
    cobble_body hook_owner;
    bit8_options options;
    size_t lua_bytes;
    bit8_pool pool;
    bool told_of_sandbox, exited;
    int exit_status;
    bit8_project project;
};

static inline bit8_game *bit8_game_of(lua_State *L) {
    return *(bit8_game **)lua_getextraspace(L);
}

/* globals.c */
void bit8_open_globals(lua_State *L);
/* BIT8's "int": a number or a numeric string, truncated toward zero. */
int64_t bit8_check_int(lua_State *L, int index);
void bit8_draw_in_world(bit8_game *game, const bit8_tile *tile, int64_t x, int64_t y);

/* actor.c */
void bit8_open_nodes(lua_State *L);
/* The actor of the method that is running. */
bit8_actor *bit8_check_self(lua_State *L);
bit8_key bit8_kind_of_key(const char *name, size_t length);
/* The key in a node's environment that leads to the table behind `self`. No script would use it. */
#define BIT8_FIELDS_KEY "the fields of self"
/* Pushes a script's private variables, then the environment that leads to them. */
void bit8_push_environment(lua_State *L, bit8_actor *actor);
const bit8_tile *bit8_current_tile(const bit8_actor *actor);
void bit8_animate(bit8_actor *actor);

/* sensing.c */
void bit8_open_sensing(lua_State *L);
/* Lets sensors take the table at that index for the node. They give back the first one. */
void bit8_bind(lua_State *L, const bit8_actor *actor, int index);
extern const luaL_Reg bit8_sensor_methods[];
void bit8_update_bodies(lua_State *L);
void bit8_step_sensors(lua_State *L);

/* bodies.c */
void bit8_add_body(lua_State *L, bit8_actor *actor);
void bit8_update_body(lua_State *L, bit8_actor *actor);
void bit8_note_placed(bit8_actor *actor);
/* As bit8_move, but faster. */
bool bit8_move_actor(lua_State *L, bit8_actor *actor, int64_t dx, int64_t dy);
/* Raises the world's error unless the status is COBBLE_OK. */
void bit8_check(lua_State *L, cobble_status status);

/* sandbox.c */
void bit8_open_libraries(lua_State *L);
/* BIT8_QUICK_SELF is the dialect with `self` as a constant, which a script cannot assign. */
typedef enum bit8_language { BIT8_PLAIN_LUA, BIT8_DIALECT, BIT8_QUICK_SELF } bit8_language;
/* Pushes a project's file as a function, or else a message, and returns Lua's status. */
int bit8_load_script(lua_State *L, const char *name, bit8_language language);

#endif
