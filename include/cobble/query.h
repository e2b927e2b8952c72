/** Finding the bodies and tiles in an area. A query sees a move at once. */
#ifndef COBBLE_QUERY_H
#define COBBLE_QUERY_H

#include "cobble/move.h"

typedef enum cobble_area_kind {
    COBBLE_AREA_POINT,  /**< The pixel at x, y. */
    COBBLE_AREA_BOX,    /**< x, y, width and height. */
    COBBLE_AREA_CIRCLE, /**< The pixels closer than radius to x, y. */
    /** The straight path from x, y to `to`, and the pixels closer than radius to that line. */
    COBBLE_AREA_SEGMENT
} cobble_area_kind;

typedef struct cobble_area {
    cobble_area_kind kind;
    int32_t x, y;
    int32_t width, height;
    cobble_point to;
    double radius;
} cobble_area;

/** NULL or all zeroes finds everything. */
typedef struct cobble_query_options {
    cobble_layers layers; /**< Default COBBLE_ALL_LAYERS. */
    /** Bodies of any of these types or their descendants. Default: any body. */
    const cobble_type *types;
    size_t type_count;
    bool use_masks;     /**< Test a body's mask, if it has one, and not its box. */
    cobble_body ignore; /**< May be none or stale. */
} cobble_query_options;

/** The bodies with a pixel in the area, oldest first. With no collider, that is the position. */
COBBLE_API cobble_status cobble_query_bodies(cobble_world *world, const cobble_area *area,
                                             const cobble_query_options *options,
                                             cobble_body_list *bodies);

/** The tiles with a pixel in the area, by row, column and id. Pixels and normals are not set. */
COBBLE_API cobble_status cobble_query_tiles(cobble_world *world, const cobble_area *area,
                                            const cobble_query_options *options,
                                            cobble_hit_list *tiles);

/**
 * The body with the pixel nearest the point, if closer than the radius, which may be INFINITY.
 * The oldest wins a tie. With no such body, *body is all zeroes. The distance may be NULL.
 */
COBBLE_API cobble_status cobble_query_nearest(cobble_world *world, cobble_point point,
                                              double radius, const cobble_query_options *options,
                                              cobble_body *body, double *distance);

#endif
