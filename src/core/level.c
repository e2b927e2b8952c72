/* A level keeps its objects, properties and strings in one block. */
#include "levels.h"

#include "cobble/tile.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct level_block {
    cobble_level level;
    cobble_allocator allocator;
    size_t size;
    double arrays[]; /* Of this type for its alignment. The strings follow them. */
} level_block;

/* Without a destination, a copy only checks the contents and measures their strings. */
typedef struct level_copy {
    cobble_level_arrays next;
    char *text;
    uint64_t text_size;
    bool invalid;
} level_copy;

cobble_status cobble_level_fail(cobble_error *error, cobble_status status, const char *format,
                                ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return status;
}

uint32_t cobble_level_checksum(const uint8_t *bytes, size_t size) {
    /* table[k] advances a byte by k further bytes, so that four can be looked up at once. */
    uint32_t table[4][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int k = 0; k < 4; k++) {
            for (int bit = 0; bit < 8; bit++)
                crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320U : 0);
            table[k][byte] = crc;
        }
    }
    uint32_t crc = 0xFFFFFFFFU;
    for (; size >= 4; size -= 4, bytes += 4)
        crc = table[3][(crc ^ bytes[0]) & 0xFF] ^ table[2][((crc >> 8) ^ bytes[1]) & 0xFF] ^
              table[1][((crc >> 16) ^ bytes[2]) & 0xFF] ^ table[0][(crc >> 24) ^ bytes[3]];
    for (; size > 0; size--, bytes++)
        crc = (crc >> 8) ^ table[0][(crc ^ *bytes) & 0xFF];
    return ~crc;
}

cobble_level_totals cobble_level_count(const cobble_level *level) {
    cobble_level_totals totals = {level->object_count, level->tile_count, level->properties.count,
                                  0};
    for (size_t i = 0; i < level->tile_count; i++)
        totals.properties += level->tiles[i].properties.count;
    for (size_t i = 0; i < level->object_count; i++) {
        totals.properties += level->objects[i].properties.count;
        totals.points += level->objects[i].point_count;
    }
    return totals;
}

uint64_t cobble_level_arrays_size(cobble_level_totals totals) {
    return (uint64_t)totals.objects * sizeof(cobble_object) +
           (uint64_t)totals.points * sizeof(cobble_vector) +
           (uint64_t)totals.properties * sizeof(cobble_property) +
           (uint64_t)totals.tiles * sizeof(cobble_tile_data);
}

cobble_level_arrays cobble_level_arrays_in(void *block, cobble_level_totals totals) {
    cobble_level_arrays arrays = {.objects = block};
    arrays.points = (cobble_vector *)(arrays.objects + totals.objects);
    arrays.properties = (cobble_property *)(arrays.points + totals.points);
    arrays.tiles = (cobble_tile_data *)(arrays.properties + totals.properties);
    return arrays;
}

static const char *level_copy_text(level_copy *copy, const char *text) {
    if (!text || !*text)
        return "";
    size_t size = strlen(text) + 1;
    copy->text_size += size;
    return copy->text ? memcpy(copy->text + copy->text_size - size, text, size) : text;
}

static cobble_properties level_copy_properties(level_copy *copy, cobble_properties from) {
    cobble_properties to = {copy->next.properties, from.count};
    if (from.count && !from.items) {
        copy->invalid = true;
        return to;
    }
    for (size_t i = 0; i < from.count; i++) {
        cobble_property property = from.items[i];
        bool is_text = property.kind == COBBLE_PROPERTY_TEXT;
        copy->invalid |= (unsigned)property.kind > COBBLE_PROPERTY_BOOL;
        property.name = level_copy_text(copy, property.name);
        property.text = level_copy_text(copy, is_text ? property.text : NULL);
        if (property.kind != COBBLE_PROPERTY_NUMBER)
            property.number = !is_text && property.number != 0;
        copy->invalid |= !isfinite(property.number);
        if (copy->text)
            *copy->next.properties++ = property;
    }
    return to;
}

static void level_copy_object(level_copy *copy, cobble_object object) {
    const double numbers[] = {object.x, object.y, object.width, object.height, object.rotation};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        copy->invalid |= !isfinite(numbers[i]);
    if ((unsigned)object.shape > COBBLE_OBJECT_TEXT || (object.point_count && !object.points)) {
        copy->invalid = true;
        return;
    }
    const cobble_vector *points = object.points;
    object.points = copy->next.points;
    for (size_t i = 0; i < object.point_count; i++) {
        copy->invalid |= !isfinite(points[i].x) || !isfinite(points[i].y);
        if (copy->text)
            *copy->next.points++ = points[i];
    }
    object.id = level_copy_text(copy, object.id);
    object.name = level_copy_text(copy, object.name);
    object.type = level_copy_text(copy, object.type);
    object.layer = level_copy_text(copy, object.layer);
    object.properties = level_copy_properties(copy, object.properties);
    if (copy->text)
        *copy->next.objects++ = object;
}

static cobble_level level_copy_contents(level_copy *copy, const cobble_level *from) {
    cobble_level to = *from;
    to.objects = copy->next.objects;
    to.tiles = copy->next.tiles;
    to.properties = level_copy_properties(copy, from->properties);
    for (size_t i = 0; i < from->object_count; i++)
        level_copy_object(copy, from->objects[i]);
    for (size_t i = 0; i < from->tile_count; i++) {
        cobble_tile_data tile = {level_copy_text(copy, from->tiles[i].type),
                                 level_copy_properties(copy, from->tiles[i].properties)};
        if (copy->text)
            *copy->next.tiles++ = tile;
    }
    return to;
}

static bool level_span_is_valid(int32_t start, int32_t size) {
    return size >= 0 && start >= -COBBLE_MAX_COORDINATE &&
           (int64_t)start + size <= COBBLE_MAX_COORDINATE;
}

cobble_status cobble_level_create(const cobble_level *contents, cobble_level **level,
                                  cobble_error *error) {
    if (!contents || !level || !contents->world || (contents->object_count && !contents->objects) ||
        (contents->tile_count && !contents->tiles))
        return cobble_level_fail(error, COBBLE_BAD_ARGUMENT,
                                 "a level needs a world, and arrays to match its counts");
    if (contents->tile_count > COBBLE_MAX_TILE_ID)
        return cobble_level_fail(error, COBBLE_LIMIT, "a level has data for at most %d tiles",
                                 COBBLE_MAX_TILE_ID);
    if (!level_span_is_valid(contents->bounds.x, contents->bounds.width) ||
        !level_span_is_valid(contents->bounds.y, contents->bounds.height))
        return cobble_level_fail(error, COBBLE_LIMIT, "a level's bounds must lie within +-%d",
                                 COBBLE_MAX_COORDINATE);
    level_copy copy = {0};
    level_copy_contents(&copy, contents);
    if (copy.invalid)
        return cobble_level_fail(error, COBBLE_BAD_ARGUMENT,
                                 "an object or a property has an unknown kind, a missing array or "
                                 "a number that is not finite");

    cobble_level_totals totals = cobble_level_count(contents);
    uint64_t arrays_size = cobble_level_arrays_size(totals);
    uint64_t size = sizeof(level_block) + arrays_size + copy.text_size;
    cobble_allocator allocator = cobble_world_get_def(contents->world)->allocator;
    level_block *block =
        size == (size_t)size ? allocator.resize(allocator.context, NULL, 0, (size_t)size) : NULL;
    if (!block)
        return cobble_level_fail(error, COBBLE_NO_MEMORY, "out of memory for a level's objects");
    block->allocator = allocator;
    block->size = (size_t)size;
    copy = (level_copy){.next = cobble_level_arrays_in(block->arrays, totals),
                        .text = (char *)block->arrays + arrays_size};
    block->level = level_copy_contents(&copy, contents);
    *level = &block->level;
    return COBBLE_OK;
}

void cobble_level_destroy(cobble_level *level) {
    if (!level)
        return;
    level_block *block = (level_block *)level;
    cobble_world_destroy(level->world);
    block->allocator.resize(block->allocator.context, block, block->size, 0);
}

cobble_tile_data cobble_level_tile(const cobble_level *level, int32_t id) {
    bool known = level && id >= 1 && (size_t)id <= level->tile_count;
    return known ? level->tiles[id - 1] : (cobble_tile_data){.type = ""};
}

const cobble_property *cobble_property_find(cobble_properties properties, const char *name) {
    for (size_t i = 0; name && i < properties.count; i++)
        if (strcmp(properties.items[i].name, name) == 0)
            return &properties.items[i];
    return NULL;
}
