/* The buttons of `play` and `run`, and the files that record them. */
#ifndef COBBLE_CLI_INPUT_H
#define COBBLE_CLI_INPUT_H

#include <stddef.h>

/* The same bits as BIT8's. */
enum {
    BUTTON_UP = 1,
    BUTTON_DOWN = 2,
    BUTTON_LEFT = 4,
    BUTTON_RIGHT = 8,
    BUTTON_A = 16,
    BUTTON_B = 32
};

enum { CLI_MAX_TICKS = 2000000000 };

typedef struct cli_input_line {
    long tick;
    unsigned buttons; /* Held from that tick on. */
} cli_input_line;

/* Ticks rise from line to line. The caller frees `lines`. */
typedef struct cli_input {
    cli_input_line *lines;
    size_t count;
} cli_input;

/* On failure it prints why. Returns an exit status. */
int cli_input_read(const char *path, cli_input *input);

#endif
