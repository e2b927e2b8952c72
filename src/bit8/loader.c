/* Loads a project's files in BIT8's order, and keeps the memory and the first error. */
#include "loader.h"

#include "files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct bit8_block {
    struct bit8_block *next;
    max_align_t contents[];
};

void bit8_fail(bit8_loader *loader, int line, const char *format, ...) {
    if (loader->failed)
        return;
    loader->failed = true;
    char cause[512], place[16] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line > 0)
        (void)snprintf(place, sizeof place, ":%d", line);
    size_t length = strlen(loader->folder);
    bool slash = *loader->file && length > 0 && loader->folder[length - 1] != '/';
    (void)snprintf(loader->error->message, sizeof loader->error->message, "%s%s%s%s: %s",
                   loader->folder, slash ? "/" : "", loader->file, place, cause);
}

void *bit8_allocate(bit8_loader *loader, size_t count, size_t size) {
    struct bit8_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        bit8_fail(loader, 0, "out of memory");
        return NULL;
    }
    block->next = loader->project->blocks;
    loader->project->blocks = block;
    return block->contents;
}

char *bit8_copy_text(bit8_loader *loader, const char *text, size_t length) {
    char *copy = bit8_allocate(loader, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

const char *bit8_locate(bit8_loader *loader, const char *file, char path[BIT8_PATH_SIZE]) {
    const char *root = loader->project->root, *problem = bit8_file_find(root, file, path);
    bool has_path =
        !problem || snprintf(path, BIT8_PATH_SIZE, "%s/%s", root, file) < BIT8_PATH_SIZE;
    if (has_path && loader->watcher.note && !loader->watcher.note(loader->watcher.context, path))
        bit8_fail(loader, 0, "out of memory");
    loader->file = file;
    return problem;
}

const char *bit8_open_text(bit8_loader *loader, const char *file) {
    if (loader->failed)
        return NULL;
    char path[BIT8_PATH_SIZE];
    bit8_text text;
    const char *problem = bit8_locate(loader, file, path);
    if (!problem)
        problem = bit8_file_read(path, &text);
    if (problem) {
        if (problem != bit8_file_missing)
            bit8_fail(loader, 0, "the file %s", problem);
        return NULL;
    }
    if (strlen(text.bytes) != text.size)
        bit8_fail(loader, 0, "the file holds a NUL byte; save it as UTF-8 text");
    if (strchr(text.bytes, '\r') && !strchr(text.bytes, '\n'))
        bit8_fail(loader, 0, "lines end in CR alone; save it with LF or CRLF");
    const char *copy = loader->failed ? NULL : bit8_copy_text(loader, text.bytes, text.size);
    free(text.bytes);
    return copy;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *bit8_sort_by_name(void *items, size_t count, size_t size) {
    qsort(items, count, size, compare_names);
    for (size_t i = 1; i < count; i++) {
        const void *item = (const char *)items + i * size;
        if (compare_names(item, (const char *)item - size) == 0)
            return *(const char *const *)item;
    }
    return NULL;
}

typedef struct name_key {
    const char *text;
    size_t length;
} name_key;

static int compare_key(const void *wanted, const void *item) {
    const name_key *key = wanted;
    const char *name = *(const char *const *)item;
    int order = strncmp(key->text, name, key->length);
    return order ? order : -(name[key->length] != '\0');
}

void *bit8_find_by_name(const void *items, size_t count, size_t size, const char *name,
                        size_t length) {
    return count ? bsearch(&(name_key){name, length}, items, count, size, compare_key) : NULL;
}

bool bit8_parse_digits(const char *text, size_t length, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        if (text[i] < '0' || text[i] > '9' || __builtin_mul_overflow(*value, 10U, value) ||
            __builtin_add_overflow(*value, text[i] - '0', value))
            return false;
    }
    return length > 0;
}

/* Gives the first of the two names that the project has, or NULL. */
static const char *find_either(bit8_loader *loader, const char *first, const char *second,
                               char path[BIT8_PATH_SIZE]) {
    const char *names[] = {first, second};
    for (int i = 0; i < 2 && !loader->failed; i++) {
        const char *problem = bit8_locate(loader, names[i], path);
        if (!problem)
            return names[i];
        if (problem != bit8_file_missing)
            bit8_fail(loader, 0, "the file %s", problem);
    }
    loader->file = "";
    return NULL;
}

bool bit8_project_load(const char *folder, bit8_watcher watcher, bit8_project *project,
                       cobble_error *error) {
    *project = (bit8_project){0};
    bit8_loader loader = {
        .project = project, .watcher = watcher, .folder = folder, .file = "", .error = error};
    char path[BIT8_PATH_SIZE];
    if (!realpath(folder, project->root))
        bit8_fail(&loader, 0, "there is no such folder");
    project->entry_script = find_either(&loader, "main.b8", "main.lua", path);
    if (!project->entry_script)
        bit8_fail(&loader, 0, "not a BIT8 project, which is a folder with main.b8 or main.lua");
    if (find_either(&loader, "tilesheet.png", "tilesheet (A).png", path))
        bit8_read_sheet(&loader, path, &project->numeric_sheet);
    bit8_read_assets(&loader);
    bit8_read_sprites(&loader);
    bit8_read_map(&loader);
    if (loader.failed)
        bit8_project_free(project);
    return !loader.failed;
}

void bit8_project_free(bit8_project *project) {
    while (project->blocks) {
        struct bit8_block *next = project->blocks->next;
        free(project->blocks);
        project->blocks = next;
    }
}
