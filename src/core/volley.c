/* Casting many rays. Vector lanes scan several at once, and leave the rest to a single cast. */
#include "crowd_lanes.h"
#include "ray.h"

#ifdef COBBLE_HAS_CROWD_LANES

/* Floats divide exactly up to this precedence. */
enum { VOLLEY_LARGEST_PRECEDENCE = 1 << 21, VOLLEY_GROUPS = 8 };

typedef struct volley_group {
    crowd_scan scan;
    crowd_ints place, line; /* of the first cell that is not empty */
    crowd_ints unfit;       /* lanes that must take a single cast */
    crowd_ints stopped, is_whole;
} volley_group;

CROWD_INLINE void aim_group(const cobble_map_axis axes[2], const cobble_ray *rays,
                            volley_group *group) {
    cobble_quad quads[CROWD_LANES];
    crowd_ints ends[4], margin = {0};
    EACH_LANE(lane) {
        quads[lane] = cobble_load_quad(&rays[lane]);
    }
    crowd_columns(quads, ends);
    crowd_reals extents[2];
    EACH_AXIS(axis) {
        crowd_ints from = ends[axis] -= axes[axis].origin, to = ends[2 + axis] -= axes[axis].origin;
        margin |= from | to | (axes[axis].extent - 1 - crowd_max(from, to));
        extents[axis] = crowd_real(crowd_max(to - from, from - to) + axes[axis].side + 1);
    }
    group->unfit =
        (margin >> 31) | (2 * extents[0] * extents[1] > (float)VOLLEY_LARGEST_PRECEDENCE);
    /* An unfit lane becomes a ray of no length in the map's corner, which is safe to look up. */
    crowd_ints fit = ~group->unfit;
    group->scan = crowd_scan_of(axes, crowd_leg_of(&axes[0], ends[0] & fit, ends[2] & fit),
                                crowd_leg_of(&axes[1], ends[1] & fit, ends[3] & fit));
}

CROWD_INLINE void scan_group(const cobble_planes *planes, uint32_t layers, volley_group *group) {
    crowd_scan scan = group->scan;
    crowd_ints place = scan.start, going = ~group->unfit;
    crowd_ints stopped = {0}, stop_place = {0}, stop_line = {0}, stop_bit = {0};
    do {
        crowd_ints at = scan.plane + scan.line * scan.line_bytes + (place >> 2), window = {0};
        for (uint32_t left = layers; left; left &= left - 1)
            window |= crowd_gather(planes->bits[cobble_lowest_bit(left)][COBBLE_X], at);
        crowd_ints bit = crowd_first_filled(window >> (place & 3) * 2);
        crowd_ints reach = crowd_scan_reach(&scan), filled = place + (bit >> 1);
        crowd_ints stops = going & ~(filled > reach), has_more = scan.lines_left > 0;
        stopped |= stops;
        stop_place |= filled & stops;
        stop_line |= scan.line & stops;
        stop_bit |= bit & stops;
        going &= has_more & ~stops;
        /* Lanes that have stopped run on, so that no load waits for the one before. */
        place = reach;
        scan.line += scan.line_step & has_more;
        scan.precedence += scan.precedence_step & has_more;
        scan.lines_left += has_more;
    } while (crowd_any(going));
    group->stopped = stopped;
    group->place = stop_place;
    group->line = stop_line;
    group->is_whole = stop_bit << 31;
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
        volley_group *group = &groups[i];
        const crowd_scan *scan = &group->scan;
        scan_group(planes, rules->layers & planes->layers, group);
        crowd_ints cells = crowd_choose(scan->is_steep, (crowd_ints){0} + axes[1].cells,
                                        (crowd_ints){0} + axes[0].cells);
        crowd_ints cell = crowd_cell_of_place(group->place, cells, scan->backward);
        crowd_ints column = crowd_choose(scan->is_steep, group->line, cell);
        crowd_ints row = group->line + cell - column;
        memcpy(&columns[i * CROWD_LANES], &column, sizeof column);
        memcpy(&rows[i * CROWD_LANES], &row, sizeof row);
        at_whole_cells |= (uint64_t)crowd_signs(group->is_whole) << i * CROWD_LANES;
        unsettled |= (uint64_t)crowd_signs(group->unfit | (group->stopped & ~group->is_whole))
                     << i * CROWD_LANES;
    }
    memset(hits, 0, count * CROWD_LANES * sizeof *hits);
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
