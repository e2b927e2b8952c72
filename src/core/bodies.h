/* How bodies are stored: parallel arrays, by slot. */
#ifndef COBBLE_CORE_BODIES_H
#define COBBLE_CORE_BODIES_H

#include "cobble/body.h"
#include "memory.h"
#include "quad.h"
#include "shape.h"

#define COBBLE_NO_SLOT UINT32_MAX
/* The layer number of a body that is on none. */
#define COBBLE_UNLAYERED COBBLE_MAX_LAYERS
/* Remainders count in parts of a pixel. */
#define COBBLE_SUBPIXELS 65536

/* Up to this many pixels, a move is more likely than not to stay clear of all tiles. */
enum { COBBLE_LONGEST_DRIFT = 7 };

/* What moves change. */
typedef struct cobble_body_motion {
    int32_t remainder[2];
    int32_t last[2];
} cobble_body_motion;

enum {
    COBBLE_TOP_DOWN = 1,
    /* What follows is worked out from the other traits, to pick a move's fast path. A removed body
       has none. */
    COBBLE_HAS_DETOURS = 2,    /* it climbs, snaps or nudges */
    COBBLE_FOLLOWS_GROUND = 4, /* X moves may climb or snap even where no step is refused */
    COBBLE_LOOSE = 8,          /* it has no detours, and is on no layer */
    COBBLE_MAY_GLIDE = 16,     /* as tall as it climbs, and on the map far from the limit */
    COBBLE_SMALL = 32,         /* it spans two lines of cells at most */
    COBBLE_MAY_DRIFT = 64,     /* it may glide, and a drift's area fits in a patch */
    COBBLE_DRIFTS_FIRST = 128  /* it may drift, and does not follow the ground */
};

/* What moves and sensors read. */
typedef struct cobble_body_traits {
    int32_t offset[2];
    int32_t size[2];     /* both 0 without a collider */
    uint32_t generation; /* odd while the body is alive */
    uint32_t blocked_by;
    uint8_t climb, snap, nudge;
    uint8_t flags;
    uint8_t layer;
    uint8_t one_way;
    cobble_type type;
} cobble_body_traits;

typedef struct cobble_body_extras {
    uint64_t birth; /* lower is older; in a free slot, the next free slot */
    cobble_shape *mask;
    void *user_data;
} cobble_body_extras;

typedef struct cobble_bodies {
    cobble_point *positions;
    cobble_body_motion *motions;
    cobble_body_traits *traits;
    cobble_body_extras *extras;
    uint32_t slots, capacity; /* slots counts the free ones too */
    uint32_t first_free;
    uint32_t masked;  /* how many have a mask */
    uint32_t layered; /* how many are on a layer */
    uint64_t births;
    /* Names the present contents of traits and extras. No two contents ever share a revision. */
    uint64_t revision;
} cobble_bodies;

static inline bool cobble_bodies_hold(const cobble_bodies *bodies, cobble_body body) {
    return body.index < bodies->slots && (body.generation & 1) &&
           bodies->traits[body.index].generation == body.generation;
}

static inline bool cobble_slot_alive(const cobble_bodies *bodies, uint32_t slot) {
    return bodies->traits[slot].generation & 1;
}

static inline cobble_body cobble_slot_handle(const cobble_bodies *bodies, uint32_t slot) {
    return (cobble_body){slot, bodies->traits[slot].generation};
}

/* Empty for a body without a collider. */
static inline cobble_rect cobble_slot_collider(const cobble_bodies *bodies, uint32_t slot) {
    const cobble_body_traits *traits = &bodies->traits[slot];
    cobble_point at = bodies->positions[slot];
    return cobble_rect_of(at.x + traits->offset[0], at.y + traits->offset[1], traits->size[0],
                          traits->size[1]);
}

#ifdef COBBLE_HAS_QUADS
/* The same, in one vector. */
COBBLE_INLINE cobble_quad cobble_collider_quad(const cobble_bodies *bodies, size_t slot) {
    const cobble_body_traits *traits = &bodies->traits[slot];
    return cobble_load_twice(traits->offset) + (cobble_load_quad(traits) & QUAD_IS_HIGH) +
           cobble_load_twice(&bodies->positions[slot]);
}
#endif

/* The collider, or else the pixel at the body's position. */
static inline cobble_rect cobble_slot_pixels(const cobble_bodies *bodies, uint32_t slot) {
    cobble_point at = bodies->positions[slot];
    return bodies->traits[slot].size[0] ? cobble_slot_collider(bodies, slot)
                                        : cobble_rect_of(at.x, at.y, 1, 1);
}

/* Makes room for so many slots. False if out of memory. */
bool cobble_bodies_reserve(cobble_world *world, cobble_bodies *bodies, uint32_t slots);
/* There must be room. Masks gain no references. Equal revisions need only their moving parts. */
void cobble_bodies_copy(cobble_bodies *to, const cobble_bodies *from);
void cobble_bodies_release_masks(cobble_world *world, const cobble_bodies *bodies);
void cobble_bodies_destroy(cobble_world *world, cobble_bodies *bodies);

/* Places a body directly, which is not motion. */
void cobble_slot_place(cobble_world *world, uint32_t slot, cobble_point position);
/* The box's x and y are the offset. */
cobble_status cobble_check_collider(cobble_world *world, cobble_box collider);
/* False if out of memory. A new size removes the mask. */
bool cobble_slot_resize(cobble_world *world, uint32_t slot, cobble_box collider);

#endif
