#include "ray.h"

#include "amount.h"

#include <stdlib.h>

static void init_ray_mover(cobble_mover *mover, const cobble_ray_rules *rules) {
    cobble_mover_init(mover, rules->world, rules->layers, rules->ignored[0]);
    mover->ignored[1] = rules->ignored[1];
    mover->ignores_one_ways = rules->ignores_one_ways;
}

static cobble_cast cast_of(cobble_mover *mover, cobble_rect box, cobble_point to) {
    cobble_path path = cobble_path_of(to.x - box.low[0], to.y - box.low[1]);
    return (cobble_cast){mover, path, box, cobble_path_end(&path)};
}

static cobble_cast cast_of_ray(cobble_mover *mover, const cobble_ray *ray) {
    return cast_of(mover, cobble_rect_of(ray->from.x, ray->from.y, 1, 1), ray->to);
}

static bool starts_inside(const cobble_cast *cast, cobble_hit *hit) {
    cobble_blocker inside = cobble_overlapper(cast->mover, cast->box, false);
    if (inside.kind) {
        *hit = cobble_blocker_hit(cast->mover->world, &inside);
        hit->pixel = (cobble_point){cast->box.low[0], cast->box.low[1]};
    }
    return inside.kind;
}

static COBBLE_NOINLINE void hit_tiles_by_rules(const cobble_ray_rules *rules, const cobble_ray *ray,
                                               cobble_hit *hit) {
    cobble_mover mover;
    init_ray_mover(&mover, rules);
    mover.body_layers = 0;
    cobble_cast cast = cast_of_ray(&mover, ray);
    if (starts_inside(&cast, hit))
        return;
    cobble_cast_run(&cast);
    *hit = cobble_cast_hit(&cast);
}

/* False if the ray gets through the cell. */
static COBBLE_NOINLINE bool hit_cell_by_rules(const cobble_ray_rules *rules, const cobble_ray *ray,
                                              int32_t column, int32_t row, cobble_hit *hit) {
    cobble_mover mover;
    init_ray_mover(&mover, rules);
    mover.body_layers = 0;
    cobble_cast cast = cast_of_ray(&mover, ray);
    cobble_rect cell = cobble_cell_rect(&rules->world->planes, column, row);
    if (cobble_rects_overlap(cell, cast.box) && starts_inside(&cast, hit))
        return true;
    cobble_visit_cell(rules->world, rules->layers, column, row, cell, cobble_cast_against, &cast);
    *hit = cobble_cast_hit(&cast);
    return hit->kind;
}

void cobble_hit_whole_cell(const cobble_ray_rules *rules, const cobble_ray *ray, int32_t column,
                           int32_t row, cobble_hit *hit) {
    const cobble_world *world = rules->world;
    const cobble_stack *stack = cobble_stack_at(&world->tiles, &world->planes, column, row);
    cobble_rect cell = cobble_cell_rect(&world->planes, column, row);
    cobble_rect start = cobble_rect_of(ray->from.x, ray->from.y, 1, 1);
    if (COBBLE_RARELY(stack->count > 1 || cobble_rects_overlap(cell, start))) {
        hit_cell_by_rules(rules, ray, column, row, hit);
        return;
    }
    cobble_path path = cobble_path_of(ray->to.x - ray->from.x, ray->to.y - ray->from.y);
    cobble_progress entry = cobble_path_entry(&path, &start, &cell);
    int32_t x_sign = cobble_way_sign(path.way[0]), y_sign = cobble_way_sign(path.way[1]);
    *hit = (cobble_hit){.kind = COBBLE_HIT_TILE,
                        .pixel = {ray->from.x + (entry.done[0] + 1 - entry.axis) * x_sign,
                                  ray->from.y + (entry.done[1] + entry.axis) * y_sign},
                        .normal = {(entry.axis - 1) * x_sign, -entry.axis * y_sign},
                        .column = column,
                        .row = row,
                        .tile = stack->ids[0],
                        .layer = stack->layers};
}

static const cobble_hit no_hit = {0};

COBBLE_INLINE bool is_on_axis(const cobble_map_axis *axis, int32_t pixel) {
    return (uint32_t)(pixel - axis->origin) < (uint32_t)axis->extent;
}

/* Looks into a cell that the scan found. False if the scan should go on. */
COBBLE_INLINE bool stops_at(const cobble_ray_rules *rules, const cobble_ray *ray, int32_t is_steep,
                            int32_t line, int32_t cell, bool is_whole, cobble_hit *hit) {
    int32_t column = cobble_choose(is_steep, line, cell), row = line + cell - column;
    if (is_whole) {
        cobble_hit_whole_cell(rules, ray, column, row, hit);
        return true;
    }
    *hit = no_hit;
    bool has_left_map = cell < 0 || cell == rules->world->planes.axes[-is_steep].cells;
    return has_left_map || hit_cell_by_rules(rules, ray, column, row, hit);
}

/* The ray starts on the map. If it ends off it, the scan ends at a border cell or the last line. */
COBBLE_INLINE void scan_tiles(const cobble_ray_rules *rules, const cobble_ray *ray,
                              int32_t is_steep, bool leaves_map, cobble_hit *hit) {
    const cobble_planes *planes = &rules->world->planes;
    const cobble_map_axis *along = &planes->axes[-is_steep], *across = &planes->axes[1 + is_steep];
    int32_t from = cobble_choose(is_steep, ray->from.y, ray->from.x);
    int32_t to = cobble_choose(is_steep, ray->to.y, ray->to.x);
    int32_t end = ray->to.x + ray->to.y - to - across->origin;
    cobble_leg major = cobble_leg_of(along, from - along->origin, to - along->origin);
    cobble_leg minor =
        cobble_leg_of(across, ray->from.x + ray->from.y - from - across->origin, end);
    if (COBBLE_RARELY(leaves_map)) {
        major.last = is_on_axis(along, to) ? major.last : along->cells | major.backward;
        minor.last = cobble_cell_of(across, cobble_clamp(end, 0, across->extent - 1));
    }
    cobble_scan scan = cobble_scan_of(along, across, major, minor, is_steep);

    uint32_t layers = rules->layers & planes->layers, more_layers = layers & (layers - 1);
    const uint8_t *bytes = planes->bits[cobble_lowest_bit(layers)][-is_steep];
    for (int32_t place = scan.start, reach = cobble_scan_reach(&scan);;) {
        uint64_t window = cobble_load_bits(bytes + (scan.line * along->line_bytes + (place >> 2)));
        window >>= (place & 3) * 2;
        if (COBBLE_RARELY(more_layers))
            window = cobble_plane_window(planes, layers, -is_steep, scan.line, place);
        int32_t bit = cobble_first_filled(window);
        place += bit >> 1;
        if (place <= reach) {
            if (bit < 2 * COBBLE_WINDOW &&
                stops_at(rules, ray, is_steep, scan.line,
                         cobble_cell_of_place(along, place++, major.backward), bit & 1, hit))
                return;
        } else if (scan.lines_left--) {
            place = reach;
            scan.line += scan.line_step;
            scan.precedence += scan.precedence_step;
            reach = cobble_scan_reach(&scan);
        } else {
            *hit = no_hit;
            return;
        }
    }
}

COBBLE_INLINE void hit_tiles(const cobble_ray_rules *rules, const cobble_ray *ray,
                             cobble_hit *hit) {
    const cobble_world *world = rules->world;
    const cobble_map_axis *axes = world->planes.axes;
    int32_t width = abs(ray->to.x - ray->from.x), height = abs(ray->to.y - ray->from.y);
    bool leaves_map = !is_on_axis(&axes[0], ray->to.x) || !is_on_axis(&axes[1], ray->to.y);
    if (!(rules->layers & world->planes.layers))
        *hit = no_hit;
    else if ((width | height) < COBBLE_LONGEST_SCAN && world->planes.allows_glides &&
             is_on_axis(&axes[0], ray->from.x) && is_on_axis(&axes[1], ray->from.y) &&
             !(leaves_map && world->def.walled))
        scan_tiles(rules, ray, (width - height) >> 31, leaves_map, hit);
    else
        hit_tiles_by_rules(rules, ray, hit);
}

void cobble_hit_bodies(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit) {
    cobble_mover mover;
    init_ray_mover(&mover, rules);
    mover.tile_layers = 0;
    cobble_cast cast = cast_of_ray(&mover, ray);
    if ((hit->kind && !hit->normal.x && !hit->normal.y) || starts_inside(&cast, hit))
        return;
    if (hit->kind) {
        cobble_path before = cobble_path_of(hit->pixel.x + hit->normal.x - ray->from.x,
                                            hit->pixel.y + hit->normal.y - ray->from.y);
        cast.stop = cobble_path_end(&before);
    }
    int64_t free_of_tiles = cobble_progress_steps(cast.stop);
    cobble_cast_run(&cast);
    if (cobble_progress_steps(cast.stop) < free_of_tiles)
        *hit = cobble_cast_hit(&cast);
}

void cobble_cast_ray(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit) {
    hit_tiles(rules, ray, hit);
    if (rules->layers & rules->world->index.occupied)
        cobble_hit_bodies(rules, ray, hit);
}

bool cobble_sight_is_clear(const cobble_world *world, cobble_point from, cobble_point to,
                           uint32_t layers, uint32_t ignored_a, uint32_t ignored_b) {
    cobble_hit hit;
    cobble_cast_ray(&(cobble_ray_rules){world, layers, {ignored_a, ignored_b}, true},
                    &(cobble_ray){from, to}, &hit);
    return !hit.kind;
}

cobble_status cobble_read_cast_options(cobble_world *world, const cobble_cast_options *options,
                                       cobble_ray_rules *rules) {
    *rules = (cobble_ray_rules){world, COBBLE_SOLID, {COBBLE_NO_SLOT, COBBLE_NO_SLOT}, false};
    if (!options)
        return COBBLE_OK;
    if (options->layers)
        rules->layers = (uint32_t)options->layers;
    if (cobble_bodies_hold(&world->bodies, options->ignore))
        rules->ignored[0] = options->ignore.index;
    return cobble_check_layers(world, options->layers, "layers");
}

cobble_status cobble_world_raycast(cobble_world *world, cobble_ray ray,
                                   const cobble_cast_options *options, cobble_hit *hit) {
    cobble_ray_rules rules;
    COBBLE_TRY(cobble_read_cast_options(world, options, &rules));
    COBBLE_TRY(cobble_check_ray(world, &ray));
    if (hit)
        cobble_cast_ray(&rules, &ray, hit);
    return COBBLE_OK;
}

cobble_status cobble_world_boxcast(cobble_world *world, cobble_box box, cobble_point to,
                                   const cobble_cast_options *options, cobble_point *reached,
                                   cobble_hit *hit) {
    cobble_ray_rules rules;
    COBBLE_TRY(cobble_read_cast_options(world, options, &rules));
    COBBLE_TRY(cobble_check_ray(world, &(cobble_ray){{box.x, box.y}, to}));
    COBBLE_TRY(cobble_check_size(world, box.width, box.height, 1, COBBLE_MAX_COORDINATE));
    cobble_mover mover;
    init_ray_mover(&mover, &rules);
    cobble_cast cast = cast_of(&mover, cobble_rect_of(box.x, box.y, box.width, box.height), to);
    cobble_cast_run(&cast);
    cobble_rect end = cobble_box_on_path(&cast.path, cast.box, cast.stop);
    if (reached)
        *reached = (cobble_point){end.low[0], end.low[1]};
    if (hit)
        *hit = cobble_cast_hit(&cast);
    return COBBLE_OK;
}
