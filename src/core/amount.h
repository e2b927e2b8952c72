/* Turning a fractional amount and a remainder into whole steps. */
#ifndef COBBLE_CORE_AMOUNT_H
#define COBBLE_CORE_AMOUNT_H

#include "bodies.h"

/* To the nearest part, ties to even. The large addend leaves the whole number in the low bits. */
static inline int64_t cobble_subpixels(double pixels) {
    const double large = 0x1.8p36;
    double sum = pixels + large;
    int64_t sum_bits, large_bits;
    memcpy(&sum_bits, &sum, sizeof sum);
    memcpy(&large_bits, &large, sizeof large);
    return sum_bits - large_bits;
}

typedef struct cobble_stride {
    int32_t backward; /* all ones toward lower coordinates, else 0 */
    int32_t steps;
    int32_t reach; /* one more than steps if the remainder leans the same way */
    int32_t remainder;
} cobble_stride;

/* Negates the value if `backward` is all ones. Signs are random, so a branch would be slow. */
#define COBBLE_FACING(value, backward) (((value) ^ (backward)) - (backward))

static inline cobble_stride cobble_stride_of(int64_t amount, int32_t remainder) {
    int32_t backward = -(amount < 0);
    int64_t ahead = COBBLE_FACING(amount + remainder, backward);
    int32_t steps = (int32_t)(ahead / COBBLE_SUBPIXELS);
    int32_t rest = (int32_t)(ahead % COBBLE_SUBPIXELS);
    return (cobble_stride){backward, steps, steps + ((rest > 0) & (amount != 0)),
                           COBBLE_FACING(rest, backward)};
}

static inline cobble_way cobble_stride_way(cobble_stride stride, int axis) {
    return cobble_way_along(axis, stride.backward != 0);
}

#endif
