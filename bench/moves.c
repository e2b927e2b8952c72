/** The crowd against tiles and against itself, beside the other ways of doing that. */
#include "contenders/contenders.h"
#include "herd.h"

enum { MAX_RIVALS = 4, ENGINE_EVERY = 8 };

typedef struct workload {
    const char *name;
    size_t count;
    int32_t side; /**< Of the map, in cells. The crowd is as dense at every size. */
    int32_t speed;
    int rounds;
    bool boxes_block;
    const bench_mover *rivals[MAX_RIVALS];
} workload;

#define ENGINES &bench_chipmunk_mover, &bench_box2d_mover

static const workload workloads[] = {
    {"move-slow", BENCH_CROWD, BENCH_SIDE, 4, 300, false, {&bench_swept, &bench_stepper, ENGINES}},
    /* Chipmunk's boxes would pass through walls at this speed. */
    {"move-fast",
     BENCH_CROWD,
     BENCH_SIDE,
     64,
     200,
     false,
     {&bench_swept, &bench_stepper, &bench_box2d_mover}},
    {"bodies", BENCH_CROWD, BENCH_SIDE, 4, 200, true, {&bench_grid, ENGINES}},
    {"move-100", 100, 26, 4, 5000, false, {&bench_swept}},
    {"move-100k", 100000, 810, 4, 50, false, {&bench_swept}},
    {"move-1m", 1000000, 2560, 4, 9, false, {&bench_swept}},
    {"blocking-100", 100, 26, 4, 5000, true, {&bench_grid}},
    {"blocking-100k", 100000, 810, 4, 25, true, {&bench_grid}},
    {"blocking-1m", 1000000, 2560, 4, 3, true, {&bench_grid}},
};

static cobble_point herd_position(void *herd, size_t box) {
    const bench_herd *self = herd;
    cobble_point at;
    bench_check(self->world, cobble_body_get_position(self->world, self->bodies[box], &at));
    return at;
}

static void check_same(const workload *job, bench_herd *herd, const bench_contender *other,
                       cobble_point (*position)(void *, size_t)) {
    for (size_t i = 0; i < job->count; i++) {
        cobble_point ours = herd_position(herd, i), theirs = position(other->context, i);
        if (ours.x != theirs.x || ours.y != theirs.y)
            bench_fail("%s: box %zu ends at %d, %d, but at %d, %d with %s", job->name, i, ours.x,
                       ours.y, theirs.x, theirs.y, other->name);
    }
}

static void race(const workload *job) {
    bench_map map = bench_map_make(job->side, job->side, BENCH_TILE, BENCH_SOLID_PERCENT);
    bench_crowd crowd = bench_crowd_make(&map, job->count, job->speed);
    cobble_body_settings settings = {.layer = job->boxes_block ? COBBLE_SOLID : 0};
    bench_herd single = bench_herd_make(bench_world(&map, NULL), &crowd, &settings);
    bench_herd batch = bench_herd_make(bench_world(&map, NULL), &crowd, &settings);
    bench_contender contenders[2 + MAX_RIVALS] = {
        {.name = "cobble", .run = bench_herd_move, .context = &single},
        {.name = "cobble-batch", .run = bench_herd_move_many, .context = &batch}};
    const bench_mover *movers[2 + MAX_RIVALS];
    size_t count = 2;
    for (size_t i = 0; i < MAX_RIVALS && job->rivals[i]; i++) {
        const bench_mover *rival = job->rivals[i];
        if (!rival->name)
            continue;
        movers[count] = rival;
        contenders[count++] = (bench_contender){rival->name, rival->frame,
                                                rival->create(&map, &crowd, job->boxes_block),
                                                .every = rival->position ? 1 : ENGINE_EVERY};
    }
    bench_race(job->name, (double)job->count, job->rounds, contenders, count);
    check_same(job, &single, &contenders[1], herd_position);
    for (size_t i = 2; i < count; i++) {
        if (movers[i]->position)
            check_same(job, &single, &contenders[i], movers[i]->position);
        movers[i]->destroy(contenders[i].context);
    }
    bench_herd_free(&single);
    bench_herd_free(&batch);
    bench_crowd_free(&crowd);
    bench_map_free(&map);
}

/** One call at a time, on each instruction set that this processor has. */
static void race_instruction_sets(const char *name, int32_t speed) {
    if (!bench_wanted(name))
        return;
    bench_map map = bench_map_standard();
    bench_crowd crowd = bench_crowd_make(&map, BENCH_CROWD, speed);
    bench_herd herds[COBBLE_NEON];
    bench_contender contenders[COBBLE_NEON];
    size_t count = 0;
    for (cobble_instruction_set set = COBBLE_PLAIN_C; set <= COBBLE_NEON; set++) {
        if (!cobble_instruction_set_available(set))
            continue;
        herds[count] = bench_herd_make(bench_world_on(set, &map, NULL), &crowd, NULL);
        contenders[count] = (bench_contender){
            .name = bench_set_name(set), .run = bench_herd_move, .context = &herds[count]};
        count++;
    }
    bench_race(name, BENCH_CROWD, 100, contenders, count);
    while (count)
        bench_herd_free(&herds[--count]);
    bench_crowd_free(&crowd);
    bench_map_free(&map);
}

void bench_moves(void) {
    for (size_t i = 0; i < BENCH_COUNT(workloads); i++)
        if (bench_wanted(workloads[i].name))
            race(&workloads[i]);
    race_instruction_sets("move-slow-lanes", 4);
    race_instruction_sets("move-fast-lanes", 64);
    bench_goal_faster("move-slow", "cobble", "swept", 1);
    bench_goal_faster("move-slow", "cobble-batch", "swept", 2);
    bench_goal_faster("move-fast", "cobble", "swept", 1.5);
    bench_goal_faster("move-fast", "cobble-batch", "swept", 2);
    bench_goal_faster("bodies", "cobble", "grid", 1);
    bench_goal_faster("bodies", "cobble", "chipmunk", 5);
}
