/* Testing an area against whole shelves of the index at once. */
#ifndef COBBLE_CORE_SHELF_H
#define COBBLE_CORE_SHELF_H

#include "index.h"
#include "quad.h"

/*
 * A key has an area's right, bottom, ~left and ~top pixel in units, as bytes. Taking a body's edges
 * from it leaves four bytes below 128 if the two overlap, as long as the area's and the body's
 * widths come to 128 units at most. A body that is 256 units away may pass too, and so may an empty
 * place.
 */
#ifdef COBBLE_HAS_QUADS

typedef struct cobble_shelf_key {
    cobble_octets halves[2];
} cobble_shelf_key;

COBBLE_INLINE cobble_shelf_key cobble_shelf_key_of(cobble_rect area, const cobble_grid *grid) {
    cobble_quad edges =
        (cobble_load_quad(&area) ^ (cobble_quad){-1, -1, 0, 0}) - (cobble_quad){0, 0, 1, 1};
    cobble_unsigned_quad units = (cobble_unsigned_quad)(edges >> grid->unit_bits) << 24;
    units |= units >> 8;
    units |= units >> 16;
    return (cobble_shelf_key){{(cobble_octets)COBBLE_SHUFFLE(units, units, 2, 2, 3, 3),
                               (cobble_octets)COBBLE_SHUFFLE(units, units, 0, 0, 1, 1)}};
}

COBBLE_INLINE cobble_words cobble_shelf_gaps(const cobble_shelf *shelf, cobble_shelf_key key) {
    return (cobble_words)((key.halves[0] - (cobble_octets)cobble_load_quad(shelf->edges)) |
                          (key.halves[1] - (cobble_octets)cobble_load_quad(shelf->edges + 2)));
}

/* A bit for each place that passes: eight for one shelf, and then eight for the other. */
COBBLE_INLINE uint32_t cobble_shelves_match(const cobble_shelf *first, const cobble_shelf *second,
                                            cobble_shelf_key key) {
    cobble_words a = cobble_shelf_gaps(first, key), b = cobble_shelf_gaps(second, key);
    return cobble_byte_signs(COBBLE_SHUFFLE(a, b, 0, 2) | COBBLE_SHUFFLE(a, b, 1, 3)) ^ 0xFFFF;
}

/* The four buckets around a small area, and which of their places are worth testing. */
typedef struct cobble_shelf_block {
    const cobble_shelf *shelves[4];
    uint32_t places; /* 0 if the area is too large */
} cobble_shelf_block;

COBBLE_INLINE cobble_shelf_block cobble_shelves_around(const cobble_grid *grid, cobble_quad edges) {
    static const uint32_t distinct[4] = {0x7F, 0x7F7F, 0x7F007F, 0x7F7F7F7F};
    cobble_unsigned_quad cells =
        (cobble_unsigned_quad)(edges - cobble_load_quad(grid->reach)) +
        (cobble_unsigned_quad){0x80000000U, 0x80000000U, 0x7FFFFFFF, 0x7FFFFFFF};
    cells >>= grid->cell_bits;
    cobble_unsigned_quad buckets = (COBBLE_SHUFFLE(cells, cells, 0, 2, 0, 2) +
                                    COBBLE_SHUFFLE(cells, cells, 1, 1, 3, 3) * grid->stride) &
                                   (grid->bucket_count - 1);
    uint64_t more = ((cobble_words)cells)[1] - ((cobble_words)cells)[0];
    if (COBBLE_RARELY(more & ~UINT64_C(0x100000001)))
        return (cobble_shelf_block){0};
    return (cobble_shelf_block){{grid->shelves + buckets[0], grid->shelves + buckets[1],
                                 grid->shelves + buckets[2], grid->shelves + buckets[3]},
                                distinct[(uint32_t)(more | more >> 31)]};
}

COBBLE_INLINE uint32_t cobble_block_matches(const cobble_shelf_block *block, cobble_shelf_key key) {
    return (cobble_shelves_match(block->shelves[0], block->shelves[1], key) |
            cobble_shelves_match(block->shelves[2], block->shelves[3], key) << 16) &
           block->places;
}

COBBLE_INLINE bool cobble_block_goes_on(const cobble_shelf_block *block) {
    return (block->shelves[0]->link | block->shelves[1]->link | block->shelves[2]->link |
            block->shelves[3]->link) >= 8;
}

/* Whether the body's collider overlaps the area. With none it may say either. */
COBBLE_INLINE bool cobble_slot_meets(const cobble_bodies *bodies, uint32_t slot,
                                     cobble_quad edges) {
    const cobble_quad box = cobble_collider_quad(bodies, slot);
    return cobble_byte_signs((cobble_words)(COBBLE_SHUFFLE(box, edges, 0, 1, 4, 5) <
                                            COBBLE_SHUFFLE(box, edges, 6, 7, 2, 3))) == 0xFFFF;
}

/* True if it proves that no other body overlaps the area, which holds the body's own box. */
COBBLE_INLINE bool cobble_is_alone(const cobble_index *index, const cobble_body_traits *traits,
                                   cobble_quad edges) {
    cobble_rect area;
    memcpy(&area, &edges, sizeof area);
    int32_t own = (cobble_layers)traits->blocked_by >> traits->layer & 1;
    const cobble_grid *grid;
    for (cobble_grid_walk walk = cobble_walk_grids(index, traits->blocked_by);
         cobble_next_grid(&walk, &grid);) {
        if (grid->bucket_count == 1) {
            for (uint32_t at = 0; at < grid->count; at++)
                own -= cobble_slot_meets(index->bodies, grid->shelves->slots[at], edges);
            continue;
        }
        cobble_shelf_block block = cobble_shelves_around(grid, edges);
        if (!block.places || cobble_block_goes_on(&block))
            return false;
        own -= __builtin_popcount(cobble_block_matches(&block, cobble_shelf_key_of(area, grid)));
    }
    return own == 0;
}

#else

/* Without vectors, every body is read. */
typedef int cobble_shelf_key;
#define cobble_shelf_key_of(area, grid) ((void)(area), 0)
#define cobble_shelves_match(first, second, key) ((void)(key), 0xFFFFU)

#endif
#endif
