#include "session.h"

#include "command.h"
#include "pacer.h"
#include "window.h"

#include <stdlib.h>

typedef struct progress {
    long tick;
    size_t next_line;
    unsigned recorded; /* What the input file holds down. */
    cli_keys keys;
    cli_pacer pacer;
} progress;

int cli_session_open(cli_session *session) {
    cli_input *input = &session->input;
    int status = session->input_path ? cli_input_read(session->input_path, input) : CLI_OK;
    if (session->headless && session->frames < 0)
        session->frames = input->count ? input->lines[input->count - 1].tick + 1 : 1;
    return status;
}

static int run_tick(const cli_session *session, const cli_game *game, progress *at) {
    const cli_input *input = &session->input;
    if (at->next_line < input->count && input->lines[at->next_line].tick == at->tick)
        at->recorded = input->lines[at->next_line++].buttons;
    at->tick++;
    pacer_sample(&at->pacer, at->keys.buttons | at->recorded);
    return game->tick(game->context, at->pacer.held, pacer_take_presses(&at->pacer));
}

/* Waits for the window's next frame, reads its keys, and says how many ticks are due. */
static int start_frame(cli_session *session, const cli_game *game, progress *at) {
    int64_t elapsed_ns = cli_window_wait(session->window);
    while (cli_window_next_event(&at->keys))
        pacer_sample(&at->pacer, at->keys.buttons | at->recorded);
    session->overlay = at->keys.overlay;
    return pacer_ticks_due(&at->pacer, elapsed_ns, game->tick_ns);
}

static int show_frame(const cli_session *session, const cli_game *game) {
    const canvas *picture;
    int status = game->paint(game->context, session->overlay, &picture);
    return status == CLI_OK ? cli_window_show(session->window, picture) : status;
}

int cli_session_play(cli_session *session, const cli_game *game) {
    if (!session->headless &&
        !(session->window = cli_window_open(game->title, game->width, game->height)))
        return CLI_BAD_INPUT;
    progress at = {.keys.overlay = session->overlay};
    int status = CLI_OK;
    while (status == CLI_OK && at.tick != session->frames && !at.keys.quit) {
        int due = session->window ? start_frame(session, game, &at) : 1;
        for (; due > 0 && status == CLI_OK && at.tick != session->frames; due--)
            status = run_tick(session, game, &at);
        if (status == CLI_OK && game->draw)
            status = game->draw(game->context);
        if (status == CLI_OK && session->window)
            status = show_frame(session, game);
    }
    return status == CLI_GAME_OVER ? CLI_OK : status;
}

int cli_session_save_screenshot(const cli_session *session, const cli_game *game) {
    if (!session->screenshot_path)
        return CLI_OK;
    const canvas *picture;
    int status = game->paint(game->context, session->overlay, &picture);
    return status == CLI_OK ? canvas_save(picture, session->screenshot_path) : status;
}

void cli_session_close(cli_session *session) {
    cli_window_close(session->window);
    free(session->input.lines);
}
