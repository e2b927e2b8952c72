/* Tiled: the map, its layers and the files that it refers to. */
#include "tiled.h"

#include <math.h>
#include <string.h>

bool cobble_tiled_is(node root, const char *kind) {
    if (root.xml)
        return strcmp(root.xml->name, kind) == 0;
    if (cobble_node_has(root, "type"))
        return cobble_node_is(root, "type", kind);
    /* JSON files did not say what they were before Tiled 1.0. */
    const char *guess = cobble_node_has(root, "layers")      ? "map"
                        : cobble_node_has(root, "tilewidth") ? "tileset"
                        : cobble_node_has(root, "object")    ? "template"
                                                             : "";
    return strcmp(guess, kind) == 0;
}

static const void *read_included(tiled *tiled, const char *path, const char *kind,
                                 const void *(*read)(struct tiled *, node)) {
    job *job = tiled->job;
    job_place place = job->place;
    node root = cobble_documents_open(tiled->documents, path, NULL);
    if (!cobble_tiled_is(root, kind)) {
        job->place = place;
        cobble_job_fail(job, "it uses %.400s as a %s, which it is not", path, kind);
        return NULL;
    }
    tiled->open_files++;
    const void *contents = read(tiled, root);
    tiled->open_files--;
    job->place = place;
    return contents;
}

const void *cobble_tiled_include(tiled *tiled, tiled_cache *cache, const char *reference,
                                 const char *kind, const void *(*read)(struct tiled *, node)) {
    job *job = tiled->job;
    const char *path = cobble_documents_resolve(tiled->documents, reference);
    size_t known = cache->paths.entries.count;
    uint32_t number = cobble_job_number(job, &cache->paths, path, strlen(path));
    if (!number)
        return NULL;
    if (number <= known && job_entry_of(&cache->paths, number)->value)
        return cache->contents.items[job_entry_of(&cache->paths, number)->value - 1];
    if (number <= known || tiled->open_files == JOB_MAX_DEPTH) {
        cobble_job_fail(job, "the %s %.400s refers to itself, or through more than %d files", kind,
                        path, JOB_MAX_DEPTH);
        return NULL;
    }
    const void *contents = read_included(tiled, path, kind, read);
    if (job->status || !JOB_APPEND(job, cache->contents, contents))
        return NULL;
    job_entry_of(&cache->paths, number)->value = (uint32_t)cache->contents.count;
    return contents;
}

static void read_objects(tiled *tiled, const map_layer *layer, node entry) {
    node_cursor objects = cobble_node_list(tiled->job, entry, "objects", "object");
    for (node object; cobble_node_next(tiled->job, &objects, &object);) {
        tiled_object found = cobble_tiled_object(tiled, object, &tiled->tilesets, layer->offset);
        found.object.layer = layer->label.name;
        cobble_map_add_object(tiled->map, &found.object, &found.tile);
    }
}

static bool is_layer(node entry, const char *element, const char *type) {
    return entry.xml ? strcmp(entry.xml->name, element) == 0 : cobble_node_is(entry, "type", type);
}

static void read_layers(tiled *tiled, node parent, const map_label *group, cobble_vector offset,
                        int depth) {
    job *job = tiled->job;
    cobble_job_nest(job, "groups", depth);
    node_cursor layers = cobble_node_list(job, parent, "layers", NULL);
    for (node entry; cobble_node_next(job, &layers, &entry);) {
        bool has_cells = is_layer(entry, "layer", "tilelayer");
        bool is_group = is_layer(entry, "group", "group");
        if (!has_cells && !is_group && !is_layer(entry, "objectgroup", "objectgroup"))
            continue;
        map_label label = {.name = cobble_node_text(job, entry, "name", ""), .group = group};
        job->place.kind = "layer";
        job->place.name = label.name;
        label.data.type = cobble_node_text(job, entry, "class", "");
        label.data.properties = cobble_tiled_properties(tiled, entry, (cobble_properties){0});
        cobble_vector total = {offset.x + cobble_node_number(job, entry, "offsetx", 0),
                               offset.y + cobble_node_number(job, entry, "offsety", 0)};
        if (!(fabs(total.x) <= COBBLE_MAX_COORDINATE && fabs(total.y) <= COBBLE_MAX_COORDINATE))
            cobble_job_stop(job, COBBLE_LIMIT, "its offset is past the limit of +-%d pixels",
                            COBBLE_MAX_COORDINATE);
        if (is_group) {
            map_label *kept = cobble_job_allocate(job, 1, sizeof *kept);
            if (kept)
                read_layers(tiled, entry, memcpy(kept, &label, sizeof label), total, depth + 1);
            continue;
        }
        map_layer *layer = cobble_map_add_layer(
            tiled->map, has_cells ? COBBLE_MAP_TILES : COBBLE_MAP_OBJECTS, label);
        if (!layer)
            return;
        layer->offset = total;
        if (has_cells)
            cobble_tiled_cells(tiled, layer, entry);
        else
            read_objects(tiled, layer, entry);
    }
}

/* The whole cells around all the tiles or, if there are none, around the objects. */
static void bound_infinite_map(map *map) {
    double width = map->summary.tile_width;
    double height = map->summary.tile_height;
    extent all = EXTENT_EMPTY;
    for (size_t i = 0; i < map->layers.count; i++) {
        const map_layer *layer = &map->layers.items[i];
        cobble_box cells = layer->summary.bounds;
        if (cells.width)
            extent_add_box(&all, layer->offset.x + cells.x * width,
                           layer->offset.y + cells.y * height, cells.width * width,
                           cells.height * height);
    }
    for (size_t i = 0, count = extent_is_empty(all) ? map->objects.count : 0; i < count; i++) {
        const cobble_object *object = &map->objects.items[i];
        extent_add_box(&all, object->x, object->y, object->width, object->height);
    }
    if (extent_is_empty(all))
        all = (extent){0};
    cobble_map_set_bounds(
        map, (extent){floor(all.left / width) * width, floor(all.top / height) * height,
                      ceil(all.right / width) * width, ceil(all.bottom / height) * height});
}

void cobble_tiled_read(map *map, documents *documents, node root) {
    job *job = &map->job;
    tiled tiled = {.job = job, .map = map, .documents = documents};
    if (!cobble_tiled_is(root, "map")) {
        cobble_job_fail(job, "this is %s",
                        cobble_tiled_is(root, "tileset")
                            ? "a tileset; give the map that uses it"
                            : "neither a Tiled map nor an LDtk project");
        return;
    }
    const char *orientation = cobble_node_text(job, root, "orientation", "orthogonal");
    if (strcmp(orientation, "orthogonal") != 0)
        cobble_job_fail(job, "the map is %.40s, and only orthogonal maps are supported",
                        orientation);
    cobble_map *summary = &map->summary;
    summary->format = "Tiled";
    summary->tile_width =
        (int32_t)cobble_node_integer(job, root, "tilewidth", 1, COBBLE_MAX_TILE_SIDE, 0);
    summary->tile_height =
        (int32_t)cobble_node_integer(job, root, "tileheight", 1, COBBLE_MAX_TILE_SIDE, 0);
    tiled.infinite = cobble_node_is(root, "infinite", "1") ||
                     json_is_true(cobble_node_child(root, "infinite").json);
    if (!tiled.infinite) {
        int64_t columns = cobble_node_integer(job, root, "width", 0, COBBLE_MAX_CELLS, -1);
        int64_t rows = cobble_node_integer(job, root, "height", 0, COBBLE_MAX_CELLS, -1);
        cobble_map_set_bounds(map, (extent){0, 0, (double)columns * summary->tile_width,
                                            (double)rows * summary->tile_height});
    }
    map->properties = cobble_tiled_properties(&tiled, root, (cobble_properties){0});
    node_cursor tilesets = cobble_node_list(job, root, "tilesets", "tileset");
    for (node entry; cobble_node_next(job, &tilesets, &entry);)
        cobble_tiled_add_tileset(&tiled, &tiled.tilesets, entry);
    read_layers(&tiled, root, NULL, (cobble_vector){0}, 0);
    job->place = (job_place){.path = map->path};
    if (tiled.infinite && !job->status)
        bound_infinite_map(map);
}
