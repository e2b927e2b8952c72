#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { MOST = 4096 };

cobble_import_options options;

static struct {
    void *blocks[MOST];
    cobble_level *levels[MOST];
    cobble_map *maps[MOST];
    const char *paths[MOST], *contents[MOST];
    size_t block_count, level_count, map_count, file_count;
} kept;

int fixture_reset(void **state) {
    (void)state;
    while (kept.block_count)
        free(kept.blocks[--kept.block_count]);
    while (kept.level_count)
        cobble_level_destroy(kept.levels[--kept.level_count]);
    while (kept.map_count)
        cobble_map_destroy(kept.maps[--kept.map_count]);
    kept.file_count = 0;
    options = (cobble_import_options){0};
    return 0;
}

static char *new_text(size_t length) {
    char *block = calloc(length + 1, 1);
    if (!block || kept.block_count == MOST)
        abort();
    return kept.blocks[kept.block_count++] = block;
}

const char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *result = new_text(length);
    va_start(arguments, format);
    (void)vsnprintf(result, length + 1, format, arguments);
    va_end(arguments);
    return result;
}

const char *repeated(const char *part, size_t times) {
    size_t length = strlen(part);
    char *result = new_text(length * times);
    for (size_t i = 0; i < length * times; i++)
        result[i] = part[i % length];
    return result;
}

static const char *base64(const uint8_t *bytes, size_t size) {
    const char *digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *result = new_text((size + 2) / 3 * 4);
    for (size_t i = 0; i < (size + 2) / 3 * 4; i++) {
        size_t byte = i * 6 / 8;
        unsigned pair =
            byte < size ? bytes[byte] << 8 | (byte + 1 < size ? bytes[byte + 1] : 0) : 0;
        result[i] = byte < size ? digits[pair >> (10 - i * 6 % 8) & 63] : '=';
    }
    return result;
}

const char *packed(const void *bytes, size_t size, const char *compression) {
    if (!*compression)
        return base64(bytes, size);
    size_t room = 2 * size + 64;
    uint8_t *out = (uint8_t *)new_text(room);
    if (strcmp(compression, "zstd") == 0)
        return base64(out, ZSTD_compress(out, room, bytes, size, 1));
    z_stream stream = {
        .next_in = bytes, .avail_in = (uInt)size, .next_out = out, .avail_out = (uInt)room};
    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + (strcmp(compression, "gzip") ? 0 : 16), 8, 0);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return base64(out, stream.total_out);
}

void add_file(const char *path, const char *contents) {
    char *copy = (char *)text("%s", contents);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    kept.paths[kept.file_count] = path;
    kept.contents[kept.file_count++] = copy;
}

static bool read_file(void *context, const char *path, cobble_bytes *bytes, cobble_error *error) {
    (void)context;
    for (size_t i = kept.file_count; i-- > 0;)
        if (strcmp(kept.paths[i], path) == 0) {
            *bytes = (cobble_bytes){kept.contents[i], strlen(kept.contents[i])};
            return true;
        }
    (void)snprintf(error->message, sizeof error->message, "not in the archive");
    return false;
}

const char *tmx(int columns, int rows, const char *tiles, const char *layers) {
    return text(
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='4' tileheight='4'>\n"
        "<tileset firstgid='1' tilewidth='4' tileheight='4'>%s</tileset>\n%s</map>",
        columns, rows, tiles, layers);
}

const char *csv_layer(const char *name, int columns, int rows, const char *cells) {
    return text("<layer name='%s' width='%d' height='%d'><data encoding='csv'>%s</data></layer>",
                name, columns, rows, cells);
}

const char *ldtk(const char *layer, const char *values, int columns, const char *cells) {
    return text("{'defs':{'layers':[{'uid':7,'intGridValues':[%s],'intGridValuesGroups':[{'uid':1,'"
                "identifier':'Walls'}]}]},"
                "'levels':[{'identifier':'A','pxWid':%d,'pxHei':4,'layerInstances':[{'__identifier'"
                ":'%s','__type':'IntGrid',"
                "'layerDefUid':7,'__gridSize':4,'__cWid':%d,'__cHei':1,'intGridCsv':[%s]}]}]}",
                values, 4 * columns, layer, columns, cells);
}

cobble_status try_load(const char *contents, cobble_error *error) {
    add_file("maps/map", contents);
    options.files.read = read_file;
    cobble_level *level = NULL;
    cobble_status status = cobble_import("maps/map", &options, &level, error);
    assert_true((status == COBBLE_OK) == (level != NULL));
    if (level)
        kept.levels[kept.level_count++] = level;
    return status;
}

cobble_level *load(const char *contents) {
    cobble_error error;
    if (try_load(contents, &error) != COBBLE_OK)
        fail_msg("%s", error.message);
    return kept.levels[kept.level_count - 1];
}

const cobble_map *read_map(const char *contents) {
    add_file("maps/map", contents);
    options.files.read = read_file;
    cobble_error error;
    if (cobble_map_read("maps/map", &options, &kept.maps[kept.map_count], &error) != COBBLE_OK)
        fail_msg("%s", error.message);
    return kept.maps[kept.map_count++];
}

void assert_contains(const char *whole, const char *part) {
    if (!strstr(whole, part))
        fail_msg("\"%s\" should contain \"%s\"", whole, part);
}

void assert_refused(const char *contents, cobble_status status, const char *cause) {
    cobble_error error = {"it loaded"};
    cobble_status actual = try_load(contents, &error);
    assert_contains(error.message, cause);
    assert_contains(error.message, "maps/");
    assert_int_equal(actual, status);
}

char pixel_at(const cobble_level *level, int32_t x, int32_t y) {
    cobble_hit_list tiles;
    assert_int_equal(
        cobble_query_tiles(level->world, &(cobble_area){COBBLE_AREA_POINT, x, y}, NULL, &tiles),
        COBBLE_OK);
    char symbol = '.';
    for (size_t i = 0; i < tiles.count && symbol != '#'; i++) {
        const cobble_hit *tile = &tiles.items[i];
        symbol = *(tile->layer == COBBLE_SOLID ? &"#<>^v"[tile->one_way]
                                               : cobble_layer_name(level->world, tile->layer));
    }
    return symbol;
}

static const char *sample(const cobble_level *level, int32_t step_x, int32_t step_y) {
    cobble_box bounds = level->bounds;
    char *result = new_text((size_t)(bounds.width + 1) * (size_t)bounds.height);
    char *at = result;
    for (int32_t y = step_y - 1; y < bounds.height; y += step_y) {
        if (at != result)
            *at++ = ' ';
        for (int32_t x = step_x - 1; x < bounds.width; x += step_x)
            *at++ = pixel_at(level, bounds.x + x, bounds.y + y);
    }
    return result;
}

const char *pixels_of(const cobble_level *level) {
    return sample(level, 1, 1);
}

const char *cells_of(const cobble_level *level) {
    const cobble_world_def *def = cobble_world_get_def(level->world);
    return sample(level, def->tile_width, def->tile_height);
}

void assert_box(const cobble_object *object, double x, double y, double width, double height) {
    assert_string_equal(text("%g %g %g %g", object->x, object->y, object->width, object->height),
                        text("%g %g %g %g", x, y, width, height));
}

const char *properties_of(cobble_properties properties) {
    const char *all = "";
    for (size_t i = 0; i < properties.count; i++) {
        const cobble_property *property = &properties.items[i];
        const char *value = property->kind == COBBLE_PROPERTY_TEXT ? text("'%s'", property->text)
                            : property->kind == COBBLE_PROPERTY_NUMBER
                                ? text("%g", property->number)
                            : property->number != 0 ? "true"
                                                    : "false";
        all = text("%s%s%s=%s", all, i ? " " : "", property->name, value);
    }
    return all;
}
