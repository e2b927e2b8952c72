/**
 * A world and its naive copy. Each call is made on both, and if they disagree, or break a promise
 * that holds in every world, it draws the place and aborts.
 */
#ifndef COBBLE_TEST_TWIN_H
#define COBBLE_TEST_TWIN_H

#include "heap.h"
#include "naive.h"

typedef struct twin {
    cobble_world *world;
    naive_world naive;
    heap heap;
    naive_hits hits;
    /* For the report of a failure. */
    uint64_t seed;
    int turn;
    char call[256];
    naive_body before[NAIVE_BODIES];
    int before_count;
    cobble_point focus;
} twin;

/** The definition's allocator is replaced by the twin's heap, which refuses that request, or none.
 */
twin *twin_create(cobble_world_def def, size_t refuse);

/** Fails if the world leaves memory behind. */
void twin_destroy(twin *self);

/** Names the call that is about to be made, and where. */
void twin_begin(twin *self, cobble_point focus, const char *format, ...);
_Noreturn void twin_fail(const twin *self, const char *format, ...);

#define TWIN_EXPECT(self, condition)                                                               \
    ((condition) ? (void)0 : twin_fail(self, "%s:%d: %s", __FILE__, __LINE__, #condition))

/** Makes a call that must succeed. If memory is refused, nothing may change, and it tries again. */
#define TWIN_CALL(self, call)                                                                      \
    for (uint64_t hash_ = twin_hash_if_refusing(self); twin_must_retry(self, call, hash_);)        \
    (void)0
uint64_t twin_hash_if_refusing(const twin *self);
bool twin_must_retry(twin *self, cobble_status status, uint64_t hash);

naive_body *twin_body(twin *self, cobble_body body);
void twin_compare_body(twin *self, const naive_body *body);
void twin_compare_bodies(twin *self);
void twin_compare_cells(twin *self);
void twin_compare_hit(twin *self, cobble_hit ours, naive_hit naive);
void twin_compare_list(twin *self, cobble_body_list ours, const naive_bodies *naive);

/* Building: twin.c. */

void twin_define(twin *self, int32_t id, const cobble_tile_def *def);
void twin_put(twin *self, int32_t column, int32_t row, int32_t id, bool add);
cobble_body twin_add(twin *self, cobble_body_def def);
void twin_remove(twin *self, cobble_body body);
void twin_place(twin *self, cobble_body body, double x, double y);
void twin_configure(twin *self, cobble_body body, cobble_body_settings settings);
void twin_set_mask(twin *self, cobble_body body, uint32_t seed);
void twin_set_remainder(twin *self, cobble_body body, cobble_point remainder);

/* Moving and asking: twin_calls.c. */

cobble_move twin_move(twin *self, cobble_body body, double dx, double dy);
cobble_move twin_move_straight(twin *self, cobble_body body, double dx, double dy);
cobble_move_report twin_move_with(twin *self, cobble_body body, cobble_vector amount,
                                  const cobble_move_options *options);
void twin_move_many(twin *self, const cobble_body *bodies, const cobble_vector *amounts,
                    size_t count);
cobble_body_list twin_push(twin *self, cobble_body body, double dx, double dy);
cobble_move twin_shove(twin *self, cobble_body body, double dx, double dy);
bool twin_drop(twin *self, cobble_body body);
bool twin_set_collider(twin *self, cobble_body body, cobble_box collider);
bool twin_unstick(twin *self, cobble_body body, int32_t max_distance);
bool twin_collide(twin *self, cobble_body body, cobble_vector offset, cobble_layers layers);
bool twin_on_floor(twin *self, cobble_body body);
cobble_contact twin_contact(twin *self, cobble_body body, cobble_side side);
cobble_hit twin_raycast(twin *self, cobble_ray ray, cobble_cast_options options);
void twin_raycast_many(twin *self, const cobble_ray *rays, size_t count,
                       cobble_cast_options options);
void twin_boxcast(twin *self, cobble_box box, cobble_point to, cobble_cast_options options);
void twin_query(twin *self, const cobble_area *area, const cobble_query_options *options);
void twin_nearest(twin *self, cobble_point point, double radius,
                  const cobble_query_options *options);

#endif
