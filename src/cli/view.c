/* cobble view: a picture of the collision, with a legend. */
#include "picture.h"
#include "source.h"

#include "cobble/tile.h"

#include <stdio.h>
#include <string.h>

enum {
    MAP_SIDE = 1600,
    LONG_MAP_SIDE = 3200,
    LEAST_WIDTH = 640,
    MARGIN = 12,
    TEXT_SIZE = 2,
    SWATCH = 7 * TEXT_SIZE,
    LINE = CANVAS_GLYPH_HEIGHT * TEXT_SIZE + 8,
    MOST_LABELLED_OBJECTS = 1000,
    MAX_ENTRIES = COBBLE_MAX_LAYERS + 6,
    SURROUND = 0x282e3a
};

typedef struct entry {
    char text[48];
    canvas_colour colour;
    bool is_outline;
    cobble_point place;
} entry;

typedef struct legend {
    entry entries[MAX_ENTRIES];
    size_t count;
    int32_t height;
} legend;

static void add_entry(legend *legend, const char *text, canvas_colour colour, bool is_outline) {
    entry added = {.colour = colour, .is_outline = is_outline};
    (void)snprintf(added.text, sizeof added.text, "%s", text);
    for (size_t i = 0; i < legend->count; i++)
        if (legend->entries[i].colour == colour && strcmp(legend->entries[i].text, added.text) == 0)
            return;
    if (legend->count < MAX_ENTRIES)
        legend->entries[legend->count++] = added;
}

static void list_contents(legend *legend, const cobble_level *level) {
    for (int pass = 0; pass < 2; pass++) /* The solid kinds come first. */
        for (int32_t id = 1; id <= COBBLE_MAX_TILE_ID; id++) {
            cobble_tile_info kind = cobble_tile_describe(level->world, id);
            if (!kind.layer || (kind.layer == COBBLE_SOLID) != (pass == 0))
                continue;
            cobble_ink ink = {kind.whole ? COBBLE_INK_TILE : COBBLE_INK_SHAPED_TILE,
                              kind.layer,
                              kind.one_way,
                              {0}};
            const char *layer = pass == 0 && !kind.whole
                                    ? "slope or part of a cell"
                                    : cobble_layer_name(level->world, kind.layer);
            add_entry(legend, picture_tile_name(layer, kind.one_way), canvas_ink_colour(&ink),
                      false);
        }
    char text[48];
    (void)snprintf(text, sizeof text, "objects (%zu)", level->object_count);
    if (level->object_count)
        add_entry(legend, text, PICTURE_OBJECT_COLOUR, true);
}

/* In lines, after the one that gives the map's size. */
static void lay_out(legend *legend, int32_t width) {
    cobble_point at = {MARGIN, 0};
    for (size_t i = 0; i < legend->count; i++) {
        entry *entry = &legend->entries[i];
        int32_t size = SWATCH + ((int32_t)strlen(entry->text) + 3) * CANVAS_GLYPH_WIDTH * TEXT_SIZE;
        if (at.x > MARGIN && at.x + size > width)
            at = (cobble_point){MARGIN, at.y + LINE};
        entry->place = at;
        at.x += size;
    }
    legend->height = at.y + 2 * LINE;
}

static void draw_legend(canvas *page, const legend *legend, int32_t top,
                        const cobble_level *level) {
    for (size_t i = 0; i < legend->count; i++) {
        const entry *entry = &legend->entries[i];
        cobble_box swatch = {entry->place.x, top + entry->place.y, SWATCH, SWATCH};
        (entry->is_outline ? canvas_outline : canvas_fill)(page, swatch, entry->colour);
        canvas_text(page, (cobble_point){swatch.x + SWATCH + MARGIN / 2, swatch.y}, TEXT_SIZE,
                    entry->text, CANVAS_TEXT);
    }
    const cobble_world_def *def = cobble_world_get_def(level->world);
    char text[96];
    (void)snprintf(text, sizeof text, "%d x %d pixels, in cells of %d x %d", level->bounds.width,
                   level->bounds.height, def->tile_width, def->tile_height);
    canvas_text(page, (cobble_point){MARGIN, top + legend->height - LINE}, TEXT_SIZE, text,
                0x9aa3b2);
}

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
    int32_t width = (map->width > LEAST_WIDTH ? map->width : LEAST_WIDTH) + 2 * MARGIN;
    legend legend = {0};
    list_contents(&legend, level);
    lay_out(&legend, width);
    if (!canvas_create(page, width, map->height + 2 * MARGIN + legend.height))
        return false;
    canvas_fill(page, (cobble_box){0, 0, page->width, page->height}, SURROUND);
    for (size_t y = 0; y < (size_t)map->height; y++)
        memcpy(page->rgb + ((y + MARGIN) * (size_t)width + MARGIN) * 3,
               map->rgb + y * (size_t)map->width * 3, (size_t)map->width * 3);
    draw_legend(page, &legend, map->height + 2 * MARGIN, level);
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
