/* Which instruction sets this processor runs. */
#include "cobble/world.h"

bool cobble_instruction_set_available(cobble_instruction_set set) {
#if defined(__GNUC__) && defined(__x86_64__)
    if (set == COBBLE_AVX2)
        return __builtin_cpu_supports("avx2");
#endif
    return set == COBBLE_FASTEST || set == COBBLE_PLAIN_C;
}

const char *cobble_instruction_set_name(cobble_instruction_set set) {
    if (set == COBBLE_FASTEST)
        set = cobble_instruction_set_available(COBBLE_AVX2) ? COBBLE_AVX2 : COBBLE_PLAIN_C;
    return set == COBBLE_AVX2 ? "AVX2" : "plain C";
}
