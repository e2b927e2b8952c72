#include "findings.h"
#include "path.h"
#include "radius.h"

#include <math.h>

typedef struct query {
    cobble_world *world;
    cobble_query_options options;
    cobble_area area;
    int64_t squared_limit; /* a squared distance below this is closer than the radius */
    cobble_path path;
    cobble_rect bounds;
    bool wants_tiles, met_any, out_of_memory;
    uint32_t nearest;
} query;

/* From a point to the blocker's nearest pixel, if that is below the limit; else the limit. */
COBBLE_INLINE int64_t squared_distance_to(const cobble_blocker *blocker, int32_t x, int32_t y,
                                          int64_t limit) {
    const cobble_rect *bounds = &blocker->bounds;
    int64_t dx = (int64_t)cobble_clamp(x, bounds->low[0], bounds->high[0] - 1) - x;
    int64_t dy = (int64_t)cobble_clamp(y, bounds->low[1], bounds->high[1] - 1) - y;
    if (dx * dx + dy * dy >= limit)
        return limit;
    return blocker->shape ? cobble_shape_distance_squared(blocker->shape, x - blocker->origin[0],
                                                          y - blocker->origin[1], limit)
                          : dx * dx + dy * dy;
}

/* Whether the pixel is closer than the radius to the segment, between its two ends. */
static bool is_beside_segment(const cobble_area *area, int32_t x, int32_t y) {
    int64_t dx = (int64_t)area->to.x - area->x, dy = (int64_t)area->to.y - area->y;
    int64_t px = (int64_t)x - area->x, py = (int64_t)y - area->y;
    int64_t along = px * dx + py * dy, length_squared = dx * dx + dy * dy;
    double aside = (double)(px * dy - py * dx);
    return along > 0 && along < length_squared &&
           aside * aside < area->radius * area->radius * (double)length_squared;
}

/* Unless the path runs through a box, the two are nearest at an end or at a corner. */
static bool segment_touches_box(const query *search, cobble_rect box) {
    const cobble_area *area = &search->area;
    const cobble_blocker whole = {.bounds = box};
    cobble_rect start = cobble_rect_of(area->x, area->y, 1, 1);
    cobble_progress end = cobble_path_end(&search->path);
    int64_t limit = search->squared_limit;
    for (int corner = 0; corner < 4; corner++)
        if (is_beside_segment(area, corner & 1 ? box.high[0] - 1 : box.low[0],
                              corner & 2 ? box.high[1] - 1 : box.low[1]))
            return true;
    return cobble_rects_overlap(start, box) ||
           squared_distance_to(&whole, area->x, area->y, limit) < limit ||
           squared_distance_to(&whole, area->to.x, area->to.y, limit) < limit ||
           cobble_progress_steps(cobble_path_meet(&search->path, start, &whole, end)) <
               cobble_progress_steps(end);
}

static bool segment_touches(const query *search, const cobble_blocker *blocker) {
    bool touches_bounds = segment_touches_box(search, blocker->bounds);
    if (!touches_bounds || !blocker->shape)
        return touches_bounds;
    const cobble_shape *shape = blocker->shape;
    for (int32_t y = shape->bounds.low[1]; y < shape->bounds.high[1]; y++)
        for (cobble_run run = cobble_shape_run(shape, y, 0); run.from < run.to;
             run = cobble_shape_run(shape, y, run.to))
            if (segment_touches_box(search,
                                    cobble_rect_of(blocker->origin[0] + run.from,
                                                   blocker->origin[1] + y, run.to - run.from, 1)))
                return true;
    return false;
}

COBBLE_INLINE bool area_touches(query *search, const cobble_blocker *blocker) {
    const cobble_area *area = &search->area;
    search->met_any = true;
    if (area->kind == COBBLE_AREA_SEGMENT)
        return segment_touches(search, blocker);
    if (area->kind == COBBLE_AREA_CIRCLE)
        return squared_distance_to(blocker, area->x, area->y, search->squared_limit) <
               search->squared_limit;
    return cobble_blocker_touches(blocker, search->bounds);
}

COBBLE_INLINE bool options_take_body(const query *search, uint32_t slot) {
    const cobble_world *world = search->world;
    const cobble_query_options *options = &search->options;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    bool has_type = options->type_count == 0;
    for (size_t i = 0; i < options->type_count && !has_type; i++)
        has_type = cobble_type_is(world, traits->type, options->types[i]);
    return has_type &&
           (slot != options->ignore.index || traits->generation != options->ignore.generation);
}

COBBLE_INLINE cobble_blocker queried_body(const query *search, uint32_t slot) {
    const cobble_bodies *bodies = &search->world->bodies;
    cobble_rect pixels = cobble_slot_pixels(bodies, slot);
    return (cobble_blocker){.bounds = pixels,
                            .shape = search->options.use_masks ? bodies->extras[slot].mask : NULL,
                            .origin = {pixels.low[0], pixels.low[1]}};
}

/* If so, whatever overlaps the bounds touches the area. */
static bool is_rectangular(const query *search) {
    return (search->area.kind == COBBLE_AREA_POINT || search->area.kind == COBBLE_AREA_BOX) &&
           !search->options.use_masks;
}

static bool find_overlapping_body(void *context, uint32_t slot) {
    query *search = context;
    if (options_take_body(search, slot))
        search->out_of_memory = !cobble_findings_add_body(search->world, slot);
    return search->out_of_memory;
}

static bool find_body(void *context, uint32_t slot) {
    cobble_blocker body = queried_body(context, slot);
    return area_touches(context, &body) && find_overlapping_body(context, slot);
}

static bool find_tile(void *context, const cobble_blocker *tile) {
    query *search = context;
    cobble_world *world = search->world;
    if (area_touches(search, tile)) {
        cobble_hit hit = cobble_blocker_hit(world, tile);
        search->out_of_memory =
            !cobble_findings_add(world, &world->queried, cobble_blocker_order(world, tile), &hit);
    }
    return search->out_of_memory;
}

static bool search_stretch(void *context, cobble_rect area) {
    query *search = context;
    const cobble_world *world = search->world;
    search->met_any = false;
    if (search->out_of_memory || cobble_rect_empty(area))
        return false;
    if (search->wants_tiles)
        cobble_visit_tiles(world, (uint32_t)search->options.layers, area, find_tile, search);
    else
        cobble_index_search(&world->index, search->options.layers, area,
                            is_rectangular(search) ? find_overlapping_body : find_body, search);
    return search->met_any;
}

/* Stretches overlap, so a thing may have been found twice. */
static bool search_along_segment(query *search) {
    cobble_mover mover;
    cobble_mover_init(&mover, search->world, search->wants_tiles ? search->options.layers : 0,
                      COBBLE_NO_SLOT);
    cobble_cast cast = {&mover, search->path, cobble_rect_grown(search->bounds, 1, 1),
                        cobble_path_end(&search->path)};
    cobble_cast_stretches(&cast, search_stretch, search);
    return cobble_sort_without_repeats(search->world, &search->world->queried.order);
}

/* Field by field, since clearing it all costs as much as a small search. */
static void begin_query(query *search, cobble_world *world, bool wants_tiles) {
    search->world = world;
    search->options = (cobble_query_options){0};
    search->path = (cobble_path){0};
    search->wants_tiles = wants_tiles;
    search->out_of_memory = false;
    search->nearest = COBBLE_NO_SLOT;
}

static cobble_status read_query_options(query *search, const cobble_query_options *options) {
    cobble_world *world = search->world;
    if (options)
        search->options = *options;
    COBBLE_TRY(cobble_check_layers(world, search->options.layers, "layers"));
    if (search->options.type_count)
        COBBLE_TRY(cobble_check_given(world, search->options.types, "types"));
    for (size_t i = 0; i < search->options.type_count; i++)
        COBBLE_TRY(cobble_check_type(world, search->options.types[i]));
    if (!search->options.layers)
        search->options.layers = COBBLE_ALL_LAYERS;
    return search->wants_tiles || cobble_index_ask_for(world, search->options.layers)
               ? COBBLE_OK
               : cobble_out_of_memory(world);
}

static cobble_status read_area(query *search, const cobble_area *area) {
    cobble_world *world = search->world;
    COBBLE_TRY(cobble_check_given(world, area, "area"));
    COBBLE_TRY(cobble_check_point(world, area->x, area->y));
    if ((unsigned)area->kind > COBBLE_AREA_SEGMENT)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "%d is not a kind of area", (int)area->kind);
    search->area = *area;
    search->bounds = cobble_rect_of(area->x, area->y, 1, 1);
    if (area->kind == COBBLE_AREA_BOX) {
        COBBLE_TRY(cobble_check_size(world, area->width, area->height, 0, COBBLE_MAX_DISTANCE));
        search->bounds = cobble_rect_of(area->x, area->y, area->width, area->height);
    } else if (area->kind != COBBLE_AREA_POINT) {
        COBBLE_TRY(cobble_check_range(world, "radius", area->radius, 0, COBBLE_MAX_COORDINATE));
        search->squared_limit = cobble_squared_limit(area->radius);
        search->bounds =
            cobble_rect_grown(search->bounds, (int32_t)area->radius, (int32_t)area->radius);
    }
    if (area->kind == COBBLE_AREA_SEGMENT) {
        COBBLE_TRY(cobble_check_point(world, area->to.x, area->to.y));
        search->path = cobble_path_of(area->to.x - area->x, area->to.y - area->y);
    }
    return COBBLE_OK;
}

static cobble_status run_query(cobble_world *world, const cobble_area *area,
                               const cobble_query_options *options, bool wants_tiles) {
    query search;
    begin_query(&search, world, wants_tiles);
    COBBLE_TRY(read_area(&search, area));
    COBBLE_TRY(read_query_options(&search, options));
    cobble_findings_clear(&world->queried);
    if (!search.path.span[0] && !search.path.span[1])
        search_stretch(&search, search.bounds);
    else if (!search_along_segment(&search))
        search.out_of_memory = true;
    return search.out_of_memory ? cobble_out_of_memory(world) : COBBLE_OK;
}

cobble_status cobble_query_bodies(cobble_world *world, const cobble_area *area,
                                  const cobble_query_options *options, cobble_body_list *bodies) {
    COBBLE_TRY(run_query(world, area, options, false));
    return cobble_findings_list_bodies(world, bodies);
}

cobble_status cobble_query_tiles(cobble_world *world, const cobble_area *area,
                                 const cobble_query_options *options, cobble_hit_list *tiles) {
    COBBLE_TRY(run_query(world, area, options, true));
    return cobble_findings_list(world, &world->queried, tiles);
}

cobble_status cobble_world_bodies(cobble_world *world, cobble_body_list *bodies) {
    cobble_findings_clear(&world->queried);
    for (uint32_t slot = 0; slot < world->bodies.slots; slot++)
        if (cobble_slot_alive(&world->bodies, slot) && !cobble_findings_add_body(world, slot))
            return cobble_out_of_memory(world);
    return cobble_findings_list_bodies(world, bodies);
}

/* The limit stays one above the best distance, so that ties come through. */
static bool find_nearer(void *context, uint32_t slot) {
    query *search = context;
    const cobble_body_extras *extras = search->world->bodies.extras;
    if (!options_take_body(search, slot))
        return false;
    cobble_blocker body = queried_body(search, slot);
    int64_t limit = search->squared_limit;
    int64_t squared = squared_distance_to(&body, search->area.x, search->area.y, limit);
    if (squared < limit && (search->nearest == COBBLE_NO_SLOT || squared + 1 < limit ||
                            extras[slot].birth < extras[search->nearest].birth)) {
        search->nearest = slot;
        search->squared_limit = squared + 1;
    }
    return false;
}

cobble_status cobble_query_nearest(cobble_world *world, cobble_point point, double radius,
                                   const cobble_query_options *options, cobble_body *body,
                                   double *distance) {
    const int32_t everywhere = 4 * COBBLE_MAX_COORDINATE;
    query search;
    begin_query(&search, world, false);
    bool is_unbounded = radius == (double)INFINITY;
    cobble_area area = {.kind = COBBLE_AREA_CIRCLE,
                        .x = point.x,
                        .y = point.y,
                        .radius = is_unbounded ? 0 : radius};
    COBBLE_TRY(read_area(&search, &area));
    COBBLE_TRY(read_query_options(&search, options));
    if (is_unbounded)
        search.squared_limit = INT64_MAX;
    for (int32_t reach = 32;;) {
        cobble_index_search(&world->index, search.options.layers,
                            cobble_rect_grown(cobble_rect_of(point.x, point.y, 1, 1), reach, reach),
                            find_nearer, &search);
        if (reach == everywhere || (int64_t)(reach + 1) * (reach + 1) >= search.squared_limit)
            break;
        /* A square this large has more cells than a grid has buckets: one last pass sees all. */
        bool is_vast = (int64_t)reach * reach / 256 > world->bodies.capacity;
        reach = is_vast ? everywhere
                        : cobble_min(3 * reach,
                                     (int32_t)sqrt(fmin((double)search.squared_limit, 0x1p58)) + 1);
    }
    bool found = search.nearest != COBBLE_NO_SLOT;
    if (body)
        *body = found ? cobble_slot_handle(&world->bodies, search.nearest) : (cobble_body){0, 0};
    if (distance)
        *distance = found ? cobble_sqrt((double)(search.squared_limit - 1)) : 0;
    return COBBLE_OK;
}
