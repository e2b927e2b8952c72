/* Tiled: properties, objects and templates. */
#include "tiled.h"

#include <string.h>

const char *cobble_tiled_class(tiled *tiled, node owner, const char *inherited) {
    const char *type = cobble_node_text(tiled->job, owner, "type", "");
    if (!*type)
        type = cobble_node_text(tiled->job, owner, "class", "");
    return *type ? type : inherited;
}

/* Text that is not of its declared type stays text, as it does in the editor. */
static void add_xml_value(tiled *tiled, node entry, const char *name) {
    const char *text = cobble_node_text(tiled->job, entry, "value", entry.xml->text);
    const char *type = cobble_node_text(tiled->job, entry, "type", "string");
    cobble_property property = {name, COBBLE_PROPERTY_TEXT, text, 0};
    double number = 0;
    if (!strcmp(type, "bool"))
        property = (cobble_property){name, COBBLE_PROPERTY_BOOL, "",
                                     cobble_same_word(text, "true") || !strcmp(text, "1")};
    else if ((!strcmp(type, "int") || !strcmp(type, "float") || !strcmp(type, "object")) &&
             (!*text || cobble_parse_number(text, &number)))
        property = (cobble_property){name, COBBLE_PROPERTY_NUMBER, "", number};
    (void)JOB_APPEND(tiled->job, tiled->properties, property);
}

static void add_members(tiled *tiled, node owner, const char *prefix, int depth);

static void add_property(tiled *tiled, node entry, const char *name, int depth) {
    job *job = tiled->job;
    if (!cobble_job_nest(job, "properties", depth))
        return;
    if (cobble_node_is(entry, "type", "list")) {
        node_cursor items = cobble_node_list(job, entry, "value", "item");
        size_t index = 0;
        for (node item; cobble_node_next(job, &items, &item);)
            add_property(tiled, item, cobble_job_print(job, "%s.%zu", name, ++index), depth + 1);
    } else if (!entry.xml) {
        cobble_properties_add_json(job, &tiled->properties, name,
                                   json_object_get(entry.json, "value"), depth);
    } else if (cobble_node_is(entry, "type", "class")) {
        add_members(tiled, entry, name, depth + 1);
    } else {
        add_xml_value(tiled, entry, name);
    }
}

static void add_members(tiled *tiled, node owner, const char *prefix, int depth) {
    job *job = tiled->job;
    node all = cobble_node_child(owner, "properties");
    if (json_is_object(all.json)) { /* Before Tiled 1.2. */
        cobble_properties_add_json(job, &tiled->properties, "", all.json, depth);
        return;
    }
    node_cursor members = cobble_node_list(job, owner.xml ? all : owner, "properties", "property");
    for (node entry; cobble_node_next(job, &members, &entry);) {
        const char *name = cobble_node_text(job, entry, "name", "");
        add_property(tiled, entry, prefix ? cobble_job_print(job, "%s.%s", prefix, name) : name,
                     depth);
    }
    node_visit(job, owner);
}

cobble_properties cobble_tiled_properties(tiled *tiled, node owner, cobble_properties inherited) {
    add_members(tiled, owner, NULL, 0);
    return cobble_properties_finish(tiled->job, &tiled->properties, inherited);
}

static void read_points(job *job, cobble_object *object, node entry, const char *key) {
    JOB_ARRAY(cobble_vector) points = {0};
    cobble_vector point;
    if (entry.xml) {
        const char *text = cobble_node_text(job, cobble_node_child(entry, key), "points", "");
        for (text = skip_spaces(text); *text && !job->status;)
            if (cobble_scan_number(&text, &point.x) && *text++ == ',' &&
                cobble_scan_number(&text, &point.y))
                (void)JOB_APPEND(job, points, point);
            else {
                cobble_job_fail(job, "a %s's points should be pairs such as \"0,0 16,8\"", key);
                break;
            }
    } else {
        node_cursor items = cobble_node_list(job, entry, key, NULL);
        for (node item; cobble_node_next(job, &items, &item);) {
            point.x = cobble_node_number(job, item, "x", 0);
            point.y = cobble_node_number(job, item, "y", 0);
            (void)JOB_APPEND(job, points, point);
        }
    }
    object->points = points.items;
    object->point_count = points.count;
}

static void read_shape(tiled *tiled, cobble_object *object, node entry) {
    static const struct {
        const char *marker;
        cobble_object_shape shape;
    } shapes[] = {{"point", COBBLE_OBJECT_POINT},       {"ellipse", COBBLE_OBJECT_ELLIPSE},
                  {"capsule", COBBLE_OBJECT_CAPSULE},   {"polygon", COBBLE_OBJECT_POLYGON},
                  {"polyline", COBBLE_OBJECT_POLYLINE}, {"text", COBBLE_OBJECT_TEXT}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        node marker = cobble_node_child(entry, shapes[i].marker);
        if (!node_exists(marker))
            continue;
        object->shape = shapes[i].shape;
        if (object->shape == COBBLE_OBJECT_POLYGON || object->shape == COBBLE_OBJECT_POLYLINE)
            read_points(tiled->job, object, entry, shapes[i].marker);
        if (object->shape == COBBLE_OBJECT_TEXT) {
            const char *text =
                marker.xml ? marker.xml->text : cobble_node_text(tiled->job, marker, "text", "");
            (void)JOB_APPEND(tiled->job, tiled->properties,
                             ((cobble_property){"text", COBBLE_PROPERTY_TEXT, text, 0}));
        }
        return;
    }
}

static const void *read_template(tiled *tiled, node root);

/* The object with its template's fields filled in, but not yet its tile's. */
static tiled_object read_fields(tiled *tiled, node entry, const tileset_list *tilesets) {
    job *job = tiled->job;
    tiled_object found = {.object = {.name = "", .type = "", .layer = ""}};
    const char *reference = cobble_node_text(job, entry, "template", "");
    const tiled_object *base = *reference
                                   ? cobble_tiled_include(tiled, &tiled->template_files, reference,
                                                          "template", read_template)
                                   : NULL;
    if (base)
        found = *base;
    cobble_object *object = &found.object;
    json_t *id = cobble_node_child(entry, "id").json;
    object->id = json_is_number(id) ? cobble_job_print(job, "%.0f", json_number_value(id))
                                    : cobble_node_text(job, entry, "id", "");
    object->name = cobble_node_text(job, entry, "name", object->name);
    object->type = cobble_tiled_class(tiled, entry, object->type);
    object->x = cobble_node_number(job, entry, "x", 0);
    object->y = cobble_node_number(job, entry, "y", 0);
    object->width = cobble_node_number(job, entry, "width", object->width);
    object->height = cobble_node_number(job, entry, "height", object->height);
    object->rotation = cobble_node_number(job, entry, "rotation", object->rotation);
    uint32_t gid = (uint32_t)cobble_node_integer(job, entry, "gid", 0, UINT32_MAX, 0);
    if (tilesets && gid & MAP_GID_MASK) {
        found.tile = cobble_tiled_find_tile(tiled, tilesets, gid);
        object->shape = COBBLE_OBJECT_TILE;
        object->flipped_x = gid & MAP_FLIP_X;
        object->flipped_y = gid & MAP_FLIP_Y;
    }
    read_shape(tiled, object, entry);
    object->properties = cobble_tiled_properties(tiled, entry, object->properties);
    return found;
}

static const void *read_template(tiled *tiled, node root) {
    tileset_list tilesets = {0};
    node tileset = cobble_node_child(root, "tileset");
    node object = cobble_node_child(root, "object");
    if (node_exists(tileset))
        cobble_tiled_add_tileset(tiled, &tilesets, tileset);
    if (!node_exists(object))
        cobble_job_fail(tiled->job, "the template has no object");
    node_visit(tiled->job, object);
    tiled_object *kept = cobble_job_allocate(tiled->job, 1, sizeof *kept);
    if (kept)
        *kept = read_fields(tiled, object, &tilesets);
    return kept;
}

static void inherit_from_tile(tiled *tiled, cobble_object *object, const map_tile *tile) {
    if (!*object->type)
        object->type = tile->data.type;
    if (object->width == 0)
        object->width = tile->width;
    if (object->height == 0)
        object->height = tile->height;
    object->properties =
        cobble_properties_merge(tiled->job, object->properties, tile->data.properties);
}

static frame rotation_about(cobble_vector origin, double degrees) {
    const double pi = 3.14159265358979323846;
    double radians = fmod(degrees, 360) * (pi / 180);
    cobble_vector across = {cos(radians), sin(radians)};
    if (fmod(degrees, 90) == 0)
        across = (cobble_vector){round(across.x), round(across.y)};
    return (frame){origin, across, {-across.y, across.x}};
}

/* The object's box, from its anchor and before rotation. */
static frame local_box(const cobble_object *object, const map_tile *tile) {
    frame box = frame_of_box(0, 0, object->width, object->height);
    if (object->shape == COBBLE_OBJECT_POINT)
        return frame_of_box(0, 0, 0, 0);
    if (object->shape == COBBLE_OBJECT_TILE)
        box.origin =
            (cobble_vector){-tile->anchor.x * object->width, -tile->anchor.y * object->height};
    return box;
}

static void place(job *job, cobble_object *object, const map_tile *tile, cobble_vector offset) {
    frame placing = rotation_about((cobble_vector){offset.x + object->x, offset.y + object->y},
                                   object->rotation);
    bool has_points =
        object->shape == COBBLE_OBJECT_POLYGON || object->shape == COBBLE_OBJECT_POLYLINE;
    frame box = local_box(object, tile);
    if (!has_points && (object->rotation == 0 || object->shape == COBBLE_OBJECT_POINT)) {
        cobble_vector corner = frame_point(placing, box.origin);
        object->x = corner.x + fmin(box.across.x, 0);
        object->y = corner.y + fmin(box.down.y, 0);
        object->width = fabs(box.across.x);
        object->height = fabs(box.down.y);
        object->points = NULL;
        object->point_count = 0;
        return;
    }
    cobble_vector corners[4];
    frame_corners(box, corners);
    size_t count = has_points ? object->point_count : 4;
    cobble_vector *points = cobble_job_allocate(job, count, sizeof *points);
    if (!points)
        return;
    extent all = EXTENT_EMPTY;
    for (size_t i = 0; i < count; i++) {
        points[i] = frame_point(placing, has_points ? object->points[i] : corners[i]);
        extent_add(&all, points[i]);
    }
    if (count == 0)
        extent_add(&all, placing.origin);
    object->points = points;
    object->point_count = count;
    object->x = all.left;
    object->y = all.top;
    object->width = all.right - all.left;
    object->height = all.bottom - all.top;
}

tiled_object cobble_tiled_object(tiled *tiled, node entry, const tileset_list *tilesets,
                                 cobble_vector offset) {
    tiled_object found = read_fields(tiled, entry, tilesets);
    if (found.object.shape == COBBLE_OBJECT_TILE)
        inherit_from_tile(tiled, &found.object, &found.tile);
    else
        found.tile = (map_tile){0};
    place(tiled->job, &found.object, &found.tile, offset);
    return found;
}
