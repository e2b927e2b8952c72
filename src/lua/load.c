/* cobble.load and cobble.read_map. A baked level needs only the core; a map needs the importer. */
#include "importer.h"
#include "values.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* What C holds while Lua tables are made of it. If that fails, its finalizer frees it. */
typedef struct loaded {
    const bind_importer *importer;
    FILE *file;
    cobble_map *map;
    cobble_level *level;
} loaded;

typedef struct loading {
    cobble_import_options options;
    int read; /* the game's function, or 0 */
    bind_call call;
    const char *path;
    loaded *held;
    bool have_next; /* the importer's first request is for the file that we have just read */
    bind_guard guard;
    const char *wanted;
    cobble_bytes bytes;
    cobble_error *error;
} loading;

static void let_go(loaded *held) {
    if (held->file)
        fclose(held->file);
    if (held->map)
        held->importer->destroy(held->map);
    cobble_level_destroy(held->level);
    *held = (loaded){0};
}

static int collect(lua_State *L) {
    let_go(lua_touserdata(L, 1));
    return 0;
}

/* Calls the game's function, which is on top of the stack, and leaves the bytes there. */
static void call_read(const bind_call *call, void *data) {
    lua_State *L = call->L;
    loading *job = data;
    lua_pushstring(L, job->wanted);
    lua_call(L, 1, 2);
    job->bytes = (cobble_bytes){0};
    if (lua_type(L, -2) == LUA_TSTRING)
        job->bytes.data = lua_tolstring(L, -2, &job->bytes.size);
    else if (lua_toboolean(L, -2))
        bind_fail_value(L, -2, "the result of read", "a string or nil");
    else
        snprintf(job->error->message, sizeof job->error->message, "%s",
                 lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "cannot be read");
    lua_pop(L, 1);
    lua_rawseti(L, call->state, 1);
}

/* Here the call's state is a table that keeps the last file's bytes alive. */
static bool read_file(void *context, const char *path, cobble_bytes *bytes, cobble_error *error) {
    loading *job = context;
    cobble_error ignored;
    if (!job->have_next) {
        job->wanted = path;
        job->error = error ? error : &ignored;
        bind_guard_run(&job->guard, job->read, call_read, job);
    }
    job->have_next = false;
    *bytes = job->bytes;
    return !job->guard.failed && bytes->data;
}

/* Reads the whole file only if it begins as a baked level does. */
static void read_if_baked(loading *job) {
    lua_State *L = job->call.L;
    FILE *file = job->held->file = fopen(job->path, "rb");
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (bool more = file, first = true; more; first = false) {
        char *block = luaL_prepbuffer(&buffer);
        size_t size = fread(block, 1, LUAL_BUFFERSIZE, file);
        luaL_addsize(&buffer, size);
        more = size && (!first || cobble_level_is_baked(block, size));
    }
    if (!file || ferror(file))
        bind_fail(L, "%s: %s", job->path, strerror(errno));
    luaL_pushresult(&buffer);
    job->bytes.data = lua_tolstring(L, -1, &job->bytes.size);
    let_go(job->held);
}

static void read_first_file(loading *job) {
    cobble_error error;
    cobble_bytes bytes;
    if (!job->read) {
        read_if_baked(job);
        return;
    }
    job->guard = bind_guard_begin(&job->call);
    job->options.files = (cobble_files){.read = read_file, .context = job};
    job->have_next = read_file(job, job->path, &bytes, &error);
    bind_guard_end(&job->guard);
    if (!job->have_next)
        bind_fail(job->call.L, "%s: %s", job->path, error.message);
}

static void begin(lua_State *L, loading *job) {
    static const bind_field fields[] = {
        BIND_NAMED("solid", loading, options.solid, strings),
        BIND_NAMED("rules", loading, options.rules, strings),
        BIND_NAMED("level", loading, options.level, string),
        BIND_NAMED("neighbours", loading, options.neighbours, flag),
        BIND_NAMED("all_levels", loading, options.all_levels, flag),
        BIND_NAMED("walled", loading, options.world.walled, flag),
        BIND_NAMED("instruction_set", loading, options.world.instruction_set, instruction_set),
        BIND_FIELD(loading, read, function),
        {0}};
    lua_settop(L, 2);
    *job = (loading){.path = bind_string(L, 1, "path"), .call = {.L = L, .state = 3}};
    lua_createtable(L, 1, 0);
    bind_read_options(&job->call, 2, "options", fields, job);
    job->options.world.allocator = bind_allocator(L);
    job->held = lua_newuserdata(L, sizeof *job->held);
    *job->held = (loaded){0};
    bind_set_meta(L, BIND_LOADED_META);
    read_first_file(job);
}

static const bind_importer *require_importer(lua_State *L, const char *path) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "cobble.import");
    if (lua_pcall(L, 1, 1, 0) != 0)
        bind_fail(L, "%s is not a baked level, and the module that reads maps did not load: %s",
                  path, lua_tostring(L, -1));
    luaL_getmetatable(L, BIND_IMPORTER_NAME);
    if (!lua_isuserdata(L, -2) || !lua_getmetatable(L, -2) || !lua_rawequal(L, -1, -2))
        bind_fail(L, "the module cobble.import is not of version " COBBLE_VERSION);
    return lua_touserdata(L, -3);
}

static void check(loading *job, cobble_status status, const char *file, const cobble_error *error) {
    if (status != COBBLE_OK || job->guard.failed)
        let_go(job->held);
    bind_guard_end(&job->guard);
    if (status != COBBLE_OK)
        bind_fail(job->call.L, "%s%s%s", file, *file ? ": " : "", error->message);
}

static void read_map_file(loading *job) {
    cobble_error error;
    job->held->importer = require_importer(job->call.L, job->path);
    check(job, job->held->importer->read(job->path, &job->options, &job->held->map, &error), "",
          &error);
}

static int read_map(lua_State *L) {
    loading job;
    begin(L, &job);
    read_map_file(&job);
    bind_push_record(&job.call, bind_map_fields, job.held->map);
    let_go(job.held);
    return 1;
}

static int load(lua_State *L) {
    loading job;
    cobble_error error;
    begin(L, &job);
    loaded *held = job.held;
    if (cobble_level_is_baked(job.bytes.data, job.bytes.size)) {
        if (job.options.solid.count || job.options.rules.count || job.options.level)
            bind_fail(L,
                      "%s: a baked level takes no solid, rules or level; give them when baking it",
                      job.path);
        cobble_status status = cobble_level_load(job.bytes.data, job.bytes.size, &job.options.world,
                                                 &held->level, &error);
        check(&job, status, job.path, &error);
    } else {
        read_map_file(&job);
        check(&job, held->importer->build(held->map, &held->level, &error), "", &error);
    }
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bind_new_world(L).world->core = held->level->world;
    held->level->world = NULL;
    lua_pop(L, 1);
    bind_push_record(&job.call, bind_level_fields, held->level);
    let_go(held);
    bind_charge(L);
    return 2;
}

void bind_open_load(lua_State *L) {
    bind_register(L, "module", (luaL_Reg[]){{"load", load}, {"read_map", read_map}, {0}});
    bind_register(L, "loaded_meta", (luaL_Reg[]){{"__gc", collect}, {0}});
}
