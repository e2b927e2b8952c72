/* cobble run: plays a BIT8 project. */
#include "bit8/bit8.h"
#include "command.h"
#include "session.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { WINDOW_SCALE = 8, WINDOW_SIDE = BIT8_SCREEN_SIDE * WINDOW_SCALE };
enum { SOLID_COLOUR = 0x40ff90 }; /* Grey, as in `view`, is lost over most walls. */

typedef struct runner {
    bit8_game *game;
    canvas plain, enlarged; /* The overlay needs finer lines than the console's pixels. */
    cobble_error error;
} runner;

static int outcome(const runner *run, bool succeeded) {
    if (!succeeded)
        return cli_fail("%s", run->error.message);
    return bit8_game_exited(run->game, &(int){0}) ? CLI_GAME_OVER : CLI_OK;
}

static int tick(void *context, unsigned held, unsigned pressed) {
    runner *run = context;
    return outcome(run, bit8_game_tick(run->game, held, pressed, &run->error));
}

static int draw(void *context) {
    runner *run = context;
    return outcome(run, bit8_game_draw(run->game, &run->error));
}

/* Unlike the canvas's own pen, it lets the game show through. */
static void mark_box(void *context, cobble_box box, const cobble_ink *ink) {
    cobble_box place = canvas_place(context, box.x, box.y, box.width, box.height);
    canvas_colour colour = ink->kind == COBBLE_INK_BODY ? canvas_ink_colour(ink) : SOLID_COLOUR;
    canvas_tint(context, place, colour, 60);
    canvas_outline(context, place, colour);
}

static int paint(void *context, bool overlay, const canvas **picture) {
    runner *run = context;
    canvas *target = overlay ? &run->enlarged : &run->plain;
    *picture = target;
    const bit8_screen *screen = bit8_game_screen(run->game);
    int32_t scale = target->width / BIT8_SCREEN_SIDE;
    for (int32_t y = 0; y < BIT8_SCREEN_SIDE; y++) {
        for (int32_t x = 0; x < BIT8_SCREEN_SIDE; x++)
            canvas_fill(target, (cobble_box){x * scale, y * scale, scale, scale},
                        bit8_palette[screen->pixels[y][x]]);
    }
    if (!overlay)
        return CLI_OK;
    cobble_box view = bit8_game_view(run->game);
    target->corner = (cobble_point){view.x, view.y};
    target->scale = scale;
    cobble_pen pen = canvas_pen(target);
    pen.box = mark_box;
    return bit8_game_draw_collision(run->game, &pen, &run->error) ? CLI_OK : outcome(run, false);
}

/* A trusted game runs inside its folder, so that its relative paths mean the same everywhere. */
static int play_in_folder(runner *run, cli_session *session, const cli_game *game,
                          const char *folder, bool trusted) {
    int home = trusted ? open(".", O_RDONLY | O_CLOEXEC) : -1;
    if (trusted && (home < 0 || chdir(folder) != 0))
        return cli_fail("%s: %s", folder, strerror(errno));
    bit8_options options = {.trusted = trusted,
                            .repeatable = session->headless || session->input_path};
    run->game = bit8_game_start(trusted ? "." : folder, options, &run->error);
    int status = run->game ? cli_session_play(session, game) : outcome(run, false);
    if (trusted && (fchdir(home) != 0 || close(home) != 0))
        return cli_fail("cannot return to the working folder: %s", strerror(errno));
    return status;
}

static int run_project(int argc, char **argv) {
    cli_session session = {.frames = -1};
    bool trusted = false;
    const char *folder;
    const cli_option options[] = {CLI_SESSION_OPTIONS(session),
                                  {.name = "overlay", .flag = &session.overlay},
                                  {.name = "trusted", .flag = &trusted},
                                  {0}};
    if (!cli_parse(argc, argv, options, NULL, &folder))
        return CLI_BAD_USAGE;
    runner run = {0};
    const cli_game game = {folder, WINDOW_SIDE, WINDOW_SIDE, BIT8_TICK_NS, tick, draw, paint, &run};
    int status = canvas_create(&run.plain, BIT8_SCREEN_SIDE, BIT8_SCREEN_SIDE) &&
                         canvas_create(&run.enlarged, WINDOW_SIDE, WINDOW_SIDE)
                     ? cli_session_open(&session)
                     : cli_fail("out of memory");
    if (status == CLI_OK)
        status = play_in_folder(&run, &session, &game, folder, trusted);
    if (status == CLI_OK)
        status = cli_session_save_screenshot(&session, &game);
    if (status == CLI_OK)
        bit8_game_exited(run.game, &status);
    bit8_game_destroy(run.game);
    cli_session_close(&session);
    canvas_destroy(&run.plain);
    canvas_destroy(&run.enlarged);
    return status;
}

const cli_command run_command = {
    .name = "run",
    .usage = "DIR [OPTION]...",
    .summary = "Play a BIT8 project, with the arrows, Z and X. Escape quits.",
    .options = CLI_SESSION_HELP
    "  --overlay           draw solid tiles, colliders and sensors over the game, as Tab does\n"
    "  --trusted           let the game write files and start programs\n",
    .examples =
        "  cobble run examples/stealth\n"
        "  cobble run my-game --headless --frames 90 --input keys.txt --screenshot end.png\n",
    .run = run_project};
