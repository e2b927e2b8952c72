#include "stage.h"

#include "dice.h"

#include <string.h>

enum { SIDE = 16, CELLS = 16 };

static const char symbols[] = "#/\\v-r";

static cobble_box transposed(cobble_box box) {
    return (cobble_box){box.y, box.x, box.height, box.width};
}

/** Mirrors the box within a square of that side. */
static cobble_box flipped(const stage *self, cobble_box box, int32_t side) {
    if (self->image & FLIP_X)
        box.x = side - box.x - box.width;
    if (self->image & FLIP_Y)
        box.y = side - box.y - box.height;
    return box;
}

static cobble_box image_of(const stage *self, cobble_box box, int32_t side) {
    box = flipped(self, box, side);
    return self->image & TRANSPOSE ? transposed(box) : box;
}

static cobble_box to_world(const stage *self, cobble_box box) {
    box = image_of(self, box, SIDE * CELLS);
    return (cobble_box){box.x + self->shift.x, box.y + self->shift.y, box.width, box.height};
}

static cobble_vector amount_of(const stage *self, double dx, double dy) {
    dx = self->image & FLIP_X ? -dx : dx;
    dy = self->image & FLIP_Y ? -dy : dy;
    return self->image & TRANSPOSE ? (cobble_vector){dy, dx} : (cobble_vector){dx, dy};
}

static cobble_side top_face(const stage *self) {
    cobble_vector down = amount_of(self, 0, 1);
    return down.x > 0   ? COBBLE_LEFT
           : down.x < 0 ? COBBLE_RIGHT
           : down.y > 0 ? COBBLE_TOP
                        : COBBLE_BOTTOM;
}

static bool symbol_has(char symbol, int32_t x, int32_t y) {
    return symbol == '/' || symbol == 'r' ? x + y >= SIDE - 1
           : symbol == '\\'               ? y >= x
           : symbol == 'v'                ? x + y < SIDE
                                          : true;
}

static void define_tile(stage *self, int32_t id, char symbol) {
    uint8_t mask[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        cobble_box pixel = image_of(self, (cobble_box){i % SIDE, i / SIDE, 1, 1}, SIDE);
        mask[pixel.y * SIDE + pixel.x] = symbol_has(symbol, i % SIDE, i / SIDE);
    }
    twin_define(
        self->twin, id,
        &(cobble_tile_def){.mask = strchr("#-", symbol) ? NULL : mask,
                           .one_way = strchr("-r", symbol) ? top_face(self) : COBBLE_NO_SIDE});
}

static void build(stage *self, const char *map) {
    self->twin =
        twin_create((cobble_world_def){CELLS, CELLS, SIDE, SIDE, .origin = self->shift}, 0);
    for (int32_t i = 0; symbols[i]; i++)
        define_tile(self, i + 1, symbols[i]);
    for (cobble_box cell = {0, 0, 1, 1}; *map; map++, cell.x++) {
        cobble_box image = image_of(self, cell, CELLS);
        if (*map == '|')
            cell = (cobble_box){-1, cell.y + 1, 1, 1};
        else if (*map != '.')
            twin_put(self->twin, image.x, image.y, (int32_t)(strchr(symbols, *map) - symbols) + 1,
                     false);
    }
}

bool stage_next(stage *self, unsigned symmetries, const char *map) {
    static const cobble_point shifts[] = {{0, 0}, {-137, -41}, {100000003, -99999999}};
    if (self->twin)
        twin_destroy(self->twin);
    while (self->next % (ANY_WAY + 1) & ~symmetries)
        self->next++;
    if (self->next == (ANY_WAY + 1) * COUNT(shifts))
        return false;
    self->image = self->next % (ANY_WAY + 1);
    self->shift = shifts[self->next++ / (ANY_WAY + 1)];
    build(self, map);
    return true;
}

cobble_body stage_add(stage *self, cobble_box box, cobble_body_settings settings) {
    box = to_world(self, box);
    if (settings.one_way)
        settings.one_way = top_face(self);
    return twin_add(self->twin,
                    (cobble_body_def){box.x, box.y, box.width, box.height, .settings = settings});
}

cobble_point stage_position(stage *self, cobble_body body) {
    cobble_body_state state;
    TWIN_CALL(self->twin, cobble_body_get(self->twin->world, body, &state));
    cobble_box box = {state.x + state.offset.x - self->shift.x,
                      state.y + state.offset.y - self->shift.y, state.width, state.height};
    box = flipped(self, self->image & TRANSPOSE ? transposed(box) : box, SIDE * CELLS);
    return (cobble_point){box.x, box.y};
}

static cobble_move to_scene(stage *self, cobble_body body, cobble_move move) {
    cobble_point at = stage_position(self, body);
    return self->image & TRANSPOSE ? (cobble_move){at.x, at.y, move.hit_y, move.hit_x}
                                   : (cobble_move){at.x, at.y, move.hit_x, move.hit_y};
}

cobble_move stage_move(stage *self, cobble_body body, double dx, double dy) {
    cobble_vector by = amount_of(self, dx, dy);
    return to_scene(self, body, twin_move(self->twin, body, by.x, by.y));
}

cobble_body_list stage_push(stage *self, cobble_body body, double dx, double dy) {
    cobble_vector by = amount_of(self, dx, dy);
    return twin_push(self->twin, body, by.x, by.y);
}

cobble_move stage_shove(stage *self, cobble_body body, double dx, double dy) {
    cobble_vector by = amount_of(self, dx, dy);
    return to_scene(self, body, twin_shove(self->twin, body, by.x, by.y));
}

bool stage_resize(stage *self, cobble_body body, cobble_box box) {
    cobble_point at = twin_body(self->twin, body)->at;
    box = to_world(self, box);
    return twin_set_collider(self->twin, body,
                             (cobble_box){box.x - at.x, box.y - at.y, box.width, box.height});
}

bool stage_ray_is_blocked(stage *self, cobble_point from, cobble_point to) {
    cobble_box a = to_world(self, (cobble_box){from.x, from.y, 1, 1});
    cobble_box b = to_world(self, (cobble_box){to.x, to.y, 1, 1});
    return twin_raycast(self->twin, (cobble_ray){{a.x, a.y}, {b.x, b.y}}, (cobble_cast_options){0})
        .kind;
}
