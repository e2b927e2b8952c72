#include "window.h"

#include "command.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

enum { FRAME_NS = 16666667 };

struct cli_window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int32_t texture_width;
    int64_t woke_ns, due_ns;
};

static int64_t now_ns(void) {
    return (int64_t)((double)SDL_GetPerformanceCounter() * 1e9 /
                     (double)SDL_GetPerformanceFrequency());
}

static bool start_video(void) {
    /* Ctrl+C must end a game that is stuck in a loop, and so never reads its events. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    /* With no display, SDL falls back on drivers whose windows nobody can see. */
    const char *driver = SDL_GetCurrentVideoDriver(), *asked = SDL_getenv("SDL_VIDEODRIVER");
    if ((!asked || !*asked) && (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy")))
        return SDL_SetError("there is no display") == 0;
    return true;
}

cli_window *cli_window_open(const char *title, int32_t width, int32_t height) {
    cli_window *window = calloc(1, sizeof *window);
    if (window && start_video()) {
        window->frame = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                         width, height, 0);
        window->renderer = window->frame ? SDL_CreateRenderer(window->frame, -1, 0) : NULL;
    }
    if (window && window->renderer) {
        SDL_StopTextInput(); /* Or an input method could swallow Z and X. */
        return window;
    }
    cli_fail("cannot open a window: %s. To run without one, add --headless", SDL_GetError());
    cli_window_close(window);
    return NULL;
}

void cli_window_close(cli_window *window) {
    if (!window)
        return;
    if (window->renderer)
        SDL_DestroyRenderer(window->renderer);
    if (window->frame)
        SDL_DestroyWindow(window->frame);
    SDL_Quit();
    free(window);
}

static unsigned button_of(SDL_Keycode key) {
    static const SDL_Keycode keys[] = {SDLK_UP, SDLK_DOWN, SDLK_LEFT, SDLK_RIGHT, SDLK_z, SDLK_x};
    for (unsigned i = 0; i < SDL_arraysize(keys); i++) {
        if (keys[i] == key)
            return 1U << i;
    }
    return 0;
}

bool cli_window_next_event(cli_keys *keys) {
    SDL_Event event;
    if (!SDL_PollEvent(&event))
        return false;
    if (event.type == SDL_QUIT) {
        keys->quit = true;
    } else if (event.type == SDL_KEYUP) {
        keys->buttons &= ~button_of(event.key.keysym.sym);
    } else if (event.type == SDL_KEYDOWN && !event.key.repeat) {
        keys->buttons |= button_of(event.key.keysym.sym);
        keys->overlay ^= event.key.keysym.sym == SDLK_TAB;
        keys->quit |= event.key.keysym.sym == SDLK_ESCAPE;
    }
    return true;
}

int cli_window_show(cli_window *window, const canvas *picture) {
    if (window->texture_width != picture->width) {
        if (window->texture)
            SDL_DestroyTexture(window->texture);
        window->texture =
            SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB24, SDL_TEXTUREACCESS_STREAMING,
                              picture->width, picture->height);
        window->texture_width = picture->width;
    }
    if (!window->texture ||
        SDL_UpdateTexture(window->texture, NULL, picture->rgb, picture->width * 3) != 0 ||
        SDL_RenderCopy(window->renderer, window->texture, NULL, NULL) != 0)
        return cli_fail("cannot draw in the window: %s", SDL_GetError());
    SDL_RenderPresent(window->renderer);
    return CLI_OK;
}

int64_t cli_window_wait(cli_window *window) {
    int64_t now = now_ns(), previous = window->woke_ns;
    window->due_ns = SDL_max(window->due_ns + FRAME_NS, now);
    SDL_Delay((Uint32)((window->due_ns - now) / 1000000));
    window->woke_ns = now_ns();
    return previous ? window->woke_ns - previous : 0;
}
