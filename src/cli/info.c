/* cobble info: layers, objects, and what would block, and why. */
#include "info.h"

#include "picture.h"
#include "source.h"

#include "cobble/tile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 20 };

const char *info_kind_name(cobble_map_layer_kind kind) {
    return kind == COBBLE_MAP_TILES ? "tiles" : kind == COBBLE_MAP_INTGRID ? "IntGrid" : "objects";
}

static void print_count(size_t count, cobble_map_layer_kind kind) {
    printf("%zu %s%s", count, kind == COBBLE_MAP_OBJECTS ? "object" : "cell",
           count == 1 ? "" : "s");
}

static void print_layer(const cobble_map *map, const cobble_map_layer *layer, size_t *next_choice) {
    if (layer->level && (layer == map->layers || layer->level != layer[-1].level))
        cli_print(stdout, " In the level %s:\n", layer->level);
    cli_print(stdout, "  \"%s\" (%s): ", layer->name, info_kind_name(layer->kind));
    print_count(layer->count, layer->kind);
    putchar('\n');
    for (; *next_choice < map->choice_count && map->choices[*next_choice].source == layer;
         ++*next_choice) {
        const cobble_map_choice *choice = &map->choices[*next_choice];
        cli_print(stdout, "    %-9s ",
                  choice->layer ? picture_tile_name(choice->layer, choice->one_way) : "left out");
        print_count(choice->count, layer->kind);
        cli_print(stdout, ": %s", choice->reason);
        putchar('\n');
    }
}

static void print_objects(const cobble_map *map) {
    printf("\nObjects: %zu\n", map->object_count);
    for (size_t i = 0; i < map->object_count && i < MOST_LISTED; i++) {
        const cobble_object *object = &map->objects[i];
        cli_print(stdout, "  %s", *object->type ? object->type : "(no type)");
        if (*object->name)
            cli_print(stdout, " \"%s\"", object->name);
        printf(" at %g, %g", object->x, object->y);
        if (object->width != 0 || object->height != 0)
            printf(", size %g x %g", object->width, object->height);
        putchar('\n');
    }
    if (map->object_count > MOST_LISTED)
        printf("  and %zu more; --json lists them all, with their properties\n",
               map->object_count - MOST_LISTED);
}

static void print_text(const cobble_map *map) {
    printf("Format: %s\nSize: %d x %d pixels from %d, %d, in cells of %d x %d\n", map->format,
           map->bounds.width, map->bounds.height, map->bounds.x, map->bounds.y, map->tile_width,
           map->tile_height);
    for (size_t i = 0; i < map->levels.count; i++)
        cli_print(stdout, "%s%s", i ? ", " : "Levels: ", map->levels.items[i]);
    printf("%s\nLayers, and what they become:\n", map->levels.count ? "\n" : "");
    size_t next_choice = 0;
    for (size_t i = 0; i < map->layer_count; i++)
        print_layer(map, &map->layers[i], &next_choice);
    print_objects(map);
    if (map->problem) {
        putchar('\n');
        cli_print(stdout, "No collision chosen: %s", map->problem);
        putchar('\n');
    }
}

/* A level that did not come from a map has only its world's layers to show. */
typedef struct level_summary {
    cobble_map map;
    cobble_map_layer layers[COBBLE_MAX_LAYERS];
    cobble_map_choice choices[COBBLE_MAX_LAYERS];
} level_summary;

static void count_cell(cobble_map_layer *layer, int32_t column, int32_t row) {
    cobble_box *bounds = &layer->bounds;
    if (layer->count++ == 0)
        *bounds = (cobble_box){column, row, 1, 1};
    int32_t right = bounds->x + bounds->width > column ? bounds->x + bounds->width : column + 1;
    bounds->x = column < bounds->x ? column : bounds->x;
    bounds->width = right - bounds->x;
    bounds->height = row + 1 - bounds->y;
}

static cobble_layers layers_in_cell(const cobble_world *world, int32_t column, int32_t row) {
    cobble_tile_ids ids = cobble_tile_get(world, column, row);
    cobble_layers layers = 0;
    for (size_t i = 0; i < ids.count; i++)
        layers |= cobble_tile_describe(world, ids.items[i]).layer;
    return layers;
}

static void summarise(level_summary *summary, const cobble_level *level, const char *format) {
    const cobble_world_def *def = cobble_world_get_def(level->world);
    for (int32_t row = 0; row < def->rows; row++)
        for (int32_t column = 0; column < def->columns; column++) {
            cobble_layers layers = layers_in_cell(level->world, column, row);
            for (int bit = 0; layers >> bit; bit++)
                if (layers >> bit & 1)
                    count_cell(&summary->layers[bit], column, row);
        }
    size_t count = 0;
    for (int bit = 0; bit < COBBLE_MAX_LAYERS; bit++) {
        if (summary->layers[bit].count == 0)
            continue;
        cobble_map_layer *layer = &summary->layers[count];
        *layer = summary->layers[bit];
        layer->name = cobble_layer_name(level->world, (cobble_layers)1 << bit);
        summary->choices[count++] =
            (cobble_map_choice){layer, layer->count, layer->name, COBBLE_NO_SIDE,
                                strcmp(format, "BIT8") == 0 ? "\"solid\" in bit8.assets.toml"
                                                            : "it was baked that way"};
    }
    summary->map = (cobble_map){.format = format,
                                .tile_width = def->tile_width,
                                .tile_height = def->tile_height,
                                .bounds = level->bounds,
                                .layers = summary->layers,
                                .layer_count = count,
                                .objects = level->objects,
                                .object_count = level->object_count,
                                .choices = summary->choices,
                                .choice_count = count};
}

static int report(cli_source *source, bool json) {
    level_summary summary = {0};
    cobble_error error;
    if (source->map) {
        /* Some problems, such as a map that is solid all over, show only once it is built. */
        summary.map = *source->map;
        cobble_status status =
            summary.map.problem ? COBBLE_OK : cobble_map_build(source->map, &source->level, &error);
        if (status == COBBLE_BAD_FILE)
            summary.map.problem = error.message;
        else if (status != COBBLE_OK)
            return cli_fail("%s", error.message);
    } else {
        summarise(&summary, source->level, source->format);
    }
    if (!json)
        print_text(&summary.map);
    return !json || info_print_json(&summary.map) ? CLI_OK : cli_fail("out of memory");
}

static int run_info(int argc, char **argv) {
    const char *path;
    bool json = false;
    cli_map_options map = {0};
    const cli_option options[] = {{"json", .flag = &json}, {0}};
    if (!cli_parse(argc, argv, options, &map, &path))
        return CLI_BAD_USAGE;
    cli_source source;
    cobble_error error;
    int status = cli_source_read(&source, path, &map, &error) ? report(&source, json)
                                                              : cli_fail("%s", error.message);
    cli_source_close(&source);
    return status;
}

const cli_command info_command = {
    .name = "info",
    .usage = "MAP [OPTION]...",
    .summary = "List a map's layers and objects, and say what would block, and why.",
    .options = "  --json              print it all as JSON, with each object's properties\n",
    .examples = "  cobble info cave.tmx\n"
                "  cobble info world.ldtk --level Castle --json\n",
    .opens_map = true,
    .run = run_info,
};
