/** An allocator that counts, checks the sizes that it is told, and can refuse one request. */
#ifndef COBBLE_TEST_HEAP_H
#define COBBLE_TEST_HEAP_H

#include "cobble/base.h"

typedef struct heap {
    size_t bytes;    /**< In use. */
    size_t requests; /**< For memory, so far. Frees are not counted. */
    size_t refuse;   /**< The request to refuse, counting from 1. */
    size_t limit;    /**< If not 0, the most bytes that it lends. */
} heap;

cobble_allocator heap_allocator(heap *self);

#endif
