#include "dialect.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void append(bit8_text *out, const char *start, size_t length) {
    memcpy(out->bytes + out->size, start, length);
    out->size += length;
}

/* Also turns CRLF into LF. */
static void expand_func(bit8_text source, bit8_text *out) {
    bool line_is_blank = true;
    for (const char *at = source.bytes, *end = at + source.size; at < end; at++) {
        if (line_is_blank && strncmp(at, "func ", 5) == 0) {
            append(out, "function", 8);
            at += 3;
        } else if (at[0] != '\r' || at[1] != '\n') {
            append(out, at, 1);
        }
        line_is_blank = *at == '\n' || (line_is_blank && isspace((unsigned char)*at));
    }
}

/* The scanners below rely on the NUL that follows the text. */
static const char *skip_word(const char *at) {
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return at;
}

static const char *skip_space(const char *at) {
    while (isspace((unsigned char)*at))
        at++;
    return at;
}

/* Gives NULL if no long bracket opens here. */
static const char *skip_long_bracket(const char *at, const char *end) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    for (at += level + 2; at < end; at++) {
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    }
    return end;
}

/* Passes one string, comment or word, or else one character. */
static const char *skip_token(const char *at, const char *end) {
    if (*at == '"' || *at == '\'') {
        const char quote = *at++;
        while (at < end && *at != quote)
            at += *at == '\\' ? 2 : 1;
        return at < end ? at + 1 : end;
    }
    bool comment = at[0] == '-' && at[1] == '-';
    const char *after = skip_long_bracket(comment ? at + 2 : at, end);
    if (!after && comment)
        after = memchr(at, '\n', (size_t)(end - at));
    if (after || comment)
        return after ? after : end;
    after = skip_word(at);
    return after > at ? after : at + 1;
}

/* Which argument of the function of that name may be a bare id, from 1. Otherwise 0. */
static char id_argument(const char *name, size_t length) {
    if ((length == 3 || length == 6) && memcmp(name, "sprite", length) == 0)
        return 1;
    return length == 4 && memcmp(name, "mset", length) == 0 ? 3 : 0;
}

/* Copies the start of an argument in quotes if it is a bare id, and says where to go on. */
static const char *quote_id(const char *at, bit8_text *out) {
    const char *word = skip_space(at);
    size_t letters = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    size_t length = letters + strspn(word + letters, "0123456789");
    if (letters == 0 || length == letters || word + length != skip_word(word))
        return at;
    append(out, at, (size_t)(word - at));
    append(out, "\"", 1);
    append(out, word, length);
    append(out, "\"", 1);
    return word + length;
}

/* For each open parenthesis, `waiting` has how many arguments start before the one to quote. */
static void quote_ids(bit8_text source, char *waiting, bit8_text *out) {
    size_t depth = 0;
    char callee = 0;
    for (const char *at = source.bytes, *end = at + source.size; at < end;) {
        const char first = *at, *next = skip_token(at, end);
        append(out, at, (size_t)(next - at));
        if (first == '(')
            waiting[++depth] = callee;
        else if (first == ')' && depth > 0)
            depth--;
        if (!isspace((unsigned char)first))
            callee = id_argument(at, (size_t)(next - at));
        bool starts_argument = first == '(' || first == ',';
        at =
            starts_argument && waiting[depth] && --waiting[depth] == 0 ? quote_id(next, out) : next;
    }
}

bool bit8_rewrite(bit8_text source, bit8_text *lua) {
    /* Neither rewrite, nor the two together, can double the text. */
    size_t room = 2 * source.size + 1;
    bit8_text expanded = {calloc(room, 1), 0};
    char *waiting = calloc(room, 1);
    *lua = (bit8_text){calloc(room, 1), 0};
    bool allocated = expanded.bytes && waiting && lua->bytes;
    if (allocated) {
        expand_func(source, &expanded);
        quote_ids(expanded, waiting, lua);
    } else {
        free(lua->bytes);
    }
    free(expanded.bytes);
    free(waiting);
    return allocated;
}

/* The first token from here on that is not space or a comment. At the end, it is empty. */
static bit8_text token_at(char *at, const char *end) {
    while (at < end && (isspace((unsigned char)*at) || (at[0] == '-' && at[1] == '-')))
        at += skip_token(at, end) - at;
    return (bit8_text){at, at < end ? (size_t)(skip_token(at, end) - at) : 0};
}

static bit8_text token_after(bit8_text token, const char *end) {
    return token_at(token.bytes + token.size, end);
}

static bool token_is(bit8_text token, const char *text) {
    return token.size == strlen(text) && memcmp(token.bytes, text, token.size) == 0;
}

static bool is_one_of(bit8_text token, const char *marks) {
    return token.size == 1 && *token.bytes && strchr(marks, *token.bytes);
}

/* Whether every `self` is the node's, and is only indexed. */
static bool self_is_plain(bit8_text lua) {
    const char *end = lua.bytes + lua.size;
    bool naming_function = false, after_dot = false;
    for (bit8_text at = token_at(lua.bytes, end), next; at.size; at = next) {
        next = token_after(at, end);
        if (token_is(at, BIT8_FIELDS) || (naming_function && token_is(at, ":")))
            return false;
        bool indexed = is_one_of(next, ".:[") && next.bytes[1] != next.bytes[0];
        if (token_is(at, "self") && (after_dot || !indexed))
            return false;
        naming_function = token_is(at, "function") || (naming_function && !token_is(at, "("));
        after_dot = token_is(at, ".") && (at.bytes == lua.bytes || at.bytes[-1] != '.');
    }
    return !memchr(lua.bytes, '\r', lua.size); /* To Lua, that ends a comment. */
}

/* The tokens are those around `self.name`. Before a comma, only an operator rules it out. */
static bool may_be_assigned(bit8_text before, bit8_text after) {
    return token_is(before, "function") || (token_is(after, "=") && after.bytes[1] != '=') ||
           (token_is(after, ",") && !is_one_of(before, "=(+-*/"));
}

bool bit8_bypass_self(bit8_text lua, bit8_key (*kind_of)(const char *name, size_t length)) {
    if (!self_is_plain(lua))
        return false;
    const char *end = lua.bytes + lua.size;
    bit8_text before = {lua.bytes, 0};
    for (bit8_text at = token_at(lua.bytes, end); at.size; before = at, at = token_after(at, end)) {
        if (!token_is(at, "self"))
            continue;
        bit8_text mark = token_after(at, end), name = token_after(mark, end);
        bit8_key kind = kind_of(name.bytes, name.size);
        bool checked = kind != BIT8_FREE_KEY && may_be_assigned(before, token_after(name, end));
        /* The built-in methods do not look at their first argument. Any other may. */
        if (token_is(mark, ".") ? !checked : token_is(mark, ":") && kind == BIT8_METHOD_KEY)
            memcpy(at.bytes, BIT8_FIELDS, at.size);
    }
    return true;
}
