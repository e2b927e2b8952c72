#include "ray.h"

#include "path.h"

/* Casts a box by the full rules. */
static cobble_hit cast_box(cobble_mover *mover, cobble_rect box, cobble_point to,
                           cobble_point *reached) {
    cobble_path path = cobble_path_of(to.x - box.low[0], to.y - box.low[1]);
    cobble_cast cast = {mover, path, box, cobble_path_end(&path)};
    cobble_cast_run(&cast);
    cobble_rect end = cobble_box_on_path(&path, box, cast.stop);
    if (reached)
        *reached = (cobble_point){end.low[0], end.low[1]};
    return cobble_cast_hit(&cast);
}

static cobble_hit cast_ray(cobble_mover *mover, cobble_ray ray) {
    cobble_rect pixel = cobble_rect_of(ray.from.x, ray.from.y, 1, 1);
    cobble_blocker inside = cobble_overlapper(mover, pixel, false);
    if (!inside.kind)
        return cast_box(mover, pixel, ray.to, NULL);
    cobble_hit hit = cobble_blocker_hit(mover->world, &inside);
    hit.pixel = ray.from;
    return hit;
}

bool cobble_sight_is_clear(const cobble_world *world, cobble_point from, cobble_point to,
                           uint32_t layers, uint32_t ignored_a, uint32_t ignored_b) {
    cobble_mover mover;
    cobble_mover_init(&mover, world, layers, ignored_a);
    mover.ignored[1] = ignored_b;
    mover.ignores_one_ways = true;
    return !cast_ray(&mover, (cobble_ray){from, to}).kind;
}

static cobble_status prepare_cast(cobble_world *world, const cobble_cast_options *options,
                                  cobble_mover *mover) {
    const cobble_cast_options chosen = options ? *options : (cobble_cast_options){0};
    cobble_mover_init(mover, world, chosen.layers ? chosen.layers : COBBLE_SOLID,
                      cobble_bodies_hold(&world->bodies, chosen.ignore) ? chosen.ignore.index
                                                                        : COBBLE_NO_SLOT);
    return cobble_check_layers(world, chosen.layers, "layers");
}

static cobble_status check_ray(cobble_world *world, cobble_ray ray) {
    COBBLE_TRY(cobble_check_point(world, ray.from.x, ray.from.y));
    return cobble_check_point(world, ray.to.x, ray.to.y);
}

cobble_status cobble_world_raycast(cobble_world *world, cobble_ray ray,
                                   const cobble_cast_options *options, cobble_hit *hit) {
    return cobble_world_raycast_many(world, &ray, 1, options, hit);
}

cobble_status cobble_world_raycast_many(cobble_world *world, const cobble_ray *rays, size_t count,
                                        const cobble_cast_options *options, cobble_hit *hits) {
    cobble_mover mover;
    COBBLE_TRY(prepare_cast(world, options, &mover));
    if (count)
        COBBLE_TRY(cobble_check_given(world, rays, "rays"));
    for (size_t i = 0; i < count; i++)
        COBBLE_TRY(check_ray(world, rays[i]));
    for (size_t i = 0; hits && i < count; i++)
        hits[i] = cast_ray(&mover, rays[i]);
    return COBBLE_OK;
}

cobble_status cobble_world_boxcast(cobble_world *world, cobble_box box, cobble_point to,
                                   const cobble_cast_options *options, cobble_point *reached,
                                   cobble_hit *hit) {
    cobble_mover mover;
    COBBLE_TRY(prepare_cast(world, options, &mover));
    COBBLE_TRY(check_ray(world, (cobble_ray){{box.x, box.y}, to}));
    COBBLE_TRY(cobble_check_size(world, box.width, box.height, 1, COBBLE_MAX_COORDINATE));
    cobble_hit found =
        cast_box(&mover, cobble_rect_of(box.x, box.y, box.width, box.height), to, reached);
    if (hit)
        *hit = found;
    return COBBLE_OK;
}
