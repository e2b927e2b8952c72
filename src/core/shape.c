#include "shape.h"

#include "memory.h"

/* The header, both copies of the pixels and the tops are one block. */
typedef struct shape_block {
    cobble_shape shape;
    uint64_t words[];
} shape_block;

static uint64_t shape_block_size(const cobble_shape *shape) {
    return sizeof(shape_block) + (uint64_t)shape->size[0] + COBBLE_TOPS_AT_ONCE +
           sizeof(uint64_t) * ((uint64_t)shape->size[0] * shape->line_words[0] +
                               (uint64_t)shape->size[1] * shape->line_words[1]);
}

static void fill_shape(cobble_shape *shape, const uint8_t *mask) {
    int32_t width = shape->size[0], height = shape->size[1];
    cobble_rect bounds = {{width, height}, {0, 0}};
    shape->whole = true;
    for (int32_t y = 0; y < height; y++) {
        uint64_t *row = shape->lines[COBBLE_Y] + (size_t)y * shape->line_words[COBBLE_Y];
        for (int32_t x = 0; x < width; x++) {
            if (!*mask++) {
                shape->whole = false;
                continue;
            }
            uint64_t *column = shape->lines[COBBLE_X] + (size_t)x * shape->line_words[COBBLE_X];
            row[x >> 6] |= (uint64_t)1 << (x & 63);
            column[y >> 6] |= (uint64_t)1 << (y & 63);
            bounds = cobble_rect_around(bounds, cobble_rect_of(x, y, 1, 1));
        }
        for (size_t i = 0; i < shape->line_words[COBBLE_Y]; i++)
            shape->hash = cobble_mix(shape->hash, row[i]);
    }
    for (int32_t x = 0; x < width; x++) {
        int32_t top = cobble_shape_first(shape, COBBLE_X, x, 0, height);
        shape->tops[x] = (uint8_t)(top < cobble_min(height, UINT8_MAX) ? top : UINT8_MAX);
    }
    if (!cobble_rect_empty(bounds))
        shape->bounds = bounds;
}

cobble_shape *cobble_shape_create(cobble_world *world, int32_t width, int32_t height,
                                  const uint8_t *mask) {
    cobble_shape header = {.references = 1,
                           .size = {width, height},
                           .line_words = {((size_t)height + 63) / 64, ((size_t)width + 63) / 64}};
    uint64_t size = shape_block_size(&header);
    shape_block *block = size < SIZE_MAX / 2 ? cobble_allocate(world, (size_t)size) : NULL;
    if (!block)
        return NULL;
    header.lines[COBBLE_X] = block->words;
    header.lines[COBBLE_Y] = block->words + (size_t)width * header.line_words[COBBLE_X];
    header.tops =
        (uint8_t *)(header.lines[COBBLE_Y] + (size_t)height * header.line_words[COBBLE_Y]);
    block->shape = header;
    fill_shape(&block->shape, mask);
    return &block->shape;
}

void cobble_shape_release(cobble_world *world, cobble_shape *shape) {
    if (shape && --shape->references == 0)
        cobble_release(world, shape, (size_t)shape_block_size(shape));
}

void cobble_shape_unpack(const cobble_shape *shape, int32_t width, int32_t height, uint8_t *mask) {
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            *mask++ = !shape || cobble_shape_has(shape, x, y);
}

cobble_run cobble_shape_run(const cobble_shape *shape, int32_t y, int32_t x) {
    int32_t from = cobble_shape_first(shape, COBBLE_Y, y, x, shape->size[0]), to = from;
    while (to < shape->size[0] && cobble_shape_has(shape, to, y))
        to++;
    return (cobble_run){from, to};
}

bool cobble_shape_touches(const cobble_shape *shape, cobble_rect area) {
    area = cobble_rect_common(area, shape->bounds);
    if (cobble_rect_empty(area))
        return false;
    int axis = area.high[1] - area.low[1] < area.high[0] - area.low[0];
    int32_t from = area.low[!axis], to = area.high[!axis];
    for (int32_t at = area.low[axis]; at < area.high[axis]; at++)
        if (cobble_shape_first(shape, axis, at, from, to) < to)
            return true;
    return false;
}

/* How far x is from the nearest filled pixel of a row, or -1 if the row is empty. */
static int64_t distance_in_row(const cobble_shape *shape, int32_t y, int32_t x) {
    int32_t width = shape->size[0], middle = cobble_clamp(x, 0, width);
    int32_t right = cobble_shape_first(shape, COBBLE_Y, y, middle, width);
    int64_t nearest = right < width ? (int64_t)right - x : -1;
    const uint64_t *row = shape->lines[COBBLE_Y] + (size_t)y * shape->line_words[COBBLE_Y];
    for (int32_t last = middle - 1; last >= 0; last = (last & ~63) - 1) {
        uint64_t bits = row[last >> 6] << (63 - (last & 63));
        if (bits) {
            int64_t left = (int64_t)x - last + 63 - cobble_highest_bit(bits);
            return nearest >= 0 && nearest < left ? nearest : left;
        }
    }
    return nearest;
}

int64_t cobble_shape_distance_squared(const cobble_shape *shape, int32_t x, int32_t y,
                                      int64_t limit) {
    for (int32_t row = shape->bounds.low[1]; row < shape->bounds.high[1]; row++) {
        int64_t down = (int64_t)row - y;
        if (down * down >= limit)
            continue;
        int64_t across = distance_in_row(shape, row, x);
        if (across >= 0 && across * across + down * down < limit)
            limit = across * across + down * down;
    }
    return limit;
}
