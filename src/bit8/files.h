/* Finding and reading files without leaving a project's folder. */
#ifndef BIT8_FILES_H
#define BIT8_FILES_H

#include "project.h"

typedef struct bit8_text {
    char *bytes; /* From malloc, with a NUL after the end. */
    size_t size;
} bit8_text;

/* These functions return NULL, or what is wrong as the end of a sentence about the file. */
extern const char bit8_file_missing[];

/*
 * The name is relative to the root. Projects come from Windows and macOS too, so it may have
 * backslashes, and may differ in letter case from the only file that it matches.
 */
const char *bit8_file_find(const char *root, const char *name, char path[BIT8_PATH_SIZE]);

/* The path is one that bit8_file_find gave. Leaves out a byte-order mark. */
const char *bit8_file_read(const char *path, bit8_text *text);

/* Whether the name itself is a symbolic link. */
bool bit8_file_is_link(const char *root, const char *name);

#endif
