/**
 * Sensors in random games. tests/sensors/ checks what they detect. Here they only leave a digest
 * of their events, which must survive rollback and a lack of memory.
 */
#include "game.h"

#include <math.h>

static cobble_sensor_settings sensor_settings(game *self, cobble_body *instance,
                                              cobble_type *type) {
    dice *source = &self->dice;
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.radius = roll(source, 0, one_in(source, 8) ? 8000 : 400) / 4.0;
    settings.offset.x = roll(source, -8, 8);
    *instance = game_body(self)->handle;
    *type = (cobble_type)roll(source, 1, NAIVE_TYPES);
    settings.target_instances = instance;
    settings.target_instance_count = one_in(source, 3);
    settings.target_types = type;
    settings.target_type_count = !one_in(source, 6);
    settings.interval = roll(source, 1, 3);
    settings.phase = roll(source, 0, settings.interval - 1);
    settings.is_enabled = !one_in(source, 8);
    bool *flags[] = {&settings.exclude_myself,  &settings.precise_collision_masks,
                     &settings.order_instances, &settings.swept,
                     &settings.step_events,     &settings.distances};
    for (size_t i = 0; i < COUNT(flags); i++)
        *flags[i] = one_in(source, 3);
    settings.line_of_sight = one_in(source, 4) ? COBBLE_SOLID : 0;
    settings.leave_margin = one_in(source, 4) ? 6.5 : 0;
    if (one_in(source, 4)) {
        settings.direction = (cobble_vector){roll(source, -2, 2), 1};
        settings.field_of_view = roll(source, 0, 360);
    }
    return settings;
}

static bool owns_named_sensor(game *self, cobble_body body) {
    for (int i = 0; i < GAME_SENSOR_COUNT; i++) {
        cobble_sensor_state state;
        if (cobble_sensor_get(self->twin->world, self->memory.sensors[i], &state) == COBBLE_OK &&
            state.kind == COBBLE_SENSOR && naive_same_body(state.owner, body))
            return true;
    }
    return false;
}

void game_change_sensor(game *self) {
    twin *both = self->twin;
    cobble_sensor *sensor = &PICK(&self->dice, self->memory.sensors);
    cobble_body instance, owner = game_body(self)->handle;
    cobble_type type;
    cobble_sensor_settings settings = sensor_settings(self, &instance, &type);
    cobble_sensor_kind kind = (cobble_sensor_kind)roll(&self->dice, 0, 2);
    twin_begin(both, both->focus, "changing sensor %u", sensor->index);
    if (!cobble_sensor_alive(both->world, *sensor)) {
        if (kind != COBBLE_SENSOR || !owns_named_sensor(self, owner))
            TWIN_CALL(both, cobble_sensor_add(both->world, owner, kind, &settings, sensor));
    } else if (one_in(&self->dice, 3)) {
        TWIN_CALL(both, cobble_sensor_remove(both->world, *sensor));
    } else {
        TWIN_CALL(both, cobble_sensor_configure(both->world, *sensor, &settings));
    }
}

static void digest(game *self, uint64_t value) {
    self->memory.events = self->memory.events * 0x100000001b3u + dice_mix(value);
}

static void digest_event(game *self, const cobble_event *event,
                         const cobble_event_details *details) {
    digest(self, event->kind);
    digest(self, (uint64_t)event->sensor.generation << 32 | event->sensor.index);
    digest(self, (uint64_t)event->other.generation << 32 | event->other.index);
    digest(self, (uint64_t)details->owner.generation << 32 | details->owner.index);
    digest(self, (uint64_t)llround(details->distance_to_other * 1024));
}

/** Sometimes changes the world, and sometimes leaves the remaining events waiting. */
static bool hook(void *context, const cobble_event *event, const cobble_event_details *details) {
    game *self = context;
    digest_event(self, event, details);
    switch (roll(&self->dice, 0, 60)) {
    case 1:
        if (cobble_body_alive(self->twin->world, event->other) && self->twin->naive.body_count > 1)
            twin_remove(self->twin, event->other);
        break;
    case 2:
        game_add_body(self);
        break;
    case 3:
        game_change_sensor(self);
        break;
    case 4:
        return false;
    }
    return true;
}

void game_step(game *self) {
    twin *both = self->twin;
    int32_t manner = roll(&self->dice, 0, 3);
    cobble_step_options options = {
        .hook = manner == 1 ? hook : NULL, .hook_context = self, .wait = manner == 2};
    cobble_event_list events;
    cobble_event_details details;
    twin_begin(both, both->focus, "step");
    TWIN_CALL(both, cobble_world_step(both->world, &options, &events));
    for (size_t i = 0; !options.hook && i < events.count; i++) {
        TWIN_CALL(both, cobble_event_get_details(both->world, i, &details));
        digest_event(self, &events.items[i], &details);
    }
    cobble_event event;
    for (int left = options.wait ? roll(&self->dice, 0, 30) : 0;
         left && cobble_world_next_event(both->world, &event, &details); left--)
        digest_event(self, &event, &details);
}
