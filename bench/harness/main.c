/** The benchmark program: runs the suites that the command line asks for. */
#include "harness/harness.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void (*const suites[])(void) = {
    bench_moves,    bench_rays, bench_sensors, bench_cliffs, bench_calls,
    bench_rollback, bench_maps, bench_bit8,    bench_lua,
};

static const char usage[] =
    "usage: cobble-bench [--out DIR] [NAME]...\n"
    "Runs the workloads whose names start with a NAME, or all of them.\n"
    "Writes bench.csv and bench.svg to DIR. A run of everything writes them to build/.\n";

static char *const *filters;

char *const *bench_filters(void) {
    return filters;
}

bool bench_wanted(const char *workload) {
    for (char *const *name = filters; *name; name++)
        if (strncmp(workload, *name, strlen(*name)) == 0)
            return true;
    return !*filters;
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("cobble-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void bench_check(const cobble_world *world, cobble_status status) {
    if (status != COBBLE_OK)
        bench_fail("%s", cobble_world_error(world));
}

void *bench_alloc(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        bench_fail("out of memory");
    return block;
}

static void write_file(const char *folder, const char *name, void (*write)(FILE *)) {
    char path[4096], draft[sizeof path + 8];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "w");
    if (!file)
        bench_fail("cannot write %s", path);
    write(file);
    if (fclose(file) != 0 || rename(draft, path) != 0)
        bench_fail("cannot write %s", path);
    printf("Wrote %s\n", path);
}

int main(int argc, char **argv) {
    bool has_out = argc > 2 && strcmp(argv[1], "--out") == 0;
    filters = argv + (has_out ? 3 : 1);
    if (*filters && **filters == '-') {
        bool asked = strcmp(*filters, "--help") == 0;
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    printf("Cobble %s on %s. Times are medians, in nanoseconds for one unit of work.\n",
           cobble_version(), cobble_instruction_set_name(COBBLE_FASTEST));
    double start = bench_now();
    for (size_t i = 0; i < BENCH_COUNT(suites); i++) {
        suites[i]();
        bench_print_new();
    }
    bench_print_summary();
    printf("The run took %.0f s.\n", (bench_now() - start) / 1e9);
    if (has_out || !*filters) {
        const char *folder = has_out ? argv[2] : "build";
        mkdir(folder, 0777);
        write_file(folder, "bench.csv", bench_write_csv);
        write_file(folder, "bench.svg", bench_write_chart);
    }
    return 0;
}
