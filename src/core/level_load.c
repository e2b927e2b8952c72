/* Reads the baked format. It trusts nothing in it, even once the checksum has matched. */
#include "levels.h"

#include "cobble/tile.h"

#include <string.h>

/* After a failure every read gives zero, so that only loops need to look at the status. */
typedef struct loader {
    const uint8_t *start, *at, *end;
    cobble_status status;
    cobble_error *error;
    cobble_world *world;
    cobble_level_arrays next;
    cobble_level_totals left;
} loader;

static void load_damaged(loader *in, const char *cause) {
    if (in->status == COBBLE_OK)
        in->status = cobble_level_fail(in->error, COBBLE_BAD_FILE,
                                       "the baked level is damaged at byte %lu: %s",
                                       (unsigned long)(in->at - in->start), cause);
    in->at = in->end;
}

static void load_out_of_memory(loader *in) {
    if (in->status == COBBLE_OK)
        in->status =
            cobble_level_fail(in->error, COBBLE_NO_MEMORY, "out of memory while loading a level");
    in->at = in->end;
}

/* Whatever the core refuses, short of memory, came from the file. */
static void load_check(loader *in, cobble_status status, const char *cause) {
    if (status == COBBLE_NO_MEMORY)
        load_out_of_memory(in);
    else if (status != COBBLE_OK)
        load_damaged(in, cause);
}

static void load_check_world(loader *in, cobble_status status) {
    if (status != COBBLE_OK)
        load_check(in, status, cobble_world_error(in->world));
}

static void *load_resize(loader *in, void *block, size_t old_size, size_t new_size) {
    cobble_allocator allocator = cobble_world_get_def(in->world)->allocator;
    block = allocator.resize(allocator.context, block, old_size, new_size);
    if (!block && new_size)
        load_out_of_memory(in);
    return block;
}

static const uint8_t *load_bytes(loader *in, size_t size) {
    if (size > (size_t)(in->end - in->at)) {
        load_damaged(in, "it ends too soon");
        return NULL;
    }
    in->at += size;
    return in->at - size;
}

static uint64_t load_fixed(loader *in, size_t size) {
    const uint8_t *bytes = load_bytes(in, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

static uint32_t load_uint(loader *in, size_t max) {
    uint64_t value = 0;
    uint64_t byte = 0x80;
    for (int shift = 0; byte & 0x80 && shift < 35; shift += 7) {
        byte = load_fixed(in, 1);
        value |= (byte & 0x7F) << shift;
    }
    if (byte & 0x80 || value > max || value > UINT32_MAX) {
        load_damaged(in, "a number is out of range");
        return 0;
    }
    return (uint32_t)value;
}

static int32_t load_int(loader *in) {
    int64_t value = (int64_t)load_fixed(in, 4);
    return (int32_t)(value > INT32_MAX ? value - ((int64_t)1 << 32) : value);
}

static double load_real(loader *in) {
    uint64_t bits = load_fixed(in, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const char *load_text(loader *in) {
    const uint8_t *zero = memchr(in->at, 0, (size_t)(in->end - in->at));
    const uint8_t *text = load_bytes(in, (size_t)((zero ? zero : in->end) - in->at) + 1);
    return text ? (const char *)text : "";
}

static void load_layers(loader *in) {
    uint32_t count = load_uint(in, COBBLE_MAX_LAYERS - 1);
    for (uint32_t i = 1; i <= count && !in->status; i++) {
        cobble_layers layer = 0;
        load_check_world(in, cobble_layer_define(in->world, load_text(in), &layer));
        if (layer != (cobble_layers)1 << i)
            load_damaged(in, "two layers have one name");
    }
}

static void load_kinds(loader *in) {
    const cobble_world_def *world = cobble_world_get_def(in->world);
    size_t pixels = (size_t)world->tile_width * (size_t)world->tile_height;
    uint8_t *mask = load_resize(in, NULL, 0, pixels);
    if (!mask)
        return;
    uint32_t previous = 0;
    for (uint32_t id; (id = load_uint(in, COBBLE_MAX_TILE_ID)) != 0; previous = id) {
        if (id <= previous)
            load_damaged(in, "tile ids are out of order");
        cobble_tile_def def = {.layer = (cobble_layers)1 << load_uint(in, COBBLE_MAX_LAYERS - 1)};
        def.one_way = (cobble_side)load_uint(in, COBBLE_BOTTOM);
        const uint8_t *bits = load_uint(in, 1) ? NULL : load_bytes(in, (pixels + 7) / 8);
        for (size_t i = 0; bits && i < pixels; i++)
            mask[i] = (bits[i / 8] >> (i % 8)) & 1;
        def.mask = bits ? mask : NULL;
        if (!in->status)
            load_check_world(in, cobble_tile_define(in->world, (int32_t)id, &def));
    }
    load_resize(in, mask, pixels, 0);
}

static void load_place(loader *in, uint32_t first, uint32_t length, int32_t id) {
    int32_t columns = cobble_world_get_def(in->world)->columns;
    int32_t column = (int32_t)first % columns;
    int32_t row = (int32_t)first / columns;
    for (; length > 0 && !in->status; length--) {
        load_check_world(in, cobble_tile_add(in->world, column, row, id));
        if (++column == columns) {
            column = 0;
            row++;
        }
    }
}

static void load_runs(loader *in, bool place) {
    const cobble_world_def *def = cobble_world_get_def(in->world);
    uint32_t cells = (uint32_t)def->columns * (uint32_t)def->rows;
    uint64_t weight = 0;
    for (uint32_t done = 0, length = 0; done < cells && !in->status; done += length) {
        length = load_uint(in, cells - done);
        uint32_t count = load_uint(in, BAKED_MAX_TILES_IN_CELL);
        weight += (uint64_t)length * count * count;
        if (length == 0 || weight > BAKED_MAX_WEIGHT)
            load_damaged(in, length ? "it places too many tiles" : "a run of cells is empty");
        for (uint32_t i = 0; i < count; i++) {
            int32_t id = (int32_t)load_uint(in, COBBLE_MAX_TILE_ID);
            if (place)
                load_place(in, done, length, id);
        }
    }
}

static void load_world(loader *in, const cobble_level_options *options) {
    cobble_world_def def = {.instruction_set = options->instruction_set,
                            .allocator = options->allocator};
    def.columns = load_int(in);
    def.rows = load_int(in);
    def.tile_width = load_int(in);
    def.tile_height = load_int(in);
    def.origin.x = load_int(in);
    def.origin.y = load_int(in);
    def.walled = load_uint(in, 1) || options->walled;
    cobble_error cause;
    if (!in->status)
        load_check(in, cobble_world_create(&def, &in->world, &cause), cause.message);
    if (in->status)
        return;
    load_layers(in);
    load_kinds(in);
    /* A few bytes can fill a huge map, so all of them are checked before any is obeyed. */
    const uint8_t *runs = in->at;
    load_runs(in, false);
    if (in->status)
        return;
    in->at = runs;
    load_runs(in, true);
}

static cobble_properties load_properties(loader *in) {
    cobble_properties properties = {in->next.properties, load_uint(in, in->left.properties)};
    in->left.properties -= properties.count;
    for (size_t i = 0; i < properties.count; i++) {
        cobble_property property = {.name = load_text(in)};
        property.kind = (cobble_property_kind)load_uint(in, COBBLE_PROPERTY_BOOL);
        if (property.kind == COBBLE_PROPERTY_TEXT)
            property.text = load_text(in);
        else
            property.number = load_real(in);
        *in->next.properties++ = property;
    }
    return properties;
}

static void load_object(loader *in, cobble_object *object) {
    object->id = load_text(in);
    object->name = load_text(in);
    object->type = load_text(in);
    object->layer = load_text(in);
    object->shape = (cobble_object_shape)load_uint(in, COBBLE_OBJECT_TEXT);
    object->flipped_x = load_uint(in, 1);
    object->flipped_y = load_uint(in, 1);
    object->x = load_real(in);
    object->y = load_real(in);
    object->width = load_real(in);
    object->height = load_real(in);
    object->rotation = load_real(in);
    object->points = in->next.points;
    object->point_count = load_uint(in, in->left.points);
    in->left.points -= object->point_count;
    for (size_t i = 0; i < object->point_count; i++, in->next.points++) {
        in->next.points->x = load_real(in);
        in->next.points->y = load_real(in);
    }
    object->properties = load_properties(in);
}

static void load_arrays(loader *in, cobble_level *contents) {
    contents->tiles = in->next.tiles;
    contents->tile_count = in->left.tiles;
    contents->objects = in->next.objects;
    contents->object_count = in->left.objects;
    contents->properties = load_properties(in);
    for (size_t i = 0; i < contents->tile_count; i++) {
        in->next.tiles[i].type = load_text(in);
        in->next.tiles[i].properties = load_properties(in);
    }
    for (size_t i = 0; i < contents->object_count; i++)
        load_object(in, &in->next.objects[i]);
    if (in->at != in->end || in->left.properties || in->left.points)
        load_damaged(in, "its contents do not match their counts");
}

static void load_contents(loader *in, cobble_level **level) {
    enum { LEAST_TILE = 2, LEAST_OBJECT = 49, LEAST_PROPERTY = 3, POINT = 16 }; /* Bytes. */
    cobble_level contents = {.world = in->world};
    contents.bounds.x = load_int(in);
    contents.bounds.y = load_int(in);
    contents.bounds.width = load_int(in);
    contents.bounds.height = load_int(in);
    size_t room = (size_t)(in->end - in->at);
    in->left.tiles = load_uint(in, room / LEAST_TILE);
    in->left.objects = load_uint(in, room / LEAST_OBJECT);
    in->left.properties = load_uint(in, room / LEAST_PROPERTY);
    in->left.points = load_uint(in, room / POINT);

    uint64_t size = cobble_level_arrays_size(in->left) + 1; /* Asking for 0 would free. */
    if (size != (size_t)size)
        load_out_of_memory(in);
    void *block = in->status ? NULL : load_resize(in, NULL, 0, (size_t)size);
    if (!block)
        return;
    in->next = cobble_level_arrays_in(block, in->left);
    load_arrays(in, &contents);
    cobble_error cause;
    if (!in->status)
        load_check(in, cobble_level_create(&contents, level, &cause), cause.message);
    load_resize(in, block, (size_t)size, 0);
}

static cobble_status load_header(loader *in) {
    size_t size = (size_t)(in->end - in->start);
    if (size < BAKED_HEADER_SIZE + BAKED_CHECKSUM_SIZE)
        return cobble_level_fail(in->error, COBBLE_BAD_FILE, "the baked level is cut off");
    in->at += BAKED_MAGIC_SIZE;
    unsigned long version = (unsigned long)load_fixed(in, 4);
    unsigned long declared = (unsigned long)load_fixed(in, 4);
    if (version != BAKED_VERSION)
        return cobble_level_fail(in->error, COBBLE_BAD_FILE,
                                 "the level is baked in version %lu, and this Cobble reads "
                                 "version %d; update Cobble or bake the map again",
                                 version, BAKED_VERSION);
    if (declared != size)
        return cobble_level_fail(in->error, COBBLE_BAD_FILE,
                                 "the baked level is %s: it has %lu bytes, and should have %lu",
                                 size < declared ? "cut off" : "too long", (unsigned long)size,
                                 declared);
    loader trailer = {.at = in->end - BAKED_CHECKSUM_SIZE, .end = in->end};
    in->end = trailer.at;
    if (load_fixed(&trailer, BAKED_CHECKSUM_SIZE) !=
        cobble_level_checksum(in->start, size - BAKED_CHECKSUM_SIZE))
        return cobble_level_fail(in->error, COBBLE_BAD_FILE,
                                 "the baked level is damaged: its checksum is wrong; bake the "
                                 "map again");
    return COBBLE_OK;
}

bool cobble_level_is_baked(const void *bytes, size_t size) {
    return bytes && size >= BAKED_MAGIC_SIZE && memcmp(bytes, BAKED_MAGIC, BAKED_MAGIC_SIZE) == 0;
}

cobble_status cobble_level_load(const void *bytes, size_t size, const cobble_level_options *options,
                                cobble_level **level, cobble_error *error) {
    cobble_level_options chosen = options ? *options : (cobble_level_options){0};
    if (!level || !cobble_instruction_set_available(chosen.instruction_set))
        return cobble_level_fail(error, COBBLE_BAD_ARGUMENT, "%s",
                                 level ? "this processor lacks that instruction set"
                                       : "loading needs a place for the level");
    if (!cobble_level_is_baked(bytes, size))
        return cobble_level_fail(error, COBBLE_BAD_FILE,
                                 "this is not a baked level; make one with `cobble bake`");
    loader in = {.start = bytes, .at = bytes, .end = (const uint8_t *)bytes + size, .error = error};
    in.status = load_header(&in);
    if (!in.status)
        load_world(&in, &chosen);
    if (!in.status)
        load_contents(&in, level);
    if (in.status)
        cobble_world_destroy(in.world);
    return in.status;
}
