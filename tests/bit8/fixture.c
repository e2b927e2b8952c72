#include "fixture.h"

#include <png.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

bit8_game *game;
cobble_error failure;
char output[1 << 16], messages[1 << 12];
static char scratch[32];

static const char *in_project(const char *name) {
    static char path[256];
    (void)snprintf(path, sizeof path, "game/%s", name);
    return path;
}

void put_bytes(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(in_project(name), "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void put(const char *name, const char *text) {
    put_bytes(name, text, strlen(text));
}

void put_png(const char *name, int width, int height, const uint8_t *rgba) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGBA};
    assert_true(png_image_write_to_file(&image, in_project(name), 0, rgba, 0, NULL));
}

uint32_t png_pixel(const char *path, uint32_t width, uint32_t x, uint32_t y) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.width, width);
    image.format = PNG_FORMAT_RGB;
    uint8_t *rgb = malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    const uint8_t *pixel = rgb + 3 * (y * width + x);
    uint32_t colour = (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    free(rgb);
    return colour;
}

static void put_tiles(void) {
    static const int colours[2][2] = {{8, 11}, {12, 9}};
    uint8_t rgba[16][16][4];
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
            int colour = colours[y / 8][x / 8];
            for (int channel = 0; channel < 3; channel++)
                rgba[y][x][channel] = (uint8_t)(bit8_palette[colour] >> (16 - 8 * channel));
            rgba[y][x][3] = colour != 12 || (x == 0 && y == 8) ? 255 : 0;
        }
    }
    put_png("tiles.png", 16, 16, &rgba[0][0][0]);
}

int set_up(void **state) {
    (void)state;
    (void)snprintf(scratch, sizeof scratch, "/tmp/cobble-test-XXXXXX");
    if (!mkdtemp(scratch) || chdir(scratch) || mkdir("game", 0700) || setenv("COBBLE", COBBLE, 1))
        return -1;
    put("main.b8", "");
    put("bit8.assets.toml", ASSETS "solid = [1]\n");
    put("world.b8map", GRID);
    put_tiles();
    return 0;
}

int tear_down(void **state) {
    (void)state;
    bit8_game_destroy(game);
    game = NULL;
    char command[64];
    (void)snprintf(command, sizeof command, "rm -r %s", scratch);
    return chdir("/") || system(command);
}

bool frame(bit8_buttons held, bit8_buttons pressed) {
    return bit8_game_tick(game, held, pressed, &failure) && bit8_game_draw(game, &failure);
}

bool start(int frames) {
    bit8_game_destroy(game);
    game = bit8_game_start("game", (bit8_options){.repeatable = true}, &failure);
    while (game && frames > 0 && frame(0, 0))
        frames--;
    return game && frames == 0;
}

void assert_refused(const char *name, const char *text, const char *part) {
    put(name, text);
    if (start(1))
        fail_msg("%s was accepted:\n%s", name, text);
    assert_contains(failure.message, part);
}

static void put_script(const char *name, const char *script) {
    char text[8192];
    (void)snprintf(text, sizeof text, "local function fails(...) return not pcall(...) end %s",
                   script);
    put(name, text);
}

void assert_main_passes(const char *script) {
    put_script("main.b8", script);
    assert_plays(1);
}

void assert_frog_passes(const char *script, int frames) {
    put_script("frog.b8", script);
    assert_plays(frames);
}

void assert_pixels(int x, int y, const char *rows) {
    char actual[1024] = "";
    for (int i = 0, column = x; rows[i]; i++) {
        if (rows[i] == ' ') {
            actual[i] = ' ';
            column = x;
            y++;
        } else {
            actual[i] = ".123456789abcdef"[bit8_game_screen(game)->pixels[y][column++]];
        }
    }
    assert_string_equal(actual, rows);
}

static void read_whole(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    assert_int_equal(fclose(file), 0);
}

int shell(const char *command) {
    char line[2048];
    (void)snprintf(line, sizeof line, "(%s) >output 2>messages", command);
    int status = system(line);
    read_whole("output", output, sizeof output);
    read_whole("messages", messages, sizeof messages);
    return WEXITSTATUS(status);
}
