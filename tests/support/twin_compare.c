/** Comparing the two worlds, and showing where they differ. */
#include "twin.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void twin_begin(twin *self, cobble_point focus, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->call, sizeof self->call, format, arguments);
    va_end(arguments);
    self->focus = focus;
    self->before_count = self->naive.body_count;
    memcpy(self->before, self->naive.bodies, (size_t)self->before_count * sizeof *self->before);
}

static char symbol_at(const twin *self, cobble_box pixel) {
    for (int i = 0; i < self->before_count; i++)
        if (naive_boxes_overlap(naive_collider(&self->before[i]), pixel))
            return (char)('A' + self->before[i].handle.index % 26);
    const naive_hits *things = naive_things_in(&self->naive, pixel, COBBLE_ALL_LAYERS);
    const cobble_hit *first = &things->items[0].hit;
    if (!things->count || first->kind == COBBLE_HIT_BODY)
        return '.';
    return (first->layer == COBBLE_SOLID ? "#<>^v" : "~{}',")[first->one_way];
}

static void print_body(const naive_body *body) {
    const cobble_body_settings *is = &body->settings;
    fprintf(stderr,
            "%c %u: at %d, %d + %d, %d size %d x %d, remainder %d, %d, layer %" PRIx64
            ", blocked by %" PRIx64 ", one way %d, climb %d, snap %d, nudge %d%s\n",
            'A' + body->handle.index % 26, body->handle.index, body->at.x, body->at.y,
            body->offset.x, body->offset.y, body->width, body->height, body->remainder.x,
            body->remainder.y, is->layer, is->blocked_by, is->one_way, is->climb, is->snap,
            is->nudge, is->top_down ? ", top down" : "");
}

void twin_fail(const twin *self, const char *format, ...) {
    const cobble_world_def *def = &self->naive.def;
    cobble_box view = {self->focus.x - 40, self->focus.y - 16, 100, 48};
    fprintf(stderr, "%d x %d cells of %d x %d from %d, %d%s. Before the call, from %d, %d:\n",
            def->columns, def->rows, def->tile_width, def->tile_height, def->origin.x,
            def->origin.y, def->walled ? ", walled" : "", view.x, view.y);
    for (int32_t y = view.y; y < view.y + view.height; y++) {
        for (int32_t x = view.x; x < view.x + view.width; x++)
            fputc(symbol_at(self, (cobble_box){x, y, 1, 1}), stderr);
        fputc('\n', stderr);
    }
    for (int i = 0; i < self->before_count; i++) {
        cobble_point at = self->before[i].at;
        if (naive_boxes_overlap(naive_collider(&self->before[i]), view) ||
            naive_boxes_overlap((cobble_box){at.x, at.y, 1, 1}, view))
            print_body(&self->before[i]);
    }
    fprintf(stderr, "COBBLE_TEST_SEED=%" PRIu64 ", turn %d: %s\n", self->seed, self->turn,
            self->call);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

static void compare_pair(twin *self, const naive_body *body, const char *what, cobble_vector ours,
                         cobble_point naive) {
    if (ours.x != naive.x || ours.y != naive.y)
        twin_fail(self, "The %s of body %u is %.10g, %.10g. The naive walk has %d, %d.", what,
                  body->handle.index, ours.x, ours.y, naive.x, naive.y);
}

void twin_compare_body(twin *self, const naive_body *body) {
    cobble_body_state ours;
    cobble_point at;
    TWIN_EXPECT(self, cobble_body_get(self->world, body->handle, &ours) == COBBLE_OK);
    TWIN_EXPECT(self, cobble_body_get_position(self->world, body->handle, &at) == COBBLE_OK);
    TWIN_EXPECT(self, at.x == ours.x && at.y == ours.y);
    compare_pair(self, body, "position", (cobble_vector){ours.x, ours.y}, body->at);
    compare_pair(self, body, "remainder",
                 (cobble_vector){ours.remainder.x * NAIVE_ONE, ours.remainder.y * NAIVE_ONE},
                 body->remainder);
    compare_pair(self, body, "motion", (cobble_vector){ours.motion.x, ours.motion.y}, body->motion);
    compare_pair(self, body, "offset", (cobble_vector){ours.offset.x, ours.offset.y}, body->offset);
    TWIN_EXPECT(self, ours.width == body->width && ours.height == body->height);
    TWIN_EXPECT(self, ours.has_mask == (body->mask != 0));
    const cobble_body_settings *a = &ours.settings, *b = &body->settings;
    TWIN_EXPECT(self, a->type == b->type && a->layer == b->layer && a->blocked_by == b->blocked_by);
    TWIN_EXPECT(self, a->climb == b->climb && a->snap == b->snap && a->nudge == b->nudge);
    TWIN_EXPECT(self, a->one_way == b->one_way && a->top_down == b->top_down);
    TWIN_EXPECT(self, a->user_data == b->user_data);
}

void twin_compare_bodies(twin *self) {
    for (int i = 0; i < self->naive.body_count; i++)
        twin_compare_body(self, &self->naive.bodies[i]);
}

void twin_compare_cells(twin *self) {
    const naive_world *naive = &self->naive;
    for (int32_t i = 0; i < naive->def.columns * naive->def.rows; i++) {
        cobble_tile_ids ids =
            cobble_tile_get(self->world, i % naive->def.columns, i / naive->def.columns);
        size_t count = 0;
        for (int kind = 0; naive->cells[i] >> kind; kind++)
            if (naive->cells[i] >> kind & 1)
                TWIN_EXPECT(self, count < ids.count && ids.items[count++] == naive->kinds[kind].id);
        TWIN_EXPECT(self, count == ids.count);
    }
}

static const char *describe(char text[static 128], const cobble_hit *hit) {
    snprintf(text, 128, "kind %d, tile %d at %d, %d, body %u, normal %d, %d, layer %" PRIx64,
             hit->kind, hit->tile, hit->column, hit->row, hit->body.index, hit->normal.x,
             hit->normal.y, hit->layer);
    return text;
}

void twin_compare_hit(twin *self, cobble_hit ours, naive_hit naive) {
    char a[128], b[128];
    if (!naive_same_thing(&ours, &naive.hit) || ours.normal.x != naive.hit.normal.x ||
        ours.normal.y != naive.hit.normal.y || ours.layer != naive.hit.layer ||
        ours.one_way != naive.hit.one_way)
        twin_fail(self, "It met %s.\nThe naive walk met %s.", describe(a, &ours),
                  describe(b, &naive.hit));
    cobble_box pixel = {ours.pixel.x, ours.pixel.y, 1, 1};
    bool right = naive.met.width ? naive_boxes_overlap(pixel, naive.met) &&
                                       naive_overlaps(&self->naive, &ours, pixel)
                                 : ours.kind == COBBLE_HIT_EDGE || (!pixel.x && !pixel.y);
    if (!right)
        twin_fail(self, "%d, %d is not a pixel of %s within %d, %d, %d x %d.", pixel.x, pixel.y,
                  describe(a, &ours), naive.met.x, naive.met.y, naive.met.width, naive.met.height);
}

void twin_compare_list(twin *self, cobble_body_list ours, const naive_bodies *naive) {
    for (size_t i = 0; i < ours.count || i < naive->count; i++)
        if (i == ours.count || i == naive->count ||
            !naive_same_body(ours.items[i], naive->items[i]))
            twin_fail(self, "Item %zu is body %d. The naive walk has %d.", i,
                      i < ours.count ? (int)ours.items[i].index : -1,
                      i < naive->count ? (int)naive->items[i].index : -1);
}
