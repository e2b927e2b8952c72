/* The rules of sensing, applied to all pairs. It knows the world only through the public calls. */
#ifndef COBBLE_TESTS_SENSORS_NAIVE_H
#define COBBLE_TESTS_SENSORS_NAIVE_H

#include "cobble/cobble.h"

enum {
    NAIVE_BODIES = 420, /* ever added: none is forgotten */
    NAIVE_SENSORS = 420,
    NAIVE_LIST = 4,
    NAIVE_MASK_SIDE = 12,
    NAIVE_CELLS = 16,
    NAIVE_TILE = 16
};

enum { NAIVE_EMPTY, NAIVE_SOLID, NAIVE_ONE_WAY, NAIVE_SMOKE };
#define NAIVE_SMOKE_LAYER ((cobble_layers)2)

typedef struct naive_body {
    cobble_body handle;
    bool alive;
    cobble_body_state state;
    uint8_t mask[NAIVE_MASK_SIDE * NAIVE_MASK_SIDE];
} naive_body;

typedef struct naive_pair {
    bool held, noted;
    float other_radius;
    int64_t squared_distance;
    cobble_point sweep_start;
} naive_pair;

/* Radii and margins must be multiples of 1/4. A swept sensor has no cone and no line of sight. */
typedef struct naive_sensor {
    cobble_sensor handle;
    bool alive;
    int owner;
    cobble_sensor_kind kind;
    cobble_sensor_settings settings; /* its lists point at the two below */
    cobble_body instances[NAIVE_LIST];
    cobble_type types[NAIVE_LIST];
    int age, sweep_age;
    naive_pair pairs[NAIVE_BODIES];
} naive_sensor;

typedef struct naive_event {
    cobble_event event;
    cobble_event_details details;
} naive_event;

/* Copying it is a snapshot. Bodies are numbered oldest first. */
typedef struct naive_sensing {
    int body_count, sensor_count;
    naive_body bodies[NAIVE_BODIES];
    naive_sensor sensors[NAIVE_SENSORS];
    uint8_t cells[NAIVE_CELLS][NAIVE_CELLS];
} naive_sensing;

/* Reads every live body's state. */
void naive_read_bodies(naive_sensing *naive, cobble_world *world);
/* After a body is added or placed. */
void naive_placed(naive_sensing *naive, int body, cobble_point position);
/* The bodies must have been read. */
void naive_configure(naive_sensing *naive, naive_sensor *sensor,
                     const cobble_sensor_settings *settings);
const naive_sensor *naive_namesake(const naive_sensing *naive, int body, const char *name);

/* Appends the step's events, in their order, and returns how many. */
size_t naive_step(naive_sensing *naive, cobble_world *world, naive_event *events);
/* The bodies must have been read. */
size_t naive_held(const naive_sensing *naive, const naive_sensor *sensor, cobble_body *bodies);

#endif
