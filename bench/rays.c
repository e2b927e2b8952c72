/** Rays of up to 512 pixels, from empty places, in every direction. */
#include "contenders/contenders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RAYS = 10000, SETS = 8, LONGEST = 512, ROUNDS = 96, ENGINE_EVERY = 8, RIVALS = 3 };

/** Rounds take the sets of rays in turn, so that the processor cannot learn them by heart. */
typedef struct gunner {
    const bench_caster *caster;
    void *state;
    const cobble_ray *rays;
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
        cobble_status status = cobble_world_raycast(self->state, rays[i], NULL, &hit);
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

static cobble_ray *make_rays(const bench_map *map) {
    const double turn = 2 * acos(-1);
    cobble_ray *rays = bench_alloc((size_t)SETS * RAYS, sizeof *rays);
    int32_t last = map->columns * map->tile - 1;
    uint64_t seed = 3;
    for (size_t i = 0; i < (size_t)SETS * RAYS;) {
        cobble_point from;
        from.x = bench_between(&seed, 0, last);
        from.y = bench_between(&seed, 0, last);
        double angle = bench_random(&seed) * turn / 0x1p32;
        double length = bench_between(&seed, 1, LONGEST);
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

static void race(const char *workload, int32_t solid_percent) {
    static const bench_caster *const rivals[RIVALS] = {&bench_dda, &bench_chipmunk_caster,
                                                       &bench_box2d_caster};
    if (!bench_wanted(workload))
        return;
    bench_map map = bench_map_make(BENCH_SIDE, BENCH_SIDE, BENCH_TILE, solid_percent);
    cobble_ray *rays = make_rays(&map);
    gunner *gunners = bench_alloc(2 + RIVALS, sizeof *gunners);
    gunners[0].state = gunners[1].state = bench_world(&map, NULL);
    bench_contender contenders[2 + RIVALS] = {{.name = "cobble", .run = cast_each},
                                              {.name = "cobble-batch", .run = cast_many}};
    size_t count = 2;
    for (size_t i = 0; i < RIVALS; i++) {
        if (!rivals[i]->name)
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
    check_same(workload, contenders[1].name, &gunners[0], &gunners[1]);
    for (size_t i = 2; i < count; i++) {
        if (gunners[i].caster->exact)
            check_same(workload, contenders[i].name, &gunners[0], &gunners[i]);
        gunners[i].caster->destroy(gunners[i].state);
    }
    bench_goal_faster(workload, "cobble", "dda", 1);
    bench_goal_faster(workload, "cobble-batch", "dda", 2);
    cobble_world_destroy(gunners[0].state);
    free(gunners);
    free(rays);
    bench_map_free(&map);
}

void bench_rays(void) {
    race("rays", BENCH_SOLID_PERCENT);
    race("rays-open", 2);
}
