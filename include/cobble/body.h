/** Bodies: creating, reading and changing them. */
#ifndef COBBLE_BODY_H
#define COBBLE_BODY_H

#include "cobble/base.h"

/** What a body is and how it moves. All of it can be changed later. */
typedef struct cobble_body_settings {
    cobble_type type;
    cobble_layers layer;      /**< One layer. Default: none, so that it blocks nothing. */
    cobble_layers blocked_by; /**< Default COBBLE_SOLID. */
    cobble_side one_way;      /**< The only face of it that blocks others. */
    int32_t climb;            /**< The highest ledge or slope step that an X move takes. */
    int32_t snap;             /**< How far down an X move follows the floor. */
    int32_t nudge;            /**< How far a move slips sideways to pass a corner. */
    bool top_down;            /**< Nudges on both axes; climb and snap do not apply. */
    void *user_data;          /**< The game's own. Snapshots keep it, and hashes leave it out. */
} cobble_body_settings;

typedef struct cobble_body_def {
    int32_t x, y;
    int32_t width, height; /**< Both 0 for no collider. */
    cobble_point offset;   /**< From the position to the collider's top-left corner. */
    /** width by height bytes, row by row, copied. For sensing and queries; the box blocks. */
    const uint8_t *mask;
    cobble_body_settings settings;
} cobble_body_def;

typedef struct cobble_body_state {
    int32_t x, y;
    int32_t width, height;
    cobble_point offset;
    cobble_vector remainder; /**< The fraction of a pixel that it has yet to move. */
    cobble_point motion;     /**< How far its last move, push or ride took it; 0 once placed. */
    bool has_mask;
    cobble_body_settings settings; /**< COBBLE_NO_LAYER stands for none, in both sets. */
} cobble_body_state;

/** The world owns the items. They last until its next call that gives a list of this kind. */
typedef struct cobble_body_list {
    const cobble_body *items;
    size_t count;
} cobble_body_list;

/** The body is placed where asked, even inside a wall. */
COBBLE_API cobble_status cobble_body_add(cobble_world *world, const cobble_body_def *def,
                                         cobble_body *body);

/** Also removes its sensors. */
COBBLE_API cobble_status cobble_body_remove(cobble_world *world, cobble_body body);

COBBLE_API bool cobble_body_alive(const cobble_world *world, cobble_body body);

COBBLE_API cobble_status cobble_body_get(cobble_world *world, cobble_body body,
                                         cobble_body_state *state);

COBBLE_API cobble_status cobble_body_get_position(cobble_world *world, cobble_body body,
                                                  cobble_point *position);

/** Places it directly: rounded down, with no collision and no riders, and remainders cleared. */
COBBLE_API cobble_status cobble_body_set_position(cobble_world *world, cobble_body body, double x,
                                                  double y);

COBBLE_API cobble_status cobble_body_configure(cobble_world *world, cobble_body body,
                                               const cobble_body_settings *settings);

/** As in cobble_body_def. NULL removes the mask. */
COBBLE_API cobble_status cobble_body_set_mask(cobble_world *world, cobble_body body,
                                              const uint8_t *mask);

/** Writes the collider's width by height pixels as 1 and 0. Without a mask, all are 1. */
COBBLE_API cobble_status cobble_body_get_mask(cobble_world *world, cobble_body body, uint8_t *mask);

/** Each part is above -1 and below 1. Zeroes clear the remainders. */
COBBLE_API cobble_status cobble_body_set_remainder(cobble_world *world, cobble_body body, double x,
                                                   double y);

/**
 * The collider's x and y are its offset. If a pixel that it would newly cover is a blocker's,
 * *fits is false and nothing changes. A new size removes the mask.
 */
COBBLE_API cobble_status cobble_body_set_collider(cobble_world *world, cobble_body body,
                                                  cobble_box collider, bool *fits);

/**
 * Places the body at the nearest position, at most max_distance (0 to 1,024) away, where it
 * overlaps no two-way blocker. Ties go to the highest, then the leftmost. *is_free says whether
 * there was one; a body that is free already stays as it is.
 */
COBBLE_API cobble_status cobble_body_unstick(cobble_world *world, cobble_body body,
                                             int32_t max_distance, bool *is_free);

/** Every body, oldest first. */
COBBLE_API cobble_status cobble_world_bodies(cobble_world *world, cobble_body_list *bodies);

#endif
