/* What names and properties say about collision: by convention, or by the user's rules. */
#ifndef COBBLE_IMPORT_MARKS_H
#define COBBLE_IMPORT_MARKS_H

#include "map.h"

/* What carries a name. */
typedef enum mark_subject {
    MARK_LAYER = 1,
    MARK_TILE = 2,
    MARK_VALUE = 4,
    MARK_OBJECT = 8,
    MARK_PROPERTY = 16
} mark_subject;

/* Of several marks on one thing, the last in this list wins. */
typedef enum mark_effect {
    MARK_NONE,
    MARK_SCENERY, /* Left out, unless nothing else in the map is marked. */
    MARK_GROUND,  /* Solid, unless it is the floor of a map seen from above. */
    MARK_SLOPE,   /* Solid, if it has a slope's shape. */
    MARK_SOLID,
    MARK_COLLISION, /* Solid, and so deliberately that its unmarked fellows are not. */
    MARK_EDGES,     /* A solid slope between two heights. */
    MARK_OPEN,      /* Left out. */
    MARK_TARGET     /* One-way, or on another layer. */
} mark_effect;

typedef struct mark {
    mark_effect effect;
    map_fate fate;
    const char *kind, *word; /* The reason, such as: property "collides". */
    bool is_property;
} mark;

/* For a tile, a value or an object, the label's name is the object's. Groups count for a layer. */
mark cobble_convention_mark(job *job, mark_subject subject, const map_label *label, double height);

/* False, 0, or text that says so. */
bool cobble_property_is_false(const cobble_property *property);

cobble_side cobble_side_named(const char *name, cobble_side fallback);

typedef enum rule_selector {
    RULE_LAYER,
    RULE_CLASS,
    RULE_PROPERTY,
    RULE_VALUE,
    RULE_TILE
} rule_selector;

typedef struct rule {
    const char *text;
    rule_selector selector;
    const char *name, *value; /* The value may be NULL. */
    double first, last;       /* The name as a range of numbers, if it is one. */
    map_fate fate;
    bool has_matched;
} rule;

bool cobble_rule_parse(job *job, const char *text, rule *rule);

/* With no item, whether it matches the layer as a whole. */
bool cobble_rule_matches(job *job, const rule *rule, const map_layer *layer, const map_item *item);

#endif
