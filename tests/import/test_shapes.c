/* Shapes as pixels, against a test of each pixel's centre. */
#include "fixture.h"

#include <math.h>

enum { COLUMNS = 3, ROWS = 3, MOST_POINTS = 7 };

typedef struct shape {
    double x, y, width, height, rotation;
    int kind, count;
    cobble_vector points[MOST_POINTS];
} shape;

enum { RECTANGLE, ELLIPSE, CAPSULE, POLYGON };

/* Four decimals, so that the file holds it exactly enough and ties are rare. */
static double any_number(dice *dice, int low, int high) {
    return roll(dice, low * 10007, high * 10007) / 10000.0;
}

static shape any_shape(dice *dice, int size) {
    shape shape = {.kind = roll(dice, RECTANGLE, POLYGON)};
    double *const numbers[] = {&shape.x, &shape.y, &shape.width, &shape.height};
    for (size_t i = 0; i < COUNT(numbers); i++)
        *numbers[i] = any_number(dice, 1, size);
    shape.rotation = roll(dice, 0, 1) ? any_number(dice, -360, 360) : 0;
    shape.count = shape.kind == POLYGON ? roll(dice, 3, MOST_POINTS) : 0;
    for (int i = 0; i < shape.count; i++) {
        shape.points[i].x = any_number(dice, -size, size);
        shape.points[i].y = any_number(dice, -size, size);
    }
    return shape;
}

static const char *xml_of(const shape *shape) {
    const char *points = "";
    for (int i = 0; i < shape->count; i++)
        points = text("%s %.4f,%.4f", points, shape->points[i].x, shape->points[i].y);
    const char *const markers[] = {"", "<ellipse/>", "<capsule/>",
                                   text("<polygon points='%s'/>", points)};
    return text("<object x='%.4f' y='%.4f' width='%.4f' height='%.4f' rotation='%.4f'>%s</object>",
                shape->x, shape->y, shape->width, shape->height, shape->rotation,
                markers[shape->kind]);
}

static bool contains(const shape *shape, double x, double y) {
    double angle = shape->rotation * acos(-1) / 180;
    double u = (x - shape->x) * cos(angle) + (y - shape->y) * sin(angle);
    double v = (y - shape->y) * cos(angle) - (x - shape->x) * sin(angle);
    double dx = fabs(u - shape->width / 2);
    double dy = fabs(v - shape->height / 2);
    double radius = fmin(shape->width, shape->height) / 2;
    if (shape->kind == RECTANGLE)
        return dx < shape->width / 2 && dy < shape->height / 2;
    if (shape->kind == ELLIPSE)
        return hypot(dx / shape->width, dy / shape->height) < 0.5;
    if (shape->kind == CAPSULE)
        return hypot(fmax(dx - shape->width / 2 + radius, 0),
                     fmax(dy - shape->height / 2 + radius, 0)) < radius;
    bool inside = false;
    for (int i = 0; i < shape->count; i++) {
        cobble_vector a = shape->points[i];
        cobble_vector b = shape->points[(i + 1) % shape->count];
        if ((a.y > v) != (b.y > v) && u < a.x + (b.x - a.x) * (v - a.y) / (b.y - a.y))
            inside = !inside;
    }
    return inside;
}

typedef struct scene {
    int cell_width, cell_height, tile_width, tile_height;
    cobble_vector offset;
    shape tile, object;
    uint32_t gids[COLUMNS * ROWS];
} scene;

static bool tile_covers(const scene *scene, int cell, double x, double y) {
    uint32_t gid = scene->gids[cell];
    bool turned = gid & 0x20000000;
    double width = turned ? scene->tile_height : scene->tile_width;
    double height = turned ? scene->tile_width : scene->tile_height;
    int bottom = (cell / COLUMNS + 1) * scene->cell_height;
    x -= scene->offset.x + cell % COLUMNS * scene->cell_width;
    y -= scene->offset.y + bottom - height;
    x = gid & 0x80000000 ? width - x : x;
    y = gid & 0x40000000 ? height - y : y;
    return gid && contains(&scene->tile, turned ? y : x, turned ? x : y);
}

static bool scene_covers(const scene *scene, double x, double y) {
    bool covered = contains(&scene->object, x, y);
    for (int cell = 0; cell < COLUMNS * ROWS && !covered; cell++)
        covered = tile_covers(scene, cell, x, y);
    return covered;
}

static const char *map_of(const scene *scene) {
    const char *cells = text("%u", scene->gids[0]);
    for (int i = 1; i < COLUMNS * ROWS; i++)
        cells = text("%s,%u", cells, scene->gids[i]);
    return text(
        "<map width='%d' height='%d' tilewidth='%d' tileheight='%d'><tileset firstgid='1' "
        "tilewidth='%d' tileheight='%d'><tile id='0'><objectgroup>%s</objectgroup></tile></tileset>"
        "<group offsetx='%.4f' offsety='%.4f'>%s</group><objectgroup "
        "name='A'>%s</objectgroup></map>",
        COLUMNS, ROWS, scene->cell_width, scene->cell_height, scene->tile_width, scene->tile_height,
        xml_of(&scene->tile), scene->offset.x, scene->offset.y,
        csv_layer("A", COLUMNS, ROWS, cells), xml_of(&scene->object));
}

static void random_shapes_match_pixel_centres(void **state) {
    for (uint64_t seed = 1; seed <= 120; seed++) {
        dice dice = {seed};
        scene scene = {.cell_width = roll(&dice, 1, seed % 8 ? 12 : 140)};
        scene.cell_height = roll(&dice, 1, 12);
        scene.tile_width = roll(&dice, 1, 2 * scene.cell_width);
        scene.tile_height = roll(&dice, 1, 16);
        scene.offset.x = any_number(&dice, -5, 5);
        scene.offset.y = any_number(&dice, -5, 5);
        scene.tile = any_shape(&dice, scene.tile_width);
        scene.object = any_shape(&dice, 2 * scene.cell_width);
        for (int i = 0; i < COLUMNS * ROWS; i++)
            scene.gids[i] = roll(&dice, 0, 1) ? (uint32_t)roll(&dice, 0, 7) << 29 | 1 : 0;
        options.solid = (cobble_strings)STRINGS("A");
        const cobble_level *level = load(map_of(&scene));
        for (int32_t y = 0; y < level->bounds.height; y++)
            for (int32_t x = 0; x < level->bounds.width; x++)
                if ((pixel_at(level, x, y) == '#') != scene_covers(&scene, x + 0.5, y + 0.5))
                    fail_msg("pixel %d, %d of %s", x, y, map_of(&scene));
        fixture_reset(state);
    }
}

static const cobble_level *with_objects(int columns, int rows, const char *layer,
                                        const char *objects) {
    return load(tmx(columns, rows,
                    "<tile id='0'><objectgroup><object width='2' height='1'/></objectgroup></tile>",
                    text("<objectgroup name='%s'>%s</objectgroup>", layer, objects)));
}

static void a_tied_centre_is_in_if_the_shape_is_right_or_below(void **state) {
    (void)state;
    assert_string_equal(
        pixels_of(with_objects(1, 1, "Walls", "<object><polygon points='0,4 4,0 4,4'/></object>")),
        "...# ..## .### ####");
    assert_string_equal(
        pixels_of(with_objects(1, 1, "Walls", "<object><polygon points='0,0 4,4 0,4'/></object>")),
        ".... #... ##.. ###.");
    assert_string_equal(
        pixels_of(with_objects(1, 1, "Walls", "<object x='0.5' y='1.5' width='2' height='1'/>")),
        ".... ##.. .... ....");
}

static void a_tile_object_scales_and_flips_its_shapes(void **state) {
    (void)state;
    assert_string_equal(
        pixels_of(
            with_objects(2, 1, "Walls", "<object gid='2147483649' y='4' width='8' height='4'/>")),
        "....#### ........ ........ ........");
}

static void a_polyline_is_a_thin_wall(void **state) {
    (void)state;
    assert_string_equal(
        pixels_of(with_objects(2, 1, "Walls",
                               "<object y='3'><polyline points='0,0 4,0 7,-3'/></object>")),
        "......## .....### ....###. ######..");
}

static void objects_outside_the_map_still_block(void **state) {
    (void)state;
    const char *wall = "<object x='-6' width='2' height='4'/>";
    const cobble_level *level = with_objects(1, 1, "Walls", wall);
    assert_int_equal(level->bounds.x, 0);
    assert_true(pixel_at(level, -7, 0) == '.' && pixel_at(level, -6, 0) == '#' &&
                pixel_at(level, -4, 0) == '.');
}

static void a_thick_one_way_shape_has_one_surface(void **state) {
    (void)state;
    const char *const faces[] = {"one-way", "one-way-bottom", "one-way-left", "one-way-right"};
    const cobble_vector moves[] = {{0, 20}, {0, -20}, {20, 0}, {-20, 0}};
    for (size_t i = 0; i < COUNT(faces); i++) {
        options.rules = (cobble_strings)STRINGS(text("layer:A=%s", faces[i]));
        cobble_world *world =
            with_objects(4, 4, "A", "<object x='2' y='2' width='12' height='12'/>")->world;
        /* From outside it lands on the face; from one pixel in, it passes right through. */
        for (int32_t inside = 0; inside <= 1; inside++) {
            int32_t start = moves[i].x + moves[i].y > 0 ? 1 + inside : 14 - inside;
            cobble_body body;
            cobble_move move;
            cobble_body_def def = {moves[i].x != 0 ? start : 7, moves[i].y != 0 ? start : 7, 1, 1};
            assert_int_equal(cobble_body_add(world, &def, &body), COBBLE_OK);
            assert_int_equal(cobble_body_move(world, body, moves[i].x, moves[i].y, &move),
                             COBBLE_OK);
            assert_int_equal(move.x - def.x + move.y - def.y,
                             inside * (int32_t)(moves[i].x + moves[i].y));
        }
    }
}

static void identical_cells_share_one_tile(void **state) {
    (void)state;
    const char *half = "<objectgroup><object y='2' width='4' height='2'/></objectgroup>";
    const char *tiles = text("<tile id='0'>%s</tile><tile id='1'>%s</tile>", half, half);
    assert_int_equal(
        load(tmx(5, 1, tiles, csv_layer("Walls", 5, 1, "1,2,2147483649,3,4")))->tile_count, 2);
    /* Parts of neighbours join up again in the cell that they share. */
    const cobble_level *shifted = load(
        tmx(3, 1, "", text("<group offsetx='1'>%s</group>", csv_layer("Walls", 3, 1, "1,2,0"))));
    cobble_tile_ids middle = cobble_tile_get(shifted->world, 1, 0);
    assert_int_equal(middle.count, 1);
    assert_true(cobble_tile_describe(shifted->world, middle.items[0]).whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(random_shapes_match_pixel_centres),
        MAP_TEST(a_tied_centre_is_in_if_the_shape_is_right_or_below),
        MAP_TEST(a_tile_object_scales_and_flips_its_shapes),
        MAP_TEST(a_polyline_is_a_thin_wall),
        MAP_TEST(objects_outside_the_map_still_block),
        MAP_TEST(a_thick_one_way_shape_has_one_surface),
        MAP_TEST(identical_cells_share_one_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
