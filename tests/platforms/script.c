/** The frames of the scripted game. */
#include "script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 200, ROLLBACK_EVERY = 50, ROLLBACK_LENGTH = 5, RAYS = 21 };

void script_fail(const char *file, int line, const char *message) {
    fprintf(stderr, "%s:%d: %s\n", file, line, message);
    exit(1);
}

void note(script *self, int64_t value) {
    uint64_t mixed = (self->now.hash ^ (uint64_t)value) * 0x9e3779b97f4a7c15u + 1;
    self->now.hash = mixed ^ mixed >> 29;
}

void note_point(script *self, cobble_point point) {
    note(self, point.x);
    note(self, point.y);
}

void note_real(script *self, double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    note(self, bits);
}

void note_body(script *self, cobble_body body) {
    note(self, body.index);
    note(self, body.generation);
}

static void note_hit(script *self, const cobble_hit *hit) {
    note(self, hit->kind + 4 * hit->tile + 64 * (int64_t)hit->layer);
    note_point(self, hit->pixel);
    note_point(self, hit->normal);
    note_point(self, (cobble_point){hit->column, hit->row});
    note_body(self, hit->body);
}

static void note_hits(script *self, cobble_hit_list hits, int tally) {
    for (size_t i = 0; i < hits.count; i++)
        note_hit(self, &hits.items[i]);
    self->tallies[tally] += (long)hits.count;
}

static void note_bodies(script *self, cobble_body_list bodies, int tally) {
    for (size_t i = 0; i < bodies.count; i++)
        note_body(self, bodies.items[i]);
    self->tallies[tally] += (long)bodies.count;
}

static void react(script *self, actor *moved, cobble_move move) {
    note_point(self, (cobble_point){move.x * 2 + move.hit_x, move.y * 2 + move.hit_y});
    if (move.hit_x)
        moved->velocity.x = -moved->velocity.x;
    if (move.hit_y)
        moved->velocity.y = one_in(&self->now.dice, 12) ? -5.2 : 0;
    moved->velocity.y += 0.3;
}

static cobble_verdict pass_rocks(void *context, const cobble_hit *blocker) {
    (void)context;
    return blocker->tile == ROCK ? COBBLE_PASS : COBBLE_BLOCK;
}

static void move_one(script *self, actor *moved, int manner) {
    cobble_vector by = moved->velocity;
    cobble_move_report report = {0};
    cobble_move_options options = {.filter = pass_rocks, .passed = self->water | COBBLE_NO_LAYER};
    if (manner == 0)
        MUST(self, cobble_body_move_straight(self->world, moved->body, by.x, by.y, &report.move));
    else if (manner == 1)
        MUST(self, cobble_body_move_with(self->world, moved->body, by.x, by.y, &options, &report));
    else
        MUST(self, cobble_body_move(self->world, moved->body, by.x, by.y, &report.move));
    note_hit(self, &report.hit_x);
    note_hit(self, &report.hit_y);
    note_hits(self, report.passed, PASSES);
    react(self, moved, report.move);
}

static void move_actors(script *self) {
    enum { BATCH = ACTORS * 3 / 4 };
    actor *actors = self->now.actors;
    cobble_body bodies[BATCH];
    cobble_vector amounts[BATCH];
    cobble_move moves[BATCH];
    for (int i = 0; i < BATCH; i++) {
        bodies[i] = actors[i].body;
        amounts[i] = actors[i].velocity;
    }
    MUST(self, cobble_body_move_many(self->world, bodies, amounts, BATCH, moves));
    for (int i = 0; i < BATCH; i++)
        react(self, &actors[i], moves[i]);
    for (int i = BATCH; i < ACTORS; i++)
        move_one(self, &actors[i], i % 5);
}

static void move_solids(script *self) {
    for (int i = 0; i < LIFTS; i++) {
        double way = (self->now.frame + 7 * i) % 90 < 45 ? 1 : -1;
        cobble_body_list crushed;
        MUST(self, cobble_body_push(self->world, self->now.lifts[i], way * (i % 3) * 0.7,
                                    way * (i % 4) * 0.6, &crushed));
        note_bodies(self, crushed, CRUSHES);
    }
    for (int i = 0; i < CRATES; i++) {
        double dx = (self->now.frame / 80 + i) % 2 ? 1.3 : -1.3;
        cobble_move move;
        MUST(self, cobble_body_shove(self->world, self->now.crates[i], dx, 2, &move));
        note_point(self, (cobble_point){move.x, move.y});
    }
}

static void probe(script *self, cobble_body body) {
    bool dropped, on_floor, collides, fits;
    cobble_contact contact;
    int32_t height = roll(&self->now.dice, 10, 13);
    MUST(self, cobble_body_on_floor(self->world, body, &on_floor));
    MUST(self, cobble_body_contact(self->world, body, COBBLE_BOTTOM, &contact));
    MUST(self,
         cobble_body_collide(self->world, body, 2.5, 0.1, COBBLE_SOLID | self->water, &collides));
    MUST(self, cobble_body_drop(self->world, body, &dropped));
    MUST(self, cobble_body_set_collider(self->world, body, (cobble_box){-4, 6 - height, 9, height},
                                        &fits));
    note(self, on_floor + 2 * collides + 4 * dropped + 8 * fits);
    note_hit(self, &contact.hit);
    note_real(self, contact.slope);
    note_point(self, contact.motion);
    self->tallies[DROPS] += dropped;
}

static void cast(script *self) {
    cobble_ray rays[RAYS];
    cobble_hit hits[RAYS];
    for (int i = 0; i < RAYS; i++) {
        rays[i].from = script_place(self);
        rays[i].to = script_place(self);
    }
    cobble_cast_options options = {self->water | self->crowd, self->now.actors[0].body};
    cobble_box box = {rays[1].from.x, rays[1].from.y, 5, 7};
    cobble_point reached;
    MUST(self, cobble_world_raycast(self->world, rays[0], &options, &hits[0]));
    MUST(self, cobble_world_boxcast(self->world, box, rays[1].to, NULL, &reached, &hits[1]));
    MUST(self, cobble_world_raycast_many(self->world, rays + 2, RAYS - 2,
                                         self->now.frame % 2 ? &options : NULL, hits + 2));
    note_point(self, reached);
    for (int i = 0; i < RAYS; i++)
        note_hits(self, (cobble_hit_list){&hits[i], hits[i].kind != COBBLE_HIT_NOTHING}, RAY_HITS);
}

static void query(script *self) {
    cobble_point at = script_place(self);
    cobble_area area = {
        (cobble_area_kind)(self->now.frame % 4), at.x, at.y, 90, 50, {at.x + 130, at.y - 47}, 23.7};
    cobble_query_options options = {
        .types = &self->types[1], .type_count = (size_t)self->now.frame % 3 / 2, .use_masks = true};
    cobble_body_list bodies;
    cobble_hit_list tiles;
    cobble_body nearest;
    double distance = 0;
    MUST(self, cobble_query_bodies(self->world, &area, &options, &bodies));
    note_bodies(self, bodies, FINDS);
    MUST(self, cobble_query_tiles(self->world, &area, NULL, &tiles));
    note_hits(self, tiles, FINDS);
    MUST(self, cobble_query_nearest(self->world, at, 300, &options, &nearest, &distance));
    note_body(self, nearest);
    note_real(self, distance);
}

static const cobble_resolver_tile *resolver_tile(void *context, int32_t column, int32_t row) {
    static const double heights[] = {0.1, 1, 2, 3, 4, 5, 6, 7.7, 7, 6, 5, 4, 3, 2, 1, 0};
    static const cobble_resolver_tile whole = {.id = WHOLE},
                                      peak = {ROCK, {heights, TILE_WIDTH}, {heights, TILE_HEIGHT}};
    cobble_tile_ids ids = cobble_tile_get(context, column, row);
    return ids.count == 0 ? NULL : ids.items[0] == WHOLE ? &whole : &peak;
}

static void resolve(script *self) {
    cobble_resolver resolver = {TILE_WIDTH, TILE_HEIGHT, resolver_tile, .context = self->world};
    cobble_point at = script_place(self);
    cobble_resolver_box box = {at.x / 1.1, at.y / 1.1, 20.3, 17.9};
    for (int side = COBBLE_LEFT; side <= COBBLE_BOTTOM; side++) {
        double position;
        REQUIRE(cobble_resolve(&resolver, (cobble_side)side, &box, &position, NULL) == COBBLE_OK);
        note_real(self, position);
        self->tallies[RESOLVES] += position != (side <= COBBLE_RIGHT ? box.x : box.y);
    }
}

static void respawn(script *self) {
    actor *chosen = &PICK(&self->now.dice, self->now.actors);
    MUST(self, cobble_body_remove(self->world, chosen->body));
    script_spawn(self, chosen);
}

static void edit(script *self) {
    dice *source = &self->now.dice;
    cobble_point at = script_place(self);
    MUST(self, cobble_tile_set(self->world, (at.x - LEFT) / TILE_WIDTH, (at.y - TOP) / TILE_HEIGHT,
                               one_in(source, 2) ? 0 : roll(source, WHOLE, WATER)));
    respawn(self);
    actor *chosen = &PICK(source, self->now.actors);
    cobble_sensor_settings settings = script_sensor_settings(self, &chosen->body);
    if (!cobble_sensor_alive(self->world, chosen->sensor))
        MUST(self, cobble_body_set_position(self->world, chosen->body, at.x - 0.5, at.y + 0.5));
    else if (one_in(source, 4))
        MUST(self, cobble_sensor_remove(self->world, chosen->sensor));
    else
        MUST(self, cobble_sensor_configure(self->world, chosen->sensor, &settings));
}

static void note_event(script *self, const cobble_event *event,
                       const cobble_event_details *details) {
    note(self, event->kind + 4 * (int64_t)event->sensor.index);
    note_body(self, event->other);
    note_body(self, details->owner);
    note_real(self, details->distance_to_other);
    note_real(self, details->distance_to_border);
    note_real(self, details->overlap_distance);
    self->tallies[ENTERS + event->kind]++;
}

static bool hook(void *context, const cobble_event *event, const cobble_event_details *details) {
    script *self = context;
    note_event(self, event, details);
    if (one_in(&self->now.dice, 200))
        respawn(self);
    return !one_in(&self->now.dice, 1000);
}

static void step(script *self) {
    cobble_step_options options = self->step;
    options.hook = self->now.frame % 3 == 1 ? hook : NULL;
    options.hook_context = self;
    options.wait = self->now.frame % 3 == 2;
    cobble_event_list events;
    cobble_event event;
    cobble_event_details details;
    MUST(self, cobble_world_step(self->world, &options, &events));
    for (size_t i = 0; !options.hook && i < events.count; i++) {
        MUST(self, cobble_event_get_details(self->world, i, &details));
        note_event(self, &events.items[i], &details);
    }
    for (int i = 0;
         options.wait && i < 90 && cobble_world_next_event(self->world, &event, &details); i++)
        note_event(self, &event, &details);
    cobble_sensor sensor = self->now.actors[self->now.frame % ACTORS].sensor;
    cobble_body_list held;
    if (cobble_sensor_held(self->world, sensor, &held) == COBBLE_OK)
        note_bodies(self, held, FINDS);
}

static void play_frames(script *self, int32_t count) {
    for (; count > 0; count--, self->now.frame++) {
        move_solids(self);
        move_actors(self);
        probe(self, PICK(&self->now.dice, self->now.actors).body);
        cast(self);
        query(self);
        resolve(self);
        edit(self);
        step(self);
    }
    note(self, (int64_t)cobble_world_hash(self->world));
}

static void draw_box(void *context, cobble_box box, const cobble_ink *ink) {
    note_point(context, (cobble_point){box.x, box.y});
    note_point(context, (cobble_point){box.width + 1024 * (int32_t)ink->kind, box.height});
}

static void draw_line(void *context, cobble_point from, cobble_point to, const cobble_ink *ink) {
    draw_box(context, (cobble_box){from.x, from.y, to.x, to.y}, ink);
}

static void draw_circle(void *context, cobble_point centre, double radius, const cobble_ink *ink) {
    draw_line(context, centre, centre, ink);
    note_real(context, radius);
}

uint64_t script_play(cobble_instruction_set set, cobble_step_options threads) {
    script self = {.step = threads};
    cobble_snapshot *snapshot = NULL;
    script_load_level(&self, set);
    script_populate(&self);
    while (self.now.frame < FRAMES) {
        script_state saved = self.now;
        MUST(&self, cobble_world_snapshot(self.world, &snapshot));
        play_frames(&self, ROLLBACK_LENGTH);
        uint64_t first_time = self.now.hash;
        MUST(&self, cobble_world_restore(self.world, snapshot));
        self.now = saved;
        play_frames(&self, ROLLBACK_LENGTH);
        REQUIRE(self.now.hash == first_time);
        play_frames(&self, ROLLBACK_EVERY - ROLLBACK_LENGTH);
    }
    MUST(&self, cobble_world_draw(self.world,
                                  &(cobble_pen){draw_box, draw_line, draw_circle, &self}, NULL));
    for (int i = 0; i < TALLIES; i++)
        REQUIRE(self.tallies[i] > 0);
    cobble_level_destroy(self.level);
    return self.now.hash;
}
