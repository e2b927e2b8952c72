/** Awkward scenes for movement. A move should cost at most four times a plain one. */
#include "herd.h"

enum { CLIFF = 4, ROUNDS = 40, SPEED = 4, FAR_APART = 1000000 };

typedef struct scene {
    bench_map map;
    bench_crowd crowd;
    cobble_body_settings settings;
    bench_herd herd;
    size_t frames; /**< In one round. */
    size_t oldest; /**< For the scene that replaces bodies. */
} scene;

static const cobble_body_settings walker = {.climb = 2, .snap = 2, .nudge = 4};

static void lay_out(scene *self, bench_map map, size_t count) {
    self->map = map;
    self->crowd = bench_crowd_make(&map, count, SPEED);
}

static void populate(scene *self) {
    self->herd = bench_herd_make(bench_world(&self->map, NULL), &self->crowd, &self->settings);
}

static void plain(scene *self) {
    lay_out(self, bench_map_standard(), BENCH_CROWD);
    populate(self);
}

static void heap(scene *self) {
    lay_out(self, bench_map_standard(), BENCH_CROWD);
    uint64_t seed = 4;
    cobble_point middle = self->crowd.positions[0];
    for (size_t i = 0; i < self->crowd.count; i++) {
        self->crowd.positions[i].x = middle.x + bench_between(&seed, -16, 16);
        self->crowd.positions[i].y = middle.y + bench_between(&seed, -16, 16);
    }
    populate(self);
}

/** Each quarter of the map's crowd goes its own way. */
static void clusters(scene *self) {
    lay_out(self, bench_map_standard(), BENCH_CROWD);
    for (cobble_point *at = self->crowd.positions; at < self->crowd.positions + BENCH_CROWD; at++) {
        at->x += at->x < BENCH_SIDE * BENCH_TILE / 2 ? 0 : FAR_APART;
        at->y += at->y < BENCH_SIDE * BENCH_TILE / 2 ? 0 : FAR_APART;
    }
    populate(self);
}

static void bystanders(scene *self) {
    lay_out(self, bench_map_make(810, 810, BENCH_TILE, BENCH_SOLID_PERCENT), 100001);
    populate(self);
    self->herd.count = 1;
    self->frames = BENCH_CROWD;
}

static void giants(scene *self) {
    static const cobble_box boxes[] = {{0, 1024, 4096, 16},      {0, 3072, 4096, 16},
                                       {2048, 0, 16, 4096},      {256, 256, 512, 512},
                                       {3000, 1500, 1000, 1000}, {-1000000, 4096, 2000000, 100000}};
    plain(self);
    for (size_t i = 0; i < BENCH_COUNT(boxes); i++) {
        cobble_body_def def = {boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].height,
                               .settings = self->settings};
        cobble_body body;
        bench_check(self->herd.world, cobble_body_add(self->herd.world, &def, &body));
    }
}

static void tiles_of(scene *self, int32_t tile) {
    int32_t side = BENCH_SIDE * BENCH_TILE / tile;
    lay_out(self, bench_map_make(side, side, tile, BENCH_SOLID_PERCENT), BENCH_CROWD);
    populate(self);
}

static void tiles_of_24(scene *self) {
    tiles_of(self, 24);
}

static void tiles_of_5(scene *self) {
    tiles_of(self, 5);
}

/** Every solid cell but those of the border becomes a slope. */
static void slopes(scene *self) {
    lay_out(self, bench_map_standard(), BENCH_CROWD);
    for (int32_t row = 1; row < BENCH_SIDE - 1; row++)
        for (int32_t column = 1; column < BENCH_SIDE - 1; column++)
            self->map.cells[row * BENCH_SIDE + column] *= (uint8_t)(2 + column % 2);
    populate(self);
}

static void walkers_on_slopes(scene *self) {
    self->settings = walker;
    slopes(self);
}

static void top_down(scene *self) {
    self->settings = (cobble_body_settings){.top_down = true, .nudge = 4};
    plain(self);
}

/** Floors on every fourth row, level or zigzag, with everyone walking on them under gravity. */
static void floors(scene *self, bool hilly, cobble_body_settings settings) {
    bench_map map = bench_map_make(BENCH_SIDE, BENCH_SIDE, BENCH_TILE, 0);
    for (int32_t row = 3; row < BENCH_SIDE; row += 4)
        for (int32_t column = 1; column < BENCH_SIDE - 1; column++) {
            map.cells[row * BENCH_SIDE + column] = 1;
            map.cells[(row - 1) * BENCH_SIDE + column] = (uint8_t)(hilly ? 2 + column % 2 : 0);
        }
    lay_out(self, map, BENCH_CROWD);
    self->settings = settings;
    populate(self);
    cobble_world *world = self->herd.world;
    for (size_t i = 0; i < BENCH_CROWD; i++)
        bench_check(world, cobble_body_move(world, self->herd.bodies[i], 0, 100, NULL));
}

static void flat_ground(scene *self) {
    floors(self, false, walker);
}

static void flat_ground_without_climbing(scene *self) {
    floors(self, false, (cobble_body_settings){0});
}

static void hills(scene *self) {
    floors(self, true, walker);
}

static void vast_map(scene *self) {
    lay_out(self, bench_map_make(8400, 2400, BENCH_TILE, BENCH_SOLID_PERCENT), 10);
    populate(self);
    self->frames = BENCH_CROWD / 10;
}

static void move(void *context) {
    scene *self = context;
    for (size_t i = 0; i < self->frames; i++)
        bench_herd_move(&self->herd);
}

static void walk(void *context) {
    scene *self = context;
    for (size_t i = 0; i < self->herd.count; i++)
        self->herd.velocities[i].y = 0.3;
    move(self);
}

/** A tenth of the crowd is replaced each frame, and that counts toward the moves. */
static void churn(void *context) {
    scene *self = context;
    cobble_world *world = self->herd.world;
    cobble_body_def def = {
        .width = BENCH_WIDTH, .height = BENCH_HEIGHT, .settings = self->settings};
    for (size_t i = 0; i < BENCH_CROWD / 10; i++) {
        cobble_body *body = &self->herd.bodies[self->oldest++ % BENCH_CROWD];
        cobble_point at;
        bench_check(world, cobble_body_get_position(world, *body, &at));
        bench_check(world, cobble_body_remove(world, *body));
        def.x = at.x;
        def.y = at.y;
        bench_check(world, cobble_body_add(world, &def, body));
    }
    move(self);
}

static const struct {
    const char *name;
    bool boxes_block;
    void (*build)(scene *self);
    void (*run)(void *self);
    int rounds;
} scenes[] = {
    {"cliff-move-heap", false, heap, move, ROUNDS},
    {"cliff-move-clusters", false, clusters, move, ROUNDS},
    {"cliff-move-churn", false, plain, churn, ROUNDS},
    {"cliff-move-tiles-24", false, tiles_of_24, move, ROUNDS},
    {"cliff-move-tiles-5", false, tiles_of_5, move, ROUNDS},
    {"cliff-move-slopes", false, slopes, move, ROUNDS},
    {"cliff-move-slopes-climb", false, walkers_on_slopes, move, ROUNDS},
    {"cliff-move-flat", false, flat_ground_without_climbing, walk, ROUNDS},
    {"cliff-move-flat-climb", false, flat_ground, walk, ROUNDS},
    {"cliff-move-hills-climb", false, hills, walk, ROUNDS},
    {"cliff-move-top-down", false, top_down, move, ROUNDS},
    {"cliff-move-vast-map", false, vast_map, move, ROUNDS},
    {"cliff-bodies-heap", true, heap, move, 3},
    {"cliff-bodies-clusters", true, clusters, move, ROUNDS},
    {"cliff-bodies-bystanders", true, bystanders, move, ROUNDS},
    {"cliff-bodies-churn", true, plain, churn, ROUNDS},
    {"cliff-bodies-giants", true, giants, move, ROUNDS},
    {"cliff-bodies-tiles-24", true, tiles_of_24, move, ROUNDS},
    {"cliff-bodies-vast-map", true, vast_map, move, ROUNDS},
};

void bench_cliffs(void) {
    for (size_t i = 0; i < BENCH_COUNT(scenes); i++) {
        if (!bench_wanted(scenes[i].name))
            continue;
        scene self = {.settings.layer = scenes[i].boxes_block ? COBBLE_SOLID : 0, .frames = 1};
        scenes[i].build(&self);
        bench_race(scenes[i].name, (double)(self.herd.count * self.frames), scenes[i].rounds,
                   &(bench_contender){.name = "cobble", .run = scenes[i].run, .context = &self}, 1);
        bench_goal_within(scenes[i].name, "cobble", scenes[i].boxes_block ? "bodies" : "move-slow",
                          CLIFF);
        bench_herd_free(&self.herd);
        bench_crowd_free(&self.crowd);
        bench_map_free(&self.map);
    }
}
