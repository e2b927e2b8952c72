#include "thread_pool.h"

#include <pthread.h>
#include <stdlib.h>

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t work_arrived, work_done;
    cobble_task *task;
    void *job;
    int32_t count, claimed, finished;
    bool closing;
    int32_t worker_count;
    pthread_t workers[];
};

/* The lock is held on entry and on return. */
static void run_unclaimed_tasks(thread_pool *pool) {
    while (pool->claimed < pool->count) {
        int32_t index = pool->claimed++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->job, index);
        pthread_mutex_lock(&pool->lock);
        if (++pool->finished == pool->count)
            pthread_cond_signal(&pool->work_done);
    }
}

static void *work(void *context) {
    thread_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    for (run_unclaimed_tasks(pool); !pool->closing; run_unclaimed_tasks(pool))
        pthread_cond_wait(&pool->work_arrived, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

thread_pool *thread_pool_create(int32_t count) {
    thread_pool *pool = malloc(sizeof *pool + (size_t)count * sizeof(pthread_t));
    if (!pool)
        return NULL;
    *pool = (thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .work_arrived = PTHREAD_COND_INITIALIZER,
                          .work_done = PTHREAD_COND_INITIALIZER};
    for (; pool->worker_count < count - 1; pool->worker_count++) {
        if (pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) != 0) {
            thread_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void thread_pool_destroy(thread_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work_arrived);
    pthread_mutex_unlock(&pool->lock);
    for (int32_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->work_arrived);
    pthread_cond_destroy(&pool->work_done);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_run(void *context, cobble_task *task, void *job, int32_t count) {
    thread_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->job = job;
    pool->count = count;
    pool->claimed = pool->finished = 0;
    pthread_cond_broadcast(&pool->work_arrived);
    run_unclaimed_tasks(pool);
    while (pool->finished < count)
        pthread_cond_wait(&pool->work_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
