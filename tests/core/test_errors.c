/** Bad arguments, limits and stale handles are refused with a message, and change nothing. */
#include "testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FAR = COBBLE_MAX_COORDINATE };

static cobble_world *world;
static cobble_body hero, stale;
static uint64_t hash;

static int set_up(void **state) {
    (void)state;
    world = make_world(4, 4, NULL);
    OK(cobble_tile_set(world, 2, 0, 1));
    stale = add_box(world, BOX(0, 0, 8, 8), SOLID);
    OK(cobble_body_remove(world, stale));
    hero = add_box(world, BOX(0, 0, 8, 8), SOLID);
    OK(cobble_body_move(world, hero, 0.25, 0.5, NULL));
    hash = cobble_world_hash(world);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    cobble_world_destroy(world);
    return 0;
}

#define REFUSED(status, call)                                                                      \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_true(strlen(cobble_world_error(world)) > 0);                                        \
        assert_int_equal(cobble_world_hash(world), hash);                                          \
    } while (0)
#define BAD(call) REFUSED(COBBLE_BAD_ARGUMENT, call)
#define PAST_LIMIT(call) REFUSED(COBBLE_LIMIT, call)

static void refuse_moves(cobble_status status, cobble_body body, double dx, double dy) {
    cobble_move_report report;
    bool answer;
    REFUSED(status, cobble_body_move(world, body, dx, dy, NULL));
    REFUSED(status, cobble_body_move_straight(world, body, dx, dy, NULL));
    REFUSED(status, cobble_body_move_with(world, body, dx, dy, NULL, &report));
    REFUSED(status, cobble_body_push(world, body, dx, dy, NULL));
    REFUSED(status, cobble_body_shove(world, body, dx, dy, NULL));
    REFUSED(status, cobble_body_collide(world, body, dx, dy, 0, &answer));
    REFUSED(status, cobble_body_set_position(world, body, dx, dy));
    /* The bad entry takes each place in a batch that is longer than a vector. */
    enum { BATCH = 37 };
    cobble_body bodies[BATCH];
    cobble_vector amounts[BATCH];
    for (int bad = 0; bad < BATCH; bad++) {
        for (int i = 0; i < BATCH; i++) {
            bodies[i] = i == bad ? body : hero;
            amounts[i] = i == bad ? (cobble_vector){dx, dy} : (cobble_vector){0, 1};
        }
        REFUSED(status, cobble_body_move_many(world, bodies, amounts, BATCH, NULL));
    }
}

TEST(amounts_that_are_not_numbers_or_too_large) {
    refuse_moves(COBBLE_BAD_ARGUMENT, hero, NAN, 1);
    refuse_moves(COBBLE_BAD_ARGUMENT, hero, 1, NAN);
    const double large[] = {COBBLE_MAX_DISTANCE + 1.0, 1e10, 1e300, INFINITY};
    for (size_t i = 0; i < COUNT(large); i++) {
        refuse_moves(COBBLE_LIMIT, hero, large[i], 1);
        refuse_moves(COBBLE_LIMIT, hero, 1, -large[i]);
    }
    PAST_LIMIT(cobble_body_set_position(world, hero, FAR + 1, 0));
    PAST_LIMIT(cobble_body_set_position(world, hero, 0, -FAR - 0.5));
    const double remainders[] = {1, -1, NAN, 1e300};
    for (size_t i = 0; i < COUNT(remainders); i++) {
        BAD(cobble_body_set_remainder(world, hero, remainders[i], 0));
        BAD(cobble_body_set_remainder(world, hero, 0, remainders[i]));
    }
}

TEST(stale_and_invented_handles) {
    const cobble_body handles[] = {stale,
                                   {0, 0},
                                   {hero.index, hero.generation + 1},
                                   {hero.index + 1, 0},
                                   {hero.index + 1, 1},
                                   {UINT32_MAX, hero.generation}};
    for (size_t i = 0; i < COUNT(handles); i++) {
        cobble_body body = handles[i];
        cobble_body_state body_state;
        cobble_point at;
        cobble_contact contact;
        bool answer;
        assert_false(cobble_body_alive(world, body));
        refuse_moves(COBBLE_STALE_HANDLE, body, 1, 1);
#define STALE(call) REFUSED(COBBLE_STALE_HANDLE, call)
        STALE(cobble_body_remove(world, body));
        STALE(cobble_body_get(world, body, &body_state));
        STALE(cobble_body_get_position(world, body, &at));
        STALE(cobble_body_configure(world, body, &PLAIN));
        STALE(cobble_body_set_mask(world, body, NULL));
        STALE(cobble_body_set_remainder(world, body, 0, 0));
        STALE(cobble_body_set_collider(world, body, BOX(0, 0, 1, 1), &answer));
        STALE(cobble_body_unstick(world, body, 1, &answer));
        STALE(cobble_body_on_floor(world, body, &answer));
        STALE(cobble_body_contact(world, body, COBBLE_TOP, &contact));
        STALE(cobble_body_drop(world, body, &answer));
    }
}

TEST(bad_bodies) {
    const struct {
        cobble_status status;
        cobble_body_settings settings;
    } bad[] = {
        {COBBLE_BAD_ARGUMENT, {.type = 9}},
        {COBBLE_BAD_ARGUMENT, {.layer = 2}},
        {COBBLE_BAD_ARGUMENT, {.layer = COBBLE_SOLID | COBBLE_NO_LAYER}},
        {COBBLE_BAD_ARGUMENT, {.blocked_by = COBBLE_NO_LAYER << 1}},
        {COBBLE_BAD_ARGUMENT, {.one_way = (cobble_side)5}},
        {COBBLE_BAD_ARGUMENT, {.climb = -1}},
        {COBBLE_LIMIT, {.climb = COBBLE_MAX_DETOUR + 1}},
        {COBBLE_LIMIT, {.snap = COBBLE_MAX_DETOUR + 1}},
        {COBBLE_LIMIT, {.nudge = INT32_MAX}},
    };
    cobble_body body;
    bool answer;
    for (size_t i = 0; i < COUNT(bad); i++) {
        REFUSED(bad[i].status, cobble_body_configure(world, hero, &bad[i].settings));
        REFUSED(bad[i].status,
                cobble_body_add(world, &(cobble_body_def){.settings = bad[i].settings}, &body));
    }
    const cobble_box colliders[] = {{0, 0, -1, 1},      {0, 0, 0, 1},        {0, 0, 1, INT32_MIN},
                                    {0, 0, FAR + 1, 1}, {-FAR - 1, 0, 1, 1}, {0, INT32_MAX, 1, 1}};
    for (size_t i = 0; i < COUNT(colliders); i++) {
        cobble_status status = i < 3 ? COBBLE_BAD_ARGUMENT : COBBLE_LIMIT;
        cobble_box box = colliders[i];
        cobble_body_def def = {.width = box.width, .height = box.height, .offset = {box.x, box.y}};
        REFUSED(status, cobble_body_add(world, &def, &body));
        REFUSED(status, cobble_body_set_collider(world, hero, box, &answer));
    }
    PAST_LIMIT(cobble_body_add(world, &(cobble_body_def){.x = FAR + 1}, &body));
    PAST_LIMIT(cobble_body_add(world, &(cobble_body_def){.y = INT32_MIN}, &body));
    PAST_LIMIT(cobble_body_unstick(world, hero, 1025, &answer));
    BAD(cobble_body_unstick(world, hero, -1, &answer));
    BAD(cobble_body_contact(world, hero, COBBLE_NO_SIDE, &(cobble_contact){0}));
}

TEST(bad_tiles) {
    const int32_t flat[16] = {0}, tall[16] = {17}, sunk[16] = {-1};
    const uint8_t mask[256] = {0};
    const cobble_tile_def bad[] = {
        {.layer = 2},
        {.layer = COBBLE_NO_LAYER},
        {.one_way = (cobble_side)9},
        {.heights = flat, .height_count = 15},
        {.heights = tall, .height_count = 16},
        {.heights = sunk, .height_count = 16},
        {.heights = flat, .height_count = 16, .side = (cobble_side)9},
        {.heights = flat, .height_count = 16, .mask = mask},
    };
    for (size_t i = 0; i < COUNT(bad); i++) {
        BAD(cobble_tile_define(world, 2, &bad[i]));
        assert_int_equal(cobble_tile_describe(world, 2).layer, 0);
    }
    BAD(cobble_tile_define(world, 0, &(cobble_tile_def){0}));
    PAST_LIMIT(cobble_tile_define(world, COBBLE_MAX_TILE_ID + 1, &(cobble_tile_def){0}));
    BAD(cobble_tile_define(world, 1, &(cobble_tile_def){.one_way = COBBLE_TOP}));
    OK(cobble_tile_define(world, 1, &(cobble_tile_def){0}));
    const cobble_point outside[] = {{-1, 0}, {4, 0}, {0, 4}, {0, INT32_MIN}};
    for (size_t i = 0; i < COUNT(outside); i++) {
        BAD(cobble_tile_set(world, outside[i].x, outside[i].y, 1));
        BAD(cobble_tile_add(world, outside[i].x, outside[i].y, 1));
        assert_int_equal(cobble_tile_get(world, outside[i].x, outside[i].y).count, 0);
    }
    const int32_t undefined[] = {2, -1, 65537};
    for (size_t i = 0; i < COUNT(undefined); i++) {
        BAD(cobble_tile_set(world, 2, 0, undefined[i]));
        BAD(cobble_tile_add(world, 2, 0, undefined[i]));
        BAD(cobble_tile_get_mask(world, undefined[i], (uint8_t[256]){0}));
    }
}

TEST(bad_casts_and_queries) {
    cobble_ray rays[20] = {[19] = {{0, 0}, {0, FAR + 1}}};
    cobble_hit hits[20];
    cobble_point reached;
    PAST_LIMIT(cobble_world_raycast(world, rays[19], NULL, hits));
    PAST_LIMIT(cobble_world_raycast(world, (cobble_ray){{INT32_MIN, 0}, {0, 0}}, NULL, hits));
    PAST_LIMIT(cobble_world_raycast_many(world, rays, COUNT(rays), NULL, hits));
    PAST_LIMIT(cobble_world_boxcast(world, BOX(0, 0, 1, 1), rays[19].to, NULL, &reached, hits));
    BAD(cobble_world_boxcast(world, BOX(0, 0, -1, 1), rays[0].to, NULL, &reached, hits));
    const cobble_area areas[] = {
        {.kind = (cobble_area_kind)9},           {COBBLE_AREA_BOX, .width = -1, .height = 1},
        {COBBLE_AREA_CIRCLE, .radius = NAN},     {COBBLE_AREA_SEGMENT, .radius = -1},
        {COBBLE_AREA_POINT, .x = FAR + 1},       {COBBLE_AREA_BOX, .width = 1, .height = INT32_MAX},
        {COBBLE_AREA_CIRCLE, .radius = FAR + 1}, {COBBLE_AREA_SEGMENT, .to = {0, INT32_MIN}},
    };
    cobble_body_list bodies;
    cobble_hit_list tiles;
    for (size_t i = 0; i < COUNT(areas); i++) {
        cobble_status status = i < 4 ? COBBLE_BAD_ARGUMENT : COBBLE_LIMIT;
        REFUSED(status, cobble_query_bodies(world, &areas[i], NULL, &bodies));
        REFUSED(status, cobble_query_tiles(world, &areas[i], NULL, &tiles));
    }
    cobble_query_options unknown = {.types = (const cobble_type[]){7}, .type_count = 1};
    BAD(cobble_query_bodies(world, &(cobble_area){0}, &unknown, &bodies));
    cobble_body nearest;
    BAD(cobble_query_nearest(world, rays[0].to, NAN, NULL, &nearest, NULL));
    PAST_LIMIT(cobble_query_nearest(world, rays[19].to, 1, NULL, &nearest, NULL));
}

TEST(bad_worlds) {
    const cobble_world_def bad[] = {
        {-1, 1, .tile_width = 16, .tile_height = 16},
        {1, 1, .tile_width = 16, .tile_height = 0},
        {1, 1, 16, 16, .instruction_set = (cobble_instruction_set)9},
        {1, 1, .tile_width = COBBLE_MAX_TILE_SIDE + 1, .tile_height = 16},
        {16385, 16384, .tile_width = 1, .tile_height = 1},
        {INT32_MAX, INT32_MAX, .tile_width = 1, .tile_height = 1},
        {1 << 20, 1, .tile_width = 1024, .tile_height = 1},
        {1, 1, 16, 16, .origin = {0, -FAR - 1}},
    };
    for (size_t i = 0; i < COUNT(bad); i++) {
        cobble_world *made = NULL;
        cobble_error error = {""};
        assert_int_equal(cobble_world_create(&bad[i], &made, &error),
                         i < 3 ? COBBLE_BAD_ARGUMENT : COBBLE_LIMIT);
        assert_true(!made && error.message[0]);
    }
    cobble_world_destroy(NULL);
}

TEST(names_up_to_their_limits) {
    char name[16];
    cobble_layers layer;
    cobble_type type = 0, again;
    for (int i = 1; i < COBBLE_MAX_LAYERS; i++) {
        snprintf(name, sizeof name, "%d", i);
        OK(cobble_layer_define(world, name, &layer));
        assert_int_equal(layer, (cobble_layers)1 << i);
        assert_string_equal(cobble_layer_name(world, layer), name);
    }
    PAST_LIMIT(cobble_layer_define(world, "one more", &layer));
    assert_non_null(strstr(cobble_world_error(world), "32"));
    OK(cobble_layer_define(world, "solid", &layer));
    assert_int_equal(layer, COBBLE_SOLID);
    cobble_cast_options unknown = {.layers = cobble_layer_find(world, "one more")};
    assert_int_equal(unknown.layers, COBBLE_UNKNOWN_LAYER);
    assert_int_equal(cobble_world_raycast(world, (cobble_ray){0}, &unknown, NULL),
                     COBBLE_BAD_ARGUMENT);
    assert_null(cobble_layer_name(world, 3));
    BAD(cobble_type_define(world, "orphan", 5, &type));
    for (int i = 1; i <= COBBLE_MAX_TYPES; i++) {
        snprintf(name, sizeof name, "%d", i);
        OK(cobble_type_define(world, name, (cobble_type)(i - 1), &type));
    }
    PAST_LIMIT(cobble_type_define(world, "one more", 0, &again));
    BAD(cobble_type_define(world, "7", 1, &again));
    OK(cobble_type_define(world, "7", 6, &again));
    assert_int_equal(again, cobble_type_find(world, "7"));
    assert_string_equal(cobble_type_name(world, type), "65535");
    assert_null(cobble_type_name(world, 0));
    assert_true(cobble_type_is(world, type, 1) && !cobble_type_is(world, 1, type));
}

TEST(missing_arguments) {
    cobble_body body;
    cobble_layers layer;
    cobble_type type;
    cobble_world *made;
    BAD(cobble_body_add(world, NULL, &body));
    BAD(cobble_body_add(world, &(cobble_body_def){.mask = (const uint8_t[]){1}}, &body));
    BAD(cobble_body_get(world, hero, NULL));
    BAD(cobble_body_get_mask(world, hero, NULL));
    BAD(cobble_body_configure(world, hero, NULL));
    BAD(cobble_body_move_many(world, NULL, &(cobble_vector){1, 1}, 1, NULL));
    BAD(cobble_body_move_many(world, &hero, NULL, 1, NULL));
    BAD(cobble_world_raycast_many(world, NULL, 1, NULL, NULL));
    BAD(cobble_query_bodies(world, NULL, NULL, &(cobble_body_list){0}));
    BAD(cobble_layer_define(world, "", &layer));
    BAD(cobble_type_define(world, NULL, 0, &type));
    BAD(cobble_world_draw(world, NULL, NULL));
    BAD(cobble_world_snapshot(world, NULL));
    BAD(cobble_world_restore(world, NULL));
    assert_int_equal(cobble_world_create(NULL, &made, NULL), COBBLE_BAD_ARGUMENT);
}

typedef struct meddler {
    cobble_snapshot *snapshot;
    cobble_verdict verdict;
    int calls;
} meddler;

/** From inside a callback, reading is allowed and changing is not. */
static void meddle(meddler *self) {
    cobble_body body;
    cobble_body_list found;
    cobble_hit hit;
    bool answer;
    const cobble_status refusals[] = {
        cobble_body_move(world, hero, 1, 1, NULL),
        cobble_body_move_many(world, &hero, &(cobble_vector){1, 1}, 1, NULL),
        cobble_body_move_straight(world, hero, 1, 1, NULL),
        cobble_body_push(world, hero, 1, 1, NULL),
        cobble_body_shove(world, hero, 1, 1, NULL),
        cobble_body_drop(world, hero, &answer),
        cobble_body_add(world, &(cobble_body_def){0}, &body),
        cobble_body_remove(world, hero),
        cobble_body_set_position(world, hero, 1, 1),
        cobble_body_set_remainder(world, hero, 0, 0),
        cobble_body_set_mask(world, hero, NULL),
        cobble_body_set_collider(world, hero, BOX(0, 0, 1, 1), &answer),
        cobble_body_unstick(world, hero, 1, &answer),
        cobble_body_configure(world, hero, &PLAIN),
        cobble_tile_define(world, 2, &(cobble_tile_def){0}),
        cobble_tile_set(world, 0, 0, 1),
        cobble_tile_add(world, 0, 0, 1),
        cobble_world_step(world, NULL, NULL),
        cobble_world_restore(world, self->snapshot),
    };
    for (size_t i = 0; i < COUNT(refusals); i++)
        if (refusals[i] != COBBLE_BUSY)
            fail_msg("Call %zu gave status %d.", i, refusals[i]);
    OK(cobble_body_on_floor(world, hero, &answer));
    OK(cobble_query_bodies(world, &(cobble_area){0}, NULL, &found));
    OK(cobble_world_raycast(world, (cobble_ray){{20, 12}, {60, 12}}, NULL, &hit));
    assert_int_equal(hit.pixel.x, 32);
    self->calls++;
}

static cobble_verdict meddling_filter(void *context, const cobble_hit *blocker) {
    assert_true(blocker->kind == COBBLE_HIT_TILE && blocker->column == 2 && blocker->tile == 1);
    meddle(context);
    return ((meddler *)context)->verdict;
}

static void meddling_pen(void *context, cobble_box box, const cobble_ink *ink) {
    (void)box, (void)ink;
    meddle(context);
}

TEST(changes_from_inside_a_callback) {
    meddler self = {.verdict = COBBLE_CANCEL};
    OK(cobble_world_snapshot(world, &self.snapshot));
    OK(cobble_world_draw(world, &(cobble_pen){.box = meddling_pen, .context = &self}, NULL));
    assert_int_equal(self.calls, 2);
    cobble_move_options options = {.filter = meddling_filter, .context = &self};
    REFUSED(COBBLE_CANCELLED, cobble_body_move_with(world, hero, 50, 0, &options, NULL));
    self.verdict = COBBLE_BLOCK;
    OK(cobble_body_move_with(world, hero, 50, 0, &options, NULL));
    assert_at(world, hero, 24, 0);
    self.verdict = COBBLE_PASS;
    OK(cobble_body_move_with(world, hero, 50, 0, &options, NULL));
    assert_at(world, hero, 74, 0);
}

TEST(any_result_of_a_move_may_be_null) {
    cobble_ray ray = {{20, 0}, {60, 0}};
    OK(cobble_body_collide(world, hero, 1, 1, 0, NULL));
    OK(cobble_body_on_floor(world, hero, NULL));
    OK(cobble_body_contact(world, hero, COBBLE_LEFT, NULL));
    OK(cobble_body_drop(world, hero, NULL));
    OK(cobble_body_move_many(world, NULL, NULL, 0, NULL));
    OK(cobble_world_raycast(world, ray, NULL, NULL));
    OK(cobble_world_raycast_many(world, &ray, 1, NULL, NULL));
    OK(cobble_world_raycast_many(world, NULL, 0, NULL, NULL));
    OK(cobble_world_boxcast(world, BOX(20, 0, 2, 2), ray.to, NULL, NULL, NULL));
    assert_int_equal(cobble_world_hash(world), hash);
}

#define FRESH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(amounts_that_are_not_numbers_or_too_large),
        FRESH(stale_and_invented_handles),
        FRESH(bad_bodies),
        FRESH(bad_tiles),
        FRESH(bad_casts_and_queries),
        FRESH(bad_worlds),
        FRESH(names_up_to_their_limits),
        FRESH(missing_arguments),
        FRESH(changes_from_inside_a_callback),
        FRESH(any_result_of_a_move_may_be_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
