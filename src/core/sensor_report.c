/* Compares what sensors held with what they hold now, and lists the changes in their order. */
#include "sensor_check.h"

enum { STAMP_HELD = 1, STAMP_KEPT = 2 };

static uint32_t change_tag(cobble_event_kind kind, uint32_t place) {
    return (uint32_t)kind << COBBLE_KIND_SHIFT | place << COBBLE_ID_BITS;
}

/* Sets the distances of the latest change. */
static void report_distances(const cobble_page_check *check, const cobble_viewer *viewer,
                             const cobble_hold *hold, uint32_t at, bool leaves) {
    cobble_note note = cobble_note_of(check->world, viewer, hold, at);
    double distance = cobble_sqrt(note.squared_distance);
    double radius = viewer->sensor->radius;
    cobble_distances distances = {distance, radius - distance, 0};
    if (viewer->rules->kind == COBBLE_SENSOR) {
        /* The other's radius may have changed since it was noted. */
        if (leaves)
            (void)cobble_measure(check->world, viewer, hold->ids[at], &note);
        distances.overlap = radius + note.radius - distance;
    }
    cobble_distance_array *array = &check->page->distances;
    cobble_distances_pad(array, check->page->changes.count - 1);
    array->items[array->count++] = distances;
}

/* Turns the worker's `order`, whose values are places in the hold, into changes. */
static void report_order(const cobble_page_check *check, const cobble_viewer *viewer,
                         uint32_t place, const cobble_hold *hold, bool leaves) {
    cobble_keyed_array *order = &check->worker->order;
    cobble_sensor_page *page = check->page;
    cobble_order_hold(check->world, viewer, hold, viewer->rules->order_instances && !leaves, order);
    for (size_t i = 0; i < order->count; i++) {
        uint32_t id = hold->ids[order->items[i].value];
        cobble_event_kind kind = check->worker->stamps.items[id] ? COBBLE_STEP : COBBLE_ENTER;
        page->changes.items[page->changes.count++] =
            id | change_tag(leaves ? COBBLE_LEAVE : kind, place);
        if (viewer->rules->distances)
            report_distances(check, viewer, hold, order->items[i].value, leaves);
    }
}

/* For lists of any length, with whatever order, steps and distances the sensor asks for. */
static bool report_fully(const cobble_page_check *check, uint32_t place) {
    cobble_hold before = cobble_hold_in(check->before, place);
    cobble_hold now = cobble_hold_in(check->after, place);
    size_t most = (size_t)before.count + now.count;
    if (!most || !check->page->due[place])
        return true;
    cobble_viewer viewer = cobble_viewer_of(check->world, &check->sensors[place]);
    cobble_keyed_array *order = &check->worker->order;
    uint8_t *stamps = check->worker->stamps.items;
    size_t changes = check->page->changes.count + most;
    if (!COBBLE_CHECK_ROOM(check, *order, 2 * most) ||
        !COBBLE_CHECK_ROOM(check, check->page->changes, changes) ||
        (viewer.rules->distances && !COBBLE_CHECK_ROOM(check, check->page->distances, changes)))
        return false;

    cobble_stamp_hold(stamps, before, STAMP_HELD);
    cobble_keyed *items = order->items;
    bool steps = viewer.rules->step_events;
    size_t count = 0;
    for (uint32_t i = 0; i < now.count; i++) {
        uint8_t *stamp = &stamps[now.ids[i]];
        items[count].value = i;
        count += steps | !*stamp;
        *stamp *= STAMP_KEPT;
    }
    order->count = count;
    report_order(check, &viewer, place, &now, false);

    count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        uint8_t *stamp = &stamps[before.ids[i]];
        items[count].value = i;
        count += *stamp == STAMP_HELD;
        *stamp = 0;
    }
    order->count = count;
    report_order(check, &viewer, place, &before, true);
    return true;
}

/* Runs of changes that are still to be put oldest first, once their targets have been fetched. */
typedef struct unsorted_changes {
    uint32_t first[2 * COBBLE_PAGE_SENSORS], end[2 * COBBLE_PAGE_SENSORS];
    size_t count;
} unsorted_changes;

static void sort_changes(const cobble_target *targets, uint32_t *first, const uint32_t *end) {
    for (uint32_t *next = first + 1; next < end; next++) {
        uint32_t change = *next;
        uint64_t birth = targets[change % COBBLE_MAX_IDS].birth;
        uint32_t *at = next;
        for (; at > first && targets[at[-1] % COBBLE_MAX_IDS].birth > birth; at--)
            *at = at[-1];
        *at = change;
    }
}

/* Writes the ids that the mask picks at that place in the changes, and returns where they end. */
COBBLE_INLINE size_t report_picked(const cobble_target *targets, const uint32_t *ids, uint64_t mask,
                                   uint32_t tag, uint32_t *changes, size_t at,
                                   unsorted_changes *unsorted) {
    /* None and one are about as likely, so it writes one in any case. */
    uint64_t none = mask == 0;
    uint32_t id = ids[cobble_lowest_bit(mask | none)];
    COBBLE_PREFETCH(targets + (id & (none - 1)));
    changes[at] = id | tag;
    if (!COBBLE_RARELY(mask &= mask - 1))
        return at + 1 - none;
    unsorted->first[unsorted->count] = (uint32_t)at++;
    for (; mask; mask &= mask - 1) {
        id = ids[cobble_lowest_bit(mask)];
        COBBLE_PREFETCH(targets + id);
        changes[at++] = id | tag;
    }
    return unsorted->end[unsorted->count++] = (uint32_t)at;
}

/* Reports differences of sensors that want bare enters and leaves. */
static bool report_bare(const cobble_page_check *check, const cobble_difference *differences,
                        const cobble_difference *end) {
    const cobble_target *targets = check->sensing->targets.items;
    const cobble_id_lists before = {check->before->ids.items, check->before->id_at};
    const cobble_id_lists now = {check->after->ids.items, check->after->id_at};
    cobble_sensor_page *page = check->page;
    size_t at = page->changes.count;
    unsorted_changes unsorted;
    unsorted.count = 0;
    for (const cobble_difference *difference = differences; difference < end; difference++) {
        uint32_t place = difference->list;
        if (COBBLE_RARELY(difference->gained == COBBLE_UNCOMPARED)) {
            page->changes.count = at;
            if (!report_fully(check, place))
                return false;
            at = page->changes.count;
            continue;
        }
        if (!COBBLE_CHECK_ROOM(check, page->changes, at + 2 * (size_t)COBBLE_SPARE_LANES))
            return false;
        at = report_picked(targets, now.ids + now.at[place], difference->gained,
                           change_tag(COBBLE_ENTER, place), page->changes.items, at, &unsorted);
        at = report_picked(targets, before.ids + before.at[place], difference->lost,
                           change_tag(COBBLE_LEAVE, place), page->changes.items, at, &unsorted);
    }
    page->changes.count = at;
    for (size_t i = 0; i < unsorted.count; i++)
        sort_changes(targets, page->changes.items + unsorted.first[i],
                     page->changes.items + unsorted.end[i]);
    return true;
}

bool cobble_report_page(const cobble_page_check *check) {
    const cobble_id_lists before = {check->before->ids.items, check->before->id_at};
    const cobble_id_lists now = {check->after->ids.items, check->after->id_at};
    cobble_difference differences[COBBLE_PAGE_SENSORS];
    size_t count = check->before->ids.count || check->after->ids.count
                       ? check->sensing->lanes.compare(before, now, check->count, differences)
                       : 0;
    check->page->changes.count = check->page->distances.count = 0;
    /* So that the odd busy step does not allocate long after the rest has settled. */
    if (!COBBLE_CHECK_ROOM(check, check->page->changes, 3 * (size_t)check->count))
        return false;
    const cobble_difference *next = differences, *end = differences + count;
    if (!check->page->any_detail)
        return report_bare(check, next, end);
    for (uint32_t place = 0; place < check->count; place++) {
        const cobble_difference *own = next;
        next += next < end && next->list == place;
        if (check->sensors[place].rules == COBBLE_NONE)
            continue;
        const cobble_rules *rules = cobble_rules_of(check->sensing, &check->sensors[place]);
        bool changed = own < next && (own->gained | own->lost);
        if (rules->step_events || (changed && cobble_rules_notes(rules))) {
            if (!report_fully(check, place))
                return false;
        } else if (changed && !report_bare(check, own, next)) {
            return false;
        }
    }
    return true;
}
