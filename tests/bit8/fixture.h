/* Each test runs inside a scratch folder that holds a small project, in "game". */
#ifndef BIT8_FIXTURE_H
#define BIT8_FIXTURE_H

#include "bit8/bit8.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

/*
 * The project has an empty main.b8, no nodes, and this map:   -- -- -- -- A2
 * A1 is solid and all colour 8, A2 is all 11, A3 is one       A1 A1 A1 A1 A1
 * pixel of 12 at its top left, and A4 is all 9.
 */
int set_up(void **state);
int tear_down(void **state);
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define DEFINE_TEST(name) static void name(void **state __attribute__((unused)))

#define GRID "version = 1\nwidth = 5\nheight = 2\n-- -- -- -- A2\nA1 A1 A1 A1 A1\n"
#define ASSETS "version = 1\n[[tilesheets]]\ngroup = 'A'\nfile = 'tiles.png'\n"
#define NODES "[node_state]\n"
#define NODE(id, name, x, y)                                                                       \
    "[[node_state.nodes]]\nid = '" id "'\nname = '" name "'\nx = " #x "\ny = " #y "\n"
#define ON "enabled = true\n"
#define SCRIPT(name) "script = '" name ".b8'\n"
#define COLLIDER(x, y, width, height)                                                              \
    "collider = { enabled = true, offset_x = " #x ", offset_y = " #y ", width = " #width           \
    ", height = " #height " }\n"
#define FROG NODE("N1", "Frog", 9, 0) ON SCRIPT("frog")

/* Files of the project. */
void put(const char *name, const char *text);
void put_bytes(const char *name, const void *bytes, size_t size);
void put_png(const char *name, int width, int height, const uint8_t *rgba);

/* The game that `start` made last. */
extern bit8_game *game;
extern cobble_error failure;

/* Starts the project afresh, and plays that many frames. */
bool start(int frames);
bool frame(bit8_buttons held, bit8_buttons pressed);

#define assert_plays(frames)                                                                       \
    do {                                                                                           \
        if (!start(frames))                                                                        \
            fail_msg("%s", failure.message);                                                       \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" is not in: %s", part, text);                                          \
    } while (0)

/* With that text in that file, the project fails within a frame, with that in its message. */
void assert_refused(const char *name, const char *text, const char *part);

/* Runs a script, in which fails(f, ...) says whether a call raises an error. */
void assert_main_passes(const char *script);
void assert_frog_passes(const char *script, int frames);

/* Rows of hex digits with "." for 0, each ended by a space, from that pixel of the screen. */
void assert_pixels(int x, int y, const char *rows);

/* Runs a shell command in which $COBBLE is the program, and gives its exit status. */
int shell(const char *command);
extern char output[1 << 16], messages[1 << 12];

/* A pixel of a PNG, as 0xRRGGBB, after checking the picture's width. */
uint32_t png_pixel(const char *path, uint32_t width, uint32_t x, uint32_t y);

#endif
