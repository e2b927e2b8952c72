/*
 * A node as scripts see it: `self`, the handles from node(), and its private environment.
 * `self` is an empty table, so that every write is checked. Reads go straight to a table of
 * fields, which keeps a copy of the node's position and so costs no call into C.
 */
#include "collision.h"
#include "game.h"

#include <string.h>

enum { TICKS_PER_SECOND = 30 };

typedef enum member { OTHER, X, Y, ENABLED, ID, NAME, TYPE, METHOD } member;
static const char *const member_names[] = {"", "x", "y", "enabled", "id", "name", "type"};

/* In the registry, keyed by these variables' addresses. */
static const char members_key, variables_metatable_key;

const bit8_tile *bit8_current_tile(const bit8_actor *actor) {
    if (actor->animation)
        return actor->animation->frames[actor->frame];
    return actor->node.sprite ? actor->node.sprite->still : NULL;
}

void bit8_animate(bit8_actor *actor) {
    const bit8_animation *animation = actor->animation;
    actor->counter += animation->fps;
    if (actor->counter < TICKS_PER_SECOND)
        return;
    actor->counter -= TICKS_PER_SECOND;
    if (actor->frame + 1 < animation->frame_count)
        actor->frame++;
    else if (animation->loops)
        actor->frame = 0;
}

/* Each closure here has its actor as its first upvalue. */
static bit8_actor *actor_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static void push_member(lua_State *L, const bit8_node *node, member which) {
    if (which == X || which == Y)
        lua_pushinteger(L, which == X ? node->x : node->y);
    else if (which == ENABLED)
        lua_pushboolean(L, node->enabled);
    else if (which == TYPE)
        lua_pushstring(L, node->is_camera ? "Camera" : "Node");
    else
        lua_pushstring(L, which == ID ? node->id : node->name);
}

/* The member's name is at the index `key`. */
static void copy_to_fields(lua_State *L, const bit8_actor *actor, int fields, int key,
                           member which) {
    lua_pushvalue(L, key);
    push_member(L, &actor->node, which);
    lua_rawset(L, fields);
}

/* For __index and __newindex, whose second upvalue is the table of members. */
static member member_of_key(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(2));
    member which = (member)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return which;
}

/* Assigns the third argument, by the rules of a handle. */
static int assign(lua_State *L, bit8_actor *actor, member which) {
    bit8_node *node = &actor->node;
    if (which == ENABLED) {
        node->enabled = lua_toboolean(L, 3);
    } else if (which == X || which == Y) {
        *(which == X ? &node->x : &node->y) = bit8_check_int(L, 3);
        bit8_note_placed(actor);
    } else {
        return luaL_error(L, "a node's %s cannot be assigned", lua_tostring(L, 2));
    }
    if (actor->fields) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, actor->fields);
        copy_to_fields(L, actor, lua_gettop(L), 2, which);
    }
    return 0;
}

static int self_newindex(lua_State *L) {
    bit8_actor *actor = actor_of(L);
    lua_settop(L, 3);
    member which = member_of_key(L);
    if (which == OTHER) {
        lua_rawset(L, lua_upvalueindex(3));
        return 0;
    }
    int is_whole = 0;
    if (lua_type(L, 3) == LUA_TNUMBER)
        lua_tointegerx(L, 3, &is_whole);
    if (which <= ENABLED && !(which == ENABLED ? lua_isboolean(L, 3) : is_whole))
        return luaL_error(L, "self.%s takes %s, not the %s %s", member_names[which],
                          which == ENABLED ? "a boolean" : "a whole number", luaL_typename(L, 3),
                          luaL_tolstring(L, 3, NULL));
    return assign(L, actor, which);
}

static member check_handle_member(lua_State *L) {
    member which = member_of_key(L);
    if (which == OTHER || which == METHOD)
        luaL_error(L, "a node handle has no \"%s\", only id, name, type, x, y and enabled",
                   luaL_tolstring(L, 2, NULL));
    return which;
}

static int handle_index(lua_State *L) {
    push_member(L, &actor_of(L)->node, check_handle_member(L));
    return 1;
}

static int handle_newindex(lua_State *L) {
    lua_settop(L, 3);
    return assign(L, actor_of(L), check_handle_member(L));
}

bit8_actor *bit8_check_self(lua_State *L) {
    if (lua_type(L, 1) != LUA_TTABLE)
        luaL_error(L, "call a node's method with a colon, as in self:move(1, 0)");
    return actor_of(L);
}

static int self_collide(lua_State *L) {
    const bit8_actor *actor = bit8_check_self(L);
    int64_t dx = bit8_check_int(L, 2), dy = bit8_check_int(L, 3);
    lua_pushboolean(L, bit8_collide(bit8_game_of(L)->world, &actor->node, dx, dy));
    return 1;
}

/* Its upvalues are the actor, its fields, "x" and "y". */
static int self_move(lua_State *L) {
    bit8_actor *actor = bit8_check_self(L);
    int64_t dx = bit8_check_int(L, 2), dy = bit8_check_int(L, 3);
    bool fits = bit8_move_actor(L, actor, dx, dy);
    if (dx)
        copy_to_fields(L, actor, lua_upvalueindex(2), lua_upvalueindex(3), X);
    if (dy)
        copy_to_fields(L, actor, lua_upvalueindex(2), lua_upvalueindex(4), Y);
    return fits ? 0 : luaL_error(L, "the move takes the node past 64 bits");
}

static void set_look(bit8_actor *actor, const bit8_sprite *sprite,
                     const bit8_animation *animation) {
    actor->node.sprite = sprite;
    actor->animation = animation;
    actor->frame = 0;
    actor->counter = 0;
    actor->look_changed = true;
}

static int self_sprite(lua_State *L) {
    bit8_actor *actor = bit8_check_self(L);
    const char *name = luaL_checkstring(L, 2);
    const bit8_sprite *sprite = bit8_find_sprite(&bit8_game_of(L)->project, name);
    if (!sprite)
        return luaL_error(L, "bit8.sprites.toml has no sprite \"%s\"", name);
    if (sprite != actor->node.sprite)
        set_look(actor, sprite, NULL);
    return 0;
}

static int self_play(lua_State *L) {
    bit8_actor *actor = bit8_check_self(L);
    const char *name = luaL_checkstring(L, 2);
    const bit8_sprite *sprite = actor->node.sprite;
    if (!sprite)
        return luaL_error(L, "the node has no sprite to play \"%s\"; call self:sprite first", name);
    if (actor->animation && strcmp(actor->animation->name, name) == 0)
        return 0;
    const bit8_animation *animation = bit8_find_animation(sprite, name);
    if (!animation)
        return luaL_error(L, "the sprite \"%s\" has no animation \"%s\"", sprite->name, name);
    set_look(actor, sprite, animation);
    return 0;
}

static int self_spr(lua_State *L) {
    const bit8_actor *actor = bit8_check_self(L);
    const bit8_tile *tile = bit8_current_tile(actor);
    if (tile)
        bit8_draw_in_world(bit8_game_of(L), tile, actor->node.x, actor->node.y);
    return 0;
}

static const luaL_Reg methods[] = {{"move", self_move},       {"spr", self_spr},
                                   {"collide", self_collide}, {"play", self_play},
                                   {"sprite", self_sprite},   {NULL, NULL}};

static bool is_named(const char *name, size_t length, const char *other) {
    return length == strlen(other) && memcmp(name, other, length) == 0;
}

bit8_key bit8_kind_of_key(const char *name, size_t length) {
    for (member which = X; which <= TYPE; which++)
        if (is_named(name, length, member_names[which]))
            return BIT8_PROPERTY_KEY;
    for (const luaL_Reg *method = methods; method->name; method++)
        if (is_named(name, length, method->name))
            return BIT8_METHOD_KEY;
    return BIT8_FREE_KEY;
}

/* Replaces the two values on top, __index and __newindex, with a metatable. */
static void make_metatable(lua_State *L) {
    lua_createtable(L, 0, 2);
    lua_insert(L, -3);
    lua_insert(L, -2);
    lua_setfield(L, -3, "__index");
    lua_setfield(L, -2, "__newindex");
}

/* Replaces the metatable on top with an empty table that has it. */
static void make_proxy(lua_State *L) {
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setmetatable(L, -2);
}

static void push_accessor_upvalues(lua_State *L, bit8_actor *actor) {
    lua_pushlightuserdata(L, actor);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &members_key);
}

static void add_members(lua_State *L, const bit8_node *node, member first, member last) {
    for (member which = first; which <= last; which++) {
        push_member(L, node, which);
        lua_setfield(L, -2, member_names[which]);
    }
}

/* Keys that go into a table first are found soonest. */
static void push_self(lua_State *L, bit8_actor *actor) {
    lua_createtable(L, 0, 16);
    int fields = lua_gettop(L);
    add_members(L, &actor->node, X, Y);
    lua_pushlightuserdata(L, actor);
    lua_pushvalue(L, fields);
    lua_pushstring(L, member_names[X]);
    lua_pushstring(L, member_names[Y]);
    luaL_setfuncs(L, methods, 4);
    add_members(L, &actor->node, ENABLED, TYPE);
    /* These are not members, so a game that keeps its own self.radar still can. */
    lua_pushlightuserdata(L, actor);
    luaL_setfuncs(L, bit8_sensor_methods, 1);
    lua_pushvalue(L, fields);
    actor->fields = luaL_ref(L, LUA_REGISTRYINDEX);
    push_accessor_upvalues(L, actor);
    lua_pushvalue(L, fields);
    lua_pushcclosure(L, self_newindex, 3);
    make_metatable(L);
    make_proxy(L);
    bit8_bind(L, actor, -1);
}

static int environment_newindex(lua_State *L) {
    lua_settop(L, 3);
    if (lua_rawequal(L, 2, lua_upvalueindex(2)))
        return luaL_error(L, "self cannot be assigned");
    lua_rawset(L, lua_upvalueindex(1));
    return 0;
}

void bit8_push_environment(lua_State *L, bit8_actor *actor) {
    lua_newtable(L);
    int variables = lua_gettop(L);
    push_self(L, actor);
    lua_setfield(L, variables, "self");
    lua_rawgeti(L, LUA_REGISTRYINDEX, actor->fields);
    lua_setfield(L, variables, BIT8_FIELDS_KEY);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &variables_metatable_key);
    lua_setmetatable(L, variables);
    lua_pushvalue(L, variables);
    lua_pushvalue(L, variables);
    lua_pushliteral(L, "self");
    lua_pushcclosure(L, environment_newindex, 2);
    make_metatable(L);
    make_proxy(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, variables, LUA_GNAME);
}

/* Its upvalue has the handles' metatables, by the nodes' names. */
static int api_node(lua_State *L) {
    luaL_checkstring(L, 1);
    lua_settop(L, 1);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
        make_proxy(L);
    return 1;
}

static void register_members(lua_State *L) {
    lua_newtable(L);
    for (member which = X; which <= TYPE; which++) {
        lua_pushinteger(L, which);
        lua_setfield(L, -2, member_names[which]);
    }
    for (const luaL_Reg *method = methods; method->name; method++) {
        lua_pushinteger(L, METHOD);
        lua_setfield(L, -2, method->name);
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, &members_key);
}

void bit8_open_nodes(lua_State *L) {
    bit8_game *game = bit8_game_of(L);
    register_members(L);
    lua_pushglobaltable(L);
    lua_pushnil(L);
    make_metatable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &variables_metatable_key);
    lua_newtable(L);
    for (size_t i = 0; i < game->project.node_count; i++) {
        bit8_actor *actor = &game->actors[i];
        push_accessor_upvalues(L, actor);
        lua_pushcclosure(L, handle_index, 2);
        push_accessor_upvalues(L, actor);
        lua_pushcclosure(L, handle_newindex, 2);
        make_metatable(L);
        /* Sensors give this one handle each time, and know the others by their metatable. */
        lua_pushvalue(L, -1);
        make_proxy(L);
        bit8_bind(L, actor, -1);
        lua_pop(L, 1);
        bit8_bind(L, actor, -1);
        lua_setfield(L, -2, actor->node.name);
    }
    lua_pushcclosure(L, api_node, 1);
    lua_setglobal(L, "node");
}
