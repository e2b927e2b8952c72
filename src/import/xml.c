/* A tree of elements, from expat. */
#include "document.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

/*
 * Expat allocates once for each different name, and millions of them take it many seconds, even
 * within one tag. Its allocator has no context, so the count is the thread's.
 */
enum { MAX_NAMES = 1 << 20 };
static _Thread_local size_t allocations;

static void *allocate_counted(size_t size) {
    return ++allocations > MAX_NAMES ? NULL : malloc(size);
}

typedef struct tree {
    job *job;
    XML_Parser parser;
    xml_element *root;
    xml_element *open[JOB_MAX_DEPTH];
    int depth;
    xml_element **link; /* Where the next element goes. */
    JOB_ARRAY(char) text;
} tree;

static void locate(tree *tree) {
    tree->job->place.line = (unsigned long)XML_GetCurrentLineNumber(tree->parser);
}

static const char *keep(tree *tree, const char *text) {
    return cobble_job_copy(tree->job, text, strlen(text));
}

static void start_element(void *context, const char *name, const char **attributes) {
    tree *tree = context;
    locate(tree);
    cobble_job_nest(tree->job, "elements", tree->depth + 1);
    size_t count = 0;
    while (attributes[count])
        count++;
    /* Finding a name slows down once thousands of them crowd the cache. */
    cobble_job_spend(tree->job, (count + 2) * (allocations >> 13));
    xml_element *element =
        cobble_job_allocate(tree->job, sizeof *element + (count + 1) * sizeof(char *), 1);
    if (!element) {
        XML_StopParser(tree->parser, XML_FALSE);
        return;
    }
    element->name = keep(tree, name);
    element->line = tree->job->place.line;
    for (size_t i = 0; i < count; i++)
        element->attributes[i] = keep(tree, attributes[i]);
    *tree->link = element;
    tree->link = &element->first;
    tree->open[tree->depth++] = element;
    tree->text.count = 0;
}

static void end_element(void *context, const char *name) {
    (void)name;
    tree *tree = context;
    if (tree->job->status)
        return;
    xml_element *element = tree->open[--tree->depth];
    element->text =
        element->first ? "" : cobble_job_copy(tree->job, tree->text.items, tree->text.count);
    tree->link = &element->next;
}

static void add_text(void *context, const char *text, int length) {
    tree *tree = context;
    if (length > 0 && JOB_RESERVE(tree->job, tree->text, tree->text.count + (size_t)length)) {
        memcpy(tree->text.items + tree->text.count, text, (size_t)length);
        tree->text.count += (size_t)length;
    }
}

/* Old maps name an outside DTD, which is never loaded. An inner one could declare entities. */
static void start_doctype(void *context, const char *name, const char *system_id,
                          const char *public_id, int has_declarations) {
    (void)name;
    (void)system_id;
    (void)public_id;
    tree *tree = context;
    if (has_declarations) {
        locate(tree);
        cobble_job_fail(tree->job, "a DOCTYPE that declares entities or defaults is not allowed");
        XML_StopParser(tree->parser, XML_FALSE);
    }
}

const xml_element *cobble_xml_parse(job *job, cobble_bytes bytes) {
    const XML_Memory_Handling_Suite memory = {allocate_counted, realloc, free};
    allocations = 0;
    tree tree = {.job = job, .parser = XML_ParserCreate_MM(NULL, &memory, NULL)};
    if (!tree.parser) {
        cobble_job_stop(job, COBBLE_NO_MEMORY, "out of memory");
        return NULL;
    }
    tree.link = &tree.root;
    XML_SetUserData(tree.parser, &tree);
    XML_SetElementHandler(tree.parser, start_element, end_element);
    XML_SetCharacterDataHandler(tree.parser, add_text);
    XML_SetStartDoctypeDeclHandler(tree.parser, start_doctype);
    if (XML_Parse(tree.parser, bytes.data, (int)bytes.size, XML_TRUE) != XML_STATUS_OK) {
        enum XML_Error code = XML_GetErrorCode(tree.parser);
        bool cut_off = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
        locate(&tree);
        if (allocations > MAX_NAMES)
            cobble_job_stop(job, COBBLE_LIMIT,
                            "the XML is past the limit of a million different names of elements "
                            "and attributes");
        cobble_job_stop(job, code == XML_ERROR_NO_MEMORY ? COBBLE_NO_MEMORY : COBBLE_BAD_FILE,
                        "bad XML: %s", cut_off ? "the file is cut off" : XML_ErrorString(code));
    }
    XML_ParserFree(tree.parser);
    return job->status ? NULL : tree.root;
}
