/* Groups the sensors of a page that can search together, whenever one of them has changed. */
#include "sensor_detect.h"

static bool search_alike(const cobble_rules *a, const cobble_rules *b) {
    bool same = (a->kind == b->kind) & (a->types == b->types) & (a->interval == b->interval) &
                (a->is_enabled == b->is_enabled) & (a->only_range == b->only_range) &
                (a->offset.x == b->offset.x) & (a->offset.y == b->offset.y);
    for (uint32_t i = 0; same && i < a->types; i++)
        same = cobble_rules_types(a)[i] == cobble_rules_types(b)[i];
    return same && (a->kind != COBBLE_SENSOR || cobble_rules_share_name(a, b));
}

static bool belong_together(const cobble_sensing *sensing, const cobble_sensor_page *page,
                            const cobble_sensor_slot *sensors, size_t one, size_t other) {
    const cobble_sensor_slot *a = &sensors[one];
    const cobble_sensor_slot *b = &sensors[other];
    if (!cobble_sensor_lives(a) || !cobble_sensor_lives(b))
        return cobble_sensor_lives(a) == cobble_sensor_lives(b);
    /* Swept sensors move to a new outset when they check, so they must also check together. */
    if (a->outset != b->outset ||
        (a->outset != COBBLE_NONE && page->tables->beats[one] != page->tables->beats[other]))
        return false;
    return a->rules == b->rules ||
           search_alike(cobble_rules_of(sensing, a), cobble_rules_of(sensing, b));
}

static void enrol_sensor(const cobble_sensing *sensing, cobble_sensor_page *page, uint32_t index) {
    const cobble_sensor_slot *sensor = &sensing->sensors.items[index];
    uint32_t place = index % COBBLE_PAGE_SENSORS;
    page->tables->generations[place] = cobble_sensor_handle(sensing, index).generation;
    page->tables->beats[place] = 0;
    page->tables->due[place] = true; /* for good, if it checks at every step */
    if (sensor->rules == COBBLE_NONE)
        return;
    const cobble_rules *rules = cobble_rules_of(sensing, sensor);
    page->any_detail |= cobble_rules_notes(rules) || rules->step_events;
    if (rules->interval > 1) {
        int64_t beat = ((int64_t)sensor->created + rules->phase) % rules->interval;
        page->tables->beats[place] = (uint32_t)(beat < 0 ? beat + rules->interval : beat);
    }
}

/* Returns its span. */
static uint32_t post_lookout(const cobble_sensing *sensing, const cobble_sensor_slot *sensor,
                             cobble_lookouts *lookouts, size_t at) {
    if (!cobble_sensor_lives(sensor))
        return 0;
    const cobble_rules *rules = cobble_rules_of(sensing, sensor);
    uint32_t owner = lookouts->owners[at] = sensor->owner.index;
    lookouts->skipped[at] =
        cobble_rules_admit_owner(rules) ? COBBLE_NONE : sensing->links.items[owner].id;
    double reach = sensor->radius + rules->leave_margin;
    lookouts->limits[at] = rules->leave_margin > 0
                               ? cobble_lane_limit((cobble_sensor_kind)rules->kind, reach)
                               : sensor->lane_limit;
    return lookouts->spans[at] = (uint32_t)reach;
}

bool cobble_squads_form(cobble_world *world, size_t number) {
    cobble_sensing *sensing = world->sensing;
    cobble_sensor_page *page = &sensing->pages.items[number];
    const cobble_sensor_slot *sensors = sensing->sensors.items + number * COBBLE_PAGE_SENSORS;
    uint32_t count = cobble_page_sensors(sensing, number);
    uint8_t unplaced[COBBLE_PAGE_SENSORS];
    page->any_detail = false;
    for (uint32_t place = 0; place < count; place++) {
        enrol_sensor(sensing, page, (uint32_t)number * COBBLE_PAGE_SENSORS + place);
        unplaced[place] = (uint8_t)place;
    }
    size_t squads = 0;
    for (uint32_t placed = 0; placed < count;) {
        size_t leader = unplaced[0];
        cobble_squad squad = {.leader = (uint32_t)(number * COBBLE_PAGE_SENSORS + leader),
                              .first = placed};
        uint64_t bits = 0;
        for (uint32_t i = 0, left = 0; i < count - squad.first; i++) {
            uint8_t place = unplaced[i];
            if (i && !belong_together(sensing, page, sensors, leader, place)) {
                unplaced[left++] = place;
                continue;
            }
            uint32_t span = post_lookout(sensing, &sensors[place], &page->tables->lookouts, placed);
            page->tables->lookouts.places[placed++] = place;
            bits += cobble_radius_bits(span);
            squad.greatest_span = span > squad.greatest_span ? span : squad.greatest_span;
        }
        squad.end = placed;
        squad.radius_bits = (uint32_t)(bits / (squad.end - squad.first));
        if (!COBBLE_RESERVE(world, page->squads, squads + 1))
            return false;
        page->squads.items[squads++] = squad;
    }
    page->squads.count = squads;
    return true;
}
