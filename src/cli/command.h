/* What every subcommand shares: its entry in the table, exit statuses, messages and options. */
#ifndef COBBLE_CLI_COMMAND_H
#define COBBLE_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { CLI_OK, CLI_BAD_INPUT, CLI_BAD_USAGE };

typedef struct cli_command {
    const char *name;
    const char *usage;    /* What follows the name, such as "MAP -o OUT.png". */
    const char *summary;  /* One line. */
    const char *options;  /* Lines for --help, with their descriptions from column 22. */
    const char *examples; /* Lines for --help, indented by two. */
    bool opens_map;       /* Its help lists the map options too. */
    /* argv[0] is the command's name. Returns the exit status. */
    int (*run)(int argc, char **argv);
} cli_command;

extern const cli_command info_command, mask_command, view_command, simulate_command, play_command,
    run_command, bake_command;

/* fprintf for text from users' files: control characters, which a terminal would obey, become ?. */
void cli_print(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints "cobble: " and the message to standard error. Returns CLI_BAD_INPUT. */
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Likewise, and points to the command's help. Returns CLI_BAD_USAGE. */
int cli_misuse(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

enum { CLI_MAX_REPEATS = 256 };

typedef struct cli_list {
    const char *items[CLI_MAX_REPEATS];
    size_t count;
} cli_list;

/* Set one of flag, text, number and list. An option that is not given leaves its value alone. */
typedef struct cli_option {
    const char *name;
    char letter;
    bool required;
    bool *flag;
    const char **text;
    long *number;
    long min, max;
    cli_list *list;
} cli_option;

/* How to read a map. cobble_import_options explains each. */
typedef struct cli_map_options {
    cli_list solid, rules;
    const char *level;
    bool neighbours, all_levels, walled;
} cli_map_options;

/*
 * Reads the options, which end at one with no name, and the one path that every command takes.
 * Unless `map` is NULL it accepts the map options too. On bad usage it says why and returns false.
 */
bool cli_parse(int argc, char **argv, const cli_option *options, cli_map_options *map,
               const char **path);

#endif
