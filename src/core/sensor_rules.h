/* A sensor's settings, checked and packed. Sensors with equal settings usually share them. */
#ifndef COBBLE_CORE_SENSOR_RULES_H
#define COBBLE_CORE_SENSOR_RULES_H

#include "world.h"

/* Followed in memory by its lists and its name. The radius, which often differs, is not here. */
typedef struct cobble_rules {
    uint32_t users, moved_to;
    /* Rules are equal if their bytes from here on are. */
    uint64_t hash, name_hash;
    uint32_t words;
    int32_t interval, phase;
    /* The lists as given, and then with nothing twice: sorted bodies, and unrelated types. */
    uint32_t given_instances, instances, given_types, types;
    cobble_point offset;
    uint8_t kind;
    bool is_enabled, exclude_myself, precise_collision_masks, order_instances, swept;
    bool step_events, distances;
    bool has_cone;
    bool only_range; /* it needs no test but the distance to bodies of its types */
    cobble_layers line_of_sight;
    double leave_margin, field_of_view;
    cobble_vector direction;
    cobble_vector axis;            /* the direction, scaled by a power of two to about 1 */
    double cone_sine, cone_cosine; /* of half the field of view */
} cobble_rules;

enum { COBBLE_RECENT_RULES = 64 };

typedef struct cobble_rule_book {
    COBBLE_ARRAY(uint64_t) words, draft;
    cobble_keyed_array order;
    uint32_t recent[COBBLE_RECENT_RULES]; /* by hash: one more than where such rules may start */
} cobble_rule_book;

static inline uint64_t cobble_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* Numbers that are not negative sort as their bits do. */
static inline uint64_t cobble_double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline cobble_rules *cobble_rules_at(const cobble_rule_book *book, uint32_t at) {
    return (cobble_rules *)(book->words.items + at);
}

static inline const cobble_body *cobble_rules_instances(const cobble_rules *rules) {
    return (const cobble_body *)(rules + 1) + rules->given_instances;
}

static inline const cobble_type *cobble_rules_types(const cobble_rules *rules) {
    return (const cobble_type *)(cobble_rules_instances(rules) + rules->instances) +
           rules->given_types;
}

static inline const char *cobble_rules_name(const cobble_rules *rules) {
    return (const char *)(cobble_rules_types(rules) + rules->types);
}

static inline bool cobble_rules_share_name(const cobble_rules *a, const cobble_rules *b) {
    return a == b ||
           (a->name_hash == b->name_hash && !strcmp(cobble_rules_name(a), cobble_rules_name(b)));
}

static inline bool cobble_rules_use_masks(const cobble_rules *rules) {
    return rules->kind == COBBLE_COLLISION_RADAR && rules->precise_collision_masks;
}

static inline bool cobble_rules_admit_owner(const cobble_rules *rules) {
    return rules->kind == COBBLE_COLLISION_RADAR && !rules->exclude_myself;
}

/* How many notes a sensor keeps for each target that it holds. */
static inline uint32_t cobble_rules_notes(const cobble_rules *rules) {
    return rules->distances || rules->order_instances ? 1U + (rules->kind == COBBLE_SENSOR) : 0;
}

/* Whether the rules list that type or an ancestor of it. */
bool cobble_rules_target_type(const cobble_world *world, const cobble_rules *rules,
                              cobble_type type);

/* The rules that the sensor has now, if any, are `old`: only they may list a removed body. */
cobble_status cobble_check_sensor_settings(cobble_world *world,
                                           const cobble_sensor_settings *settings,
                                           const cobble_rules *old);

/* Packs settings that passed that check into the draft. NULL if out of memory. */
const cobble_rules *cobble_rules_draft(cobble_world *world, cobble_sensor_kind kind,
                                       const cobble_sensor_settings *settings);
/* Gives the draft to a sensor in place of its rules, if it has any. False if out of memory. */
bool cobble_rules_adopt(cobble_world *world, uint32_t *rules);
void cobble_rules_release(cobble_sensing *sensing, uint32_t rules);
/* Closes the gaps that unused rules have left, once that is worth a visit to every sensor. */
void cobble_rules_tidy(cobble_sensing *sensing);

/* All but the radius and the user data. */
cobble_sensor_settings cobble_rules_settings(const cobble_rules *rules);

#endif
