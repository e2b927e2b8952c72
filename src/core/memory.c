#include "world.h"

#include <stdlib.h>

static void *resize_with_stdlib(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    (void)old_size;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

cobble_allocator cobble_allocator_or_default(cobble_allocator allocator) {
    return allocator.resize ? allocator : (cobble_allocator){resize_with_stdlib, NULL};
}

void *cobble_allocate(cobble_world *world, size_t size) {
    void *block = world->def.allocator.resize(world->def.allocator.context, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void cobble_release(cobble_world *world, void *block, size_t size) {
    if (block)
        world->def.allocator.resize(world->def.allocator.context, block, size, 0);
}

/*
 * Above 2 KiB glibc may use `rep movsb`, which on AMD Zen is many times slower when the two blocks
 * start at nearly the same place in a page. GCC would turn a bounded memcpy into the same thing.
 */
void cobble_copy(void *to, const void *from, size_t size) {
    const size_t piece = 2048;
    for (size_t done = 0; done < size; done += piece)
        memmove((char *)to + done, (const char *)from + done,
                size - done < piece ? size - done : piece);
}

bool cobble_grow(cobble_world *world, void *items, size_t *capacity, size_t needed,
                 size_t item_size) {
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < needed)
        grown = needed;
    if (grown > SIZE_MAX / 2 / item_size)
        return false;
    void *block;
    memcpy(&block, items, sizeof block);
    block = world->def.allocator.resize(world->def.allocator.context, block, *capacity * item_size,
                                        grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
