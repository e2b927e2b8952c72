/* The start of a step: which sensors are due, and the grids of the targets that they look for. */
#include "sensor_detect.h"

enum { PAGES_FETCHED_AHEAD = 8 };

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
    const uint8_t *members = page->tables->lookouts.places;
    uint32_t count = 0;
    if (!cobble_sensor_lives(leader)) {
        const uint32_t *id_at = cobble_page_holdings(page)->id_at;
        for (size_t i = squad->first; i < squad->end; i++)
            count += page->tables->due[members[i]] = id_at[members[i] + 1] > id_at[members[i]];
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
        count += page->tables->due[place] = page->tables->beats[place] == beat;
    }
    return count;
}

static bool plan_page(cobble_world *world, size_t number) {
    cobble_sensing *sensing = world->sensing;
    cobble_sensor_page *page = &sensing->pages.items[number];
    if (!page->squads.count && !cobble_squads_form(world, number))
        return false;
    page->checked = page->any_due = page->any_swept = false;
    for (size_t i = 0; i < page->squads.count; i++) {
        cobble_squad *squad = &page->squads.items[i];
        const cobble_sensor_slot *leader = &sensing->sensors.items[squad->leader];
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

typedef struct roster_gathering {
    const cobble_world *world;
    const cobble_channel *channel;
    const cobble_roster *roster;
    cobble_blip *blips;
    cobble_blip_chunk *chunks;
} roster_gathering;

/* Returns how many of the members have a profile. */
static size_t gather_profiles(const cobble_world *world, const cobble_channel *channel,
                              const cobble_member *members, size_t count, cobble_blip *blips) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cobble_profile profile;
        cobble_point motion = {0, 0};
        if (!cobble_profile_of(world, channel->rules, (cobble_sensor_kind)channel->rules->kind,
                               members[i].slot, &profile))
            continue;
        if (channel->outset != COBBLE_NONE)
            motion = cobble_outset_motion(world, channel->outset, members[i].slot);
        blips[kept] = cobble_blip_around(profile.pixels, profile.radius, motion);
        blips[kept++].id = members[i].id;
    }
    return kept;
}

static void gather_chunk(void *context, size_t chunk, size_t task) {
    (void)task;
    const roster_gathering *job = context;
    size_t first = chunk * COBBLE_CHUNK_BLIPS;
    size_t count = cobble_smaller(job->roster->members.count - first, COBBLE_CHUNK_BLIPS);
    const cobble_member *members = job->roster->members.items + first;
    cobble_blip *blips = job->blips + first;
    if (job->channel->rules->kind != COBBLE_RADAR || job->channel->outset != COBBLE_NONE) {
        count = gather_profiles(job->world, job->channel, members, count, blips);
        job->chunks[chunk].extent = cobble_extent_of(blips, count);
        return;
    }
    const cobble_point *positions = job->world->bodies.positions;
    cobble_extent extent = cobble_extent_of(blips, 0);
    for (size_t i = 0; i < count; i++) {
        cobble_point at = positions[members[i].slot];
        blips[i] = (cobble_blip){{at.x, at.y}, members[i].id, 0};
        cobble_extent_add(&extent, cobble_extent_of(&blips[i], 1));
    }
    job->chunks[chunk].extent = extent;
}

static bool gather_roster(cobble_world *world, const cobble_channel *channel,
                          const cobble_roster *roster, cobble_extent *extent) {
    cobble_spot_grids *grids = &world->sensing->grids;
    size_t count = roster->members.count;
    size_t chunks = cobble_chunks_for(count);
    if (!count)
        return true;
    if (!COBBLE_RESERVE_SPARE(world, grids->blips, extent->count + count) ||
        !COBBLE_RESERVE(world, grids->chunks, cobble_chunks_for(extent->count + count)))
        return false;
    roster_gathering job = {world, channel, roster, grids->blips.items + extent->count,
                            grids->chunks.items};
    cobble_team_run(&world->sensing->team, count > COBBLE_SPOTS_THAT_STAY_CACHED, gather_chunk,
                    &job, chunks);
    for (size_t i = 0; i < chunks; i++) {
        const cobble_blip *from = job.blips + i * COBBLE_CHUNK_BLIPS;
        if (from != grids->blips.items + extent->count)
            memmove(grids->blips.items + extent->count, from,
                    job.chunks[i].extent.count * sizeof *from);
        cobble_extent_add(extent, job.chunks[i].extent);
    }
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

typedef struct spot_describing {
    const cobble_world *world;
    const cobble_rules *rules;
    cobble_spot_grid *grid;
} spot_describing;

static void describe_chunk(void *context, size_t chunk, size_t task) {
    (void)task;
    const spot_describing *job = context;
    const cobble_lane_grid *lanes = &job->grid->lanes;
    cobble_sensor_kind kind = (cobble_sensor_kind)job->rules->kind;
    size_t end = cobble_smaller((chunk + 1) * COBBLE_CHUNK_BLIPS, lanes->count);
    for (size_t i = chunk * COBBLE_CHUNK_BLIPS; i < end; i++) {
        uint32_t slot = job->world->sensing->targets.items[lanes->ids[i]].index;
        cobble_profile profile;
        if (!cobble_profile_of(job->world, job->rules, kind, slot, &profile))
            continue;
        const int32_t *low = profile.pixels.low, *high = profile.pixels.high;
        job->grid->spots.items[i] = cobble_lane_place(low[0], low[1]);
        job->grid->extras.items[i] =
            kind == COBBLE_RADAR    ? cobble_coarse_place(low[0], low[1])
            : kind == COBBLE_SENSOR ? cobble_float_bits((float)profile.radius)
                                    : cobble_lane_place(high[0] - 1 - low[0], high[1] - 1 - low[1]);
    }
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
    cobble_team_run(&world->sensing->team, lanes->count > COBBLE_SPOTS_THAT_STAY_CACHED,
                    describe_chunk, &(spot_describing){world, channel->rules, grid},
                    cobble_chunks_for(lanes->count));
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
    cobble_extent extent = cobble_extent_of(NULL, 0);
    for (cobble_type type = channel->type; type; type = next_descendant(world, channel->type, type))
        if (!gather_roster(world, channel, &sensing->rosters.items[type], &extent))
            return false;
    channel->first_grid = sensing->grids.used;
    if (!cobble_grids_build(world, &sensing->team, &sensing->grids, extent, channel->demand))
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
    for (size_t i = 0, pages = cobble_pages_for(sensing->sensors.count); i < pages; i++) {
        if (i + PAGES_FETCHED_AHEAD < pages) {
            COBBLE_PREFETCH(sensing->pages.items[i + PAGES_FETCHED_AHEAD].squads.items);
            COBBLE_PREFETCH(
                &sensing->sensors.items[(i + PAGES_FETCHED_AHEAD) * COBBLE_PAGE_SENSORS].rules);
        }
        if (!plan_page(world, i))
            return false;
    }
    for (size_t i = 0; i < sensing->channels.count; i++)
        if (!build_channel(world, &sensing->channels.items[i]))
            return false;
    return true;
}
