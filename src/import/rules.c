/* The user's rules: "SELECTOR=TARGET". */
#include "marks.h"

#include <string.h>

cobble_side cobble_side_named(const char *name, cobble_side fallback) {
    static const char *const names[] = {[COBBLE_LEFT] = "left",
                                        [COBBLE_RIGHT] = "right",
                                        [COBBLE_TOP] = "top",
                                        [COBBLE_BOTTOM] = "bottom"};
    for (cobble_side side = COBBLE_LEFT; side <= COBBLE_BOTTOM; side++)
        if (cobble_same_word(name, names[side]))
            return side;
    return fallback;
}

static bool parse_target(job *job, const char *text, map_fate *fate) {
    const size_t prefix = strlen("one-way");
    if (strcmp(text, "none") == 0)
        return true;
    /* "oneway" would otherwise name a layer that blocks nothing. */
    if (cobble_same_word(text, "oneway") || cobble_same_word(text, "one_way") ||
        cobble_same_word(text, "one-way"))
        text = "one-way-top";
    if (strncmp(text, "one-way-", prefix + 1) == 0) {
        *fate = (map_fate){.layer = "solid",
                           .one_way = cobble_side_named(text + prefix + 1, COBBLE_NO_SIDE)};
        return fate->one_way != COBBLE_NO_SIDE;
    }
    fate->layer =
        cobble_same_word(text, "solid") ? "solid" : cobble_job_copy(job, text, strlen(text));
    return *text;
}

static bool parse_range(const char *text, rule *rule) {
    double first;
    double last;
    if (!cobble_scan_number(&text, &first))
        return false;
    last = first;
    if (*text && (*text != '-' || !cobble_parse_number(text + 1, &last)))
        return false;
    rule->first = first;
    rule->last = last;
    return first <= last;
}

static bool parse_selector(job *job, const char *text, const char *end, rule *rule) {
    static const char *const prefixes[] = {[RULE_LAYER] = "layer:",
                                           [RULE_CLASS] = "class:",
                                           [RULE_PROPERTY] = "property:",
                                           [RULE_VALUE] = "value:",
                                           [RULE_TILE] = "tile:"};
    rule_selector selector = RULE_LAYER;
    while (strncmp(text, prefixes[selector], strlen(prefixes[selector])) != 0)
        if (selector++ == RULE_TILE)
            return false;
    rule->selector = selector;
    text += strlen(prefixes[selector]);
    const char *equals = selector == RULE_PROPERTY ? strchr(text, '=') : end;
    rule->name = cobble_job_copy(job, text, (size_t)(equals - text));
    if (equals != end)
        rule->value = cobble_job_copy(job, equals + 1, (size_t)(end - equals - 1));
    return parse_range(rule->name, rule) || selector != RULE_TILE;
}

bool cobble_rule_parse(job *job, const char *text, rule *rule) {
    *rule = (struct rule){.text = cobble_job_copy(job, text, strlen(text)), .first = 1};
    const char *equals = strrchr(text, '=');
    if (!equals || !parse_selector(job, text, equals, rule))
        return cobble_job_stop(
            job, COBBLE_BAD_ARGUMENT,
            "the rule \"%.200s\" should be layer:NAME, class:NAME, property:NAME[=VALUE], "
            "value:NAME or tile:GID[-GID], and then =TARGET",
            text);
    if (!parse_target(job, equals + 1, &rule->fate))
        return cobble_job_stop(job, COBBLE_BAD_ARGUMENT,
                               "the rule \"%.200s\" should end in a layer's name, none, one-way, "
                               "one-way-bottom, one-way-left or one-way-right",
                               text);
    return true;
}

static bool has_value(const cobble_property *property, const char *value) {
    double number;
    if (!value)
        return !cobble_property_is_false(property);
    if (property->kind == COBBLE_PROPERTY_TEXT)
        return cobble_same_word(property->text, value);
    if (property->kind == COBBLE_PROPERTY_BOOL)
        return cobble_same_word(value, property->number != 0 ? "true" : "false");
    return cobble_parse_number(value, &number) && number == property->number;
}

static bool matches_data(job *job, const rule *rule, cobble_tile_data data) {
    if (!cobble_job_spend(job, 8 * (data.properties.count + 1)))
        return false;
    if (rule->selector == RULE_CLASS)
        return cobble_same_word(data.type, rule->name);
    for (size_t i = 0; rule->selector == RULE_PROPERTY && i < data.properties.count; i++)
        if (cobble_same_word(data.properties.items[i].name, rule->name) &&
            has_value(&data.properties.items[i], rule->value))
            return true;
    return false;
}

bool cobble_rule_matches(job *job, const rule *rule, const map_layer *layer, const map_item *item) {
    if (!item) {
        for (const map_label *label = &layer->label; label; label = label->group)
            if (rule->selector == RULE_LAYER ? cobble_same_word(label->name, rule->name)
                                             : *rule->name && matches_data(job, rule, label->data))
                return true;
        return false;
    }
    bool is_value = layer->summary.kind == COBBLE_MAP_INTGRID;
    bool in_range = item->tile.number >= rule->first && item->tile.number <= rule->last;
    if (rule->selector == RULE_VALUE)
        return is_value && (in_range || cobble_same_word(item->tile.data.type, rule->name));
    if (rule->selector == RULE_TILE)
        return !is_value && in_range && item->tile.width > 0;
    return matches_data(job, rule, item->tile.data);
}
