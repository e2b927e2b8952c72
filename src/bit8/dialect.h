/* The two rewrites that turn BIT8's dialect into Lua 5.4, and one that makes it faster. */
#ifndef BIT8_DIALECT_H
#define BIT8_DIALECT_H

#include "files.h"

/* Expands `func` and quotes bare asset ids, keeping line numbers. False means out of memory. */
bool bit8_rewrite(bit8_text source, bit8_text *lua);

typedef enum bit8_key { BIT8_FREE_KEY, BIT8_PROPERTY_KEY, BIT8_METHOD_KEY } bit8_key;

/* A variable for the table behind `self`. It is as long as "self". */
#define BIT8_FIELDS "_slf"

/*
 * Puts BIT8_FIELDS for each `self` whose metatable would only pass the access on. If `self` may be
 * another variable somewhere, or be handed to rawset or the like, it changes nothing and says
 * false.
 */
bool bit8_bypass_self(bit8_text lua, bit8_key (*kind_of)(const char *name, size_t length));

#endif
