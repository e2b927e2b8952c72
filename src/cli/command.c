#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 32, FIRST_CODE = 256, OPERAND = 1 };

/* A command's options, in the forms that getopt_long wants. */
typedef struct parser {
    cli_option options[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    bool given[MAX_OPTIONS];
    int count;
} parser;

static void print_as_text(FILE *stream, const char *format, va_list arguments) {
    char text[8192];
    (void)vsnprintf(text, sizeof text, format, arguments);
    for (char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at) && *at != '\n' && *at != '\t')
            *at = '?';
    (void)fputs(text, stream);
}

void cli_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_as_text(stream, format, arguments);
    va_end(arguments);
}

static void print_message(const char *format, va_list arguments) {
    (void)fputs("cobble: ", stderr);
    print_as_text(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    return CLI_BAD_INPUT;
}

int cli_misuse(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try `cobble %s%s--help`.\n", command ? command : "", command ? " " : "");
    return CLI_BAD_USAGE;
}

static void add_options(parser *parser, const cli_option *options) {
    for (; options->name && parser->count < MAX_OPTIONS; options++, parser->count++) {
        int code = options->letter ? options->letter : FIRST_CODE + parser->count;
        parser->options[parser->count] = *options;
        parser->longs[parser->count] = (struct option){
            options->name, options->flag ? no_argument : required_argument, NULL, code};
        if (options->letter) {
            char *end = parser->letters + strlen(parser->letters);
            end[0] = options->letter;
            end[1] = options->flag ? '\0' : ':';
        }
    }
}

static bool store(const char *command, const cli_option *option, const char *value) {
    if (option->flag) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = value;
    } else if (option->list) {
        if (option->list->count == CLI_MAX_REPEATS)
            return !cli_misuse(command, "--%s is limited to %d uses", option->name,
                               CLI_MAX_REPEATS);
        option->list->items[option->list->count++] = value;
    } else {
        char *end;
        errno = 0;
        long number = strtol(value, &end, 10);
        if (errno || end == value || *end || number < option->min || number > option->max)
            return !cli_misuse(command, "--%s takes a whole number from %ld to %ld, not \"%s\"",
                               option->name, option->min, option->max, value);
        *option->number = number;
    }
    return true;
}

static bool take_path(const char *command, const char *value, const char **path) {
    if (*path)
        return !cli_misuse(command, "%s takes one path, but was given \"%s\" and \"%s\"", command,
                           *path, value);
    *path = value;
    return true;
}

static bool take_option(parser *parser, int code, char **argv) {
    for (int i = 0; i < parser->count; i++)
        if (parser->longs[i].val == code) {
            parser->given[i] = true;
            return store(argv[0], &parser->options[i], optarg);
        }
    if (code == ':')
        return !cli_misuse(argv[0], "%s needs a value", argv[optind - 1]);
    if (optopt > 0 && optopt < FIRST_CODE)
        return !cli_misuse(argv[0], "%s has no option -%c", argv[0], optopt);
    return !cli_misuse(argv[0], "%s has no option %s", argv[0], argv[optind - 1]);
}

bool cli_parse(int argc, char **argv, const cli_option *options, cli_map_options *map,
               const char **path) {
    /* The prefix asks for operands in their turn, and for no messages from getopt itself. */
    parser parser = {.letters = "-:"};
    add_options(&parser, options);
    if (map)
        add_options(&parser, (const cli_option[]){{"solid", .list = &map->solid},
                                                  {"rule", .list = &map->rules},
                                                  {"level", .text = &map->level},
                                                  {"neighbours", .flag = &map->neighbours},
                                                  {"all-levels", .flag = &map->all_levels},
                                                  {"walled", .flag = &map->walled},
                                                  {0}});
    *path = NULL;
    for (int code; (code = getopt_long(argc, argv, parser.letters, parser.longs, NULL)) != -1;)
        if (!(code == OPERAND ? take_path(argv[0], optarg, path)
                              : take_option(&parser, code, argv)))
            return false;
    for (int i = optind; i < argc; i++)
        if (!take_path(argv[0], argv[i], path))
            return false;
    if (!*path)
        return !cli_misuse(argv[0], "%s needs the path of a %s", argv[0], map ? "map" : "project");
    for (int i = 0; i < parser.count; i++)
        if (parser.options[i].required && !parser.given[i])
            return !cli_misuse(argv[0], "%s needs --%s", argv[0], parser.options[i].name);
    return true;
}
