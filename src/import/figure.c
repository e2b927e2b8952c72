#include "figure.h"

/* Takes the unit square to itself. */
static frame flipping(uint32_t flips) {
    frame flip =
        flips & MAP_FLIP_DIAGONAL ? (frame){{0, 0}, {0, 1}, {1, 0}} : frame_of_box(0, 0, 1, 1);
    if (flips & MAP_FLIP_X)
        flip = frame_within(frame_of_box(1, 0, -1, 1), flip);
    if (flips & MAP_FLIP_Y)
        flip = frame_within(frame_of_box(0, 1, 1, -1), flip);
    return flip;
}

/* A tile's shapes, with its picture drawn in the box, and moved by its offset. */
static figure picture_in(const map_item *item, frame box, bool is_turned) {
    const map_tile *tile = &item->tile;
    double width = fmax(tile->width, 1);
    double height = fmax(tile->height, 1);
    double scale_x = frame_width(box) / (is_turned ? height : width);
    double scale_y = frame_height(box) / (is_turned ? width : height);
    if (tile->keeps_aspect && scale_x != scale_y) {
        double scale = fmin(scale_x, scale_y);
        cobble_vector share = {scale / scale_x, scale / scale_y};
        box =
            frame_within(box, frame_of_box((1 - share.x) / 2, (1 - share.y) / 2, share.x, share.y));
    }
    box.origin = frame_point(box, (cobble_vector){tile->offset.x / (is_turned ? height : width),
                                                  tile->offset.y / (is_turned ? width : height)});
    frame placing = frame_within(frame_within(box, flipping(item->flips)),
                                 frame_of_box(0, 0, 1 / width, 1 / height));
    return (figure){item, tile->shapes, tile->shape_count, width, height, placing};
}

figure cobble_tile_figure(const map_layer *layer, const map_item *item, cobble_vector corner) {
    const map_tile *tile = &item->tile;
    double width = layer->cell_width;
    double height = layer->cell_height;
    if ((tile->shape_count == 0 || item->fate.ignores_shapes) && !item->fate.sloped)
        return (figure){item, NULL, 0, width, height, frame_of_box(corner.x, corner.y, 1, 1)};
    bool is_turned = item->flips & MAP_FLIP_DIAGONAL;
    if (!tile->fits_grid) {
        width = is_turned ? tile->height : tile->width;
        height = is_turned ? tile->width : tile->height;
    }
    return picture_in(item,
                      frame_of_box(corner.x, corner.y + layer->cell_height - height, width, height),
                      is_turned);
}

figure cobble_object_figure(const cobble_object *object, const map_item *item,
                            cobble_point origin) {
    frame shift = frame_of_box(-origin.x, -origin.y, 1, 1);
    if (object->shape == COBBLE_OBJECT_TILE)
        return picture_in(item, frame_within(shift, cobble_object_frame(object)), false);
    if (item->fate.sloped && object->point_count == 0)
        return (figure){item,
                        NULL,
                        0,
                        object->width,
                        object->height,
                        frame_of_box(object->x - origin.x, object->y - origin.y, 1, 1)};
    return (figure){item, object, 1, 0, 0, shift};
}

extent cobble_figure_extent(job *job, const figure *figure) {
    const cobble_object plain = {.width = figure->width, .height = figure->height};
    size_t count = figure->shape_count ? figure->shape_count : 1;
    extent all = EXTENT_EMPTY;
    for (size_t i = 0; i < count && cobble_job_spend(job, 32); i++) {
        const cobble_object *shape = figure->shape_count ? &figure->shapes[i] : &plain;
        double margin = shape->shape == COBBLE_OBJECT_POLYLINE ? 2 : 0;
        cobble_vector corners[4];
        frame_corners(frame_within(figure->placing,
                                   frame_of_box(shape->x, shape->y, shape->width, shape->height)),
                      corners);
        for (int k = 0; k < 4; k++)
            extent_add_box(&all, corners[k].x - margin, corners[k].y - margin, 2 * margin,
                           2 * margin);
    }
    return all;
}

static void draw_plain(stamper *stamper, const figure *figure) {
    /* Lifts a slope off the centres of pixels, so that / and \ are mirror images. */
    const double lift = 1.0 / 1024;
    map_fate fate = figure->item->fate;
    double width = figure->width;
    double height = figure->height;
    const cobble_vector points[] = {{0, fate.sloped ? height - fate.left - lift : 0},
                                    {width, fate.sloped ? height - fate.right - lift : 0},
                                    {width, height},
                                    {0, height}};
    cobble_stamp_draw(
        stamper,
        &(cobble_object){.shape = COBBLE_OBJECT_POLYGON, .points = points, .point_count = 4},
        figure->placing);
}

bool cobble_figure_stamp(stamper *stamper, const figure *figure, extent clip) {
    if (!cobble_stamp_clear(stamper, extent_clip(cobble_figure_extent(stamper->job, figure), clip)))
        return false;
    if (figure->shape_count == 0)
        draw_plain(stamper, figure);
    for (size_t i = 0; i < figure->shape_count && !stamper->job->status; i++)
        cobble_stamp_draw(stamper, &figure->shapes[i], figure->placing);
    if (figure->item->fate.one_way)
        cobble_stamp_keep_face(stamper, figure->item->fate.one_way);
    return !stamper->job->status;
}
