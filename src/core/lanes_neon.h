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

/* Narrows the lanes to bytes, keeps one bit of each, and adds those up. */
static inline uint32_t neon_mask(const uint32x4_t lanes[4]) {
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint16x8_t low = vuzp1q_u16(vreinterpretq_u16_u32(lanes[0]), vreinterpretq_u16_u32(lanes[1]));
    uint16x8_t high = vuzp1q_u16(vreinterpretq_u16_u32(lanes[2]), vreinterpretq_u16_u32(lanes[3]));
    uint8x16_t bytes =
        vandq_u8(vuzp1q_u8(vreinterpretq_u8_u16(low), vreinterpretq_u8_u16(high)), bits);
    return vaddv_u8(vget_low_u8(bytes)) | (uint32_t)vaddv_u8(vget_high_u8(bytes)) << 8;
}

static inline uint32_t neon_inside(const uint32_t *places, const uint32_t *ids,
                                   cobble_lane_circle circle) {
    uint32x4_t lanes[4];
    COBBLE_UNROLLED for (size_t i = 0; i < 4; i++) {
        int16x8_t apart =
            vreinterpretq_s16_u16(vsubq_u16(vreinterpretq_u16_u32(vld1q_u32(places + 4 * i)),
                                            vreinterpretq_u16_u32(vdupq_n_u32(circle.centre))));
        int32x4_t squared = vpaddq_s32(vmull_s16(vget_low_s16(apart), vget_low_s16(apart)),
                                       vmull_high_s16(apart, apart));
        lanes[i] = vbicq_u32(vcltq_s32(squared, vdupq_n_s32(circle.limit)),
                             vceqq_u32(vld1q_u32(ids + 4 * i), vdupq_n_u32(circle.skipped)));
    }
    return neon_mask(lanes);
}

static inline void neon_pack(const uint32_t *ids, uint32_t mask, uint32_t *out) {
    COBBLE_UNROLLED for (size_t i = 0; i < 4; i++) {
        uint32_t four = mask >> 4 * i & 0xF;
        uint8x16_t all = vreinterpretq_u8_u32(vld1q_u32(ids + 4 * i));
        uint8x16_t bytes = vreinterpretq_u8_u32(vld1q_u32(neon_picked_bytes[four]));
        vst1q_u32(out, vreinterpretq_u32_u8(vqtbl1q_u8(all, bytes)));
        out += 0x4332322132212110U >> 4 * four & 0xF; /* how many bits each mask has */
    }
}

static inline uint32_t neon_equal(const uint32_t *a, const uint32_t *b) {
    uint32x4_t lanes[4];
    COBBLE_UNROLLED for (size_t i = 0; i < 4; i++) {
        lanes[i] = vceqq_u32(vld1q_u32(a + 4 * i), vld1q_u32(b + 4 * i));
    }
    return neon_mask(lanes);
}

static inline uint32_t neon_find(const uint32_t *ids, uint32_t id) {
    uint32x4_t lanes[4];
    COBBLE_UNROLLED for (size_t i = 0; i < 4; i++) {
        lanes[i] = vceqq_u32(vld1q_u32(ids + 4 * i), vdupq_n_u32(id));
    }
    return neon_mask(lanes);
}

#endif
#endif
