#include "sensor_detect.h"

#include "ray.h"

#include <math.h>
#include <stdlib.h>

static int64_t squared_length(cobble_point vector) {
    return (int64_t)vector.x * vector.x + (int64_t)vector.y * vector.y;
}

static cobble_point pixel_nearest(cobble_rect pixels, cobble_point to) {
    return (cobble_point){cobble_clamp(to.x, pixels.low[0], pixels.high[0] - 1),
                          cobble_clamp(to.y, pixels.low[1], pixels.high[1] - 1)};
}

/* Doubles settle all but the nearest of ties. */
COBBLE_INLINE bool is_closer(cobble_point vector, double radius) {
    double square = radius * radius;
    double gap = (double)squared_length(vector) - square;
    if (COBBLE_RARELY(fabs(gap) <= square * 0x1p-50))
        return squared_length(vector) < cobble_squared_limit(radius);
    return gap < 0;
}

COBBLE_INLINE bool in_cone(const cobble_rules *rules, cobble_point to) {
    bool inside_one = cobble_cone_margin(rules, 1, to.x, to.y) >= 0;
    bool inside_other = cobble_cone_margin(rules, -1, to.x, to.y) >= 0;
    if (rules->cone_cosine < 0)
        return inside_one | inside_other;
    /* The edges of a cone of no width would also admit what is straight behind. */
    return inside_one & inside_other & (cobble_cone_depth(rules, to.x, to.y) >= 0);
}

/* `at` is from the mask's top-left corner. */
static bool mask_in_reach(const cobble_shape *mask, cobble_point at, double reach) {
    cobble_rect filled = mask->bounds;
    if (cobble_rect_empty(filled))
        return false;
    /* Each side of the bounds has a filled pixel, so a side that is all in reach settles it. */
    int32_t left = abs(at.x - filled.low[0]), right = abs(at.x - (filled.high[0] - 1));
    int32_t top = abs(at.y - filled.low[1]), bottom = abs(at.y - (filled.high[1] - 1));
    int64_t column =
        squared_length((cobble_point){cobble_min(left, right), cobble_max(top, bottom)});
    int64_t row = squared_length((cobble_point){cobble_max(left, right), cobble_min(top, bottom)});
    int64_t limit = cobble_squared_limit(reach);
    return (column < row ? column : row) < limit ||
           cobble_shape_distance_squared(mask, at.x, at.y, limit) < limit;
}

/* Whether a sensor at `centre` would find the profile in its cone and closer than the reach. */
COBBLE_INLINE bool in_range(const cobble_rules *rules, cobble_sensor_kind kind, cobble_point centre,
                            const cobble_profile *profile, const cobble_shape *mask, double reach) {
    cobble_point nearest =
        kind == COBBLE_COLLISION_RADAR ? pixel_nearest(profile->pixels, centre) : profile->point;
    bool inside = is_closer(cobble_point_minus(nearest, centre), reach);
    if (rules->has_cone)
        inside &= in_cone(rules, cobble_point_minus(profile->point, centre));
    if (!mask || !inside)
        return inside;
    cobble_point corner = {profile->pixels.low[0], profile->pixels.low[1]};
    return mask_in_reach(mask, cobble_point_minus(centre, corner), reach);
}

/* The two bodies are taken back by so much, to where they were in the course of a sweep. */
static bool in_sight(const cobble_world *world, const cobble_viewer *viewer, uint32_t slot,
                     cobble_point point, cobble_point owner_back, cobble_point target_back) {
    const cobble_bodies *bodies = &world->bodies;
    uint32_t owner = viewer->sensor->owner.index;
    cobble_point from = viewer->centre;
    if (bodies->traits[owner].size[0])
        from = pixel_nearest(cobble_slot_collider(bodies, owner), from);
    const int32_t *size = bodies->traits[slot].size;
    if (size[0]) {
        cobble_rect collider = cobble_slot_collider(bodies, slot);
        point = (cobble_point){collider.low[0] + size[0] / 2, collider.low[1] + size[1] / 2};
    }
    return cobble_sight_is_clear(world, cobble_point_minus(from, owner_back),
                                 cobble_point_minus(point, target_back),
                                 (uint32_t)viewer->rules->line_of_sight, owner, slot);
}

static cobble_point motion_after(cobble_point motion, double moment) {
    return (cobble_point){(int32_t)floor(motion.x * (1 - moment) + 0.5),
                          (int32_t)floor(motion.y * (1 - moment) + 0.5)};
}

static bool passed_through(const cobble_world *world, const cobble_viewer *viewer, uint32_t slot,
                           const cobble_profile *profile, const cobble_shape *mask, double reach,
                           bool held) {
    const cobble_rules *rules = viewer->rules;
    uint32_t outset = viewer->sensor->outset;
    cobble_point own = cobble_outset_motion(world, outset, viewer->sensor->owner.index);
    cobble_point other = cobble_outset_motion(world, outset, slot);
    cobble_point motion = cobble_point_minus(other, own);
    double moment;
    /* A held target that started in range is on its way out, not through. */
    if (!(motion.x | motion.y) ||
        (held && in_range(rules, (cobble_sensor_kind)rules->kind,
                          cobble_point_plus(viewer->centre, motion), profile, mask, reach)))
        return false;
    return cobble_sweep_meets(viewer, profile, mask, motion, reach, &moment) &&
           (!rules->line_of_sight ||
            in_sight(world, viewer, slot, profile->point, motion_after(own, moment),
                     motion_after(other, moment)));
}

/*
 * Unless `thorough`, it leaves out masks, sight and sweeps, and then does not branch on what it
 * finds.
 */
COBBLE_INLINE uint32_t judge(const cobble_world *world, const cobble_viewer *viewer,
                             cobble_sensor_kind kind, bool thorough, uint32_t *restrict ids,
                             uint32_t count, const uint8_t *stamps) {
    const cobble_rules *rules = viewer->rules;
    const cobble_body *targets = world->sensing->targets.items;
    const cobble_point still = {0, 0};
    const double radii[2] = {viewer->sensor->radius, viewer->sensor->radius + rules->leave_margin};
    bool favours_held = cobble_rules_favour_held(rules);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        uint32_t slot = targets[id].index;
        cobble_profile profile;
        if (!cobble_profile_of(world, rules, kind, slot, &profile))
            continue;
        uint8_t held = favours_held ? stamps[id] : 0;
        double reach = kind == COBBLE_SENSOR ? radii[held] + profile.radius : radii[held];
        const cobble_shape *mask =
            thorough && cobble_rules_use_masks(rules) ? world->bodies.extras[slot].mask : NULL;
        if (!thorough && kind == COBBLE_COLLISION_RADAR && rules->precise_collision_masks)
            COBBLE_PREFETCH(world->bodies.extras[slot].mask);
        bool found = in_range(rules, kind, viewer->centre, &profile, mask, reach);
        if (thorough && rules->line_of_sight && found)
            found = in_sight(world, viewer, slot, profile.point, still, still);
        if (thorough && rules->swept && !found)
            found = passed_through(world, viewer, slot, &profile, mask, reach, held);
        ids[kept] = id;
        kept += found;
    }
    return (uint32_t)kept;
}

uint32_t cobble_detect(const cobble_world *world, const cobble_viewer *viewer, uint32_t *ids,
                       uint32_t count, const uint8_t *stamps) {
    const cobble_rules *rules = viewer->rules;
    cobble_sensor_kind kind = (cobble_sensor_kind)rules->kind;
    if (rules->swept)
        return judge(world, viewer, kind, true, ids, count, stamps);
    if (kind == COBBLE_RADAR)
        count = judge(world, viewer, COBBLE_RADAR, false, ids, count, stamps);
    else if (kind == COBBLE_SENSOR)
        count = judge(world, viewer, COBBLE_SENSOR, false, ids, count, stamps);
    else
        count = judge(world, viewer, COBBLE_COLLISION_RADAR, false, ids, count, stamps);
    if (rules->line_of_sight || cobble_rules_use_masks(rules))
        count = judge(world, viewer, kind, true, ids, count, stamps);
    return count;
}

COBBLE_INLINE bool measure_slot(const cobble_world *world, const cobble_viewer *viewer,
                                uint32_t slot, cobble_note *note) {
    cobble_profile profile;
    if (!cobble_profile_of(world, viewer->rules, (cobble_sensor_kind)viewer->rules->kind, slot,
                           &profile))
        return false;
    *note = (cobble_note){(double)squared_length(cobble_point_minus(profile.point, viewer->centre)),
                          profile.radius};
    return true;
}

bool cobble_measure(const cobble_world *world, const cobble_viewer *viewer, uint32_t id,
                    cobble_note *note) {
    cobble_body body = world->sensing->targets.items[id];
    return cobble_sensor_lives(viewer->sensor) && cobble_bodies_hold(&world->bodies, body) &&
           measure_slot(world, viewer, body.index, note);
}

void cobble_take_notes(const cobble_world *world, const cobble_sensor_slot *sensor,
                       const uint32_t *ids, uint32_t count, double *notes) {
    cobble_viewer viewer = cobble_viewer_of(world, sensor);
    size_t each = cobble_rules_notes(viewer.rules);
    for (uint32_t i = 0; i < count; i++, notes += each) {
        cobble_note note = {0, 0};
        (void)measure_slot(world, &viewer, world->sensing->targets.items[ids[i]].index, &note);
        notes[0] = note.squared_distance;
        notes[1] = note.radius; /* if there is only one each, the next overwrites it */
    }
}

cobble_note cobble_note_of(const cobble_world *world, const cobble_viewer *viewer,
                           const cobble_hold *hold, uint32_t place) {
    cobble_note note = {0, 0};
    if (!hold->notes)
        (void)cobble_measure(world, viewer, hold->ids[place], &note);
    else if (viewer->rules->kind == COBBLE_SENSOR)
        note = (cobble_note){hold->notes[2 * place], hold->notes[2 * place + 1]};
    else
        note.squared_distance = hold->notes[place];
    return note;
}

void cobble_order_hold(cobble_world *world, const cobble_viewer *viewer, const cobble_hold *hold,
                       bool nearest_first, cobble_keyed_array *order) {
    if (order->count < 2)
        return;
    cobble_keyed *items = order->items;
    for (size_t i = 0; i < order->count; i++)
        items[i].key = world->sensing->births.items[hold->ids[items[i].value]];
    (void)cobble_sort(world, order, 0);
    if (!nearest_first)
        return;
    for (size_t i = 0; i < order->count; i++)
        items[i].key = cobble_double_bits(
            cobble_note_of(world, viewer, hold, items[i].value).squared_distance);
    (void)cobble_sort(world, order, 0);
}

bool cobble_order_whole_hold(cobble_world *world, const cobble_viewer *viewer,
                             const cobble_hold *hold, bool nearest_first,
                             cobble_keyed_array *order) {
    if (!COBBLE_RESERVE(world, *order, 2 * (size_t)hold->count))
        return false;
    order->count = hold->count;
    for (uint32_t i = 0; i < hold->count; i++)
        order->items[i].value = i;
    cobble_order_hold(world, viewer, hold, nearest_first, order);
    return true;
}
