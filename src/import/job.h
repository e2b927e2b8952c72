/*
 * A job reads a map or builds one. It owns all the memory for that, keeps the first failure, and
 * stops a file that asks for more time or memory than any real map needs.
 */
#ifndef COBBLE_IMPORT_JOB_H
#define COBBLE_IMPORT_JOB_H

#include "cobble/import.h"

#if defined(__GNUC__)
#define JOB_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define JOB_PRINTF(index)
#endif

enum { JOB_MAX_MEBIBYTES = 768, JOB_MAX_FILE_MEBIBYTES = 256, JOB_MAX_DEPTH = 64 };

/* Where in the input the job is, for messages. Any part may be missing. */
typedef struct job_place {
    const char *path;
    unsigned long line;
    const char *kind, *name; /* Such as layer "Ground". */
} job_place;

/* All zeroes is a new job. */
typedef struct job {
    cobble_status status;
    cobble_error error;
    job_place place;
    struct job_block *blocks;
    char *spare;
    size_t spare_size;
    uint64_t memory, work;
} job;

/* Frees all that the job allocated. */
void cobble_job_end(job *job);

/* These two record a failure at the current place, unless there is one. They return false. */
bool cobble_job_fail(job *job, const char *format, ...) JOB_PRINTF(2);
bool cobble_job_stop(job *job, cobble_status status, const char *format, ...) JOB_PRINTF(3);

/* Counts memory that someone else will allocate. False if the job has failed. */
bool cobble_job_charge(job *job, uint64_t bytes);

/* Counts work, in steps of a nanosecond or two. False if the job has failed. */
bool cobble_job_spend(job *job, uint64_t steps);

/* False if the job has failed, as it does when the things named are nested too deeply. */
bool cobble_job_nest(job *job, const char *things, int depth);

/* Zeroed memory that lasts until the job ends. NULL if the job has failed. */
void *cobble_job_allocate(job *job, size_t count, size_t size);

/* These two give "" if the job has failed. */
const char *cobble_job_copy(job *job, const char *text, size_t length);
const char *cobble_job_print(job *job, const char *format, ...) JOB_PRINTF(2);

/* The names in quotes, with commas: as many as suit a message. */
const char *cobble_job_list(job *job, const char *const *names, size_t count);

#define JOB_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of an array's pointer. New items are not zeroed. */
bool cobble_job_grow(job *job, void *items, size_t *capacity, size_t needed, size_t item_size);

#define JOB_RESERVE(job, array, needed)                                                            \
    ((needed) <= (array).capacity ||                                                               \
     cobble_job_grow(job, (void *)&(array).items, &(array).capacity, needed,                       \
                     sizeof *(array).items))

#define JOB_APPEND(job, array, item)                                                               \
    (JOB_RESERVE(job, array, (array).count + 1) && ((array).items[(array).count++] = (item), true))

/* Numbers distinct keys from 1, in the order in which it first sees them. All zeroes is empty. */
typedef struct job_table {
    JOB_ARRAY(struct job_entry) entries;
    JOB_ARRAY(uint32_t) slots;
} job_table;

typedef struct job_entry {
    const void *key; /* A copy, which never moves. */
    size_t size;
    uint32_t hash;
    uint32_t value; /* The caller's. It starts as 0. */
} job_entry;

/* The key's number, or 0 if the job has failed. A struct that is a key must have no padding. */
uint32_t cobble_job_number(job *job, job_table *table, const void *key, size_t size);

static inline job_entry *job_entry_of(const job_table *table, uint32_t number) {
    return &table->entries.items[number - 1];
}

#endif
