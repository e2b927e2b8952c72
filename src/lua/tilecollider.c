/* require "tilecollider": the interface of Tile Collider 3.1, over the resolver. */
#include "cobble/resolver.h"
#include "compat.h"

#include <math.h>

static const unsigned char walk_source[] = {
#include "walk.lua.inc"
};

/* A method's stack. The first five are its arguments. */
enum { SELF = 1, X, Y, WIDTH, HEIGHT, TILE_WIDTH, TILE_HEIGHT, START_ZERO, GET_TILE };
enum { TILE = GET_TILE + 1, COLLIDES, HEIGHTS };

/* A method's upvalues, which it also shares with the helpers of walk.lua. */
#define SIDE lua_upvalueindex(1)
#define SIDE_NAME lua_upvalueindex(2)
#define WALK lua_upvalueindex(3)

typedef struct call {
    lua_State *L;
    cobble_resolver resolver;
    cobble_resolver_box box;
    cobble_side side;
    int origin; /* the number of the first column and row */
    cobble_resolver_tile tile;
    /* The greatest height of this tile, and of all that collided. On 5.3 and later, their kind
     * decides whether the result is an integer. */
    struct {
        double height;
        bool integer;
    } peak, highest;
} call;

static bool is_vertical(cobble_side side) {
    return side == COBBLE_TOP || side == COBBLE_BOTTOM;
}

static double check_number(lua_State *L, int index, const char *name) {
    int is_number;
    double number = lua_tonumberx(L, index, &is_number);
    if (!is_number)
        luaL_error(L, "%s must be a number, not %s", name, luaL_typename(L, index));
    return number;
}

/* Checks a method's arguments, and leaves the stack at TILE_HEIGHT. */
static void read_arguments(lua_State *L, cobble_resolver *resolver, cobble_resolver_box *box) {
    lua_settop(L, HEIGHT);
    int self = lua_type(L, SELF);
    if (self != LUA_TTABLE && self != LUA_TUSERDATA)
        luaL_argerror(L, SELF, "handler expected; call it with a colon");
    *box =
        (cobble_resolver_box){check_number(L, X, "x"), check_number(L, Y, "y"),
                              check_number(L, WIDTH, "width"), check_number(L, HEIGHT, "height")};
    lua_getfield(L, SELF, "tileWidth");
    lua_getfield(L, SELF, "tileHeight");
    resolver->tile_width = check_number(L, TILE_WIDTH, "the tile width");
    resolver->tile_height = check_number(L, TILE_HEIGHT, "the tile height");
}

/* The height at an index, counted from 1, of the heightmap at that place on the stack. */
static double check_height(lua_State *L, int heights, int index, int needed, bool *integer) {
    int is_number;
    lua_geti(L, heights, index);
    double height = lua_tonumberx(L, -1, &is_number);
    if (!is_number && lua_isnil(L, -1))
        luaL_error(L, "a heightmap is too short: it needs %d heights, and number %d is missing",
                   needed, index);
    if (!is_number || !isfinite(height))
        luaL_error(L, "number %d of a heightmap must be a finite number, not %s", index,
                   is_number ? lua_tostring(L, -1) : luaL_typename(L, -1));
    *integer = lua_isinteger(L, -1);
    lua_pop(L, 1);
    return height;
}

/* As Lua's own arithmetic on the same numbers would, gives an integer if they all were. */
static void push_stop(lua_State *L, cobble_side side, double stop, int tile_side, int box_size,
                      bool integer_height) {
    bool uses_size = side == COBBLE_RIGHT || side == COBBLE_BOTTOM;
    if (integer_height && lua_isinteger(L, tile_side) &&
        (!uses_size || lua_isinteger(L, box_size)) && fabs(stop) < 0x1p62)
        lua_pushinteger(L, (lua_Integer)stop);
    else
        lua_pushnumber(L, stop);
}

/* Replaces the table of heightmaps on top of the stack with the tile's, or with a false value. */
static void find_heights(lua_State *L, cobble_side side) {
    lua_pushvalue(L, TILE);
    lua_gettable(L, -2);
    if (lua_toboolean(L, -1)) {
        lua_getfield(L, -1, is_vertical(side) ? "vertical" : "horizontal");
        lua_replace(L, -2);
    }
    lua_replace(L, -2);
}

static const cobble_resolver_tile *get_tile(void *context, int32_t column, int32_t row) {
    call *c = context;
    lua_State *L = c->L;
    lua_settop(L, GET_TILE);
    lua_pushvalue(L, GET_TILE);
    lua_pushinteger(L, column + c->origin);
    lua_pushinteger(L, row + c->origin);
    lua_call(L, 2, 1);
    if (!lua_toboolean(L, TILE))
        return NULL;
    lua_getfield(L, SELF, "isResolvable");
    lua_getfield(L, SELF, "heightmaps");
    find_heights(L, c->side);
    double sides[] = {c->resolver.tile_width, c->resolver.tile_height};
    bool vertical = is_vertical(c->side);
    size_t count = 0;
    if (lua_toboolean(L, HEIGHTS)) {
        int needed = (int)ceil(sides[!vertical]);
        check_height(L, HEIGHTS, needed, needed, &c->peak.integer);
        count = (size_t)needed;
    }
    c->tile.vertical.count = c->tile.horizontal.count = count;
    c->peak.height = count ? -INFINITY : sides[vertical];
    c->peak.integer = true;
    return &c->tile;
}

static double get_height(void *context, int32_t index) {
    call *c = context;
    bool integer;
    double height = check_height(c->L, HEIGHTS, index + 1, (int)c->tile.vertical.count, &integer);
    if (height > c->peak.height) {
        c->peak.height = height;
        c->peak.integer = integer;
    }
    return height;
}

static bool collides(void *context, cobble_side side, const cobble_resolver_tile *tile,
                     int32_t column, int32_t row) {
    (void)side;
    (void)tile;
    call *c = context;
    lua_State *L = c->L;
    lua_pushvalue(L, COLLIDES);
    lua_pushvalue(L, SIDE_NAME);
    lua_pushvalue(L, TILE);
    lua_pushinteger(L, column + c->origin);
    lua_pushinteger(L, row + c->origin);
    lua_call(L, 4, 1);
    bool blocks = lua_toboolean(L, -1);
    if (blocks && c->peak.height > c->highest.height)
        c->highest = c->peak;
    return blocks;
}

/* handler:leftResolve(x, y, w, h) and the rest. The resolver holds nothing, so callbacks may
 * raise errors through it. They cannot yield through it, so coroutines take walk.lua. */
static int resolve(lua_State *L) {
    if (!lua_pushthread(L)) {
        lua_pop(L, 1);
        lua_pushvalue(L, WALK);
        lua_insert(L, 1);
        return cobble_lua_tail_call(L, lua_gettop(L) - 1);
    }
    lua_pop(L, 1);
    call c = {.L = L,
              .resolver = {.get_tile = get_tile,
                           .collides = collides,
                           .get_height = get_height,
                           .context = &c},
              .side = (cobble_side)lua_tointeger(L, SIDE),
              .highest = {-INFINITY, true}};
    read_arguments(L, &c.resolver, &c.box);
    lua_getfield(L, SELF, "startzero");
    lua_getfield(L, SELF, "getTile");
    c.origin = !lua_toboolean(L, START_ZERO);
    double position;
    cobble_error error;
    if (cobble_resolve(&c.resolver, c.side, &c.box, &position, &error) != COBBLE_OK)
        return luaL_error(L, "%s", error.message);
    int axis = is_vertical(c.side);
    if (position == (axis ? c.box.y : c.box.x))
        lua_pushvalue(L, X + axis);
    else
        push_stop(L, c.side, position, TILE_WIDTH + axis, WIDTH + axis, c.highest.integer);
    return 1;
}

static cobble_box check_cells(lua_State *L, double tile_width, double tile_height,
                              const cobble_resolver_box *box) {
    cobble_box cells = {0};
    cobble_error error;
    if (cobble_resolver_cells(tile_width, tile_height, box, &cells, &error) != COBBLE_OK)
        luaL_error(L, "%s", error.message);
    return cells;
}

/* The three parts of the resolver, for walk.lua, which describes them. */

static int cells_of(lua_State *L) {
    cobble_resolver sizes;
    cobble_resolver_box box;
    read_arguments(L, &sizes, &box);
    cobble_box cells = check_cells(L, sizes.tile_width, sizes.tile_height, &box);
    lua_pushinteger(L, cells.x);
    lua_pushinteger(L, cells.y);
    lua_pushinteger(L, cells.x + cells.width - 1);
    lua_pushinteger(L, cells.y + cells.height - 1);
    return 6;
}

static int peak_of(lua_State *L) {
    cobble_height_span span;
    cobble_resolver_span(lua_tonumber(L, 2), (int32_t)lua_tointeger(L, 3), lua_tonumber(L, 4),
                         lua_tonumber(L, 5), &span);
    bool integer;
    check_height(L, 1, span.count, span.count, &integer);
    double peak = -INFINITY;
    int at = 0;
    for (int i = span.first + 1; i <= span.last + 1; i++) {
        double height = check_height(L, 1, i, span.count, &integer);
        if (height > peak) {
            peak = height;
            at = i;
        }
    }
    lua_geti(L, 1, at);
    return 1;
}

static int stop_of(lua_State *L) {
    cobble_side side = (cobble_side)lua_tointeger(L, 1);
    double height = lua_tonumber(L, 5);
    double stop = cobble_resolver_stop(side, lua_tonumber(L, 2), (int32_t)lua_tointeger(L, 3),
                                       lua_tonumber(L, 4), height);
    push_stop(L, side, stop, 2, 4, height == INFINITY || lua_isinteger(L, 5));
    return 1;
}

/* walk.lua declares the same struct to LuaJIT's FFI. */
typedef struct native_parts {
    void (*span)(double, int32_t, double, double, cobble_height_span *);
    double (*stop)(cobble_side, double, int32_t, double, double);
    int32_t max_cells, max_reach, max_tile_side;
} native_parts;

/* Each side gets its own copy of walk.lua, so that LuaJIT compiles each for its own constants. */
static void push_method(lua_State *L, cobble_side side, const char *name) {
    lua_pushinteger(L, side);
    lua_pushstring(L, name);
    lua_pushnil(L);
    lua_pushcclosure(L, resolve, 3);
    cobble_lua_load(L, walk_source, sizeof walk_source, "=tilecollider");
    lua_pushinteger(L, side);
    lua_pushstring(L, name);
    lua_pushvalue(L, -4);
    lua_pushcfunction(L, cells_of);
    lua_pushcfunction(L, peak_of);
    lua_pushcfunction(L, stop_of);
    *(native_parts *)lua_newuserdata(L, sizeof(native_parts)) =
        (native_parts){cobble_resolver_span, cobble_resolver_stop, COBBLE_RESOLVER_MAX_CELLS,
                       COBBLE_RESOLVER_MAX_REACH, COBBLE_MAX_COORDINATE};
    lua_call(L, 7, 2);
    lua_setupvalue(L, -3, 3);
    lua_remove(L, -2);
}

/* new(getTile, tileWidth, tileHeight, isResolvable, heightmaps, startzero) */
static int new_handler(lua_State *L) {
    static const char *const fields[] = {"getTile",      "tileWidth",  "tileHeight",
                                         "isResolvable", "heightmaps", "startzero"};
    lua_settop(L, 6);
    /* Programs may leave any field out here, and set it later. */
    if (!lua_isnil(L, 2) && !lua_isnil(L, 3))
        check_cells(L, check_number(L, 2, "the tile width"), check_number(L, 3, "the tile height"),
                    &(cobble_resolver_box){0});
    if (!lua_toboolean(L, 5)) {
        lua_newtable(L);
        lua_replace(L, 5);
    }
    if (lua_isnil(L, 6)) {
        lua_pushboolean(L, true);
        lua_replace(L, 6);
    }
    lua_createtable(L, 0, 6);
    for (int i = 0; i < 6; i++) {
        lua_pushvalue(L, i + 1);
        lua_setfield(L, -2, fields[i]);
    }
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return 1;
}

/* Calling the class calls whatever its `new` is by then. */
static int call_class(lua_State *L) {
    lua_getfield(L, 1, "new");
    lua_replace(L, 1);
    return cobble_lua_tail_call(L, lua_gettop(L) - 1);
}

COBBLE_LUA_MODULE int luaopen_tilecollider(lua_State *L) {
    static const char *const names[] = {"left", "right", "top", "bottom"};
    lua_newtable(L);
    for (int i = 0; i < 4; i++) {
        lua_pushfstring(L, "%sResolve", names[i]);
        push_method(L, (cobble_side)(COBBLE_LEFT + i), names[i]);
        lua_rawset(L, -3);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, new_handler, 1);
    lua_setfield(L, -2, "new");
    lua_newtable(L);
    lua_pushcfunction(L, call_class);
    lua_setfield(L, -2, "__call");
    lua_setmetatable(L, -2);
    return 1;
}
