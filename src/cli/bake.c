/* cobble bake: a file that the core alone can load. */
#include "output.h"
#include "source.h"

#include <stdlib.h>

static bool write_bytes(FILE *stream, const void *context) {
    const cobble_bytes *bytes = context;
    return fwrite(bytes->data, 1, bytes->size, stream) == bytes->size;
}

static int save_baked(const cobble_level *level, const char *output) {
    cobble_error error;
    size_t size;
    if (cobble_level_bake(level, NULL, 0, &size, &error) != COBBLE_OK)
        return cli_fail("%s: %s", output, error.message);
    void *buffer = malloc(size);
    if (!buffer)
        return cli_fail("%s: out of memory", output);
    int status = cobble_level_bake(level, buffer, size, &size, &error) == COBBLE_OK
                     ? cli_write_file(output, write_bytes, &(cobble_bytes){buffer, size})
                     : cli_fail("%s: %s", output, error.message);
    free(buffer);
    return status;
}

static int run_bake(int argc, char **argv) {
    return cli_convert(argc, argv, save_baked);
}

const cli_command bake_command = {
    .name = "bake",
    .usage = "MAP -o FILE [OPTION]...",
    .summary = "Write a level that the core library loads with no importer.",
    .options = CLI_OUTPUT_HELP,
    .examples = "  cobble bake cave.tmx -o cave.cobble\n"
                "  cobble bake world.ldtk --all-levels -o world.cobble\n",
    .opens_map = true,
    .run = run_bake,
};
