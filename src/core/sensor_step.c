/* The step, and the delivery of its events. */
#include "sensor_check.h"

/* When a crowd first checks, all its pairs enter at once. So much room is not kept for later. */
enum { BURST_OF_EVENTS = 1 << 16 };

enum { EVENTS_WORTH_SHARING = 8192, PAGES_WRITTEN_AT_ONCE = 8 };

typedef struct step_job {
    cobble_world *world;
    size_t pages;
    size_t events; /* in the list, once the step is done */
} step_job;

/* Only the first worker grows during a step. The others keep up, so that any can take any page. */
static bool prepare_worker(cobble_world *world, cobble_worker *worker, const cobble_worker *first) {
    /* So that the odd longer hold does not allocate long after the rest has settled. */
    if (!COBBLE_RESERVE(world, worker->order, 8 * COBBLE_LONGEST_COMPARED) ||
        !COBBLE_RESERVE(world, worker->order, first->order.capacity) ||
        !COBBLE_RESERVE(world, worker->found, first->found.capacity) ||
        !COBBLE_RESERVE(world, worker->ends, first->ends.capacity) ||
        !COBBLE_RESERVE(world, worker->catches, first->catches.capacity) ||
        !COBBLE_RESERVE_SPARE(world, worker->stamps, world->sensing->targets.count))
        return false;
    memset(worker->stamps.items + worker->stamps.count, 0,
           worker->stamps.capacity - worker->stamps.count);
    worker->stamps.count = worker->stamps.capacity;
    return true;
}

static bool form_team(cobble_world *world, const cobble_step_options *options) {
    cobble_sensing *sensing = world->sensing;
    size_t tasks = options->parallel_for && options->threads ? (size_t)options->threads : 1;
    if (!COBBLE_RESERVE(world, sensing->team.shares, tasks))
        return false;
    sensing->team.shares.count = tasks;
    sensing->team.options = options;
    return true;
}

static bool awaits_check(const cobble_sensor_page *page) {
    return page->any_due && !page->checked;
}

static void check_chore(void *context, size_t page, size_t task) {
    cobble_world *world = context;
    if (awaits_check(&world->sensing->pages.items[page]))
        (void)cobble_check_page(world, page, &world->sensing->workers.items[task], false);
}

/* Pages that need more memory are left by the tasks, and done on this thread. */
static bool check_pages(const step_job *job) {
    cobble_world *world = job->world;
    cobble_sensing *sensing = world->sensing;
    size_t tasks = cobble_smaller(sensing->team.shares.count, job->pages);
    for (size_t i = 0; i < tasks; i++)
        if ((i == sensing->workers.count &&
             !COBBLE_APPEND(world, sensing->workers, (cobble_worker){0})) ||
            !prepare_worker(world, &sensing->workers.items[i], sensing->workers.items))
            return false;
    if (tasks > 1 && sensing->channels.count)
        cobble_team_run(&sensing->team, true, check_chore, world, job->pages);
    for (size_t i = 0; i < job->pages; i++)
        if (awaits_check(&sensing->pages.items[i]) &&
            !cobble_check_page(world, i, sensing->workers.items, true))
            return false;
    return true;
}

/* Counts of events waver, but the larger they are, the less in proportion. */
static size_t with_spare(size_t events) {
    return events + cobble_smaller(events / 2 + 64, BURST_OF_EVENTS);
}

/* Gives each page its place in the list, after the events that are still waiting. */
static bool reserve_events(step_job *job) {
    cobble_sensing *sensing = job->world->sensing;
    size_t events = sensing->events.count - sensing->delivered;
    size_t distances = 0;
    for (size_t i = 0; i < job->pages; i++) {
        cobble_sensor_page *page = &sensing->pages.items[i];
        if (!page->any_due)
            continue;
        page->first_event = events;
        if (page->distances.count)
            distances = events + page->distances.count;
        events += page->changes.count;
    }
    job->events = events;
    return (events <= sensing->events.capacity ||
            COBBLE_RESERVE(job->world, sensing->events, with_spare(events))) &&
           (distances <= sensing->distances.capacity ||
            COBBLE_RESERVE(job->world, sensing->distances, with_spare(distances)));
}

static void drop_delivered(cobble_sensing *sensing) {
    size_t dropped = sensing->delivered;
    sensing->delivered = 0;
    sensing->events.count -= dropped;
    sensing->distances.count -= cobble_smaller(dropped, sensing->distances.count);
    if (sensing->events.count)
        memmove(sensing->events.items, sensing->events.items + dropped,
                sensing->events.count * sizeof(cobble_event));
    if (sensing->distances.count)
        memmove(sensing->distances.items, sensing->distances.items + dropped,
                sensing->distances.count * sizeof(cobble_distances));
}

/*
 * In a large crowd, neither a page's changes nor what they name in an array by id is cached. This
 * fetches both for the pages to come. Unless it is inlined, gcc drops it as doing nothing.
 */
COBBLE_INLINE void fetch_changes(const step_job *job, size_t number, const void *items,
                                 size_t size) {
    const cobble_sensing *sensing = job->world->sensing;
    if (number + 3 >= job->pages || sensing->targets.count < COBBLE_SPOTS_THAT_STAY_CACHED)
        return;
    const cobble_sensor_page *next = &sensing->pages.items[number + 1], *later = next + 2;
    cobble_fetch_all(later->changes.items, later->changes.count * sizeof *later->changes.items);
    for (size_t i = 0; i < next->changes.count; i++)
        COBBLE_PREFETCH((const char *)items + next->changes.items[i] % COBBLE_MAX_IDS * size);
}

static void write_events(const step_job *job, size_t number) {
    const cobble_sensing *sensing = job->world->sensing;
    const cobble_sensor_page *page = &sensing->pages.items[number];
    const uint32_t *changes = page->changes.items;
    const uint32_t *generations = page->tables->generations;
    const cobble_body *targets = sensing->targets.items;
    cobble_event *events = sensing->events.items;
    if (number + 1 < job->pages && page[1].changes.count)
        cobble_fetch_all(page[1].tables->generations, sizeof page->tables->generations);
    fetch_changes(job, number, targets, sizeof *targets);
    for (size_t i = 0, count = page->changes.count; i < count; i++) {
        uint32_t place = (changes[i] >> COBBLE_ID_BITS) % COBBLE_PAGE_SENSORS;
        cobble_event *event = &events[page->first_event + i];
        event->kind = (cobble_event_kind)(changes[i] >> COBBLE_KIND_SHIFT);
        event->sensor.index = (uint32_t)number * COBBLE_PAGE_SENSORS + place;
        event->sensor.generation = generations[place];
        event->other = targets[changes[i] % COBBLE_MAX_IDS];
    }
}

static void count_holders(const step_job *job, size_t number) {
    const cobble_sensing *sensing = job->world->sensing;
    const cobble_sensor_page *page = &sensing->pages.items[number];
    const uint32_t *changes = page->changes.items;
    uint32_t *holders = sensing->holders.items;
    fetch_changes(job, number, holders, sizeof *holders);
    /* One more for an enter, and one fewer for a leave. */
    for (size_t i = 0, count = page->changes.count; i < count; i++)
        holders[changes[i] % COBBLE_MAX_IDS] += COBBLE_STEP - (changes[i] >> COBBLE_KIND_SHIFT);
}

/* Counting cannot be split, so it is the first item, and the other tasks write more events. */
static void commit_chore(void *context, size_t item, size_t task) {
    (void)task;
    const step_job *job = context;
    size_t first = item ? (item - 1) * PAGES_WRITTEN_AT_ONCE : 0;
    size_t end = item ? cobble_smaller(first + PAGES_WRITTEN_AT_ONCE, job->pages) : job->pages;
    for (size_t i = first; i < end; i++)
        if (job->world->sensing->pages.items[i].any_due)
            (item ? write_events : count_holders)(job, i);
}

static void append_distances(cobble_sensing *sensing, const cobble_sensor_page *page) {
    cobble_distances_pad(&sensing->distances, page->first_event);
    memcpy(sensing->distances.items + page->first_event, page->distances.items,
           page->distances.count * sizeof(cobble_distances));
    sensing->distances.count += page->distances.count;
}

/* The swept sensors that have checked start their next sweep here. */
static void renew_outsets(cobble_world *world, size_t number) {
    cobble_sensing *sensing = world->sensing;
    const cobble_sensor_page *page = &sensing->pages.items[number];
    cobble_sensor_slot *sensors = sensing->sensors.items + number * COBBLE_PAGE_SENSORS;
    for (uint32_t place = 0; place < cobble_page_sensors(sensing, number); place++) {
        uint32_t old = sensors[place].outset;
        if (old != COBBLE_NONE && page->tables->due[place]) {
            sensors[place].outset = cobble_outset_join(world);
            cobble_outset_leave(sensing, old);
        }
    }
}

/* Nothing that a game can see changes before this, and nothing here can fail. */
static void commit_step(step_job *job) {
    cobble_sensing *sensing = job->world->sensing;
    drop_delivered(sensing);
    if (!sensing->events.count)
        cobble_sensors_release(sensing);
    sensing->header.steps++;
    sensing->events.count = job->events;
    cobble_team_run(&sensing->team, job->events > EVENTS_WORTH_SHARING, commit_chore, job,
                    1 + (job->pages + PAGES_WRITTEN_AT_ONCE - 1) / PAGES_WRITTEN_AT_ONCE);
    size_t first_enters = 0;
    for (size_t i = 0; i < job->pages; i++) {
        cobble_sensor_page *page = &sensing->pages.items[i];
        if (!page->any_due)
            continue;
        if (page->held_nothing)
            first_enters += page->changes.count;
        page->current = !page->current;
        if (page->distances.count)
            append_distances(sensing, page);
        if (page->any_swept)
            renew_outsets(job->world, i);
    }
    cobble_targets_release(sensing);
    sensing->after_burst = first_enters > BURST_OF_EVENTS;
}

#define FORGET_ARRAY(world, array)                                                                 \
    (COBBLE_RELEASE(world, array), memset(&(array), 0, sizeof(array)))

static void free_burst(const step_job *job) {
    cobble_sensing *sensing = job->world->sensing;
    sensing->after_burst = false;
    for (size_t i = 0; i < job->pages; i++) {
        FORGET_ARRAY(job->world, sensing->pages.items[i].changes);
        FORGET_ARRAY(job->world, sensing->pages.items[i].distances);
    }
    if (sensing->delivered == sensing->events.count) {
        FORGET_ARRAY(job->world, sensing->events);
        FORGET_ARRAY(job->world, sensing->distances);
        sensing->delivered = 0;
    }
}

static bool make_checks(cobble_world *world, const cobble_step_options *options) {
    step_job job = {world, cobble_pages_for(world->sensing->sensors.count), 0};
    if (world->sensing->after_burst)
        free_burst(&job);
    if (!form_team(world, options) || !cobble_plan_step(world) || !check_pages(&job) ||
        !reserve_events(&job))
        return false;
    commit_step(&job);
    return true;
}

static cobble_event_details details_of(const cobble_sensing *sensing, size_t index) {
    const cobble_sensor_slot *sensor =
        &sensing->sensors.items[sensing->events.items[index].sensor.index];
    cobble_distances distances = cobble_event_distances(sensing, index);
    return (cobble_event_details){sensor->owner, sensor->user_data, distances.to_other,
                                  distances.to_border, distances.overlap};
}

bool cobble_world_next_event(cobble_world *world, cobble_event *event,
                             cobble_event_details *details) {
    cobble_sensing *sensing = world->sensing;
    if (!sensing || world->busy || sensing->delivered == sensing->events.count)
        return false;
    if (event)
        *event = sensing->events.items[sensing->delivered];
    if (details)
        *details = details_of(sensing, sensing->delivered);
    sensing->delivered++;
    return true;
}

static void deliver_to_hook(cobble_world *world, const cobble_step_options *options) {
    cobble_sensing *sensing = world->sensing;
    cobble_event event;
    cobble_event_details details;
    sensing->in_hook = true;
    sensing->restored = false;
    bool goes_on = true;
    while (goes_on && !sensing->restored && cobble_world_next_event(world, &event, &details))
        goes_on = options->hook(options->hook_context, &event, &details);
    sensing->in_hook = false;
}

cobble_status cobble_world_step(cobble_world *world, const cobble_step_options *options,
                                cobble_event_list *events) {
    const cobble_step_options chosen = options ? *options : (cobble_step_options){0};
    cobble_sensing *sensing = world->sensing;
    cobble_event_list list = {NULL, 0};
    COBBLE_TRY(cobble_check_idle(world));
    COBBLE_TRY(cobble_check_range(world, "threads", chosen.threads, 0, COBBLE_MAX_THREADS));
    if (sensing && sensing->in_hook)
        return cobble_fail(world, COBBLE_BUSY, "a hook cannot step the world");
    if (sensing && sensing->started) {
        if (!make_checks(world, &chosen))
            return cobble_out_of_memory(world);
        if (chosen.hook && !chosen.wait)
            deliver_to_hook(world, &chosen);
        else if (!chosen.wait)
            sensing->delivered = sensing->events.count;
        list = (cobble_event_list){sensing->events.items, sensing->delivered};
    }
    if (events)
        *events = list;
    return COBBLE_OK;
}

cobble_status cobble_event_get_details(cobble_world *world, size_t index,
                                       cobble_event_details *details) {
    COBBLE_TRY(cobble_check_given(world, details, "details"));
    if (!world->sensing || index >= world->sensing->delivered)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "the last step has no event at that index");
    *details = details_of(world->sensing, index);
    return COBBLE_OK;
}

static bool list_if_removed(cobble_world *world, cobble_body body) {
    return cobble_bodies_hold(&world->bodies, body) ||
           COBBLE_APPEND(world, world->sensing->departed_bodies, body);
}

static bool list_departed(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    const cobble_body *targets = sensing->targets.items;
    const cobble_sensor_slot *sensors = sensing->sensors.items;
    bool any_waiting = sensing->delivered < sensing->events.count;
    bool fits = true;
    sensing->departed_bodies.count = sensing->departed_sensors.count = 0;
    for (uint32_t id = sensing->header.removed_id; id != COBBLE_NONE;
         id = sensing->next_ids.items[id])
        fits = fits && list_if_removed(world, targets[id]);
    for (size_t i = sensing->delivered; i < sensing->events.count; i++)
        fits = fits && list_if_removed(world, sensing->events.items[i].other);
    for (uint32_t i = sensing->header.removed_sensor; i != COBBLE_NONE; i = sensors[i].next)
        if (any_waiting || cobble_hold_of(sensing, i).count)
            fits =
                fits && list_if_removed(world, sensors[i].owner) &&
                COBBLE_APPEND(world, sensing->departed_sensors, cobble_sensor_handle(sensing, i));
    return fits;
}

cobble_status cobble_world_departed(cobble_world *world, cobble_departed *departed) {
    const cobble_sensing *sensing = world->sensing;
    COBBLE_TRY(cobble_check_given(world, departed, "departed"));
    if (!sensing || !sensing->started) {
        *departed = (cobble_departed){NULL, 0, NULL, 0};
        return COBBLE_OK;
    }
    if (!list_departed(world))
        return cobble_out_of_memory(world);
    *departed = (cobble_departed){sensing->departed_bodies.items, sensing->departed_bodies.count,
                                  sensing->departed_sensors.items, sensing->departed_sensors.count};
    return COBBLE_OK;
}
