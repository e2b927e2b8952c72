/* Finds what a page's sensors hold now: each squad scans its grids, and the rules judge. */
#include "sensor_check.h"

/* No two points are farther apart along an axis, and adding it to a centre cannot overflow. */
#define GREATEST_SPAN (5U * COBBLE_MAX_COORDINATE)

/* Where each due sensor's new hold is, in the worker's `found`. */
typedef struct page_finds {
    uint32_t first[COBBLE_PAGE_SENSORS], count[COBBLE_PAGE_SENSORS];
    bool in_order; /* one scan found them all, so the worker's `ends` say where they are */
} page_finds;

/* The due sensors of one squad. */
typedef struct squad_search {
    const cobble_rules *rules; /* of one of them */
    uint32_t outset;
    uint8_t places[COBBLE_PAGE_SENSORS];
    uint32_t spans[COBBLE_PAGE_SENSORS];
    cobble_probes probes;
    uint32_t greatest_span;
    bool exact; /* the lanes' answer needs no second look */
    uint32_t scans;
} squad_search;

static void aim_squad(const cobble_page_check *check, const cobble_squad *squad,
                      squad_search *restrict search) {
    const cobble_sensor_page *page = check->page;
    const cobble_point *positions = check->world->bodies.positions;
    const cobble_point offset = search->rules->offset;
    cobble_probes *probes = &search->probes;
    size_t count = squad->end - squad->first;
    memcpy(search->places, page->members + squad->first, count);
    if (squad->due < count) {
        count = 0;
        for (size_t i = squad->first; i < squad->end; i++) {
            search->places[count] = page->members[i];
            count += page->due[page->members[i]];
        }
    }
    probes->count = (uint32_t)count;
    memset(probes->doubtful, false, count);
    for (size_t i = 0; i < count; i++) {
        const cobble_lookout *lookout = &page->lookouts[search->places[i]];
        probes->at[0][i] = positions[lookout->owner].x + offset.x;
        probes->at[1][i] = positions[lookout->owner].y + offset.y;
        probes->span[i] = (int32_t)lookout->span;
        probes->limit[i] = lookout->lane_limit;
        probes->skipped[i] = lookout->skipped;
    }
    for (size_t i = count; i % COBBLE_LANES; i++)
        probes->at[0][i] = probes->at[1][i] = probes->span[i] = 0;
    for (size_t i = 0; i < count && search->outset != COBBLE_NONE; i++) {
        uint32_t owner = page->lookouts[search->places[i]].owner;
        cobble_blip path =
            cobble_blip_around(cobble_rect_of(probes->at[0][i], probes->at[1][i], 1, 1), 0,
                               cobble_outset_motion(check->world, search->outset, owner));
        probes->at[0][i] = path.at[0];
        probes->at[1][i] = path.at[1];
        probes->span[i] += (int32_t)path.reach;
    }
    memcpy(search->spans, probes->span, count * sizeof *search->spans);
}

/* A limit that takes in whatever is less than span + 1 from a spot of the grid. */
static int32_t generous_limit(const cobble_spot_grid *grid, uint32_t span) {
    bool in_range = span + 2 * (uint64_t)grid->reach < COBBLE_LANE_RANGE;
    if (grid->lanes.kind == COBBLE_DISCS)
        return (int32_t)cobble_float_bits(in_range ? (float)(span + 1) : 2.0F * COBBLE_LANE_RANGE);
    span += grid->lanes.kind == COBBLE_BOXES ? 1 : grid->reach + 1;
    return in_range ? (int32_t)(span * span) : INT32_MAX;
}

static void fit_probes(squad_search *search, const cobble_spot_grid *grid) {
    cobble_probes *probes = &search->probes;
    size_t count = probes->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t span = search->spans[i] + grid->reach;
        probes->span[i] = (int32_t)(span < GREATEST_SPAN ? span : GREATEST_SPAN);
    }
    search->exact &= (int32_t)search->greatest_span < grid->exact_span;
    for (size_t i = 0; i < count && !search->exact; i++)
        probes->limit[i] = generous_limit(grid, search->spans[i]);
}

static bool make_room_to_find(const cobble_page_check *check, size_t count) {
    return count < INT32_MAX &&
           COBBLE_CHECK_ROOM(check, check->worker->found, count + COBBLE_SPARE_LANES);
}

/* Appends to the worker's `found`, and to its `ends` one for each probe. */
static bool scan_grid(const cobble_page_check *check, squad_search *search,
                      const cobble_spot_grid *grid) {
    cobble_worker *worker = check->worker;
    size_t first_end = (size_t)search->scans++ * search->probes.count;
    fit_probes(search, grid);
    if (!COBBLE_CHECK_ROOM(check, worker->ends, first_end + COBBLE_PAGE_SENSORS + 1))
        return false;
    worker->ends.items[first_end] = (uint32_t)worker->found.count;
    do {
        if (!make_room_to_find(check, worker->found.count))
            return false;
        worker->found.count =
            check->sensing->lanes.scan(&grid->lanes, &search->probes, worker->found.items,
                                       worker->found.capacity, worker->ends.items + first_end);
    } while (worker->found.count + COBBLE_SPARE_LANES > worker->found.capacity);
    return true;
}

/* Lists the target instances that the probes could not have found. */
static uint32_t list_instances(const cobble_page_check *check, const cobble_viewer *viewer,
                               uint32_t *out) {
    const cobble_bodies *bodies = &check->world->bodies;
    const cobble_body *instances = cobble_rules_instances(viewer->rules);
    uint32_t count = 0;
    for (uint32_t i = 0; i < viewer->rules->instances; i++) {
        uint32_t slot = instances[i].index;
        if (cobble_bodies_hold(bodies, instances[i]) &&
            (slot != viewer->sensor->owner.index || cobble_rules_admit_owner(viewer->rules)) &&
            !cobble_rules_target_type(check->world, viewer->rules, bodies->traits[slot].type))
            out[count++] = check->sensing->links.items[slot].id;
    }
    return count;
}

/* Keeps the candidates, and the target instances, that the exact rules detect. In place. */
static uint32_t detect_exactly(const cobble_page_check *check, uint32_t place, uint32_t *ids,
                               uint32_t count) {
    cobble_viewer viewer = cobble_viewer_of(check->world, &check->sensors[place]);
    uint8_t *stamps = check->worker->stamps.items;
    bool favours_held = cobble_rules_favour_held(viewer.rules);
    count += list_instances(check, &viewer, ids + count);
    if (favours_held)
        cobble_stamp_hold(stamps, cobble_hold_in(check->before, place), 1);
    count = cobble_detect(check->world, &viewer, ids, count, stamps);
    if (favours_held)
        cobble_stamp_hold(stamps, cobble_hold_in(check->before, place), 0);
    return count;
}

/* Both lists have lanes to spare, so a short one is copied without a call. */
COBBLE_INLINE void copy_ids(uint32_t *to, const uint32_t *from, size_t count) {
    uint32_t lanes[COBBLE_LANES];
    if (COBBLE_RARELY(count > COBBLE_LANES))
        memcpy(to, from, count * sizeof *to);
    else
        memcpy(to, memcpy(lanes, from, sizeof lanes), sizeof lanes);
}

/* Joins what each sensor found in the several grids, and has it judged if need be. */
static bool collect_finds(const cobble_page_check *check, const squad_search *search,
                          page_finds *finds) {
    cobble_worker *worker = check->worker;
    size_t sensors = search->probes.count;
    size_t scanned = search->scans ? worker->found.count - worker->ends.items[0] : 0;
    for (size_t i = 0; i < sensors; i++) {
        uint32_t place = search->places[i];
        size_t instances =
            search->exact ? 0 : cobble_rules_of(check->sensing, &check->sensors[place])->instances;
        if (!make_room_to_find(check, worker->found.count + scanned + instances))
            return false;
        uint32_t *ids = worker->found.items + worker->found.count;
        uint32_t count = 0;
        for (size_t scan = 0; scan < search->scans; scan++) {
            const uint32_t *ends = worker->ends.items + scan * sensors + i;
            copy_ids(ids + count, worker->found.items + ends[0], ends[1] - ends[0]);
            count += ends[1] - ends[0];
        }
        scanned -= count;
        if ((!search->exact || search->probes.doubtful[i]) && (count || instances))
            count = detect_exactly(check, place, ids, count);
        finds->first[place] = (uint32_t)worker->found.count;
        finds->count[place] = count;
        worker->found.count += count;
    }
    return true;
}

static bool search_squad(const cobble_page_check *check, const cobble_squad *squad,
                         page_finds *finds) {
    const cobble_sensing *sensing = check->sensing;
    const cobble_sensor_slot *leader = &check->sensors[check->page->members[squad->first]];
    if (!squad->due || !cobble_sensor_lives(leader))
        return true;
    squad_search search;
    search.rules = cobble_rules_of(sensing, leader);
    search.outset = leader->outset;
    search.greatest_span = squad->greatest_span;
    search.exact = search.rules->only_range;
    search.scans = 0;
    aim_squad(check, squad, &search);
    for (uint32_t i = 0; i < search.rules->types; i++) {
        const cobble_channel *channel = cobble_channel_find(sensing, search.rules, search.outset,
                                                            cobble_rules_types(search.rules)[i]);
        for (uint32_t j = 0; j < channel->grid_count; j++)
            if (!scan_grid(check, &search, &sensing->grids.all.items[channel->first_grid + j]))
                return false;
    }
    if (!search.exact || search.scans != 1 ||
        memchr(search.probes.doubtful, true, search.probes.count))
        return collect_finds(check, &search, finds);
    const uint32_t *ends = check->worker->ends.items;
    finds->in_order = search.probes.count == check->count;
    for (size_t i = 0; !finds->in_order && i < search.probes.count; i++) {
        finds->first[search.places[i]] = ends[i];
        finds->count[search.places[i]] = ends[i + 1] - ends[i];
    }
    return true;
}

/* A sensor that is due takes what it found, and any other keeps what it held. */
static bool renew_ids(const cobble_page_check *check, const page_finds *finds) {
    const cobble_holdings *before = check->before;
    cobble_holdings *after = check->after;
    const bool *due = check->page->due;
    const uint32_t *found = check->worker->found.items;
    uint64_t total = finds->in_order ? check->worker->found.count : 0;
    for (size_t place = 0; !finds->in_order && place < check->count; place++) {
        uint32_t kept = before->id_at[place + 1] - before->id_at[place];
        total += finds->count[place] + (kept & (due[place] - 1U));
        after->id_at[place + 1] = (uint32_t)total;
    }
    if (total > INT32_MAX ||
        !COBBLE_CHECK_ROOM(check, after->ids, (size_t)total + COBBLE_SPARE_LANES))
        return false;
    after->ids.count = (size_t)total;
    uint32_t *ids = after->ids.items;
    if (finds->in_order) {
        memcpy(after->id_at, check->worker->ends.items, (check->count + 1) * sizeof *after->id_at);
        memcpy(ids, found, after->ids.count * sizeof *ids);
    } else {
        const uint32_t *const sources[2] = {before->ids.items, found};
        const uint32_t *const firsts[2] = {before->id_at, finds->first};
        for (size_t place = 0, count = check->count; place < count; place++)
            copy_ids(ids + after->id_at[place], sources[due[place]] + firsts[due[place]][place],
                     after->id_at[place + 1] - after->id_at[place]);
    }
    /* Comparing reads whole sets of lanes. */
    memset(ids + total, 0, COBBLE_SPARE_LANES * sizeof *ids);
    return true;
}

static bool renew_notes(const cobble_page_check *check) {
    cobble_holdings *after = check->after;
    after->notes.count = 0;
    if (!check->page->any_detail && !check->before->notes.count)
        return true;
    for (uint32_t place = 0; place < check->count; place++) {
        const cobble_sensor_slot *sensor = &check->sensors[place];
        bool due = check->page->due[place];
        cobble_hold kept = cobble_hold_in(check->before, place);
        size_t held = after->id_at[place + 1] - after->id_at[place];
        size_t count = due && held
                           ? held * cobble_rules_notes(cobble_rules_of(check->sensing, sensor))
                       : due ? 0
                             : kept.note_count;
        if (!COBBLE_CHECK_ROOM(check, after->notes, after->notes.count + count + 1))
            return false;
        double *notes = after->notes.items + after->notes.count;
        if (count && due)
            cobble_take_notes(check->world, sensor, after->ids.items + after->id_at[place],
                              (uint32_t)held, notes);
        else if (count)
            memcpy(notes, kept.notes, count * sizeof *notes);
        after->notes.count += count;
        after->note_at[place + 1] = (uint32_t)after->notes.count;
    }
    return true;
}

bool cobble_check_page(cobble_world *world, size_t page, cobble_worker *worker, bool may_allocate) {
    cobble_sensing *sensing = world->sensing;
    cobble_sensor_page *own = &sensing->pages.items[page];
    const cobble_page_check check = {.world = world,
                                     .sensing = sensing,
                                     .worker = worker,
                                     .may_allocate = may_allocate,
                                     .page = own,
                                     .before = &own->holdings[own->current],
                                     .after = &own->holdings[!own->current],
                                     .sensors = sensing->sensors.items + page * COBBLE_PAGE_SENSORS,
                                     .count = cobble_page_sensors(sensing, page)};
    page_finds finds = {{0}, {0}, false};
    worker->found.count = 0;
    if (!make_room_to_find(&check, 0))
        return false;
    for (size_t i = 0; i < own->squads.count; i++)
        if (!search_squad(&check, &own->squads.items[i], &finds))
            return false;
    own->checked = renew_ids(&check, &finds) && renew_notes(&check) && cobble_report_page(&check);
    return own->checked;
}
