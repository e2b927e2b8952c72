/* The two inner loops of a step, compiled once for each instruction set. */
#ifndef COBBLE_CORE_LANES_H
#define COBBLE_CORE_LANES_H

#include "bits.h"
#include "cobble/world.h"

#ifdef __GNUC__
#define COBBLE_UNROLLED _Pragma("GCC unroll 16")
#define COBBLE_PREFETCH(address) __builtin_prefetch(address)
#else
#define COBBLE_UNROLLED
#define COBBLE_PREFETCH(address) ((void)(address))
#endif

/* Lists are read and written this many items at a time, so each needs as many to spare. */
#define COBBLE_LANES 16

/* Lanes see coordinates modulo 2^16, so they measure exactly up to this far along an axis. */
#define COBBLE_LANE_RANGE 32767

static inline uint32_t cobble_lane_place(int32_t x, int32_t y) {
    return ((uint32_t)x & 0xFFFF) | (uint32_t)y << 16;
}

typedef struct cobble_spot {
    uint32_t place, id;
} cobble_spot;

/* A circle, and the rectangle of grid cells to search for the spots inside it. */
typedef struct cobble_probe {
    const cobble_spot *spots;
    const uint32_t *cell; /* the top left one; each holds the index of its first spot */
    uint32_t columns, rows, stride;
    uint32_t centre;
    int32_t limit;    /* a spot is inside if its squared distance is less */
    uint32_t skipped; /* an id to leave out */
} cobble_probe;

/* How many ids are in only one of two lists. */
typedef struct cobble_difference {
    uint32_t gained, lost;
} cobble_difference;

typedef struct cobble_lane_loops {
    /*
     * Appends the ids inside probe i at found + ends[i], and sets ends[i + 1]. Returns how many
     * probes it finished before `room` ran out. The order of ids varies between instruction sets.
     */
    size_t (*scan)(const cobble_probe *probes, size_t count, uint32_t *found, size_t room,
                   uint32_t *ends);
    /*
     * For lists of at most COBBLE_LANES ids: writes to `changes` the ids that are only in `now`,
     * joined with gained_tag, and then those only in `before`, joined with lost_tag.
     */
    cobble_difference (*compare)(const uint32_t *before, uint32_t before_count, const uint32_t *now,
                                 uint32_t now_count, uint32_t gained_tag, uint32_t lost_tag,
                                 uint32_t *changes);
} cobble_lane_loops;

cobble_instruction_set cobble_fastest_instruction_set(void);
/* Gives NULLs for COBBLE_FASTEST, and for a set that this build or this processor lacks. */
cobble_lane_loops cobble_lane_loops_for(cobble_instruction_set set);

/*
 * Each instruction set supplies these three operations on COBBLE_LANES lanes, of which only the
 * first `count` matter. A mask has one bit a lane.
 */

/* Writes the ids of the spots inside the probe's circle, and returns how many. */
typedef uint32_t cobble_lanes_sift(const cobble_spot *spots, uint32_t count,
                                   const cobble_probe *probe, uint32_t *ids);
/* The mask of the ids in a that are also in b, and above it the mask of those in b also in a. */
typedef uint32_t cobble_lanes_match(const uint32_t *a, uint32_t a_count, const uint32_t *b,
                                    uint32_t b_count);
/* Writes the ids that the mask picks, joined with the tag, and returns how many. */
typedef uint32_t cobble_lanes_pick(const uint32_t *ids, uint32_t mask, uint32_t tag, uint32_t *out);

#endif
