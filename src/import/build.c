/* From the neutral description to a level. */
#include "figure.h"
#include "grid.h"

#include "cobble/tile.h"

#include <string.h>

/* An item's masks, for one position of its cell against the world's cells. */
typedef struct imprint {
    cobble_box cells; /* From the cell that holds its corner. */
    const uint32_t *masks;
    uint32_t material;
} imprint;

typedef struct builder {
    job *job;
    const map *map;
    cobble_world_def def;
    stamper stamper;
    grid grid;
    job_table positions; /* Numbers the imprints. */
    JOB_ARRAY(imprint) imprints;
} builder;

static const extent EVERYWHERE = {-INFINITY, -INFINITY, INFINITY, INFINITY};

static void print(builder *builder, const imprint *imprint, int64_t column, int64_t row,
                  int64_t length) {
    cobble_box cells = imprint->cells;
    const uint32_t *mask = imprint->masks;
    if (!cobble_job_spend(builder->job, (uint64_t)cells.width * (uint64_t)cells.height))
        return;
    for (int32_t y = 0; y < cells.height; y++)
        for (int32_t x = 0; x < cells.width; x++)
            cobble_grid_add(&builder->grid, column + cells.x + x, row + cells.y + y, length,
                            imprint->material, *mask++);
}

/* NULL on failure. */
static const imprint *imprint_of(builder *builder, const map_layer *layer, const map_item *item,
                                 cobble_vector corner) {
    job *job = builder->job;
    stamper *stamper = &builder->stamper;
    const double key[] = {(double)(layer - builder->map->layers.items),
                          (double)(item - layer->items.items), corner.x, corner.y};
    uint32_t number = cobble_job_number(job, &builder->positions, key, sizeof key);
    if (number > builder->imprints.count) {
        figure figure = cobble_tile_figure(layer, item, corner);
        cobble_figure_stamp(stamper, &figure, EVERYWHERE);
        uint32_t *masks = cobble_job_allocate(job, stamper->stamp.count, sizeof *masks);
        if (masks && stamper->stamp.count)
            memcpy(masks, stamper->stamp.items, stamper->stamp.count * sizeof *masks);
        imprint made = {stamper->cells, masks, cobble_grid_material(&builder->grid, item)};
        (void)JOB_APPEND(job, builder->imprints, made);
    }
    return job->status ? NULL : &builder->imprints.items[number - 1];
}

/* Splits a distance from the world's origin into whole cells and the pixels left over. */
static int64_t split(double distance, int32_t cell_size, double *rest) {
    double cells = floor(distance / cell_size);
    *rest = distance - cells * cell_size;
    return (int64_t)cells;
}

/* The usual case: the layer's cells are the world's size, so that a whole run is one imprint. */
static void place_runs(builder *builder, const map_layer *layer) {
    const cobble_world_def *def = &builder->def;
    cobble_vector corner;
    int64_t column = split(layer->offset.x - def->origin.x, def->tile_width, &corner.x);
    int64_t row = split(layer->offset.y - def->origin.y, def->tile_height, &corner.y);
    imprint *imprints = cobble_job_allocate(builder->job, layer->items.count, sizeof *imprints);
    for (size_t i = 0; imprints && i < layer->items.count; i++) {
        const map_item *item = &layer->items.items[i];
        const imprint *made = item->fate.layer ? imprint_of(builder, layer, item, corner) : NULL;
        if (made)
            imprints[i] = *made;
    }
    for (size_t i = 0; imprints && i < layer->runs.count && !builder->job->status; i++) {
        map_run run = layer->runs.items[i];
        if (imprints[run.item].masks)
            print(builder, &imprints[run.item], column + run.column, row + run.row, run.length);
    }
}

static void place_cells(builder *builder, const map_layer *layer) {
    const cobble_world_def *def = &builder->def;
    for (size_t i = 0; i < layer->runs.count; i++) {
        map_run run = layer->runs.items[i];
        const map_item *item = &layer->items.items[run.item];
        for (int32_t k = 0; item->fate.layer && k < run.length; k++) {
            cobble_vector corner;
            int64_t column = split(layer->offset.x - def->origin.x +
                                       (double)(run.column + k) * layer->cell_width,
                                   def->tile_width, &corner.x);
            int64_t row =
                split(layer->offset.y - def->origin.y + (double)run.row * layer->cell_height,
                      def->tile_height, &corner.y);
            const imprint *imprint = imprint_of(builder, layer, item, corner);
            if (!imprint)
                return;
            print(builder, imprint, column, row, 1);
        }
    }
}

static void place_objects(builder *builder, const map_layer *layer) {
    const cobble_world_def *def = &builder->def;
    const extent world = {0, 0, (double)def->columns * def->tile_width,
                          (double)def->rows * def->tile_height};
    for (size_t i = 0; i < layer->items.count && !builder->job->status; i++) {
        const map_item *item = &layer->items.items[i];
        if (!item->fate.layer)
            continue;
        figure figure = cobble_object_figure(&builder->map->objects.items[layer->first_object + i],
                                             item, def->origin);
        if (cobble_figure_stamp(&builder->stamper, &figure, world))
            print(builder,
                  &(imprint){builder->stamper.cells, builder->stamper.stamp.items,
                             cobble_grid_material(&builder->grid, item)},
                  0, 0, 1);
    }
}

/* The map, and any objects that block outside it, such as walls around the edge. */
static extent pixels_to_cover(job *job, const map *map) {
    cobble_box bounds = map->summary.bounds;
    extent all = EXTENT_EMPTY;
    extent_add_box(&all, bounds.x, bounds.y, bounds.width, bounds.height);
    for (size_t i = 0; i < map->layers.count && !map->options.walled; i++) {
        const map_layer *layer = &map->layers.items[i];
        for (size_t k = 0; layer->summary.kind == COBBLE_MAP_OBJECTS && k < layer->items.count;
             k++) {
            if (!layer->items.items[k].fate.layer)
                continue;
            figure figure = cobble_object_figure(&map->objects.items[layer->first_object + k],
                                                 &layer->items.items[k], (cobble_point){0});
            all = extent_join(all, cobble_pixels_within(cobble_figure_extent(job, &figure)));
        }
    }
    return all;
}

static cobble_world *create_world(builder *builder) {
    const map *map = builder->map;
    cobble_box bounds = map->summary.bounds;
    double width = map->summary.tile_width;
    double height = map->summary.tile_height;
    extent all = pixels_to_cover(builder->job, map);
    all.left = bounds.x + floor((all.left - bounds.x) / width) * width;
    all.top = bounds.y + floor((all.top - bounds.y) / height) * height;
    if (!cobble_map_fits(builder->job, map, all))
        return NULL;
    builder->def = (cobble_world_def){.columns = (int32_t)ceil((all.right - all.left) / width),
                                      .rows = (int32_t)ceil((all.bottom - all.top) / height),
                                      .tile_width = map->summary.tile_width,
                                      .tile_height = map->summary.tile_height,
                                      .origin = {(int32_t)all.left, (int32_t)all.top},
                                      .walled = map->options.walled,
                                      .instruction_set = map->options.instruction_set,
                                      .allocator = map->options.allocator};
    cobble_world *world = NULL;
    cobble_error cause;
    cobble_status status = cobble_world_create(&builder->def, &world, &cause);
    if (status)
        cobble_job_stop(builder->job, status, "%s", cause.message);
    return world;
}

static bool is_wall(const cobble_world *world, int32_t column, int32_t row) {
    cobble_tile_ids ids = cobble_tile_get(world, column, row);
    for (size_t i = 0; i < ids.count; i++) {
        cobble_tile_info kind = cobble_tile_describe(world, ids.items[i]);
        if (kind.layer == COBBLE_SOLID && kind.whole && !kind.one_way)
            return true;
    }
    return false;
}

static bool is_all_solid(const cobble_world *world) {
    const cobble_world_def *def = cobble_world_get_def(world);
    for (int32_t row = 0; row < def->rows; row++)
        for (int32_t column = 0; column < def->columns; column++)
            if (!is_wall(world, column, row))
                return false;
    return true;
}

/* Used or not, so that a layer has the same bit in every level of a game. */
static void define_layers(builder *builder) {
    static const char *const usual[] = {"water", "hazard", "ladder"};
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
        cobble_grid_layer(&builder->grid, usual[i]);
    for (size_t i = 0; i < builder->map->targets.count; i++)
        cobble_grid_layer(&builder->grid, builder->map->targets.items[i]);
}

static void fill_world(builder *builder, cobble_world *world) {
    job *job = builder->job;
    const map *map = builder->map;
    if (!cobble_stamper_begin(&builder->stamper, job, builder->def.tile_width,
                              builder->def.tile_height) ||
        !cobble_grid_begin(&builder->grid, &builder->stamper, world))
        return;
    define_layers(builder);
    for (size_t i = 0; i < map->layers.count && !job->status; i++) {
        const map_layer *layer = &map->layers.items[i];
        job->place = (job_place){.path = map->path, .kind = "layer", .name = layer->label.name};
        if (layer->summary.kind == COBBLE_MAP_OBJECTS)
            place_objects(builder, layer);
        else if (layer->cell_width == builder->def.tile_width &&
                 layer->cell_height == builder->def.tile_height)
            place_runs(builder, layer);
        else
            place_cells(builder, layer);
    }
    job->place = (job_place){.path = map->path};
    cobble_grid_finish(&builder->grid);
    if (map->is_guessed && !job->status && builder->grid.tile_data.count == 0)
        cobble_job_fail(
            job, "%s",
            cobble_map_advice(job, map, "what is marked as solid covers none of the map"));
    if (map->is_guessed && !job->status && is_all_solid(world))
        cobble_job_fail(
            job, "%s", cobble_map_advice(job, map, "what is marked as solid covers the whole map"));
}

void cobble_map_make_level(job *job, const map *map, cobble_level **level) {
    builder builder = {.job = job, .map = map};
    cobble_world *world = create_world(&builder);
    if (!world)
        return;
    fill_world(&builder, world);
    cobble_level contents = {.world = world,
                             .bounds = map->summary.bounds,
                             .properties = map->properties,
                             .objects = map->objects.items,
                             .object_count = map->objects.count,
                             .tiles = builder.grid.tile_data.items,
                             .tile_count = builder.grid.tile_data.count};
    cobble_error cause;
    cobble_status status =
        job->status ? job->status : cobble_level_create(&contents, level, &cause);
    if (status) {
        cobble_job_stop(job, status, "%s", job->status ? "" : cause.message);
        cobble_world_destroy(world);
    }
}
