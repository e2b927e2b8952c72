#include "glide.h"

#include "walk.h"

/* The bytes from that cell's on, merged over the layers and over the lines that the span covers. */
COBBLE_INLINE uint64_t merge_lines(const cobble_planes *planes, uint32_t layers, int axis,
                                   int32_t cell, cobble_span across, bool is_small) {
    int32_t last = across.low + across.size - 1;
    uint64_t window = 0;
    do {
        const uint8_t *bytes = planes->bits[cobble_lowest_bit(layers)][axis];
        window |= cobble_load_bits(bytes + cobble_byte_of(planes->axes, axis, cell, last));
        /* Counting in pixels makes the number of turns depend on the size alone, which predicts. */
        int32_t pixel = across.low;
        do {
            window |= cobble_load_bits(bytes + cobble_byte_of(planes->axes, axis, cell, pixel));
            pixel += planes->axes[!axis].side;
        } while (!is_small && pixel < last);
        layers &= layers - 1;
    } while (!is_small && layers);
    return window;
}

int32_t cobble_level_steps(const cobble_planes *planes, const cobble_body_traits *traits,
                           cobble_rect box, int32_t backward) {
    const cobble_map_axis *along = &planes->axes[COBBLE_X];
    int32_t feet = box.high[1] - planes->axes[COBBLE_Y].origin;
    int32_t height = cobble_max(traits->size[1], traits->climb);
    cobble_span x = {box.low[0] - along->origin, traits->size[0]};
    uint32_t layers = traits->blocked_by & planes->layers;
    if (!layers || !x.size)
        return INT32_MAX;
    if (!planes->allows_glides ||
        cobble_margin_on_map(planes->axes, x, (cobble_span){feet - height, height + 1}) < 0)
        return 0;
    int32_t front = cobble_front_of(along, x, backward);
    int32_t cell = cobble_cell_of(along, front - x.size);
    uint64_t uneven =
        merge_lines(planes, layers, COBBLE_X, cell, (cobble_span){feet - height, height}, false) >>
        (cell & 3) * 2;
    if (traits->snap) {
        uint64_t floor = cobble_plane_window(planes, layers, COBBLE_X,
                                             cobble_cell_of(&planes->axes[COBBLE_Y], feet), cell);
        uneven |= floor ^ COBBLE_EVERY_CELL * (floor & COBBLE_CELL_WHOLE);
    }
    return (cell + cobble_first_filled(uneven) / 2) * along->side - front;
}

static bool may_detour(const cobble_world *world, uint32_t slot, cobble_vector amount,
                       const cobble_outcome outcomes[2]) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    if (traits->nudge && (traits->flags & COBBLE_TOP_DOWN ? outcomes[0].hit | outcomes[1].hit
                                                          : outcomes[1].hit && amount.y < 0))
        return true;
    if (!(traits->flags & COBBLE_FOLLOWS_GROUND) || !(outcomes[0].by | outcomes[0].hit))
        return false;
    int32_t backward = -(amount.x < 0);
    return outcomes[0].hit ||
           cobble_level_steps(&world->planes, traits, cobble_slot_collider(&world->bodies, slot),
                              backward) < COBBLE_FACING(outcomes[0].by, backward);
}

/* Shortens plain steps that bodies refuse. False if the tiles must then be asked again. */
static bool stop_at_bodies(const cobble_world *world, uint32_t slot, cobble_vector amount,
                           const uint32_t *neighbours, int count, bool has_no_tiles,
                           cobble_outcome outcomes[2]) {
    cobble_rect box = cobble_slot_collider(&world->bodies, slot);
    COBBLE_UNROLLED for (int axis = 0; axis < 2; axis++) {
        cobble_stride stride =
            cobble_stride_of((int32_t)cobble_subpixels(axis ? amount.y : amount.x),
                             world->bodies.motions[slot].remainder[axis]);
        int32_t by = outcomes[axis].by;
        int32_t free = outcomes[axis].hit ? COBBLE_FACING(by, stride.backward) : stride.reach;
        for (int i = 0; i < count; i++) {
            cobble_blocker body = cobble_body_blocker(world, neighbours[i]);
            if (world->bodies.traits[body.id].size[0])
                free = cobble_steps_before(&body, &box, cobble_stride_way(stride, axis), free);
        }
        outcomes[axis] = cobble_outcome_of(stride, free);
        if (axis == COBBLE_X && outcomes[axis].by != by && !has_no_tiles)
            return false;
        box = cobble_rect_shifted(box, outcomes[axis].by, 0);
    }
    return true;
}

COBBLE_NOINLINE cobble_status cobble_finish_glide(cobble_world *world, uint32_t slot,
                                                  cobble_vector amount, const cobble_rect *area,
                                                  bool has_no_tiles, cobble_outcome outcomes[2],
                                                  cobble_move *result) {
    const cobble_body_traits *traits = &world->bodies.traits[slot];
    uint32_t neighbours[COBBLE_FEW_NEIGHBOURS];
    int count =
        traits->size[0] && (traits->blocked_by & world->index.occupied)
            ? cobble_index_neighbours(&world->index, traits->blocked_by, slot, area, neighbours)
            : 0;
    bool has_detours = traits->climb | traits->snap | traits->nudge;
    if (has_detours ? count || may_detour(world, slot, amount, outcomes)
                    : count == COBBLE_FEW_NEIGHBOURS ||
                          (count && !stop_at_bodies(world, slot, amount, neighbours, count,
                                                    has_no_tiles, outcomes)))
        return cobble_move_by_rules(world, slot, amount, NULL, NULL, result);
    cobble_record_move(&world->bodies, slot, outcomes[0], outcomes[1], result);
    cobble_index_follow(world, slot);
    return COBBLE_OK;
}

/* Subpixels, if they are few enough to glide. NaN gives a huge number. */
COBBLE_INLINE bool read_short_amounts(double dx, double dy, int32_t amounts[2]) {
    const uint64_t most = (uint64_t)COBBLE_LONGEST_GLIDE * COBBLE_SUBPIXELS;
    int64_t x = cobble_subpixels(dx), y = cobble_subpixels(dy);
    amounts[0] = (int32_t)x;
    amounts[1] = (int32_t)y;
    return (((uint64_t)x + most) | ((uint64_t)y + most)) < 2 * most;
}

COBBLE_INLINE cobble_outcome glide_axis(const cobble_planes *planes, uint32_t layers, int axis,
                                        cobble_span box, cobble_span across, cobble_stride stride,
                                        bool is_small) {
    const cobble_map_axis *along = &planes->axes[axis];
    if (!is_small && !layers)
        return cobble_outcome_of(stride, stride.reach);
    int32_t front = cobble_front_of(along, box, stride.backward);
    int32_t cell = cobble_cell_of(along, front);
    return cobble_glide(along, stride, front, cell,
                        merge_lines(planes, layers, axis, cell, across, is_small));
}

static bool is_far_from_map(const cobble_planes *planes, cobble_span x, cobble_span y) {
    const int32_t far = COBBLE_LONGEST_GLIDE + 2;
    return x.low + x.size < -far || x.low > planes->axes[0].extent + far || y.low + y.size < -far ||
           y.low > planes->axes[1].extent + far;
}

/* is_small is a constant: it lets the compiler drop the loops and checks that such a body passes.
 */
COBBLE_INLINE cobble_status glide_body(cobble_world *world, cobble_body body, double dx, double dy,
                                       cobble_move *result, bool is_small) {
    const cobble_planes *planes = &world->planes;
    const cobble_body_traits *traits = &world->bodies.traits[body.index];
    cobble_point at = world->bodies.positions[body.index];
    const int32_t *remainder = world->bodies.motions[body.index].remainder;
    cobble_span x = {at.x + traits->offset[0] - planes->axes[0].origin, traits->size[0]};
    cobble_span y = {at.y + traits->offset[1] - planes->axes[1].origin, traits->size[1]};
    uint32_t layers = is_small || x.size ? traits->blocked_by & planes->layers : 0;
    int32_t amounts[2];
    if (!is_small && !world->def.walled && is_far_from_map(planes, x, y))
        layers = 0;
    if (is_small && COBBLE_RARELY(cobble_margin_on_map(planes->axes, x, y) < 0))
        return cobble_glide_any(world, body, dx, dy, result);
    if (COBBLE_RARELY(!read_short_amounts(dx, dy, amounts) ||
                      (!is_small && layers && cobble_margin_on_map(planes->axes, x, y) < 0) ||
                      (!is_small && (!planes->allows_glides || cobble_nears_limit(at.x, at.y)))))
        return cobble_move_slowly(world, body, dx, dy, result);
    cobble_outcome across = glide_axis(planes, layers, COBBLE_X, x, y,
                                       cobble_stride_of(amounts[0], remainder[0]), is_small);
    if (COBBLE_RARELY(across.doubt))
        return cobble_move_slowly(world, body, dx, dy, result);
    x.low += across.by;
    cobble_outcome down = glide_axis(planes, layers, COBBLE_Y, y, x,
                                     cobble_stride_of(amounts[1], remainder[1]), is_small);
    if (COBBLE_RARELY(down.doubt))
        return cobble_move_slowly(world, body, dx, dy, result);
    if (!cobble_glides_freely(world, traits)) {
        cobble_rect box = cobble_slot_collider(&world->bodies, body.index);
        /* One pixel further, for a remainder that leans on something, and for the floor. */
        cobble_rect area =
            cobble_rect_grown(cobble_rect_around(box, cobble_rect_shifted(box, across.by, down.by)),
                              1, 1 + traits->climb);
        return cobble_finish_glide(world, body.index, (cobble_vector){dx, dy}, &area, !layers,
                                   (cobble_outcome[2]){across, down}, result);
    }
    cobble_record_move(&world->bodies, body.index, across, down, result);
    return COBBLE_OK;
}

COBBLE_NOINLINE cobble_status cobble_glide_small(cobble_world *world, cobble_body body, double dx,
                                                 double dy, cobble_move *result) {
    return glide_body(world, body, dx, dy, result, true);
}

COBBLE_NOINLINE cobble_status cobble_glide_any(cobble_world *world, cobble_body body, double dx,
                                               double dy, cobble_move *result) {
    return glide_body(world, body, dx, dy, result, false);
}
