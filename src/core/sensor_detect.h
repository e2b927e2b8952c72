/* The exact rules of detection. Grids and lanes only choose which targets are put to them. */
#ifndef COBBLE_CORE_SENSOR_DETECT_H
#define COBBLE_CORE_SENSOR_DETECT_H

#include "radius.h"
#include "sensor_state.h"

/* A sensor at the moment of a check. */
typedef struct cobble_viewer {
    const cobble_sensor_slot *sensor;
    const cobble_rules *rules;
    cobble_point centre; /* means nothing if the sensor was removed */
} cobble_viewer;

static inline cobble_point cobble_point_plus(cobble_point a, cobble_point b) {
    return (cobble_point){a.x + b.x, a.y + b.y};
}

static inline cobble_point cobble_point_minus(cobble_point a, cobble_point b) {
    return (cobble_point){a.x - b.x, a.y - b.y};
}

static inline int64_t cobble_squared_length(cobble_point vector) {
    return (int64_t)vector.x * vector.x + (int64_t)vector.y * vector.y;
}

static inline cobble_viewer cobble_viewer_of(const cobble_world *world,
                                             const cobble_sensor_slot *sensor) {
    const cobble_rules *rules = cobble_rules_of(world->sensing, sensor);
    cobble_point position = world->bodies.positions[sensor->owner.index];
    return (cobble_viewer){sensor, rules, cobble_point_plus(position, rules->offset)};
}

static inline int32_t cobble_lane_limit(cobble_sensor_kind kind, double radius) {
    if (kind == COBBLE_SENSOR)
        return (int32_t)cobble_float_bits((float)radius);
    return radius <= COBBLE_LANE_RANGE ? (int32_t)cobble_squared_limit(radius) : 0;
}

/* The body's COBBLE_SENSOR with the same name as these rules, or NULL. */
static inline const cobble_sensor_slot *cobble_namesake(const cobble_sensing *sensing,
                                                        uint32_t slot, const cobble_rules *rules) {
    for (uint32_t index = sensing->links.items[slot].first_sensor; index != COBBLE_NONE;) {
        const cobble_sensor_slot *sensor = &sensing->sensors.items[index];
        const cobble_rules *other = cobble_rules_of(sensing, sensor);
        if (other->kind == COBBLE_SENSOR && cobble_rules_share_name(other, rules))
            return sensor;
        index = sensor->next;
    }
    return NULL;
}

/* What a body shows to a sensor: it is detected if these pixels come within both radii. */
typedef struct cobble_profile {
    cobble_rect pixels;
    cobble_point point; /* that distances and cones are measured to */
    double radius;
} cobble_profile;

/* False if sensors with those rules, which are of that kind, cannot detect the body at all. */
COBBLE_INLINE bool cobble_profile_of(const cobble_world *world, const cobble_rules *rules,
                                     cobble_sensor_kind kind, uint32_t slot,
                                     cobble_profile *profile) {
    profile->point = world->bodies.positions[slot];
    profile->radius = 0;
    if (kind == COBBLE_COLLISION_RADAR) {
        profile->pixels = cobble_slot_collider(&world->bodies, slot);
        return world->bodies.traits[slot].size[0] > 0;
    }
    if (kind == COBBLE_SENSOR) {
        const cobble_sensor_slot *namesake = cobble_namesake(world->sensing, slot, rules);
        if (!namesake)
            return false;
        profile->point =
            cobble_point_plus(profile->point, cobble_rules_of(world->sensing, namesake)->offset);
        profile->radius = namesake->radius;
    }
    profile->pixels = cobble_rect_of(profile->point.x, profile->point.y, 1, 1);
    return true;
}

/* How far the body has moved since an outset. */
static inline cobble_point cobble_outset_motion(const cobble_world *world, uint32_t outset,
                                                uint32_t slot) {
    return cobble_point_minus(world->bodies.positions[slot],
                              world->sensing->outsets.items[outset].starts.items[slot]);
}

/* A blip that holds these pixels, and all within `radius`, throughout a motion that ends there. */
static inline cobble_blip cobble_blip_around(cobble_rect pixels, double radius,
                                             cobble_point motion) {
    const int32_t moved[2] = {motion.x, motion.y};
    cobble_blip blip = {{0, 0}, 0, 0};
    int32_t half[2];
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        int32_t low = pixels.low[axis] - cobble_max(moved[axis], 0);
        half[axis] = (pixels.high[axis] - cobble_min(moved[axis], 0) - low) >> 1;
        blip.at[axis] = low + half[axis];
    }
    /* The longer side plus half the shorter is never less than the diagonal. */
    int32_t diagonal = cobble_max(half[0], half[1]) + (cobble_min(half[0], half[1]) + 1) / 2;
    blip.reach = (uint32_t)diagonal + (uint32_t)radius + ((uint32_t)radius < radius);
    return blip;
}

/*
 * Keeps the ids of the live targets that the sensor detects, and returns how many.
 * If the rules care which of them it holds already, those have a stamp of 1.
 * `all_in_reach` says that their distances need no test.
 */
uint32_t cobble_detect(const cobble_world *world, const cobble_viewer *viewer, uint32_t *ids,
                       uint32_t count, const uint8_t *stamps, bool all_in_reach);

static inline bool cobble_rules_favour_held(const cobble_rules *rules) {
    return rules->swept || rules->leave_margin > 0;
}

static inline double cobble_cone_depth(const cobble_rules *rules, double x, double y) {
    return rules->axis.x * x + rules->axis.y * y;
}

/* Positive or zero if the vector is on the inner side of the cone's edge, for a side of 1 or -1. */
static inline double cobble_cone_margin(const cobble_rules *rules, double side, double x,
                                        double y) {
    double across = rules->axis.x * y - rules->axis.y * x;
    return cobble_cone_depth(rules, x, y) * rules->cone_sine - side * across * rules->cone_cosine;
}

/*
 * Whether the profile, at some moment of its straight motion relative to the sensor, was in the
 * cone and closer than the reach. *moment is then the nearest, from 0 at the start to 1 now.
 */
bool cobble_sweep_meets(const cobble_viewer *viewer, const cobble_profile *profile,
                        const cobble_shape *mask, cobble_point motion, double reach,
                        double *moment);

typedef struct cobble_note {
    double squared_distance, radius;
} cobble_note;

/* Measures a target now. False if it or the sensor is gone, or it shows no profile. */
bool cobble_measure(const cobble_world *world, const cobble_viewer *viewer, uint32_t id,
                    cobble_note *note);

/* Writes the notes of targets that the sensor has just detected. */
void cobble_take_notes(const cobble_world *world, const cobble_sensor_slot *sensor,
                       const uint32_t *ids, uint32_t count, double *notes);

/* What was noted of a held target. If nothing was, it is measured now, or else is all zeroes. */
cobble_note cobble_note_of(const cobble_world *world, const cobble_viewer *viewer,
                           const cobble_hold *hold, uint32_t place);

/* Sorts values that are places in the hold: oldest first, or nearest. Needs twice their room. */
void cobble_order_hold(cobble_world *world, const cobble_viewer *viewer, const cobble_hold *hold,
                       bool nearest_first, cobble_keyed_array *order);
/* Fills `order` with all the places, sorted likewise. False if out of memory. */
bool cobble_order_whole_hold(cobble_world *world, const cobble_viewer *viewer,
                             const cobble_hold *hold, bool nearest_first,
                             cobble_keyed_array *order);

#endif
