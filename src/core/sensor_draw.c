/* Draws each enabled sensor's reach, the edges of its cone, and what it holds. */
#include "sensor_detect.h"

#include <math.h>

static void draw_cone(const cobble_pen *pen, const cobble_viewer *viewer, const cobble_ink *ink) {
    const cobble_rules *rules = viewer->rules;
    cobble_vector axis = rules->axis;
    double scale = viewer->sensor->radius / cobble_sqrt(axis.x * axis.x + axis.y * axis.y);
    for (int side = -1; side <= 1; side += 2) {
        double x = axis.x * rules->cone_cosine - side * axis.y * rules->cone_sine;
        double y = axis.y * rules->cone_cosine + side * axis.x * rules->cone_sine;
        cobble_point edge = {(int32_t)floor(x * scale + 0.5), (int32_t)floor(y * scale + 0.5)};
        pen->line(pen->context, viewer->centre, cobble_point_plus(viewer->centre, edge), ink);
    }
}

/* Oldest first, so that the calls do not depend on the grids; short of memory, in any order. */
static void draw_detections(cobble_world *world, const cobble_pen *pen, const cobble_viewer *viewer,
                            cobble_hold hold) {
    const cobble_ink ink = {.kind = COBBLE_INK_DETECTION, .body = viewer->sensor->owner};
    cobble_keyed_array *order = &world->sensing->drawn;
    bool ordered = cobble_order_whole_hold(world, viewer, &hold, false, order);
    for (uint32_t i = 0; i < hold.count; i++) {
        uint32_t id = hold.ids[ordered && order->count == hold.count ? order->items[i].value : i];
        cobble_body body = world->sensing->targets.items[id];
        cobble_profile profile;
        if (cobble_bodies_hold(&world->bodies, body) &&
            cobble_profile_of(world, viewer->rules, (cobble_sensor_kind)viewer->rules->kind,
                              body.index, &profile))
            pen->line(pen->context, viewer->centre, profile.point, &ink);
    }
}

void cobble_sensing_draw(cobble_world *world, const cobble_pen *pen, cobble_rect view) {
    const cobble_sensing *sensing = world->sensing;
    for (uint32_t i = 0; i < sensing->sensors.count; i++) {
        const cobble_sensor_slot *sensor = &sensing->sensors.items[i];
        if (!cobble_sensor_lives(sensor))
            continue;
        cobble_viewer viewer = cobble_viewer_of(world, sensor);
        int32_t span = (int32_t)sensor->radius;
        cobble_rect reach = cobble_rect_of(viewer.centre.x - span, viewer.centre.y - span,
                                           2 * span + 1, 2 * span + 1);
        if (!viewer.rules->is_enabled || cobble_rect_empty(cobble_rect_common(reach, view)))
            continue;
        const cobble_ink ink = {.kind = COBBLE_INK_SENSOR, .body = sensor->owner};
        if (pen->circle)
            pen->circle(pen->context, viewer.centre, sensor->radius, &ink);
        if (pen->line && viewer.rules->has_cone)
            draw_cone(pen, &viewer, &ink);
        if (pen->line)
            draw_detections(world, pen, &viewer, cobble_hold_of(sensing, i));
    }
}
