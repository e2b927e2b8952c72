/* What the tests of sensors share. */
#ifndef COBBLE_TESTS_SENSORS_SUPPORT_H
#define COBBLE_TESTS_SENSORS_SUPPORT_H

#include "cobble/cobble.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, COBBLE_OK)

static inline bool same_body(cobble_body a, cobble_body b) {
    return a.index == b.index && a.generation == b.generation;
}

static inline uint32_t test_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

typedef struct test_memory {
    size_t bytes, peak, allocations;
    size_t allowed; /* how many more allocations succeed */
} test_memory;

static inline void *test_resize(void *context, void *block, size_t old_size, size_t new_size) {
    test_memory *memory = context;
    if (new_size && !memory->allowed)
        return NULL;
    memory->bytes += new_size - old_size;
    if (!new_size) {
        free(block);
        return NULL;
    }
    memory->allowed--;
    memory->allocations++;
    memory->peak = memory->bytes > memory->peak ? memory->bytes : memory->peak;
    return realloc(block, new_size);
}

static inline cobble_allocator test_allocator(test_memory *memory) {
    *memory = (test_memory){.allowed = SIZE_MAX};
    return (cobble_allocator){test_resize, memory};
}

#endif
