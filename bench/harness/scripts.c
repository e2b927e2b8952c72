/**
 * Runs each bench/lua/bench_*.lua on Lua 5.4 and on LuaJIT, from bench/lua/. A script's arguments
 * are "lua54" or "luajit", and then the names on our command line. It prints lines such as:
 *
 *     row,WORKLOAD,CONTENDER,NS
 *     faster,WORKLOAD,OURS,THEIRS,TIMES
 *     within,WORKLOAD,CONTENDER,PLAIN,TIMES
 *     figure,NAME,VALUE,UNIT,AT_MOST
 *
 * Any other line is shown as it is.
 */
#include "harness/harness.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCRIPTS BENCH_SOURCE_DIR "/bench/lua"
#define MODULES(version) BENCH_BUILD_DIR "/lua/" version

enum { MAX_FIELDS = 5, MAX_ARGUMENTS = 64, NOT_INSTALLED = 127 };

typedef struct interpreter {
    char *program, *prefix, *cpath;
} interpreter;

static const interpreter interpreters[] = {
    {"lua5.4", "lua54", MODULES("5.4") "/?.so;;"},
    {"luajit", "luajit", MODULES("5.1") "/?.so;;"},
};

static void take_line(const char *line) {
    char *copy = strdup(line), *fields[MAX_FIELDS] = {""};
    int count = 0;
    for (char *field = strtok(copy, ",\n"); field && count < MAX_FIELDS;
         field = strtok(NULL, ",\n"))
        fields[count++] = field;
    double last = count ? strtod(fields[count - 1], NULL) : 0;
    if (count == 4 && strcmp(fields[0], "row") == 0)
        bench_record(fields[1], fields[2], last);
    else if (count == 5 && strcmp(fields[0], "faster") == 0)
        bench_goal_faster(fields[1], fields[2], fields[3], last);
    else if (count == 5 && strcmp(fields[0], "within") == 0)
        bench_goal_within(fields[1], fields[2], fields[3], last);
    else if (count == 5 && strcmp(fields[0], "figure") == 0)
        bench_figure(fields[1], strtod(fields[2], NULL), fields[3], last);
    else
        fputs(line, stdout);
    free(copy);
}

static _Noreturn void become_interpreter(const interpreter *lua, char *script, int output) {
    char *arguments[MAX_ARGUMENTS + 1] = {lua->program, script, lua->prefix};
    char *const *name = bench_filters();
    for (int i = 3; *name && i < MAX_ARGUMENTS; i++)
        arguments[i] = *name++;
    setenv("LUA_CPATH", lua->cpath, 1);
    if (dup2(output, STDOUT_FILENO) < 0 || chdir(SCRIPTS) != 0)
        _exit(1);
    execvp(lua->program, arguments);
    _exit(NOT_INSTALLED);
}

static void run_script(const interpreter *lua, char *script) {
    int ends[2], status;
    pid_t child;
    if (pipe(ends) != 0 || (child = fork()) < 0)
        bench_fail("cannot start %s", lua->program);
    if (child == 0)
        become_interpreter(lua, script, ends[1]);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    if (!output)
        bench_fail("cannot read from %s", lua->program);
    for (char line[1024]; fgets(line, sizeof line, output);)
        take_line(line);
    fclose(output);
    waitpid(child, &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_INSTALLED)
        printf("Skipped %s: %s is not installed.\n", script, lua->program);
    else if (status != 0)
        bench_fail("%s failed on %s", script, lua->program);
}

/** Every Lua workload starts with its interpreter's prefix, so the others need not start it. */
static bool could_be_wanted(const char *prefix) {
    for (char *const *name = bench_filters(); *name; name++)
        if (strncmp(*name, prefix, strlen(prefix)) == 0)
            return true;
    return bench_wanted(prefix);
}

void bench_lua(void) {
    glob_t scripts;
    if (glob(SCRIPTS "/bench_*.lua", 0, NULL, &scripts) != 0)
        return;
    for (size_t i = 0; i < BENCH_COUNT(interpreters); i++)
        for (size_t j = 0; j < scripts.gl_pathc && could_be_wanted(interpreters[i].prefix); j++)
            run_script(&interpreters[i], scripts.gl_pathv[j]);
    globfree(&scripts);
}
