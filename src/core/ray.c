/* Rays and box casts by the rules. scan.c and volley.c spare most rays from coming here. */
#include "ray.h"

static void init_ray_mover(cobble_mover *mover, const cobble_ray_rules *rules) {
    cobble_mover_init(mover, rules->world, rules->layers, rules->ignored[0]);
    mover->ignored[1] = rules->ignored[1];
}

static cobble_cast cast_of(cobble_mover *mover, cobble_rect box, cobble_point to) {
    cobble_path path = cobble_path_of(to.x - box.low[0], to.y - box.low[1]);
    return (cobble_cast){mover, path, box, cobble_path_end(&path)};
}

/* The first of the blockers that a ray has been tried against. */
typedef struct ray_search {
    const cobble_ray_rules *rules;
    cobble_cast cast; /* it stops on the pixel that was met, where an equal may yet be found */
    int64_t steps;    /* before the refused one, or -1 if the ray starts inside */
    cobble_progress met;
    cobble_blocker first;
    bool wants_first; /* and not just any */
    bool met_any;     /* in the stretch in hand */
} ray_search;

COBBLE_INLINE void begin_ray_search(ray_search *search, const cobble_ray_rules *rules,
                                    const cobble_ray *ray, const cobble_hit *hit) {
    search->rules = rules;
    search->cast = cast_of(NULL, cobble_rect_of(ray->from.x, ray->from.y, 1, 1), ray->to);
    search->steps = cobble_progress_steps(search->cast.stop);
    search->first.kind = COBBLE_HIT_NOTHING;
    search->wants_first = hit;
}

/* One pixel meets one cell at a time, so among equals the order alone decides. */
static bool try_ray_against(void *context, const cobble_blocker *blocker) {
    ray_search *search = context;
    const cobble_world *world = search->rules->world;
    cobble_cast *cast = &search->cast;
    search->met_any = true;
    if (blocker->one_way && search->rules->ignores_one_ways)
        return false;
    cobble_progress met = {{0, 0}, 0}, stop = met;
    int64_t steps = -1;
    if (blocker->one_way || !cobble_blocker_touches(blocker, cast->box)) {
        met = cobble_path_meet(&cast->path, cast->box, blocker, cast->stop);
        steps = cobble_progress_steps(met);
        if (steps == cobble_progress_steps(cast->stop))
            return false;
        stop = cobble_step_made(met);
    }
    if (steps == search->steps &&
        cobble_blocker_order(world, blocker) > cobble_blocker_order(world, &search->first))
        return false;
    search->steps = steps;
    search->met = met;
    search->first = *blocker;
    cast->stop = search->wants_first ? stop : (cobble_progress){{0, 0}, 0};
    return !search->wants_first;
}

static bool end_ray_search(const ray_search *search, cobble_hit *hit) {
    const cobble_world *world = search->rules->world;
    const cobble_cast *cast = &search->cast;
    if (!search->first.kind || !hit)
        return search->first.kind;
    *hit = cobble_blocker_hit(world, &search->first);
    cobble_rect pixel = cobble_box_on_path(&cast->path, cast->box, cast->stop);
    hit->pixel = (cobble_point){pixel.low[0], pixel.low[1]};
    if (search->steps >= 0)
        hit->normal = cobble_way_normal(cast->path.way[search->met.axis]);
    return true;
}

static bool try_ray_in_stretch(void *context, cobble_rect area) {
    ray_search *search = context;
    search->met_any = false;
    cobble_mover_visit(search->cast.mover, area, try_ray_against, search);
    return search->met_any;
}

/* Among so few, one search of the whole way is quicker than one for each stretch. */
enum { FEW_BLOCKING_BODIES = 32 };

static bool search_along_ray(ray_search *search, bool among_bodies, cobble_hit *hit) {
    cobble_mover mover;
    init_ray_mover(&mover, search->rules);
    mover.tile_layers = among_bodies ? 0 : mover.tile_layers;
    mover.body_layers = among_bodies ? mover.body_layers : 0;
    search->cast.mover = &mover;
    cobble_cast *cast = &search->cast;
    if (search->steps == 0 || (among_bodies && mover.world->bodies.layered <= FEW_BLOCKING_BODIES))
        try_ray_in_stretch(
            search,
            cobble_rect_around(cast->box, cobble_box_on_path(&cast->path, cast->box, cast->stop)));
    else
        cobble_cast_stretches(cast, try_ray_in_stretch, search);
    search->cast.mover = NULL;
    return end_ray_search(search, hit);
}

bool cobble_hit_tiles_by_rules(const cobble_ray_rules *rules, const cobble_ray *ray,
                               cobble_hit *hit) {
    ray_search search;
    begin_ray_search(&search, rules, ray, hit);
    return search_along_ray(&search, false, hit);
}

bool cobble_hit_cell(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_point cell,
                     cobble_hit *hit) {
    ray_search search;
    begin_ray_search(&search, rules, ray, hit);
    cobble_visit_cell(rules->world, rules->layers, cell.x, cell.y,
                      cobble_cell_rect(&rules->world->planes, cell.x, cell.y), try_ray_against,
                      &search);
    return end_ray_search(&search, hit);
}

bool cobble_hit_bodies(const cobble_ray_rules *rules, const cobble_ray *ray, cobble_hit *hit) {
    ray_search search;
    begin_ray_search(&search, rules, ray, hit);
    if (hit && hit->kind) {
        if (!hit->normal.x && !hit->normal.y)
            return false;
        cobble_path before = cobble_path_of(hit->pixel.x + hit->normal.x - ray->from.x,
                                            hit->pixel.y + hit->normal.y - ray->from.y);
        search.cast.stop = cobble_path_end(&before);
        search.steps = cobble_progress_steps(search.cast.stop);
    }
    return search_along_ray(&search, true, hit);
}

bool cobble_sight_is_clear(const cobble_world *world, cobble_point from, cobble_point to,
                           uint32_t layers, uint32_t ignored_a, uint32_t ignored_b) {
    const cobble_ray_rules rules = {world, layers, {ignored_a, ignored_b}, true};
    const cobble_ray ray = {from, to};
    return !cobble_hit_tiles(&rules, &ray, NULL) &&
           !(cobble_may_hit_bodies(&rules) && cobble_hit_bodies(&rules, &ray, NULL));
}

cobble_status cobble_read_cast_options(cobble_world *world, const cobble_cast_options *options,
                                       cobble_ray_rules *rules) {
    *rules = cobble_default_ray_rules(world);
    if (!options)
        return COBBLE_OK;
    if (options->layers)
        rules->layers = (uint32_t)options->layers;
    if (cobble_bodies_hold(&world->bodies, options->ignore))
        rules->ignored[0] = options->ignore.index;
    return cobble_check_layers(world, options->layers, "layers");
}

cobble_status cobble_raycast_any(cobble_world *world, cobble_point from, cobble_point to,
                                 const cobble_cast_options *options, cobble_hit *hit) {
    const cobble_ray ray = {from, to};
    cobble_ray_rules rules;
    COBBLE_TRY(cobble_read_cast_options(world, options, &rules));
    COBBLE_TRY(cobble_check_ray(world, &ray));
    if (!hit)
        return COBBLE_OK;
    cobble_hit_tiles(&rules, &ray, hit);
    if (cobble_may_hit_bodies(&rules))
        cobble_hit_bodies(&rules, &ray, hit);
    return COBBLE_OK;
}

cobble_status cobble_world_boxcast(cobble_world *world, cobble_box box, cobble_point to,
                                   const cobble_cast_options *options, cobble_point *reached,
                                   cobble_hit *hit) {
    cobble_ray_rules rules;
    COBBLE_TRY(cobble_read_cast_options(world, options, &rules));
    COBBLE_TRY(cobble_check_ray(world, &(cobble_ray){{box.x, box.y}, to}));
    COBBLE_TRY(cobble_check_size(world, box.width, box.height, 1, COBBLE_MAX_COORDINATE));
    cobble_mover mover;
    init_ray_mover(&mover, &rules);
    cobble_cast cast = cast_of(&mover, cobble_rect_of(box.x, box.y, box.width, box.height), to);
    cobble_cast_run(&cast);
    cobble_rect end = cobble_box_on_path(&cast.path, cast.box, cast.stop);
    if (reached)
        *reached = (cobble_point){end.low[0], end.low[1]};
    if (hit)
        *hit = cobble_cast_hit(&cast);
    return COBBLE_OK;
}
