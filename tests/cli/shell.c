#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[32];
static char *output;

int shell_begin(void **state) {
    (void)state;
    (void)snprintf(folder, sizeof folder, "/tmp/cobble-cli-XXXXXX");
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    setenv("COBBLE", COMMAND_PATH, 1);
    setenv("SOURCE", SOURCE_DIR, 1);
    setenv("SCRATCH", folder, 1);
    shell(0,
          "cp \"$SOURCE\"/tests/import/data/cave.tmx \"$SOURCE\"/tests/import/data/rooms.ldtk .");
    return 0;
}

int shell_end(void **state) {
    (void)state;
    shell(0, "rm -r \"$SCRATCH\"");
    free(output);
    output = NULL;
    return chdir("/");
}

const char *shell(int status, const char *command) {
    setenv("LINE", command, 1);
    FILE *pipe = popen("cobble() { \"$COBBLE\" \"$@\"; }; eval \"$LINE\"", "r");
    assert_non_null(pipe);
    free(output);
    size_t size;
    FILE *kept = open_memstream(&output, &size);
    char block[4096];
    for (size_t count = sizeof block; count == sizeof block;) {
        count = fread(block, 1, sizeof block, pipe);
        assert_int_equal(fwrite(block, 1, count, kept), count);
    }
    assert_int_equal(fclose(kept), 0);
    int result = pclose(pipe);
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status)
        fail_msg("`%s` gave status %d, not %d: %s", command, WEXITSTATUS(result), status, output);
    return output;
}

json_t *shell_json(const char *command) {
    json_error_t error;
    json_t *json = json_loads(shell(0, command), 0, &error);
    if (!json)
        fail_msg("`%s` printed bad JSON: %s", command, error.text);
    return json;
}

void assert_contains(const char *whole, const char *part) {
    if (!strstr(whole, part))
        fail_msg("\"%s\" should contain \"%s\"", whole, part);
}

void shell_refuses(int status, const char *command, const char *words) {
    setenv("REFUSED", command, 1);
    assert_contains(shell(status, "eval \"$REFUSED\" 2>&1 >\"$SCRATCH/.printed\""), words);
    assert_string_equal(shell(0, "cat .printed; rm .printed"), "");
}
