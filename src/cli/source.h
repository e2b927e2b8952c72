/* Opening the path on the command line as a level. */
#ifndef COBBLE_CLI_SOURCE_H
#define COBBLE_CLI_SOURCE_H

#include "cobble/import.h"
#include "command.h"

typedef struct cli_source {
    cobble_map *map;     /* NULL unless it is a Tiled or LDtk map. */
    cobble_level *level; /* NULL until it is built. */
    const char *format;  /* Such as "Tiled" or "baked". */
    char **files;        /* Each file that was asked for, even if opening then failed. */
    size_t file_count;
} cli_source;

/*
 * Opens a Tiled map, an LDtk project, a baked level or a BIT8 project folder. The error names the
 * file and the cause. Close the source whether or not this succeeds.
 */
bool cli_source_open(cli_source *source, const char *path, const cli_map_options *options,
                     cobble_error *error);

/* The same, but a Tiled or LDtk map is only read, so its collision may be unclear. */
bool cli_source_read(cli_source *source, const char *path, const cli_map_options *options,
                     cobble_error *error);

void cli_source_close(cli_source *source);

#define CLI_OUTPUT_HELP "  -o, --output FILE   the file to write, or - for standard output\n"

/* The whole of a command of the form "MAP -o FILE". Both return an exit status. */
int cli_convert(int argc, char **argv, int (*save)(const cobble_level *level, const char *output));

#endif
