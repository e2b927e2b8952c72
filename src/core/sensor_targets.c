/* Keeps up with the bodies: their ids, the rosters of each type, and the outsets of sweeps. */
#include "sensor_state.h"

static void roster_add(cobble_sensing *sensing, uint32_t slot, cobble_type type) {
    if (!type || !sensing->rosters_current)
        return;
    cobble_roster *roster = type < sensing->rosters.count ? &sensing->rosters.items[type] : NULL;
    /* This cannot fail, so when room runs out it leaves the work to the next step. */
    if (!roster || roster->members.count == roster->members.capacity ||
        slot >= sensing->roster_places.capacity) {
        sensing->rosters_current = false;
        sensing->full_roster = type;
        return;
    }
    sensing->roster_places.items[slot] = (uint32_t)roster->members.count;
    roster->members.items[roster->members.count++] =
        (cobble_member){slot, sensing->links.items[slot].id};
}

static void roster_remove(cobble_sensing *sensing, uint32_t slot, cobble_type type) {
    if (!type || !sensing->rosters_current)
        return;
    cobble_roster *roster = &sensing->rosters.items[type];
    cobble_member last = roster->members.items[--roster->members.count];
    uint32_t place = sensing->roster_places.items[slot];
    roster->members.items[place] = last;
    sensing->roster_places.items[last.slot] = place;
}

static bool add_new_rosters(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    if (!COBBLE_RESERVE(world, sensing->rosters, world->names.types.count + 1))
        return false;
    while (sensing->rosters.count <= world->names.types.count) {
        cobble_type type = (cobble_type)sensing->rosters.count++;
        cobble_roster *roster = &sensing->rosters.items[type];
        *roster = (cobble_roster){.first_channel = COBBLE_NONE};
        if (type) {
            cobble_roster *parent =
                &sensing->rosters.items[world->names.types.items[type - 1].parent];
            roster->next_sibling = parent->first_child;
            parent->first_child = type;
        }
    }
    return true;
}

bool cobble_rosters_refresh(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    const cobble_bodies *bodies = &world->bodies;
    if (!add_new_rosters(world))
        return false;
    if (sensing->rosters_current)
        return true;
    /* It grows even if it has room again by now, or it might fill up at every frame. */
    cobble_roster *full = &sensing->rosters.items[sensing->full_roster];
    if (!COBBLE_RESERVE(world, sensing->roster_places, bodies->capacity) ||
        (sensing->full_roster && full->members.count == full->members.capacity &&
         !COBBLE_RESERVE(world, full->members, full->members.capacity + 1)))
        return false;
    sensing->full_roster = 0;
    for (size_t type = 0; type < sensing->rosters.count; type++)
        sensing->rosters.items[type].members.count = 0;
    sensing->rosters_current = true;
    for (uint32_t slot = 0; slot < bodies->slots; slot++) {
        cobble_type type = bodies->traits[slot].type;
        cobble_roster *roster = &sensing->rosters.items[type];
        if (!type || !cobble_slot_alive(bodies, slot))
            continue;
        if (!COBBLE_RESERVE(world, roster->members, roster->members.count + 1))
            return sensing->rosters_current = false;
        roster_add(sensing, slot, type);
    }
    return true;
}

static bool reserve_ids(cobble_world *world, size_t count) {
    cobble_sensing *sensing = world->sensing;
    return count <= COBBLE_MAX_IDS && COBBLE_RESERVE(world, sensing->targets, count) &&
           COBBLE_RESERVE(world, sensing->births, count) &&
           COBBLE_RESERVE(world, sensing->holders, count) &&
           COBBLE_RESERVE(world, sensing->next_ids, count);
}

static void give_id(cobble_world *world, uint32_t slot) {
    cobble_sensing *sensing = world->sensing;
    uint32_t id = sensing->header.free_id;
    if (id == COBBLE_NONE)
        id = (uint32_t)sensing->targets.count++;
    else
        sensing->header.free_id = sensing->next_ids.items[id];
    sensing->targets.items[id] = cobble_slot_handle(&world->bodies, slot);
    sensing->births.items[id] = world->bodies.extras[slot].birth;
    sensing->holders.items[id] = 0;
    sensing->next_ids.items[id] = COBBLE_NONE;
    sensing->births.count = sensing->holders.count = sensing->next_ids.count =
        sensing->targets.count;
    sensing->links.items[slot] = (cobble_body_links){id, COBBLE_NONE};
}

bool cobble_sensing_start(cobble_world *world) {
    if (!world->sensing && !(world->sensing = cobble_allocate(world, sizeof *world->sensing)))
        return false;
    cobble_sensing *sensing = world->sensing;
    uint32_t slots = world->bodies.slots;
    if (sensing->started)
        return true;
    if (!COBBLE_RESERVE(world, sensing->links, slots) || !reserve_ids(world, slots))
        return false;
    sensing->started = true;
    sensing->rosters_current = false;
    sensing->lanes = cobble_lane_loops_for(world->def.instruction_set);
    sensing->header = (cobble_sensing_header){.free_sensor = COBBLE_NONE,
                                              .removed_sensor = COBBLE_NONE,
                                              .free_id = COBBLE_NONE,
                                              .removed_id = COBBLE_NONE};
    sensing->links.count = slots;
    for (uint32_t slot = 0; slot < slots; slot++)
        if (cobble_slot_alive(&world->bodies, slot))
            give_id(world, slot);
    return true;
}

bool cobble_sensing_body_adding(cobble_world *world, uint32_t slot) {
    cobble_sensing *sensing = world->sensing;
    if (!sensing->started)
        return true;
    for (size_t i = 0; i < sensing->outsets.count; i++) {
        cobble_outset *outset = &sensing->outsets.items[i];
        if (outset->users && !COBBLE_RESERVE(world, outset->starts, slot + 1))
            return false;
    }
    size_t ids = sensing->targets.count + (sensing->header.free_id == COBBLE_NONE);
    return reserve_ids(world, ids) && COBBLE_RESERVE(world, sensing->links, slot + 1);
}

static void restart_outsets(cobble_world *world, uint32_t slot) {
    for (size_t i = 0; i < world->sensing->outsets.count; i++) {
        cobble_outset *outset = &world->sensing->outsets.items[i];
        if (outset->users) {
            outset->starts.count = world->bodies.slots;
            outset->starts.items[slot] = world->bodies.positions[slot];
        }
    }
}

void cobble_sensing_body_added(cobble_world *world, uint32_t slot) {
    if (!world->sensing->started)
        return;
    world->sensing->links.count = world->bodies.slots;
    give_id(world, slot);
    roster_add(world->sensing, slot, world->bodies.traits[slot].type);
    restart_outsets(world, slot);
}

/* Puts a removed body's id on the free chain, or on the other if it is still held. */
static void file_removed_id(cobble_sensing *sensing, uint32_t id) {
    uint32_t *chain =
        sensing->holders.items[id] ? &sensing->header.removed_id : &sensing->header.free_id;
    sensing->next_ids.items[id] = *chain;
    *chain = id;
}

void cobble_sensing_body_removing(cobble_world *world, uint32_t slot) {
    cobble_sensing *sensing = world->sensing;
    if (!sensing->started)
        return;
    const cobble_body_links *links = &sensing->links.items[slot];
    while (links->first_sensor != COBBLE_NONE)
        cobble_sensor_end(world, links->first_sensor);
    roster_remove(sensing, slot, world->bodies.traits[slot].type);
    file_removed_id(sensing, links->id);
}

void cobble_targets_release(cobble_sensing *sensing) {
    uint32_t id = sensing->header.removed_id;
    sensing->header.removed_id = COBBLE_NONE;
    while (id != COBBLE_NONE) {
        uint32_t next = sensing->next_ids.items[id];
        file_removed_id(sensing, id);
        id = next;
    }
}

void cobble_sensing_body_retyped(cobble_world *world, uint32_t slot, cobble_type old_type) {
    roster_remove(world->sensing, slot, old_type);
    roster_add(world->sensing, slot, world->bodies.traits[slot].type);
}

void cobble_sensing_body_placed(cobble_world *world, uint32_t slot) {
    restart_outsets(world, slot);
}

/* The first outset that has that much room and no users, or else the count of outsets. */
static size_t spare_outset(const cobble_world *world, size_t room) {
    const cobble_sensing *sensing = world->sensing;
    size_t i = 0;
    while (i < sensing->outsets.count &&
           (sensing->outsets.items[i].users || sensing->outsets.items[i].starts.capacity < room))
        i++;
    return i;
}

bool cobble_outset_reserve(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    size_t spare = spare_outset(world, 0);
    if (spare == sensing->outsets.count &&
        !COBBLE_APPEND(world, sensing->outsets, (cobble_outset){0}))
        return false;
    return COBBLE_RESERVE(world, sensing->outsets.items[spare].starts, world->bodies.slots);
}

uint32_t cobble_outset_join(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    cobble_outset *outsets = sensing->outsets.items;
    size_t i = 0;
    while (i < sensing->outsets.count &&
           !(outsets[i].users && outsets[i].step == sensing->header.steps))
        i++;
    if (i == sensing->outsets.count) {
        i = spare_outset(world, world->bodies.slots);
        outsets[i].step = sensing->header.steps;
        outsets[i].starts.count = world->bodies.slots;
        cobble_copy(outsets[i].starts.items, world->bodies.positions,
                    world->bodies.slots * sizeof(cobble_point));
    }
    outsets[i].users++;
    return (uint32_t)i;
}

void cobble_outset_leave(cobble_sensing *sensing, uint32_t outset) {
    if (outset != COBBLE_NONE && !--sensing->outsets.items[outset].users)
        sensing->outsets.items[outset].starts.count = 0;
}
