/* The sensors' state as a whole: saving it, loading it, hashing it and freeing it. */
#include "sensor_state.h"

typedef enum tape_mode { TAPE_MEASURE, TAPE_SAVE, TAPE_RESERVE, TAPE_LOAD } tape_mode;

/* One walk over the state serves all four modes, so they cannot disagree about the layout. */
typedef struct sensing_tape {
    tape_mode mode;
    cobble_world *world;
    char *block;
    size_t at;
    bool fits;
} sensing_tape;

static void tape_bytes(sensing_tape *tape, void *bytes, size_t size) {
    if (size && tape->mode == TAPE_SAVE)
        cobble_copy(tape->block + tape->at, bytes, size);
    if (size && tape->mode == TAPE_LOAD)
        cobble_copy(bytes, tape->block + tape->at, size);
    tape->at += size;
}

/* Gives the count that is on the tape, in any mode. */
static size_t tape_count(sensing_tape *tape, size_t count) {
    if (tape->mode == TAPE_RESERVE)
        memcpy(&count, tape->block + tape->at, sizeof count);
    tape_bytes(tape, &count, sizeof count);
    return count;
}

/* Saves the items from `first` on, and loads them with room for `spare` more. */
#define TAPE_ARRAY(tape, array, first, spare)                                                      \
    do {                                                                                           \
        size_t taped = tape_count(tape, (array).count - cobble_smaller(first, (array).count));     \
        if ((tape)->mode == TAPE_RESERVE)                                                          \
            (tape)->fits = (tape)->fits && COBBLE_RESERVE((tape)->world, array, taped + (spare));  \
        if ((tape)->mode == TAPE_LOAD)                                                             \
            (array).count = taped;                                                                 \
        bool copies = taped && (tape)->mode != TAPE_RESERVE;                                       \
        tape_bytes(tape, copies ? (array).items + (first) : NULL, taped * sizeof *(array).items);  \
    } while (0)

static void tape_holdings(sensing_tape *tape, cobble_holdings *holdings) {
    tape_bytes(tape, holdings->id_at, sizeof holdings->id_at);
    TAPE_ARRAY(tape, holdings->ids, 0, COBBLE_SPARE_LANES);
    if (tape_count(tape, holdings->notes.count))
        tape_bytes(tape, holdings->note_at, sizeof holdings->note_at);
    TAPE_ARRAY(tape, holdings->notes, 0, 0);
}

static void tape_outsets(sensing_tape *tape, cobble_sensing *sensing) {
    size_t count = tape_count(tape, sensing->outsets.count);
    while (tape->fits && sensing->outsets.count < count)
        tape->fits = COBBLE_APPEND(tape->world, sensing->outsets, (cobble_outset){0});
    for (size_t i = 0; i < count && tape->fits; i++) {
        cobble_outset *outset = &sensing->outsets.items[i];
        tape_bytes(tape, &outset->step, sizeof outset->step);
        tape_bytes(tape, &outset->users, sizeof outset->users);
        TAPE_ARRAY(tape, outset->starts, 0, 0);
    }
}

static void tape_sensing(sensing_tape *tape) {
    cobble_sensing *sensing = tape->world->sensing;
    if (!tape_count(tape, sensing->started))
        return;
    tape_bytes(tape, &sensing->started, sizeof sensing->started);
    tape_bytes(tape, &sensing->header, sizeof sensing->header);
    size_t pages = tape_count(tape, cobble_pages_for(sensing->sensors.count));
    TAPE_ARRAY(tape, sensing->sensors, 0, 0);
    TAPE_ARRAY(tape, sensing->book.words, 0, 0);
    TAPE_ARRAY(tape, sensing->targets, 0, 0);
    TAPE_ARRAY(tape, sensing->births, 0, 0);
    TAPE_ARRAY(tape, sensing->holders, 0, 0);
    TAPE_ARRAY(tape, sensing->next_ids, 0, 0);
    TAPE_ARRAY(tape, sensing->links, 0, 0);
    TAPE_ARRAY(tape, sensing->events, sensing->delivered, 0);
    TAPE_ARRAY(tape, sensing->distances, sensing->delivered, 0);
    tape->fits = tape->fits && cobble_pages_reserve(tape->world, pages);
    for (size_t i = 0; i < pages && tape->fits; i++)
        tape_holdings(tape, cobble_page_holdings(&sensing->pages.items[i]));
    if (tape->fits)
        tape_outsets(tape, sensing);
}

size_t cobble_sensing_saved_size(const cobble_world *world) {
    sensing_tape tape = {TAPE_MEASURE, (cobble_world *)world, NULL, 0, true};
    tape_sensing(&tape);
    return tape.at;
}

void cobble_sensing_save(const cobble_world *world, void *block) {
    tape_sensing(&(sensing_tape){TAPE_SAVE, (cobble_world *)world, block, 0, true});
}

cobble_status cobble_sensing_prepare_load(cobble_world *world, const void *block) {
    sensing_tape tape = {TAPE_RESERVE, world, (char *)block, 0, true};
    world->sensing->revision_before_restore = world->bodies.revision;
    if (block)
        tape_sensing(&tape);
    return tape.fits ? COBBLE_OK : cobble_out_of_memory(world);
}

void cobble_sensing_load(cobble_world *world, const void *block) {
    cobble_sensing *sensing = world->sensing;
    sensing->started = false;
    sensing->sensors.count = sensing->book.words.count = sensing->targets.count = 0;
    sensing->events.count = sensing->distances.count = sensing->delivered = 0;
    for (size_t i = 0; i < sensing->outsets.count; i++)
        sensing->outsets.items[i].users = sensing->outsets.items[i].starts.count = 0;
    for (size_t i = 0; i < sensing->pages.count; i++)
        sensing->pages.items[i].squads.count = 0;
    memset(sensing->book.recent, 0, sizeof sensing->book.recent);
    if (block)
        tape_sensing(&(sensing_tape){TAPE_LOAD, world, (char *)block, 0, true});
    sensing->restored = true;
    sensing->rosters_current &=
        sensing->started && sensing->revision_before_restore == world->bodies.revision;
}

static uint64_t mix_body(uint64_t hash, cobble_body body) {
    return cobble_mix(hash, cobble_pair(body.index, body.generation));
}

/* A sum, because the order of a hold depends on the grids, and so on history. */
static uint64_t hash_of_hold(const cobble_sensing *sensing, cobble_hold hold) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < hold.count; i++) {
        uint64_t hash = mix_body(0, sensing->targets.items[hold.ids[i]]);
        for (uint32_t each = hold.note_count / hold.count, j = 0; j < each; j++)
            hash = cobble_mix(hash, cobble_double_bits(hold.notes[i * each + j]));
        sum += hash;
    }
    return sum;
}

static uint64_t mix_sensor(uint64_t hash, const cobble_sensing *sensing, uint32_t index) {
    const cobble_sensor_slot *sensor = &sensing->sensors.items[index];
    cobble_hold hold = cobble_hold_of(sensing, index);
    if (!cobble_sensor_lives(sensor) && !hold.count)
        return hash;
    hash = mix_body(cobble_mix(hash, cobble_pair(index, sensor->generation)), sensor->owner);
    hash = cobble_mix(hash, cobble_rules_of(sensing, sensor)->hash);
    hash = cobble_mix(hash, cobble_double_bits(sensor->radius));
    hash = cobble_mix(hash, sensing->header.steps - sensor->created);
    if (sensor->outset != COBBLE_NONE)
        hash =
            cobble_mix(hash, sensing->header.steps - sensing->outsets.items[sensor->outset].step);
    return cobble_mix(hash, hash_of_hold(sensing, hold));
}

static uint64_t hash_of_outset(const cobble_world *world, const cobble_outset *outset) {
    uint64_t hash = world->sensing->header.steps - outset->step;
    for (uint32_t slot = 0; slot < outset->starts.count; slot++) {
        cobble_point start = outset->starts.items[slot];
        if (cobble_slot_alive(&world->bodies, slot))
            hash = cobble_mix(hash, cobble_pair((uint32_t)start.x, (uint32_t)start.y));
    }
    return hash;
}

static uint64_t mix_event(uint64_t hash, const cobble_sensing *sensing, size_t index) {
    const cobble_event *event = &sensing->events.items[index];
    cobble_distances distances = cobble_event_distances(sensing, index);
    hash = mix_body(cobble_mix(hash, event->kind), event->other);
    hash = cobble_mix(hash, cobble_pair(event->sensor.index, event->sensor.generation));
    hash = cobble_mix(hash, cobble_double_bits(distances.to_other));
    hash = cobble_mix(hash, cobble_double_bits(distances.to_border));
    return cobble_mix(hash, cobble_double_bits(distances.overlap));
}

uint64_t cobble_sensing_hash(const cobble_world *world, uint64_t hash) {
    const cobble_sensing *sensing = world->sensing;
    for (uint32_t i = 0; i < sensing->sensors.count; i++)
        hash = mix_sensor(hash, sensing, i);
    for (size_t i = sensing->delivered; i < sensing->events.count; i++)
        hash = mix_event(hash, sensing, i);
    /* A sum again: which outset is which depends on the ones that came and went. */
    for (size_t i = 0; i < sensing->outsets.count; i++)
        if (sensing->outsets.items[i].users)
            hash += hash_of_outset(world, &sensing->outsets.items[i]);
    return hash;
}

static void release_sensor_page(cobble_world *world, cobble_sensor_page *page) {
    for (int i = 0; i < 2; i++) {
        COBBLE_RELEASE(world, page->tables->holdings[i].ids);
        COBBLE_RELEASE(world, page->tables->holdings[i].notes);
    }
    cobble_release(world, page->tables, sizeof *page->tables);
    COBBLE_RELEASE(world, page->squads);
    COBBLE_RELEASE(world, page->changes);
    COBBLE_RELEASE(world, page->distances);
}

static void release_worker(cobble_world *world, cobble_worker *worker) {
    COBBLE_RELEASE(world, worker->found);
    COBBLE_RELEASE(world, worker->ends);
    COBBLE_RELEASE(world, worker->catches);
    COBBLE_RELEASE(world, worker->stamps);
    COBBLE_RELEASE(world, worker->order);
}

void cobble_sensing_destroy(cobble_world *world) {
    cobble_sensing *sensing = world->sensing;
    for (size_t i = 0; i < sensing->pages.count; i++)
        release_sensor_page(world, &sensing->pages.items[i]);
    for (size_t i = 0; i < sensing->workers.count; i++)
        release_worker(world, &sensing->workers.items[i]);
    for (size_t i = 0; i < sensing->outsets.count; i++)
        COBBLE_RELEASE(world, sensing->outsets.items[i].starts);
    for (size_t i = 0; i < sensing->rosters.count; i++)
        COBBLE_RELEASE(world, sensing->rosters.items[i].members);
    cobble_grids_destroy(world, &sensing->grids);
    COBBLE_RELEASE(world, sensing->sensors);
    COBBLE_RELEASE(world, sensing->book.words);
    COBBLE_RELEASE(world, sensing->book.draft);
    COBBLE_RELEASE(world, sensing->book.order);
    COBBLE_RELEASE(world, sensing->targets);
    COBBLE_RELEASE(world, sensing->births);
    COBBLE_RELEASE(world, sensing->holders);
    COBBLE_RELEASE(world, sensing->next_ids);
    COBBLE_RELEASE(world, sensing->links);
    COBBLE_RELEASE(world, sensing->outsets);
    COBBLE_RELEASE(world, sensing->pages);
    COBBLE_RELEASE(world, sensing->events);
    COBBLE_RELEASE(world, sensing->distances);
    COBBLE_RELEASE(world, sensing->rosters);
    COBBLE_RELEASE(world, sensing->roster_places);
    COBBLE_RELEASE(world, sensing->channels);
    COBBLE_RELEASE(world, sensing->workers);
    COBBLE_RELEASE(world, sensing->team.shares);
    COBBLE_RELEASE(world, sensing->drawn);
    COBBLE_RELEASE(world, sensing->departed_bodies);
    COBBLE_RELEASE(world, sensing->departed_sensors);
    cobble_release(world, sensing, sizeof *sensing);
}
