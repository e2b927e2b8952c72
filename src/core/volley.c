/* Casting many rays. Vector lanes scan several at once, and leave the rest to a single cast. */
#include "crowd_lanes.h"
#include "ray.h"

#ifdef COBBLE_HAS_CROWD_LANES

/* Floats divide exactly up to this precedence. */
enum { VOLLEY_LARGEST_PRECEDENCE = 1 << 21, VOLLEY_GROUPS = 8 };

typedef struct volley_group {
    crowd_scan scan;
    crowd_map_axis along;
    crowd_ints is_steep, backward;
    crowd_ints unfit; /* lanes that must take a single cast */
} volley_group;

/* The first cell that is not empty, for each lane that finds one. */
typedef struct volley_stops {
    crowd_ints found, is_whole;
    crowd_ints place, line;
} volley_stops;

CROWD_INLINE crowd_map_axis choose_axis(const cobble_map_axis axes[2], crowd_ints is_y) {
    const crowd_ints zero = {0};
    const crowd_reals one = crowd_real(zero + 1);
    return (crowd_map_axis){crowd_choose(is_y, zero + axes[1].side, zero + axes[0].side),
                            crowd_choose(is_y, zero + axes[1].cells, zero + axes[0].cells),
                            (crowd_reals)crowd_choose(is_y, (crowd_ints)(one * axes[1].inverse),
                                                      (crowd_ints)(one * axes[0].inverse))};
}

CROWD_INLINE void aim_group(const cobble_map_axis axes[2], const cobble_ray *rays,
                            volley_group *group) {
    cobble_quad quads[CROWD_LANES];
    crowd_ints ends[4], spans[2], margin = {0};
    EACH_LANE(lane) {
        quads[lane] = cobble_load_quad(&rays[lane]);
    }
    crowd_columns(quads, ends);
    EACH_AXIS(axis) {
        crowd_ints from = ends[axis] -= axes[axis].origin, to = ends[2 + axis] -= axes[axis].origin;
        margin |= from | to | (axes[axis].extent - 1 - crowd_max(from, to));
        spans[axis] = crowd_max(to - from, from - to);
    }
    crowd_reals most =
        2 * crowd_real(spans[0] + axes[0].side + 1) * crowd_real(spans[1] + axes[1].side + 1);
    group->unfit = (margin >> 31) | (most > (float)VOLLEY_LARGEST_PRECEDENCE);
    /* An unfit lane becomes a ray of no length in the map's corner, which is safe to look up. */
    crowd_ints fit = ~group->unfit, is_steep = spans[1] > spans[0];
    crowd_ints from = crowd_choose(is_steep, ends[1], ends[0]),
               to = crowd_choose(is_steep, ends[3], ends[2]);
    crowd_map_axis along = choose_axis(axes, is_steep), across = choose_axis(axes, ~is_steep);
    crowd_leg major = crowd_leg_of(&along, from & fit, to & fit);
    crowd_leg minor =
        crowd_leg_of(&across, (ends[0] + ends[1] - from) & fit, (ends[2] + ends[3] - to) & fit);
    group->scan = crowd_scan_of(&along, &across, major, minor, is_steep);
    group->along = along;
    group->is_steep = is_steep;
    group->backward = major.backward;
}

CROWD_INLINE volley_stops scan_group(const cobble_planes *planes, uint32_t layers,
                                     const volley_group *group) {
    const cobble_map_axis *axes = planes->axes;
    crowd_scan scan = group->scan;
    crowd_ints line_bytes = crowd_choose(group->is_steep, (crowd_ints){0} + axes[1].line_bytes,
                                         (crowd_ints){0} + axes[0].line_bytes);
    /* A layer's columns follow its rows in one block. */
    crowd_ints plane = group->is_steep & (axes[0].line_bytes * axes[1].cells);
    crowd_ints place = scan.start, going = ~group->unfit;
    volley_stops stops = {0};
    do {
        crowd_ints at = plane + scan.line * line_bytes + (place >> 2), window = {0};
        for (uint32_t left = layers; left; left &= left - 1)
            window |= crowd_gather(planes->bits[cobble_lowest_bit(left)][COBBLE_X], at);
        crowd_ints bit = crowd_first_filled(window >> (place & 3) * 2);
        crowd_ints reach = crowd_scan_reach(&scan), filled = place + (bit >> 1);
        crowd_ints finds = going & ~(filled > reach), has_more = scan.lines_left > 0;
        stops.found |= finds;
        stops.is_whole |= bit << 31 & finds;
        stops.place |= filled & finds;
        stops.line |= scan.line & finds;
        going &= has_more & ~finds;
        /* Lanes that have stopped run on, so that no load waits for the one before. */
        place = reach;
        scan.line += scan.line_step & has_more;
        scan.precedence += scan.precedence_step & has_more;
        scan.lines_left += has_more;
    } while (crowd_any(going));
    return stops;
}

static CROWD_TARGET void cast_groups(const cobble_ray_rules *rules, const cobble_ray *rays,
                                     size_t count, cobble_hit *hits) {
    const cobble_planes *planes = &rules->world->planes;
    const cobble_map_axis axes[2] = {planes->axes[0], planes->axes[1]};
    volley_group groups[VOLLEY_GROUPS];
    int32_t columns[VOLLEY_GROUPS * CROWD_LANES], rows[VOLLEY_GROUPS * CROWD_LANES];
    uint64_t at_whole_cells = 0, unsettled = 0;
    for (size_t i = 0; i < count; i++)
        aim_group(axes, rays + i * CROWD_LANES, &groups[i]);
    for (size_t i = 0; i < count; i++) {
        const volley_group *group = &groups[i];
        volley_stops stops = scan_group(planes, rules->layers & planes->layers, group);
        crowd_ints cell = crowd_cell_of_place(&group->along, stops.place, group->backward);
        crowd_ints column = crowd_choose(group->is_steep, stops.line, cell);
        crowd_ints row = stops.line + cell - column;
        memcpy(&columns[i * CROWD_LANES], &column, sizeof column);
        memcpy(&rows[i * CROWD_LANES], &row, sizeof row);
        at_whole_cells |= (uint64_t)crowd_signs(stops.is_whole) << i * CROWD_LANES;
        unsettled |= (uint64_t)crowd_signs(group->unfit | (stops.found & ~stops.is_whole))
                     << i * CROWD_LANES;
        EACH_LANE(lane) {
            hits[i * CROWD_LANES + (size_t)lane] = (cobble_hit){0};
        }
    }
    for (; at_whole_cells; at_whole_cells &= at_whole_cells - 1) {
        int i = cobble_lowest_bit(at_whole_cells);
        cobble_hit_whole_cell(rules, &rays[i], columns[i], rows[i], &hits[i]);
    }
    for (size_t i = 0; rules->layers & rules->world->index.occupied && i < count * CROWD_LANES; i++)
        if (!(unsettled >> i & 1))
            cobble_hit_bodies(rules, &rays[i], &hits[i]);
    for (; unsettled; unsettled &= unsettled - 1) {
        int i = cobble_lowest_bit(unsettled);
        cobble_cast_ray(rules, &rays[i], &hits[i]);
    }
}

#endif

cobble_status cobble_world_raycast_many(cobble_world *world, const cobble_ray *rays, size_t count,
                                        const cobble_cast_options *options, cobble_hit *hits) {
    cobble_ray_rules rules;
    COBBLE_TRY(cobble_read_cast_options(world, options, &rules));
    if (count)
        COBBLE_TRY(cobble_check_given(world, rays, "rays"));
    for (size_t i = 0; i < count; i++) {
        cobble_status status = cobble_check_ray(world, &rays[i]);
        if (COBBLE_RARELY(status != COBBLE_OK))
            return cobble_name_entry(world, i, status);
    }
    size_t done = hits ? 0 : count;
#ifdef COBBLE_HAS_CROWD_LANES
    while (count - done >= CROWD_LANES && crowd_lanes_serve(world) &&
           (rules.layers & world->planes.layers)) {
        size_t groups = (count - done) / CROWD_LANES;
        groups = groups < VOLLEY_GROUPS ? groups : VOLLEY_GROUPS;
        cast_groups(&rules, rays + done, groups, hits + done);
        done += groups * CROWD_LANES;
    }
#endif
    for (; done < count; done++)
        cobble_cast_ray(&rules, &rays[done], &hits[done]);
    return COBBLE_OK;
}
