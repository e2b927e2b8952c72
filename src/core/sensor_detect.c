#include "sensor_detect.h"

#include "ray.h"

#include <math.h>

int64_t cobble_squared_limit(double radius) {
    if (radius <= 1)
        return radius > 0;
    /* Dekker's product: the square is exactly `square + error`. */
    double scaled = radius * (0x1p27 + 1);
    double high = scaled - (scaled - radius);
    double low = radius - high;
    double square = radius * radius;
    double error = high * high - square + 2 * high * low + low * low;
    int64_t whole = (int64_t)square;
    /* A fraction in the square outweighs the error. */
    if ((double)whole < square)
        return whole + 1;
    return whole + (int64_t)error + ((double)(int64_t)error < error);
}

static int64_t squared_length(cobble_point vector) {
    return (int64_t)vector.x * vector.x + (int64_t)vector.y * vector.y;
}

static cobble_point pixel_nearest(cobble_rect pixels, cobble_point to) {
    return (cobble_point){cobble_clamp(to.x, pixels.low[0], pixels.high[0] - 1),
                          cobble_clamp(to.y, pixels.low[1], pixels.high[1] - 1)};
}

static bool in_cone(const cobble_rules *rules, cobble_point to) {
    bool inside_one = cobble_cone_margin(rules, 1, to.x, to.y) >= 0;
    bool inside_other = cobble_cone_margin(rules, -1, to.x, to.y) >= 0;
    if (rules->cone_cosine < 0)
        return inside_one | inside_other;
    /* The edges of a cone of no width would also admit what is straight behind. */
    return inside_one & inside_other & (rules->axis.x * to.x + rules->axis.y * to.y >= 0);
}

/* Whether a sensor at `centre` would find the profile in its cone and closer than the limit. */
COBBLE_INLINE bool in_range(const cobble_rules *rules, cobble_point centre,
                            const cobble_profile *profile, const cobble_shape *mask,
                            int64_t limit) {
    cobble_point nearest = pixel_nearest(profile->pixels, centre);
    bool inside = squared_length(cobble_point_minus(nearest, centre)) < limit;
    if (rules->has_cone)
        inside &= in_cone(rules, cobble_point_minus(profile->point, centre));
    if (!mask || !inside)
        return inside;
    cobble_point corner = {profile->pixels.low[0], profile->pixels.low[1]};
    cobble_point at = cobble_point_minus(centre, corner);
    /* The farthest corner of the filled part is often near enough, which settles it. */
    cobble_rect filled = mask->bounds;
    cobble_point farthest = {cobble_max(at.x - filled.low[0], filled.high[0] - 1 - at.x),
                             cobble_max(at.y - filled.low[1], filled.high[1] - 1 - at.y)};
    if (!cobble_rect_empty(filled) && squared_length(farthest) < limit)
        return true;
    return cobble_shape_distance_squared(mask, at.x, at.y, limit) < limit;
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

/* A radius, with its limit. */
typedef struct sensor_reach {
    double radius;
    int64_t limit;
} sensor_reach;

static bool passed_through(const cobble_world *world, const cobble_viewer *viewer, uint32_t slot,
                           cobble_profile profile, const cobble_shape *mask, sensor_reach reach,
                           bool held) {
    uint32_t outset = viewer->sensor->outset;
    cobble_point own = cobble_outset_motion(world, outset, viewer->sensor->owner.index);
    cobble_point other = cobble_outset_motion(world, outset, slot);
    cobble_point motion = cobble_point_minus(other, own);
    double moment;
    if (!(motion.x | motion.y) ||
        !cobble_sweep_meets(viewer, &profile, mask, motion, reach.radius, &moment))
        return false;
    /* A held target that started in range is on its way out, not through. */
    if (held && in_range(viewer->rules, cobble_point_plus(viewer->centre, motion), &profile, mask,
                         reach.limit))
        return false;
    return !viewer->rules->line_of_sight ||
           in_sight(world, viewer, slot, profile.point, motion_after(own, moment),
                    motion_after(other, moment));
}

uint32_t cobble_detect(const cobble_world *world, const cobble_viewer *viewer, uint32_t *ids,
                       uint32_t count, const uint8_t *stamps) {
    const cobble_rules *rules = viewer->rules;
    const cobble_target *targets = world->sensing->targets.items;
    const cobble_point still = {0, 0};
    bool uses_masks = rules->precise_collision_masks && rules->kind == COBBLE_COLLISION_RADAR;
    bool favours_held = cobble_rules_favour_held(rules);
    sensor_reach reaches[2] = {{0, 0}, {0, 0}}; /* the latest, for new targets and for held ones */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        uint32_t slot = targets[id].body.index;
        cobble_profile profile;
        if (!cobble_profile_of(world, rules, slot, &profile))
            continue;
        bool held = favours_held && stamps[id];
        double radius = viewer->sensor->radius + rules->leave_margin * held + profile.radius;
        sensor_reach *reach = &reaches[held];
        if (reach->radius != radius)
            *reach = (sensor_reach){radius, cobble_squared_limit(radius)};
        const cobble_shape *mask = uses_masks ? world->bodies.extras[slot].mask : NULL;
        bool found = in_range(rules, viewer->centre, &profile, mask, reach->limit);
        if (rules->line_of_sight && found)
            found = in_sight(world, viewer, slot, profile.point, still, still);
        if (rules->swept && !found)
            found = passed_through(world, viewer, slot, profile, mask, *reach, held);
        ids[kept] = id;
        kept += found;
    }
    return kept;
}

COBBLE_INLINE bool measure_slot(const cobble_world *world, const cobble_viewer *viewer,
                                uint32_t slot, cobble_note *note) {
    cobble_profile profile;
    if (!cobble_profile_of(world, viewer->rules, slot, &profile))
        return false;
    *note = (cobble_note){(double)squared_length(cobble_point_minus(profile.point, viewer->centre)),
                          profile.radius};
    return true;
}

bool cobble_measure(const cobble_world *world, const cobble_viewer *viewer, uint32_t id,
                    cobble_note *note) {
    cobble_body body = world->sensing->targets.items[id].body;
    return cobble_sensor_lives(viewer->sensor) && cobble_bodies_hold(&world->bodies, body) &&
           measure_slot(world, viewer, body.index, note);
}

void cobble_take_notes(const cobble_world *world, const cobble_sensor_slot *sensor,
                       const uint32_t *ids, uint32_t count, double *notes) {
    cobble_viewer viewer = cobble_viewer_of(world, sensor);
    size_t each = cobble_rules_notes(viewer.rules);
    for (uint32_t i = 0; i < count; i++, notes += each) {
        cobble_note note = {0, 0};
        (void)measure_slot(world, &viewer, world->sensing->targets.items[ids[i]].body.index, &note);
        notes[0] = note.squared_distance;
        notes[1] = note.radius; /* if there is only one each, the next overwrites it */
    }
}

cobble_note cobble_note_of(const cobble_world *world, const cobble_viewer *viewer, const cobble_hold *hold,
                           uint32_t place) {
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
        items[i].key = world->sensing->targets.items[hold->ids[items[i].value]].birth;
    (void)cobble_sort(world, order, 0);
    if (!nearest_first)
        return;
    for (size_t i = 0; i < order->count; i++)
        items[i].key = cobble_double_bits(
            cobble_note_of(world, viewer, hold, items[i].value).squared_distance);
    (void)cobble_sort(world, order, 0);
}
