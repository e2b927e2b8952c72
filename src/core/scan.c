/* One ray among the tiles. The planes say which cells to look into, and settle the whole ones. */
#include "amount.h"
#include "ray.h"

#include <stdlib.h>

/* A load holds 32 cells. The last is made to seem shaped, so that a count of zeros always ends. */
enum { SCAN_FENCE = 31, SCAN_ADVANCE = 28 };

COBBLE_INLINE bool is_on_axis(const cobble_map_axis *axis, int32_t pixel) {
    return (uint32_t)pixel - (uint32_t)axis->origin < (uint32_t)axis->extent;
}

COBBLE_INLINE bool map_has_pixel(const cobble_planes *planes, cobble_point pixel) {
    return is_on_axis(&planes->axes[0], pixel.x) && is_on_axis(&planes->axes[1], pixel.y);
}

COBBLE_INLINE cobble_leg leg_between(const cobble_map_axis *axis, int32_t from, int32_t to) {
    return (cobble_leg){from - axis->origin, to - axis->origin, abs(to - from), (to - from) >> 31};
}

COBBLE_INLINE cobble_point cell_of_scan(const cobble_planes *planes, const cobble_scan *scan,
                                        int axis, int32_t places_on) {
    int32_t cell = cobble_scan_cell(&planes->axes[axis], scan, places_on);
    return axis ? (cobble_point){scan->line, cell} : (cobble_point){cell, scan->line};
}

/* False if the cell is not whole, the ray starts in it, or the rules must choose among its tiles.
 */
COBBLE_INLINE bool hit_whole_cell(const cobble_world *world, uint32_t layers,
                                  const cobble_scan *scan, int axis, int32_t bit, cobble_hit *hit) {
    int32_t places_on = bit >> 1;
    if (COBBLE_RARELY(!(bit & 1)) || !hit)
        return bit & 1;
    if (COBBLE_RARELY(!cobble_scan_progress(scan, places_on)))
        return false;
    const cobble_map_axis *axes = world->planes.axes;
    cobble_point cell = cell_of_scan(&world->planes, scan, axis, places_on);
    const cobble_stack *stack =
        cobble_whole_stack_at(&world->tiles, &world->planes, layers, cell.x, cell.y);
    cobble_landing at = cobble_landing_of(&axes[axis], &axes[!axis], scan, places_on);
    *hit =
        (cobble_hit){.kind = COBBLE_HIT_TILE,
                     .pixel = {axes[0].origin + at.pixel[axis], axes[1].origin + at.pixel[!axis]},
                     .normal = {at.normal[axis], at.normal[!axis]},
                     .column = cell.x,
                     .row = cell.y,
                     .tile = stack->ids[0],
                     .layer = stack->layers};
    return stack->count == 1;
}

/* The cells of the present line from the present place on, with the layers merged. */
COBBLE_INLINE uint64_t scan_window(const cobble_planes *planes, uint32_t layers, int axis,
                                   const cobble_scan *scan) {
    uint32_t byte = (uint32_t)(scan->line * planes->axes[axis].line_bytes);
    uint64_t window = (uint64_t)COBBLE_CELL_SHAPED << 2 * SCAN_FENCE;
    do {
        const uint8_t *bytes = planes->bits[cobble_lowest_bit(layers)][axis];
        window |= cobble_load_bits(bytes + (scan->corner >> 2) + byte);
        layers &= layers - 1;
    } while (COBBLE_RARELY(layers));
    return window >> 2 * scan->place;
}

/* Finds the next cell that is not empty, and gives its bit of the window, or -1 if none is left. */
COBBLE_INLINE int32_t scan_on(const cobble_planes *planes, uint32_t layers, int axis,
                              cobble_scan *scan, uint64_t seen) {
    for (;; seen = 0) {
        int32_t reach = cobble_scan_reach(scan);
        int32_t bit = cobble_lowest_bit(scan_window(planes, layers, axis, scan) & ~seen);
        int32_t place = scan->place + (bit >> 1);
        if (place > reach) {
            if (scan->line == scan->last_line)
                return -1;
            scan->line += scan->line_step;
            scan->place = reach;
            scan->precedence += scan->precedence_step;
        } else if (COBBLE_RARELY(place == SCAN_FENCE)) {
            scan->corner += SCAN_ADVANCE;
            scan->place = SCAN_FENCE - 1 - SCAN_ADVANCE;
            scan->last_place -= SCAN_ADVANCE;
            scan->precedence -= SCAN_ADVANCE * scan->divisor;
        } else {
            return bit;
        }
    }
}

static inline bool miss_tiles(cobble_hit *hit) {
    if (hit)
        *hit = (cobble_hit){0};
    return false;
}

/* Goes on from a cell that needs the rules. It is apart so that the quick scan makes no calls. */
static COBBLE_NOINLINE bool scan_by_rules(const cobble_ray_rules *rules, cobble_point from,
                                          cobble_point to, cobble_scan *scan, int axis, int32_t bit,
                                          cobble_hit *hit) {
    const cobble_planes *planes = &rules->world->planes;
    const cobble_ray ray = {from, to};
    uint32_t layers = rules->layers & planes->layers;
    for (; bit >= 0; bit = scan_on(planes, layers, axis, scan, cobble_low_bits((bit | 1) + 1))) {
        int32_t cell = cobble_scan_cell(&planes->axes[axis], scan, bit >> 1);
        if (cell < 0 || cell == planes->axes[axis].cells)
            break; /* at the border cell of a line */
        if (hit_whole_cell(rules->world, layers, scan, axis, bit, hit) ||
            cobble_hit_cell(rules, &ray, cell_of_scan(planes, scan, axis, bit >> 1), hit))
            return true;
    }
    return miss_tiles(hit);
}

/* Most rays that come to such a cell end there, so a plain one does not save its scan. */
static COBBLE_NOINLINE bool end_plain_ray(const cobble_world *world, cobble_point from,
                                          cobble_point to, cobble_point cell, cobble_hit *hit) {
    const cobble_ray_rules rules = cobble_default_ray_rules(world);
    const cobble_ray ray = {from, to};
    return cobble_hit_cell(&rules, &ray, cell, hit) || cobble_hit_tiles(&rules, &ray, hit);
}

/* The ray starts on the map. A plain one has no rules: it ends there too, and meets only solid. */
COBBLE_INLINE bool scan_along(const cobble_world *world, const cobble_ray_rules *rules,
                              cobble_point from, cobble_point to, int axis, cobble_hit *hit) {
    const cobble_planes *planes = &world->planes;
    const cobble_map_axis *axes = planes->axes;
    cobble_leg x = leg_between(&axes[0], from.x, to.x), y = leg_between(&axes[1], from.y, to.y);
    cobble_leg minor = axis ? x : y;
    if (rules)
        minor.to = cobble_clamp(minor.to, 0, axes[!axis].extent - 1);
    cobble_scan scan = cobble_scan_of(&axes[axis], &axes[!axis], axis ? y : x, minor, -axis);
    uint32_t layers = rules ? rules->layers & planes->layers : COBBLE_SOLID;
    int32_t bit = scan_on(planes, layers, axis, &scan, 0);
    if (bit < 0)
        return miss_tiles(hit);
    if (!COBBLE_RARELY(!hit_whole_cell(world, layers, &scan, axis, bit, hit)))
        return true;
    if (!rules)
        return end_plain_ray(world, from, to, cell_of_scan(planes, &scan, axis, bit >> 1), hit);
    cobble_scan rest = scan;
    return scan_by_rules(rules, from, to, &rest, axis, bit, hit);
}

COBBLE_INLINE bool can_scan(const cobble_planes *planes, cobble_point from, cobble_point to) {
    return planes->allows_glides && map_has_pixel(planes, from) &&
           (abs(to.x - from.x) | abs(to.y - from.y)) < COBBLE_LONGEST_SCAN;
}

/* The branch is a toss-up, but costs less than choosing the axis at each use would. */
COBBLE_INLINE bool scan_tiles(const cobble_world *world, const cobble_ray_rules *rules,
                              cobble_point from, cobble_point to, cobble_hit *hit) {
    return abs(to.x - from.x) < abs(to.y - from.y)
               ? scan_along(world, rules, from, to, COBBLE_Y, hit)
               : scan_along(world, rules, from, to, COBBLE_X, hit);
}

bool cobble_hit_tiles(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit) {
    const cobble_world *world = rules->world;
    const cobble_planes *planes = &world->planes;
    if (!(rules->layers & planes->layers))
        return miss_tiles(hit);
    if (!COBBLE_RARELY(!can_scan(planes, ray->from, ray->to))) {
        if (scan_tiles(world, rules, ray->from, ray->to, hit))
            return true;
        if (!world->def.walled || map_has_pixel(planes, ray->to))
            return false;
    }
    return cobble_hit_tiles_by_rules(rules, ray, hit) || miss_tiles(hit);
}

/* Whether the layers are all defined, and have no tiles but the solid ones, and no bodies. */
COBBLE_INLINE bool are_just_solid_tiles(const cobble_world *world, cobble_layers layers) {
    return !(layers >> world->names.layer_count) && !(layers & world->index.occupied) &&
           (layers & world->planes.layers) == COBBLE_SOLID;
}

cobble_status cobble_world_raycast(cobble_world *world, cobble_ray ray,
                                   const cobble_cast_options *options, cobble_hit *hit) {
    bool is_plain = COBBLE_RARELY(options && options->layers)
                        ? are_just_solid_tiles(world, options->layers)
                        : !(world->index.occupied & COBBLE_SOLID);
    if (COBBLE_RARELY(!is_plain || !hit || !map_has_pixel(&world->planes, ray.to) ||
                      !can_scan(&world->planes, ray.from, ray.to)))
        return cobble_raycast_any(world, ray.from, ray.to, options, hit);
    scan_tiles(world, NULL, ray.from, ray.to, hit);
    return COBBLE_OK;
}
