#include "play_hero.h"

#include "input.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* In tiles and ticks. A jump clears four tiles. */
static const double walk_speed = 0.125, jump_speed = 0.38, gravity = 0.016, fall_speed = 0.5;
enum { COYOTE_TICKS = 6, SEARCH_TILES = 4 };

/* Lower is likelier to mean the player's start. Case, spaces and punctuation do not count. */
static size_t rank_name(const char *name) {
    static const char *const names[] = {"player", "playerstart", "playerspawn", "hero",
                                        "spawn",  "spawnpoint",  "start",       "startpoint"};
    const size_t count = sizeof names / sizeof *names;
    char plain[16] = "";
    for (size_t length = 0; *name && length + 1 < sizeof plain; name++) {
        if (isalpha((unsigned char)*name))
            plain[length++] = (char)tolower((unsigned char)*name);
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(plain, names[i]) == 0)
            return i;
    }
    return strncmp(plain, "player", 6) == 0 ? count : SIZE_MAX;
}

static const cobble_object *find_player(const cobble_level *level) {
    const cobble_object *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < level->object_count; i++) {
        const cobble_object *object = &level->objects[i];
        size_t by_name = rank_name(object->name), by_type = rank_name(object->type);
        size_t rank = by_name < by_type ? by_name : by_type;
        if (rank < best_rank) {
            best = object;
            best_rank = rank;
        }
    }
    return best;
}

static bool place(const play_hero *hero, double x, double y) {
    return cobble_body_set_position(hero->level->world, hero->body, x, y) == COBBLE_OK;
}

static bool place_near(const play_hero *hero, double x, double y) {
    int32_t reach = (int32_t)fmin(SEARCH_TILES * hero->tile, 256);
    bool is_free = false;
    return place(hero, x, y) &&
           cobble_body_unstick(hero->level->world, hero->body, reach, &is_free) == COBBLE_OK &&
           is_free;
}

static bool touches(const play_hero *hero, double dy, cobble_layers layers) {
    bool touching = false;
    return cobble_body_collide(hero->level->world, hero->body, 0, dy, layers, &touching) ==
               COBBLE_OK &&
           touching;
}

/* Takes the clear cell nearest the middle of the map, with something solid below if asked. */
static bool place_in_clear_cell(const play_hero *hero, bool needs_floor) {
    const cobble_world *world = hero->level->world;
    const cobble_world_def *map = cobble_world_get_def(world);
    cobble_point best = {0, 0};
    double least = INFINITY;
    for (int32_t row = 0; row < map->rows; row++) {
        for (int32_t column = 0; column < map->columns; column++) {
            double across = column - map->columns / 2.0, down = row - map->rows / 2.0;
            if (across * across + down * down >= least ||
                (needs_floor && cobble_tile_get(world, column, row + 1).count == 0))
                continue;
            cobble_point at = {map->origin.x + column * map->tile_width +
                                   (map->tile_width - hero->box.width) / 2,
                               map->origin.y + (row + 1) * map->tile_height - hero->box.height};
            if (place(hero, at.x, at.y) && !touches(hero, 0, COBBLE_ALL_LAYERS) &&
                (!needs_floor || touches(hero, hero->box.height, COBBLE_SOLID))) {
                best = at;
                least = across * across + down * down;
            }
        }
    }
    return least < INFINITY && place(hero, best.x, best.y);
}

static bool place_at_start(const play_hero *hero) {
    const cobble_object *player = find_player(hero->level);
    if (player && place_near(hero, player->x + (player->width - hero->box.width) / 2,
                             player->y + player->height - hero->box.height))
        return true;
    const cobble_box *bounds = &hero->level->bounds;
    return (!hero->top_down && place_in_clear_cell(hero, true)) ||
           place_in_clear_cell(hero, false) || place(hero, bounds->x, bounds->y - hero->box.height);
}

static bool read_position(play_hero *hero) {
    cobble_point at;
    if (cobble_body_get_position(hero->level->world, hero->body, &at) != COBBLE_OK)
        return false;
    hero->box.x = at.x;
    hero->box.y = at.y;
    return true;
}

bool hero_create(play_hero *hero, const cobble_level *level, bool top_down,
                 const play_hero *previous) {
    const cobble_world_def *map = cobble_world_get_def(level->world);
    double tile = fmin(map->tile_width, map->tile_height);
    int32_t leeway = (int32_t)fmin(ceil(tile / 4), COBBLE_MAX_DETOUR);
    cobble_body_def def = {
        .width = (int32_t)ceil(tile * 0.75),
        .height = (int32_t)ceil(tile * (top_down ? 0.75 : 0.875)),
        .settings = {.climb = leeway, .snap = leeway, .nudge = leeway, .top_down = top_down}};
    *hero = (play_hero){
        .level = level, .box = {0, 0, def.width, def.height}, .top_down = top_down, .tile = tile};
    if (cobble_body_add(level->world, &def, &hero->body) != COBBLE_OK || !place_at_start(hero) ||
        !read_position(hero))
        return false;
    hero->start = (cobble_point){hero->box.x, hero->box.y};
    if (previous && !place_near(hero, previous->box.x, previous->box.y))
        place(hero, hero->start.x, hero->start.y);
    return read_position(hero);
}

static int axis(unsigned held, unsigned less, unsigned more) {
    return ((held & more) != 0) - ((held & less) != 0);
}

/* Sets this tick's vertical speed, from ladders, jumping and gravity. */
static void steer_fall(play_hero *hero, unsigned held, unsigned pressed) {
    cobble_layers ladder = cobble_layer_find(hero->level->world, "ladder");
    int climb = axis(held, BUTTON_UP, BUTTON_DOWN);
    hero->climbing = (hero->climbing || climb) && touches(hero, 0, ladder);
    bool jumps = (pressed & BUTTON_A) || (!hero->climbing && (pressed & BUTTON_UP));
    if (jumps && (hero->footing > 0 || hero->climbing)) {
        hero->fall = -jump_speed * hero->tile;
        hero->footing = 0;
        hero->climbing = false;
    } else if (hero->climbing) {
        hero->fall = climb * walk_speed * hero->tile;
    } else {
        bool cut_short = hero->fall < 0 && !(held & (BUTTON_A | BUTTON_UP));
        hero->fall += gravity * hero->tile * (cut_short ? 3 : 1);
        hero->fall = fmin(hero->fall, fall_speed * hero->tile);
    }
}

static bool walk(play_hero *hero, unsigned held, unsigned pressed) {
    cobble_world *world = hero->level->world;
    double dx = axis(held, BUTTON_LEFT, BUTTON_RIGHT) * walk_speed * hero->tile;
    if (hero->top_down) {
        double dy = axis(held, BUTTON_UP, BUTTON_DOWN) * walk_speed * hero->tile;
        double share = dx != 0 && dy != 0 ? sqrt(0.5) : 1;
        return cobble_body_move(world, hero->body, dx * share, dy * share, NULL) == COBBLE_OK;
    }
    steer_fall(hero, held, pressed);
    cobble_move move;
    if (((held & BUTTON_DOWN) && cobble_body_drop(world, hero->body, NULL) != COBBLE_OK) ||
        cobble_body_move(world, hero->body, dx, hero->fall, &move) != COBBLE_OK)
        return false;
    if (move.hit_y && hero->fall > 0)
        hero->footing = COYOTE_TICKS;
    else if (hero->footing > 0)
        hero->footing--;
    if (move.hit_y)
        hero->fall = 0;
    return true;
}

bool hero_tick(play_hero *hero, unsigned held, unsigned pressed) {
    const cobble_box *bounds = &hero->level->bounds;
    bool fell_out = hero->box.y > bounds->y + bounds->height + SEARCH_TILES * hero->tile;
    if ((pressed & BUTTON_B) || (fell_out && !hero->top_down)) {
        hero->fall = 0;
        place(hero, hero->start.x, hero->start.y);
    }
    return walk(hero, held, pressed) && read_position(hero);
}
