/** Worlds, and the names of their layers and types. */
#ifndef COBBLE_WORLD_H
#define COBBLE_WORLD_H

#include "cobble/base.h"

typedef enum cobble_instruction_set {
    COBBLE_FASTEST, /**< The best one that this processor runs. */
    COBBLE_PLAIN_C,
    COBBLE_AVX2,
    COBBLE_AVX512,
    COBBLE_NEON
} cobble_instruction_set;

typedef struct cobble_world_def {
    int32_t columns, rows;           /**< May be 0, for a world with no map. */
    int32_t tile_width, tile_height; /**< 1 to COBBLE_MAX_TILE_SIDE. */
    cobble_point origin;             /**< The pixel at which cell (0, 0) starts. */
    bool walled;                     /**< Outside the map is solid, not empty. */
    /** Every set gives the same results. One that the processor lacks is an error. */
    cobble_instruction_set instruction_set;
    cobble_allocator allocator; /**< Serves everything that the world owns. */
} cobble_world_def;

COBBLE_API cobble_status cobble_world_create(const cobble_world_def *def, cobble_world **world,
                                             cobble_error *error);

/** Also frees the world's snapshots. NULL is allowed. Never call it from a callback. */
COBBLE_API void cobble_world_destroy(cobble_world *world);

/** What the world was created with, with the instruction set and the allocator filled in. */
COBBLE_API const cobble_world_def *cobble_world_get_def(const cobble_world *world);

/** The cause of the last failure of a call on this world. Lasts until the next failure. */
COBBLE_API const char *cobble_world_error(const cobble_world *world);

/** "plain C", "AVX2", "AVX-512" or "NEON". COBBLE_FASTEST gives the name of the one it picks. */
COBBLE_API const char *cobble_instruction_set_name(cobble_instruction_set set);
COBBLE_API bool cobble_instruction_set_available(cobble_instruction_set set);

/** Gives the layer of that name, adding it if it is new. "solid" is always COBBLE_SOLID. */
COBBLE_API cobble_status cobble_layer_define(cobble_world *world, const char *name,
                                             cobble_layers *layer);

/** COBBLE_UNKNOWN_LAYER if there is no such layer. */
COBBLE_API cobble_layers cobble_layer_find(const cobble_world *world, const char *name);

/** NULL unless it is exactly one defined layer. Layers take bits in order, from bit 0. */
COBBLE_API const char *cobble_layer_name(const cobble_world *world, cobble_layers layer);

/** The parent may be 0. Defining a type again is allowed if the parent is the same. */
COBBLE_API cobble_status cobble_type_define(cobble_world *world, const char *name,
                                            cobble_type parent, cobble_type *type);

/** Zero if there is no such type. */
COBBLE_API cobble_type cobble_type_find(const cobble_world *world, const char *name);

/** NULL if there is no such type. */
COBBLE_API const char *cobble_type_name(const cobble_world *world, cobble_type type);

/** Whether the type is the ancestor or descends from it. */
COBBLE_API bool cobble_type_is(const cobble_world *world, cobble_type type, cobble_type ancestor);

#endif
