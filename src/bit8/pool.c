#include "pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A page never changes its class, so the region's size bounds what that can waste. */
enum { REGION_BYTES = 32 << 20, PAGE_BYTES = 32 << 10 };

static size_t class_of(size_t size) {
    return (size - 1) / BIT8_POOL_STEP;
}

/* NULL if the size is not a small one, or the pool is full. */
static void *take(bit8_pool *pool, size_t size) {
    if (size == 0 || size > BIT8_POOL_LARGEST)
        return NULL;
    bit8_pool_class *bin = &pool->classes[class_of(size)];
    void *block = bin->freed;
    if (block) {
        bin->freed = *(void **)block;
        return block;
    }
    size = (class_of(size) + 1) * BIT8_POOL_STEP;
    if (bin->fresh_bytes < size) {
        if (!pool->region)
            pool->region = malloc(REGION_BYTES);
        if (!pool->region || pool->used == REGION_BYTES)
            return NULL;
        bin->fresh = pool->region + pool->used;
        bin->fresh_bytes = PAGE_BYTES;
        pool->used += PAGE_BYTES;
    }
    block = bin->fresh;
    bin->fresh += size;
    bin->fresh_bytes -= size;
    return block;
}

void *bit8_pool_resize(bit8_pool *pool, void *block, size_t old_size, size_t new_size) {
    if (block && (uintptr_t)block - (uintptr_t)pool->region >= pool->used) {
        if (new_size)
            return realloc(block, new_size);
        free(block);
        return NULL;
    }
    void *resized = take(pool, new_size);
    if (new_size && !resized && !(resized = malloc(new_size)))
        return NULL;
    if (block && resized)
        memcpy(resized, block, old_size < new_size ? old_size : new_size);
    if (block) {
        bit8_pool_class *bin = &pool->classes[class_of(old_size)];
        *(void **)block = bin->freed;
        bin->freed = block;
    }
    return resized;
}

void bit8_pool_free(bit8_pool *pool) {
    free(pool->region);
}
