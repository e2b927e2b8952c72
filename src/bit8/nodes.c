/* Reads the [node_state] part of world.b8map. */
#include "files.h"
#include "loader.h"

#include <stdlib.h>
#include <string.h>

static bit8_collider read_collider(bit8_loader *loader, const bit8_value *table) {
    bit8_collider collider = {0};
    if (table->kind == BIT8_ABSENT)
        return collider;
    bit8_allow_keys(loader, table, "enabled, offset_x, offset_y, width, height");
    collider.enabled = bit8_required(loader, table, "enabled", BIT8_BOOLEAN)->integer;
    collider.offset_x = bit8_required(loader, table, "offset_x", BIT8_INTEGER)->integer;
    collider.offset_y = bit8_required(loader, table, "offset_y", BIT8_INTEGER)->integer;
    collider.width = bit8_required_integer(loader, table, "width", 1, INT64_MAX);
    collider.height = bit8_required_integer(loader, table, "height", 1, INT64_MAX);
    return collider;
}

static void read_id(bit8_loader *loader, const bit8_value *id, bit8_node *node) {
    node->id = id->text;
    if (*node->id != 'N' || !bit8_parse_digits(node->id + 1, strlen(node->id) - 1, &node->number) ||
        node->number == 0 || node->number == UINT64_MAX)
        bit8_fail(loader, id->line, "the id \"%s\" must be N and a number from 1", node->id);
}

static void read_script(bit8_loader *loader, const bit8_value *script, bit8_node *node) {
    if (script->kind == BIT8_ABSENT)
        return;
    char path[BIT8_PATH_SIZE];
    /* Crowds share a script, and asking the file system again is slow. */
    const char *known = node->file_order > 0 ? node[-1].script : NULL;
    const char *problem = known && strcmp(known, script->text) == 0
                              ? NULL
                              : bit8_file_find(loader->project->root, script->text, path);
    if (problem)
        bit8_fail(loader, script->line, "the script \"%s\" %s", script->text, problem);
    const char *name = script->text + strlen(script->text);
    while (name > script->text && name[-1] != '/' && name[-1] != '\\')
        name--;
    const char *dot = strrchr(name, '.');
    node->script = script->text;
    node->script_name =
        dot && dot > name ? bit8_copy_text(loader, name, (size_t)(dot - name)) : name;
}

static void read_look(bit8_loader *loader, const bit8_value *table, bit8_node *node) {
    const bit8_value *type = bit8_optional(loader, table, "type", BIT8_STRING);
    node->is_camera = strcmp(type->text, "Camera") == 0;
    if (type->kind != BIT8_ABSENT && !node->is_camera && strcmp(type->text, "Node") != 0)
        bit8_fail(loader, type->line, "the type \"%s\" must be Node or Camera", type->text);
    const bit8_value *name = bit8_optional(loader, table, "sprite", BIT8_STRING);
    const bit8_sprite *sprite = bit8_find_sprite(loader->project, name->text);
    if (name->kind != BIT8_ABSENT && !sprite)
        bit8_fail(loader, name->line, "bit8.sprites.toml has no sprite \"%s\"", name->text);
    node->sprite = node->is_camera ? NULL : sprite;
}

static void read_node(bit8_loader *loader, const bit8_value *table, bit8_node *node) {
    bit8_allow_keys(loader, table,
                    "id, name, x, y, enabled, type, script, sprite, visual, collider");
    read_id(loader, bit8_required(loader, table, "id", BIT8_STRING), node);
    const bit8_value *name = bit8_required(loader, table, "name", BIT8_STRING);
    bit8_check_name(loader, name->line, name->text);
    node->name = name->text;
    node->x = bit8_required(loader, table, "x", BIT8_INTEGER)->integer;
    node->y = bit8_required(loader, table, "y", BIT8_INTEGER)->integer;
    node->enabled = bit8_required(loader, table, "enabled", BIT8_BOOLEAN)->integer;
    read_script(loader, bit8_optional(loader, table, "script", BIT8_STRING), node);
    read_look(loader, table, node);
    node->collider = read_collider(loader, bit8_optional(loader, table, "collider", BIT8_TABLE));
}

static void check_unique(bit8_loader *loader, const bit8_value *list, const char *key) {
    struct entry {
        const char *text;
        int line;
    } *entries = bit8_allocate(loader, list->count, sizeof *entries);
    if (loader->failed)
        return;
    for (size_t i = 0; i < list->count; i++) {
        const bit8_value *value = bit8_required(loader, &list->items[i], key, BIT8_STRING);
        entries[i] = (struct entry){value->text, value->line};
    }
    const char *repeated = bit8_sort_by_name(entries, list->count, sizeof *entries);
    for (size_t i = 0; repeated && i < list->count; i++) {
        if (entries[i].text == repeated)
            bit8_fail(loader, entries[i].line, "two nodes have the %s \"%s\"", key, repeated);
    }
}

/* "N1" and "N01" have one number, and keep the order of the file. */
static int compare_nodes(const void *first, const void *second) {
    const bit8_node *a = first, *b = second;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->file_order > b->file_order) - (a->file_order < b->file_order);
}

void bit8_read_nodes(bit8_loader *loader, const bit8_value *document) {
    bit8_allow_keys(loader, document, "node_state");
    const bit8_value *state = bit8_required(loader, document, "node_state", BIT8_TABLE);
    bit8_allow_keys(loader, state, "next_id, nodes");
    const bit8_value *list = bit8_optional(loader, state, "nodes", BIT8_ARRAY);
    bit8_node *nodes = bit8_allocate(loader, list->count, sizeof *nodes);
    for (size_t i = 0; i < list->count && !loader->failed; i++) {
        nodes[i].file_order = i;
        read_node(loader, bit8_expect(loader, &list->items[i], BIT8_TABLE), &nodes[i]);
    }
    check_unique(loader, list, "id");
    check_unique(loader, list, "name");
    if (loader->failed)
        return;
    qsort(nodes, list->count, sizeof *nodes, compare_nodes);
    const bit8_value *next = bit8_optional(loader, state, "next_id", BIT8_INTEGER);
    uint64_t highest = list->count ? nodes[list->count - 1].number : 0;
    if (next->kind != BIT8_ABSENT && (next->integer < 1 || (uint64_t)next->integer <= highest))
        bit8_fail(loader, next->line, "next_id must be at least 1, and above every node's number");
    loader->project->nodes = nodes;
    loader->project->node_count = list->count;
}
