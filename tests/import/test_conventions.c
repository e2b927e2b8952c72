/* Finding the collision with no options, and steering it with them. */
#include "fixture.h"

#include <string.h>

typedef struct example {
    const char *given, *expected;
} example;

static const char *property(const char *attributes) {
    return text("<properties><property %s/></properties>", attributes);
}

/* A wall in the first cell, so that the map loads whatever the second becomes. */
static const char *beside_a_wall(const char *tiles, const char *layer) {
    return tmx(4, 1, text("<tile id='8' type='wall'/>%s", tiles),
               text("%s%s", csv_layer("A", 4, 1, "9,0,0,0"), layer));
}

static void assert_second_cell(const char *tiles, const char *layer, example example) {
    const char *cells = cells_of(load(beside_a_wall(tiles, layer)));
    assert_string_equal(text("%s: %c", example.given, cells[1]),
                        text("%s: %s", example.given, example.expected));
}

static void layer_names(void **state) {
    (void)state;
    const example examples[] = {{"Collisions", "#"},   {"COLLIDERS", "#"},
                                {"upper_walls", "#"},  {"Platforms 2", "#"},
                                {"terrain", "#"},      {"Solid", "#"},
                                {"blocks", "#"},       {"Obstacles", "#"},
                                {"Ground", "#"},       {"Foreground walls", "#"},
                                {"one-way", "^"},      {"OneWayPlatforms", "^"},
                                {"Jump Through", "^"}, {"Water", "w"},
                                {"ladders", "l"},      {"Lava", "h"},
                                {"Spikes", "h"},       {"Background", "."},
                                {"Foreground", "."},   {"Wall_shadows", "."},
                                {"wallpaper", "."},    {"Moving Platforms", "."},
                                {"No collision", "."}, {"Ground decoration", "."},
                                {"Tile Layer 1", "."}};
    for (size_t i = 0; i < COUNT(examples); i++)
        assert_second_cell("", csv_layer(examples[i].given, 4, 1, "0,1,0,0"), examples[i]);
}

static void properties_of_tiles_and_layers(void **state) {
    (void)state;
    const example examples[] = {{"name='collides' type='bool' value='true'", "#"},
                                {"name='COLLISION' value='1'", "#"},
                                {"name='Solid' value='True'", "#"},
                                {"name='collidable' value='true'", "#"},
                                {"name='wall' value=''", "#"},
                                {"name='collides' type='bool' value='false'", "."},
                                {"name='solid' value='False'", "."},
                                {"name='solid' type='int' value='0'", "."},
                                {"name='oneway' value='true'", "^"},
                                {"name='oneway' value='false'", "."},
                                {"name='one_way' value='left'", "<"},
                                {"name='nez:isOneWayPlatform' value='true'", "^"},
                                {"name='unity:layer' value='OnewayTiles'", "^"},
                                {"name='collision' value='one-way'", "^"},
                                {"name='isWater' value='true'", "w"},
                                {"name='collisionSound' value='thud'", "."}};
    for (size_t i = 0; i < COUNT(examples); i++) {
        const char *properties = property(examples[i].given);
        assert_second_cell(text("<tile id='0'>%s</tile>", properties),
                           csv_layer("B", 4, 1, "0,1,0,0"), examples[i]);
        assert_second_cell(
            "",
            text("<layer width='4' height='1'>%s<data encoding='csv'>0,1,0,0</data></layer>",
                 properties),
            examples[i]);
    }
}

static void classes_of_tiles(void **state) {
    (void)state;
    const example examples[] = {{"platform", "#"}, {"Collision", "#"},         {"WALL", "#"},
                                {"OneWay", "^"},   {"OneWayTopPlatform", "^"}, {"JumpThru", "^"},
                                {"Ladder", "l"},   {"Watermelon", "."},        {"Slope", "."}};
    for (size_t i = 0; i < COUNT(examples); i++)
        assert_second_cell(text("<tile id='0' class='%s'/>", examples[i].given),
                           csv_layer("B", 4, 1, "0,1,0,0"), examples[i]);
}

static void objects(void **state) {
    (void)state;
    const example examples[] = {
        {"<objectgroup name='Collision'><object", "#"},
        {"<objectgroup name='Collision'><object gid='1'", "#"},
        {"<objectgroup name='Collision'><object type='OneWay'", "^"},
        {"<objectgroup><object type='collision'", "#"},
        {"<objectgroup><object name='Wall'", "#"},
        {"<objectgroup><object type='Water'", "w"},
        {"<objectgroup><object type='Platform'", "."},
        {"<objectgroup><object type='slope'", "."},
        {"<objectgroup><object gid='9'", "."},
        {"<objectgroup><object", "."},
        {"<objectgroup><object type='Floor' width='1' height='1'/><object", "#"}};
    for (size_t i = 0; i < COUNT(examples); i++) {
        const char *y = strstr(examples[i].given, "gid") ? "4" : "0";
        assert_second_cell(
            "", text("%s x='4' y='%s' width='4' height='4'/></objectgroup>", examples[i].given, y),
            examples[i]);
    }
    assert_second_cell("",
                       "<objectgroup><object type='slope' x='4'><polygon points='0,4 4,0 "
                       "4,4'/></object></objectgroup>",
                       (example){"slope", "#"});
    const char *solid = text("x='4' width='4' height='4'>%s</object></objectgroup>",
                             property("name='solid' value='true'"));
    assert_second_cell("", text("<objectgroup><object %s", solid), (example){"no type", "#"});
    assert_second_cell("", text("<objectgroup><object type='Door' %s", solid),
                       (example){"door", "."});
}

static void a_group_names_its_layers(void **state) {
    (void)state;
    assert_second_cell("",
                       text("<group name='Collision'>%s</group>", csv_layer("B", 4, 1, "0,1,0,0")),
                       (example){"group", "#"});
}

static void int_grid_values(void **state) {
    (void)state;
    const char *values = "{'value':1,'identifier':'walls'},{'value':2,'identifier':'stone'},{'"
                         "value':3,'identifier':'water'},{'value':4,'identifier':'ladder'},"
                         "{'value':5,'identifier':'oneWay'},{'value':6,'identifier':'floor'},{'"
                         "value':7,'identifier':'moss'},{'value':8,'groupUid':1}";
    assert_string_equal(cells_of(load(ldtk("Level", values, 8, "1,2,3,4,5,6,7,8"))), "##wl^..#");
    assert_string_equal(cells_of(load(ldtk("Collisions", values, 8, "1,2,3,4,5,6,7,8"))),
                        "##wl^.##");
    assert_string_equal(cells_of(load(ldtk("Level", values, 3, "7,3,7"))), "#w#");
    assert_refused(ldtk("Level", "", 3, "1,2,0"), COBBLE_BAD_FILE, "--rule value:1=solid");
}

static const char *slope(const char *left_name, int left, const char *right_name, int right,
                         const char *gid) {
    const char *tile = text("<tile id='0'><properties><property name='%s' type='int' "
                            "value='%d'/><property name='%s' value='%d'/></properties></tile>",
                            left_name, left, right_name, right);
    return pixels_of(load(tmx(1, 1, tile, csv_layer("A", 1, 1, gid))));
}

static void slopes_from_edge_heights(void **state) {
    (void)state;
    assert_string_equal(slope("LeftTop", 0, "RightTop", 4, "1"), "...# ..## .### ####");
    assert_string_equal(slope("LeftTop", 4, "RightTop", 0, "1"), "#... ##.. ###. ####");
    assert_string_equal(slope("LeftTop", 0, "RightTop", 4, "2147483649"), "#... ##.. ###. ####");
    assert_string_equal(slope("LeftTop", 2, "RightTop", 4, "1"), "...# .### #### ####");
    assert_string_equal(slope("nez:slopeTopLeft", 0, "nez:slopeTopRight", 4, "1"),
                        "#... ##.. ###. ####");
}

static const char *two_layers(const char *tiles, const char *first, const char *first_cells,
                              const char *second, const char *second_cells) {
    return tmx(
        4, 1, tiles,
        text("%s%s", csv_layer(first, 4, 1, first_cells), csv_layer(second, 4, 1, second_cells)));
}

#define SHAPED                                                                                     \
    "<tile id='1'><objectgroup><object x='3' y='3' width='1' height='1'/></objectgroup></tile>"

static void marks_are_weighed_against_each_other(void **state) {
    (void)state;
    const char *collides = text("<tile id='1'>%s</tile>", property("name='collides' value='true'"));
    assert_string_equal(cells_of(load(two_layers("", "Walls", "1,0,0,0", "Collision", "0,1,0,0"))),
                        ".#..");
    assert_string_equal(cells_of(load(two_layers("", "Ground", "1,1,1,1", "Walls", "0,1,0,0"))),
                        ".#..");
    assert_string_equal(cells_of(load(two_layers("", "Ground", "1,0,0,0", "Platforms", "0,1,0,0"))),
                        "##..");
    assert_string_equal(
        cells_of(load(two_layers(collides, "Ground", "1,2,0,0", "Background", "0,0,2,0"))), ".#..");
    assert_string_equal(
        cells_of(load(two_layers(collides, "A", "1,0,0,0", "Foreground", "0,0,2,0"))), "..#.");
    assert_string_equal(cells_of(load(two_layers(SHAPED, "A", "1,2,0,0", "B", "0,0,1,0"))), ".#..");
    assert_string_equal(cells_of(load(two_layers("<tile id='1' type='OneWay'/>", "Main", "1,2,0,0",
                                                 "B", "0,0,1,0"))),
                        "#^..");
    assert_string_equal(cells_of(load(two_layers("<tile id='1' type='Water'/>", "Walls", "1,0,0,0",
                                                 "Water and ladders", "0,1,2,0"))),
                        "#lw.");
}

static void nothing_or_everything_is_refused_with_advice(void **state) {
    (void)state;
    const char *unmarked = two_layers("", "Ground", "1,1,1,1", "Trees", "0,1,0,0");
    assert_refused(unmarked, COBBLE_BAD_FILE,
                   "Its layers are \"Ground\", \"Trees\". Name those that block with --solid");
    assert_contains(read_map(unmarked)->problem, "nothing in the map");
    assert_refused(two_layers("", "Walls", "1,1,0,0", "Blocks", "0,0,1,1"), COBBLE_BAD_FILE,
                   "covers the whole map");
    assert_refused(two_layers("", "Water", "1,1,0,0", "B", "0,0,1,1"), COBBLE_BAD_FILE,
                   "nothing in the map");
    options.rules = (cobble_strings)STRINGS("layer:Tress=solid", "layer:Ground=none");
    assert_refused(unmarked, COBBLE_BAD_FILE, "nothing in the map");
    assert_string_equal(read_map(unmarked)->idle_rules.items[0], "layer:Tress=solid");
    options.solid = (cobble_strings)STRINGS("Ground");
    options.rules.count = 0;
    assert_string_equal(cells_of(load(unmarked)), "####");
    options.solid = (cobble_strings)STRINGS("Grond");
    assert_refused(unmarked, COBBLE_BAD_ARGUMENT,
                   "there is no layer \"Grond\"; the layers are \"Ground\", \"Trees\"");
}

static void the_choices_say_why(void **state) {
    (void)state;
    const cobble_map *map = read_map(
        two_layers("<tile id='1' type='OneWay'/>", "Ground", "1,1,1,1", "Walls", "1,2,3,0"));
    const char *all = "";
    for (const cobble_map_choice *choice = map->choices; choice < map->choices + map->choice_count;
         choice++)
        all = text("%s%s %zu %s %d %.20s; ", all, choice->source->name, choice->count,
                   choice->layer ? choice->layer : "-", choice->one_way == COBBLE_TOP,
                   choice->reason);
    assert_string_equal(all, "Ground 4 - 0 it covers so much th; Walls 2 solid 0 layer name "
                             "\"Walls\"; Walls 1 solid 1 class \"OneWay\"; ");
}

static void rules_outrank_conventions(void **state) {
    (void)state;
    const char *tiles = text("<tile id='1' type='OneWay'/><tile id='2'>%s</tile>",
                             property("name='depth' type='int' value='3'"));
    const char *map = two_layers(tiles, "Walls", "1,0,0,0", "Stuff", "0,2,3,0");
    const example examples[] = {{"layer:stuff=solid", "#^#."},
                                {"layer:Stuff=mud", "#mm."},
                                {"layer:Stuff=none", "#..."},
                                {"layer:Stuff=one-way-right", "#>>."},
                                {"class:oneway=solid", "##.."},
                                {"property:depth=mud", "#^m."},
                                {"property:depth=3=one-way-bottom", "#^v."},
                                {"property:depth=4=mud", "#^#."},
                                {"tile:1=one-way", "^^#."},
                                {"tile:1-2=mud", "mm.."}};
    for (size_t i = 0; i < COUNT(examples); i++) {
        options.rules = (cobble_strings){&examples[i].given, 1};
        assert_string_equal(text("%s %s", examples[i].given, cells_of(load(map))),
                            text("%s %s", examples[i].given, examples[i].expected));
    }
    options.rules = (cobble_strings)STRINGS("tile:3=mud", "tile:2-3=fire");
    assert_string_equal(cells_of(load(map)), "#fm.");
    options.solid = (cobble_strings)STRINGS("Stuff");
    options.rules.count = 1;
    assert_string_equal(cells_of(load(map)), ".#m.");
    options = (cobble_import_options){.rules = STRINGS("value:moss=mud", "value:2=solid")};
    assert_string_equal(
        cells_of(load(ldtk("Level", "{'value':1,'identifier':'Moss'}", 3, "1,2,0"))), "m#.");
}

static void layers_keep_their_bits_between_levels(void **state) {
    (void)state;
    options.rules = (cobble_strings)STRINGS("class:Mud=mud");
    const cobble_world *world = load(beside_a_wall("", ""))->world;
    const char *const names[] = {"solid", "water", "hazard", "ladder", "mud"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_int_equal(cobble_layer_find(world, names[i]), 1U << i);
}

static void bad_rules_are_explained(void **state) {
    (void)state;
    const char *const rules[] = {"",
                                 "Walls",
                                 "Walls=solid",
                                 "layer:Walls",
                                 "layer:Walls=",
                                 "tile:x=solid",
                                 "tile:9-1=solid",
                                 "layer:A=one-way-up"};
    for (size_t i = 0; i < COUNT(rules); i++) {
        options.rules = (cobble_strings){&rules[i], 1};
        assert_refused(beside_a_wall("", ""), COBBLE_BAD_ARGUMENT,
                       text("the rule \"%s\" should", rules[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(layer_names),
        MAP_TEST(properties_of_tiles_and_layers),
        MAP_TEST(classes_of_tiles),
        MAP_TEST(objects),
        MAP_TEST(a_group_names_its_layers),
        MAP_TEST(int_grid_values),
        MAP_TEST(slopes_from_edge_heights),
        MAP_TEST(marks_are_weighed_against_each_other),
        MAP_TEST(nothing_or_everything_is_refused_with_advice),
        MAP_TEST(the_choices_say_why),
        MAP_TEST(rules_outrank_conventions),
        MAP_TEST(layers_keep_their_bits_between_levels),
        MAP_TEST(bad_rules_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
