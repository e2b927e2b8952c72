/* Finds what a page's sensors hold now: each squad scans its grids, and the rules judge. */
#include "sensor_check.h"

/* No two points are farther apart along an axis, and adding it to a centre cannot overflow. */
#define GREATEST_SPAN (5U * COBBLE_MAX_COORDINATE)

/* Where each due sensor's new hold is, in the worker's `found`. */
typedef struct page_finds {
    uint32_t first[COBBLE_PAGE_SENSORS], count[COBBLE_PAGE_SENSORS];
    bool settled; /* one scan found them all, and they went straight to the holdings */
} page_finds;

/* The due sensors of one squad. */
typedef struct squad_search {
    const cobble_rules *rules; /* of one of them */
    uint32_t outset;
    const uint8_t *places;
    const uint32_t *spans;
    cobble_lookouts chosen; /* if only some are due, or they sweep */
    cobble_probes probes;
    uint32_t greatest_span;
    bool exact; /* the lanes measure exactly, to the radius plus the leave margin */
    uint32_t scans;
} squad_search;

static size_t choose_due(const cobble_sensor_page *page, const cobble_squad *squad,
                         cobble_lookouts *restrict chosen) {
    const cobble_lookouts *all = &page->tables->lookouts;
    uint8_t picks[COBBLE_PAGE_SENSORS] = {0};
    size_t count = 0;
    for (size_t i = squad->first; i < squad->end; i++) {
        picks[count] = (uint8_t)i;
        count += page->tables->due[all->places[i]];
    }
    for (size_t i = 0; i < count; i++) {
        chosen->places[i] = all->places[picks[i]];
        chosen->owners[i] = all->owners[picks[i]];
        chosen->skipped[i] = all->skipped[picks[i]];
        chosen->spans[i] = all->spans[picks[i]];
        chosen->limits[i] = all->limits[picks[i]];
    }
    return count;
}

static void aim_squad(const cobble_page_check *check, const cobble_squad *squad,
                      squad_search *restrict search) {
    const cobble_lookouts *lookouts = &check->page->tables->lookouts;
    const cobble_point *positions = check->world->bodies.positions;
    const cobble_point offset = search->rules->offset;
    cobble_probes *probes = &search->probes;
    size_t first = squad->first, count = squad->due;
    if (count < squad->end - first || search->outset != COBBLE_NONE) {
        count = choose_due(check->page, squad, &search->chosen);
        lookouts = &search->chosen;
        first = 0;
    }
    const uint32_t *owners = lookouts->owners + first;
    probes->count = (uint32_t)count;
    search->places = lookouts->places + first;
    search->spans = lookouts->spans + first;
    probes->skipped = lookouts->skipped + first;
    probes->limit = lookouts->limits + first;
    memset(probes->doubtful, false, sizeof probes->doubtful);
    for (size_t i = 0; i < count; i++) {
        cobble_point at = positions[owners[i]];
        /* Owners are usually in order, so this is one of the next page's. */
        cobble_fetch((uintptr_t)&positions[owners[i]] + COBBLE_PAGE_SENSORS * sizeof at);
        probes->at[0][i] = at.x + offset.x;
        probes->at[1][i] = at.y + offset.y;
    }
    for (size_t i = count; i % COBBLE_LANES; i++)
        probes->at[0][i] = probes->at[1][i] = probes->span[i] = 0;
    for (size_t i = 0; i < count && search->outset != COBBLE_NONE; i++) {
        cobble_blip path =
            cobble_blip_around(cobble_rect_of(probes->at[0][i], probes->at[1][i], 1, 1), 0,
                               cobble_outset_motion(check->world, search->outset, owners[i]));
        probes->at[0][i] = path.at[0];
        probes->at[1][i] = path.at[1];
        search->chosen.spans[i] += path.reach;
    }
}

static cobble_errand errand_for(const void *from, size_t size, size_t probes) {
    return (cobble_errand){(uintptr_t)from, size / probes};
}

/* In a large crowd none of this is cached, and the scan has time to wait for it. */
static void plan_errands(const cobble_page_check *check, size_t due, cobble_probes *probes) {
    const cobble_sensing *sensing = check->sensing;
    const cobble_holdings *before = check->before, *after = check->after;
    const cobble_sensor_page *next = check->page;
    if (next + 1 < sensing->pages.items + cobble_pages_for(sensing->sensors.count))
        next++;
    size_t held = before->ids.count * sizeof *before->ids.items;
    COBBLE_PREFETCH(&sensing->sensors.items[next->squads.items->leader].rules);
    cobble_fetch_all(check->page->changes.items, check->page->changes.count * sizeof(uint32_t));
    probes->errands[0] = errand_for(before->ids.items, held, due);
    probes->errands[1] = errand_for(after->ids.items, held, due);
    probes->errands[2] = errand_for(next->tables, offsetof(cobble_page_tables, generations), due);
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
    const uint32_t *restrict spans = search->spans;
    const uint32_t reach = grid->reach;
    size_t count = probes->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t span = spans[i] + reach;
        probes->span[i] = (int32_t)(span < GREATEST_SPAN ? span : GREATEST_SPAN);
    }
    search->exact &= (int32_t)search->greatest_span < grid->exact_span;
    if (search->exact)
        return;
    probes->limit = search->chosen.limits;
    for (size_t i = 0; i < count; i++)
        search->chosen.limits[i] = generous_limit(grid, search->spans[i]);
}

static bool make_room_to_find(const cobble_page_check *check, size_t count) {
    return count < INT32_MAX &&
           COBBLE_CHECK_ROOM(check, check->worker->found, count + COBBLE_SPARE_LANES);
}

/* Fills the worker's `catches`, and appends to its `ends` one for each probe. */
static bool scan_grid(const cobble_page_check *check, squad_search *search,
                      const cobble_spot_grid *grid) {
    cobble_worker *worker = check->worker;
    size_t first_end = (size_t)search->scans++ * search->probes.count;
    fit_probes(search, grid);
    if (!COBBLE_CHECK_ROOM(check, worker->ends, first_end + COBBLE_PAGE_SENSORS + 1))
        return false;
    worker->ends.items[first_end] = (uint32_t)worker->found.count;
    for (size_t room = 4 * (size_t)check->count;; room = 2 * worker->catches.capacity) {
        if (!COBBLE_CHECK_ROOM(check, worker->catches, room))
            return false;
        worker->catches.count =
            check->sensing->lanes.scan(&grid->lanes, &search->probes, worker->catches.items,
                                       worker->catches.capacity, worker->ends.items + first_end);
        if (worker->catches.count != SIZE_MAX)
            return true;
    }
}

static bool make_room_to_hold(const cobble_page_check *check, uint64_t count) {
    cobble_holdings *after = check->after;
    if (count > INT32_MAX ||
        !COBBLE_CHECK_ROOM(check, after->ids, (size_t)count + COBBLE_SPARE_LANES))
        return false;
    after->ids.count = (size_t)count;
    return true;
}

static void drop_empty_catches(cobble_worker *worker) {
    cobble_catch *catches = worker->catches.items;
    size_t kept = 0;
    for (size_t i = 0, count = worker->catches.count; i < count; i++)
        if (COBBLE_RARELY(catches[i].mask))
            catches[kept++] = catches[i];
    worker->catches.count = kept;
}

/* Takes the ids that the latest scan caught to the worker's `found`, or else to the holdings. */
static bool haul_ids(const cobble_page_check *check, const squad_search *search,
                     const cobble_spot_grid *grid, bool settles) {
    cobble_worker *worker = check->worker;
    size_t first = worker->found.count;
    size_t end = worker->ends.items[(size_t)search->scans * search->probes.count];
    if (!(settles ? make_room_to_hold(check, end) : make_room_to_find(check, end)))
        return false;
    if (end > first && end - first < worker->catches.count / 8)
        drop_empty_catches(worker);
    if (end > first)
        check->sensing->lanes.haul(grid->lanes.ids, worker->catches.items, worker->catches.count,
                                   settles ? check->after->ids.items : worker->found.items + first);
    if (settles)
        memcpy(check->after->id_at, worker->ends.items, (check->count + 1) * sizeof(uint32_t));
    worker->found.count = end;
    return true;
}

static bool needs_no_judging(const squad_search *search) {
    return search->exact && search->rules->only_range &&
           !memchr(search->probes.doubtful, true, search->probes.count);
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
                               uint32_t count, bool measured) {
    cobble_viewer viewer = cobble_viewer_of(check->world, &check->sensors[place]);
    uint8_t *stamps = check->worker->stamps.items;
    bool favours_held = cobble_rules_favour_held(viewer.rules);
    bool all_in_reach = measured && !favours_held && !viewer.rules->instances;
    count += list_instances(check, &viewer, ids + count);
    if (favours_held)
        cobble_stamp_hold(stamps, cobble_hold_in(check->before, place), 1);
    count = cobble_detect(check->world, &viewer, ids, count, stamps, all_in_reach);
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
        size_t instances = search->rules->only_range
                               ? 0
                               : cobble_rules_of(check->sensing, &check->sensors[place])->instances;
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
        bool measured = search->exact && !search->probes.doubtful[i];
        if (!(measured && search->rules->only_range) && (count || instances))
            count = detect_exactly(check, place, ids, count, measured);
        finds->first[place] = (uint32_t)worker->found.count;
        finds->count[place] = count;
        worker->found.count += count;
    }
    return true;
}

static bool search_squad(const cobble_page_check *check, const cobble_squad *squad,
                         page_finds *finds) {
    const cobble_sensing *sensing = check->sensing;
    const cobble_sensor_slot *leader = &sensing->sensors.items[squad->leader];
    if (!squad->due || !cobble_sensor_lives(leader))
        return true;
    squad_search search;
    search.rules = cobble_rules_of(sensing, leader);
    search.outset = leader->outset;
    search.greatest_span = squad->greatest_span;
    search.exact = search.outset == COBBLE_NONE;
    search.scans = 0;
    aim_squad(check, squad, &search);
    plan_errands(check, squad->due, &search.probes);
    for (uint32_t i = 0; i < search.rules->types; i++) {
        const cobble_channel *channel = cobble_channel_find(sensing, search.rules, search.outset,
                                                            cobble_rules_types(search.rules)[i]);
        for (uint32_t j = 0; j < channel->grid_count; j++) {
            const cobble_spot_grid *grid = &sensing->grids.all.items[channel->first_grid + j];
            if (!scan_grid(check, &search, grid))
                return false;
            finds->settled = squad->due == check->count && search.rules->types == 1 &&
                             channel->grid_count == 1 && needs_no_judging(&search);
            if (!haul_ids(check, &search, grid, finds->settled))
                return false;
        }
    }
    if (finds->settled)
        return true;
    if (search.scans != 1 || !needs_no_judging(&search))
        return collect_finds(check, &search, finds);
    const uint32_t *ends = check->worker->ends.items;
    for (size_t i = 0; i < search.probes.count; i++) {
        finds->first[search.places[i]] = ends[i];
        finds->count[search.places[i]] = ends[i + 1] - ends[i];
    }
    return true;
}

/* A sensor that is due takes what it found, and any other keeps what it held. */
static bool renew_ids(const cobble_page_check *check, const page_finds *finds) {
    const cobble_holdings *before = check->before;
    cobble_holdings *after = check->after;
    const bool *due = check->page->tables->due;
    const uint32_t *found = check->worker->found.items;
    uint64_t total = 0;
    for (size_t place = 0; place < check->count; place++) {
        uint32_t kept = before->id_at[place + 1] - before->id_at[place];
        total += finds->count[place] + (kept & (due[place] - 1U));
        after->id_at[place + 1] = (uint32_t)total;
    }
    if (!make_room_to_hold(check, total))
        return false;
    uint32_t *ids = after->ids.items;
    const uint32_t *const sources[2] = {before->ids.items, found};
    const uint32_t *const firsts[2] = {before->id_at, finds->first};
    for (size_t place = 0, count = check->count; place < count; place++)
        copy_ids(ids + after->id_at[place], sources[due[place]] + firsts[due[place]][place],
                 after->id_at[place + 1] - after->id_at[place]);
    return true;
}

static bool renew_notes(const cobble_page_check *check) {
    cobble_holdings *after = check->after;
    after->notes.count = 0;
    if (!check->page->any_detail && !check->before->notes.count)
        return true;
    for (uint32_t place = 0; place < check->count; place++) {
        const cobble_sensor_slot *sensor = &check->sensors[place];
        bool due = check->page->tables->due[place];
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
                                     .before = &own->tables->holdings[own->current],
                                     .after = &own->tables->holdings[!own->current],
                                     .sensors = sensing->sensors.items + page * COBBLE_PAGE_SENSORS,
                                     .count = cobble_page_sensors(sensing, page)};
    page_finds finds = {{0}, {0}, false};
    worker->found.count = 0;
    if (!make_room_to_find(&check, 0))
        return false;
    for (size_t i = 0; i < own->squads.count; i++)
        if (!search_squad(&check, &own->squads.items[i], &finds))
            return false;
    if (!finds.settled && !renew_ids(&check, &finds))
        return false;
    /* Comparing reads whole sets of lanes. */
    memset(check.after->ids.items + check.after->ids.count, 0,
           COBBLE_SPARE_LANES * sizeof(uint32_t));
    own->held_nothing = !check.before->ids.count;
    own->checked = renew_notes(&check) && cobble_report_page(&check);
    return own->checked;
}
