/* cobble view: a picture of the collision, with a legend. */
#include "legend.h"
#include "picture.h"
#include "source.h"

#include <stdio.h>

enum { MAP_SIDE = 1600, LONG_MAP_SIDE = 3200, LEAST_WIDTH = 640, MARGIN = 12 };
enum { MOST_LABELLED_OBJECTS = 1000, SURROUND = 0x282e3a, DIM_TEXT = 0x9aa3b2 };

static bool draw_map(canvas *map, const cobble_level *level) {
    cobble_box bounds = level->bounds;
    bool is_long = bounds.width / 3 > bounds.height || bounds.height / 3 > bounds.width;
    if (!canvas_create_for(map, bounds, is_long ? LONG_MAP_SIDE : MAP_SIDE))
        return false;
    cobble_pen pen = canvas_pen(map);
    if (cobble_world_draw(level->world, &pen, &bounds) != COBBLE_OK)
        return false;
    picture_objects(map, level, level->object_count <= MOST_LABELLED_OBJECTS);
    return true;
}

static bool draw_page(canvas *page, const canvas *map, const cobble_level *level) {
    char text[96];
    legend legend = {0};
    legend_add_tiles(&legend, level->world);
    (void)snprintf(text, sizeof text, "objects (%zu)", level->object_count);
    if (level->object_count)
        legend_add(&legend, text, PICTURE_OBJECT_COLOUR, true);

    int32_t width = map->width > LEAST_WIDTH ? map->width : LEAST_WIDTH;
    cobble_point at = {MARGIN, map->height + 2 * MARGIN};
    if (!canvas_create(page, width + 2 * MARGIN,
                       at.y + legend_draw(&legend, NULL, at, width) + LEGEND_LINE))
        return false;
    canvas_fill(page, (cobble_box){0, 0, page->width, page->height}, SURROUND);
    canvas_paste(page, map, (cobble_point){MARGIN, MARGIN});
    at.y += legend_draw(&legend, page, at, width);
    const cobble_world_def *def = cobble_world_get_def(level->world);
    (void)snprintf(text, sizeof text, "%d x %d pixels, in cells of %d x %d", level->bounds.width,
                   level->bounds.height, def->tile_width, def->tile_height);
    canvas_text(page, at, LEGEND_TEXT_SIZE, text, DIM_TEXT);
    return true;
}

static int save_view(const cobble_level *level, const char *output) {
    canvas map = {0};
    canvas page = {0};
    int status = draw_map(&map, level) && draw_page(&page, &map, level)
                     ? canvas_save(&page, output)
                     : cli_fail("%s: out of memory", output);
    canvas_destroy(&map);
    canvas_destroy(&page);
    return status;
}

static int run_view(int argc, char **argv) {
    return cli_convert(argc, argv, save_view);
}

const cli_command view_command = {
    .name = "view",
    .usage = "MAP -o OUT.png [OPTION]...",
    .summary = "Draw the collision and the objects, with a legend.",
    .options = CLI_OUTPUT_HELP,
    .examples =
        "  cobble view cave.tmx -o cave.png\n"
        "  cobble view cave.tmx --rule tile:12-15=one-way --rule layer:Sea=water -o cave.png\n",
    .opens_map = true,
    .run = run_view,
};
