#include "world.h"

static cobble_map_axis measure_axis(int32_t origin, int32_t cells, int32_t side) {
    uint64_t reciprocal = (((uint64_t)1 << COBBLE_RECIPROCAL_BITS) - 1) / (uint64_t)side + 1;
    return (cobble_map_axis){.origin = origin,
                             .extent = cells * side,
                             .side = side,
                             .cells = cells,
                             .shift = cobble_highest_bit((uint64_t)side),
                             .reciprocal = reciprocal,
                             .inverse = 1.0F / (float)side,
                             .line_bytes = cells / 2 + 1,
                             .mirror = (2 * cells + 1) * side};
}

void cobble_planes_measure(cobble_planes *planes, const cobble_world_def *def) {
    bool has_cells = def->columns && def->rows;
    planes->axes[0] = measure_axis(def->origin.x, has_cells ? def->columns : 0, def->tile_width);
    planes->axes[1] = measure_axis(def->origin.y, has_cells ? def->rows : 0, def->tile_height);
    for (int edge = 0; edge < 4; edge++) {
        planes->corner[edge] = planes->axes[edge % 2].origin + edge / 2;

        planes->last[edge] = planes->axes[edge % 2].extent - 1;
        planes->mirrors[edge] = planes->axes[edge % 2].mirror;
        planes->shifts[edge] = planes->axes[edge % 2].shift;
    }
    planes->can_shift =
        !(def->tile_width & (def->tile_width - 1)) && !(def->tile_height & (def->tile_height - 1));
    planes->allows_glides = cobble_max(def->columns, def->rows) <= COBBLE_LONG_AXIS;
}

static size_t plane_bytes(const cobble_planes *planes, int axis) {
    return (size_t)planes->axes[axis].line_bytes * (size_t)planes->axes[!axis].cells;
}

static size_t strip_bytes(const cobble_planes *planes) {
    return (size_t)(planes->axes[COBBLE_X].cells + 3) / 4 * (size_t)planes->axes[COBBLE_Y].cells;
}

/* A layer is one block, with room after it for the last window. */
static size_t layer_bytes(const cobble_planes *planes) {
    return plane_bytes(planes, COBBLE_X) + plane_bytes(planes, COBBLE_Y) + strip_bytes(planes) +
           sizeof(uint64_t);
}

static void write_place(cobble_planes *planes, int layer, int axis, int32_t line, int32_t place,
                        unsigned content) {
    uint8_t *byte = &planes->bits[layer][axis][line * planes->axes[axis].line_bytes + place / 4];
    int shift = place % 4 * 2;
    *byte = (uint8_t)((*byte & ~(3U << shift)) | content << shift);
}

bool cobble_planes_add_layer(cobble_world *world, int layer) {
    cobble_planes *planes = &world->planes;
    if (planes->layers >> layer & 1 || (!planes->axes[0].cells && !world->def.walled))
        return true;
    uint8_t *block = cobble_allocate(world, layer_bytes(planes));
    if (!block)
        return false;
    planes->bits[layer][COBBLE_X] = block;
    planes->bits[layer][COBBLE_Y] = block + plane_bytes(planes, COBBLE_X);
    planes->strips[layer] = planes->bits[layer][COBBLE_Y] + plane_bytes(planes, COBBLE_Y);
    planes->layers |= 1U << layer;
    for (int axis = 0; axis < 2; axis++) {
        int32_t cells = planes->axes[axis].cells;
        for (int32_t line = 0; line < planes->axes[!axis].cells; line++) {
            write_place(planes, layer, axis, line, cells, COBBLE_CELL_SHAPED);
            write_place(planes, layer, axis, line, 2 * cells + 1, COBBLE_CELL_SHAPED);
        }
    }
    return true;
}

void cobble_planes_destroy(cobble_world *world) {
    for (int layer = 0; layer < COBBLE_MAX_LAYERS; layer++)
        cobble_release(world, world->planes.bits[layer][COBBLE_X], layer_bytes(&world->planes));
}

void cobble_planes_write(cobble_planes *planes, int layer, int32_t column, int32_t row,
                         unsigned content) {
    const int32_t cell[2] = {column, row};
    for (int axis = 0; axis < 2; axis++) {
        write_place(planes, layer, axis, cell[!axis], cell[axis], content);
        write_place(planes, layer, axis, cell[!axis], 2 * planes->axes[axis].cells - cell[axis],
                    content);
    }
    for (int32_t strip = cobble_max(column / 4 - 1, 0); strip <= column / 4; strip++) {
        uint8_t *byte = &planes->strips[layer][strip * planes->axes[COBBLE_Y].cells + row];
        unsigned bit = 1U << (column - 4 * strip);
        *byte = (uint8_t)(content ? *byte | bit : *byte & ~bit);
    }
}
