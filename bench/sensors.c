/* Sensors: the plain crowd against its contenders, each feature, threads, and awkward scenes. */
#include "bench.h"
#include "contenders/radars.h"
#include "thread_pool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RADIUS = 64, SEEN = 10, CLUSTER_GAP = 1000000 };

typedef struct scene_def {
    uint32_t bodies;
    uint32_t sensors; /* on the first so many bodies; 0 for all */
    uint32_t targets; /* the first so many bodies; 0 for all */
    int32_t side;     /* of the square that they wander in; 0 for one where each sees about ten */
    cobble_sensor_kind kind;
    cobble_instruction_set instruction_set;
    uint32_t clusters; /* the crowd is dealt among so many such squares */
    uint32_t giants;   /* so many have a collider of 1,000 by 1,000 */
    uint32_t churn;    /* so many are replaced at every frame */
    bool masks, walls;
    void (*adjust)(cobble_sensor_settings *settings, uint64_t *random);
} scene_def;

typedef struct scene {
    scene_def def;
    uint64_t random;
    size_t bytes;
    cobble_world *world;
    cobble_type target;
    cobble_body *bodies;
    cobble_sensor *sensors;
    cobble_point *positions;
    cobble_vector *velocities;
    cobble_step_options options;
    cobble_event_list events;
} scene;

static int32_t side_for(uint32_t bodies) {
    return (int32_t)(RADIUS * sqrt(4 * atan(1) * bodies / SEEN));
}

static cobble_point corner_of(const scene *s, uint32_t i) {
    int32_t cluster = s->def.clusters ? (int32_t)(i % s->def.clusters) : 0;
    return (cobble_point){cluster % 2 * CLUSTER_GAP, cluster / 2 * CLUSTER_GAP};
}

static void add_member(scene *s, uint32_t i) {
    uint8_t diamond[BENCH_WIDTH * BENCH_HEIGHT];
    for (int at = 0; s->def.masks && at < BENCH_WIDTH * BENCH_HEIGHT; at++)
        diamond[at] = abs(2 * (at % BENCH_WIDTH) - 11) + abs(2 * (at / BENCH_WIDTH) - 13) < 14;
    cobble_point *at = &s->positions[i];
    *at = corner_of(s, i);
    at->x += bench_between(&s->random, 0, s->def.side - 1);
    at->y += bench_between(&s->random, 0, s->def.side - 1);
    s->velocities[i].x = bench_between(&s->random, -512, 512) / 256.0;
    s->velocities[i].y = bench_between(&s->random, -512, 512) / 256.0;
    cobble_body_def def = {.x = at->x,
                           .y = at->y,
                           .width = i < s->def.giants ? 1000 : BENCH_WIDTH,
                           .height = i < s->def.giants ? 1000 : BENCH_HEIGHT,
                           .mask = s->def.masks ? diamond : NULL,
                           .settings.blocked_by = COBBLE_NO_LAYER,
                           .settings.type = i < s->def.targets ? s->target : 0};
    bench_check(s->world, cobble_body_add(s->world, &def, &s->bodies[i]));
    if (i >= s->def.sensors)
        return;
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.radius = s->def.kind == COBBLE_SENSOR ? RADIUS / 2.0 : RADIUS;
    settings.interval = 1;
    settings.target_types = &s->target;
    settings.target_type_count = 1;
    if (s->def.adjust)
        s->def.adjust(&settings, &s->random);
    bench_check(s->world,
                cobble_sensor_add(s->world, s->bodies[i], s->def.kind, &settings, &s->sensors[i]));
}

static void step(void *context) {
    scene *s = context;
    bench_check(s->world, cobble_world_step(s->world, &s->options, &s->events));
}

static scene *scene_make(scene_def def) {
    def.sensors = def.sensors ? def.sensors : def.bodies;
    def.targets = def.targets ? def.targets : def.bodies;
    def.side = def.side ? def.side : side_for(def.bodies / (def.clusters ? def.clusters : 1));
    scene *s = bench_alloc(1, sizeof *s);
    *s = (scene){.def = def,
                 .random = 7,
                 .bodies = bench_alloc(def.bodies, sizeof *s->bodies),
                 .sensors = bench_alloc(def.bodies, sizeof *s->sensors),
                 .positions = bench_alloc(def.bodies, sizeof *s->positions),
                 .velocities = bench_alloc(def.bodies, sizeof *s->velocities)};
    if (def.walls) {
        bench_map map = bench_map_standard();
        s->world = bench_world(&map, &s->bytes);
        bench_map_free(&map);
    } else {
        cobble_world_def world = {.tile_width = BENCH_TILE,
                                  .tile_height = BENCH_TILE,
                                  .instruction_set = def.instruction_set,
                                  .allocator = bench_counting_allocator(&s->bytes)};
        cobble_error error;
        if (cobble_world_create(&world, &s->world, &error) != COBBLE_OK)
            bench_fail("%s", error.message);
    }
    bench_check(s->world, cobble_type_define(s->world, "Target", 0, &s->target));
    for (uint32_t i = 0; i < def.bodies; i++)
        add_member(s, i);
    step(s);
    return s;
}

static void scene_free(scene *s) {
    cobble_world_destroy(s->world);
    void *blocks[] = {s->bodies, s->sensors, s->positions, s->velocities, s};
    for (size_t i = 0; i < BENCH_COUNT(blocks); i++)
        free(blocks[i]);
}

static double turned(double velocity, int32_t at, int32_t side) {
    return at + 2 * velocity < 1 || at + 2 * velocity > side - 2 ? -velocity : velocity;
}

static void wander(void *context) {
    scene *s = context;
    for (uint32_t i = 0; i < s->def.churn; i++) {
        uint32_t gone = bench_random(&s->random) % s->def.bodies;
        bench_check(s->world, cobble_body_remove(s->world, s->bodies[gone]));
        add_member(s, gone);
    }
    for (uint32_t i = 0; i < s->def.bodies; i++) {
        cobble_point corner = corner_of(s, i);
        cobble_vector *velocity = &s->velocities[i];
        velocity->x = turned(velocity->x, s->positions[i].x - corner.x, s->def.side);
        velocity->y = turned(velocity->y, s->positions[i].y - corner.y, s->def.side);
        cobble_move move;
        bench_check(s->world,
                    cobble_body_move(s->world, s->bodies[i], velocity->x, velocity->y, &move));
        s->positions[i] = (cobble_point){move.x, move.y};
    }
}

static size_t pairs_held(scene *s) {
    size_t pairs = 0;
    for (uint32_t i = 0; i < s->def.sensors; i++) {
        cobble_body_list held;
        bench_check(s->world, cobble_sensor_held(s->world, s->sensors[i], &held));
        pairs += held.count;
    }
    return pairs;
}

static bench_contender stepping(const char *name, scene *s) {
    return (bench_contender){.name = name, .run = step, .context = s, .prepare = wander};
}

static int rounds_for(uint32_t bodies) {
    return bodies > 100000 ? 5 : bodies > 10000 ? 21 : bodies > 1000 ? 101 : 401;
}

/* Plays one more frame on both, and compares the events and the held sets. */
static void check_contender(scene *s, const bench_contender *contender) {
    const radars *theirs = contender->context;
    contender->run(contender->context);
    wander(s);
    step(s);
    contender->run(contender->context);
    uint64_t balance = 0;
    for (size_t i = 0; i < s->events.count; i++) {
        const cobble_event *event = &s->events.items[i];
        balance += (2ULL * event->sensor.index + (event->kind == COBBLE_ENTER) + 1) *
                   (event->other.index + 1);
    }
    for (size_t i = 0; i < theirs->event_count; i++) {
        const radar_event *event = &theirs->events[i];
        balance -= (2ULL * event->sensor + event->enters + 1) * (event->other + 1);
    }
    bool same = !balance && theirs->event_count == s->events.count;
    for (uint32_t i = 0; same && i < theirs->count; i++) {
        cobble_body_list held;
        bench_check(s->world, cobble_sensor_held(s->world, s->sensors[i], &held));
        same = held.count == theirs->held.starts[i + 1] - theirs->held.starts[i];
        for (size_t j = 0; same && j < held.count; j++)
            same = held.items[j].index == theirs->held.ids[theirs->held.starts[i] + j];
    }
    if (!same)
        bench_fail("%s notices other bodies than Cobble does", contender->name);
}

static void race_radars(const char *workload, uint32_t bodies) {
    if (!bench_wanted(workload))
        return;
    scene *s = scene_make((scene_def){.bodies = bodies});
    radars grid = radars_make(s->positions, bodies, s->def.side, RADIUS);
    radars engine = radars_make(s->positions, bodies, s->def.side, RADIUS);
    bench_contender contenders[3] = {stepping("cobble", s),
                                     {.name = "grid", .run = radars_step_grid, .context = &grid}};
    size_t count = 2;
#ifdef BENCH_CHIPMUNK
    if (bodies <= 100000)
        contenders[count++] = (bench_contender){
            .name = "chipmunk", .run = radars_step_chipmunk, .context = &engine, .every = 4};
#endif
    bench_race(workload, bodies, rounds_for(bodies), contenders, count);
    for (size_t i = 1; i < count; i++)
        check_contender(s, &contenders[i]);
    if (bodies >= 1000 && bodies <= 100000)
        bench_goal_faster(workload, "cobble", "grid", 5);
    if (bodies >= 100000) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s memory", workload);
        bench_figure(name, (double)s->bytes / 1e6, "MB", bodies == 100000 ? 64 : BENCH_NO_GOAL);
    }
    radars_free(&grid);
    radars_free(&engine);
    scene_free(s);
}

static void race_instruction_sets(const char *workload) {
    for (cobble_instruction_set set = COBBLE_PLAIN_C; set <= COBBLE_NEON; set++) {
        if (!bench_wanted(workload) || !cobble_instruction_set_available(set))
            continue;
        scene *s = scene_make((scene_def){.bodies = BENCH_CROWD, .instruction_set = set});
        bench_contender contender = stepping(bench_set_name(set), s);
        bench_race(workload, BENCH_CROWD, rounds_for(BENCH_CROWD), &contender, 1);
        scene_free(s);
    }
}

/* Two worlds that share nothing, which shows what a second thread can give on this machine. */
typedef struct halves {
    scene *scenes[2];
    thread_pool *pool; /* NULL to step them in turn */
} halves;

static void wander_halves(void *context) {
    const halves *both = context;
    wander(both->scenes[0]);
    wander(both->scenes[1]);
}

static void step_half(void *context, int32_t index) {
    const halves *both = context;
    step(both->scenes[index]);
}

static void step_halves(void *context) {
    const halves *both = context;
    if (both->pool)
        thread_pool_run(both->pool, step_half, context, 2);
    for (int32_t i = 0; !both->pool && i < 2; i++)
        step_half(context, i);
}

static void race_threads(const char *workload) {
    const uint32_t bodies = 100000;
    thread_pool *pool = bench_wanted(workload) ? thread_pool_create(2) : NULL;
    if (!pool)
        return;
    scene *one = scene_make((scene_def){.bodies = bodies});
    scene *two = scene_make((scene_def){.bodies = bodies});
    two->options = (cobble_step_options){
        .parallel_for = thread_pool_run, .parallel_context = pool, .threads = 2};
    const scene_def half = {.bodies = bodies / 2};
    halves in_turn = {{scene_make(half), scene_make(half)}, NULL};
    halves at_once = {{scene_make(half), scene_make(half)}, pool};
    const bench_contender contenders[] = {
        stepping("cobble-2-threads", two),
        stepping("cobble", one),
        {.name = "halves-at-once",
         .run = step_halves,
         .context = &at_once,
         .prepare = wander_halves},
        {.name = "halves-in-turn",
         .run = step_halves,
         .context = &in_turn,
         .prepare = wander_halves},
    };
    bench_race(workload, bodies, 61, contenders, BENCH_COUNT(contenders));
    if (cobble_world_hash(one->world) != cobble_world_hash(two->world))
        bench_fail("two threads notice other bodies than one does");
    bench_goal_faster(workload, "cobble-2-threads", "cobble", 1.6);
    scene_free(one);
    scene_free(two);
    for (int i = 0; i < 2; i++) {
        scene_free(in_turn.scenes[i]);
        scene_free(at_once.scenes[i]);
    }
    thread_pool_destroy(pool);
}

#define ADJUSTMENT(name, statements)                                                               \
    static void name(cobble_sensor_settings *settings, uint64_t *random) {                         \
        (void)random;                                                                              \
        statements;                                                                                \
    }

ADJUSTMENT(with_masks, settings->precise_collision_masks = true)
ADJUSTMENT(with_sight, settings->line_of_sight = COBBLE_SOLID)
ADJUSTMENT(with_cone, settings->direction.x = bench_between(random, -99, 99);
           settings->direction.y = bench_between(random, -99, 99); settings->field_of_view = 90)
ADJUSTMENT(with_sweep, settings->swept = true)
ADJUSTMENT(with_margin, settings->leave_margin = 4)
ADJUSTMENT(with_distances, settings->distances = true)
ADJUSTMENT(with_steps, settings->step_events = true)
ADJUSTMENT(with_phases, settings->interval = 5; settings->phase = bench_between(random, 0, 4))
ADJUSTMENT(with_any_radius, settings->radius = 8 * pow(250, bench_between(random, 0, 999) / 999.0))
ADJUSTMENT(with_wide_radius, settings->radius = 1000)

typedef struct workload {
    const char *name;
    scene_def def;
} workload;

/* The time is for each sensor, or for each sensor plus each pair held. */
static void time_workloads(const workload *workloads, size_t count, bool counts_pairs) {
    for (const workload *w = workloads; w < workloads + count; w++) {
        if (!bench_wanted(w->name))
            continue;
        scene *s = scene_make(w->def);
        double units = s->def.sensors + (counts_pairs ? (double)pairs_held(s) : 0);
        bench_contender contender = stepping("cobble", s);
        bench_race(w->name, units, 31, &contender, 1);
        if (counts_pairs && w > workloads)
            bench_goal_within(w->name, "cobble", workloads->name, 4);
        scene_free(s);
    }
}

static const workload features[] = {
    {"sense-sensor", {BENCH_CROWD, .kind = COBBLE_SENSOR}},
    {"sense-collision-radar", {BENCH_CROWD, .kind = COBBLE_COLLISION_RADAR}},
    {"sense-masks",
     {BENCH_CROWD, .kind = COBBLE_COLLISION_RADAR, .masks = true, .adjust = with_masks}},
    {"sense-line-of-sight", {BENCH_CROWD, .walls = true, .adjust = with_sight}},
    {"sense-cone", {BENCH_CROWD, .adjust = with_cone}},
    {"sense-swept", {BENCH_CROWD, .adjust = with_sweep}},
    {"sense-leave-margin", {BENCH_CROWD, .adjust = with_margin}},
    {"sense-distances", {BENCH_CROWD, .adjust = with_distances}},
    {"sense-step-events", {BENCH_CROWD, .adjust = with_steps}},
    {"sense-interval-5", {BENCH_CROWD, .adjust = with_phases}},
};

static const workload cliffs[] = {
    {"pairs-plain", {.bodies = BENCH_CROWD}},
    {"pairs-heap", {2000, .side = 60}},
    {"pairs-clusters", {BENCH_CROWD, .clusters = 5}},
    {"pairs-mixed-radii", {BENCH_CROWD, .side = 12000, .adjust = with_any_radius}},
    {"pairs-mixed-sensors",
     {BENCH_CROWD, .side = 30000, .kind = COBBLE_SENSOR, .adjust = with_any_radius}},
    {"pairs-bystanders", {100001, .targets = 1}},
    {"pairs-bystanders-1k-sensors", {100001, .sensors = 1000, .targets = 1}},
    {"pairs-bullets", {BENCH_CROWD + 1, .sensors = 1, .side = 1500, .adjust = with_wide_radius}},
    {"pairs-churn", {BENCH_CROWD, .churn = 500}},
    {"pairs-giants", {BENCH_CROWD, .kind = COBBLE_COLLISION_RADAR, .giants = 8}},
    {"pairs-sparse", {BENCH_CROWD, .side = 100000}},
};

void bench_sensors(void) {
    race_radars("radars-100", 100);
    race_radars("radars-1k", 1000);
    race_radars("radars-10k", 10000);
    race_radars("radars-100k", 100000);
    bench_goal_within("radars-100k", "cobble", "radars-10k", 1.5);
    race_radars("radars-1m", 1000000);
    race_instruction_sets("radars-10k-lanes");
    race_threads("radars-threads");
    time_workloads(features, BENCH_COUNT(features), false);
    time_workloads(cliffs, BENCH_COUNT(cliffs), true);
}
