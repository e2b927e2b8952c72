/**
 * The rules of docs/movement.md as a walk over a bitmap, one pixel at a time. It shares no code
 * with the library and takes no short cuts. Copying a naive_world saves its state.
 */
#ifndef COBBLE_TEST_NAIVE_H
#define COBBLE_TEST_NAIVE_H

#include "cobble/cobble.h"

enum {
    NAIVE_KINDS = 16,
    NAIVE_CELLS = 20000,
    NAIVE_BODIES = 160,
    NAIVE_TYPES = 4,
    NAIVE_LIST = 8192,
    NAIVE_ONE = 65536
};

typedef struct naive_kind {
    int32_t id;
    cobble_layers layer;
    cobble_side one_way;
    uint8_t *pixels;
} naive_kind;

typedef struct naive_body {
    cobble_body handle;
    cobble_point at, offset, motion;
    int32_t width, height;
    cobble_point remainder; /**< In 65536ths. */
    uint32_t mask;          /**< The seed of its mask, or 0 for none. */
    cobble_body_settings settings;
} naive_body;

typedef struct naive_world {
    cobble_world_def def;
    naive_kind kinds[NAIVE_KINDS]; /**< By rising id. */
    int kind_count;
    uint16_t cells[NAIVE_CELLS];     /**< A bit for each kind. */
    naive_body bodies[NAIVE_BODIES]; /**< Oldest first. */
    int body_count;
    cobble_type parents[NAIVE_TYPES + 1];
} naive_world;

/** A hit whose pixel is left open: any pixel of the thing within `met` is right. */
typedef struct naive_hit {
    cobble_hit hit;
    cobble_box met;
} naive_hit;

typedef struct naive_hits {
    naive_hit items[NAIVE_LIST];
    size_t count;
} naive_hits;

typedef struct naive_bodies {
    cobble_body items[NAIVE_BODIES];
    size_t count;
} naive_bodies;

/** Something that takes steps. A trial move is made on a copy. */
typedef struct naive_walker {
    const naive_world *world;
    naive_body body;
    cobble_body ignore;
    bool two_way_only;
    const cobble_move_options *options; /**< May be NULL. */
    naive_hits *passed; /**< May be NULL. Only the first passed_count are its own. */
    size_t passed_count;
} naive_walker;

/* Pixels: naive_world.c. */

/** Takes the id of a new kind, which is higher than those before it. */
void naive_define(naive_world *world, int32_t id, const cobble_tile_def *def);
void naive_free(naive_world *world);
bool naive_mask_has(uint32_t seed, int32_t x, int32_t y);
bool naive_same_body(cobble_body a, cobble_body b);
bool naive_same_thing(const cobble_hit *a, const cobble_hit *b);
cobble_box naive_collider(const naive_body *body);

/** The collider, or the pixel at the position if there is none. */
cobble_box naive_extent(const naive_body *body);
cobble_box naive_intersect(cobble_box a, cobble_box b);
bool naive_boxes_overlap(cobble_box a, cobble_box b);
cobble_box naive_cell_box(const naive_world *world, int32_t column, int32_t row);

/** The pixels that a step would newly cover. */
cobble_box naive_strip(cobble_box box, cobble_point step);

/** Whether a one-way face refuses such a step. */
bool naive_enters(cobble_side face, cobble_point step);

/** Whether the tile, body or edge that the hit names has a pixel in the box. */
bool naive_overlaps(const naive_world *world, const cobble_hit *thing, cobble_box box);

/**
 * Lists what has a pixel in the box, on those layers: the edge, then tiles by row, column and id,
 * then bodies, oldest first. The list lasts until the next call.
 */
const naive_hits *naive_things_in(const naive_world *world, cobble_box box, cobble_layers layers);

/** The same, with the bodies that have no collider too. */
const naive_hits *naive_things_met(const naive_world *world, cobble_box box, cobble_layers layers);

/* Steps: naive_step.c. */

naive_walker naive_walker_for(const naive_world *world, const naive_body *body);

/** What would refuse that step. */
naive_hit naive_refusal(const naive_walker *walker, cobble_point step);
bool naive_step(naive_walker *walker, cobble_point step);
bool naive_on_floor(const naive_walker *walker);

/** The first blocker in the box that is one-way, or the first that is not. */
naive_hit naive_blocker_in(const naive_walker *walker, cobble_box box, bool one_way);

/** One X move or Y move, with its detours. The amounts are those of the whole call, in 65536ths. */
bool naive_advance(naive_walker *walker, cobble_point step, int64_t amount_x, int64_t amount_y);

/** The straight path. `done` counts the steps taken along each axis; a step of 0, 0 ends it. */
cobble_point naive_next_step(cobble_point delta, cobble_point *done);

/* Calls: naive_move.c. */

typedef struct naive_report {
    cobble_move move;
    naive_hit hit_x, hit_y;
} naive_report;

int64_t naive_amount(double pixels);

/** The step that an amount asks for. */
cobble_point naive_toward(bool along_x, int64_t amount);

/** Adds the amount to the remainder, and takes out the whole pixels. */
int32_t naive_take_whole(int32_t *remainder, int64_t amount);

naive_report naive_move(const naive_world *world, naive_body *body, cobble_vector amount,
                        const cobble_move_options *options, naive_hits *passed);
bool naive_collide(const naive_world *world, const naive_body *body, cobble_vector offset,
                   cobble_layers layers);
bool naive_drop(const naive_world *world, naive_body *body);
bool naive_set_collider(const naive_world *world, naive_body *body, cobble_box collider);
bool naive_unstick(const naive_world *world, naive_body *body, int32_t max_distance);
naive_hit naive_boxcast(const naive_world *world, cobble_box box, cobble_point to,
                        cobble_cast_options options, cobble_point *reached);
naive_hit naive_raycast(const naive_world *world, cobble_ray ray, cobble_cast_options options);

/* Pushing and carrying: naive_push.c. */

void naive_push(naive_world *world, naive_body *body, cobble_vector amount, naive_bodies *crushed);
cobble_move naive_shove(naive_world *world, naive_body *body, cobble_vector amount);

/* Queries: naive_query.c. Radii are multiples of a quarter, so that squares are exact. */

void naive_query_bodies(const naive_world *world, const cobble_area *area,
                        const cobble_query_options *options, naive_bodies *found);
void naive_query_tiles(const naive_world *world, const cobble_area *area,
                       const cobble_query_options *options, naive_hits *found);
cobble_body naive_query_nearest(const naive_world *world, cobble_point point, double radius,
                                const cobble_query_options *options, double *distance);

#endif
