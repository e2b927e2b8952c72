/* The two rewrites that turn BIT8's dialect into Lua 5.4. */
#ifndef BIT8_DIALECT_H
#define BIT8_DIALECT_H

#include "files.h"

/* Expands `func` and quotes bare asset ids, keeping line numbers. False means out of memory. */
bool bit8_rewrite(bit8_text source, bit8_text *lua);

#endif
