/* The library's lanes, compiled against SIMDe's portable versions of the x86 intrinsics. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>

#define COBBLE_EMULATED_X86
#include "../../src/core/lanes.c" // NOLINT(bugprone-suspicious-include)
