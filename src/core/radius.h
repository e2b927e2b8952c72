/* "Closer than a radius" in whole numbers, for sensors and queries alike. */
#ifndef COBBLE_CORE_RADIUS_H
#define COBBLE_CORE_RADIUS_H

#include <stdint.h>

/* The least whole number that is not below the square of the radius, exactly. */
static inline int64_t cobble_squared_limit(double radius) {
    if (radius <= 1)
        return radius > 0;
    /* Dekker's product: the square is exactly `square + error`. */
    double scaled = radius * (0x1p27 + 1);
    double high = scaled - (scaled - radius);
    double low = radius - high;
    double square = radius * radius;
    double error = high * high - square + 2 * high * low + low * low;
    int64_t whole = (int64_t)square;
    /* A fraction in the square outweighs the error. */
    if ((double)whole < square)
        return whole + 1;
    return whole + (int64_t)error + ((double)(int64_t)error < error);
}

#endif
