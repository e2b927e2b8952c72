/* Tiled: objects, templates and properties. */
#include "fixture.h"

static const cobble_object *objects_of(const char *tileset, const char *objects) {
    return read_map(text("<map width='9' height='9' tilewidth='4' tileheight='4'>%s<objectgroup "
                         "name='Things'>%s</objectgroup></map>",
                         tileset, objects))
        ->objects;
}

static const cobble_object *json_objects_of(const char *objects) {
    return read_map(text("{'width':9,'height':9,'tilewidth':4,'tileheight':4,'layers':[{'type':'"
                         "objectgroup','objects':[%s]}]}",
                         objects))
        ->objects;
}

static void each_marker_gives_its_shape(void **state) {
    (void)state;
    const cobble_object *const both[] = {
        objects_of(
            "",
            "<object id='3' x='1' "
            "y='2'/><object><point/></object><object><ellipse/></object><object><capsule/></object>"
            "<object x='5' y='6'><polygon points='0,0 -2,1.5 3,4'/></object><object><polyline "
            "points='0,0 1,1'/></object><object><text>Hi</text></object>"),
        json_objects_of(
            "{'id':3,'x':1,'y':2,'ellipse':false},{'point':true},{'ellipse':true},{'capsule':true},"
            "{'x':5,'y':6,'polygon':[{'x':0,'y':0},{'x':-2,'y':1.5},{'x':3,'y':4}]},"
            "{'polyline':[{'x':0,'y':0},{'x':1,'y':1}]},{'text':{'text':'Hi'}}")};
    const cobble_object_shape shapes[] = {COBBLE_OBJECT_RECTANGLE, COBBLE_OBJECT_POINT,
                                          COBBLE_OBJECT_ELLIPSE,   COBBLE_OBJECT_CAPSULE,
                                          COBBLE_OBJECT_POLYGON,   COBBLE_OBJECT_POLYLINE,
                                          COBBLE_OBJECT_TEXT};
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < COUNT(shapes); i++)
            assert_int_equal(both[k][i].shape, shapes[i]);
        assert_string_equal(both[k][0].id, "3");
        assert_box(&both[k][0], 1, 2, 0, 0);
        assert_box(&both[k][4], 3, 6, 5, 4);
        assert_true(both[k][4].points[1].x == 3 && both[k][4].points[1].y == 7.5);
        assert_string_equal(properties_of(both[k][6].properties), "text='Hi'");
    }
}

static void rotation_is_clockwise_about_the_anchor(void **state) {
    (void)state;
    const cobble_object *objects =
        objects_of("<tileset firstgid='1'/>",
                   "<object x='10' y='20' width='6' height='2' rotation='90'/>"
                   "<object gid='1' x='10' y='20' width='6' height='2' rotation='90'/>");
    assert_box(&objects[0], 8, 20, 2, 6);
    assert_int_equal(objects[0].point_count, 4);
    assert_box(&objects[1], 10, 20, 2, 6);
}

static void tile_objects_follow_their_alignment(void **state) {
    (void)state;
    const char *placed = "<object gid='1' x='20' y='30' width='8' height='6'/><object "
                         "gid='3489660929' x='20' y='30'/>";
    const cobble_object *objects =
        objects_of("<tileset firstgid='1' tilewidth='2' tileheight='3'/>", placed);
    assert_box(&objects[0], 20, 24, 8, 6);
    assert_box(&objects[1], 20, 27, 2, 3);
    assert_true(!objects[0].flipped_x && objects[1].flipped_x && objects[1].flipped_y);
    assert_box(objects_of("<tileset firstgid='1' objectalignment='topleft'/>", placed), 20, 30, 8,
               6);
    assert_box(objects_of("<tileset firstgid='1' objectalignment='center'/>", placed), 16, 27, 8,
               6);
    assert_box(objects_of("<tileset firstgid='1' objectalignment='right'/>", placed), 12, 27, 8, 6);
    assert_box(objects_of("<tileset firstgid='1' objectalignment='bottom'/>", placed), 16, 24, 8,
               6);
}

static void an_instance_overrides_its_template_and_tile(void **state) {
    (void)state;
    add_file("maps/kit/sets/bats.tsj",
             "{'type':'tileset','tilewidth':5,'tileheight':7,'tiles':[{'id':1,'class':'Bat','"
             "properties':[{'name':'hp','value':1},{'name':'flies','value':true}]}]}");
    add_file("maps/kit/bat.tx",
             "<template><tileset firstgid='1' source='sets/bats.tsj'/><object name='Boris' gid='2'>"
             "<properties><property name='hp' type='int' value='2'/><property name='cry' "
             "value='eek'/></properties></object></template>");
    add_file("maps/door.tj", "{'type':'template','object':{'type':'Door','width':3,'height':9}}");
    const cobble_object *objects = objects_of(
        "<tileset firstgid='1'><tile id='1' type='Rat'/></tileset>",
        "<object template='kit/bat.tx' y='7'/>"
        "<object template='kit/bat.tx' name='' class='Boss' width='50' y='7'><properties><property "
        "name='hp' type='int' value='3'/></properties></object>"
        "<object template='kit/bat.tx' gid='2'/><object template='door.tj' type='' height='2'/>");
    assert_string_equal(text("%s %s %s", objects[0].name, objects[0].type, objects[0].layer),
                        "Boris Bat Things");
    assert_box(&objects[0], 0, 0, 5, 7);
    assert_string_equal(properties_of(objects[0].properties), "flies=true hp=2 cry='eek'");
    assert_string_equal(text("%s/%s", objects[1].name, objects[1].type), "/Boss");
    assert_box(&objects[1], 0, 0, 50, 7);
    assert_string_equal(properties_of(objects[1].properties), "flies=true cry='eek' hp=3");
    assert_string_equal(objects[2].type, "Rat");
    assert_string_equal(objects[3].type, "Door");
    assert_box(&objects[3], 0, 0, 3, 2);
    assert_string_equal(json_objects_of("{'template':'kit/bat.tx'}")->type, "Bat");
}

static void properties_keep_their_kinds_and_are_flattened(void **state) {
    (void)state;
    const char *expected =
        "plain='true' on=true speed=-0.015 note='two\nlines' stats.hp=4 path.1=8 path.2.1='x'";
    const cobble_object *xml =
        objects_of("", "<object><properties><property name='plain' value='true'/><property "
                       "name='on' type='bool' value='true'/>"
                       "<property name='speed' type='float' value='-1.5e-2'/><property "
                       "name='note'>two\nlines</property>"
                       "<property name='stats' type='class'><properties><property name='hp' "
                       "type='int' value='4'/></properties></property>"
                       "<property name='path' type='list'><item type='object' value='8'/><item "
                       "type='list'><item value='x'/></item></property></properties></object>");
    const cobble_object *json = json_objects_of(
        "{'properties':[{'name':'plain','value':'true'},{'name':'on','type':'bool','value':true},"
        "{'name':'speed','type':'float','value':-1.5e-2},{'name':'note','value':'two\\nlines'},{'"
        "name':'stats','type':'class','value':{'hp':4}},"
        "{'name':'path','type':'list','value':[{'type':'object','value':8},{'type':'list','value':["
        "{'value':'x'}]}]}]}");
    assert_string_equal(properties_of(xml->properties), expected);
    assert_string_equal(properties_of(json->properties), expected);
    assert_true(cobble_property_find(xml->properties, "stats.hp")->number == 4);
    assert_null(cobble_property_find(xml->properties, "stats"));
}

static void a_contact_gives_the_tiles_properties(void **state) {
    (void)state;
    const char *tile = "<tile id='1' type='Ice'><properties><property name='grip' type='float' "
                       "value='0.25'/></properties></tile>";
    cobble_level *level = load(tmx(2, 2, tile, csv_layer("Walls", 2, 2, "0,0,1,2")));
    const char *const expected[] = {": ", "Ice: grip=0.25"};
    for (int32_t column = 0; column < 2; column++) {
        cobble_body body;
        cobble_contact contact;
        assert_int_equal(
            cobble_body_add(level->world, &(cobble_body_def){4 * column, 0, 4, 4}, &body),
            COBBLE_OK);
        assert_int_equal(cobble_body_contact(level->world, body, COBBLE_BOTTOM, &contact),
                         COBBLE_OK);
        cobble_tile_data data = cobble_level_tile(level, contact.hit.tile);
        assert_string_equal(text("%s: %s", data.type, properties_of(data.properties)),
                            expected[column]);
    }
    assert_string_equal(cobble_level_tile(level, 0).type, "");
    assert_string_equal(cobble_level_tile(level, 99).type, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(each_marker_gives_its_shape),
        MAP_TEST(rotation_is_clockwise_about_the_anchor),
        MAP_TEST(tile_objects_follow_their_alignment),
        MAP_TEST(an_instance_overrides_its_template_and_tile),
        MAP_TEST(properties_keep_their_kinds_and_are_flattened),
        MAP_TEST(a_contact_gives_the_tiles_properties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
