/* Reads bit8.assets.toml, and finds tiles by asset id. */
#include "files.h"
#include "loader.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const char assets_file[] = "bit8.assets.toml";

static size_t count_capitals(const char *text) {
    size_t count = 0;
    while (text[count] >= 'A' && text[count] <= 'Z')
        count++;
    return count;
}

const bit8_tile *bit8_find_tile(const bit8_project *project, const char *id, size_t length) {
    size_t letters = count_capitals(id);
    uint64_t number;
    if (letters >= length || !bit8_parse_digits(id + letters, length - letters, &number))
        return NULL;
    const bit8_sheet *sheet =
        bit8_find_by_name(project->sheets, project->sheet_count, sizeof *sheet, id, letters);
    return sheet && number >= 1 && number <= sheet->count ? &sheet->tiles[number - 1] : NULL;
}

const bit8_tile *bit8_required_tile(bit8_loader *loader, int line, const char *id, size_t length) {
    const bit8_tile *tile = bit8_find_tile(loader->project, id, length);
    if (!tile)
        bit8_fail(loader, line, "\"%.*s\" is not an asset id: a group in %s, then a cell from 1",
                  length < 40 ? (int)length : 40, id, assets_file);
    return tile;
}

/* True of "solid" in any case, or with one letter added, lost, changed or swapped with the next. */
static bool is_nearly_solid(const char *key) {
    const char *word = "solid";
    for (; *key && tolower((unsigned char)*key) == *word; key++)
        word++;
    const char *key_rest = key + (*key != '\0'), *word_rest = word + (*word != '\0');
    bool swapped = *key && *word && key[0] == word[1] && key[1] == word[0];
    return !strcasecmp(key_rest, word) || !strcasecmp(key, word_rest) ||
           !strcasecmp(key_rest, word_rest) || (swapped && !strcasecmp(key + 2, word + 2));
}

static bool mentions_solid(const char *key) {
    while (*key && strncasecmp(key, "solid", 5) != 0)
        key++;
    return *key != '\0';
}

/* Other unknown keys are ignored, but a lost `solid` would make a game with no walls. */
static void report_stray_solid(bit8_loader *loader, const bit8_value *parent, int depth,
                               bool in_sheets) {
    for (size_t i = 0; i < parent->count; i++) {
        const bit8_value *item = &parent->items[i];
        bool exact = strcmp(item->key, "solid") == 0;
        if (exact && in_sheets && depth == 2)
            continue;
        if (is_nearly_solid(item->key) || (item->kind == BIT8_ARRAY && mentions_solid(item->key)))
            bit8_fail(loader, item->line,
                      "\"%s\" %s; write solid = [1, 2] under the sheet's [[tilesheets]]", item->key,
                      exact ? "is misplaced" : "looks like a misspelling");
        report_stray_solid(loader, item, depth + 1,
                           depth == 0 ? strcmp(item->key, "tilesheets") == 0 : in_sheets);
    }
}

static const char *read_group(bit8_loader *loader, const bit8_value *value) {
    const char *group = bit8_expect(loader, value, BIT8_STRING)->text;
    if (!*group || group[count_capitals(group)])
        bit8_fail(loader, value->line, "the group \"%s\" must be letters from A to Z", group);
    return group;
}

static const char *check_file_name(const char *name) {
    const char *extension = strrchr(name, '.');
    if (!extension || strcasecmp(extension, ".png") != 0)
        return "must end in .png";
    for (const char *part = name; *part; part += strspn(part, "/\\")) {
        size_t length = strcspn(part, "/\\");
        if (strspn(part, ".") == length && (length == 2 || (length == 1 && part == name)))
            return "may not start with ./ or go through ..";
        part += length;
    }
    return NULL;
}

static void read_solid(bit8_loader *loader, const bit8_value *list, bit8_sheet *sheet) {
    for (size_t i = 0; i < list->count && !loader->failed; i++) {
        int line = list->items[i].line;
        int64_t cell = bit8_expect(loader, &list->items[i], BIT8_INTEGER)->integer;
        if (cell < 1 || cell > (int64_t)sheet->count)
            bit8_fail(loader, line, "solid has %" PRId64 ", but the sheet's cells are 1 to %zu",
                      cell, sheet->count);
        else if (sheet->tiles[cell - 1].solid)
            bit8_fail(loader, line, "solid has %" PRId64 " twice", cell);
        else
            sheet->tiles[cell - 1].solid = true;
    }
}

/* Gives the real path of the sheet's file. */
static const char *read_entry(bit8_loader *loader, const bit8_value *entry, bit8_sheet *sheet) {
    const bit8_value *file = bit8_required(loader, entry, "file", BIT8_STRING);
    const bit8_value *group = bit8_required(loader, entry, "group", BIT8_STRING);
    if (loader->failed)
        return NULL;
    sheet->group = read_group(loader, group);
    char path[BIT8_PATH_SIZE];
    const char *problem = check_file_name(file->text);
    if (!problem)
        problem = bit8_locate(loader, file->text, path);
    if (!problem)
        bit8_read_sheet(loader, path, sheet);
    loader->file = assets_file;
    if (problem) {
        bit8_fail(loader, file->line, "the file \"%s\" %s", file->text, problem);
        return NULL;
    }
    read_solid(loader, bit8_optional(loader, entry, "solid", BIT8_ARRAY), sheet);
    return bit8_copy_text(loader, path, strlen(path));
}

static void read_sheets(bit8_loader *loader, const bit8_value *list) {
    bit8_sheet *sheets = bit8_allocate(loader, list->count, sizeof *sheets);
    const char **paths = bit8_allocate(loader, list->count, sizeof *paths);
    for (size_t i = 0; i < list->count && !loader->failed; i++)
        paths[i] = read_entry(loader, bit8_expect(loader, &list->items[i], BIT8_TABLE), &sheets[i]);
    if (loader->failed)
        return;
    const char *repeated = bit8_sort_by_name(sheets, list->count, sizeof *sheets);
    if (repeated)
        bit8_fail(loader, 0, "two sheets have the group \"%s\"", repeated);
    repeated = bit8_sort_by_name(paths, list->count, sizeof *paths);
    if (repeated)
        bit8_fail(loader, 0, "two sheets have the file \"%s\"", strrchr(repeated, '/') + 1);
    loader->project->sheets = sheets;
    loader->project->sheet_count = list->count;
}

static void check_retired(bit8_loader *loader, const bit8_value *list) {
    const bit8_project *project = loader->project;
    const char **groups = bit8_allocate(loader, list->count, sizeof *groups);
    for (size_t i = 0; i < list->count && !loader->failed; i++) {
        groups[i] = read_group(loader, &list->items[i]);
        if (bit8_find_by_name(project->sheets, project->sheet_count, sizeof(bit8_sheet), groups[i],
                              strlen(groups[i])))
            bit8_fail(loader, list->line, "a sheet uses the retired group \"%s\"", groups[i]);
    }
    const char *repeated =
        loader->failed ? NULL : bit8_sort_by_name(groups, list->count, sizeof *groups);
    if (repeated)
        bit8_fail(loader, list->line, "retired_groups has \"%s\" twice", repeated);
}

void bit8_read_assets(bit8_loader *loader) {
    const char *text = bit8_open_text(loader, assets_file);
    if (bit8_file_is_link(loader->project->root, assets_file))
        bit8_fail(loader, 0, "the file may not be a symbolic link");
    if (!text)
        return;
    const bit8_value *document = bit8_parse_toml(loader, text, 1);
    bit8_required_integer(loader, document, "version", 1, 1);
    report_stray_solid(loader, document, 0, false);
    read_sheets(loader, bit8_optional(loader, document, "tilesheets", BIT8_ARRAY));
    check_retired(loader, bit8_optional(loader, document, "retired_groups", BIT8_ARRAY));
}
