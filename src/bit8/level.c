/* A BIT8 project as a Cobble level. */
#include "bit8.h"
#include "collision.h"

#include <stdio.h>
#include <stdlib.h>

/* Its box is the collider, or else the sprite's. With neither it is a point. */
static cobble_object describe(const bit8_node *node, cobble_property *enabled) {
    *enabled = (cobble_property){"enabled", COBBLE_PROPERTY_BOOL, "", node->enabled};
    bit8_collider box = bit8_node_box(node, node->sprite != NULL);
    const char *plain_type = node->is_camera ? "Camera" : "Node";
    return (cobble_object){.id = node->id,
                           .name = node->name,
                           .type = node->script ? node->script_name : plain_type,
                           .layer = "nodes",
                           .shape = box.enabled ? COBBLE_OBJECT_RECTANGLE : COBBLE_OBJECT_POINT,
                           .x = (double)node->x + (double)box.offset_x,
                           .y = (double)node->y + (double)box.offset_y,
                           .width = (double)box.width,
                           .height = (double)box.height,
                           .properties = {enabled, 1}};
}

static bool create_level(const bit8_project *project, bool walled, cobble_level **level,
                         cobble_error *error) {
    cobble_object *objects = calloc(project->node_count + 1, sizeof *objects);
    cobble_property *properties = calloc(project->node_count + 1, sizeof *properties);
    (void)snprintf(error->message, sizeof error->message, "out of memory");
    cobble_level contents = {
        .world = objects && properties ? bit8_world_create(project, walled, error) : NULL,
        .bounds = {0, 0, project->columns * BIT8_TILE_SIDE, project->rows * BIT8_TILE_SIDE},
        .objects = objects,
        .object_count = project->node_count};
    for (size_t i = 0; contents.world && i < project->node_count; i++)
        objects[i] = describe(&project->nodes[i], &properties[i]);
    bool created = contents.world && cobble_level_create(&contents, level, error) == COBBLE_OK;
    if (!created)
        cobble_world_destroy(contents.world);
    free(objects);
    free(properties);
    return created;
}

static bool has_solid_cell(const bit8_project *project) {
    for (int32_t i = 0; i < project->columns * project->rows; i++) {
        if (project->cells[i] && project->cells[i]->solid)
            return true;
    }
    return false;
}

bool bit8_level_load(const char *folder, bool walled, bit8_watcher watcher, cobble_level **level,
                     cobble_error *error) {
    bit8_project project;
    if (!bit8_project_load(folder, watcher, &project, error))
        return false;
    (void)snprintf(error->message, sizeof error->message, "%s: %s", folder,
                   project.cells ? "nothing in world.b8map blocks; list a sheet's solid cells in "
                                   "bit8.assets.toml, as in solid = [1, 2]"
                                 : "the project has no world.b8map");
    bool created =
        project.cells && has_solid_cell(&project) && create_level(&project, walled, level, error);
    bit8_project_free(&project);
    return created;
}
