/* The script rewriter may only add quotes and "tion", and drop the CR of a CRLF. */
#include "bit8/dialect.h"

#include <stdlib.h>
#include <string.h>

static void check_edits(bit8_text source, bit8_text lua) {
    size_t read = 0, written = 0;
    while (read < source.size || written < lua.size) {
        bool after_func = read >= 4 && strncmp(source.bytes + read - 4, "func ", 5) == 0;
        if (source.bytes[read] == '\r' && source.bytes[read + 1] == '\n') {
            read++;
        } else if (read < source.size && source.bytes[read] == lua.bytes[written]) {
            read++;
            written++;
        } else if (lua.bytes[written] == '"') {
            written++;
        } else if (after_func && strncmp(lua.bytes + written, "tion", 4) == 0) {
            written += 4;
        } else {
            abort();
        }
    }
}

static bit8_key kind_of(const char *name, size_t length) {
    return length ? (bit8_key)((unsigned char)name[length - 1] % 3) : BIT8_FREE_KEY;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bit8_text source = {calloc(size + 1, 1), size}, lua;
    memcpy(source.bytes, data, size);
    if (!bit8_rewrite(source, &lua) || lua.bytes[lua.size] != '\0')
        abort();
    check_edits(source, lua);
    bit8_bypass_self(lua, kind_of);
    free(source.bytes);
    free(lua.bytes);
    return 0;
}
