/* The size and the checksum are put right first, so that the rest of the loader is reached. */
#include "../support/heap.h"
#include "cobble/level.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void put_word(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + !size);
    memcpy(bytes, data, size);
    if (size >= 20) {
        put_word(bytes + 12, (uint32_t)size);
        put_word(bytes + size - 4, (uint32_t)crc32(0, bytes, (uInt)size - 4));
    }
    heap heap = {.limit = 1 << 21};
    cobble_level *level = NULL;
    cobble_level_load(bytes, size, &(cobble_level_options){.allocator = heap_allocator(&heap)},
                      &level, NULL);
    free(bytes);
    if (level && cobble_level_bake(level, NULL, 0, &size, NULL) != COBBLE_OK)
        abort();
    cobble_level_destroy(level);
    if (heap.bytes)
        abort();
    return 0;
}
