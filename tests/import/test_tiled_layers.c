/* Tiled: cells, encodings, flips, tilesets and offsets. */
#include "fixture.h"

/* An L: no flip or turn of it is like another. */
#define HOOK                                                                                       \
    "<objectgroup><object width='1' height='3'/><object width='2' height='1'/></objectgroup>"
#define HOOK_TILE "<tile id='0'>" HOOK "</tile>"
#define HEAD "<map width='2' height='2' tilewidth='4' tileheight='4'>"
#define JSON_HEAD "'width':3,'height':1,'tilewidth':4,'tileheight':4"

static const char *hook_with(uint32_t flags) {
    return pixels_of(load(tmx(1, 1, HOOK_TILE, csv_layer("A", 1, 1, text("%u", flags | 1)))));
}

static void flips_apply_diagonal_first(void **state) {
    (void)state;
    assert_string_equal(hook_with(0), "##.. #... #... ....");
    assert_string_equal(hook_with(0x80000000), "..## ...# ...# ....");
    assert_string_equal(hook_with(0x40000000), ".... #... #... ##..");
    assert_string_equal(hook_with(0xC0000000), ".... ...# ...# ..##");
    assert_string_equal(hook_with(0x20000000), "###. #... .... ....");
    assert_string_equal(hook_with(0xA0000000), ".### ...# .... ....");
    assert_string_equal(hook_with(0x60000000), ".... .... #... ###.");
    assert_string_equal(hook_with(0xE0000000), ".... .... ...# .###");
    assert_string_equal(hook_with(0x10000000), hook_with(0));
}

static void flags_with_no_tile_are_empty(void **state) {
    (void)state;
    assert_string_equal(cells_of(load(tmx(2, 1, "", csv_layer("Walls", 2, 1, "4026531840,1")))),
                        ".#");
}

static void a_gid_belongs_to_the_nearest_tileset_below(void **state) {
    (void)state;
    add_file("sets/b.tsx", "<tileset firstgid='90' tilecount='2' tilewidth='4' tileheight='4'>"
                           "<tile id='7' type='Water'/><tile id='0' type='Ladder'/></tileset>");
    const char *map = text(HEAD "<tileset firstgid='5' source='../sets/b.tsx'/><tileset "
                                "firstgid='1'><tile id='3' type='Wall'/>"
                                "<tile id='4' type='Wall'/></tileset>%s</map>",
                           csv_layer("A", 2, 2, "4,5,12,6"));
    assert_string_equal(cells_of(load(map)), "#l w.");
}

static void every_encoding_gives_the_same_cells(void **state) {
    (void)state;
    const uint8_t words[] = {1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0x80};
    const char *const compressions[] = {"", "zlib", "gzip", "zstd"};
    const char *xml = "<layer name='Walls' width='3' height='1'>";
    const char *json = "{" JSON_HEAD ",'tilesets':[{'firstgid':1}],'layers':[{'type':'tilelayer','"
                       "name':'Walls','width':3,'height':1,";
    for (size_t i = 0; i < COUNT(compressions); i++) {
        const char *data = packed(words, sizeof words, compressions[i]);
        assert_string_equal(
            cells_of(
                load(tmx(3, 1, "",
                         text("%s<data encoding='base64' compression='%s'>\n  %s\n </data></layer>",
                              xml, compressions[i], data)))),
            "#.#");
        assert_string_equal(
            cells_of(load(text("%s'encoding':'base64','compression':'%s','data':'%s'}]}", json,
                               compressions[i], data))),
            "#.#");
    }
    assert_string_equal(
        cells_of(load(tmx(
            3, 1, "",
            text("%s<data><tile gid='1'/><tile/><tile gid='2147483904'/></data></layer>", xml)))),
        "#.#");
    assert_string_equal(cells_of(load(text("%s'data':[1,0,2147483904]}]}", json))), "#.#");
}

static void large_layers_cross_the_decoders_blocks(void **state) {
    (void)state;
    enum { COLUMNS = 97, ROWS = 101 };
    static uint8_t words[4 * COLUMNS * ROWS];
    for (size_t i = 0; i < COLUMNS * ROWS; i++)
        words[4 * i] = i % 7 < 3;
    const char *const compressions[] = {"", "zlib", "zstd"};
    for (size_t k = 0; k < COUNT(compressions); k++) {
        const cobble_level *level = load(tmx(
            COLUMNS, ROWS, "",
            text("<layer name='Walls' width='%d' height='%d'><data encoding='base64' "
                 "compression='%s'>%s</data></layer>",
                 COLUMNS, ROWS, compressions[k], packed(words, sizeof words, compressions[k]))));
        for (int32_t i = 0; i < COLUMNS * ROWS; i++)
            assert_int_equal(cobble_tile_get(level->world, i % COLUMNS, i / COLUMNS).count,
                             words[4 * i]);
    }
}

static void infinite_maps_set_the_origin(void **state) {
    (void)state;
    const char *const maps[] = {
        "<map infinite='1' width='99' height='99' tilewidth='4' tileheight='4'><tileset "
        "firstgid='1'/>"
        "<layer name='Blank' width='9' height='9'><data encoding='csv'/></layer>"
        "<layer name='Walls' width='99' height='99'><data encoding='csv'><chunk x='-3' y='-1' "
        "width='3' height='1'>0,1,0</chunk>"
        "<chunk x='0' y='0' width='1' height='2'>1,0</chunk></data></layer></map>",
        "{'infinite':true," JSON_HEAD
        ",'tilesets':[{'firstgid':1}],'layers':[{'type':'tilelayer','name':'Blank','chunks':[]},"
        "{'type':'tilelayer','name':'Walls','startx':-3,'starty':-1,'chunks':[{'x':-3,'y':-1,'"
        "width':3,'height':1,'data':[0,1,0]},"
        "{'x':0,'y':0,'width':1,'height':2,'data':[1,0]}]}]}"};
    for (size_t i = 0; i < COUNT(maps); i++) {
        const cobble_level *level = load(maps[i]);
        assert_memory_equal(&level->bounds, (&(cobble_box){-8, -4, 12, 8}), sizeof(cobble_box));
        assert_int_equal(cobble_world_get_def(level->world)->origin.x, -8);
        assert_string_equal(cells_of(level), "#.. ..#");
        assert_memory_equal(&read_map(maps[i])->layers[1].bounds, (&(cobble_box){-2, -1, 3, 2}),
                            sizeof(cobble_box));
    }
}

static const char *lower_left_tile(const char *attributes, const char *tile, uint32_t gid) {
    return pixels_of(load(text(HEAD "<tileset firstgid='1' %s>%s</tileset>%s</map>", attributes,
                               tile, csv_layer("Walls", 2, 2, text("0,0,%u,0", gid)))));
}

#define CORNER "<objectgroup><object width='2' height='1'/></objectgroup>"
#define BLANK "........ "

static void other_sizes_stand_on_the_bottom_left(void **state) {
    (void)state;
    const char *tall = "tilewidth='3' tileheight='6'";
    const char *expected = BLANK BLANK "##...... " BLANK BLANK BLANK BLANK "........";
    assert_string_equal(lower_left_tile(tall, "<tile id='0'>" CORNER "</tile>", 1), expected);
    assert_string_equal(
        lower_left_tile("tilewidth='8' tileheight='8'",
                        "<tile id='0'><image width='3' height='6'/>" CORNER "</tile>", 1),
        expected);
    assert_string_equal(
        lower_left_tile(
            "",
            "<tile id='0' x='5' width='3' height='6'><image width='30' height='60'/>" CORNER
            "</tile>",
            1),
        expected);
    /* A quarter turn makes it 6 wide and 3 high. */
    assert_string_equal(lower_left_tile(tall, "<tile id='0'>" CORNER "</tile>", 0xA0000001),
                        BLANK BLANK BLANK BLANK BLANK ".....#.. .....#.. ........");
    assert_string_equal(lower_left_tile(tall, "", 1),
                        BLANK BLANK BLANK BLANK "####.... ####.... ####.... ####....");
}

static void tiles_may_be_scaled_to_the_grid(void **state) {
    (void)state;
    const char *tile = "<tile id='0'>" CORNER "</tile>";
    assert_string_equal(
        lower_left_tile("tilewidth='4' tileheight='2' tilerendersize='grid'", tile, 1),
        BLANK BLANK BLANK BLANK "##...... ##...... " BLANK "........");
    assert_string_equal(
        lower_left_tile(
            "tilewidth='4' tileheight='2' tilerendersize='grid' fillmode='preserve-aspect-fit'",
            tile, 1),
        BLANK BLANK BLANK BLANK BLANK "##...... " BLANK "........");
}

static void a_tile_offset_is_not_flipped(void **state) {
    (void)state;
    assert_string_equal(
        lower_left_tile("", "<tileoffset x='3' y='-1'/><tile id='0'>" CORNER "</tile>", 0x80000001),
        BLANK BLANK BLANK ".....##. " BLANK BLANK BLANK "........");
}

static void shapes_with_no_area_leave_the_cell_whole(void **state) {
    (void)state;
    const char *tile =
        "<tile id='0'><objectgroup><object x='1'/><object><point/></object><object><polyline "
        "points='0,0 2,2 0,2'/></object></objectgroup></tile>";
    assert_string_equal(pixels_of(load(tmx(2, 1, tile, csv_layer("Walls", 2, 1, "1,0")))),
                        "####.... ####.... ####.... ####....");
}

static void offsets_add_up_through_groups(void **state) {
    (void)state;
    const char *layers = "<group offsetx='0.75'><group offsetx='0.5' offsety='3'><layer "
                         "name='Walls' visible='0' offsetx='1' offsety='-4' width='2' height='1'>"
                         "<data encoding='csv'>1,0</data></layer><objectgroup "
                         "offsety='0.5'><object x='1' y='1'/></objectgroup></group></group>";
    const cobble_level *level = load(tmx(2, 1, "", layers));
    assert_string_equal(pixels_of(level), "..####.. ..####.. ..####.. ........");
    assert_box(&level->objects[0], 2.25, 4.5, 0, 0);
}

static void layers_may_share_a_name(void **state) {
    (void)state;
    options.solid = (cobble_strings)STRINGS("A");
    assert_string_equal(
        cells_of(load(tmx(3, 1, "",
                          text("%s%s%s", csv_layer("A", 3, 1, "1,0,0"),
                               csv_layer("B", 3, 1, "0,1,0"), csv_layer("A", 3, 1, "0,0,1"))))),
        "#.#");
}

static void old_json_keys_tiles_by_id(void **state) {
    (void)state;
    const cobble_level *level = load(
        "{" JSON_HEAD
        ",'properties':{'music':'cave'},'tilesets':[{'firstgid':1,'tilewidth':4,'tileheight':4,"
        "'tiles':{'1':{'objectgroup':{'objects':[{'x':2,'y':2,'width':2,'height':2}]}}},"
        "'tileproperties':{'0':{'collides':'true'},'1':{'collides':'true'},'2':{'collides':'false'}"
        "}}],"
        "'layers':[{'type':'tilelayer','width':3,'height':1,'data':[1,2,3]}]}");
    assert_string_equal(pixels_of(level), "####........ ####........ ####..##.... ####..##....");
    assert_string_equal(properties_of(level->properties), "music='cave'");
}

static void other_orientations_are_refused_by_name(void **state) {
    (void)state;
    const char *const names[] = {"isometric", "staggered", "hexagonal", "oblique"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_refused(text("<map orientation='%s'/>", names[i]), COBBLE_BAD_FILE, names[i]);
        assert_refused(text("{'type':'map','orientation':'%s'}", names[i]), COBBLE_BAD_FILE,
                       names[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(flips_apply_diagonal_first),
        MAP_TEST(flags_with_no_tile_are_empty),
        MAP_TEST(a_gid_belongs_to_the_nearest_tileset_below),
        MAP_TEST(every_encoding_gives_the_same_cells),
        MAP_TEST(large_layers_cross_the_decoders_blocks),
        MAP_TEST(infinite_maps_set_the_origin),
        MAP_TEST(other_sizes_stand_on_the_bottom_left),
        MAP_TEST(tiles_may_be_scaled_to_the_grid),
        MAP_TEST(a_tile_offset_is_not_flipped),
        MAP_TEST(shapes_with_no_area_leave_the_cell_whole),
        MAP_TEST(offsets_add_up_through_groups),
        MAP_TEST(layers_may_share_a_name),
        MAP_TEST(old_json_keys_tiles_by_id),
        MAP_TEST(other_orientations_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
