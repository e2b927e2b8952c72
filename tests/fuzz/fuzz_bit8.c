/*
 * The readers of a BIT8 project. The input is its assets, sprites, map and PNG, in that order,
 * with "%%%%" between them. The folder also has a sound good.png, main.b8 and node.b8.
 */
#include "bit8/bit8.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const names[] = {"bit8.assets.toml", "bit8.sprites.toml", "world.b8map",
                                    "fuzzed.png",       "good.png",          "main.b8",
                                    "node.b8"};
static char folder[] = "/tmp/cobble-fuzz-XXXXXX";

static const char *path_of(int file) {
    static char path[64];
    (void)snprintf(path, sizeof path, "%s/%s", folder, names[file]);
    return path;
}

static void put(int file, const uint8_t *bytes, size_t size) {
    (void)remove(path_of(file));
    FILE *stream = size ? fopen(path_of(file), "wb") : NULL;
    if (size && (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0))
        abort();
}

static void remove_folder(void) {
    for (int file = 0; file < (int)(sizeof names / sizeof *names); file++)
        put(file, NULL, 0);
    rmdir(folder);
}

static void make_folder(void) {
    static const uint8_t pixels[64 * 32];
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 64, .height = 32};
    if (!mkdtemp(folder) || atexit(remove_folder) != 0 ||
        !png_image_write_to_file(&image, path_of(4), 0, pixels, 0, NULL))
        abort();
    static const char script[] = "func update() self:move(9, -9) self:collide(1, 1) self:spr() end";
    put(5, (const uint8_t *)"\n", 1);
    put(6, (const uint8_t *)script, sizeof script - 1);
}

static void use_project(void) {
    cobble_error error;
    bit8_project project;
    cobble_level *level = NULL;
    if (!bit8_project_load(folder, (bit8_watcher){0}, &project, &error))
        return;
    bit8_level_load(folder, false, (bit8_watcher){0}, &level, &error);
    cobble_level_destroy(level);
    bool scripts_are_ours = true; /* A fuzzed file, run as a script, might never end. */
    for (size_t i = 0; i < project.node_count; i++)
        scripts_are_ours &= !project.nodes[i].script || !strcmp(project.nodes[i].script, "node.b8");
    bit8_project_free(&project);
    bit8_game *game = scripts_are_ours ? bit8_game_start(folder, (bit8_options){0}, &error) : NULL;
    if (game && bit8_game_tick(game, 0, 0, &error) &&
        !bit8_game_draw_collision(game, &(cobble_pen){0}, &error))
        abort();
    bit8_game_destroy(game);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (access(folder, F_OK) != 0)
        make_folder();
    for (int file = 0; file < 4; file++) {
        size_t length = 0;
        while (length < size && (size - length < 4 || memcmp(data + length, "%%%%", 4) != 0))
            length++;
        put(file, data, length);
        length = length < size ? length + 4 : size;
        data += length;
        size -= length;
    }
    use_project();
    return 0;
}
