/* The start of a step: which sensors are due, and the grids of the targets that they look for. */
#include "sensor_detect.h"

cobble_channel *cobble_channel_find(const cobble_sensing *sensing, const cobble_rules *rules,
                                    uint32_t outset, cobble_type type) {
    for (uint32_t i = sensing->rosters.items[type].first_channel; i != COBBLE_NONE;) {
        cobble_channel *channel = &sensing->channels.items[i];
        if (channel->outset == outset && channel->rules->kind == rules->kind &&
            (rules->kind != COBBLE_SENSOR || cobble_rules_share_name(channel->rules, rules)))
            return channel;
        i = channel->next;
    }
    return NULL;
}

/* Adds the demand of so many sensors like this one. */
static bool subscribe(cobble_world *world, const cobble_sensor_slot *sensor, uint32_t count) {
    cobble_sensing *sensing = world->sensing;
    cobble_viewer viewer = cobble_viewer_of(world, sensor);
    const cobble_rules *rules = viewer.rules;
    uint32_t reach = cobble_viewer_blip(world, &viewer).reach;
    for (uint32_t i = 0; i < rules->types; i++) {
        cobble_type type = cobble_rules_types(rules)[i];
        cobble_channel *channel = cobble_channel_find(sensing, rules, sensor->outset, type);
        if (!channel) {
            uint32_t *first = &sensing->rosters.items[type].first_channel;
            cobble_channel fresh = {rules, sensor->outset, type, *first, {0, 0}, 0, 0};
            if (!COBBLE_APPEND(world, sensing->channels, fresh))
                return false;
            *first = (uint32_t)sensing->channels.count - 1;
            channel = &sensing->channels.items[*first];
        }
        cobble_demand_add(&channel->demand, reach, count);
    }
    return true;
}

static bool is_due(const cobble_sensing *sensing, const cobble_sensor_slot *sensor) {
    const cobble_rules *rules = cobble_rules_of(sensing, sensor);
    if (!rules->is_enabled || rules->interval == 1)
        return rules->is_enabled;
    int64_t age = (int64_t)(sensing->header.steps + 1 - sensor->created);
    return (age - rules->phase) % rules->interval == 0;
}

static bool plan_page(cobble_world *world, size_t number) {
    cobble_sensing *sensing = world->sensing;
    cobble_sensor_page *page = &sensing->pages.items[number];
    const cobble_sensor_slot *sensors = sensing->sensors.items + number * COBBLE_PAGE_SENSORS;
    /* Neighbours are often alike, and then subscribe together. */
    const cobble_sensor_slot *model = NULL;
    uint32_t alike = 0;
    bool any_due = false;
    page->checked = page->any_swept = false;
    for (uint32_t i = 0, count = cobble_page_sensors(sensing, number); i < count; i++) {
        const cobble_sensor_slot *sensor = &sensors[i];
        bool lives = cobble_sensor_lives(sensor);
        bool due = lives ? is_due(sensing, sensor)
                         : cobble_hold_in(&page->holdings[page->current], i).count > 0;
        any_due |= page->due[i] = due;
        if (!due || !lives)
            continue;
        if (model && model->rules == sensor->rules && model->radius == sensor->radius &&
            sensor->outset == COBBLE_NONE) {
            alike++;
            continue;
        }
        if (model && !subscribe(world, model, alike))
            return false;
        page->any_swept |= sensor->outset != COBBLE_NONE;
        model = sensor;
        alike = 1;
    }
    page->any_due = any_due;
    return (!model || subscribe(world, model, alike)) &&
           (!page->any_swept || cobble_outset_reserve(world));
}

static bool gather_roster(cobble_world *world, const cobble_channel *channel,
                          const cobble_roster *roster) {
    cobble_spot_grids *grids = &world->sensing->grids;
    const cobble_member *members = roster->members.items;
    size_t count = roster->members.count;
    if (!count)
        return true;
    if (!COBBLE_RESERVE_SPARE(world, grids->blips, grids->blips.count + count))
        return false;
    cobble_blip *blip = grids->blips.items + grids->blips.count;
    if (channel->rules->kind == COBBLE_RADAR && channel->outset == COBBLE_NONE) {
        const cobble_point *positions = world->bodies.positions;
        for (size_t i = 0; i < count; i++) {
            cobble_point at = positions[members[i].slot];
            *blip++ = (cobble_blip){{at.x, at.y}, members[i].id, 0};
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            cobble_profile profile;
            cobble_point motion = {0, 0};
            if (!cobble_profile_of(world, channel->rules, members[i].slot, &profile))
                continue;
            if (channel->outset != COBBLE_NONE)
                motion = cobble_outset_motion(world, channel->outset, members[i].slot);
            *blip = cobble_blip_around(profile.pixels, profile.radius, motion);
            blip++->id = members[i].id;
        }
    }
    grids->blips.count = (size_t)(blip - grids->blips.items);
    return true;
}

/* The next of root's descendants, depth first, or 0. */
static cobble_type next_descendant(const cobble_world *world, cobble_type root, cobble_type type) {
    const cobble_roster *rosters = world->sensing->rosters.items;
    if (rosters[type].first_child)
        return rosters[type].first_child;
    while (type != root && !rosters[type].next_sibling)
        type = world->names.types.items[type - 1].parent;
    return type == root ? 0 : rosters[type].next_sibling;
}

static bool build_channel(cobble_world *world, cobble_channel *channel) {
    cobble_sensing *sensing = world->sensing;
    sensing->grids.blips.count = 0;
    for (cobble_type type = channel->type; type; type = next_descendant(world, channel->type, type))
        if (!gather_roster(world, channel, &sensing->rosters.items[type]))
            return false;
    channel->first_grid = sensing->grids.used;
    if (!cobble_grids_build(world, &sensing->grids, channel->demand))
        return false;
    channel->grid_count = sensing->grids.used - channel->first_grid;
    return true;
}

bool cobble_plan_step(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    for (size_t i = 0; i < sensing->channels.count; i++)
        sensing->rosters.items[sensing->channels.items[i].type].first_channel = COBBLE_NONE;
    sensing->channels.count = 0;
    sensing->grids.used = 0;
    if (!cobble_rosters_refresh(world))
        return false;
    for (size_t i = 0; i < cobble_pages_for(sensing->sensors.count); i++)
        if (!plan_page(world, i))
            return false;
    for (size_t i = 0; i < sensing->channels.count; i++)
        if (!build_channel(world, &sensing->channels.items[i]))
            return false;
    return true;
}
