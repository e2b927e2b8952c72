#include "findings.h"

bool cobble_findings_add(cobble_world *world, cobble_findings *findings, uint64_t key,
                         const cobble_hit *hit) {
    cobble_keyed entry = {key, (uint32_t)findings->found.count};
    return COBBLE_APPEND(world, findings->found, *hit) &&
           COBBLE_APPEND(world, findings->order, entry);
}

cobble_status cobble_findings_list(cobble_world *world, cobble_findings *findings,
                                   cobble_hit_list *list) {
    size_t count = findings->order.count;
    if (!cobble_sort(world, &findings->order, 0) || !COBBLE_RESERVE(world, findings->sorted, count))
        return cobble_out_of_memory(world);
    for (size_t i = 0; i < count; i++)
        findings->sorted.items[i] = findings->found.items[findings->order.items[i].value];
    if (list)
        *list = (cobble_hit_list){findings->sorted.items, count};
    return COBBLE_OK;
}

cobble_status cobble_findings_list_bodies(cobble_world *world, cobble_body_list *list) {
    cobble_keyed_array *order = &world->queried.order;
    if (!cobble_sort(world, order, 0) || !COBBLE_RESERVE(world, world->listed, order->count))
        return cobble_out_of_memory(world);
    for (size_t i = 0; i < order->count; i++)
        world->listed.items[i] = cobble_slot_handle(&world->bodies, order->items[i].value);
    if (list)
        *list = (cobble_body_list){world->listed.items, order->count};
    return COBBLE_OK;
}
