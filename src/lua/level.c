/* Levels and maps as plain tables, and baking a level from such a table. */
#include "cobble/import.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

static void push_properties(const bind_call *call, const void *value) {
    lua_State *L = call->L;
    const cobble_properties *properties = value;
    lua_createtable(L, 0, (int)properties->count);
    /* Backward, so that the first of two with one name wins, as in cobble_property_find. */
    for (size_t i = properties->count; i-- > 0;) {
        const cobble_property *property = &properties->items[i];
        if (property->kind == COBBLE_PROPERTY_TEXT)
            lua_pushstring(L, property->text);
        else if (property->kind == COBBLE_PROPERTY_NUMBER)
            bind_push_number(L, property->number);
        else
            lua_pushboolean(L, property->number != 0);
        lua_setfield(L, -2, property->name);
    }
}

/* From the key and the value on top of the stack. */
static cobble_property read_property(lua_State *L) {
    const char *name = bind_string(L, -2, "a property's name");
    if (lua_isboolean(L, -1))
        return (cobble_property){name, COBBLE_PROPERTY_BOOL, "", lua_toboolean(L, -1)};
    if (lua_type(L, -1) == LUA_TNUMBER)
        return (cobble_property){name, COBBLE_PROPERTY_NUMBER, "", lua_tonumber(L, -1)};
    if (lua_type(L, -1) != LUA_TSTRING)
        bind_fail_value(L, -1, name, "a string, a number, true or false");
    return (cobble_property){name, COBBLE_PROPERTY_TEXT, bind_string(L, -1, name), 0};
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const cobble_property *)a)->name, ((const cobble_property *)b)->name);
}

/* Sorted, so that the same level always bakes to the same bytes. */
static void read_properties(const bind_call *call, int index, const char *name, void *value) {
    lua_State *L = call->L;
    if (!lua_istable(L, index))
        bind_fail_value(L, index, name, "a table");
    lua_newtable(L); /* a copy, which keeps the strings alive */
    int copy = lua_gettop(L);
    lua_pushvalue(L, index);
    size_t count = bind_copy_table(L);
    cobble_property *items = lua_newuserdata(L, count * sizeof *items), *next = items;
    for (lua_pushnil(L); lua_next(L, copy); lua_pop(L, 1))
        *next++ = read_property(L);
    qsort(items, count, sizeof *items, compare_names);
    *(cobble_properties *)value = (cobble_properties){items, count};
}

static const char *const shapes[] = {"rectangle", "point",    "tile", "ellipse", "capsule",
                                     "polygon",   "polyline", "text", NULL};

static void read_shape(const bind_call *call, int index, const char *name, void *value) {
    *(cobble_object_shape *)value = (cobble_object_shape)bind_choice(call->L, index, name, shapes);
}

static void push_shape(const bind_call *call, const void *value) {
    lua_pushstring(call->L, shapes[*(const cobble_object_shape *)value]);
}

static void push_layer_kind(const bind_call *call, const void *value) {
    static const char *const kinds[] = {"tiles", "intgrid", "objects"};
    lua_pushstring(call->L, kinds[*(const cobble_map_layer_kind *)value]);
}

static void push_source(const bind_call *call, const void *value) {
    lua_pushstring(call->L, (*(const cobble_map_layer *const *)value)->name);
}

static const bind_codec bind_as_properties =
    BIND_CODEC(cobble_properties, read_properties, push_properties);
static const bind_codec bind_as_shape = BIND_CODEC(cobble_object_shape, read_shape, push_shape);
static const bind_codec bind_as_layer_kind = {.push = push_layer_kind};
static const bind_codec bind_as_source = {.push = push_source};
static const bind_codec bind_as_points = BIND_LIST_OF(bind_as_vector);

static const bind_field object_fields[] = {BIND_FIELD(cobble_object, id, string),
                                           BIND_FIELD(cobble_object, name, string),
                                           BIND_FIELD(cobble_object, type, string),
                                           BIND_FIELD(cobble_object, layer, string),
                                           BIND_FIELD(cobble_object, shape, shape),
                                           BIND_FIELD(cobble_object, x, number),
                                           BIND_FIELD(cobble_object, y, number),
                                           BIND_FIELD(cobble_object, width, number),
                                           BIND_FIELD(cobble_object, height, number),
                                           BIND_FIELD(cobble_object, rotation, number),
                                           BIND_FIELD(cobble_object, flipped_x, flag),
                                           BIND_FIELD(cobble_object, flipped_y, flag),
                                           BIND_FIELD(cobble_object, points, points),
                                           BIND_FIELD(cobble_object, properties, properties),
                                           {0}};
static const bind_codec as_object = BIND_RECORD_OF(cobble_object, object_fields);
static const bind_codec bind_as_objects = BIND_LIST_OF(as_object);

static const bind_field tile_fields[] = {BIND_FIELD(cobble_tile_data, type, string),
                                         BIND_FIELD(cobble_tile_data, properties, properties),
                                         {0}};
static const bind_codec as_tile = BIND_RECORD_OF(cobble_tile_data, tile_fields);
static const bind_codec bind_as_tiles = BIND_LIST_OF(as_tile);

const bind_field bind_level_fields[] = {BIND_FIELD(cobble_level, bounds, box),
                                        BIND_FIELD(cobble_level, properties, properties),
                                        BIND_FIELD(cobble_level, objects, objects),
                                        BIND_FIELD(cobble_level, tiles, tiles),
                                        {0}};

static const bind_field layer_fields[] = {
    BIND_FIELD(cobble_map_layer, name, string),     BIND_FIELD(cobble_map_layer, level, string),
    BIND_FIELD(cobble_map_layer, kind, layer_kind), BIND_FIELD(cobble_map_layer, count, count),
    BIND_FIELD(cobble_map_layer, bounds, box),      {0}};
static const bind_codec as_map_layer = BIND_RECORD_OF(cobble_map_layer, layer_fields);
static const bind_codec bind_as_map_layers = BIND_LIST_OF(as_map_layer);

static const bind_field choice_fields[] = {
    BIND_FIELD(cobble_map_choice, source, source), BIND_FIELD(cobble_map_choice, count, count),
    BIND_FIELD(cobble_map_choice, layer, string),  BIND_FIELD(cobble_map_choice, one_way, side),
    BIND_FIELD(cobble_map_choice, reason, string), {0}};
static const bind_codec as_choice = BIND_RECORD_OF(cobble_map_choice, choice_fields);
static const bind_codec bind_as_choices = BIND_LIST_OF(as_choice);

const bind_field bind_map_fields[] = {BIND_FIELD(cobble_map, format, string),
                                      BIND_FIELD(cobble_map, tile_width, whole),
                                      BIND_FIELD(cobble_map, tile_height, whole),
                                      BIND_FIELD(cobble_map, bounds, box),
                                      BIND_FIELD(cobble_map, layers, map_layers),
                                      BIND_FIELD(cobble_map, objects, objects),
                                      BIND_FIELD(cobble_map, choices, choices),
                                      BIND_FIELD(cobble_map, levels, strings),
                                      BIND_FIELD(cobble_map, idle_rules, strings),
                                      BIND_FIELD(cobble_map, problem, string),
                                      {0}};

/* With no buffer, only measures. Making the level checks the game's data and fills its gaps. */
static size_t bake_into(lua_State *L, const cobble_level *contents, void *buffer, size_t capacity) {
    cobble_level *level;
    cobble_error error;
    size_t size = 0;
    cobble_status status = cobble_level_create(contents, &level, &error);
    if (status == COBBLE_OK) {
        status = cobble_level_bake(level, buffer, capacity, &size, &error);
        level->world = NULL;
        cobble_level_destroy(level);
    }
    if (status != COBBLE_OK)
        bind_fail(L, "%s", error.message);
    return size;
}

static int bake(lua_State *L) {
    bind_call call = bind_enter_world(L, 2);
    const cobble_world_def *def = cobble_world_get_def(call.core);
    cobble_level contents = {.world = call.core,
                             .bounds = {def->origin.x, def->origin.y,
                                        def->columns * def->tile_width,
                                        def->rows * def->tile_height}};
    bind_read_options(&call, 2, "level", bind_level_fields, &contents);
    size_t capacity = bake_into(L, &contents, NULL, 0);
    char *bytes = lua_newuserdata(L, capacity);
    lua_pushlstring(L, bytes, bake_into(L, &contents, bytes, capacity));
    return 1;
}

void bind_open_level(lua_State *L) {
    bind_register(L, "world", (luaL_Reg[]){{"bake", bake}, {0}});
}
