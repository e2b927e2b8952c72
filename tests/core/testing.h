/** cmocka, and the few short cuts that these tests share. */
#ifndef COBBLE_TEST_TESTING_H
#define COBBLE_TEST_TESTING_H

#include "cobble/cobble.h"
#include "dice.h"
#include "heap.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define OK(call) assert_int_equal(call, COBBLE_OK)

/** Tiles are 16 by 16, and tile 1 is whole. The heap may be NULL. */
static inline cobble_world *make_world(int32_t columns, int32_t rows, heap *memory) {
    cobble_world_def def = {columns, rows, .tile_width = 16, .tile_height = 16};
    if (memory)
        def.allocator = heap_allocator(memory);
    cobble_world *world;
    OK(cobble_world_create(&def, &world, NULL));
    OK(cobble_tile_define(world, 1, &(cobble_tile_def){0}));
    return world;
}

static inline void fill_cells(cobble_world *world, cobble_box cells, int32_t id) {
    for (int32_t i = 0; i < cells.width * cells.height; i++)
        OK(cobble_tile_set(world, cells.x + i % cells.width, cells.y + i / cells.width, id));
}

static inline cobble_body add_box(cobble_world *world, cobble_box box,
                                  cobble_body_settings settings) {
    cobble_body body;
    OK(cobble_body_add(
        world, &(cobble_body_def){box.x, box.y, box.width, box.height, .settings = settings},
        &body));
    return body;
}

#define BOX(x, y, width, height) ((cobble_box){x, y, width, height})
#define WITH(...) ((cobble_body_settings){__VA_ARGS__})
#define PLAIN WITH(0)
#define SOLID WITH(.layer = COBBLE_SOLID)

#define assert_at(world, body, want_x, want_y)                                                     \
    do {                                                                                           \
        cobble_point at_;                                                                          \
        OK(cobble_body_get_position(world, body, &at_));                                           \
        assert_int_equal(at_.x, want_x);                                                           \
        assert_int_equal(at_.y, want_y);                                                           \
    } while (0)

#endif
