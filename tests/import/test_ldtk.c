/* LDtk: layers, entities and levels. */
#include "fixture.h"

static const char *grid(int size, int columns, int rows, const char *cells, const char *more) {
    return text("{'__identifier':'Walls','__type':'IntGrid','__gridSize':%d,'__cWid':%d,'__cHei':%"
                "d,'intGridCsv':[%s]%s}",
                size, columns, rows, cells, more);
}

static const char *project(const char *definitions, const char *layers) {
    return text("{'defaultGridSize':99,'defs':{%s},'levels':[{'worldX':40,'worldY':-1,'pxWid':7,'"
                "pxHei':4,'layerInstances':[%s]}]}",
                definitions, layers);
}

/* 8 by 8 pixels, with a floor. */
static const char *room(const char *name, int x, int y, const char *more) {
    return text("{'identifier':'%s','iid':'id-%s','worldX':%d,'worldY':%d,'pxWid':8,'pxHei':8%s,'"
                "layerInstances':[%s,"
                "{'__type':'Entities','__gridSize':4,'entityInstances':[{'__identifier':'%s','px':["
                "1,2],'width':1,'height':1}]}]}",
                name, name, x, y, more, grid(4, 2, 2, "0,0,1,1", ""), name);
}

static void values_are_found_by_value(void **state) {
    (void)state;
    const cobble_level *level = load(ldtk("Collisions",
                                          "{'value':3,'identifier':'water'},{'value':1,'identifier'"
                                          ":'Ladder'},{'value':2,'identifier':'ice'}",
                                          4, "1,2,3,0"));
    assert_string_equal(cells_of(level), "l#w.");
    assert_string_equal(cobble_level_tile(level, cobble_tile_get(level->world, 1, 0).items[0]).type,
                        "ice");
}

static void old_projects_count_values_from_zero(void **state) {
    (void)state;
    const cobble_level *level = load(project(
        "'layers':[{'uid':0,'intGridValues':[{'identifier':'water'},{'identifier':'wall'}]}],"
        "'entities':[{'uid':5,'width':4,'height':2,'pivotX':0.5,'pivotY':1}]",
        "{'__type':'IntGrid','__gridSize':2,'__cWid':4,'__cHei':2,'intGrid':[{'coordId':1,'v':0},{'"
        "coordId':6,'v':1}]},"
        "{'__type':'Entities','__gridSize':2,'entityInstances':[{'defUid':5,'px':[3,3]}]}"));
    assert_string_equal(cells_of(level), ".w. ..#");
    assert_box(level->objects, 1, 1, 4, 2);
}

static void entities_are_placed_by_their_pivot(void **state) {
    (void)state;
    const cobble_object *bat =
        read_map(project("",
                         "{'__identifier':'Things','__type':'Entities','__gridSize':4,'__"
                         "pxTotalOffsetX':100,'pxOffsetX':100,'__pxTotalOffsetY':-1,"
                         "'entityInstances':[{'__identifier':'Bat','iid':'b1','__tags':['enemy'],'"
                         "px':[10,20],'__pivot':[0.5,1],'width':5,'height':8,'fieldInstances':["
                         "{'__identifier':'hp','__value':3},{'__identifier':'unset','__value':null}"
                         ",{'__identifier':'path','__value':[{'cx':1,'cy':2}]}]}]}"))
            ->objects;
    assert_box(bat, 107.5, 11, 5, 8);
    assert_string_equal(text("%s %s %s", bat->id, bat->type, bat->layer), "b1 Bat Things");
    assert_string_equal(properties_of(bat->properties),
                        "__tags.1='enemy' hp=3 path.1.cx=1 path.1.cy=2");
}

static void each_layer_has_its_own_grid_and_offset(void **state) {
    (void)state;
    const cobble_level *level =
        load(project("", text("%s,{'__type':'AutoLayer','__identifier':'Walls'},%s",
                              grid(2, 4, 2, "1,0,0,0,0,0,0,0", ""),
                              grid(3, 2, 1, "0,1",
                                   ",'__pxTotalOffsetX':1,'pxOffsetX':1,'__pxTotalOffsetY':1"))));
    assert_int_equal(cobble_world_get_def(level->world)->tile_width, 2);
    assert_string_equal(pixels_of(level), "##..... ##..### ....### ....###");
}

static void tile_layers_carry_their_tags(void **state) {
    (void)state;
    const cobble_level *level =
        load(project("'tilesets':[{'uid':2,'enumTags':[{'enumValueId':'Solid','tileIds':[0]}],'"
                     "customData':[{'tileId':0,'data':'hard'}]}]",
                     text("%s,{'__type':'Tiles','__gridSize':2,'__tilesetDefUid':2,'gridTiles':[{'"
                          "px':[2,2],'t':0},{'px':[0,0],'t':1}]}",
                          grid(2, 1, 1, "0", ""))));
    assert_string_equal(cells_of(level), "... .#.");
    assert_string_equal(properties_of(cobble_level_tile(level, 1).properties),
                        "Solid=true data='hard'");
}

static void only_the_chosen_level_file_is_read(void **state) {
    (void)state;
    const char *map = "{'defs':{},'levels':[{'identifier':'A','pxWid':8,'pxHei':8,'layerInstances':"
                      "null,'externalRelPath':'gone.ldtkl'},"
                      "{'identifier':'B','pxWid':8,'pxHei':8,'layerInstances':null,'"
                      "externalRelPath':'w/b.ldtkl'}]}";
    add_file("maps/w/b.ldtkl",
             room("B", 0, 0, ",'fieldInstances':[{'__identifier':'dark','__value':true}]"));
    assert_refused(map, COBBLE_BAD_FILE, "level \"A\": cannot read maps/gone.ldtkl");
    options.level = "B";
    assert_string_equal(properties_of(load(map)->properties), "dark=true");
    assert_refused(room("B", 0, 0, ""), COBBLE_BAD_FILE, "give the .ldtk file");
}

static void levels_are_chosen_across_worlds(void **state) {
    (void)state;
    const char *map = text("{'defs':{},'levels':[],'worlds':[{'identifier':'Sky','levels':[%s,%s]},"
                           "{'identifier':'Sea','levels':[%s,%s]}]}",
                           room("Start", 0, 0, ""), room("End", 8, 0, ""), room("End", 0, 0, ""),
                           room("Deep", 64, 64, ""));
    assert_string_equal(load(map)->objects->type, "Start");
    assert_string_equal(read_map(map)->levels.items[3], "Sea/Deep");
    const char *const names[] = {"Deep", "deep", "Sea/Deep", "id-Deep"};
    for (size_t i = 0; i < COUNT(names); i++) {
        options.level = names[i];
        assert_string_equal(load(map)->objects->type, "Deep");
        assert_box(load(map)->objects, 1, 2, 1, 1);
    }
    options.level = "End";
    assert_refused(map, COBBLE_BAD_ARGUMENT, "\"Sky/End\" or \"Sea/End\"");
    options.level = "Moon";
    assert_refused(map, COBBLE_BAD_ARGUMENT, "the levels are \"Sky/Start\", ");
    assert_refused(tmx(1, 1, "", ""), COBBLE_BAD_ARGUMENT, "only an LDtk project");
}

static void neighbours_keep_their_places(void **state) {
    (void)state;
    const char *map =
        text("{'defs':{},'levels':[%s,%s,%s,%s]}", room("A", 0, -8, ""), room("B", -8, -8, ""),
             room("Far", 16, -8, ""), room("Cellar", 8, -8, ",'worldDepth':-1"));
    options.neighbours = true;
    const cobble_level *level = load(map);
    assert_string_equal(cells_of(level), ".... ####");
    assert_box(&level->objects[1], -7, -6, 1, 1);
    options.all_levels = true;
    assert_string_equal(cells_of(load(map)), "........ ####..##");
}

static void linear_layouts_put_levels_end_to_end(void **state) {
    (void)state;
    const char *rooms =
        text("'defs':{},'levels':[%s,%s]", room("A", -1, -1, ""), room("B", -1, -1, ""));
    options.neighbours = true;
    assert_string_equal(cells_of(load(text("{'worldLayout':'LinearHorizontal',%s}", rooms))),
                        ".... ####");
    assert_string_equal(cells_of(load(text("{'worldLayout':'LinearVertical',%s}", rooms))),
                        ".. ## .. ##");
}

static void a_box_walks_between_rooms_on_the_floor(void **state) {
    (void)state;
    options.neighbours = true;
    for (int gap = 5; gap <= 8; gap++) /* At 8 they meet. Less puts the second off the grid. */
        for (int32_t way = -1; way <= 1; way += 2) {
            cobble_world *world = load(text("{'defs':{},'levels':[%s,%s]}", room("A", 0, 0, ""),
                                            room("B", way * gap, 0, "")))
                                      ->world;
            cobble_body body;
            assert_int_equal(cobble_body_add(world, &(cobble_body_def){3, 2, 2, 2}, &body),
                             COBBLE_OK);
            for (int32_t step = 1; step <= gap + 3; step++) {
                cobble_move move;
                assert_int_equal(cobble_body_move(world, body, way, 0.3, &move), COBBLE_OK);
                assert_true(move.x == 3 + way * step && move.y == 2 && move.hit_y && !move.hit_x);
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(values_are_found_by_value),
        MAP_TEST(old_projects_count_values_from_zero),
        MAP_TEST(entities_are_placed_by_their_pivot),
        MAP_TEST(each_layer_has_its_own_grid_and_offset),
        MAP_TEST(tile_layers_carry_their_tags),
        MAP_TEST(only_the_chosen_level_file_is_read),
        MAP_TEST(levels_are_chosen_across_worlds),
        MAP_TEST(neighbours_keep_their_places),
        MAP_TEST(linear_layouts_put_levels_end_to_end),
        MAP_TEST(a_box_walks_between_rooms_on_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
