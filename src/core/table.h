/* Finds numbered things by their hash. The things live elsewhere, and are never removed. */
#ifndef COBBLE_CORE_TABLE_H
#define COBBLE_CORE_TABLE_H

#include "memory.h"

typedef struct cobble_table_entry {
    uint32_t hash, number;
} cobble_table_entry;

typedef struct cobble_table {
    cobble_table_entry *entries;
    size_t count, capacity;
} cobble_table;

typedef bool cobble_table_match(const cobble_world *world, uint32_t number, const void *key);

/* Numbers start at 1, so 0 means that nothing matches. */
uint32_t cobble_table_find(const cobble_world *world, const cobble_table *table, uint64_t hash,
                           cobble_table_match *match, const void *key);
/* False if out of memory. */
bool cobble_table_add(cobble_world *world, cobble_table *table, uint64_t hash, uint32_t number);
void cobble_table_destroy(cobble_world *world, cobble_table *table);

#endif
