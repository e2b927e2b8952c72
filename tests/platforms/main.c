/** Plays the scripted game on each instruction set, at 1 to 8 threads, and compares the hashes. */
#include "script.h"

#include <inttypes.h>
#include <stdio.h>

/* A change to the rules, the order of events or the script changes this. Nothing else may. */
#define EXPECTED_HASH UINT64_C(0x5189e51d646ea98c)

enum { MOST_THREADS = 8 };

static void note_tasks(int32_t *most, int32_t count) {
    *most = count > *most ? count : *most;
}

#ifdef __EMSCRIPTEN__
#define THREADS "tasks, last first"

static void parallel_for(void *context, cobble_task *task, void *job, int32_t count) {
    note_tasks(context, count);
    while (count-- > 0)
        task(job, count);
}
#else
#include <pthread.h>
#define THREADS "threads"

typedef struct worker {
    cobble_task *task;
    void *job;
    int32_t index;
    pthread_t thread;
} worker;

static void *work(void *context) {
    const worker *self = context;
    self->task(self->job, self->index);
    return NULL;
}

static void parallel_for(void *context, cobble_task *task, void *job, int32_t count) {
    worker workers[MOST_THREADS];
    REQUIRE(count <= MOST_THREADS);
    note_tasks(context, count);
    for (int32_t i = 0; i < count; i++) {
        workers[i] = (worker){.task = task, .job = job, .index = i};
        REQUIRE(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    for (int32_t i = 0; i < count; i++)
        REQUIRE(pthread_join(workers[i].thread, NULL) == 0);
}
#endif

static bool matches(cobble_instruction_set set, int32_t threads) {
    int32_t most_tasks = 1;
    uint64_t hash = script_play(set, (cobble_step_options){.parallel_for = parallel_for,
                                                           .parallel_context = &most_tasks,
                                                           .threads = threads});
    REQUIRE(most_tasks == threads);
    if (hash != EXPECTED_HASH)
        printf("%s, %d " THREADS ": the hash is 0x%016" PRIx64 ", not 0x%016" PRIx64 "\n",
               cobble_instruction_set_name(set), threads, hash, EXPECTED_HASH);
    return hash == EXPECTED_HASH;
}

int main(void) {
    bool all = true;
    for (int i = COBBLE_PLAIN_C; i <= COBBLE_NEON; i++) {
        cobble_instruction_set set = (cobble_instruction_set)i;
        if (!cobble_instruction_set_available(set))
            continue;
        bool same = true;
        for (int32_t threads = 1; threads <= MOST_THREADS; threads++)
            same &= matches(set, threads);
        if (same)
            printf("%s, 1 to %d " THREADS ": 0x%016" PRIx64 "\n", cobble_instruction_set_name(set),
                   MOST_THREADS, EXPECTED_HASH);
        all &= same;
    }
    return !all;
}
