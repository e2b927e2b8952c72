/* Lists, and tables of named fields such as a call's options. */
#include "values.h"

#include <string.h>

const bind_field *bind_find_field(lua_State *L, int key, const bind_field *fields) {
    if (lua_type(L, key) != LUA_TSTRING)
        return NULL;
    const char *name = lua_tostring(L, key);
    for (; fields->name; fields++)
        if (fields->name[0] == name[0] && strcmp(fields->name, name) == 0)
            return fields;
    return NULL;
}

static const char *field_name_at(const void *fields, int i) {
    return ((const bind_field *)fields)[i].name;
}

void bind_fail_field(lua_State *L, const char *what, int key, const bind_field *fields) {
    bind_fail_unknown(L, what, lua_absindex(L, key), field_name_at, fields);
}

void bind_read_list(const bind_call *call, int index, const char *name, const bind_codec *item,
                    void *list) {
    lua_State *L = call->L;
    bool lone = lua_type(L, index) == LUA_TSTRING || bind_to_body(L, index);
    size_t count = lone ? 1 : bind_length(L, index, name);
    char *items = lua_newuserdata(L, count * item->size);
    memset(items, 0, count * item->size);
    int top = lua_gettop(L);
    /* Items that may hold pointers refer to Lua values, which a table of our own keeps alive. */
    bool anchor = item->size >= sizeof(void *);
    if (anchor)
        lua_newtable(L);
    for (int i = 0, anchored = 0; i < (int)count; i++) {
        if (lone)
            lua_pushvalue(L, index);
        else
            lua_rawgeti(L, index, i + 1);
        if (!lua_toboolean(L, -1))
            bind_fail(L, "item %d of %s is missing", i + 1, name);
        bind_read(call, lua_gettop(L), name, item, items + (size_t)i * item->size);
        while (anchor && lua_gettop(L) > top + 1)
            lua_rawseti(L, top + 1, ++anchored);
        lua_settop(L, top + anchor);
    }
    memcpy(list, &(bind_list){items, count}, sizeof(bind_list));
}

void bind_push_list(const bind_call *call, const bind_codec *item, const void *list) {
    bind_list all;
    memcpy(&all, list, sizeof all);
    lua_createtable(call->L, (int)all.count, 0);
    for (size_t i = 0; i < all.count; i++) {
        bind_push(call, item, (const char *)all.items + i * item->size);
        lua_rawseti(call->L, -2, (int)i + 1);
    }
}

void bind_read(const bind_call *call, int index, const char *name, const bind_codec *codec,
               void *value) {
    if (codec->item)
        bind_read_list(call, index, name, codec->item, value);
    else if (codec->fields)
        bind_read_options(call, index, name, codec->fields, value);
    else
        codec->read(call, index, name, value);
}

void bind_push(const bind_call *call, const bind_codec *codec, const void *value) {
    if (codec->item)
        bind_push_list(call, codec->item, value);
    else if (codec->fields)
        bind_push_record(call, codec->fields, value);
    else
        codec->push(call, value);
}

void bind_read_field(const bind_call *call, int index, const bind_field *field, void *record) {
    bind_read(call, index, field->name, field->codec, (char *)record + field->offset);
}

void bind_copy_field(const bind_field *field, void *to, const void *from) {
    memcpy((char *)to + field->offset, (const char *)from + field->offset, field->codec->size);
}

/* A bit for each field that the table may have. Any other key is an error. */
static uint32_t present_fields(lua_State *L, int table, const bind_field *fields) {
    uint32_t present = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        const bind_field *field = bind_find_field(L, -2, fields);
        if (!field)
            bind_fail_field(L, "option", -2, fields);
        present |= 1U << (field - fields);
    }
    if (!lua_getmetatable(L, table))
        return present;
    lua_pop(L, 1);
    return UINT32_MAX; /* it may inherit any */
}

/* Fields are read in our order, not the table's, so that layers are numbered alike on each run. */
void bind_read_options(const bind_call *call, int index, const char *name, const bind_field *fields,
                       void *options) {
    lua_State *L = call->L;
    if (lua_isnil(L, index))
        return;
    if (!lua_istable(L, index))
        bind_fail_value(L, index, name, "a table");
    uint32_t present = present_fields(L, index, fields);
    for (; present && fields->name; fields++, present >>= 1) {
        if (!(present & 1))
            continue;
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        lua_getfield(L, index, fields->name);
        if (!lua_isnil(L, -1))
            bind_read_field(call, lua_gettop(L), fields, options);
    }
}

void bind_push_field(const bind_call *call, const bind_field *field, const void *record) {
    bind_push(call, field->codec, (const char *)record + field->offset);
}

void bind_push_record(const bind_call *call, const bind_field *fields, const void *record) {
    int count = 0;
    while (fields[count].name)
        count++;
    luaL_checkstack(call->L, LUA_MINSTACK, NULL);
    lua_createtable(call->L, 0, count);
    for (; fields->name; fields++) {
        bind_push_field(call, fields, record);
        lua_setfield(call->L, -2, fields->name);
    }
}
