#include "herd.h"

#include <stdlib.h>
#include <string.h>

bench_herd bench_herd_make(cobble_world *world, const bench_crowd *crowd,
                           const cobble_body_settings *settings) {
    bench_herd herd = {world, crowd->count, bench_crowd_add(crowd, world, settings),
                       bench_alloc(crowd->count, sizeof *herd.velocities),
                       bench_alloc(crowd->count, sizeof *herd.results)};
    memcpy(herd.velocities, crowd->velocities, crowd->count * sizeof *herd.velocities);
    return herd;
}

void bench_herd_free(bench_herd *herd) {
    cobble_world_destroy(herd->world);
    free(herd->bodies);
    free(herd->velocities);
    free(herd->results);
}

void bench_herd_move(void *herd) {
    const bench_herd self = *(bench_herd *)herd;
    for (size_t i = 0; i < self.count; i++) {
        cobble_vector *velocity = &self.velocities[i];
        cobble_move move;
        cobble_status status =
            cobble_body_move(self.world, self.bodies[i], velocity->x, velocity->y, &move);
        if (status != COBBLE_OK)
            bench_check(self.world, status);
        bench_bounce(velocity, move);
    }
}

void bench_herd_move_many(void *herd) {
    const bench_herd self = *(bench_herd *)herd;
    bench_check(self.world, cobble_body_move_many(self.world, self.bodies, self.velocities,
                                                  self.count, self.results));
    for (size_t i = 0; i < self.count; i++)
        bench_bounce(&self.velocities[i], self.results[i]);
}
