/* The kinds of value that need no world. */
#include "values.h"

#include <math.h>
#include <string.h>

static int32_t round_down(lua_State *L, int index, const char *name, double number) {
    int32_t whole;
    if (!bind_round_down(number, &whole))
        bind_fail_value(L, index, name, "a number within the limit of 2^28");
    return whole;
}

int32_t bind_whole(lua_State *L, int index, const char *name) {
    double number = bind_number(L, index, name);
    int32_t whole = round_down(L, index, name, number);
    if (whole != number)
        bind_fail_value(L, index, name, "a whole number");
    return whole;
}

int32_t bind_pixel(lua_State *L, int index, const char *name) {
    return round_down(L, index, name, bind_number(L, index, name));
}

cobble_point bind_pixels(lua_State *L, int index, const char *x_name, const char *y_name) {
    int32_t x = bind_pixel(L, index, x_name);
    return (cobble_point){x, bind_pixel(L, index + 1, y_name)};
}

cobble_box bind_box(lua_State *L, int index) {
    cobble_point corner = bind_pixels(L, index, "x", "y");
    int32_t width = bind_whole(L, index + 2, "width");
    return (cobble_box){corner.x, corner.y, width, bind_whole(L, index + 3, "height")};
}

const char *bind_string(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING)
        bind_fail_value(L, index, name, "a string");
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length)
        bind_fail(L, "%s must not hold a zero byte", name);
    return text;
}

static const char *listed_name_at(const void *names, int i) {
    return ((const char *const *)names)[i];
}

int bind_choice(lua_State *L, int index, const char *name, const char *const *names) {
    const char *text = bind_string(L, index, name);
    for (int i = 0; names[i]; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    bind_fail_unknown(L, name, index, listed_name_at, names);
}

size_t bind_length(lua_State *L, int index, const char *name) {
    if (!lua_istable(L, index))
        bind_fail_value(L, index, name, "a list");
    size_t length = (size_t)lua_rawlen(L, index);
    if (length > INT32_MAX / 256)
        bind_fail(L, "%s is too long: the limit is %d items", name, INT32_MAX / 256);
    if (length == 0) {
        lua_pushnil(L);
        if (lua_next(L, index))
            bind_fail(L, "%s must be a list, numbered from 1", name);
    }
    return length;
}

const uint8_t *bind_mask(lua_State *L, int index, int32_t width, int32_t height) {
    size_t rows = bind_length(L, index, "mask");
    if (width <= 0 || height <= 0)
        bind_fail(L, "a mask needs a width and a height above 0");
    if (rows != (size_t)height)
        bind_fail(L, "mask must have %d rows, not %d", (int)height, (int)rows);
    uint8_t *mask = NULL;
    for (int y = 0; y < height; y++) {
        size_t length = 0;
        lua_rawgeti(L, index, y + 1);
        const char *row = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : NULL;
        if (!row || length != (size_t)width)
            bind_fail(L, "row %d of mask must be a string of %d characters", y + 1, (int)width);
        if (!mask) {
            if (length > INT32_MAX / rows)
                bind_fail(L, "mask is too large: the limit is 2^31 pixels");
            mask = lua_newuserdata(L, rows * length);
            lua_insert(L, -2);
        }
        for (size_t x = 0; x < length; x++)
            mask[(size_t)y * length + x] = row[x] == '#';
        lua_pop(L, 1);
    }
    return mask;
}

void bind_push_mask(lua_State *L, const uint8_t *mask, int32_t width, int32_t height) {
    lua_createtable(L, height, 0);
    for (int y = 1; y <= height; y++) {
        luaL_Buffer row;
        luaL_buffinit(L, &row);
        for (int x = 0; x < width; x++)
            luaL_addchar(&row, *mask++ ? '#' : '.');
        luaL_pushresult(&row);
        lua_rawseti(L, -2, y);
    }
}

void bind_push_number(lua_State *L, double number) {
    if (LUA_VERSION_NUM >= 503 && fabs(number) < 0x1p53 && (double)(lua_Integer)number == number)
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
}

static void read_bool(const bind_call *call, int index, const char *name, void *value) {
    if (!lua_isboolean(call->L, index))
        bind_fail_value(call->L, index, name, "true or false");
    *(bool *)value = lua_toboolean(call->L, index);
}

static void push_bool(const bind_call *call, const void *value) {
    lua_pushboolean(call->L, *(const bool *)value);
}

static void read_whole(const bind_call *call, int index, const char *name, void *value) {
    *(int32_t *)value = bind_whole(call->L, index, name);
}

static void read_pixel(const bind_call *call, int index, const char *name, void *value) {
    *(int32_t *)value = bind_pixel(call->L, index, name);
}

static void push_whole(const bind_call *call, const void *value) {
    lua_pushinteger(call->L, *(const int32_t *)value);
}

static void read_number(const bind_call *call, int index, const char *name, void *value) {
    *(double *)value = bind_number(call->L, index, name);
}

static void push_number(const bind_call *call, const void *value) {
    bind_push_number(call->L, *(const double *)value);
}

static void push_count(const bind_call *call, const void *value) {
    lua_pushinteger(call->L, (lua_Integer) * (const size_t *)value);
}

/* Pushes the two parts of { 1, 2 } or { x = 1, y = 2 }. */
static void unpack_pair(lua_State *L, int index, const char *name) {
    if (!lua_istable(L, index))
        bind_fail_value(L, index, name, "a pair such as { 1, 2 }");
    size_t length = (size_t)lua_rawlen(L, index);
    for (int i = 0; i < 2; i++)
        if (length)
            lua_rawgeti(L, index, i + 1);
        else
            lua_getfield(L, index, i ? "y" : "x");
    if (length > 2 || lua_isnil(L, -1) || lua_isnil(L, -2))
        bind_fail(L, "%s must be a pair such as { 1, 2 }", name);
}

static void read_point(const bind_call *call, int index, const char *name, void *value) {
    unpack_pair(call->L, index, name);
    *(cobble_point *)value =
        (cobble_point){bind_whole(call->L, -2, name), bind_whole(call->L, -1, name)};
}

static void read_vector(const bind_call *call, int index, const char *name, void *value) {
    unpack_pair(call->L, index, name);
    *(cobble_vector *)value =
        (cobble_vector){bind_number(call->L, -2, name), bind_number(call->L, -1, name)};
}

static void push_vector(const bind_call *call, const void *value) {
    cobble_vector vector = *(const cobble_vector *)value;
    lua_createtable(call->L, 2, 0);
    bind_push_number(call->L, vector.x);
    lua_rawseti(call->L, -2, 1);
    bind_push_number(call->L, vector.y);
    lua_rawseti(call->L, -2, 2);
}

static void push_point(const bind_call *call, const void *value) {
    const cobble_point *point = value;
    push_vector(call, &(cobble_vector){point->x, point->y});
}

static const bind_field box_fields[] = {BIND_FIELD(cobble_box, x, whole),
                                        BIND_FIELD(cobble_box, y, whole),
                                        BIND_FIELD(cobble_box, width, whole),
                                        BIND_FIELD(cobble_box, height, whole),
                                        {0}};

static void read_string(const bind_call *call, int index, const char *name, void *value) {
    *(const char **)value = bind_string(call->L, index, name);
}

static void push_string(const bind_call *call, const void *value) {
    lua_pushstring(call->L, *(const char *const *)value);
}

static const char *const sides[] = {"left", "right", "top", "bottom", NULL};

static void read_side(const bind_call *call, int index, const char *name, void *value) {
    *(cobble_side *)value =
        lua_toboolean(call->L, index)
            ? (cobble_side)(COBBLE_LEFT + bind_choice(call->L, index, name, sides))
            : COBBLE_NO_SIDE;
}

static void push_side(const bind_call *call, const void *value) {
    cobble_side side = *(const cobble_side *)value;
    lua_pushstring(call->L, side == COBBLE_NO_SIDE ? NULL : sides[side - COBBLE_LEFT]);
}

static void read_instruction_set(const bind_call *call, int index, const char *name, void *value) {
    const char *names[COBBLE_NEON + 1] = {0};
    for (int set = COBBLE_PLAIN_C; set <= COBBLE_NEON; set++)
        names[set - COBBLE_PLAIN_C] = cobble_instruction_set_name((cobble_instruction_set)set);
    *(cobble_instruction_set *)value =
        (cobble_instruction_set)(COBBLE_PLAIN_C + bind_choice(call->L, index, name, names));
}

static void push_instruction_set(const bind_call *call, const void *value) {
    lua_pushstring(call->L, cobble_instruction_set_name(*(const cobble_instruction_set *)value));
}

static void read_function(const bind_call *call, int index, const char *name, void *value) {
    bool wanted = lua_toboolean(call->L, index);
    if (wanted && !lua_isfunction(call->L, index) && !luaL_getmetafield(call->L, index, "__call"))
        bind_fail_value(call->L, index, name, "a function");
    *(int *)value = wanted ? index : 0;
}

static void read_table(const bind_call *call, int index, const char *name, void *value) {
    if (!lua_istable(call->L, index) && !lua_isnil(call->L, index))
        bind_fail_value(call->L, index, name, "a table");
    *(int *)value = lua_isnil(call->L, index) ? 0 : index;
}

const bind_codec bind_as_flag = BIND_CODEC(bool, read_bool, push_bool);
const bind_codec bind_as_whole = BIND_CODEC(int32_t, read_whole, push_whole);
const bind_codec bind_as_wholes = BIND_LIST_OF(bind_as_whole);
const bind_codec bind_as_pixel = BIND_CODEC(int32_t, read_pixel, push_whole);
const bind_codec bind_as_number = BIND_CODEC(double, read_number, push_number);
const bind_codec bind_as_count = BIND_CODEC(size_t, NULL, push_count);
const bind_codec bind_as_point = BIND_CODEC(cobble_point, read_point, push_point);
const bind_codec bind_as_vector = BIND_CODEC(cobble_vector, read_vector, push_vector);
const bind_codec bind_as_box = BIND_RECORD_OF(cobble_box, box_fields);
const bind_codec bind_as_string = BIND_CODEC(const char *, read_string, push_string);
const bind_codec bind_as_strings = BIND_LIST_OF(bind_as_string);
const bind_codec bind_as_side = BIND_CODEC(cobble_side, read_side, push_side);
const bind_codec bind_as_instruction_set =
    BIND_CODEC(cobble_instruction_set, read_instruction_set, push_instruction_set);
const bind_codec bind_as_function = BIND_CODEC(int, read_function, NULL);
const bind_codec bind_as_table = BIND_CODEC(int, read_table, NULL);
