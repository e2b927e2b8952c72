/* Four numbers in one 128-bit vector, which every processor of note has without asking. */
#ifndef COBBLE_CORE_QUAD_H
#define COBBLE_CORE_QUAD_H

#include "bits.h"

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __FLT_EVAL_METHOD__ != 2
#define COBBLE_HAS_QUADS

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef int32_t cobble_quad __attribute__((vector_size(16)));
typedef uint32_t cobble_unsigned_quad __attribute__((vector_size(16)));
typedef uint8_t cobble_octets __attribute__((vector_size(16)));
typedef uint64_t cobble_words __attribute__((vector_size(16)));

#ifdef __clang__
#define COBBLE_SHUFFLE __builtin_shufflevector
#else
#define COBBLE_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

/* The lanes that hold a rectangle's high edges. */
#define QUAD_IS_HIGH ((cobble_quad){0, 0, -1, -1})

COBBLE_INLINE cobble_quad cobble_load_quad(const void *from) {
    cobble_quad quad;
    memcpy(&quad, from, sizeof quad);
    return quad;
}

COBBLE_INLINE cobble_quad cobble_load_pairs(const void *low, const void *high) {
    return (cobble_quad)(cobble_words){cobble_load_bits(low), cobble_load_bits(high)};
}

COBBLE_INLINE cobble_quad cobble_load_twice(const void *pair) {
    return cobble_load_pairs(pair, pair);
}

/* The top bit of each byte. */
COBBLE_INLINE uint32_t cobble_byte_signs(cobble_words bytes) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)bytes);
#else
    const uint64_t tops = 0x8080808080808080U, gather = 0x0002040810204081U;
    return (uint32_t)((bytes[0] & tops) * gather >> 56 | (bytes[1] & tops) * gather >> 56 << 8);
#endif
}

#endif
#endif
