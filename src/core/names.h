/* The names of a world's layers and types. */
#ifndef COBBLE_CORE_NAMES_H
#define COBBLE_CORE_NAMES_H

#include "table.h"

typedef struct cobble_type_entry {
    char *name;
    cobble_type parent; /* always a lower number than its child */
} cobble_type_entry;

typedef struct cobble_names {
    char *layers[COBBLE_MAX_LAYERS];
    int layer_count;
    COBBLE_ARRAY(cobble_type_entry) types; /* type n is at n - 1 */
    cobble_table types_by_name;
} cobble_names;

void cobble_names_destroy(cobble_world *world);

/* Fails unless every layer of the set is defined. COBBLE_ALL_LAYERS is always allowed. */
cobble_status cobble_check_layers(cobble_world *world, cobble_layers layers, const char *what);
/* Fails unless it is zero, COBBLE_NO_LAYER or one defined layer. */
cobble_status cobble_check_one_layer(cobble_world *world, cobble_layers layer);
/* Fails unless it is zero or a defined type. */
cobble_status cobble_check_type(cobble_world *world, cobble_type type);

#endif
