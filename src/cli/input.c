#include "input.h"

#include "command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char blanks[] = " \t\r\n";

static unsigned button_named(const char *word) {
    static const char *const names[] = {"UP", "DOWN", "LEFT", "RIGHT", "A", "B"};
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcasecmp(word, names[i]) == 0)
            return 1U << i;
    }
    return 0;
}

static int append(cli_input *input, cli_input_line line) {
    if ((input->count & (input->count - 1)) == 0) {
        cli_input_line *lines = realloc(input->lines, (2 * input->count + 1) * sizeof line);
        if (!lines)
            return cli_fail("out of memory");
        input->lines = lines;
    }
    input->lines[input->count++] = line;
    return CLI_OK;
}

static int read_line(char *text, const char *path, long number, cli_input *input) {
    char *rest, *end;
    const char *line_end = text + strcspn(text, "\r");
    if (line_end[strspn(line_end, blanks)] != '\0')
        return cli_fail("%s:%ld: lines end in CR alone; save it with LF or CRLF", path, number);
    text[strcspn(text, "#")] = '\0';
    const char *word = strtok_r(text, blanks, &rest);
    if (!word)
        return CLI_OK;
    cli_input_line line = {strtol(word, &end, 10), 0};
    if (*end || line.tick < 0 || line.tick >= CLI_MAX_TICKS)
        return cli_fail("%s:%ld: \"%s\" is not a tick from 0 to %d; a line looks like: 20 RIGHT A",
                        path, number, word, CLI_MAX_TICKS - 1);
    if (input->count > 0 && line.tick <= input->lines[input->count - 1].tick)
        return cli_fail("%s:%ld: tick %ld does not come after tick %ld", path, number, line.tick,
                        input->lines[input->count - 1].tick);
    while ((word = strtok_r(NULL, blanks, &rest))) {
        if (!button_named(word))
            return cli_fail("%s:%ld: \"%s\" is not a button: UP, DOWN, LEFT, RIGHT, A or B", path,
                            number, word);
        line.buttons |= button_named(word);
    }
    return append(input, line);
}

int cli_input_read(const char *path, cli_input *input) {
    *input = (cli_input){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return cli_fail("%s: %s", path, strerror(errno));
    char text[4096];
    int status = CLI_OK;
    for (long number = 1; status == CLI_OK && fgets(text, sizeof text, file); number++) {
        size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        if (strchr(text, '\n') || (feof(file) && *text))
            status = read_line(text + mark, path, number, input);
        else
            status = cli_fail("%s:%ld: the line is not UTF-8 text, or is over %zu bytes", path,
                              number, sizeof text - 2);
    }
    if (status == CLI_OK && ferror(file))
        status = cli_fail("%s: %s", path, strerror(errno));
    (void)fclose(file);
    return status;
}
