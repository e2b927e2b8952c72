/* A platformer in SDL2: the window, the keys and the drawing. game.c has the rules. Build it with:
 *   cc main.c game.c $(pkg-config --cflags --libs cobble sdl2) */
#include "game.h"

#include <SDL.h>

typedef struct app {
    game game;
    SDL_Window *window;
    SDL_Renderer *renderer;
} app;

static SDL_Color colour_of(const game *game, const cobble_ink *ink) {
    cobble_body_state state;
    if (ink->kind != COBBLE_INK_BODY ||
        cobble_body_get(game->world, ink->body, &state) != COBBLE_OK)
        return ink->one_way ? (SDL_Color){120, 200, 130, 255} : (SDL_Color){96, 108, 130, 255};
    if (state.settings.type == game->coin_type)
        return (SDL_Color){255, 215, 70, 255};
    if (state.settings.type == game->crate_type)
        return (SDL_Color){190, 130, 75, 255};
    if (ink->body.index == game->lift.body.index)
        return (SDL_Color){90, 170, 240, 255};
    return (SDL_Color){245, 245, 250, 255};
}

static void draw_box(void *context, cobble_box box, const cobble_ink *ink) {
    app *app = context;
    SDL_Color colour = colour_of(&app->game, ink);
    SDL_Rect rect = {box.x, box.y, box.width, box.height};
    SDL_SetRenderDrawColor(app->renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRect(app->renderer, &rect);
    if (ink->kind == COBBLE_INK_BODY) {
        SDL_SetRenderDrawColor(app->renderer, colour.r / 2, colour.g / 2, colour.b / 2, colour.a);
        SDL_RenderDrawRect(app->renderer, &rect);
    }
}

static void draw(app *app) {
    SDL_SetRenderDrawColor(app->renderer, 22, 26, 34, 255);
    SDL_RenderClear(app->renderer);
    cobble_world_draw(app->game.world, &(cobble_pen){.box = draw_box, .context = app}, NULL);
    SDL_RenderPresent(app->renderer);

    char title[100];
    SDL_snprintf(title, sizeof title, "Coins left: %d. Arrows run and drop, Space jumps, Esc quits",
                 app->game.coins_left);
    SDL_SetWindowTitle(app->window, title);
}

static bool wants_to_quit(void) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return true;
    return false;
}

static void play(app *app) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    const double tick_ms = 1000.0 / 60;
    double next_tick = SDL_GetTicks();
    while (!wants_to_quit()) {
        buttons held = {.left = keys[SDL_SCANCODE_LEFT],
                        .right = keys[SDL_SCANCODE_RIGHT],
                        .down = keys[SDL_SCANCODE_DOWN],
                        .jump = keys[SDL_SCANCODE_SPACE] || keys[SDL_SCANCODE_UP]};
        /* Fixed ticks play alike at any frame rate. After a stall, catch up on only a few. */
        double now = SDL_GetTicks();
        next_tick = SDL_max(next_tick, now - 4 * tick_ms);
        while (next_tick <= now) {
            game_tick(&app->game, held);
            next_tick += tick_ms;
        }
        draw(app);
        SDL_Delay((Uint32)SDL_max(0, next_tick - SDL_GetTicks()));
    }
}

int main(int argc, char **argv) {
    (void)argc, (void)argv; /* SDL needs this signature on some platforms. */
    app app;
    cobble_error error;
    if (!game_start(&app.game, &error)) {
        SDL_Log("%s", error.message);
        return 1;
    }
    int width = COLUMNS * TILE, height = ROWS * TILE;
    bool opened = SDL_Init(SDL_INIT_VIDEO) == 0 &&
                  SDL_CreateWindowAndRenderer(2 * width, 2 * height, SDL_WINDOW_RESIZABLE,
                                              &app.window, &app.renderer) == 0;
    if (opened) {
        SDL_RenderSetLogicalSize(app.renderer, width, height);
        SDL_RenderSetIntegerScale(app.renderer, SDL_TRUE);
        play(&app);
        SDL_DestroyRenderer(app.renderer);
        SDL_DestroyWindow(app.window);
    } else {
        SDL_Log("cannot open a window: %s", SDL_GetError());
    }
    SDL_Quit();
    cobble_world_destroy(app.game.world);
    return opened ? 0 : 1;
}
