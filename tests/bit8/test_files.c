/* A project's files: what is accepted, and what is said about the rest. */
#include "fixture.h"

#include <png.h>
#include <stdlib.h>

#define ASSETS_FILE "bit8.assets.toml"
#define SPRITES_FILE "bit8.sprites.toml"
#define MAP_FILE "world.b8map"

DEFINE_TEST(the_entry_script_is_main_b8_or_else_main_lua) {
    put("main.lua", "func draw() cls(3) end");
    put("main.b8", "cls(2)");
    assert_plays(1);
    assert_pixels(0, 0, "2 ");
    assert_int_equal(remove("game/main.b8"), 0);
    assert_plays(1);
    assert_pixels(0, 0, "3 ");
    assert_int_equal(remove("game/main.lua"), 0);
    assert_false(start(0));
    assert_contains(failure.message, "game: not a BIT8 project");
}

DEFINE_TEST(only_the_entry_script_is_needed) {
    assert_int_equal(shell("cd game && rm *.toml *.png *.b8map"), 0);
    assert_main_passes("assert(fails(map) and fails(mget, 0, 0) and fails(mset, 0, 0))"
                       "assert(fails(spr, 0, 0, 0) and fails(spr, 'A1', 0, 0) and not node('x'))");
}

DEFINE_TEST(the_numeric_sheet_needs_no_entry_but_must_be_sound) {
    assert_int_equal(shell("cp game/tiles.png 'game/tilesheet (A).png'"), 0);
    assert_main_passes("spr(1, 0, 0) spr(3.0, 1, 0) spr('+2', 2, 0) spr('-0', 3, 0)"
                       "for _, id in ipairs { 4, -1, 0.5, '-1', '1.0', '', true } do"
                       "  assert(fails(spr, id, 0, 0)) end");
    assert_pixels(0, 0, "b9c8 ");
    assert_refused("tilesheet.png", "a note", "game/tilesheet.png: not a readable PNG");
}

DEFINE_TEST(pixels_take_the_nearest_colour_but_never_black) {
    const uint8_t rgba[64][4] = {{0, 0, 0, 255},    {255, 255, 255, 255}, {70, 130, 215, 255},
                                 {62, 65, 81, 255}, {255, 0, 77, 127},    {255, 0, 77, 128}};
    put_png("tilesheet.png", 8, 8, rgba[0]);
    assert_main_passes("cls(3) spr(0, 0, 0)");
    assert_pixels(0, 0, "17c138 ");
    put_png("tilesheet.png", 4, 8, rgba[0]);
    assert_refused("main.b8", "", "4 by 8 pixels");
}

DEFINE_TEST(an_interlaced_sheet_gives_the_same_pixels) {
    uint8_t pixels[8][8][3], *rows[8];
    for (int i = 0; i < 8 * 8 * 3; i++)
        pixels[i / 24][i / 3 % 8][i % 3] = (uint8_t)(i * i * 7);
    for (int y = 0; y < 8; y++)
        rows[y] = pixels[y][0];
    bit8_screen screens[2];
    for (int interlace = PNG_INTERLACE_NONE; interlace <= PNG_INTERLACE_ADAM7; interlace++) {
        FILE *file = fopen("game/tilesheet.png", "wb");
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
        png_infop info = png_create_info_struct(png);
        png_init_io(png, file);
        png_set_IHDR(png, info, 8, 8, 8, PNG_COLOR_TYPE_RGB, interlace, 0, 0);
        png_set_rows(png, info, rows);
        png_write_png(png, info, 0, NULL);
        png_destroy_write_struct(&png, &info);
        assert_int_equal(fclose(file), 0);
        assert_main_passes("spr(0, 0, 0)");
        screens[interlace] = *bit8_game_screen(game);
    }
    assert_int_not_equal(screens[0].pixels[7][7], 0);
    assert_memory_equal(&screens[0], &screens[1], sizeof *screens);
}

DEFINE_TEST(keys_may_go_back_to_any_earlier_table) {
    put(SPRITES_FILE, "version = 1\n[sprite.a.animation]\n"
                      "p.fps = 1\nq.fps = 2\nr.fps = 3\ns.fps = 4\nt.fps = 5\n"
                      "r.frames = ['A1']\np.frames = ['A1']\nt.frames = ['A1']\n"
                      "s.frames = ['A1']\nq.frames = ['A1']\n"
                      "[sprite.b.animation]\n[sprite.c.animation]\n[sprite.a]\n[sprite.c]\n");
    assert_plays(1);
    assert_refused(SPRITES_FILE, "[a.x]\n[b.x]\n[c.x]\n[a]\n[c]\n[b]\n[a]", ":7: ");
}

DEFINE_TEST(bad_assets_are_explained) {
    static const char *const cases[][2] = {
        {"", "needs the key \"version\""},
        {"version = 2", "assets.toml:1: version is 2"},
        {"version = 1\n\n= 3", "assets.toml:3: "},
        {ASSETS "solid = [0]", ":5: solid has 0, but the sheet's cells are 1 to 4"},
        {ASSETS "solid = [5]", "solid has 5"},
        {ASSETS "solid = [2, 2]", "2 twice"},
        {ASSETS "solid = ['A1']", "solid: expected an integer, not a string"},
        {ASSETS "[[tilesheets]]\ngroup = 'B'\nfile = 'tiles.png'", "two sheets have the file"},
        {ASSETS "[[tilesheets]]\ngroup = 'A'\nfile = 'tiles.png'", "two sheets have the group"},
        {"retired_groups = ['A']\n" ASSETS, "retired group \"A\""},
        {"retired_groups = ['C', 'C']\n" ASSETS, "\"C\" twice"},
        {ASSETS "[[tilesheets]]\ngroup = 'b'\nfile = 'tiles.png'", "letters from A to Z"},
        {ASSETS "[[tilesheets]]\ngroup = 'B'\nfile = './tiles.png'", "may not start with ./"},
        {ASSETS "[[tilesheets]]\ngroup = 'B'\nfile = '../game/tiles.png'", "go through .."},
        {ASSETS "[[tilesheets]]\ngroup = 'B'\nfile = '/tiles.png'", "outside the project"},
        {ASSETS "[[tilesheets]]\ngroup = 'B'\nfile = 'main.b8'", "must end in .png"},
        {ASSETS "[[tilesheets]]\ngroup = 'B'\nfile = 'lost.png'", ":7: the file \"lost.png\" does"},
        {"version = é", "assets.toml:1: "},
        {"version = 1 я", "assets.toml:1: "},
        {"[\n]", "assets.toml:1: "},
        {"a = [}", "assets.toml:1: "},
        {"\xFF\xFEv", "UTF-16"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(ASSETS_FILE, cases[i][0], cases[i][1]);
    put("real.toml", ASSETS);
    assert_int_equal(shell("ln -sf real.toml game/" ASSETS_FILE), 0);
    assert_refused("main.b8", "", "symbolic link");
}

DEFINE_TEST(a_stray_solid_is_reported_and_other_keys_are_ignored) {
    static const char *const keys[] = {"Solid", "solids", "soild", "sold", "solit", "solid_tiles"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        char text[256];
        (void)snprintf(text, sizeof text, ASSETS "%s = [1]", keys[i]);
        assert_refused(ASSETS_FILE, text, "looks like a misspelling");
    }
    assert_refused(ASSETS_FILE, "solid = [1]\n" ASSETS, ":1: \"solid\" is misplaced");
    assert_refused(ASSETS_FILE, ASSETS "[collision]\nsolid = [1]", ":6: \"solid\" is misplaced");
    assert_refused(ASSETS_FILE, ASSETS "[tilesheets.more]\nsolid = [1]", "is misplaced");
    put(ASSETS_FILE, "author = 'me'\n" ASSETS "valid = [1]\nsolid_note = 'soon'\ns = 1\n'' = 2");
    assert_plays(1);
}

DEFINE_TEST(toml_is_version_1_1) {
    put(ASSETS_FILE, "version = 1\nsaved = 12:30\nescape = \"\\e\"\ntilesheets = [{\n"
                     "  group = \"\\x41\", # over several lines\n  file = 'tiles.png',\n}]");
    assert_main_passes("assert(mget(4, 0) == 'A2')");
}

DEFINE_TEST(bad_maps_are_explained) {
    static const char *const cases[][2] = {
        {"", "needs a line such as \"version = 1\""},
        {"version = 1\nwidth = 1\nA1", ":3: the header needs a line such as \"height"},
        {"width = 1\nwidth = 1", ":2: width is given twice"},
        {"# pond\rversion = 1\r", "CR alone"},
        {"width = 257", "from 1 to 256"},
        {"width = +1", "from 1 to 256"},
        {"version = 2", "version must be"},
        {"depth = 1", "unknown key \"depth\""},
        {"version=1\nwidth=2\nheight=1\n\nA1", ":5: the row has 1 cells, but width is 2"},
        {"version=1\nwidth=1\nheight=1\nA1 A1", "the row has 2 cells"},
        {"version=1\nwidth=1\nheight=2\nA1\n" NODES, "the grid has 1 rows, but height is 2"},
        {"version=1\nwidth=1\nheight=1\nA5", ":4: \"A5\" is not an asset id"},
        {"version=1\nwidth=1\nheight=1\nA0", "\"A0\" is not"},
        {"version=1\nwidth=1\nheight=1\nAA1", "\"AA1\" is not"},
        {GRID "A1 A1 A1 A1 A1", ":6: expected [node_state]"},
        {GRID FROG, "expected [node_state]"},
        {GRID NODES "[other]", ":7: unknown key \"other\""},
        {GRID NODES "next_id = 1\n" FROG, "next_id must be"},
        {GRID NODES FROG "speed = 1", ":14: unknown key \"speed\""},
        {GRID NODES FROG "type = 'camera'", "must be Node or Camera"},
        {GRID NODES FROG "sprite = 'frog'", "no sprite \"frog\""},
        {GRID NODES FROG COLLIDER(0, 0, 0, 1), "width is 0, but must be at least 1"},
        {GRID NODES FROG "collider = { width = 1 }", "collider needs the key \"enabled\""},
        {GRID NODES FROG NODE("N1", "Toad", 0, 0) ON, "two nodes have the id \"N1\""},
        {GRID NODES FROG NODE("N2", "Frog", 0, 0) ON, "two nodes have the name \"Frog\""},
        {GRID NODES NODE("N0", "Toad", 0, 0) ON, "the id \"N0\""},
        {GRID NODES NODE("N18446744073709551615", "Toad", 0, 0) ON, "must be N and a number"},
        {GRID NODES NODE("N1", " ", 0, 0) ON, "blank"},
        {GRID NODES NODE("N1", "Toad", 0.5, 0) ON, "x: expected an integer"},
        {GRID NODES NODE("N1", "Toad", 0, 0), "needs the key \"enabled\""},
        {GRID NODES NODE("N1", "Toad", 0, 0) ON SCRIPT("toad"), "\"toad.b8\" does not exist"},
        {GRID NODES NODE("N1", "Toad", 0, 0) ON SCRIPT("../toad"), "outside the project"}};
    put("frog.b8", "");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(MAP_FILE, cases[i][0], cases[i][1]);
}

DEFINE_TEST(bad_sprites_are_explained) {
    static const char *const cases[][2] = {
        {"[sprite.a]", "needs the key \"version\""},
        {"version = 1\n[sprite.' ']", "blank"},
        {"version = 1\n[sprites.a]", "unknown key \"sprites\""},
        {"version = 1\n[sprite.a]\npreview = 'B1'", "sprites.toml:3: \"B1\" is not an asset id"},
        {"version = 1\nsprite.a.animation.b = { frames = [], fps = 1 }", "at least one frame"},
        {"version = 1\nsprite.a.animation.b = { frames = ['A1'], fps = 31 }", "at most 30"},
        {"version = 1\nsprite.a.animation.b = { frames = ['A1'] }", "b needs the key \"fps\""},
        {"version = 1\nsprite.a.animation.b = { speed = 1 }", "unknown key \"speed\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(SPRITES_FILE, cases[i][0], cases[i][1]);
}

DEFINE_TEST(files_load_as_people_save_them) {
    assert_int_equal(shell("cd game && mkdir 'Mon décor' && mv tiles.png 'Mon décor/Tuiles é.PNG'"
                           "&& rm main.b8 world.b8map"),
                     0);
    put(ASSETS_FILE, "\xEF\xBB\xBFversion = 1\r\n[[tilesheets]]\r\ngroup = 'A'\r\n"
                     "file = 'Mon décor\\tuiles é.png'\r\nsolid = [1]\r\n");
    put("WORLD.B8MAP", "\xEF\xBB\xBF# the pond\r\nheight=1 # rows\r\n\r\n  width  =  2\r\n"
                       "version = 1\r\n\t--\tA01 \r\n# nodes\r\n[node_state] # at last\r\n"
                       "nodes = [{ id = 'N1', name = 'Élan', x = 0, y = 0, enabled = true,\r\n"
                       "visual = [1.5], script = 'Mon décor\\élan.b8', " COLLIDER(0, 0, 8, 8) "}]");
    put("Mon décor/élan.B8",
        "\xEF\xBB\xBF"
        "func update()\r\n  assert(self:collide(1, 0) and #[[a\r\nb]] == 3)\r\n"
        "  spr(A2, 0, 0)\r\nend\r\n");
    put("Main.B8", "\xEF\xBB\xBF"
                   "assert(mget(1, 0) == 'A1' and node('Élan'))\r\n");
    assert_plays(1);
    assert_pixels(0, 0, "b ");
    put("MAIN.B8", "");
    assert_false(start(0));
    assert_contains(failure.message, "differ only in letter case");
}

DEFINE_TEST(input_past_a_limit_is_refused) {
    enum { SIZE = 9 << 20 };
    char *text = calloc(SIZE + 1, 1);
    for (int i = 0; i < 1000000; i++)
        text[i] = "a."[i % 2];
    assert_refused(SPRITES_FILE, text, "limit of 1000 dots");
    memcpy(text + 199, "=1", 3);
    assert_refused(SPRITES_FILE, text, "nest past the limit");
    memset(text + 200, '[', 1000000);
    assert_refused(SPRITES_FILE, text, "nested");
    memset(text, ' ', SIZE);
    assert_refused(SPRITES_FILE, text, "limit of 8 MiB");
    free(text);
    put_bytes(SPRITES_FILE, "version = 1\n\0[x]", 16);
    assert_refused("main.b8", "", "NUL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_entry_script_is_main_b8_or_else_main_lua),
        TEST(only_the_entry_script_is_needed),
        TEST(the_numeric_sheet_needs_no_entry_but_must_be_sound),
        TEST(pixels_take_the_nearest_colour_but_never_black),
        TEST(an_interlaced_sheet_gives_the_same_pixels),
        TEST(keys_may_go_back_to_any_earlier_table),
        TEST(bad_assets_are_explained),
        TEST(a_stray_solid_is_reported_and_other_keys_are_ignored),
        TEST(toml_is_version_1_1),
        TEST(bad_maps_are_explained),
        TEST(bad_sprites_are_explained),
        TEST(files_load_as_people_save_them),
        TEST(input_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
