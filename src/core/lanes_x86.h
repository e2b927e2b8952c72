/* Lane operations for AVX2 and AVX-512. Only these functions are compiled for those sets. */
#ifndef COBBLE_CORE_LANES_X86_H
#define COBBLE_CORE_LANES_X86_H

#include "lanes.h"

/* A test may supply the intrinsics itself, to run them on a processor that lacks them. */
#if defined(COBBLE_EMULATED_X86)
#define COBBLE_HAS_X86_LANES
#define COBBLE_FOR_AVX2
#define COBBLE_FOR_AVX512
#define COBBLE_CPU_HAS(feature) ((feature)[0] != 0)
#elif defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define COBBLE_HAS_X86_LANES
#define COBBLE_FOR_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define COBBLE_FOR_AVX512 __attribute__((target("avx512f,avx512bw,bmi,bmi2,popcnt")))
#define COBBLE_CPU_HAS(feature) __builtin_cpu_supports(feature)
#endif

#ifdef COBBLE_HAS_X86_LANES

/* For each mask of 8 bits, the numbers of its set bits, one a byte. */
#define AVX2_BIT(m, i, rest) ((rest) << 8 * ((m) >> (i)&1) | (uint64_t)(i) * ((m) >> (i)&1))
#define AVX2_BITS(m, i, rest) AVX2_BIT(m, i, AVX2_BIT(m, (i) + 1, rest))
#define AVX2_ROW(m) AVX2_BITS(m, 0, AVX2_BITS(m, 2, AVX2_BITS(m, 4, AVX2_BITS(m, 6, (uint64_t)0))))
#define AVX2_ROWS4(m) AVX2_ROW(m), AVX2_ROW((m) + 1), AVX2_ROW((m) + 2), AVX2_ROW((m) + 3)
#define AVX2_ROWS16(m) AVX2_ROWS4(m), AVX2_ROWS4((m) + 4), AVX2_ROWS4((m) + 8), AVX2_ROWS4((m) + 12)
#define AVX2_ROWS64(m)                                                                             \
    AVX2_ROWS16(m), AVX2_ROWS16((m) + 16), AVX2_ROWS16((m) + 32), AVX2_ROWS16((m) + 48)
static const uint64_t avx2_set_bits[256] = {AVX2_ROWS64(0U), AVX2_ROWS64(64U), AVX2_ROWS64(128U),
                                            AVX2_ROWS64(192U)};

COBBLE_FOR_AVX2 COBBLE_INLINE __m256i avx2_load(const void *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

COBBLE_FOR_AVX2 COBBLE_INLINE uint32_t avx2_mask(__m256i low, __m256i high) {
    return (uint32_t)(_mm256_movemask_ps(_mm256_castsi256_ps(low)) |
                      _mm256_movemask_ps(_mm256_castsi256_ps(high)) << 8);
}

COBBLE_FOR_AVX2 COBBLE_INLINE __m256i avx2_inside_eight(const uint32_t *places, const uint32_t *ids,
                                                        cobble_lane_circle circle) {
    __m256i apart = _mm256_sub_epi16(_mm256_set1_epi32((int)circle.centre), avx2_load(places));
    return _mm256_andnot_si256(
        _mm256_cmpeq_epi32(_mm256_set1_epi32((int)circle.skipped), avx2_load(ids)),
        _mm256_cmpgt_epi32(_mm256_set1_epi32(circle.limit), _mm256_madd_epi16(apart, apart)));
}

COBBLE_FOR_AVX2 COBBLE_INLINE uint32_t avx2_inside(const uint32_t *places, const uint32_t *ids,
                                                   cobble_lane_circle circle) {
    return avx2_mask(avx2_inside_eight(places, ids, circle),
                     avx2_inside_eight(places + 8, ids + 8, circle));
}

COBBLE_FOR_AVX2 COBBLE_INLINE void avx2_pack_eight(const uint32_t *ids, size_t mask,
                                                   uint32_t *out) {
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&avx2_set_bits[mask]));
    _mm256_storeu_si256((__m256i *)out, _mm256_permutevar8x32_epi32(avx2_load(ids), order));
}

COBBLE_FOR_AVX2 COBBLE_INLINE void avx2_pack(const uint32_t *ids, uint32_t mask, uint32_t *out) {
    avx2_pack_eight(ids, mask & 0xFF, out);
    avx2_pack_eight(ids + 8, mask >> 8, out + __builtin_popcountll(mask & 0xFF));
}

COBBLE_FOR_AVX2 COBBLE_INLINE uint32_t avx2_equal(const uint32_t *a, const uint32_t *b) {
    return avx2_mask(_mm256_cmpeq_epi32(avx2_load(a), avx2_load(b)),
                     _mm256_cmpeq_epi32(avx2_load(a + 8), avx2_load(b + 8)));
}

COBBLE_FOR_AVX2 COBBLE_INLINE uint32_t avx2_find(const uint32_t *ids, uint32_t id) {
    __m256i wanted = _mm256_set1_epi32((int)id);
    return avx2_mask(_mm256_cmpeq_epi32(wanted, avx2_load(ids)),
                     _mm256_cmpeq_epi32(wanted, avx2_load(ids + 8)));
}

COBBLE_FOR_AVX512 COBBLE_INLINE uint32_t avx512_equal(const uint32_t *a, const uint32_t *b) {
    return _mm512_cmpeq_epi32_mask(_mm512_loadu_si512(a), _mm512_loadu_si512(b));
}

COBBLE_FOR_AVX512 COBBLE_INLINE uint32_t avx512_find(const uint32_t *ids, uint32_t id) {
    return _mm512_cmpeq_epi32_mask(_mm512_set1_epi32((int)id), _mm512_loadu_si512(ids));
}

COBBLE_FOR_AVX512 COBBLE_INLINE uint32_t avx512_inside(const uint32_t *places, const uint32_t *ids,
                                                       cobble_lane_circle circle) {
    __m512i apart =
        _mm512_sub_epi16(_mm512_set1_epi32((int)circle.centre), _mm512_loadu_si512(places));
    uint32_t inside =
        _mm512_cmpgt_epi32_mask(_mm512_set1_epi32(circle.limit), _mm512_madd_epi16(apart, apart));
    return inside & ~avx512_find(ids, circle.skipped);
}

/* Compressing straight to memory is very slow on some processors. */
COBBLE_FOR_AVX512 COBBLE_INLINE void avx512_pack(const uint32_t *ids, uint32_t mask,
                                                 uint32_t *out) {
    __m512i all = _mm512_loadu_si512(ids);
    _mm512_storeu_si512(out, _mm512_mask_compress_epi32(all, (__mmask16)mask, all));
}

#endif
#endif
