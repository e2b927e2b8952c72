/* The default source of files. */
#include "job.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifndef S_ISREG
#define S_ISREG(mode) (((mode)&_S_IFMT) == _S_IFREG)
#endif

static bool refuse(cobble_error *error, const char *cause) {
    if (error)
        (void)snprintf(error->message, sizeof error->message, "%s", cause);
    return false;
}

static bool read_file(void *context, const char *path, cobble_bytes *bytes, cobble_error *error) {
    (void)context;
    struct stat facts;
    if (stat(path, &facts) != 0)
        return refuse(error, strerror(errno));
    if (!S_ISREG(facts.st_mode)) /* A pipe or a device might never end. */
        return refuse(error, "it is not a regular file");
    if (facts.st_size > JOB_MAX_FILE_MEBIBYTES << 20)
        return refuse(error, "it is larger than the limit of 256 MiB");
    FILE *file = fopen(path, "rb");
    if (!file)
        return refuse(error, strerror(errno));
    void *data = malloc((size_t)facts.st_size + 1);
    size_t size = data ? fread(data, 1, (size_t)facts.st_size, file) : 0;
    int cause = !data ? ENOMEM : ferror(file) ? EIO : 0;
    (void)fclose(file);
    if (cause) {
        free(data);
        return refuse(error, strerror(cause));
    }
    *bytes = (cobble_bytes){data, size};
    return true;
}

static void release_file(void *context, cobble_bytes bytes) {
    (void)context;
    free((void *)bytes.data);
}

cobble_files cobble_file_system(void) {
    return (cobble_files){read_file, release_file, NULL};
}
