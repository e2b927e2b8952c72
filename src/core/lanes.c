/* The inner loops, written once over the lane operations, and the choice of instruction set. */
#include "lanes_neon.h"
#include "lanes_plain.h"
#include "lanes_x86.h"

/* Probes land all over a grid that may not fit the cache, so its spots are fetched this early. */
#define PROBES_AHEAD 4

COBBLE_INLINE void fetch_spots(const cobble_probe *probe) {
    const uint32_t *cell = probe->cell;
    for (uint32_t row = 0; row < probe->rows; row++, cell += probe->stride) {
        const cobble_spot *spots = probe->spots + cell[0];
        COBBLE_PREFETCH(spots);
        COBBLE_PREFETCH(spots + COBBLE_LANES / 2);
        COBBLE_PREFETCH(spots + COBBLE_LANES - 1);
    }
}

COBBLE_INLINE size_t scan_with(cobble_lanes_sift *sift, const cobble_probe *probes, size_t count,
                               uint32_t *found, size_t room, uint32_t *ends) {
    size_t end = ends[0];
    for (size_t i = 0; i < count; i++) {
        if (i + PROBES_AHEAD < count)
            fetch_spots(&probes[i + PROBES_AHEAD]);
        const cobble_probe probe = probes[i];
        const uint32_t *cell = probe.cell;
        for (uint32_t row = 0; row < probe.rows; row++, cell += probe.stride) {
            uint32_t at = cell[0];
            uint32_t stop = cell[probe.columns];
            do {
                if (COBBLE_RARELY(end + 2 * COBBLE_LANES > room))
                    return i;
                end += sift(probe.spots + at, stop - at, &probe, found + end);
                at += COBBLE_LANES;
            } while (at < stop);
        }
        ends[i + 1] = (uint32_t)end;
    }
    return count;
}

COBBLE_INLINE cobble_difference compare_with(cobble_lanes_match *match, cobble_lanes_pick *pick,
                                             const uint32_t *before, uint32_t before_count,
                                             const uint32_t *now, uint32_t now_count,
                                             uint32_t gained_tag, uint32_t lost_tag,
                                             uint32_t *changes) {
    uint32_t alone = ~match(now, now_count, before, before_count);
    uint32_t gained = alone & (uint32_t)cobble_low_bits((int32_t)now_count);
    uint32_t lost = alone >> COBBLE_LANES & (uint32_t)cobble_low_bits((int32_t)before_count);
    gained = pick(now, gained, gained_tag, changes);
    return (cobble_difference){gained, pick(before, lost, lost_tag, changes + gained)};
}

/* Defines set_scan and set_compare, with the set's operations inlined. */
#define DEFINE_LANE_LOOPS(set, attributes)                                                         \
    static attributes size_t set##_scan(const cobble_probe *probes, size_t count, uint32_t *found, \
                                        size_t room, uint32_t *ends) {                             \
        return scan_with(set##_sift, probes, count, found, room, ends);                            \
    }                                                                                              \
    static attributes cobble_difference set##_compare(                                             \
        const uint32_t *before, uint32_t before_count, const uint32_t *now, uint32_t now_count,    \
        uint32_t gained_tag, uint32_t lost_tag, uint32_t *changes) {                               \
        return compare_with(set##_match, set##_pick, before, before_count, now, now_count,         \
                            gained_tag, lost_tag, changes);                                        \
    }

DEFINE_LANE_LOOPS(plain, )
#ifdef COBBLE_HAS_X86_LANES
DEFINE_LANE_LOOPS(avx2, COBBLE_FOR_AVX2)
DEFINE_LANE_LOOPS(avx512, COBBLE_FOR_AVX512)
#endif
#ifdef COBBLE_HAS_NEON_LANES
DEFINE_LANE_LOOPS(neon, )
#endif

cobble_lane_loops cobble_lane_loops_for(cobble_instruction_set set) {
#ifdef COBBLE_HAS_X86_LANES
    if (set == COBBLE_AVX2 && COBBLE_CPU_HAS("avx2"))
        return (cobble_lane_loops){avx2_scan, avx2_compare};
    if (set == COBBLE_AVX512 && COBBLE_CPU_HAS("avx512f") && COBBLE_CPU_HAS("avx512bw"))
        return (cobble_lane_loops){avx512_scan, avx512_compare};
#endif
#ifdef COBBLE_HAS_NEON_LANES
    if (set == COBBLE_NEON)
        return (cobble_lane_loops){neon_scan, neon_compare};
#endif
    if (set == COBBLE_PLAIN_C)
        return (cobble_lane_loops){plain_scan, plain_compare};
    return (cobble_lane_loops){NULL, NULL};
}

bool cobble_instruction_set_available(cobble_instruction_set set) {
    return set == COBBLE_FASTEST || cobble_lane_loops_for(set).scan;
}

cobble_instruction_set cobble_fastest_instruction_set(void) {
    static const cobble_instruction_set fastest_first[] = {COBBLE_AVX512, COBBLE_AVX2, COBBLE_NEON};
    for (size_t i = 0; i < sizeof fastest_first / sizeof *fastest_first; i++)
        if (cobble_instruction_set_available(fastest_first[i]))
            return fastest_first[i];
    return COBBLE_PLAIN_C;
}

const char *cobble_instruction_set_name(cobble_instruction_set set) {
    switch (set == COBBLE_FASTEST ? cobble_fastest_instruction_set() : set) {
    case COBBLE_PLAIN_C:
        return "plain C";
    case COBBLE_AVX2:
        return "AVX2";
    case COBBLE_AVX512:
        return "AVX-512";
    case COBBLE_NEON:
        return "NEON";
    default:
        return "unknown";
    }
}
