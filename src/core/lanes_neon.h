/* Lane operations for NEON, which every 64-bit Arm processor has. */
#ifndef COBBLE_CORE_LANES_NEON_H
#define COBBLE_CORE_LANES_NEON_H

#include "lanes.h"

#if defined(__GNUC__) && defined(__AARCH64EL__) && defined(__ARM_NEON)
#define COBBLE_HAS_NEON_LANES
#include <arm_neon.h>

/* For each mask of 4 bits, the bytes of the lanes that it picks. */
#define NEON_LANE(i) (0x03020100U + 0x04040404U * (i))
#define NEON_ROW(a, b, c)                                                                          \
    { NEON_LANE(a), NEON_LANE(b), NEON_LANE(c), NEON_LANE(3) }
static const uint32_t neon_picked_bytes[16][4] = {
    NEON_ROW(0, 0, 0), NEON_ROW(0, 0, 0), NEON_ROW(1, 0, 0), NEON_ROW(0, 1, 0),
    NEON_ROW(2, 0, 0), NEON_ROW(0, 2, 0), NEON_ROW(1, 2, 0), NEON_ROW(0, 1, 2),
    NEON_ROW(3, 0, 0), NEON_ROW(0, 3, 0), NEON_ROW(1, 3, 0), NEON_ROW(0, 1, 3),
    NEON_ROW(2, 3, 0), NEON_ROW(0, 2, 3), NEON_ROW(1, 2, 3), NEON_ROW(0, 1, 2)};

static inline uint32_t neon_mask(uint32x4_t lanes) {
    return vaddvq_u32(vandq_u32(lanes, (uint32x4_t){1, 2, 4, 8}));
}

/* Which of the four lanes from `at` are below the count. */
static inline uint32x4_t neon_first(uint32_t at, uint32_t count) {
    return vcltq_u32((uint32x4_t){at, at + 1, at + 2, at + 3}, vdupq_n_u32(count));
}

static inline uint32_t neon_compress(uint32x4_t ids, uint32_t mask, uint32_t *out) {
    uint8x16_t bytes = vreinterpretq_u8_u32(vld1q_u32(neon_picked_bytes[mask]));
    vst1q_u32(out, vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(ids), bytes)));
    /* The constant holds the number of set bits in each mask. */
    return (uint32_t)(0x4332322132212110U >> 4 * mask) & 0xF;
}

static inline uint32_t neon_sift(const cobble_spot *spots, uint32_t count,
                                 const cobble_probe *probe, uint32_t *ids) {
    uint32_t kept = 0;
    COBBLE_UNROLLED for (uint32_t at = 0; at < COBBLE_LANES; at += 4) {
        uint32x4x2_t spot = vld2q_u32((const uint32_t *)(spots + at));
        int16x8_t apart = vreinterpretq_s16_u16(vsubq_u16(
            vreinterpretq_u16_u32(spot.val[0]), vreinterpretq_u16_u32(vdupq_n_u32(probe->centre))));
        int32x4_t squared = vpaddq_s32(vmull_s16(vget_low_s16(apart), vget_low_s16(apart)),
                                       vmull_high_s16(apart, apart));
        uint32x4_t inside =
            vandq_u32(vcltq_s32(squared, vdupq_n_s32(probe->limit)), neon_first(at, count));
        uint32x4_t skipped = vceqq_u32(spot.val[1], vdupq_n_u32(probe->skipped));
        kept += neon_compress(spot.val[1], neon_mask(vbicq_u32(inside, skipped)), ids + kept);
    }
    return kept;
}

static inline uint32_t neon_match(const uint32_t *a, uint32_t a_count, const uint32_t *b,
                                  uint32_t b_count) {
    /* Lanes past a count get all bits set, so that they match no id. */
    uint32x4_t bs[4];
    uint32x4_t in_a[4];
    COBBLE_UNROLLED for (uint32_t j = 0; j < 4; j++) {
        bs[j] = vornq_u32(vld1q_u32(b + 4 * j), neon_first(4 * j, b_count));
        in_a[j] = vdupq_n_u32(0);
    }
    uint32_t mask = 0;
    for (uint32_t at = 0; at < a_count; at += 4) {
        /* Four ids of a turn full circle against all of b. */
        uint32x4_t as = vornq_u32(vld1q_u32(a + at), neon_first(at, a_count));
        uint32x4_t in_b = vdupq_n_u32(0);
        COBBLE_UNROLLED for (int turn = 0; turn < 4; turn++) {
            COBBLE_UNROLLED for (int j = 0; j < 4; j++) {
                uint32x4_t same = vceqq_u32(as, bs[j]);
                in_b = vorrq_u32(in_b, same);
                in_a[j] = vorrq_u32(in_a[j], same);
            }
            as = vextq_u32(as, as, 1);
            in_b = vextq_u32(in_b, in_b, 1);
        }
        mask |= neon_mask(in_b) << at;
    }
    COBBLE_UNROLLED for (int j = 0; j < 4; j++) {
        mask |= neon_mask(in_a[j]) << (COBBLE_LANES + 4 * j);
    }
    return mask;
}

static inline uint32_t neon_pick(const uint32_t *ids, uint32_t mask, uint32_t tag, uint32_t *out) {
    uint32_t kept = 0;
    COBBLE_UNROLLED for (uint32_t at = 0; at < COBBLE_LANES; at += 4) {
        uint32x4_t tagged = vorrq_u32(vld1q_u32(ids + at), vdupq_n_u32(tag));
        kept += neon_compress(tagged, mask >> at & 0xF, out + kept);
    }
    return kept;
}

#endif
#endif
