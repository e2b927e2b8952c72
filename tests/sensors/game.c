#include "game.h"

#include "naive.h"
#include "support.h"
#include "thread_pool.h"

enum { FRAMES = 24, TYPES = 6, MOST_EVENTS = 4 * NAIVE_BODIES * NAIVE_SENSORS };

/* How a game spreads its bodies, which decides what sort of grids it gets. */
typedef enum layout { SNUG, ROOMY, CLUSTERS, CORNERS, THIN, LAYOUTS } layout;

/* All that a restore must take back. */
typedef struct game_state {
    naive_sensing naive;
    bool entered[NAIVE_SENSORS][NAIVE_BODIES];
    size_t event_count, delivered;
    naive_event events[MOST_EVENTS];
} game_state;

typedef struct game {
    game_def def;
    uint64_t random;
    layout layout;
    uint32_t rarity; /* one in so many of the settings is not the default */
    cobble_world *world;
    test_memory memory;
    thread_pool *pool;
    game_state *now, *saved;
    cobble_snapshot *snapshot;
    uint64_t saved_hash;
    game_result result;
} game;

static uint32_t below(game *g, uint32_t limit) {
    return test_random(&g->random) % limit;
}

static int32_t between(game *g, int32_t low, int32_t high) {
    return low + (int32_t)below(g, (uint32_t)(high - low + 1));
}

static bool rarely(game *g) {
    return !below(g, g->rarity);
}

static bool refused(game *g, cobble_status status, uint64_t hash_before) {
    g->memory.allowed = SIZE_MAX;
    if (status == COBBLE_OK)
        return false;
    assert_true(g->def.starved);
    assert_int_equal(status, COBBLE_NO_MEMORY);
    assert_int_equal(cobble_world_hash(g->world), hash_before);
    g->result.refusals++;
    return true;
}

/* When starved, each try gets one allocation further, or in the end as many as it needs. */
#define PLAY(g, call)                                                                              \
    do {                                                                                           \
        uint64_t hash_before = (g)->def.starved ? cobble_world_hash((g)->world) : 0;               \
        size_t tries = 0;                                                                          \
        do                                                                                         \
            (g)->memory.allowed = (g)->def.starved ? (tries++ + 31) / 32 : SIZE_MAX;               \
        while (refused(g, call, hash_before));                                                     \
    } while (0)

static cobble_point random_place(game *g) {
    static const int32_t sides[LAYOUTS] = {200, 700, 150, 150, 30};
    int32_t side = sides[g->layout];
    cobble_point place = {between(g, -20, side), between(g, -20, side)};
    int32_t far = g->layout == CLUSTERS ? 1 << 16 : COBBLE_MAX_COORDINATE - 200;
    if (g->layout == THIN)
        place.x += between(g, -3000, 3000);
    if (g->layout == CLUSTERS || g->layout == CORNERS) {
        place.x += far * (2 * between(g, 0, 1) - 1);
        place.y += far * (2 * between(g, 0, 1) - 1);
    }
    return place;
}

/* The number of a live one, or -1. */
static int random_body(game *g) {
    const naive_sensing *naive = &g->now->naive;
    int body = naive->body_count ? between(g, 0, naive->body_count - 1) : -1;
    return body >= 0 && naive->bodies[body].alive ? body : -1;
}

static naive_sensor *random_sensor(game *g) {
    naive_sensing *naive = &g->now->naive;
    naive_sensor *sensor =
        &naive->sensors[below(g, (uint32_t)naive->sensor_count + 1) % NAIVE_SENSORS];
    return sensor < naive->sensors + naive->sensor_count && sensor->alive ? sensor : NULL;
}

static void add_body(game *g) {
    naive_sensing *naive = &g->now->naive;
    if (naive->body_count == NAIVE_BODIES)
        return;
    naive_body *body = &naive->bodies[naive->body_count];
    cobble_point place = random_place(g);
    cobble_body_def def = {.x = place.x, .y = place.y, .settings.blocked_by = COBBLE_NO_LAYER};
    def.settings.type = (cobble_type)below(g, TYPES + 1);
    if (below(g, 4)) {
        int32_t side = below(g, 30) ? NAIVE_MASK_SIDE : 190;
        def.width = between(g, 1, side);
        def.height = between(g, 1, side);
        def.offset = (cobble_point){between(g, -def.width, 0), between(g, -def.height, 0)};
        for (size_t i = 0; i < sizeof body->mask; i++)
            body->mask[i] = !below(g, 6);
        def.mask = side == NAIVE_MASK_SIDE && below(g, 2) ? body->mask : NULL;
        def.settings.layer = below(g, 12) ? 0 : COBBLE_SOLID;
        def.settings.one_way = below(g, 4) ? COBBLE_NO_SIDE : COBBLE_TOP;
    }
    PLAY(g, cobble_body_add(g->world, &def, &body->handle));
    body->alive = true;
    naive_placed(naive, naive->body_count++, place);
}

static void choose_view(game *g, cobble_sensor_settings *settings) {
    static const double fields[] = {0, 45, 90, 100.5, 180, 270, 333, 360};
    if (settings->radius < 400 && rarely(g))
        settings->line_of_sight = (cobble_layers)between(g, 1, 3);
    if (rarely(g)) {
        settings->direction.x = between(g, -3, 3);
        settings->direction.y = between(g, -3, 3) / 2.0;
        settings->field_of_view = fields[below(g, sizeof fields / sizeof *fields)];
    }
}

static void choose_targets(game *g, cobble_sensor_settings *settings, cobble_type *types,
                           cobble_body *instances) {
    settings->target_types = types;
    settings->target_type_count = rarely(g) ? below(g, NAIVE_LIST + 1) : 1;
    for (size_t i = 0; i < settings->target_type_count; i++)
        types[i] = (cobble_type)(rarely(g) ? between(g, 1, TYPES) : 1);
    settings->target_instances = instances;
    for (int i = 0, wanted = rarely(g) ? NAIVE_LIST : 0; i < wanted; i++) {
        int body = random_body(g);
        if (body >= 0)
            instances[settings->target_instance_count++] = g->now->naive.bodies[body].handle;
    }
}

static cobble_sensor_settings random_settings(game *g, cobble_type *types, cobble_body *instances) {
    static const double huge[] = {300, 32767, 32768, 1 << 17, COBBLE_MAX_COORDINATE};
    cobble_sensor_settings settings = cobble_sensor_defaults();
    settings.radius = rarely(g) ? between(g, 4, 300) / 4.0 : 40;
    if (rarely(g) && !below(g, 8))
        settings.radius = below(g, 4) ? huge[below(g, sizeof huge / sizeof *huge)] : 0;
    settings.interval = rarely(g) ? between(g, 1, 4) : 1;
    settings.phase = rarely(g) ? between(g, -5, 5) : 0;
    if (rarely(g)) {
        settings.offset.x = between(g, -30, 30);
        settings.offset.y = between(g, -30, 30);
    }
    settings.is_enabled = !rarely(g) || below(g, 2);
    settings.exclude_myself = !rarely(g);
    settings.precise_collision_masks = rarely(g);
    settings.order_instances = rarely(g);
    settings.step_events = rarely(g);
    settings.distances = rarely(g);
    settings.leave_margin = rarely(g) ? between(g, 4, 40) / 4.0 : 0;
    settings.name = rarely(g) ? "other" : "sensor";
    settings.swept = rarely(g);
    if (!settings.swept)
        choose_view(g, &settings);
    choose_targets(g, &settings, types, instances);
    return settings;
}

/* Adds the sensor if it is the one past the last, and otherwise changes it. */
static void set_up_sensor(game *g, naive_sensor *sensor) {
    naive_sensing *naive = &g->now->naive;
    cobble_type types[NAIVE_LIST];
    cobble_body instances[NAIVE_LIST];
    cobble_sensor_settings settings = random_settings(g, types, instances);
    settings.user_data = sensor;
    const naive_sensor *namesake = naive_namesake(naive, sensor->owner, settings.name);
    if (sensor->kind == COBBLE_SENSOR && namesake && namesake != sensor)
        return;
    bool is_new = !sensor->alive;
    if (is_new)
        PLAY(g, cobble_sensor_add(g->world, naive->bodies[sensor->owner].handle, sensor->kind,
                                  &settings, &sensor->handle));
    else
        PLAY(g, cobble_sensor_configure(g->world, sensor->handle, &settings));
    if (settings.swept)
        naive_read_bodies(naive, g->world);
    naive_configure(naive, sensor, &settings);
    sensor->alive = true;
    naive->sensor_count += is_new;
}

static void add_sensor(game *g) {
    naive_sensing *naive = &g->now->naive;
    int owner = random_body(g);
    if (owner < 0 || naive->sensor_count == NAIVE_SENSORS)
        return;
    naive_sensor *sensor = &naive->sensors[naive->sensor_count];
    memset(sensor, 0, sizeof *sensor);
    sensor->owner = owner;
    sensor->kind = (cobble_sensor_kind)(rarely(g) ? below(g, 3) : g->def.seed % 7 % 3);
    set_up_sensor(g, sensor);
}

static void remove_body(game *g, int number) {
    naive_sensing *naive = &g->now->naive;
    assert_ok(cobble_body_remove(g->world, naive->bodies[number].handle));
    naive->bodies[number].alive = false;
    for (int i = 0; i < naive->sensor_count; i++)
        naive->sensors[i].alive &= naive->sensors[i].owner != number;
}

static void change_body(game *g, int number) {
    cobble_body body = g->now->naive.bodies[number].handle;
    cobble_point place = random_place(g);
    cobble_body_state state;
    switch (below(g, 3)) {
    case 0:
        remove_body(g, number);
        break;
    case 1:
        assert_ok(cobble_body_set_position(g->world, body, place.x, place.y));
        naive_placed(&g->now->naive, number, place);
        break;
    default:
        assert_ok(cobble_body_get(g->world, body, &state));
        state.settings.type = (cobble_type)below(g, TYPES + 1);
        PLAY(g, cobble_body_configure(g->world, body, &state.settings));
    }
}

static void change_something(game *g) {
    int body = random_body(g);
    naive_sensor *sensor = random_sensor(g);
    uint32_t choice = below(g, 10);
    if (choice < 2) {
        add_body(g);
    } else if (choice < 4) {
        add_sensor(g);
    } else if (choice < 7 && body >= 0) {
        change_body(g, body);
    } else if (choice < 9 && sensor) {
        set_up_sensor(g, sensor);
    } else if (sensor) {
        assert_ok(cobble_sensor_remove(g->world, sensor->handle));
        sensor->alive = false;
    }
}

static void move_bodies(game *g) {
    const naive_sensing *naive = &g->now->naive;
    for (int i = 0; i < naive->body_count; i++) {
        int32_t speed = below(g, 10) ? 4 : 120;
        int32_t dx = between(g, -speed, speed);
        int32_t dy = between(g, -speed, speed);
        if (naive->bodies[i].alive)
            assert_ok(cobble_body_move(g->world, naive->bodies[i].handle, dx, dy, NULL));
    }
}

static void copy_state(game_state *to, const game_state *from) {
    memcpy(to, from, offsetof(game_state, events) + from->event_count * sizeof *from->events);
}

static void save(game *g) {
    PLAY(g, cobble_world_snapshot(g->world, &g->snapshot));
    g->saved_hash = cobble_world_hash(g->world);
    copy_state(g->saved, g->now);
}

static void restore(game *g) {
    PLAY(g, cobble_world_restore(g->world, g->snapshot));
    assert_int_equal(cobble_world_hash(g->world), g->saved_hash);
    copy_state(g->now, g->saved);
}

static int number_of(const game *g, cobble_body body) {
    int number = 0;
    while (!same_body(g->now->naive.bodies[number].handle, body))
        number++;
    return number;
}

static void receive(game *g, const cobble_event *event, const cobble_event_details *details) {
    game_state *now = g->now;
    assert_true(now->delivered < now->event_count);
    const naive_event *expected = &now->events[now->delivered++];
    assert_memory_equal(event, &expected->event, sizeof *event);
    assert_memory_equal(details, &expected->details, sizeof *details);

    const naive_sensor *sensor = details->user_data;
    bool *entered = &now->entered[sensor - now->naive.sensors][number_of(g, event->other)];
    assert_int_equal(*entered, event->kind != COBBLE_ENTER);
    *entered = event->kind != COBBLE_LEAVE;
    g->result.enters += event->kind == COBBLE_ENTER;
    g->result.hash = g->result.hash * 31 + event->kind + event->sensor.index * 3U +
                     ((uint64_t)event->other.index << 32);
}

static bool meddle(void *context, const cobble_event *event, const cobble_event_details *details) {
    game *g = context;
    receive(g, event, details);
    uint32_t choice = below(g, (uint32_t)g->now->event_count * 4 + 40);
    if (choice < 30)
        change_something(g);
    else if (choice == 30)
        save(g);
    else if (choice == 31)
        restore(g);
    return choice != 32;
}

static void step(game *g, uint32_t way) {
    game_state *now = g->now;
    now->event_count -= now->delivered;
    memmove(now->events, now->events + now->delivered, now->event_count * sizeof *now->events);
    now->delivered = 0;
    assert_true(now->event_count < MOST_EVENTS / 2);
    now->event_count += naive_step(&now->naive, g->world, now->events + now->event_count);

    cobble_step_options options = {.hook = way == 1 ? meddle : NULL,
                                   .hook_context = g,
                                   .wait = way == 2,
                                   .parallel_for = g->pool ? thread_pool_run : NULL,
                                   .parallel_context = g->pool,
                                   .threads = g->def.threads};
    cobble_event_list list;
    cobble_event event;
    cobble_event_details details;
    PLAY(g, cobble_world_step(g->world, &options, &list));
    if (way == 0) {
        assert_int_equal(list.count, now->event_count);
        for (size_t i = 0; i < list.count; i++) {
            assert_ok(cobble_event_get_details(g->world, i, &details));
            receive(g, &list.items[i], &details);
        }
    }
    for (uint32_t left = way == 2 ? below(g, (uint32_t)now->event_count * 2 + 1) : 0;
         left && cobble_world_next_event(g->world, &event, &details); left--)
        receive(g, &event, &details);
    g->result.hash ^= cobble_world_hash(g->world);
}

static void expect_known(game *g, const cobble_departed *departed, cobble_body body) {
    bool known = cobble_body_alive(g->world, body);
    for (size_t i = 0; i < departed->body_count && !known; i++)
        known = same_body(departed->bodies[i], body);
    assert_true(known);
}

/* What each sensor holds, and that nothing which may still be named is left unlisted. */
static void compare_holds(game *g) {
    naive_sensing *naive = &g->now->naive;
    cobble_departed departed;
    PLAY(g, cobble_world_departed(g->world, &departed));
    naive_read_bodies(naive, g->world);
    for (int i = 0; i < naive->sensor_count; i++) {
        const naive_sensor *sensor = &naive->sensors[i];
        cobble_body expected[NAIVE_BODIES];
        size_t count = naive_held(naive, sensor, expected);
        for (size_t j = 0; j < count; j++)
            expect_known(g, &departed, expected[j]);
        if (count)
            expect_known(g, &departed, naive->bodies[sensor->owner].handle);
        assert_int_equal(cobble_sensor_alive(g->world, sensor->handle), sensor->alive);
        if (!sensor->alive)
            continue;
        cobble_body_list held;
        PLAY(g, cobble_sensor_held(g->world, sensor->handle, &held));
        assert_int_equal(held.count, count);
        assert_true(!count || !memcmp(held.items, expected, count * sizeof *expected));
    }
    for (size_t i = g->now->delivered; i < g->now->event_count; i++) {
        expect_known(g, &departed, g->now->events[i].event.other);
        expect_known(g, &departed, g->now->events[i].details.owner);
    }
}

static void create_world(game *g) {
    static const cobble_type parents[TYPES] = {0, 1, 1, 2, 0, 4};
    cobble_world_def def = {.columns = NAIVE_CELLS,
                            .rows = NAIVE_CELLS,
                            .tile_width = NAIVE_TILE,
                            .tile_height = NAIVE_TILE,
                            .instruction_set = g->def.instruction_set,
                            .allocator = test_allocator(&g->memory)};
    assert_ok(cobble_world_create(&def, &g->world, NULL));
    for (int i = 0; i < TYPES; i++) {
        cobble_type type;
        assert_ok(cobble_type_define(g->world, (char[]){(char)('A' + i), 0}, parents[i], &type));
    }
    cobble_layers smoke;
    assert_ok(cobble_layer_define(g->world, "smoke", &smoke));
    assert_ok(cobble_tile_define(g->world, NAIVE_SOLID, &(cobble_tile_def){0}));
    assert_ok(
        cobble_tile_define(g->world, NAIVE_ONE_WAY, &(cobble_tile_def){.one_way = COBBLE_TOP}));
    assert_ok(cobble_tile_define(g->world, NAIVE_SMOKE, &(cobble_tile_def){.layer = smoke}));
    for (int32_t row = 0; row < NAIVE_CELLS; row++) {
        for (int32_t column = 0; column < NAIVE_CELLS; column++) {
            uint8_t tile = (uint8_t)(below(g, 4) ? NAIVE_EMPTY : below(g, 4));
            g->now->naive.cells[row][column] = tile;
            assert_ok(cobble_tile_set(g->world, column, row, tile));
        }
    }
}

static void play_frames(game *g) {
    /* The larger crowd fills several pages of sensors, which gives threads work to share. */
    int crowd = g->def.seed % 9 < 6 && !g->def.starved ? 280 : 40;
    for (int i = 0; i < crowd; i++)
        add_body(g);
    save(g); /* of a time before any sensor */
    for (int frame = 0; frame < FRAMES; frame++) {
        while (g->now->naive.sensor_count < crowd && g->now->naive.body_count)
            add_sensor(g);
        for (uint32_t changes = below(g, 30); changes; changes--)
            change_something(g);
        move_bodies(g);
        step(g, below(g, 3));
        compare_holds(g);
        if (!below(g, 6))
            save(g);
        else if (!below(g, 8))
            restore(g);
    }
}

game_result game_play(game_def def) {
    static game_state now, saved;
    static const uint32_t rarities[] = {2, 5, 40, 1000};
    memset(&now, 0, offsetof(game_state, events));
    game g = {.def = def,
              .random = def.seed,
              .layout = (layout)(def.seed % LAYOUTS),
              .rarity = rarities[def.seed % 4],
              .pool = def.threads > 1 ? thread_pool_create(def.threads) : NULL,
              .now = &now,
              .saved = &saved};
    create_world(&g);
    play_frames(&g);

    for (int i = 0; i < now.naive.body_count; i++)
        if (now.naive.bodies[i].alive)
            remove_body(&g, i);
    step(&g, 0);
    assert_null(memchr(now.entered, true, sizeof now.entered));
    cobble_world_destroy(g.world);
    assert_int_equal(g.memory.bytes, 0);
    if (g.pool)
        thread_pool_destroy(g.pool);
    return g.result;
}
