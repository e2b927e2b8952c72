/* cobble play: walks a level with its collision drawn, and reloads it when it is saved. */
#include "picture.h"
#include "play_hero.h"
#include "session.h"
#include "source.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { WIDTH = 960, HEIGHT = 540, TILES_IN_VIEW = 16, TICKS_BETWEEN_LOOKS = 15 };
enum { TEXT_SIZE = 2, LINE_HEIGHT = (CANVAS_GLYPH_HEIGHT + 2) * TEXT_SIZE, MARGIN = 8 };
enum { HERO_COLOUR = 0xffd23f, CONTACT_COLOUR = 0xff4060, ERROR_COLOUR = 0x8c1428 };

static const char *const side_names[] = {"", "left", "right", "ceiling", "floor"};

typedef struct player {
    const char *path;
    cli_map_options options;
    bool top_down, trace;
    cobble_level *level;  /* The last one that loaded. */
    cli_source attempt;   /* The last attempt, kept for its list of files. */
    uint64_t stamp;       /* Of those files. */
    cobble_error problem; /* Empty unless that attempt failed. */
    play_hero hero;
    long ticks;
    canvas picture;
} player;

/* Changes when any of the files is written, replaced, removed or brought back. */
static uint64_t stamp_of(const cli_source *source) {
    uint64_t stamp = 1;
    for (size_t i = 0; i < source->file_count; i++) {
        struct stat file = {0};
        (void)stat(source->files[i], &file);
        const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size,
                                  (uint64_t)file.st_ctim.tv_sec, (uint64_t)file.st_ctim.tv_nsec};
        for (size_t k = 0; k < sizeof facts / sizeof *facts; k++)
            stamp = stamp * 0x100000001b3 + facts[k];
    }
    return stamp;
}

static bool enter_level(player *play, cli_source *source) {
    play_hero hero;
    if (!hero_create(&hero, source->level, play->top_down, play->level ? &play->hero : NULL)) {
        (void)snprintf(play->problem.message, sizeof play->problem.message, "%s: %s", play->path,
                       cobble_world_error(source->level->world));
        return false;
    }
    cobble_level_destroy(play->level);
    play->level = source->level;
    source->level = NULL;
    play->hero = hero;
    play->problem.message[0] = '\0';
    return true;
}

/* On failure it prints why, and leaves the level as it was. Returns an exit status. */
static int load(player *play) {
    uint64_t before = stamp_of(&play->attempt);
    cli_source source;
    bool loaded = cli_source_open(&source, play->path, &play->options, &play->problem) &&
                  enter_level(play, &source);
    /* If the editor was still writing, look again. */
    play->stamp = stamp_of(&play->attempt) == before ? stamp_of(&source) : 0;
    cli_source_close(&play->attempt);
    play->attempt = source;
    return loaded ? CLI_OK : cli_fail("%s", play->problem.message);
}

static bool find_contact(const player *play, cobble_side side, cobble_contact *contact) {
    return cobble_body_contact(play->level->world, play->hero.body, side, contact) == COBBLE_OK &&
           contact->hit.kind != COBBLE_HIT_NOTHING;
}

/* Such as "x 96 y 210 right floor". */
static void describe_hero(const player *play, char text[64]) {
    int length = sprintf(text, "x %d y %d", play->hero.box.x, play->hero.box.y);
    for (cobble_side side = COBBLE_LEFT; side <= COBBLE_BOTTOM; side++) {
        if (find_contact(play, side, &(cobble_contact){0}))
            length += sprintf(text + length, " %s", side_names[side]);
    }
}

static void print_hero(const player *play) {
    char text[64];
    describe_hero(play, text);
    printf("tick %ld: %s\n", play->ticks, text);
    (void)fflush(stdout);
}

static int tick(void *context, unsigned held, unsigned pressed) {
    player *play = context;
    if (play->trace)
        print_hero(play);
    if (++play->ticks % TICKS_BETWEEN_LOOKS == 0 && stamp_of(&play->attempt) != play->stamp &&
        load(play) == CLI_OK)
        (void)fprintf(stderr, "cobble: reloaded %s\n", play->path);
    if (!hero_tick(&play->hero, held, pressed))
        return cli_fail("%s", cobble_world_error(play->level->world));
    return CLI_OK;
}

/* The camera's first pixel on one axis: centred on the hero, but showing little beyond the map. */
static int32_t follow(int32_t hero, int32_t hero_size, int32_t map, int32_t map_size, double view) {
    double centred = hero + (hero_size - view) / 2;
    double corner = map_size <= view ? map + (map_size - view) / 2
                                     : fmax(map, fmin(centred, map + map_size - view));
    return (int32_t)fmax(centred - view * 0.45, fmin(corner, centred + view * 0.45));
}

static void aim_camera(player *play) {
    canvas *picture = &play->picture;
    double fit = HEIGHT / (TILES_IN_VIEW * play->hero.tile);
    picture->scale = fit >= 1 ? floor(fit) : 1 / round(1 / fit);
    const cobble_box *hero = &play->hero.box, *map = &play->level->bounds;
    picture->corner.x = follow(hero->x, hero->width, map->x, map->width, WIDTH / picture->scale);
    picture->corner.y = follow(hero->y, hero->height, map->y, map->height, HEIGHT / picture->scale);
}

/* Marks the pixel that is met, and the way that the surface there faces. */
static void paint_contact(canvas *picture, cobble_side side, const cobble_contact *contact) {
    const cobble_hit *hit = &contact->hit;
    cobble_box pixel = canvas_place(picture, hit->pixel.x, hit->pixel.y, 1, 1);
    cobble_point from = {pixel.x + pixel.width / 2, pixel.y + pixel.height / 2};
    bool level = side == COBBLE_TOP || side == COBBLE_BOTTOM;
    double dx = level ? -hit->normal.y * contact->slope : hit->normal.x;
    double dy = level ? hit->normal.y : -hit->normal.x * contact->slope;
    double stretch = 22 / hypot(dx, dy);
    cobble_point to = {from.x + (int32_t)(dx * stretch), from.y + (int32_t)(dy * stretch)};
    canvas_line(picture, from, to, CONTACT_COLOUR);
    canvas_fill(picture, (cobble_box){from.x - 3, from.y - 3, 6, 6}, CONTACT_COLOUR);
}

/* Wraps the text onto a band that starts at that height. */
static void paint_band(canvas *picture, int32_t y, const char *text, canvas_colour colour) {
    char line[(WIDTH - 2 * MARGIN) / (CANVAS_GLYPH_WIDTH * TEXT_SIZE) + 1];
    for (; *text; y += LINE_HEIGHT) {
        size_t length = strcspn(text, "\n");
        (void)snprintf(line, sizeof line, "%.*s", (int)length, text);
        char *space = strrchr(line, ' ');
        if (length >= sizeof line && space && space > line)
            *space = '\0';
        canvas_tint(picture, (cobble_box){0, y, WIDTH, LINE_HEIGHT}, colour, 220);
        canvas_text(picture, (cobble_point){MARGIN, y + 4}, TEXT_SIZE, line, CANVAS_TEXT);
        text += strlen(line);
        text += *text == ' ' || *text == '\n';
    }
}

static void paint_captions(player *play) {
    char hero[64], caption[128];
    describe_hero(play, hero);
    (void)snprintf(caption, sizeof caption, "%-38s%s", hero,
                   play->top_down ? "arrows move   X restarts"
                                  : "arrows move   Z jumps   X restarts");
    paint_band(&play->picture, HEIGHT - LINE_HEIGHT, caption, CANVAS_BACKGROUND);
    paint_band(&play->picture, 0, play->problem.message, ERROR_COLOUR);
}

static int paint(void *context, bool overlay, const canvas **result) {
    (void)overlay;
    player *play = context;
    canvas *picture = &play->picture;
    *result = picture;
    aim_camera(play);
    canvas_fill(picture, (cobble_box){0, 0, WIDTH, HEIGHT}, CANVAS_BACKGROUND);
    cobble_pen pen = canvas_pen(picture);
    cobble_box view = canvas_view(picture), hero = play->hero.box;
    if (cobble_world_draw(play->level->world, &pen, &view) != COBBLE_OK)
        return cli_fail("%s", cobble_world_error(play->level->world));
    picture_objects(picture, play->level, true);
    canvas_fill(picture, canvas_place(picture, hero.x, hero.y, hero.width, hero.height),
                HERO_COLOUR);
    for (cobble_side side = COBBLE_LEFT; side <= COBBLE_BOTTOM; side++) {
        cobble_contact contact;
        if (find_contact(play, side, &contact))
            paint_contact(picture, side, &contact);
    }
    paint_captions(play);
    return CLI_OK;
}

static int play_map(int argc, char **argv) {
    cli_session session = {.frames = -1};
    player play = {0};
    const cli_option options[] = {CLI_SESSION_OPTIONS(session),
                                  {.name = "top-down", .flag = &play.top_down},
                                  {.name = "trace", .flag = &play.trace},
                                  {0}};
    if (!cli_parse(argc, argv, options, &play.options, &play.path))
        return CLI_BAD_USAGE;
    const cli_game game = {play.path, WIDTH, HEIGHT, 1000000000 / HERO_TICKS_PER_SECOND,
                           tick,      NULL,  paint,  &play};
    int status =
        canvas_create(&play.picture, WIDTH, HEIGHT) ? load(&play) : cli_fail("out of memory");
    if (status == CLI_OK)
        status = cli_session_open(&session);
    if (status == CLI_OK)
        status = cli_session_play(&session, &game);
    if (status == CLI_OK)
        status = cli_session_save_screenshot(&session, &game);
    if (status == CLI_OK)
        print_hero(&play);
    cli_session_close(&session);
    cli_source_close(&play.attempt);
    cobble_level_destroy(play.level);
    canvas_destroy(&play.picture);
    return status;
}

const cli_command play_command = {
    .name = "play",
    .usage = "MAP [OPTION]...",
    .summary = "Walk the level with its collision drawn. It reloads when you save.",
    .options =
        "  --top-down          walk in all directions, with no gravity\n"
        "  --trace             print the position and contacts at every tick\n" CLI_SESSION_HELP,
    .examples = "  cobble play level.tmx\n"
                "  cobble play level.tmx --headless --input keys.txt --screenshot end.png\n",
    .opens_map = true,
    .run = play_map};
