/* The canvas's lettering. */
#include "canvas.h"

enum { COLUMNS = 5, ROWS = 8, FIRST = ' ', BOX = 127 };

/* From the space to the box that stands for anything else. Bit 5 * y + x is a pixel. */
static const uint64_t glyphs[] = {
    0x0000000000, 0x0100421084, 0x000000014a, 0x02bea57d40, 0x011f4717c4, 0x0672222273,
    0x0592d914a2, 0x0000000084, 0x0208421088, 0x0088421082, 0x00144f9140, 0x00084f9080,
    0x1108000000, 0x0000e00000, 0x0100000000, 0x0044222110, 0x03a31ac62e, 0x07c84214c4,
    0x07c226422e, 0x03e107420f, 0x02108fa529, 0x03e107843f, 0x03a317842e, 0x010844221f,
    0x03a317462e, 0x03a10f462e, 0x0100001000, 0x1108001000, 0x0010411100, 0x0001f07c00,
    0x0004441040, 0x010046422e, 0x0783daf62e, 0x04631fc62e, 0x03e317c62f, 0x078210843e,
    0x03e318c62f, 0x07c217843f, 0x004217843f, 0x07a31c843e, 0x04631fc631, 0x038842108e,
    0x03a3084210, 0x046293a631, 0x07c2108421, 0x046318d771, 0x04631cd671, 0x03a318c62e,
    0x004217c62f, 0x059318c62e, 0x046297c62f, 0x03e107043e, 0x010842109f, 0x03a318c631,
    0x0114a8c631, 0x047758c631, 0x0462a22a31, 0x0108422a31, 0x07c222221f, 0x038421084e,
    0x0410820841, 0x039084210e, 0x0000004544, 0xf800000000, 0x0000000082, 0x05b318f800,
    0x03e318bc21, 0x078210f800, 0x07a318fa10, 0x0783f8b800, 0x0084213c5c, 0x7c3d18f800,
    0x046318bc21, 0x0388421804, 0x3a10843008, 0x045274c421, 0x0608421086, 0x056b5abc00,
    0x046318bc00, 0x03a318b800, 0x0be318bc00, 0x87a318f800, 0x004211f400, 0x03e0e0f800,
    0x0704213c42, 0x07a318c400, 0x0114a8c400, 0x02ab5ac400, 0x0454454400, 0x7c3d18c400,
    0x07c4447c00, 0x0608411098, 0x2108421084, 0x00c8441083, 0x0000db0000, 0x07e318c7e0};

void canvas_text(canvas *canvas, cobble_point at, int size, const char *text,
                 canvas_colour colour) {
    for (; *text && at.x < canvas->width; text++) {
        unsigned char byte = (unsigned char)*text;
        if ((byte & 0xC0) == 0x80)
            continue; /* The rest of a UTF-8 character. */
        uint64_t glyph = glyphs[(byte < FIRST || byte > BOX ? BOX : byte) - FIRST];
        for (int i = 0; i < COLUMNS * ROWS; i++)
            if (glyph >> i & 1)
                canvas_fill(
                    canvas,
                    (cobble_box){at.x + i % COLUMNS * size, at.y + i / COLUMNS * size, size, size},
                    colour);
        at.x += CANVAS_GLYPH_WIDTH * size;
    }
}
