/* LDtk: choosing levels, and reading their layers. */
#include "map.h"

#include <string.h>

typedef struct room {
    node entry;
    const char *name, *full_name; /* The full name starts with the world's, if that has one. */
    size_t world_index;
    double depth;
    extent box; /* In its world. */
} room;

typedef struct ldtk {
    job *job;
    map *map;
    documents *documents;
    node definitions;
    JOB_ARRAY(room) rooms;
    property_list properties;
    node values; /* The definition of the layer or tileset whose cells are being read. */
    map_layer *layer;
} ldtk;

static double read_pixels(job *job, node entry, const char *key, int64_t min, int64_t fallback) {
    return (double)cobble_node_integer(job, entry, key, min, COBBLE_MAX_COORDINATE, fallback);
}

static cobble_vector read_pair(job *job, node entry, const char *key) {
    json_t *pair = cobble_node_child(entry, key).json;
    json_t *x = json_array_get(pair, 0);
    json_t *y = json_array_get(pair, 1);
    if (pair && !(json_is_number(x) && json_is_number(y)))
        cobble_job_fail(job, "\"%s\" should be two numbers", key);
    return (cobble_vector){json_number_value(x), json_number_value(y)};
}

/* The item of an array whose key has that value, or nothing. */
static node find_item(job *job, node parent, const char *array, const char *key, double value) {
    node_cursor items = cobble_node_list(job, parent, array, NULL);
    for (node item; cobble_node_next(job, &items, &item) && cobble_job_spend(job, 16);)
        if (cobble_node_number(job, item, key, -1) == value)
            return item;
    return (node){0};
}

static cobble_properties read_fields(ldtk *ldtk, node owner) {
    job *job = ldtk->job;
    node_cursor fields = cobble_node_list(job, owner, "fieldInstances", NULL);
    for (node field; cobble_node_next(job, &fields, &field);)
        cobble_properties_add_json(job, &ldtk->properties,
                                   cobble_node_text(job, field, "__identifier", ""),
                                   json_object_get(field.json, "__value"), 0);
    return cobble_properties_finish(job, &ldtk->properties, (cobble_properties){0});
}

/* Each tag becomes a property that is true. */
static void add_tag(ldtk *ldtk, const char *name) {
    if (name)
        cobble_properties_add_json(ldtk->job, &ldtk->properties,
                                   cobble_job_copy(ldtk->job, name, strlen(name)), json_true(), 0);
}

static void read_entities(ldtk *ldtk, node instance) {
    job *job = ldtk->job;
    const map_layer *layer = ldtk->layer;
    node_cursor entities = cobble_node_list(job, instance, "entityInstances", NULL);
    for (node entity; cobble_node_next(job, &entities, &entity);) {
        /* Before LDtk 0.8, only the definition had the size and the pivot. */
        node sized = cobble_node_has(entity, "width")
                         ? entity
                         : find_item(job, ldtk->definitions, "entities", "uid",
                                     cobble_node_number(job, entity, "defUid", 0));
        cobble_vector pivot = read_pair(job, entity, "__pivot");
        pivot.x = cobble_node_number(job, sized, "pivotX", pivot.x);
        pivot.y = cobble_node_number(job, sized, "pivotY", pivot.y);
        cobble_vector at = read_pair(job, entity, "px");
        cobble_object object = {.name = "", .layer = layer->label.name};
        object.id = cobble_node_text(job, entity, "iid", "");
        object.type = cobble_node_text(job, entity, "__identifier", "");
        object.width = read_pixels(job, sized, "width", 0, 0);
        object.height = read_pixels(job, sized, "height", 0, 0);
        object.x = layer->offset.x + at.x - pivot.x * object.width;
        object.y = layer->offset.y + at.y - pivot.y * object.height;
        cobble_properties_add_json(job, &ldtk->properties, "__tags",
                                   cobble_node_child(entity, "__tags").json, 0);
        object.properties = read_fields(ldtk, entity);
        cobble_map_add_object(ldtk->map, &object, NULL);
    }
}

static map_item whole_cell(const ldtk *ldtk, uint32_t number, cobble_tile_data data) {
    return (map_item){.tile = {.number = number,
                               .data = data,
                               .width = ldtk->layer->cell_width,
                               .height = ldtk->layer->cell_height}};
}

static map_item describe_value(void *context, uint32_t value) {
    ldtk *ldtk = context;
    job *job = ldtk->job;
    node entry = find_item(job, ldtk->values, "intGridValues", "value", value);
    /* Before LDtk 0.8, a value was its place in the list. */
    json_t *by_place =
        json_array_get(cobble_node_child(ldtk->values, "intGridValues").json, value - 1);
    if (!node_exists(entry) && !json_object_get(by_place, "value"))
        entry.json = by_place;
    node group = find_item(job, ldtk->values, "intGridValuesGroups", "uid",
                           cobble_node_number(job, entry, "groupUid", -2));
    add_tag(ldtk, cobble_node_text(job, group, "identifier", NULL));
    cobble_tile_data data = {
        cobble_node_text(job, entry, "identifier", ""),
        cobble_properties_finish(job, &ldtk->properties, (cobble_properties){0})};
    return whole_cell(ldtk, value, data);
}

/* The code is one more than the tile's id, since 0 is empty. */
static map_item describe_tile(void *context, uint32_t code) {
    ldtk *ldtk = context;
    job *job = ldtk->job;
    node_cursor tags = cobble_node_list(job, ldtk->values, "enumTags", NULL);
    for (node tag; cobble_node_next(job, &tags, &tag);) {
        json_t *ids = cobble_node_child(tag, "tileIds").json;
        cobble_job_spend(job, 16 + 4 * json_array_size(ids));
        for (size_t i = 0; i < json_array_size(ids); i++)
            if (json_number_value(json_array_get(ids, i)) == code - 1) {
                add_tag(ldtk, cobble_node_text(job, tag, "enumValueId", NULL));
                break;
            }
    }
    node custom = find_item(job, ldtk->values, "customData", "tileId", code - 1);
    cobble_properties_add_json(job, &ldtk->properties, "data",
                               cobble_node_child(custom, "data").json, 0);
    return whole_cell(ldtk, code - 1,
                      (cobble_tile_data){"", cobble_properties_finish(job, &ldtk->properties,
                                                                      (cobble_properties){0})});
}

static void add_cell(map_cells *cells, double column, double row, int64_t code) {
    if (!extent_is_within_limits((extent){column, row, column, row}))
        cobble_job_stop(cells->job, COBBLE_LIMIT, "a tile is past the limit of +-%d pixels",
                        COBBLE_MAX_COORDINATE);
    else if (cobble_cells_begin(cells,
                                (cobble_box){(int32_t)floor(column), (int32_t)floor(row), 1, 1}))
        cobble_cells_add(cells, &(uint32_t){(uint32_t)code}, 1);
}

static void read_int_grid(ldtk *ldtk, node instance) {
    job *job = ldtk->job;
    ldtk->values = find_item(job, ldtk->definitions, "layers", "uid",
                             cobble_node_number(job, instance, "layerDefUid", 0));
    map_cells cells = {
        .job = job, .layer = ldtk->layer, .describe = describe_value, .context = ldtk};
    int32_t columns = (int32_t)read_pixels(job, instance, "__cWid", 1, 0);
    int32_t rows = (int32_t)read_pixels(job, instance, "__cHei", 1, 0);
    if (cobble_node_has(instance, "intGridCsv") || !cobble_node_has(instance, "intGrid")) {
        if (cobble_cells_begin(&cells, (cobble_box){0, 0, columns, rows}) &&
            cobble_cells_add_json(&cells, cobble_node_child(instance, "intGridCsv").json))
            cobble_cells_end(&cells);
        return;
    }
    node_cursor sparse = cobble_node_list(job, instance, "intGrid", NULL);
    for (node cell; cobble_node_next(job, &sparse, &cell);) {
        int64_t index =
            cobble_node_integer(job, cell, "coordId", 0, (int64_t)columns * rows - 1, -1);
        int64_t row = index / columns;
        add_cell(&cells, (double)(index % columns), (double)row,
                 cobble_node_integer(job, cell, "v", -1, MAP_GID_MASK - 1, -2) + 1);
    }
}

static void read_tiles(ldtk *ldtk, node instance) {
    job *job = ldtk->job;
    ldtk->values = find_item(job, ldtk->definitions, "tilesets", "uid",
                             cobble_node_number(job, instance, "__tilesetDefUid", -2));
    map_cells cells = {
        .job = job, .layer = ldtk->layer, .describe = describe_tile, .context = ldtk};
    node_cursor tiles = cobble_node_list(job, instance, "gridTiles", NULL);
    for (node tile; cobble_node_next(job, &tiles, &tile);) {
        cobble_vector at = read_pair(job, tile, "px");
        add_cell(&cells, at.x / ldtk->layer->cell_width, at.y / ldtk->layer->cell_height,
                 cobble_node_integer(job, tile, "t", 0, MAP_GID_MASK - 1, 0) + 1);
    }
}

static void read_layer(ldtk *ldtk, node instance, const room *room, cobble_vector corner) {
    job *job = ldtk->job;
    bool is_int_grid = cobble_node_is(instance, "__type", "IntGrid");
    bool is_tiles = cobble_node_is(instance, "__type", "Tiles");
    if (!is_int_grid && !is_tiles && !cobble_node_is(instance, "__type", "Entities"))
        return;
    map_label label = {.name = cobble_node_text(job, instance, "__identifier", ""),
                       .data.type = ""};
    job->place.kind = "layer";
    job->place.name = label.name;
    map_layer *layer = cobble_map_add_layer(ldtk->map,
                                            is_int_grid ? COBBLE_MAP_INTGRID
                                            : is_tiles  ? COBBLE_MAP_TILES
                                                        : COBBLE_MAP_OBJECTS,
                                            label);
    if (!layer)
        return;
    ldtk->layer = layer;
    layer->summary.level = room->full_name;
    layer->cell_width =
        (int32_t)cobble_node_integer(job, instance, "__gridSize", 1, COBBLE_MAX_TILE_SIDE, 0);
    layer->cell_height = layer->cell_width;
    layer->offset.x =
        corner.x + read_pixels(job, instance, "__pxTotalOffsetX", -COBBLE_MAX_COORDINATE, 0);
    layer->offset.y =
        corner.y + read_pixels(job, instance, "__pxTotalOffsetY", -COBBLE_MAX_COORDINATE, 0);
    (is_int_grid ? read_int_grid : is_tiles ? read_tiles : read_entities)(ldtk, instance);
}

/* Returns the level's fields. */
static cobble_properties read_room(ldtk *ldtk, const room *room, cobble_vector corner) {
    job *job = ldtk->job;
    node entry = room->entry;
    job->place = (job_place){.path = ldtk->map->path, .kind = "level", .name = room->name};
    const char *file = cobble_node_text(job, entry, "externalRelPath", NULL);
    if (file && !cobble_node_has(entry, "layerInstances"))
        entry = cobble_documents_open(ldtk->documents,
                                      cobble_documents_resolve(ldtk->documents, file), NULL);
    if (!cobble_node_has(entry, "layerInstances"))
        cobble_job_fail(job, "the level has no \"layerInstances\"");
    cobble_properties fields = read_fields(ldtk, entry);
    node_cursor instances = cobble_node_list(job, entry, "layerInstances", NULL);
    for (node instance; cobble_node_next(job, &instances, &instance);)
        read_layer(ldtk, instance, room, corner);
    job->place = (job_place){.path = ldtk->map->path};
    return fields;
}

static void list_rooms(ldtk *ldtk, node world, size_t world_index) {
    job *job = ldtk->job;
    const char *world_name = cobble_node_text(job, world, "identifier", NULL);
    /* In a linear layout, each level starts where the last one ended. */
    bool in_row = cobble_node_is(world, "worldLayout", "LinearHorizontal");
    bool in_column = cobble_node_is(world, "worldLayout", "LinearVertical");
    cobble_vector at = {0};
    node_cursor levels = cobble_node_list(job, world, "levels", NULL);
    for (node entry; cobble_node_next(job, &levels, &entry);) {
        room room = {entry, cobble_node_text(job, entry, "identifier", ""),
                     "",    world_index,
                     0,     EXTENT_EMPTY};
        room.full_name =
            world_name ? cobble_job_print(job, "%s/%s", world_name, room.name) : room.name;
        room.depth = cobble_node_number(job, entry, "worldDepth", 0);
        if (!in_row && !in_column) {
            at.x = read_pixels(job, entry, "worldX", -COBBLE_MAX_COORDINATE, 0);
            at.y = read_pixels(job, entry, "worldY", -COBBLE_MAX_COORDINATE, 0);
        }
        double width = read_pixels(job, entry, "pxWid", 1, 0);
        extent_add_box(&room.box, at.x, at.y, width, read_pixels(job, entry, "pxHei", 1, 0));
        at = (cobble_vector){in_row ? room.box.right : 0, in_column ? room.box.bottom : 0};
        if (JOB_APPEND(job, ldtk->rooms, room))
            (void)JOB_APPEND(job, ldtk->map->levels, room.full_name);
    }
}

static const room *find_room(ldtk *ldtk, const char *name) {
    const room *found = NULL;
    for (size_t i = 0; i < ldtk->rooms.count; i++) {
        const room *room = &ldtk->rooms.items[i];
        if (!name || !strcmp(name, room->full_name) || cobble_node_is(room->entry, "iid", name))
            return room;
        if (!cobble_same_word(name, room->name) && !cobble_same_word(name, room->full_name))
            continue;
        if (found) {
            cobble_job_stop(ldtk->job, COBBLE_BAD_ARGUMENT,
                            "the level \"%s\" could be \"%s\" or \"%s\"; give one of those", name,
                            found->full_name, room->full_name);
            return NULL;
        }
        found = room;
    }
    if (ldtk->rooms.count == 0)
        cobble_job_fail(ldtk->job, "the project has no levels");
    else if (!found)
        cobble_job_stop(
            ldtk->job, COBBLE_BAD_ARGUMENT, "there is no level \"%.100s\"; the levels are %s", name,
            cobble_job_list(ldtk->job, ldtk->map->levels.items, ldtk->map->levels.count));
    return found;
}

static bool joins(const room *room, const struct room *first,
                  const cobble_import_options *options) {
    bool touches = room->box.left <= first->box.right && first->box.left <= room->box.right &&
                   room->box.top <= first->box.bottom && first->box.top <= room->box.bottom;
    return room != first && room->world_index == first->world_index &&
           room->depth == first->depth && (options->all_levels || (options->neighbours && touches));
}

static int32_t choose_grid(ldtk *ldtk, node root) {
    for (size_t i = 0; i < ldtk->map->layers.count; i++)
        if (ldtk->map->layers.items[i].summary.kind == COBBLE_MAP_INTGRID)
            return ldtk->map->layers.items[i].cell_width;
    return (int32_t)cobble_node_integer(ldtk->job, root, "defaultGridSize", 1, COBBLE_MAX_TILE_SIDE,
                                        16);
}

void cobble_ldtk_read(map *map, documents *documents, node root,
                      const cobble_import_options *options) {
    job *job = &map->job;
    ldtk ldtk = {.job = job,
                 .map = map,
                 .documents = documents,
                 .definitions = cobble_node_child(root, "defs")};
    map->summary.format = "LDtk";
    list_rooms(&ldtk, root, 0);
    node_cursor worlds = cobble_node_list(job, root, "worlds", NULL);
    for (node world; cobble_node_next(job, &worlds, &world);)
        list_rooms(&ldtk, world, worlds.index);
    const room *first = job->status ? NULL : find_room(&ldtk, options->level);
    if (!first)
        return;

    /* A level on its own starts at 0, 0, as its coordinates do in the editor. */
    extent bounds = first->box;
    if (!options->neighbours && !options->all_levels)
        bounds = (extent){0, 0, bounds.right - bounds.left, bounds.bottom - bounds.top};
    map->properties = read_room(&ldtk, first, (cobble_vector){bounds.left, bounds.top});
    for (size_t i = 0; i < ldtk.rooms.count && !job->status; i++) {
        const room *room = &ldtk.rooms.items[i];
        if (!joins(room, first, options))
            continue;
        read_room(&ldtk, room, (cobble_vector){room->box.left, room->box.top});
        bounds = extent_join(bounds, room->box);
    }
    map->summary.tile_width = map->summary.tile_height = choose_grid(&ldtk, root);
    cobble_map_set_bounds(map, bounds);
}
