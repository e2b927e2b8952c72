#include "heap.h"

#include <stdio.h>
#include <stdlib.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    heap *self = context;
    header *start = block ? (header *)block - 1 : NULL;
    size_t held = start ? start->size : 0;
    if (start && held != old_size) {
        fprintf(stderr, "A block of %zu bytes was said to have %zu.\n", held, old_size);
        abort();
    }
    if (new_size == 0) {
        self->bytes -= held;
        free(start);
        return NULL;
    }
    if (++self->requests == self->refuse ||
        (self->limit && new_size > self->limit - (self->bytes - held)))
        return NULL;
    header *resized = realloc(start, sizeof *resized + new_size);
    if (!resized)
        return NULL;
    self->bytes += new_size - held;
    resized->size = new_size;
    return resized + 1;
}

cobble_allocator heap_allocator(heap *self) {
    return (cobble_allocator){resize, self};
}
