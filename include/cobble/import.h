/** Reading Tiled and LDtk maps, in the library cobble_import. docs/maps.md has the rules. */
#ifndef COBBLE_IMPORT_H
#define COBBLE_IMPORT_H

#include "cobble/level.h"

typedef struct cobble_bytes {
    const void *data;
    size_t size;
} cobble_bytes;

/** Where files come from, such as an archive. All zeroes means the file system. */
typedef struct cobble_files {
    /**
     * Asked for the map and then for each file that it needs, so it also tells a game what to
     * watch for changes. The path of a reference is joined to its folder, with forward slashes
     * and "folder/.." removed. On failure it may write the cause, without the path, to the error.
     */
    bool (*read)(void *context, const char *path, cobble_bytes *bytes, cobble_error *error);
    /** May be NULL. Each file is released before the next one is read. */
    void (*release)(void *context, cobble_bytes bytes);
    void *context;
} cobble_files;

typedef struct cobble_strings {
    const char *const *items;
    size_t count;
} cobble_strings;

/** NULL or all zeroes takes the first level and finds its collision by convention. */
typedef struct cobble_import_options {
    /** Names of layers in which everything blocks. Giving any turns the conventions off. */
    cobble_strings solid;
    /**
     * Each is "SELECTOR=TARGET", and outranks the conventions; the first that matches wins.
     * Selectors: layer:NAME, class:NAME, property:NAME, property:NAME=VALUE, value:NAME or
     * value:NUMBER (IntGrid), tile:GID and tile:FIRST-LAST. Targets: the name of a Cobble layer,
     * one-way, one-way-bottom, one-way-left, one-way-right, or none.
     */
    cobble_strings rules;
    const char *level; /**< An LDtk level's name, "World/Level" or iid. Default: the first. */
    bool neighbours;   /**< Also the levels that touch it, all at their places in the world. */
    bool all_levels;   /**< Also every other level of its world and depth, likewise. */
    cobble_files files;
    cobble_level_options world; /**< Its allocator serves the level, but not the parsers. */
} cobble_import_options;

/**
 * Loads a Tiled map, an LDtk project or a baked level, told apart by their contents. A map whose
 * collision is unmarked or ambiguous is COBBLE_BAD_FILE, with a message that lists its layers.
 */
COBBLE_API cobble_status cobble_import(const char *path, const cobble_import_options *options,
                                       cobble_level **level, cobble_error *error);

typedef enum cobble_map_layer_kind {
    COBBLE_MAP_TILES,
    COBBLE_MAP_INTGRID,
    COBBLE_MAP_OBJECTS
} cobble_map_layer_kind;

typedef struct cobble_map_layer {
    const char *name;
    const char *level; /**< The LDtk level that it is in. NULL for Tiled. */
    cobble_map_layer_kind kind;
    size_t count;      /**< Of cells that are not empty, or of objects. */
    cobble_box bounds; /**< Of those cells, in columns and rows. All zeroes if there are none. */
} cobble_map_layer;

/** Part of one layer that goes into the world, or is left out on purpose. */
typedef struct cobble_map_choice {
    const cobble_map_layer *source;
    size_t count;      /**< Of cells or objects. */
    const char *layer; /**< The Cobble layer, or NULL if they are left out. */
    cobble_side one_way;
    const char *reason; /**< For people, such as: tile property "collides". */
} cobble_map_choice;

/** A map that has been read but not built. Everything here lasts until cobble_map_destroy. */
typedef struct cobble_map {
    const char *format; /**< "Tiled", "LDtk" or "baked". A baked one tells nothing more. */
    int32_t tile_width, tile_height;
    cobble_box bounds;              /**< In pixels. */
    const cobble_map_layer *layers; /**< In file order, with groups flattened. */
    size_t layer_count;
    const cobble_object *objects;
    size_t object_count;
    const cobble_map_choice *choices;
    size_t choice_count;
    cobble_strings levels;     /**< Every level of an LDtk project. */
    cobble_strings idle_rules; /**< Those that matched nothing, and so may be misspelt. */
    const char *problem;       /**< NULL, or why the collision needs options, and which to give. */
} cobble_map;

/** The first half of cobble_import, for tools. It succeeds even if the map has a problem. */
COBBLE_API cobble_status cobble_map_read(const char *path, const cobble_import_options *options,
                                         cobble_map **map, cobble_error *error);

/** The second half. Each call makes a new level, which does not depend on the map. */
COBBLE_API cobble_status cobble_map_build(const cobble_map *map, cobble_level **level,
                                          cobble_error *error);

/** NULL is allowed. */
COBBLE_API void cobble_map_destroy(cobble_map *map);

/** The file system, for a reader of your own to pass requests on to. */
COBBLE_API cobble_files cobble_file_system(void);

#endif
