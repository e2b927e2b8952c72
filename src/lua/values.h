/* Turning Lua values into C values and back, and tables of options into structs. */
#ifndef COBBLE_LUA_VALUES_H
#define COBBLE_LUA_VALUES_H

#include "binding.h"

/* Each of these raises an error that gives the name. Strings are not taken for numbers. */

static inline double bind_number(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER)
        bind_fail_value(L, index, name, "a number");
    return lua_tonumber(L, index);
}

/* False if the number is NaN or too large. */
static inline bool bind_round_down(double number, int32_t *whole) {
    if (!(number > -INT32_MAX && number < INT32_MAX))
        return false;
    *whole = (int32_t)number - (number < (int32_t)number);
    return true;
}

int32_t bind_whole(lua_State *L, int index, const char *name);
/* A coordinate, rounded down. */
int32_t bind_pixel(lua_State *L, int index, const char *name);
/* The two coordinates at the index and after it. */
cobble_point bind_pixels(lua_State *L, int index, const char *x_name, const char *y_name);
/* x, y, width and height, from the index on. */
cobble_box bind_box(lua_State *L, int index);
const char *bind_string(lua_State *L, int index, const char *name);
/* Which of the names, which end with NULL. */
int bind_choice(lua_State *L, int index, const char *name, const char *const *names);
/* The length of a list. */
size_t bind_length(lua_State *L, int index, const char *name);
/* Rows of "#" and other characters, as bytes in a userdata that it pushes. */
const uint8_t *bind_mask(lua_State *L, int index, int32_t width, int32_t height);
void bind_push_mask(lua_State *L, const uint8_t *mask, int32_t width, int32_t height);
/* As an integer, if it is whole. */
void bind_push_number(lua_State *L, double number);

/* One kind of value. `read` may leave things on the stack that the C value refers to. */
typedef struct bind_codec {
    void (*read)(const bind_call *call, int index, const char *name, void *value);
    void (*push)(const bind_call *call, const void *value);
    size_t size;
    /* Without the functions: the codec of a list's items, or the fields of a struct. */
    const struct bind_codec *item;
    const struct bind_field *fields;
} bind_codec;

#define BIND_CODEC(type, reader, pusher)                                                           \
    { .read = (reader), .push = (pusher), .size = sizeof(type) }
#define BIND_LIST_OF(codec)                                                                        \
    { .size = sizeof(bind_list), .item = &(codec) }
#define BIND_RECORD_OF(type, list)                                                                 \
    { .size = sizeof(type), .fields = (list) }

void bind_read(const bind_call *call, int index, const char *name, const bind_codec *codec,
               void *value);
void bind_push(const bind_call *call, const bind_codec *codec, const void *value);

/* How the public structs hold a list: a pointer, and then a count. */
typedef struct bind_list {
    const void *items;
    size_t count;
} bind_list;

/* A list of values of one kind, in a userdata that it pushes. A lone string is a list of one. */
void bind_read_list(const bind_call *call, int index, const char *name, const bind_codec *item,
                    void *list);
void bind_push_list(const bind_call *call, const bind_codec *item, const void *list);

/* values.c */
extern const bind_codec bind_as_flag, bind_as_whole, bind_as_wholes, bind_as_pixel, bind_as_number,
    bind_as_count, bind_as_point, bind_as_vector, bind_as_box, bind_as_string, bind_as_strings,
    bind_as_side, bind_as_instruction_set;
/* These give the value's index on the stack, as an int. */
extern const bind_codec bind_as_function, bind_as_table;

/* names.c. A layer that a world lacks is defined by the first three, and is empty in the others. */
extern const bind_codec bind_as_layer, bind_as_blockers, bind_as_sight, bind_as_cast_layers,
    bind_as_query_layers, bind_as_type, bind_as_types, bind_as_body, bind_as_live_bodies;
/* Stands for an empty set of layers in a query, where 0 would find everything. */
#define BIND_NOTHING (COBBLE_NO_LAYER << 1)

/* options.c */

/* Lists of fields end with {0}. */
typedef struct bind_field {
    const char *name;
    const bind_codec *codec;
    size_t offset;
} bind_field;

#define BIND_FIELD(type, member, codec)                                                            \
    { #member, &bind_as_##codec, offsetof(type, member) }
#define BIND_NAMED(name, type, member, codec)                                                      \
    { name, &bind_as_##codec, offsetof(type, member) }

/* Reads a table, or nil, into the struct. Fields that it lacks are left as they are. */
void bind_read_options(const bind_call *call, int index, const char *name, const bind_field *fields,
                       void *options);
/* The field that the key at the index names, or NULL. */
const bind_field *bind_find_field(lua_State *L, int key, const bind_field *fields);
_Noreturn void bind_fail_field(lua_State *L, const char *what, int key, const bind_field *fields);
void bind_read_field(const bind_call *call, int index, const bind_field *field, void *record);
void bind_copy_field(const bind_field *field, void *to, const void *from);
void bind_push_field(const bind_call *call, const bind_field *field, const void *record);
/* A table of all the fields. */
void bind_push_record(const bind_call *call, const bind_field *fields, const void *record);

/* level.c */
extern const bind_field bind_level_fields[], bind_map_fields[];

#endif
