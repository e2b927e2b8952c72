/**
 * A small scene that is written once and played in its mirror images too, each at several
 * origins. Calls take and give the scene's own coordinates. Tiles are 16 by 16.
 */
#ifndef COBBLE_TEST_STAGE_H
#define COBBLE_TEST_STAGE_H

#include "twin.h"

/** Gravity rules out FLIP_Y, and X coming before Y often rules out TRANSPOSE. */
enum { FLIP_X = 1, FLIP_Y = 2, TRANSPOSE = 4, ANY_WAY = 7 };

typedef struct stage {
    twin *twin;
    unsigned image;
    cobble_point shift;
    unsigned next;
} stage;

/**
 * Builds the next image, or returns false after the last. The map has up to 16 rows of 16 cells,
 * split by `|`: `#` is solid, `/` and `\` are slopes, `v` is a ceiling that slopes up to the
 * right, `-` is one-way, `r` is a one-way `/`, and `.` is empty.
 */
bool stage_next(stage *self, unsigned symmetries, const char *map);

#define EACH_IMAGE(name, symmetries, map)                                                          \
    for (stage name = {0}; stage_next(&(name), symmetries, map);)

cobble_body stage_add(stage *self, cobble_box box, cobble_body_settings settings);
cobble_point stage_position(stage *self, cobble_body body);
cobble_move stage_move(stage *self, cobble_body body, double dx, double dy);
cobble_body_list stage_push(stage *self, cobble_body body, double dx, double dy);
cobble_move stage_shove(stage *self, cobble_body body, double dx, double dy);

/** The box is where the collider should then be. */
bool stage_resize(stage *self, cobble_body body, cobble_box box);
bool stage_ray_is_blocked(stage *self, cobble_point from, cobble_point to);

#define EXPECT_AT(self, body, want_x, want_y)                                                      \
    TWIN_EXPECT((self)->twin, stage_position(self, body).x == (want_x) &&                          \
                                  stage_position(self, body).y == (want_y))

#endif
