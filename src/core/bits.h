/* Small integer helpers, and the few compiler extensions that the core uses. */
#ifndef COBBLE_CORE_BITS_H
#define COBBLE_CORE_BITS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __GNUC__
#define COBBLE_INLINE static inline __attribute__((always_inline))
#define COBBLE_NOINLINE __attribute__((noinline))
#define COBBLE_RARELY(condition) __builtin_expect(!!(condition), 0)
#define COBBLE_PRINTF(at) __attribute__((cold, format(printf, at, (at) + 1)))
#define COBBLE_UNROLLED _Pragma("GCC unroll 16")
#define COBBLE_NOT_UNROLLED _Pragma("GCC unroll 1")
#define COBBLE_PREFETCH(address) __builtin_prefetch(address)
#else
#define COBBLE_UNROLLED
#define COBBLE_NOT_UNROLLED
#define COBBLE_PREFETCH(address) ((void)(address))
#define COBBLE_INLINE static inline
#define COBBLE_NOINLINE
#define COBBLE_RARELY(condition) (condition)
#define COBBLE_PRINTF(at)
#endif

static inline int32_t cobble_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t cobble_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t cobble_clamp(int32_t value, int32_t low, int32_t high) {
    return cobble_min(cobble_max(value, low), high);
}

/* The number of the lowest set bit. There must be one. */
static inline int32_t cobble_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int32_t number = 0;
    for (; !(bits & 1); bits >>= 1)
        number++;
    return number;
#endif
}

/* The number of the highest set bit. There must be one. */
static inline int32_t cobble_highest_bit(uint64_t bits) {
#ifdef __GNUC__
    return 63 - __builtin_clzll(bits);
#else
    int32_t number = 0;
    while (bits >>= 1)
        number++;
    return number;
#endif
}

/* The lowest `count` bits, for a count of 0 to 63. */
static inline uint64_t cobble_low_bits(int32_t count) {
    return ((uint64_t)1 << count) - 1;
}

/* Eight bytes as a little-endian number. */
static inline uint64_t cobble_load_bits(const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bits = __builtin_bswap64(bits);
#endif
    return bits;
}

/* Folds one field into a hash. Hash fields, never the bytes of a struct. */
static inline uint64_t cobble_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U + 1;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    return hash ^ hash >> 29;
}

/* MinGW's sqrt goes through the x87 and rounds twice, so its last bit can differ. */
static inline double cobble_sqrt(double value) {
#if defined(__MINGW32__) && defined(__SSE2__)
    __asm__("sqrtsd %0, %0" : "+x"(value));
    return value;
#else
    return sqrt(value);
#endif
}

#endif
