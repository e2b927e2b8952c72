/* The picture that `simulate` leaves: the whole level, a close-up of one radar, and a legend. */
#include "canvas.h"
#include "command.h"
#include "crowd.h"
#include "legend.h"

#include <math.h>

enum { MARGIN = 24, HEADER = 96, MIN_WIDTH = 1100, TEXT_SIZE = 2 };
enum { LEVEL_SIDE = 2048, CLOSE_UP_SIDE = 640 };
enum { PAPER = 0x0b0d12, DIM_TEXT = 0x9aa3b2, DETECTION = 0x35607f };

static const cobble_ink body_ink = {.kind = COBBLE_INK_BODY};
static const cobble_ink radar_ink = {.kind = COBBLE_INK_DETECTION};

/* What one pass over the world draws on the canvas. */
typedef struct painter {
    canvas *canvas;
    cobble_body watcher;
} painter;

static void paint_body(void *context, cobble_box box, const cobble_ink *ink) {
    canvas *canvas = ((painter *)context)->canvas;
    if (ink->kind == COBBLE_INK_BODY)
        canvas_pen(canvas).box(canvas, box, ink);
}

static void paint_watchers_line(void *context, cobble_point from, cobble_point to,
                                const cobble_ink *ink) {
    painter *painter = context;
    if (ink->body.index == painter->watcher.index)
        canvas_pen(painter->canvas).line(painter->canvas, from, to, ink);
}

static void paint_faint_line(void *context, cobble_point from, cobble_point to,
                             const cobble_ink *ink) {
    (void)ink;
    cobble_box start = canvas_place(context, from.x, from.y, 1, 1);
    cobble_box end = canvas_place(context, to.x, to.y, 1, 1);
    canvas_line(context, (cobble_point){start.x, start.y}, (cobble_point){end.x, end.y}, DETECTION);
}

/* The bodies are drawn again on top, or the detections would bury them. */
static void paint_world(canvas *canvas, cobble_world *world, cobble_body watcher) {
    cobble_box view = canvas_view(canvas);
    cobble_pen below = {.box = canvas_pen(canvas).box, .line = paint_faint_line, .context = canvas};
    cobble_pen above = {
        .box = paint_body, .line = paint_watchers_line, .context = &(painter){canvas, watcher}};
    cobble_world_draw(world, &below, &view);
    cobble_world_draw(world, &above, &view);
}

static cobble_point position_of(const crowd *crowd, cobble_body body) {
    cobble_point position = {0};
    cobble_body_get_position(crowd->level->world, body, &position);
    return position;
}

static cobble_body nearest_the_middle(const crowd *crowd) {
    double x = 0, y = 0, count = (double)crowd->count;
    for (size_t i = 0; i < crowd->count; i++) {
        cobble_point position = position_of(crowd, crowd->bodies[i]);
        x += position.x;
        y += position.y;
    }
    cobble_point middle = {(int32_t)(x / count), (int32_t)(y / count)};
    cobble_body body = crowd->bodies[0];
    cobble_query_nearest(crowd->level->world, middle, INFINITY, NULL, &body, NULL);
    return body;
}

static void paint_close_up(canvas *canvas, const crowd *crowd, cobble_body watcher,
                           double level_scale) {
    cobble_point centre = position_of(crowd, watcher);
    double scale = fmax(CLOSE_UP_SIDE / (7.0 * crowd->radius), 2 * level_scale);
    canvas->scale = scale > 1 ? round(scale) : scale;
    canvas->corner = (cobble_point){centre.x - (int32_t)(canvas->width / canvas->scale / 2),
                                    centre.y - (int32_t)(canvas->height / canvas->scale / 2)};
    paint_world(canvas, crowd->level->world, watcher);
    cobble_box reach =
        canvas_place(canvas, centre.x + 0.5 - crowd->radius, centre.y + 0.5 - crowd->radius,
                     2.0 * crowd->radius, 2.0 * crowd->radius);
    canvas_ellipse(canvas, reach, canvas_ink_colour(&radar_ink), 255);
}

static legend legend_of(const cobble_world *world) {
    legend legend = {0};
    legend_add(&legend, "body", canvas_ink_colour(&body_ink), false);
    legend_add(&legend, "detection", DETECTION, false);
    legend_add(&legend, "one radar", canvas_ink_colour(&radar_ink), false);
    legend_add_tiles(&legend, world);
    return legend;
}

/* Beside the level, or under one that is too flat to stand beside. */
static cobble_box close_up_place(const canvas *level) {
    if (level->height < CLOSE_UP_SIDE)
        return (cobble_box){MARGIN, HEADER + level->height + MARGIN, level->width, CLOSE_UP_SIDE};
    return (cobble_box){2 * MARGIN + level->width, HEADER, CLOSE_UP_SIDE, level->height};
}

static bool paint_sheet(canvas *sheet, canvas *level, canvas *close_up, const crowd *crowd) {
    if (!canvas_create_for(level, crowd->level->bounds, LEVEL_SIDE))
        return false;
    cobble_box place = close_up_place(level);
    cobble_body watcher = nearest_the_middle(crowd);
    legend legend = legend_of(crowd->level->world);
    cobble_point footer = {MARGIN, place.y + place.height + MARGIN};
    int32_t width = (int32_t)fmax(place.x + place.width + MARGIN, MIN_WIDTH);
    int32_t height = footer.y + legend_draw(&legend, NULL, footer, width - 2 * MARGIN) + MARGIN / 2;
    if (!canvas_create(close_up, place.width, place.height) || !canvas_create(sheet, width, height))
        return false;

    paint_world(level, crowd->level->world, watcher);
    paint_close_up(close_up, crowd, watcher, level->scale);
    cobble_box view = canvas_view(close_up);
    canvas_outline(level, canvas_place(level, view.x, view.y, view.width, view.height),
                   CANVAS_TEXT);
    canvas_outline(close_up, (cobble_box){0, 0, place.width, place.height}, CANVAS_TEXT);

    canvas_fill(sheet, (cobble_box){0, 0, sheet->width, sheet->height}, PAPER);
    canvas_paste(sheet, level, (cobble_point){MARGIN, HEADER});
    canvas_paste(sheet, close_up, (cobble_point){place.x, place.y});
    legend_draw(&legend, sheet, footer, width - 2 * MARGIN);
    return true;
}

int crowd_save_picture(const crowd *crowd, const char *title, const char *caption,
                       const char *path) {
    canvas sheet = {0}, level = {0}, close_up = {0};
    int status;
    if (paint_sheet(&sheet, &level, &close_up, crowd)) {
        canvas_text(&sheet, (cobble_point){MARGIN, MARGIN}, TEXT_SIZE + 1, title, CANVAS_TEXT);
        canvas_text(&sheet, (cobble_point){MARGIN, MARGIN + 38}, TEXT_SIZE, caption, DIM_TEXT);
        status = canvas_save(&sheet, path);
    } else {
        status = cli_fail("%s: out of memory", path);
    }
    canvas_destroy(&sheet);
    canvas_destroy(&level);
    canvas_destroy(&close_up);
    return status;
}
