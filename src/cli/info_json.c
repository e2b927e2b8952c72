/* `cobble info --json`. Objects are printed one at a time, so that memory stays small. */
#include "info.h"
#include "picture.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* JSON is UTF-8. Text that is not, which a baked level may hold, keeps only its ASCII. */
static json_t *text(const char *value) {
    json_t *string = value ? json_string(value) : json_null();
    char *plain = string ? NULL : strdup(value);
    for (char *at = plain; at && *at; at++)
        if (*at & 0x80)
            *at = '?';
    if (plain)
        string = json_string(plain);
    free(plain);
    return string;
}

static json_t *number(double value) {
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

static json_t *corners(cobble_box box) {
    return json_pack("[iiii]", box.x, box.y, box.x + box.width, box.y + box.height);
}

/* Each of these gives the item at an index as JSON, or JSON's null to leave it out. */
typedef json_t *item_maker(const cobble_map *map, size_t index);

static bool is_main_layer(const cobble_map *map, const cobble_map_layer *layer) {
    return layer->kind == (map->levels.count ? COBBLE_MAP_INTGRID : COBBLE_MAP_TILES);
}

static json_t *main_layer(const cobble_map *map, size_t index) {
    const cobble_map_layer *layer = &map->layers[index];
    if (!is_main_layer(map, layer))
        return json_null();
    return json_pack("{sosIso}", "name", text(layer->name), "cells", (json_int_t)layer->count,
                     "bounds", layer->count ? corners(layer->bounds) : json_null());
}

static json_t *other_layer(const cobble_map *map, size_t index) {
    const cobble_map_layer *layer = &map->layers[index];
    if (is_main_layer(map, layer))
        return json_null();
    return json_pack("{sosssI}", "name", text(layer->name), "kind", info_kind_name(layer->kind),
                     "count", (json_int_t)layer->count);
}

static json_t *choice(const cobble_map *map, size_t index) {
    const cobble_map_choice *choice = &map->choices[index];
    return json_pack(
        "{sososIsoso}", "level", text(choice->source->level), "layer", text(choice->source->name),
        "count", (json_int_t)choice->count, "becomes",
        text(choice->layer ? picture_tile_name(choice->layer, choice->one_way) : "none"), "reason",
        text(choice->reason));
}

static json_t *level(const cobble_map *map, size_t index) {
    return text(map->levels.items[index]);
}

static json_t *properties(cobble_properties all) {
    json_t *members = json_object();
    for (size_t i = 0; members && i < all.count; i++) {
        const cobble_property *property = &all.items[i];
        json_t *name = text(property->name);
        json_t *value = property->kind == COBBLE_PROPERTY_TEXT ? text(property->text)
                        : property->kind == COBBLE_PROPERTY_BOOL
                            ? json_boolean(property->number != 0)
                            : number(property->number);
        if (json_object_set_new(members, json_string_value(name), value) != 0) {
            json_decref(members);
            members = NULL;
        }
        json_decref(name);
    }
    return members;
}

static json_t *points(const cobble_object *object) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < object->point_count; i++)
        if (json_array_append_new(list, json_pack("[oo]", number(object->points[i].x),
                                                  number(object->points[i].y))) != 0) {
            json_decref(list);
            list = NULL;
        }
    return list;
}

static bool is_box(const cobble_object *object) {
    return object->shape <= COBBLE_OBJECT_TILE && object->rotation == 0;
}

static json_t *object_json(const cobble_object *object) {
    static const char *const shapes[] = {"rectangle", "point",   "tile",     "ellipse",
                                         "capsule",   "polygon", "polyline", "text"};
    json_t *all =
        json_pack("{sososososososossso}", "name", text(object->name), "type", text(object->type),
                  "x", number(object->x), "y", number(object->y), "width", number(object->width),
                  "height", number(object->height), "id", text(object->id), "shape",
                  shapes[object->shape], "layer", text(object->layer));
    if (json_object_set_new(all, "properties", properties(object->properties)) == 0 &&
        (is_box(object) ||
         json_object_update_new(all, json_pack("{soso}", "rotation", number(object->rotation),
                                               "points", points(object))) == 0))
        return all;
    json_decref(all);
    return NULL;
}

static json_t *box_object(const cobble_map *map, size_t index) {
    return is_box(&map->objects[index]) ? object_json(&map->objects[index]) : json_null();
}

static json_t *other_object(const cobble_map *map, size_t index) {
    return is_box(&map->objects[index]) ? json_null() : object_json(&map->objects[index]);
}

/* Takes over the value. */
static bool print_value(const char *before, json_t *value) {
    char *printed = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    if (printed)
        printf("%s%s", before, printed);
    free(printed);
    json_decref(value);
    return printed != NULL;
}

static bool print_list(const cobble_map *map, const char *key, item_maker *make, size_t count) {
    printf(",\n \"%s\": [", key);
    const char *before = "\n  ";
    for (size_t i = 0; i < count; i++) {
        json_t *item = make(map, i);
        if (json_is_null(item))
            continue;
        if (!print_value(before, item))
            return false;
        before = ",\n  ";
    }
    putchar(']');
    return true;
}

bool info_print_json(const cobble_map *map) {
    printf("{\"format\": \"%s\", \"tile_width\": %d, \"tile_height\": %d", map->format,
           map->tile_width, map->tile_height);
    bool printed = print_value(", \"pixels\": ", corners(map->bounds)) &&
                   print_value(",\n \"problem\": ", text(map->problem)) &&
                   print_list(map, "levels", level, map->levels.count) &&
                   print_list(map, "layers", main_layer, map->layer_count) &&
                   print_list(map, "other_layers", other_layer, map->layer_count) &&
                   print_list(map, "collision", choice, map->choice_count) &&
                   print_list(map, "objects", box_object, map->object_count) &&
                   print_list(map, "shapes", other_object, map->object_count);
    printf("}\n");
    return printed;
}
