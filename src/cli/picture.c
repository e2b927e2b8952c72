#include "picture.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LABELS = 200, MAX_LABEL_BYTES = 24, MARKER = 3 };

typedef struct labels {
    cobble_box boxes[MAX_LABELS];
    size_t count;
} labels;

const char *picture_tile_name(const char *layer, cobble_side one_way) {
    static const char *const names[] = {[COBBLE_LEFT] = "one-way-left",
                                        [COBBLE_RIGHT] = "one-way-right",
                                        [COBBLE_TOP] = "one-way",
                                        [COBBLE_BOTTOM] = "one-way-bottom"};
    return one_way ? names[one_way] : layer;
}

static bool overlap(cobble_box a, cobble_box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static cobble_point place_point(const canvas *canvas, cobble_vector point) {
    cobble_box box = canvas_place(canvas, point.x, point.y, 0, 0);
    return (cobble_point){box.x, box.y};
}

static void draw_object(canvas *canvas, const cobble_object *object, cobble_box box) {
    const canvas_colour colour = PICTURE_OBJECT_COLOUR;
    size_t count = object->point_count;
    if (count) {
        for (size_t i = object->shape == COBBLE_OBJECT_POLYLINE; i < count; i++)
            canvas_line(canvas, place_point(canvas, object->points[(i + count - 1) % count]),
                        place_point(canvas, object->points[i]), colour);
    } else if (object->width == 0 && object->height == 0) {
        canvas_fill(canvas, (cobble_box){box.x - MARKER, box.y, 2 * MARKER + 1, 1}, colour);
        canvas_fill(canvas, (cobble_box){box.x, box.y - MARKER, 1, 2 * MARKER + 1}, colour);
    } else if (object->shape == COBBLE_OBJECT_ELLIPSE) {
        canvas_ellipse(canvas, box, colour, 255);
    } else {
        canvas_outline(canvas, box, colour);
    }
}

static void draw_label(canvas *canvas, labels *labels, const cobble_object *object,
                       cobble_box box) {
    char text[MAX_LABEL_BYTES + 1];
    (void)snprintf(text, sizeof text, "%s", *object->name ? object->name : object->type);
    int32_t width = (int32_t)strlen(text) * CANVAS_GLYPH_WIDTH + 1;
    cobble_box place = {box.x, box.y - CANVAS_GLYPH_HEIGHT - MARKER, width,
                        CANVAS_GLYPH_HEIGHT + 1};
    place.x = place.x + width > canvas->width ? canvas->width - width : place.x < 0 ? 0 : place.x;
    place.y = place.y < 0 ? 0 : place.y;
    if (!*text || labels->count == MAX_LABELS)
        return;
    for (size_t i = 0; i < labels->count; i++)
        if (overlap(place, labels->boxes[i]))
            return;
    labels->boxes[labels->count++] = place;
    canvas_tint(canvas, place, CANVAS_BACKGROUND, 200);
    canvas_text(canvas, (cobble_point){place.x + 1, place.y + 1}, 1, text, PICTURE_OBJECT_COLOUR);
}

void picture_objects(canvas *canvas, const cobble_level *level, bool labelled) {
    const cobble_box all = {0, 0, canvas->width, canvas->height};
    labels labels = {0};
    for (int pass = 0; pass <= labelled; pass++)
        for (size_t i = 0; i < level->object_count; i++) {
            const cobble_object *object = &level->objects[i];
            cobble_box box =
                canvas_place(canvas, object->x, object->y, object->width, object->height);
            if (!overlap(box, all))
                continue;
            if (pass == 0)
                draw_object(canvas, object, box);
            else
                draw_label(canvas, &labels, object, box);
        }
}
