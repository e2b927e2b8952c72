#include "source.h"

#include "bit8/bit8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool note_file(cli_source *source, const char *path) {
    char **files = realloc((void *)source->files, (source->file_count + 1) * sizeof *files);
    if (!files)
        return false;
    source->files = files;
    files[source->file_count] = strdup(path);
    if (!files[source->file_count])
        return false;
    source->file_count++;
    return true;
}

static bool read_and_note(void *context, const char *path, cobble_bytes *bytes,
                          cobble_error *error) {
    if (note_file(context, path))
        return cobble_file_system().read(NULL, path, bytes, error);
    (void)snprintf(error->message, sizeof error->message, "out of memory");
    return false;
}

static bool note_project_file(void *context, const char *path) {
    return note_file(context, path);
}

static bool read_project(cli_source *source, const char *folder, const cli_map_options *options,
                         cobble_error *error) {
    source->format = "BIT8";
    if (!options->solid.count && !options->rules.count && !options->level)
        return bit8_level_load(folder, options->walled, (bit8_watcher){note_project_file, source},
                               &source->level, error);
    (void)snprintf(error->message, sizeof error->message,
                   "%s: a BIT8 project takes no --solid, --rule or --level; its bit8.assets.toml "
                   "says what is solid",
                   folder);
    return false;
}

bool cli_source_read(cli_source *source, const char *path, const cli_map_options *options,
                     cobble_error *error) {
    *source = (cli_source){0};
    struct stat file;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
        return read_project(source, path, options, error);
    cobble_import_options import = {
        .solid = {options->solid.items, options->solid.count},
        .rules = {options->rules.items, options->rules.count},
        .level = options->level,
        .neighbours = options->neighbours,
        .all_levels = options->all_levels,
        .files = {read_and_note, cobble_file_system().release, source},
        .world.walled = options->walled,
    };
    if (cobble_map_read(path, &import, &source->map, error) != COBBLE_OK)
        return false;
    source->format = source->map->format;
    for (size_t i = 0; i < source->map->idle_rules.count; i++)
        cli_fail("%s: the rule \"%s\" matches nothing", path, source->map->idle_rules.items[i]);
    if (strcmp(source->format, "baked") != 0)
        return true;
    cobble_status status = cobble_map_build(source->map, &source->level, error);
    cobble_map_destroy(source->map);
    source->map = NULL;
    return status == COBBLE_OK;
}

bool cli_source_open(cli_source *source, const char *path, const cli_map_options *options,
                     cobble_error *error) {
    return cli_source_read(source, path, options, error) &&
           (source->level || cobble_map_build(source->map, &source->level, error) == COBBLE_OK);
}

void cli_source_close(cli_source *source) {
    cobble_map_destroy(source->map);
    cobble_level_destroy(source->level);
    for (size_t i = 0; i < source->file_count; i++)
        free(source->files[i]);
    free((void *)source->files);
    *source = (cli_source){0};
}

static bool was_read_from(const cli_source *source, const char *path) {
    struct stat output;
    struct stat input;
    if (stat(path, &output) != 0)
        return false;
    for (size_t i = 0; i < source->file_count; i++)
        if (stat(source->files[i], &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return true;
    return false;
}

int cli_convert(int argc, char **argv, int (*save)(const cobble_level *level, const char *output)) {
    const char *path;
    const char *output = NULL;
    cli_map_options map = {0};
    const cli_option options[] = {{"output", 'o', .required = true, .text = &output}, {0}};
    if (!cli_parse(argc, argv, options, &map, &path))
        return CLI_BAD_USAGE;
    cli_source source;
    cobble_error error;
    int status;
    if (!cli_source_open(&source, path, &map, &error))
        status = cli_fail("%s", error.message);
    else if (was_read_from(&source, output))
        status = cli_misuse(argv[0], "%s is part of the map; choose another output", output);
    else
        status = save(source.level, output);
    cli_source_close(&source);
    return status;
}
