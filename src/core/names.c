#include "world.h"

static char *copy_name(cobble_world *world, const char *name) {
    size_t size = strlen(name) + 1;
    char *copy = cobble_allocate(world, size);
    return copy ? memcpy(copy, name, size) : NULL;
}

static void release_name(cobble_world *world, char *name) {
    cobble_release(world, name, strlen(name) + 1);
}

void cobble_names_destroy(cobble_world *world) {
    cobble_names *names = &world->names;
    for (int i = 0; i < names->layer_count; i++)
        release_name(world, names->layers[i]);
    for (size_t i = 0; i < names->types.count; i++)
        release_name(world, names->types.items[i].name);
    COBBLE_RELEASE(world, names->types);
    cobble_table_destroy(world, &names->types_by_name);
}

cobble_layers cobble_layer_find(const cobble_world *world, const char *name) {
    for (int i = 0; name && i < world->names.layer_count; i++)
        if (strcmp(world->names.layers[i], name) == 0)
            return (cobble_layers)1 << i;
    return COBBLE_UNKNOWN_LAYER;
}

cobble_status cobble_layer_define(cobble_world *world, const char *name, cobble_layers *layer) {
    cobble_names *names = &world->names;
    if (!name || !*name)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "a layer needs a name");
    cobble_layers found = cobble_layer_find(world, name);
    if (found == COBBLE_UNKNOWN_LAYER) {
        if (names->layer_count == COBBLE_MAX_LAYERS)
            return cobble_fail(world, COBBLE_LIMIT, "layer \"%s\" is past the limit of %d layers",
                               name, COBBLE_MAX_LAYERS);
        names->layers[names->layer_count] = copy_name(world, name);
        if (!names->layers[names->layer_count])
            return cobble_out_of_memory(world);
        found = (cobble_layers)1 << names->layer_count++;
    }
    if (layer)
        *layer = found;
    return COBBLE_OK;
}

const char *cobble_layer_name(const cobble_world *world, cobble_layers layer) {
    if (!layer || (layer & (layer - 1)) || layer >> world->names.layer_count)
        return NULL;
    return world->names.layers[cobble_lowest_bit(layer)];
}

cobble_status cobble_check_layers(cobble_world *world, cobble_layers layers, const char *what) {
    if (layers != COBBLE_ALL_LAYERS && (layers & ~COBBLE_NO_LAYER) >> world->names.layer_count)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "%s has a layer that is not defined", what);
    return COBBLE_OK;
}

cobble_status cobble_check_one_layer(cobble_world *world, cobble_layers layer) {
    if (layer & (layer - 1))
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "layer must be one layer, not several");
    return cobble_check_layers(world, layer, "layer");
}

static uint64_t hash_name(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++)
        hash = cobble_mix(hash, (unsigned char)*name);
    return hash;
}

static bool type_has_name(const cobble_world *world, uint32_t type, const void *name) {
    return strcmp(world->names.types.items[type - 1].name, name) == 0;
}

cobble_type cobble_type_find(const cobble_world *world, const char *name) {
    if (!name)
        return 0;
    return (cobble_type)cobble_table_find(world, &world->names.types_by_name, hash_name(name),
                                          type_has_name, name);
}

static cobble_status add_type(cobble_world *world, const char *name, cobble_type parent) {
    cobble_names *names = &world->names;
    if (names->types.count == COBBLE_MAX_TYPES)
        return cobble_fail(world, COBBLE_LIMIT, "type \"%s\" is past the limit of %d types", name,
                           COBBLE_MAX_TYPES);
    uint32_t number = (uint32_t)names->types.count + 1;
    char *copy = copy_name(world, name);
    if (!copy)
        return cobble_out_of_memory(world);
    if (!COBBLE_RESERVE(world, names->types, number) ||
        !cobble_table_add(world, &names->types_by_name, hash_name(name), number)) {
        release_name(world, copy);
        return cobble_out_of_memory(world);
    }
    names->types.items[names->types.count++] = (cobble_type_entry){copy, parent};
    return COBBLE_OK;
}

cobble_status cobble_type_define(cobble_world *world, const char *name, cobble_type parent,
                                 cobble_type *type) {
    if (!name || !*name)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "a type needs a name");
    COBBLE_TRY(cobble_check_type(world, parent));
    cobble_type found = cobble_type_find(world, name);
    if (found && world->names.types.items[found - 1].parent != parent)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                           "type \"%s\" is already defined, with another parent", name);
    if (!found) {
        COBBLE_TRY(add_type(world, name, parent));
        found = (cobble_type)world->names.types.count;
    }
    if (type)
        *type = found;
    return COBBLE_OK;
}

const char *cobble_type_name(const cobble_world *world, cobble_type type) {
    return type && type <= world->names.types.count ? world->names.types.items[type - 1].name
                                                    : NULL;
}

bool cobble_type_is(const cobble_world *world, cobble_type type, cobble_type ancestor) {
    if (!ancestor || type > world->names.types.count)
        return false;
    while (type > ancestor)
        type = world->names.types.items[type - 1].parent;
    return type == ancestor;
}

cobble_status cobble_check_type(cobble_world *world, cobble_type type) {
    if (type > world->names.types.count)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "type %d is not defined", type);
    return COBBLE_OK;
}
