#include "job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHARED_BLOCK = 64 * 1024, ALIGNMENT = 8 };
static const uint64_t MAX_WORK = (uint64_t)1 << 30;

typedef struct job_block {
    struct job_block *previous, *next;
} job_block;

void cobble_job_end(job *job) {
    while (job->blocks) {
        job_block *next = job->blocks->next;
        free(job->blocks);
        job->blocks = next;
    }
}

static void record(job *job, cobble_status status, const char *format, va_list arguments) {
    if (job->status)
        return;
    job->status = status;
    const job_place *place = &job->place;
    char line[32] = "";
    char part[160] = "";
    if (place->line)
        (void)snprintf(line, sizeof line, ":%lu", place->line);
    if (place->kind)
        (void)snprintf(part, sizeof part, "%s \"%.100s\": ", place->kind, place->name);
    char *message = job->error.message;
    size_t size = sizeof job->error.message;
    int used = place->path ? snprintf(message, size, "%.400s%s: %s", place->path, line, part) : 0;
    (void)vsnprintf(message + used, size - (size_t)used, format, arguments);
}

bool cobble_job_fail(job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(job, COBBLE_BAD_FILE, format, arguments);
    va_end(arguments);
    return false;
}

bool cobble_job_stop(job *job, cobble_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(job, status, format, arguments);
    va_end(arguments);
    return false;
}

bool cobble_job_charge(job *job, uint64_t bytes) {
    if (bytes > ((uint64_t)JOB_MAX_MEBIBYTES << 20) - job->memory)
        return cobble_job_stop(job, COBBLE_LIMIT,
                               "the map needs more than the limit of %d MiB to import",
                               JOB_MAX_MEBIBYTES);
    job->memory += bytes;
    return !job->status;
}

bool cobble_job_spend(job *job, uint64_t steps) {
    if (steps > MAX_WORK - job->work)
        return cobble_job_stop(job, COBBLE_LIMIT,
                               "the map's layers, shapes and properties are past the limit of "
                               "2^30 steps of work; split the map");
    job->work += steps;
    return !job->status;
}

bool cobble_job_nest(job *job, const char *things, int depth) {
    if (depth > JOB_MAX_DEPTH)
        cobble_job_stop(job, COBBLE_LIMIT, "%s are nested past the limit of %d", things,
                        JOB_MAX_DEPTH);
    return !job->status;
}

/* Puts a new or moved block in the list, and returns the memory after its header. */
static void *link_block(job *job, job_block *block, job_block links) {
    if (!block) {
        cobble_job_stop(job, COBBLE_NO_MEMORY, "out of memory");
        return NULL;
    }
    *block = links;
    *(links.previous ? &links.previous->next : &job->blocks) = block;
    if (links.next)
        links.next->previous = block;
    return block + 1;
}

static void *new_block(job *job, size_t size) {
    return link_block(job, calloc(1, sizeof(job_block) + size), (job_block){.next = job->blocks});
}

void *cobble_job_allocate(job *job, size_t count, size_t size) {
    if (!cobble_job_charge(job, count > UINT32_MAX ? UINT64_MAX : (uint64_t)count * size))
        return NULL;
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > SHARED_BLOCK / 8)
        return new_block(job, bytes);
    if (bytes >= job->spare_size) {
        job->spare = new_block(job, SHARED_BLOCK);
        job->spare_size = SHARED_BLOCK;
        if (!job->spare)
            return NULL;
    }
    job->spare += bytes;
    job->spare_size -= bytes;
    return job->spare - bytes;
}

bool cobble_job_grow(job *job, void *items, size_t *capacity, size_t needed, size_t item_size) {
    uint64_t wanted = *capacity + *capacity / 2 + 4;
    if (wanted < needed)
        wanted = needed;
    if (!cobble_job_charge(job,
                           wanted > UINT32_MAX ? UINT64_MAX : (wanted - *capacity) * item_size))
        return false;
    job_block *memory;
    memcpy((void *)&memory, items, sizeof(void *));
    job_block *old = memory ? memory - 1 : NULL;
    job_block links = old ? *old : (job_block){.next = job->blocks};
    memory = link_block(job, realloc(old, sizeof(job_block) + (size_t)wanted * item_size), links);
    if (!memory)
        return false;
    memcpy(items, (void *)&memory, sizeof(void *));
    *capacity = (size_t)wanted;
    return true;
}

const char *cobble_job_copy(job *job, const char *text, size_t length) {
    char *copy = length ? cobble_job_allocate(job, length + 1, 1) : NULL;
    return copy ? memcpy(copy, text, length) : "";
}

const char *cobble_job_print(job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length > 0 ? cobble_job_allocate(job, (size_t)length + 1, 1) : NULL;
    if (!text)
        return "";
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

const char *cobble_job_list(job *job, const char *const *names, size_t count) {
    enum { ENOUGH = 300 };
    const char *list = count ? "" : "none";
    for (size_t i = 0; i < count; i++) {
        if (strlen(list) > ENOUGH)
            return cobble_job_print(job, "%s and %zu more", list, count - i);
        list = cobble_job_print(job, "%s%s\"%.60s\"", list, i ? ", " : "", names[i]);
    }
    return list;
}

static uint32_t hash_of(const uint8_t *bytes, size_t size) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = size;
    for (uint64_t word; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    for (; size > 0; size--)
        hash = (hash ^ *bytes++) * odd;
    return (uint32_t)((hash * odd) >> 32);
}

static bool rehash(job *job, job_table *table) {
    size_t count = table->slots.count ? 2 * table->slots.count : 16;
    if (!JOB_RESERVE(job, table->slots, count))
        return false;
    table->slots.count = count;
    memset(table->slots.items, 0, count * sizeof *table->slots.items);
    for (uint32_t number = 1; number <= table->entries.count; number++) {
        size_t slot = job_entry_of(table, number)->hash & (count - 1);
        while (table->slots.items[slot])
            slot = (slot + 1) & (count - 1);
        table->slots.items[slot] = number;
    }
    return true;
}

uint32_t cobble_job_number(job *job, job_table *table, const void *key, size_t size) {
    if (job->status || (2 * table->entries.count >= table->slots.count && !rehash(job, table)))
        return 0;
    job_entry entry = {.size = size, .hash = hash_of(key, size)};
    size_t slot = entry.hash & (table->slots.count - 1);
    for (; table->slots.items[slot]; slot = (slot + 1) & (table->slots.count - 1)) {
        const job_entry *old = job_entry_of(table, table->slots.items[slot]);
        if (old->hash == entry.hash && old->size == size && memcmp(old->key, key, size) == 0)
            return table->slots.items[slot];
        if (!cobble_job_spend(job, 1)) /* Keys can be chosen to collide. */
            return 0;
    }
    void *copy = cobble_job_allocate(job, size, 1);
    if (!copy)
        return 0;
    entry.key = memcpy(copy, key, size);
    if (!JOB_APPEND(job, table->entries, entry))
        return 0;
    table->slots.items[slot] = (uint32_t)table->entries.count;
    return table->slots.items[slot];
}
