/*
 * The map's cells, as a tree of pages that are copied on write. A snapshot shares the tree, so it
 * pays only for pages edited since, and empty parts of a map take no memory.
 */
#ifndef COBBLE_CORE_CELLS_H
#define COBBLE_CORE_CELLS_H

#include "memory.h"

/* A cell's index is split into one number for the root, one for a branch and one for a leaf. */
enum { COBBLE_PAGE_BITS = 9, COBBLE_PAGE_SIZE = 1 << COBBLE_PAGE_BITS, COBBLE_ROOT_DEPTH = 2 };

/* NULL stands for a page of empty cells. */
typedef struct cobble_page {
    size_t references;
} cobble_page;

typedef struct cobble_branch {
    cobble_page page;
    cobble_page *children[];
} cobble_branch;

typedef struct cobble_leaf {
    cobble_page page;
    uint32_t cells[COBBLE_PAGE_SIZE];
} cobble_leaf;

static inline uint32_t cobble_cells_get(const cobble_page *page, uint32_t index) {
    const uint32_t last = COBBLE_PAGE_SIZE - 1;
    if (page)
        page = ((const cobble_branch *)page)->children[index >> 2 * COBBLE_PAGE_BITS];
    if (page)
        page = ((const cobble_branch *)page)->children[index >> COBBLE_PAGE_BITS & last];
    return page ? ((const cobble_leaf *)page)->cells[index & last] : 0;
}

/* The cell, in a page that only this tree holds. NULL if out of memory. */
uint32_t *cobble_cells_edit(cobble_world *world, cobble_page **root, uint32_t index);

cobble_page *cobble_cells_share(cobble_page *root);
void cobble_cells_release(cobble_world *world, cobble_page *root);

typedef void cobble_cell_change(cobble_world *world, uint32_t index, uint32_t from, uint32_t to);

/* Reports each cell that differs, without reading the pages that the trees share. */
void cobble_cells_compare(cobble_world *world, const cobble_page *from, const cobble_page *to,
                          cobble_cell_change *report);

#endif
