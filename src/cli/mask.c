/* cobble mask: the pixels that block, as a binary PBM. */
#include "output.h"
#include "source.h"

#include "cobble/draw.h"

#include <stdlib.h>
#include <string.h>

enum { BAND_BYTES = 1 << 20 };
static const uint64_t MAX_PIXELS = (uint64_t)1 << 33;

/* Some rows of the picture, so that a large map needs little memory. */
typedef struct band {
    cobble_box box;
    size_t row_bytes;
    uint8_t *bits;
} band;

static int32_t clamp(int32_t value, int32_t max) {
    return value < 0 ? 0 : value > max ? max : value;
}

static void blacken(void *context, cobble_box box, const cobble_ink *ink) {
    const band *band = context;
    int32_t left = clamp(box.x - band->box.x, band->box.width);
    int32_t right = clamp(box.x + box.width - band->box.x, band->box.width);
    int32_t bottom = clamp(box.y + box.height - band->box.y, band->box.height);
    if (ink->kind == COBBLE_INK_BODY || ink->layer != COBBLE_SOLID || left >= right)
        return;
    size_t first = (size_t)left / 8;
    size_t last = (size_t)(right - 1) / 8;
    uint8_t head = (uint8_t)(0xFF >> left % 8);
    uint8_t tail = (uint8_t)(0xFF << (7 - (right - 1) % 8));
    for (int32_t y = clamp(box.y - band->box.y, band->box.height); y < bottom; y++) {
        uint8_t *row = band->bits + (size_t)y * band->row_bytes;
        row[first] |= first == last ? head & tail : head;
        row[last] |= first == last ? 0 : tail;
        if (last > first + 1)
            memset(row + first + 1, 0xFF, last - first - 1);
    }
}

static bool write_pbm(FILE *stream, const void *context) {
    const cobble_level *level = context;
    cobble_box bounds = level->bounds;
    band band = {.box = bounds, .row_bytes = ((size_t)bounds.width + 7) / 8};
    int32_t rows = (int32_t)(BAND_BYTES / band.row_bytes) + 1;
    band.bits = malloc((size_t)rows * band.row_bytes);
    const cobble_pen pen = {.box = blacken, .context = &band};
    bool written = band.bits && fprintf(stream, "P4\n%d %d\n", bounds.width, bounds.height) > 0;
    for (int32_t done = 0; written && done < bounds.height; done += rows) {
        band.box.y = bounds.y + done;
        band.box.height = clamp(bounds.height - done, rows);
        size_t size = (size_t)band.box.height * band.row_bytes;
        memset(band.bits, 0, size);
        written = cobble_world_draw(level->world, &pen, &band.box) == COBBLE_OK &&
                  fwrite(band.bits, 1, size, stream) == size;
    }
    free(band.bits);
    return written;
}

static int save_mask(const cobble_level *level, const char *output) {
    uint64_t pixels = (uint64_t)level->bounds.width * (uint64_t)level->bounds.height;
    if (pixels == 0 || pixels > MAX_PIXELS)
        return cli_fail("%s: the map is %d by %d pixels; a mask has from 1 to the limit of 2^33",
                        output, level->bounds.width, level->bounds.height);
    return cli_write_file(output, write_pbm, level);
}

static int run_mask(int argc, char **argv) {
    return cli_convert(argc, argv, save_mask);
}

const cli_command mask_command = {
    .name = "mask",
    .usage = "MAP -o OUT.pbm [OPTION]...",
    .summary = "Write the pixels that block, in black, as a binary PBM of the map's size.",
    .options = CLI_OUTPUT_HELP,
    .examples = "  cobble mask cave.tmx --solid Ground -o cave.pbm\n"
                "  cobble mask world.ldtk --level Castle -o castle.pbm\n",
    .opens_map = true,
    .run = run_mask,
};
