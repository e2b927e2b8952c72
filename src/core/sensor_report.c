/* Compares what sensors held with what they hold now, and lists the changes in their order. */
#include "sensor_check.h"

enum { STAMP_HELD = 1, STAMP_KEPT = 2 };

static uint32_t change_tag(cobble_event_kind kind, uint32_t place) {
    return (uint32_t)kind << COBBLE_KIND_SHIFT | place << COBBLE_ID_BITS;
}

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
    array->items[array->count++] = distances;
}

/* One sensor's holds, and how they differ. If the lanes could not tell, the stamps do. */
typedef struct hold_report {
    cobble_viewer viewer;
    uint32_t place;
    cobble_hold before, now;
    uint64_t lost, gained;
} hold_report;

/* Turns the worker's `order`, whose values are places in one of the holds, into changes. */
static void report_order(const cobble_page_check *check, const hold_report *report, bool leaves) {
    const cobble_rules *rules = report->viewer.rules;
    const cobble_hold *hold = leaves ? &report->before : &report->now;
    cobble_keyed_array *order = &check->worker->order;
    cobble_order_hold(check->world, &report->viewer, hold, rules->order_instances && !leaves,
                      order);
    const uint8_t *stamps = check->worker->stamps.items;
    const uint64_t gained = report->gained;
    const uint32_t tag = change_tag(leaves ? COBBLE_LEAVE : COBBLE_ENTER, report->place);
    const bool steps = rules->step_events && !leaves;
    size_t first = check->page->changes.count, count = order->count;
    uint32_t *restrict changes = check->page->changes.items + first;
    for (size_t i = 0; i < count; i++) {
        uint32_t at = order->items[i].value, id = hold->ids[at];
        bool stays = steps && (gained == COBBLE_UNCOMPARED ? stamps[id] != 0 : ~gained >> at & 1);
        changes[i] = id | tag | change_tag(COBBLE_STEP, 0) * stays;
    }
    check->page->changes.count += count;
    if (!rules->distances || !count)
        return;
    cobble_distances_pad(&check->page->distances, first);
    for (size_t i = 0; i < count; i++)
        report_distances(check, &report->viewer, hold, order->items[i].value, leaves);
}

static void order_picked(cobble_keyed_array *order, uint64_t mask) {
    size_t count = 0;
    for (; mask; mask &= mask - 1)
        order->items[count++].value = (uint32_t)cobble_lowest_bit(mask);
    order->count = count;
}

static void report_by_masks(const cobble_page_check *check, const hold_report *report) {
    bool steps = report->viewer.rules->step_events;
    order_picked(&check->worker->order,
                 steps ? cobble_low_bits((int32_t)report->now.count) : report->gained);
    report_order(check, report, false);
    order_picked(&check->worker->order, report->lost);
    report_order(check, report, true);
}

static void report_by_stamps(const cobble_page_check *check, const hold_report *report) {
    const cobble_hold before = report->before, now = report->now;
    cobble_keyed_array *order = &check->worker->order;
    cobble_keyed *items = order->items;
    uint8_t *stamps = check->worker->stamps.items;
    bool steps = report->viewer.rules->step_events;
    cobble_stamp_hold(stamps, before, STAMP_HELD);
    size_t count = 0;
    for (uint32_t i = 0; i < now.count; i++) {
        uint8_t *stamp = &stamps[now.ids[i]];
        items[count].value = i;
        count += steps | !*stamp;
        *stamp *= STAMP_KEPT;
    }
    order->count = count;
    report_order(check, report, false);

    count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        uint8_t *stamp = &stamps[before.ids[i]];
        items[count].value = i;
        count += *stamp == STAMP_HELD;
        *stamp = 0;
    }
    order->count = count;
    report_order(check, report, true);
}

/* For lists of any length, with whatever order, steps and distances the sensor asks for. */
static bool report_fully(const cobble_page_check *check, uint32_t place, uint64_t lost,
                         uint64_t gained) {
    cobble_hold before = cobble_hold_in(check->before, place);
    cobble_hold now = cobble_hold_in(check->after, place);
    size_t most = (size_t)before.count + now.count;
    if (!most || !check->page->tables->due[place])
        return true;
    const hold_report report = {
        cobble_viewer_of(check->world, &check->sensors[place]), place, before, now, lost, gained};
    size_t changes = check->page->changes.count + most;
    if (!COBBLE_CHECK_ROOM(check, check->worker->order, 2 * most) ||
        !COBBLE_CHECK_ROOM(check, check->page->changes, changes) ||
        (report.viewer.rules->distances &&
         !COBBLE_CHECK_ROOM(check, check->page->distances, changes)))
        return false;
    (gained == COBBLE_UNCOMPARED ? report_by_stamps : report_by_masks)(check, &report);
    return true;
}

/* Runs of changes that are still to be put oldest first, once their targets have been fetched. */
typedef struct unsorted_changes {
    uint32_t first[2 * COBBLE_PAGE_SENSORS], end[2 * COBBLE_PAGE_SENSORS];
    size_t count;
} unsorted_changes;

static void sort_changes(const uint64_t *births, uint32_t *first, const uint32_t *end) {
    for (uint32_t *next = first + 1; next < end; next++) {
        uint32_t change = *next;
        uint64_t birth = births[change % COBBLE_MAX_IDS];
        uint32_t *at = next;
        for (; at > first && births[at[-1] % COBBLE_MAX_IDS] > birth; at--)
            *at = at[-1];
        *at = change;
    }
}

/* Writes the ids that the mask picks at that place in the changes, and returns where they end. */
COBBLE_INLINE size_t report_picked(const uint64_t *births, const uint32_t *ids, uint64_t mask,
                                   uint32_t tag, uint32_t *changes, size_t at,
                                   unsorted_changes *unsorted) {
    /* None and one are about as likely, so it writes one in any case. */
    uint64_t none = mask == 0;
    uint32_t id = ids[cobble_lowest_bit(mask | none)];
    changes[at] = id | tag;
    if (!COBBLE_RARELY(mask &= mask - 1))
        return at + 1 - none;
    COBBLE_PREFETCH(births + id);
    unsorted->first[unsorted->count] = (uint32_t)at++;
    for (; mask; mask &= mask - 1) {
        id = ids[cobble_lowest_bit(mask)];
        COBBLE_PREFETCH(births + id);
        changes[at++] = id | tag;
    }
    return unsorted->end[unsorted->count++] = (uint32_t)at;
}

/* Reports differences of sensors that want bare enters and leaves. */
static bool report_bare(const cobble_page_check *check, const cobble_differences *differences,
                        size_t first, size_t end) {
    const uint64_t *births = check->sensing->births.items;
    const cobble_id_lists before = {check->before->ids.items, check->before->id_at};
    const cobble_id_lists now = {check->after->ids.items, check->after->id_at};
    cobble_sensor_page *page = check->page;
    size_t at = page->changes.count;
    unsorted_changes unsorted;
    unsorted.count = 0;
    for (size_t i = first; i < end; i++) {
        uint32_t place = differences->changed.lists[i];
        if (COBBLE_RARELY(differences->gained[place] == COBBLE_UNCOMPARED)) {
            page->changes.count = at;
            if (!report_fully(check, place, 0, COBBLE_UNCOMPARED))
                return false;
            at = page->changes.count;
            continue;
        }
        if (!COBBLE_CHECK_ROOM(check, page->changes, at + 2 * (size_t)COBBLE_SPARE_LANES))
            return false;
        at = report_picked(births, now.ids + now.at[place], differences->gained[place],
                           change_tag(COBBLE_ENTER, place), page->changes.items, at, &unsorted);
        at = report_picked(births, before.ids + before.at[place], differences->lost[place],
                           change_tag(COBBLE_LEAVE, place), page->changes.items, at, &unsorted);
    }
    page->changes.count = at;
    for (size_t i = 0; i < unsorted.count; i++)
        sort_changes(births, page->changes.items + unsorted.first[i],
                     page->changes.items + unsorted.end[i]);
    return true;
}

bool cobble_report_page(const cobble_page_check *check) {
    const cobble_id_lists before = {check->before->ids.items, check->before->id_at};
    const cobble_id_lists now = {check->after->ids.items, check->after->id_at};
    cobble_differences differences;
    check->sensing->lanes.compare(before, now, check->count, &differences);
    check->page->changes.count = check->page->distances.count = 0;
    /* So that the odd busy step does not allocate long after the rest has settled. */
    if (!COBBLE_CHECK_ROOM(check, check->page->changes, 3 * (size_t)check->count))
        return false;
    if (!check->page->any_detail)
        return report_bare(check, &differences, 0, differences.changed.count);
    size_t next = 0;
    for (uint32_t place = 0; place < check->count; place++) {
        bool changed = next < differences.changed.count && differences.changed.lists[next] == place;
        next += changed;
        if (check->sensors[place].rules == COBBLE_NONE)
            continue;
        const cobble_rules *rules = cobble_rules_of(check->sensing, &check->sensors[place]);
        if (rules->step_events || (changed && cobble_rules_notes(rules))) {
            if (!report_fully(check, place, changed ? differences.lost[place] : 0,
                              changed ? differences.gained[place] : 0))
                return false;
        } else if (changed && !report_bare(check, &differences, next - 1, next)) {
            return false;
        }
    }
    return true;
}
