/** The worlds that random games start from. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static bool has(const game *self, unsigned feature) {
    return self->features & feature;
}

static int32_t tile_side(game *self) {
    static const int32_t even[] = {8, 16, 16, 16, 32}, odd[] = {1, 2, 3, 4, 5, 7, 10, 12, 24, 67};
    return has(self, GAME_ODD_TILES) ? PICK(&self->dice, odd) : PICK(&self->dice, even);
}

/** Far origins put the map at the limit of coordinates. */
static int32_t origin(game *self, int32_t extent) {
    if (!has(self, GAME_ORIGIN))
        return 0;
    switch (roll(&self->dice, 0, 7)) {
    case 0:
        return -COBBLE_MAX_COORDINATE + roll(&self->dice, 0, 20);
    case 1:
        return COBBLE_MAX_COORDINATE - extent - roll(&self->dice, 0, 20);
    case 2:
        return roll(&self->dice, -9000000, 9000000);
    default:
        return roll(&self->dice, -extent - 20, 20);
    }
}

static cobble_world_def world_def(game *self) {
    static const int32_t big[] = {31, 32, 33, 63, 64, 65, 127, 128, 129, 140};
    dice *source = &self->dice;
    cobble_world_def def = {.walled = one_in(source, 3)};
    def.tile_width = tile_side(self);
    def.tile_height = has(self, GAME_ODD_TILES) ? tile_side(self) : def.tile_width;
    def.columns = has(self, GAME_BIG_MAP) ? PICK(source, big) : roll(source, 1, 20);
    def.rows = has(self, GAME_BIG_MAP) ? PICK(source, big) : roll(source, 1, 16);
    if (one_in(source, 40))
        def.columns = def.rows = 0;
    def.origin.x = origin(self, def.columns * def.tile_width);
    def.origin.y = origin(self, def.rows * def.tile_height);
    return def;
}

static void define_names(game *self) {
    twin *both = self->twin;
    /* The last layer takes the highest bit. */
    int count = has(self, GAME_LAYERS) && one_in(&self->dice, 4) ? COBBLE_MAX_LAYERS : 3;
    self->layers[0] = COBBLE_SOLID;
    for (int i = 1; i < count; i++) {
        char name[16];
        snprintf(name, sizeof name, "layer %d", i);
        TWIN_CALL(both, cobble_layer_define(both->world, name, &self->layers[i > 1 ? 2 : 1]));
    }
    for (int i = 1; i <= NAIVE_TYPES; i++) {
        cobble_type parent = (cobble_type)roll(&self->dice, 0, i - 1), type;
        const char name[] = {(char)('A' + i), 0};
        TWIN_CALL(both, cobble_type_define(both->world, name, parent, &type));
        TWIN_EXPECT(both, type == i);
        both->naive.parents[i] = parent;
    }
}

static cobble_layers one_layer(game *self) {
    return has(self, GAME_LAYERS) && one_in(&self->dice, 2) ? PICK(&self->dice, self->layers)
                                                            : COBBLE_SOLID;
}

static cobble_side one_way(game *self) {
    if (!has(self, GAME_ONE_WAYS) || !one_in(&self->dice, 3))
        return COBBLE_NO_SIDE;
    return one_in(&self->dice, 2) ? COBBLE_TOP : (cobble_side)roll(&self->dice, 1, 4);
}

static void define_tile(game *self, int32_t id) {
    enum { LONGEST = 67 };
    dice *source = &self->dice;
    const cobble_world_def *world = &self->twin->naive.def;
    int32_t heights[LONGEST];
    uint8_t mask[LONGEST * LONGEST];
    cobble_tile_def def = {.layer = one_layer(self)};
    def.one_way = one_way(self);
    int32_t shape = has(self, GAME_SHAPES) ? roll(source, 0, 4) : 0;
    if (shape == 1) {
        uint32_t seed = (uint32_t)roll(source, 1, 255);
        for (int32_t i = 0; i < world->tile_width * world->tile_height; i++)
            mask[i] = naive_mask_has(seed, i % world->tile_width, i / world->tile_width) * 0x40;
        def.mask = mask;
    } else if (shape > 1) {
        def.side = one_in(source, 2) ? COBBLE_NO_SIDE : (cobble_side)roll(source, 1, 4);
        bool upright = def.side == COBBLE_LEFT || def.side == COBBLE_RIGHT;
        int32_t count = upright ? world->tile_height : world->tile_width;
        int32_t most = upright ? world->tile_width : world->tile_height;
        int32_t first = roll(source, 0, 2) * most / 2, last = roll(source, 0, 2) * most / 2;
        for (int32_t i = 0; i < count; i++)
            heights[i] =
                shape == 2 ? roll(source, 0, most) : first + (last - first) * (i + 1) / count;
        def.heights = heights;
        def.height_count = (size_t)count;
    }
    twin_define(self->twin, id, &def);
}

void game_edit_tile(game *self, int32_t column, int32_t row) {
    const naive_world *naive = &self->twin->naive;
    int32_t kind = one_in(&self->dice, 3) ? 0 : roll(&self->dice, 0, naive->kind_count - 1);
    twin_put(self->twin, column, row, naive->kinds[kind].id, one_in(&self->dice, 2));
}

/** Floors, walls and single cells. A fuzzer's bytes are kept for the turns. */
static void build_map(game *self) {
    static const int32_t percents[] = {0, 2, 10, 20, 20, 40};
    const cobble_world_def *def = &self->twin->naive.def;
    int32_t left = def->columns * def->rows * PICK(&self->dice, percents) / 100;
    uint64_t seed = (uint64_t)roll(&self->dice, 0, 65535);
    dice saved = self->dice;
    self->dice = (dice){.state = seed};
    while (left > 0) {
        int32_t column = roll(&self->dice, 0, def->columns - 1);
        int32_t row = roll(&self->dice, 0, def->rows - 1);
        bool upright = one_in(&self->dice, 4);
        for (int32_t run = roll(&self->dice, 1, 7); run && column < def->columns && row < def->rows;
             run--, left--, row += upright, column += !upright)
            game_edit_tile(self, column, row);
    }
    self->dice = saved;
}

/** A stretch of the map that is small enough for bodies to meet, and may hang over its edge. */
static void choose_arena(game *self, int32_t origin, int32_t extent, int32_t *start,
                         int32_t *size) {
    *size = roll(&self->dice, 40, 240);
    *start = origin + roll(&self->dice, -20, extent + 20 > *size ? extent + 20 - *size : 0);
}

static int32_t within_limits(int32_t value) {
    return value < -COBBLE_MAX_COORDINATE  ? -COBBLE_MAX_COORDINATE
           : value > COBBLE_MAX_COORDINATE ? COBBLE_MAX_COORDINATE
                                           : value;
}

cobble_point game_point(game *self) {
    int32_t spread = one_in(&self->dice, 12) ? 700 : 0;
    int32_t x = self->arena.x + roll(&self->dice, -spread, self->arena.width + spread);
    int32_t y = self->arena.y + roll(&self->dice, -spread, self->arena.height + spread);
    return (cobble_point){within_limits(x), within_limits(y)};
}

cobble_layers game_layers(game *self) {
    if (!has(self, GAME_LAYERS) || one_in(&self->dice, 2))
        return 0;
    cobble_layers layers = 0;
    for (int i = 0; i < GAME_LAYER_COUNT; i++)
        layers |= one_in(&self->dice, 3) ? 0 : self->layers[i];
    return layers ? layers : COBBLE_NO_LAYER;
}

static int32_t detour(game *self) {
    static const int32_t sizes[] = {0, 0, 0, 1, 1, 2, 2, 3, 4, 9};
    if (!has(self, GAME_DETOURS))
        return 0;
    return one_in(&self->dice, 100) ? 35 : PICK(&self->dice, sizes);
}

cobble_body_settings game_settings(game *self) {
    cobble_body_settings settings = {.type = (cobble_type)roll(&self->dice, 0, NAIVE_TYPES)};
    settings.blocked_by = game_layers(self);
    if (has(self, GAME_SOLID_BODIES) && !one_in(&self->dice, 4))
        settings.layer = one_layer(self);
    settings.one_way = one_way(self);
    settings.climb = detour(self);
    settings.snap = detour(self);
    settings.nudge = detour(self);
    settings.top_down = one_in(&self->dice, 3);
    settings.user_data = one_in(&self->dice, 2) ? self : NULL;
    return settings;
}

cobble_box game_collider(game *self) {
    static const int32_t sides[] = {1, 1, 2, 3, 8, 15, 16, 17, 32, 33, 65, 130};
    dice *source = &self->dice;
    bool odd = has(self, GAME_ODD_BODIES);
    cobble_box box = {0};
    if (one_in(source, 3)) {
        box.x = roll(source, -12, 12);
        box.y = roll(source, -12, 12);
    }
    if (odd && one_in(source, 12))
        return box;
    box.width = odd ? PICK(source, sides) : roll(source, 4, 16);
    box.height = odd && one_in(source, 2) ? PICK(source, sides) : roll(source, 4, 16);
    return box;
}

const naive_body *game_body(game *self) {
    return &self->twin->naive.bodies[roll(&self->dice, 0, self->twin->naive.body_count - 1)];
}

/** On top of another body, or against its side, so that stacks and chains form. */
static cobble_point beside_another(game *self, cobble_box collider) {
    cobble_box other = naive_collider(game_body(self));
    cobble_point at = {other.x + other.width, other.y + other.height - collider.height};
    if (!one_in(&self->dice, 3))
        at = (cobble_point){other.x + roll(&self->dice, -collider.width, other.width),
                            other.y - collider.height};
    return (cobble_point){within_limits(at.x - collider.x), within_limits(at.y - collider.y)};
}

void game_add_body(game *self) {
    twin *both = self->twin;
    if (both->naive.body_count == NAIVE_BODIES)
        return;
    cobble_box collider = game_collider(self);
    cobble_body_def def = {.width = collider.width,
                           .height = collider.height,
                           .offset = {collider.x, collider.y},
                           .settings = game_settings(self)};
    /* Most start clear of solid things. */
    for (int tries = roll(&self->dice, 0, 7); tries >= 0; tries--) {
        cobble_point at = both->naive.body_count && one_in(&self->dice, 2)
                              ? beside_another(self, collider)
                              : game_point(self);
        def.x = at.x;
        def.y = at.y;
        cobble_box box = {at.x + collider.x, at.y + collider.y, def.width, def.height};
        if (naive_things_in(&both->naive, box, COBBLE_SOLID)->count == 0)
            break;
    }
    twin_add(both, def);
}

game *game_create(dice source, game_rules rules) {
    game *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->dice = source;
    self->actions = rules.actions;
    self->features = (unsigned)roll(&self->dice, 0, GAME_FEATURES);
    if (one_in(&self->dice, 3))
        self->features &= (unsigned)roll(&self->dice, 0, GAME_FEATURES);
    self->features |= rules.features;
    cobble_world_def def = world_def(self);
    def.instruction_set = rules.instruction_set;
    self->twin = twin_create(def, rules.refuse);
    self->twin->seed = source.state;
    define_names(self);
    twin_define(self->twin, 1, &(cobble_tile_def){0});
    for (int32_t i = roll(&self->dice, 0, NAIVE_KINDS - 1), id = 1; i > 0; i--)
        define_tile(self, id += one_in(&self->dice, 20) ? 4300 : 1);
    build_map(self);
    choose_arena(self, def.origin.x, def.columns * def.tile_width, &self->arena.x,
                 &self->arena.width);
    choose_arena(self, def.origin.y, def.rows * def.tile_height, &self->arena.y,
                 &self->arena.height);
    for (int i = roll(&self->dice, 1, one_in(&self->dice, 8) ? 120 : 20); i > 0; i--)
        game_add_body(self);
    return self;
}

void game_destroy(game *self) {
    twin_compare_bodies(self->twin);
    twin_compare_cells(self->twin);
    /* The world frees the other snapshots. */
    cobble_snapshot_destroy(self->saves[0].snapshot);
    twin_destroy(self->twin);
    free(self);
}

static uint64_t from_environment(const char *name) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 1;
}

void game_for_seeds(int count, void (*play)(uint64_t seed, const void *context),
                    const void *context) {
    uint64_t seed = from_environment("COBBLE_TEST_SEED");
    for (uint64_t left = (uint64_t)count * from_environment("COBBLE_TEST_SCALE"); left; left--)
        play(seed++, context);
}
