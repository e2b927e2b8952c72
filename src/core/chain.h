/*
 * One pixel of a push, called a round: the chain of bodies that give way, and then their riders.
 * Chains can be as long as there are bodies, so the recursion lives in an array.
 */
#ifndef COBBLE_CORE_CHAIN_H
#define COBBLE_CORE_CHAIN_H

#include "walk.h"

/* What one call has done to a body. Each part counts only while its stamp is current. */
typedef struct cobble_push_mark {
    uint64_t call, round, chain;
    cobble_point call_start, round_start;
    bool is_crushed;    /* in this call */
    bool is_active;     /* in this round: it is pushing, so it cannot be pushed */
    uint8_t stuck_ways; /* in this chain */
} cobble_push_mark;

typedef struct cobble_push_step {
    uint32_t slot;
    cobble_way way;
    int32_t goal; /* for a ride: how far that way the carrier has come in this round */
} cobble_push_step;

typedef COBBLE_ARRAY(uint32_t) cobble_slot_array;

typedef struct cobble_pushing {
    cobble_world *world;
    uint64_t call, round, chain;
    bool out_of_memory;
    bool is_uniform; /* so far, each body in this round took the mover's own step, or just stayed */
    int64_t amounts[2];
    COBBLE_ARRAY(cobble_push_mark) marks; /* by slot */
    cobble_slot_array touched;            /* in this call */
    cobble_slot_array crushed;            /* in this round */
    COBBLE_ARRAY(cobble_push_step) steps, rides;
    cobble_keyed_array waiting_rides; /* the next one is last */
    cobble_keyed_array neighbours;    /* each task's riders, then those in its way */
    COBBLE_ARRAY(struct cobble_push_task) tasks;
} cobble_pushing;

typedef enum cobble_push_role {
    COBBLE_PUSHER,
    COBBLE_SHOVER,
    COBBLE_PUSHED,
    COBBLE_CARRIED
} cobble_push_role;

/* False if the mover stays. It leaves the round's steps and crushed bodies in the arrays. */
bool cobble_push_round(cobble_pushing *pushing, uint32_t slot, cobble_way way,
                       cobble_push_role role);
void cobble_undo_steps(cobble_pushing *pushing, size_t kept);

cobble_push_mark *cobble_push_mark_of(cobble_pushing *pushing, uint32_t slot);
/* Changes the position alone: the call records the motion when it ends. */
void cobble_push_shift(cobble_world *world, uint32_t slot, cobble_way way, int32_t steps);

#endif
