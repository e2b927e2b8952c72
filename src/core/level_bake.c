/* Writes a level in the baked format. */
#include "levels.h"

#include "cobble/tile.h"

#include <string.h>

/* Without a destination, it only measures. */
typedef struct baker {
    uint8_t *bytes;
    uint64_t size;
    uint8_t *mask; /* Room for one tile's pixels. */
    bool too_many_tiles;
} baker;

static void bake_bytes(baker *out, const void *bytes, size_t size) {
    if (out->bytes)
        memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void bake_fixed(baker *out, uint64_t value, int size) {
    for (int i = 0; out->bytes && i < size; i++)
        out->bytes[out->size + (uint64_t)i] = (uint8_t)(value >> (8 * i));
    out->size += (uint64_t)size;
}

static void bake_uint(baker *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        bake_fixed(out, value | 0x80, 1);
    bake_fixed(out, value, 1);
}

static void bake_int(baker *out, int32_t value) {
    bake_fixed(out, (uint32_t)value, 4);
}

static void bake_real(baker *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bake_fixed(out, bits, 8);
}

static void bake_text(baker *out, const char *text) {
    bake_bytes(out, text, strlen(text) + 1);
}

static void bake_layers(baker *out, const cobble_world *world) {
    int count = 1;
    while (count < COBBLE_MAX_LAYERS && cobble_layer_name(world, (cobble_layers)1 << count))
        count++;
    bake_uint(out, (uint64_t)count - 1);
    for (int i = 1; i < count; i++)
        bake_text(out, cobble_layer_name(world, (cobble_layers)1 << i));
}

static void bake_mask(baker *out, cobble_world *world, int32_t id) {
    const cobble_world_def *def = cobble_world_get_def(world);
    size_t pixels = (size_t)def->tile_width * (size_t)def->tile_height;
    if (out->bytes) {
        uint8_t *bits = memset(out->bytes + out->size, 0, (pixels + 7) / 8);
        cobble_tile_get_mask(world, id, out->mask);
        for (size_t i = 0; i < pixels; i++)
            bits[i / 8] |= (uint8_t)(out->mask[i] << (i % 8));
    }
    out->size += (pixels + 7) / 8;
}

static void bake_kinds(baker *out, cobble_world *world) {
    for (int32_t id = 1; id <= COBBLE_MAX_TILE_ID; id++) {
        cobble_tile_info kind = cobble_tile_describe(world, id);
        if (!kind.layer)
            continue;
        uint64_t layer = 0;
        while (kind.layer >> layer != 1)
            layer++;
        bake_uint(out, (uint64_t)id);
        bake_uint(out, layer);
        bake_uint(out, kind.one_way);
        bake_uint(out, kind.whole);
        if (!kind.whole)
            bake_mask(out, world, id);
    }
    bake_uint(out, 0);
}

static void bake_run(baker *out, uint64_t length, cobble_tile_ids ids) {
    if (length == 0)
        return;
    out->too_many_tiles |= ids.count > BAKED_MAX_TILES_IN_CELL;
    bake_uint(out, length);
    bake_uint(out, ids.count);
    for (size_t i = 0; i < ids.count; i++)
        bake_uint(out, ids.items[i]);
}

static bool bake_same_ids(cobble_tile_ids a, cobble_tile_ids b) {
    return a.count == b.count && (a.count == 0 || a.items == b.items ||
                                  memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

static void bake_cells(baker *out, const cobble_world *world) {
    const cobble_world_def *def = cobble_world_get_def(world);
    cobble_tile_ids run = {0};
    uint64_t length = 0;
    uint64_t weight = 0;
    for (int32_t row = 0; row < def->rows; row++)
        for (int32_t column = 0; column < def->columns; column++) {
            cobble_tile_ids ids = cobble_tile_get(world, column, row);
            if (!bake_same_ids(ids, run)) {
                bake_run(out, length, run);
                run = ids;
                length = 0;
            }
            length++;
            weight += (uint64_t)ids.count * ids.count;
        }
    bake_run(out, length, run);
    out->too_many_tiles |= weight > BAKED_MAX_WEIGHT;
}

static void bake_world(baker *out, cobble_world *world) {
    const cobble_world_def *def = cobble_world_get_def(world);
    bake_int(out, def->columns);
    bake_int(out, def->rows);
    bake_int(out, def->tile_width);
    bake_int(out, def->tile_height);
    bake_int(out, def->origin.x);
    bake_int(out, def->origin.y);
    bake_uint(out, def->walled);
    bake_layers(out, world);
    bake_kinds(out, world);
    bake_cells(out, world);
}

static void bake_properties(baker *out, cobble_properties properties) {
    bake_uint(out, properties.count);
    for (size_t i = 0; i < properties.count; i++) {
        const cobble_property *property = &properties.items[i];
        bake_text(out, property->name);
        bake_uint(out, property->kind);
        if (property->kind == COBBLE_PROPERTY_TEXT)
            bake_text(out, property->text);
        else
            bake_real(out, property->number);
    }
}

static void bake_object(baker *out, const cobble_object *object) {
    bake_text(out, object->id);
    bake_text(out, object->name);
    bake_text(out, object->type);
    bake_text(out, object->layer);
    bake_uint(out, object->shape);
    bake_uint(out, object->flipped_x);
    bake_uint(out, object->flipped_y);
    bake_real(out, object->x);
    bake_real(out, object->y);
    bake_real(out, object->width);
    bake_real(out, object->height);
    bake_real(out, object->rotation);
    bake_uint(out, object->point_count);
    for (size_t i = 0; i < object->point_count; i++) {
        bake_real(out, object->points[i].x);
        bake_real(out, object->points[i].y);
    }
    bake_properties(out, object->properties);
}

static void bake_contents(baker *out, const cobble_level *level) {
    cobble_level_totals totals = cobble_level_count(level);
    bake_int(out, level->bounds.x);
    bake_int(out, level->bounds.y);
    bake_int(out, level->bounds.width);
    bake_int(out, level->bounds.height);
    bake_uint(out, totals.tiles);
    bake_uint(out, totals.objects);
    bake_uint(out, totals.properties);
    bake_uint(out, totals.points);
    bake_properties(out, level->properties);
    for (size_t i = 0; i < level->tile_count; i++) {
        bake_text(out, level->tiles[i].type);
        bake_properties(out, level->tiles[i].properties);
    }
    for (size_t i = 0; i < level->object_count; i++)
        bake_object(out, &level->objects[i]);
}

static void bake_file(baker *out, const cobble_level *level, uint64_t file_size) {
    bake_bytes(out, BAKED_MAGIC, BAKED_MAGIC_SIZE);
    bake_fixed(out, BAKED_VERSION, 4);
    bake_fixed(out, file_size, 4);
    bake_world(out, level->world);
    bake_contents(out, level);
    bake_fixed(out, out->bytes ? cobble_level_checksum(out->bytes, (size_t)out->size) : 0,
               BAKED_CHECKSUM_SIZE);
}

cobble_status cobble_level_bake(const cobble_level *level, void *buffer, size_t capacity,
                                size_t *size, cobble_error *error) {
    if (!level || !level->world || !size)
        return cobble_level_fail(error, COBBLE_BAD_ARGUMENT,
                                 "baking needs a level with its world, and a place for the size");
    baker measure = {0};
    bake_file(&measure, level, 0);
    if (measure.too_many_tiles || measure.size > UINT32_MAX)
        return cobble_level_fail(error, COBBLE_LIMIT,
                                 "a baked level is limited to 4 GiB, %d tiles in a cell, and %d "
                                 "for the sum of the squares of those counts",
                                 BAKED_MAX_TILES_IN_CELL, BAKED_MAX_WEIGHT);
    *size = (size_t)measure.size;
    if (!buffer)
        return COBBLE_OK;
    if (capacity < *size)
        return cobble_level_fail(error, COBBLE_LIMIT, "the baked level needs %lu bytes, not %lu",
                                 (unsigned long)*size, (unsigned long)capacity);

    const cobble_world_def *def = cobble_world_get_def(level->world);
    size_t pixels = (size_t)def->tile_width * (size_t)def->tile_height;
    baker out = {.bytes = buffer,
                 .mask = def->allocator.resize(def->allocator.context, NULL, 0, pixels)};
    if (!out.mask)
        return cobble_level_fail(error, COBBLE_NO_MEMORY, "out of memory while baking a level");
    bake_file(&out, level, measure.size);
    def->allocator.resize(def->allocator.context, out.mask, pixels, 0);
    return COBBLE_OK;
}
