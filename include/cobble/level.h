/** Levels: a world with its objects, and the baked form that loads without an importer. */
#ifndef COBBLE_LEVEL_H
#define COBBLE_LEVEL_H

#include "cobble/world.h"

typedef enum cobble_property_kind {
    COBBLE_PROPERTY_TEXT,
    COBBLE_PROPERTY_NUMBER,
    COBBLE_PROPERTY_BOOL
} cobble_property_kind;

/** A custom property. Nested values are flattened, to names such as "stats.hp" and "path.1.cx". */
typedef struct cobble_property {
    const char *name;
    cobble_property_kind kind;
    const char *text; /**< Empty unless it is text. */
    double number;    /**< 1 or 0 for a bool, and 0 for text. */
} cobble_property;

typedef struct cobble_properties {
    const cobble_property *items;
    size_t count;
} cobble_properties;

typedef enum cobble_object_shape {
    COBBLE_OBJECT_RECTANGLE, /**< Also an LDtk entity. */
    COBBLE_OBJECT_POINT,
    COBBLE_OBJECT_TILE,
    COBBLE_OBJECT_ELLIPSE,
    COBBLE_OBJECT_CAPSULE,
    COBBLE_OBJECT_POLYGON,
    COBBLE_OBJECT_POLYLINE,
    COBBLE_OBJECT_TEXT
} cobble_object_shape;

/** Something placed in the editor, for the game to spawn. Its strings are never NULL. */
typedef struct cobble_object {
    const char *id; /**< As other objects' properties refer to it. */
    const char *name, *type;
    const char *layer; /**< The name of the map's layer that holds it. */
    cobble_object_shape shape;
    double x, y, width, height; /**< The upright box around it, in the world's pixels. */
    double rotation;            /**< Degrees clockwise. The box and the points include it. */
    bool flipped_x, flipped_y;  /**< A tile object's picture is mirrored. */
    /** In the world's pixels: a polygon's or polyline's, or the corners of a rotated shape. */
    const cobble_vector *points;
    size_t point_count;
    cobble_properties properties;
} cobble_object;

/** What the editor says about the tile, IntGrid value or object that a tile id was made from. */
typedef struct cobble_tile_data {
    const char *type; /**< Its class, or the name of the IntGrid value. Never NULL. */
    cobble_properties properties;
} cobble_tile_data;

/** Everything here lasts until cobble_level_destroy. */
typedef struct cobble_level {
    /** Destroyed with the level. To keep it for longer, take it and set this to NULL. */
    cobble_world *world;
    cobble_box bounds;            /**< The map's pixels. */
    cobble_properties properties; /**< The map's own. */
    const cobble_object *objects; /**< In file order. */
    size_t object_count;
    const cobble_tile_data *tiles; /**< From tile id 1. See cobble_level_tile. */
    size_t tile_count;
} cobble_level;

/** The parts of a cobble_world_def that a file does not decide. NULL means all zeroes. */
typedef struct cobble_level_options {
    bool walled; /**< A level that was baked with walls keeps them. */
    cobble_instruction_set instruction_set;
    cobble_allocator allocator;
} cobble_level_options;

/**
 * Makes a level from your own data. It copies all that `contents` refers to, through the world's
 * allocator, with NULL strings as empty ones. On success the level owns the world.
 */
COBBLE_API cobble_status cobble_level_create(const cobble_level *contents, cobble_level **level,
                                             cobble_error *error);

/** NULL is allowed. */
COBBLE_API void cobble_level_destroy(cobble_level *level);

/** For the tile id of a hit. Any other id gives an empty type and no properties. */
COBBLE_API cobble_tile_data cobble_level_tile(const cobble_level *level, int32_t id);

/** NULL if there is none of exactly that name. */
COBBLE_API const cobble_property *cobble_property_find(cobble_properties properties,
                                                       const char *name);

/**
 * Writes the level, with its world's layers and tiles as they are now, but no bodies or sensors.
 * Sets *size to the bytes needed: call it with a NULL buffer to learn that. A smaller capacity is
 * COBBLE_LIMIT. docs/baked-format.md has the format.
 */
COBBLE_API cobble_status cobble_level_bake(const cobble_level *level, void *buffer, size_t capacity,
                                           size_t *size, cobble_error *error);

/** Whether the bytes begin as a baked level does. They may still be damaged. */
COBBLE_API bool cobble_level_is_baked(const void *bytes, size_t size);

/** Loads a baked level, and keeps no reference to the bytes. Damage is COBBLE_BAD_FILE. */
COBBLE_API cobble_status cobble_level_load(const void *bytes, size_t size,
                                           const cobble_level_options *options,
                                           cobble_level **level, cobble_error *error);

#endif
