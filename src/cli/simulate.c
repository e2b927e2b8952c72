/* cobble simulate: runs a crowd on a level, and reports its events, its time and its hash. */
#include "crowd.h"
#include "source.h"
#include "thread_pool.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct simulation {
    const char *path, *picture;
    long bodies, frames, threads, radius, seed;
    crowd crowd;
    double moving_ms, sensing_ms; /* Over all frames. */
} simulation;

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void show_progress(long frame, long frames) {
    static const char bar[] = "==============================";
    int width = (int)sizeof bar - 1, filled = (int)((double)frame / (double)frames * width);
    fprintf(stderr, "\r[%-*.*s] frame %ld of %ld", width, filled, bar, frame, frames);
}

static const char *run_frames(simulation *run, const cobble_step_options *options) {
    bool on_terminal = isatty(STDERR_FILENO);
    double next_progress = 0;
    const char *failure = NULL;
    for (long frame = 1; frame <= run->frames && !failure; frame++) {
        double start = now_ms();
        failure = crowd_move(&run->crowd);
        double moved = now_ms();
        if (!failure)
            failure = crowd_sense(&run->crowd, options);
        run->moving_ms += moved - start;
        run->sensing_ms += now_ms() - moved;
        if (on_terminal && moved >= next_progress) {
            show_progress(frame, run->frames);
            next_progress = moved + 50;
        }
    }
    if (on_terminal)
        fputs("\r\033[K", stderr);
    return failure;
}

static const char *run_on_threads(simulation *run) {
    if (run->threads == 1)
        return run_frames(run, NULL);
    cobble_step_options options = {.parallel_for = thread_pool_run,
                                   .parallel_context = thread_pool_create((int32_t)run->threads),
                                   .threads = (int32_t)run->threads};
    if (!options.parallel_context)
        return "cannot start that many threads";
    const char *failure = run_frames(run, &options);
    thread_pool_destroy(options.parallel_context);
    return failure;
}

static const char *instruction_set(const simulation *run) {
    return cobble_instruction_set_name(
        cobble_world_get_def(run->crowd.level->world)->instruction_set);
}

static double frame_ms(const simulation *run) {
    return (run->moving_ms + run->sensing_ms) / (double)run->frames;
}

static void report(const simulation *run, FILE *out) {
    const crowd *crowd = &run->crowd;
    cobble_box bounds = crowd->level->bounds;
    fprintf(out, "Map              %s, %d x %d pixels\n", run->path, bounds.width, bounds.height);
    fprintf(out, "Bodies           %ld, each %d x %d with a radar of radius %d\n", run->bodies,
            crowd->side, crowd->side, crowd->radius);
    fprintf(out, "Frames           %ld\n", run->frames);
    fprintf(out, "Instruction set  %s\n", instruction_set(run));
    fprintf(out, "Threads          %ld\n", run->threads);
    fprintf(out, "Bounces          %" PRIu64 "\n", crowd->hits);
    fprintf(out,
            "Events           %" PRIu64 " enters, %" PRIu64 " leaves, %" PRIu64
            " held at the end\n",
            crowd->enters, crowd->leaves, crowd->enters - crowd->leaves);
    fprintf(out, "Time a frame     %.3f ms: %.3f moving, %.3f sensing\n", frame_ms(run),
            run->moving_ms / (double)run->frames, run->sensing_ms / (double)run->frames);
    fprintf(out, "State hash       %016" PRIx64 "\n", cobble_world_hash(crowd->level->world));
}

static int save_picture(const simulation *run, FILE *out) {
    const char *slash = strrchr(run->path, '/');
    char caption[200];
    snprintf(caption, sizeof caption,
             "%ld bodies with radars, %" PRIu64 " detections, %.2f ms a frame (%s)", run->bodies,
             run->crowd.enters - run->crowd.leaves, frame_ms(run), instruction_set(run));
    int status = crowd_save_picture(&run->crowd, slash && slash[1] ? slash + 1 : run->path, caption,
                                    run->picture);
    if (status == CLI_OK)
        fprintf(out, "Picture          %s\n", run->picture);
    return status;
}

static int simulate_on(const cobble_level *level, simulation *run) {
    run->crowd = (crowd){.level = level,
                         .count = (size_t)run->bodies,
                         .radius = (int32_t)run->radius,
                         .random_state = (uint64_t)run->seed};
    const char *failure = crowd_spawn(&run->crowd);
    if (!failure)
        failure = run_on_threads(run);
    if (failure)
        return cli_fail("%s: %s", run->path, failure);

    FILE *out = run->picture && strcmp(run->picture, "-") == 0 ? stderr : stdout;
    report(run, out);
    return run->picture ? save_picture(run, out) : CLI_OK;
}

static int simulate(int argc, char **argv) {
    simulation run = {.bodies = 10000, .frames = 300, .threads = 1, .seed = 1};
    const cli_option options[] = {
        {"bodies", .number = &run.bodies, .min = 1, .max = COBBLE_MAX_BODIES},
        {"frames", .number = &run.frames, .min = 1, .max = INT32_MAX},
        {"threads", .number = &run.threads, .min = 1, .max = COBBLE_MAX_THREADS},
        {"radius", .number = &run.radius, .min = 1, .max = COBBLE_MAX_COORDINATE},
        {"seed", .number = &run.seed, .min = 0, .max = INT32_MAX},
        {"picture", .text = &run.picture},
        {0}};
    cli_map_options map = {.walled = true};
    if (!cli_parse(argc, argv, options, &map, &run.path))
        return CLI_BAD_USAGE;

    cli_source source;
    cobble_error error;
    int status = cli_source_open(&source, run.path, &map, &error) ? simulate_on(source.level, &run)
                                                                  : cli_fail("%s", error.message);
    crowd_free(&run.crowd);
    cli_source_close(&source);
    return status;
}

const cli_command simulate_command = {
    .name = "simulate",
    .usage = "MAP [--bodies N] [--frames N] [--picture OUT.png]",
    .summary = "Run a crowd with radars on a map, and time it.",
    .options =
        "  --bodies N          boxes that bounce inside the map (default 10000)\n"
        "  --frames N          each moves every box and checks every radar (default 300)\n"
        "  --threads N         threads for the radars; the results are the same (default 1)\n"
        "  --radius N          of each radar, in pixels (default: it sees about ten others)\n"
        "  --seed N            chooses the places and velocities (default 1)\n"
        "  --picture OUT.png   draw the level, bodies and detections after the last frame\n",
    .examples = "  cobble simulate level.tmx --picture crowd.png\n"
                "  cobble simulate level.tmx --solid Walls --bodies 100000 --threads 4\n",
    .opens_map = true,
    .run = simulate,
};
