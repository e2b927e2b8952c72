/*
 * The state of a world's sensors.
 *
 * A step plans which grids of targets the due sensors need (sensor_plan.c) and builds them
 * (sensor_grid.c). It then checks the sensors a page at a time, into spare lists (sensor_check.c):
 * the lanes scan the grids (lanes_scan.h), and what they cannot settle goes to the exact rules
 * (sensor_detect.c). The differences from the old lists (lanes_compare.h) are the changes
 * (sensor_report.c). Only when nothing can fail any more does it swap the lists and turn the
 * changes into events (sensor_step.c). Lent threads share each large pass (sensor_team.c).
 *
 * What snapshots keep is in flat arrays that refer to one another by index.
 */
#ifndef COBBLE_CORE_SENSOR_STATE_H
#define COBBLE_CORE_SENSOR_STATE_H

#include "sensor_grid.h"
#include "sensor_rules.h"

/* Ends a chain, or stands for an index that is not there. */
#define COBBLE_NONE UINT32_MAX

/* A removed sensor keeps its slot until its last leave is delivered. */
typedef struct cobble_sensor_slot {
    cobble_body owner;
    uint32_t generation; /* odd while the sensor is alive */
    uint32_t rules;      /* where they start in the rule book; COBBLE_NONE in a free slot */
    double radius;
    int32_t lane_limit; /* the radius as a probe's limit, if it is within the lanes' range */
    uint32_t outset;    /* of an enabled swept sensor */
    uint64_t created;   /* the count of steps at that time */
    /* Chains the owner's sensors. `next` also chains the removed ones, and the free slots. */
    uint32_t previous, next;
    void *user_data;
} cobble_sensor_slot;

/* Kept for each body slot. */
typedef struct cobble_body_links {
    uint32_t id, first_sensor;
} cobble_body_links;

/* Where every body was when some swept sensors last checked, or where it was placed since. */
typedef struct cobble_outset {
    COBBLE_ARRAY(cobble_point) starts; /* by body slot; empty while it has no users */
    uint64_t step;
    size_t users;
} cobble_outset;

#define COBBLE_PLACE_BITS 7
#define COBBLE_PAGE_SENSORS (1U << COBBLE_PLACE_BITS)
_Static_assert(COBBLE_PAGE_SENSORS <= COBBLE_MOST_PROBES, "a page is scanned in one call");

/* A change is a target's id, then the sensor's place in its page, then the kind of event. */
#define COBBLE_ID_BITS 23
#define COBBLE_KIND_SHIFT (COBBLE_ID_BITS + COBBLE_PLACE_BITS)
#define COBBLE_MAX_IDS (1U << COBBLE_ID_BITS)

/* What a page of sensors holds, one list after another, each in no particular order. */
typedef struct cobble_holdings {
    uint32_t id_at[COBBLE_PAGE_SENSORS + 1];
    COBBLE_ARRAY(uint32_t) ids;
    /* A sensor that measures notes the squared distance of each, and a COBBLE_SENSOR's radius. */
    uint32_t note_at[COBBLE_PAGE_SENSORS + 1]; /* means nothing while there are no notes */
    COBBLE_ARRAY(double) notes;
} cobble_holdings;

typedef struct cobble_distances {
    double to_other, to_border, overlap;
} cobble_distances;

/* Lies beside a list of changes or events, but stops after the last that was measured. */
typedef COBBLE_ARRAY(cobble_distances) cobble_distance_array;

/* Lengthens it with zeroes. It has the room. */
static inline void cobble_distances_pad(cobble_distance_array *array, size_t count) {
    while (array->count < count)
        array->items[array->count++] = (cobble_distances){0, 0, 0};
}

/* Sensors of one page that search the same grids, or that are all removed. */
typedef struct cobble_squad {
    uint32_t leader;      /* the index of the first of them */
    uint32_t first, end;  /* in the page's lookouts */
    uint32_t due;         /* how many of them, at the coming step */
    uint32_t radius_bits; /* their mean, as in cobble_demand */
    uint32_t greatest_span;
} cobble_squad;

/* What every step reads of a page's sensors, squad by squad. */
typedef struct cobble_lookouts {
    uint8_t places[COBBLE_PAGE_SENSORS];
    uint32_t owners[COBBLE_PAGE_SENSORS], skipped[COBBLE_PAGE_SENSORS];
    /* All that one detects at rest is less than one more than this away. */
    uint32_t spans[COBBLE_PAGE_SENSORS];
    int32_t limits[COBBLE_PAGE_SENSORS];
} cobble_lookouts;

typedef struct cobble_page_tables {
    cobble_lookouts lookouts;
    cobble_holdings holdings[2];
    bool due[COBBLE_PAGE_SENSORS];
    uint32_t generations[COBBLE_PAGE_SENSORS]; /* of the sensors' handles */
    /* A sensor is due when the count of steps, modulo its interval, is this. */
    uint32_t beats[COBBLE_PAGE_SENSORS];
} cobble_page_tables;

/* It is small, as the passes over all pages that run on one thread seldom need more. */
typedef struct cobble_sensor_page {
    cobble_page_tables *tables;
    /* A change to a sensor empties the squads, and the next step renews them and the lookouts. */
    COBBLE_ARRAY(cobble_squad) squads;
    bool current;    /* which of the holdings; a step fills the other */
    bool any_detail; /* some sensor wants notes or step events */
    /* The rest lasts for one step. */
    bool any_due, any_swept, checked, held_nothing;
    COBBLE_ARRAY(uint32_t) changes;
    cobble_distance_array distances;
    size_t first_event;
} cobble_sensor_page;

static inline cobble_holdings *cobble_page_holdings(const cobble_sensor_page *page) {
    return &page->tables->holdings[page->current];
}

typedef struct cobble_member {
    uint32_t slot, id;
} cobble_member;

/* The bodies of exactly one type, so that a step never visits those that nobody targets. */
typedef struct cobble_roster {
    COBBLE_ARRAY(cobble_member) members;
    cobble_type first_child, next_sibling;
    uint32_t first_channel;
} cobble_roster;

/* The targets of one type and its descendants, as this step's sensors of one sort see them. */
typedef struct cobble_channel {
    const cobble_rules *rules; /* of one of those sensors, for its kind and name */
    uint32_t outset;
    cobble_type type;
    uint32_t next; /* chains the channels of that type */
    cobble_demand demand;
    uint32_t first_grid, grid_count;
} cobble_channel;

/* One task's scratch space. */
typedef struct cobble_worker {
    COBBLE_ARRAY(uint32_t) found, ends;
    COBBLE_ARRAY(cobble_catch) catches;
    COBBLE_ARRAY(uint8_t) stamps; /* by id; all zero between checks */
    cobble_keyed_array order;
    char padding[COBBLE_APART];
} cobble_worker;

typedef struct cobble_sensing_header {
    uint64_t steps;
    uint32_t free_sensor, removed_sensor; /* the heads of chains */
    uint32_t free_id, removed_id;
    size_t unused_rule_words;
} cobble_sensing_header;

struct cobble_sensing {
    /* False after a restore to before the first sensor: bodies then come and go unnoticed. */
    bool started;
    cobble_sensing_header header;
    COBBLE_ARRAY(cobble_sensor_slot) sensors;
    cobble_rule_book book;
    /*
     * Held lists name a body by its index in these, its id, which outlives the body and its slot
     * until the last sensor lets go.
     */
    COBBLE_ARRAY(cobble_body) targets;
    COBBLE_ARRAY(uint64_t) births;
    COBBLE_ARRAY(uint32_t) holders;  /* how many sensors hold it */
    COBBLE_ARRAY(uint32_t) next_ids; /* chains the removed ones, and the free ones */
    COBBLE_ARRAY(cobble_body_links) links;
    COBBLE_ARRAY(cobble_outset) outsets;
    COBBLE_ARRAY(cobble_sensor_page) pages; /* those past the last sensor are spare */
    COBBLE_ARRAY(cobble_event) events;
    cobble_distance_array distances;
    size_t delivered; /* the events from here on are waiting */

    /* Snapshots leave out the rest. */
    bool in_hook, restored, after_burst;
    uint64_t revision_before_restore;
    cobble_lane_loops lanes;
    COBBLE_ARRAY(cobble_roster) rosters;  /* by type */
    COBBLE_ARRAY(uint32_t) roster_places; /* by body slot */
    bool rosters_current;
    cobble_type full_roster; /* that made them fall behind, if any */
    COBBLE_ARRAY(cobble_channel) channels;
    cobble_spot_grids grids;
    cobble_team team;
    COBBLE_ARRAY(cobble_worker) workers;
    cobble_keyed_array drawn;
    COBBLE_ARRAY(cobble_body) departed_bodies;
    COBBLE_ARRAY(cobble_sensor) departed_sensors;
};

static inline bool cobble_sensor_lives(const cobble_sensor_slot *sensor) {
    return sensor->generation & 1;
}

/* The handle that the sensor has, or had. */
static inline cobble_sensor cobble_sensor_handle(const cobble_sensing *sensing, uint32_t index) {
    return (cobble_sensor){index, (sensing->sensors.items[index].generation - 1) | 1};
}

static inline const cobble_rules *cobble_rules_of(const cobble_sensing *sensing,
                                                  const cobble_sensor_slot *sensor) {
    return cobble_rules_at(&sensing->book, sensor->rules);
}

static inline cobble_distances cobble_event_distances(const cobble_sensing *sensing, size_t index) {
    return index < sensing->distances.count ? sensing->distances.items[index]
                                            : (cobble_distances){0, 0, 0};
}

static inline size_t cobble_pages_for(size_t sensors) {
    return (sensors + COBBLE_PAGE_SENSORS - 1) / COBBLE_PAGE_SENSORS;
}

/* How many slots of the page have ever been used. */
static inline uint32_t cobble_page_sensors(const cobble_sensing *sensing, size_t page) {
    return (uint32_t)cobble_smaller(sensing->sensors.count - page * COBBLE_PAGE_SENSORS,
                                    COBBLE_PAGE_SENSORS);
}

/* One sensor's part of some holdings. */
typedef struct cobble_hold {
    const uint32_t *ids;
    uint32_t count;
    const double *notes; /* NULL if it measured nothing */
    uint32_t note_count;
} cobble_hold;

static inline cobble_hold cobble_hold_in(const cobble_holdings *holdings, uint32_t place) {
    cobble_hold hold = {holdings->ids.items + holdings->id_at[place],
                        holdings->id_at[place + 1] - holdings->id_at[place], NULL, 0};
    if (holdings->notes.count && holdings->note_at[place + 1] > holdings->note_at[place]) {
        hold.notes = holdings->notes.items + holdings->note_at[place];
        hold.note_count = holdings->note_at[place + 1] - holdings->note_at[place];
    }
    return hold;
}

static inline cobble_hold cobble_hold_of(const cobble_sensing *sensing, uint32_t index) {
    const cobble_sensor_page *page = &sensing->pages.items[index / COBBLE_PAGE_SENSORS];
    return cobble_hold_in(cobble_page_holdings(page), index % COBBLE_PAGE_SENSORS);
}

/* sensor_targets.c. The functions that return a bool give false when out of memory. */

/* Makes the world's sensing state if need be, and gives every body an id. */
bool cobble_sensing_start(cobble_world *world);
bool cobble_rosters_refresh(cobble_world *world);
/* Frees the ids of the removed bodies that no sensor holds any more. */
void cobble_targets_release(cobble_sensing *sensing);
/* Makes sure that joining an outset cannot fail, now or after this step. */
bool cobble_outset_reserve(cobble_world *world);
/* The outset that starts at the present step. */
uint32_t cobble_outset_join(cobble_world *world);
/* COBBLE_NONE is allowed. */
void cobble_outset_leave(cobble_sensing *sensing, uint32_t outset);

/* sensor.c */

bool cobble_pages_reserve(cobble_world *world, size_t count);
/* Unlinks a live sensor from its owner, and ends it. */
void cobble_sensor_end(cobble_world *world, uint32_t index);
/* Frees the slots of the removed sensors that hold nothing. No event may be waiting. */
void cobble_sensors_release(cobble_sensing *sensing);

/* sensor_squads.c */

/* Renews a page's squads and lookouts. */
bool cobble_squads_form(cobble_world *world, size_t page);

/* sensor_plan.c */

/* Marks the sensors that check at the coming step, and builds the grids that they need. */
bool cobble_plan_step(cobble_world *world);
/* NULL if no due sensor of that sort targets the type. */
cobble_channel *cobble_channel_find(const cobble_sensing *sensing, const cobble_rules *rules,
                                    uint32_t outset, cobble_type type);

#endif
