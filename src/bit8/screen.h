/* The console's screen. Pixels that fall outside it are dropped. */
#ifndef BIT8_SCREEN_H
#define BIT8_SCREEN_H

#include "project.h"

enum { BIT8_SCREEN_SIDE = 64, BIT8_COLOURS = 16 };

/* BIT8's coordinates take all 64 bits, so their sums and products need more. */
__extension__ typedef __int128 bit8_wide;

typedef struct bit8_screen {
    uint8_t pixels[BIT8_SCREEN_SIDE][BIT8_SCREEN_SIDE];
} bit8_screen;

extern const uint32_t bit8_palette[BIT8_COLOURS]; /* 0xRRGGBB */

static inline int32_t bit8_clamp(bit8_wide value, int32_t least, int32_t most) {
    if (value < least)
        return least;
    return value > most ? most : (int32_t)value;
}

void bit8_fill(bit8_screen *screen, bit8_wide x, bit8_wide y, bit8_wide width, bit8_wide height,
               uint8_t colour);
void bit8_outline(bit8_screen *screen, bit8_wide x, bit8_wide y, bit8_wide width, bit8_wide height,
                  uint8_t colour);
void bit8_circle(bit8_screen *screen, int64_t x, int64_t y, int64_t radius, bool filled,
                 uint8_t colour);
void bit8_line(bit8_screen *screen, int64_t x0, int64_t y0, int64_t x1, int64_t y1, uint8_t colour);
void bit8_draw_tile(bit8_screen *screen, const bit8_tile *tile, bit8_wide x, bit8_wide y);
/* The map's top-left corner goes at x, y. */
void bit8_draw_map(bit8_screen *screen, const bit8_project *project, bit8_wide x, bit8_wide y);

#endif
