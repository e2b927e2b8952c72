/* Reads the header and the grid of world.b8map. */
#include "loader.h"
#include "project.h"

#include <ctype.h>
#include <string.h>

typedef struct span {
    const char *start;
    size_t length;
} span;

typedef struct cursor {
    span line;        /* Trimmed, with no comment. Empty at the end of the file. */
    int number;       /* Of that line. */
    const char *rest; /* The lines after it. */
} cursor;

static span trim(const char *start, const char *end) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return (span){start, (size_t)(end - start)};
}

static bool equals(span text, const char *word) {
    return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static void next_line(cursor *at) {
    at->line.length = 0;
    while (*at->rest && at->line.length == 0) {
        const char *end = at->rest + strcspn(at->rest, "#\n");
        at->line = trim(at->rest, end);
        at->number++;
        end += strcspn(end, "\n");
        at->rest = end + (*end != '\0');
    }
}

static void read_header(bit8_loader *loader, cursor *at) {
    static const char *const keys[] = {"version", "width", "height"};
    static const int most[] = {1, BIT8_MAX_MAP_SIDE, BIT8_MAX_MAP_SIDE};
    uint64_t values[3] = {0};
    const char *sign;
    for (; !loader->failed && (sign = memchr(at->line.start, '=', at->line.length));
         next_line(at)) {
        span key = trim(at->line.start, sign);
        span value = trim(sign + 1, at->line.start + at->line.length);
        int k = 0;
        while (k < 3 && !equals(key, keys[k]))
            k++;
        if (k == 3)
            bit8_fail(loader, at->number, "unknown key \"%.*s\"; the header takes %s",
                      (int)key.length, key.start, "version, width, height");
        else if (values[k])
            bit8_fail(loader, at->number, "%s is given twice", keys[k]);
        else if (!bit8_parse_digits(value.start, value.length, &values[k]) || values[k] < 1 ||
                 values[k] > (uint64_t)most[k])
            bit8_fail(loader, at->number, "%s must be a whole number from 1 to %d", keys[k],
                      most[k]);
    }
    for (int k = 0; k < 3; k++) {
        if (!values[k])
            bit8_fail(loader, at->number, "the header needs a line such as \"%s = 1\"", keys[k]);
    }
    loader->project->columns = loader->failed ? 0 : (int32_t)values[1];
    loader->project->rows = loader->failed ? 0 : (int32_t)values[2];
}

static void read_row(bit8_loader *loader, const cursor *at, const bit8_tile **cells) {
    int32_t columns = loader->project->columns, count = 0;
    const char *end = at->line.start + at->line.length;
    for (span rest = at->line; rest.length > 0; count++) {
        span token = {rest.start, 0};
        while (token.length < rest.length && !isblank((unsigned char)token.start[token.length]))
            token.length++;
        if (count < columns && !equals(token, "--"))
            cells[count] = bit8_required_tile(loader, at->number, token.start, token.length);
        rest = trim(token.start + token.length, end);
    }
    if (count != columns)
        bit8_fail(loader, at->number, "the row has %d cells, but width is %d", count, columns);
}

static void read_grid(bit8_loader *loader, cursor *at) {
    bit8_project *project = loader->project;
    size_t columns = (size_t)project->columns;
    project->cells = bit8_allocate(loader, columns * (size_t)project->rows, sizeof(bit8_tile *));
    for (int32_t row = 0; row < project->rows && !loader->failed; row++, next_line(at)) {
        if (at->line.length == 0 || *at->line.start == '[')
            bit8_fail(loader, at->number, "the grid has %d rows, but height is %d", row,
                      project->rows);
        read_row(loader, at, project->cells + (size_t)row * columns);
    }
}

void bit8_read_map(bit8_loader *loader) {
    const char *text = bit8_open_text(loader, "world.b8map");
    if (!text)
        return;
    cursor at = {.line.start = text, .rest = text};
    next_line(&at);
    read_header(loader, &at);
    read_grid(loader, &at);
    if (at.line.length == 0)
        return;
    if (equals(at.line, "[node_state]"))
        bit8_read_nodes(loader, bit8_parse_toml(loader, at.line.start, at.number));
    else
        bit8_fail(loader, at.number, "expected [node_state] or the end after the grid's %d rows",
                  loader->project->rows);
}
