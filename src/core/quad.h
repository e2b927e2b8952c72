/* Four numbers in one 128-bit vector, which every processor of note has without asking. */
#ifndef COBBLE_CORE_QUAD_H
#define COBBLE_CORE_QUAD_H

#include "bits.h"

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __FLT_EVAL_METHOD__ != 2
#define COBBLE_HAS_QUADS

typedef int32_t cobble_quad __attribute__((vector_size(16)));
typedef uint64_t cobble_words __attribute__((vector_size(16)));

COBBLE_INLINE cobble_quad cobble_load_quad(const void *from) {
    cobble_quad quad;
    memcpy(&quad, from, sizeof quad);
    return quad;
}

COBBLE_INLINE cobble_quad cobble_load_pairs(const void *low, const void *high) {
    return (cobble_quad)(cobble_words){cobble_load_bits(low), cobble_load_bits(high)};
}

#endif
#endif
