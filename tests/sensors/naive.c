#include "naive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide;

typedef struct spot {
    int64_t x, y;
} spot;

void naive_read_bodies(naive_sensing *naive, cobble_world *world) {
    for (int i = 0; i < naive->body_count; i++)
        if (naive->bodies[i].alive)
            cobble_body_get(world, naive->bodies[i].handle, &naive->bodies[i].state);
}

void naive_placed(naive_sensing *naive, int body, cobble_point position) {
    for (int i = 0; i < naive->sensor_count; i++)
        naive->sensors[i].pairs[body].sweep_start = position;
}

static bool sweeps(const naive_sensor *sensor) {
    return sensor->alive && sensor->settings.swept && sensor->settings.is_enabled;
}

static void start_sweep(const naive_sensing *naive, naive_sensor *sensor,
                        const naive_sensor *with) {
    sensor->sweep_age = 0;
    for (int i = 0; i < naive->body_count; i++) {
        const cobble_body_state *state = &naive->bodies[i].state;
        sensor->pairs[i].sweep_start =
            with ? with->pairs[i].sweep_start : (cobble_point){state->x, state->y};
    }
}

void naive_configure(naive_sensing *naive, naive_sensor *sensor,
                     const cobble_sensor_settings *settings) {
    if (settings->swept && settings->is_enabled && !sweeps(sensor)) {
        /* Sweeps that start between the same two steps start together. */
        const naive_sensor *with = NULL;
        for (int i = 0; i < naive->sensor_count; i++)
            if (sweeps(&naive->sensors[i]) && !naive->sensors[i].sweep_age)
                with = &naive->sensors[i];
        start_sweep(naive, sensor, with);
    }
    for (size_t i = 0; i < settings->target_instance_count; i++)
        sensor->instances[i] = settings->target_instances[i];
    for (size_t i = 0; i < settings->target_type_count; i++)
        sensor->types[i] = settings->target_types[i];
    sensor->settings = *settings;
    sensor->settings.target_instances = sensor->instances;
    sensor->settings.target_types = sensor->types;
}

const naive_sensor *naive_namesake(const naive_sensing *naive, int body, const char *name) {
    for (int i = 0; i < naive->sensor_count; i++) {
        const naive_sensor *sensor = &naive->sensors[i];
        if (sensor->owner == body && sensor->alive && sensor->kind == COBBLE_SENSOR &&
            !strcmp(sensor->settings.name, name))
            return sensor;
    }
    return NULL;
}

static spot centre_of(const naive_sensing *naive, const naive_sensor *sensor) {
    const cobble_body_state *owner = &naive->bodies[sensor->owner].state;
    return (spot){owner->x + sensor->settings.offset.x, owner->y + sensor->settings.offset.y};
}

static spot corner_of(const cobble_body_state *state) {
    return (spot){state->x + state->offset.x, state->y + state->offset.y};
}

static int64_t clamped(int64_t value, int64_t low, int64_t size) {
    return value < low ? low : value >= low + size ? low + size - 1 : value;
}

static spot nearest_pixel(const cobble_body_state *state, spot to) {
    spot corner = corner_of(state);
    return (spot){clamped(to.x, corner.x, state->width), clamped(to.y, corner.y, state->height)};
}

static int64_t squared_distance(spot a, spot b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Whether the pixel is closer than the radius to some point of the line. */
static bool near_line(spot pixel, spot from, spot to, double radius) {
    wide quarters = (int64_t)(radius * 4);
    int64_t length = squared_distance(from, to);
    int64_t along = (pixel.x - from.x) * (to.x - from.x) + (pixel.y - from.y) * (to.y - from.y);
    wide across = (pixel.x - from.x) * (to.y - from.y) - (pixel.y - from.y) * (to.x - from.x);
    if (along <= 0 || along >= length)
        return 16 * (wide)squared_distance(pixel, along <= 0 ? from : to) < quarters * quarters;
    return 16 * across * across < quarters * quarters * length;
}

static bool collider_near_line(const naive_body *body, bool masked, spot from, spot to,
                               double radius) {
    const cobble_body_state *state = &body->state;
    spot corner = corner_of(state);
    masked = masked && state->has_mask;
    if (!state->width || !near_line(corner, from, to, radius + state->width + state->height))
        return false;
    if (state->width > NAIVE_MASK_SIDE && !squared_distance(from, to))
        return near_line(nearest_pixel(state, to), from, to, radius);
    /* Of a large box, a line meets the rim or has an end inside. */
    if (!masked && near_line(nearest_pixel(state, to), from, to, radius))
        return true;
    for (int y = 0; y < state->height; y++) {
        bool whole_row = masked || y == 0 || y == state->height - 1 || state->width == 1;
        for (int x = 0; x < state->width; x += whole_row ? 1 : state->width - 1)
            if ((!masked || body->mask[y * state->width + x]) &&
                near_line((spot){corner.x + x, corner.y + y}, from, to, radius))
                return true;
    }
    return false;
}

static bool hides(const naive_sensing *naive, const naive_sensor *sensor, int target, spot pixel) {
    cobble_layers layers = sensor->settings.line_of_sight;
    const int64_t side = NAIVE_CELLS * NAIVE_TILE;
    if (pixel.x >= 0 && pixel.y >= 0 && pixel.x < side && pixel.y < side) {
        int tile = naive->cells[pixel.y / NAIVE_TILE][pixel.x / NAIVE_TILE];
        if ((tile == NAIVE_SOLID && layers & COBBLE_SOLID) ||
            (tile == NAIVE_SMOKE && layers & NAIVE_SMOKE_LAYER))
            return true;
    }
    for (int i = 0; i < naive->body_count; i++) {
        const cobble_body_state *state = &naive->bodies[i].state;
        if (state->settings.layer & layers && naive->bodies[i].alive && i != target &&
            i != sensor->owner && !state->settings.one_way && state->width &&
            !squared_distance(nearest_pixel(state, pixel), pixel))
            return true;
    }
    return false;
}

static bool sees(const naive_sensing *naive, const naive_sensor *sensor, int target, spot to) {
    const cobble_body_state *owner = &naive->bodies[sensor->owner].state;
    const cobble_body_state *other = &naive->bodies[target].state;
    spot at = centre_of(naive, sensor);
    if (owner->width)
        at = nearest_pixel(owner, at);
    if (other->width)
        to = (spot){corner_of(other).x + other->width / 2, corner_of(other).y + other->height / 2};
    int64_t wide_x = llabs(to.x - at.x);
    int64_t wide_y = llabs(to.y - at.y);
    for (int64_t x = 0, y = 0; !hides(naive, sensor, target, at);) {
        if (x == wide_x && y == wide_y)
            return true;
        /* Which border the line crosses next. At a corner it takes the upper pixel. */
        int64_t lead = (2 * x + 1) * wide_y - (2 * y + 1) * wide_x;
        if (lead < 0 || (lead == 0 && to.y > at.y)) {
            x++;
            at.x += to.x > at.x ? 1 : -1;
        } else {
            y++;
            at.y += to.y > at.y ? 1 : -1;
        }
    }
    return false;
}

static bool in_cone(const cobble_sensor_settings *settings, spot from, spot to) {
    double x = (double)(to.x - from.x);
    double y = (double)(to.y - from.y);
    cobble_vector axis = settings->direction;
    if ((axis.x == 0 && axis.y == 0) || (x == 0 && y == 0))
        return true;
    double angle = fabs(atan2(axis.x * y - axis.y * x, axis.x * x + axis.y * y));
    return angle * 45 / atan(1) <= settings->field_of_view / 2 + 1e-11;
}

static bool is_target(const cobble_world *world, const naive_sensor *sensor,
                      const naive_body *body) {
    for (size_t i = 0; i < sensor->settings.target_instance_count; i++)
        if (!memcmp(&sensor->instances[i], &body->handle, sizeof body->handle))
            return true;
    for (size_t i = 0; i < sensor->settings.target_type_count; i++)
        if (cobble_type_is(world, body->state.settings.type, sensor->types[i]))
            return true;
    return false;
}

/* The point that distances are measured to, and the other radius. False if there is none. */
static bool measured_point(const naive_sensing *naive, const naive_sensor *sensor, int target,
                           spot *point, double *radius) {
    const naive_body *body = &naive->bodies[target];
    if (!sensor->alive || !body->alive)
        return false;
    *point = (spot){body->state.x, body->state.y};
    *radius = 0;
    if (sensor->kind != COBBLE_SENSOR)
        return sensor->kind == COBBLE_RADAR || body->state.width;
    const naive_sensor *other = naive_namesake(naive, target, sensor->settings.name);
    if (other) {
        *point = centre_of(naive, other);
        *radius = other->settings.radius;
    }
    return other;
}

static bool reaches(const naive_sensor *sensor, const naive_body *body, spot point, spot from,
                    spot to, double radius) {
    if (sensor->kind == COBBLE_COLLISION_RADAR)
        return collider_near_line(body, sensor->settings.precise_collision_masks, from, to, radius);
    return near_line(point, from, to, radius);
}

static spot motion_of(const naive_sensing *naive, const naive_sensor *sensor, int body) {
    cobble_point start = sensor->pairs[body].sweep_start;
    return (spot){naive->bodies[body].state.x - start.x, naive->bodies[body].state.y - start.y};
}

static bool detects(const naive_sensing *naive, const cobble_world *world,
                    const naive_sensor *sensor, int target) {
    const cobble_sensor_settings *settings = &sensor->settings;
    const naive_body *body = &naive->bodies[target];
    bool held = sensor->pairs[target].held;
    spot point;
    double radius;
    if (!body->alive || !is_target(world, sensor, body) ||
        !measured_point(naive, sensor, target, &point, &radius))
        return false;
    if (target == sensor->owner &&
        (sensor->kind != COBBLE_COLLISION_RADAR || settings->exclude_myself))
        return false;
    radius += settings->radius + (held ? settings->leave_margin : 0);
    spot centre = centre_of(naive, sensor);
    if (reaches(sensor, body, point, centre, centre, radius))
        return in_cone(settings, centre, point) &&
               (!settings->line_of_sight || sees(naive, sensor, target, point));
    if (!settings->swept)
        return false;
    spot own = motion_of(naive, sensor, sensor->owner);
    spot other = motion_of(naive, sensor, target);
    spot start = {centre.x + other.x - own.x, centre.y + other.y - own.y};
    return reaches(sensor, body, point, start, centre, radius) &&
           !(held && reaches(sensor, body, point, start, start, radius));
}

static void measure(const naive_sensing *naive, const naive_sensor *sensor, int target,
                    naive_pair *pair) {
    spot point;
    double radius;
    if (measured_point(naive, sensor, target, &point, &radius)) {
        pair->squared_distance = squared_distance(point, centre_of(naive, sensor));
        pair->other_radius = (float)radius;
    }
}

/* What was noted at the last check, or else what can be measured now. */
static naive_pair note_of(const naive_sensing *naive, const naive_sensor *sensor, int target) {
    naive_pair pair = {0};
    if (sensor->pairs[target].noted)
        return sensor->pairs[target];
    measure(naive, sensor, target, &pair);
    return pair;
}

static naive_event event_of(const naive_sensing *naive, const naive_sensor *sensor, int target,
                            cobble_event_kind kind) {
    naive_event made = {{kind, sensor->handle, naive->bodies[target].handle},
                        {naive->bodies[sensor->owner].handle, sensor->settings.user_data, 0, 0, 0}};
    if (!sensor->settings.distances)
        return made;
    naive_pair note = note_of(naive, sensor, target);
    double distance = sqrt((double)note.squared_distance);
    measure(naive, sensor, target, &note);
    made.details.distance_to_other = distance;
    made.details.distance_to_border = sensor->settings.radius - distance;
    if (sensor->kind == COBBLE_SENSOR)
        made.details.overlap_distance = sensor->settings.radius + note.other_radius - distance;
    return made;
}

static int held_in_order(const naive_sensing *naive, const naive_sensor *sensor, int *order) {
    int count = 0;
    double keys[NAIVE_BODIES];
    for (int i = 0; i < naive->body_count; i++) {
        if (!sensor->pairs[i].held)
            continue;
        keys[i] = sensor->settings.order_instances
                      ? (double)note_of(naive, sensor, i).squared_distance
                      : 0;
        int at = count++;
        for (; at > 0 && keys[order[at - 1]] > keys[i]; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    return count;
}

size_t naive_held(const naive_sensing *naive, const naive_sensor *sensor, cobble_body *bodies) {
    int order[NAIVE_BODIES];
    int count = held_in_order(naive, sensor, order);
    for (int i = 0; i < count; i++)
        bodies[i] = naive->bodies[order[i]].handle;
    return (size_t)count;
}

static size_t check(naive_sensing *naive, const cobble_world *world, naive_sensor *sensor,
                    naive_event *events) {
    naive_event leaves[NAIVE_BODIES];
    bool was_held[NAIVE_BODIES];
    size_t leave_count = 0;
    for (int i = 0; i < naive->body_count; i++) {
        naive_pair *pair = &sensor->pairs[i];
        was_held[i] = pair->held;
        pair->held = sensor->alive && detects(naive, world, sensor, i);
        if (was_held[i] && !pair->held)
            leaves[leave_count++] = event_of(naive, sensor, i, COBBLE_LEAVE);
        pair->noted =
            pair->held && (sensor->settings.distances || sensor->settings.order_instances);
        if (pair->noted)
            measure(naive, sensor, i, pair);
    }
    int order[NAIVE_BODIES];
    size_t count = 0;
    for (int i = 0, held = held_in_order(naive, sensor, order); i < held; i++)
        if (!was_held[order[i]] || sensor->settings.step_events)
            events[count++] =
                event_of(naive, sensor, order[i], was_held[order[i]] ? COBBLE_STEP : COBBLE_ENTER);
    memcpy(events + count, leaves, leave_count * sizeof *leaves);
    start_sweep(naive, sensor, NULL);
    return count + leave_count;
}

size_t naive_step(naive_sensing *naive, cobble_world *world, naive_event *events) {
    naive_read_bodies(naive, world);
    size_t count = 0;
    for (uint32_t index = 0; index < (uint32_t)naive->sensor_count; index++) {
        for (int i = 0; i < naive->sensor_count; i++) {
            naive_sensor *sensor = &naive->sensors[i];
            const cobble_sensor_settings *settings = &sensor->settings;
            if (sensor->handle.index != index)
                continue;
            sensor->age++;
            sensor->sweep_age++;
            if (!sensor->alive ||
                (settings->is_enabled && (sensor->age - settings->phase) % settings->interval == 0))
                count += check(naive, world, sensor, events + count);
        }
    }
    return count;
}
