/*
 * A short move along the ground, slopes included. Where nothing overhangs, and the ground under the
 * box never rises by more than it climbs or falls by more than it snaps, each X move ends on the
 * floor. So the walk comes to a profile of heights, which one vector holds for all of the steps.
 */
#include "move_quads.h"
#include "shelf.h"

#ifdef COBBLE_HAS_CROWD_LANES

enum { STROLL_WIDTH = 256, STROLL_DEEPEST = UINT8_MAX };

typedef struct stroll_ground {
    /* For each column of pixels, how far below the first row of cells its first blocker is. */
    uint8_t depths[STROLL_WIDTH + 2 * COBBLE_TOPS_AT_ONCE];
    bool has_one_way;
} stroll_ground;

CROWD_INLINE cobble_octets bytes_of(int32_t value) {
    return (cobble_octets){0} + (uint8_t)value;
}

/* The tops of a cell's tiles, from that pixel on. */
CROWD_INLINE cobble_octets tops_in_cell(const cobble_world *world, uint32_t layers, int32_t column,
                                        int32_t row, int32_t x, bool *is_odd, bool *has_one_way) {
    const cobble_stack *stack = cobble_stack_at(&world->tiles, &world->planes, column, row);
    cobble_octets tops = bytes_of(STROLL_DEEPEST);
    for (uint32_t i = 0; i < stack->count; i++) {
        const cobble_tile_kind *kind = &world->tiles.kinds.items[stack->ids[i]];
        if (!(layers >> kind->layer & 1))
            continue;
        *has_one_way |= kind->one_way != COBBLE_NO_SIDE;
        *is_odd |= kind->one_way && kind->one_way != COBBLE_TOP;
        tops = bytes_min(tops, kind->shape ? (cobble_octets)cobble_load_quad(kind->shape->tops + x)
                                           : bytes_of(0));
    }
    return tops;
}

/* The cells are the first and last column and row. False if a tile is one-way, but not a floor. */
CROWD_INLINE bool survey_ground(const cobble_world *world, uint32_t layers, cobble_quad cells,
                                int32_t columns, stroll_ground *ground) {
    const cobble_planes *planes = &world->planes;
    const int32_t width = planes->axes[COBBLE_X].side, height = planes->axes[COBBLE_Y].side;
    const uint64_t rows = cobble_low_bits(2 * (cells[3] - cells[1] + 1));
    bool is_odd = false, has_one_way = false;
    for (int32_t i = 0; i < columns; i++) {
        int32_t column = cobble_min(cells[0] + i, cells[2]);
        uint64_t window = cobble_plane_window(planes, layers, COBBLE_Y, column, cells[1]) & rows;
        /* Nothing below a whole cell matters. */
        uint64_t whole = window & COBBLE_EVERY_CELL << 1;
        int32_t floor = cobble_min(
            cobble_first_filled(whole) / 2 * height + (whole ? 0 : STROLL_DEEPEST), STROLL_DEEPEST);
        uint64_t shaped = window & (whole - 1) & ~whole;
        for (int32_t x = 0; x < width; x += COBBLE_TOPS_AT_ONCE) {
            cobble_octets depths = bytes_of(floor);
            for (uint64_t left = shaped; left; left &= left - 1) {
                int32_t down = cobble_lowest_bit(left) / 2;
                cobble_octets tops =
                    tops_in_cell(world, layers, column, cells[1] + down, x, &is_odd, &has_one_way);
                depths = bytes_min(depths, bytes_add_up(tops, bytes_of(down * height)));
            }
            memcpy(ground->depths + (ptrdiff_t)i * width + x, &depths, sizeof depths);
        }
    }
    ground->has_one_way = has_one_way;
    return !is_odd;
}

/* The span is the box and its X steps. True if it has only empty cells, on a row of whole ones. */
CROWD_INLINE bool is_level(const cobble_planes *planes, uint32_t layers, cobble_quad span,
                           bool shifts) {
    const cobble_quad cells = quad_cells(planes, span + (cobble_quad){0, 0, 0, 1}, shifts);
    const int32_t columns = cells[2] - cells[0] + 1;
    uint64_t own =
        cobble_merge_lines(planes, layers, COBBLE_X, cells[0], span[1], span[3], false, shifts) >>
        (cells[0] & 3) * 2;
    uint64_t floor = cobble_plane_window(planes, layers, COBBLE_X, cells[3], cells[0]);
    return columns <= COBBLE_WINDOW &&
           !((own | (floor ^ COBBLE_EVERY_CELL << 1)) & cobble_low_bits(2 * columns));
}

enum { STROLL_FAILS = INT32_MIN };

/* How far down the ground takes a box that starts that far into the area, and goes by so much. */
CROWD_INLINE int32_t follow_ground(const cobble_world *world, const cobble_body_traits *traits,
                                   uint32_t layers, cobble_quad area, int32_t feet,
                                   quad_stride stride, int32_t by, bool shifts) {
    const cobble_planes *planes = &world->planes;
    const int32_t width = planes->axes[COBBLE_X].side, reach = stride.reach[0],
                  backward = stride.backward[0];
    const cobble_quad cells = quad_cells(planes, area, shifts);
    const int32_t left = cells[0] * width, top = cells[1] * planes->axes[COBBLE_Y].side;
    /* Reading one column twice predicts better than reading it once. */
    const int32_t columns = cobble_max(cells[2] - cells[0] + 1, 2);
    stroll_ground ground;
    if (columns * width > STROLL_WIDTH || area[3] - top >= STROLL_DEEPEST ||
        cells[3] - cells[1] >= COBBLE_WINDOW ||
        !survey_ground(world, layers, cells, columns, &ground))
        return STROLL_FAILS;

    /* Lane i is for the box with its left edge i pixels into the area. */
    cobble_octets floors = bytes_of(STROLL_DEEPEST);
    for (int32_t x = 0; x < traits->size[0]; x++)
        floors = bytes_min(floors,
                           (cobble_octets)cobble_load_quad(ground.depths + (area[0] - left + x)));
    const cobble_octets next =
        COBBLE_SHUFFLE(floors, bytes_of(0), 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    /* Climbing into a one-way tile has rules of its own. Going left, the two limits swap. */
    const int32_t climb = ground.has_one_way ? 0 : traits->climb,
                  swap = (climb ^ traits->snap) & backward;
    const cobble_octets is_steep =
        (cobble_octets)((floors > bytes_add_up(next, bytes_of(climb ^ swap))) |
                        (next > bytes_add_up(floors, bytes_of(traits->snap ^ swap))));
    const int32_t start = reach & backward;
    if (floors[start] != feet - top ||
        (cobble_byte_signs((cobble_words)is_steep) & cobble_low_bits(reach)))
        return STROLL_FAILS;
    return floors[start + by] - floors[start];
}

CROWD_INLINE bool stroll(cobble_world *world, size_t slot, cobble_move *result, cobble_quad amount,
                         uint32_t layers, bool shifts) {
    const cobble_planes *planes = &world->planes;
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    const quad_stride stride = quad_strides(world, slot, amount);
    const int32_t reach = stride.reach[0];
    const cobble_quad span =
        quad_box(world, slot) + (quad_signed_as(stride.reach, amount) &
                                 (stride.backward ^ QUAD_IS_HIGH) & (cobble_quad){-1, 0, -1, 0});
    const cobble_quad area =
        span + (cobble_quad){0, -reach * traits->climb, 0, reach * traits->snap + 1};
    if (quad_signs(quad_margins(planes, area)))
        return false;
    quad_outcome outcome = quad_outcome_of(stride, stride.reach & (cobble_quad){-1, 0, -1, 0});
    if (!is_level(planes, layers, span, shifts)) {
        outcome.by[1] =
            follow_ground(world, traits, layers, area, span[3] + 1, stride, outcome.by[0], shifts);
        if (outcome.by[1] == STROLL_FAILS)
            return false;
    }
    if (world->index.occupied &&
        !cobble_is_alone(&world->index, traits, area + cobble_load_quad(planes->corner)))
        return false;
    quad_record(&world->bodies, slot, outcome, quad_signs(outcome.hit), result);
    cobble_index_follow(world, (uint32_t)slot);
    return true;
}

CROWD_TARGET bool cobble_stroll(cobble_world *world, size_t slot, cobble_move *result, double dx,
                                double dy) {
    const uint32_t layers = world->bodies.traits[slot].blocked_by & world->planes.layers;
    const cobble_quad amount = quad_subpixels(dx, dy);
    if (!layers || quad_signs(quad_beyond(amount, COBBLE_LONGEST_STROLL)) || amount[COBBLE_Y] < 0)
        return false;
    /* The usual case is compiled by itself, with constants. */
    return layers == COBBLE_SOLID && world->planes.can_shift
               ? stroll(world, slot, result, amount, COBBLE_SOLID, true)
               : stroll(world, slot, result, amount, layers, false);
}

#endif
