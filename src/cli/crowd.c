#include "crowd.h"

#include <math.h>
#include <stdlib.h>

enum { ROOM_SAMPLES = 10000, PLACES_TO_TRY = 100000 };

/* Knuth's 64-bit congruential generator, so that a seed gives the same crowd on every platform. */
static uint32_t random_below(crowd *crowd, int32_t bound) {
    crowd->random_state = crowd->random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((crowd->random_state >> 32) * (uint64_t)bound >> 32);
}

static cobble_point random_place(crowd *crowd) {
    cobble_box bounds = crowd->level->bounds;
    int32_t x = bounds.x + (int32_t)random_below(crowd, bounds.width);
    int32_t y = bounds.y + (int32_t)random_below(crowd, bounds.height);
    return (cobble_point){x, y};
}

static double random_speed(crowd *crowd) {
    return crowd->max_speed * (random_below(crowd, 2049) / 1024.0 - 1);
}

/* About how far apart the bodies will be, from the share of random pixels that are free. */
static double spacing(crowd *crowd) {
    int free_samples = 0;
    for (int i = 0; i < ROOM_SAMPLES; i++) {
        cobble_point place = random_place(crowd);
        cobble_hit hit = {0};
        cobble_world_raycast(crowd->level->world, (cobble_ray){place, place}, NULL, &hit);
        free_samples += hit.kind == COBBLE_HIT_NOTHING;
    }
    double area = (double)crowd->level->bounds.width * crowd->level->bounds.height;
    return sqrt(area * free_samples / ROOM_SAMPLES / (double)crowd->count);
}

/* On any level and at any count, the boxes leave the map visible and a radar sees about ten. */
static void choose_sizes(crowd *crowd) {
    const cobble_world_def *def = cobble_world_get_def(crowd->level->world);
    double apart = spacing(crowd), tile = fmin(def->tile_width, def->tile_height);
    crowd->side = (int32_t)fmax(1, fmin(round(apart / 3), tile * 3 / 4));
    crowd->max_speed = fmax(0.25, fmin(apart / 10, 2));
    if (!crowd->radius)
        crowd->radius = (int32_t)fmax(1, fmin(round(apart * 1.8), 16 * tile));
}

static bool move_to_free_place(crowd *crowd, cobble_body body) {
    cobble_world *world = crowd->level->world;
    for (int i = 0; i < PLACES_TO_TRY; i++) {
        cobble_point place = random_place(crowd);
        bool blocked = true;
        if (cobble_body_set_position(world, body, place.x, place.y) == COBBLE_OK)
            cobble_body_collide(world, body, 0, 0, 0, &blocked);
        if (!blocked)
            return true;
    }
    return false;
}

static const char *add_bodies(crowd *crowd) {
    cobble_world *world = crowd->level->world;
    cobble_body_def def = {.width = crowd->side,
                           .height = crowd->side,
                           .offset = {-crowd->side / 2, -crowd->side / 2}};
    if (cobble_type_define(world, "Walker", 0, &def.settings.type) != COBBLE_OK)
        return cobble_world_error(world);
    cobble_sensor_settings radar = cobble_sensor_defaults();
    radar.radius = crowd->radius;
    radar.interval = 1;
    radar.target_types = &def.settings.type;
    radar.target_type_count = 1;

    for (size_t i = 0; i < crowd->count; i++) {
        cobble_sensor sensor;
        if (cobble_body_add(world, &def, &crowd->bodies[i]) != COBBLE_OK ||
            cobble_sensor_add(world, crowd->bodies[i], COBBLE_RADAR, &radar, &sensor) != COBBLE_OK)
            return cobble_world_error(world);
        if (!move_to_free_place(crowd, crowd->bodies[i]))
            return "there is no room for a crowd: nearly all of the map blocks";
        crowd->velocities[i].x = random_speed(crowd);
        crowd->velocities[i].y = random_speed(crowd);
    }
    return NULL;
}

const char *crowd_spawn(crowd *crowd) {
    crowd->bodies = calloc(crowd->count, sizeof *crowd->bodies);
    crowd->velocities = calloc(crowd->count, sizeof *crowd->velocities);
    crowd->moves = calloc(crowd->count, sizeof *crowd->moves);
    if (!crowd->bodies || !crowd->velocities || !crowd->moves)
        return "out of memory";
    choose_sizes(crowd);
    return add_bodies(crowd);
}

const char *crowd_move(crowd *crowd) {
    cobble_world *world = crowd->level->world;
    if (cobble_body_move_many(world, crowd->bodies, crowd->velocities, crowd->count,
                              crowd->moves) != COBBLE_OK)
        return cobble_world_error(world);
    for (size_t i = 0; i < crowd->count; i++) {
        cobble_move move = crowd->moves[i];
        crowd->velocities[i].x *= 1 - 2 * move.hit_x;
        crowd->velocities[i].y *= 1 - 2 * move.hit_y;
        crowd->hits += move.hit_x || move.hit_y;
    }
    return NULL;
}

const char *crowd_sense(crowd *crowd, const cobble_step_options *options) {
    cobble_event_list events;
    if (cobble_world_step(crowd->level->world, options, &events) != COBBLE_OK)
        return cobble_world_error(crowd->level->world);
    size_t enters = 0;
    for (size_t i = 0; i < events.count; i++)
        enters += events.items[i].kind == COBBLE_ENTER;
    crowd->enters += enters;
    crowd->leaves += events.count - enters;
    return NULL;
}

void crowd_free(crowd *crowd) {
    free(crowd->bodies);
    free(crowd->velocities);
    free(crowd->moves);
}
