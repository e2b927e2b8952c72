/** Sensors, and the step that turns what they notice into events. See docs/sensors.md. */
#ifndef COBBLE_SENSOR_H
#define COBBLE_SENSOR_H

#include "cobble/body.h"

/** A handle that goes stale safely. The index is not reused while an event may name it. */
typedef struct cobble_sensor {
    uint32_t index, generation;
} cobble_sensor;

typedef enum cobble_sensor_kind {
    COBBLE_RADAR,          /**< Detects a target whose position is closer than the radius. */
    COBBLE_SENSOR,         /**< ...that owns a COBBLE_SENSOR of the same name, within both radii. */
    COBBLE_COLLISION_RADAR /**< ...with a pixel of its collider closer than the radius. */
} cobble_sensor_kind;

/** Start from cobble_sensor_defaults. Lists and the name are copied. All can be changed later. */
typedef struct cobble_sensor_settings {
    double radius;       /**< Default 30. "Closer" is strict. */
    cobble_point offset; /**< From the owner's position to the centre. */
    /** Targets are these bodies, and those of these types or their descendants. Default: none. */
    const cobble_body *target_instances;
    size_t target_instance_count;
    const cobble_type *target_types;
    size_t target_type_count;
    /** Checks when the steps since its creation, less the phase, are a multiple of the interval. */
    int32_t interval, phase; /**< Default 5 and 0. */
    bool is_enabled;         /**< Default true. While false it skips checks and keeps its hold. */
    bool exclude_myself;     /**< Default true. Only a COBBLE_COLLISION_RADAR heeds false. */
    bool precise_collision_masks; /**< COBBLE_COLLISION_RADAR: use a target's mask, not its box. */
    bool order_instances;         /**< Enters, steps and the held list: nearest first. */
    bool swept;                   /**< Also detects what passed through since the last check. */
    bool step_events;             /**< Also report each target that is still held. */
    bool distances;               /**< Measure the distances in cobble_event_details. */
    cobble_layers line_of_sight;  /**< The layers that hide a target. Default: none. */
    cobble_vector direction;      /**< The axis of the view cone. Default 0, 0: all round. */
    double field_of_view;         /**< The cone's full angle, 0 to 360 degrees. Default 360. */
    double leave_margin;          /**< Added to the radius for a target that is already held. */
    /** COBBLE_SENSOR: a body has one for each name. Default, and NULL: "sensor". */
    const char *name;
    void *user_data; /**< The game's own. Snapshots keep it, and hashes leave it out. */
} cobble_sensor_settings;

typedef struct cobble_sensor_state {
    cobble_sensor_kind kind;
    cobble_body owner;
    /** Its lists and name last until a sensor is next added or configured, or a restore. */
    cobble_sensor_settings settings;
} cobble_sensor_state;

COBBLE_API cobble_sensor_settings cobble_sensor_defaults(void);

/** The target instances must be alive. */
COBBLE_API cobble_status cobble_sensor_add(cobble_world *world, cobble_body owner,
                                           cobble_sensor_kind kind,
                                           const cobble_sensor_settings *settings,
                                           cobble_sensor *sensor);

/** All that it held leaves at the next step. */
COBBLE_API cobble_status cobble_sensor_remove(cobble_world *world, cobble_sensor sensor);

COBBLE_API bool cobble_sensor_alive(const cobble_world *world, cobble_sensor sensor);

COBBLE_API cobble_status cobble_sensor_get(cobble_world *world, cobble_sensor sensor,
                                           cobble_sensor_state *state);

/** Applies from the next check. A removed target instance may stay listed, but not be added. */
COBBLE_API cobble_status cobble_sensor_configure(cobble_world *world, cobble_sensor sensor,
                                                 const cobble_sensor_settings *settings);

/** What its last check found, oldest or nearest first. Some may have been removed since. */
COBBLE_API cobble_status cobble_sensor_held(cobble_world *world, cobble_sensor sensor,
                                            cobble_body_list *held);

typedef enum cobble_event_kind { COBBLE_ENTER, COBBLE_STEP, COBBLE_LEAVE } cobble_event_kind;

/** The sensor or the body may have been removed: every enter gets exactly one leave. */
typedef struct cobble_event {
    cobble_event_kind kind;
    cobble_sensor sensor;
    cobble_body other;
} cobble_event;

/**
 * By sensor index. Each sensor's enters and steps come first, oldest or nearest first, and then
 * its leaves, oldest first. The world owns the items, which last until its next step or restore.
 */
typedef struct cobble_event_list {
    const cobble_event *items;
    size_t count;
} cobble_event_list;

/** The distances are 0 unless the sensor asked for them. A leave has the last one measured. */
typedef struct cobble_event_details {
    cobble_body owner;
    void *user_data; /**< The sensor's, even if it has been removed. */
    double distance_to_other;
    double distance_to_border; /**< The radius, less that distance. */
    double overlap_distance;   /**< COBBLE_SENSOR: both radii, less that distance. */
} cobble_event_details;

typedef void cobble_task(void *job, int32_t index);

#define COBBLE_MAX_THREADS 256

/** NULL or all zeroes steps on the calling thread, with no hook. */
typedef struct cobble_step_options {
    /**
     * Given each event after all checks are made. It may add, move and remove anything, and take
     * a snapshot; a step returns COBBLE_BUSY. It must return, not longjmp. If it returns false
     * or restores a snapshot, delivery stops, and the events still waiting come first at the
     * next step.
     */
    bool (*hook)(void *context, const cobble_event *event, const cobble_event_details *details);
    void *hook_context;
    bool wait; /**< Deliver nothing: the events wait for cobble_world_next_event. */
    /**
     * Lends threads: calls task(job, i) for each i below count, on any threads and in any order,
     * and returns when all are done. Tasks never call the allocator. Events do not depend on it.
     */
    void (*parallel_for)(void *context, cobble_task *task, void *job, int32_t count);
    void *parallel_context;
    int32_t threads; /**< The most tasks that parallel_for is given at once. */
} cobble_step_options;

/**
 * Makes the checks that are due: call it once a frame, after moving things. The list, which may
 * be NULL, has the events that were delivered. A hook that stops delivery is not a failure.
 */
COBBLE_API cobble_status cobble_world_step(cobble_world *world, const cobble_step_options *options,
                                           cobble_event_list *events);

/** More about the event at that index in the last step's list. */
COBBLE_API cobble_status cobble_event_get_details(cobble_world *world, size_t index,
                                                  cobble_event_details *details);

/**
 * Delivers the first waiting event, or returns false. Events wait after a step with `wait`, or
 * when a hook stops delivery; snapshots keep them. The details may be NULL.
 */
COBBLE_API bool cobble_world_next_event(cobble_world *world, cobble_event *event,
                                        cobble_event_details *details);

/** The world owns the items, which last until the next such call. Some may be listed twice. */
typedef struct cobble_departed {
    const cobble_body *bodies;
    size_t body_count;
    const cobble_sensor *sensors;
    size_t sensor_count;
} cobble_departed;

/**
 * For bindings, which keep an object for each handle: the removed bodies and sensors that a held
 * list or an event still to be delivered may name, as `other`, `sensor` or `owner`. Any other
 * that was removed can be forgotten. Takes time for those and the waiting events only.
 */
COBBLE_API cobble_status cobble_world_departed(cobble_world *world, cobble_departed *departed);

#endif
