/* What creating, baking and loading a level share. docs/baked-format.md has the format. */
#ifndef COBBLE_CORE_LEVELS_H
#define COBBLE_CORE_LEVELS_H

#include "cobble/level.h"

/* The first and last bytes show up a file that was sent as 7-bit or line-based text. */
#define BAKED_MAGIC "\211COBBLE\n"

enum {
    BAKED_VERSION = 1,
    BAKED_MAGIC_SIZE = 8,
    BAKED_HEADER_SIZE = 16,
    BAKED_CHECKSUM_SIZE = 4,
    /* These two bound the work that a small file can ask for. */
    BAKED_MAX_TILES_IN_CELL = 255,
    BAKED_MAX_WEIGHT = COBBLE_MAX_CELLS /* A cell weighs the square of its count of tiles. */
};

/* How many of each thing a level's arrays hold. */
typedef struct cobble_level_totals {
    size_t objects, tiles, properties, points;
} cobble_level_totals;

/* The next free item of each of those arrays, which share one block. */
typedef struct cobble_level_arrays {
    cobble_object *objects;
    cobble_tile_data *tiles;
    cobble_property *properties;
    cobble_vector *points;
} cobble_level_arrays;

cobble_level_totals cobble_level_count(const cobble_level *level);
uint64_t cobble_level_arrays_size(cobble_level_totals totals);
cobble_level_arrays cobble_level_arrays_in(void *block, cobble_level_totals totals);

/* CRC-32, as in PNG and zlib. */
uint32_t cobble_level_checksum(const uint8_t *bytes, size_t size);

cobble_status cobble_level_fail(cobble_error *error, cobble_status status, const char *format, ...);

#endif
