#include "contenders/contenders.h"

#include <stdlib.h>
#include <string.h>

void bench_merge_cells(const bench_map *map, void (*add)(void *context, cobble_box box),
                       void *context) {
    size_t columns = (size_t)map->columns, count = columns * (size_t)map->rows;
    uint8_t *left = memcpy(bench_alloc(count, 1), map->cells, count);
    for (size_t i = 0; i < count; i++) {
        size_t width = 0, height = 0;
        while (i % columns + width < columns && left[i + width])
            width++;
        if (!width)
            continue;
        for (size_t row = i; row < count && !memchr(left + row, 0, width); row += columns, height++)
            memset(left + row, 0, width);
        add(context,
            (cobble_box){(int32_t)(i % columns) * map->tile, (int32_t)(i / columns) * map->tile,
                         (int32_t)width * map->tile, (int32_t)height * map->tile});
    }
    free(left);
}
