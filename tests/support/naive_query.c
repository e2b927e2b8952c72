/** Queries, by trying each pixel of the area against each thing. */
#include "naive.h"

#include <math.h>
#include <stdlib.h>

static int64_t squared(int64_t x, int64_t y) {
    return x * x + y * y;
}

static bool closer(int64_t distance_squared, int64_t divisor, double radius) {
    return (double)distance_squared < radius * radius * (double)divisor;
}

static bool near_segment(const cobble_area *area, int64_t x, int64_t y) {
    int64_t dx = area->to.x - area->x, dy = area->to.y - area->y;
    int64_t along = x * dx + y * dy, across = x * dy - y * dx;
    if (along <= 0)
        return closer(squared(x, y), 1, area->radius);
    if (along >= squared(dx, dy))
        return closer(squared(x - dx, y - dy), 1, area->radius);
    return closer(across * across, squared(dx, dy), area->radius);
}

static cobble_box bounds_of(const cobble_area *area) {
    int32_t reach = (int32_t)ceil(area->radius), dx = 0, dy = 0;
    if (area->kind == COBBLE_AREA_POINT)
        return (cobble_box){area->x, area->y, 1, 1};
    if (area->kind == COBBLE_AREA_BOX)
        return (cobble_box){area->x, area->y, area->width, area->height};
    if (area->kind == COBBLE_AREA_SEGMENT) {
        dx = area->to.x - area->x;
        dy = area->to.y - area->y;
    }
    return (cobble_box){area->x + (dx < 0 ? dx : 0) - reach, area->y + (dy < 0 ? dy : 0) - reach,
                        abs(dx) + 2 * reach + 1, abs(dy) + 2 * reach + 1};
}

typedef struct bitmap {
    cobble_box box;
    bool *pixels;
} bitmap;

static bool *pixel_of(const bitmap *self, cobble_point at) {
    return &self->pixels[(at.y - self->box.y) * self->box.width + at.x - self->box.x];
}

static bitmap paint(const cobble_area *area) {
    bitmap self = {bounds_of(area), NULL};
    self.pixels = malloc((size_t)self.box.width * (size_t)self.box.height + 1);
    if (!self.pixels)
        abort();
    for (int32_t i = 0; i < self.box.width * self.box.height; i++) {
        int64_t x = self.box.x - area->x + i % self.box.width;
        int64_t y = self.box.y - area->y + i / self.box.width;
        self.pixels[i] = area->kind == COBBLE_AREA_CIRCLE ? closer(squared(x, y), 1, area->radius)
                         : area->kind == COBBLE_AREA_SEGMENT ? near_segment(area, x, y)
                                                             : true;
    }
    if (area->kind == COBBLE_AREA_SEGMENT) {
        cobble_point at = {area->x, area->y}, done = {0, 0}, step;
        do {
            *pixel_of(&self, at) = true;
            step =
                naive_next_step((cobble_point){area->to.x - area->x, area->to.y - area->y}, &done);
            at = (cobble_point){at.x + step.x, at.y + step.y};
        } while (step.x || step.y);
    }
    return self;
}

/** Finds the next painted pixel within the box, from number *next on. */
static bool next_painted(const bitmap *self, cobble_box box, int32_t *next, cobble_point *at) {
    cobble_box both = naive_intersect(self->box, box);
    while (*next < both.width * both.height) {
        *at = (cobble_point){both.x + *next % both.width, both.y + *next / both.width};
        ++*next;
        if (*pixel_of(self, *at))
            return true;
    }
    return false;
}

static cobble_layers layers_of(const cobble_query_options *options) {
    return options->layers ? options->layers : COBBLE_ALL_LAYERS;
}

static bool is_wanted(const naive_world *world, const naive_body *body,
                      const cobble_query_options *options) {
    bool typed = options->type_count == 0;
    for (size_t i = 0; i < options->type_count; i++)
        for (cobble_type type = body->settings.type; type; type = world->parents[type])
            typed |= type == options->types[i];
    return typed && body->settings.layer & layers_of(options) &&
           !naive_same_body(body->handle, options->ignore);
}

static bool is_filled(const naive_body *body, const cobble_query_options *options,
                      cobble_point at) {
    cobble_box box = naive_extent(body);
    return !options->use_masks || !body->mask ||
           naive_mask_has(body->mask, at.x - box.x, at.y - box.y);
}

void naive_query_bodies(const naive_world *world, const cobble_area *area,
                        const cobble_query_options *options, naive_bodies *found) {
    bitmap painted = paint(area);
    found->count = 0;
    for (const naive_body *body = world->bodies; body < world->bodies + world->body_count; body++) {
        bool in = false;
        cobble_point at;
        for (int32_t next = 0; !in && next_painted(&painted, naive_extent(body), &next, &at);)
            in = is_filled(body, options, at);
        if (in && is_wanted(world, body, options))
            found->items[found->count++] = body->handle;
    }
    free(painted.pixels);
}

void naive_query_tiles(const naive_world *world, const cobble_area *area,
                       const cobble_query_options *options, naive_hits *found) {
    bitmap painted = paint(area);
    const naive_hits *things = naive_things_in(world, painted.box, layers_of(options));
    found->count = 0;
    for (size_t i = 0; i < things->count; i++) {
        const cobble_hit *thing = &things->items[i].hit;
        if (thing->kind != COBBLE_HIT_TILE)
            continue;
        cobble_box cell = naive_cell_box(world, thing->column, thing->row);
        bool in = false;
        cobble_point at;
        for (int32_t next = 0; !in && next_painted(&painted, cell, &next, &at);)
            in = naive_overlaps(world, thing, (cobble_box){at.x, at.y, 1, 1});
        if (in)
            found->items[found->count++] = (naive_hit){.hit = *thing};
    }
    free(painted.pixels);
}

cobble_body naive_query_nearest(const naive_world *world, cobble_point point, double radius,
                                const cobble_query_options *options, double *distance) {
    cobble_body best = {0, 0};
    int64_t nearest = INT64_MAX;
    for (const naive_body *body = world->bodies; body < world->bodies + world->body_count; body++) {
        cobble_box box = naive_extent(body);
        int32_t pixels = is_wanted(world, body, options) ? box.width * box.height : 0;
        for (int32_t i = 0; i < pixels; i++) {
            cobble_point at = {box.x + i % box.width, box.y + i / box.width};
            int64_t apart = squared(at.x - point.x, at.y - point.y);
            if (apart < nearest && closer(apart, 1, radius) && is_filled(body, options, at)) {
                nearest = apart;
                best = body->handle;
            }
        }
    }
    *distance = sqrt((double)nearest);
    return best;
}
