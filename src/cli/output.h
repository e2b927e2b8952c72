/* Writing a file so that it is either whole or as it was. */
#ifndef COBBLE_CLI_OUTPUT_H
#define COBBLE_CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Replaces the file atomically with what `write` puts in the stream. "-" is standard output. On
 * failure it prints why. Returns an exit status.
 */
int cli_write_file(const char *path, bool (*write)(FILE *stream, const void *context),
                   const void *context);

#endif
