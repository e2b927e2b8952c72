/** Pushing and carrying: by recursion, one pixel at a time. A failed try is put back by copying. */
#include "naive.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RIDES = 4096 };

static const cobble_point down = {0, 1};

/** A rider should come as far that way, in this pixel of the push, as its carrier has. */
typedef struct ride {
    naive_body *rider;
    cobble_point step;
    int32_t goal;
    int64_t urgency;
} ride;

/** Both go by a body's place in the world's list. */
typedef struct places {
    cobble_point at[NAIVE_BODIES];
    int ride_count;
} places;

typedef struct marks {
    bool of[NAIVE_BODIES];
} marks;

typedef struct chain {
    naive_world *world;
    naive_body *mover;
    int64_t amount_x, amount_y;
    places start; /**< Of this pixel of the push. */
    marks crushed;
    marks pushing;  /**< These cannot be pushed by what they push. */
    marks stuck[4]; /**< These failed to go that way, and are not asked again. */
    ride rides[MOST_RIDES];
    int ride_count;
} chain;

typedef struct manner {
    bool unstoppable; /**< The mover of a push. */
    bool rides;       /**< It does not push its own blockers ahead of it. */
    bool crushes;     /**< What cannot give way is crushed, and does not fail the step. */
    bool detours;
} manner;

static naive_body *end_of(naive_world *world) {
    return world->bodies + world->body_count;
}

static bool *mark(const chain *self, marks *set, const naive_body *body) {
    return &set->of[body - self->world->bodies];
}

static bool *is_stuck(chain *self, const naive_body *body, cobble_point step) {
    return mark(self, &self->stuck[step.x ? step.x > 0 : 2 + (step.y > 0)], body);
}

static places save(const chain *self) {
    places saved = {.ride_count = self->ride_count};
    for (int i = 0; i < self->world->body_count; i++)
        saved.at[i] = self->world->bodies[i].at;
    return saved;
}

static void put_back(chain *self, const places *saved) {
    for (int i = 0; i < self->world->body_count; i++)
        self->world->bodies[i].at = saved->at[i];
    self->ride_count = saved->ride_count;
}

static cobble_point reversed(cobble_point step) {
    return (cobble_point){-step.x, -step.y};
}

static bool is_in_the_way(const naive_body *body, cobble_point step, const naive_body *other) {
    cobble_box box = naive_collider(body), ahead = naive_collider(other);
    if (body == other || !(body->settings.layer & other->settings.blocked_by & ~COBBLE_NO_LAYER) ||
        !naive_boxes_overlap(naive_strip(box, step), ahead))
        return false;
    return !body->settings.one_way || (naive_enters(body->settings.one_way, reversed(step)) &&
                                       !naive_boxes_overlap(box, ahead));
}

typedef struct pusher {
    naive_world *world;
    const naive_body *body;
    cobble_point step;
} pusher;

static cobble_verdict pass_what_it_pushes(void *context, const cobble_hit *blocker) {
    const pusher *self = context;
    for (naive_body *other = self->world->bodies; other < end_of(self->world); other++)
        if (naive_same_body(other->handle, blocker->body) &&
            is_in_the_way(self->body, self->step, other))
            return COBBLE_PASS;
    return COBBLE_BLOCK;
}

static cobble_hit refusal(const chain *self, const naive_body *body, cobble_point step,
                          bool will_push) {
    cobble_move_options options = {.filter = pass_what_it_pushes,
                                   .context = &(pusher){self->world, body, step}};
    naive_walker walker = naive_walker_for(self->world, body);
    walker.options = will_push ? &options : NULL;
    return naive_refusal(&walker, step).hit;
}

static bool give_way(chain *self, naive_body *body, cobble_point step, manner how);

/** False if the other stays and that fails the body's step. */
static bool push_one(chain *self, const naive_body *body, naive_body *other, cobble_point step,
                     manner how) {
    marks crushed = self->crushed;
    if (!*mark(self, &self->pushing, other) && !*is_stuck(self, other, step) &&
        give_way(self, other, step, (manner){.crushes = how.crushes, .detours = how.detours}))
        return true;
    *is_stuck(self, other, step) = true;
    if (body->settings.one_way)
        self->crushed = crushed;
    else if (how.crushes)
        *mark(self, &self->crushed, other) = true;
    return body->settings.one_way || how.crushes;
}

/** Pushes those in the way, and then any that their detours have put there. */
static bool clear_the_way(chain *self, const naive_body *body, cobble_point step, manner how) {
    for (bool first = true, any = true; any; first = false) {
        marks listed = {{0}};
        any = false;
        for (naive_body *other = self->world->bodies; other < end_of(self->world); other++)
            if (is_in_the_way(body, step, other) &&
                (first || !(*is_stuck(self, other, step) ||
                            naive_boxes_overlap(naive_collider(body), naive_collider(other)))))
                any = *mark(self, &listed, other) = true;
        for (naive_body *other = self->world->bodies; other < end_of(self->world); other++)
            if (*mark(self, &listed, other) && is_in_the_way(body, step, other) &&
                !push_one(self, body, other, step, how))
                return false;
    }
    return true;
}

/** If it fails, the caller puts back what it pushed. */
static bool push_and_step(chain *self, naive_body *body, cobble_point step, manner how) {
    if (abs(body->at.x + step.x) > COBBLE_MAX_COORDINATE ||
        abs(body->at.y + step.y) > COBBLE_MAX_COORDINATE ||
        (!how.unstoppable && refusal(self, body, step, !how.rides).kind) ||
        !clear_the_way(self, body, step, how) ||
        (!how.unstoppable && refusal(self, body, step, false).kind))
        return false;
    body->at = (cobble_point){body->at.x + step.x, body->at.y + step.y};
    return true;
}

static bool detour(chain *self, naive_body *body, cobble_point sideways, int32_t size,
                   cobble_point step, manner how) {
    places before = save(self);
    bool done = true;
    for (int32_t i = 0; i < size && done; i++)
        done = push_and_step(self, body, sideways, (manner){0});
    done = done && push_and_step(self, body, step, (manner){.rides = how.rides, .detours = true});
    if (!done)
        put_back(self, &before);
    return done;
}

/** Only the mover has amounts to choose a side by. */
static bool smallest_detour(chain *self, naive_body *body, cobble_point step, manner how) {
    const cobble_body_settings *is = &body->settings;
    int64_t own = step.x ? self->amount_x : self->amount_y;
    int64_t other = body != self->mover ? 0 : step.x ? self->amount_y : self->amount_x;
    int32_t sign = other > 0 && (is->top_down || step.y) ? 1 : -1;
    cobble_point first = {step.x ? 0 : sign, step.x ? sign : 0};
    bool both_ways = !is->top_down || !other || llabs(own) > llabs(other);
    int32_t most = is->top_down || step.y < 0 ? is->nudge : step.x ? is->climb : 0;
    places before = save(self);
    for (int32_t size = 1; size <= most; size++) {
        if (!detour(self, body, first, size, step, how) &&
            !(both_ways && detour(self, body, reversed(first), size, step, how)))
            continue;
        if (is->top_down || step.x || !refusal(self, body, step, true).kind)
            return true;
        put_back(self, &before);
        break;
    }
    return false;
}

static bool rides_on(const chain *self, const naive_body *rider, const naive_body *carrier) {
    cobble_box feet = naive_collider(rider);
    if (rider->settings.top_down || feet.y + feet.height != naive_collider(carrier).y)
        return false;
    /* The same collider at another position: the limit of coordinates is not a tile. */
    naive_body standing = *rider;
    standing.offset.y += standing.at.y;
    standing.at.y = 0;
    return naive_same_body(refusal(self, &standing, down, false).body, carrier->handle);
}

static int32_t come(const chain *self, const naive_body *body, cobble_point step) {
    cobble_point start = self->start.at[body - self->world->bodies];
    return (body->at.x - start.x) * step.x + (body->at.y - start.y) * step.y;
}

/** Sideways comes before down, and the front one first. */
static void book_ride(chain *self, naive_body *rider, const naive_body *carrier) {
    static const cobble_point steps[] = {{1, 0}, {-1, 0}, {0, 1}};
    cobble_box box = naive_collider(rider);
    const int64_t sideways = (int64_t)1 << 32;
    const int64_t urgencies[] = {sideways + box.x + box.width, sideways - box.x,
                                 box.y + box.height};
    for (int i = 0; i < 3; i++) {
        if (self->ride_count == MOST_RIDES)
            abort();
        if (come(self, carrier, steps[i]) > 0)
            self->rides[self->ride_count++] =
                (ride){rider, steps[i], come(self, carrier, steps[i]), urgencies[i]};
    }
}

static bool give_way(chain *self, naive_body *body, cobble_point step, manner how) {
    places before = save(self);
    marks crushed = self->crushed, riders = {{0}};
    for (naive_body *other = self->world->bodies; other < end_of(self->world); other++)
        *mark(self, &riders, other) = rides_on(self, other, body);
    *mark(self, &self->pushing, body) = true;
    bool done = push_and_step(self, body, step, how);
    if (!done) {
        put_back(self, &before);
        done = how.detours && !how.unstoppable && smallest_detour(self, body, step, how);
        if (done)
            self->crushed = crushed;
    }
    *mark(self, &self->pushing, body) = false;
    for (naive_body *other = self->world->bodies; other < end_of(self->world); other++)
        if (done && *mark(self, &riders, other))
            book_ride(self, other, body);
    return done;
}

/** The rides that it books go on top of those waiting, the most urgent last. */
static bool start_chain(chain *self, naive_body *body, cobble_point step, manner how) {
    int waiting = self->ride_count;
    memset(self->stuck, 0, sizeof self->stuck);
    bool done = give_way(self, body, step, how);
    for (ride *next = self->rides + waiting; next < self->rides + self->ride_count; next++)
        for (ride *at = next; at > self->rides + waiting && at[-1].urgency > at->urgency; at--) {
            ride swapped = *at;
            *at = at[-1];
            at[-1] = swapped;
        }
    return done;
}

static bool advance(chain *self, cobble_point step, manner how) {
    self->start = save(self);
    if (!start_chain(self, self->mover, step, how))
        return false;
    *mark(self, &self->pushing, self->mover) = true;
    while (self->ride_count) {
        ride next = self->rides[--self->ride_count];
        while (next.rider != self->mover && come(self, next.rider, next.step) < next.goal &&
               start_chain(self, next.rider, next.step, (manner){.rides = true, .detours = true}))
            continue;
    }
    return true;
}

static bool move_axis(chain *self, bool along_x, manner how) {
    int32_t *remainder = along_x ? &self->mover->remainder.x : &self->mover->remainder.y;
    int64_t amount = along_x ? self->amount_x : self->amount_y;
    int32_t whole = naive_take_whole(remainder, amount);
    cobble_point step = naive_toward(along_x, amount);
    bool hit = false;
    for (int32_t i = 0; i < abs(whole) && !hit; i++)
        hit = !advance(self, step, how);
    if (!hit && amount * *remainder > 0) {
        places before = save(self);
        marks crushed = self->crushed;
        hit = !advance(self, step, how);
        put_back(self, &before);
        self->crushed = crushed;
    }
    if (hit)
        *remainder = 0;
    return hit;
}

static cobble_move drive(naive_world *world, naive_body *mover, cobble_vector amount, manner how,
                         naive_bodies *crushed) {
    static chain self;
    self.world = world;
    self.mover = mover;
    self.amount_x = naive_amount(amount.x);
    self.amount_y = naive_amount(amount.y);
    self.crushed = self.pushing = (marks){{0}};
    places start = save(&self);
    bool hit_x = move_axis(&self, true, how), hit_y = move_axis(&self, false, how);
    crushed->count = 0;
    for (int i = 0; i < world->body_count; i++) {
        naive_body *body = &world->bodies[i];
        cobble_point motion = {body->at.x - start.at[i].x, body->at.y - start.at[i].y};
        if (body == mover || motion.x || motion.y)
            body->motion = motion;
        if (self.crushed.of[i])
            crushed->items[crushed->count++] = body->handle;
    }
    return (cobble_move){mover->at.x, mover->at.y, hit_x, hit_y};
}

void naive_push(naive_world *world, naive_body *body, cobble_vector amount, naive_bodies *crushed) {
    drive(world, body, amount, (manner){.unstoppable = true, .crushes = true, .detours = true},
          crushed);
}

cobble_move naive_shove(naive_world *world, naive_body *body, cobble_vector amount) {
    naive_bodies crushed;
    return drive(world, body, amount, (manner){.detours = true}, &crushed);
}
