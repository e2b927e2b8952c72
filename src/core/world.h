/* The world's insides, and the checks that every public call starts with. */
#ifndef COBBLE_CORE_WORLD_H
#define COBBLE_CORE_WORLD_H

#include "bodies.h"
#include "cobble/cobble.h"
#include "index.h"
#include "names.h"
#include "sensing.h"
#include "sort.h"
#include "tiles.h"

typedef COBBLE_ARRAY(cobble_hit) cobble_hit_array;

/* Things as they were found, and then in the order that the caller sees. */
typedef struct cobble_findings {
    cobble_keyed_array order;
    cobble_hit_array found, sorted;
} cobble_findings;

struct cobble_world {
    /* cobble_body_move, in the form that suits the tiles and the processor. */
    cobble_status (*move)(cobble_world *world, cobble_body body, double dx, double dy,
                          cobble_move *result);
    int busy; /* inside a filter or a pen */
    cobble_bodies bodies;
    cobble_planes planes;
    cobble_world_def def;
    cobble_tiles tiles;
    cobble_names names;
    cobble_sensing *sensing;
    struct cobble_pushing *pushing;
    cobble_snapshot *snapshots;
    uint64_t revisions;
    /* A filter may query in the middle of a move, so the two keep their results apart. */
    cobble_findings queried, passed;
    COBBLE_ARRAY(uint64_t) passed_times;
    COBBLE_ARRAY(cobble_body) listed;
    cobble_index index;
    cobble_error error;
};

/* Returns from the calling function if the call fails. */
#define COBBLE_TRY(call)                                                                           \
    do {                                                                                           \
        cobble_status tried = (call);                                                              \
        if (COBBLE_RARELY(tried != COBBLE_OK))                                                     \
            return tried;                                                                          \
    } while (0)

/* Sets the world's message and returns the status. */
COBBLE_PRINTF(3)
cobble_status cobble_fail(cobble_world *world, cobble_status status, const char *format, ...);

/* If the status is a failure, adds to its message which entry of a batch was at fault. */
cobble_status cobble_name_entry(cobble_world *world, size_t entry, cobble_status status);

static inline cobble_status cobble_out_of_memory(cobble_world *world) {
    cobble_fail(world, COBBLE_NO_MEMORY, "out of memory");
    return COBBLE_NO_MEMORY;
}

static inline cobble_status cobble_check_idle(cobble_world *world) {
    if (world->busy)
        return cobble_fail(world, COBBLE_BUSY, "the world cannot change inside a filter or a pen");
    return COBBLE_OK;
}

static inline cobble_status cobble_check_body(cobble_world *world, cobble_body body) {
    if (!cobble_bodies_hold(&world->bodies, body))
        return cobble_fail(world, COBBLE_STALE_HANDLE, "the body was removed, or never existed");
    return COBBLE_OK;
}

/* For a call that changes the body. */
static inline cobble_status cobble_check_change(cobble_world *world, cobble_body body) {
    COBBLE_TRY(cobble_check_idle(world));
    return cobble_check_body(world, body);
}

cobble_status cobble_fail_range(cobble_world *world, const char *what, double value, int32_t low,
                                int32_t high);

/* Fails for NaN too. The message names the value as `what`. */
static inline cobble_status cobble_check_range(cobble_world *world, const char *what, double value,
                                               int32_t low, int32_t high) {
    return value >= low && value <= high ? COBBLE_OK
                                         : cobble_fail_range(world, what, value, low, high);
}

static inline cobble_status cobble_check_point(cobble_world *world, double x, double y) {
    COBBLE_TRY(cobble_check_range(world, "x", x, -COBBLE_MAX_COORDINATE, COBBLE_MAX_COORDINATE));
    return cobble_check_range(world, "y", y, -COBBLE_MAX_COORDINATE, COBBLE_MAX_COORDINATE);
}

static inline cobble_status cobble_check_size(cobble_world *world, int32_t width, int32_t height,
                                              int32_t least, int32_t most) {
    COBBLE_TRY(cobble_check_range(world, "width", width, least, most));
    return cobble_check_range(world, "height", height, least, most);
}

static inline cobble_status cobble_check_amounts(cobble_world *world, double dx, double dy) {
    COBBLE_TRY(cobble_check_range(world, "dx", dx, -COBBLE_MAX_DISTANCE, COBBLE_MAX_DISTANCE));
    return cobble_check_range(world, "dy", dy, -COBBLE_MAX_DISTANCE, COBBLE_MAX_DISTANCE);
}

static inline cobble_status cobble_check_given(cobble_world *world, const void *pointer,
                                               const char *what) {
    if (pointer)
        return COBBLE_OK;
    cobble_fail(world, COBBLE_BAD_ARGUMENT, "%s is NULL", what);
    return COBBLE_BAD_ARGUMENT;
}

/* COBBLE_NO_SIDE passes. */
cobble_status cobble_check_side(cobble_world *world, cobble_side side, const char *what);

static inline cobble_status cobble_check_move(cobble_world *world, cobble_body body, double dx,
                                              double dy) {
    COBBLE_TRY(cobble_check_change(world, body));
    return cobble_check_amounts(world, dx, dy);
}

/* Call after a body's position changes. */
static inline void cobble_index_follow(cobble_world *world, uint32_t slot) {
    if (cobble_index_covers(&world->index, world->bodies.traits[slot].layer))
        cobble_index_update(world, slot);
}

/* Sets world->move. */
void cobble_choose_move(cobble_world *world);
void cobble_pushing_destroy(cobble_world *world);

#endif
