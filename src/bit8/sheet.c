/* Cuts a PNG into tiles in the console's palette. */
#include "loader.h"
#include "screen.h"

#include <limits.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TILES = 1 << 18 };

static uint8_t nearest_colour(const uint8_t rgba[4]) {
    if (rgba[3] < 128)
        return 0;
    uint8_t best = 0;
    int least = INT_MAX;
    for (int colour = 1; colour < BIT8_COLOURS; colour++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++) {
            int difference =
                (int)(bit8_palette[colour] >> (16 - 8 * channel) & 255) - rgba[channel];
            distance += difference * difference;
        }
        if (distance < least) {
            least = distance;
            best = (uint8_t)colour;
        }
    }
    return best;
}

static void on_error(png_structp png, png_const_charp message) {
    bit8_fail(png_get_error_ptr(png), 0, "not a readable PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* Each pass of an interlaced file gives some of a row's pixels, and leaves the rest transparent. */
static void cut_row(const uint8_t *rgba, size_t width, size_t y, bit8_sheet *sheet) {
    bit8_tile *row = sheet->tiles + y / BIT8_TILE_SIDE * (width / BIT8_TILE_SIDE);
    for (size_t x = 0; x < width; x++, rgba += 4)
        row[x / BIT8_TILE_SIDE].pixels[y % BIT8_TILE_SIDE][x % BIT8_TILE_SIDE] |=
            nearest_colour(rgba);
}

/* libpng's one-call reader would apply the file's gamma, which changes colours. */
static void decode(bit8_loader *loader, png_structp png, png_infop info, bit8_sheet *sheet) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    size_t count = width / BIT8_TILE_SIDE * (height / BIT8_TILE_SIDE);
    loader->tile_count += count;
    if (width % BIT8_TILE_SIDE || height % BIT8_TILE_SIDE)
        bit8_fail(loader, 0, "it is %zu by %zu pixels; both must be multiples of 8", width, height);
    if (loader->tile_count > MAX_TILES)
        bit8_fail(loader, 0, "the project's sheets are over the limit of %d tiles", MAX_TILES);
    uint8_t *rgba = loader->failed ? NULL : bit8_allocate(loader, width, 4); /* One row. */
    sheet->tiles = rgba ? bit8_allocate(loader, count, sizeof *sheet->tiles) : NULL;
    if (!sheet->tiles)
        return;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (size_t row = 0; row < height * (size_t)passes; row++) {
        memset(rgba, 0, width * 4);
        png_read_row(png, rgba, NULL);
        cut_row(rgba, width, row % height, sheet);
    }
    for (size_t i = 0; i < count; i++) {
        sheet->tiles[i].group = sheet->group;
        sheet->tiles[i].number = (int32_t)i + 1;
    }
    sheet->count = count;
}

void bit8_read_sheet(bit8_loader *loader, const char *path, bit8_sheet *sheet) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        bit8_fail(loader, 0, "the file cannot be read");
        return;
    }
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, loader, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        bit8_fail(loader, 0, "out of memory");
    } else if (!setjmp(png_jmpbuf(png))) {
        png_init_io(png, file);
        decode(loader, png, info, sheet);
    }
    png_destroy_read_struct(&png, &info, NULL);
    (void)fclose(file);
}
