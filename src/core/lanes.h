/* The two inner loops of a step, compiled once for each instruction set. */
#ifndef COBBLE_CORE_LANES_H
#define COBBLE_CORE_LANES_H

#include "bits.h"
#include "cobble/world.h"

/* Lists are read and written this many items at a time, so each needs some to spare. */
#define COBBLE_LANES 16
#define COBBLE_SPARE_LANES (COBBLE_LONGEST_COMPARED + 1)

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

/* Circles to search a grid for. Those up to the next multiple of COBBLE_LANES must be valid too. */
typedef struct cobble_probes {
    int32_t at[2][COBBLE_MOST_PROBES];
    int32_t span[COBBLE_MOST_PROBES]; /* no spot inside is farther along an axis */
    /* For discs this is the radius, as the bits of a float. */
    int32_t limit[COBBLE_MOST_PROBES];    /* a spot is inside if its squared distance is less */
    uint32_t skipped[COBBLE_MOST_PROBES]; /* an id to leave out */
    /* The scan sets it if it took in a disc that was too near the edge for floats to tell. */
    bool doubtful[COBBLE_MOST_PROBES];
    uint32_t count;
} cobble_probes;

/* List i runs from ids + at[i] to ids + at[i + 1]. */
typedef struct cobble_id_lists {
    const uint32_t *ids, *at;
} cobble_id_lists;

/* Masks over the ids of one list before, and now: those that are not in the other. */
typedef struct cobble_difference {
    uint64_t lost, gained;
    uint32_t list;
} cobble_difference;

#define COBBLE_LONGEST_COMPARED 48
/* What is gained, if either list is longer. */
#define COBBLE_UNCOMPARED UINT64_MAX

typedef struct cobble_lane_loops {
    /*
     * Writes the ids inside probe i from found + ends[i] to found + ends[i + 1], in the grid's
     * order, given ends[0]. Returns where the last ends. If that leaves no lanes to spare in
     * `room`, the ids are not to be used.
     */
    size_t (*scan)(const cobble_lane_grid *grid, cobble_probes *probes, uint32_t *found,
                   size_t room, uint32_t *ends);
    /* Writes a difference for each of the lists that may have changed, and returns how many. */
    size_t (*compare)(cobble_id_lists before, cobble_id_lists now, uint32_t count,
                      cobble_difference *differences);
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
