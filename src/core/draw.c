#include "blocker.h"

static void draw_rect(const cobble_pen *pen, cobble_rect r, const cobble_ink *ink) {
    pen->box(pen->context,
             (cobble_box){r.low[0], r.low[1], r.high[0] - r.low[0], r.high[1] - r.low[1]}, ink);
}

static bool rows_are_alike(const cobble_shape *shape, int32_t a, int32_t b) {
    size_t words = shape->line_words[COBBLE_Y];
    const uint64_t *rows = shape->lines[COBBLE_Y];
    return memcmp(rows + (size_t)a * words, rows + (size_t)b * words, words * sizeof *rows) == 0;
}

static void draw_shape(const cobble_pen *pen, const cobble_blocker *tile, const cobble_ink *ink) {
    const cobble_shape *shape = tile->shape;
    int32_t width = shape->size[0];
    for (int32_t top = shape->bounds.low[1], bottom; top < shape->bounds.high[1]; top = bottom) {
        bottom = top + 1;
        while (bottom < shape->bounds.high[1] && rows_are_alike(shape, top, bottom))
            bottom++;
        for (cobble_run run = cobble_shape_run(shape, top, 0); run.from < width;
             run = cobble_shape_run(shape, top, run.to))
            draw_rect(pen,
                      cobble_rect_shifted((cobble_rect){{run.from, top}, {run.to, bottom}},
                                          tile->origin[0], tile->origin[1]),
                      ink);
    }
}

static bool draw_tile(void *context, const cobble_blocker *tile) {
    const cobble_pen *pen = context;
    cobble_ink ink = {.kind = tile->shape ? COBBLE_INK_SHAPED_TILE : COBBLE_INK_TILE,
                      .layer = (cobble_layers)1 << tile->layer,
                      .one_way = tile->one_way};
    if (tile->shape)
        draw_shape(pen, tile, &ink);
    else
        draw_rect(pen, tile->bounds, &ink);
    return false;
}

static void draw_bodies(const cobble_bodies *bodies, const cobble_pen *pen, cobble_rect view) {
    for (uint32_t slot = 0; slot < bodies->slots; slot++) {
        const cobble_body_traits *traits = &bodies->traits[slot];
        cobble_rect collider = cobble_slot_collider(bodies, slot);
        if (cobble_slot_alive(bodies, slot) && traits->size[0] &&
            cobble_rects_overlap(collider, view))
            draw_rect(pen, collider,
                      &(cobble_ink){COBBLE_INK_BODY, (cobble_layers)1 << traits->layer,
                                    traits->one_way, cobble_slot_handle(bodies, slot)});
    }
}

cobble_status cobble_world_draw(cobble_world *world, const cobble_pen *pen,
                                const cobble_box *view) {
    const int32_t far = 3 * COBBLE_MAX_COORDINATE;
    cobble_rect area = {{-far, -far}, {far, far}};
    COBBLE_TRY(cobble_check_given(world, pen, "pen"));
    if (view) {
        COBBLE_TRY(cobble_check_point(world, view->x, view->y));
        COBBLE_TRY(cobble_check_size(world, view->width, view->height, 0, COBBLE_MAX_DISTANCE));
        area = cobble_rect_of(view->x, view->y, view->width, view->height);
    }
    if (cobble_rect_empty(area))
        return COBBLE_OK;
    cobble_pen copy = *pen;
    world->busy++;
    if (copy.box) {
        cobble_visit_tiles(world, UINT32_MAX, area, draw_tile, &copy);
        draw_bodies(&world->bodies, &copy, area);
    }
    if (world->sensing)
        cobble_sensing_draw(world, &copy, area);
    world->busy--;
    return COBBLE_OK;
}
