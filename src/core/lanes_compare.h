/*
 * Compares lists of ids with those of the last check, over any set of lane operations.
 * Which lists change is random, so each pass lists the work for the next, and does not branch.
 */
#ifndef COBBLE_CORE_LANES_COMPARE_H
#define COBBLE_CORE_LANES_COMPARE_H

#include "lanes.h"

/* One list before and now. `length` is a constant that covers both. */
typedef struct compared_lists {
    const uint32_t *before, *now;
    size_t length;
} compared_lists;

COBBLE_INLINE compared_lists lists_at(cobble_id_lists before, cobble_id_lists now, size_t list,
                                      size_t length) {
    return (compared_lists){before.ids + before.at[list], now.ids + now.at[list], length};
}

/* Masks of the lanes whose id is now at the same place, one earlier, and one later. */
typedef struct lanes_matches {
    uint64_t level, earlier, later;
} lanes_matches;

COBBLE_INLINE lanes_matches match_neighbours(cobble_lanes_equal *equal, compared_lists lists) {
    lanes_matches matches = {0, 0, 0};
    COBBLE_UNROLLED for (size_t at = 0; at < lists.length; at += COBBLE_LANES) {
        matches.level |= (uint64_t)equal(lists.before + at, lists.now + at) << at;
        matches.earlier |= (uint64_t)equal(lists.before + at + 1, lists.now + at) << at;
        matches.later |= (uint64_t)equal(lists.before + at, lists.now + at + 1) << at;
    }
    return matches;
}

/* Masks over the ids of one list before, and now. */
typedef struct lanes_change {
    uint64_t lost, gained;
} lanes_change;

/* Both are in a grid's order, so nearly every id that stays is within one place of where it was. */
COBBLE_INLINE lanes_change cancel_neighbours(lanes_matches matches, uint64_t before, uint64_t now) {
    uint64_t level = matches.level & before & now;
    uint64_t earlier = matches.earlier & before >> 1 & now;
    uint64_t later = matches.later & before & now >> 1;
    return (lanes_change){before & ~(level | earlier << 1 | later),
                          now & ~(level | earlier | later << 1)};
}

/* Looks among the lost for each id that seems to be gained. There is at least one. */
COBBLE_INLINE void cancel_the_rest(cobble_lanes_find *find, compared_lists lists,
                                   cobble_differences *differences, size_t list) {
    uint64_t lost = differences->lost[list];
    uint64_t gained = differences->gained[list];
    uint64_t unsure = gained;
    do {
        int32_t place = cobble_lowest_bit(unsure);
        uint64_t was = 0;
        COBBLE_UNROLLED for (size_t at = 0; at < lists.length; at += COBBLE_LANES) {
            was |= (uint64_t)find(lists.before + at, lists.now[place]) << at;
        }
        gained ^= (uint64_t)((was & lost) != 0) << place;
        lost &= ~was;
    } while (unsure &= unsure - 1);
    differences->lost[list] = lost;
    differences->gained[list] = gained;
}

COBBLE_INLINE void compare_long(cobble_lanes_equal *equal, cobble_lanes_find *find,
                                cobble_id_lists before, cobble_id_lists now,
                                cobble_differences *differences, size_t list) {
    compared_lists lists = lists_at(before, now, list, COBBLE_LONGEST_COMPARED);
    int32_t old_count = (int32_t)(before.at[list + 1] - before.at[list]);
    int32_t new_count = (int32_t)(now.at[list + 1] - now.at[list]);
    if (cobble_max(old_count, new_count) > COBBLE_LONGEST_COMPARED) {
        differences->gained[list] = COBBLE_UNCOMPARED;
        return;
    }
    lanes_change change = cancel_neighbours(match_neighbours(equal, lists),
                                            cobble_low_bits(old_count), cobble_low_bits(new_count));
    differences->lost[list] = change.lost;
    differences->gained[list] = change.gained;
    if (change.lost && change.gained)
        cancel_the_rest(find, lists, differences, list);
}

/* The matches in the first lanes of each list, laid out for compilers to vectorise. */
typedef struct first_matches {
    uint32_t level[COBBLE_MOST_PROBES], earlier[COBBLE_MOST_PROBES], later[COBBLE_MOST_PROBES];
} first_matches;

/* Lists are taken COBBLE_LANES at a time. Returns how many such sets have any ids. */
COBBLE_INLINE size_t match_sets(cobble_lanes_equal *equal, cobble_id_lists before,
                                cobble_id_lists now, size_t count, first_matches *all,
                                uint32_t *sets) {
    size_t filled = 0;
    for (size_t set = 0; set < count; set += COBBLE_LANES) {
        size_t end = cobble_smaller(set + COBBLE_LANES, count);
        if (before.at[set] == before.at[end] && now.at[set] == now.at[end])
            continue;
        sets[filled++] = (uint32_t)set;
        for (size_t list = set; list < end; list++) {
            lanes_matches matches =
                match_neighbours(equal, lists_at(before, now, list, COBBLE_LANES));
            all->level[list] = (uint32_t)matches.level;
            all->earlier[list] = (uint32_t)matches.earlier;
            all->later[list] = (uint32_t)matches.later;
        }
        for (size_t list = end; list % COBBLE_LANES; list++)
            all->level[list] = all->earlier[list] = all->later[list] = 0;
    }
    return filled;
}

/* What is left to do for a list. */
enum { LIST_IS_SETTLED, LIST_IS_IN_DOUBT, LIST_IS_LONG = 3 };

COBBLE_INLINE void cancel_in_set(cobble_id_lists before, cobble_id_lists now, uint32_t count,
                                 const first_matches *all, size_t set,
                                 cobble_differences *restrict differences, uint32_t *states) {
    COBBLE_NOT_UNROLLED for (size_t i = 0; i < COBBLE_LANES; i++) {
        size_t list = set + i;
        uint32_t exists = 0U - ((uint32_t)list < count);
        uint32_t old_count = (before.at[list + 1] - before.at[list]) & exists;
        uint32_t new_count = (now.at[list + 1] - now.at[list]) & exists;
        lanes_change change = cancel_neighbours(
            (lanes_matches){all->level[list], all->earlier[list], all->later[list]},
            ~(~0U << (old_count & 31)), ~(~0U << (new_count & 31)));
        uint32_t lost = (uint32_t)change.lost, gained = (uint32_t)change.gained;
        differences->lost[list] = lost;
        differences->gained[list] = gained;
        uint32_t in_doubt = (lost != 0) & (gained != 0);
        uint32_t is_long = (old_count > COBBLE_LANES) | (new_count > COBBLE_LANES);
        states[i] = in_doubt * LIST_IS_IN_DOUBT | is_long * LIST_IS_LONG;
    }
}

/* Appends the lists of the set that the mask picks. */
COBBLE_INLINE void pick_lists(cobble_lanes_pack *pack, size_t set, uint32_t mask,
                              cobble_picked_lists *picked) {
    uint32_t lists[COBBLE_LANES];
    COBBLE_NOT_UNROLLED for (uint32_t i = 0; i < COBBLE_LANES; i++) {
        lists[i] = (uint32_t)set + i;
    }
    pack(lists, mask, picked->lists + picked->count);
    picked->count += cobble_count_bits(mask);
}

COBBLE_INLINE void compare_with(cobble_lanes_equal *equal, cobble_lanes_find *find,
                                cobble_lanes_pack *pack, cobble_id_lists before,
                                cobble_id_lists now, uint32_t count,
                                cobble_differences *restrict differences) {
    first_matches matches;
    uint32_t sets[COBBLE_MOST_PROBES / COBBLE_LANES], states[COBBLE_LANES];
    cobble_picked_lists in_doubt, too_long;
    in_doubt.count = too_long.count = differences->changed.count = 0;
    size_t filled = match_sets(equal, before, now, count, &matches, sets);
    for (size_t i = 0; i < filled; i++) {
        cancel_in_set(before, now, count, &matches, sets[i], differences, states);
        pick_lists(pack, sets[i], find(states, LIST_IS_IN_DOUBT), &in_doubt);
        pick_lists(pack, sets[i], find(states, LIST_IS_LONG), &too_long);
    }
    for (size_t i = 0; i < in_doubt.count; i++)
        cancel_the_rest(find, lists_at(before, now, in_doubt.lists[i], COBBLE_LANES), differences,
                        in_doubt.lists[i]);
    for (size_t i = 0; i < too_long.count; i++)
        compare_long(equal, find, before, now, differences, too_long.lists[i]);
    for (size_t i = 0; i < filled; i++) {
        COBBLE_NOT_UNROLLED for (size_t j = 0; j < COBBLE_LANES; j++) {
            uint64_t either = differences->lost[sets[i] + j] | differences->gained[sets[i] + j];
            states[j] = (uint32_t)(either | either >> 32);
        }
        pick_lists(pack, sets[i], find(states, 0) ^ 0xFFFF, &differences->changed);
    }
}

#endif
