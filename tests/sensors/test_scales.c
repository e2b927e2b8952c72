/* Crowds at every scale, with any radii and huge colliders, against all pairs. */
#include "scene.h"

#include <math.h>

enum { CROWD = 200 };

typedef struct member {
    cobble_body body;
    cobble_sensor sensor;
    cobble_box box;
    double radius;
} member;

static uint64_t random_state;
static long rounds = 150;

/* From 1 to about `most`, each order of magnitude as likely as the next. */
static double up_to(double most) {
    return pow(most, test_random(&random_state) / 0x1p31);
}

static double gap(int32_t at, int32_t low, int32_t size) {
    return fmax(0, fmax(low - at, at - (low + size - 1)));
}

static bool should_hold(cobble_sensor_kind kind, const member *a, const member *b) {
    bool boxed = kind == COBBLE_COLLISION_RADAR;
    double distance = hypot(gap(a->box.x, b->box.x, boxed ? b->box.width : 1),
                            gap(a->box.y, b->box.y, boxed ? b->box.height : 1));
    return a != b && distance < a->radius + (kind == COBBLE_SENSOR ? b->radius : 0);
}

/* Clusters are a power of two apart, so that their coordinates agree in the low bits. */
static int32_t random_coordinate(int32_t spread, int32_t apart) {
    int32_t cluster = (int32_t)(test_random(&random_state) % 3) - 1;
    int32_t inward = (int32_t)(test_random(&random_state) % (uint32_t)spread);
    return cluster * apart + (cluster > 0 ? -inward : inward);
}

static size_t check_crowd(cobble_sensor_kind kind) {
    member crowd[CROWD];
    int32_t spread = (int32_t)up_to(1 << 20);
    int32_t apart =
        test_random(&random_state) % 2 ? 1 << (13 + test_random(&random_state) % 16) : 0;
    double least = up_to(spread + 1);
    double variety = up_to(100);
    double sizes = up_to(1 << 20);
    for (member *m = crowd; m < crowd + CROWD; m++) {
        m->box.x = random_coordinate(spread, apart);
        m->box.y = random_coordinate(spread, apart);
        m->box.width = (int32_t)up_to(sizes);
        m->box.height = (int32_t)up_to(sizes);
        m->radius = least * up_to(variety) / 4;
        cobble_body_def def = {.x = m->box.x,
                               .y = m->box.y,
                               .width = m->box.width,
                               .height = m->box.height,
                               .settings.type = prey};
        cobble_sensor_settings settings = hunting(m->radius);
        assert_ok(cobble_body_add(world, &def, &m->body));
        assert_ok(cobble_sensor_add(world, m->body, kind, &settings, &m->sensor));
    }
    assert_ok(cobble_world_step(world, NULL, NULL));
    size_t pairs = 0;
    for (const member *a = crowd; a < crowd + CROWD; a++) {
        cobble_body_list held;
        assert_ok(cobble_sensor_held(world, a->sensor, &held));
        size_t count = 0;
        for (const member *b = crowd; b < crowd + CROWD; b++)
            if (should_hold(kind, a, b))
                assert_true(count < held.count && same_body(held.items[count++], b->body));
        assert_int_equal(held.count, count);
        pairs += count;
    }
    for (int i = 0; i < CROWD; i++)
        assert_ok(cobble_body_remove(world, crowd[i].body));
    return pairs;
}

static void crowds_agree_with_all_pairs(void **state) {
    (void)state;
    for (cobble_sensor_kind kind = COBBLE_RADAR; kind <= COBBLE_COLLISION_RADAR; kind++) {
        size_t pairs = 0;
        for (int i = 0; i < rounds; i++)
            pairs += check_crowd(kind);
        assert_true(pairs > 100000);
    }
}

/* An argument gives the number of crowds of each kind. */
int main(int argc, char **argv) {
    if (argc > 1)
        rounds = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {SCENE(crowds_agree_with_all_pairs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
