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

/* Adds the demand of a squad of sensors like this one. */
static bool subscribe(cobble_world *world, const cobble_sensor_slot *sensor,
                      const cobble_squad *squad) {
    cobble_sensing *sensing = world->sensing;
    const cobble_rules *rules = cobble_rules_of(sensing, sensor);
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
        channel->demand.sensors += squad->due;
        channel->demand.radius_bits += (uint64_t)squad->due * squad->radius_bits;
    }
    return true;
}

/* Returns how many of the squad are due. Removed sensors are, until they have let go. */
static uint32_t mark_due(const cobble_sensing *sensing, cobble_sensor_page *page,
                         const cobble_squad *squad, const cobble_sensor_slot *leader) {
    const uint8_t *members = page->members;
    uint32_t count = 0;
    if (!cobble_sensor_lives(leader)) {
        const uint32_t *id_at = page->holdings[page->current].id_at;
        for (size_t i = squad->first; i < squad->end; i++)
            count += page->due[members[i]] = id_at[members[i] + 1] > id_at[members[i]];
        return count;
    }
    const cobble_rules *rules = cobble_rules_of(sensing, leader);
    if (rules->is_enabled && rules->interval == 1)
        return squad->end - squad->first;
    uint32_t beat = rules->is_enabled
                        ? (uint32_t)((sensing->header.steps + 1) % (uint32_t)rules->interval)
                        : COBBLE_NONE;
    for (size_t i = squad->first, end = squad->end; i < end; i++) {
        size_t place = members[i];
        count += page->due[place] = page->lookouts[place].beat == beat;
    }
    return count;
}

static bool plan_page(cobble_world *world, size_t number) {
    cobble_sensing *sensing = world->sensing;
    cobble_sensor_page *page = &sensing->pages.items[number];
    if (!page->squads.count && !cobble_squads_form(world, number))
        return false;
    page->checked = page->any_due = page->any_swept = false;
    memset(page->due, true, sizeof page->due);
    for (size_t i = 0; i < page->squads.count; i++) {
        cobble_squad *squad = &page->squads.items[i];
        const cobble_sensor_slot *leader =
            &sensing->sensors.items[number * COBBLE_PAGE_SENSORS + page->members[squad->first]];
        squad->due = mark_due(sensing, page, squad, leader);
        page->any_due |= squad->due > 0;
        if (!squad->due || !cobble_sensor_lives(leader))
            continue;
        page->any_swept |= leader->outset != COBBLE_NONE;
        if (!subscribe(world, leader, squad))
            return false;
    }
    return !page->any_swept || cobble_outset_reserve(world);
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
            if (!cobble_profile_of(world, channel->rules, (cobble_sensor_kind)channel->rules->kind,
                                   members[i].slot, &profile))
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

/* Gives the lanes what they need to test the spots exactly, unless they are of sweeps. */
static bool describe_spots(cobble_world *world, const cobble_channel *channel,
                           cobble_spot_grid *grid) {
    cobble_sensor_kind kind = (cobble_sensor_kind)channel->rules->kind;
    cobble_lane_grid *lanes = &grid->lanes;
    if (channel->outset != COBBLE_NONE || (kind == COBBLE_RADAR && !lanes->fold))
        return true;
    if (!COBBLE_RESERVE_SPARE(world, grid->extras, (size_t)lanes->count + COBBLE_LANES))
        return false;
    uint32_t *extras = grid->extras.items;
    memset(extras + lanes->count, 0, COBBLE_LANES * sizeof *extras);
    for (size_t i = 0; i < lanes->count; i++) {
        uint32_t slot = world->sensing->targets.items[lanes->ids[i]].body.index;
        cobble_profile profile;
        if (!cobble_profile_of(world, channel->rules, kind, slot, &profile))
            continue;
        const int32_t *low = profile.pixels.low, *high = profile.pixels.high;
        grid->spots.items[i] = cobble_lane_place(low[0], low[1]);
        extras[i] = kind == COBBLE_RADAR ? cobble_coarse_place(low[0], low[1])
                    : kind == COBBLE_SENSOR
                        ? cobble_float_bits((float)profile.radius)
                        : cobble_lane_place(high[0] - 1 - low[0], high[1] - 1 - low[1]);
    }
    lanes->extras = extras;
    lanes->kind = kind == COBBLE_RADAR    ? COBBLE_FAR_POINTS
                  : kind == COBBLE_SENSOR ? COBBLE_DISCS
                                          : COBBLE_BOXES;
    grid->exact_span -= 2 * (int32_t)cobble_smaller(grid->reach, COBBLE_LANE_RANGE);
    /* Across the whole world, even coarse places are out of the lanes' range. */
    if (kind == COBBLE_RADAR && lanes->high[0] - lanes->low[0] < COBBLE_MAX_COORDINATE)
        grid->exact_span = (1 << COBBLE_COARSE_BITS) - 1;
    return true;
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
    for (uint32_t i = channel->first_grid; i < sensing->grids.used; i++)
        if (!describe_spots(world, channel, &sensing->grids.all.items[i]))
            return false;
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
