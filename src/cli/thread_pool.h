/* Threads to lend to a step, as its parallel_for. */
#ifndef COBBLE_CLI_THREAD_POOL_H
#define COBBLE_CLI_THREAD_POOL_H

#include "cobble/sensor.h"

typedef struct thread_pool thread_pool;

/* The calling thread is one of the count. NULL if the others cannot be started. */
thread_pool *thread_pool_create(int32_t count);

void thread_pool_destroy(thread_pool *pool);

/* Its context is the pool. */
void thread_pool_run(void *context, cobble_task *task, void *job, int32_t count);

#endif
