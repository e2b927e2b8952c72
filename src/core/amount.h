/* Turning a fractional amount and a remainder into whole steps, one body at a time. */
#ifndef COBBLE_CORE_AMOUNT_H
#define COBBLE_CORE_AMOUNT_H

#include "bodies.h"
#include "planes.h"

/* The addition leaves the nearest number of subpixels, ties to even, in the low bits. */
static inline int64_t cobble_subpixels(double pixels) {
    const double large = 0x1.8p36;
    double sum = pixels + large;
    int64_t sum_bits, large_bits;
    memcpy(&sum_bits, &sum, sizeof sum);
    memcpy(&large_bits, &large, sizeof large);
    return (int64_t)((uint64_t)sum_bits - (uint64_t)large_bits);
}

/* Amounts up to this many pixels fit 32 bits as subpixels, with room to spare. */
#define COBBLE_LONGEST_GLIDE 8192

/* Rays up to this many pixels along an axis are scanned in 32 bits. */
#define COBBLE_LONGEST_SCAN 8192

/* Negates the value if `backward` is all ones. Signs are random, so a branch would be slow. */
#define COBBLE_FACING(value, backward) (((value) ^ (backward)) - (backward))

/* The lane operations for a single lane. cobble_min, cobble_max and others are among them. */
typedef int32_t cobble_ints;
typedef uint64_t cobble_window;

/* The value, negated if `sign` is negative, and 0 if it is 0. */
static inline int32_t cobble_signed_as(int32_t value, int32_t sign) {
    return value * ((sign > 0) - (sign < 0));
}

static inline int32_t cobble_if_negative(int32_t test, int32_t then, int32_t otherwise) {
    return otherwise ^ ((then ^ otherwise) & test >> 31);
}

static inline int32_t cobble_shift_left(int32_t value, int32_t count) {
    return (int32_t)((uint32_t)value << count);
}

static inline int32_t cobble_shift_right(int32_t value, int32_t count) {
    return value >> count;
}

static inline int32_t cobble_cell_in(const cobble_map_axis *axis, int32_t pixel) {
    return cobble_cell_of(axis, pixel);
}

static inline int32_t cobble_quotient(int32_t number, int32_t divisor) {
    return number / divisor;
}

#define LANES(name) cobble_##name
#define LANES_INLINE COBBLE_INLINE
#include "glide_lanes.h"
#include "stride_lanes.h"

#include "scan_lanes.h"
#undef LANES
#undef LANES_INLINE

/* For an amount of any size: whole pixels beyond the first only add to the steps. */
static inline cobble_stride cobble_long_stride(int64_t amount, int32_t remainder) {
    int32_t pixels = (int32_t)(amount / COBBLE_SUBPIXELS);
    int32_t more = pixels - cobble_clamp(pixels, -1, 1);
    cobble_stride stride =
        cobble_stride_of((int32_t)(amount - (int64_t)more * COBBLE_SUBPIXELS), remainder);

    stride.steps += COBBLE_FACING(more, stride.backward);
    stride.reach += COBBLE_FACING(more, stride.backward);
    return stride;
}

/* The remainder that a stride of any length leaves. */
static inline int32_t cobble_remainder_after(cobble_stride stride, bool hit) {
    return hit ? 0 : stride.total % COBBLE_SUBPIXELS;
}

static inline cobble_way cobble_stride_way(cobble_stride stride, int axis) {
    return cobble_way_along(axis, stride.backward != 0);
}

#endif
