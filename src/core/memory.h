/* Allocation through the world's allocator, and growable arrays. */
#ifndef COBBLE_CORE_MEMORY_H
#define COBBLE_CORE_MEMORY_H

#include "cobble/base.h"

/* The allocator with realloc and free filled in, if it was all zeroes. */
cobble_allocator cobble_allocator_or_default(cobble_allocator allocator);

/* A zeroed block, or NULL. */
void *cobble_allocate(cobble_world *world, size_t size);
void cobble_release(cobble_world *world, void *block, size_t size);

/* memcpy for large blocks. With a size of 0, the pointers may be NULL. */
void cobble_copy(void *to, const void *from, size_t size);

#define COBBLE_ARRAY(type)                                                                         \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of an array's pointer. New items are not zeroed. */
bool cobble_grow(cobble_world *world, void *items, size_t *capacity, size_t needed,
                 size_t item_size);

/* False if out of memory, and then the array is unchanged. */
#define COBBLE_RESERVE(world, array, needed)                                                       \
    ((needed) <= (array).capacity ||                                                               \
     cobble_grow(world, &(array).items, &(array).capacity, needed, sizeof *(array).items))

#define COBBLE_APPEND(world, array, item)                                                          \
    (COBBLE_RESERVE(world, array, (array).count + 1) &&                                            \
     ((array).items[(array).count++] = (item), true))

#define COBBLE_RELEASE(world, array)                                                               \
    cobble_release(world, (array).items, (array).capacity * sizeof *(array).items)

#endif
