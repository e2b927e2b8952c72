/* Levels, and their baked form. data/cave-v1.cobble must open in every later release. */
#include "fixture.h"

#include "heap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct file {
    uint8_t bytes[2048];
    size_t size;
} file;

static file version_1(void) {
    cobble_files files = cobble_file_system();
    cobble_bytes bytes;
    assert_true(files.read(NULL, "data/cave-v1.cobble", &bytes, NULL));
    file file = {.size = bytes.size};
    memcpy(file.bytes, bytes.data, bytes.size);
    files.release(NULL, bytes);
    return file;
}

static file baked(const cobble_level *level) {
    file file;
    assert_int_equal(cobble_level_bake(level, file.bytes, sizeof file.bytes, &file.size, NULL),
                     COBBLE_OK);
    return file;
}

static cobble_level *loaded(const file *file) {
    cobble_level *level = NULL;
    cobble_error error;
    if (cobble_level_load(file->bytes, file->size, NULL, &level, &error) != COBBLE_OK)
        fail_msg("%s", error.message);
    return level;
}

static void assert_is_the_cave(const cobble_level *level) {
    assert_string_equal(pixels_of(level), "....^^^^................ "
                                          "....^^^^................ "
                                          "....^^^^................ "
                                          "....^^^^................ "
                                          "............wwwwwww##### "
                                          "............wwwwww###### "
                                          "............wwwww####### "
                                          "............wwww######## "
                                          "######################## "
                                          "######################## "
                                          "######################## "
                                          "########################");
    assert_int_equal(cobble_tile_get(level->world, 4, 1).count, 2);
    assert_int_equal(cobble_layer_find(level->world, "ladder"), 8);
    cobble_tile_data ice = cobble_level_tile(level, cobble_tile_get(level->world, 1, 2).items[0]);
    assert_string_equal(text("%s %s", ice.type, properties_of(ice.properties)), "Ice grip=0.25");
    assert_string_equal(properties_of(level->properties), "music='drips'");

    const cobble_object *objects = level->objects;
    assert_int_equal(level->object_count, 3);
    assert_string_equal(
        text("%s %s %s %s", objects->id, objects->name, objects->type, objects->layer),
        "1 Zo\xC3\xAB \"Z\" Player Things");
    assert_box(objects, 1.5, 5, 2, 3);
    assert_string_equal(properties_of(objects->properties),
                        "lives=3 armed=true greeting='one\ntwo'");
    assert_true(objects[1].shape == COBBLE_OBJECT_POLYLINE && objects[1].point_count == 2);
    assert_true(objects[1].points[1].x == 18 && objects[1].points[1].y == 1.5);
    assert_true(objects[2].shape == COBBLE_OBJECT_TILE && objects[2].rotation == 90);
    assert_true(objects[2].flipped_x && !objects[2].flipped_y);
    assert_box(&objects[2], 20, -4, 2, 4);
}

static void version_1_opens_whole(void **state) {
    (void)state;
    cobble_level *level;
    assert_int_equal(cobble_import("data/cave-v1.cobble", NULL, &level, NULL), COBBLE_OK);
    assert_is_the_cave(level);
    cobble_level_destroy(level);
}

static void baking_changes_nothing(void **state) {
    (void)state;
    cobble_level *level;
    assert_int_equal(cobble_import("data/cave.tmx", NULL, &level, NULL), COBBLE_OK);
    assert_is_the_cave(level);
    file first = baked(level);
    cobble_level *again = loaded(&first);
    assert_is_the_cave(again);
    assert_int_equal(cobble_world_hash(again->world), cobble_world_hash(level->world));
    file second = baked(again);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.bytes, second.bytes, first.size);

    size_t size = 0;
    assert_int_equal(cobble_level_bake(level, second.bytes, first.size - 1, &size, NULL),
                     COBBLE_LIMIT);
    assert_int_equal(size, first.size);
    cobble_level_destroy(level);
    cobble_level_destroy(again);
}

static void a_games_own_world_can_be_baked(void **state) {
    (void)state;
    cobble_level contents = {
        .bounds = {-6, 10, 6, 2}, .objects = &(cobble_object){.x = NAN}, .object_count = 1};
    cobble_world_def def = {2, 1, 3, 2, .origin = {-6, 10}, .walled = true};
    assert_int_equal(cobble_world_create(&def, &contents.world, NULL), COBBLE_OK);
    cobble_tile_def slope = {
        .one_way = COBBLE_RIGHT, .heights = (int32_t[]){0, 1, 2}, .height_count = 3};
    assert_int_equal(cobble_tile_define(contents.world, COBBLE_MAX_TILE_ID, &slope), COBBLE_OK);
    assert_int_equal(cobble_tile_set(contents.world, 1, 0, COBBLE_MAX_TILE_ID), COBBLE_OK);
    cobble_level *level;
    assert_int_equal(cobble_level_create(&contents, &level, NULL), COBBLE_BAD_ARGUMENT);
    contents.objects = &(cobble_object){.x = 1};
    assert_int_equal(cobble_level_create(&contents, &level, NULL), COBBLE_OK);

    file file = baked(level);
    cobble_level *again = loaded(&file);
    assert_string_equal(pixels_of(again), ".....> ....>>");
    assert_true(cobble_world_get_def(again->world)->walled);
    assert_string_equal(again->objects->name, "");
    cobble_level_destroy(again);
    level->world = NULL; /* The world outlives its level. */
    cobble_level_destroy(level);
    assert_int_equal(cobble_tile_get(contents.world, 1, 0).count, 1);
    cobble_world_destroy(contents.world);
}

static cobble_status try_loading(const file *file, heap *heap, cobble_error *error) {
    cobble_level *level = NULL;
    uint8_t *exact = malloc(file->size + !file->size); /* So that reading past the end is caught. */
    memcpy(exact, file->bytes, file->size);
    cobble_status status = cobble_level_load(
        exact, file->size, &(cobble_level_options){.allocator = heap_allocator(heap)}, &level,
        error);
    free(exact);
    assert_true((status == COBBLE_OK) == (level != NULL));
    cobble_level_destroy(level);
    assert_int_equal(heap->bytes, 0);
    return status;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    file file = version_1();
    heap counted = {0};
    assert_int_equal(try_loading(&file, &counted, NULL), COBBLE_OK);
    assert_true(counted.requests > 5);
    for (size_t refuse = 1; refuse <= counted.requests; refuse++) {
        cobble_error error;
        assert_int_equal(try_loading(&file, &(heap){.refuse = refuse}, &error), COBBLE_NO_MEMORY);
        assert_contains(error.message, "out of memory");
    }
}

static void any_damage_is_noticed(void **state) {
    (void)state;
    const file good = version_1();
    cobble_error error;
    for (size_t i = 0; i < good.size; i++) {
        file changed = good;
        changed.bytes[i] ^= 1U << i % 8;
        assert_int_equal(try_loading(&changed, &(heap){0}, &error), COBBLE_BAD_FILE);
        assert_contains(error.message, i < 8    ? "not a baked level"
                                       : i < 12 ? "baked in version"
                                       : i < 16 ? "bytes"
                                                : "checksum");
        changed = good;
        changed.size = i;
        assert_int_equal(try_loading(&changed, &(heap){0}, &error), COBBLE_BAD_FILE);
        assert_contains(error.message, i < 8 ? "not a baked level" : "cut off");
    }
}

static void put_word(uint8_t *bytes, size_t value) {
    for (size_t i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static void seal(file *file) {
    put_word(file->bytes + 12, file->size);
    put_word(file->bytes + file->size - 4, crc32(0, file->bytes, (uInt)file->size - 4));
}

static void a_few_bytes_cannot_ask_for_endless_work(void **state) {
    (void)state;
    /* 128 by 128 cells, no layers or kinds, and one run with 255 tiles in each cell. */
    const uint8_t body[] = {128, 0, 0, 0, 128, 0, 0, 0, 1, 0, 0, 0,    1,    0, 0,    0,
                            0,   0, 0, 0, 0,   0, 0, 0, 0, 0, 0, 0x80, 0x80, 1, 0xFF, 1};
    file file = version_1();
    memcpy(file.bytes + 16, body, sizeof body);
    seal(&file);
    cobble_error error;
    assert_int_equal(try_loading(&file, &(heap){0}, &error), COBBLE_BAD_FILE);
    assert_contains(error.message, "too many tiles");
}

static void a_right_checksum_is_not_trusted(void **state) {
    (void)state;
    const file good = version_1();
    const uint8_t values[] = {0, 1, 0x7F, 0xFF};
    size_t refused = 0;
    for (size_t i = 16; i < good.size - 4; i++)
        for (size_t k = 0; k < COUNT(values); k++) {
            file changed = good;
            changed.bytes[i] = values[k];
            seal(&changed);
            cobble_error error = {""};
            cobble_status status = try_loading(&changed, &(heap){.limit = 1 << 22}, &error);
            assert_null(strstr(error.message, "checksum"));
            refused += status == COBBLE_BAD_FILE;
        }
    assert_true(refused > good.size / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(version_1_opens_whole),
        MAP_TEST(baking_changes_nothing),
        MAP_TEST(a_games_own_world_can_be_baked),
        MAP_TEST(each_allocation_may_fail),
        MAP_TEST(any_damage_is_noticed),
        MAP_TEST(a_few_bytes_cannot_ask_for_endless_work),
        MAP_TEST(a_right_checksum_is_not_trusted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
