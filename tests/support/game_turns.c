/** What happens in a turn of a random game. */
#include "game.h"

#include <math.h>

static double amount(game *self) {
    static const double tiny[] = {0.3, 0.7, 0.999999, 1e-5, 1e-9};
    static const int32_t reaches[] = {1, 4, 4, 4, 9, 20, 70};
    dice *source = &self->dice;
    int32_t reach = one_in(source, 60) ? 1500 : PICK(source, reaches);
    switch (roll(source, 0, 7)) {
    case 0:
        return 0;
    case 1:
        reach = one_in(source, 2) ? 1 : -1;
        return reach * PICK(source, tiny);
    case 2:
    case 3:
        return roll(source, -reach, reach);
    default:
        return roll(source, -reach * 100, reach * 100) / 100.0;
    }
}

static cobble_vector amounts(game *self) {
    double x = amount(self);
    return (cobble_vector){x, one_in(&self->dice, 12) ? x : amount(self)};
}

/** None, a live one or a stale one. */
static cobble_body body_to_ignore(game *self) {
    if (!one_in(&self->dice, 3))
        return (cobble_body){0, 0};
    return one_in(&self->dice, 4) ? self->memory.removed : game_body(self)->handle;
}

/** Some falls and a walk, so that bodies meet floors and slopes as they do in a platformer. */
static void walk(game *self) {
    cobble_body body = game_body(self)->handle;
    double speed = roll(&self->dice, -40, 40) / 8.0;
    twin_move(self->twin, body, 0, 30);
    for (int frames = roll(&self->dice, 1, 6); frames > 0; frames--)
        twin_move(self->twin, body, speed, one_in(&self->dice, 5) ? -3.5 : 0.4);
    twin_on_floor(self->twin, body);
}

static void move(game *self) {
    cobble_vector by = amounts(self);
    (one_in(&self->dice, 4) ? twin_move_straight : twin_move)(self->twin, game_body(self)->handle,
                                                              by.x, by.y);
}

static cobble_verdict filter(void *context, const cobble_hit *thing) {
    uint64_t key = (uint64_t)thing->column * 31 + (uint64_t)thing->row * 1009 +
                   (uint64_t)thing->tile * 7 + thing->body.index + thing->layer + thing->one_way;
    return dice_mix(key + *(uint64_t *)context) % 3 ? COBBLE_BLOCK : COBBLE_PASS;
}

static void move_with(game *self) {
    uint64_t salt = (uint64_t)roll(&self->dice, 0, 255);
    cobble_move_options options = {.straight = one_in(&self->dice, 3), .context = &salt};
    options.filter = one_in(&self->dice, 2) ? filter : NULL;
    options.passed = one_in(&self->dice, 2) ? COBBLE_ALL_LAYERS : game_layers(self);
    cobble_vector by = amounts(self);
    by = (cobble_vector){fmod(by.x, 40), fmod(by.y, 40)};
    const naive_body *body = game_body(self);
    if (body->width * body->height > 1000)
        options.passed = 0;
    twin_move_with(self->twin, body->handle, by, salt % 8 ? &options : NULL);
}

static void probe(game *self) {
    cobble_body body = game_body(self)->handle;
    cobble_vector offset = amounts(self);
    twin_collide(self->twin, body, offset, game_layers(self));
    twin_contact(self->twin, body, (cobble_side)roll(&self->dice, 1, 4));
    twin_drop(self->twin, body);
}

/** In order or at random, when a body may come twice. */
static void move_many(game *self) {
    enum { MOST = 70 };
    cobble_body bodies[MOST];
    cobble_vector by[MOST];
    const naive_world *naive = &self->twin->naive;
    bool in_order = one_in(&self->dice, 2), slow = one_in(&self->dice, 2);
    int count = roll(&self->dice, 0, MOST);
    for (int i = 0; i < count; i++) {
        bodies[i] = (in_order ? &naive->bodies[i % naive->body_count] : game_body(self))->handle;
        by[i] = amounts(self);
        if (slow)
            by[i] = (cobble_vector){fmod(by[i].x, 5), fmod(by[i].y, 5)};
    }
    twin_move_many(self->twin, bodies, by, (size_t)count);
}

static void push(game *self) {
    cobble_vector by = amounts(self);
    cobble_body body = game_body(self)->handle;
    if (one_in(&self->dice, 2))
        twin_push(self->twin, body, fmod(by.x, 25), fmod(by.y, 25));
    else
        twin_shove(self->twin, body, fmod(by.x, 25), fmod(by.y, 25));
}

/** Often level, upright or through exact corners. */
static cobble_ray ray(game *self) {
    cobble_ray made = {.from = game_point(self)};
    made.to = game_point(self);
    if (one_in(&self->dice, 2)) {
        int32_t times = roll(&self->dice, 0, 30);
        cobble_point to = {.x = made.from.x + times * roll(&self->dice, -3, 3)};
        to.y = made.from.y + times * roll(&self->dice, -3, 3);
        if (fmax(fabs((double)to.x), fabs((double)to.y)) <= COBBLE_MAX_COORDINATE)
            made.to = to;
    }
    return made;
}

static cobble_cast_options cast_options(game *self) {
    cobble_layers layers = game_layers(self);
    return (cobble_cast_options){layers, body_to_ignore(self)};
}

static void raycast(game *self) {
    cobble_ray cast = ray(self);
    twin_raycast(self->twin, cast, cast_options(self));
}

static void raycast_many(game *self) {
    enum { MOST = 40 };
    cobble_ray rays[MOST];
    int count = roll(&self->dice, 0, MOST);
    for (int i = 0; i < count; i++)
        rays[i] = ray(self);
    twin_raycast_many(self->twin, rays, (size_t)count, cast_options(self));
}

static void boxcast(game *self) {
    cobble_ray path = ray(self);
    cobble_box box = game_collider(self);
    if (box.width)
        twin_boxcast(self->twin, (cobble_box){path.from.x, path.from.y, box.width, box.height},
                     path.to, cast_options(self));
}

static void query(game *self) {
    dice *source = &self->dice;
    cobble_type types[] = {(cobble_type)roll(source, 1, NAIVE_TYPES), NAIVE_TYPES};
    cobble_query_options options = {.types = types, .layers = game_layers(self)};
    options.type_count = one_in(source, 2) ? 0 : (size_t)roll(source, 1, 2);
    options.use_masks = one_in(source, 2);
    options.ignore = body_to_ignore(self);
    cobble_ray path = ray(self);
    cobble_area area = {(cobble_area_kind)roll(source, 0, 3), .x = path.from.x, .y = path.from.y};
    area.to.x = area.x + (path.to.x - area.x) % 45;
    area.to.y = area.y + (path.to.y - area.y) % 45;
    area.width = roll(source, 1, 60);
    area.height = roll(source, 1, 60);
    area.radius = roll(source, 0, one_in(source, 2) ? 12 : 80) / 4.0;
    if (one_in(source, 5))
        twin_nearest(self->twin, path.from, one_in(source, 2) ? INFINITY : area.radius * 3,
                     &options);
    else
        twin_query(self->twin, &area, &options);
}

static void list_bodies(game *self) {
    twin *both = self->twin;
    cobble_body_list ours;
    naive_bodies naive = {.count = (size_t)both->naive.body_count};
    for (size_t i = 0; i < naive.count; i++)
        naive.items[i] = both->naive.bodies[i].handle;
    TWIN_CALL(both, cobble_world_bodies(both->world, &ours));
    twin_compare_list(both, ours, &naive);
}

static void edit_tile(game *self) {
    const cobble_world_def *def = &self->twin->naive.def;
    cobble_point at = game_point(self);
    int32_t column = (at.x - def->origin.x) / def->tile_width;
    int32_t row = (at.y - def->origin.y) / def->tile_height;
    if (column < 0 || column >= def->columns || row < 0 || row >= def->rows)
        return;
    if (one_in(&self->dice, 2))
        twin_put(self->twin, column, row, 0, false);
    else
        game_edit_tile(self, column, row);
}

static void add_or_remove(game *self) {
    if (self->twin->naive.body_count > 1 && one_in(&self->dice, 2))
        twin_remove(self->twin, self->memory.removed = game_body(self)->handle);
    else
        game_add_body(self);
}

static void edit_body(game *self) {
    dice *source = &self->dice;
    const naive_body *body = game_body(self);
    cobble_point at = game_point(self);
    switch (roll(source, 0, 5)) {
    case 0:
        twin_place(self->twin, body->handle, at.x + (at.x < COBBLE_MAX_COORDINATE) * 0.75, at.y);
        break;
    case 1:
        twin_configure(self->twin, body->handle, game_settings(self));
        break;
    case 2:
        if (body->width)
            twin_set_mask(self->twin, body->handle, (uint32_t)roll(source, 0, 20));
        break;
    case 3:
        at.x = roll(source, 1 - NAIVE_ONE, NAIVE_ONE - 1);
        twin_set_remainder(self->twin, body->handle, (cobble_point){at.x, at.y % NAIVE_ONE});
        break;
    case 4:
        twin_set_collider(self->twin, body->handle, game_collider(self));
        break;
    default:
        twin_unstick(self->twin, body->handle, roll(source, 0, body->width > 32 ? 3 : 12));
    }
}

void game_save_to(game *self, game_save *save) {
    twin *both = self->twin;
    twin_begin(both, both->focus, "snapshot");
    save->hash = cobble_world_hash(both->world);
    TWIN_CALL(both, cobble_world_snapshot(both->world, &save->snapshot));
    TWIN_EXPECT(both, cobble_world_hash(both->world) == save->hash);
    save->naive = both->naive;
    save->memory = self->memory;
}

void game_restore(game *self, const game_save *save) {
    twin *both = self->twin;
    twin_begin(both, both->focus, "restore");
    TWIN_CALL(both, cobble_world_restore(both->world, save->snapshot));
    both->naive = save->naive;
    self->memory = save->memory;
    TWIN_EXPECT(both, cobble_world_hash(both->world) == save->hash);
    twin_compare_bodies(both);
    twin_compare_cells(both);
    list_bodies(self);
}

static void save_or_restore(game *self) {
    game_save *save = &PICK(&self->dice, self->saves);
    if (!save->snapshot || one_in(&self->dice, 2)) {
        game_save_to(self, save);
    } else if (one_in(&self->dice, 6)) {
        cobble_snapshot_destroy(save->snapshot);
        save->snapshot = NULL;
    } else {
        game_restore(self, save);
    }
}

static const struct {
    void (*play)(game *self);
    unsigned action;
    int weight;
} turns[] = {
    {move, GAME_MOVES, 20},
    {walk, GAME_MOVES, 8},
    {move_with, GAME_MOVES, 8},
    {probe, GAME_MOVES, 8},
    {move_many, GAME_BATCHES, 2},
    {raycast_many, GAME_BATCHES, 1},
    {push, GAME_PUSHES, 20},
    {raycast, GAME_CASTS, 12},
    {boxcast, GAME_CASTS, 4},
    {query, GAME_QUERIES, 10},
    {list_bodies, GAME_QUERIES, 1},
    {edit_tile, GAME_EDITS, 4},
    {add_or_remove, GAME_EDITS, 4},
    {edit_body, GAME_EDITS, 6},
    {game_step, GAME_SENSORS, 8},
    {game_change_sensor, GAME_SENSORS, 6},
    {save_or_restore, GAME_SNAPSHOTS, 3},
};

static int weight(const game *self, size_t turn) {
    return turns[turn].action & self->actions ? turns[turn].weight : 0;
}

void game_play(game *self, int count) {
    int total = 0;
    for (size_t i = 0; i < COUNT(turns); i++)
        total += weight(self, i);
    for (; count > 0; count--, self->twin->turn++) {
        size_t chosen = 0;
        for (int left = roll(&self->dice, 0, total - 1); left >= weight(self, chosen); chosen++)
            left -= weight(self, chosen);
        turns[chosen].play(self);
    }
}
