#include "stamp.h"

#include <stdlib.h>
#include <string.h>

/* A centre on an edge is in if the shape lies to its right, or below. This absorbs rounding. */
static const double TIE = 1e-6;

/* A polygon, or else the ellipse that fills the frame. */
typedef struct outline {
    const cobble_vector *points;
    size_t count;
    frame ellipse;
} outline;

static double first_pixel_from(double edge) {
    return ceil(edge - 0.5 - TIE);
}

extent cobble_pixels_within(extent area) {
    return (extent){first_pixel_from(area.left), first_pixel_from(area.top),
                    first_pixel_from(area.right), first_pixel_from(area.bottom)};
}

static uint32_t number_mask(stamper *stamper, const uint64_t *words) {
    uint64_t any = 0;
    for (size_t i = 0; i < stamper->words; i++)
        any |= words[i];
    return any ? cobble_job_number(stamper->job, &stamper->masks, words,
                                   stamper->words * sizeof *words)
               : MASK_EMPTY;
}

static const uint64_t *words_of(const stamper *stamper, uint32_t mask) {
    return job_entry_of(&stamper->masks, mask)->key;
}

static void set_bits(uint64_t *row, int32_t from, int32_t to) {
    while (from < to) {
        int32_t count = to - from < 64 - from % 64 ? to - from : 64 - from % 64;
        row[from / 64] |= UINT64_MAX >> (64 - count) << (from % 64);
        from += count;
    }
}

bool cobble_stamper_begin(stamper *stamper, job *job, int32_t width, int32_t height) {
    size_t row_words = ((size_t)width + 63) / 64;
    *stamper = (struct stamper){.job = job,
                                .width = width,
                                .height = height,
                                .row_words = row_words,
                                .words = row_words * (size_t)height};
    stamper->scratch = cobble_job_allocate(job, stamper->words, sizeof(uint64_t));
    if (!stamper->scratch)
        return false;
    for (size_t y = 0; y < (size_t)height; y++)
        set_bits(stamper->scratch + y * row_words, 0, width);
    return number_mask(stamper, stamper->scratch) == MASK_WHOLE;
}

uint32_t cobble_mask_union(stamper *stamper, uint32_t a, uint32_t b) {
    if (a == b || b == MASK_EMPTY || a == MASK_WHOLE)
        return a;
    if (a == MASK_EMPTY || b == MASK_WHOLE || !cobble_job_spend(stamper->job, 4 * stamper->words))
        return b;
    const uint64_t *first = words_of(stamper, a);
    const uint64_t *second = words_of(stamper, b);
    for (size_t i = 0; i < stamper->words; i++)
        stamper->scratch[i] = first[i] | second[i];
    return number_mask(stamper, stamper->scratch);
}

static size_t bit_of(const stamper *stamper, int32_t x, int32_t y) {
    return (size_t)y * stamper->row_words * 64 + (size_t)x;
}

static bool has_bit(const uint64_t *words, size_t bit) {
    return words[bit / 64] >> (bit % 64) & 1;
}

void cobble_mask_unpack(const stamper *stamper, uint32_t mask, uint8_t *pixels) {
    const uint64_t *words = words_of(stamper, mask);
    for (int32_t y = 0; y < stamper->height; y++)
        for (int32_t x = 0; x < stamper->width; x++)
            *pixels++ = has_bit(words, bit_of(stamper, x, y));
}

/* The columns and rows that hold those whole pixels. */
static extent cells_holding(const stamper *stamper, extent pixels) {
    return (extent){floor(pixels.left / stamper->width), floor(pixels.top / stamper->height),
                    ceil(pixels.right / stamper->width), ceil(pixels.bottom / stamper->height)};
}

static cobble_box box_of(extent cells) {
    if (!(cells.left < cells.right && cells.top < cells.bottom))
        return (cobble_box){0};
    return (cobble_box){(int32_t)cells.left, (int32_t)cells.top,
                        (int32_t)(cells.right - cells.left), (int32_t)(cells.bottom - cells.top)};
}

bool cobble_stamp_clear(stamper *stamper, extent pixels) {
    stamper->cells = (cobble_box){0};
    stamper->stamp.count = 0;
    if (extent_is_empty(pixels))
        return true;
    if (!extent_is_within_limits(
            (extent){pixels.left / 2, pixels.top / 2, pixels.right / 2, pixels.bottom / 2}))
        return cobble_job_stop(stamper->job, COBBLE_LIMIT,
                               "a shape reaches past the limit of +-%d pixels",
                               COBBLE_MAX_COORDINATE);
    cobble_box cells = box_of(cells_holding(stamper, cobble_pixels_within(pixels)));
    uint64_t count = (uint64_t)cells.width * (uint64_t)cells.height;
    if (!cobble_job_spend(stamper->job, 4 * count) ||
        !JOB_RESERVE(stamper->job, stamper->stamp, (size_t)count + 1))
        return false;
    stamper->cells = cells;
    stamper->stamp.count = (size_t)count;
    memset(stamper->stamp.items, 0, (size_t)count * sizeof(uint32_t));
    return true;
}

static uint32_t *stamp_at(const stamper *stamper, int32_t column, int32_t row) {
    cobble_box cells = stamper->cells;
    return &stamper->stamp
                .items[(size_t)(row - cells.y) * (size_t)cells.width + (size_t)(column - cells.x)];
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cobble_vector point_after(const outline *outline, size_t index) {
    return outline->points[index + 1 < outline->count ? index + 1 : 0];
}

static size_t cross_polygon(stamper *stamper, const outline *outline, double y) {
    double *xs = stamper->crossings.items;
    size_t count = 0;
    for (size_t i = 0; i < stamper->edges.count; i++) {
        cobble_vector a = outline->points[stamper->edges.items[i]];
        cobble_vector b = point_after(outline, stamper->edges.items[i]);
        if ((a.y <= y + TIE) != (b.y <= y + TIE))
            xs[count++] = a.x + (b.x - a.x) * fmin(fmax((y - a.y) / (b.y - a.y), 0), 1);
    }
    if (count > 2 ? cobble_job_spend(stamper->job, 64 * count) : count == 2 && xs[0] > xs[1])
        qsort(xs, count, sizeof *xs, compare_numbers);
    return count;
}

static size_t cross_ellipse(stamper *stamper, frame box, double y) {
    cobble_vector centre = frame_point(box, (cobble_vector){0.5, 0.5});
    double reach = (box.across.y * box.across.y + box.down.y * box.down.y) / 4; /* Squared. */
    double dy = y - centre.y;
    if (!(dy * dy < reach))
        return 0;
    double lean = (box.across.x * box.across.y + box.down.x * box.down.y) / 4;
    double area = fabs(box.across.x * box.down.y - box.across.y * box.down.x) / 4;
    double middle = centre.x + dy * lean / reach;
    double half = area * sqrt(reach - dy * dy) / reach;
    stamper->crossings.items[0] = middle - half;
    stamper->crossings.items[1] = middle + half;
    return 2;
}

static void draw_span(stamper *stamper, cobble_box cells, int32_t y, double left, double right) {
    double start = (double)cells.x * stamper->width;
    double limit = (double)cells.width * stamper->width;
    int32_t from = (int32_t)fmin(fmax(first_pixel_from(left) - start, 0), limit);
    int32_t to = (int32_t)fmin(fmax(first_pixel_from(right) - start, 0), limit);
    uint64_t *row = stamper->band.items + (size_t)(from / stamper->width) * stamper->words +
                    (size_t)y * stamper->row_words;
    for (int32_t cell = from - from % stamper->width; cell < to; cell += stamper->width) {
        set_bits(row, from > cell ? from - cell : 0,
                 to - cell < stamper->width ? to - cell : stamper->width);
        row += stamper->words;
    }
}

static void draw_band(stamper *stamper, const outline *outline, cobble_box cells, int32_t row) {
    double top = (double)row * stamper->height;
    stamper->edges.count = 0;
    for (size_t i = 0; i < outline->count; i++) {
        double a = outline->points[i].y;
        double b = point_after(outline, i).y;
        if (fmax(a, b) > top && fmin(a, b) < top + stamper->height)
            stamper->edges.items[stamper->edges.count++] = i;
    }
    if (!cobble_job_spend(stamper->job, 4 * (outline->count +
                                             (stamper->edges.count + 8) * (size_t)stamper->height)))
        return;
    memset(stamper->band.items, 0, (size_t)cells.width * stamper->words * sizeof(uint64_t));
    for (int32_t y = 0; y < stamper->height; y++) {
        size_t count = outline->count ? cross_polygon(stamper, outline, top + y + 0.5)
                                      : cross_ellipse(stamper, outline->ellipse, top + y + 0.5);
        for (size_t i = 0; i + 1 < count; i += 2)
            draw_span(stamper, cells, y, stamper->crossings.items[i],
                      stamper->crossings.items[i + 1]);
    }
    for (int32_t i = 0; i < cells.width; i++) {
        uint32_t *mask = stamp_at(stamper, cells.x + i, row);
        *mask = cobble_mask_union(
            stamper, *mask, number_mask(stamper, stamper->band.items + (size_t)i * stamper->words));
    }
}

/* `hull` is the polygon's points, or the corners of the ellipse's frame. */
static void draw_outline(stamper *stamper, const outline *outline, const cobble_vector *hull,
                         size_t hull_count) {
    job *job = stamper->job;
    extent all = EXTENT_EMPTY;
    for (size_t i = 0; i < hull_count; i++)
        extent_add(&all, hull[i]);
    cobble_box stamp = stamper->cells;
    all = cells_holding(stamper, cobble_pixels_within(all));
    cobble_box cells = box_of(extent_clip(
        all, (extent){stamp.x, stamp.y, stamp.x + stamp.width, stamp.y + stamp.height}));
    uint64_t band = (uint64_t)cells.width * stamper->words;
    if (!cobble_job_spend(job, 64 + 2 * band * (uint64_t)cells.height) || band == 0 ||
        !JOB_RESERVE(job, stamper->band, (size_t)band) ||
        !JOB_RESERVE(job, stamper->edges, outline->count) ||
        !JOB_RESERVE(job, stamper->crossings, outline->count + 2))
        return;
    for (int32_t row = cells.y; row < cells.y + cells.height && !job->status; row++)
        draw_band(stamper, outline, cells, row);
}

static void draw_frame(stamper *stamper, frame box, bool is_ellipse) {
    cobble_vector corners[4];
    frame_corners(box, corners);
    draw_outline(stamper, &(outline){corners, is_ellipse ? 0 : 4, box}, corners, 4);
}

static void draw_capsule(stamper *stamper, frame box, double width, double height) {
    double end_x = fmin(height / width, 1); /* The size of a round end, as a share of the box. */
    double end_y = fmin(width / height, 1);
    draw_frame(stamper, frame_within(box, frame_of_box(0, 0, end_x, end_y)), true);
    draw_frame(stamper, frame_within(box, frame_of_box(1 - end_x, 1 - end_y, end_x, end_y)), true);
    draw_frame(stamper,
               frame_within(box, width > height ? frame_of_box(end_x / 2, 0, 1 - end_x, 1)
                                                : frame_of_box(0, end_y / 2, 1, 1 - end_y)),
               false);
}

/* Thick enough to have no gaps at any angle, and one pixel thick when it is level or upright. */
static void draw_segment(stamper *stamper, cobble_vector from, cobble_vector to) {
    const double half = 0.75;
    double length = hypot(to.x - from.x, to.y - from.y);
    if (!(length > 0))
        return;
    cobble_vector along = {(to.x - from.x) / length, (to.y - from.y) / length};
    frame line = {{from.x + 0.5, from.y + 0.5}, along, {-along.y, along.x}};
    draw_frame(stamper, frame_within(line, frame_of_box(-half, -half, length + 2 * half, 2 * half)),
               false);
}

frame cobble_object_frame(const cobble_object *object) {
    if (object->point_count != 4)
        return frame_of_box(object->x, object->y, object->width, object->height);
    const cobble_vector *corners = object->points;
    return (frame){corners[0],
                   {corners[1].x - corners[0].x, corners[1].y - corners[0].y},
                   {corners[3].x - corners[0].x, corners[3].y - corners[0].y}};
}

void cobble_stamp_draw(stamper *stamper, const cobble_object *shape, frame placing) {
    size_t count = shape->point_count;
    if (shape->shape != COBBLE_OBJECT_POLYGON && shape->shape != COBBLE_OBJECT_POLYLINE) {
        frame box = cobble_object_frame(shape);
        if (shape->shape == COBBLE_OBJECT_CAPSULE)
            draw_capsule(stamper, frame_within(placing, box), frame_width(box), frame_height(box));
        else
            draw_frame(stamper, frame_within(placing, box), shape->shape == COBBLE_OBJECT_ELLIPSE);
        return;
    }
    if (!cobble_job_spend(stamper->job, 8 * count) ||
        !JOB_RESERVE(stamper->job, stamper->points, count))
        return;
    cobble_vector *points = stamper->points.items;
    for (size_t i = 0; i < count; i++)
        points[i] = frame_point(placing, shape->points[i]);
    if (shape->shape == COBBLE_OBJECT_POLYGON)
        draw_outline(stamper, &(outline){.points = points, .count = count}, points, count);
    else
        for (size_t i = 1; i < count; i++)
            draw_segment(stamper, points[i - 1], points[i]);
}

/* The pixel that far in from the face, in one of the lines that run in from it. */
static size_t bit_behind(const stamper *stamper, cobble_side face, int32_t line, int32_t depth) {
    if (face == COBBLE_TOP || face == COBBLE_BOTTOM)
        return bit_of(stamper, line, face == COBBLE_TOP ? depth : stamper->height - 1 - depth);
    return bit_of(stamper, face == COBBLE_LEFT ? depth : stamper->width - 1 - depth, line);
}

static uint32_t without_continuations(stamper *stamper, uint32_t mask, uint32_t in_front,
                                      cobble_side face) {
    bool is_upright = face == COBBLE_TOP || face == COBBLE_BOTTOM;
    int32_t lines = is_upright ? stamper->width : stamper->height;
    int32_t depth = is_upright ? stamper->height : stamper->width;
    if (in_front == MASK_WHOLE && mask == MASK_WHOLE)
        return MASK_EMPTY;
    if (!cobble_job_spend(stamper->job, (uint64_t)lines * (uint64_t)depth))
        return mask;
    uint64_t *words =
        memcpy(stamper->scratch, words_of(stamper, mask), stamper->words * sizeof *words);
    for (int32_t line = 0; line < lines; line++) {
        if (!has_bit(words_of(stamper, in_front), bit_behind(stamper, face, line, depth - 1)))
            continue;
        for (int32_t i = 0; i < depth && has_bit(words, bit_behind(stamper, face, line, i)); i++) {
            size_t bit = bit_behind(stamper, face, line, i);
            words[bit / 64] &= ~((uint64_t)1 << (bit % 64));
        }
    }
    return number_mask(stamper, words);
}

/* Each cell is a one-way blocker of its own, so the rest would be ledges inside the shape. */
void cobble_stamp_keep_face(stamper *stamper, cobble_side face) {
    int32_t dx = (face == COBBLE_RIGHT) - (face == COBBLE_LEFT);
    int32_t dy = (face == COBBLE_BOTTOM) - (face == COBBLE_TOP);
    cobble_box cells = stamper->cells;
    /* From the far side, so that the cell in front is still as it was drawn. */
    for (int32_t i = 0; i < cells.height - abs(dy); i++)
        for (int32_t k = 0; k < cells.width - abs(dx); k++) {
            int32_t row = cells.y + (dy < 0 ? cells.height - 1 - i : i);
            int32_t column = cells.x + (dx < 0 ? cells.width - 1 - k : k);
            uint32_t *mask = stamp_at(stamper, column, row);
            uint32_t in_front = *stamp_at(stamper, column + dx, row + dy);
            if (*mask && in_front)
                *mask = without_continuations(stamper, *mask, in_front, face);
        }
}
