/* The first try at a move, and the choice among the fast paths. */
#include "glide.h"
#include "quad.h"

#ifdef COBBLE_HAS_QUADS

/* Up to this many pixels, a move is more likely than not to stay clear of all tiles. */
enum { LONGEST_DRIFT = 8 };

typedef double drift_doubles __attribute__((vector_size(16)));

/* The pixels are the area's first and last, from the map's corner. False if it cannot tell. */
COBBLE_INLINE bool rows_are_empty(const cobble_planes *planes, const cobble_body_traits *traits,
                                  cobble_quad pixels, bool is_small) {
    const cobble_map_axis *x = &planes->axes[0], *y = &planes->axes[1];
    int32_t left = cobble_cell_of(x, pixels[0]), right = cobble_cell_of(x, pixels[2]);
    int32_t top = cobble_cell_of(y, pixels[1]), bottom = cobble_cell_of(y, pixels[3]);
    uint32_t layers = traits->blocked_by & planes->layers;
    if (is_small ? bottom - top > 2 : right - left >= COBBLE_WINDOW)
        return false;
    /* A number of rows that depends on the size alone predicts, though some are read twice. */
    int32_t rows = is_small ? 3 : cobble_cell_of(y, traits->size[1] + LONGEST_DRIFT) + 2;
    uint64_t window = 0;
    do {
        const uint8_t *bytes = planes->bits[cobble_lowest_bit(layers)][COBBLE_X] + (left >> 2);
        window |= cobble_load_bits(bytes + (size_t)top * (size_t)x->line_bytes) |
                  cobble_load_bits(bytes + (size_t)bottom * (size_t)x->line_bytes);
        for (int32_t i = 1; i < rows - 1; i++) {
            int32_t row = is_small ? (top + bottom) >> 1 : cobble_min(top + i, bottom);
            window |= cobble_load_bits(bytes + (size_t)row * (size_t)x->line_bytes);
        }
        layers &= layers - 1;
    } while (!is_small && layers);
    return !(window >> (left & 3) * 2 << (62 - 2 * (right - left)));
}

static COBBLE_NOINLINE cobble_status drift_among_bodies(cobble_world *world, uint32_t slot,
                                                        cobble_move *result, double dx, double dy,
                                                        cobble_quad area, cobble_quad by,
                                                        cobble_quad rest) {
    cobble_rect covered;
    memcpy(&covered, &area, sizeof covered);
    cobble_outcome outcomes[2] = {{by[0], rest[0], 0, 0}, {by[1], rest[1], 0, 0}};
    return cobble_finish_glide(world, slot, (cobble_vector){dx, dy}, &covered, true, outcomes,
                               result);
}

/*
 * Most short moves cover only empty cells. That is cheaper to prove than a glide is to make, with
 * the four edges of the area in one vector, and then both axes simply take their whole steps.
 * A ledge to climb or a floor to snap from would be in the area too.
 */
COBBLE_INLINE cobble_status drift(cobble_world *world, cobble_body body, double dx, double dy,
                                  cobble_move *result, bool is_small) {
    const cobble_planes *planes = &world->planes;
    const cobble_body_traits *traits = &world->bodies.traits[body.index];
    cobble_point *position = &world->bodies.positions[body.index];
    cobble_body_motion *motion = &world->bodies.motions[body.index];
    const cobble_quad is_high = {0, 0, -1, -1};
    cobble_quad sums = (cobble_quad)((drift_doubles){dx, dy} + COBBLE_ROUNDING_ADDEND);
    cobble_quad amount = {sums[0], sums[2], sums[0], sums[2]};
    cobble_quad total = amount + cobble_load_pairs(motion->remainder, motion->remainder);
    cobble_quad by = total / COBBLE_SUBPIXELS, at = cobble_load_pairs(position, position);
    /* One pixel further than the steps, for a remainder that leans on something. */
    cobble_quad reach = (by + (cobble_quad){-1, -1, 1, 1}) & ((amount >> 31) ^ is_high);
    cobble_quad area = at + cobble_load_pairs(traits->offset, traits->offset) +
                       (cobble_load_quad(traits) & is_high) + reach;
    cobble_quad pixels = area - cobble_load_quad(planes->corner);
    cobble_words margins = (cobble_words)(pixels | (cobble_load_quad(planes->last) - pixels));
    if (COBBLE_RARELY((margins[0] | margins[1]) & 0x8000000080000000U ||
                      !rows_are_empty(planes, traits, pixels, is_small)))
        return (is_small ? cobble_glide_small : cobble_glide_any)(world, body, dx, dy, result);

    cobble_quad rest = total - by * COBBLE_SUBPIXELS, end = at + by;
    if (!cobble_ignores_bodies(world, traits))
        return drift_among_bodies(world, body.index, result, dx, dy, area, by, rest);
    memcpy(motion, &(cobble_words){((cobble_words)rest)[0], ((cobble_words)by)[0]}, sizeof *motion);
    memcpy(position, &end, sizeof *position);
    if (result) {
        memcpy(result, &end, sizeof *position);
        result->hit_x = result->hit_y = false;
    }
    return COBBLE_OK;
}

COBBLE_INLINE bool is_short(double dx, double dy) {
    return dx * dx + dy * dy <= LONGEST_DRIFT * LONGEST_DRIFT;
}

#endif

COBBLE_INLINE bool is_one_layer(uint32_t layers) {
    return layers && !(layers & (layers - 1));
}

static COBBLE_NOINLINE cobble_status choose_fast_path(cobble_world *world, cobble_body body,
                                                      double dx, double dy, cobble_move *result) {
    const cobble_body_traits *traits = &world->bodies.traits[body.index];
    uint32_t layers = traits->blocked_by & world->planes.layers;
#ifdef COBBLE_HAS_QUADS
    /* A body that follows the ground, and has lost its Y remainder, is probably on it. */
    if (is_short(dx, dy) && (traits->flags & COBBLE_MAY_DRIFT) && layers &&
        (!(traits->flags & COBBLE_FOLLOWS_GROUND) ||
         world->bodies.motions[body.index].remainder[1]))
        return drift(world, body, dx, dy, result, false);
#endif
    if ((traits->flags & COBBLE_SMALL) && is_one_layer(layers))
        return cobble_glide_small(world, body, dx, dy, result);
    return cobble_glide_any(world, body, dx, dy, result);
}

cobble_status cobble_body_move(cobble_world *world, cobble_body body, double dx, double dy,
                               cobble_move *result) {
    if (COBBLE_RARELY(world->busy || !cobble_bodies_hold(&world->bodies, body)))
        return cobble_move_slowly(world, body, dx, dy, result);
#ifdef COBBLE_HAS_QUADS
    const cobble_body_traits *traits = &world->bodies.traits[body.index];
    if (!COBBLE_RARELY((traits->flags & (COBBLE_SMALL | COBBLE_FOLLOWS_GROUND)) != COBBLE_SMALL ||
                       !is_one_layer(traits->blocked_by & world->planes.layers)))
        return is_short(dx, dy) ? drift(world, body, dx, dy, result, true)
                                : cobble_glide_small(world, body, dx, dy, result);
#endif
    return choose_fast_path(world, body, dx, dy, result);
}
