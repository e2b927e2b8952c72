/* The public calls. */
#include "map.h"

#include <stdlib.h>
#include <string.h>

static cobble_status report(const job *job, cobble_error *error) {
    if (job->status && error)
        *error = job->error;
    return job->status;
}

static cobble_status refuse(cobble_status status, const char *message, cobble_error *error) {
    job job = {0};
    cobble_job_stop(&job, status, "%s", message);
    return report(&job, error);
}

static void read_any(map *map, documents *documents, const cobble_import_options *options) {
    job *job = &map->job;
    node root = cobble_documents_open(documents, map->path, &map->baked);
    if (job->status)
        return;
    if (root.json && cobble_node_has(root, "defs")) {
        cobble_ldtk_read(map, documents, root, options);
    } else if (root.json && cobble_node_has(root, "layerInstances")) {
        cobble_job_fail(
            job, "this is one level of an LDtk project; give the .ldtk file, and the level's name");
    } else if (options->level) {
        cobble_job_stop(job, COBBLE_BAD_ARGUMENT, "only an LDtk project has levels to choose from");
    } else if (!map->baked.data) {
        cobble_tiled_read(map, documents, root);
    } else {
        map->summary.format = "baked";
        if (options->solid.count || options->rules.count)
            cobble_job_stop(
                job, COBBLE_BAD_ARGUMENT,
                "a baked level's collision is fixed; give those options when baking it");
    }
}

static void summarise(map *map) {
    cobble_map_layer *layers = cobble_job_allocate(&map->job, map->layers.count, sizeof *layers);
    for (size_t i = 0; layers && i < map->layers.count; i++)
        layers[i] = map->layers.items[i].summary;
    map->summary.layers = layers;
    map->summary.layer_count = map->layers.count;
    map->summary.objects = map->objects.items;
    map->summary.object_count = map->objects.count;
    map->summary.levels = (cobble_strings){map->levels.items, map->levels.count};
}

static bool are_strings(cobble_strings strings) {
    for (size_t i = 0; i < strings.count; i++)
        if (!strings.items || !strings.items[i])
            return false;
    return true;
}

cobble_status cobble_map_read(const char *path, const cobble_import_options *options,
                              cobble_map **result, cobble_error *error) {
    cobble_import_options chosen = options ? *options : (cobble_import_options){0};
    if (!path || !result || !are_strings(chosen.solid) || !are_strings(chosen.rules))
        return refuse(COBBLE_BAD_ARGUMENT, "a path, a result or a string in the options is NULL",
                      error);
    map *map = calloc(1, sizeof *map);
    if (!map)
        return refuse(COBBLE_NO_MEMORY, "out of memory", error);
    job *job = &map->job;
    map->path = cobble_job_copy(job, path, strlen(path));
    map->options = chosen.world;
    documents documents = {.job = job,
                           .files = chosen.files.read ? chosen.files : cobble_file_system()};
    read_any(map, &documents, &chosen);
    cobble_documents_close(&documents);
    summarise(map);
    if (!job->status && !map->baked.data)
        cobble_map_choose(map, &chosen);
    cobble_status status = report(job, error);
    if (status)
        cobble_map_destroy(&map->summary);
    else
        *result = &map->summary;
    return status;
}

cobble_status cobble_map_build(const cobble_map *summary, cobble_level **level,
                               cobble_error *error) {
    if (!summary || !level)
        return refuse(COBBLE_BAD_ARGUMENT, "the map or the result is NULL", error);
    const map *map = (const struct map *)summary;
    job job = {.place.path = map->path};
    if (summary->problem) {
        cobble_job_fail(&job, "%s", summary->problem);
    } else if (map->baked.data) {
        cobble_error cause;
        cobble_status status =
            cobble_level_load(map->baked.data, map->baked.size, &map->options, level, &cause);
        if (status)
            cobble_job_stop(&job, status, "%s", cause.message);
    } else {
        cobble_map_make_level(&job, map, level);
    }
    cobble_job_end(&job);
    return report(&job, error);
}

void cobble_map_destroy(cobble_map *summary) {
    if (summary)
        cobble_job_end(&((map *)summary)->job);
    free(summary);
}

cobble_status cobble_import(const char *path, const cobble_import_options *options,
                            cobble_level **level, cobble_error *error) {
    cobble_map *map = NULL;
    cobble_status status = cobble_map_read(path, options, &map, error);
    if (!status)
        status = cobble_map_build(map, level, error);
    cobble_map_destroy(map);
    return status;
}
