#include "world.h"

static cobble_map_axis measure_axis(int32_t origin, int32_t cells, int32_t side) {
    /* Exact for 30-bit numbers: the reciprocal's error is below side, which is below 2^bits. */
    uint32_t bits = side == 1 ? 0 : (uint32_t)cobble_highest_bit((uint64_t)side - 1) + 1;
    uint32_t shift = 31 + bits;
    uint64_t reciprocal = (((uint64_t)1 << shift) + (uint64_t)side - 1) / (uint64_t)side;
    return (cobble_map_axis){origin, cells * side, side, cells, (uint32_t)reciprocal, shift};
}

void cobble_planes_measure(cobble_planes *planes, const cobble_world_def *def) {
    bool has_cells = def->columns && def->rows;
    planes->axes[0] = measure_axis(def->origin.x, has_cells ? def->columns : 0, def->tile_width);
    planes->axes[1] = measure_axis(def->origin.y, has_cells ? def->rows : 0, def->tile_height);
    uint32_t place = 0;
    for (cobble_way way = COBBLE_GO_RIGHT; way <= COBBLE_GO_UP; way++) {
        planes->starts[way] = place;
        place = cobble_plane_place(planes, way, planes->axes[!cobble_way_axis(way)].cells, 0);
    }
    planes->bytes = place / 4 + sizeof(uint64_t);
}

static void write_place(uint8_t *bits, uint32_t place, unsigned content) {
    unsigned shift = place % 4 * 2;
    bits[place / 4] = (uint8_t)((bits[place / 4] & ~(3U << shift)) | content << shift);
}

bool cobble_planes_add_layer(cobble_world *world, int layer) {
    cobble_planes *planes = &world->planes;
    if (planes->bits[layer])
        return true;
    uint8_t *bits = cobble_allocate(world, planes->bytes);
    if (!bits)
        return false;
    for (cobble_way way = COBBLE_GO_RIGHT; way <= COBBLE_GO_UP; way++) {
        int axis = cobble_way_axis(way);
        for (int32_t line = 0; line < planes->axes[!axis].cells; line++)
            write_place(bits, cobble_plane_place(planes, way, line, planes->axes[axis].cells),
                        COBBLE_CELL_SHAPED);
    }
    planes->bits[layer] = bits;
    planes->layers |= 1U << layer;
    return true;
}

void cobble_planes_destroy(cobble_world *world) {
    for (int layer = 0; layer < COBBLE_MAX_LAYERS; layer++)
        cobble_release(world, world->planes.bits[layer], world->planes.bytes);
}

void cobble_planes_write(cobble_planes *planes, int layer, int32_t column, int32_t row,
                         unsigned content) {
    uint8_t *bits = planes->bits[layer];
    int32_t from_right = planes->axes[0].cells - 1 - column;
    int32_t from_bottom = planes->axes[1].cells - 1 - row;
    write_place(bits, cobble_plane_place(planes, COBBLE_GO_RIGHT, row, column), content);
    write_place(bits, cobble_plane_place(planes, COBBLE_GO_LEFT, row, from_right), content);
    write_place(bits, cobble_plane_place(planes, COBBLE_GO_DOWN, column, row), content);
    write_place(bits, cobble_plane_place(planes, COBBLE_GO_UP, column, from_bottom), content);
}
