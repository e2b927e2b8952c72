#include "trail.h"

#include "findings.h"

cobble_status cobble_trail_begin(cobble_trail *trail, cobble_world *world, uint32_t slot,
                                 cobble_layers layers) {
    *trail = (cobble_trail){.world = world, .layers = layers, .self = slot};
    cobble_findings_clear(&world->passed);
    world->passed_times.count = 0;
    return cobble_index_ask_for(world, layers) ? COBBLE_OK : cobble_out_of_memory(world);
}

static bool note_passed(void *context, const cobble_blocker *blocker) {
    cobble_trail *trail = context;
    cobble_world *world = trail->world;
    const cobble_cast *leg = trail->leg;
    cobble_blocker two_way = *blocker;
    two_way.one_way = COBBLE_NO_SIDE;
    cobble_progress met = cobble_path_meet(&leg->path, leg->box, &two_way, leg->stop);
    trail->met_any = true;
    if (cobble_progress_steps(met) == cobble_progress_steps(leg->stop))
        return false;
    cobble_hit hit = cobble_blocker_met(
        world, blocker, cobble_box_on_path(&leg->path, leg->box, met), leg->path.way[met.axis]);
    uint64_t time = trail->clock + (uint64_t)cobble_progress_steps(met);
    trail->out_of_memory =
        !COBBLE_APPEND(world, world->passed_times, time) ||
        !cobble_findings_add(world, &world->passed, cobble_blocker_order(world, blocker), &hit);
    return trail->out_of_memory;
}

static bool note_passed_body(void *context, uint32_t slot) {
    cobble_trail *trail = context;
    cobble_blocker body = cobble_body_blocker(trail->world, slot);
    return slot != trail->self && note_passed(trail, &body);
}

static bool note_passed_stretch(void *context, cobble_rect area) {
    cobble_trail *trail = context;
    const cobble_world *world = trail->world;
    trail->met_any = false;
    if (!trail->out_of_memory &&
        !cobble_visit_tiles(world, (uint32_t)trail->layers, area, note_passed, trail))
        cobble_index_search(&world->index, trail->layers, area, note_passed_body, trail);
    return trail->met_any;
}

void cobble_trail_add(cobble_trail *trail, cobble_cast *leg) {
    trail->leg = leg;
    cobble_cast_stretches(leg, note_passed_stretch, trail);
    trail->clock += (uint64_t)cobble_progress_steps(leg->stop);
}

cobble_status cobble_trail_finish(cobble_trail *trail, cobble_hit_list *passed) {
    cobble_world *world = trail->world;
    cobble_keyed_array *order = &world->passed.order;
    if (trail->out_of_memory || !cobble_sort(world, order, 0))
        return cobble_out_of_memory(world);
    /* Each thing's notes are now together, earliest first. Keep that one, keyed by its time. */
    size_t kept = 0;
    uint64_t previous = 0;
    for (size_t i = 0; i < order->count; i++) {
        cobble_keyed note = order->items[i];
        if (note.key != previous)
            order->items[kept++] =
                (cobble_keyed){world->passed_times.items[note.value], note.value};
        previous = note.key;
    }
    order->count = kept;
    return cobble_findings_list(world, &world->passed, passed);
}
