/* Reads bit8.sprites.toml, and finds sprites and animations by name. */
#include "loader.h"
#include "project.h"

#include <string.h>

const bit8_sprite *bit8_find_sprite(const bit8_project *project, const char *name) {
    return bit8_find_by_name(project->sprites, project->sprite_count, sizeof(bit8_sprite), name,
                             strlen(name));
}

const bit8_animation *bit8_find_animation(const bit8_sprite *sprite, const char *name) {
    return bit8_find_by_name(sprite->animations, sprite->animation_count, sizeof(bit8_animation),
                             name, strlen(name));
}

static const bit8_tile *read_tile(bit8_loader *loader, const bit8_value *value) {
    const char *id = bit8_expect(loader, value, BIT8_STRING)->text;
    return bit8_required_tile(loader, value->line, id, strlen(id));
}

static bit8_animation read_animation(bit8_loader *loader, const bit8_value *table) {
    bit8_check_name(loader, table->line, table->key);
    bit8_allow_keys(loader, table, "frames, fps, loop");
    const bit8_value *frames = bit8_required(loader, table, "frames", BIT8_ARRAY);
    const bit8_value *loop = bit8_optional(loader, table, "loop", BIT8_BOOLEAN);
    if (frames->count == 0)
        bit8_fail(loader, frames->line, "an animation needs at least one frame");
    bit8_animation animation = {.name = table->key,
                                .frames =
                                    bit8_allocate(loader, frames->count, sizeof(const bit8_tile *)),
                                .frame_count = frames->count,
                                .fps = (int)bit8_required_integer(loader, table, "fps", 1, 30),
                                .loops = loop->kind == BIT8_ABSENT || loop->integer};
    for (size_t i = 0; i < frames->count && !loader->failed; i++)
        animation.frames[i] = read_tile(loader, &frames->items[i]);
    return animation;
}

static void read_sprite(bit8_loader *loader, const bit8_value *table, bit8_sprite *sprite) {
    bit8_check_name(loader, table->line, table->key);
    bit8_allow_keys(loader, table, "preview, animation");
    const bit8_value *preview = bit8_optional(loader, table, "preview", BIT8_STRING);
    const bit8_value *list = bit8_optional(loader, table, "animation", BIT8_TABLE);
    sprite->name = table->key;
    sprite->animations = bit8_allocate(loader, list->count, sizeof *sprite->animations);
    sprite->animation_count = list->count;
    for (size_t i = 0; i < list->count && !loader->failed; i++) {
        bit8_animation *animation = &sprite->animations[i];
        *animation = read_animation(loader, bit8_expect(loader, &list->items[i], BIT8_TABLE));
        if (!loader->failed && (i == 0 || strcmp(animation->name, "idle") == 0))
            sprite->still = animation->frames[0];
    }
    if (preview->kind != BIT8_ABSENT)
        sprite->still = read_tile(loader, preview);
    if (!loader->failed)
        bit8_sort_by_name(sprite->animations, list->count, sizeof *sprite->animations);
}

void bit8_read_sprites(bit8_loader *loader) {
    const char *text = bit8_open_text(loader, "bit8.sprites.toml");
    if (!text)
        return;
    const bit8_value *document = bit8_parse_toml(loader, text, 1);
    bit8_allow_keys(loader, document, "version, sprite");
    bit8_required_integer(loader, document, "version", 1, 1);
    const bit8_value *list = bit8_optional(loader, document, "sprite", BIT8_TABLE);
    bit8_sprite *sprites = bit8_allocate(loader, list->count, sizeof *sprites);
    for (size_t i = 0; i < list->count && !loader->failed; i++)
        read_sprite(loader, bit8_expect(loader, &list->items[i], BIT8_TABLE), &sprites[i]);
    if (loader->failed)
        return;
    bit8_sort_by_name(sprites, list->count, sizeof *sprites);
    loader->project->sprites = sprites;
    loader->project->sprite_count = list->count;
}
