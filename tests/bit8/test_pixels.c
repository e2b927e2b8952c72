#include "fixture.h"

#define CAMERA(id, x, y) NODE(id, id, x, y) ON "type = 'Camera'\n"

DEFINE_TEST(ints_truncate_toward_zero_and_colours_are_checked) {
    assert_main_passes("clear(1) pix(1.9, -0.5, 7.9) pixel('2.5', '0', '8', 'extra') pix(3, 0, 0)"
                       "pix(-1, 0, 9) pix(64, 0, 9)"
                       "for _, bad in ipairs { 0/0, 2^63, 1/0, 'x', true, {} } do"
                       "  assert(fails(pix, bad, 0, 1)) end "
                       "assert(fails(pix, 0, 0) and fails(pix, 99, 99, 16) and fails(cls, -1))"
                       "assert(select('#', pix(-2^63, 0, 1)) == 0)");
    assert_pixels(0, 0, "178.1 11111 ");
    assert_main_passes("cls(5) cls(nil)");
    assert_pixels(63, 63, ". ");
}

DEFINE_TEST(rectangles_take_a_size) {
    assert_main_passes("rect(0, 0, 4, 3, 1) rectfill(5, 1, 2, 2, 2) rect(8, 0, 1, 1, 3)"
                       "rect(9, 1, 0, 2, 4) rect(9, 1, 2, -1, 4) rectfill(9, 1, -2, 2, 4)"
                       "rectfill(math.mininteger, 3, math.maxinteger, 1, 5)"
                       "rect(8, 3, math.maxinteger, math.maxinteger, 6)");
    assert_pixels(0, 0, "1111....3. 1..1.22... 1111.22... ........66 ........6. ");
}

DEFINE_TEST(circles_are_rows_of_exact_square_roots) {
    assert_main_passes("circ(0, 0, 8, 1) circfill(12, 2, 2, 2) circfill(12, 7, -1, 3)"
                       "circ(14, 7, 0, 4)");
    assert_pixels(0, 0,
                  "........1...2.. .......1...222. .......1..22222 .......1...222. "
                  "......1.....2.. ......1........ .....1......... ...1..........4 "
                  "1.............. ");
    assert_main_passes("circfill(2 - math.maxinteger, 1, math.maxinteger, 5)");
    assert_pixels(0, 0, "55.. 555. 55.. ");
}

DEFINE_TEST(lines_depend_on_direction_and_are_clipped_first) {
    assert_main_passes("line(0, 0, 2, 1, 1) line(6, 1, 4, 0, 2) line(8, 0, 8, 0, 3)");
    assert_pixels(0, 0, "1...22..3 .11...2.. ");
    assert_main_passes("line(-3, 0, 5, 2, 1) line(-9, 2, 2, -9, 2) line(-1, 0, -1, 9, 3)");
    assert_pixels(0, 0, "11.... ..11.. ....11 ");
    assert_main_passes("line(60, 61, 70, 66, 1)");
    assert_pixels(60, 61, "11.. ..11 .... ");
    assert_main_passes("local far = math.mininteger line(far, far, ~far, ~far, 7)");
    assert_pixels(0, 0, "7. .7 ");
    assert_pixels(62, 62, "7. .7 ");
}

DEFINE_TEST(sprites_skip_colour_0_and_are_clipped) {
    assert_main_passes("cls(1) spr(A1, -6, -7) sprite('A03', 3, 1) spr(A4, 62, 63)"
                       "assert(fails(spr, 'A5', 0, 0) and fails(spr, nil, 0, 0))");
    assert_pixels(0, 0, "88111 111c1 ");
    assert_pixels(61, 62, "111 199 ");
}

DEFINE_TEST(the_map_is_drawn_read_and_changed) {
    assert_main_passes("assert(mget(4.9, 0) == 'A2' and mget(0, 0) == nil and mget(5, 0) == nil)"
                       "mset(3, 1) mset(3, 0, 'A004') assert(mget(3, 0) == 'A4')"
                       "assert(fails(mset, 0, 0, 1) and fails(mset, 0, 0, 'B1'))"
                       "assert(fails(mset, -1, 0) and fails(mset, 0, 2, 'A1'))"
                       "cls(1) map()");
    assert_pixels(23, 7, "199999999bbbbbbbb1 811111111888888881 ");
}

DEFINE_TEST(the_lowest_enabled_camera_moves_only_sprites_and_the_map) {
    put("world.b8map", GRID NODES CAMERA("N10", 31, 32) CAMERA("N2", 63, 39));
    assert_main_passes("map() spr(A3, 33, 7) pix(3, 0, 7)");
    assert_pixels(0, 0, ".bc7 8888 ");
    assert_main_passes("node('N2').enabled = false spr(A3, 0, 0)"
                       "node('N10').enabled = false spr(A3, 0, 1)");
    assert_pixels(0, 0, ".c c. ");
    assert_main_passes("node('N2').x = math.mininteger map() spr(A3, math.maxinteger, 7)"
                       "spr(A3, math.mininteger, 7)");
    assert_pixels(31, 0, ".c. ");
    assert_main_passes("local camera = node('N2') camera.x, camera.y = -31, -23 map()");
    assert_pixels(62, 62, ".. .8 ");
}

DEFINE_TEST(the_screen_is_never_cleared_and_nothing_draws_itself) {
    put("main.b8", "x = 0\nfunc update() pix(x, 8, 7) x = x + 2 end");
    assert_plays(2);
    assert_pixels(0, 8, "7.7.. ");
}

static void put_animated_frog(void) {
    put("world.b8map", GRID NODES FROG "sprite = 'walker'\n");
    put("bit8.sprites.toml", "version = 1\nsprite.blank = {}\n"
                             "[sprite.walker.animation]\n"
                             "walk = { frames = ['A1', 'A2', 'A3'], fps = 20 }\n"
                             "die = { frames = ['A2', 'A4'], fps = 30, loop = false }\n"
                             "[sprite.idler.animation]\n"
                             "a = { frames = ['A1'], fps = 1 }\n"
                             "idle = { frames = ['A2', 'A1'], fps = 30 }\n"
                             "[sprite.posed]\npreview = 'A4'\n"
                             "animation.idle = { frames = ['A1'], fps = 1 }");
}

/* Column n shows the frog's tile after n + 1 ticks. */
static void assert_film(const char *script, const char *film) {
    char text[512];
    (void)snprintf(text, sizeof text,
                   "%s t = 0 function draw() self.x = t rectfill(t, 0, 9, 1, 0) self:spr()"
                   " t = t + 1 end",
                   script);
    assert_frog_passes(text, (int)strlen(film) - 1);
    assert_pixels(0, 0, film);
}

DEFINE_TEST(a_sprite_with_no_animation_shows_a_still) {
    put_animated_frog();
    assert_film("", "888 ");
    assert_film("self:sprite('idler')", "bbb ");
    assert_film("self:sprite('posed')", "999 ");
    assert_film("self:play('walk') self:sprite('blank')", "... ");
    assert_film("assert(fails(self.play, self, 'idle') and fails(self.sprite, self, 'Walker'))",
                "8 ");
}

DEFINE_TEST(animations_advance_after_update_unless_just_changed) {
    put_animated_frog();
    assert_film("function init() self:play('walk') end", "8bcc8bb ");
    assert_film("function update() self:sprite('walker') self:play('walk') end", "88bcc8b ");
    assert_film("function update() self:play('die') end", "b999 ");
    assert_film("function update() self:play(t < 3 and 'die' or 'walk') end", "b9988b ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ints_truncate_toward_zero_and_colours_are_checked),
        TEST(rectangles_take_a_size),
        TEST(circles_are_rows_of_exact_square_roots),
        TEST(lines_depend_on_direction_and_are_clipped_first),
        TEST(sprites_skip_colour_0_and_are_clipped),
        TEST(the_map_is_drawn_read_and_changed),
        TEST(the_lowest_enabled_camera_moves_only_sprites_and_the_map),
        TEST(the_screen_is_never_cleared_and_nothing_draws_itself),
        TEST(a_sprite_with_no_animation_shows_a_still),
        TEST(animations_advance_after_update_unless_just_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
