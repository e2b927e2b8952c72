#include "output.h"

#include "command.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef bool writer(FILE *stream, const void *context);

/* Closes the stream, and leaves the cause of the first failure in errno. */
static bool write_and_close(FILE *stream, writer *write, const void *context, bool sync) {
    if (!stream)
        return false;
    errno = 0;
    bool written = write(stream, context) && fflush(stream) == 0 && !ferror(stream) &&
                   (!sync || fsync(fileno(stream)) == 0);
    int cause = errno ? errno : EIO;
    if (fclose(stream) != 0 && written)
        return false;
    errno = cause;
    return written;
}

static bool replace(const char *path, mode_t mode, writer *write, const void *context) {
    const char *slash = strrchr(path, '/');
    char temporary[PATH_MAX];
    if (snprintf(temporary, sizeof temporary, "%.*s.cobble-XXXXXX",
                 slash ? (int)(slash - path) + 1 : 0, path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    if (write_and_close(fdopen(descriptor, "wb"), write, context, true) &&
        rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

static bool write_path(const char *path, writer *write, const void *context) {
    struct stat old;
    if (stat(path, &old) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return replace(path, 0666 & ~mask, write, context);
    }
    /* A device or a pipe cannot be replaced, and a link should stay a link. */
    if (!S_ISREG(old.st_mode))
        return write_and_close(fopen(path, "wb"), write, context, false);
    char target[PATH_MAX];
    return realpath(path, target) && access(target, W_OK) == 0 &&
           replace(target, old.st_mode & 0777, write, context);
}

int cli_write_file(const char *path, writer *write, const void *context) {
    bool written = strcmp(path, "-") == 0 ? write(stdout, context) && fflush(stdout) == 0
                                          : write_path(path, write, context);
    return written ? CLI_OK : cli_fail("%s: cannot write it: %s", path, strerror(errno));
}
