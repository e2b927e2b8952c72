/* The table of subcommands, and their help. */
#include "command.h"

#include "cobble/base.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const cli_command *const commands[] = {
    &info_command, &mask_command, &view_command, &simulate_command,
    &play_command, &run_command,  &bake_command, NULL,
};

static const char map_help[] =
    "MAP is a Tiled map, an LDtk project, a baked level or a BIT8 project's folder.\n"
    "Its collision is found by convention, unless these say otherwise:\n"
    "  --solid LAYER       everything in this layer blocks; turns the conventions off\n"
    "  --rule WHAT=TARGET  put what matches on a Cobble layer; outranks the conventions\n"
    "                      WHAT:   layer:NAME, class:NAME, property:NAME[=VALUE],\n"
    "                              value:NAME, value:NUMBER, tile:GID[-GID]\n"
    "                      TARGET: solid, any other layer name, none,\n"
    "                              one-way, one-way-bottom, one-way-left, one-way-right\n"
    "  --level NAME        the LDtk level to load (default: the first)\n"
    "  --neighbours        also the LDtk levels that touch it\n"
    "  --all-levels        also every other level of its world\n"
    "  --walled            outside the map is solid\n"
    "--solid and --rule may be repeated.\n";

static void print_overview(FILE *stream) {
    (void)fputs("Cobble: pixel-exact collision for 2D tile games.\n\n"
                "Usage: cobble COMMAND [OPTION]...\n\n",
                stream);
    for (const cli_command *const *command = commands; *command; command++)
        (void)fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    (void)fputs("\nExamples:\n", stream);
    for (const cli_command *const *command = commands; *command; command++) {
        const char *examples = (*command)->examples;
        (void)fprintf(stream, "%.*s\n", (int)strcspn(examples, "\n"), examples);
    }
    (void)fputs("\n`cobble COMMAND --help` gives a command's options, and `cobble --version` the "
                "version.\nExit status: 0, 1 for bad input, 2 for bad usage.\n",
                stream);
}

static void print_help(const cli_command *command) {
    printf("Usage: cobble %s %s\n\n%s\n\n", command->name, command->usage, command->summary);
    printf("Options:\n%s\n", command->options);
    if (command->opens_map)
        printf("%s\n", map_help);
    printf("Examples:\n%s", command->examples);
}

static bool is_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int dispatch(int argc, char **argv) {
    if (argc == 0) {
        print_overview(stderr);
        return CLI_BAD_USAGE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        printf("cobble %s\n", cobble_version());
        return CLI_OK;
    }
    bool help = is_help(argv[0]) || strcmp(argv[0], "help") == 0;
    if (help && argc == 1) {
        print_overview(stdout);
        return CLI_OK;
    }
    const char *name = argv[help ? 1 : 0];
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        help |= is_help(argv[i]);
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) != 0)
            continue;
        if (!help)
            return (*command)->run(argc, argv);
        print_help(*command);
        return CLI_OK;
    }
    return cli_misuse(NULL, "there is no command \"%s\"", name);
}

int main(int argc, char **argv) {
    int status = dispatch(argc - 1, argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == CLI_OK)
        return cli_fail("standard output: %s", strerror(errno));
    return status;
}
