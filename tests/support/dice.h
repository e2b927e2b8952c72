/** Choices that come from a seed, or from a fuzzer's bytes. */
#ifndef COBBLE_TEST_DICE_H
#define COBBLE_TEST_DICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/** The bytes, if there are any, are used up first. */
typedef struct dice {
    uint64_t state;
    const uint8_t *bytes;
    size_t byte_count;
} dice;

static inline uint32_t dice_mix(uint64_t value) {
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15u;
    return (uint32_t)((value ^ value >> 29) * 0xbf58476d1ce4e5b9u >> 32);
}

/** From low to high, both included. C leaves the order of arguments open: roll once a statement. */
static inline int32_t roll(dice *self, int32_t low, int32_t high) {
    uint32_t span = (uint32_t)high - (uint32_t)low, value = 0;
    if (self->byte_count == 0)
        value = dice_mix(self->state += 0x2545f4914f6cdd1du);
    for (uint32_t left = span; left && self->byte_count; left >>= 8, self->byte_count--)
        value = value << 8 | *self->bytes++;
    return (int32_t)(low + (int64_t)(value % ((uint64_t)span + 1)));
}

static inline bool one_in(dice *self, int32_t count) {
    return roll(self, 1, count) == count;
}

#define PICK(self, array) ((array)[roll(self, 0, (int32_t)COUNT(array) - 1)])

#endif
