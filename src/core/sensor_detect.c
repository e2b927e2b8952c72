#include "sensor_detect.h"

#include "ray.h"

#include <math.h>
#include <stdlib.h>

static cobble_point pixel_nearest(cobble_rect pixels, cobble_point to) {
    return (cobble_point){cobble_clamp(to.x, pixels.low[0], pixels.high[0] - 1),
                          cobble_clamp(to.y, pixels.low[1], pixels.high[1] - 1)};
}

/* Doubles settle all but the nearest of ties. */
COBBLE_INLINE bool is_closer(cobble_point vector, double radius) {
    double square = radius * radius;
    double gap = (double)cobble_squared_length(vector) - square;
    if (COBBLE_RARELY(fabs(gap) <= square * 0x1p-50))
        return cobble_squared_length(vector) < cobble_squared_limit(radius);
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

/* Each side of the bounds has a filled pixel, so a side that is all in reach settles it. */
COBBLE_INLINE bool side_in_reach(cobble_rect filled, cobble_point at, int64_t limit) {
    int32_t left = abs(at.x - filled.low[0]), right = abs(at.x - (filled.high[0] - 1));
    int32_t top = abs(at.y - filled.low[1]), bottom = abs(at.y - (filled.high[1] - 1));
    int64_t column =
        cobble_squared_length((cobble_point){cobble_min(left, right), cobble_max(top, bottom)});
    int64_t row =
        cobble_squared_length((cobble_point){cobble_max(left, right), cobble_min(top, bottom)});
    return (filled.low[0] < filled.high[0]) & ((column < limit) | (row < limit));
}

/* `at` is from the mask's top-left corner. */
static bool mask_in_reach(const cobble_shape *mask, cobble_point at, int64_t limit) {
    return cobble_shape_distance_squared(mask, at.x, at.y, limit) < limit;
}

/* How near a sensor's targets must be: those that it does not hold yet, and those that it does. */
typedef struct sensor_reach {
    double radii[2];
    int64_t limits[2];     /* of squared distances, unless it is a COBBLE_SENSOR */
    const uint8_t *stamps; /* NULL if it makes no difference */
} sensor_reach;

COBBLE_INLINE uint8_t is_held(const sensor_reach *reach, uint32_t id) {
    return reach->stamps ? reach->stamps[id] : 0;
}

/* Whether a sensor at `centre` would find the profile in its cone and in reach, mask aside. */
COBBLE_INLINE bool in_range(const cobble_rules *rules, cobble_sensor_kind kind, bool has_cone,
                            cobble_point centre, const cobble_profile *profile,
                            const sensor_reach *reach, uint8_t held) {
    cobble_point nearest =
        kind == COBBLE_COLLISION_RADAR ? pixel_nearest(profile->pixels, centre) : profile->point;
    cobble_point to = cobble_point_minus(nearest, centre);
    bool inside = kind == COBBLE_SENSOR ? is_closer(to, reach->radii[held] + profile->radius)
                                        : cobble_squared_length(to) < reach->limits[held];
    return inside & (!has_cone || in_cone(rules, cobble_point_minus(profile->point, centre)));
}

static cobble_point within_box(cobble_rect pixels, cobble_point point) {
    return (cobble_point){point.x - pixels.low[0], point.y - pixels.low[1]};
}

static cobble_point eye_of(const cobble_bodies *bodies, const cobble_viewer *viewer) {
    uint32_t owner = viewer->sensor->owner.index;
    return bodies->traits[owner].size[0]
               ? pixel_nearest(cobble_slot_collider(bodies, owner), viewer->centre)
               : viewer->centre;
}

/* Where a line of sight ends. */
COBBLE_INLINE cobble_point mark_of(const cobble_world *world, const cobble_rules *rules,
                                   uint32_t slot) {
    const int32_t *size = world->bodies.traits[slot].size;
    if (size[0]) {
        cobble_rect collider = cobble_slot_collider(&world->bodies, slot);
        return (cobble_point){collider.low[0] + size[0] / 2, collider.low[1] + size[1] / 2};
    }
    cobble_profile profile;
    (void)cobble_profile_of(world, rules, (cobble_sensor_kind)rules->kind, slot, &profile);
    return profile.point;
}

static bool in_sight(const cobble_world *world, const cobble_viewer *viewer, uint32_t slot,
                     cobble_point eye, cobble_point mark) {
    return cobble_sight_is_clear(world, eye, mark, (uint32_t)viewer->rules->line_of_sight,
                                 viewer->sensor->owner.index, slot);
}

static cobble_point motion_after(cobble_point motion, double moment) {
    return (cobble_point){(int32_t)floor(motion.x * (1 - moment) + 0.5),
                          (int32_t)floor(motion.y * (1 - moment) + 0.5)};
}

static bool passed_through(const cobble_world *world, const cobble_viewer *viewer,
                           const sensor_reach *reach, uint32_t id) {
    const cobble_rules *rules = viewer->rules;
    cobble_sensor_kind kind = (cobble_sensor_kind)rules->kind;
    uint32_t slot = world->sensing->targets.items[id].index, outset = viewer->sensor->outset;
    cobble_point own = cobble_outset_motion(world, outset, viewer->sensor->owner.index);
    cobble_point other = cobble_outset_motion(world, outset, slot);
    cobble_point motion = cobble_point_minus(other, own);
    cobble_profile profile;
    if (!(motion.x | motion.y) || !cobble_profile_of(world, rules, kind, slot, &profile))
        return false;
    const cobble_shape *mask =
        cobble_rules_use_masks(rules) ? world->bodies.extras[slot].mask : NULL;
    /* A held target that started in range is on its way out, not through. */
    cobble_point start = cobble_point_plus(viewer->centre, motion);
    uint8_t held = is_held(reach, id);
    if (held && in_range(rules, kind, rules->has_cone, start, &profile, reach, held) &&
        (!mask || mask_in_reach(mask, within_box(profile.pixels, start), reach->limits[held])))
        return false;
    double moment;
    if (!cobble_sweep_meets(viewer, &profile, mask, motion, reach->radii[held] + profile.radius,
                            &moment))
        return false;
    return !rules->line_of_sight ||
           in_sight(world, viewer, slot,
                    cobble_point_minus(eye_of(&world->bodies, viewer), motion_after(own, moment)),
                    cobble_point_minus(mark_of(world, rules, slot), motion_after(other, moment)));
}

/*
 * Each rule takes some ids, and gives a mask of those that pass. What it needs of them is fetched
 * in a loop that does not branch on what it finds, so that their cache misses overlap.
 */
enum { JUDGED_AT_ONCE = 63 };

COBBLE_INLINE uint64_t judge_range_of(const cobble_world *world, cobble_viewer viewer,
                                      cobble_sensor_kind kind, bool has_cone, sensor_reach reach,
                                      const uint32_t *ids, size_t count) {
    const cobble_body *targets = world->sensing->targets.items;
    uint64_t passed = 0;
    for (size_t i = count; i--;) {
        cobble_profile profile;
        passed = 2 * passed +
                 (cobble_profile_of(world, viewer.rules, kind, targets[ids[i]].index, &profile) &&
                  in_range(viewer.rules, kind, has_cone, viewer.centre, &profile, &reach,
                           is_held(&reach, ids[i])));
    }
    return passed;
}

static uint64_t judge_range(const cobble_world *world, const cobble_viewer *viewer,
                            const sensor_reach *reach, const uint32_t *ids, size_t count) {
    cobble_sensor_kind kind = (cobble_sensor_kind)viewer->rules->kind;
    bool has_cone = viewer->rules->has_cone;
    if (kind == COBBLE_RADAR && has_cone)
        return judge_range_of(world, *viewer, COBBLE_RADAR, true, *reach, ids, count);
    if (kind == COBBLE_RADAR)
        return judge_range_of(world, *viewer, COBBLE_RADAR, false, *reach, ids, count);
    if (kind == COBBLE_SENSOR)
        return judge_range_of(world, *viewer, COBBLE_SENSOR, has_cone, *reach, ids, count);
    return judge_range_of(world, *viewer, COBBLE_COLLISION_RADAR, has_cone, *reach, ids, count);
}

static uint64_t judge_masks(const cobble_world *world, const cobble_viewer *viewer,
                            const sensor_reach *reach, const uint32_t *ids, uint64_t passed) {
    const cobble_shape *masks[JUDGED_AT_ONCE];
    cobble_point at[JUDGED_AT_ONCE];
    uint64_t unsure = 0;
    for (uint64_t rest = passed; rest; rest &= rest - 1) {
        int32_t i = cobble_lowest_bit(rest);
        uint32_t slot = world->sensing->targets.items[ids[i]].index;
        masks[i] = world->bodies.extras[slot].mask;
        cobble_fetch((uintptr_t)masks[i] + offsetof(cobble_shape, bounds));
        at[i] = within_box(cobble_slot_collider(&world->bodies, slot), viewer->centre);
        unsure |= (uint64_t)(masks[i] != NULL) << i;
    }
    for (uint64_t rest = unsure; rest; rest &= rest - 1) {
        int32_t i = cobble_lowest_bit(rest);
        int64_t limit = reach->limits[is_held(reach, ids[i])];
        COBBLE_PREFETCH(masks[i]->lines[COBBLE_Y]);
        unsure ^= (uint64_t)side_in_reach(masks[i]->bounds, at[i], limit) << i;
    }
    for (; unsure; unsure &= unsure - 1) {
        int32_t i = cobble_lowest_bit(unsure);
        passed ^= (uint64_t)!mask_in_reach(masks[i], at[i], reach->limits[is_held(reach, ids[i])])
                  << i;
    }
    return passed;
}

static uint64_t judge_sight(const cobble_world *world, const cobble_viewer *viewer,
                            const uint32_t *ids, uint64_t passed) {
    const cobble_body *targets = world->sensing->targets.items;
    cobble_point eye = eye_of(&world->bodies, viewer), marks[JUDGED_AT_ONCE];
    for (uint64_t rest = passed; rest; rest &= rest - 1) {
        int32_t i = cobble_lowest_bit(rest);
        marks[i] = mark_of(world, viewer->rules, targets[ids[i]].index);
    }
    for (uint64_t rest = passed; rest; rest &= rest - 1) {
        int32_t i = cobble_lowest_bit(rest);
        passed ^= (uint64_t)!in_sight(world, viewer, targets[ids[i]].index, eye, marks[i]) << i;
    }
    return passed;
}

static sensor_reach reach_of(const cobble_viewer *viewer, const uint8_t *stamps) {
    const cobble_sensor_slot *sensor = viewer->sensor;
    sensor_reach reach = {{sensor->radius, sensor->radius + viewer->rules->leave_margin},
                          {sensor->lane_limit, 0},
                          cobble_rules_favour_held(viewer->rules) ? stamps : NULL};
    if (COBBLE_RARELY(sensor->radius > COBBLE_LANE_RANGE))
        reach.limits[0] = cobble_squared_limit(sensor->radius);
    reach.limits[1] =
        viewer->rules->leave_margin > 0 ? cobble_squared_limit(reach.radii[1]) : reach.limits[0];
    return reach;
}

uint32_t cobble_detect(const cobble_world *world, const cobble_viewer *viewer, uint32_t *ids,
                       uint32_t count, const uint8_t *stamps, bool all_in_reach) {
    const cobble_rules *rules = viewer->rules;
    const sensor_reach reach = reach_of(viewer, stamps);
    uint32_t *out = ids;
    for (size_t first = 0; first < count; first += JUDGED_AT_ONCE) {
        const uint32_t *some = ids + first;
        size_t judged = cobble_smaller(count - first, JUDGED_AT_ONCE);
        const uint64_t all = cobble_low_bits((int32_t)judged);
        uint64_t passed = all_in_reach && !rules->has_cone
                              ? all
                              : judge_range(world, viewer, &reach, some, judged);
        if (cobble_rules_use_masks(rules))
            passed = judge_masks(world, viewer, &reach, some, passed);
        if (rules->line_of_sight)
            passed = judge_sight(world, viewer, some, passed);
        for (uint64_t rest = rules->swept ? all & ~passed : 0; rest; rest &= rest - 1) {
            int32_t i = cobble_lowest_bit(rest);
            passed |= (uint64_t)passed_through(world, viewer, &reach, some[i]) << i;
        }
        for (; passed; passed &= passed - 1)
            *out++ = some[cobble_lowest_bit(passed)];
    }
    return (uint32_t)(out - ids);
}
