/* Compares what sensors held with what they hold now, and lists the changes in their order. */
#include "sensor_check.h"

#include <math.h>

enum { STAMP_HELD = 1, STAMP_KEPT = 2 };

static uint32_t change_tag(cobble_event_kind kind, uint32_t place) {
    return (uint32_t)kind << COBBLE_KIND_SHIFT | place << COBBLE_ID_BITS;
}

/* Sets the distances of the latest change. */
static void report_distances(const cobble_page_check *check, const cobble_viewer *viewer,
                             const cobble_hold *hold, uint32_t at, bool leaves) {
    cobble_note note = cobble_note_of(check->world, viewer, hold, at);
    double distance = sqrt(note.squared_distance);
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

/* Writes the ids that the mask picks, oldest first, and returns where they end. */
COBBLE_INLINE uint32_t *report_picked(const cobble_target *targets, const uint32_t *ids,
                                      uint64_t mask, uint32_t tag, uint32_t *changes) {
    /* None and one are about as likely, so it writes one in any case. */
    uint64_t any = mask != 0;
    uint32_t *end = changes + any;
    *changes = ids[cobble_lowest_bit(mask | (any ^ 1))] | tag;
    while (COBBLE_RARELY(mask &= mask - 1)) {
        uint32_t id = ids[cobble_lowest_bit(mask)];
        uint32_t *at = end++;
        for (; at > changes && targets[at[-1] % COBBLE_MAX_IDS].birth > targets[id].birth; at--)
            *at = at[-1];
        *at = id | tag;
    }
    return end;
}

static bool report_difference(const cobble_page_check *check, const cobble_difference *difference) {
    cobble_sensor_page *page = check->page;
    uint32_t place = difference->list;
    if (COBBLE_RARELY(difference->gained == COBBLE_UNCOMPARED) ||
        (page->any_notes &&
         cobble_rules_notes(cobble_rules_of(check->sensing, &check->sensors[place]))))
        return !(difference->gained | difference->lost) || report_fully(check, place);
    if (!COBBLE_CHECK_ROOM(check, page->changes, page->changes.count + 2 * COBBLE_SPARE_LANES))
        return false;
    const cobble_target *targets = check->sensing->targets.items;
    uint32_t *end = page->changes.items + page->changes.count;
    end = report_picked(targets, check->after->ids.items + check->after->id_at[place],
                        difference->gained, change_tag(COBBLE_ENTER, place), end);
    end = report_picked(targets, check->before->ids.items + check->before->id_at[place],
                        difference->lost, change_tag(COBBLE_LEAVE, place), end);
    page->changes.count = (size_t)(end - page->changes.items);
    return true;
}

bool cobble_report_page(const cobble_page_check *check) {
    const cobble_id_lists before = {check->before->ids.items, check->before->id_at};
    const cobble_id_lists now = {check->after->ids.items, check->after->id_at};
    cobble_difference differences[COBBLE_PAGE_SENSORS];
    size_t count = check->sensing->lanes.compare(before, now, check->count, differences);
    check->page->changes.count = check->page->distances.count = 0;
    /* So that the odd busy step does not allocate long after the rest has settled. */
    if (!COBBLE_CHECK_ROOM(check, check->page->changes, 3 * (size_t)check->count))
        return false;
    /* Sensors that want steps have changes in any case, which go between the others. */
    uint32_t place = check->page->any_steps ? 0 : check->count;
    for (size_t i = 0; i <= count; i++) {
        uint32_t changed = i < count ? differences[i].list : check->count;
        bool stepped = false;
        for (; place < check->count && place <= changed; place++) {
            const cobble_sensor_slot *sensor = &check->sensors[place];
            stepped =
                cobble_sensor_lives(sensor) && cobble_rules_of(check->sensing, sensor)->step_events;
            if (stepped && !report_fully(check, place))
                return false;
        }
        if (i < count && !stepped && !report_difference(check, &differences[i]))
            return false;
    }
    return true;
}
