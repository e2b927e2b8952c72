/** Saving a world's state and returning to it, for rollback and replays. */
#ifndef COBBLE_SNAPSHOT_H
#define COBBLE_SNAPSHOT_H

#include "cobble/base.h"

/** Belongs to one world, and shares the unchanged parts of the map with it. */
typedef struct cobble_snapshot cobble_snapshot;

/**
 * Captures all that the world's future depends on. If *snapshot is NULL it makes a new one;
 * otherwise it overwrites that one, and allocates only if the world has grown.
 */
COBBLE_API cobble_status cobble_world_snapshot(cobble_world *world, cobble_snapshot **snapshot);

/**
 * Returns to a snapshot, any number of times and in any order. Handles return too: those removed
 * since are alive again, and those made since are stale until the same calls make them again.
 * Tile kinds, layers and types stay defined.
 */
COBBLE_API cobble_status cobble_world_restore(cobble_world *world, const cobble_snapshot *snapshot);

/** NULL is allowed. Destroying a world frees its snapshots, so do not call this afterwards. */
COBBLE_API void cobble_snapshot_destroy(cobble_snapshot *snapshot);

/** Equal for equal states, on every platform. It does not read the whole map. */
COBBLE_API uint64_t cobble_world_hash(const cobble_world *world);

#endif
