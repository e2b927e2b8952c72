/** The rows and goals of a run, as a table and as CSV. */
#include "harness/harness.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_ROWS = 1024, MAX_GOALS = 512, LINE_SIZE = 256 };

typedef struct row {
    char workload[BENCH_NAME_SIZE], contender[BENCH_NAME_SIZE];
    double ns;
} row;

typedef enum verdict { NO_GOAL, MET, MISSED } verdict;

typedef struct goal {
    char text[LINE_SIZE];
    verdict verdict;
} goal;

static row rows[MAX_ROWS];
static goal goals[MAX_GOALS];
static bench_ratio ratios[MAX_GOALS];
static size_t row_count, goal_count, ratio_count, rows_printed, goals_printed;

static void copy_name(char to[BENCH_NAME_SIZE], const char *name) {
    if (snprintf(to, BENCH_NAME_SIZE, "%s", name) >= BENCH_NAME_SIZE || strpbrk(name, ",\"<&"))
        bench_fail("the name %s is too long, or would need quoting", name);
}

void bench_record(const char *workload, const char *contender, double ns) {
    if (row_count == MAX_ROWS)
        bench_fail("more than %d rows", MAX_ROWS);
    row *added = &rows[row_count++];
    copy_name(added->workload, workload);
    copy_name(added->contender, contender);
    added->ns = ns;
}

double bench_time(const char *workload, const char *contender) {
    for (size_t i = 0; i < row_count; i++)
        if (!strcmp(rows[i].workload, workload) && !strcmp(rows[i].contender, contender))
            return rows[i].ns;
    return 0;
}

static void add_goal(verdict outcome, const char *format, ...) {
    if (goal_count == MAX_GOALS)
        bench_fail("more than %d goals", MAX_GOALS);
    goal *added = &goals[goal_count++];
    added->verdict = outcome;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added->text, sizeof added->text, format, arguments);
    va_end(arguments);
}

void bench_goal_faster(const char *workload, const char *ours, const char *theirs, double times) {
    double our_ns = bench_time(workload, ours), their_ns = bench_time(workload, theirs);
    if (our_ns == 0 || their_ns == 0)
        return;
    double measured = their_ns / our_ns;
    add_goal(measured >= times ? MET : MISSED, "%s: %s is %.2fx as fast as %s (goal %gx)", workload,
             ours, measured, theirs, times);
    bench_ratio *added = &ratios[ratio_count++];
    *added = (bench_ratio){.measured = measured, .goal = times};
    copy_name(added->workload, workload);
    copy_name(added->ours, ours);
    copy_name(added->theirs, theirs);
}

void bench_goal_within(const char *workload, const char *contender, const char *plain,
                       double times) {
    double ns = bench_time(workload, contender), plain_ns = bench_time(plain, contender);
    if (ns > 0 && plain_ns > 0)
        add_goal(ns <= plain_ns * times ? MET : MISSED, "%s: %s costs %.2fx %s (at most %gx)",
                 workload, contender, ns / plain_ns, plain, times);
}

void bench_figure(const char *name, double value, const char *unit, double at_most) {
    if (at_most < 0)
        add_goal(NO_GOAL, "%s: %.4g %s", name, value, unit);
    else
        add_goal(value <= at_most ? MET : MISSED, "%s: %.4g %s (at most %g)", name, value, unit,
                 at_most);
}

const bench_ratio *bench_ratios(size_t *count) {
    *count = ratio_count;
    return ratios;
}

static void print_goal(const goal *printed) {
    static const char *const marks[] = {[NO_GOAL] = "", [MET] = "met", [MISSED] = "MISSED"};
    printf("  %-7s%s\n", marks[printed->verdict], printed->text);
}

void bench_print_new(void) {
    if (rows_printed < row_count)
        printf("\n%-32s %-18s %14s %10s\n", "workload", "contender", "ns", "/ cobble");
    for (const char *last = ""; rows_printed < row_count; rows_printed++) {
        const row *next = &rows[rows_printed];
        printf("%-32s %-18s %14.1f", strcmp(last, next->workload) ? next->workload : "",
               next->contender, next->ns);
        double ours = bench_time(next->workload, "cobble");
        if (ours > 0 && strcmp(next->contender, "cobble") != 0)
            printf(" %9.2fx", next->ns / ours);
        putchar('\n');
        last = next->workload;
    }
    for (; goals_printed < goal_count; goals_printed++)
        print_goal(&goals[goals_printed]);
    fflush(stdout);
}

void bench_print_summary(void) {
    if (row_count + goal_count == 0)
        bench_fail("no workload has such a name");
    size_t counts[MISSED + 1] = {0};
    for (size_t i = 0; i < goal_count; i++)
        counts[goals[i].verdict]++;
    printf("\nGoals: %zu met, %zu missed.\n", counts[MET], counts[MISSED]);
    for (size_t i = 0; i < goal_count; i++)
        if (goals[i].verdict == MISSED)
            print_goal(&goals[i]);
}

void bench_write_csv(FILE *file) {
    fputs("workload,contender,ns\n", file);
    for (size_t i = 0; i < row_count; i++)
        fprintf(file, "%s,%s,%.2f\n", rows[i].workload, rows[i].contender, rows[i].ns);
}
