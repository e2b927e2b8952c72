#include "mover.h"

void cobble_mover_init(cobble_mover *mover, const cobble_world *world, cobble_layers layers,
                       uint32_t ignored) {
    const int32_t far = 3 * COBBLE_MAX_COORDINATE;
    mover->world = world;
    mover->tile_layers = (uint32_t)layers;
    mover->body_layers = (uint32_t)layers;
    mover->ignored[0] = mover->ignored[1] = ignored;
    mover->ignores_one_ways = mover->cancelled = false;
    mover->options = NULL;
    mover->range = (cobble_rect){{-far, -far}, {far, far}};
    mover->nearby_area = (cobble_rect){{0, 0}, {0, 0}};
    mover->nearby_count = 0;
}

cobble_rect cobble_mover_of_body(cobble_mover *mover, const cobble_world *world, uint32_t slot) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    cobble_point at = world->bodies.positions[slot];
    cobble_rect box = cobble_slot_pixels(&world->bodies, slot);
    cobble_mover_init(mover, world, traits->size[0] ? traits->blocked_by : 0, slot);
    mover->range = cobble_rect_grown(cobble_rect_shifted(box, -at.x, -at.y), COBBLE_MAX_COORDINATE,
                                     COBBLE_MAX_COORDINATE);
    return box;
}

typedef struct body_search {
    const cobble_mover *mover;
    cobble_blocker_visitor *visit;
    void *context;
} body_search;

static bool visit_blocking_body(void *context, uint32_t slot) {
    const body_search *search = context;
    const cobble_mover *mover = search->mover;
    if (slot == mover->ignored[0] || slot == mover->ignored[1] ||
        !mover->world->bodies.traits[slot].size[0])
        return false;
    cobble_blocker body = cobble_body_blocker(mover->world, slot);
    return search->visit(search->context, &body);
}

static bool search_blockers(const cobble_mover *mover, cobble_rect area,
                            cobble_blocker_visitor *visit, void *context) {
    const cobble_world *world = mover->world;
    return (mover->tile_layers &&
            cobble_visit_tiles(world, mover->tile_layers, area, visit, context)) ||
           (world->def.walled &&
            cobble_visit_walls(world, mover->tile_layers, area, visit, context)) ||
           ((mover->body_layers & world->index.occupied) &&
            cobble_index_search(&world->index, mover->body_layers, area, visit_blocking_body,
                                &(body_search){mover, visit, context}));
}

bool cobble_mover_visit(const cobble_mover *mover, cobble_rect area, cobble_blocker_visitor *visit,
                        void *context) {
    if (!cobble_rect_holds(mover->nearby_area, area))
        return search_blockers(mover, area, visit, context);
    for (int i = 0; i < mover->nearby_count; i++)
        if (visit(context, &mover->nearby[i]))
            return true;
    return false;
}

static bool keep_nearby(void *context, const cobble_blocker *blocker) {
    cobble_mover *mover = context;
    if (mover->nearby_count == COBBLE_NEARBY_BLOCKERS)
        return true;
    mover->nearby[mover->nearby_count++] = *blocker;
    return false;
}

void cobble_mover_gather(cobble_mover *mover, cobble_rect area) {
    mover->nearby_count = 0;
    bool too_many = search_blockers(mover, area, keep_nearby, mover);
    mover->nearby_area = too_many ? (cobble_rect){{0, 0}, {0, 0}} : area;
}

bool cobble_mover_heeds(cobble_mover *mover, const cobble_blocker *blocker) {
    if (mover->ignores_one_ways && blocker->one_way)
        return false;
    if (!mover->options || mover->cancelled || blocker->kind == COBBLE_HIT_EDGE)
        return true;
    cobble_hit hit = cobble_blocker_hit(mover->world, blocker);
    cobble_verdict verdict = mover->options->filter(mover->options->context, &hit);
    mover->cancelled = verdict == COBBLE_CANCEL;
    return verdict != COBBLE_PASS;
}

typedef struct sweep_search {
    cobble_mover *mover;
    cobble_rect box;
    cobble_way way;
    int32_t steps;
} sweep_search;

static bool visit_in_sweep(void *context, const cobble_blocker *blocker) {
    sweep_search *sweep = context;
    int32_t steps = cobble_steps_before(blocker, &sweep->box, sweep->way, sweep->steps);
    if (steps < sweep->steps && cobble_mover_heeds(sweep->mover, blocker))
        sweep->steps = steps;
    return sweep->steps == 0;
}

/* Stretches double, so the cost follows the distance gone and not the distance asked for. */
static COBBLE_NOINLINE int32_t sweep_by_search(cobble_mover *mover, const cobble_rect *box,
                                               cobble_way way, int32_t limit) {
    int32_t gone = 0;
    for (int32_t stretch = 32; gone < limit; stretch *= 2) {
        int32_t wanted = cobble_min(stretch, limit - gone);
        sweep_search sweep = {mover, cobble_rect_stepped(*box, way, gone), way, wanted};
        cobble_mover_visit(mover, cobble_rect_ahead(sweep.box, way, wanted), visit_in_sweep,
                           &sweep);
        gone += sweep.steps;
        if (sweep.steps < wanted)
            break;
    }
    return gone;
}

COBBLE_INLINE int32_t sweep_toward(cobble_mover *mover, cobble_rect box, cobble_way way,
                                   int32_t limit) {
    limit = cobble_min(limit, cobble_room(mover, &box, way));
    if (mover->options || mover->ignores_one_ways ||
        !cobble_rect_holds(mover->nearby_area, cobble_rect_ahead(box, way, limit))) {
        const cobble_rect copy = box;
        return sweep_by_search(mover, &copy, way, limit);
    }
    for (int i = 0; i < mover->nearby_count; i++)
        limit = cobble_steps_before(&mover->nearby[i], &box, way, limit);
    return limit;
}

int32_t cobble_sweep_x(cobble_mover *mover, int32_t left, int32_t top, int32_t right,
                       int32_t bottom, int32_t limit) {
    cobble_rect box = {{left, top}, {right, bottom}};
    return limit < 0 ? sweep_toward(mover, box, COBBLE_GO_LEFT, -limit)
                     : sweep_toward(mover, box, COBBLE_GO_RIGHT, limit);
}

int32_t cobble_sweep_y(cobble_mover *mover, int32_t left, int32_t top, int32_t right,
                       int32_t bottom, int32_t limit) {
    cobble_rect box = {{left, top}, {right, bottom}};
    return limit < 0 ? sweep_toward(mover, box, COBBLE_GO_UP, -limit)
                     : sweep_toward(mover, box, COBBLE_GO_DOWN, limit);
}

typedef struct foremost_search {
    cobble_mover *mover;
    cobble_rect box;
    cobble_way way;
    bool one_way;
    int64_t best_rank;
    cobble_blocker best;
} foremost_search;

/* Lower ranks come first: an edge, then tiles by their distance, then bodies. */
static void keep_foremost(foremost_search *search, const cobble_blocker *blocker,
                          int64_t tile_distance) {
    const cobble_world *world = search->mover->world;
    int64_t rank = blocker->kind == COBBLE_HIT_EDGE   ? -1
                   : blocker->kind == COBBLE_HIT_TILE ? tile_distance
                                                      : INT64_MAX;
    bool is_before = !search->best.kind || rank < search->best_rank ||
                     (rank == search->best_rank && cobble_blocker_order(world, blocker) <
                                                       cobble_blocker_order(world, &search->best));
    if (is_before && cobble_mover_heeds(search->mover, blocker)) {
        search->best = *blocker;
        search->best_rank = rank;
    }
}

static bool visit_refuser(void *context, const cobble_blocker *blocker) {
    foremost_search *search = context;
    if (cobble_steps_before(blocker, &search->box, search->way, 1) == 0) {
        int across = !cobble_way_axis(search->way);
        int64_t off_centre = (int64_t)2 * blocker->origin[across] +
                             search->mover->world->planes.axes[across].side -
                             search->box.low[across] - search->box.high[across];
        keep_foremost(search, blocker, off_centre < 0 ? -off_centre : off_centre);
    }
    return false;
}

cobble_blocker cobble_refuser(cobble_mover *mover, cobble_rect box, cobble_way way) {
    cobble_rect strip = cobble_rect_ahead(box, way, 1);
    if (cobble_room(mover, &box, way) == 0)
        return (cobble_blocker){.bounds = strip, .kind = COBBLE_HIT_EDGE};
    foremost_search search = {.mover = mover, .box = box, .way = way};
    cobble_mover_visit(mover, strip, visit_refuser, &search);
    return search.best;
}

cobble_hit cobble_refusal(cobble_mover *mover, cobble_rect box, cobble_way way) {
    cobble_blocker blocker = cobble_refuser(mover, box, way);
    return blocker.kind ? cobble_blocker_met(mover->world, &blocker, box, way) : (cobble_hit){0};
}

static bool visit_overlapper(void *context, const cobble_blocker *blocker) {
    foremost_search *search = context;
    if ((blocker->one_way != 0) == search->one_way && cobble_blocker_touches(blocker, search->box))
        keep_foremost(search, blocker, 0);
    return false;
}

cobble_blocker cobble_overlapper(cobble_mover *mover, cobble_rect box, bool one_way) {
    foremost_search search = {.mover = mover, .box = box, .one_way = one_way};
    cobble_mover_visit(mover, box, visit_overlapper, &search);
    return search.best;
}

bool cobble_limit_steady(void *context, const cobble_blocker *blocker) {
    cobble_steady *steady = context;
    int axis = cobble_way_axis(steady->way);
    int32_t gap = cobble_gap(&steady->box, steady->way, &blocker->bounds);
    int32_t own = steady->box.high[axis] - steady->box.low[axis];
    int32_t other = blocker->bounds.high[axis] - blocker->bounds.low[axis];
    /* The steps until each end of the box is level with each end of the blocker. */
    const int32_t meetings[] = {gap, gap + own, gap + other, gap + own + other};
    if (blocker->shape && gap <= 0 && meetings[3] >= 0)
        steady->steps = 1;
    for (int i = 0; i < 4; i++)
        if (meetings[i] >= 0)
            steady->steps = cobble_min(steady->steps, cobble_max(meetings[i] - 1, 1));
    return steady->steps == 1;
}
