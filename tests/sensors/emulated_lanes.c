/* The library's lanes, compiled against SIMDe's portable versions of the x86 intrinsics. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>

/* Some releases of SIMDe lack the one alias and get the other wrong. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#undef __mmask16
#define __mmask16 simde__mmask16

#define COBBLE_EMULATED_X86
#include "../../src/core/lanes.c" // NOLINT(bugprone-suspicious-include)
