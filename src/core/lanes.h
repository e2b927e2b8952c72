/* The inner loops of a step, compiled once for each instruction set. */
#ifndef COBBLE_CORE_LANES_H
#define COBBLE_CORE_LANES_H

#include "bits.h"
#include "cobble/world.h"

/* Lists are read and written this many items at a time, so each needs some to spare. */
#define COBBLE_LANES 16
#define COBBLE_SPARE_LANES (COBBLE_LONGEST_COMPARED + 1)

static inline size_t cobble_smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Lanes see coordinates modulo 2^16, so they measure exactly up to this far along an axis. */
#define COBBLE_LANE_RANGE 32767

static inline uint32_t cobble_lane_place(int32_t x, int32_t y) {
    return ((uint32_t)x & 0xFFFF) | (uint32_t)y << 16;
}

/* The low 16 bits as a signed number. */
static inline int32_t cobble_low_half(uint32_t bits) {
    return (int16_t)(uint16_t)bits;
}

/* What a grid's spots are, and so what its `extras` hold. */
typedef enum cobble_spot_kind {
    COBBLE_POINTS,     /* none */
    COBBLE_FAR_POINTS, /* the coarse place, which tells apart spots that have the same place */
    COBBLE_BOXES,      /* the step from the top-left pixel to the last, in the form of a place */
    COBBLE_DISCS       /* the radius, as the bits of a float */
} cobble_spot_kind;

#define COBBLE_COARSE_BITS 14

static inline uint32_t cobble_coarse_place(int32_t x, int32_t y) {
    return cobble_lane_place((int32_t)((uint32_t)x >> COBBLE_COARSE_BITS),
                             (int32_t)((uint32_t)y >> COBBLE_COARSE_BITS));
}

static inline uint32_t cobble_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float cobble_bits_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Spots in the order of their cells, so that each row of cells is one run of them. */
typedef struct cobble_lane_grid {
    const uint32_t *places, *ids, *extras; /* of the spots */
    cobble_spot_kind kind;
    const uint32_t *cells;   /* the index of each one's first spot */
    int32_t low[2], high[2]; /* the bounds of the spots, both included */
    float scale[2];          /* cells to a pixel */
    uint32_t stride;
    /* If not 0, the cells are too many to store, and their numbers are taken modulo this. */
    uint32_t fold;
    uint32_t count;
} cobble_lane_grid;

/* The column or row of a pixel. Rounding does no harm, as it keeps them in order. */
static inline uint32_t cobble_grid_line(const cobble_lane_grid *grid, int axis, int32_t pixel) {
    return (uint32_t)(int32_t)((float)(pixel - grid->low[axis]) * grid->scale[axis]);
}

static inline uint32_t cobble_grid_cell(const cobble_lane_grid *grid, uint32_t column,
                                        uint32_t row) {
    if (COBBLE_RARELY(grid->fold))
        return (uint32_t)(((uint64_t)row * grid->stride + column) % grid->fold);
    return row * grid->stride + column;
}

/* A grid with more spots is unlikely to stay in a core's own cache, and is fetched ahead. */
#define COBBLE_SPOTS_THAT_STAY_CACHED 20000

#define COBBLE_MOST_PROBES 128

/* Memory that will be wanted after a scan, which fetches one step of it with each probe. */
typedef struct cobble_errand {
    uintptr_t from, step;
} cobble_errand;

/* For an address that may be outside any object. */
COBBLE_INLINE void cobble_fetch(uintptr_t address) {
    COBBLE_PREFETCH((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
}

COBBLE_INLINE void cobble_fetch_all(const void *from, size_t size) {
    const size_t cache_line = 64;
    for (size_t at = 0; at < size; at += cache_line)
        COBBLE_PREFETCH((const char *)from + at);
}

#define COBBLE_ERRANDS 3

/* Circles to search a grid for. Those up to the next multiple of COBBLE_LANES must be valid too. */
typedef struct cobble_probes {
    int32_t at[2][COBBLE_MOST_PROBES];
    int32_t span[COBBLE_MOST_PROBES]; /* no spot inside is farther along an axis */
    /* For discs this is the radius, as the bits of a float. */
    const int32_t *limit;    /* a spot is inside if its squared distance is less */
    const uint32_t *skipped; /* an id to leave out */
    /* The scan sets it if it took in a disc that was too near the edge for floats to tell. */
    bool doubtful[COBBLE_MOST_PROBES];
    uint32_t count;
    cobble_errand errands[COBBLE_ERRANDS];
} cobble_probes;

/* Some lanes of spots, and which of them were inside a probe. */
typedef struct cobble_catch {
    uint32_t first, mask;
} cobble_catch;

/* List i runs from ids + at[i] to ids + at[i + 1]. Both can be read in whole sets of lanes. */
typedef struct cobble_id_lists {
    const uint32_t *ids, *at;
} cobble_id_lists;

typedef struct cobble_picked_lists {
    uint32_t lists[COBBLE_MOST_PROBES + COBBLE_LANES];
    size_t count;
} cobble_picked_lists;

typedef struct cobble_differences {
    /* For each list, masks over its ids before, and now: those that are not in the other. */
    uint64_t lost[COBBLE_MOST_PROBES], gained[COBBLE_MOST_PROBES];
    cobble_picked_lists changed; /* only these have masks */
} cobble_differences;

#define COBBLE_LONGEST_COMPARED 48
/* What is gained, if either list is longer. */
#define COBBLE_UNCOMPARED UINT64_MAX

typedef struct cobble_lane_loops {
    /*
     * Catches the spots inside each probe, in the grid's order. Probe i has ends[i + 1] - ends[i]
     * of them, given ends[0]. Returns how many catches that took, or SIZE_MAX if they lack room.
     */
    size_t (*scan)(const cobble_lane_grid *grid, cobble_probes *probes, cobble_catch *catches,
                   size_t room, uint32_t *ends);
    /* Writes the values of the spots that were caught, one after another. */
    void (*haul)(const uint32_t *values, const cobble_catch *catches, size_t count, uint32_t *out);
    void (*compare)(cobble_id_lists before, cobble_id_lists now, uint32_t count,
                    cobble_differences *differences);
} cobble_lane_loops;

cobble_instruction_set cobble_fastest_instruction_set(void);
/* Gives NULLs for COBBLE_FASTEST, and for a set that this build or this processor lacks. */
cobble_lane_loops cobble_lane_loops_for(cobble_instruction_set set);

/* Each instruction set supplies four operations on COBBLE_LANES lanes. A mask has a bit a lane. */

typedef struct cobble_lane_circle {
    uint32_t centre;
    int32_t limit;
    uint32_t skipped;
} cobble_lane_circle;

/* The mask of the spots that are inside the circle, and not skipped. */
typedef uint32_t cobble_lanes_inside(const uint32_t *places, const uint32_t *ids,
                                     cobble_lane_circle circle);
/* Writes the ids that the mask picks. */
typedef void cobble_lanes_pack(const uint32_t *ids, uint32_t mask, uint32_t *out);
/* The mask of the lanes in which a and b are equal. */
typedef uint32_t cobble_lanes_equal(const uint32_t *a, const uint32_t *b);
/* The mask of the lanes that hold the id. */
typedef uint32_t cobble_lanes_find(const uint32_t *ids, uint32_t id);

/* Of a mask. For a processor that can count bits, compilers turn this into that instruction. */
static inline uint32_t cobble_count_bits(uint32_t mask) {
    mask -= mask >> 1 & 0x55555555U;
    mask = (mask & 0x33333333U) + (mask >> 2 & 0x33333333U);
    return ((mask + (mask >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

#endif
