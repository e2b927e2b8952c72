#include "blocker.h"

bool cobble_visit_cell(const cobble_world *world, uint32_t layers, int32_t column, int32_t row,
                       cobble_rect area, cobble_blocker_visitor *visit, void *context) {
    const cobble_stack *stack = cobble_stack_at(&world->tiles, &world->planes, column, row);
    cobble_rect cell = cobble_cell_rect(&world->planes, column, row);
    for (uint32_t i = 0; i < stack->count; i++) {
        const cobble_tile_kind *kind = &world->tiles.kinds.items[stack->ids[i]];
        cobble_blocker tile = {.bounds = kind->shape ? cobble_rect_shifted(kind->shape->bounds,
                                                                           cell.low[0], cell.low[1])
                                                     : cell,
                               .shape = kind->shape,
                               .origin = {cell.low[0], cell.low[1]},
                               .column = column,
                               .row = row,
                               .id = stack->ids[i],
                               .kind = COBBLE_HIT_TILE,
                               .layer = kind->layer,
                               .one_way = kind->one_way};
        if ((layers >> kind->layer & 1) &&
            !cobble_rect_empty(cobble_rect_common(tile.bounds, area)) && visit(context, &tile))
            return true;
    }
    return false;
}

bool cobble_visit_tiles(const cobble_world *world, uint32_t layers, cobble_rect area,
                        cobble_blocker_visitor *visit, void *context) {
    const cobble_planes *planes = &world->planes;
    area = cobble_rect_common(area, cobble_map_rect(planes));
    if (cobble_rect_empty(area) || !(layers & planes->layers))
        return false;
    int32_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        const cobble_map_axis *map = &planes->axes[axis];
        first[axis] = cobble_cell_at(map, area.low[axis]);
        last[axis] = cobble_cell_at(map, area.high[axis] - 1);
    }
    int axis = last[1] - first[1] > last[0] - first[0] + COBBLE_WINDOW / 4;
    for (int32_t line = first[!axis]; line <= last[!axis]; line++) {
        for (int32_t start = first[axis]; start <= last[axis]; start += COBBLE_WINDOW) {

            int32_t cells = cobble_min(last[axis] - start + 1, COBBLE_WINDOW);
            uint64_t window = cobble_plane_window(planes, layers, axis, line, start);
            uint64_t filled =
                (window | window >> 1) & COBBLE_EVERY_CELL & cobble_low_bits(2 * cells);
            for (; filled; filled &= filled - 1) {
                int32_t cell = start + cobble_lowest_bit(filled) / 2;
                if (cobble_visit_cell(world, layers, axis ? line : cell, axis ? cell : line, area,
                                      visit, context))
                    return true;
            }
        }
    }
    return false;
}

bool cobble_visit_walls(const cobble_world *world, uint32_t layers, cobble_rect area,
                        cobble_blocker_visitor *visit, void *context) {
    if (!world->def.walled || !(layers & COBBLE_SOLID))
        return false;
    cobble_rect map = cobble_map_rect(&world->planes);
    for (cobble_way way = COBBLE_GO_RIGHT; way <= COBBLE_GO_UP; way++) {
        /* A wall has no end, so it is cut to the area. */
        cobble_blocker wall = {.bounds = area, .kind = COBBLE_HIT_EDGE};
        int axis = cobble_way_axis(way);
        if (way & 1)
            wall.bounds.high[axis] = cobble_min(area.high[axis], map.low[axis]);
        else
            wall.bounds.low[axis] = cobble_max(area.low[axis], map.high[axis]);
        if (!cobble_rect_empty(wall.bounds) && visit(context, &wall))
            return true;
    }
    return false;
}

uint64_t cobble_blocker_order(const cobble_world *world, const cobble_blocker *blocker) {
    if (blocker->kind == COBBLE_HIT_BODY)
        return (uint64_t)1 << 63 | world->bodies.extras[blocker->id].birth;
    return (uint64_t)(blocker->row * world->def.columns + blocker->column) << 16 | blocker->id;
}

cobble_hit cobble_blocker_hit(const cobble_world *world, const cobble_blocker *blocker) {
    cobble_hit hit = {.kind = blocker->kind,
                      .column = blocker->column,
                      .row = blocker->row,
                      .layer = (cobble_layers)1 << blocker->layer,
                      .one_way = blocker->one_way};
    if (blocker->kind == COBBLE_HIT_BODY)
        hit.body = cobble_slot_handle(&world->bodies, blocker->id);
    else
        hit.tile = (int32_t)blocker->id;
    return hit;
}

cobble_hit cobble_blocker_met(const cobble_world *world, const cobble_blocker *blocker,
                              cobble_rect box, cobble_way way) {
    int axis = cobble_way_axis(way), across = !axis;
    cobble_rect met = cobble_rect_common(cobble_rect_ahead(box, way, 1), blocker->bounds);
    const int32_t *origin = blocker->origin;
    if (blocker->shape)
        met.low[across] =
            origin[across] + cobble_shape_first(blocker->shape, axis, met.low[axis] - origin[axis],
                                                met.low[across] - origin[across],
                                                met.high[across] - origin[across]);
    cobble_hit hit = cobble_blocker_hit(world, blocker);
    hit.pixel = (cobble_point){met.low[0], met.low[1]};
    hit.normal = cobble_way_normal(way);
    return hit;
}
