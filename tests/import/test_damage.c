/* Files that are damaged, past a limit, or merely saved in another way. */
#include "fixture.h"

#include "heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *walls(const char *cells) {
    return tmx(2, 1, "", csv_layer("Walls", 2, 1, cells));
}

static const char *base64_walls(const char *compression, const char *data) {
    return tmx(2, 1, "",
               text("<layer name='Walls' width='2' height='1'><data encoding='base64' "
                    "compression='%s'>%s</data></layer>",
                    compression, data));
}

static const char *with_object(const char *object) {
    return tmx(2, 1, "", text("<objectgroup name='Walls'>%s</objectgroup>", object));
}

static void a_file_cut_anywhere_is_refused(void **state) {
    for (int format = 0; format < 2; format++)
        for (int length = 0, whole = 1; length < whole; length++) {
            const char *map = format ? walls("1,0") : ldtk("Walls", "", 2, "1,0");
            whole = (int)strlen(map);
            assert_refused(text("%.*s", length, map), COBBLE_BAD_FILE,
                           length ? "cut off" : "empty");
            fixture_reset(state);
        }
}

static void errors_name_the_file_place_and_cause(void **state) {
    (void)state;
    assert_refused(walls("1"), COBBLE_BAD_FILE,
                   "maps/map:3: layer \"Walls\": it holds 1 cells, but should hold 2 by 1");
    assert_refused(walls("1,0,1"), COBBLE_BAD_FILE, "more than its 2 by 1 cells");
    assert_refused(walls("1,x"), COBBLE_BAD_FILE, "cell 2 is not a tile's GID: \"x\"");
    assert_refused(walls("1,,0"), COBBLE_BAD_FILE, "cell 2");
    assert_refused(walls("1,-1"), COBBLE_BAD_FILE, "cell 2");
    assert_refused(walls("4294967296,0"), COBBLE_BAD_FILE, "cell 1");
    assert_refused(base64_walls("", "AQAA*AAAAAA="), COBBLE_BAD_FILE, "not base64");
    assert_refused(base64_walls("", "AQAAAAA="), COBBLE_BAD_FILE, "middle of a cell");
    assert_refused(base64_walls("lzma", "AQAA"), COBBLE_BAD_FILE, "\"lzma\" is unknown");
    assert_refused(with_object("<object x='1,5'/>"), COBBLE_BAD_FILE,
                   "\"x\" should be a number, not \"1,5\"");
    assert_refused(with_object("<object x='nan'/>"), COBBLE_BAD_FILE, "should be a number");
    assert_refused(with_object("<object><polygon points='0,0 1'/></object>"), COBBLE_BAD_FILE,
                   "pairs");
    assert_refused("<map width='1' height='1' tileheight='4'/>", COBBLE_BAD_FILE,
                   "\"tilewidth\" is missing");
    assert_refused("{'type':'map','width':1,'height':1,'tilewidth':4,'tileheight':4,'layers':7}",
                   COBBLE_BAD_FILE, "\"layers\" should be an array");
    assert_refused(text("<map width='1' height='1' tilewidth='4' tileheight='4'>%s</map>",
                        csv_layer("A", 1, 1, "5")),
                   COBBLE_BAD_FILE, "no tileset has the tile with GID 5");
    assert_refused(ldtk("Walls", "", 2, "1,0.5"), COBBLE_BAD_FILE, "layer \"Walls\": cell 2");
    assert_refused("<tileset/>", COBBLE_BAD_FILE, "this is a tileset");
    assert_refused("{'name':'a package'}", COBBLE_BAD_FILE, "neither a Tiled map nor");
    assert_refused("\x89PNG", COBBLE_BAD_FILE, "neither XML nor JSON");
    assert_refused(with_object("<object template='gone.tx'/>"), COBBLE_BAD_FILE,
                   "maps/map:3: layer \"Walls\": cannot read maps/gone.tx: not in the archive");
    add_file("maps/bad.tx", "<template>\n<object width='wide'/></template>");
    assert_refused(with_object("<object template='bad.tx'/>"), COBBLE_BAD_FILE,
                   "maps/bad.tx:2: \"width\"");
}

static void compressed_data_is_checked(void **state) {
    (void)state;
    enum { HUGE = 1 << 22 };
    void *zeroes = calloc(HUGE, 1);
    const char *const compressions[] = {"zlib", "gzip", "zstd"};
    for (size_t i = 0; i < COUNT(compressions); i++) {
        const char *whole = packed(zeroes, 8, compressions[i]);
        assert_refused(base64_walls(compressions[i], packed(zeroes, HUGE, compressions[i])),
                       COBBLE_BAD_FILE, "more than its 2 by 1 cells");
        assert_refused(base64_walls(compressions[i], text("%.*s", (int)strlen(whole) - 6, whole)),
                       COBBLE_BAD_FILE, "cut off");
        assert_refused(base64_walls(compressions[i], "AAAAAAAAAAAA"), COBBLE_BAD_FILE,
                       "cannot be read");
    }
    free(zeroes);
}

static void files_may_not_refer_to_themselves(void **state) {
    (void)state;
    const char *head = "<map width='1' height='1' tilewidth='4' tileheight='4'>";
    add_file("maps/a.tsx", "<tileset source='./b.tsx'/>");
    add_file("maps/b.tsx", "<tileset source='../maps/a.tsx'/>");
    add_file("maps/t.tx", "<template><object template='t.tx'/></template>");
    add_file("maps/c.tsx", "<tileset><tile id='0'><objectgroup><object "
                           "template='c.tx'/></objectgroup></tile></tileset>");
    add_file("maps/c.tx", "<template><tileset firstgid='1' source='c.tsx'/><object/></template>");
    assert_refused(text("%s<tileset source='a.tsx'/></map>", head), COBBLE_BAD_FILE,
                   "refers to itself");
    assert_refused(text("%s<tileset source='c.tsx'/></map>", head), COBBLE_BAD_FILE,
                   "refers to itself");
    assert_refused(text("%s<tileset source='map'/></map>", head), COBBLE_BAD_FILE,
                   "as a tileset, which it is not");
    assert_refused(with_object("<object template='t.tx'/>"), COBBLE_BAD_FILE, "refers to itself");
    assert_refused("{'defs':{},'levels':[{'pxWid':1,'pxHei':1,'externalRelPath':'map'}]}",
                   COBBLE_BAD_FILE, "no \"layerInstances\"");
}

static void deep_nesting_is_refused(void **state) {
    (void)state;
    const char *head = "{'width':1,'height':1,'tilewidth':4,'tileheight':4,'layers':[";
    assert_refused(tmx(1, 1, "", repeated("<group>", 100000)), COBBLE_LIMIT,
                   "nested past the limit");
    assert_refused(text("%s%s", head, repeated("[", 100000)), COBBLE_BAD_FILE, "depth");
    assert_refused(
        text("%s%s%s]}", head, repeated("{'type':'group','layers':[", 500), repeated("]}", 500)),
        COBBLE_LIMIT, "groups are nested");
    assert_refused(
        text("%s],'properties':[{'value':%s%s}]}", head, repeated("[", 500), repeated("]", 500)),
        COBBLE_LIMIT, "properties are nested");
}

static void a_million_different_names_are_refused(void **state) {
    (void)state;
    enum { NAMES = 1100000, LENGTH = sizeof " a000000=''" - 1 };
    char *attributes = malloc((size_t)NAMES * LENGTH + 1);
    for (unsigned i = 0; i < NAMES; i++)
        (void)snprintf(attributes + (size_t)i * LENGTH, LENGTH + 1, " a%06x=''", i);
    assert_refused(text("<map%s/>", attributes), COBBLE_LIMIT, "a million different names");
    free(attributes);
}

static void entities_are_never_loaded(void **state) {
    (void)state;
    add_file("maps/cells.txt", "1,0");
    assert_refused(text("<!DOCTYPE map [<!ENTITY e SYSTEM 'cells.txt'>]>%s", walls("&e;")),
                   COBBLE_BAD_FILE, "DOCTYPE");
    assert_refused(text("<!DOCTYPE map [<!ENTITY a '1,'><!ENTITY b '&a;&a;'>]>%s", walls("&b;")),
                   COBBLE_BAD_FILE, "DOCTYPE");
    add_file("maps/map.dtd", "<!ATTLIST map orientation CDATA #FIXED 'x'><!ENTITY e '1,0'>");
    assert_string_equal(cells_of(load(text("<!DOCTYPE map SYSTEM 'map.dtd'>%s", walls("1,0")))),
                        "#.");
    assert_refused(text("<!DOCTYPE map SYSTEM 'map.dtd'>%s", walls("&e;")), COBBLE_BAD_FILE,
                   "it holds 0 cells");
}

static void limits_are_named(void **state) {
    (void)state;
    assert_refused(tmx(20000, 20000, "", ""), COBBLE_LIMIT, "limit of 268435456 cells");
    assert_refused(tmx(1, 1, "", csv_layer("A", 20000, 20000, "")), COBBLE_LIMIT,
                   "limit of 268435456 cells");
    assert_refused(tmx(100000000, 1, "", ""), COBBLE_LIMIT, "268435456 pixels");
    assert_refused("<map tilewidth='1025'/>", COBBLE_LIMIT, "limit of 1024");
    assert_refused(with_object("<object x='3e8'/>"), COBBLE_LIMIT, "268435456 pixels");
    assert_refused(with_object("<object x='1e308' width='1e308' rotation='45'/>"), COBBLE_LIMIT,
                   "268435456 pixels");
    assert_refused(with_object("<object width='1e8' height='1e8'/>"), COBBLE_LIMIT,
                   "limit of 268435456 cells");
    assert_refused(
        tmx(1, 1,
            "<tile id='0'><objectgroup><object width='1e8' height='1e8'/></objectgroup></tile>",
            csv_layer("A", 1, 1, "1")),
        COBBLE_LIMIT, "steps of work");
    assert_refused(
        "<map infinite='1' tilewidth='1' tileheight='1'><tileset firstgid='1'/><layer><data "
        "encoding='csv'><chunk x='0' y='0' width='1' height='1'>1</chunk>"
        "<chunk x='99999' y='99999' width='1' height='1'>1</chunk></data></layer></map>",
        COBBLE_LIMIT, "limit of 268435456 cells");
    assert_refused(text("{'a':[%s{}]}", repeated("{},", 3000000)), COBBLE_LIMIT, "768 MiB");
}

static void what_a_template_multiplies_is_counted(void **state) {
    (void)state;
    add_file("maps/big.tx",
             text("<template><object name='%s'/></template>", repeated("x", 1 << 20)));
    assert_refused(with_object(repeated("<object template='big.tx'/>", 1000)), COBBLE_LIMIT,
                   "768 MiB");
}

static void too_many_tiles_in_a_cell_are_refused(void **state) {
    (void)state;
    for (int size = 2; size <= 4; size += 2) {
        const char *objects = "";
        for (int i = 0; i < 256; i++)
            objects = text("%s<object type='%d' width='%d' height='4'/>", objects, i, size);
        assert_refused(with_object(objects), COBBLE_LIMIT, "limit of 255 different tiles");
    }
}

static void other_ways_of_saving_load_alike(void **state) {
    (void)state;
    add_file("tile sets/d\xC3\xA9"
             "cor.TSX",
             "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<tileset>\r\n<tile id='0' "
             "type='Wall'/>\r\n</tileset>\r\n");
    add_file("C:/sets/a.tsj",
             "\xEF\xBB\xBF{\r\n'type':'tileset','tiles':[{'id':0,'type':'Wall'}]}\r\n");
    const char *const references[] = {"..\\tile sets\\d\xC3\xA9"
                                      "cor.TSX",
                                      "./x/../../tile sets/d&#233;cor.TSX", "C:\\sets\\a.tsj"};
    for (size_t i = 0; i < COUNT(references); i++)
        assert_string_equal(
            cells_of(load(text("\xEF\xBB\xBF\r\n<map width='2' height='2' tilewidth='4' "
                               "tileheight='4'><tileset firstgid='1' source='%s'/>%s</map>",
                               references[i], csv_layer("A", 2, 2, "\r\n1, 0,\r\n\r\n0,1,\r\n")))),
            "#. .#");
    assert_string_equal(cells_of(load(text("\xEF\xBB\xBF%s", ldtk("Walls", "", 2, "1,\r\n0")))),
                        "#.");
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    cobble_status status = COBBLE_NO_MEMORY;
    for (size_t refuse = 1; status == COBBLE_NO_MEMORY; refuse++) {
        heap heap = {.refuse = refuse};
        cobble_level *level = NULL;
        status = cobble_import("data/cave.tmx",
                               &(cobble_import_options){.world.allocator = heap_allocator(&heap)},
                               &level, NULL);
        assert_true(status == COBBLE_OK ? heap.requests < refuse : !level);
        cobble_level_destroy(level);
        assert_int_equal(heap.bytes, 0);
    }
    assert_int_equal(status, COBBLE_OK);
}

static void the_file_system_says_why_it_cannot_read(void **state) {
    (void)state;
    cobble_level *level;
    cobble_error error;
    assert_int_equal(cobble_import("data/gone.tmx", NULL, &level, &error), COBBLE_BAD_FILE);
    assert_contains(error.message, "cannot read data/gone.tmx: No such file");
    assert_int_equal(cobble_import("data", NULL, &level, &error), COBBLE_BAD_FILE);
    assert_contains(error.message, "not a regular file");
    assert_int_equal(cobble_import(NULL, NULL, &level, NULL), COBBLE_BAD_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(a_file_cut_anywhere_is_refused),
        MAP_TEST(errors_name_the_file_place_and_cause),
        MAP_TEST(compressed_data_is_checked),
        MAP_TEST(files_may_not_refer_to_themselves),
        MAP_TEST(deep_nesting_is_refused),
        MAP_TEST(a_million_different_names_are_refused),
        MAP_TEST(entities_are_never_loaded),
        MAP_TEST(limits_are_named),
        MAP_TEST(what_a_template_multiplies_is_counted),
        MAP_TEST(too_many_tiles_in_a_cell_are_refused),
        MAP_TEST(other_ways_of_saving_load_alike),
        MAP_TEST(each_allocation_may_fail),
        MAP_TEST(the_file_system_says_why_it_cannot_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
