/*
 * Drifts and glides in vector lanes, a body in each. Every pass covers several groups of lanes, so
 * that one's loads overlap another's arithmetic.
 */
#include "batch.h"

#ifdef COBBLE_HAS_CROWD_LANES

/* The last four words of the traits, which the lanes read as numbers. */
_Static_assert(offsetof(cobble_body_traits, generation) == 16 &&
                   offsetof(cobble_body_traits, blocked_by) == 20 &&
                   offsetof(cobble_body_traits, flags) == 27,
               "the order of the traits");

/* Copies, so that the compiler knows that no store changes them. */
typedef struct crowd_job {
    cobble_world *world;
    cobble_batch batch;
    cobble_bodies store;
    cobble_map_axis axes[2];
    uint32_t layers; /* the tiles that block the leader */
    uint32_t tile_layers, body_layers;
    bool shifts;
} crowd_job;

/* One vector's worth of bodies, on its way through the passes. */
typedef struct crowd_group {
    crowd_ints position[2], amount[2], remainder[2];
    crowd_ints low[2], high[2]; /* the box's first and last pixels, from the map's corner */
    crowd_ints unfit;           /* negative in lanes that must take a single move */
    crowd_outcome outcomes[2];
    crowd_ints at[2];       /* the bytes to look up next */
    crowd_ints patch;       /* for a drift, the cells that must be empty */
    crowd_ints front, cell; /* for a glide, on the axis in hand */
} crowd_group;

/* Negative in lanes that are not COBBLE_LOOSE, or that something else blocks. */
CROWD_INLINE crowd_ints unlike_leader(const crowd_job *job, crowd_ints blocked_by, crowd_ints flags,
                                      crowd_ints width) {
    const int32_t wanted = (COBBLE_LOOSE | (job->layers ? COBBLE_MAY_GLIDE : 0)) << 24;
    crowd_ints tiles = blocked_by & (int32_t)job->tile_layers;
    return (((job->layers ? tiles : tiles & (width != 0)) ^ (int32_t)job->layers) |
            (~flags & wanted) | (blocked_by & (int32_t)job->body_layers)) != 0;
}

CROWD_INLINE void load_group(const crowd_job *job, size_t first, crowd_group *restrict group) {
    crowd_ints collider[4], settings[4], state[4], amount[2];
    COBBLE_UNROLLED for (int row = 0; row < 4; row++) {
        cobble_quad quads[3][CROWD_LANES];
        COBBLE_UNROLLED for (int lane = row; lane < CROWD_LANES; lane += 4) {
            size_t slot = job->batch.bodies[first + (size_t)lane].index;
            quads[0][lane] = cobble_load_quad(&job->store.traits[slot]);
            quads[1][lane] = cobble_load_quad((const char *)&job->store.traits[slot] + 16);
            quads[2][lane] =
                cobble_load_pairs(&job->store.positions[slot], job->store.motions[slot].remainder);
        }
        collider[row] = crowd_settled(crowd_join(quads[0], row));
        settings[row] = crowd_settled(crowd_join(quads[1], row));
        state[row] = crowd_settled(crowd_join(quads[2], row));
    }
    crowd_transpose(settings);
    crowd_transpose(collider);
    crowd_transpose(state);
    crowd_load_amounts(job->batch.amounts + first, amount);

    crowd_ints unfit = unlike_leader(job, settings[1], settings[2], collider[2]), low[2], high[2];
    EACH_AXIS(axis) {
        low[axis] = state[axis] + collider[axis] - job->axes[axis].origin;
        high[axis] = low[axis] + collider[2 + axis] - 1;
        unfit |= crowd_beyond(amount[axis], COBBLE_LONGEST_GLIDE);
        if (job->layers)
            unfit |= low[axis] | (job->axes[axis].extent - 1 - high[axis]);
    }
    if (!job->layers)
        unfit |= crowd_nears_limit(state[0], state[1]) != 0;
    group->unfit = unfit;
    /* An unfit lane becomes one pixel at rest in the map's corner, which is safe to look up. */
    unfit >>= 31;
    EACH_AXIS(axis) {
        group->position[axis] = state[axis];
        group->remainder[axis] = state[2 + axis];
        group->amount[axis] = amount[axis] & ~unfit;
        group->low[axis] = low[axis] & ~unfit;
        group->high[axis] = high[axis] & ~unfit;
    }
}

CROWD_INLINE void store_group(const crowd_job *job, size_t first, const crowd_group *group) {
    const cobble_batch part = cobble_batch_part(&job->batch, first, CROWD_LANES);
    crowd_outcome x = group->outcomes[0], y = group->outcomes[1];
    uint32_t unfit = crowd_signs(group->unfit);
    if (COBBLE_RARELY(unfit)) {
        /* Such a lane keeps its place and remainders, ready for its single move. */
        x.by &= group->unfit >= 0;
        y.by &= group->unfit >= 0;
        x.remainder = crowd_if_negative(group->unfit, group->remainder[0], x.remainder);
        y.remainder = crowd_if_negative(group->unfit, group->remainder[1], y.remainder);
    }
    cobble_quad motions[CROWD_LANES], ends[CROWD_LANES];
    crowd_ints hits = (x.hit & 1) | (y.hit & 0x100);
    crowd_rows((crowd_ints[4]){x.remainder, y.remainder, x.by, y.by}, motions);
    crowd_rows((crowd_ints[4]){group->position[0] + x.by, group->position[1] + y.by, hits, hits},
               ends);
    EACH_LANE(lane) {
        size_t slot = part.bodies[lane].index;
        memcpy(&job->store.motions[slot], &motions[lane], sizeof *job->store.motions);
        memcpy(&job->store.positions[slot], &ends[lane], sizeof *job->store.positions);
    }
    if (part.results) {
        /* A whole vector is one store, and the next result covers what is too much. */
        EACH_LANE(lane) {
            memcpy((char *)part.results + (size_t)lane * sizeof *part.results, &ends[lane],
                   lane + 1 < CROWD_LANES ? sizeof *ends : sizeof *part.results);
        }
    }
    for (; COBBLE_RARELY(unfit); unfit &= unfit - 1)
        cobble_move_each(job->world, cobble_batch_part(&part, (size_t)cobble_lowest_bit(unfit), 1));
}

/* A lane holds four rows of a patch. False unless every lane's area is on the map and fits that. */
CROWD_INLINE bool aim_drift(const crowd_job *job, crowd_group *restrict group) {
    const crowd_ints none = {0};
    if (job->layers && crowd_signs(crowd_beyond(group->amount[0], COBBLE_LONGEST_DRIFT) |
                                   crowd_beyond(group->amount[1], COBBLE_LONGEST_DRIFT)))
        return false;
    crowd_ints first[2], more[2], faults = none;
    EACH_AXIS(axis) {
        const cobble_map_axis *map = &job->axes[axis];
        crowd_stride stride = crowd_stride_of(group->amount[axis], group->remainder[axis]);
        group->outcomes[axis] = crowd_unhindered(stride);
        crowd_ints low = group->low[axis] + crowd_spread(stride, group->outcomes[axis].by, none);
        crowd_ints high = group->high[axis] + crowd_spread(stride, group->outcomes[axis].by, ~none);
        first[axis] = crowd_to_cells(map, low, job->shifts);
        more[axis] = crowd_to_cells(map, high, job->shifts) - first[axis];
        faults |=
            low | (map->extent - 1 - high) | ((axis ? 3 : COBBLE_PATCH_COLUMNS - 1) - more[axis]);
    }
    if (!job->layers || crowd_signs(faults))
        return !job->layers;
    crowd_lane_bits columns = (crowd_lane_bits)((none + 0x02020202) << more[0]) - 0x01010101;
    group->patch = (crowd_ints)(columns >> (crowd_lane_bits)(24 - 8 * more[1])
                                               << (crowd_lane_bits)(first[0] & 3));
    group->at[0] = (first[0] >> 2) * job->axes[COBBLE_Y].cells + first[1];
    return true;
}

CROWD_INLINE bool meets_tiles(const crowd_job *job, const crowd_group *group) {
    crowd_ints filled = {0};
    for (uint32_t layers = job->layers; layers; layers &= layers - 1)
        filled |= crowd_gather(job->world->planes.strips[cobble_lowest_bit(layers)], group->at[0]) &
                  group->patch;
    return crowd_any(filled);
}

/* Notes which bytes hold the cells ahead, on two lines that far inside the sides of the box. */
CROWD_INLINE void aim_glide(const crowd_job *job, int axis, int32_t inset,
                            crowd_group *restrict group) {
    crowd_ints low = group->low[!axis], high = group->high[!axis];
    const crowd_ints lines[2] = {inset ? crowd_min(low + inset, high) : low,
                                 inset ? crowd_max(high - inset, low) : high};
    group->front = crowd_front_of(group->low[axis], group->high[axis] + 1,
                                  (crowd_ints){0} + job->axes[axis].mirror, group->amount[axis]);
    group->cell = crowd_to_cells(&job->axes[axis], group->front, job->shifts);
    for (int side = 0; side < 2; side++)
        group->at[side] =
            crowd_line_of(job->axes, axis, lines[side], job->shifts) + (group->cell >> 2);
}

CROWD_INLINE crowd_ints read_lines(const crowd_job *job, int axis, const crowd_group *group) {
    crowd_ints window = {0};
    for (uint32_t layers = job->layers; layers; layers &= layers - 1) {
        const uint8_t *bytes = job->world->planes.bits[cobble_lowest_bit(layers)][axis];
        window |= crowd_gather(bytes, group->at[0]) | crowd_gather(bytes, group->at[1]);
    }
    return window;
}

CROWD_INLINE void glide_group(const crowd_job *job, int axis, crowd_group *restrict group) {
    const int32_t side = job->axes[!axis].side;
    crowd_ints window = read_lines(job, axis, group);
    /* Larger boxes take more turns, working inward from both sides. */
    for (int32_t inset = side;
         COBBLE_RARELY(crowd_signs(2 * inset - side - (group->high[!axis] - group->low[!axis])));
         inset += side) {
        aim_glide(job, axis, inset, group);
        window |= read_lines(job, axis, group);
    }
    crowd_clearance ahead =
        crowd_clearance_of(&job->axes[axis], group->front, group->cell, window, job->shifts);
    crowd_outcome outcome =
        crowd_outcome_of(crowd_stride_of(group->amount[axis], group->remainder[axis]),
                         crowd_max(ahead.free, (crowd_ints){0}));
    group->unfit |= crowd_doubt_of(outcome.hit, ahead.free, ahead.bit);
    group->outcomes[axis] = outcome;
}

CROWD_INLINE void move_groups(cobble_world *world, const cobble_batch *batch, uint32_t layers,
                              bool shifts) {
    const crowd_job job = {world,
                           *batch,
                           world->bodies,
                           {world->planes.axes[0], world->planes.axes[1]},
                           layers,
                           world->planes.layers,
                           (uint32_t)world->index.occupied,
                           shifts};
    const size_t count = batch->count / CROWD_LANES;
    crowd_group groups[CROWD_GROUPS];
    uint32_t drifting = 0;
    for (size_t i = 0; i < count; i++) {
        load_group(&job, i * CROWD_LANES, &groups[i]);
        if (aim_drift(&job, &groups[i]))
            drifting |= 1U << i;
        else
            aim_glide(&job, COBBLE_X, 0, &groups[i]);
    }
    uint32_t stopped = 0;
    for (uint32_t left = drifting; left; left &= left - 1)
        stopped |= (uint32_t)meets_tiles(&job, &groups[cobble_lowest_bit(left)])
                   << cobble_lowest_bit(left);
    const uint32_t gliding = ((1U << count) - 1 - drifting) | stopped;
    for (; stopped; stopped &= stopped - 1)
        aim_glide(&job, COBBLE_X, 0, &groups[cobble_lowest_bit(stopped)]);
    for (uint32_t left = gliding; left; left &= left - 1) {
        crowd_group *group = &groups[cobble_lowest_bit(left)];
        glide_group(&job, COBBLE_X, group);
        group->low[COBBLE_X] += group->outcomes[COBBLE_X].by;
        group->high[COBBLE_X] += group->outcomes[COBBLE_X].by;
        aim_glide(&job, COBBLE_Y, 0, group);
    }
    for (uint32_t left = gliding; left; left &= left - 1)
        glide_group(&job, COBBLE_Y, &groups[cobble_lowest_bit(left)]);
    for (size_t i = 0; i < count; i++)
        store_group(&job, i * CROWD_LANES, &groups[i]);
}

CROWD_TARGET void cobble_move_crowd(cobble_world *world, const cobble_batch *batch,
                                    uint32_t layers) {
    /* The usual case is compiled by itself, with constants. */
    if (layers == COBBLE_SOLID && world->planes.can_shift)
        move_groups(world, batch, COBBLE_SOLID, true);
    else
        move_groups(world, batch, layers, false);
}

#endif
