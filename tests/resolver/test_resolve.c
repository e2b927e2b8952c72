/* The resolver through C. tests/lua has the recorded results of Tile Collider. */
#include "cobble/resolver.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 4, MOST_ASKED = 16 };

static const double rising[SIDE] = {1, 2, 3, 4}, peak[SIDE] = {0, 1, 4, 0};

/* '#' is whole, 'o' is refused, '/' and '^' have heights, and '?' has too few. */
typedef struct scene {
    const char *rows[4];
    cobble_resolver_tile tile;
    char asked[MOST_ASKED + 1];
} scene;

static const cobble_resolver_tile *get_tile(void *context, int32_t column, int32_t row) {
    scene *s = context;
    if (row < 0 || row > 3 || !s->rows[row] || column < 0 ||
        column >= (int32_t)strlen(s->rows[row]) || s->rows[row][column] == '.')
        return NULL;
    char id = s->rows[row][column];
    cobble_heightmap heights = {id == '^' ? peak : rising, 0};
    if (strchr("/^?", id))
        heights.count = id == '?' ? SIDE - 1 : SIDE;
    s->tile = (cobble_resolver_tile){id, heights, heights};
    return &s->tile;
}

static bool collides(void *context, cobble_side side, const cobble_resolver_tile *tile,
                     int32_t column, int32_t row) {
    scene *s = context;
    assert_true(side != COBBLE_NO_SIDE);
    assert_int_equal(tile->id, s->rows[row][column]);
    s->asked[strlen(s->asked) % MOST_ASKED] = (char)tile->id;
    return tile->id != 'o';
}

static void expect(scene s, cobble_side side, cobble_resolver_box box, double position,
                   const char *asked) {
    cobble_resolver resolver = {SIDE, SIDE, get_tile, collides, NULL, &s};
    double found;
    assert_int_equal(cobble_resolve(&resolver, side, &box, &found, NULL), COBBLE_OK);
    assert_true(found == position);
    assert_string_equal(s.asked, asked);
}

static void pushes_out_of_a_whole_tile_on_each_side(void **state) {
    (void)state;
    scene s = {.rows = {"...", ".#.", "..."}};
    cobble_resolver_box box = {4.5, 5.25, 2, 1.5};
    expect(s, COBBLE_RIGHT, box, 2, "#");
    expect(s, COBBLE_LEFT, box, 8, "#");
    expect(s, COBBLE_BOTTOM, box, 2.5, "#");
    expect(s, COBBLE_TOP, box, 8, "#");
    expect(s, COBBLE_RIGHT, (cobble_resolver_box){2, 4, 2, 4}, 2, "");
}

static void stops_after_the_first_line_that_moves_it(void **state) {
    (void)state;
    scene s = {.rows = {"o#/", "o/#"}};
    expect(s, COBBLE_RIGHT, (cobble_resolver_box){1, 0, 10, 6}, -6, "oo#/");
    expect(s, COBBLE_LEFT, (cobble_resolver_box){1, 0, 10, 6}, 12, "/#");
}

static void asks_about_a_slope_only_if_it_would_move_the_box(void **state) {
    (void)state;
    scene s = {.rows = {"/"}};
    expect(s, COBBLE_BOTTOM, (cobble_resolver_box){0, 0, 2, 2}, 0, "");
    expect(s, COBBLE_BOTTOM, (cobble_resolver_box){0.5, 0, 2, 2}, -1, "/");
}

static void rests_on_a_peak_and_on_a_height_of_zero(void **state) {
    (void)state;
    scene s = {.rows = {"^"}};
    expect(s, COBBLE_BOTTOM, (cobble_resolver_box){0, 0, 4, 2}, -2, "^");
    expect(s, COBBLE_BOTTOM, (cobble_resolver_box){0, 3, 1, 2}, 2, "^");
}

static void a_point_on_a_pixel_boundary_spans_both_sides(void **state) {
    (void)state;
    scene s = {.rows = {"^"}};
    expect(s, COBBLE_BOTTOM, (cobble_resolver_box){2, 3.5, 0, 0}, 0, "^");
    expect(s, COBBLE_BOTTOM, (cobble_resolver_box){3, 3.5, 0, 0}, 0, "^");
    expect(s, COBBLE_BOTTOM, (cobble_resolver_box){1.5, 3.5, 0, 0}, 3, "^");
}

static void refuse(double tile, cobble_side side, cobble_resolver_box box, cobble_status status,
                   const char *cause) {
    scene s = {.rows = {"?"}};
    cobble_resolver resolver = {tile, tile, get_tile, NULL, NULL, &s};
    cobble_error error;
    double position = 7;
    assert_int_equal(cobble_resolve(&resolver, side, &box, &position, &error), status);
    assert_non_null(strstr(error.message, cause));
    assert_true(position == 7);
    assert_int_equal(cobble_resolve(&resolver, side, &box, &position, NULL), status);
}

static void refuses_bad_input_by_name(void **state) {
    (void)state;
    cobble_resolver_box box = {0, 0, 1, 1};
    refuse(0, COBBLE_LEFT, box, COBBLE_BAD_ARGUMENT, "tile size");
    refuse(NAN, COBBLE_LEFT, box, COBBLE_BAD_ARGUMENT, "tile size");
    refuse(SIDE, COBBLE_NO_SIDE, box, COBBLE_BAD_ARGUMENT, "not a side");
    refuse(SIDE, COBBLE_TOP, box, COBBLE_BAD_ARGUMENT, "vertical heightmap at (0, 0) is too short");
    refuse(SIDE, COBBLE_TOP, (cobble_resolver_box){0, NAN, 1, 1}, COBBLE_BAD_ARGUMENT, "y is NaN");
    refuse(SIDE, COBBLE_TOP, (cobble_resolver_box){0, 0, 1e6, 1e6}, COBBLE_LIMIT, "too large");
    refuse(SIDE, COBBLE_TOP, (cobble_resolver_box){-INFINITY, 0, 1, 1}, COBBLE_LIMIT, "too far");
    assert_int_equal(cobble_resolve(NULL, COBBLE_TOP, &box, &box.x, NULL), COBBLE_BAD_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushes_out_of_a_whole_tile_on_each_side),
        cmocka_unit_test(stops_after_the_first_line_that_moves_it),
        cmocka_unit_test(asks_about_a_slope_only_if_it_would_move_the_box),
        cmocka_unit_test(rests_on_a_peak_and_on_a_height_of_zero),
        cmocka_unit_test(a_point_on_a_pixel_boundary_spans_both_sides),
        cmocka_unit_test(refuses_bad_input_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
