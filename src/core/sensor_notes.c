/* The distances that a sensor notes of what it holds, and the order of a hold. */
#include "sensor_detect.h"

COBBLE_INLINE bool measure_slot(const cobble_world *world, const cobble_viewer *viewer,
                                cobble_sensor_kind kind, uint32_t slot, cobble_note *note) {
    cobble_profile profile;
    if (!cobble_profile_of(world, viewer->rules, kind, slot, &profile))
        return false;
    *note = (cobble_note){
        (double)cobble_squared_length(cobble_point_minus(profile.point, viewer->centre)),
        profile.radius};
    return true;
}

bool cobble_measure(const cobble_world *world, const cobble_viewer *viewer, uint32_t id,
                    cobble_note *note) {
    cobble_body body = world->sensing->targets.items[id];
    return cobble_sensor_lives(viewer->sensor) && cobble_bodies_hold(&world->bodies, body) &&
           measure_slot(world, viewer, (cobble_sensor_kind)viewer->rules->kind, body.index, note);
}

void cobble_take_notes(const cobble_world *world, const cobble_sensor_slot *sensor,
                       const uint32_t *ids, uint32_t count, double *notes) {
    cobble_viewer viewer = cobble_viewer_of(world, sensor);
    const cobble_body *targets = world->sensing->targets.items;
    cobble_note note = {0, 0};
    if (viewer.rules->kind == COBBLE_SENSOR) {
        for (size_t i = 0; i < count; i++) {
            (void)measure_slot(world, &viewer, COBBLE_SENSOR, targets[ids[i]].index, &note);
            notes[2 * i] = note.squared_distance;
            notes[2 * i + 1] = note.radius;
        }
        return;
    }
    /* Both kinds of radar measure to the target's position. */
    for (size_t i = 0; i < count; i++) {
        (void)measure_slot(world, &viewer, COBBLE_RADAR, targets[ids[i]].index, &note);
        notes[i] = note.squared_distance;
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
