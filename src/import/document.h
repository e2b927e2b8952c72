/* XML and JSON files behind one set of checked getters, so that a reader serves both. */
#ifndef COBBLE_IMPORT_DOCUMENT_H
#define COBBLE_IMPORT_DOCUMENT_H

#include "job.h"

#include <jansson.h>

typedef struct xml_element {
    const char *name;
    const char *text; /* Empty if it has children. */
    struct xml_element *first, *next;
    unsigned long line;
    const char *attributes[]; /* Names and values, up to a NULL. */
} xml_element;

/* An element, a JSON value or, with neither, nothing: then every getter gives its default. */
typedef struct node {
    const xml_element *xml;
    json_t *json;
} node;

/* The files of one map. */
typedef struct documents {
    job *job;
    cobble_files files;
    JOB_ARRAY(node) roots;
} documents;

const xml_element *cobble_xml_parse(job *job, cobble_bytes bytes);

/*
 * Reads and parses a file, and moves the job's place there. Nothing on failure. If `baked` is not
 * NULL, a baked level is copied there instead.
 */
node cobble_documents_open(documents *documents, const char *path, cobble_bytes *baked);

/* JSON nodes last until this call. */
void cobble_documents_close(documents *documents);

/* The path of a reference in the file that the job is reading. */
const char *cobble_documents_resolve(documents *documents, const char *reference);

static inline bool node_exists(node node) {
    return node.xml || node.json;
}

/* Moves the job's place to the node's line. */
static inline void node_visit(job *job, node node) {
    job->place.line = node.xml ? node.xml->line : 0;
}

/* The first element, or the member, of that name. JSON's null and false are nothing. */
node cobble_node_child(node parent, const char *name);

/* Whether it has the attribute, or a member that is not null. */
bool cobble_node_has(node node, const char *key);

/* An attribute or a member. The text lasts as long as the job. */
const char *cobble_node_text(job *job, node node, const char *key, const char *fallback);
double cobble_node_number(job *job, node node, const char *key, double fallback);
bool cobble_node_is(node node, const char *key, const char *text);

/* A whole number from min to max. A fallback outside that range makes it required. */
int64_t cobble_node_integer(job *job, node node, const char *key, int64_t min, int64_t max,
                            int64_t fallback);

typedef struct node_cursor {
    const xml_element *next;
    const char *name;
    json_t *array;
    size_t index;
} node_cursor;

/* The items of the JSON array `plural`, or the elements named `singular`, or all if that is NULL.
 */
node_cursor cobble_node_list(job *job, node parent, const char *plural, const char *singular);

/* False at the end, or if the job has failed. Visits the item. */
bool cobble_node_next(job *job, node_cursor *cursor, node *item);

/* Reads a finite decimal number, whatever the locale, and moves past it. */
bool cobble_scan_number(const char **text, double *value);

/* The same, for text that should hold nothing else. */
bool cobble_parse_number(const char *text, double *value);

/* Whether they are equal but for the case of ASCII letters. */
bool cobble_same_word(const char *a, const char *b);

static inline char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline const char *skip_spaces(const char *text) {
    while (is_space(*text))
        text++;
    return text;
}

#endif
