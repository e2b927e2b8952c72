#include "amount.h"
#include "world.h"

#include <math.h>
#include <stdlib.h>

static size_t body_block_bytes(size_t capacity) {
    return capacity * (sizeof(cobble_body_extras) + sizeof(cobble_body_traits) +
                       sizeof(cobble_body_motion) + sizeof(cobble_point));
}

void cobble_bodies_copy(cobble_bodies *to, const cobble_bodies *from) {
    size_t slots = from->slots;
    if (to->revision != from->revision) {
        cobble_copy(to->extras, from->extras, slots * sizeof *to->extras);
        cobble_copy(to->traits, from->traits, slots * sizeof *to->traits);
    }
    cobble_copy(to->motions, from->motions, slots * sizeof *to->motions);
    cobble_copy(to->positions, from->positions, slots * sizeof *to->positions);
    to->slots = from->slots;
    to->first_free = from->first_free;
    to->masked = from->masked;
    to->layered = from->layered;
    to->births = from->births;
    to->revision = from->revision;
}

/* The four arrays are one block, so that growing them cannot half succeed. */
bool cobble_bodies_reserve(cobble_world *world, cobble_bodies *bodies, uint32_t slots) {
    if (slots <= bodies->capacity)
        return true;
    cobble_bodies grown = {.capacity = slots + bodies->capacity / 2 + 16};
    grown.extras = cobble_allocate(world, body_block_bytes(grown.capacity));
    if (!grown.extras)
        return false;
    grown.traits = (cobble_body_traits *)(grown.extras + grown.capacity);
    grown.motions = (cobble_body_motion *)(grown.traits + grown.capacity);
    grown.positions = (cobble_point *)(grown.motions + grown.capacity);
    cobble_bodies_copy(&grown, bodies);
    cobble_release(world, bodies->extras, body_block_bytes(bodies->capacity));
    *bodies = grown;
    return true;
}

void cobble_bodies_release_masks(cobble_world *world, const cobble_bodies *bodies) {
    for (uint32_t slot = 0; bodies->masked && slot < bodies->slots; slot++)
        cobble_shape_release(world, bodies->extras[slot].mask);
}

void cobble_bodies_destroy(cobble_world *world, cobble_bodies *bodies) {
    cobble_bodies_release_masks(world, bodies);
    cobble_release(world, bodies->extras, body_block_bytes(bodies->capacity));
}

static void revise_bodies(cobble_world *world) {
    world->bodies.revision = ++world->revisions;
}

static void replace_mask(cobble_world *world, uint32_t slot, cobble_shape *mask) {
    cobble_shape **held = &world->bodies.extras[slot].mask;
    world->bodies.masked += (uint32_t)(mask != NULL) - (uint32_t)(*held != NULL);
    cobble_shape_release(world, *held);
    *held = mask;
    revise_bodies(world);
}

static uint8_t flags_of(const cobble_world *world, const cobble_body_traits *traits) {
    bool may_glide =
        traits->size[0] && traits->climb <= traits->size[1] && world->planes.allows_glides;
    bool is_small = true, fits_patch = true;
    for (int axis = 0; axis < 2; axis++) {
        const cobble_map_axis *map = &world->planes.axes[axis];
        int32_t patch = axis ? COBBLE_PATCH_ROWS : COBBLE_PATCH_COLUMNS;
        may_glide &=
            abs(map->origin - traits->offset[axis]) + map->extent < COBBLE_MAX_COORDINATE / 2;
        is_small &= traits->size[axis] <= map->side + 1;
        fits_patch &= traits->size[axis] + COBBLE_LONGEST_DRIFT <= (patch - 1) * map->side;
    }
    bool has_detours = traits->climb || traits->snap || traits->nudge;
    bool follows_ground = !(traits->flags & COBBLE_TOP_DOWN) && (traits->climb || traits->snap);
    bool may_drift = may_glide && fits_patch;
    return (uint8_t)((traits->flags & COBBLE_TOP_DOWN) | has_detours * COBBLE_HAS_DETOURS |
                     follows_ground * COBBLE_FOLLOWS_GROUND |
                     (!has_detours && traits->layer == COBBLE_UNLAYERED) * COBBLE_LOOSE |
                     may_glide * COBBLE_MAY_GLIDE | is_small * COBBLE_SMALL |
                     may_drift * COBBLE_MAY_DRIFT |
                     (may_drift && !follows_ground) * COBBLE_DRIFTS_FIRST);
}

static void enter_traits(cobble_world *world, uint32_t slot, const cobble_body_traits *traits) {
    world->bodies.traits[slot] = *traits;
    world->bodies.traits[slot].flags = flags_of(world, traits);
    world->bodies.layered += traits->layer != COBBLE_UNLAYERED;
    cobble_index_insert(world, slot);
    revise_bodies(world);
}

static void withdraw_traits(cobble_world *world, uint32_t slot) {
    cobble_index_remove(world, slot);
    world->bodies.layered -= world->bodies.traits[slot].layer != COBBLE_UNLAYERED;
}

static bool replace_traits(cobble_world *world, uint32_t slot, const cobble_body_traits *traits) {
    if (!cobble_index_reserve(world, slot, traits))
        return false;
    withdraw_traits(world, slot);
    enter_traits(world, slot, traits);
    return true;
}

static cobble_status read_settings(cobble_world *world, const cobble_body_settings *settings,
                                   cobble_body_traits *traits) {
    COBBLE_TRY(cobble_check_type(world, settings->type));
    COBBLE_TRY(cobble_check_one_layer(world, settings->layer));
    COBBLE_TRY(cobble_check_layers(world, settings->blocked_by, "blocked_by"));
    COBBLE_TRY(cobble_check_side(world, settings->one_way, "one_way"));
    COBBLE_TRY(cobble_check_range(world, "climb", settings->climb, 0, COBBLE_MAX_DETOUR));
    COBBLE_TRY(cobble_check_range(world, "snap", settings->snap, 0, COBBLE_MAX_DETOUR));
    COBBLE_TRY(cobble_check_range(world, "nudge", settings->nudge, 0, COBBLE_MAX_DETOUR));
    traits->blocked_by = (uint32_t)(settings->blocked_by ? settings->blocked_by : COBBLE_SOLID);
    traits->climb = (uint8_t)settings->climb;
    traits->snap = (uint8_t)settings->snap;
    traits->nudge = (uint8_t)settings->nudge;
    traits->flags = settings->top_down ? COBBLE_TOP_DOWN : 0;
    traits->layer = (uint8_t)cobble_lowest_bit(settings->layer | COBBLE_NO_LAYER);
    traits->one_way = (uint8_t)settings->one_way;
    traits->type = settings->type;
    return COBBLE_OK;
}

cobble_status cobble_check_collider(cobble_world *world, cobble_box collider) {
    const int32_t edge = COBBLE_MAX_COORDINATE;
    COBBLE_TRY(cobble_check_range(world, "offset x", collider.x, -edge, edge));
    COBBLE_TRY(cobble_check_range(world, "offset y", collider.y, -edge, edge));
    COBBLE_TRY(cobble_check_size(world, collider.width, collider.height, 0, edge));
    if (!collider.width != !collider.height)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                           "a collider needs both a width and a height, not %d by %d",
                           collider.width, collider.height);
    return COBBLE_OK;
}

static void write_collider(cobble_body_traits *traits, cobble_box collider) {
    traits->offset[0] = collider.x;
    traits->offset[1] = collider.y;
    traits->size[0] = collider.width;
    traits->size[1] = collider.height;
}

static cobble_status make_body_mask(cobble_world *world, const cobble_body_traits *traits,
                                    const uint8_t *pixels, cobble_shape **mask) {
    *mask = NULL;
    if (!pixels)
        return COBBLE_OK;
    if (!traits->size[0])
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "a mask needs a width and a height");
    *mask = cobble_shape_create(world, traits->size[0], traits->size[1], pixels);
    return *mask ? COBBLE_OK : cobble_out_of_memory(world);
}

cobble_status cobble_body_add(cobble_world *world, const cobble_body_def *def, cobble_body *body) {
    cobble_bodies *bodies = &world->bodies;
    COBBLE_TRY(cobble_check_idle(world));
    COBBLE_TRY(cobble_check_given(world, def, "def"));
    cobble_box collider = {def->offset.x, def->offset.y, def->width, def->height};
    cobble_body_traits traits = {0};
    COBBLE_TRY(cobble_check_point(world, def->x, def->y));
    COBBLE_TRY(cobble_check_collider(world, collider));
    COBBLE_TRY(read_settings(world, &def->settings, &traits));
    write_collider(&traits, collider);

    bool reuses = bodies->first_free != COBBLE_NO_SLOT;
    uint32_t slot = reuses ? bodies->first_free : bodies->slots;
    if (slot == COBBLE_MAX_BODIES)
        return cobble_fail(world, COBBLE_LIMIT, "the world is at its limit of %d bodies",
                           COBBLE_MAX_BODIES);
    cobble_shape *mask;
    COBBLE_TRY(make_body_mask(world, &traits, def->mask, &mask));
    if (!cobble_bodies_reserve(world, bodies, slot + 1) ||
        !cobble_index_reserve(world, slot, &traits) ||
        (world->sensing && !cobble_sensing_body_adding(world, slot))) {
        cobble_shape_release(world, mask);
        return cobble_out_of_memory(world);
    }

    traits.generation = reuses ? bodies->traits[slot].generation + 1 : 1;
    if (reuses)
        bodies->first_free = (uint32_t)bodies->extras[slot].birth;
    else
        bodies->slots++;
    bodies->positions[slot] = (cobble_point){def->x, def->y};
    bodies->motions[slot] = (cobble_body_motion){0};
    bodies->extras[slot] = (cobble_body_extras){bodies->births++, NULL, def->settings.user_data};
    replace_mask(world, slot, mask);
    enter_traits(world, slot, &traits);
    if (world->sensing)
        cobble_sensing_body_added(world, slot);
    if (body)
        *body = cobble_slot_handle(bodies, slot);
    return COBBLE_OK;
}

cobble_status cobble_body_remove(cobble_world *world, cobble_body body) {
    cobble_bodies *bodies = &world->bodies;
    COBBLE_TRY(cobble_check_change(world, body));
    if (world->sensing)
        cobble_sensing_body_removing(world, body.index);
    withdraw_traits(world, body.index);
    replace_mask(world, body.index, NULL);
    bodies->traits[body.index].flags = 0;
    /* A slot that has used up its generations retires, so that no old handle comes true again. */
    if (++bodies->traits[body.index].generation) {
        bodies->extras[body.index].birth = bodies->first_free;
        bodies->first_free = body.index;
    }
    return COBBLE_OK;
}

bool cobble_body_alive(const cobble_world *world, cobble_body body) {
    return cobble_bodies_hold(&world->bodies, body);
}

cobble_status cobble_body_get(cobble_world *world, cobble_body body, cobble_body_state *state) {
    COBBLE_TRY(cobble_check_body(world, body));
    COBBLE_TRY(cobble_check_given(world, state, "state"));
    const cobble_body_traits *traits = &world->bodies.traits[body.index];
    const cobble_body_motion *motion = &world->bodies.motions[body.index];
    const cobble_body_extras *extras = &world->bodies.extras[body.index];
    /* Only COBBLE_ALL_LAYERS can have set the bits of layers that are not defined. */
    cobble_layers blocked_by =
        traits->blocked_by == UINT32_MAX ? COBBLE_ALL_LAYERS : traits->blocked_by;
    *state = (cobble_body_state){
        .x = world->bodies.positions[body.index].x,
        .y = world->bodies.positions[body.index].y,
        .width = traits->size[0],
        .height = traits->size[1],
        .offset = {traits->offset[0], traits->offset[1]},
        .remainder = {(double)motion->remainder[0] / COBBLE_SUBPIXELS,
                      (double)motion->remainder[1] / COBBLE_SUBPIXELS},
        .motion = {motion->last[0], motion->last[1]},
        .has_mask = extras->mask != NULL,
        .settings = {.type = traits->type,
                     .layer = (cobble_layers)1 << traits->layer,
                     .blocked_by = blocked_by ? blocked_by : COBBLE_NO_LAYER,
                     .one_way = traits->one_way,
                     .climb = traits->climb,
                     .snap = traits->snap,
                     .nudge = traits->nudge,
                     .top_down = traits->flags & COBBLE_TOP_DOWN,
                     .user_data = extras->user_data},
    };
    return COBBLE_OK;
}

cobble_status cobble_body_get_position(cobble_world *world, cobble_body body,
                                       cobble_point *position) {
    COBBLE_TRY(cobble_check_body(world, body));
    COBBLE_TRY(cobble_check_given(world, position, "position"));
    *position = world->bodies.positions[body.index];
    return COBBLE_OK;
}

void cobble_slot_place(cobble_world *world, uint32_t slot, cobble_point position) {

    world->bodies.positions[slot] = position;
    world->bodies.motions[slot] = (cobble_body_motion){0};
    cobble_index_follow(world, slot);
    if (world->sensing)
        cobble_sensing_body_placed(world, slot);
}

static int32_t round_down(double value) {
    return (int32_t)value - (value < (int32_t)value);
}

cobble_status cobble_body_set_position(cobble_world *world, cobble_body body, double x, double y) {
    COBBLE_TRY(cobble_check_change(world, body));
    COBBLE_TRY(cobble_check_point(world, x, y));
    cobble_slot_place(world, body.index, (cobble_point){round_down(x), round_down(y)});
    return COBBLE_OK;
}

cobble_status cobble_body_configure(cobble_world *world, cobble_body body,
                                    const cobble_body_settings *settings) {
    COBBLE_TRY(cobble_check_change(world, body));
    COBBLE_TRY(cobble_check_given(world, settings, "settings"));
    cobble_body_traits traits = world->bodies.traits[body.index];
    cobble_type old_type = traits.type;
    COBBLE_TRY(read_settings(world, settings, &traits));
    if (!replace_traits(world, body.index, &traits))
        return cobble_out_of_memory(world);
    world->bodies.extras[body.index].user_data = settings->user_data;
    if (world->sensing && traits.type != old_type)
        cobble_sensing_body_retyped(world, body.index, old_type);
    return COBBLE_OK;
}

bool cobble_slot_resize(cobble_world *world, uint32_t slot, cobble_box collider) {
    cobble_body_traits traits = world->bodies.traits[slot];
    bool keeps_size = traits.size[0] == collider.width && traits.size[1] == collider.height;
    write_collider(&traits, collider);
    if (!replace_traits(world, slot, &traits))
        return false;
    if (!keeps_size)
        replace_mask(world, slot, NULL);
    return true;
}

cobble_status cobble_body_set_mask(cobble_world *world, cobble_body body, const uint8_t *mask) {
    COBBLE_TRY(cobble_check_change(world, body));
    cobble_shape *shape;
    COBBLE_TRY(make_body_mask(world, &world->bodies.traits[body.index], mask, &shape));
    replace_mask(world, body.index, shape);
    return COBBLE_OK;
}

cobble_status cobble_body_get_mask(cobble_world *world, cobble_body body, uint8_t *mask) {
    COBBLE_TRY(cobble_check_body(world, body));
    COBBLE_TRY(cobble_check_given(world, mask, "mask"));
    const int32_t *size = world->bodies.traits[body.index].size;
    cobble_shape_unpack(world->bodies.extras[body.index].mask, size[0], size[1], mask);
    return COBBLE_OK;
}

static int32_t remainder_of(double fraction) {
    return cobble_clamp((int32_t)cobble_subpixels(fraction), 1 - COBBLE_SUBPIXELS,
                        COBBLE_SUBPIXELS - 1);
}

cobble_status cobble_body_set_remainder(cobble_world *world, cobble_body body, double x, double y) {
    COBBLE_TRY(cobble_check_change(world, body));
    if (!(fabs(x) < 1 && fabs(y) < 1))
        return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                           "a remainder is above -1 and below 1, not %g, %g", x, y);
    world->bodies.motions[body.index].remainder[0] = remainder_of(x);
    world->bodies.motions[body.index].remainder[1] = remainder_of(y);
    return COBBLE_OK;
}
