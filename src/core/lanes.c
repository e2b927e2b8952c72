/* The inner loops for each instruction set, and the choice among them. */
#include "lanes_compare.h"
#include "lanes_neon.h"
#include "lanes_plain.h"
#include "lanes_scan.h"
#include "lanes_x86.h"

#define DEFINE_SCAN(set, attributes, name, usual, large)                                           \
    static COBBLE_NOINLINE size_t attributes set##_scan_##name(                                    \
        const cobble_lane_grid *grid, cobble_probes *probes, cobble_catch *catches, size_t room,   \
        uint32_t *ends) {                                                                          \
        return scan_with(set##_inside, set##_find, *grid, usual, large, probes, catches, room,     \
                         ends);                                                                    \
    }

/* The set's operations are inlined. The commonest scans each have the registers to themselves. */
#define DEFINE_LANE_LOOPS(set, attributes)                                                         \
    DEFINE_SCAN(set, attributes, small, true, false)                                               \
    DEFINE_SCAN(set, attributes, large, true, true)                                                \
    DEFINE_SCAN(set, attributes, any, false, grid->count > COBBLE_SPOTS_THAT_STAY_CACHED)          \
    static size_t set##_scan(const cobble_lane_grid *grid, cobble_probes *probes,                  \
                             cobble_catch *catches, size_t room, uint32_t *ends) {                 \
        return (grid->kind != COBBLE_POINTS || grid->fold ? set##_scan_any                         \
                : grid->count > COBBLE_SPOTS_THAT_STAY_CACHED                                      \
                    ? set##_scan_large                                                             \
                    : set##_scan_small)(grid, probes, catches, room, ends);                        \
    }                                                                                              \
    static void attributes set##_haul(const uint32_t *values, const cobble_catch *catches,         \
                                      size_t count, uint32_t *out) {                               \
        haul_with(set##_pack, values, catches, count, out);                                        \
    }                                                                                              \
    static void attributes set##_compare(cobble_id_lists before, cobble_id_lists now,              \
                                         uint32_t count, cobble_differences *differences) {        \
        compare_with(set##_equal, set##_find, set##_pack, before, now, count, differences);        \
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
    if (set == COBBLE_AVX2 && COBBLE_CPU_HAS("avx2") && COBBLE_CPU_HAS("bmi2"))
        return (cobble_lane_loops){avx2_scan, avx2_haul, avx2_compare};
    if (set == COBBLE_AVX512 && COBBLE_CPU_HAS("avx512f") && COBBLE_CPU_HAS("avx512bw"))
        return (cobble_lane_loops){avx512_scan, avx512_haul, avx512_compare};
#endif
#ifdef COBBLE_HAS_NEON_LANES
    if (set == COBBLE_NEON)
        return (cobble_lane_loops){neon_scan, neon_haul, neon_compare};
#endif
    if (set == COBBLE_PLAIN_C)
        return (cobble_lane_loops){plain_scan, plain_haul, plain_compare};
    return (cobble_lane_loops){NULL, NULL, NULL};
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
