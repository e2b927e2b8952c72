/** Maps written in the tests themselves. In their text, ' stands for ". */
#ifndef COBBLE_TEST_FIXTURE_H
#define COBBLE_TEST_FIXTURE_H

#include "cobble/cobble.h"
#include "cobble/import.h"
#include "dice.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define STRINGS(...)                                                                               \
    { (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})) }
#define MAP_TEST(name) cmocka_unit_test_teardown(name, fixture_reset)

/** Apply to each load, until the test ends. */
extern cobble_import_options options;

/** Frees all that the functions below returned, and clears the files and the options. */
int fixture_reset(void **state);

const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *repeated(const char *part, size_t times);

/** "", "zlib", "gzip" or "zstd", and then base64. */
const char *packed(const void *bytes, size_t size, const char *compression);

void add_file(const char *path, const char *contents);

/** In these three, cells are 4 by 4 pixels. */
const char *tmx(int columns, int rows, const char *tiles, const char *layers);
const char *csv_layer(const char *name, int columns, int rows, const char *cells);
/** With that one IntGrid layer, one cell high, and those definitions of its values. */
const char *ldtk(const char *layer, const char *values, int columns, const char *cells);

/** These make their text the file maps/map. */
cobble_level *load(const char *contents);
const cobble_map *read_map(const char *contents);
cobble_status try_load(const char *contents, cobble_error *error);
void assert_refused(const char *contents, cobble_status status, const char *cause);
void assert_contains(const char *whole, const char *part);

/** # is solid, . is empty, ^ v < > are one-way faces, and other layers show their initial. */
char pixel_at(const cobble_level *level, int32_t x, int32_t y);
/** Rows of those, with spaces between them: one for each pixel, or for each cell's last pixel. */
const char *pixels_of(const cobble_level *level);
const char *cells_of(const cobble_level *level);

void assert_box(const cobble_object *object, double x, double y, double width, double height);
/** Such as: hp=3 name='Bat' angry=true. */
const char *properties_of(cobble_properties properties);

#endif
