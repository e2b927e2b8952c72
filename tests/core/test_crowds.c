/** More bodies than the naive walk can hold, against a plain list of their boxes. */
#include "dice.h"
#include "testing.h"

enum { CROWD = 400, TURNS = 1200 };

typedef struct crowd {
    cobble_world *world;
    dice dice;
    int32_t spread, largest;
    cobble_body bodies[CROWD];
    cobble_box boxes[CROWD];
} crowd;

/** Some are 256 units from others, where the index's bytes repeat. */
static cobble_box random_box(crowd *self) {
    int32_t size = one_in(&self->dice, 8) ? self->largest : roll(&self->dice, 1, self->largest);
    cobble_box box = {.x = roll(&self->dice, -self->spread, self->spread)};
    box.x += one_in(&self->dice, 4) ? 16 * self->largest * roll(&self->dice, -9, 9) : 0;
    box.y = roll(&self->dice, -self->spread, self->spread);
    box.width = size;
    box.height = roll(&self->dice, 1, size);
    return box;
}

static bool overlap(cobble_box a, cobble_box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static void add(crowd *self, int i) {
    self->boxes[i] = random_box(self);
    self->bodies[i] = add_box(self->world, self->boxes[i], SOLID);
}

static bool meets_another(const crowd *self, int i, cobble_box area) {
    for (int other = 0; other < CROWD; other++)
        if (other != i && overlap(area, self->boxes[other]))
            return true;
    return false;
}

static void check_move(crowd *self, int i) {
    cobble_box *box = &self->boxes[i];
    int32_t most = one_in(&self->dice, 4) ? 110 : 5;
    int32_t dx = roll(&self->dice, -most, most), dy = roll(&self->dice, -most, most);
    cobble_move move;
    OK(cobble_body_move(self->world, self->bodies[i], dx, dy, &move));
    for (int32_t step = dx < 0 ? -1 : 1; dx; dx -= step, box->x += step)
        if (meets_another(self, i,
                          BOX(box->x + (step < 0 ? -1 : box->width), box->y, 1, box->height)))
            break;
    for (int32_t step = dy < 0 ? -1 : 1; dy; dy -= step, box->y += step)
        if (meets_another(self, i,
                          BOX(box->x, box->y + (step < 0 ? -1 : box->height), box->width, 1)))
            break;
    assert_true(move.x == box->x && move.y == box->y);
    assert_true(move.hit_x == (dx != 0) && move.hit_y == (dy != 0));
}

static void check_query(crowd *self) {
    cobble_box area = random_box(self);
    area.width *= roll(&self->dice, 1, 20);
    area.height *= roll(&self->dice, 1, 20);
    size_t expected = 0;
    for (int i = 0; i < CROWD; i++)
        expected += overlap(area, self->boxes[i]);
    cobble_body_list found;
    OK(cobble_query_bodies(self->world,
                           &(cobble_area){COBBLE_AREA_BOX, area.x, area.y, area.width, area.height},
                           NULL, &found));
    assert_int_equal(found.count, expected);
}

static void play(uint64_t seed, int32_t spread, int32_t largest) {
    crowd self = {make_world(0, 0, NULL), {.state = seed}, spread, largest};
    for (int i = 0; i < CROWD; i++)
        add(&self, i);
    for (int turn = 0; turn < TURNS; turn++) {
        int i = roll(&self.dice, 0, CROWD - 1);
        check_move(&self, i);
        if (turn % 4)
            continue;
        OK(cobble_body_remove(self.world, self.bodies[i]));
        add(&self, i);
        check_query(&self);
    }
    cobble_world_destroy(self.world);
}

TEST(heaps_overflow_their_buckets) {
    play(1, 20, 16);
    play(2, 60, 4);
}

TEST(crowds_of_each_size_find_all_their_neighbours) {
    for (int32_t largest = 4; largest <= 256; largest *= 2)
        play((uint64_t)largest, 12 * largest, largest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heaps_overflow_their_buckets),
        cmocka_unit_test(crowds_of_each_size_find_all_their_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
