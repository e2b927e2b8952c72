#include "world.h"

#include "lanes.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

const char *cobble_version(void) {
    return COBBLE_VERSION;
}

cobble_status cobble_fail(cobble_world *world, cobble_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(world->error.message, sizeof world->error.message, format, arguments);
    va_end(arguments);
    return status;
}

cobble_status cobble_name_entry(cobble_world *world, size_t entry, cobble_status status) {
    if (status == COBBLE_OK)
        return status;
    cobble_error cause = world->error;
    return cobble_fail(world, status, "entry %lu of the batch, counting from 1: %s",
                       (unsigned long)entry + 1, cause.message);
}

static cobble_status describe_range(cobble_error *error, const char *what, double value,
                                    int32_t low, int32_t high) {
    if (isnan(value)) {
        (void)snprintf(error->message, sizeof error->message, "%s is NaN", what);
        return COBBLE_BAD_ARGUMENT;
    }
    (void)snprintf(error->message, sizeof error->message, "%s is %.15g, but the limit is %d to %d",
                   what, value, (int)low, (int)high);
    /* A negative size is a mistake, not something too large for us. */
    return value < low && low >= 0 ? COBBLE_BAD_ARGUMENT : COBBLE_LIMIT;
}

cobble_status cobble_fail_range(cobble_world *world, const char *what, double value, int32_t low,
                                int32_t high) {
    return describe_range(&world->error, what, value, low, high);
}

cobble_status cobble_check_side(cobble_world *world, cobble_side side, const char *what) {
    if ((unsigned)side > COBBLE_BOTTOM)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "%s is %d, which is not a side", what,
                           (int)side);
    return COBBLE_OK;
}

static cobble_status describe_failure(cobble_error *error, cobble_status status, const char *why) {
    (void)snprintf(error->message, sizeof error->message, "%s", why);
    return status;
}

static cobble_status check_world_def(const cobble_world_def *def, cobble_error *error) {
    const int32_t edge = COBBLE_MAX_COORDINATE;
    const struct {
        const char *what;
        double value;
        int32_t low, high;
    } ranges[] = {
        {"tile_width", def->tile_width, 1, COBBLE_MAX_TILE_SIDE},
        {"tile_height", def->tile_height, 1, COBBLE_MAX_TILE_SIDE},
        {"columns", def->columns, 0, COBBLE_MAX_CELLS},
        {"rows", def->rows, 0, COBBLE_MAX_CELLS},
        {"the number of cells", (double)def->columns * def->rows, 0, COBBLE_MAX_CELLS},
        {"origin x", def->origin.x, -edge, edge},
        {"origin y", def->origin.y, -edge, edge},
        {"the map's right edge", def->origin.x + (double)def->columns * def->tile_width, -edge,
         edge},
        {"the map's bottom edge", def->origin.y + (double)def->rows * def->tile_height, -edge,
         edge},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (ranges[i].value < ranges[i].low || ranges[i].value > ranges[i].high)
            return describe_range(error, ranges[i].what, ranges[i].value, ranges[i].low,
                                  ranges[i].high);
    if (!cobble_instruction_set_available(def->instruction_set))
        return describe_failure(error, COBBLE_BAD_ARGUMENT,
                                "this processor or build lacks that instruction_set");
    return COBBLE_OK;
}

cobble_status cobble_world_create(const cobble_world_def *def, cobble_world **world,
                                  cobble_error *error) {
    cobble_error unread;
    if (!error)
        error = &unread;
    if (!def || !world)
        return describe_failure(error, COBBLE_BAD_ARGUMENT, "def or world is NULL");
    *world = NULL;
    COBBLE_TRY(check_world_def(def, error));

    cobble_allocator allocator = cobble_allocator_or_default(def->allocator);
    cobble_world *made = allocator.resize(allocator.context, NULL, 0, sizeof *made);
    if (!made)
        return describe_failure(error, COBBLE_NO_MEMORY, "out of memory");
    memset(made, 0, sizeof *made);
    made->def = *def;
    made->def.allocator = allocator;
    if (def->instruction_set == COBBLE_FASTEST)
        made->def.instruction_set = cobble_fastest_instruction_set();
    made->bodies.first_free = COBBLE_NO_SLOT;
    made->index.bodies = &made->bodies;
    cobble_planes_measure(&made->planes, def);
    cobble_choose_move(made);
    if (cobble_layer_define(made, "solid", NULL) != COBBLE_OK || !cobble_tiles_create(made)) {
        cobble_world_destroy(made);
        return describe_failure(error, COBBLE_NO_MEMORY, "out of memory");
    }
    *world = made;
    return COBBLE_OK;
}

static void release_findings(cobble_world *world, cobble_findings *findings) {
    COBBLE_RELEASE(world, findings->order);
    COBBLE_RELEASE(world, findings->found);
    COBBLE_RELEASE(world, findings->sorted);
}

void cobble_world_destroy(cobble_world *world) {
    if (!world)
        return;
    while (world->snapshots)
        cobble_snapshot_destroy(world->snapshots);
    if (world->sensing)
        cobble_sensing_destroy(world);
    cobble_pushing_destroy(world);
    cobble_index_destroy(world);
    cobble_bodies_destroy(world, &world->bodies);
    cobble_tiles_destroy(world);
    cobble_names_destroy(world);
    release_findings(world, &world->queried);
    release_findings(world, &world->passed);
    COBBLE_RELEASE(world, world->passed_times);
    COBBLE_RELEASE(world, world->listed);
    cobble_release(world, world, sizeof *world);
}

const cobble_world_def *cobble_world_get_def(const cobble_world *world) {
    return &world->def;
}

const char *cobble_world_error(const cobble_world *world) {
    return world->error.message;
}
