/* The neutral description of a map: readers fill it, the chooser marks it, the builder reads it. */
#ifndef COBBLE_IMPORT_MAP_H
#define COBBLE_IMPORT_MAP_H

#include "document.h"
#include "geometry.h"

/* As in a Tiled GID. Flips apply in this order. */
#define MAP_FLIP_DIAGONAL 0x20000000U
#define MAP_FLIP_X 0x80000000U
#define MAP_FLIP_Y 0x40000000U
#define MAP_GID_MASK 0x0FFFFFFFU

/* A tile of a tileset, or an IntGrid value. */
typedef struct map_tile {
    uint32_t number; /* Its GID, id or value. */
    cobble_tile_data data;
    double width, height; /* Of its picture. */
    cobble_vector offset;
    cobble_vector anchor; /* The point that places a tile object, as a share of its size. */
    bool fits_grid, keeps_aspect;
    const cobble_object *shapes; /* Those with an area, from the picture's top-left corner. */
    size_t shape_count;
} map_tile;

/* What a tile or an object becomes in the world. */
typedef struct map_fate {
    const char *layer; /* NULL leaves it out. */
    cobble_side one_way;
    bool ignores_shapes;
    bool sloped; /* Its top runs straight between these heights above its bottom. */
    double left, right;
} map_fate;

/* One tile with one set of flips in one layer, or one object. */
typedef struct map_item {
    map_tile tile; /* All zeroes for an object that is not a tile. */
    uint32_t flips;
    size_t count; /* Of cells, or 1. */
    map_fate fate;
} map_item;

typedef struct map_run {
    int32_t column, row, length;
    uint32_t item;
} map_run;

/* What the editor says about a layer, or about a group around it. */
typedef struct map_label {
    const char *name;
    cobble_tile_data data;
    const struct map_label *group;
} map_label;

typedef struct map_layer {
    cobble_map_layer summary;
    map_label label;
    int32_t cell_width, cell_height;
    cobble_vector offset; /* Of cell (0, 0). Objects include it already. */
    JOB_ARRAY(map_item) items;
    JOB_ARRAY(map_run) runs;
    job_table codes;     /* Numbers the items by what the file holds in their cells. */
    size_t first_object; /* Its items are the map's objects from here on. */
} map_layer;

typedef struct map {
    cobble_map summary;
    job job;
    const char *path;
    cobble_level_options options;
    cobble_bytes baked;
    cobble_properties properties;
    bool is_guessed; /* Conventions alone chose what blocks. */
    JOB_ARRAY(map_layer) layers;
    JOB_ARRAY(cobble_object) objects;
    JOB_ARRAY(const char *) levels;
    JOB_ARRAY(const char *) targets; /* The layers that the rules name. */
} map;

/* The steps. */

void cobble_tiled_read(map *map, documents *documents, node root);
void cobble_ldtk_read(map *map, documents *documents, node root,
                      const cobble_import_options *options);
void cobble_map_choose(map *map, const cobble_import_options *options);
void cobble_map_make_level(job *job, const map *map, cobble_level **level);

/* Fails the job unless a world could cover those pixels with the map's cells. */
bool cobble_map_fits(job *job, const map *map, extent pixels);

/* The problem, the map's layers, and the options that would mend it. */
const char *cobble_map_advice(job *job, const map *map, const char *problem);

/* For readers. */

/* The layer stays where it is until the next one is added. NULL on failure. */
map_layer *cobble_map_add_layer(map *map, cobble_map_layer_kind kind, map_label label);

/* Takes the cells of a box in a layer, row by row. */
typedef struct map_cells {
    job *job;
    map_layer *layer;
    /* Says what a code stands for, the first time that the layer holds it. */
    map_item (*describe)(void *context, uint32_t code);
    void *context;
    cobble_box box;
    uint64_t taken;
} map_cells;

bool cobble_cells_begin(map_cells *cells, cobble_box box);
/* A code that is 0 apart from its flips is empty. */
bool cobble_cells_add(map_cells *cells, const uint32_t *codes, size_t count);
bool cobble_cells_add_json(map_cells *cells, json_t *array);
bool cobble_cells_end(map_cells *cells);

/* Sets the bounds, if they are within the limits. */
void cobble_map_set_bounds(map *map, extent bounds);

/* Adds the object to the last layer. The tile may be NULL. */
void cobble_map_add_object(map *map, const cobble_object *object, const map_tile *tile);

/* Properties, while they are being read. */
typedef JOB_ARRAY(cobble_property) property_list;

/* Adds a JSON value under that name: each of its members or items, if it has them. */
void cobble_properties_add_json(job *job, property_list *list, const char *name, json_t *value,
                                int depth);

/* The inherited properties that are not overridden, and then a copy of its own. */
cobble_properties cobble_properties_merge(job *job, cobble_properties own,
                                          cobble_properties inherited);

/* Merges what is in the list, and empties it. */
cobble_properties cobble_properties_finish(job *job, property_list *list,
                                           cobble_properties inherited);

#endif
