#include "legend.h"

#include "picture.h"

#include "cobble/tile.h"

#include <stdio.h>
#include <string.h>

enum { SWATCH = 7 * LEGEND_TEXT_SIZE, LETTER = CANVAS_GLYPH_WIDTH * LEGEND_TEXT_SIZE };

void legend_add(legend *legend, const char *text, canvas_colour colour, bool is_outline) {
    legend_entry added = {.colour = colour, .is_outline = is_outline};
    (void)snprintf(added.text, sizeof added.text, "%s", text);
    for (size_t i = 0; i < legend->count; i++)
        if (legend->entries[i].colour == colour && strcmp(legend->entries[i].text, added.text) == 0)
            return;
    if (legend->count < sizeof legend->entries / sizeof added)
        legend->entries[legend->count++] = added;
}

void legend_add_tiles(legend *legend, const cobble_world *world) {
    for (int pass = 0; pass < 2; pass++) /* The solid kinds come first. */
        for (int32_t id = 1; id <= COBBLE_MAX_TILE_ID; id++) {
            cobble_tile_info kind = cobble_tile_describe(world, id);
            if (!kind.layer || (kind.layer == COBBLE_SOLID) != (pass == 0))
                continue;
            cobble_ink ink = {kind.whole ? COBBLE_INK_TILE : COBBLE_INK_SHAPED_TILE,
                              kind.layer,
                              kind.one_way,
                              {0}};
            const char *layer = pass == 0 && !kind.whole ? "slope or part of a cell"
                                                         : cobble_layer_name(world, kind.layer);
            legend_add(legend, picture_tile_name(layer, kind.one_way), canvas_ink_colour(&ink),
                       false);
        }
}

int32_t legend_draw(const legend *legend, canvas *canvas, cobble_point corner, int32_t width) {
    cobble_point at = corner;
    for (size_t i = 0; i < legend->count; i++) {
        const legend_entry *entry = &legend->entries[i];
        int32_t size = SWATCH + ((int32_t)strlen(entry->text) + 1) * LETTER;
        if (at.x > corner.x && at.x + size > corner.x + width)
            at = (cobble_point){corner.x, at.y + LEGEND_LINE};
        if (canvas) {
            cobble_box swatch = {at.x, at.y, SWATCH, SWATCH};
            (entry->is_outline ? canvas_outline : canvas_fill)(canvas, swatch, entry->colour);
            canvas_text(canvas, (cobble_point){at.x + SWATCH + LETTER / 2, at.y}, LEGEND_TEXT_SIZE,
                        entry->text, CANVAS_TEXT);
        }
        at.x += size + 2 * LETTER;
    }
    return at.y - corner.y + LEGEND_LINE;
}
