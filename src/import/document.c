/* Finding, reading and parsing a map's files. */
#include "document.h"

#include <string.h>

/* A little more than what the parsers allocate for each of these bytes and what it introduces. */
static uint64_t parser_memory(cobble_bytes bytes, bool is_json) {
    static const uint16_t json[256] = {
        ['{'] = 240, ['['] = 128, [':'] = 48, [','] = 48, ['"'] = 24};
    static const uint16_t xml[256] = {['='] = 64};
    const uint16_t *costs = is_json ? json : xml;
    uint64_t memory = 2 * (uint64_t)bytes.size;
    for (size_t i = 0; i < bytes.size; i++)
        memory += costs[((const uint8_t *)bytes.data)[i]];
    return memory;
}

static json_t *parse_json(documents *documents, cobble_bytes bytes) {
    job *job = documents->job;
    json_error_t error;
    json_t *root = json_loadb(bytes.data, bytes.size, 0, &error);
    if (root && JOB_APPEND(job, documents->roots, (node){.json = root}))
        return root;
    if (!root) {
        enum json_error_code code = json_error_code(&error);
        job->place.line = error.line > 0 ? (unsigned long)error.line : 0;
        cobble_job_stop(job, code == json_error_out_of_memory ? COBBLE_NO_MEMORY : COBBLE_BAD_FILE,
                        "bad JSON: %s",
                        code == json_error_premature_end_of_input ? "the file is cut off"
                                                                  : error.text);
    }
    json_decref(root);
    return NULL;
}

static node parse(documents *documents, cobble_bytes bytes) {
    job *job = documents->job;
    const char *text = bytes.data;
    const char *end = bytes.size ? text + bytes.size : text;
    if (bytes.size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    cobble_bytes body = {text, (size_t)(end - text)};
    while (text < end && is_space(*text))
        text++;
    node root = {0};
    if (text == end)
        cobble_job_fail(job, "the file is empty");
    else if (!cobble_job_charge(job, parser_memory(body, *text == '{')))
        return root;
    else if (*text == '{')
        root.json = parse_json(documents, body);
    else if (*text == '<')
        root.xml = cobble_xml_parse(job, body);
    else if (end - text > 1 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)))
        cobble_job_fail(job, "the file is in UTF-16; save it as UTF-8");
    else
        cobble_job_fail(job, "this is not a Tiled or LDtk file: it is neither XML nor JSON");
    node_visit(job, root);
    return root;
}

node cobble_documents_open(documents *documents, const char *path, cobble_bytes *baked) {
    job *job = documents->job;
    cobble_files files = documents->files;
    cobble_bytes bytes = {0};
    cobble_error cause = {"the file reader refused"};
    node root = {0};
    if (job->status)
        return root;
    if (!files.read(files.context, path, &bytes, &cause)) {
        cobble_job_fail(job, "cannot read %.400s: %s", path, cause.message);
        return root;
    }
    job->place = (job_place){.path = path};
    if (bytes.size > JOB_MAX_FILE_MEBIBYTES << 20)
        cobble_job_stop(job, COBBLE_LIMIT, "the file is larger than the limit of %d MiB",
                        JOB_MAX_FILE_MEBIBYTES);
    else if (baked && cobble_level_is_baked(bytes.data, bytes.size))
        *baked = (cobble_bytes){cobble_job_copy(job, bytes.data, bytes.size), bytes.size};
    else
        root = parse(documents, bytes);
    if (files.release)
        files.release(files.context, bytes);
    return root;
}

void cobble_documents_close(documents *documents) {
    for (size_t i = 0; i < documents->roots.count; i++)
        json_decref(documents->roots.items[i].json);
}

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

/* The length of the path once its last folder is removed, or -1 if it has none to remove. */
static ptrdiff_t parent_length(const char *path, size_t length) {
    if (length < 2)
        return -1;
    size_t start = length - 1;
    while (start > 0 && !is_separator(path[start - 1]))
        start--;
    size_t size = length - 1 - start;
    bool is_dots = size <= 2 && strspn(path + start, ".") >= size;
    return is_dots || path[length - 2] == ':' ? -1 : (ptrdiff_t)start;
}

const char *cobble_documents_resolve(documents *documents, const char *reference) {
    const char *from = documents->job->place.path;
    bool is_absolute = is_separator(reference[0]) || (reference[0] && reference[1] == ':');
    size_t length = is_absolute ? 0 : strlen(from);
    while (length > 0 && !is_separator(from[length - 1]))
        length--;
    char *path = cobble_job_allocate(documents->job, length + strlen(reference) + 1, 1);
    if (!path)
        return "";
    memcpy(path, from, length);
    while (*reference) {
        size_t size = strcspn(reference, "/\\");
        bool is_folder = reference[size] != '\0';
        bool is_dots = is_folder && strspn(reference, ".") == size;
        ptrdiff_t parent = is_dots && size == 2 ? parent_length(path, length) : -1;
        if (parent >= 0) {
            length = (size_t)parent;
        } else if (!is_dots || size != 1) {
            memcpy(path + length, reference, size);
            length += size;
            if (is_folder)
                path[length++] = '/';
        }
        reference += size + is_folder;
    }
    path[length] = '\0';
    return path;
}
