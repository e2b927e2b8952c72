/* The console's global functions: drawing, the map and the buttons. */
#include "collision.h"
#include "game.h"
#include "loader.h"

#include <string.h>

static const char *const button_names[] = {"UP", "DOWN", "LEFT", "RIGHT", "A", "B", NULL};

int64_t bit8_check_int(lua_State *L, int index) {
    int is_whole;
    lua_Integer value = lua_tointegerx(L, index, &is_whole);
    if (!is_whole && !lua_numbertointeger(luaL_checknumber(L, index), &value))
        luaL_argerror(L, index, "number does not fit in 64 bits");
    return value;
}

static uint8_t check_colour(lua_State *L, int index) {
    int64_t colour = bit8_check_int(L, index);
    luaL_argcheck(L, colour >= 0 && colour < BIT8_COLOURS, index, "colours are 0 to 15");
    return (uint8_t)colour;
}

/* Reads that many ints, and gives the colour that follows them. */
static uint8_t check_shape(lua_State *L, int64_t *numbers, int count) {
    for (int i = 0; i < count; i++)
        numbers[i] = bit8_check_int(L, i + 1);
    return check_colour(L, count + 1);
}

static bit8_screen *screen_of(lua_State *L) {
    return &bit8_game_of(L)->screen;
}

static int api_cls(lua_State *L) {
    memset(screen_of(L), lua_isnoneornil(L, 1) ? 0 : check_colour(L, 1), sizeof(bit8_screen));
    return 0;
}

static int api_pix(lua_State *L) {
    int64_t n[2];
    uint8_t colour = check_shape(L, n, 2);
    bit8_fill(screen_of(L), n[0], n[1], 1, 1, colour);
    return 0;
}

static int api_line(lua_State *L) {
    int64_t n[4];
    uint8_t colour = check_shape(L, n, 4);
    bit8_line(screen_of(L), n[0], n[1], n[2], n[3], colour);
    return 0;
}

static int api_rect(lua_State *L) {
    int64_t n[4];
    uint8_t colour = check_shape(L, n, 4);
    bit8_outline(screen_of(L), n[0], n[1], n[2], n[3], colour);
    return 0;
}

static int api_rectfill(lua_State *L) {
    int64_t n[4];
    uint8_t colour = check_shape(L, n, 4);
    bit8_fill(screen_of(L), n[0], n[1], n[2], n[3], colour);
    return 0;
}

static int draw_circle(lua_State *L, bool filled) {
    int64_t n[3];
    uint8_t colour = check_shape(L, n, 3);
    bit8_circle(screen_of(L), n[0], n[1], n[2], filled, colour);
    return 0;
}

static int api_circ(lua_State *L) {
    return draw_circle(L, false);
}

static int api_circfill(lua_State *L) {
    return draw_circle(L, true);
}

typedef struct wide_point {
    bit8_wide x, y;
} wide_point;

static wide_point camera_origin(const bit8_game *game) {
    for (bit8_actor *const *camera = game->cameras; *camera; camera++) {
        const bit8_node *node = &(*camera)->node;
        if (node->enabled)
            return (wide_point){(bit8_wide)node->x - BIT8_SCREEN_SIDE / 2,
                                (bit8_wide)node->y - BIT8_SCREEN_SIDE / 2};
    }
    return (wide_point){0, 0};
}

cobble_box bit8_game_view(const bit8_game *game) {
    const int32_t limit = COBBLE_MAX_COORDINATE - BIT8_SCREEN_SIDE;
    wide_point origin = camera_origin(game);
    return (cobble_box){bit8_clamp(origin.x, -limit, limit), bit8_clamp(origin.y, -limit, limit),
                        BIT8_SCREEN_SIDE, BIT8_SCREEN_SIDE};
}

void bit8_draw_in_world(bit8_game *game, const bit8_tile *tile, int64_t x, int64_t y) {
    wide_point origin = camera_origin(game);
    bit8_draw_tile(&game->screen, tile, x - origin.x, y - origin.y);
}

static const bit8_tile *check_asset(lua_State *L, int index) {
    size_t length;
    luaL_argexpected(L, lua_type(L, index) == LUA_TSTRING, index, "asset id");
    const char *id = lua_tolstring(L, index, &length);
    const bit8_tile *tile = bit8_find_tile(&bit8_game_of(L)->project, id, length);
    if (!tile)
        luaL_argerror(L, index, lua_pushfstring(L, "there is no asset \"%s\"", id));
    return tile;
}

static const bit8_tile *check_picture(lua_State *L, int index) {
    uint64_t cell;
    if (lua_type(L, index) == LUA_TNUMBER) {
        cell = (uint64_t)luaL_checkinteger(L, index);
    } else {
        size_t length;
        const char *id = luaL_checklstring(L, index, &length);
        size_t sign = *id == '+' || *id == '-';
        if (!bit8_parse_digits(id + sign, length - sign, &cell))
            return check_asset(L, index);
        if (*id == '-' && cell > 0)
            cell = UINT64_MAX;
    }
    const bit8_sheet *sheet = &bit8_game_of(L)->project.numeric_sheet;
    luaL_argcheck(L, sheet->count > 0, index, "a numeric sprite needs tilesheet.png");
    if (cell >= sheet->count)
        luaL_argerror(L, index, lua_pushfstring(L, "sprites are 0 to %d", (int)sheet->count - 1));
    return &sheet->tiles[cell];
}

static int api_spr(lua_State *L) {
    const bit8_tile *tile = check_picture(L, 1);
    int64_t x = bit8_check_int(L, 2), y = bit8_check_int(L, 3);
    bit8_draw_in_world(bit8_game_of(L), tile, x, y);
    return 0;
}

static bit8_project *check_map(lua_State *L) {
    bit8_project *project = &bit8_game_of(L)->project;
    if (project->columns == 0)
        luaL_error(L, "the project has no world.b8map");
    return project;
}

static int api_map(lua_State *L) {
    wide_point origin = camera_origin(bit8_game_of(L));
    bit8_draw_map(screen_of(L), check_map(L), -origin.x, -origin.y);
    return 0;
}

/* The cell that the first two arguments name, or NULL off the map. */
static const bit8_tile **check_cell(lua_State *L, cobble_point *at) {
    bit8_project *project = check_map(L);
    int64_t column = bit8_check_int(L, 1), row = bit8_check_int(L, 2);
    if (column < 0 || column >= project->columns || row < 0 || row >= project->rows)
        return NULL;
    *at = (cobble_point){(int32_t)column, (int32_t)row};
    return &project->cells[row * project->columns + column];
}

static int api_mget(lua_State *L) {
    const bit8_tile **cell = check_cell(L, &(cobble_point){0});
    if (!cell || !*cell) {
        lua_pushnil(L);
    } else if (lua_rawgetp(L, LUA_REGISTRYINDEX, *cell) == LUA_TNIL) {
        lua_pushfstring(L, "%s%d", (*cell)->group, (int)(*cell)->number);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, *cell); /* Spelling it is most of the call's time. */
    }
    return 1;
}

static int api_mset(lua_State *L) {
    cobble_point at;
    const bit8_tile **cell = check_cell(L, &at);
    if (!cell)
        return luaL_error(L, "mset: cell %s, %s is off the map", lua_tostring(L, 1),
                          lua_tostring(L, 2));
    const bit8_tile *tile = lua_isnoneornil(L, 3) ? NULL : check_asset(L, 3);
    bit8_check(L, bit8_world_set_cell(bit8_game_of(L)->world, at.x, at.y, tile));
    bit8_game_of(L)->map_version += tile && tile->solid;
    *cell = tile;
    return 0;
}

static int test_button(lua_State *L, bit8_buttons buttons) {
    lua_Integer button = lua_type(L, 1) == LUA_TSTRING
                             ? 1 << luaL_checkoption(L, 1, NULL, button_names)
                             : lua_tointeger(L, 1);
    luaL_argcheck(L, button > 0 && button <= 32 && (button & (button - 1)) == 0, 1,
                  "buttons are UP, DOWN, LEFT, RIGHT, A and B");
    lua_pushboolean(L, (buttons & button) != 0);
    return 1;
}

static int api_btn(lua_State *L) {
    return test_button(L, bit8_game_of(L)->held);
}

static int api_btnp(lua_State *L) {
    return test_button(L, bit8_game_of(L)->pressed);
}

void bit8_open_globals(lua_State *L) {
    static const luaL_Reg functions[] = {{"cls", api_cls},
                                         {"clear", api_cls},
                                         {"pix", api_pix},
                                         {"pixel", api_pix},
                                         {"line", api_line},
                                         {"rect", api_rect},
                                         {"rectfill", api_rectfill},
                                         {"circ", api_circ},
                                         {"circfill", api_circfill},
                                         {"spr", api_spr},
                                         {"sprite", api_spr},
                                         {"map", api_map},
                                         {"mget", api_mget},
                                         {"mset", api_mset},
                                         {"btn", api_btn},
                                         {"button", api_btn},
                                         {"btnp", api_btnp},
                                         {"buttonPressed", api_btnp},
                                         {NULL, NULL}};
    lua_pushglobaltable(L);
    luaL_setfuncs(L, functions, 0);
    for (int i = 0; button_names[i]; i++) {
        lua_pushinteger(L, 1 << i);
        lua_setfield(L, -2, button_names[i]);
    }
    lua_pop(L, 1);
}
