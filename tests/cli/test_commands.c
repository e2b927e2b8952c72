/* info, mask, view and bake, and what all commands share. */
#include "shell.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#define IN_SCRATCH(name) cmocka_unit_test_setup_teardown(name, shell_begin, shell_end)

static void help_and_version(void **state) {
    (void)state;
    assert_contains(shell(0, "cobble --version"), "cobble 0.");
    assert_string_equal(shell(0, "for c in info mask view simulate play run bake; do cobble --help "
                                 "| grep -q \"^  cobble $c \" &&"
                                 "cobble $c --help | grep -q \"^  cobble $c \" || echo $c; done"),
                        "");
    assert_contains(shell(0, "cobble help mask"), "--solid LAYER");
}

static void bad_usage_exits_2(void **state) {
    (void)state;
    shell_refuses(2, "cobble", "Usage:");
    shell_refuses(2, "cobble veiw cave.tmx", "no command \"veiw\"");
    shell_refuses(2, "cobble info", "needs the path");
    shell_refuses(2, "cobble info cave.tmx rooms.ldtk", "takes one path");
    shell_refuses(2, "cobble info cave.tmx --jsno", "no option --jsno");
    shell_refuses(2, "cobble info cave.tmx -x", "no option -x");
    shell_refuses(2, "cobble mask cave.tmx", "needs --output");
    shell_refuses(2, "cobble mask cave.tmx -o", "-o needs a value");
}

static void bad_input_exits_1(void **state) {
    (void)state;
    shell_refuses(1, "cobble info gone.tmx", "gone.tmx: No such file");
    shell_refuses(1, "head -c 500 cave.tmx > cut.tmx; cobble info cut.tmx",
                  "cut.tmx:16: bad XML: the file is cut off");
    shell_refuses(1, "cobble mask cave.tmx --solid Wals -o a.pbm",
                  "\"Walls\", \"Water\", \"Things\"");
    shell_refuses(1, "cobble info cave.tmx --rule Walls", "the rule \"Walls\" should");
    shell_refuses(1, "cobble mask cave.tmx -o gone/a.pbm", "gone/a.pbm: cannot write it");
    shell_refuses(1, "cobble info cave.tmx > /dev/full", "standard output");
    shell_refuses(0, "cobble mask cave.tmx --rule class:Icy=ice -o a.pbm",
                  "\"class:Icy=ice\" matches nothing");
}

static void info_says_what_and_why(void **state) {
    (void)state;
    const char *text = shell(0, "cobble info cave.tmx");
    assert_contains(text, "\"Walls\" (tiles): 9 cells\n    one-way   1 cell: class \"OneWay\"\n    "
                          "solid     8 cells: layer name \"Walls\"");
    assert_contains(text, "Player \"Zo\xC3\xAB \"Z\"\" at 1.5, 5, size 2 x 3");
    shell(
        0,
        "sed 's/Walls/A/; s/OneWay/B/; /<objectgroup>/,/<\\/objectgroup>/d' cave.tmx > plain.tmx");
    assert_contains(shell(0, "cobble info plain.tmx"), "No collision chosen");
    shell_refuses(1, "cobble view plain.tmx -o a.png", "--solid LAYER");
}

static void users_text_stays_text(void **state) {
    (void)state;
    assert_contains(shell(0, "cobble info rooms.ldtk"), "Levels: Hall, Yard?\n");
    assert_contains(shell(0, "cobble info rooms.ldtk --level yard"), "In the level Yard?:\n");
    json_t *info = shell_json("cobble info rooms.ldtk --json");
    const char *says;
    assert_int_equal(json_unpack(info, "{s[{s{ss}}]}", "objects", "properties", "says", &says), 0);
    assert_string_equal(says, "\x1b[31m\"hi\"");
    json_decref(info);
    assert_contains(shell(0, "cobble info cave.tmx --json"), "\"name\": \"Zo\xC3\xAB \\\"Z\\\"\"");
}

static void mask_holds_solid_and_one_way_pixels(void **state) {
    (void)state;
    assert_string_equal(shell(0, "cobble mask cave.tmx -o - | od -An -v -tx1 | tr -d ' \\n'"),
                        "50340a32342031320a"
                        "0f00000f00000f00000f0000"
                        "00001f00003f00007f0000ff"
                        "ffffffffffffffffffffffff");
    assert_string_equal(
        shell(0, "cobble mask rooms.ldtk --neighbours -o - | tail -c 3 | od -An -tx1"),
        " ff ff f0\n");
}

static void a_baked_level_serves_every_command(void **state) {
    (void)state;
    shell(0, "cobble bake cave.tmx -o 'é a.COBBLE' && for c in mask view bake; do cobble $c "
             "cave.tmx -o a && cobble $c 'é a.COBBLE' -o b && cmp a b || exit; done");
    assert_contains(shell(0, "cobble info 'é a.COBBLE'"), "\"water\" (tiles): 2 cells");
    shell_refuses(1, "cobble info 'é a.COBBLE' --solid Walls", "when baking it");
    shell_refuses(1, "head -c 99 b > c; cobble info c", "c: the baked level is cut off");
}

static void files_are_replaced_whole_or_not_at_all(void **state) {
    (void)state;
    shell(0, "echo old > out && chmod 640 out && ln -s out link");
    shell_refuses(1, "cobble bake gone.tmx -o out", "gone.tmx");
    shell_refuses(1, "(trap '' XFSZ; ulimit -f 1; cobble view cave.tmx -o out)",
                  "out: cannot write it");
    shell_refuses(2, "cobble bake cave.tmx -o ./cave.tmx", "is part of the map");
    assert_string_equal(shell(0, "cat out; ls -A"), "old\ncave.tmx\nlink\nout\nrooms.ldtk\n");
    assert_string_equal(
        shell(0, "cobble mask cave.tmx -o link && test -L link && stat -c %a out && head -n 1 out"),
        "640\nP4\n");
}

static void view_tells_kinds_apart(void **state) {
    (void)state;
    enum { MARGIN = 12, SCALE = 1600 / 24 };
    shell(0, "cobble view cave.tmx -o a.png");
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "a.png"));
    image.format = PNG_FORMAT_RGBA;
    uint32_t *pixels = malloc((size_t)image.width * image.height * sizeof *pixels);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    /* Solid, one-way, a slope, water and nothing. */
    const size_t places[][2] = {{9, 9}, {5, 1}, {19, 7}, {13, 5}, {9, 5}};
    uint32_t colours[5];
    for (size_t i = 0; i < 5; i++) {
        colours[i] = pixels[(MARGIN + places[i][1] * SCALE + 9) * image.width + MARGIN +
                            places[i][0] * SCALE + 9];
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(colours[i], colours[k]);
        size_t in_legend = 0;
        for (size_t k = (size_t)(MARGIN + 12 * SCALE) * image.width;
             k < (size_t)image.width * image.height; k++)
            in_legend += pixels[k] == colours[i];
        assert_int_equal(in_legend > 0, i < 4);
    }
    free(pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(help_and_version),
        IN_SCRATCH(bad_usage_exits_2),
        IN_SCRATCH(bad_input_exits_1),
        IN_SCRATCH(info_says_what_and_why),
        IN_SCRATCH(users_text_stays_text),
        IN_SCRATCH(mask_holds_solid_and_one_way_pixels),
        IN_SCRATCH(a_baked_level_serves_every_command),
        IN_SCRATCH(files_are_replaced_whole_or_not_at_all),
        IN_SCRATCH(view_tells_kinds_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
