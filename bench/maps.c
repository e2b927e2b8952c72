/* Loading maps and baked levels, and the commands that do it. */
#include "bench.h"

#include "cobble/import.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#define REAL_MAP BENCH_SOURCE_DIR "/../shared/data/maps/aaaaxy/maps/level.tmx"

/* At scale 1, about the size of that one. */
enum { SIDE = 512, OBJECTS = 6400, TILES = 256, LARGE = 10, PATH_SIZE = 64 };

typedef struct scratch {
    char folder[PATH_SIZE / 2], map[PATH_SIZE], output[PATH_SIZE];
} scratch;

typedef void map_writer(FILE *file, const bench_map *map, int objects);

/* Tiles below TILES / 2 block. They vary from cell to cell, as pictures do. */
static void write_cells(FILE *file, const bench_map *map, bool with_pictures) {
    uint64_t seed = 1;
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        int32_t tile = bench_between(&seed, 1, TILES / 2) + (map->cells[i] ? 0 : TILES / 2);
        (void)fprintf(file, "%s%s%d", i ? "," : "", i % map->columns ? "" : "\n",
                      with_pictures ? tile : map->cells[i]);
    }
}

static cobble_point any_pixel(const bench_map *map, uint64_t *seed) {
    int32_t x = bench_between(seed, 0, (map->columns - 8) * map->tile);
    return (cobble_point){x, bench_between(seed, 0, (map->rows - 8) * map->tile)};
}

static void write_tmx_with(FILE *file, const bench_map *map, int objects, bool shaped) {
    (void)fprintf(file,
                  "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' "
                  "tileheight='16'>\n<tileset firstgid='1' tilewidth='16' tileheight='16'>\n",
                  map->columns, map->rows);
    for (int id = 0; id < TILES / 2; id++) {
        (void)fprintf(file,
                      "<tile id='%d'><properties><property name='solid' type='bool' "
                      "value='true'/></properties>",
                      id);
        if (shaped)
            (void)fprintf(file,
                          "<objectgroup><object><polygon points='0,%d 16,%d 16,16 "
                          "0,16'/></object></objectgroup>",
                          id % 16, id / 16);
        (void)fputs("</tile>\n", file);
    }
    (void)fprintf(file,
                  "</tileset>\n<layer name='Main' width='%d' height='%d'><data encoding='csv'>",
                  map->columns, map->rows);
    write_cells(file, map, true);
    (void)fprintf(file, "</data></layer>\n<objectgroup name='%s'>\n",
                  shaped ? "Collision" : "Things");
    uint64_t seed = 2;
    for (int id = 1; id <= objects; id++) {
        cobble_point at = any_pixel(map, &seed);
        (void)fprintf(file,
                      " <object id='%d' type='Coin' x='%d' y='%d' width='32' height='48'>\n  "
                      "<properties><property name='worth' type='int' value='5'/>"
                      "<property name='picture' value='coin.png'/></properties>\n </object>\n",
                      id, at.x, at.y);
    }
    (void)fputs("</objectgroup></map>\n", file);
}

static void write_tmx(FILE *file, const bench_map *map, int objects) {
    write_tmx_with(file, map, objects, false);
}

/* Every wall is a polygon, and every object blocks. */
static void write_shaped_tmx(FILE *file, const bench_map *map, int objects) {
    write_tmx_with(file, map, objects, true);
}

static void write_tiled_json(FILE *file, const bench_map *map, int objects) {
    (void)fprintf(file,
                  "{\"type\":\"map\",\"width\":%d,\"height\":%d,\"tilewidth\":16,\"tileheight\":16,"
                  "\"tilesets\":[{\"firstgid\":1,\"tiles\":[",
                  map->columns, map->rows);
    for (int id = 0; id < TILES / 2; id++)
        (void)fprintf(file, "%s{\"id\":%d,\"type\":\"wall\"}", id ? "," : "", id);
    (void)fprintf(file,
                  "]}],\"layers\":[{\"type\":\"tilelayer\",\"width\":%d,\"height\":%d,\"data\":[",
                  map->columns, map->rows);
    write_cells(file, map, true);
    (void)fputs("]},{\"type\":\"objectgroup\",\"objects\":[", file);
    uint64_t seed = 2;
    for (int id = 1; id <= objects; id++) {
        cobble_point at = any_pixel(map, &seed);
        (void)fprintf(file,
                      "%s{\"id\":%d,\"type\":\"Coin\",\"x\":%d,\"y\":%d,\"width\":32,\"height\":48,"
                      "\"properties\":[{\"name\":\"worth\",\"type\":\"int\",\"value\":5}]}\n",
                      id > 1 ? "," : "", id, at.x, at.y);
    }
    (void)fputs("]}]}\n", file);
}

static void write_ldtk(FILE *file, const bench_map *map, int objects) {
    (void)fprintf(
        file,
        "{\"defs\":{},\"levels\":[{\"pxWid\":%d,\"pxHei\":%d,\"layerInstances\":[{\"__type\":"
        "\"IntGrid\",\"__gridSize\":16,\"__cWid\":%d,\"__cHei\":%d,\"intGridCsv\":[",
        map->columns * map->tile, map->rows * map->tile, map->columns, map->rows);
    write_cells(file, map, false);
    (void)fputs("]},{\"__type\":\"Entities\",\"__gridSize\":16,\"entityInstances\":[", file);
    uint64_t seed = 2;
    for (int id = 1; id <= objects; id++) {
        cobble_point at = any_pixel(map, &seed);
        (void)fprintf(
            file,
            "%s{\"__identifier\":\"Coin\",\"px\":[%d,%d],\"__pivot\":[0.5,1],\"width\":32,"
            "\"height\":48,\"fieldInstances\":[{\"__identifier\":\"worth\",\"__value\":5}]}\n",
            id > 1 ? "," : "", at.x, at.y);
    }
    (void)fputs("]}]}]}\n", file);
}

static void generate(const char *path, map_writer *write, int scale) {
    bench_map map = bench_map_make(SIDE * scale, SIDE, BENCH_TILE, BENCH_SOLID_PERCENT);
    FILE *file = fopen(path, "w");
    if (file)
        write(file, &map, OBJECTS * scale);
    if (!file || fclose(file) != 0)
        bench_fail("cannot write %s", path);
    bench_map_free(&map);
}

static void import_map(void *path) {
    cobble_level *level;
    cobble_error error;
    if (cobble_import(path, NULL, &level, &error) != COBBLE_OK)
        bench_fail("%s", error.message);
    cobble_level_destroy(level);
}

typedef struct command {
    const char *arguments[6];
} command;

static void run_command(void *context) {
    command *command = context;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, BENCH_BUILD_DIR "/bin/cobble", &actions, NULL,
                    (char **)command->arguments, NULL) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0)
        bench_fail("cobble %s %s failed", command->arguments[1], command->arguments[2]);
}

#ifdef __GLIBC__
static double peak_megabytes(void) {
    const char key[] = "VmHWM:";
    char line[256];
    double peak = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, key, sizeof key - 1) == 0)
            peak = strtod(line + sizeof key - 1, NULL) * 1024 / 1e6;
    if (status)
        (void)fclose(status);
    return peak;
}

/* By how much one load raises the resident memory, parsers and all. */
static void measure_memory(const char *workload, const char *path, double most_megabytes) {
    malloc_trim(0);
    FILE *reset = fopen("/proc/self/clear_refs", "w");
    if (!reset)
        return;
    (void)fputs("5", reset);
    if (fclose(reset) != 0)
        return;
    double before = peak_megabytes();
    import_map((void *)path);
    char name[PATH_SIZE];
    (void)snprintf(name, sizeof name, "%s: peak memory", workload);
    bench_figure(name, peak_megabytes() - before, "MB", most_megabytes);
}
#else
#define measure_memory(workload, path, most_megabytes) (void)(most_megabytes)
#endif

static void time_load(const char *workload, const char *path, int rounds, double most_megabytes) {
    bench_race(workload, 1, rounds, &(bench_contender){"cobble", import_map, (void *)path}, 1);
    measure_memory(workload, path, most_megabytes);
}

static void time_generated(const scratch *scratch, const char *workload, map_writer *write,
                           int scale) {
    if (!bench_wanted(workload))
        return;
    generate(scratch->map, write, scale);
    time_load(workload, scratch->map, scale == 1 ? 5 : 1, BENCH_NO_GOAL);
}

static void time_commands(const scratch *scratch) {
    static const char *const workloads[] = {"command-info", "command-mask", "command-view",
                                            "command-bake"};
    command commands[] = {{{"cobble", "info", scratch->map, "--json"}},
                          {{"cobble", "mask", scratch->map, "-o", scratch->output}},
                          {{"cobble", "view", scratch->map, "-o", scratch->output}},
                          {{"cobble", "bake", scratch->map, "-o", scratch->output}}};
    for (size_t i = 0; i < BENCH_COUNT(commands); i++)
        if (bench_wanted(workloads[i])) {
            generate(scratch->map, write_tmx, 1);
            bench_race(workloads[i], 1, 3, &(bench_contender){"cobble", run_command, &commands[i]},
                       1);
        }
    if (bench_wanted("load-baked")) {
        generate(scratch->map, write_tmx, 1);
        run_command(&commands[3]);
        time_load("load-baked", scratch->output, 15, BENCH_NO_GOAL);
    }
}

void bench_maps(void) {
    if (bench_wanted("load-aaaaxy") && access(REAL_MAP, R_OK) == 0) {
        time_load("load-aaaaxy", REAL_MAP, 9, 100);
        bench_figure("load-aaaaxy: time", bench_time("load-aaaaxy", "cobble") / 1e6, "ms", 100);
    } else if (bench_wanted("load-aaaaxy")) {
        printf("load-aaaaxy is skipped: there is no %s\n", REAL_MAP);
    }

    scratch scratch = {.folder = "/tmp/cobble-maps-XXXXXX"};
    if (!mkdtemp(scratch.folder))
        bench_fail("cannot make a folder in /tmp");
    (void)snprintf(scratch.map, sizeof scratch.map, "%s/map", scratch.folder);
    (void)snprintf(scratch.output, sizeof scratch.output, "%s/output", scratch.folder);
    time_generated(&scratch, "load-tmx", write_tmx, 1);
    time_generated(&scratch, "load-tmx-10x", write_tmx, LARGE);
    time_generated(&scratch, "load-ldtk", write_ldtk, 1);
    time_generated(&scratch, "load-ldtk-10x", write_ldtk, LARGE);
    time_generated(&scratch, "load-shapes", write_shaped_tmx, 1);
    time_generated(&scratch, "load-json", write_tiled_json, 1);
    /* Linear growth, with an allowance for leaving the processor's caches. */
    bench_goal_within("load-tmx-10x", "cobble", "load-tmx", 1.5 * LARGE);
    bench_goal_within("load-ldtk-10x", "cobble", "load-ldtk", 1.5 * LARGE);
    time_commands(&scratch);
    unlink(scratch.map);
    unlink(scratch.output);
    rmdir(scratch.folder);
}
