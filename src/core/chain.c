#include "chain.h"

/* One body's try at giving way: the plain step, and then each detour in turn. */
typedef struct cobble_push_task {
    uint32_t slot;
    cobble_way way;
    cobble_push_role role;
    bool may_crush;  /* its plain step may leave bodies crushed */
    bool may_detour; /* not when it is itself pushed aside by a detour */
    bool is_pushing; /* those in the way of its next step have been listed */
    cobble_detours detours;
    int32_t attempt;     /* 0 is plain; then size 1 on each side, size 2 on each side... */
    int32_t sidestepped; /* in this attempt */
    /* Where its entries begin in the arrays, to undo them or to read them. */
    size_t steps, rides, waiting_rides, crushed, crushed_before_victim, riders, victims;
    size_t next_victim;
} cobble_push_task;

typedef enum task_state { TASK_GOES_ON, TASK_DONE, TASK_FAILED } task_state;

#define PUSH_APPEND(pushing, array, item)                                                          \
    ((pushing)->out_of_memory |= !COBBLE_APPEND((pushing)->world, (pushing)->array, item))

cobble_push_mark *cobble_push_mark_of(cobble_pushing *pushing, uint32_t slot) {
    cobble_push_mark *mark = &pushing->marks.items[slot];
    cobble_point position = pushing->world->bodies.positions[slot];
    if (mark->call != pushing->call) {
        *mark = (cobble_push_mark){.call = pushing->call, .call_start = position};
        pushing->touched.items[pushing->touched.count++] = slot;
    }
    if (mark->round != pushing->round) {
        mark->round = pushing->round;
        mark->round_start = position;
        mark->is_active = false;
    }
    if (mark->chain != pushing->chain) {
        mark->chain = pushing->chain;
        mark->stuck_ways = 0;
    }
    return mark;
}

void cobble_push_shift(cobble_world *world, uint32_t slot, cobble_way way, int32_t steps) {
    cobble_point *position = &world->bodies.positions[slot];
    *(cobble_way_axis(way) ? &position->y : &position->x) += steps * cobble_way_sign(way);
    /* A push keeps asking for bodies on no layer, so the index must not let go of them. */
    world->index.unasked_moves = 0;
    cobble_index_update(world, slot);
}

void cobble_undo_steps(cobble_pushing *pushing, size_t kept) {
    while (pushing->steps.count > kept) {
        cobble_push_step step = pushing->steps.items[--pushing->steps.count];
        cobble_push_shift(pushing->world, step.slot, step.way, -1);
    }
}

static int32_t progress_in_round(cobble_pushing *pushing, uint32_t slot, cobble_way way) {
    cobble_point start = cobble_push_mark_of(pushing, slot)->round_start;
    cobble_point now = pushing->world->bodies.positions[slot];
    return (cobble_way_axis(way) ? now.y - start.y : now.x - start.x) * cobble_way_sign(way);
}

/* Whether the first body is one of the second's blockers, and refuses it a step that way. */
static bool body_refuses(const cobble_world *world, uint32_t blocker, uint32_t slot,
                         cobble_way way) {
    const cobble_body_traits *traits = world->bodies.traits;
    if (blocker == slot || !traits[slot].size[0] || !traits[blocker].size[0] ||
        !((cobble_layers)traits[slot].blocked_by >> traits[blocker].layer & 1))
        return false;
    cobble_blocker body = cobble_body_blocker(world, blocker);
    cobble_rect box = cobble_slot_collider(&world->bodies, slot);
    if (body.one_way)
        return cobble_steps_before(&body, &box, way, 1) == 0;
    /* Seen from the blocker, which is the one that moves in a push. */
    return cobble_rects_overlap(cobble_rect_ahead(body.bounds, cobble_way_reversed(way), 1), box);
}

static bool is_victim(const cobble_world *world, uint32_t mover, cobble_way way, uint32_t slot) {
    return body_refuses(world, mover, slot, cobble_way_reversed(way));
}

typedef struct chain_search {
    cobble_pushing *pushing;
    uint32_t slot;
    cobble_way way;
    cobble_rect box;
    bool flag;
} chain_search;

static bool is_foremost_support(void *context, const cobble_blocker *blocker) {
    const chain_search *search = context;
    const cobble_body_extras *extras = search->pushing->world->bodies.extras;
    return (blocker->kind != COBBLE_HIT_BODY ||
            extras[blocker->id].birth < extras[search->slot].birth) &&
           cobble_steps_before(blocker, &search->box, COBBLE_GO_DOWN, 1) == 0;
}

static void list_in_chain(cobble_pushing *pushing, uint32_t slot) {
    cobble_keyed entry = {pushing->world->bodies.extras[slot].birth, slot};
    PUSH_APPEND(pushing, neighbours, entry);
}

static bool list_if_rider(void *context, uint32_t slot) {
    const chain_search *search = context;
    const cobble_world *world = search->pushing->world;
    if ((world->bodies.traits[slot].flags & COBBLE_TOP_DOWN) ||
        !body_refuses(world, search->slot, slot, COBBLE_GO_DOWN))
        return false;
    cobble_mover mover;
    chain_search supports = *search;
    supports.box = cobble_mover_of_body(&mover, world, slot);
    if (supports.box.high[1] == search->box.low[1] &&
        !cobble_mover_visit(&mover, cobble_rect_ahead(supports.box, COBBLE_GO_DOWN, 1),
                            is_foremost_support, &supports))
        list_in_chain(search->pushing, slot);
    return false;
}

/* With the flag set, it lists only bodies that have come into the way since the last listing. */
static bool list_if_victim(void *context, uint32_t slot) {
    const chain_search *search = context;
    cobble_pushing *pushing = search->pushing;
    if (is_victim(pushing->world, search->slot, search->way, slot) &&
        !(search->flag &&
          (cobble_rects_overlap(search->box, cobble_slot_collider(&pushing->world->bodies, slot)) ||
           cobble_push_mark_of(pushing, slot)->stuck_ways >> search->way & 1)))
        list_in_chain(pushing, slot);
    return false;
}

static void list_neighbours(cobble_pushing *pushing, uint32_t slot, cobble_way way,
                            cobble_slot_visitor *list, bool flag) {
    cobble_world *world = pushing->world;
    if (world->bodies.traits[slot].layer == COBBLE_UNLAYERED)
        return;
    chain_search search = {pushing, slot, way, cobble_slot_pixels(&world->bodies, slot), flag};
    size_t first = pushing->neighbours.count;
    cobble_index_search(&world->index, COBBLE_ALL_LAYERS, cobble_rect_ahead(search.box, way, 1),
                        list, &search);
    pushing->out_of_memory |= !cobble_sort(world, &pushing->neighbours, first);
}

/* With the flag set, bodies that it can push do not count. */
static bool refuses_task(void *context, const cobble_blocker *blocker) {
    const chain_search *search = context;
    return cobble_steps_before(blocker, &search->box, search->way, 1) == 0 &&
           !(search->flag && blocker->kind == COBBLE_HIT_BODY &&
             is_victim(search->pushing->world, search->slot, search->way, blocker->id));
}

static bool is_step_refused(cobble_pushing *pushing, const cobble_push_task *task, cobble_way way,
                            bool before_pushing) {
    cobble_mover mover;
    chain_search search = {pushing, task->slot, way,
                           cobble_mover_of_body(&mover, pushing->world, task->slot),
                           before_pushing};
    return cobble_room(&mover, &search.box, way) == 0 ||
           (task->role != COBBLE_PUSHER &&
            cobble_mover_visit(&mover, cobble_rect_ahead(search.box, way, 1), refuses_task,
                               &search));
}

static void begin_task(cobble_pushing *pushing, cobble_push_task task) {
    static const int64_t no_amounts[2] = {0, 0};
    if (task.may_detour)
        task.detours =
            cobble_detours_of(&pushing->world->bodies.traits[task.slot], task.way,
                              task.role == COBBLE_SHOVER ? pushing->amounts : no_amounts);
    task.steps = pushing->steps.count;
    task.rides = pushing->rides.count;
    task.waiting_rides = pushing->waiting_rides.count;
    task.crushed = pushing->crushed.count;
    task.riders = pushing->neighbours.count;
    list_neighbours(pushing, task.slot, COBBLE_GO_UP, list_if_rider, false);
    task.victims = pushing->neighbours.count;
    cobble_push_mark_of(pushing, task.slot)->is_active = true;
    PUSH_APPEND(pushing, tasks, task);
}

static bool is_sidestepping(const cobble_push_task *task) {
    return task->sidestepped < (task->attempt + 1) / 2;
}

static cobble_way next_way_of(const cobble_push_task *task) {
    if (!is_sidestepping(task))
        return task->way;
    return task->attempt % 2 ? task->detours.first : cobble_way_reversed(task->detours.first);
}

static void undo_attempt(cobble_pushing *pushing, cobble_push_task *task) {
    /* A body that simply stays depends on no more than the pixels next to it. */
    pushing->is_uniform &= pushing->steps.count == task->steps && !task->detours.limit;
    cobble_undo_steps(pushing, task->steps);
    pushing->rides.count = task->rides;
    pushing->waiting_rides.count = task->waiting_rides;
    pushing->neighbours.count = task->victims;
    task->is_pushing = false;
    task->sidestepped = 0;
}

static task_state try_next_attempt(cobble_pushing *pushing, cobble_push_task *task) {
    undo_attempt(pushing, task);
    task->attempt += task->attempt && !task->detours.both_sides ? 2 : 1;
    return task->attempt <= 2 * task->detours.limit ? TASK_GOES_ON : TASK_FAILED;
}

/* A victim could not give way. What that means depends on who pushed it, and how. */
static task_state note_stuck_victim(cobble_pushing *pushing, cobble_push_task *task,
                                    uint32_t victim) {
    cobble_push_mark_of(pushing, victim)->stuck_ways |= (uint8_t)(1U << next_way_of(task));
    if (pushing->world->bodies.traits[task->slot].one_way)
        pushing->crushed.count = task->crushed_before_victim;
    else if (task->may_crush && !task->attempt)
        PUSH_APPEND(pushing, crushed, victim);
    else
        return try_next_attempt(pushing, task);
    return TASK_GOES_ON;
}

static task_state push_next_victim(cobble_pushing *pushing, cobble_push_task *task) {
    cobble_way way = next_way_of(task);
    uint32_t victim = pushing->neighbours.items[task->next_victim++].value;
    if (!is_victim(pushing->world, task->slot, way, victim))
        return TASK_GOES_ON;
    const cobble_push_mark *mark = cobble_push_mark_of(pushing, victim);
    task->crushed_before_victim = pushing->crushed.count;
    if (mark->is_active || mark->stuck_ways >> way & 1)
        return note_stuck_victim(pushing, task, victim);
    bool pusher_may_detour = task->may_detour || task->role == COBBLE_PUSHER;
    begin_task(pushing,
               (cobble_push_task){.slot = victim,
                                  .way = way,
                                  .role = COBBLE_PUSHED,
                                  .may_crush = task->may_crush && !task->attempt,
                                  .may_detour = pusher_may_detour && !is_sidestepping(task)});
    return TASK_GOES_ON;
}

static task_state take_step(cobble_pushing *pushing, cobble_push_task *task, cobble_way way) {
    cobble_push_step step = {task->slot, way, 0};
    if (PUSH_APPEND(pushing, steps, step))
        return TASK_FAILED;
    cobble_push_shift(pushing->world, task->slot, way, 1);
    /* Bodies that overlap can push one of their number twice. */
    pushing->is_uniform &= progress_in_round(pushing, task->slot, way) == 1;
    task->is_pushing = false;
    pushing->neighbours.count = task->victims;
    if (is_sidestepping(task)) {
        task->sidestepped++;
        return TASK_GOES_ON;
    }
    if (!task->attempt)
        return TASK_DONE;
    if (task->detours.needs_headroom && is_step_refused(pushing, task, way, true)) {
        undo_attempt(pushing, task);
        return TASK_FAILED;
    }
    pushing->crushed.count = task->crushed;
    return TASK_DONE;
}

static task_state advance_task(cobble_pushing *pushing, cobble_push_task *task) {
    cobble_way way = next_way_of(task);
    if (task->is_pushing && task->next_victim < pushing->neighbours.count)
        return push_next_victim(pushing, task);
    bool has_pushed = task->is_pushing;
    bool pushes_its_blockers = task->role != COBBLE_CARRIED || is_sidestepping(task);
    if (!has_pushed && is_step_refused(pushing, task, way, pushes_its_blockers))
        return try_next_attempt(pushing, task);
    /* Those that it has pushed may have put more bodies in the way. */
    pushing->neighbours.count = task->next_victim = task->victims;
    list_neighbours(pushing, task->slot, way, list_if_victim, has_pushed);
    task->is_pushing = true;
    if (task->next_victim < pushing->neighbours.count)
        return TASK_GOES_ON;
    if (has_pushed && is_step_refused(pushing, task, way, false))
        return try_next_attempt(pushing, task);
    return take_step(pushing, task, way);
}

/* Riders follow sideways and down. Going up they are in the way, and have been pushed. */
static void book_rides(cobble_pushing *pushing, const cobble_push_task *task) {
    for (cobble_way way = COBBLE_GO_RIGHT; way <= COBBLE_GO_DOWN; way++) {
        int32_t goal = progress_in_round(pushing, task->slot, way);
        for (size_t i = task->riders; goal > 0 && i < task->victims; i++) {
            cobble_push_step ride = {pushing->neighbours.items[i].value, way, goal};
            cobble_rect box = cobble_slot_collider(&pushing->world->bodies, ride.slot);
            int32_t front = way & 1 ? -box.low[0] : box.high[cobble_way_axis(way)];
            cobble_keyed waiting = {(uint64_t)(way != COBBLE_GO_DOWN) << 32 |
                                        ((uint32_t)front ^ 0x80000000U),
                                    (uint32_t)pushing->rides.count};
            PUSH_APPEND(pushing, rides, ride);
            PUSH_APPEND(pushing, waiting_rides, waiting);
        }
    }
}

/* Runs a task and all that it starts, and leaves the new rides with the front one last. */
static bool run_chain(cobble_pushing *pushing, cobble_push_task first) {
    size_t old_rides = pushing->waiting_rides.count;
    task_state state = TASK_FAILED;
    pushing->chain++;
    begin_task(pushing, first);
    while (pushing->tasks.count && !pushing->out_of_memory) {
        state = advance_task(pushing, &pushing->tasks.items[pushing->tasks.count - 1]);
        while (state != TASK_GOES_ON && !pushing->out_of_memory) {
            const cobble_push_task *ended = &pushing->tasks.items[--pushing->tasks.count];
            if (state == TASK_DONE)
                book_rides(pushing, ended);
            pushing->neighbours.count = ended->riders;
            cobble_push_mark_of(pushing, ended->slot)->is_active = false;
            if (!pushing->tasks.count)
                break;
            state =
                state == TASK_DONE
                    ? TASK_GOES_ON
                    : note_stuck_victim(pushing, &pushing->tasks.items[pushing->tasks.count - 1],
                                        ended->slot);
        }
    }
    pushing->out_of_memory |= !cobble_sort(pushing->world, &pushing->waiting_rides, old_rides);
    return state == TASK_DONE && !pushing->out_of_memory;
}

bool cobble_push_round(cobble_pushing *pushing, uint32_t slot, cobble_way way,
                       cobble_push_role role) {
    pushing->round++;
    pushing->is_uniform = true;
    pushing->steps.count = pushing->crushed.count = pushing->tasks.count = 0;
    pushing->rides.count = pushing->waiting_rides.count = pushing->neighbours.count = 0;
    if (!run_chain(pushing, (cobble_push_task){.slot = slot,
                                               .way = way,
                                               .role = role,
                                               .may_crush = role == COBBLE_PUSHER,
                                               .may_detour = role == COBBLE_SHOVER}))
        return false;
    cobble_push_mark_of(pushing, slot)->is_active = true;
    while (pushing->waiting_rides.count && !pushing->out_of_memory) {
        cobble_keyed next = pushing->waiting_rides.items[--pushing->waiting_rides.count];
        cobble_push_step ride = pushing->rides.items[next.value];
        cobble_push_task task = {
            .slot = ride.slot, .way = ride.way, .role = COBBLE_CARRIED, .may_detour = true};
        while (ride.slot != slot && progress_in_round(pushing, ride.slot, ride.way) < ride.goal &&
               run_chain(pushing, task))
            continue;
    }
    return !pushing->out_of_memory;
}

void cobble_pushing_destroy(cobble_world *world) {
    cobble_pushing *pushing = world->pushing;
    if (!pushing)
        return;
    COBBLE_RELEASE(world, pushing->marks);
    COBBLE_RELEASE(world, pushing->touched);
    COBBLE_RELEASE(world, pushing->crushed);
    COBBLE_RELEASE(world, pushing->steps);
    COBBLE_RELEASE(world, pushing->rides);
    COBBLE_RELEASE(world, pushing->waiting_rides);
    COBBLE_RELEASE(world, pushing->neighbours);
    COBBLE_RELEASE(world, pushing->tasks);
    cobble_release(world, pushing, sizeof *pushing);
}
