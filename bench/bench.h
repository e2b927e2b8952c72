/**
 * The benchmark harness. A suite is one function in one file here, listed in harness/main.c.
 * Contenders live in contenders/, which is compiled with -O3 -march=native.
 */
#ifndef COBBLE_BENCH_H
#define COBBLE_BENCH_H

#include "cobble/cobble.h"

#define BENCH_COUNT(array) (sizeof(array) / sizeof *(array))

/* The suites. */
void bench_moves(void);
void bench_rays(void);
void bench_cliffs(void);
void bench_calls(void);
void bench_rollback(void);
void bench_maps(void);
void bench_sensors(void);
void bench_lua(void);
void bench_bit8(void);

/* Timing. */

/** Whether the command line asks for this workload: it gives no names, or one that starts it. */
bool bench_wanted(const char *workload);

typedef struct bench_contender {
    const char *name; /**< Cobble's are "cobble" and "cobble-batch". */
    void (*run)(void *context);
    void *context;
    void (*prepare)(void *context); /**< May be NULL. Not timed; comes before each run. */
    double units;                   /**< The work in one run, if it is not the race's. */
    int every;                      /**< A slow contender may run only every so many rounds. */
} bench_contender;

/**
 * After one round to warm up, runs the contenders in turn for that many rounds, and records the
 * median time of each for one unit of work. One run does `units` of them.
 */
void bench_race(const char *workload, double units, int rounds, const bench_contender *contenders,
                size_t count);

/** Adds a row that was timed some other way. Names are copied. */
void bench_record(const char *workload, const char *contender, double ns);

/** A monotonic clock, in nanoseconds. */
double bench_now(void);

/* Goals. One whose rows were not recorded is left out. */

/** `ours` should be at least that many times as fast as `theirs`. These make the chart. */
void bench_goal_faster(const char *workload, const char *ours, const char *theirs, double times);

/** The contender should cost at most that many times what it costs in the plain workload. */
void bench_goal_within(const char *workload, const char *contender, const char *plain,
                       double times);

/** Prints a figure that is not a row, such as memory. It is a goal if at_most is not negative. */
void bench_figure(const char *name, double value, const char *unit, double at_most);
#define BENCH_NO_GOAL (-1.0)

/** The recorded time of a row, or 0. */
double bench_time(const char *workload, const char *contender);

/* Failing. */

/** Prints the message and ends the run: for a contender that gives other answers, say. */
_Noreturn void bench_fail(const char *format, ...);

/** Fails unless the status is COBBLE_OK. */
void bench_check(const cobble_world *world, cobble_status status);

/** calloc that fails the run when memory runs out. */
void *bench_alloc(size_t count, size_t size);

/* Seeded inputs. */

/** The next number of the sequence, which may start from any state. */
uint32_t bench_random(uint64_t *state);

/** From low to high, both included. */
int32_t bench_between(uint64_t *state, int32_t low, int32_t high);

/** An allocator that keeps the bytes in use in *bytes. */
cobble_allocator bench_counting_allocator(size_t *bytes);

/** Square cells, one byte each, row by row: 0 is empty, and anything else is a tile id. */
typedef struct bench_map {
    int32_t columns, rows, tile;
    uint8_t *cells;
} bench_map;

enum { BENCH_TILE = 16, BENCH_SIDE = 256, BENCH_SOLID_PERCENT = 20 };

/** A solid border, and rectangles of 2-10 by 1-4 cells until that share is solid (id 1). */
bench_map bench_map_make(int32_t columns, int32_t rows, int32_t tile, int32_t solid_percent);

/** 256 by 256 cells of 16 pixels, 20% solid. */
bench_map bench_map_standard(void);
void bench_map_free(bench_map *map);

/** A world with that map: tile 1 is whole, 2 is a `/` slope and 3 a `\`. `bytes` may be NULL. */
cobble_world *bench_world_on(cobble_instruction_set set, const bench_map *map, size_t *bytes);

static inline cobble_world *bench_world(const bench_map *map, size_t *bytes) {
    return bench_world_on(COBBLE_FASTEST, map, bytes);
}

/** A contender's name for Cobble on that set, such as "cobble-avx2". */
const char *bench_set_name(cobble_instruction_set set);

/** Boxes that overlap neither the map nor one another. Velocities are multiples of 1/256. */
typedef struct bench_crowd {
    size_t count;
    cobble_point *positions;
    cobble_vector *velocities;
} bench_crowd;

enum { BENCH_CROWD = 10000, BENCH_WIDTH = 12, BENCH_HEIGHT = 14 };

/** Each part of a velocity is up to `speed` pixels a frame, either way. */
bench_crowd bench_crowd_make(const bench_map *map, size_t count, int32_t speed);
void bench_crowd_free(bench_crowd *crowd);

/** Adds the crowd to a world. The settings may be NULL. The caller frees the handles. */
cobble_body *bench_crowd_add(const bench_crowd *crowd, cobble_world *world,
                             const cobble_body_settings *settings);

#endif
