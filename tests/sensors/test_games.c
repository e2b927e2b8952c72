/* Random games against the naive version. Arguments: how many games, and which tests. */
#include "game.h"
#include "support.h"
#include "throng.h"

static uint64_t games = 10;

static void games_agree_with_the_naive_version(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < games; seed++)
        assert_true(game_play((game_def){.seed = seed}).enters > 0);
}

static void every_instruction_set_gives_the_same_game(void **state) {
    (void)state;
    for (uint64_t seed = 21; seed < 21 + games / 4; seed += 2) {
        uint64_t plain = game_play((game_def){seed, COBBLE_PLAIN_C, 1, false}).hash;
        for (cobble_instruction_set set = COBBLE_AVX2; set <= COBBLE_NEON; set++)
            if (cobble_instruction_set_available(set))
                assert_int_equal(game_play((game_def){seed, set, 1, false}).hash, plain);
    }
}

static void every_thread_count_gives_the_same_game(void **state) {
    (void)state;
    for (uint64_t seed = 40; seed < 40 + games / 10; seed++) {
        uint64_t alone = game_play((game_def){.seed = seed}).hash;
        for (int32_t threads = 2; threads <= 8; threads *= 4)
            assert_int_equal(game_play((game_def){.seed = seed, .threads = threads}).hash, alone);
    }
}

static void threads_share_every_pass_of_a_large_crowd(void **state) {
    (void)state;
    const throng_def throngs[] = {{COBBLE_RADAR, 3000, 0, 2},
                                  {COBBLE_RADAR, 2000, 1 << 24, 3},
                                  {COBBLE_SENSOR, 30000, 0, 8},
                                  {COBBLE_COLLISION_RADAR, 3000, 0, 5}};
    for (size_t i = 0; i < sizeof throngs / sizeof *throngs; i++) {
        throng_def alone = throngs[i];
        alone.threads = 1;
        assert_int_equal(throng_play(throngs[i]), throng_play(alone));
    }
}

static void a_refused_allocation_changes_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < games / 4; seed++)
        assert_true(game_play((game_def){.seed = seed, .starved = true}).refusals > 50);
}

int main(int argc, char **argv) {
    if (argc > 1)
        games = strtoull(argv[1], NULL, 10);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_agree_with_the_naive_version),
        cmocka_unit_test(every_instruction_set_gives_the_same_game),
        cmocka_unit_test(every_thread_count_gives_the_same_game),
        cmocka_unit_test(threads_share_every_pass_of_a_large_crowd),
        cmocka_unit_test(a_refused_allocation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
