#include "sensor_state.h"

#include <math.h>

enum { MAX_SENSOR_NAME = 1023 };

cobble_sensor_settings cobble_sensor_defaults(void) {
    return (cobble_sensor_settings){.radius = 30,
                                    .interval = 5,
                                    .is_enabled = true,
                                    .exclude_myself = true,
                                    .field_of_view = 360,
                                    .name = "sensor"};
}

static uint64_t instance_key(cobble_body body) {
    return cobble_pair(body.index, body.generation);
}

static bool rules_list_instance(const cobble_rules *rules, cobble_body body) {
    const cobble_body *instances = cobble_rules_instances(rules);
    uint32_t low = 0;
    for (uint32_t high = rules->instances; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (instance_key(instances[middle]) < instance_key(body))
            low = middle + 1;
        else
            high = middle;
    }
    return low < rules->instances && instance_key(instances[low]) == instance_key(body);
}

static cobble_status check_target_list(cobble_world *world, const void *items, size_t count,
                                       int32_t most, const char *what) {
    if (count > (size_t)most)
        return cobble_fail(world, COBBLE_LIMIT, "%s may list at most %d", what, (int)most);
    return count ? cobble_check_given(world, items, what) : COBBLE_OK;
}

static cobble_status check_targets(cobble_world *world, const cobble_sensor_settings *settings,
                                   const cobble_rules *old) {
    COBBLE_TRY(check_target_list(world, settings->target_types, settings->target_type_count,
                                 COBBLE_MAX_TYPES, "target_types"));
    COBBLE_TRY(check_target_list(world, settings->target_instances, settings->target_instance_count,
                                 COBBLE_MAX_BODIES, "target_instances"));
    for (size_t i = 0; i < settings->target_type_count; i++)
        if (!cobble_type_name(world, settings->target_types[i]))
            return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                               "target_types lists type %d, which is not defined",
                               settings->target_types[i]);
    for (size_t i = 0; i < settings->target_instance_count; i++) {
        cobble_body body = settings->target_instances[i];
        if (!cobble_bodies_hold(&world->bodies, body) && !(old && rules_list_instance(old, body)))
            return cobble_fail(world, COBBLE_STALE_HANDLE,
                               "target_instances lists a body that was removed, or never existed");
    }
    return COBBLE_OK;
}

static cobble_status check_length(cobble_world *world, const char *what, double length) {
    if (length < 0)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "%s is %g, and cannot be negative", what,
                           length);
    return cobble_check_range(world, what, length, 0, COBBLE_MAX_COORDINATE);
}

cobble_status cobble_check_sensor_settings(cobble_world *world,
                                           const cobble_sensor_settings *settings,
                                           const cobble_rules *old) {
    const int32_t most = COBBLE_MAX_COORDINATE;
    COBBLE_TRY(cobble_check_given(world, settings, "settings"));
    COBBLE_TRY(check_length(world, "radius", settings->radius));
    COBBLE_TRY(check_length(world, "leave_margin", settings->leave_margin));
    COBBLE_TRY(cobble_check_range(world, "offset x", settings->offset.x, -most, most));
    COBBLE_TRY(cobble_check_range(world, "offset y", settings->offset.y, -most, most));
    if (settings->interval < 1)
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "interval is %d, and must be at least 1",
                           (int)settings->interval);
    if (!(settings->field_of_view >= 0 && settings->field_of_view <= 360))
        return cobble_fail(world, COBBLE_BAD_ARGUMENT,
                           "field_of_view is %g, and must be from 0 to 360 degrees",
                           settings->field_of_view);
    if (!isfinite(settings->direction.x) || !isfinite(settings->direction.y))
        return cobble_fail(world, COBBLE_BAD_ARGUMENT, "direction must be two finite numbers");
    if (settings->name && strlen(settings->name) > MAX_SENSOR_NAME)
        return cobble_fail(world, COBBLE_LIMIT, "a sensor's name may have at most %d bytes",
                           MAX_SENSOR_NAME);
    COBBLE_TRY(cobble_check_layers(world, settings->line_of_sight, "line_of_sight"));
    return check_targets(world, settings, old);
}

/* For -90 to 90 degrees. A Taylor series, because the C library's sine varies by platform. */
static double sine_of_degrees(double degrees) {
    double x = degrees * (3.14159265358979323846 / 180);
    double sum = 1;
    for (int n = 22; n > 0; n -= 2)
        sum = 1 - sum * (x * x / (n * (n + 1)));
    return x * sum;
}

static void draft_cone(cobble_rules *rules) {
    cobble_vector direction = rules->direction;
    rules->has_cone = rules->field_of_view < 360 && (direction.x != 0 || direction.y != 0);
    if (!rules->has_cone)
        return;
    int exponent;
    (void)frexp(fmax(fabs(direction.x), fabs(direction.y)), &exponent);
    rules->axis = (cobble_vector){ldexp(direction.x, -exponent), ldexp(direction.y, -exponent)};
    /* One series serves both, so that edges at multiples of 45 degrees are exact. */
    double half = rules->field_of_view / 2;
    rules->cone_sine = sine_of_degrees(half > 90 ? 180 - half : half);
    rules->cone_cosine = sine_of_degrees(90 - half);
}

/* Adding zero turns -0 into 0, so that equal settings have equal bytes. */
static void draft_fields(cobble_rules *rules, cobble_sensor_kind kind,
                         const cobble_sensor_settings *settings) {
    rules->kind = (uint8_t)kind;
    rules->interval = settings->interval;
    rules->phase = settings->phase;
    rules->offset = settings->offset;
    rules->is_enabled = settings->is_enabled;
    rules->exclude_myself = settings->exclude_myself;
    rules->precise_collision_masks = settings->precise_collision_masks;
    rules->order_instances = settings->order_instances;
    rules->swept = settings->swept;
    rules->step_events = settings->step_events;
    rules->distances = settings->distances;
    rules->line_of_sight = settings->line_of_sight;
    rules->leave_margin = settings->leave_margin + 0.0;
    rules->field_of_view = settings->field_of_view + 0.0;
    rules->direction = (cobble_vector){settings->direction.x + 0.0, settings->direction.y + 0.0};
    draft_cone(rules);
    rules->only_range = !cobble_rules_use_masks(rules) && !rules->swept && !rules->has_cone &&
                        !rules->line_of_sight && rules->leave_margin == 0 &&
                        !settings->target_instance_count;
}

static void draft_instances(cobble_world *world, cobble_rules *rules, const cobble_body *given,
                            uint32_t count) {
    cobble_keyed_array *order = &world->sensing->book.order;
    cobble_body *out = (cobble_body *)(rules + 1);
    for (uint32_t i = 0; i < count; i++) {
        out[i] = given[i];
        order->items[i] = (cobble_keyed){instance_key(given[i]), i};
    }
    order->count = rules->given_instances = count;
    (void)cobble_sort_without_repeats(world, order); /* The draft has reserved its room. */
    for (size_t i = 0; i < order->count; i++)
        out[count + rules->instances++] = given[order->items[i].value];
}

static void draft_types(cobble_world *world, cobble_rules *rules, const cobble_type *given,
                        uint32_t count) {
    cobble_keyed_array *order = &world->sensing->book.order;
    cobble_type *out = (cobble_type *)cobble_rules_types(rules);
    for (uint32_t i = 0; i < count; i++) {
        out[i] = given[i];
        order->items[i] = (cobble_keyed){given[i], i};
    }
    order->count = rules->given_types = count;
    (void)cobble_sort_without_repeats(world, order); /* The draft has reserved its room. */
    /* An ancestor has a lower number, so it is in the list before its descendants come up. */
    for (size_t i = 0; i < order->count; i++) {
        cobble_type type = given[order->items[i].value];
        if (!cobble_rules_target_type(world, rules, type))
            out[count + rules->types++] = type;
    }
}

bool cobble_rules_target_type(const cobble_world *world, const cobble_rules *rules,
                              cobble_type type) {
    const cobble_type *types = cobble_rules_types(rules);
    /* Both the sorted list and the line of ancestors run downward. */
    for (uint32_t left = rules->types; left && type;) {
        if (types[left - 1] == type)
            return true;
        if (types[left - 1] > type)
            left--;
        else
            type = world->names.types.items[type - 1].parent;
    }
    return false;
}

static uint64_t hash_of_rules(const cobble_rules *rules) {
    const bool flags[] = {rules->is_enabled,      rules->exclude_myself,
                          rules->order_instances, rules->precise_collision_masks,
                          rules->step_events,     rules->swept,
                          rules->distances};
    uint64_t packed = rules->kind;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        packed = packed << 1 | flags[i];
    const uint64_t fields[] = {packed,
                               cobble_pair((uint32_t)rules->interval, (uint32_t)rules->phase),
                               cobble_pair((uint32_t)rules->offset.x, (uint32_t)rules->offset.y),
                               rules->line_of_sight,
                               cobble_double_bits(rules->leave_margin),
                               cobble_double_bits(rules->field_of_view),
                               cobble_double_bits(rules->direction.x),
                               cobble_double_bits(rules->direction.y)};
    uint64_t hash = rules->name_hash;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        hash = cobble_mix(hash, fields[i]);
    for (uint32_t i = 0; i < rules->instances; i++)
        hash = cobble_mix(hash, instance_key(cobble_rules_instances(rules)[i]));
    for (uint32_t i = 0; i < rules->types; i++)
        hash = cobble_mix(hash, cobble_rules_types(rules)[i]);
    return hash;
}

static size_t words_for(size_t bytes) {
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

const cobble_rules *cobble_rules_draft(cobble_world *world, cobble_sensor_kind kind,
                                       const cobble_sensor_settings *settings) {
    cobble_rule_book *book = &world->sensing->book;
    const char *name = settings->name ? settings->name : cobble_sensor_defaults().name;
    size_t name_size = strlen(name) + 1;
    size_t instances = settings->target_instance_count;
    size_t types = settings->target_type_count;
    size_t most = words_for(sizeof(cobble_rules) + 2 * instances * sizeof(cobble_body) +
                            2 * types * sizeof(cobble_type) + name_size);
    if (!COBBLE_RESERVE(world, book->draft, most) ||
        !COBBLE_RESERVE(world, book->order, 2 * (instances + types)))
        return NULL;
    cobble_rules *rules = memset(book->draft.items, 0, most * sizeof(uint64_t));
    draft_fields(rules, kind, settings);
    draft_instances(world, rules, settings->target_instances, (uint32_t)instances);
    draft_types(world, rules, settings->target_types, (uint32_t)types);
    char *name_copy = memcpy((char *)cobble_rules_name(rules), name, name_size);
    rules->words = (uint32_t)words_for((size_t)(name_copy - (char *)rules) + name_size);
    for (; *name; name++)
        rules->name_hash = (rules->name_hash ^ (unsigned char)*name) * 0x100000001B3U;
    rules->hash = hash_of_rules(rules);
    rules->users = 1;
    return rules;
}

static bool rules_equal(const cobble_rules *a, const cobble_rules *b) {
    size_t from = offsetof(cobble_rules, hash);
    return a->words == b->words && !memcmp((const char *)a + from, (const char *)b + from,
                                           a->words * sizeof(uint64_t) - from);
}

void cobble_rules_tidy(cobble_sensing *sensing) {
    cobble_rule_book *book = &sensing->book;
    if (sensing->header.unused_rule_words <= book->words.count / 2 + sensing->sensors.count / 2)
        return;
    uint32_t end = 0;
    for (uint32_t at = 0; at < book->words.count; at += cobble_rules_at(book, at)->words) {
        cobble_rules *rules = cobble_rules_at(book, at);
        rules->moved_to = end;
        end += rules->users ? rules->words : 0;
    }
    for (size_t i = 0; i < sensing->sensors.count; i++) {
        cobble_sensor_slot *sensor = &sensing->sensors.items[i];
        if (sensor->rules != COBBLE_NONE)
            sensor->rules = cobble_rules_of(sensing, sensor)->moved_to;
    }
    for (uint32_t at = 0; at < book->words.count;) {
        const cobble_rules *rules = cobble_rules_at(book, at);
        at += rules->words;
        if (rules->users)
            memmove(book->words.items + rules->moved_to, rules, rules->words * sizeof(uint64_t));
    }
    book->words.count = end;
    sensing->header.unused_rule_words = 0;
    memset(book->recent, 0, sizeof book->recent);
}

bool cobble_rules_adopt(cobble_world *world, uint32_t *rules) {
    cobble_sensing *sensing = world->sensing;
    cobble_rule_book *book = &sensing->book;
    const cobble_rules *draft = (const cobble_rules *)book->draft.items;
    uint32_t *recent = &book->recent[draft->hash % COBBLE_RECENT_RULES];
    cobble_rules *twin = *recent ? cobble_rules_at(book, *recent - 1) : NULL;
    const cobble_rules *old = *rules == COBBLE_NONE ? NULL : cobble_rules_at(book, *rules);
    uint32_t at = *rules;
    if (twin && twin->users && rules_equal(twin, draft)) {
        twin->users++;
        at = *recent - 1;
        cobble_rules_release(sensing, *rules);
    } else {
        if (!old || old->users > 1 || old->words != draft->words) {
            size_t end = book->words.count + draft->words;
            if (end >= COBBLE_NONE || !COBBLE_RESERVE(world, book->words, end))
                return false;
            at = (uint32_t)book->words.count;
            book->words.count = end;
            cobble_rules_release(sensing, *rules);
        }
        memcpy(book->words.items + at, draft, draft->words * sizeof(uint64_t));
        *recent = at + 1;
    }
    *rules = at;
    return true;
}

void cobble_rules_release(cobble_sensing *sensing, uint32_t rules) {
    if (rules == COBBLE_NONE)
        return;
    cobble_rules *released = cobble_rules_at(&sensing->book, rules);
    if (!--released->users)
        sensing->header.unused_rule_words += released->words;
}

cobble_sensor_settings cobble_rules_settings(const cobble_rules *rules) {
    return (cobble_sensor_settings){.offset = rules->offset,
                                    .target_instances =
                                        cobble_rules_instances(rules) - rules->given_instances,
                                    .target_instance_count = rules->given_instances,
                                    .target_types = cobble_rules_types(rules) - rules->given_types,
                                    .target_type_count = rules->given_types,
                                    .interval = rules->interval,
                                    .phase = rules->phase,
                                    .is_enabled = rules->is_enabled,
                                    .exclude_myself = rules->exclude_myself,
                                    .precise_collision_masks = rules->precise_collision_masks,
                                    .order_instances = rules->order_instances,
                                    .swept = rules->swept,
                                    .step_events = rules->step_events,
                                    .distances = rules->distances,
                                    .line_of_sight = rules->line_of_sight,
                                    .direction = rules->direction,
                                    .field_of_view = rules->field_of_view,
                                    .leave_margin = rules->leave_margin,
                                    .name = cobble_rules_name(rules)};
}
