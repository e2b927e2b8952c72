/** Values, limits and errors that every part of Cobble shares. */
#ifndef COBBLE_BASE_H
#define COBBLE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COBBLE_VERSION "0.1.0"

#ifdef __cplusplus
#define COBBLE_LINKAGE extern "C"
#else
#define COBBLE_LINKAGE extern
#endif

#if defined(COBBLE_EXPORTS) && defined(_WIN32)
#define COBBLE_API COBBLE_LINKAGE __declspec(dllexport)
#elif defined(COBBLE_EXPORTS) && defined(__GNUC__)
#define COBBLE_API COBBLE_LINKAGE __attribute__((visibility("default")))
#else
#define COBBLE_API COBBLE_LINKAGE
#endif

/* Past a limit a call returns COBBLE_LIMIT and changes nothing. */
#define COBBLE_MAX_COORDINATE (1 << 28) /**< Either sign. Also sizes, offsets and radii. */
#define COBBLE_MAX_DISTANCE (1 << 29)   /**< One move along one axis: from edge to edge. */
#define COBBLE_MAX_CELLS (1 << 28)
#define COBBLE_MAX_TILE_SIDE 1024
#define COBBLE_MAX_BODIES 4000000
#define COBBLE_MAX_SENSORS 4000000
#define COBBLE_MAX_TYPES 65535
#define COBBLE_MAX_TILE_ID 65535
#define COBBLE_MAX_LAYERS 32
#define COBBLE_MAX_DETOUR 128 /**< climb, snap and nudge. */

/** A call that does not return COBBLE_OK has changed nothing. */
typedef enum cobble_status {
    COBBLE_OK,
    COBBLE_BAD_ARGUMENT,
    COBBLE_STALE_HANDLE, /**< The body or sensor was removed, or never existed. */
    COBBLE_LIMIT,
    COBBLE_NO_MEMORY,
    COBBLE_BUSY,      /**< Not allowed from inside a filter, a pen or a hook. */
    COBBLE_CANCELLED, /**< A callback asked to stop. */
    COBBLE_BAD_FILE
} cobble_status;

/** Why a call that has no world failed. It may always be NULL. */
typedef struct cobble_error {
    char message[1024];
} cobble_error;

/**
 * Works like lua_Alloc: a new_size of 0 frees, and NULL for any other size means out of memory.
 * Blocks are aligned as malloc's are. All zeroes means realloc and free.
 */
typedef struct cobble_allocator {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} cobble_allocator;

/** Whole pixels, x to the right and y down. */
typedef struct cobble_point {
    int32_t x, y;
} cobble_point;

/** An amount in pixels, which may be fractional. */
typedef struct cobble_vector {
    double x, y;
} cobble_vector;

/** Covers [x, x + width) by [y, y + height), so boxes that touch do not overlap. */
typedef struct cobble_box {
    int32_t x, y, width, height;
} cobble_box;

typedef enum cobble_side {
    COBBLE_NO_SIDE,
    COBBLE_LEFT,
    COBBLE_RIGHT,
    COBBLE_TOP,
    COBBLE_BOTTOM
} cobble_side;

/** A set of layers, joined with |. Zero asks for the default, which each use names. */
typedef uint64_t cobble_layers;
#define COBBLE_SOLID ((cobble_layers)1)
/** As blockers: nothing blocks. In a query: the bodies that are on no layer. */
#define COBBLE_NO_LAYER ((cobble_layers)1 << COBBLE_MAX_LAYERS)
#define COBBLE_ALL_LAYERS (COBBLE_NO_LAYER | (COBBLE_NO_LAYER - 1))
/** What cobble_layer_find gives for a name that is not defined. Every call refuses it. */
#define COBBLE_UNKNOWN_LAYER (COBBLE_NO_LAYER << 1)

/** From cobble_type_define, counting from 1. Zero means none. */
typedef uint16_t cobble_type;

/** One thread uses a world at a time. Worlds share nothing. */
typedef struct cobble_world cobble_world;

/** A handle that goes stale safely. All zeroes means none. The index is a small, reused slot. */
typedef struct cobble_body {
    uint32_t index, generation;
} cobble_body;

/** The version of the library that is linked, which may differ from COBBLE_VERSION. */
COBBLE_API const char *cobble_version(void);

#endif
