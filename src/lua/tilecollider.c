/* require "tilecollider": the interface of Tile Collider 3.1, over the resolver. */
#include "cobble/resolver.h"
#include "compat.h"

#include <math.h>

static const unsigned char walk_source[] = {
#include "walk.lua.inc"
};

/* A method's stack. The first five are its arguments. */
enum { SELF = 1, X, Y, WIDTH, HEIGHT, TILE_WIDTH, TILE_HEIGHT, START_ZERO, GET_TILE };

/* Tiles and heights pile up above those, since popping each costs. A callback needs 5 slots more.
 */
enum { FULL = HEIGHT + LUA_MINSTACK - 5 };

/* A handler's fields, in the order of new's arguments. */
enum { GET_TILE_KEY = 1, WIDTH_KEY, HEIGHT_KEY, COLLIDES_KEY, HEIGHTMAPS_KEY, START_ZERO_KEY };
static const char *const keys[] = {"getTile",      "tileWidth",  "tileHeight",
                                   "isResolvable", "heightmaps", "startzero"};

/* A method's upvalues are those keys, which spares hashing them on each call, and then these. */
enum { HEIGHTS_KEY = START_ZERO_KEY + 1, SIDE_NAME, WALK };

typedef struct measure {
    double value;
    bool integer;
} measure;

typedef struct call {
    lua_State *L;
    cobble_resolver resolver;
    cobble_resolver_box box;
    cobble_side side;
    int origin;                   /* the number of the first column and row */
    int top, tile_at, heights_at; /* on the stack */
    cobble_resolver_tile tile;
    /* The greatest height of this tile, and of all that collided. On 5.3 and later, their kind
     * decides whether the result is an integer. */
    measure peak, highest;
} call;

static bool is_vertical(cobble_side side) {
    return side == COBBLE_TOP || side == COBBLE_BOTTOM;
}

static void get_field(lua_State *L, int table, int key) {
    lua_pushvalue(L, lua_upvalueindex(key));
    lua_gettable(L, table);
}

/* lua_tonumber gives 0 for what is not a number, too. */
static double check_zero(lua_State *L, int index, const char *name) {
    if (!lua_isnumber(L, index))
        luaL_error(L, "%s must be a number, not %s%s", name, luaL_typename(L, index),
                   lua_isnumber(L, SELF) ? "; call methods with a colon" : "");
    return lua_tonumber(L, index);
}

static inline double check_number(lua_State *L, int index, const char *name) {
    double number = lua_tonumber(L, index);
    return number != 0 ? number : check_zero(L, index, name);
}

/* Sizes are mostly integers, which lua_tonumber is slow to read. */
static inline double check_size(lua_State *L, int index, const char *name) {
    lua_Integer size = LUA_VERSION_NUM >= 503 ? lua_tointeger(L, index) : 0;
    return size ? (double)size : check_number(L, index, name);
}

/* Checks a method's arguments, and leaves the stack at TILE_HEIGHT. */
static inline void read_arguments(lua_State *L, cobble_resolver *resolver,
                                  cobble_resolver_box *box) {
    if (lua_gettop(L) != HEIGHT)
        lua_settop(L, HEIGHT);
    box->x = check_number(L, X, "x");
    box->y = check_number(L, Y, "y");
    box->width = check_size(L, WIDTH, "width");
    box->height = check_size(L, HEIGHT, "height");
    get_field(L, SELF, WIDTH_KEY);
    get_field(L, SELF, HEIGHT_KEY);
    resolver->tile_width = check_size(L, TILE_WIDTH, "the tile width");
    resolver->tile_height = check_size(L, TILE_HEIGHT, "the tile height");
}

/* Pushes the height at an index, counted from 1, of the heightmap at that place on the stack. */
static inline double push_height(lua_State *L, int heights, int index, int needed) {
    int is_number;
    lua_geti(L, heights, index);
    double height = lua_tonumberx(L, -1, &is_number);
    if (!is_number && lua_isnil(L, -1))
        luaL_error(L, "a heightmap is too short: it needs %d heights, and number %d is missing",
                   needed, index);
    if (!is_number || !isfinite(height))
        luaL_error(L, "number %d of a heightmap must be a finite number, not %s", index,
                   is_number ? lua_tostring(L, -1) : luaL_typename(L, -1));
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

static void make_room(call *c, int slots, int keep) {
    if (c->top + slots > FULL)
        lua_settop(c->L, c->top = keep);
}

/* Whether the tile has a heightmap for this side. It takes three slots. */
static bool find_heights(call *c) {
    lua_State *L = c->L;
    get_field(L, SELF, HEIGHTMAPS_KEY);
    lua_pushvalue(L, c->tile_at);
    lua_gettable(L, -2);
    c->top += 2;
    if (!lua_toboolean(L, -1))
        return false;
    get_field(L, c->top, HEIGHTS_KEY);
    c->heights_at = ++c->top;
    return lua_toboolean(L, -1);
}

/* Kept apart, so that an empty cell has few registers to save. */
COBBLE_LUA_NOINLINE static const cobble_resolver_tile *meet_tile(call *c) {
    const double sides[] = {c->resolver.tile_width, c->resolver.tile_height};
    bool vertical = is_vertical(c->side);
    int needed = 0;
    c->tile_at = c->top;
    if (find_heights(c)) {
        needed = (int)ceil(sides[!vertical]);
        push_height(c->L, c->heights_at, needed, needed);
        c->top++;
    }
    c->tile.vertical.count = c->tile.horizontal.count = (size_t)needed;
    c->peak = (measure){needed ? -INFINITY : sides[vertical], true};
    return &c->tile;
}

static const cobble_resolver_tile *get_tile(void *context, int32_t column, int32_t row) {
    call *c = context;
    lua_State *L = c->L;
    make_room(c, 5, GET_TILE); /* for the tile, its heightmap and a height */
    lua_pushvalue(L, GET_TILE);
    lua_pushinteger(L, column + c->origin);
    lua_pushinteger(L, row + c->origin);
    lua_call(L, 2, 1);
    return lua_toboolean(L, ++c->top) ? meet_tile(c) : NULL;
}

static double get_height(void *context, int32_t index) {
    call *c = context;
    make_room(c, 1, c->heights_at);
    double height = push_height(c->L, c->heights_at, index + 1, (int)c->tile.vertical.count);
    c->top++;
    if (height > c->peak.value)
        c->peak = (measure){height, lua_isinteger(c->L, c->top)};
    return height;
}

static bool collides(void *context, cobble_side side, const cobble_resolver_tile *tile,
                     int32_t column, int32_t row) {
    (void)side;
    (void)tile;
    call *c = context;
    lua_State *L = c->L;
    get_field(L, SELF, COLLIDES_KEY);
    lua_pushvalue(L, lua_upvalueindex(SIDE_NAME));
    lua_pushvalue(L, c->tile_at);
    lua_pushinteger(L, column + c->origin);
    lua_pushinteger(L, row + c->origin);
    lua_call(L, 4, 1);
    bool blocks = lua_toboolean(L, ++c->top);
    if (blocks && c->peak.value > c->highest.value)
        c->highest = c->peak;
    return blocks;
}

/* handler:leftResolve(x, y, w, h) and the rest. The resolver holds nothing, so callbacks may
 * raise errors through it. They cannot yield through it, so coroutines take walk.lua. */
static int resolve(lua_State *L, cobble_side side) {
    if (lua_isyieldable(L)) {
        lua_pushvalue(L, lua_upvalueindex(WALK));
        lua_insert(L, 1);
        return cobble_lua_tail_call(L, lua_gettop(L) - 1);
    }
    call c; /* Zeroing it all would take a twentieth of the time. */
    c.L = L;
    c.resolver = (cobble_resolver){0, 0, get_tile, collides, get_height, &c};
    c.side = side;
    c.top = GET_TILE;
    c.tile.vertical.items = c.tile.horizontal.items = NULL;
    c.highest = (measure){-INFINITY, true};
    read_arguments(L, &c.resolver, &c.box);
    get_field(L, SELF, START_ZERO_KEY);
    get_field(L, SELF, GET_TILE_KEY);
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

static int resolve_left(lua_State *L) {
    return resolve(L, COBBLE_LEFT);
}

static int resolve_right(lua_State *L) {
    return resolve(L, COBBLE_RIGHT);
}

static int resolve_top(lua_State *L) {
    return resolve(L, COBBLE_TOP);
}

static int resolve_bottom(lua_State *L) {
    return resolve(L, COBBLE_BOTTOM);
}

static cobble_box check_cells(lua_State *L, double tile_width, double tile_height,
                              const cobble_resolver_box *box) {
    cobble_box cells = {0};
    cobble_error error;
    if (cobble_resolver_cells(tile_width, tile_height, box, &cells, &error) != COBBLE_OK)
        luaL_error(L, "%s", error.message);
    return cells;
}

/* Two parts of the resolver, for walk.lua, which describes them. */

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
    push_height(L, 1, span.count, span.count);
    double peak = -INFINITY;
    int at = 0;
    for (int i = span.first + 1; i <= span.last + 1; i++) {
        if (i % 8 == 0)
            lua_settop(L, 1);
        double height = push_height(L, 1, i, span.count);
        if (height > peak) {
            peak = height;
            at = i;
        }
    }
    lua_geti(L, 1, at);
    return 1;
}

static void push_closure(lua_State *L, lua_CFunction function, cobble_side side, const char *name) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    for (int key = GET_TILE_KEY; key <= START_ZERO_KEY; key++)
        lua_pushstring(L, keys[key - 1]);
    lua_pushstring(L, is_vertical(side) ? "vertical" : "horizontal");
    lua_pushstring(L, name);
    lua_pushnil(L);
    lua_pushcclosure(L, function, WALK);
}

/* Each side gets its own copy of walk.lua, so that LuaJIT compiles each for its own constants. */
static void push_method(lua_State *L, cobble_side side, const char *name) {
    static const lua_CFunction in_c[] = {resolve_left, resolve_right, resolve_top, resolve_bottom};
    push_closure(L, in_c[side - COBBLE_LEFT], side, name);
    cobble_lua_load(L, walk_source, sizeof walk_source, "=tilecollider");
    lua_pushstring(L, name);
    lua_pushvalue(L, -3);
    push_closure(L, cells_of, side, name);
    lua_pushcfunction(L, peak_of);
    lua_pushinteger(L, COBBLE_RESOLVER_MAX_CELLS);
    lua_pushinteger(L, COBBLE_RESOLVER_MAX_REACH);
    lua_pushinteger(L, COBBLE_MAX_COORDINATE);
    lua_call(L, 7, 2);
    lua_setupvalue(L, -3, WALK);
    lua_remove(L, -2);
}

/* new(getTile, tileWidth, tileHeight, isResolvable, heightmaps, startzero) */
static int new_handler(lua_State *L) {
    lua_settop(L, START_ZERO_KEY);
    /* Programs may leave any field out here, and set it later. */
    if (!lua_isnil(L, WIDTH_KEY) && !lua_isnil(L, HEIGHT_KEY))
        check_cells(L, check_number(L, WIDTH_KEY, "the tile width"),
                    check_number(L, HEIGHT_KEY, "the tile height"), &(cobble_resolver_box){0});
    if (!lua_toboolean(L, HEIGHTMAPS_KEY)) {
        lua_newtable(L);
        lua_replace(L, HEIGHTMAPS_KEY);
    }
    if (lua_isnil(L, START_ZERO_KEY)) {
        lua_pushboolean(L, true);
        lua_replace(L, START_ZERO_KEY);
    }
    lua_createtable(L, 0, 32); /* Spare slots keep the keys from colliding. */
    for (int i = 0; i < START_ZERO_KEY; i++) {
        lua_pushvalue(L, i + 1);
        lua_setfield(L, -2, keys[i]);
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
