/* Casting many rays. Vector lanes scan several at once, and leave the rest to a single cast. */
#include "crowd_lanes.h"
#include "ray.h"

#ifdef COBBLE_HAS_CROWD_LANES

/* A lane's load holds the cell at a place and this many more, wherever in a byte that is. */
enum { VOLLEY_RUN = 12 };

/* More would crowd the planes out of the cache. */
enum { VOLLEY_GROUPS = 16 };

/* One vector's worth of rays, on its way through the passes. */
typedef struct volley_group {
    crowd_scan scan;
    crowd_map_axis along, across;
    crowd_ints is_steep;
    crowd_ints first_byte, line_bytes; /* the corner's byte on line 0, and from line to line */
    crowd_ints reach;                  /* the end of the run in hand */
    crowd_ints has_more, turns;        /* another run follows it; that one is on the next line */
    crowd_ints byte, mask;
    crowd_ints filled;   /* the cells of the last run that was read */
    crowd_ints unfit;    /* lanes that must take a single cast */
    crowd_ints ends_off; /* the map */
} volley_group;

CROWD_INLINE crowd_ints choose_number(crowd_ints is_y, int32_t x, int32_t y) {
    return x + (is_y & (y - x));
}

CROWD_INLINE crowd_map_axis choose_axis(const cobble_map_axis axes[2], crowd_ints is_y) {
    int32_t inverses[2];
    EACH_AXIS(axis) {
        memcpy(&inverses[axis], &axes[axis].inverse, sizeof *inverses);
    }
    return (crowd_map_axis){choose_number(is_y, axes[0].side, axes[1].side),
                            choose_number(is_y, axes[0].cells, axes[1].cells),
                            choose_number(is_y, axes[0].mirror, axes[1].mirror),
                            (crowd_reals)choose_number(is_y, inverses[0], inverses[1])};
}

/* From X and Y to major and minor, or back. */
CROWD_INLINE void swap_if_steep(crowd_ints is_steep, crowd_ints pair[2]) {
    crowd_ints swap = (pair[0] ^ pair[1]) & is_steep;
    pair[0] ^= swap;
    pair[1] ^= swap;
}

CROWD_INLINE void plan_run(volley_group *group, const crowd_scan *scan) {
    crowd_ints leaves_at = crowd_quotient(scan->precedence, scan->divisor);
    crowd_ints end = crowd_min(leaves_at, scan->last_place);
    crowd_ints reach = crowd_min(end, scan->place + VOLLEY_RUN);
    const crowd_ints zero = {0};
    group->reach = reach;
    group->turns = (leaves_at == reach) & (scan->line != scan->last_line);
    group->has_more = group->turns | (reach < end);
    group->byte = group->first_byte + scan->line * group->line_bytes + (scan->place >> 2);
    group->mask = ((zero + 4) << 2 * (reach - scan->place)) - 1;
}

CROWD_INLINE void aim_group(const cobble_map_axis axes[2], const cobble_ray *rays,
                            volley_group *group) {
    cobble_quad quads[CROWD_LANES];
    const crowd_ints zero = {0};
    crowd_ints ends[4], from[2], to[2], by[2], spans[2], starts_off = zero, ends_off = zero;
    EACH_LANE(lane) {
        quads[lane] = cobble_load_quad(&rays[lane]);
    }
    crowd_columns(quads, ends);
    EACH_AXIS(axis) {
        crowd_ints last = zero + (axes[axis].extent - 1), end = ends[2 + axis] - axes[axis].origin;
        from[axis] = ends[axis] - axes[axis].origin;
        to[axis] = crowd_min(crowd_max(end, zero), last);
        by[axis] = end - from[axis];
        starts_off |= (from[axis] | (last - from[axis])) >> 31;
        ends_off |= end != to[axis];
        spans[axis] = crowd_max(by[axis], -by[axis]);
    }
    crowd_ints is_steep = spans[1] > spans[0];
    crowd_ints length = crowd_max(spans[0], spans[1]), height = crowd_min(spans[0], spans[1]);
    crowd_map_axis along = choose_axis(axes, is_steep), across = choose_axis(axes, ~is_steep);
    /* Floats must divide exactly as far as the ray's last cell. */
    crowd_ints fit =
        ~starts_off & (length < COBBLE_LONGEST_SCAN) &
        (crowd_real(length + 5 * along.side) * crowd_real(height + across.side) < 0x1p23F);
    swap_if_steep(is_steep, from);
    swap_if_steep(is_steep, to);
    swap_if_steep(is_steep, by);
    /* An unfit lane becomes a ray of no length in the map's corner, which is safe to look up. */
    crowd_scan scan = crowd_scan_of(
        &along, &across, (crowd_leg){from[0] & fit, to[0] & fit, length & fit, by[0] >> 31},
        (crowd_leg){from[1] & fit, to[1] & fit, height & fit, by[1] >> 31}, is_steep);
    /* A layer's columns follow its rows in one block. */
    group->first_byte = (is_steep & (axes[0].line_bytes * axes[1].cells)) + (scan.corner >> 2);
    group->line_bytes = choose_number(is_steep, axes[0].line_bytes, axes[1].line_bytes);
    /* Every lane lands, so none may divide by zero. */
    scan.twice[0] -= scan.twice[0] == 0;
    group->scan = scan;
    group->along = along;
    group->across = across;
    group->is_steep = is_steep;
    group->unfit = ~fit;
    group->ends_off = ends_off;
    plan_run(group, &scan);
}

/* Reads a run of cells for each ray. Those that find nothing go on. False if none did. */
CROWD_INLINE bool scan_group(const cobble_planes *planes, uint32_t layers, volley_group *group) {
    crowd_scan *scan = &group->scan;
    crowd_ints window =
        crowd_gather(planes->bits[cobble_lowest_bit(layers)][COBBLE_X], group->byte);
    while (COBBLE_RARELY(layers &= layers - 1))
        window |= crowd_gather(planes->bits[cobble_lowest_bit(layers)][COBBLE_X], group->byte);
    group->filled = window >> 2 * (scan->place & 3) & group->mask;
    crowd_ints is_clear = group->filled == 0, turns = is_clear & group->turns;
    crowd_ints goes = is_clear & group->has_more;
    scan->place = crowd_max(scan->place, group->reach & goes);
    scan->precedence += scan->precedence_step & turns;
    scan->line += scan->line_step & turns;
    plan_run(group, scan);
    return crowd_signs(goes);
}

/* Lanes, as bits: those that found a cell, those that surely hit it, and the unfit. */
typedef struct volley_ends {
    uint64_t found, landed, unfit;
} volley_ends;

_Static_assert(offsetof(cobble_hit, pixel) == 4 && offsetof(cobble_hit, normal) == 12 &&
                   offsetof(cobble_hit, column) == 20 && offsetof(cobble_hit, tile) == 28,
               "the order of a hit's fields");

/* Writes each hit as if its cell were whole, but for the tile and the layer. */
CROWD_INLINE volley_ends land_group(const cobble_map_axis axes[2], bool is_walled,
                                    const volley_group *group, cobble_hit *hits) {
    const crowd_scan *scan = &group->scan;
    crowd_ints bit = crowd_first_filled(group->filled), places_on = bit >> 1;
    crowd_landing at = crowd_landing_of(&group->along, &group->across, scan, places_on);
    crowd_ints cell[2] = {crowd_scan_cell(&group->along, scan, places_on), scan->line};
    crowd_ints at_border = (cell[0] < 0) | (cell[0] == group->along.cells);
    crowd_ints finds = (group->filled != 0) & ~(at_border | group->unfit);
    crowd_ints unfit = group->unfit | (group->ends_off & ~finds & -(int32_t)is_walled);
    crowd_ints lands = finds & -(bit & 1) & (crowd_scan_progress(scan, places_on) != 0);
    swap_if_steep(group->is_steep, cell);
    swap_if_steep(group->is_steep, at.pixel);
    swap_if_steep(group->is_steep, at.normal);
    crowd_ints fields[2][4] = {{lands & COBBLE_HIT_TILE, lands & (at.pixel[0] + axes[0].origin),
                                lands & (at.pixel[1] + axes[1].origin), lands & at.normal[0]},
                               {lands & at.normal[1], finds & cell[0], finds & cell[1]}};
    cobble_quad quads[2][CROWD_LANES];
    crowd_rows(fields[0], quads[0]);
    crowd_rows(fields[1], quads[1]);
    EACH_LANE(lane) {
        char *bytes = (char *)&hits[lane];
        memcpy(bytes, &quads[0][lane], sizeof(cobble_quad));
        memcpy(bytes + sizeof(cobble_quad), &quads[1][lane], sizeof(cobble_quad));
        memset(bytes + 2 * sizeof(cobble_quad), 0, sizeof *hits - 2 * sizeof(cobble_quad));
    }
    return (volley_ends){crowd_signs(finds), crowd_signs(lands), crowd_signs(unfit)};
}

/* For as many groups as have 64 lanes, or fewer. */
CROWD_INLINE void finish_groups(const cobble_ray_rules *rules, const volley_group *groups,
                                size_t count, const cobble_ray *rays, cobble_hit *hits) {
    const cobble_world *world = rules->world;
    const cobble_map_axis axes[2] = {world->planes.axes[0], world->planes.axes[1]};
    volley_ends all = {0};
    for (size_t i = 0; i < count; i++) {
        volley_ends ends = land_group(axes, world->def.walled, &groups[i], hits + i * CROWD_LANES);
        all.found |= ends.found << i * CROWD_LANES;
        all.landed |= ends.landed << i * CROWD_LANES;
        all.unfit |= ends.unfit << i * CROWD_LANES;
    }
    uint64_t unsettled = (all.found & ~all.landed) | all.unfit;
    for (; all.landed; all.landed &= all.landed - 1) {
        cobble_hit *hit = &hits[cobble_lowest_bit(all.landed)];
        const cobble_stack *stack =
            cobble_whole_stack_at(&world->tiles, &world->planes,
                                  rules->layers & world->planes.layers, hit->column, hit->row);
        hit->tile = stack->ids[0];
        hit->layer = stack->layers;
        if (COBBLE_RARELY(stack->count > 1))
            unsettled |= all.landed & -all.landed;
    }
    for (; unsettled; unsettled &= unsettled - 1) {
        int i = cobble_lowest_bit(unsettled);
        cobble_point cell = {hits[i].column, hits[i].row};
        if (all.unfit >> i & 1 || !cobble_hit_cell(rules, &rays[i], cell, &hits[i]))
            cobble_hit_tiles(rules, &rays[i], &hits[i]);
    }
}

static CROWD_TARGET void cast_groups(const cobble_ray_rules *rules, const cobble_ray *rays,
                                     size_t count, cobble_hit *hits) {
    const cobble_planes *planes = &rules->world->planes;
    const cobble_map_axis axes[2] = {planes->axes[0], planes->axes[1]};
    uint32_t layers = rules->layers & planes->layers;
    volley_group groups[VOLLEY_GROUPS];
    for (size_t i = 0; i < count; i++)
        aim_group(axes, rays + i * CROWD_LANES, &groups[i]);
    /* Groups take turns, so that none waits for its own last step. */
    for (uint64_t going = cobble_low_bits((int32_t)count); going;) {
        for (uint64_t left = going; left; left &= left - 1) {
            int32_t i = cobble_lowest_bit(left);
            going ^= (uint64_t)!scan_group(planes, layers, &groups[i]) << i;
        }
    }
    const size_t most = 64 / CROWD_LANES;
    for (size_t i = 0; i < count; i += most)
        finish_groups(rules, groups + i, count - i < most ? count - i : most,
                      rays + i * CROWD_LANES, hits + i * CROWD_LANES);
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
        cobble_hit_tiles(&rules, &rays[done], &hits[done]);
    for (size_t i = 0; hits && cobble_may_hit_bodies(&rules) && i < count; i++)
        cobble_hit_bodies(&rules, &rays[i], &hits[i]);
    return COBBLE_OK;
}
