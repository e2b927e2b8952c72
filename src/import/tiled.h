/* The parts of the Tiled reader. One reader serves the XML and the JSON forms. */
#ifndef COBBLE_IMPORT_TILED_H
#define COBBLE_IMPORT_TILED_H

#include "map.h"

typedef struct tileset {
    map_tile plain;             /* Any tile that the tileset does not list. */
    JOB_ARRAY(map_tile) listed; /* By number, which here is the id. */
} tileset;

typedef struct tileset_use {
    uint32_t first_gid;
    const tileset *tileset;
} tileset_use;

/* What the GIDs of one file mean. In order of first_gid. */
typedef JOB_ARRAY(tileset_use) tileset_list;

typedef struct tiled_object {
    cobble_object object;
    map_tile tile;
} tiled_object;

/* Files that have been read, by path. A value of 0 is a file that is still being read. */
typedef struct tiled_cache {
    job_table paths;
    JOB_ARRAY(const void *) contents;
} tiled_cache;

typedef struct tiled {
    job *job;
    map *map;
    documents *documents;
    tileset_list tilesets;
    tiled_cache tileset_files, template_files;
    int open_files;
    bool infinite;
    property_list properties;
    JOB_ARRAY(uint8_t) bytes; /* A layer's data, between base64 and decompression. */
} tiled;

/* Reads a tileset's or a template's file, once. NULL on failure. */
const void *cobble_tiled_include(tiled *tiled, tiled_cache *cache, const char *reference,
                                 const char *kind, const void *(*read)(struct tiled *, node));

/* Whether the node is the root of that kind of file, such as "map". */
bool cobble_tiled_is(node root, const char *kind);

void cobble_tiled_add_tileset(tiled *tiled, tileset_list *list, node entry);
map_tile cobble_tiled_find_tile(tiled *tiled, const tileset_list *list, uint32_t gid);

/* Its type, which Tiled 1.9 called its class. */
const char *cobble_tiled_class(tiled *tiled, node owner, const char *inherited);

/* These follow any that are waiting in tiled->properties. */
cobble_properties cobble_tiled_properties(tiled *tiled, node owner, cobble_properties inherited);

/* With its template and tile applied, at the offset. With no tilesets, it cannot be a tile. */
tiled_object cobble_tiled_object(tiled *tiled, node entry, const tileset_list *tilesets,
                                 cobble_vector offset);

void cobble_tiled_cells(tiled *tiled, map_layer *layer, node entry);

#endif
