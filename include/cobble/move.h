/** Moving bodies and casting rays. docs/movement.md has the rules. Any result may be NULL. */
#ifndef COBBLE_MOVE_H
#define COBBLE_MOVE_H

#include "cobble/body.h"

typedef enum cobble_hit_kind {
    COBBLE_HIT_NOTHING,
    COBBLE_HIT_TILE,
    COBBLE_HIT_BODY,
    COBBLE_HIT_EDGE /**< The outside of a walled map, or the limit of coordinates. */
} cobble_hit_kind;

/** A tile or a body that was met. Fields that do not apply are zero. */
typedef struct cobble_hit {
    cobble_hit_kind kind;
    cobble_point pixel;  /**< A pixel of it that was met. */
    cobble_point normal; /**< Against the step that met it; 0, 0 if there was no step. */
    int32_t column, row, tile;
    cobble_body body;
    cobble_layers layer;
    cobble_side one_way;
} cobble_hit;

/** The world owns the items. They last until its next call that gives a list of this kind. */
typedef struct cobble_hit_list {
    const cobble_hit *items;
    size_t count;
} cobble_hit_list;

typedef struct cobble_move {
    int32_t x, y;
    bool hit_x, hit_y;
} cobble_move;

/** All of X, then all of Y. Fractions go to the body's remainders. Allocates nothing. */
COBBLE_API cobble_status cobble_body_move(cobble_world *world, cobble_body body, double dx,
                                          double dy, cobble_move *result);

/** The same as moving each in order, but one bad entry moves none. */
COBBLE_API cobble_status cobble_body_move_many(cobble_world *world, const cobble_body *bodies,
                                               const cobble_vector *amounts, size_t count,
                                               cobble_move *results);

/** Follows the straight path with plain steps, and stops at the first refusal. */
COBBLE_API cobble_status cobble_body_move_straight(cobble_world *world, cobble_body body, double dx,
                                                   double dy, cobble_move *result);

typedef enum cobble_verdict { COBBLE_BLOCK, COBBLE_PASS, COBBLE_CANCEL } cobble_verdict;

typedef struct cobble_move_options {
    bool straight; /**< Move as cobble_body_move_straight does. */
    /**
     * Asked about each tile or body that could refuse a step, perhaps more than once, so it
     * must answer alike each time. The pixel and normal are not set. It may read the world;
     * changes return COBBLE_BUSY. COBBLE_CANCEL fails the move with COBBLE_CANCELLED.
     */
    cobble_verdict (*filter)(void *context, const cobble_hit *blocker);
    void *context;
    /** Lists what the move passes through on these layers. Default: no list. */
    cobble_layers passed;
} cobble_move_options;

typedef struct cobble_move_report {
    cobble_move move;
    cobble_hit hit_x, hit_y; /**< What stopped each axis. */
    /**
     * Each tile and body whose pixels the collider newly covered, once, earliest first. In one
     * step, tiles come by row, column and id, and then bodies, oldest first. A body with no
     * collider counts by its position.
     */
    cobble_hit_list passed;
} cobble_move_report;

/** A move that also says what it met. The options may be NULL. */
COBBLE_API cobble_status cobble_body_move_with(cobble_world *world, cobble_body body, double dx,
                                               double dy, const cobble_move_options *options,
                                               cobble_move_report *report);

/**
 * Would the collider overlap a blocker at that offset? Tests the destination only. Fractions
 * round away from zero. Layers default to the body's blocked_by.
 */
COBBLE_API cobble_status cobble_body_collide(cobble_world *world, cobble_body body, double dx,
                                             double dy, cobble_layers layers, bool *collides);

/** Would a step down be refused? */
COBBLE_API cobble_status cobble_body_on_floor(cobble_world *world, cobble_body body,
                                              bool *on_floor);

typedef struct cobble_contact {
    cobble_hit hit;
    /** Of the surface there: dy/dx above or below, dx/dy at a side. Ground rising to the right
     *  is negative. */
    double slope;
    cobble_point motion; /**< The last motion of the body that was hit. */
} cobble_contact;

/**
 * What would refuse a step toward that side. Of several: an edge, else the tile whose cell is
 * nearest the middle of that side (the first by row, column and id on a tie), else the oldest
 * body. Hits after a move are chosen in the same way.
 */
COBBLE_API cobble_status cobble_body_contact(cobble_world *world, cobble_body body,
                                             cobble_side side, cobble_contact *contact);

/** If only one-way blockers hold it up, goes down one pixel. */
COBBLE_API cobble_status cobble_body_drop(cobble_world *world, cobble_body body, bool *dropped);

/** Moves the whole way, pushing and carrying other bodies. The crushed come oldest first. */
COBBLE_API cobble_status cobble_body_push(cobble_world *world, cobble_body body, double dx,
                                          double dy, cobble_body_list *crushed);

/** Pushes and carries likewise, but obeys its own blockers and stops where the chain is stuck. */
COBBLE_API cobble_status cobble_body_shove(cobble_world *world, cobble_body body, double dx,
                                           double dy, cobble_move *result);

typedef struct cobble_ray {
    cobble_point from, to;
} cobble_ray;

typedef struct cobble_cast_options {
    cobble_layers layers; /**< Default COBBLE_SOLID. */
    cobble_body ignore;   /**< May be none or stale. */
} cobble_cast_options;

/**
 * A 1 by 1 collider on the straight path. Starting inside a two-way blocker hits there, with
 * normal 0, 0. The options may be NULL.
 */
COBBLE_API cobble_status cobble_world_raycast(cobble_world *world, cobble_ray ray,
                                              const cobble_cast_options *options, cobble_hit *hit);

/** The same as casting each in order. One bad ray casts none. */
COBBLE_API cobble_status cobble_world_raycast_many(cobble_world *world, const cobble_ray *rays,
                                                   size_t count, const cobble_cast_options *options,
                                                   cobble_hit *hits);

/** Where cobble_body_move_straight would take such a box, and what it would hit. Moves nothing. */
COBBLE_API cobble_status cobble_world_boxcast(cobble_world *world, cobble_box box, cobble_point to,
                                              const cobble_cast_options *options,
                                              cobble_point *reached, cobble_hit *hit);

#endif
