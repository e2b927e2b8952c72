/** Timing contenders in turn, so that a busy spell on the machine slows them all alike. */
#include "harness/harness.h"

#include <stdlib.h>
#include <time.h>

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare_times(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double time_once(const bench_contender *contender) {
    if (contender->prepare)
        contender->prepare(contender->context);
    double start = bench_now();
    contender->run(contender->context);
    return bench_now() - start;
}

void bench_race(const char *workload, double units, int rounds, const bench_contender *contenders,
                size_t count) {
    size_t stride = (size_t)rounds;
    double *times = bench_alloc(count * stride, sizeof *times);
    size_t *runs = bench_alloc(count, sizeof *runs);
    for (size_t i = 0; i < count; i++)
        time_once(&contenders[i]);
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            if (contenders[i].every <= 1 || round % contenders[i].every == 0)
                times[i * stride + runs[i]++] = time_once(&contenders[i]);
    for (size_t i = 0; i < count; i++) {
        double *own = times + i * stride;
        qsort(own, runs[i], sizeof *own, compare_times);
        double work = contenders[i].units > 0 ? contenders[i].units : units;
        bench_record(workload, contenders[i].name, own[runs[i] / 2] / work);
    }
    free(times);
    free(runs);
}
