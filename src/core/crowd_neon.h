/* The lane operations of a glide for NEON. */
#ifndef COBBLE_CORE_CROWD_NEON_H
#define COBBLE_CORE_CROWD_NEON_H

#include "amount.h"
#include "quad.h"

#if defined(COBBLE_HAS_QUADS) && defined(__AARCH64EL__) && defined(__ARM_NEON)
#define COBBLE_HAS_CROWD_LANES
#include <arm_neon.h>

#define CROWD_TARGET
#define CROWD_INLINE COBBLE_INLINE
enum { CROWD_LANES = 4 };
typedef cobble_quad crowd_ints;
typedef float crowd_reals __attribute__((vector_size(16)));

CROWD_INLINE crowd_ints crowd_min(crowd_ints a, crowd_ints b) {
    return (crowd_ints)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

CROWD_INLINE crowd_ints crowd_max(crowd_ints a, crowd_ints b) {
    return (crowd_ints)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

CROWD_INLINE crowd_ints crowd_shift_left(crowd_ints lanes, int32_t count) {
    return (crowd_ints)vshlq_s32((int32x4_t)lanes, vdupq_n_s32(count));
}

CROWD_INLINE crowd_ints crowd_shift_right(crowd_ints lanes, int32_t count) {
    return lanes >> count;
}

CROWD_INLINE crowd_ints crowd_signed_as(crowd_ints value, crowd_ints sign) {
    return (crowd_ints)((cobble_unsigned_quad)value *
                        (cobble_unsigned_quad)((sign < 0) - (sign > 0)));
}

CROWD_INLINE crowd_ints crowd_if_negative(crowd_ints test, crowd_ints then, crowd_ints otherwise) {
    return (crowd_ints)vbslq_s32((uint32x4_t)(test < 0), (int32x4_t)then, (int32x4_t)otherwise);
}

CROWD_INLINE crowd_ints crowd_settled(crowd_ints lanes) {
    return lanes;
}

CROWD_INLINE bool crowd_any(crowd_ints lanes) {
    return vmaxvq_u32((uint32x4_t)lanes) != 0;
}

CROWD_INLINE uint32_t crowd_signs(crowd_ints lanes) {
    return vaddvq_u32((uint32x4_t)((lanes >> 31) & (crowd_ints){1, 2, 4, 8}));
}

CROWD_INLINE crowd_ints crowd_gather(const uint8_t *bytes, crowd_ints at) {
    return (crowd_ints){
        (int32_t)cobble_load_bits(bytes + at[0]), (int32_t)cobble_load_bits(bytes + at[1]),
        (int32_t)cobble_load_bits(bytes + at[2]), (int32_t)cobble_load_bits(bytes + at[3])};
}

CROWD_INLINE void crowd_transpose(crowd_ints rows[4]) {
    int32x4x2_t even = vzipq_s32((int32x4_t)rows[0], (int32x4_t)rows[2]);
    int32x4x2_t odd = vzipq_s32((int32x4_t)rows[1], (int32x4_t)rows[3]);
    for (size_t i = 0; i < 2; i++) {
        rows[2 * i] = (crowd_ints)vzip1q_s32(even.val[i], odd.val[i]);
        rows[2 * i + 1] = (crowd_ints)vzip2q_s32(even.val[i], odd.val[i]);
    }
}

CROWD_INLINE crowd_ints crowd_join(const cobble_quad quads[CROWD_LANES], int row) {
    return quads[row];
}

CROWD_INLINE void crowd_split(crowd_ints lanes, cobble_quad quads[CROWD_LANES], int row) {
    quads[row] = lanes;
}

CROWD_INLINE int32x2_t crowd_round(float64x2_t pixels) {
    return vqmovn_s64(vcvtnq_s64_f64(vmulq_n_f64(pixels, COBBLE_SUBPIXELS)));
}

/* What is out of range becomes the largest or the most negative number. */
CROWD_INLINE void crowd_load_amounts(const cobble_vector *amounts, crowd_ints subpixels[2]) {
    float64x2x2_t low = vld2q_f64(&amounts[0].x), high = vld2q_f64(&amounts[2].x);
    for (int axis = 0; axis < 2; axis++)
        subpixels[axis] =
            (crowd_ints)vcombine_s32(crowd_round(low.val[axis]), crowd_round(high.val[axis]));
}

/* The operations for one body are the same. */
typedef cobble_quad quad_ints;
#define quad_min crowd_min
#define quad_max crowd_max
#define quad_signed_as crowd_signed_as
#define quad_if_negative crowd_if_negative
#define quad_signs crowd_signs
#define bytes_min vminq_u8
#define bytes_add_up vqaddq_u8

/* X, Y, X, Y. NaN is made huge, or it would become 0. */
CROWD_INLINE cobble_quad quad_subpixels(double x, double y) {
    int32x2_t pair =
        crowd_round(vminnmq_f64((float64x2_t){x, y}, vdupq_n_f64(COBBLE_MAX_DISTANCE)));
    return (cobble_quad)vcombine_s32(pair, pair);
}

#endif
#endif
