/* A stable sort by key. qsort is not stable, and may allocate behind the world's allocator. */
#ifndef COBBLE_CORE_SORT_H
#define COBBLE_CORE_SORT_H

#include "memory.h"

typedef struct cobble_keyed {
    uint64_t key;
    uint32_t value;
} cobble_keyed;

typedef COBBLE_ARRAY(cobble_keyed) cobble_keyed_array;

/* Sorts the items from `first` on, using spare capacity. False if out of memory. */
bool cobble_sort(cobble_world *world, cobble_keyed_array *array, size_t first);
/* Likewise for all the items, and then keeps only the first of each key. */
bool cobble_sort_without_repeats(cobble_world *world, cobble_keyed_array *array);

#endif
