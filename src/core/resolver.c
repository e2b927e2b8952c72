/* The resolver. Each rule is written once, for a side given as an axis and a direction. */
#include "cobble/resolver.h"
#include "rect.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* A box on one axis, and the tiles' side on that axis. */
typedef struct resolver_extent {
    double start, size, tile;
} resolver_extent;

COBBLE_PRINTF(3)
static cobble_status resolver_fail(cobble_error *error, cobble_status status, const char *format,
                                   ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error)
        vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

/* Without SSE4.1, floor and ceil are calls. The value must fit. */
static int32_t resolver_floor(double value) {
    int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static int32_t resolver_ceil(double value) {
    int32_t whole = (int32_t)value;
    return whole + (value > whole);
}

static bool resolver_goes_forward(cobble_side side) {
    return side == COBBLE_RIGHT || side == COBBLE_BOTTOM;
}

static bool resolver_tile_fits(double side) {
    return side > 0 && side <= COBBLE_MAX_COORDINATE;
}

/* The cells that an extent overlaps. False if any number is out of range. */
COBBLE_INLINE bool resolver_cover(resolver_extent extent, int32_t *first, int32_t *count) {
    double low = extent.start / extent.tile, high = (extent.start + extent.size) / extent.tile;
    if (!(resolver_tile_fits(extent.tile) && fabs(low) < COBBLE_RESOLVER_MAX_REACH &&
          fabs(high) < COBBLE_RESOLVER_MAX_REACH))
        return false;
    *first = resolver_floor(low);
    *count = extent.size == 0 ? 1 : cobble_max(resolver_ceil(high) - *first, 0);
    return true;
}

static cobble_status resolver_refuse(double tile_width, double tile_height,
                                     const cobble_resolver_box *box, cobble_error *error) {
    static const char *const names[] = {"x", "y", "width", "height"};
    const double numbers[] = {box->x, box->y, box->width, box->height};
    if (!resolver_tile_fits(tile_width) || !resolver_tile_fits(tile_height))
        return resolver_fail(error, COBBLE_BAD_ARGUMENT,
                             "the tile size is %g by %g; its width and height must be above 0 and "
                             "at most %d",
                             tile_width, tile_height, COBBLE_MAX_COORDINATE);
    for (int i = 0; i < 4; i++)
        if (isnan(numbers[i]))
            return resolver_fail(error, COBBLE_BAD_ARGUMENT, "the box's %s is NaN", names[i]);
    return resolver_fail(error, COBBLE_LIMIT,
                         "the box (%g, %g, %g, %g) is too large or too far away: the limit is %d "
                         "cells, within %d cells of the origin",
                         box->x, box->y, box->width, box->height, COBBLE_RESOLVER_MAX_CELLS,
                         COBBLE_RESOLVER_MAX_REACH);
}

COBBLE_INLINE bool resolver_find_cells(double tile_width, double tile_height,
                                       const cobble_resolver_box *box, cobble_box *cells) {
    resolver_extent x = {box->x, box->width, tile_width}, y = {box->y, box->height, tile_height};
    return resolver_cover(x, &cells->x, &cells->width) &&
           resolver_cover(y, &cells->y, &cells->height) &&
           (int64_t)cells->width * cells->height <= COBBLE_RESOLVER_MAX_CELLS;
}

cobble_status cobble_resolver_cells(double tile_width, double tile_height,
                                    const cobble_resolver_box *box, cobble_box *cells,
                                    cobble_error *error) {
    cobble_box found;
    if (!resolver_find_cells(tile_width, tile_height, box, &found))
        return resolver_refuse(tile_width, tile_height, box, error);
    if (!found.width || !found.height)
        found.width = found.height = 0;
    *cells = found;
    return COBBLE_OK;
}

static double resolver_clamp(double value, double most) {
    return value > 0 ? (value < most ? value : most) : 0;
}

void cobble_resolver_span(double tile_side, int32_t cell, double box_start, double box_size,
                          cobble_height_span *span) {
    double origin = cell * tile_side;
    int32_t count = resolver_ceil(tile_side);
    int32_t from = resolver_floor(resolver_clamp(box_start - origin, count - 1));
    int32_t to = resolver_ceil(resolver_clamp(box_start + box_size - origin, count));
    to = cobble_max(to - 1, 0);
    /* They cross for a box of zero size on a pixel boundary, which spans both sides of it. */
    *span = (cobble_height_span){cobble_min(from, to), cobble_max(from, to), count};
}

double cobble_resolver_stop(cobble_side side, double tile_side, int32_t line, double box_size,
                            double height) {
    double low = line * tile_side, high = (line + 1.0) * tile_side;
    if (resolver_goes_forward(side))
        return height == INFINITY ? low - box_size : high - box_size - height;
    return height == INFINITY ? high : low + height;
}

/* One call of cobble_resolve. */
typedef struct resolver_job {
    const cobble_resolver *resolver;
    cobble_side side;
    int axis;
    resolver_extent extents[2];
    int32_t cell[2];
    double position;
    cobble_error *error;
} resolver_job;

static cobble_status resolver_peak(const resolver_job *job, cobble_heightmap heights,
                                   double *peak) {
    const cobble_resolver *resolver = job->resolver;
    const char *name = job->axis == COBBLE_X ? "horizontal" : "vertical";
    resolver_extent along = job->extents[!job->axis];
    cobble_height_span span;
    cobble_resolver_span(along.tile, job->cell[!job->axis], along.start, along.size, &span);
    if (heights.count < (size_t)span.count || !(heights.items || resolver->get_height))
        return resolver_fail(job->error, COBBLE_BAD_ARGUMENT,
                             "the %s heightmap at (%d, %d) is too short: it needs %d heights", name,
                             job->cell[COBBLE_X], job->cell[COBBLE_Y], span.count);
    *peak = -INFINITY;
    for (int32_t i = span.first; i <= span.last; i++) {
        double height =
            heights.items ? heights.items[i] : resolver->get_height(resolver->context, i);
        if (!isfinite(height))
            return resolver_fail(job->error, COBBLE_BAD_ARGUMENT,
                                 "the %s heightmap at (%d, %d) holds %g", name, job->cell[COBBLE_X],
                                 job->cell[COBBLE_Y], height);
        if (height > *peak)
            *peak = height;
    }
    return COBBLE_OK;
}

static bool resolver_pushes_past(cobble_side side, double stop, double position) {
    return resolver_goes_forward(side) ? stop < position : stop > position;
}

static cobble_status resolver_meet(resolver_job *job, const cobble_resolver_tile *tile) {
    const cobble_resolver *resolver = job->resolver;
    cobble_heightmap heights = job->axis == COBBLE_X ? tile->horizontal : tile->vertical;
    resolver_extent across = job->extents[job->axis];
    double peak = INFINITY;
    cobble_status status = heights.count ? resolver_peak(job, heights, &peak) : COBBLE_OK;
    if (status != COBBLE_OK)
        return status;
    double stop =
        cobble_resolver_stop(job->side, across.tile, job->cell[job->axis], across.size, peak);
    if (heights.count && !resolver_pushes_past(job->side, stop, across.start))
        return COBBLE_OK;
    bool collides =
        !resolver->collides || resolver->collides(resolver->context, job->side, tile,
                                                  job->cell[COBBLE_X], job->cell[COBBLE_Y]);
    if (collides && resolver_pushes_past(job->side, stop, job->position))
        job->position = stop;
    return COBBLE_OK;
}

/* Goes through the lines from the box's far side, and stops after the first that moves it. */
COBBLE_INLINE cobble_status resolver_walk(resolver_job *job, int axis, cobble_rect cells) {
    const cobble_resolver *resolver = job->resolver;
    int32_t step = resolver_goes_forward(job->side) ? 1 : -1, cell[2];
    cell[axis] = step > 0 ? cells.low[axis] : cells.high[axis] - 1;
    job->axis = axis;
    job->position = job->extents[axis].start;
    for (int32_t lines = cells.high[axis] - cells.low[axis]; lines > 0; lines--) {
        for (cell[!axis] = cells.low[!axis]; cell[!axis] < cells.high[!axis]; cell[!axis]++) {
            const cobble_resolver_tile *tile =
                resolver->get_tile(resolver->context, cell[COBBLE_X], cell[COBBLE_Y]);
            if (!tile)
                continue;
            job->cell[COBBLE_X] = cell[COBBLE_X];
            job->cell[COBBLE_Y] = cell[COBBLE_Y];
            cobble_status status = resolver_meet(job, tile);
            if (status != COBBLE_OK)
                return status;
            if (job->position != job->extents[axis].start)
                lines = 0;
        }
        cell[axis] += step;
    }
    return COBBLE_OK;
}

cobble_status cobble_resolve(const cobble_resolver *resolver, cobble_side side,
                             const cobble_resolver_box *box, double *position,
                             cobble_error *error) {
    if (!resolver || !resolver->get_tile || !box || !position)
        return resolver_fail(error, COBBLE_BAD_ARGUMENT,
                             "the resolver, its get_tile, the box and the position are required");
    if (side < COBBLE_LEFT || side > COBBLE_BOTTOM)
        return resolver_fail(error, COBBLE_BAD_ARGUMENT, "%d is not a side", (int)side);
    cobble_box found;
    if (!resolver_find_cells(resolver->tile_width, resolver->tile_height, box, &found))
        return resolver_refuse(resolver->tile_width, resolver->tile_height, box, error);
    resolver_job job; /* The walk sets the rest. */
    job.resolver = resolver;
    job.side = side;
    job.error = error;
    job.extents[COBBLE_X] = (resolver_extent){box->x, box->width, resolver->tile_width};
    job.extents[COBBLE_Y] = (resolver_extent){box->y, box->height, resolver->tile_height};
    cobble_rect cells = cobble_rect_of(found.x, found.y, found.width, found.height);
    cobble_status status = side < COBBLE_TOP ? resolver_walk(&job, COBBLE_X, cells)
                                             : resolver_walk(&job, COBBLE_Y, cells);
    if (status == COBBLE_OK)
        *position = job.position;
    return status;
}
