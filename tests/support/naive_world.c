/** Which pixels belong to what. */
#include "dice.h"
#include "naive.h"

#include <stdlib.h>

static bool def_has(const cobble_world_def *world, const cobble_tile_def *def, int32_t x,
                    int32_t y) {
    if (def->mask)
        return def->mask[y * world->tile_width + x];
    if (!def->heights)
        return true;
    switch (def->side) {
    case COBBLE_LEFT:
        return x < def->heights[y];
    case COBBLE_RIGHT:
        return x >= world->tile_width - def->heights[y];
    case COBBLE_TOP:
        return y < def->heights[x];
    default:
        return y >= world->tile_height - def->heights[x];
    }
}

void naive_define(naive_world *world, int32_t id, const cobble_tile_def *def) {
    int32_t width = world->def.tile_width, height = world->def.tile_height;
    uint8_t *pixels = malloc((size_t)width * (size_t)height);
    if (!pixels || world->kind_count == NAIVE_KINDS)
        abort();
    for (int32_t i = 0; i < width * height; i++)
        pixels[i] = def_has(&world->def, def, i % width, i / width);
    world->kinds[world->kind_count++] =
        (naive_kind){id, def->layer ? def->layer : COBBLE_SOLID, def->one_way, pixels};
}

void naive_free(naive_world *world) {
    for (int i = 0; i < world->kind_count; i++)
        free(world->kinds[i].pixels);
}

bool naive_mask_has(uint32_t seed, int32_t x, int32_t y) {
    return dice_mix((uint64_t)seed << 32 ^ (uint64_t)(y * 4099 + x)) % (seed % 16 + 2) == 0;
}

bool naive_same_body(cobble_body a, cobble_body b) {
    return a.index == b.index && a.generation == b.generation;
}

bool naive_same_thing(const cobble_hit *a, const cobble_hit *b) {
    return a->kind == b->kind && a->column == b->column && a->row == b->row && a->tile == b->tile &&
           naive_same_body(a->body, b->body);
}

cobble_box naive_collider(const naive_body *body) {
    return (cobble_box){body->at.x + body->offset.x, body->at.y + body->offset.y, body->width,
                        body->height};
}

cobble_box naive_extent(const naive_body *body) {
    return body->width ? naive_collider(body) : (cobble_box){body->at.x, body->at.y, 1, 1};
}

cobble_box naive_intersect(cobble_box a, cobble_box b) {
    int32_t left = a.x > b.x ? a.x : b.x, top = a.y > b.y ? a.y : b.y;
    int32_t right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
    int32_t bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    if (right <= left || bottom <= top)
        return (cobble_box){0};
    return (cobble_box){left, top, right - left, bottom - top};
}

bool naive_boxes_overlap(cobble_box a, cobble_box b) {
    return naive_intersect(a, b).width > 0;
}

cobble_box naive_strip(cobble_box box, cobble_point step) {
    if (box.width == 0)
        return box;
    if (step.x)
        return (cobble_box){step.x > 0 ? box.x + box.width : box.x - 1, box.y, 1, box.height};
    return (cobble_box){box.x, step.y > 0 ? box.y + box.height : box.y - 1, box.width, 1};
}

bool naive_enters(cobble_side face, cobble_point step) {
    return (face == COBBLE_TOP && step.y > 0) || (face == COBBLE_BOTTOM && step.y < 0) ||
           (face == COBBLE_LEFT && step.x > 0) || (face == COBBLE_RIGHT && step.x < 0);
}

cobble_box naive_cell_box(const naive_world *world, int32_t column, int32_t row) {
    const cobble_world_def *def = &world->def;
    return (cobble_box){def->origin.x + column * def->tile_width,
                        def->origin.y + row * def->tile_height, def->tile_width, def->tile_height};
}

static cobble_box map_box(const naive_world *world) {
    cobble_box box = naive_cell_box(world, 0, 0);
    box.width *= world->def.columns;
    box.height *= world->def.rows;
    return box;
}

static bool leaves_map(const naive_world *world, cobble_box box) {
    cobble_box inside = naive_intersect(box, map_box(world));
    return inside.width != box.width || inside.height != box.height;
}

static bool tile_overlaps(const naive_kind *kind, cobble_box cell, cobble_box box) {
    cobble_box both = naive_intersect(cell, box);
    for (int32_t y = both.y; y < both.y + both.height; y++)
        for (int32_t x = both.x; x < both.x + both.width; x++)
            if (kind->pixels[(y - cell.y) * cell.width + x - cell.x])
                return true;
    return false;
}

bool naive_overlaps(const naive_world *world, const cobble_hit *thing, cobble_box box) {
    if (thing->kind == COBBLE_HIT_EDGE)
        return leaves_map(world, box);
    for (int i = 0; i < world->kind_count; i++)
        if (world->kinds[i].id == thing->tile)
            return tile_overlaps(&world->kinds[i], naive_cell_box(world, thing->column, thing->row),
                                 box);
    for (int i = 0; i < world->body_count; i++)
        if (naive_same_body(world->bodies[i].handle, thing->body))
            return naive_boxes_overlap(naive_extent(&world->bodies[i]), box);
    return false;
}

static void list(naive_hits *found, cobble_hit thing, cobble_box box) {
    if (found->count == NAIVE_LIST)
        abort();
    found->items[found->count++] = (naive_hit){thing, box};
}

static void list_cell(const naive_world *world, int32_t column, int32_t row, cobble_box box,
                      cobble_layers layers, naive_hits *found) {
    unsigned held = world->cells[row * world->def.columns + column];
    for (const naive_kind *kind = world->kinds; held; held >>= 1, kind++)
        if (held & 1 && kind->layer & layers &&
            tile_overlaps(kind, naive_cell_box(world, column, row), box))
            list(found,
                 (cobble_hit){COBBLE_HIT_TILE, .column = column, .row = row, .tile = kind->id,
                              .layer = kind->layer, .one_way = kind->one_way},
                 box);
}

static const naive_hits *things_in(const naive_world *world, cobble_box box, cobble_layers layers,
                                   cobble_box (*pixels_of)(const naive_body *)) {
    static naive_hits found;
    const cobble_world_def *def = &world->def;
    found.count = 0;
    if (def->walled && layers & COBBLE_SOLID && leaves_map(world, box))
        list(&found, (cobble_hit){COBBLE_HIT_EDGE, .layer = COBBLE_SOLID}, box);
    cobble_box inside = naive_intersect(box, map_box(world));
    int32_t left = inside.x - def->origin.x, top = inside.y - def->origin.y;
    for (int32_t row = top / def->tile_height;
         inside.height && row * def->tile_height < top + inside.height; row++)
        for (int32_t column = left / def->tile_width;
             column * def->tile_width < left + inside.width; column++)
            list_cell(world, column, row, box, layers, &found);
    for (const naive_body *body = world->bodies; body < world->bodies + world->body_count; body++)
        if (body->settings.layer & layers && naive_boxes_overlap(pixels_of(body), box))
            list(&found,
                 (cobble_hit){COBBLE_HIT_BODY, .body = body->handle, .layer = body->settings.layer,
                              .one_way = body->settings.one_way},
                 box);
    return &found;
}

const naive_hits *naive_things_in(const naive_world *world, cobble_box box, cobble_layers layers) {
    return things_in(world, box, layers, naive_collider);
}

const naive_hits *naive_things_met(const naive_world *world, cobble_box box, cobble_layers layers) {
    return things_in(world, box, layers, naive_extent);
}
