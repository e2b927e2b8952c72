/** The level and the cast of the scripted game. */
#include "script.h"

#include <stdlib.h>

static void define_tiles(script *self) {
    int32_t rising[TILE_WIDTH], falling[TILE_WIDTH];
    uint8_t rock[TILE_WIDTH * TILE_HEIGHT];
    for (int32_t i = 0; i < TILE_WIDTH; i++)
        rising[i] = falling[TILE_WIDTH - 1 - i] = (i + 1) * TILE_HEIGHT / TILE_WIDTH;
    for (int32_t i = 0; i < TILE_WIDTH * TILE_HEIGHT; i++)
        rock[i] = abs(i % TILE_WIDTH - 8) + abs(i / TILE_WIDTH - 7) < 7;
    MUST(self, cobble_layer_define(self->world, "water", &self->water));
    const cobble_tile_def defs[] = {
        [RISING] = {.heights = rising, .height_count = TILE_WIDTH},
        [FALLING] = {.heights = falling, .height_count = TILE_WIDTH},
        [LEDGE] = {.one_way = COBBLE_TOP},
        [STAIRS] = {.one_way = COBBLE_TOP, .heights = rising, .height_count = TILE_WIDTH},
        [ROCK] = {.mask = rock},
        [GATE] = {.one_way = COBBLE_LEFT},
        [WATER] = {.layer = self->water}};
    for (int32_t id = WHOLE; id <= WATER; id++)
        MUST(self, cobble_tile_define(self->world, id, &defs[id]));
}

static void lay_tiles(script *self) {
    dice *source = &self->now.dice;
    for (int32_t row = 7; row < ROWS; row += 8)
        for (int32_t column = 0; column < COLUMNS; column++) {
            static const int32_t floors[] = {WHOLE, WHOLE, WHOLE, WHOLE, LEDGE, 0};
            static const int32_t things[] = {RISING, FALLING, 0, 0, STAIRS, 0, ROCK, 0, 0, GATE};
            int32_t thing = column % 20 < 10 && !one_in(source, 4) ? things[column % 20] : 0;
            MUST(self, cobble_tile_set(self->world, column, row, floors[(column / 4 + row) % 6]));
            MUST(self, cobble_tile_set(self->world, column, row - 1, thing));
            if (column % 30 < 6)
                MUST(self, cobble_tile_add(self->world, column, row - 1, WATER));
            if (one_in(source, 9))
                MUST(self, cobble_tile_set(self->world, column, row - 4, WHOLE));
        }
}

void script_load_level(script *self, cobble_instruction_set set) {
    cobble_world_def def = {COLUMNS, ROWS, TILE_WIDTH, TILE_HEIGHT, {LEFT, TOP}, .walled = true};
    REQUIRE(cobble_world_create(&def, &self->world, NULL) == COBBLE_OK);
    define_tiles(self);
    lay_tiles(self);
    const cobble_property speed = {"speed", COBBLE_PROPERTY_NUMBER, .number = 0.1};
    const cobble_object start = {.name = "d\xc3\xa9part", .x = -1.0 / 3, .properties = {&speed, 1}};
    cobble_level *built;
    REQUIRE(cobble_level_create(&(cobble_level){self->world, .objects = &start, .object_count = 1},
                                &built, NULL) == COBBLE_OK);
    size_t size;
    REQUIRE(cobble_level_bake(built, NULL, 0, &size, NULL) == COBBLE_OK);
    uint8_t *bytes = malloc(size);
    REQUIRE(bytes && cobble_level_bake(built, bytes, size, &size, NULL) == COBBLE_OK);
    for (size_t i = 0; i < size; i++)
        note(self, bytes[i]);
    REQUIRE(cobble_level_load(bytes, size, &(cobble_level_options){.instruction_set = set},
                              &self->level, NULL) == COBBLE_OK);
    free(bytes);
    cobble_level_destroy(built);
    self->world = self->level->world;
    note_real(self, self->level->objects[0].x);
    note_real(self, cobble_property_find(self->level->objects[0].properties, "speed")->number);
}

cobble_point script_place(script *self) {
    int32_t x = LEFT + roll(&self->now.dice, 8, COLUMNS * TILE_WIDTH - 40);
    return (cobble_point){x, TOP + roll(&self->now.dice, 8, ROWS * TILE_HEIGHT - 40)};
}

cobble_sensor_settings script_sensor_settings(script *self, const cobble_body *instance) {
    dice *source = &self->now.dice;
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.radius = roll(source, 50, one_in(source, 30) ? 3000 : 600) / 10.0;
    settings.offset.x = roll(source, -4, 8);
    settings.target_types = &PICK(source, self->types);
    settings.target_type_count = 1;
    settings.target_instances = instance;
    settings.target_instance_count = one_in(source, 4);
    settings.interval = one_in(source, 3) ? 3 : 1;
    settings.phase = roll(source, 0, settings.interval - 1);
    settings.is_enabled = !one_in(source, 20);
    if (one_in(source, 2))
        return settings;
    settings.exclude_myself = one_in(source, 2);
    settings.precise_collision_masks = one_in(source, 2);
    settings.order_instances = one_in(source, 2);
    settings.swept = one_in(source, 3);
    settings.step_events = one_in(source, 4);
    settings.distances = one_in(source, 2);
    settings.line_of_sight = one_in(source, 4) ? COBBLE_SOLID : 0;
    settings.leave_margin = one_in(source, 3) ? 4.3 : 0;
    if (one_in(source, 3)) {
        settings.direction = (cobble_vector){roll(source, -9, 9) / 7.0, 0.1};
        settings.field_of_view = roll(source, 100, 3000) / 10.0;
    }
    return settings;
}

void script_spawn(script *self, actor *spawned) {
    enum { WIDTH = 9, HEIGHT = 11 };
    dice *source = &self->now.dice;
    uint8_t mask[WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof mask; i++)
        mask[i] = one_in(source, 5);
    cobble_point at = script_place(self);
    cobble_body_def def = {at.x,   at.y,     WIDTH,
                           HEIGHT, {-4, -5}, .mask = one_in(source, 2) ? mask : NULL};
    def.settings.type = PICK(source, self->types);
    if (one_in(source, 2)) {
        def.settings.climb = def.settings.snap = def.settings.nudge = 3;
        def.settings.top_down = one_in(source, 3);
    }
    if (one_in(source, 4)) {
        def.settings.layer = self->crowd;
        def.settings.blocked_by =
            COBBLE_SOLID | self->crowd | (one_in(source, 2) ? self->water : 0);
    }
    bool is_free;
    MUST(self, cobble_body_add(self->world, &def, &spawned->body));
    MUST(self, cobble_body_unstick(self->world, spawned->body, 20, &is_free));
    note(self, is_free);
    spawned->velocity.x = roll(source, -400, one_in(source, 10) ? 4000 : 400) / 100.0;
    spawned->velocity.y = roll(source, -300, 300) / 100.0;
    cobble_sensor_settings settings = script_sensor_settings(self, &PICK(source, self->now.lifts));
    MUST(self, cobble_sensor_add(self->world, spawned->body, (cobble_sensor_kind)roll(source, 0, 2),
                                 &settings, &spawned->sensor));
}

static cobble_body add_solid(script *self, int32_t width, int32_t height, cobble_side one_way) {
    cobble_point at = script_place(self);
    cobble_body_def def = {at.x, at.y, width, height,
                           .settings = {.layer = COBBLE_SOLID, .one_way = one_way}};
    cobble_body body;
    MUST(self, cobble_body_add(self->world, &def, &body));
    return body;
}

void script_populate(script *self) {
    MUST(self, cobble_layer_define(self->world, "crowd", &self->crowd));
    MUST(self, cobble_type_define(self->world, "Actor", 0, &self->types[0]));
    MUST(self, cobble_type_define(self->world, "Guard", self->types[0], &self->types[1]));
    MUST(self, cobble_type_define(self->world, "Captain", self->types[1], &self->types[2]));
    for (int i = 0; i < LIFTS; i++)
        self->now.lifts[i] = add_solid(self, 70, 8, i % 3 ? COBBLE_NO_SIDE : COBBLE_TOP);
    for (int i = 0; i < CRATES; i++)
        self->now.crates[i] = add_solid(self, 14, 14, COBBLE_NO_SIDE);
    for (int i = 0; i < ACTORS; i++)
        script_spawn(self, &self->now.actors[i]);
    /* These seldom check, but make the sensors many enough to share among eight threads. */
    for (int i = 0; i < LOOKOUTS; i++) {
        cobble_sensor_settings settings = script_sensor_settings(self, &self->now.lifts[0]);
        settings.interval = 40;
        settings.phase = i % 40;
        MUST(self, cobble_sensor_add(self->world, self->now.crates[i % CRATES], COBBLE_RADAR,
                                     &settings, &(cobble_sensor){0}));
    }
}
