/** Building both worlds. */
#include "twin.h"

#include <math.h>
#include <stdlib.h>

twin *twin_create(cobble_world_def def, size_t refuse) {
    twin *self = calloc(1, sizeof *self);
    if (!self || def.columns * def.rows > NAIVE_CELLS)
        abort();
    self->heap.refuse = refuse;
    def.allocator = heap_allocator(&self->heap);
    self->naive.def = def;
    cobble_error error = {""};
    cobble_status status = cobble_world_create(&def, &self->world, &error);
    if (status == COBBLE_NO_MEMORY) {
        TWIN_EXPECT(self, self->heap.bytes == 0 && error.message[0]);
        status = cobble_world_create(&def, &self->world, &error);
    }
    if (status != COBBLE_OK)
        twin_fail(self, "%s", error.message);
    return self;
}

void twin_destroy(twin *self) {
    cobble_world_destroy(self->world);
    TWIN_EXPECT(self, self->heap.bytes == 0);
    naive_free(&self->naive);
    free(self);
}

uint64_t twin_hash_if_refusing(const twin *self) {
    return self->heap.refuse > self->heap.requests ? cobble_world_hash(self->world) : 0;
}

bool twin_must_retry(twin *self, cobble_status status, uint64_t hash) {
    if (status == COBBLE_OK)
        return false;
    if (status != COBBLE_NO_MEMORY || !self->heap.refuse)
        twin_fail(self, "status %d: %s", status, cobble_world_error(self->world));
    self->heap.refuse = 0;
    TWIN_EXPECT(self, *cobble_world_error(self->world));
    TWIN_EXPECT(self, cobble_world_hash(self->world) == hash);
    twin_compare_bodies(self);
    twin_compare_cells(self);
    return true;
}

naive_body *twin_body(twin *self, cobble_body body) {
    for (int i = 0; i < self->naive.body_count; i++)
        if (naive_same_body(self->naive.bodies[i].handle, body))
            return &self->naive.bodies[i];
    twin_fail(self, "there is no body %u", body.index);
}

void twin_define(twin *self, int32_t id, const cobble_tile_def *def) {
    TWIN_CALL(self, cobble_tile_define(self->world, id, def));
    naive_define(&self->naive, id, def);
    const naive_kind *kind = &self->naive.kinds[self->naive.kind_count - 1];
    size_t size = (size_t)self->naive.def.tile_width * (size_t)self->naive.def.tile_height;
    uint8_t *pixels = malloc(size);
    TWIN_EXPECT(self, pixels);
    TWIN_CALL(self, cobble_tile_get_mask(self->world, id, pixels));
    bool whole = true;
    for (size_t i = 0; i < size; i++) {
        TWIN_EXPECT(self, pixels[i] == kind->pixels[i]);
        whole = whole && pixels[i];
    }
    free(pixels);
    cobble_tile_info info = cobble_tile_describe(self->world, id);
    TWIN_EXPECT(self, info.layer == kind->layer && info.one_way == kind->one_way);
    TWIN_EXPECT(self, info.whole == whole);
}

void twin_put(twin *self, int32_t column, int32_t row, int32_t id, bool add) {
    TWIN_CALL(self, (add ? cobble_tile_add : cobble_tile_set)(self->world, column, row, id));
    uint16_t *cell = &self->naive.cells[row * self->naive.def.columns + column];
    if (!add)
        *cell = 0;
    for (int i = 0; i < self->naive.kind_count; i++)
        if (self->naive.kinds[i].id == id)
            *cell |= (uint16_t)(1 << i);
}

static cobble_body_settings with_defaults(cobble_body_settings settings) {
    if (!settings.layer)
        settings.layer = COBBLE_NO_LAYER;
    if (!settings.blocked_by)
        settings.blocked_by = COBBLE_SOLID;
    return settings;
}

cobble_body twin_add(twin *self, cobble_body_def def) {
    twin_begin(self, (cobble_point){def.x, def.y}, "add");
    TWIN_EXPECT(self, self->naive.body_count < NAIVE_BODIES && !def.mask);
    cobble_body handle;
    TWIN_CALL(self, cobble_body_add(self->world, &def, &handle));
    naive_body *body = &self->naive.bodies[self->naive.body_count++];
    *body = (naive_body){handle,
                         .at = {def.x, def.y},
                         .offset = def.offset,
                         .width = def.width,
                         .height = def.height,
                         .settings = with_defaults(def.settings)};
    twin_compare_body(self, body);
    return handle;
}

void twin_remove(twin *self, cobble_body body) {
    naive_body *naive = twin_body(self, body);
    twin_begin(self, naive->at, "remove %u", body.index);
    TWIN_CALL(self, cobble_body_remove(self->world, body));
    for (self->naive.body_count--; naive < self->naive.bodies + self->naive.body_count; naive++)
        naive[0] = naive[1];
    TWIN_EXPECT(self, !cobble_body_alive(self->world, body));
}

void twin_place(twin *self, cobble_body body, double x, double y) {
    naive_body *naive = twin_body(self, body);
    twin_begin(self, naive->at, "set_position %u to %g, %g", body.index, x, y);
    TWIN_CALL(self, cobble_body_set_position(self->world, body, x, y));
    naive->at = (cobble_point){(int32_t)floor(x), (int32_t)floor(y)};
    naive->remainder = naive->motion = (cobble_point){0, 0};
    twin_compare_body(self, naive);
}

void twin_configure(twin *self, cobble_body body, cobble_body_settings settings) {
    naive_body *naive = twin_body(self, body);
    twin_begin(self, naive->at, "configure %u", body.index);
    TWIN_CALL(self, cobble_body_configure(self->world, body, &settings));
    naive->settings = with_defaults(settings);
    twin_compare_body(self, naive);
}

void twin_set_mask(twin *self, cobble_body body, uint32_t seed) {
    naive_body *naive = twin_body(self, body);
    twin_begin(self, naive->at, "set_mask %u to %u", body.index, seed);
    int32_t width = naive->width, size = width * naive->height;
    uint8_t *mask = malloc((size_t)size);
    TWIN_EXPECT(self, mask);
    for (int32_t i = 0; i < size; i++)
        mask[i] = naive_mask_has(seed, i % width, i / width) * 0x82;
    TWIN_CALL(self, cobble_body_set_mask(self->world, body, seed ? mask : NULL));
    TWIN_CALL(self, cobble_body_get_mask(self->world, body, mask));
    for (int32_t i = 0; i < size; i++)
        TWIN_EXPECT(self, mask[i] == (!seed || naive_mask_has(seed, i % width, i / width)));
    free(mask);
    naive->mask = seed;
    twin_compare_body(self, naive);
}

void twin_set_remainder(twin *self, cobble_body body, cobble_point remainder) {
    naive_body *naive = twin_body(self, body);
    twin_begin(self, naive->at, "set_remainder %u", body.index);
    TWIN_CALL(self, cobble_body_set_remainder(self->world, body, (double)remainder.x / NAIVE_ONE,
                                              (double)remainder.y / NAIVE_ONE));
    naive->remainder = remainder;
    twin_compare_body(self, naive);
}
