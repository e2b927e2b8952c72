/** Rays from empty places, in every direction. */
#include "contenders/contenders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RAYS = 10000, SETS = 8, ROUNDS = 96, ENGINE_EVERY = 8, OURS = 3, RIVALS = 3 };

/** The hand-written walk and the engines are given only whole tiles of 16 pixels. */
static const struct range {
    const char *name;
    int32_t cells, tile, solid_percent, longest;
    size_t solid_bodies;
    bool has_slopes, has_two_walls, has_goals;
} ranges[] = {
    {"rays", BENCH_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT, 512, .has_goals = true},
    {"rays-open", BENCH_SIDE, BENCH_TILE, 2, 512, .has_goals = true},
    {"ray-two-walls", BENCH_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT, 512, .has_two_walls = true},
    {"ray-short", BENCH_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT, .longest = 64},
    {"ray-long", 1024, BENCH_TILE, 1, .longest = 4000},
    {"ray-small-map", 48, BENCH_TILE, 30, .longest = 300},
    {"ray-tiles-24", BENCH_SIDE, 24, BENCH_SOLID_PERCENT, .longest = 768},
    {"ray-slopes", BENCH_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT, 512, .has_slopes = true},
    {"ray-10-bodies", BENCH_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT, 512, .solid_bodies = 10},
    {"ray-300-bodies", BENCH_SIDE, BENCH_TILE, BENCH_SOLID_PERCENT, 512, .solid_bodies = 300},
};

/** Rounds take the sets of rays in turn, so that the processor cannot learn them by heart. */
typedef struct gunner {
    const bench_caster *caster;
    void *state;
    const cobble_ray *rays;
    const cobble_cast_options *options;
    size_t round;
    bench_ray_hit hits[RAYS];
    cobble_hit full_hits[RAYS];
} gunner;

static const cobble_ray *next_set(gunner *self) {
    return self->rays + self->round++ % SETS * RAYS;
}

static bench_ray_hit brief(const cobble_hit *hit) {
    return (bench_ray_hit){hit->pixel, hit->normal};
}

static void cast_each(void *context) {
    gunner *self = context;
    const cobble_ray *rays = next_set(self);
    for (size_t i = 0; i < RAYS; i++) {
        cobble_hit hit;
        cobble_status status = cobble_world_raycast(self->state, rays[i], self->options, &hit);
        if (status != COBBLE_OK)
            bench_check(self->state, status);
        self->hits[i] = brief(&hit);
    }
}

static void cast_many(void *context) {
    gunner *self = context;
    bench_check(self->state, cobble_world_raycast_many(self->state, next_set(self), RAYS, NULL,
                                                       self->full_hits));
}

static void cast_rival(void *context) {
    gunner *self = context;
    self->caster->cast(self->state, next_set(self), RAYS, self->hits);
}

static cobble_ray *make_rays(const bench_map *map, int32_t longest) {
    const double turn = 2 * acos(-1);
    cobble_ray *rays = bench_alloc((size_t)SETS * RAYS, sizeof *rays);
    int32_t last = map->columns * map->tile - 1;
    uint64_t seed = 3;
    for (size_t i = 0; i < (size_t)SETS * RAYS;) {
        cobble_point from;
        from.x = bench_between(&seed, 0, last);
        from.y = bench_between(&seed, 0, last);
        double angle = bench_random(&seed) * turn / 0x1p32;
        double length = bench_between(&seed, 1, longest);
        cobble_point to = {from.x + (int32_t)(length * cos(angle)),
                           from.y + (int32_t)(length * sin(angle))};
        if (to.x >= 0 && to.x <= last && to.y >= 0 && to.y <= last &&
            !map->cells[from.y / map->tile * map->columns + from.x / map->tile])
            rays[i++] = (cobble_ray){from, to};
    }
    return rays;
}

static void check_same(const char *workload, const char *name, const gunner *ours,
                       const gunner *theirs) {
    if (memcmp(ours->hits, theirs->hits, sizeof ours->hits) != 0)
        bench_fail("%s: %s finds other pixels than cobble", workload, name);
}

static cobble_world *world_of(const struct range *range, const bench_map *map) {
    cobble_world *world = bench_world(map, NULL);
    /* With a second whole tile, a hit must look up which of them it met. */
    if (range->has_two_walls)
        bench_check(world, cobble_tile_define(world, 9, &(cobble_tile_def){0}));
    if (range->solid_bodies) {
        bench_crowd crowd = bench_crowd_make(map, range->solid_bodies, 0);
        free(bench_crowd_add(&crowd, world, &(cobble_body_settings){.layer = COBBLE_SOLID}));
        bench_crowd_free(&crowd);
    }
    return world;
}

static void race(const struct range *range) {
    static const bench_caster *const rivals[RIVALS] = {&bench_dda, &bench_chipmunk_caster,
                                                       &bench_box2d_caster};
    const char *workload = range->name;
    bench_map map = bench_map_make(range->cells, range->cells, range->tile, range->solid_percent);
    for (int32_t i = 0; range->has_slopes && i < map.columns * map.rows; i++)
        map.cells[i] *= (uint8_t)(2 + i % 2);
    cobble_ray *rays = make_rays(&map, range->longest);
    gunner *gunners = bench_alloc(OURS + RIVALS, sizeof *gunners);
    gunners[0].state = gunners[1].state = gunners[2].state = world_of(range, &map);
    gunners[2].options = &(cobble_cast_options){.layers = COBBLE_SOLID};
    bench_contender contenders[OURS + RIVALS] = {{.name = "cobble", .run = cast_each},
                                                 {.name = "cobble-batch", .run = cast_many},
                                                 {.name = "cobble-options", .run = cast_each}};
    size_t count = OURS;
    bool has_rivals = range->tile == BENCH_TILE && !range->has_slopes && !range->solid_bodies;
    for (size_t i = 0; has_rivals && i < RIVALS; i++) {
        if (!rivals[i]->name || !(rivals[i]->exact || range->has_goals))
            continue;
        gunners[count].caster = rivals[i];
        gunners[count].state = rivals[i]->create(&map);
        contenders[count++] = (bench_contender){rivals[i]->name, cast_rival,
                                                .every = rivals[i]->exact ? 1 : ENGINE_EVERY};
    }
    for (size_t i = 0; i < count; i++) {
        gunners[i].rays = rays;
        contenders[i].context = &gunners[i];
    }
    bench_race(workload, RAYS, ROUNDS, contenders, count);
    for (size_t i = 0; i < RAYS; i++)
        gunners[1].hits[i] = brief(&gunners[1].full_hits[i]);
    for (size_t i = 1; i < count; i++) {
        if (i < OURS || gunners[i].caster->exact)
            check_same(workload, contenders[i].name, &gunners[0], &gunners[i]);
        if (i >= OURS)
            gunners[i].caster->destroy(gunners[i].state);
    }
    if (range->has_goals) {
        bench_goal_faster(workload, "cobble", "dda", 1);
        bench_goal_faster(workload, "cobble-batch", "dda", 2);
    }
    cobble_world_destroy(gunners[0].state);
    free(gunners);
    free(rays);
    bench_map_free(&map);
}

void bench_rays(void) {
    for (size_t i = 0; i < BENCH_COUNT(ranges); i++)
        if (bench_wanted(ranges[i].name))
            race(&ranges[i]);
}
