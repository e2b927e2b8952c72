/* Lane operations for AVX2 and AVX-512. Only these functions are compiled for those sets. */
#ifndef COBBLE_CORE_LANES_X86_H
#define COBBLE_CORE_LANES_X86_H

#include "lanes.h"

/* A test may supply the intrinsics itself, to run them on a processor that lacks them. */
#if defined(COBBLE_EMULATED_X86)
#define COBBLE_HAS_X86_LANES
#define COBBLE_FOR_AVX2
#define COBBLE_FOR_AVX512
#define COBBLE_CPU_HAS(feature) true
#elif defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define COBBLE_HAS_X86_LANES
#define COBBLE_FOR_AVX2 __attribute__((target("avx2,popcnt")))
#define COBBLE_FOR_AVX512 __attribute__((target("avx512f,avx512bw,popcnt")))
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

COBBLE_FOR_AVX2 static inline __m256i avx2_load(const void *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

COBBLE_FOR_AVX2 static inline uint32_t avx2_mask(__m256i lanes) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(lanes));
}

COBBLE_FOR_AVX2 static inline uint32_t avx2_compress(__m256i ids, uint32_t mask, uint32_t *out) {
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&avx2_set_bits[mask]));
    _mm256_storeu_si256((__m256i *)out, _mm256_permutevar8x32_epi32(ids, order));
    return (uint32_t)__builtin_popcount(mask);
}

COBBLE_FOR_AVX2 static inline uint32_t avx2_sift(const cobble_spot *spots, uint32_t count,
                                                 const cobble_probe *probe, uint32_t *ids) {
    uint32_t kept = 0;
    for (int at = 0; at < COBBLE_LANES; at += 8) {
        __m256 low = _mm256_castsi256_ps(avx2_load(spots + at));
        __m256 high = _mm256_castsi256_ps(avx2_load(spots + at + 4));
        /* These shuffles leave the spots in the order of `number`. */
        __m256i place = _mm256_castps_si256(_mm256_shuffle_ps(low, high, 0x88));
        __m256i id = _mm256_castps_si256(_mm256_shuffle_ps(low, high, 0xDD));
        __m256i number =
            _mm256_setr_epi32(at, at + 1, at + 4, at + 5, at + 2, at + 3, at + 6, at + 7);
        __m256i apart = _mm256_sub_epi16(place, _mm256_set1_epi32((int)probe->centre));
        __m256i inside = _mm256_and_si256(
            _mm256_cmpgt_epi32(_mm256_set1_epi32(probe->limit), _mm256_madd_epi16(apart, apart)),
            _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count), number));
        __m256i skipped = _mm256_cmpeq_epi32(id, _mm256_set1_epi32((int)probe->skipped));
        kept += avx2_compress(id, avx2_mask(_mm256_andnot_si256(skipped, inside)), ids + kept);
    }
    return kept;
}

/* Eight ids from `at`, with all bits set in those past the count, so that they match no id. */
COBBLE_FOR_AVX2 static inline __m256i avx2_load_some(const uint32_t *ids, int at, uint32_t count) {
    __m256i next = _mm256_add_epi32(_mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8), _mm256_set1_epi32(at));
    return _mm256_or_si256(avx2_load(ids + at),
                           _mm256_cmpgt_epi32(next, _mm256_set1_epi32((int)count)));
}

COBBLE_FOR_AVX2 static inline uint32_t avx2_match(const uint32_t *a, uint32_t a_count,
                                                  const uint32_t *b, uint32_t b_count) {
    /* Each half of a vector of a turns full circle against each half of b. */
    __m256i as[2] = {avx2_load_some(a, 0, a_count), avx2_load_some(a, 8, a_count)};
    __m256i bs[4] = {avx2_load_some(b, 0, b_count), avx2_load_some(b, 8, b_count)};
    bs[2] = _mm256_permute4x64_epi64(bs[0], 0x4E);
    bs[3] = _mm256_permute4x64_epi64(bs[1], 0x4E);
    __m256i none = _mm256_setzero_si256();
    __m256i in_a[4] = {none, none, none, none};
    uint32_t mask = 0;
    COBBLE_UNROLLED for (int i = 0; i < 2; i++) {
        __m256i in_b = none;
        COBBLE_UNROLLED for (int turn = 0; turn < 4; turn++) {
            COBBLE_UNROLLED for (int j = 0; j < 4; j++) {
                __m256i same = _mm256_cmpeq_epi32(as[i], bs[j]);
                in_b = _mm256_or_si256(in_b, same);
                in_a[j] = _mm256_or_si256(in_a[j], same);
            }
            as[i] = _mm256_shuffle_epi32(as[i], 0x39);
            in_b = _mm256_shuffle_epi32(in_b, 0x39);
        }
        mask |= avx2_mask(in_b) << 8 * i;
    }
    COBBLE_UNROLLED for (int j = 0; j < 2; j++) {
        __m256i both = _mm256_or_si256(in_a[j], _mm256_permute4x64_epi64(in_a[j + 2], 0x4E));
        mask |= avx2_mask(both) << (COBBLE_LANES + 8 * j);
    }
    return mask;
}

COBBLE_FOR_AVX2 static inline uint32_t avx2_pick(const uint32_t *ids, uint32_t mask, uint32_t tag,
                                                 uint32_t *out) {
    __m256i tags = _mm256_set1_epi32((int)tag);
    uint32_t kept = avx2_compress(_mm256_or_si256(avx2_load(ids), tags), mask & 0xFF, out);
    return kept + avx2_compress(_mm256_or_si256(avx2_load(ids + 8), tags), mask >> 8, out + kept);
}

/* Compressing straight to memory is very slow on some processors. */
COBBLE_FOR_AVX512 static inline uint32_t avx512_compress(__m512i ids, __mmask16 mask,
                                                         uint32_t *out) {
    _mm512_storeu_si512(out, _mm512_mask_compress_epi32(ids, mask, ids));
    return (uint32_t)__builtin_popcount(mask);
}

COBBLE_FOR_AVX512 static inline __mmask16 avx512_first(uint32_t count) {
    return (__mmask16)cobble_low_bits(cobble_min((int32_t)count, COBBLE_LANES));
}

COBBLE_FOR_AVX512 static inline uint32_t avx512_sift(const cobble_spot *spots, uint32_t count,
                                                     const cobble_probe *probe, uint32_t *ids) {
    __m512i low = _mm512_loadu_si512(spots);
    __m512i high = _mm512_loadu_si512(spots + 8);
    __m512i even = _mm512_set_epi32(30, 28, 26, 24, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 2, 0);
    __m512i place = _mm512_permutex2var_epi32(low, even, high);
    __m512i id = _mm512_permutex2var_epi32(low, _mm512_or_si512(even, _mm512_set1_epi32(1)), high);
    __m512i apart = _mm512_sub_epi16(place, _mm512_set1_epi32((int)probe->centre));
    uint32_t inside = _mm512_mask_cmpgt_epi32_mask(
        avx512_first(count), _mm512_set1_epi32(probe->limit), _mm512_madd_epi16(apart, apart));
    uint32_t skipped = _mm512_cmpeq_epi32_mask(id, _mm512_set1_epi32((int)probe->skipped));
    return avx512_compress(id, (__mmask16)(inside & ~skipped), ids);
}

/* The mask of the ids in a that are among the first `count` of b. */
COBBLE_FOR_AVX512 static inline uint32_t avx512_among(const uint32_t *a, const uint32_t *b,
                                                      uint32_t count) {
    __m512i as = _mm512_loadu_si512(a);
    __m512i bs = _mm512_mask_mov_epi32(_mm512_set1_epi32(-1), avx512_first(count),
                                       _mm512_loadu_si512(b));
    /* The least of a ^ b is zero where any b is equal. */
    __m512i least = _mm512_set1_epi32(-1);
    COBBLE_UNROLLED for (int j = 0; j < COBBLE_LANES; j++) {
        __m512i one = _mm512_permutexvar_epi32(_mm512_set1_epi32(j), bs);
        least = _mm512_min_epu32(least, _mm512_xor_si512(as, one));
    }
    return _mm512_cmpeq_epi32_mask(least, _mm512_setzero_si512());
}

COBBLE_FOR_AVX512 static inline uint32_t avx512_match(const uint32_t *a, uint32_t a_count,
                                                      const uint32_t *b, uint32_t b_count) {
    return avx512_among(a, b, b_count) | avx512_among(b, a, a_count) << COBBLE_LANES;
}

COBBLE_FOR_AVX512 static inline uint32_t avx512_pick(const uint32_t *ids, uint32_t mask,
                                                     uint32_t tag, uint32_t *out) {
    __m512i tagged = _mm512_or_si512(_mm512_loadu_si512(ids), _mm512_set1_epi32((int)tag));
    return avx512_compress(tagged, (__mmask16)mask, out);
}

#endif
#endif
