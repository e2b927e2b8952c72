/* Checking a batch of moves, and dividing it up. */
#include "batch.h"
#include "glide.h"

static cobble_status check_entries(cobble_world *world, const cobble_batch *batch, size_t first) {
    for (size_t i = first; i < batch->count; i++)
        COBBLE_TRY(cobble_name_entry(
            world, i,
            cobble_check_move(world, batch->bodies[i], batch->amounts[i].x, batch->amounts[i].y)));
    return COBBLE_OK;
}

#ifdef COBBLE_HAS_CROWD_LANES

/*
 * Counts the entries, in whole vectors and short of the last, before any that may be bad. Says
 * whether each one's slot is below the next one's. Lanes hold a handle's or an amount's two halves.
 */
static CROWD_TARGET size_t count_good_entries(const cobble_bodies *store, const cobble_batch *batch,
                                              bool *rises) {
    /* The high half of a double, which orders as the number does. */
    const int32_t top_of_longest = (1023 + cobble_highest_bit(COBBLE_MAX_DISTANCE)) << 20;
    const crowd_ints is_second = (crowd_ints)((crowd_pairs){0} + 0xFFFFFFFF00000000U);
    crowd_ints falls = {0};
    size_t done = 0;
    for (; done + CROWD_LANES < batch->count; done += CROWD_LANES) {
        const cobble_body *bodies = batch->bodies + done;
        crowd_ints faults = {0}, longest = {0};
        for (int part = 0; part < CROWD_LANES; part += CROWD_LANES / 2) {
            crowd_ints handles = crowd_load(bodies + part);
            crowd_ints is_no_slot = handles | (handles >= (int32_t)store->slots);
            faults |= crowd_if_negative(is_second, ~crowd_shift_left(handles, 31), is_no_slot);
            falls |= crowd_load(bodies + part + 1) <= handles;
        }
        for (int part = 0; part < CROWD_LANES; part += CROWD_LANES / 4)
            longest = crowd_max(longest,
                                crowd_load(batch->amounts + done + part) & is_second & INT32_MAX);
        if (crowd_signs(faults | (longest >= top_of_longest)))
            break;
        uint32_t stale = 0;
        EACH_LANE(lane) {
            stale |= store->traits[bodies[lane].index].generation ^ bodies[lane].generation;
        }
        if (stale)
            break;
    }
    *rises = !crowd_any(falls & ~is_second);
    return done;
}

/* Each body's last motion is about to be replaced, so until then it can hold a mark. */
static bool has_repeats(cobble_body_motion *motions, const cobble_batch *batch) {
    int32_t repeats = 0;
    for (size_t i = 0; i < batch->count; i++)
        motions[batch->bodies[i].index].last[0] = (int32_t)i;
    for (size_t i = 0; i < batch->count; i++)
        repeats |= motions[batch->bodies[i].index].last[0] ^ (int32_t)i;
    return repeats;
}

static cobble_status move_in_lanes(cobble_world *world, const cobble_batch *batch) {
    bool rises;
    size_t checked = count_good_entries(&world->bodies, batch, &rises), done = 0;
    COBBLE_TRY(check_entries(world, batch, checked));
    for (size_t groups; (groups = (batch->count - done) / CROWD_LANES) != 0;) {
        cobble_batch part = cobble_batch_part(
            batch, done, (groups < CROWD_GROUPS ? groups : CROWD_GROUPS) * CROWD_LANES);
        const cobble_body_traits *leader = &world->bodies.traits[part.bodies->index];
        done += part.count;
        if (world->index.has_unlayered || !(leader->flags & COBBLE_LOOSE) ||
            (leader->blocked_by & world->index.occupied) ||
            (!(rises && done <= checked) && has_repeats(world->bodies.motions, &part)))
            cobble_move_each(world, part);
        else
            cobble_move_crowd(world, &part,
                              leader->size[0] ? leader->blocked_by & world->planes.layers : 0);
    }
    cobble_move_each(world, cobble_batch_part(batch, done, batch->count - done));
    return COBBLE_OK;
}

#endif

cobble_status cobble_body_move_many(cobble_world *world, const cobble_body *bodies,
                                    const cobble_vector *amounts, size_t count,
                                    cobble_move *results) {
    COBBLE_TRY(cobble_check_idle(world));
    if (!count)
        return COBBLE_OK;
    COBBLE_TRY(cobble_check_given(world, bodies, "bodies"));
    COBBLE_TRY(cobble_check_given(world, amounts, "amounts"));
    const cobble_batch batch = {bodies, amounts, results, count};
#ifdef COBBLE_HAS_CROWD_LANES
    if (crowd_lanes_serve(world))
        return move_in_lanes(world, &batch);
#endif
    COBBLE_TRY(check_entries(world, &batch, 0));
    cobble_move_each(world, batch);
    return COBBLE_OK;
}
