#include "files.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_FILE_SIZE = 8 << 20 };

const char bit8_file_missing[] = "does not exist";

/* Respells the last part of the path, which starts at `part`, as its folder has it. */
static const char *match_case(char *path, char *part) {
    struct stat status;
    if (lstat(path, &status) == 0)
        return NULL;
    part[-1] = '\0';
    DIR *folder = opendir(path);
    part[-1] = '/';
    if (!folder)
        return bit8_file_missing;
    int matches = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, part) == 0) {
            memcpy(part, entry->d_name, strlen(part));
            matches++;
        }
    }
    closedir(folder);
    if (matches > 1)
        return "matches several files that differ only in letter case";
    return matches ? NULL : bit8_file_missing;
}

static const char *spell_path(const char *root, const char *name, char path[BIT8_PATH_SIZE]) {
    if (snprintf(path, BIT8_PATH_SIZE, "%s/%s", root, name) >= BIT8_PATH_SIZE)
        return "is too long a name";
    for (char *part = path + strlen(root) + 1;;) {
        char *end = part + strcspn(part, "/\\");
        bool last = *end == '\0';
        *end = '\0';
        const char *problem = match_case(path, part);
        if (problem || last)
            return problem;
        *end = '/';
        part = end + 1;
    }
}

static bool is_inside(const char *root, const char *path) {
    size_t length = strlen(root);
    return strncmp(path, root, length) == 0 && (length == 1 || path[length] == '/');
}

/* Judged by the name alone, so that the answer says nothing of what exists out there. */
static bool leads_outside(const char *name) {
    if (strspn(name, "/\\") > 0)
        return true;
    for (int depth = 0; *name; name += strspn(name, "/\\")) {
        size_t length = strcspn(name, "/\\");
        if (length > 2 || strspn(name, ".") < length)
            depth++;
        else if (length == 2 && --depth < 0)
            return true;
        name += length;
    }
    return false;
}

const char *bit8_file_find(const char *root, const char *name, char path[BIT8_PATH_SIZE]) {
    static const char outside[] = "is outside the project";
    char spelled[BIT8_PATH_SIZE];
    const char *problem = leads_outside(name) ? outside : spell_path(root, name, spelled);
    if (problem)
        return problem;
    struct stat status;
    if (!realpath(spelled, path) || stat(path, &status) != 0)
        return bit8_file_missing;
    if (!is_inside(root, path))
        return outside;
    if (!S_ISREG(status.st_mode))
        return "is not a file";
    return NULL;
}

static const char *read_open_file(FILE *file, bit8_text *text) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0)
        return "cannot be read";
    if (status.st_size > MAX_FILE_SIZE)
        return "is over the limit of 8 MiB";
    size_t size = (size_t)status.st_size;
    char *bytes = calloc(size + 1, 1);
    if (!bytes || fread(bytes, 1, size, file) != size) {
        free(bytes);
        return "cannot be read";
    }
    if (strncmp(bytes, "\xFF\xFE", 2) == 0 || strncmp(bytes, "\xFE\xFF", 2) == 0) {
        free(bytes);
        return "is UTF-16; save it as UTF-8";
    }
    size_t mark = strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *text = (bit8_text){memmove(bytes, bytes + mark, size - mark + 1), size - mark};
    return NULL;
}

const char *bit8_file_read(const char *path, bit8_text *text) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return "cannot be read";
    const char *problem = read_open_file(file, text);
    (void)fclose(file);
    return problem;
}

bool bit8_file_is_link(const char *root, const char *name) {
    char path[BIT8_PATH_SIZE];
    struct stat status;
    return !spell_path(root, name, path) && lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}
