/* Turning shapes into the pixel masks of cells. A pixel is in when its centre is. */
#ifndef COBBLE_IMPORT_STAMP_H
#define COBBLE_IMPORT_STAMP_H

#include "geometry.h"
#include "job.h"

#include "cobble/level.h"

/* Each distinct mask of a cell has a number. */
enum { MASK_EMPTY, MASK_WHOLE };

typedef struct stamper {
    job *job;
    int32_t width, height; /* Of a cell. */
    size_t row_words, words;
    job_table masks; /* A key is rows of 64-bit words. */
    uint64_t *scratch;
    JOB_ARRAY(uint64_t) band; /* The masks of one row of cells, while they are drawn. */
    JOB_ARRAY(cobble_vector) points;
    JOB_ARRAY(size_t) edges;
    JOB_ARRAY(double) crossings;
    cobble_box cells;          /* The stamp: columns and rows, */
    JOB_ARRAY(uint32_t) stamp; /* and the mask of each. */
} stamper;

bool cobble_stamper_begin(stamper *stamper, job *job, int32_t width, int32_t height);

/* Empties the stamp, and makes it the cells that the pixels touch. Cell (0, 0) starts at (0, 0). */
bool cobble_stamp_clear(stamper *stamper, extent pixels);

/* Adds an object's shape, as placed by the frame. A polyline is a thin wall. */
void cobble_stamp_draw(stamper *stamper, const cobble_object *shape, frame placing);

/* Where a shape goes on into the next cell, keeps only the part nearest that face. */
void cobble_stamp_keep_face(stamper *stamper, cobble_side face);

uint32_t cobble_mask_union(stamper *stamper, uint32_t a, uint32_t b);

/* One byte a pixel, as cobble_tile_def wants. */
void cobble_mask_unpack(const stamper *stamper, uint32_t mask, uint8_t *pixels);

/* The box of an object that has no points of its own, with its rotation. */
frame cobble_object_frame(const cobble_object *object);

/* The whole pixels whose centres are inside. */
extent cobble_pixels_within(extent area);

#endif
