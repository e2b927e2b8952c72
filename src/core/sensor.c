/* Adding, changing, reading and removing sensors. */
#include "sensor_detect.h"

bool cobble_sensor_alive(const cobble_world *world, cobble_sensor sensor) {
    const cobble_sensing *sensing = world->sensing;
    return sensing && sensor.index < sensing->sensors.count && (sensor.generation & 1) &&
           sensing->sensors.items[sensor.index].generation == sensor.generation;
}

static cobble_status check_sensor(cobble_world *world, cobble_sensor sensor) {
    if (cobble_sensor_alive(world, sensor))
        return COBBLE_OK;
    cobble_fail(world, COBBLE_STALE_HANDLE, "the sensor was removed, or never existed");
    return COBBLE_STALE_HANDLE;
}

static void disband_squads(cobble_sensing *sensing, uint32_t index) {
    sensing->pages.items[index / COBBLE_PAGE_SENSORS].squads.count = 0;
}

/* Gives a slot, which has its owner, settings that were checked. */
static cobble_status apply_settings(cobble_world *world, cobble_sensor_slot *sensor,
                                    cobble_sensor_kind kind,
                                    const cobble_sensor_settings *settings) {
    cobble_sensing *sensing = world->sensing;
    const cobble_rules *draft = cobble_rules_draft(world, kind, settings);
    if (!draft)
        return cobble_out_of_memory(world);
    const cobble_sensor_slot *namesake =
        kind == COBBLE_SENSOR ? cobble_namesake(sensing, sensor->owner.index, draft) : NULL;
    if (namesake && namesake != sensor)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                           "the body already has a sensor named \"%s\"; give this one another name",
                           cobble_rules_name(draft));
    bool sweeps = settings->swept && settings->is_enabled;
    bool joins = sweeps && sensor->outset == COBBLE_NONE;
    if ((joins && !cobble_outset_reserve(world)) || !cobble_rules_adopt(world, &sensor->rules))
        return cobble_out_of_memory(world);

    if (joins) {
        sensor->outset = cobble_outset_join(world);
    } else if (!sweeps) {
        cobble_outset_leave(sensing, sensor->outset);
        sensor->outset = COBBLE_NONE;
    }
    sensor->radius = settings->radius + 0.0;
    sensor->lane_limit = cobble_lane_limit(kind, sensor->radius);
    sensor->user_data = settings->user_data;
    return COBBLE_OK;
}

bool cobble_pages_reserve(cobble_world *world, size_t count) {
    cobble_sensing *sensing = world->sensing;
    if (!COBBLE_RESERVE(world, sensing->pages, count))
        return false;
    while (sensing->pages.count < count) {
        cobble_page_tables *tables = cobble_allocate(world, sizeof *tables);
        if (!tables)
            return false;
        sensing->pages.items[sensing->pages.count++] = (cobble_sensor_page){.tables = tables};
    }
    return true;
}

/* Makes an empty slot just past the last. */
static cobble_status prepare_new_slot(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    size_t index = sensing->sensors.count;
    if (index == COBBLE_MAX_SENSORS)
        return cobble_fail(world, COBBLE_LIMIT, "the world is at its limit of %d sensors",
                           COBBLE_MAX_SENSORS);
    if (!COBBLE_RESERVE(world, sensing->sensors, index + 1) ||
        !cobble_pages_reserve(world, cobble_pages_for(index + 1)))
        return cobble_out_of_memory(world);
    cobble_sensor_page *page = &sensing->pages.items[index / COBBLE_PAGE_SENSORS];
    cobble_holdings *holdings = cobble_page_holdings(page);
    size_t place = index % COBBLE_PAGE_SENSORS;
    if (!place)
        holdings->ids.count = holdings->notes.count = 0;
    if (!COBBLE_RESERVE(world, holdings->ids, holdings->ids.count + COBBLE_SPARE_LANES))
        return cobble_out_of_memory(world);
    holdings->id_at[place + 1] = (uint32_t)holdings->ids.count;
    holdings->note_at[place + 1] = (uint32_t)holdings->notes.count;
    sensing->sensors.items[index] =
        (cobble_sensor_slot){.rules = COBBLE_NONE, .outset = COBBLE_NONE, .next = COBBLE_NONE};
    return COBBLE_OK;
}

cobble_status cobble_sensor_add(cobble_world *world, cobble_body owner, cobble_sensor_kind kind,
                                const cobble_sensor_settings *settings, cobble_sensor *sensor) {
    COBBLE_TRY(cobble_check_change(world, owner));
    if ((unsigned)kind > COBBLE_COLLISION_RADAR)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "%d is not a kind of sensor", (int)kind);
    COBBLE_TRY(cobble_check_sensor_settings(world, settings, NULL));
    if (!cobble_sensing_start(world))
        return cobble_out_of_memory(world);
    cobble_sensing *sensing = world->sensing;
    uint32_t index = sensing->header.free_sensor;
    bool is_new = index == COBBLE_NONE;
    if (is_new) {
        COBBLE_TRY(prepare_new_slot(world));
        index = (uint32_t)sensing->sensors.count;
    }
    cobble_sensor_slot *slot = &sensing->sensors.items[index];
    slot->owner = owner;
    COBBLE_TRY(apply_settings(world, slot, kind, settings));

    sensing->sensors.count += is_new;
    sensing->header.free_sensor = slot->next;
    uint32_t *first = &sensing->links.items[owner.index].first_sensor;
    if (*first != COBBLE_NONE)
        sensing->sensors.items[*first].previous = index;
    slot->previous = COBBLE_NONE;
    slot->next = *first;
    *first = index;
    slot->generation++;
    slot->created = sensing->header.steps;
    disband_squads(sensing, index);
    cobble_rules_tidy(sensing);
    if (sensor)
        *sensor = cobble_sensor_handle(sensing, index);
    return COBBLE_OK;
}

cobble_status cobble_sensor_configure(cobble_world *world, cobble_sensor sensor,
                                      const cobble_sensor_settings *settings) {
    COBBLE_TRY(cobble_check_idle(world));
    COBBLE_TRY(check_sensor(world, sensor));
    cobble_sensor_slot *slot = &world->sensing->sensors.items[sensor.index];
    const cobble_rules *old = cobble_rules_of(world->sensing, slot);
    COBBLE_TRY(cobble_check_sensor_settings(world, settings, old));
    COBBLE_TRY(apply_settings(world, slot, (cobble_sensor_kind)old->kind, settings));
    disband_squads(world->sensing, sensor.index);
    cobble_rules_tidy(world->sensing);
    return COBBLE_OK;
}

cobble_status cobble_sensor_get(cobble_world *world, cobble_sensor sensor,
                                cobble_sensor_state *state) {
    COBBLE_TRY(check_sensor(world, sensor));
    COBBLE_TRY(cobble_check_given(world, state, "state"));
    const cobble_sensor_slot *slot = &world->sensing->sensors.items[sensor.index];
    const cobble_rules *rules = cobble_rules_of(world->sensing, slot);
    *state = (cobble_sensor_state){(cobble_sensor_kind)rules->kind, slot->owner,
                                   cobble_rules_settings(rules)};
    state->settings.radius = slot->radius;
    state->settings.user_data = slot->user_data;
    return COBBLE_OK;
}

/* Puts a removed sensor on the chain of those that events may name, or else frees its slot. */
static void file_removed_sensor(cobble_sensing *sensing, uint32_t index, bool may_be_named) {
    cobble_sensor_slot *sensor = &sensing->sensors.items[index];
    uint32_t *chain = &sensing->header.removed_sensor;
    if (!may_be_named) {
        cobble_rules_release(sensing, sensor->rules);
        sensor->rules = COBBLE_NONE;
        /* A slot that has used up its generations retires. */
        if (!sensor->generation)
            return;
        chain = &sensing->header.free_sensor;
    }
    sensor->next = *chain;
    *chain = index;
}

void cobble_sensor_end(cobble_world *world, uint32_t index) {
    cobble_sensing *sensing = world->sensing;
    cobble_sensor_slot *sensors = sensing->sensors.items;
    cobble_sensor_slot *sensor = &sensors[index];
    if (sensor->previous == COBBLE_NONE)
        sensing->links.items[sensor->owner.index].first_sensor = sensor->next;
    else
        sensors[sensor->previous].next = sensor->next;
    if (sensor->next != COBBLE_NONE)
        sensors[sensor->next].previous = sensor->previous;
    cobble_outset_leave(sensing, sensor->outset);
    sensor->outset = COBBLE_NONE;
    sensor->generation++;
    disband_squads(sensing, index);
    file_removed_sensor(sensing, index, sensor->created != sensing->header.steps);
}

void cobble_sensors_release(cobble_sensing *sensing) {
    uint32_t index = sensing->header.removed_sensor;
    sensing->header.removed_sensor = COBBLE_NONE;
    while (index != COBBLE_NONE) {
        uint32_t next = sensing->sensors.items[index].next;
        file_removed_sensor(sensing, index, cobble_hold_of(sensing, index).count > 0);
        index = next;
    }
}

cobble_status cobble_sensor_remove(cobble_world *world, cobble_sensor sensor) {
    COBBLE_TRY(cobble_check_idle(world));
    COBBLE_TRY(check_sensor(world, sensor));
    cobble_sensor_end(world, sensor.index);
    return COBBLE_OK;
}

cobble_status cobble_sensor_held(cobble_world *world, cobble_sensor sensor,
                                 cobble_body_list *held) {
    COBBLE_TRY(check_sensor(world, sensor));
    COBBLE_TRY(cobble_check_given(world, held, "held"));
    cobble_sensing *sensing = world->sensing;
    cobble_keyed_array *order = &sensing->book.order;
    cobble_hold hold = cobble_hold_of(sensing, sensor.index);
    cobble_viewer viewer = cobble_viewer_of(world, &sensing->sensors.items[sensor.index]);
    if (!COBBLE_RESERVE(world, world->listed, hold.count) ||
        !cobble_order_whole_hold(world, &viewer, &hold, viewer.rules->order_instances, order))
        return cobble_out_of_memory(world);
    for (uint32_t i = 0; i < hold.count; i++)
        world->listed.items[i] = sensing->targets.items[hold.ids[order->items[i].value]];
    *held = (cobble_body_list){world->listed.items, hold.count};
    return COBBLE_OK;
}
