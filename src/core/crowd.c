/* Moving many bodies. Vector lanes glide several at once, and leave the rest to a single move. */
#include "crowd_lanes.h"
#include "glide.h"

#include <math.h>

static void move_one_by_one(cobble_world *world, const cobble_body *bodies,
                            const cobble_vector *amounts, size_t count, cobble_move *results) {
    for (size_t i = 0; i < count; i++)
        cobble_body_move(world, bodies[i], amounts[i].x, amounts[i].y,
                         results ? &results[i] : NULL);
}

#ifdef COBBLE_HAS_CROWD_LANES

enum { CROWD_GROUPS = 8 };

/* Each body's last motion is about to be replaced, so until then it can hold a mark. */
static CROWD_TARGET bool has_repeats(cobble_body_motion *motions, const cobble_body *bodies,
                                     int32_t count) {
    int32_t descents = 0, repeats = 0;
    for (int32_t i = 1; i < count; i++)
        descents |= (int32_t)(bodies[i].index - bodies[i - 1].index - 1);
    if (descents >= 0)
        return false;
    for (int32_t i = 0; i < count; i++)
        motions[bodies[i].index].last[0] = i;
    for (int32_t i = 0; i < count; i++)
        repeats |= motions[bodies[i].index].last[0] ^ i;
    return repeats;
}

/* The last four words of the traits, which the lanes read as numbers. */
_Static_assert(offsetof(cobble_body_traits, generation) == 16 &&
                   offsetof(cobble_body_traits, blocked_by) == 20 &&
                   offsetof(cobble_body_traits, climb) == 24 &&
                   offsetof(cobble_body_traits, flags) == 27 &&
                   offsetof(cobble_body_traits, layer) == 28,
               "the order of the traits");

/* One vector's worth of bodies, on its way through the passes. */
typedef struct crowd_group {
    crowd_ints position[2];
    crowd_span box[2];
    crowd_stride strides[2];
    crowd_outcome outcomes[2];
    crowd_ints front, cell; /* on the axis in hand */
    crowd_ints unfit;       /* lanes that must take a single move */
} crowd_group;

CROWD_INLINE void load_group(const cobble_world *world, const cobble_body *bodies,
                             const cobble_vector *amounts, uint32_t layers, crowd_group *group) {
    const cobble_planes *planes = &world->planes;
    const cobble_bodies *store = &world->bodies;
    cobble_quad quads[CROWD_LANES];
    crowd_ints collider[4], settings[4], state[4], subpixels[2];
    EACH_LANE(lane) {
        quads[lane] = cobble_load_quad(&store->traits[bodies[lane].index]);
    }
    crowd_columns(quads, collider);
    EACH_LANE(lane) {
        quads[lane] = cobble_load_quad((const char *)&store->traits[bodies[lane].index] + 16);
    }
    crowd_columns(quads, settings);
    EACH_LANE(lane) {
        uint32_t slot = bodies[lane].index;
        quads[lane] = cobble_load_pairs(&store->positions[slot], store->motions[slot].remainder);
    }
    crowd_columns(quads, state);
    crowd_load_amounts(amounts, subpixels);

    const int32_t longest = COBBLE_LONGEST_GLIDE * COBBLE_SUBPIXELS;
    crowd_ints own_layers = crowd_unless_zero(collider[2], settings[1] & (int32_t)planes->layers);
    crowd_ints unfit =
        (own_layers != (int32_t)layers) | (crowd_nears_limit(state[0], state[1]) != 0);
    /* As cobble_glides_freely, while bodies on no layer are not indexed. */
    unfit |= (((settings[3] & 0xFF) ^ COBBLE_UNLAYERED) | (settings[2] & 0xFFFFFF) |
              (settings[1] & (int32_t)(uint32_t)world->index.occupied)) != 0;
    crowd_span box[2];
    EACH_AXIS(axis) {
        box[axis] = (crowd_span){state[axis] + collider[axis] - planes->axes[axis].origin,
                                 collider[2 + axis]};
        unfit |= (subpixels[axis] < -longest) | (subpixels[axis] > longest);
    }
    if (layers)
        unfit |= crowd_margin_on_map(planes->axes, box[0], box[1]) >> 31;
    /* An unfit lane becomes one pixel at rest in the map's corner, which is safe to look up. */
    EACH_AXIS(axis) {
        group->position[axis] = state[axis];
        group->box[axis] = (crowd_span){box[axis].low & ~unfit, (box[axis].size & ~unfit) - unfit};
        group->strides[axis] = crowd_stride_of(subpixels[axis] & ~unfit, state[2 + axis]);
    }
    group->unfit = unfit;
}

CROWD_INLINE void store_group(cobble_bodies store, const cobble_body *bodies,
                              const crowd_group *group, cobble_move *results) {
    const crowd_outcome *x = &group->outcomes[0], *y = &group->outcomes[1];
    cobble_quad quads[CROWD_LANES];
    crowd_rows((crowd_ints[4]){x->remainder, y->remainder, x->by, y->by}, quads);
    EACH_LANE(lane) {
        memcpy(&store.motions[bodies[lane].index], &quads[lane], sizeof *store.motions);
    }
    crowd_ints hits = (x->hit & 1) | (y->hit & 0x100);
    crowd_rows((crowd_ints[4]){group->position[0] + x->by, group->position[1] + y->by, hits, hits},
               quads);
    EACH_LANE(lane) {
        memcpy(&store.positions[bodies[lane].index], &quads[lane], sizeof *store.positions);
    }
    if (results) {
        EACH_LANE(lane) {
            memcpy(&results[lane], &quads[lane], sizeof *results);
        }
    }
}

static void finish_each_lane(cobble_world *world, const cobble_body *bodies,
                             const cobble_vector *amounts, const crowd_group *group,
                             cobble_move *results) {
    for (int lane = 0; lane < CROWD_LANES; lane++) {
        cobble_move *result = results ? &results[lane] : NULL;
        cobble_outcome outcomes[2];
        for (int axis = 0; axis < 2; axis++) {
            const crowd_outcome *all = &group->outcomes[axis];
            outcomes[axis] = (cobble_outcome){all->by[lane], all->remainder[lane], all->hit[lane],
                                              all->doubt[lane]};
        }
        if (group->unfit[lane] | outcomes[0].doubt | outcomes[1].doubt)
            cobble_body_move(world, bodies[lane], amounts[lane].x, amounts[lane].y, result);
        else
            cobble_record_move(&world->bodies, bodies[lane].index, outcomes[0], outcomes[1],
                               result);
    }
}

typedef union crowd_column {
    crowd_ints groups[CROWD_GROUPS];
    uint32_t lanes[CROWD_GROUPS * CROWD_LANES];
} crowd_column;

/* Plain loads, in a loop of their own, are faster than a gather instruction. */
static COBBLE_NOINLINE void merge_bytes(const uint8_t *bytes, const crowd_column at[2],
                                        size_t count, crowd_column *restrict windows) {
    for (size_t first = 0; first < count * CROWD_LANES; first += CROWD_LANES) {
        EACH_LANE(lane) {
            size_t i = first + (size_t)lane;
            windows->lanes[i] |= (uint32_t)(cobble_load_bits(bytes + at[0].lanes[i]) |
                                            cobble_load_bits(bytes + at[1].lanes[i]));
        }
    }
}

CROWD_INLINE void glide_groups(const cobble_planes *planes, uint32_t layers, int axis,
                               crowd_group *groups, size_t count) {
    const cobble_map_axis axes[2] = {planes->axes[0], planes->axes[1]};
    crowd_column windows, at[2];
    for (size_t i = 0; i < count; i++) {
        crowd_group *group = &groups[i];
        group->front = crowd_front_of(&axes[axis], group->box[axis], group->strides[axis].backward);
        group->cell = crowd_cell_of(&axes[axis], group->front);
        windows.groups[i] = (crowd_ints){0};
    }
    /* Each turn takes two lines, working inward from both sides of the box. */
    for (int32_t inset = 0; layers; inset += axes[!axis].side) {
        crowd_ints unseen = {0};
        for (size_t i = 0; i < count; i++) {
            crowd_span across = groups[i].box[!axis];
            crowd_ints last = across.size - 1, inward = crowd_min(last, (crowd_ints){0} + inset);
            at[0].groups[i] = crowd_byte_of(axes, axis, groups[i].cell, across.low + inward);
            at[1].groups[i] = crowd_byte_of(axes, axis, groups[i].cell, across.low + last - inward);
            unseen |= last > 2 * inset + axes[!axis].side;
        }
        for (uint32_t left = layers; left; left &= left - 1)
            merge_bytes(planes->bits[cobble_lowest_bit(left)][axis], at, count, &windows);
        if (!crowd_any(unseen))
            break;
    }
    for (size_t i = 0; i < count; i++) {
        crowd_group *group = &groups[i];
        crowd_stride stride = group->strides[axis];
        group->outcomes[axis] =
            layers ? crowd_glide(&axes[axis], stride, group->front, group->cell, windows.groups[i])
                   : crowd_outcome_of(stride, stride.reach);
        group->box[axis].low += group->outcomes[axis].by;
    }
}

/* Each pass covers several groups, so that one's loads overlap another's arithmetic. */
static CROWD_TARGET void move_groups(cobble_world *world, const cobble_body *bodies,
                                     const cobble_vector *amounts, size_t count,
                                     cobble_move *results) {
    const cobble_body_traits *leader = &world->bodies.traits[bodies->index];
    uint32_t layers = leader->size[0] ? leader->blocked_by & world->planes.layers : 0;
    crowd_group groups[CROWD_GROUPS];
    for (size_t i = 0; i < count; i++)
        load_group(world, bodies + i * CROWD_LANES, amounts + i * CROWD_LANES, layers, &groups[i]);
    EACH_AXIS(axis) {
        glide_groups(&world->planes, layers, axis, groups, count);
    }
    for (const crowd_group *group = groups; group < groups + count; group++) {
        if (!crowd_any(group->unfit | group->outcomes[0].doubt | group->outcomes[1].doubt))
            store_group(world->bodies, bodies, group, results);
        else
            finish_each_lane(world, bodies, amounts, group, results);
        bodies += CROWD_LANES;
        amounts += CROWD_LANES;
        results = results ? results + CROWD_LANES : NULL;
    }
}

/* Returns how many it moved. */
static size_t move_in_lanes(cobble_world *world, const cobble_body *bodies,
                            const cobble_vector *amounts, size_t count, cobble_move *results) {
    size_t done = 0;
    while (count - done >= CROWD_LANES) {
        size_t groups = (count - done) / CROWD_LANES;
        groups = groups < CROWD_GROUPS ? groups : CROWD_GROUPS;
        cobble_move *part = results ? results + done : NULL;
        if (world->index.has_unlayered ||
            !cobble_glides_freely(world, &world->bodies.traits[bodies[done].index]) ||
            has_repeats(world->bodies.motions, bodies + done, (int32_t)groups * CROWD_LANES))
            move_one_by_one(world, bodies + done, amounts + done, groups * CROWD_LANES, part);
        else
            move_groups(world, bodies + done, amounts + done, groups, part);
        done += groups * CROWD_LANES;
    }
    return done;
}

#endif

cobble_status cobble_body_move_many(cobble_world *world, const cobble_body *bodies,
                                    const cobble_vector *amounts, size_t count,
                                    cobble_move *results) {
    COBBLE_TRY(cobble_check_idle(world));
    if (!count)
        return COBBLE_OK;
    COBBLE_TRY(cobble_check_given(world, bodies, "bodies"));
    COBBLE_TRY(cobble_check_given(world, amounts, "amounts"));
    const cobble_bodies store = world->bodies;
    for (size_t i = 0; i < count; i++)
        if (COBBLE_RARELY(!cobble_bodies_hold(&store, bodies[i]) ||
                          !(fabs(amounts[i].x) + fabs(amounts[i].y) <= COBBLE_MAX_DISTANCE)))
            COBBLE_TRY(cobble_name_entry(
                world, i, cobble_check_move(world, bodies[i], amounts[i].x, amounts[i].y)));
    size_t done = 0;
#ifdef COBBLE_HAS_CROWD_LANES
    if (crowd_lanes_serve(world))
        done = move_in_lanes(world, bodies, amounts, count, results);
#endif
    move_one_by_one(world, bodies + done, amounts + done, count - done,
                    results ? results + done : NULL);
    return COBBLE_OK;
}
