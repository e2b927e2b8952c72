#include "table.h"

uint32_t cobble_table_find(const cobble_world *world, const cobble_table *table, uint64_t hash,
                           cobble_table_match *match, const void *key) {
    if (!table->count)
        return 0;
    for (size_t at = (uint32_t)hash;; at++) {
        cobble_table_entry entry = table->entries[at & (table->capacity - 1)];
        if (!entry.number || (entry.hash == (uint32_t)hash && match(world, entry.number, key)))
            return entry.number;
    }
}

static void insert_entry(cobble_table *table, cobble_table_entry entry) {
    size_t at = entry.hash;
    while (table->entries[at & (table->capacity - 1)].number)
        at++;
    table->entries[at & (table->capacity - 1)] = entry;
    table->count++;
}

bool cobble_table_add(cobble_world *world, cobble_table *table, uint64_t hash, uint32_t number) {
    if (table->count * 2 >= table->capacity) {
        cobble_table grown = {.capacity = table->capacity ? table->capacity * 2 : 16};
        grown.entries = cobble_allocate(world, grown.capacity * sizeof *grown.entries);
        if (!grown.entries)
            return false;
        for (size_t i = 0; i < table->capacity; i++)
            if (table->entries[i].number)
                insert_entry(&grown, table->entries[i]);
        cobble_table_destroy(world, table);
        *table = grown;
    }
    insert_entry(table, (cobble_table_entry){(uint32_t)hash, number});
    return true;
}

void cobble_table_destroy(cobble_world *world, cobble_table *table) {
    cobble_release(world, table->entries, table->capacity * sizeof *table->entries);
}
