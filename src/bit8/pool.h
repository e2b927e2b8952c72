/*
 * Memory for Lua. Small blocks of one size lie side by side, so that a tick, which visits like
 * objects node after node, reads memory in order. What does not fit comes from malloc.
 */
#ifndef BIT8_POOL_H
#define BIT8_POOL_H

#include <stddef.h>

enum { BIT8_POOL_STEP = 8, BIT8_POOL_LARGEST = 512 };

typedef struct bit8_pool_class {
    void *freed; /* Each holds the address of the next. */
    char *fresh;
    size_t fresh_bytes;
} bit8_pool_class;

/* Starts as all zeroes. */
typedef struct bit8_pool {
    char *region;
    size_t used;
    bit8_pool_class classes[BIT8_POOL_LARGEST / BIT8_POOL_STEP];
} bit8_pool;

/* As realloc. A new size of 0 frees the block. */
void *bit8_pool_resize(bit8_pool *pool, void *block, size_t old_size, size_t new_size);
void bit8_pool_free(bit8_pool *pool);

#endif
