/**
 * Seeded random games against the naive walk. COBBLE_TEST_SCALE=100 plays 100 times as many, and
 * COBBLE_TEST_SEED=N starts from another seed.
 */
#include "game.h"
#include "testing.h"

static void play(uint64_t seed, const void *rules) {
    game *played = game_create((dice){.state = seed}, *(const game_rules *)rules);
    game_play(played, 120);
    game_destroy(played);
}

static void play_games(int count, unsigned actions, unsigned features) {
    game_for_seeds(count, play, &(game_rules){.actions = actions, .features = features});
}

TEST(moves) {
    play_games(750, GAME_MOVES | GAME_EDITS, 0);
}

TEST(moves_in_plain_c) {
    game_for_seeds(300, play,
                   &(game_rules){GAME_MOVES | GAME_EDITS, .instruction_set = COBBLE_PLAIN_C});
}

TEST(moves_on_slopes) {
    play_games(400, GAME_MOVES, GAME_SHAPES | GAME_DETOURS);
}

TEST(pushes) {
    play_games(500, GAME_PUSHES | GAME_EDITS, GAME_SOLID_BODIES);
}

TEST(casts) {
    play_games(500, GAME_CASTS | GAME_EDITS, 0);
}

TEST(queries) {
    play_games(300, GAME_QUERIES | GAME_EDITS, 0);
}

TEST(batches_on_each_instruction_set) {
    for (cobble_instruction_set set = COBBLE_PLAIN_C; set <= COBBLE_NEON; set++)
        if (cobble_instruction_set_available(set))
            game_for_seeds(200, play,
                           &(game_rules){GAME_BATCHES | GAME_EDITS, .instruction_set = set});
}

TEST(everything_together) {
    play_games(500, GAME_ACTIONS, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves),
        cmocka_unit_test(moves_in_plain_c),
        cmocka_unit_test(moves_on_slopes),
        cmocka_unit_test(pushes),
        cmocka_unit_test(casts),
        cmocka_unit_test(queries),
        cmocka_unit_test(batches_on_each_instruction_set),
        cmocka_unit_test(everything_together),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
