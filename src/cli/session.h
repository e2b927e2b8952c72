/* The loop that `play` and `run` share, in a window or headless. */
#ifndef COBBLE_CLI_SESSION_H
#define COBBLE_CLI_SESSION_H

#include "canvas.h"
#include "input.h"

/* A callback returns an exit status, having printed why if it is not CLI_OK, or CLI_GAME_OVER. */
enum { CLI_GAME_OVER = -1 };

typedef struct cli_game {
    const char *title;
    int32_t width, height; /* Of the window. */
    int64_t tick_ns;
    int (*tick)(void *context, unsigned held, unsigned pressed);
    int (*draw)(void *context); /* Once a frame, seen or not. May be NULL. */
    int (*paint)(void *context, bool overlay, const canvas **picture);
    void *context;
} cli_game;

typedef struct cli_session {
    bool headless, overlay;
    long frames; /* Negative for no limit. */
    const char *input_path, *screenshot_path;
    cli_input input;
    struct cli_window *window;
} cli_session;

/* Rows for a command's cli_option table, and their lines for its help. */
#define CLI_SESSION_OPTIONS(session)                                                               \
    {.name = "headless", .flag = &(session).headless},                                             \
        {.name = "frames", .number = &(session).frames, .max = CLI_MAX_TICKS},                     \
        {.name = "input", .text = &(session).input_path}, {                                        \
        .name = "screenshot", .text = &(session).screenshot_path                                   \
    }

#define CLI_SESSION_HELP                                                                           \
    "  --headless          no window: a frame is one tick and one draw, at full speed\n"           \
    "  --frames N          stop after N ticks; headless, the default is the input's length\n"      \
    "  --input FILE        lines of a tick and the buttons held from then on: 20 RIGHT A\n"        \
    "  --screenshot FILE   save the last frame as a PNG\n"

/* Each returns an exit status. Close the session even if opening it failed. */
int cli_session_open(cli_session *session);
int cli_session_play(cli_session *session, const cli_game *game);
int cli_session_save_screenshot(const cli_session *session, const cli_game *game);
void cli_session_close(cli_session *session);

#endif
