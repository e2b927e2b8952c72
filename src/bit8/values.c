/* Checked look-ups in TOML tables. */
#include "loader.h"

#include <inttypes.h>
#include <string.h>

const bit8_value bit8_absent = {.key = "", .text = "", .items = &bit8_absent};

const bit8_value *bit8_expect(bit8_loader *loader, const bit8_value *value, bit8_kind kind) {
    static const char *const names[] = {
        [BIT8_TABLE] = "a table",     [BIT8_ARRAY] = "an array",
        [BIT8_STRING] = "a string",   [BIT8_INTEGER] = "an integer",
        [BIT8_BOOLEAN] = "a boolean", [BIT8_OTHER] = "a float or a date"};
    if (value->kind == kind)
        return value;
    bit8_fail(loader, value->line, "%s: expected %s, not %s", value->key, names[kind],
              names[value->kind]);
    return &bit8_absent;
}

const bit8_value *bit8_optional(bit8_loader *loader, const bit8_value *table, const char *key,
                                bit8_kind kind) {
    for (size_t i = 0; i < table->count; i++) {
        if (strcmp(table->items[i].key, key) == 0)
            return bit8_expect(loader, &table->items[i], kind);
    }
    return &bit8_absent;
}

const bit8_value *bit8_required(bit8_loader *loader, const bit8_value *table, const char *key,
                                bit8_kind kind) {
    const bit8_value *value = bit8_optional(loader, table, key, kind);
    if (value->kind == BIT8_ABSENT)
        bit8_fail(loader, table->line, "%s needs the key \"%s\"", table->key, key);
    return value;
}

int64_t bit8_required_integer(bit8_loader *loader, const bit8_value *table, const char *key,
                              int64_t least, int64_t most) {
    const bit8_value *value = bit8_required(loader, table, key, BIT8_INTEGER);
    if (value->integer < least || value->integer > most)
        bit8_fail(loader, value->line, "%s is %" PRId64 ", but must be at %s %" PRId64, key,
                  value->integer, value->integer < least ? "least" : "most",
                  value->integer < least ? least : most);
    return value->integer;
}

static bool is_listed(const char *key, const char *keys) {
    for (; *keys; keys += strspn(keys, ", ")) {
        size_t length = strcspn(keys, ",");
        if (strncmp(key, keys, length) == 0 && key[length] == '\0')
            return true;
        keys += length;
    }
    return false;
}

void bit8_allow_keys(bit8_loader *loader, const bit8_value *table, const char *keys) {
    for (size_t i = 0; i < table->count; i++) {
        const bit8_value *item = &table->items[i];
        if (!is_listed(item->key, keys))
            bit8_fail(loader, item->line, "unknown key \"%s\"; %s takes %s", item->key, table->key,
                      keys);
    }
}

void bit8_check_name(bit8_loader *loader, int line, const char *name) {
    if (name[strspn(name, " \t\r\n\v\f")] == '\0')
        bit8_fail(loader, line, "a name may not be blank");
}
