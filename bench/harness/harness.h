/** What the parts of the harness share with one another. */
#ifndef COBBLE_BENCH_HARNESS_H
#define COBBLE_BENCH_HARNESS_H

#include "bench.h"

#include <stdio.h>

enum { BENCH_NAME_SIZE = 64 };

/** A goal against a contender, and how it came out. */
typedef struct bench_ratio {
    char workload[BENCH_NAME_SIZE], ours[BENCH_NAME_SIZE], theirs[BENCH_NAME_SIZE];
    double measured, goal;
} bench_ratio;

/** The names on the command line, ending in NULL. */
char *const *bench_filters(void);

/** Prints the rows and goals recorded since the last call. */
void bench_print_new(void);
void bench_print_summary(void);

void bench_write_csv(FILE *file);
void bench_write_chart(FILE *file);
const bench_ratio *bench_ratios(size_t *count);

#endif
