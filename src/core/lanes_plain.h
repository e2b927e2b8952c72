/* Lane operations in plain C. */
#ifndef COBBLE_CORE_LANES_PLAIN_H
#define COBBLE_CORE_LANES_PLAIN_H

#include "lanes.h"

/* Loops of a fixed length over this table have no branches, so compilers can vectorise them. */
static const uint32_t plain_bits[COBBLE_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                  256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

static inline uint32_t plain_inside(const uint32_t *places, const uint32_t *ids,
                                    cobble_lane_circle circle) {
    uint32_t mask = 0;
    COBBLE_NOT_UNROLLED for (uint32_t i = 0; i < COBBLE_LANES; i++) {
        int32_t dx = cobble_low_half(places[i] - circle.centre);
        int32_t dy = cobble_low_half((places[i] >> 16) - (circle.centre >> 16));
        /* The one sum that overflows wraps, as in the other sets, so that INT32_MAX takes in all.
         */
        int32_t squared = (int32_t)((uint32_t)(dx * dx) + (uint32_t)(dy * dy));
        uint32_t inside = (squared < circle.limit) & (ids[i] != circle.skipped);
        mask |= plain_bits[i] & (0U - inside);
    }
    return mask;
}

static inline void plain_pack(const uint32_t *ids, uint32_t mask, uint32_t *out) {
    for (; mask; mask &= mask - 1)
        *out++ = ids[cobble_lowest_bit(mask)];
}

static inline uint32_t plain_equal(const uint32_t *a, const uint32_t *b) {
    uint32_t mask = 0;
    COBBLE_NOT_UNROLLED for (uint32_t i = 0; i < COBBLE_LANES; i++) mask |=
        plain_bits[i] & (0U - (a[i] == b[i]));
    return mask;
}

static inline uint32_t plain_find(const uint32_t *ids, uint32_t id) {
    uint32_t mask = 0;
    COBBLE_NOT_UNROLLED for (uint32_t i = 0; i < COBBLE_LANES; i++) mask |=
        plain_bits[i] & (0U - (ids[i] == id));
    return mask;
}

#endif
