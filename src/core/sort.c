#include "sort.h"

#include <string.h>

enum { FEW_TO_SORT = 32, SMALL_SORT = 16, SMALL_KEYS = 1 << 27 };

/* Counts the items that go before each. An insertion sort would mispredict once for every item. */
static void sort_by_rank(cobble_keyed *items, size_t count) {
    cobble_keyed copies[FEW_TO_SORT];
    size_t ranks[FEW_TO_SORT];
    for (size_t i = 0; i < count; i++) {
        copies[i] = items[i];
        size_t rank = i;
        for (size_t earlier = 0; earlier < i; earlier++) {
            size_t follows = copies[earlier].key > copies[i].key;
            ranks[earlier] += follows;
            rank -= follows;
        }
        ranks[i] = rank;
    }
    for (size_t i = 0; i < count; i++)
        items[ranks[i]] = copies[i];
}

/* The same for keys that differ only in their low bits, in loops that compilers vectorise. */
static void sort_by_small_rank(cobble_keyed *items, size_t count) {
    cobble_keyed copies[SMALL_SORT];
    int32_t keys[SMALL_SORT] = {0}, ranks[SMALL_SORT] = {0};
    for (size_t i = 0; i < count; i++) {
        copies[i] = items[i];
        keys[i] = (int32_t)(items[i].key % SMALL_KEYS * SMALL_SORT + i);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; other < SMALL_SORT; other++)
            ranks[other] += keys[other] > keys[i];
    for (size_t i = 0; i < count; i++)
        items[ranks[i]] = copies[i];
}

static void sort_by_byte(cobble_keyed *items, cobble_keyed *spare, size_t count, int shift) {
    uint32_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(items[i].key >> shift & 255) + 1]++;
    for (int byte = 0; byte < 256; byte++)
        starts[byte + 1] += starts[byte];
    for (size_t i = 0; i < count; i++)
        spare[starts[items[i].key >> shift & 255]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
}

bool cobble_sort(cobble_world *world, cobble_keyed_array *array, size_t first) {
    size_t count = array->count - first;
    size_t ordered = 1;
    while (ordered < count &&
           array->items[first + ordered - 1].key <= array->items[first + ordered].key)
        ordered++;
    if (ordered >= count)
        return true;
    uint64_t differing = 0;
    for (size_t i = first; i < array->count; i++)
        differing |= array->items[i].key ^ array->items[first].key;
    if (count <= FEW_TO_SORT) {
        bool is_small = count <= SMALL_SORT && differing < SMALL_KEYS;
        (is_small ? sort_by_small_rank : sort_by_rank)(array->items + first, count);
        return true;
    }
    if (!COBBLE_RESERVE(world, *array, array->count + count))
        return false;
    cobble_keyed *items = array->items + first;
    for (int shift = 0; shift < 64; shift += 8)
        if (differing >> shift & 255)
            sort_by_byte(items, items + count, count, shift);
    return true;
}

bool cobble_sort_without_repeats(cobble_world *world, cobble_keyed_array *array) {
    if (!cobble_sort(world, array, 0))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < array->count; i++)
        if (!kept || array->items[i].key != array->items[kept - 1].key)
            array->items[kept++] = array->items[i];
    array->count = kept;
    return true;
}
