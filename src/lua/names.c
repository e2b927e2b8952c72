/* The kinds of value that a world gives meaning to: layers, types and bodies. */
#include "values.h"

#include <string.h>

static cobble_layers named_layer(const bind_call *call, int index, const char *name, bool define) {
    const char *text = bind_string(call->L, index, name);
    cobble_layers layer = cobble_layer_find(call->core, text);
    if (layer == COBBLE_UNKNOWN_LAYER && define)
        bind_check(call, cobble_layer_define(call->core, text, &layer));
    return layer & ~COBBLE_UNKNOWN_LAYER;
}

/* One name or a list of them. An item that is false stands for the bodies on no layer. */
static cobble_layers named_layers(const bind_call *call, int index, const char *name, bool define) {
    lua_State *L = call->L;
    if (lua_type(L, index) == LUA_TSTRING)
        return named_layer(call, index, name, define);
    if (!lua_istable(L, index))
        bind_fail_value(L, index, name, "a layer's name or a list of them");
    cobble_layers layers = 0;
    for (int i = 1, count = (int)bind_length(L, index, name); i <= count; i++) {
        lua_rawgeti(L, index, i);
        bool is_false = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
        layers |= is_false && !define ? COBBLE_NO_LAYER : named_layer(call, -1, name, define);
        lua_pop(L, 1);
    }
    return layers;
}

static void read_layer(const bind_call *call, int index, const char *name, void *value) {
    *(cobble_layers *)value =
        lua_toboolean(call->L, index) ? named_layer(call, index, name, true) : 0;
}

static void push_layer(const bind_call *call, const void *value) {
    lua_pushstring(call->L, cobble_layer_name(call->core, *(const cobble_layers *)value));
}

static void read_blockers(const bind_call *call, int index, const char *name, void *value) {
    cobble_layers layers = named_layers(call, index, name, true);
    *(cobble_layers *)value = layers ? layers : COBBLE_NO_LAYER;
}

static void push_layers(const bind_call *call, const void *value) {
    cobble_layers layers = *(const cobble_layers *)value;
    lua_newtable(call->L);
    for (int bit = 0, count = 0; bit < COBBLE_MAX_LAYERS; bit++) {
        const char *name = cobble_layer_name(call->core, layers & (cobble_layers)1 << bit);
        if (name) {
            lua_pushstring(call->L, name);
            lua_rawseti(call->L, -2, ++count);
        }
    }
}

static void read_sight(const bind_call *call, int index, const char *name, void *value) {
    if (lua_isboolean(call->L, index) || lua_isnil(call->L, index))
        *(cobble_layers *)value = lua_toboolean(call->L, index) ? COBBLE_SOLID : 0;
    else
        *(cobble_layers *)value = named_layers(call, index, name, true);
}

static void push_sight(const bind_call *call, const void *value) {
    cobble_layers layers = *(const cobble_layers *)value & ~COBBLE_NO_LAYER;
    if (layers == 0 || layers == COBBLE_SOLID)
        lua_pushboolean(call->L, layers != 0);
    else
        push_layers(call, value);
}

static void read_cast_layers(const bind_call *call, int index, const char *name, void *value) {
    cobble_layers layers = named_layers(call, index, name, false);
    *(cobble_layers *)value = layers ? layers : COBBLE_NO_LAYER;
}

static void read_query_layers(const bind_call *call, int index, const char *name, void *value) {
    cobble_layers layers = named_layers(call, index, name, false);
    *(cobble_layers *)value = layers ? layers : BIND_NOTHING;
}

static const char *type_name_at(const void *core, int i) {
    return cobble_type_name(core, (cobble_type)(i + 1));
}

static void read_type(const bind_call *call, int index, const char *name, void *value) {
    cobble_type type = 0;
    if (lua_toboolean(call->L, index) &&
        !(type = cobble_type_find(call->core, bind_string(call->L, index, name))))
        bind_fail_unknown(call->L, "type", index, type_name_at, call->core);
    *(cobble_type *)value = type;
}

static void push_type(const bind_call *call, const void *value) {
    lua_pushstring(call->L, cobble_type_name(call->core, *(const cobble_type *)value));
}

static void read_types(const bind_call *call, int index, const char *name, void *value) {
    bind_read_list(call, index, name, &bind_as_type, value);
}

static void push_types(const bind_call *call, const void *value) {
    bind_list types;
    bind_kept kept;
    memcpy(&types, value, sizeof types);
    types.items = bind_keep(call->L, &kept, types.items, types.count, sizeof(cobble_type));
    bind_push_list(call, &bind_as_type, &types);
}

/* A removed body reads as none, since its handle may be another's by now. */
static void read_body(const bind_call *call, int index, const char *name, void *value) {
    const bind_body *body = bind_check_body(call, index, name);
    *(cobble_body *)value = body->alive ? body->handle : (cobble_body){0};
}

static void push_body(const bind_call *call, const void *value) {
    bind_push_body(call, *(const cobble_body *)value);
}

static cobble_body_list live_bodies(const bind_call *call, cobble_body *bodies, size_t count) {
    size_t live = 0;
    for (size_t i = 0; i < count; i++)
        if (cobble_body_alive(call->core, bodies[i]))
            bodies[live++] = bodies[i];
    return (cobble_body_list){bodies, live};
}

static void read_live_bodies(const bind_call *call, int index, const char *name, void *value) {
    bind_list given;
    bind_read_list(call, index, name, &bind_as_body, &given);
    cobble_body_list live = live_bodies(call, (cobble_body *)given.items, given.count);
    memcpy(value, &live, sizeof live);
}

static void push_live_bodies(const bind_call *call, const void *value) {
    bind_list listed;
    bind_kept kept;
    memcpy(&listed, value, sizeof listed);
    cobble_body *copy = bind_keep(call->L, &kept, listed.items, listed.count, sizeof(cobble_body));
    bind_push_bodies(call, live_bodies(call, copy, listed.count));
}

const bind_codec bind_as_layer = BIND_CODEC(cobble_layers, read_layer, push_layer);
const bind_codec bind_as_blockers = BIND_CODEC(cobble_layers, read_blockers, push_layers);
const bind_codec bind_as_sight = BIND_CODEC(cobble_layers, read_sight, push_sight);
const bind_codec bind_as_cast_layers = BIND_CODEC(cobble_layers, read_cast_layers, NULL);
const bind_codec bind_as_query_layers = BIND_CODEC(cobble_layers, read_query_layers, NULL);
const bind_codec bind_as_type = BIND_CODEC(cobble_type, read_type, push_type);
const bind_codec bind_as_types = BIND_CODEC(bind_list, read_types, push_types);
const bind_codec bind_as_body = BIND_CODEC(cobble_body, read_body, push_body);
const bind_codec bind_as_live_bodies = BIND_CODEC(bind_list, read_live_bodies, push_live_bodies);
