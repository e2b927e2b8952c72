#include "canvas.h"

#include "output.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* Far enough to be off any canvas, and near enough that two such numbers add up safely. */
static const double FAR = 1 << 29;

bool canvas_create(canvas *canvas, int32_t width, int32_t height) {
    *canvas = (struct canvas){.width = width, .height = height, .scale = 1};
    canvas->rgb = malloc((size_t)width * (size_t)height * 3);
    if (canvas->rgb)
        canvas_fill(canvas, (cobble_box){0, 0, width, height}, CANVAS_BACKGROUND);
    return canvas->rgb != NULL;
}

bool canvas_create_for(canvas *canvas, cobble_box view, int32_t max_side) {
    double scale = max_side / fmax(fmax(view.width, view.height), 1);
    if (scale > 1)
        scale = floor(scale);
    if (!canvas_create(canvas, (int32_t)fmax(round(view.width * scale), 1),
                       (int32_t)fmax(round(view.height * scale), 1)))
        return false;
    canvas->corner = (cobble_point){view.x, view.y};
    canvas->scale = scale;
    return true;
}

void canvas_destroy(canvas *canvas) {
    free(canvas->rgb);
    canvas->rgb = NULL;
}

static int32_t nearest(double value) {
    return (int32_t)floor(value < -FAR ? -FAR : value > FAR ? FAR : value + 0.5);
}

cobble_box canvas_place(const canvas *canvas, double x, double y, double width, double height) {
    x -= canvas->corner.x;
    y -= canvas->corner.y;
    int32_t left = nearest(x * canvas->scale);
    int32_t top = nearest(y * canvas->scale);
    int32_t right = nearest((x + width) * canvas->scale);
    int32_t bottom = nearest((y + height) * canvas->scale);
    return (cobble_box){left, top, right > left ? right - left : 1,
                        bottom > top ? bottom - top : 1};
}

cobble_box canvas_view(const canvas *canvas) {
    return (cobble_box){canvas->corner.x, canvas->corner.y,
                        (int32_t)fmin(ceil(canvas->width / canvas->scale), FAR),
                        (int32_t)fmin(ceil(canvas->height / canvas->scale), FAR)};
}

static int32_t clamp(int64_t value, int32_t max) {
    return value < 0 ? 0 : value > max ? max : (int32_t)value;
}

static void mix(uint8_t *pixel, canvas_colour colour, int opacity) {
    for (int i = 0; i < 3; i++) {
        int part = colour >> (16 - 8 * i) & 0xFF;
        pixel[i] =
            (uint8_t)(opacity == 255 ? part : (part * opacity + pixel[i] * (255 - opacity)) / 255);
    }
}

void canvas_tint(canvas *canvas, cobble_box box, canvas_colour colour, int opacity) {
    int32_t left = clamp(box.x, canvas->width);
    int32_t right = clamp((int64_t)box.x + box.width, canvas->width);
    int32_t bottom = clamp((int64_t)box.y + box.height, canvas->height);
    for (int32_t y = clamp(box.y, canvas->height); y < bottom; y++) {
        uint8_t *pixel = canvas->rgb + ((size_t)y * (size_t)canvas->width + (size_t)left) * 3;
        for (int32_t x = left; x < right; x++, pixel += 3)
            mix(pixel, colour, opacity);
    }
}

void canvas_fill(canvas *canvas, cobble_box box, canvas_colour colour) {
    canvas_tint(canvas, box, colour, 255);
}

void canvas_paste(canvas *canvas, const struct canvas *panel, cobble_point at) {
    size_t row_size = (size_t)panel->width * 3;
    for (int32_t row = 0; row < panel->height; row++)
        memcpy(canvas->rgb + ((size_t)(at.y + row) * (size_t)canvas->width + (size_t)at.x) * 3,
               panel->rgb + (size_t)row * row_size, row_size);
}

void canvas_outline(canvas *canvas, cobble_box box, canvas_colour colour) {
    canvas_fill(canvas, (cobble_box){box.x, box.y, box.width, 1}, colour);
    canvas_fill(canvas, (cobble_box){box.x, box.y + box.height - 1, box.width, 1}, colour);
    canvas_fill(canvas, (cobble_box){box.x, box.y, 1, box.height}, colour);
    canvas_fill(canvas, (cobble_box){box.x + box.width - 1, box.y, 1, box.height}, colour);
}

void canvas_line(canvas *canvas, cobble_point from, cobble_point to, canvas_colour colour) {
    double dx = (double)to.x - from.x;
    double dy = (double)to.y - from.y;
    bool steep = fabs(dy) > fabs(dx);
    /* Steps along the longer axis, and only where that is on the canvas. */
    int32_t start = steep ? from.y : from.x;
    int32_t end = steep ? to.y : to.x;
    int32_t size = steep ? canvas->height : canvas->width;
    double slope = steep ? dx / dy : dx != 0 ? dy / dx : 0;
    int32_t last = clamp((int64_t)(start > end ? start : end) + 1, size);
    for (int32_t along = clamp(start < end ? start : end, size); along < last; along++) {
        int32_t across = nearest((steep ? from.x : from.y) + slope * ((double)along - start));
        canvas_fill(canvas, (cobble_box){steep ? across : along, steep ? along : across, 1, 1},
                    colour);
    }
}

/* How far in from the box's side the ellipse is, in that row of the box. */
static int32_t ellipse_inset(cobble_box box, int32_t row) {
    double v = (2.0 * row + 1) / box.height - 1;
    return nearest(box.width / 2.0 * (1 - sqrt(fmax(1 - v * v, 0))));
}

void canvas_ellipse(canvas *canvas, cobble_box box, canvas_colour colour, int opacity) {
    int32_t bottom = clamp((int64_t)box.y + box.height, canvas->height);
    for (int32_t y = clamp(box.y, canvas->height); y < bottom; y++) {
        int32_t row = y - box.y;
        int32_t inset = ellipse_inset(box, row);
        int32_t reach = ellipse_inset(box, row < box.height / 2 ? row - 1 : row + 1);
        int32_t width = reach > inset ? reach - inset : 1;
        canvas_tint(canvas, (cobble_box){box.x + inset, y, width, 1}, colour, opacity);
        canvas_tint(canvas, (cobble_box){box.x + box.width - inset - width, y, width, 1}, colour,
                    opacity);
    }
}

canvas_colour canvas_ink_colour(const cobble_ink *ink) {
    static const canvas_colour layers[] = {0x3d8bf2, 0xe5484d, 0xb57bee, 0x2ec4c4,
                                           0xf08cc0, 0xa9743f, 0xc9d94a};
    if (ink->kind == COBBLE_INK_BODY)
        return 0xffd84d;
    if (ink->kind == COBBLE_INK_SENSOR)
        return 0x7fd0ff;
    if (ink->kind == COBBLE_INK_DETECTION)
        return 0xff6b8a;
    if (ink->one_way != COBBLE_NO_SIDE)
        return 0xff9f2e;
    if (ink->layer <= COBBLE_SOLID)
        return ink->kind == COBBLE_INK_SHAPED_TILE ? 0x58c470 : 0x8790a0;
    size_t index = 0;
    while (ink->layer >> (index + 2))
        index++;
    return layers[index % (sizeof layers / sizeof *layers)];
}

/* Where something is drawn already, such as a slope under water, both show. */
static void fill_behind(canvas *canvas, cobble_box box, canvas_colour colour) {
    int32_t right = clamp((int64_t)box.x + box.width, canvas->width);
    int32_t bottom = clamp((int64_t)box.y + box.height, canvas->height);
    for (int32_t y = clamp(box.y, canvas->height); y < bottom; y++)
        for (int32_t x = clamp(box.x, canvas->width); x < right; x++) {
            uint8_t *pixel = canvas->rgb + ((size_t)y * (size_t)canvas->width + (size_t)x) * 3;
            bool is_clear = (pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == CANVAS_BACKGROUND;
            mix(pixel, colour, is_clear ? 255 : 100);
        }
}

static void pen_box(void *context, cobble_box box, const cobble_ink *ink) {
    canvas *canvas = context;
    cobble_box placed = canvas_place(canvas, box.x, box.y, box.width, box.height);
    if (ink->kind == COBBLE_INK_BODY || ink->layer == COBBLE_SOLID)
        canvas_fill(canvas, placed, canvas_ink_colour(ink));
    else
        fill_behind(canvas, placed, canvas_ink_colour(ink));
}

static cobble_point middle(const canvas *canvas, cobble_point point) {
    cobble_box pixel = canvas_place(canvas, point.x, point.y, 1, 1);
    return (cobble_point){pixel.x + pixel.width / 2, pixel.y + pixel.height / 2};
}

static void pen_line(void *context, cobble_point from, cobble_point to, const cobble_ink *ink) {
    canvas_line(context, middle(context, from), middle(context, to), canvas_ink_colour(ink));
}

static void pen_circle(void *context, cobble_point centre, double radius, const cobble_ink *ink) {
    cobble_box box =
        canvas_place(context, centre.x - radius, centre.y - radius, 2 * radius, 2 * radius);
    canvas_ellipse(context, box, canvas_ink_colour(ink), 110);
}

cobble_pen canvas_pen(canvas *canvas) {
    return (cobble_pen){.box = pen_box, .line = pen_line, .circle = pen_circle, .context = canvas};
}

static bool write_png(FILE *stream, const void *context) {
    const canvas *canvas = context;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    return png_image_write_to_stdio(&image, stream, 0, canvas->rgb, 0, NULL) != 0;
}

int canvas_save(const canvas *canvas, const char *path) {
    return cli_write_file(path, write_png, canvas);
}
