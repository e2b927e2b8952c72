/* The vector lanes in which batches of moves and of rays run, where the build has any. */
#ifndef COBBLE_CORE_CROWD_LANES_H
#define COBBLE_CORE_CROWD_LANES_H

#include "crowd_avx2.h"
#include "crowd_neon.h"
#include "world.h"

#ifdef COBBLE_HAS_CROWD_LANES

/* Floats divide exactly by a tile's side on maps up to this many pixels. */
enum { CROWD_LARGEST_MAP = 1 << 19 };

static inline bool crowd_lanes_serve(const cobble_world *world) {
    const cobble_map_axis *axes = world->planes.axes;
    return world->def.instruction_set != COBBLE_PLAIN_C && (axes[0].cells || !world->def.walled) &&
           cobble_max(axes[0].extent, axes[1].extent) <= CROWD_LARGEST_MAP;
}

typedef crowd_ints crowd_window;
typedef uint32_t crowd_lane_bits __attribute__((vector_size(sizeof(crowd_ints))));
typedef uint64_t crowd_pairs __attribute__((vector_size(sizeof(crowd_ints))));

/* Negative in lanes whose amount is more than so many pixels. */
CROWD_INLINE crowd_ints crowd_beyond(crowd_ints amount, uint32_t pixels) {
    return (crowd_ints)(pixels * COBBLE_SUBPIXELS -
                        (crowd_lane_bits)crowd_signed_as(amount, amount));
}

CROWD_INLINE crowd_ints crowd_load(const void *from) {
    crowd_ints lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

CROWD_INLINE crowd_reals crowd_real(crowd_ints whole) {
    return __builtin_convertvector(whole, crowd_reals);
}

CROWD_INLINE crowd_ints crowd_whole(crowd_reals real) {
    return __builtin_convertvector(real, crowd_ints);
}

CROWD_INLINE crowd_ints crowd_cell_of(const cobble_map_axis *axis, crowd_ints pixel) {
    return crowd_whole((crowd_real(pixel) + 0.5F) * axis->inverse);
}

/* Exact for numbers below 2^24. */
CROWD_INLINE crowd_ints crowd_quotient(crowd_ints number, crowd_ints divisor) {
    return crowd_whole(crowd_real(number) / crowd_real(divisor));
}

/* One axis of the map or the other, lane by lane. */
typedef struct crowd_map_axis {
    crowd_ints side, cells, mirror;
    crowd_reals inverse;
} crowd_map_axis;

CROWD_INLINE crowd_ints crowd_cell_in(const crowd_map_axis *axis, crowd_ints pixel) {
    return crowd_whole((crowd_real(pixel) + 0.5F) * axis->inverse);
}

/* A lane holds 13 cells after the shift. The lowest bit's number is its exponent as a float. */
CROWD_INLINE crowd_ints crowd_first_filled(crowd_ints window) {
    window |= COBBLE_CELL_SHAPED << 26;
    return ((crowd_ints)crowd_real(window & -window) >> 23) - 127;
}

#define LANES(name) crowd_##name
#define LANES_INLINE CROWD_INLINE
#include "glide_lanes.h"
#include "stride_lanes.h"

#include "scan_lanes.h"
#undef LANES
#undef LANES_INLINE

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare. */
#define EACH_AXIS(axis) COBBLE_UNROLLED for (int axis = 0; (axis) < 2; (axis)++)
#define EACH_LANE(lane) COBBLE_UNROLLED for (int lane = 0; (lane) < CROWD_LANES; (lane)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* From four numbers for each lane to one vector for each of the four. */
CROWD_INLINE void crowd_columns(const cobble_quad quads[CROWD_LANES], crowd_ints columns[4]) {
    COBBLE_UNROLLED for (int row = 0; row < 4; row++) {
        columns[row] = crowd_join(quads, row);
    }
    crowd_transpose(columns);
}

CROWD_INLINE void crowd_rows(crowd_ints columns[4], cobble_quad quads[CROWD_LANES]) {
    crowd_transpose(columns);
    COBBLE_UNROLLED for (int row = 0; row < 4; row++) {
        crowd_split(columns[row], quads, row);
    }
}

#endif
#endif
