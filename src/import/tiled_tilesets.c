/* Tiled: tilesets, and what a GID means. */
#include "tiled.h"

#include <stdlib.h>
#include <string.h>

static double read_side(job *job, node entry, const char *key, double fallback) {
    return (double)cobble_node_integer(job, entry, key, 0, COBBLE_MAX_COORDINATE,
                                       (int64_t)fallback);
}

static bool has_area(const cobble_object *shape) {
    if (shape->shape == COBBLE_OBJECT_POLYGON)
        return shape->point_count >= 3 && shape->width > 0 && shape->height > 0;
    return shape->shape != COBBLE_OBJECT_POLYLINE && shape->shape != COBBLE_OBJECT_TEXT &&
           shape->width > 0 && shape->height > 0;
}

static void read_shapes(tiled *tiled, map_tile *tile, node group) {
    JOB_ARRAY(cobble_object) shapes = {0};
    node_cursor objects = cobble_node_list(tiled->job, group, "objects", "object");
    for (node entry; cobble_node_next(tiled->job, &objects, &entry);) {
        cobble_object shape = cobble_tiled_object(tiled, entry, NULL, (cobble_vector){0}).object;
        if (has_area(&shape))
            (void)JOB_APPEND(tiled->job, shapes, shape);
    }
    tile->shapes = shapes.items;
    tile->shape_count = shapes.count;
}

static void read_tile(tiled *tiled, tileset *set, node entry, uint32_t id) {
    job *job = tiled->job;
    map_tile tile = set->plain;
    tile.number = id;
    tile.data.type = cobble_tiled_class(tiled, entry, "");
    tile.data.properties = cobble_tiled_properties(tiled, entry, tile.data.properties);
    /* In a collection, the size is that of the sub-rectangle, or else of the tile's image. */
    node image = entry.xml ? cobble_node_child(entry, "image") : entry;
    tile.width = read_side(job, image, entry.xml ? "width" : "imagewidth", tile.width);
    tile.height = read_side(job, image, entry.xml ? "height" : "imageheight", tile.height);
    tile.width = read_side(job, entry, "width", tile.width);
    tile.height = read_side(job, entry, "height", tile.height);
    read_shapes(tiled, &tile, cobble_node_child(entry, "objectgroup"));
    (void)JOB_APPEND(job, set->listed, tile);
}

/* Before Tiled 1.2, JSON had one object of tiles and one of their properties, keyed by id. */
static void read_keyed_tiles(tiled *tiled, tileset *set, json_t *tiles, json_t *properties) {
    job *job = tiled->job;
    for (int pass = 0; pass < 2; pass++) {
        json_t *keyed = pass ? properties : tiles;
        for (void *at = json_object_iter(keyed); at && !job->status;
             at = json_object_iter_next(keyed, at)) {
            const char *key = json_object_iter_key(at);
            double id;
            if (pass && json_object_get(tiles, key))
                continue;
            if (!cobble_parse_number(key, &id) || id < 0 || id > MAP_GID_MASK) {
                cobble_job_fail(job, "\"%.40s\" is not a tile's id", key);
                return;
            }
            cobble_properties_add_json(job, &tiled->properties, "",
                                       json_object_get(properties, key), 0);
            read_tile(tiled, set, (node){.json = json_object_get(tiles, key)}, (uint32_t)id);
        }
    }
}

static cobble_vector read_anchor(job *job, node entry) {
    const char *name = cobble_node_text(job, entry, "objectalignment", "unspecified");
    if (strcmp(name, "unspecified") == 0)
        name = "bottomleft";
    return (cobble_vector){strstr(name, "left")    ? 0
                           : strstr(name, "right") ? 1
                                                   : 0.5,
                           strstr(name, "top")      ? 0
                           : strstr(name, "bottom") ? 1
                                                    : 0.5};
}

static int compare_tiles(const void *a, const void *b) {
    uint32_t first = ((const map_tile *)a)->number;
    uint32_t second = ((const map_tile *)b)->number;
    return (first > second) - (first < second);
}

static const void *read_tileset(tiled *tiled, node entry) {
    job *job = tiled->job;
    const char *source = cobble_node_text(job, entry, "source", NULL);
    /* A source that starts with a colon is built into the editor, and has only pictures. */
    if (source && *source != ':')
        return cobble_tiled_include(tiled, &tiled->tileset_files, source, "tileset", read_tileset);
    tileset *set = cobble_job_allocate(job, 1, sizeof *set);
    if (!set)
        return NULL;
    map_tile *plain = &set->plain;
    node offset = cobble_node_child(entry, "tileoffset");
    plain->data.type = "";
    plain->width = read_side(job, entry, "tilewidth", tiled->map->summary.tile_width);
    plain->height = read_side(job, entry, "tileheight", tiled->map->summary.tile_height);
    plain->offset.x = cobble_node_number(job, offset, "x", 0);
    plain->offset.y = cobble_node_number(job, offset, "y", 0);
    plain->anchor = read_anchor(job, entry);
    plain->fits_grid = cobble_node_is(entry, "tilerendersize", "grid");
    plain->keeps_aspect = cobble_node_is(entry, "fillmode", "preserve-aspect-fit");

    json_t *keyed = cobble_node_child(entry, "tiles").json;
    if (json_is_object(keyed) || (!keyed && entry.json)) {
        read_keyed_tiles(tiled, set, keyed, cobble_node_child(entry, "tileproperties").json);
    } else {
        node_cursor tiles = cobble_node_list(job, entry, "tiles", "tile");
        for (node tile; cobble_node_next(job, &tiles, &tile);)
            read_tile(tiled, set, tile,
                      (uint32_t)cobble_node_integer(job, tile, "id", 0, MAP_GID_MASK, -1));
    }
    if (set->listed.count)
        qsort(set->listed.items, set->listed.count, sizeof(map_tile), compare_tiles);
    return set;
}

void cobble_tiled_add_tileset(tiled *tiled, tileset_list *list, node entry) {
    tileset_use use = {.first_gid = (uint32_t)cobble_node_integer(tiled->job, entry, "firstgid", 1,
                                                                  MAP_GID_MASK, 1)};
    use.tileset = read_tileset(tiled, entry);
    if (!use.tileset || !cobble_job_spend(tiled->job, list->count) ||
        !JOB_APPEND(tiled->job, *list, use))
        return;
    size_t place = list->count - 1;
    for (; place > 0 && list->items[place - 1].first_gid > use.first_gid; place--)
        list->items[place] = list->items[place - 1];
    list->items[place] = use;
}

map_tile cobble_tiled_find_tile(tiled *tiled, const tileset_list *list, uint32_t gid) {
    gid &= MAP_GID_MASK;
    size_t index = list->count;
    while (index > 0 && list->items[index - 1].first_gid > gid)
        index--;
    cobble_job_spend(tiled->job, list->count - index);
    if (index == 0) {
        cobble_job_fail(tiled->job, "no tileset has the tile with GID %lu", (unsigned long)gid);
        return (map_tile){.data.type = ""};
    }
    const tileset *set = list->items[index - 1].tileset;
    map_tile tile = set->plain;
    tile.number = gid - list->items[index - 1].first_gid;
    const map_tile *listed =
        set->listed.count
            ? bsearch(&tile, set->listed.items, set->listed.count, sizeof tile, compare_tiles)
            : NULL;
    if (listed)
        tile = *listed;
    tile.number = gid;
    return tile;
}
