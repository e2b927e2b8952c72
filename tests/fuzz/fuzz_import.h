/* What the Tiled and LDtk fuzzers share. tests/import/data has seeds. */
#ifndef COBBLE_FUZZ_IMPORT_H
#define COBBLE_FUZZ_IMPORT_H

#include "../support/heap.h"
#include "cobble/import.h"
#include "cobble/snapshot.h"

#include <stdlib.h>
#include <string.h>

/* Form feeds split the input into files. A path that ends in the digit N names file N. */
static bool read_part(void *context, const char *path, cobble_bytes *bytes, cobble_error *error) {
    (void)error;
    const cobble_bytes *input = context;
    const char *start = input->data;
    const char *end = start + input->size;
    int last = *path ? path[strlen(path) - 1] : 0;
    for (int skip = last >= '0' && last <= '9' ? last - '0' : 1; skip > 0; skip--) {
        start = memchr(start, '\f', (size_t)(end - start));
        if (!start)
            return false;
        start++;
    }
    const char *next = memchr(start, '\f', (size_t)(end - start));
    *bytes = (cobble_bytes){start, (size_t)((next ? next : end) - start)};
    return true;
}

/* Whatever imports must also bake, and load again as the same world. */
static void check_baking(const cobble_level *level) {
    size_t size;
    cobble_level *again;
    if (cobble_level_bake(level, NULL, 0, &size, NULL) != COBBLE_OK)
        abort();
    void *bytes = malloc(size);
    if (cobble_level_bake(level, bytes, size, &size, NULL) != COBBLE_OK ||
        cobble_level_load(bytes, size, NULL, &again, NULL) != COBBLE_OK ||
        cobble_world_hash(again->world) != cobble_world_hash(level->world))
        abort();
    cobble_level_destroy(again);
    free(bytes);
}

static int fuzz_import(const uint8_t *data, size_t size, const char *other_format) {
    static const char *const rules[] = {"class:=solid", "property:grip=0.25=ice",
                                        "tile:2-3=one-way-left", "value:2=one-way"};
    heap heap = {.limit = 1 << 20};
    cobble_import_options options = {
        .rules = {rules + size % 2, size % 3 ? 0 : 3},
        .neighbours = size % 5 < 2,
        .all_levels = size % 5 == 2,
        .files = {.read = read_part, .context = &(cobble_bytes){data, size}},
        .world = {.walled = size % 7 == 0, .allocator = heap_allocator(&heap)}};
    cobble_map *map;
    cobble_level *level;
    if (cobble_map_read("0", &options, &map, NULL) != COBBLE_OK)
        return 0;
    bool is_wanted = strcmp(map->format, other_format) != 0;
    if (is_wanted && cobble_map_build(map, &level, NULL) == COBBLE_OK) {
        check_baking(level);
        cobble_level_destroy(level);
    }
    cobble_map_destroy(map);
    if (heap.bytes)
        abort();
    return is_wanted ? 0 : -1;
}

#endif
