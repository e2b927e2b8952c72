/* The order in which scripts run, and how their errors are reported. */
#include "game.h"

#include "collision.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNTRUSTED_BYTES = 512 << 20 };

static const char *const phase_names[] = {"init", "update", "draw", "load", "a sensor's hook"};

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
    bit8_game *game = context;
    size_t total = game->lua_bytes - (block ? old_size : 0) + new_size;
    if (total > MAX_UNTRUSTED_BYTES && !game->options.trusted)
        return NULL;
    void *resized = bit8_pool_resize(&game->pool, block, old_size, new_size);
    if (resized || new_size == 0)
        game->lua_bytes = total;
    return resized;
}

/* Whether the message starts with a place, such as "frog.b8:12:". */
static bool names_a_line(const char *message) {
    const char *colon = strchr(message, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    return digits > 0 && colon[digits + 1] == ':';
}

/* Gives every error a file and a line, even one raised with a table or at level 0. */
static int locate_error(lua_State *L) {
    const char *message = luaL_tolstring(L, 1, NULL);
    lua_Debug frame;
    for (int level = 1; !names_a_line(message) && lua_getstack(L, level, &frame); level++) {
        if (lua_getinfo(L, "Sl", &frame) && frame.currentline > 0) {
            lua_pushfstring(L, "%s:%d: %s", frame.short_src, frame.currentline, message);
            break;
        }
    }
    return 1;
}

static void describe_failure(const bit8_game *game, const char *cause, cobble_error *error) {
    const bit8_actor *actor = game->running;
    for (size_t i = 0; game->phase == BIT8_SENSE && i < game->project.node_count; i++) {
        cobble_body body = game->actors[i].presence.body;
        if (memcmp(&body, &game->hook_owner, sizeof body) == 0)
            actor = &game->actors[i];
    }
    const char *phase = phase_names[game->phase];
    if (actor)
        (void)snprintf(error->message, sizeof error->message, "node %s \"%s\" (%s), in %s: %s",
                       actor->node.id, actor->node.name, actor->node.script, phase, cause);
    else
        (void)snprintf(error->message, sizeof error->message, "%s, in %s: %s",
                       game->project.entry_script, phase, cause);
}

/* All Lua runs under this, so that one protected call serves every node. */
static bool protect(bit8_game *game, lua_CFunction job, cobble_error *error) {
    if (game->exited)
        return true;
    lua_State *L = game->lua;
    lua_settop(L, 0);
    lua_pushcfunction(L, locate_error);
    lua_pushcfunction(L, job);
    int status = lua_pcall(L, 0, 0, 1);
    if (status == LUA_OK || game->exited)
        return true;
    bool capped = status == LUA_ERRMEM && !game->options.trusted;
    describe_failure(game, capped ? "scripts are over the limit of 512 MiB" : lua_tostring(L, -1),
                     error);
    return false;
}

/* Leaves the value on the stack only if it is a function. */
static bool is_callback(lua_State *L, bit8_phase phase) {
    if (lua_isfunction(L, -1))
        return true;
    if (!lua_isnil(L, -1))
        luaL_error(L, "%s must be a function, not a %s", phase_names[phase], luaL_typename(L, -1));
    lua_pop(L, 1);
    return false;
}

static void run_phase(lua_State *L, bit8_phase phase) {
    bit8_game *game = bit8_game_of(L);
    game->phase = phase;
    game->running = NULL;
    lua_getglobal(L, phase_names[phase]);
    if (is_callback(L, phase))
        lua_call(L, 0, 0);
    for (size_t i = 0; i < game->project.node_count; i++) {
        bit8_actor *actor = &game->actors[i];
        if (!actor->node.enabled && phase != BIT8_INIT)
            continue;
        game->running = actor;
        actor->look_changed = false;
        if (actor->callbacks[phase]) {
            lua_rawgeti(L, LUA_REGISTRYINDEX, actor->callbacks[phase]);
            lua_call(L, 0, 0);
        }
        if (phase == BIT8_UPDATE && actor->animation && !actor->look_changed)
            bit8_animate(actor);
    }
    game->running = NULL;
}

static void push_script(lua_State *L, const char *name) {
    if (bit8_load_script(L, name, BIT8_DIALECT) != LUA_OK)
        lua_error(L);
}

/* A script that assigns to `self` must fail only if it gets there. */
static void push_node_script(lua_State *L, const char *name) {
    if (bit8_load_script(L, name, BIT8_QUICK_SELF) == LUA_OK)
        return;
    lua_pop(L, 1);
    push_script(L, name);
}

/* Nodes that share a script share its compiled code, which is kept in the table at `compiled`. */
static void run_node_script(lua_State *L, bit8_actor *actor, int compiled) {
    int top = lua_gettop(L), variables = top + 1, environment = top + 2, script = top + 3;
    bit8_push_environment(L, actor);
    if (lua_getfield(L, compiled, actor->node.script) == LUA_TNIL) {
        lua_pop(L, 1);
        push_node_script(L, actor->node.script);
        lua_pushvalue(L, script);
        lua_setfield(L, compiled, actor->node.script);
    }
    /* An empty chunk lends a new _ENV, so the functions of earlier nodes keep theirs. */
    if (luaL_loadstring(L, "") != LUA_OK)
        lua_error(L);
    lua_upvaluejoin(L, script, 1, -1, 1);
    lua_copy(L, environment, -1);
    lua_setupvalue(L, script, 1);
    lua_call(L, 0, 0);
    for (bit8_phase phase = BIT8_INIT; phase <= BIT8_DRAW; phase++) {
        lua_pushstring(L, phase_names[phase]);
        lua_rawget(L, variables);
        if (is_callback(L, phase))
            actor->callbacks[phase] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    lua_settop(L, top);
}

static int start(lua_State *L) {
    bit8_game *game = bit8_game_of(L);
    game->phase = BIT8_LOAD;
    bit8_open_libraries(L);
    bit8_open_globals(L);
    bit8_open_sensing(L);
    bit8_open_nodes(L);
    push_script(L, game->project.entry_script);
    lua_call(L, 0, 0);
    lua_newtable(L);
    for (size_t i = 0; i < game->project.node_count; i++) {
        game->running = &game->actors[i];
        if (game->actors[i].node.script)
            run_node_script(L, &game->actors[i], lua_gettop(L));
    }
    run_phase(L, BIT8_INIT);
    return 0;
}

static bool create_actors(bit8_game *game) {
    size_t count = game->project.node_count, cameras = 0;
    game->actors = calloc(count + 1, sizeof *game->actors);
    game->cameras = calloc(count + 1, sizeof(bit8_actor *));
    if (!game->actors || !game->cameras)
        return false;
    for (size_t i = 0; i < count; i++) {
        game->actors[i].node = game->project.nodes[i];
        if (game->actors[i].node.is_camera)
            game->cameras[cameras++] = &game->actors[i];
    }
    return true;
}

bit8_game *bit8_game_start(const char *folder, bit8_options options, cobble_error *error) {
    (void)snprintf(error->message, sizeof error->message, "out of memory");
    bit8_game *game = calloc(1, sizeof *game);
    if (game && bit8_project_load(folder, (bit8_watcher){0}, &game->project, error) &&
        create_actors(game)) {
        game->options = options;
        game->map_version = 1;
        game->world = bit8_world_create(&game->project, false, error);
        game->lua = game->world ? lua_newstate(allocate, game) : NULL;
    }
    if (game && game->lua) {
        *(bit8_game **)lua_getextraspace(game->lua) = game;
        if (protect(game, start, error))
            return game;
    }
    bit8_game_destroy(game);
    return NULL;
}

void bit8_game_destroy(bit8_game *game) {
    if (!game)
        return;
    if (game->lua)
        lua_close(game->lua);
    bit8_pool_free(&game->pool);
    cobble_world_destroy(game->world);
    free(game->actors);
    free(game->cameras);
    bit8_project_free(&game->project);
    free(game);
}

static int tick(lua_State *L) {
    run_phase(L, BIT8_UPDATE);
    bit8_step_sensors(L);
    return 0;
}

bool bit8_game_tick(bit8_game *game, bit8_buttons held, bit8_buttons pressed, cobble_error *error) {
    game->held = held;
    game->pressed = pressed;
    bool succeeded = protect(game, tick, error);
    game->pressed = 0;
    return succeeded;
}

static int draw(lua_State *L) {
    run_phase(L, BIT8_DRAW);
    return 0;
}

bool bit8_game_draw(bit8_game *game, cobble_error *error) {
    return protect(game, draw, error);
}

static int update_bodies(lua_State *L) {
    bit8_update_bodies(L);
    return 0;
}

bool bit8_game_draw_collision(bit8_game *game, const cobble_pen *pen, cobble_error *error) {
    if (!protect(game, update_bodies, error))
        return false;
    cobble_box view = bit8_game_view(game);
    if (cobble_world_draw(game->world, pen, &view) == COBBLE_OK)
        return true;
    describe_failure(game, cobble_world_error(game->world), error);
    return false;
}

bool bit8_game_exited(const bit8_game *game, int *status) {
    *status = game->exit_status;
    return game->exited;
}

const bit8_screen *bit8_game_screen(const bit8_game *game) {
    return &game->screen;
}
