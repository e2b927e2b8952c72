/* BIT8 games: a crowd of scripted nodes, and starting on the largest map. */
#include "bit8/bit8.h"
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NODES = 1000, TICKS = 30, ROUNDS = 15 };

static const char *const names[] = {"main.b8",          "walker.b8",         "world.b8map",
                                    "bit8.assets.toml", "bit8.sprites.toml", "house.png"};
enum { MAIN, WALKER, MAP, ASSETS, SPRITES, SHEET };

static const char walker[] = "local dx, dy = math.random(2) * 2 - 3, math.random(2) * 4 - 6\n"
                             "func init() self:play('walk') end\n"
                             "func update()\n"
                             "  local x, y = self.x, self.y\n"
                             "  self:move(dx, dy)\n"
                             "  if self.x == x then dx = -dx end\n"
                             "  if self.y == y then dy = -dy end\n"
                             "end\n"
                             "func draw() self:spr() end\n";

static const char radar[] = "local seen = 0\n"
                            "self:radar { radius = 64, interval = 1, target_types = { 'walker' },\n"
                            "  on_enter = function() seen = seen + 1 end }\n";

typedef struct project {
    char folder[32], path[64];
    bit8_game *game;
} project;

static const char *path_of(project *p, int file) {
    (void)snprintf(p->path, sizeof p->path, "%s/%s", p->folder, names[file]);
    return p->path;
}

static void put(project *p, int file, const void *bytes, size_t size) {
    FILE *stream = fopen(path_of(p, file), "ab");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0)
        bench_fail("cannot write %s", p->path);
}

#define PUT_TEXT(p, file, text) put(p, file, text, sizeof(text) - 1)

static void put_sheet(project *p) {
    char bytes[4096];
    FILE *stream = fopen(BENCH_SOURCE_DIR "/examples/stealth/house.png", "rb");
    if (!stream)
        bench_fail("cannot read the stealth game's sheet");
    put(p, SHEET, bytes, fread(bytes, 1, sizeof bytes, stream));
    (void)fclose(stream);
}

static void put_map(project *p) {
    bench_map map = bench_map_make(BENCH_SIDE, BENCH_SIDE, BIT8_TILE_SIDE, BENCH_SOLID_PERCENT);
    bench_crowd crowd = bench_crowd_make(&map, NODES, 1);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    (void)fprintf(stream, "version = 1\nwidth = %d\nheight = %d\n", map.columns, map.rows);
    for (int i = 0; i < map.columns * map.rows; i++)
        (void)fprintf(stream, "A%d%c", map.cells[i] ? 3 : 1, (i + 1) % map.columns ? ' ' : '\n');
    (void)fputs("[node_state]\n", stream);
    for (int i = 0; i < NODES; i++)
        (void)fprintf(stream,
                      "[[node_state.nodes]]\nid = 'N%d'\nname = 'Walker %d'\nx = %d\ny = %d\n"
                      "enabled = true\nscript = 'walker.b8'\nsprite = 'walker'\n"
                      "[node_state.nodes.collider]\n"
                      "enabled = true\noffset_x = 1\noffset_y = 1\nwidth = 6\nheight = 7\n",
                      i + 1, i, crowd.positions[i].x, crowd.positions[i].y);
    (void)fclose(stream);
    put(p, MAP, text, size);
    free(text);
    bench_crowd_free(&crowd);
    bench_map_free(&map);
}

static void stop(void *context) {
    project *p = context;
    bit8_game_destroy(p->game);
    p->game = NULL;
}

static void start(void *context) {
    project *p = context;
    cobble_error error;
    p->game = bit8_game_start(p->folder, (bit8_options){.repeatable = true}, &error);
    if (!p->game)
        bench_fail("%s", error.message);
}

static void play(void *context) {
    project *p = context;
    cobble_error error;
    for (int tick = 0; tick < TICKS; tick++) {
        if (!bit8_game_tick(p->game, 0, 0, &error) || !bit8_game_draw(p->game, &error))
            bench_fail("%s", error.message);
    }
}

/* Gives the ticks in a second, each with its draw. */
static double race_ticks(project *p, const char *workload) {
    start(p);
    bench_race(workload, TICKS, ROUNDS, &(bench_contender){"cobble", play, p}, 1);
    stop(p);
    return 1e9 / bench_time(workload, "cobble");
}

void bench_bit8(void) {
    project p = {.folder = "/tmp/cobble-bench-XXXXXX"};
    if (!mkdtemp(p.folder))
        bench_fail("cannot make %s", p.folder);
    PUT_TEXT(&p, MAIN, "func draw() cls() map() end");
    PUT_TEXT(&p, WALKER, walker);
    PUT_TEXT(&p, ASSETS,
             "version = 1\ntilesheets = [{ group = 'A', file = 'house.png', solid = [3] }]");
    PUT_TEXT(&p, SPRITES,
             "version = 1\nsprite.walker.animation.walk = { frames = ['A5', 'A6'], fps = 8 }");
    put_sheet(&p);
    put_map(&p);
    if (bench_wanted("bit8-start")) {
        bench_race("bit8-start", 1, ROUNDS, &(bench_contender){"cobble", start, &p, stop}, 1);
        stop(&p);
        bench_figure("bit8-start: 256 by 256 cells, 1,000 nodes",
                     bench_time("bit8-start", "cobble") / 1e6, "ms", 50);
    }
    if (bench_wanted("bit8-nodes")) {
        double rate = race_ticks(&p, "bit8-nodes");
        bench_figure("bit8-nodes: 1,000 moving nodes", rate, "ticks/s", BENCH_NO_GOAL);
        bench_figure("bit8-nodes: share of real time", 100 * 30 / rate, "%", 1);
    }
    if (bench_wanted("bit8-radars")) {
        PUT_TEXT(&p, WALKER, radar);
        bench_figure("bit8-radars: the same, each with a radar", race_ticks(&p, "bit8-radars"),
                     "ticks/s", BENCH_NO_GOAL);
    }
    for (int file = MAIN; file <= SHEET; file++)
        (void)remove(path_of(&p, file));
    rmdir(p.folder);
}
