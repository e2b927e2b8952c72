#include "world.h"

struct cobble_snapshot {
    cobble_world *world;
    cobble_snapshot *next, **link; /* the world's list, and the pointer in it to this one */
    cobble_page *cells;
    cobble_bodies bodies;
    bool has_sensing;
    COBBLE_ARRAY(max_align_t) sensing;
};

static void copy_bodies(cobble_world *world, cobble_bodies *to, const cobble_bodies *from) {
    if (to->revision != from->revision) {
        for (uint32_t slot = 0; from->masked && slot < from->slots; slot++)
            if (from->extras[slot].mask)
                from->extras[slot].mask->references++;
        cobble_bodies_release_masks(world, to);
    }
    cobble_bodies_copy(to, from);
}

static cobble_snapshot *make_snapshot(cobble_world *world) {
    cobble_snapshot *snapshot = cobble_allocate(world, sizeof *snapshot);
    if (!snapshot)
        return NULL;
    *snapshot =
        (cobble_snapshot){.world = world, .next = world->snapshots, .link = &world->snapshots};
    if (snapshot->next)
        snapshot->next->link = &snapshot->next;
    world->snapshots = snapshot;
    return snapshot;
}

static cobble_status check_own_snapshot(cobble_world *world, const cobble_snapshot *snapshot) {
    if (snapshot->world != world)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "the snapshot belongs to another world");
    return COBBLE_OK;
}

cobble_status cobble_world_snapshot(cobble_world *world, cobble_snapshot **snapshot) {
    COBBLE_TRY(cobble_check_idle(world));
    COBBLE_TRY(cobble_check_given(world, snapshot, "snapshot"));
    if (*snapshot)
        COBBLE_TRY(check_own_snapshot(world, *snapshot));
    cobble_snapshot *saved = *snapshot ? *snapshot : make_snapshot(world);
    size_t sensing_bytes = world->sensing ? cobble_sensing_saved_size(world) : 0;
    if (!saved || !cobble_bodies_reserve(world, &saved->bodies, world->bodies.slots) ||
        !COBBLE_RESERVE(world, saved->sensing,
                        (sensing_bytes + sizeof(max_align_t) - 1) / sizeof(max_align_t))) {
        if (!*snapshot)
            cobble_snapshot_destroy(saved);
        return cobble_out_of_memory(world);
    }
    cobble_page *old_cells = saved->cells;
    saved->cells = cobble_cells_share(world->tiles.cells);
    cobble_cells_release(world, old_cells);
    copy_bodies(world, &saved->bodies, &world->bodies);
    saved->has_sensing = world->sensing != NULL;
    if (world->sensing)
        cobble_sensing_save(world, saved->sensing.items);
    *snapshot = saved;
    return COBBLE_OK;
}

/* The world's arrays never shrink, so they have room for whatever it once held. */
cobble_status cobble_world_restore(cobble_world *world, const cobble_snapshot *snapshot) {
    COBBLE_TRY(cobble_check_idle(world));
    COBBLE_TRY(cobble_check_given(world, snapshot, "snapshot"));
    COBBLE_TRY(check_own_snapshot(world, snapshot));
    const void *sensing = snapshot->has_sensing ? snapshot->sensing.items : NULL;
    if (world->sensing)
        COBBLE_TRY(cobble_sensing_prepare_load(world, sensing));
    cobble_tiles_restore(world, snapshot->cells);
    copy_bodies(world, &world->bodies, &snapshot->bodies);
    cobble_index_refill(world);
    if (world->sensing)
        cobble_sensing_load(world, sensing);
    return COBBLE_OK;
}

void cobble_snapshot_destroy(cobble_snapshot *snapshot) {
    if (!snapshot)
        return;
    cobble_world *world = snapshot->world;
    *snapshot->link = snapshot->next;
    if (snapshot->next)
        snapshot->next->link = snapshot->link;
    cobble_cells_release(world, snapshot->cells);
    cobble_bodies_destroy(world, &snapshot->bodies);
    COBBLE_RELEASE(world, snapshot->sensing);
    cobble_release(world, snapshot, sizeof *snapshot);
}

static uint64_t mix_pair(uint64_t hash, int32_t first, int32_t second) {
    return cobble_mix(hash, (uint64_t)(uint32_t)first << 32 | (uint32_t)second);
}

static uint64_t hash_slot(const cobble_bodies *bodies, uint32_t slot) {
    const cobble_body_traits *traits = &bodies->traits[slot];
    const cobble_body_motion *motion = &bodies->motions[slot];
    const cobble_body_extras *extras = &bodies->extras[slot];
    uint64_t hash = cobble_mix(cobble_mix(0, traits->generation), extras->birth);
    if (!cobble_slot_alive(bodies, slot))
        return hash;
    hash = mix_pair(hash, bodies->positions[slot].x, bodies->positions[slot].y);
    hash = mix_pair(hash, motion->remainder[0], motion->remainder[1]);
    hash = mix_pair(hash, motion->last[0], motion->last[1]);
    hash = mix_pair(hash, traits->offset[0], traits->offset[1]);
    hash = mix_pair(hash, traits->size[0], traits->size[1]);
    hash = mix_pair(hash, traits->climb | traits->snap << 8 | traits->nudge << 16,
                    traits->type | traits->layer << 16 | traits->one_way << 24);
    hash = cobble_mix(hash, (uint64_t)traits->blocked_by << 1 | (traits->flags & COBBLE_TOP_DOWN));
    return cobble_mix(hash, extras->mask ? extras->mask->hash : 0);
}

uint64_t cobble_world_hash(const cobble_world *world) {
    const cobble_world_def *def = &world->def;
    uint64_t hash = mix_pair(def->walled, def->tile_width, def->tile_height);
    hash = mix_pair(mix_pair(hash, def->columns, def->rows), def->origin.x, def->origin.y);
    hash = cobble_mix(cobble_mix(hash, world->tiles.hash), world->bodies.first_free);
    for (uint32_t slot = 0; slot < world->bodies.slots; slot++)
        hash = cobble_mix(hash, hash_slot(&world->bodies, slot));
    return world->sensing ? cobble_sensing_hash(world, hash) : hash;
}
