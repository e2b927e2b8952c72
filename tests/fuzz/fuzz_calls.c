/**
 * Sequences of core calls. The bytes choose a world and its turns, which are checked against the
 * naive walk. Then they give wild arguments, which the naive walk could not follow: those calls
 * must succeed, or fail and change nothing.
 */
#include "../support/game.h"

#include <math.h>

enum { MOST_TURNS = 150, MOST_BYTES = 256 << 20 };

static int32_t wild_integer(dice *source) {
    static const int32_t marks[] = {0,
                                    0,
                                    0,
                                    0,
                                    128,
                                    1024,
                                    65535,
                                    COBBLE_MAX_COORDINATE,
                                    COBBLE_MAX_COORDINATE,
                                    COBBLE_MAX_DISTANCE,
                                    INT32_MAX - 40};
    int32_t mark = PICK(source, marks);
    mark += roll(source, mark ? -2 : 0, mark ? 2 : 40);
    return one_in(source, 4) ? -mark : mark;
}

static double wild_number(dice *source) {
    static const double odd[] = {NAN, INFINITY, -INFINITY, 1e300, 5e-324, -0.0, 0.5, -0.999999999};
    return one_in(source, 4) ? PICK(source, odd) : wild_integer(source);
}

/** Arguments for any call. Rolling them all at once keeps their order fixed. */
typedef struct arguments {
    int32_t n[6];
    double real[3];
    cobble_body body;
    cobble_layers layers;
} arguments;

static arguments wild_arguments(game *self) {
    dice *source = &self->dice;
    arguments made = {.layers = game_layers(self), .body = self->memory.removed};
    for (size_t i = 0; i < COUNT(made.n); i++)
        made.n[i] = wild_integer(source);
    for (size_t i = 0; i < COUNT(made.real); i++)
        made.real[i] = wild_number(source);
    if (!one_in(source, 3))
        made.body = game_body(self)->handle;
    if (one_in(source, 16))
        made.layers = (cobble_layers)made.n[5] << roll(source, 0, 33);
    return made;
}

static cobble_status wild_sensor(game *self, const arguments *a) {
    cobble_world *world = self->twin->world;
    cobble_sensor *sensor = &PICK(&self->dice, self->memory.sensors);
    cobble_type types[] = {1, (cobble_type)a->n[4]};
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.radius = a->real[0];
    settings.offset = (cobble_point){a->n[0], a->n[1]};
    settings.target_types = types;
    settings.target_type_count = one_in(&self->dice, 8) ? 2 : 1;
    settings.target_instances = &a->body;
    settings.target_instance_count = 1;
    settings.interval = one_in(&self->dice, 4) ? a->n[2] : 1;
    settings.phase = one_in(&self->dice, 4) ? a->n[3] : 0;
    settings.line_of_sight = a->layers;
    settings.swept = one_in(&self->dice, 2);
    settings.order_instances = settings.distances = one_in(&self->dice, 2);
    settings.precise_collision_masks = one_in(&self->dice, 2);
    if (one_in(&self->dice, 3)) {
        settings.direction = (cobble_vector){a->real[1], a->real[2]};
        settings.field_of_view = wild_number(&self->dice);
        settings.leave_margin = wild_number(&self->dice);
    }
    if (cobble_sensor_alive(world, *sensor))
        return cobble_sensor_configure(world, *sensor, &settings);
    return cobble_sensor_add(world, a->body, (cobble_sensor_kind)roll(&self->dice, 0, 3), &settings,
                             sensor);
}

static cobble_status wild_question(game *self, const arguments *a) {
    cobble_world *world = self->twin->world;
    const int32_t *n = a->n;
    cobble_cast_options cast = {a->layers, a->body};
    cobble_query_options query = {.layers = a->layers, .use_masks = true, .ignore = a->body};
    cobble_area area = {(cobble_area_kind)roll(&self->dice, 0, 4),
                        n[0],
                        n[1],
                        n[2],
                        n[3],
                        {n[4], n[5]},
                        a->real[0]};
    cobble_ray ray = {{n[0], n[1]}, area.to};
    cobble_hit hit;
    switch (roll(&self->dice, 0, 7)) {
    case 0:
        return cobble_world_raycast(world, ray, &cast, &hit);
    case 1:
        return cobble_world_raycast_many(world, &ray, 1, NULL, &hit);
    case 2:
        return cobble_world_boxcast(world, (cobble_box){n[0], n[1], n[2], n[3]}, area.to, &cast,
                                    NULL, &hit);
    case 3:
        return cobble_query_bodies(world, &area, &query, &(cobble_body_list){0});
    case 4:
        return cobble_query_tiles(world, &area, &query, &(cobble_hit_list){0});
    case 5:
        return cobble_query_nearest(world, ray.from, a->real[0], &query, &(cobble_body){0}, NULL);
    case 6:
        return cobble_body_collide(world, a->body, a->real[0], a->real[1], a->layers, NULL);
    default:
        return cobble_body_contact(world, a->body, (cobble_side)(n[0] & 7), &(cobble_contact){0});
    }
}

static cobble_status wild_change(game *self, const arguments *a) {
    cobble_world *world = self->twin->world;
    const int32_t *n = a->n;
    double x = a->real[0], y = a->real[1];
    cobble_body_def def = {n[0], n[1], n[2], n[3], {n[4], n[5]}, .settings = game_settings(self)};
    cobble_move_options options = {.straight = n[0] & 1, .passed = a->layers};
    bool answer;
    switch (roll(&self->dice, 0, 13)) {
    case 0:
        return cobble_body_add(world, &def, &self->memory.removed);
    case 1:
        return cobble_body_remove(world, a->body);
    case 2:
        def.settings.climb = n[0];
        def.settings.snap = def.settings.nudge = n[1];
        def.settings.layer = a->layers;
        return cobble_body_configure(world, a->body, &def.settings);
    case 3:
        return cobble_body_set_collider(world, a->body, (cobble_box){n[0], n[1], n[2], n[3]},
                                        &answer);
    case 4:
        return cobble_body_set_position(world, a->body, x, y);
    case 5:
        return cobble_body_set_remainder(world, a->body, x, y);
    case 6:
        return cobble_body_unstick(world, a->body, n[0], &answer);
    case 7:
        return cobble_tile_add(world, n[0], n[1], n[2]);
    case 8:
        return cobble_body_move(world, a->body, x, y, NULL);
    case 9:
        return cobble_body_move_many(world, &a->body, &(cobble_vector){x, y}, 1, NULL);
    case 10:
        return cobble_body_move_with(world, a->body, x, y, &options, &(cobble_move_report){0});
    case 11:
        return cobble_body_push(world, a->body, x, y, &(cobble_body_list){0});
    case 12:
        return cobble_body_shove(world, a->body, x, y, NULL);
    default:
        return cobble_world_step(world, NULL, NULL);
    }
}

static void wild_turn(game *self) {
    twin *both = self->twin;
    arguments a = wild_arguments(self);
    int32_t kind = roll(&self->dice, 0, 5);
    twin_begin(both, both->focus, "a wild call of kind %d", kind);
    uint64_t hash = cobble_world_hash(both->world);
    cobble_status status = kind == 0   ? wild_sensor(self, &a)
                           : kind == 1 ? wild_question(self, &a)
                                       : wild_change(self, &a);
    if (status != COBBLE_OK || kind == 1)
        TWIN_EXPECT(both, cobble_world_hash(both->world) == hash);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 4)
        return 0;
    /* The first bytes are a seed, so that the rest need not spell out the whole world. */
    dice seed = {.state = (uint64_t)data[0] << 8 | data[1]};
    game *played = game_create(seed, (game_rules){.actions = GAME_ACTIONS});
    heap *memory = &played->twin->heap;
    memory->refuse = data[2] < 32 ? memory->requests + data[2] : 0;
    played->dice = (dice){.bytes = data + 4, .byte_count = size - 4};
    for (int left = data[3] % MOST_TURNS; left && played->dice.byte_count; left--)
        game_play(played, 1);
    game_save_to(played, &played->saves[0]);
    memory->limit = MOST_BYTES;
    for (int left = MOST_TURNS; left && played->dice.byte_count; left--)
        wild_turn(played);
    memory->refuse = 0;
    game_restore(played, &played->saves[0]);
    game_play(played, 5);
    game_destroy(played);
    return 0;
}
