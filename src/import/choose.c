/* Weighs the options and the marks, to decide what each tile and object becomes. */
#include "marks.h"

#include <string.h>

/* The shares of a map's cells above which a layer named "ground" is a floor seen from above. */
static const double FLOOR_SHARE = 0.7, FLOOR_SHARE_BESIDE_WALLS = 0.35;

/* What is marked on one layer and its items, and then what was decided for them. */
typedef struct survey {
    mark layer;
    bool is_ruled; /* The layer's mark is the user's. */
    bool has_slopes, has_solid_properties, has_solid_classes;
    mark *items;
    mark *decisions;
} survey;

typedef struct chooser {
    job *job;
    map *map;
    const cobble_import_options *options;
    rule *rules;
    survey *surveys;
    bool has_collision_layer, has_wall_layer;
} chooser;

static const char RULE[] = "rule";

static mark solid_because(const char *reason) {
    return (mark){.effect = MARK_SOLID, .fate.layer = "solid", .kind = reason};
}

static mark left_out(const char *reason) {
    return (mark){.effect = MARK_OPEN, .kind = reason};
}

/* What moves a slope to another layer does not flatten it. */
static mark reshaped(mark decision, mark own) {
    own.fate.layer = decision.fate.layer;
    own.fate.one_way = decision.fate.one_way;
    decision.fate = own.fate;
    return decision;
}

static bool is_solid(map_fate fate) {
    return fate.layer && strcmp(fate.layer, "solid") == 0;
}

static const cobble_object *object_of(const chooser *chooser, const map_layer *layer, size_t item) {
    return layer->summary.kind == COBBLE_MAP_OBJECTS
               ? &chooser->map->objects.items[layer->first_object + item]
               : NULL;
}

static bool can_block(const cobble_object *object) {
    if (!object || object->shape == COBBLE_OBJECT_POLYLINE)
        return !object || object->point_count >= 2;
    return object->shape != COBBLE_OBJECT_TEXT && object->width > 0 && object->height > 0;
}

static mark mark_of_rules(chooser *chooser, const map_layer *layer, const map_item *item) {
    mark found = {0};
    for (size_t i = chooser->options->rules.count; i-- > 0;) {
        rule *rule = &chooser->rules[i];
        if (!cobble_rule_matches(chooser->job, rule, layer, item))
            continue;
        rule->has_matched = true;
        bool is_plain = is_solid(rule->fate) && !rule->fate.one_way;
        found = (mark){!rule->fate.layer ? MARK_OPEN
                       : is_plain        ? MARK_SOLID
                                         : MARK_TARGET,
                       rule->fate, RULE, rule->text, false};
    }
    return found;
}

static bool is_named_solid(const chooser *chooser, const char *name) {
    for (size_t i = 0; i < chooser->options->solid.count; i++)
        if (strcmp(chooser->options->solid.items[i], name) == 0)
            return true;
    return false;
}

static mark mark_of_layer(chooser *chooser, const map_layer *layer) {
    mark found = mark_of_rules(chooser, layer, NULL);
    if (found.effect)
        return found;
    if (chooser->options->solid.count == 0)
        return cobble_convention_mark(chooser->job, MARK_LAYER, &layer->label, 0);
    return is_named_solid(chooser, layer->label.name) ? solid_because("the options name this layer")
                                                      : (mark){0};
}

static mark mark_of_item(chooser *chooser, const map_layer *layer, size_t index) {
    const map_item *item = &layer->items.items[index];
    const cobble_object *object = object_of(chooser, layer, index);
    if (!can_block(object))
        return (mark){0};
    mark ruled = mark_of_rules(chooser, layer, item);
    if (chooser->options->solid.count)
        return ruled;
    mark_subject subject = object                                      ? MARK_OBJECT
                           : layer->summary.kind == COBBLE_MAP_INTGRID ? MARK_VALUE
                                                                       : MARK_TILE;
    map_label label = {object ? object->name : "", item->tile.data, NULL};
    bool is_tile = !object || object->shape == COBBLE_OBJECT_TILE;
    mark found = cobble_convention_mark(chooser->job, subject, &label,
                                        is_tile ? item->tile.height : object->height);
    if (ruled.effect)
        return reshaped(ruled, found);
    if (found.effect == MARK_SLOPE && object && object->point_count == 0)
        return (mark){0};
    return found;
}

static bool survey_layers(chooser *chooser) {
    const map *map = chooser->map;
    chooser->surveys = cobble_job_allocate(chooser->job, map->layers.count, sizeof(survey));
    for (size_t i = 0; i < map->layers.count && !chooser->job->status; i++) {
        const map_layer *layer = &map->layers.items[i];
        survey *survey = &chooser->surveys[i];
        survey->layer = mark_of_layer(chooser, layer);
        survey->is_ruled =
            survey->layer.effect && (survey->layer.kind == RULE || chooser->options->solid.count);
        survey->items = cobble_job_allocate(chooser->job, layer->items.count, sizeof(mark));
        for (size_t k = 0; k < layer->items.count && !chooser->job->status; k++) {
            mark own = mark_of_item(chooser, layer, k);
            survey->items[k] = own;
            if (own.kind == RULE)
                continue;
            survey->has_slopes |= own.fate.sloped || own.fate.one_way;
            survey->has_solid_properties |= own.is_property && own.effect == MARK_COLLISION;
            survey->has_solid_classes |= !own.is_property && is_solid(own.fate);
        }
        if (layer->summary.count && !survey->is_ruled) {
            chooser->has_collision_layer |= survey->layer.effect == MARK_COLLISION;
            chooser->has_wall_layer |= survey->layer.effect == MARK_SOLID;
        }
    }
    return !chooser->job->status;
}

static bool looks_like_floor(const chooser *chooser, const map_layer *layer) {
    cobble_box bounds = chooser->map->summary.bounds;
    double covered = (double)layer->summary.count * layer->cell_width * layer->cell_height;
    return layer->summary.kind != COBBLE_MAP_OBJECTS &&
           covered > (chooser->has_wall_layer ? FLOOR_SHARE_BESIDE_WALLS : FLOOR_SHARE) *
                         bounds.width * bounds.height;
}

/* What becomes of the layer's items that have no mark of their own. */
static mark decide_unmarked(const chooser *chooser, const map_layer *layer, const survey *survey) {
    mark_effect effect = survey->layer.effect;
    bool is_hint = effect == MARK_SOLID || effect == MARK_GROUND;
    bool has_slopes = survey->has_slopes && layer->summary.kind == COBBLE_MAP_TILES;
    if (survey->is_ruled || (effect && !is_hint))
        return effect == MARK_SCENERY ? (mark){0} : survey->layer;
    if (!is_hint && !has_slopes)
        return (mark){0};
    if (chooser->has_collision_layer)
        return left_out("another layer is marked as the collision");
    if (survey->has_solid_properties && layer->summary.kind != COBBLE_MAP_INTGRID)
        return left_out("others here are marked by a property, and these are not");
    if (effect == MARK_GROUND && !has_slopes && looks_like_floor(chooser, layer))
        return left_out("it covers so much that it looks like a floor seen from above");
    return is_hint ? survey->layer
                   : solid_because("they share the layer with slopes or one-way tiles");
}

/* With no name, type or properties, a shape can be of no use to a game but as collision. */
static bool is_anonymous_shape(const cobble_object *object) {
    return object && object->shape != COBBLE_OBJECT_TILE && !*object->name && !*object->type &&
           object->properties.count == 0;
}

/* A sprite, or a door that says it is solid, is probably for the game to spawn. */
static bool is_entity(const cobble_object *object, mark own) {
    return object && (object->shape == COBBLE_OBJECT_TILE ||
                      (*object->type && own.is_property && !own.fate.sloped));
}

/* As a last resort, marks and shapes count on scenery and on entities too. */
static mark decide_item(const chooser *chooser, const map_layer *layer, size_t index, mark unmarked,
                        bool last_resort) {
    const survey *survey = &chooser->surveys[layer - chooser->map->layers.items];
    const cobble_object *object = object_of(chooser, layer, index);
    mark_effect effect = survey->layer.effect;
    mark own = survey->items[index];
    if (!can_block(object) || own.kind == RULE)
        return own;
    if (effect == MARK_OPEN ||
        (effect == MARK_TARGET && (survey->is_ruled || own.effect != MARK_TARGET)))
        return reshaped(unmarked, own);
    if (!last_resort && effect == MARK_SCENERY)
        return (mark){0};
    if (!last_resort && !effect && is_entity(object, own))
        return own.fate.layer ? left_out("they look like things for the game to spawn") : (mark){0};
    /* A tileset's "false" is only a default, beside a layer that is there to block. */
    if (own.effect == MARK_OPEN && layer->summary.kind == COBBLE_MAP_TILES &&
        (survey->is_ruled || effect == MARK_COLLISION))
        return unmarked;
    if (own.effect || unmarked.fate.layer || chooser->options->solid.count)
        return own.effect ? own : unmarked;
    if (layer->items.items[index].tile.shape_count)
        return solid_because("their tiles have collision shapes");
    if (!effect && survey->has_solid_classes && !chooser->has_collision_layer &&
        is_anonymous_shape(object))
        return solid_because("they are nameless shapes among walls");
    return unmarked;
}

/* Returns whether anything is solid. */
static bool decide_all(chooser *chooser, bool last_resort) {
    bool found = false;
    for (size_t i = 0; i < chooser->map->layers.count; i++) {
        const map_layer *layer = &chooser->map->layers.items[i];
        survey *survey = &chooser->surveys[i];
        mark unmarked = decide_unmarked(chooser, layer, survey);
        if (!survey->decisions)
            survey->decisions = cobble_job_allocate(chooser->job, layer->items.count, sizeof(mark));
        for (size_t k = 0; survey->decisions && k < layer->items.count; k++) {
            survey->decisions[k] = decide_item(chooser, layer, k, unmarked, last_resort);
            found |= is_solid(survey->decisions[k].fate);
        }
    }
    return found;
}

/* If just one IntGrid value is in use that nothing explains, it can only be the walls. */
static bool decide_lone_value(chooser *chooser) {
    const map_layer *lone_layer = NULL;
    uint32_t lone_value = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < chooser->map->layers.count; i++) {
            const map_layer *layer = &chooser->map->layers.items[i];
            survey *survey = &chooser->surveys[i];
            bool is_candidate = layer->summary.kind == COBBLE_MAP_INTGRID && !survey->layer.effect;
            for (size_t k = 0; is_candidate && k < layer->items.count; k++) {
                uint32_t value = layer->items.items[k].tile.number;
                if (survey->decisions[k].effect)
                    continue;
                if (lone_layer &&
                    (value != lone_value || strcmp(layer->label.name, lone_layer->label.name) != 0))
                    return false;
                lone_layer = layer;
                lone_value = value;
                if (pass == 1)
                    survey->decisions[k] =
                        solid_because("it is the only IntGrid value that could be");
            }
        }
    return lone_layer != NULL;
}

static const char *reason_of(job *job, const survey *survey, mark decision) {
    bool is_layers = decision.word == survey->layer.word && decision.kind == survey->layer.kind &&
                     !survey->is_ruled;
    return decision.word ? cobble_job_print(job, "%s%s \"%.100s\"", is_layers ? "layer " : "",
                                            decision.kind, decision.word)
                         : decision.kind;
}

/* Gives the items their fates, and lists them for people, with like ones together. */
static void record_choices(chooser *chooser) {
    job *job = chooser->job;
    map *map = chooser->map;
    JOB_ARRAY(cobble_map_choice) choices = {0};
    job_table seen = {0};
    for (size_t i = 0; i < map->layers.count; i++)
        for (size_t k = 0; k < map->layers.items[i].items.count && !job->status; k++) {
            map_item *item = &map->layers.items[i].items.items[k];
            mark decision = chooser->surveys[i].decisions[k];
            if (!decision.effect)
                continue;
            item->fate = decision.fate;
            cobble_map_choice choice = {&map->summary.layers[i], 0, item->fate.layer,
                                        item->fate.one_way,
                                        reason_of(job, &chooser->surveys[i], decision)};
            const char *key = cobble_job_print(job, "%zu %d %s %s", i, (int)choice.one_way,
                                               choice.reason, choice.layer ? choice.layer : "");
            uint32_t number = cobble_job_number(job, &seen, key, strlen(key));
            if (number && (number <= choices.count || JOB_APPEND(job, choices, choice)))
                choices.items[number - 1].count += item->count;
        }
    map->summary.choices = choices.items;
    map->summary.choice_count = choices.count;
}

static const char *layer_names(job *job, const map *map) {
    JOB_ARRAY(const char *) names = {0};
    job_table seen = {0};
    for (size_t i = 0; i < map->layers.count; i++) {
        const char *name = map->layers.items[i].label.name;
        if (cobble_job_number(job, &seen, name, strlen(name)) > names.count)
            (void)JOB_APPEND(job, names, name);
    }
    return cobble_job_list(job, names.items, names.count);
}

const char *cobble_map_advice(job *job, const map *map, const char *problem) {
    return cobble_job_print(job,
                            "%s. Its layers are %s. Name those that block with --solid LAYER, or "
                            "give rules such as --rule %s=solid%s",
                            problem, layer_names(job, map),
                            map->levels.count ? "value:1" : "tile:5-9",
                            map->levels.count > 1 ? ", or choose another --level" : "");
}

static bool read_options(chooser *chooser) {
    job *job = chooser->job;
    const map *map = chooser->map;
    cobble_strings solid = chooser->options->solid;
    for (size_t i = 0; i < solid.count; i++) {
        size_t k = 0;
        while (k < map->layers.count &&
               strcmp(map->layers.items[k].label.name, solid.items[i]) != 0)
            k++;
        if (k == map->layers.count)
            cobble_job_stop(job, COBBLE_BAD_ARGUMENT,
                            "there is no layer \"%.100s\"; the layers are %s", solid.items[i],
                            layer_names(job, map));
    }
    cobble_strings rules = chooser->options->rules;
    chooser->rules = cobble_job_allocate(job, rules.count, sizeof(rule));
    if (!chooser->rules)
        return false;
    for (size_t i = 0; i < rules.count; i++)
        if (cobble_rule_parse(job, rules.items[i], &chooser->rules[i]) &&
            chooser->rules[i].fate.layer)
            (void)JOB_APPEND(job, chooser->map->targets, chooser->rules[i].fate.layer);
    return !job->status;
}

/* Lists the rules that matched nothing. Returns whether the options say what the user wants. */
static bool review_options(chooser *chooser) {
    bool has_chosen = chooser->options->solid.count > 0;
    JOB_ARRAY(const char *) idle = {0};
    for (size_t i = 0; i < chooser->options->rules.count; i++) {
        const rule *rule = &chooser->rules[i];
        if (rule->has_matched)
            has_chosen |= rule->fate.layer != NULL;
        else
            (void)JOB_APPEND(chooser->job, idle, rule->text);
    }
    chooser->map->summary.idle_rules = (cobble_strings){idle.items, idle.count};
    return has_chosen;
}

void cobble_map_choose(map *map, const cobble_import_options *options) {
    chooser chooser = {.job = &map->job, .map = map, .options = options};
    if (!read_options(&chooser) || !survey_layers(&chooser))
        return;
    map->is_guessed = !review_options(&chooser);
    bool found = decide_all(&chooser, false);
    if (!found && options->solid.count == 0 && !map->job.status)
        found = decide_lone_value(&chooser) || decide_all(&chooser, true);
    if (!map->job.status)
        record_choices(&chooser);
    if (!found && map->is_guessed)
        map->summary.problem =
            cobble_map_advice(&map->job, map, "nothing in the map is clearly marked as solid");
}
