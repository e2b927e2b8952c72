/* Turns frames of any length into ticks of one length, and loses no key press between them. */
#ifndef COBBLE_CLI_PACER_H
#define COBBLE_CLI_PACER_H

#include <stdint.h>

enum { PACER_MAX_CATCH_UP = 5 };

typedef struct cli_pacer {
    int64_t carry_ns;
    unsigned held, pressed;
} cli_pacer;

/* A backlog beyond a few ticks is dropped, so a slow game slows down and does not fall behind. */
static inline int pacer_ticks_due(cli_pacer *pacer, int64_t elapsed_ns, int64_t tick_ns) {
    int64_t total = pacer->carry_ns + elapsed_ns, due = total / tick_ns;
    pacer->carry_ns = total % tick_ns;
    return due < PACER_MAX_CATCH_UP ? (int)due : PACER_MAX_CATCH_UP;
}

static inline void pacer_sample(cli_pacer *pacer, unsigned held) {
    pacer->pressed |= held & ~pacer->held;
    pacer->held = held;
}

/* The buttons that went down since the last call, even if they are up again. */
static inline unsigned pacer_take_presses(cli_pacer *pacer) {
    unsigned pressed = pacer->pressed;
    pacer->pressed = 0;
    return pressed;
}

#endif
