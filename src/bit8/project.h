/* A BIT8 project as its files describe it, before any script has run. */
#ifndef BIT8_PROJECT_H
#define BIT8_PROJECT_H

#include "cobble/base.h"

enum { BIT8_TILE_SIDE = 8, BIT8_MAX_MAP_SIDE = 256, BIT8_PATH_SIZE = 4096 };

typedef struct bit8_tile {
    uint8_t pixels[BIT8_TILE_SIDE][BIT8_TILE_SIDE]; /* Colour 0 is transparent. */
    const char *group;
    int32_t number; /* From 1. After the group, it makes the asset id. */
    bool solid;
} bit8_tile;

typedef struct bit8_sheet {
    const char *group;
    bit8_tile *tiles;
    size_t count;
} bit8_sheet;

typedef struct bit8_animation {
    const char *name;
    const bit8_tile **frames;
    size_t frame_count;
    int fps;
    bool loops;
} bit8_animation;

typedef struct bit8_sprite {
    const char *name;
    const bit8_tile *still; /* Shown while no animation is chosen. May be NULL. */
    bit8_animation *animations;
    size_t animation_count;
} bit8_sprite;

typedef struct bit8_collider {
    bool enabled;
    int64_t offset_x, offset_y, width, height;
} bit8_collider;

typedef struct bit8_node {
    int64_t x, y;
    bit8_collider collider;
    bool enabled, is_camera;
    const bit8_sprite *sprite; /* May be NULL. */
    const char *id, *name;
    const char *script;      /* May be NULL. */
    const char *script_name; /* Without folder and extension: the type that sensors target. */
    uint64_t number;         /* From the id. */
    size_t file_order;
} bit8_node;

typedef struct bit8_project {
    char root[BIT8_PATH_SIZE]; /* Absolute, with no links in it. */
    const char *entry_script;
    bit8_sheet numeric_sheet;
    bit8_sheet *sheets; /* By group. */
    size_t sheet_count;
    bit8_sprite *sprites; /* By name. */
    size_t sprite_count;
    int32_t columns, rows;   /* 0 if there is no map. */
    const bit8_tile **cells; /* Row by row. NULL is an empty cell. */
    bit8_node *nodes;        /* By id number. */
    size_t node_count;
    struct bit8_block *blocks; /* Hold all of the above. */
} bit8_project;

/* Is told of each data file that loading looks for. Returning false means out of memory. */
typedef struct bit8_watcher {
    bool (*note)(void *context, const char *path); /* May be NULL. */
    void *context;
} bit8_watcher;

/* After a failure there is nothing to free. */
bool bit8_project_load(const char *folder, bit8_watcher watcher, bit8_project *project,
                       cobble_error *error);
void bit8_project_free(bit8_project *project);

/* Gives NULL for an unknown id, such as "A0" or "a1". */
const bit8_tile *bit8_find_tile(const bit8_project *project, const char *id, size_t length);
const bit8_sprite *bit8_find_sprite(const bit8_project *project, const char *name);
const bit8_animation *bit8_find_animation(const bit8_sprite *sprite, const char *name);

#endif
