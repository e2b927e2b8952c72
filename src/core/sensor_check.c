/*
 * Checks one page of sensors: aims probes at the grids, scans them all in one go, puts what they
 * found to the exact rules, and lists how each sensor's hold has changed. It writes only to the
 * worker and to the page's spare parts, so pages can be checked on several threads at once.
 */
#include "sensor_detect.h"

#include <math.h>

typedef struct page_check {
    cobble_world *world;
    const cobble_sensing *sensing;
    cobble_worker *worker;
    bool may_allocate;
    cobble_sensor_page *page;
    const cobble_holdings *before;
    cobble_holdings *after;
    const cobble_sensor_slot *sensors;
    uint32_t count;
    uint32_t probe_at[COBBLE_PAGE_SENSORS + 1];
    bool exact[COBBLE_PAGE_SENSORS]; /* the lanes' answer needs no second look */
    /* The most that the page may come to hold beside what the probes find. */
    size_t more_ids;
} page_check;

#define CHECK_ROOM(check, array, needed)                                                           \
    ((needed) <= (array).capacity ||                                                               \
     ((check)->may_allocate && COBBLE_RESERVE_SPARE((check)->world, array, needed)))

enum { STAMP_HELD = 1, STAMP_KEPT = 2 };

/* The id of the owner, unless the sensor may detect it. */
static uint32_t skipped_id(const cobble_sensing *sensing, const cobble_viewer *viewer) {
    if (viewer->rules->kind == COBBLE_COLLISION_RADAR && !viewer->rules->exclude_myself)
        return COBBLE_NONE;
    return sensing->links.items[viewer->sensor->owner.index].id;
}

COBBLE_INLINE bool aim_sensor(page_check *check, uint32_t place) {
    const cobble_sensing *sensing = check->sensing;
    cobble_worker *worker = check->worker;
    const cobble_sensor_slot *sensor = &check->sensors[place];
    cobble_viewer viewer = cobble_viewer_of(check->world, sensor);
    const cobble_rules *rules = viewer.rules;
    cobble_blip blip = cobble_viewer_blip(check->world, &viewer);
    cobble_point centre = {blip.at[0], blip.at[1]};
    cobble_probe probe = {.centre = cobble_lane_place(centre.x, centre.y),
                          .skipped = skipped_id(sensing, &viewer)};
    bool exact = rules->only_circle;
    for (uint32_t i = 0; i < rules->types; i++) {
        const cobble_channel *channel =
            cobble_channel_find(sensing, rules, sensor->outset, cobble_rules_types(rules)[i]);
        for (uint32_t j = 0; j < channel->grid_count; j++) {
            const cobble_spot_grid *grid = &sensing->grids.all.items[channel->first_grid + j];
            int64_t reach = (int64_t)blip.reach + grid->reach;
            cobble_window window;
            if (!cobble_grid_window(grid, centre, reach - 1, &window))
                continue;
            if (!CHECK_ROOM(check, worker->probes,
                            worker->probes.count + cobble_window_probes(grid, &window)))
                return false;
            exact &= reach <= grid->exact_radius;
            probe.limit = reach > COBBLE_LANE_RANGE ? INT32_MAX
                          : rules->only_circle      ? sensor->lane_limit
                                                    : (int32_t)(reach * reach);
            worker->probes.count +=
                cobble_grid_aim(grid, window, probe, worker->probes.items + worker->probes.count);
        }
    }
    check->exact[place] = exact;
    check->more_ids += rules->instances;
    return true;
}

static bool aim_page(page_check *check) {
    check->worker->probes.count = 0;
    check->probe_at[0] = 0;
    for (uint32_t i = 0; i < check->count; i++) {
        if (!check->page->due[i])
            check->more_ids += cobble_hold_in(check->before, i).count;
        else if (cobble_sensor_lives(&check->sensors[i]) && !aim_sensor(check, i))
            return false;
        check->probe_at[i + 1] = (uint32_t)check->worker->probes.count;
    }
    return true;
}

static bool scan_page(page_check *check) {
    cobble_worker *worker = check->worker;
    size_t count = worker->probes.count;
    if (!CHECK_ROOM(check, worker->ends, count + 1) ||
        !CHECK_ROOM(check, worker->found, 2 * COBBLE_LANES * (size_t)check->count))
        return false;
    worker->ends.items[0] = 0;
    for (size_t done = 0; done < count;) {
        done += check->sensing->lanes.scan(worker->probes.items + done, count - done,
                                           worker->found.items, worker->found.capacity,
                                           worker->ends.items + done);
        if (done < count && (worker->found.capacity > INT32_MAX ||
                             !CHECK_ROOM(check, worker->found, worker->found.capacity + 1)))
            return false;
    }
    /* Comparing reads a whole set of lanes. */
    size_t found = worker->ends.items[count];
    memset(worker->found.items + found, 0, COBBLE_LANES * sizeof *worker->found.items);
    size_t most = found + check->more_ids + COBBLE_LANES;
    return most <= INT32_MAX && CHECK_ROOM(check, check->after->ids, most);
}

static void stamp_hold(const page_check *check, cobble_hold hold, uint8_t stamp) {
    uint8_t *stamps = check->worker->stamps.items;
    for (uint32_t i = 0; i < hold.count; i++)
        stamps[hold.ids[i]] = stamp;
}

/* Lists the target instances that the probes could not have found. */
static uint32_t list_instances(const page_check *check, const cobble_viewer *viewer,
                               uint32_t *out) {
    const cobble_bodies *bodies = &check->world->bodies;
    const cobble_body *instances = cobble_rules_instances(viewer->rules);
    uint32_t skipped = skipped_id(check->sensing, viewer);
    uint32_t count = 0;
    for (uint32_t i = 0; i < viewer->rules->instances; i++) {
        uint32_t slot = instances[i].index;
        if (cobble_bodies_hold(bodies, instances[i]) &&
            !cobble_rules_target_type(check->world, viewer->rules, bodies->traits[slot].type)) {
            out[count] = check->sensing->links.items[slot].id;
            count += out[count] != skipped;
        }
    }
    return count;
}

/* Keeps the candidates, and the target instances, that the exact rules detect. */
static uint32_t detect_exactly(const page_check *check, const cobble_sensor_slot *sensor,
                               cobble_hold before, cobble_hold candidates, uint32_t *out) {
    cobble_viewer viewer = cobble_viewer_of(check->world, sensor);
    const uint8_t *stamps = check->worker->stamps.items;
    bool favours_held = cobble_rules_favour_held(viewer.rules);
    if (favours_held)
        stamp_hold(check, before, STAMP_HELD);
    uint32_t count =
        cobble_detect(check->world, &viewer, candidates.ids, candidates.count, stamps, out);
    if (viewer.rules->instances) {
        out += count;
        count += cobble_detect(check->world, &viewer, out, list_instances(check, &viewer, out),
                               stamps, out);
    }
    if (favours_held)
        stamp_hold(check, before, 0);
    return count;
}

static uint32_t change_tag(cobble_event_kind kind, uint32_t place) {
    return (uint32_t)kind << COBBLE_KIND_SHIFT | place << COBBLE_ID_BITS;
}

static bool take_notes(page_check *check, const cobble_viewer *viewer, cobble_hold *hold) {
    cobble_holdings *after = check->after;
    size_t each = cobble_rules_notes(viewer->rules);
    if (!each || !hold->count)
        return true;
    if (!CHECK_ROOM(check, after->notes, after->notes.count + each * hold->count + 1))
        return false;
    double *notes = after->notes.items + after->notes.count;
    hold->notes = notes;
    after->notes.count += each * hold->count;
    for (uint32_t i = 0; i < hold->count; i++, notes += each) {
        cobble_note note = {0, 0};
        (void)cobble_measure(check->world, viewer, hold->ids[i], &note);
        notes[0] = note.squared_distance;
        notes[1] = note.radius; /* the next overwrites it if there is only one each */
    }
    return true;
}

/* Sets the distances of the latest change. */
static void report_distances(page_check *check, const cobble_viewer *viewer, cobble_hold hold,
                             uint32_t place, bool leaves) {
    cobble_note note = cobble_note_of(check->world, viewer, hold, place);
    double distance = sqrt(note.squared_distance);
    double radius = viewer->sensor->radius;
    cobble_distances distances = {distance, radius - distance, 0};
    if (viewer->rules->kind == COBBLE_SENSOR) {
        /* The other's radius may have changed since it was noted. */
        if (leaves)
            (void)cobble_measure(check->world, viewer, hold.ids[place], &note);
        distances.overlap = radius + note.radius - distance;
    }
    cobble_distance_array *array = &check->page->distances;
    cobble_distances_pad(array, check->page->changes.count - 1);
    array->items[array->count++] = distances;
}

/* Turns the worker's `order`, which has places in the hold, into changes. */
static void report_changes(page_check *check, const cobble_viewer *viewer, uint32_t place,
                           cobble_hold hold, bool leaves) {
    cobble_keyed_array *order = &check->worker->order;
    cobble_sensor_page *page = check->page;
    cobble_order_hold(check->world, viewer, hold, viewer->rules->order_instances && !leaves, order);
    for (size_t i = 0; i < order->count; i++) {
        uint32_t id = hold.ids[order->items[i].value];
        cobble_event_kind kind = check->worker->stamps.items[id] ? COBBLE_STEP : COBBLE_ENTER;
        page->changes.items[page->changes.count++] =
            id | change_tag(leaves ? COBBLE_LEAVE : kind, place);
        if (viewer->rules->distances)
            report_distances(check, viewer, hold, order->items[i].value, leaves);
    }
}

/* For lists of any length, with whatever order, steps and distances the sensor asks for. */
static bool compare_by_stamps(page_check *check, uint32_t place, cobble_hold before,
                              cobble_hold now) {
    cobble_viewer viewer = cobble_viewer_of(check->world, &check->sensors[place]);
    cobble_keyed_array *order = &check->worker->order;
    uint8_t *stamps = check->worker->stamps.items;
    size_t most = (size_t)before.count + now.count;
    size_t changes = check->page->changes.count + most;
    if (!take_notes(check, &viewer, &now) || !CHECK_ROOM(check, *order, 2 * most) ||
        !CHECK_ROOM(check, check->page->changes, changes) ||
        (viewer.rules->distances && !CHECK_ROOM(check, check->page->distances, changes)))
        return false;

    stamp_hold(check, before, STAMP_HELD);
    cobble_keyed *items = order->items;
    bool steps = viewer.rules->step_events;
    size_t count = 0;
    for (uint32_t i = 0; i < now.count; i++) {
        uint8_t stamp = stamps[now.ids[i]];
        stamps[now.ids[i]] = (uint8_t)(stamp * STAMP_KEPT);
        items[count].value = i;
        count += steps | !stamp;
    }
    order->count = count;
    report_changes(check, &viewer, place, now, false);

    count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        items[count].value = i;
        count += stamps[before.ids[i]] == STAMP_HELD;
        stamps[before.ids[i]] = 0;
    }
    order->count = count;
    report_changes(check, &viewer, place, before, true);
    return true;
}

static void order_few_changes(const cobble_target *targets, uint32_t *changes, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint32_t change = changes[i];
        uint64_t birth = targets[change % COBBLE_MAX_IDS].birth;
        uint32_t at = i;
        for (; at > 0 && targets[changes[at - 1] % COBBLE_MAX_IDS].birth > birth; at--)
            changes[at] = changes[at - 1];
        changes[at] = change;
    }
}

/* For short lists, and bare enters and leaves. */
COBBLE_INLINE bool compare_in_lanes(page_check *check, uint32_t place, cobble_hold before,
                                    cobble_hold now) {
    cobble_sensor_page *page = check->page;
    if (!CHECK_ROOM(check, page->changes, page->changes.count + 2 * COBBLE_LANES))
        return false;
    uint32_t *changes = page->changes.items + page->changes.count;
    cobble_difference difference = check->sensing->lanes.compare(
        before.ids, before.count, now.ids, now.count, change_tag(COBBLE_ENTER, place),
        change_tag(COBBLE_LEAVE, place), changes);
    page->changes.count += difference.gained + difference.lost;
    if (COBBLE_RARELY((difference.gained | difference.lost) > 1)) {
        const cobble_target *targets = check->sensing->targets.items;
        order_few_changes(targets, changes, difference.gained);
        order_few_changes(targets, changes + difference.gained, difference.lost);
    }
    return true;
}

/* Both lists have lanes to spare, so a short one is copied without a call. */
COBBLE_INLINE void copy_ids(uint32_t *to, const uint32_t *from, uint32_t count) {
    if (count <= COBBLE_LANES)
        memcpy(to, from, COBBLE_LANES * sizeof *to);
    else
        memcpy(to, from, count * sizeof *to);
}

COBBLE_INLINE bool keep_hold(page_check *check, cobble_hold hold) {
    cobble_holdings *after = check->after;
    copy_ids(after->ids.items + after->ids.count, hold.ids, hold.count);
    after->ids.count += hold.count;
    if (!hold.notes)
        return true;
    if (!CHECK_ROOM(check, after->notes, after->notes.count + hold.note_count))
        return false;
    memcpy(after->notes.items + after->notes.count, hold.notes, hold.note_count * sizeof(double));
    after->notes.count += hold.note_count;
    return true;
}

COBBLE_INLINE bool renew_hold(page_check *check, uint32_t place, cobble_hold before) {
    const cobble_sensor_slot *sensor = &check->sensors[place];
    const uint32_t *ends = check->worker->ends.items;
    uint32_t first = ends[check->probe_at[place]];
    cobble_hold now = {check->worker->found.items + first, ends[check->probe_at[place + 1]] - first,
                       NULL, 0};
    uint32_t *out = check->after->ids.items + check->after->ids.count;
    if (check->exact[place])
        copy_ids(out, now.ids, now.count);
    else if (cobble_sensor_lives(sensor))
        now = (cobble_hold){out, detect_exactly(check, sensor, before, now, out), NULL, 0};
    check->after->ids.count += now.count;
    if (!(before.count | now.count))
        return true;
    if (before.count <= COBBLE_LANES && now.count <= COBBLE_LANES &&
        cobble_rules_of(check->sensing, sensor)->only_changes)
        return compare_in_lanes(check, place, before, now);
    return compare_by_stamps(check, place, before, now);
}

static bool settle_page(page_check *check) {
    cobble_holdings *after = check->after;
    after->ids.count = after->notes.count = 0;
    check->page->changes.count = check->page->distances.count = 0;
    for (uint32_t i = 0; i < check->count; i++) {
        cobble_hold before = cobble_hold_in(check->before, i);
        if (!(check->page->due[i] ? renew_hold(check, i, before) : keep_hold(check, before)))
            return false;
        after->id_at[i + 1] = (uint32_t)after->ids.count;
        after->note_at[i + 1] = (uint32_t)after->notes.count;
    }
    return true;
}

bool cobble_check_page(cobble_world *world, size_t page, cobble_worker *worker, bool may_allocate) {
    cobble_sensing *sensing = world->sensing;
    cobble_sensor_page *own = &sensing->pages.items[page];
    page_check check = {.world = world,
                        .sensing = sensing,
                        .worker = worker,
                        .may_allocate = may_allocate,
                        .page = own,
                        .before = &own->holdings[own->current],
                        .after = &own->holdings[!own->current],
                        .sensors = sensing->sensors.items + page * COBBLE_PAGE_SENSORS,
                        .count = cobble_page_sensors(sensing, page)};
    return own->checked = aim_page(&check) && scan_page(&check) && settle_page(&check);
}
