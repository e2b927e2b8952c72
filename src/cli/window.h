/* The one place that knows SDL: a window that shows a canvas and reports keys. */
#ifndef COBBLE_CLI_WINDOW_H
#define COBBLE_CLI_WINDOW_H

#include "canvas.h"

typedef struct cli_window cli_window;

typedef struct cli_keys {
    unsigned buttons; /* Held now. */
    bool overlay;     /* Flipped by each press of Tab. */
    bool quit;
} cli_keys;

/* On failure it prints why, and gives NULL. */
cli_window *cli_window_open(const char *title, int32_t width, int32_t height);
void cli_window_close(cli_window *window);

/* Applies the next event to the keys. False if none is waiting. */
bool cli_window_next_event(cli_keys *keys);

/* Stretches the canvas over the window. On failure it prints why. Returns an exit status. */
int cli_window_show(cli_window *window, const canvas *picture);

/* Sleeps until the next sixtieth of a second, and gives the nanoseconds since it last returned. */
int64_t cli_window_wait(cli_window *window);

#endif
