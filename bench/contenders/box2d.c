/** Box2D 3, with merged tiles, boxes that cannot turn, and one sub-step. A tile is a metre. */
#include "contenders/contenders.h"

#ifdef BENCH_BOX2D
#include <box2d/box2d.h>
#include <stdlib.h>

#define METRES(pixels) ((float)(pixels) / BENCH_TILE)
#define FRAMES_A_SECOND 60.0f

static b2BodyId add_box(b2WorldId world, b2BodyDef def, cobble_box box, int group) {
    def.position = (b2Vec2){METRES(box.x + box.width / 2.0), METRES(box.y + box.height / 2.0)};
    b2BodyId body = b2CreateBody(world, &def);
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = 0;
    shape.material.restitution = 1;
    shape.filter.groupIndex = group;
    b2Polygon polygon = b2MakeBox(METRES(box.width) / 2, METRES(box.height) / 2);
    b2CreatePolygonShape(body, &shape, &polygon);
    return body;
}

static void add_wall(void *context, cobble_box box) {
    add_box(*(b2WorldId *)context, b2DefaultBodyDef(), box, 0);
}

static void *create_map(const bench_map *map) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = b2Vec2_zero;
    def.enableSleep = false;
    def.restitutionThreshold = 0;
    b2WorldId *world = bench_alloc(1, sizeof *world);
    *world = b2CreateWorld(&def);
    bench_merge_cells(map, add_wall, world);
    b2World_RebuildStaticTree(*world);
    return world;
}

static void *create_crowd(const bench_map *map, const bench_crowd *crowd, bool boxes_block) {
    b2WorldId *world = create_map(map);
    for (size_t i = 0; i < crowd->count; i++) {
        b2BodyDef def = b2DefaultBodyDef();
        def.type = b2_dynamicBody;
        def.linearVelocity = (b2Vec2){METRES(crowd->velocities[i].x) * FRAMES_A_SECOND,
                                      METRES(crowd->velocities[i].y) * FRAMES_A_SECOND};
        cobble_box box = {crowd->positions[i].x, crowd->positions[i].y, BENCH_WIDTH, BENCH_HEIGHT};
        /* With no rotational inertia a body does not turn. */
        b2Body_SetMassData(add_box(*world, def, box, boxes_block ? 0 : -1),
                           (b2MassData){.mass = 1});
    }
    return world;
}

static void frame(void *state) {
    b2World_Step(*(b2WorldId *)state, 1 / FRAMES_A_SECOND, 1);
}

static void cast(void *state, const cobble_ray *rays, size_t count, bench_ray_hit *hits) {
    b2QueryFilter filter = b2DefaultQueryFilter();
    for (size_t i = 0; i < count; i++) {
        cobble_point from = rays[i].from, to = rays[i].to;
        b2RayResult hit = b2World_CastRayClosest(
            *(b2WorldId *)state, (b2Vec2){METRES(from.x + 0.5), METRES(from.y + 0.5)},
            (b2Vec2){METRES(to.x - from.x), METRES(to.y - from.y)}, filter);
        hits[i] = (bench_ray_hit){
            {(int32_t)(hit.point.x * BENCH_TILE), (int32_t)(hit.point.y * BENCH_TILE)},
            {(int32_t)hit.normal.x, (int32_t)hit.normal.y}};
    }
}

static void destroy(void *state) {
    b2DestroyWorld(*(b2WorldId *)state);
    free(state);
}

const bench_mover bench_box2d_mover = {"box2d", create_crowd, frame, NULL, destroy};
const bench_caster bench_box2d_caster = {"box2d", create_map, cast, false, destroy};
#else
const bench_mover bench_box2d_mover = {0};
const bench_caster bench_box2d_caster = {0};
#endif
