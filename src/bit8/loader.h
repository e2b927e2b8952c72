/*
 * What the readers of a project's files share. The first failure sticks: after it, look-ups give
 * empty values and later failures are dropped, so a reader need not check each step.
 */
#ifndef BIT8_LOADER_H
#define BIT8_LOADER_H

#include "project.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bit8_loader {
    bit8_project *project;
    bit8_watcher watcher;
    const char *folder, *file; /* For messages. */
    size_t tile_count;
    bool failed;
    cobble_error *error;
} bit8_loader;

/* Line 0 stands for the whole file. */
void bit8_fail(bit8_loader *loader, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Zeroed memory that the project owns, or NULL with a failure. */
void *bit8_allocate(bit8_loader *loader, size_t count, size_t size);
char *bit8_copy_text(bit8_loader *loader, const char *text, size_t length);

/* Makes this the file that messages name, and tells the watcher. Answers as bit8_file_find. */
const char *bit8_locate(bit8_loader *loader, const char *file, char path[BIT8_PATH_SIZE]);

/* Locates and reads the file. Gives NULL if it is absent, or after a failure. */
const char *bit8_open_text(bit8_loader *loader, const char *file);

/* Sorts items that start with their name, and gives a name that two of them share, or NULL. */
const char *bit8_sort_by_name(void *items, size_t count, size_t size);
void *bit8_find_by_name(const void *items, size_t count, size_t size, const char *name,
                        size_t length);

/* Takes nothing but digits. */
bool bit8_parse_digits(const char *text, size_t length, uint64_t *value);

typedef enum bit8_kind {
    BIT8_ABSENT,
    BIT8_TABLE,
    BIT8_ARRAY,
    BIT8_STRING,
    BIT8_INTEGER,
    BIT8_BOOLEAN,
    BIT8_OTHER
} bit8_kind;

/* A TOML value. The fields of other kinds are empty, and never NULL. */
typedef struct bit8_value {
    bit8_kind kind;
    int line;
    const char *key; /* An array's items have the array's key. */
    const char *text;
    int64_t integer;                /* Or a boolean. */
    const struct bit8_value *items; /* Of a table or an array, in the order of the file. */
    size_t count;
} bit8_value;

extern const bit8_value bit8_absent;

/* The text is the rest of a file, from that line on. */
const bit8_value *bit8_parse_toml(bit8_loader *loader, const char *text, int first_line);

const bit8_value *bit8_expect(bit8_loader *loader, const bit8_value *value, bit8_kind kind);
const bit8_value *bit8_optional(bit8_loader *loader, const bit8_value *table, const char *key,
                                bit8_kind kind);
const bit8_value *bit8_required(bit8_loader *loader, const bit8_value *table, const char *key,
                                bit8_kind kind);
int64_t bit8_required_integer(bit8_loader *loader, const bit8_value *table, const char *key,
                              int64_t least, int64_t most);
/* The keys are separated by ", ". */
void bit8_allow_keys(bit8_loader *loader, const bit8_value *table, const char *keys);
void bit8_check_name(bit8_loader *loader, int line, const char *name);

/* One reader a file, or a part of one. */
void bit8_read_sheet(bit8_loader *loader, const char *path, bit8_sheet *sheet);
void bit8_read_assets(bit8_loader *loader);
void bit8_read_sprites(bit8_loader *loader);
void bit8_read_map(bit8_loader *loader);
void bit8_read_nodes(bit8_loader *loader, const bit8_value *document);

/* As bit8_find_tile, but an unknown id is a failure. */
const bit8_tile *bit8_required_tile(bit8_loader *loader, int line, const char *id, size_t length);

#ifdef __cplusplus
}
#endif

#endif
