/** Debug drawing, against the pixels of the naive world. */
#include "game.h"
#include "testing.h"

enum { VIEW = 96 };

/** How many tiles were drawn over each pixel of the view, weighted by what they are. */
typedef struct canvas {
    twin *twin;
    cobble_box view;
    uint64_t tiles[VIEW][VIEW];
    bool bodies[NAIVE_BODIES];
    cobble_ink_kind last;
} canvas;

static uint64_t weight(cobble_layers layer, cobble_side one_way, bool whole) {
    return dice_mix(layer * 16 + (uint64_t)one_way * 2 + whole);
}

static void paint(void *context, cobble_box box, const cobble_ink *ink) {
    canvas *self = context;
    assert_true(box.width > 0 && box.height > 0);
    assert_true(ink->kind == COBBLE_INK_BODY || self->last != COBBLE_INK_BODY);
    self->last = ink->kind;
    if (ink->kind == COBBLE_INK_BODY) {
        const naive_body *body = twin_body(self->twin, ink->body);
        cobble_box collider = naive_collider(body);
        if (body->width)
            assert_memory_equal(&box, &collider, sizeof box);
        assert_true(ink->layer == body->settings.layer && ink->one_way == body->settings.one_way);
        assert_false(self->bodies[body - self->twin->naive.bodies]);
        self->bodies[body - self->twin->naive.bodies] = true;
        return;
    }
    cobble_box seen = naive_intersect(box, self->view);
    for (int32_t i = 0; i < seen.width * seen.height; i++)
        self->tiles[seen.y - self->view.y + i / seen.width]
                   [seen.x - self->view.x + i % seen.width] +=
            weight(ink->layer, ink->one_way, ink->kind == COBBLE_INK_TILE);
}

static uint64_t weight_at(twin *both, cobble_box pixel) {
    const naive_hits *things = naive_things_in(&both->naive, pixel, COBBLE_ALL_LAYERS);
    uint64_t sum = 0;
    for (const naive_hit *each = things->items; each < things->items + things->count; each++)
        if (each->hit.kind == COBBLE_HIT_TILE)
            sum += weight(each->hit.layer, each->hit.one_way,
                          cobble_tile_describe(both->world, each->hit.tile).whole);
    return sum;
}

static void draw_game(uint64_t seed, const void *context) {
    (void)context;
    game *played = game_create((dice){.state = seed}, (game_rules){.features = GAME_SHAPES});
    canvas *self = test_calloc(1, sizeof *self);
    twin *both = self->twin = played->twin;
    cobble_point corner = game_point(played);
    self->view = BOX(corner.x, corner.y, VIEW, VIEW);
    bool all = seed % 4 == 0;
    twin_begin(both, corner, "draw");
    OK(cobble_world_draw(both->world, &(cobble_pen){.box = paint, .context = self},
                         all ? NULL : &self->view));
    for (int32_t i = 0; i < VIEW * VIEW; i++)
        TWIN_EXPECT(both, self->tiles[i / VIEW][i % VIEW] ==
                              weight_at(both, BOX(corner.x + i % VIEW, corner.y + i / VIEW, 1, 1)));
    for (int i = 0; i < both->naive.body_count; i++) {
        cobble_box collider = naive_collider(&both->naive.bodies[i]);
        if (collider.width)
            TWIN_EXPECT(both,
                        self->bodies[i] == (all || naive_boxes_overlap(collider, self->view)));
    }
    OK(cobble_world_draw(both->world, &(cobble_pen){0}, NULL));
    test_free(self);
    game_destroy(played);
}

TEST(boxes_cover_exactly_the_tiles_and_bodies_in_view) {
    game_for_seeds(150, draw_game, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_cover_exactly_the_tiles_and_bodies_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
