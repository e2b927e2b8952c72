#include "world.h"

static size_t page_children(const cobble_world *world, int depth) {
    size_t cells = (size_t)world->def.columns * (size_t)world->def.rows;
    size_t needed = ((cells - 1) >> depth * COBBLE_PAGE_BITS) + 1;
    return depth == COBBLE_ROOT_DEPTH || needed < COBBLE_PAGE_SIZE ? needed : COBBLE_PAGE_SIZE;
}

static size_t page_bytes(const cobble_world *world, int depth) {
    return depth ? sizeof(cobble_branch) + page_children(world, depth) * sizeof(cobble_page *)
                 : sizeof(cobble_leaf);
}

cobble_page *cobble_cells_share(cobble_page *root) {
    if (root)
        root->references++;
    return root;
}

static bool own_page(cobble_world *world, cobble_page **page, int depth) {
    if (*page && (*page)->references == 1)
        return true;
    cobble_page *copy = cobble_allocate(world, page_bytes(world, depth));
    if (!copy)
        return false;
    if (*page) {
        memcpy(copy, *page, page_bytes(world, depth));
        (*page)->references--;
        for (size_t i = 0, count = depth ? page_children(world, depth) : 0; i < count; i++)
            cobble_cells_share(((cobble_branch *)copy)->children[i]);
    }
    copy->references = 1;
    *page = copy;
    return true;
}

uint32_t *cobble_cells_edit(cobble_world *world, cobble_page **root, uint32_t index) {
    cobble_page **page = root;
    for (int depth = COBBLE_ROOT_DEPTH; own_page(world, page, depth); depth--) {
        if (depth == 0)
            return &((cobble_leaf *)*page)->cells[index];
        int shift = depth * COBBLE_PAGE_BITS;
        page = &((cobble_branch *)*page)->children[index >> shift];
        index &= (uint32_t)cobble_low_bits(shift);
    }
    return NULL;
}

static void release_page(cobble_world *world, cobble_page *page, int depth) {
    if (!page || --page->references)
        return;
    for (size_t i = 0, count = depth ? page_children(world, depth) : 0; i < count; i++)
        release_page(world, ((cobble_branch *)page)->children[i], depth - 1);
    cobble_release(world, page, page_bytes(world, depth));
}

void cobble_cells_release(cobble_world *world, cobble_page *root) {
    release_page(world, root, COBBLE_ROOT_DEPTH);
}

static const cobble_page *child_page(const cobble_page *page, uint32_t i) {
    return page ? ((const cobble_branch *)page)->children[i] : NULL;
}

static uint32_t leaf_cell(const cobble_page *page, uint32_t i) {
    return page ? ((const cobble_leaf *)page)->cells[i] : 0;
}

static void compare_pages(cobble_world *world, const cobble_page *from, const cobble_page *to,
                          int depth, uint32_t first, cobble_cell_change *report) {
    if (from == to)
        return;
    size_t count = page_children(world, depth);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = first + (i << depth * COBBLE_PAGE_BITS);
        if (depth)
            compare_pages(world, child_page(from, i), child_page(to, i), depth - 1, index, report);
        else if (leaf_cell(from, i) != leaf_cell(to, i))
            report(world, index, leaf_cell(from, i), leaf_cell(to, i));
    }
}

void cobble_cells_compare(cobble_world *world, const cobble_page *from, const cobble_page *to,
                          cobble_cell_change *report) {
    compare_pages(world, from, to, COBBLE_ROOT_DEPTH, 0, report);
}
