/* Filling the neutral description. */
#include "map.h"

#include <math.h>
#include <string.h>

map_layer *cobble_map_add_layer(map *map, cobble_map_layer_kind kind, map_label label) {
    map_layer layer = {.summary = {.name = label.name, .kind = kind},
                       .label = label,
                       .cell_width = map->summary.tile_width,
                       .cell_height = map->summary.tile_height,
                       .first_object = map->objects.count};
    return JOB_APPEND(&map->job, map->layers, layer) ? &map->layers.items[map->layers.count - 1]
                                                     : NULL;
}

static uint64_t area(cobble_box box) {
    return (uint64_t)box.width * (uint64_t)box.height;
}

bool cobble_cells_begin(map_cells *cells, cobble_box box) {
    cells->box = box;
    cells->taken = 0;
    if (area(box) > COBBLE_MAX_CELLS)
        return cobble_job_stop(cells->job, COBBLE_LIMIT,
                               "%d by %d cells is past the limit of %d cells", box.width,
                               box.height, COBBLE_MAX_CELLS);
    return cobble_job_spend(cells->job, 3 * area(box));
}

static void widen(int32_t *start, int32_t *size, int32_t from, int32_t length) {
    int32_t end = *size && *start + *size > from + length ? *start + *size : from + length;
    if (!*size || from < *start)
        *start = from;
    *size = end - *start;
}

static bool add_run(map_cells *cells, map_run run, uint32_t code) {
    map_layer *layer = cells->layer;
    uint32_t number = cobble_job_number(cells->job, &layer->codes, &code, sizeof code);
    if (!number || (number > layer->items.count &&
                    !JOB_APPEND(cells->job, layer->items, cells->describe(cells->context, code))))
        return false;
    run.item = number - 1;
    layer->items.items[run.item].count += (size_t)run.length;
    layer->summary.count += (size_t)run.length;
    cobble_box *bounds = &layer->summary.bounds;
    widen(&bounds->x, &bounds->width, run.column, run.length);
    widen(&bounds->y, &bounds->height, run.row, 1);
    return JOB_APPEND(cells->job, layer->runs, run);
}

bool cobble_cells_add(map_cells *cells, const uint32_t *codes, size_t count) {
    cobble_box box = cells->box;
    if (count > area(box) - cells->taken)
        return cobble_job_fail(cells->job, "it holds more than its %d by %d cells", box.width,
                               box.height);
    if (count == 0)
        return !cells->job->status;
    int32_t column = (int32_t)cells->taken % box.width;
    int32_t row = (int32_t)cells->taken / box.width;
    cells->taken += count;
    for (const uint32_t *end = codes + count; codes < end;) {
        map_run run = {box.x + column, box.y + row, 1, 0};
        ptrdiff_t room = end - codes < box.width - column ? end - codes : box.width - column;
        while (run.length < room && codes[run.length] == *codes)
            run.length++;
        if ((*codes & MAP_GID_MASK) && !add_run(cells, run, *codes))
            return false;
        codes += run.length;
        column += run.length;
        if (column == box.width) {
            column = 0;
            row++;
        }
    }
    return !cells->job->status;
}

bool cobble_cells_add_json(map_cells *cells, json_t *array) {
    uint32_t codes[1024];
    size_t count = 0;
    for (size_t i = 0, size = json_array_size(array); i < size; i++) {
        json_t *item = json_array_get(array, i);
        double value = json_is_number(item) ? json_number_value(item) : -1;
        if (value < 0 || value > UINT32_MAX || value != (uint32_t)value)
            return cobble_job_fail(cells->job, "cell %zu is not a whole number from 0 to 2^32-1",
                                   i + 1);
        codes[count++] = (uint32_t)value;
        if (count == sizeof codes / sizeof *codes) {
            if (!cobble_cells_add(cells, codes, count))
                return false;
            count = 0;
        }
    }
    return cobble_cells_add(cells, codes, count);
}

bool cobble_cells_end(map_cells *cells) {
    if (cells->taken != area(cells->box))
        return cobble_job_fail(cells->job, "it holds %llu cells, but should hold %d by %d",
                               (unsigned long long)cells->taken, cells->box.width,
                               cells->box.height);
    return !cells->job->status;
}

bool cobble_map_fits(job *job, const map *map, extent pixels) {
    double columns = ceil((pixels.right - pixels.left) / map->summary.tile_width);
    double rows = ceil((pixels.bottom - pixels.top) / map->summary.tile_height);
    if (columns * rows > COBBLE_MAX_CELLS)
        return cobble_job_stop(job, COBBLE_LIMIT,
                               "%.15g by %.15g cells is past the limit of %d cells", columns, rows,
                               COBBLE_MAX_CELLS);
    return extent_is_within_limits(pixels) ||
           cobble_job_stop(job, COBBLE_LIMIT, "the map reaches past the limit of +-%d pixels",
                           COBBLE_MAX_COORDINATE);
}

void cobble_map_set_bounds(map *map, extent bounds) {
    if (cobble_map_fits(&map->job, map, bounds))
        map->summary.bounds = (cobble_box){(int32_t)bounds.left, (int32_t)bounds.top,
                                           (int32_t)(bounds.right - bounds.left),
                                           (int32_t)(bounds.bottom - bounds.top)};
}

/* What a level's own copy of the object will take. Here, objects share what they inherit. */
static uint64_t size_in_level(const cobble_object *object) {
    uint64_t size = sizeof *object + object->point_count * sizeof *object->points +
                    strlen(object->name) + strlen(object->type) + strlen(object->layer);
    for (size_t i = 0; i < object->properties.count; i++) {
        const cobble_property *property = &object->properties.items[i];
        size += sizeof *property + strlen(property->name) + strlen(property->text);
    }
    return size;
}

void cobble_map_add_object(map *map, const cobble_object *object, const map_tile *tile) {
    job *job = &map->job;
    map_layer *layer = &map->layers.items[map->layers.count - 1];
    map_item item = {.tile = tile ? *tile : (map_tile){0}, .count = 1};
    item.tile.data = (cobble_tile_data){object->type, object->properties};
    item.flips = (object->flipped_x ? MAP_FLIP_X : 0) | (object->flipped_y ? MAP_FLIP_Y : 0);
    if (!extent_is_within_limits(
            (extent){object->x, object->y, object->x + object->width, object->y + object->height}))
        cobble_job_stop(job, COBBLE_LIMIT, "object %.40s reaches past the limit of +-%d pixels",
                        object->id, COBBLE_MAX_COORDINATE);
    if (cobble_job_charge(job, size_in_level(object)) && JOB_APPEND(job, layer->items, item) &&
        JOB_APPEND(job, map->objects, *object))
        layer->summary.count++;
}

void cobble_properties_add_json(job *job, property_list *list, const char *name, json_t *value,
                                int depth) {
    if (!cobble_job_nest(job, "properties", depth))
        return;
    for (size_t i = 0; i < json_array_size(value) && !job->status; i++)
        cobble_properties_add_json(job, list, cobble_job_print(job, "%s.%zu", name, i + 1),
                                   json_array_get(value, i), depth + 1);
    for (void *at = json_object_iter(value); at && !job->status;
         at = json_object_iter_next(value, at))
        cobble_properties_add_json(
            job, list,
            cobble_job_print(job, "%s%s%s", name, *name ? "." : "", json_object_iter_key(at)),
            json_object_iter_value(at), depth + 1);

    cobble_property property = {name, COBBLE_PROPERTY_NUMBER, "", json_number_value(value)};
    if (json_is_string(value)) {
        property.kind = COBBLE_PROPERTY_TEXT;
        property.text = cobble_job_copy(job, json_string_value(value), json_string_length(value));
    } else if (json_is_boolean(value)) {
        property.kind = COBBLE_PROPERTY_BOOL;
        property.number = json_is_true(value);
    } else if (!json_is_number(value)) {
        return;
    }
    (void)JOB_APPEND(job, *list, property);
}

cobble_properties cobble_properties_merge(job *job, cobble_properties own,
                                          cobble_properties inherited) {
    if (own.count == 0 || !cobble_job_spend(job, 4 * (uint64_t)own.count * inherited.count))
        return inherited;
    cobble_property *items = cobble_job_allocate(job, inherited.count + own.count, sizeof *items);
    if (!items)
        return inherited;
    size_t count = 0;
    for (size_t i = 0; i < inherited.count; i++)
        if (!cobble_property_find(own, inherited.items[i].name))
            items[count++] = inherited.items[i];
    memcpy(items + count, own.items, own.count * sizeof *items);
    return (cobble_properties){items, count + own.count};
}

cobble_properties cobble_properties_finish(job *job, property_list *list,
                                           cobble_properties inherited) {
    cobble_properties own = {list->items, list->count};
    list->count = 0;
    return cobble_properties_merge(job, own, inherited);
}
