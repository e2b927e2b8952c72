/* Lane operations in plain C. */
#ifndef COBBLE_CORE_LANES_PLAIN_H
#define COBBLE_CORE_LANES_PLAIN_H

#include "lanes.h"

/* The low 16 bits as a signed number. */
static inline int32_t plain_low_half(uint32_t bits) {
    return (int32_t)((bits & 0xFFFF) ^ 0x8000) - 0x8000;
}

static inline uint32_t plain_sift(const cobble_spot *spots, uint32_t count,
                                  const cobble_probe *probe, uint32_t *ids) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && i < COBBLE_LANES; i++) {
        int32_t dx = plain_low_half(spots[i].place - probe->centre);
        int32_t dy = plain_low_half((spots[i].place >> 16) - (probe->centre >> 16));
        ids[kept] = spots[i].id;
        kept += (uint32_t)((dx * dx < probe->limit - dy * dy) & (spots[i].id != probe->skipped));
    }
    return kept;
}

static inline uint32_t plain_match(const uint32_t *a, uint32_t a_count, const uint32_t *b,
                                   uint32_t b_count) {
    static const uint32_t bits[COBBLE_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint32_t a_mask = 0;
    uint32_t b_mask = 0;
    for (uint32_t j = 0; j < b_count; j++) {
        /* A loop of fixed length with no branch, which compilers can vectorise. */
        uint32_t same = 0;
        for (uint32_t i = 0; i < COBBLE_LANES; i++)
            same |= bits[i] & (0U - (a[i] == b[j]));
        same &= (uint32_t)cobble_low_bits((int32_t)a_count);
        a_mask |= same;
        b_mask |= (uint32_t)(same != 0) << j;
    }
    return a_mask | b_mask << COBBLE_LANES;
}

static inline uint32_t plain_pick(const uint32_t *ids, uint32_t mask, uint32_t tag, uint32_t *out) {
    uint32_t kept = 0;
    for (; mask; mask &= mask - 1)
        out[kept++] = ids[cobble_lowest_bit(mask)] | tag;
    return kept;
}

#endif
