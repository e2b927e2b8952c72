/** Chipmunk2D, with merged tiles, boxes that cannot turn, and one solver iteration. */
#include "contenders/contenders.h"

#ifdef BENCH_CHIPMUNK
#include <chipmunk/chipmunk.h>
#include <stdlib.h>

typedef struct scene {
    cpSpace *space;
    cpShape **shapes;
    size_t count;
} scene;

static void add_shape(scene *self, cpShape *shape) {
    cpShapeSetElasticity(shape, 1);
    self->shapes[self->count++] = cpSpaceAddShape(self->space, shape);
}

static void add_wall(void *context, cobble_box box) {
    scene *self = context;
    cpBB bounds = cpBBNew(box.x, box.y, box.x + box.width, box.y + box.height);
    add_shape(self, cpBoxShapeNew2(cpSpaceGetStaticBody(self->space), bounds, 0));
}

static scene *create_scene(const bench_map *map, size_t boxes) {
    scene *self = bench_alloc(1, sizeof *self);
    self->space = cpSpaceNew();
    self->shapes = bench_alloc((size_t)(map->columns * map->rows) + boxes, sizeof(cpShape *));
    cpSpaceSetIterations(self->space, 1);
    /* A hash is about twice as fast here as the default tree. These sizes were the best tried. */
    cpSpaceUseSpatialHash(self->space, boxes ? 64 : 32, boxes ? 10000 : 50000);
    bench_merge_cells(map, add_wall, self);
    return self;
}

static void *create_crowd(const bench_map *map, const bench_crowd *crowd, bool boxes_block) {
    scene *self = create_scene(map, crowd->count);
    for (size_t i = 0; i < crowd->count; i++) {
        cpBody *body = cpSpaceAddBody(self->space, cpBodyNew(1, INFINITY));
        cpBodySetPosition(body, cpv(crowd->positions[i].x + BENCH_WIDTH / 2.0,
                                    crowd->positions[i].y + BENCH_HEIGHT / 2.0));
        cpBodySetVelocity(body, cpv(crowd->velocities[i].x, crowd->velocities[i].y));
        cpShape *shape = cpBoxShapeNew(body, BENCH_WIDTH, BENCH_HEIGHT, 0);
        cpShapeSetFilter(shape, cpShapeFilterNew(boxes_block ? CP_NO_GROUP : 1, CP_ALL_CATEGORIES,
                                                 CP_ALL_CATEGORIES));
        add_shape(self, shape);
    }
    return self;
}

static void frame(void *state) {
    cpSpaceStep(((scene *)state)->space, 1);
}

static void *create_map(const bench_map *map) {
    return create_scene(map, 0);
}

static void cast(void *state, const cobble_ray *rays, size_t count, bench_ray_hit *hits) {
    for (size_t i = 0; i < count; i++) {
        cpSegmentQueryInfo info;
        cpSpaceSegmentQueryFirst(
            ((scene *)state)->space, cpv(rays[i].from.x + 0.5, rays[i].from.y + 0.5),
            cpv(rays[i].to.x + 0.5, rays[i].to.y + 0.5), 0, CP_SHAPE_FILTER_ALL, &info);
        hits[i] = (bench_ray_hit){{(int32_t)info.point.x, (int32_t)info.point.y},
                                  {(int32_t)info.normal.x, (int32_t)info.normal.y}};
    }
}

static void destroy(void *state) {
    scene *self = state;
    const cpBody *ground = cpSpaceGetStaticBody(self->space);
    cpSpaceFree(self->space);
    for (size_t i = 0; i < self->count; i++) {
        if (cpShapeGetBody(self->shapes[i]) != ground)
            cpBodyFree(cpShapeGetBody(self->shapes[i]));
        cpShapeFree(self->shapes[i]);
    }
    free(self->shapes);
    free(self);
}

const bench_mover bench_chipmunk_mover = {"chipmunk", create_crowd, frame, NULL, destroy};
const bench_caster bench_chipmunk_caster = {"chipmunk", create_map, cast, false, destroy};
#else
const bench_mover bench_chipmunk_mover = {0};
const bench_caster bench_chipmunk_caster = {0};
#endif
