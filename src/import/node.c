/* The getters of document.h. */
#include "document.h"

#include <math.h>
#include <string.h>

static const char *attribute(const xml_element *element, const char *name) {
    if (!element)
        return NULL;
    for (const char *const *pair = element->attributes; *pair; pair += 2)
        if (pair[0][0] == name[0] && strcmp(pair[0], name) == 0)
            return pair[1];
    return NULL;
}

static json_t *member(node node, const char *key) {
    json_t *value = node.json ? json_object_get(node.json, key) : NULL;
    return json_is_null(value) ? NULL : value;
}

static const char *text_of(node node, const char *key) {
    return node.xml ? attribute(node.xml, key) : json_string_value(member(node, key));
}

node cobble_node_child(node parent, const char *name) {
    const xml_element *child = parent.xml ? parent.xml->first : NULL;
    while (child && strcmp(child->name, name) != 0)
        child = child->next;
    json_t *value = member(parent, name);
    return (node){child, json_is_false(value) ? NULL : value};
}

bool cobble_node_has(node node, const char *key) {
    return attribute(node.xml, key) || member(node, key);
}

bool cobble_node_is(node node, const char *key, const char *text) {
    const char *value = text_of(node, key);
    return value && strcmp(value, text) == 0;
}

const char *cobble_node_text(job *job, node node, const char *key, const char *fallback) {
    const char *text = text_of(node, key);
    if (text)
        return node.xml ? text : cobble_job_copy(job, text, strlen(text));
    if (member(node, key))
        cobble_job_fail(job, "\"%s\" should be text", key);
    return fallback;
}

double cobble_node_number(job *job, node node, const char *key, double fallback) {
    json_t *value = member(node, key);
    if (json_is_number(value))
        return json_number_value(value);
    /* Old JSON maps hold some numbers as text. */
    const char *text = value ? json_string_value(value) : attribute(node.xml, key);
    double number;
    if (text && cobble_parse_number(text, &number))
        return number;
    if (text)
        cobble_job_fail(job, "\"%s\" should be a number, not \"%.40s\"", key, text);
    else if (value)
        cobble_job_fail(job, "\"%s\" should be a number", key);
    return fallback;
}

int64_t cobble_node_integer(job *job, node node, const char *key, int64_t min, int64_t max,
                            int64_t fallback) {
    double value = cobble_node_number(job, node, key, (double)fallback);
    if (value >= (double)min && value <= (double)max && value == floor(value))
        return (int64_t)value;
    if (!cobble_node_has(node, key))
        cobble_job_fail(job, "\"%s\" is missing", key);
    cobble_job_stop(job, value > (double)max ? COBBLE_LIMIT : COBBLE_BAD_FILE,
                    "\"%s\" is %.15g; it must be a whole number from %lld to the limit of %lld",
                    key, value, (long long)min, (long long)max);
    return min;
}

node_cursor cobble_node_list(job *job, node parent, const char *plural, const char *singular) {
    json_t *array = member(parent, plural);
    if (array && !json_is_array(array))
        cobble_job_fail(job, "\"%s\" should be an array", plural);
    return (node_cursor){parent.xml ? parent.xml->first : NULL, singular, array, 0};
}

bool cobble_node_next(job *job, node_cursor *cursor, node *item) {
    while (cursor->next && cursor->name && strcmp(cursor->next->name, cursor->name) != 0)
        cursor->next = cursor->next->next;
    *item = (node){cursor->next, json_array_get(cursor->array, cursor->index++)};
    if (cursor->next) {
        cursor->next = cursor->next->next;
        node_visit(job, *item);
    }
    if (item->json && !json_is_object(item->json))
        return cobble_job_fail(job, "item %zu of an array should be an object", cursor->index);
    return node_exists(*item) && !job->status;
}

/* Adds digits to the value until it is full, and returns how many it took. Skips the rest. */
static int scan_digits(const char **text, uint64_t *value, int *skipped) {
    int taken = 0;
    for (; is_digit(**text); ++*text) {
        bool fits = *value < UINT64_MAX / 10 - 1;
        if (fits)
            *value = *value * 10 + (uint64_t)(**text - '0');
        ++*(fits ? &taken : skipped);
    }
    return taken;
}

static double scan_sign(const char **text) {
    double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

/* strtod would follow the locale of the game, where the decimal mark may be a comma. */
bool cobble_scan_number(const char **text, double *value) {
    const char *at = skip_spaces(*text);
    double sign = scan_sign(&at);
    uint64_t digits = 0;
    int skipped = 0;
    int count = scan_digits(&at, &digits, &skipped);
    double power = skipped;
    if (*at == '.') {
        at++;
        int decimals = scan_digits(&at, &digits, &skipped);
        count += decimals;
        power -= decimals;
    }
    if (*at == 'e' || *at == 'E') {
        at++;
        uint64_t exponent = 0;
        double exponent_sign = scan_sign(&at);
        if (!scan_digits(&at, &exponent, &skipped))
            return false;
        power += exponent_sign * (double)exponent;
    }
    double scale = 1;
    for (int i = 0; i < fabs(power) && isfinite(scale); i++)
        scale *= 10;
    *value = sign * (power < 0 ? (double)digits / scale : (double)digits * scale);
    *text = skip_spaces(at);
    return count > 0 && isfinite(*value);
}

bool cobble_parse_number(const char *text, double *value) {
    return cobble_scan_number(&text, value) && !*text;
}

bool cobble_same_word(const char *a, const char *b) {
    for (; *a && to_lower(*a) == to_lower(*b); a++)
        b++;
    return *a == *b;
}
