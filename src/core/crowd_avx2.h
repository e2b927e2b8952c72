/* The lane operations of a glide for AVX2, which processors with AVX-512 use too. */
#ifndef COBBLE_CORE_CROWD_AVX2_H
#define COBBLE_CORE_CROWD_AVX2_H

#include "amount.h"
#include "quad.h"

#if defined(COBBLE_HAS_QUADS) && defined(__x86_64__)
#define COBBLE_HAS_CROWD_LANES
#include <immintrin.h>

#define CROWD_TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define CROWD_INLINE COBBLE_INLINE CROWD_TARGET
enum { CROWD_LANES = 8 };
typedef int32_t crowd_ints __attribute__((vector_size(32)));
typedef float crowd_reals __attribute__((vector_size(32)));

CROWD_INLINE crowd_ints crowd_min(crowd_ints a, crowd_ints b) {
    return (crowd_ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

CROWD_INLINE crowd_ints crowd_max(crowd_ints a, crowd_ints b) {
    return (crowd_ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

CROWD_INLINE crowd_ints crowd_shift_left(crowd_ints lanes, int32_t count) {
    return (crowd_ints)_mm256_sllv_epi32((__m256i)lanes, _mm256_set1_epi32(count));
}

CROWD_INLINE crowd_ints crowd_shift_right(crowd_ints lanes, int32_t count) {
    return (crowd_ints)_mm256_srav_epi32((__m256i)lanes, _mm256_set1_epi32(count));
}

CROWD_INLINE crowd_ints crowd_signed_as(crowd_ints value, crowd_ints sign) {
    return (crowd_ints)_mm256_sign_epi32((__m256i)value, (__m256i)sign);
}

CROWD_INLINE crowd_ints crowd_if_negative(crowd_ints test, crowd_ints then, crowd_ints otherwise) {
    return (crowd_ints)_mm256_blendv_ps((__m256)otherwise, (__m256)then, (__m256)test);
}

/* Makes the compiler work the value out here. Left alone, it delays loads and spills their
 * addresses. */
CROWD_INLINE crowd_ints crowd_settled(crowd_ints lanes) {
    __asm__ volatile("" : "+x"(lanes));
    return lanes;
}

CROWD_INLINE bool crowd_any(crowd_ints lanes) {
    return !_mm256_testz_si256((__m256i)lanes, (__m256i)lanes);
}

CROWD_INLINE uint32_t crowd_signs(crowd_ints lanes) {
    return (uint32_t)_mm256_movemask_ps((__m256)lanes);
}

CROWD_INLINE __m256i crowd_gather_pair(const uint8_t *bytes, uint64_t offsets) {
    int32_t even, odd;
    memcpy(&even, bytes + (uint32_t)offsets, sizeof even);
    memcpy(&odd, bytes + (offsets >> 32), sizeof odd);
    return _mm256_blend_epi32(_mm256_set1_epi32(even), _mm256_set1_epi32(odd), 0xAA);
}

/* Loads and blends beat the gather instruction, which is microcode on many processors. */
CROWD_INLINE crowd_ints crowd_gather(const uint8_t *bytes, crowd_ints at) {
    typedef uint64_t offset_pairs __attribute__((vector_size(32)));
    offset_pairs pairs = (offset_pairs)at;
    __m256i low = _mm256_blend_epi32(crowd_gather_pair(bytes, pairs[0]),
                                     crowd_gather_pair(bytes, pairs[1]), 0xCC);
    __m256i high = _mm256_blend_epi32(crowd_gather_pair(bytes, pairs[2]),
                                      crowd_gather_pair(bytes, pairs[3]), 0xCC);
    return (crowd_ints)_mm256_blend_epi32(low, high, 0xF0);
}

/* Turns rows of four numbers into columns. Each half of the vectors is done by itself. */
CROWD_INLINE void crowd_transpose(crowd_ints rows[4]) {
    __m256i a = _mm256_unpacklo_epi32((__m256i)rows[0], (__m256i)rows[1]);
    __m256i b = _mm256_unpackhi_epi32((__m256i)rows[0], (__m256i)rows[1]);
    __m256i c = _mm256_unpacklo_epi32((__m256i)rows[2], (__m256i)rows[3]);
    __m256i d = _mm256_unpackhi_epi32((__m256i)rows[2], (__m256i)rows[3]);
    rows[0] = (crowd_ints)_mm256_unpacklo_epi64(a, c);
    rows[1] = (crowd_ints)_mm256_unpackhi_epi64(a, c);
    rows[2] = (crowd_ints)_mm256_unpacklo_epi64(b, d);
    rows[3] = (crowd_ints)_mm256_unpackhi_epi64(b, d);
}

/* Row i holds four numbers for lane i, and then four for lane i + 4. */
CROWD_INLINE crowd_ints crowd_join(const cobble_quad quads[CROWD_LANES], int row) {
    return (crowd_ints)_mm256_set_m128i((__m128i)quads[row + 4], (__m128i)quads[row]);
}

CROWD_INLINE void crowd_split(crowd_ints lanes, cobble_quad quads[CROWD_LANES], int row) {
    quads[row] = (cobble_quad)_mm256_castsi256_si128((__m256i)lanes);
    quads[row + 4] = (cobble_quad)_mm256_extracti128_si256((__m256i)lanes, 1);
}

/* What is out of range becomes the most negative number. */
CROWD_INLINE void crowd_load_amounts(const cobble_vector *amounts, crowd_ints subpixels[2]) {
    __m128i pairs[4];
    COBBLE_UNROLLED for (size_t i = 0; i < 4; i++) {
        pairs[i] = _mm256_cvtpd_epi32(_mm256_loadu_pd(&amounts[2 * i].x) * COBBLE_SUBPIXELS);
    }
    __m256 low = (__m256)_mm256_set_m128i(pairs[2], pairs[0]);
    __m256 high = (__m256)_mm256_set_m128i(pairs[3], pairs[1]);
    subpixels[0] = (crowd_ints)_mm256_shuffle_ps(low, high, 0x88);
    subpixels[1] = (crowd_ints)_mm256_shuffle_ps(low, high, 0xDD);
}

/* The operations for one body, in half a vector. */
typedef cobble_quad quad_ints;

CROWD_INLINE cobble_quad quad_min(cobble_quad a, cobble_quad b) {
    return (cobble_quad)_mm_min_epi32((__m128i)a, (__m128i)b);
}

CROWD_INLINE cobble_quad quad_max(cobble_quad a, cobble_quad b) {
    return (cobble_quad)_mm_max_epi32((__m128i)a, (__m128i)b);
}

CROWD_INLINE cobble_quad quad_signed_as(cobble_quad value, cobble_quad sign) {
    return (cobble_quad)_mm_sign_epi32((__m128i)value, (__m128i)sign);
}

CROWD_INLINE cobble_quad quad_if_negative(cobble_quad test, cobble_quad then,
                                          cobble_quad otherwise) {
    return (cobble_quad)_mm_blendv_ps((__m128)otherwise, (__m128)then, (__m128)test);
}

CROWD_INLINE uint32_t quad_signs(cobble_quad lanes) {
    return (uint32_t)_mm_movemask_ps((__m128)lanes);
}

CROWD_INLINE cobble_octets bytes_min(cobble_octets a, cobble_octets b) {
    return (cobble_octets)_mm_min_epu8((__m128i)a, (__m128i)b);
}

/* Stops at 255. */
CROWD_INLINE cobble_octets bytes_add_up(cobble_octets a, cobble_octets b) {
    return (cobble_octets)_mm_adds_epu8((__m128i)a, (__m128i)b);
}

/* X, Y, X, Y. NaN, and what is out of range, become the most negative number. */
CROWD_INLINE cobble_quad quad_subpixels(double x, double y) {
    return (cobble_quad)_mm_shuffle_epi32(_mm_cvtpd_epi32(_mm_set_pd(y, x) * COBBLE_SUBPIXELS),
                                          0x44);
}

#endif
#endif
