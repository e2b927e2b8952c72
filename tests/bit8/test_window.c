/* Real key presses in a real window, on an X server of the test's own. */
#include "fixture.h"

#include <stdlib.h>

DEFINE_TEST(keys_reach_the_game_and_escape_quits) {
    put("main.b8", "func update()\n"
                   "  for _, name in ipairs { 'UP', 'DOWN', 'LEFT', 'RIGHT', 'A', 'B' } do\n"
                   "    if btnp(name) then print(name) end\n"
                   "  end\n"
                   "end\n"
                   "func draw() if not drawn then print('ready') drawn = true end end");
    /* Each key waits for the game to answer the one before. */
    put("player.sh", "read -r line\n"
                     "xdotool search --sync --onlyvisible --name '^game$' windowfocus --sync\n"
                     "for key in x Up z Right Left Down; do\n"
                     "  xdotool key $key && read -r line && echo \"$line\"\n"
                     "done\n"
                     "xdotool key Tab Escape\n");
    assert_int_equal(shell("SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software "
                           "SDL_FRAMEBUFFER_ACCELERATION=0 ASAN_OPTIONS=detect_leaks=0 "
                           "xvfb-run -a timeout 60 sh -c "
                           "'$COBBLE run game --screenshot end.png | sh game/player.sh'"),
                     0);
    assert_string_equal(output, "B\nUP\nA\nRIGHT\nLEFT\nDOWN\n");
    assert_int_equal(png_pixel("end.png", 512, 511, 511), 0); /* The overlay's size. */
}

int main(void) {
    if (system("command -v xvfb-run >/dev/null && command -v xdotool >/dev/null") != 0) {
        puts("Skipped: this needs xvfb-run and xdotool");
        return 77;
    }
    const struct CMUnitTest tests[] = {TEST(keys_reach_the_game_and_escape_quits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
