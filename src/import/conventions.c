/* How real maps mark collision. docs/maps.md shows this table, and choose.c weighs the marks. */
#include "marks.h"

#include <string.h>

enum { ITEM = MARK_TILE | MARK_VALUE | MARK_OBJECT, ANY = MARK_LAYER | ITEM | MARK_PROPERTY };

/*
 * The first row that matches counts. Names are compared by their letters alone, in lower case,
 * with or without a final "s". A * stands for any letters.
 */
static const struct convention {
    int subjects;
    mark_effect effect;
    const char *layer; /* For MARK_TARGET. "solid" there means one-way. */
    const char *words;
} conventions[] = {
    {MARK_LAYER | ITEM, MARK_OPEN, NULL, "*nocolli* *noncolli* *nonsolid* *notsolid*"},
    {ANY, MARK_TARGET, "solid", "*oneway* *jumpthr* *dropthr* *semisolid*"},
    {MARK_LAYER | MARK_VALUE, MARK_TARGET, "ladder", "*ladder*"},
    {MARK_LAYER | MARK_VALUE | MARK_OBJECT, MARK_COLLISION, NULL, "*colli* *colis* *kolli*"},
    {MARK_LAYER, MARK_SCENERY, NULL,
     "*background* back* bg* *bg *deco* *parallax* *shadow* *wallpaper* *moving* *dynamic*"},
    {MARK_LAYER | MARK_VALUE, MARK_TARGET, "water", "*water*"},
    {MARK_LAYER | MARK_VALUE, MARK_TARGET, "hazard", "*lava* *spike* *hazard*"},
    {ITEM | MARK_PROPERTY, MARK_TARGET, "ladder", "ladder isladder"},
    {ITEM | MARK_PROPERTY, MARK_TARGET, "water", "water iswater"},
    {ITEM | MARK_PROPERTY, MARK_TARGET, "hazard", "lava spike hazard islava isspike ishazard"},
    {MARK_PROPERTY, MARK_COLLISION, NULL,
     "collide collision collidable collider solid issolid wall iswall blocked blocking obstacle"},
    {MARK_LAYER, MARK_SOLID, NULL, "*solid* *wall* *platform* *terrain* *block* *obstac*"},
    {ITEM, MARK_SOLID, NULL, "solid wall obstacle collision collider"},
    {MARK_TILE | MARK_VALUE, MARK_SOLID, NULL, "platform"},
    {MARK_VALUE, MARK_OPEN, NULL, "*floor* *background* bg* air empty"},
    {MARK_VALUE, MARK_SOLID, NULL, "*wall* *solid* *block* stone dirt rock brick ground"},
    {MARK_OBJECT, MARK_SOLID, NULL, "ground floor"},
    {MARK_OBJECT, MARK_COLLISION, NULL, "static"},
    {MARK_OBJECT, MARK_SLOPE, NULL, "slope"},
    {MARK_LAYER, MARK_GROUND, NULL, "ground groundlayer groundtile"},
    {MARK_LAYER, MARK_SCENERY, NULL, "*foreground* fg* *fg *overlay* *above*"},
};

/* Properties whose text is read as a class. */
static const char class_properties[] = "type class unitylayer collision collisiontype bodytype";

static const struct edge_convention {
    const char *left, *right;
    bool from_top;
} edge_conventions[] = {{"lefttop", "righttop", false},
                        {"nezslopetopleft", "nezslopetopright", true}};

typedef struct letters {
    char text[64];
    size_t length;
} letters;

static letters letters_of(const char *name) {
    letters word = {0};
    for (size_t i = 0; name[i] && i < sizeof word.text - 1; i++)
        if (to_lower(name[i]) >= 'a' && to_lower(name[i]) <= 'z')
            word.text[word.length++] = to_lower(name[i]);
    return word;
}

/* Whether any of the patterns, which have spaces between them, matches. */
static bool matches(const letters *word, const char *patterns) {
    while (*patterns) {
        bool starts_anywhere = *patterns == '*';
        patterns += starts_anywhere;
        const char *start = starts_anywhere ? strchr(word->text, *patterns) : word->text;
        for (; start; start = starts_anywhere ? strchr(start + 1, *patterns) : NULL) {
            size_t same = 0;
            while (start[same] && start[same] == patterns[same])
                same++;
            bool is_spent = patterns[same] == ' ' || !patterns[same];
            if (patterns[same] == '*' || (is_spent && !start[same + (start[same] == 's')]))
                return true;
        }
        while (*patterns && *patterns++ != ' ') {
        }
    }
    return false;
}

static mark mark_of_name(mark_subject subject, const char *kind, const char *name) {
    letters word = letters_of(name);
    for (size_t i = 0; word.length && i < sizeof conventions / sizeof *conventions; i++) {
        const struct convention *row = &conventions[i];
        if (!(row->subjects & (int)subject) || !matches(&word, row->words))
            continue;
        bool is_one_way = row->layer && strcmp(row->layer, "solid") == 0;
        const char *layer = row->layer                                                ? row->layer
                            : row->effect == MARK_OPEN || row->effect == MARK_SCENERY ? NULL
                                                                                      : "solid";
        return (mark){row->effect,
                      {.layer = layer, .one_way = is_one_way ? COBBLE_TOP : COBBLE_NO_SIDE},
                      kind,
                      name,
                      false};
    }
    return (mark){0};
}

static mark stronger(mark first, mark second) {
    return second.effect > first.effect ? second : first;
}

/* A property with no value at all is there to say yes. */
bool cobble_property_is_false(const cobble_property *property) {
    if (property->kind != COBBLE_PROPERTY_TEXT)
        return property->number == 0;
    letters word = letters_of(property->text);
    return strcmp(property->text, "0") == 0 || matches(&word, "false no none off");
}

static mark mark_of_property(mark_subject subject, const cobble_property *property) {
    mark found =
        mark_of_name(MARK_PROPERTY, subject == MARK_VALUE ? "group" : "property", property->name);
    letters word = letters_of(property->name);
    /* That engine takes no notice of a tile's shapes, so its maps may hold stray ones. */
    found.fate.ignores_shapes = matches(&word, "nezisonewayplatform");
    if (found.effect && cobble_property_is_false(property))
        return found.effect == MARK_COLLISION
                   ? (mark){MARK_OPEN, {0}, "false property", property->name, true}
                   : (mark){0};
    if (!*property->text)
        return found;
    if (found.fate.one_way)
        found.fate.one_way = cobble_side_named(property->text, COBBLE_TOP);
    if (matches(&word, class_properties))
        return stronger(found, mark_of_name(subject, "property value", property->text));
    return found;
}

static const cobble_property *find_height(cobble_properties properties, const char *name,
                                          double *height) {
    for (size_t i = 0; i < properties.count; i++) {
        const cobble_property *property = &properties.items[i];
        if (to_lower(*property->name) != *name)
            continue;
        letters word = letters_of(property->name);
        if (!matches(&word, name))
            continue;
        *height = property->number;
        return property->kind != COBBLE_PROPERTY_TEXT || cobble_parse_number(property->text, height)
                   ? property
                   : NULL;
    }
    return NULL;
}

static mark mark_of_edges(cobble_properties properties, double height) {
    for (size_t i = 0; i < sizeof edge_conventions / sizeof *edge_conventions; i++) {
        const struct edge_convention *row = &edge_conventions[i];
        map_fate fate = {.layer = "solid", .sloped = true};
        const cobble_property *left = find_height(properties, row->left, &fate.left);
        if (!left || !find_height(properties, row->right, &fate.right))
            continue;
        fate.left = fmin(fmax(row->from_top ? height - fate.left : fate.left, 0), height);
        fate.right = fmin(fmax(row->from_top ? height - fate.right : fate.right, 0), height);
        return (mark){MARK_EDGES, fate, "slope property", left->name, true};
    }
    return (mark){0};
}

mark cobble_convention_mark(job *job, mark_subject subject, const map_label *label, double height) {
    cobble_properties properties = label->data.properties;
    bool is_layer = subject == MARK_LAYER;
    if (!cobble_job_spend(job, 200 * (properties.count + 1)))
        return (mark){0};
    mark found = mark_of_name(subject, subject == MARK_VALUE ? "value" : "class", label->data.type);
    if (is_layer || !*label->data.type)
        found = stronger(found, mark_of_name(subject, "name", label->name));
    mark by_name = found;
    for (size_t i = 0; i < properties.count; i++)
        found = stronger(found, mark_of_property(subject, &properties.items[i]));
    found.is_property = found.effect != by_name.effect;
    if (is_layer)
        return found.effect || !label->group
                   ? found
                   : cobble_convention_mark(job, subject, label->group, 0);
    /* A slope may be one-way too. */
    mark edges = mark_of_edges(properties, height);
    found = stronger(found, edges);
    found.fate.sloped = edges.fate.sloped;
    found.fate.left = edges.fate.left;
    found.fate.right = edges.fate.right;
    return found;
}
