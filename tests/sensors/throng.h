/* A crowd so large that every pass of a step is shared among threads. */
#ifndef COBBLE_TESTS_SENSORS_THRONG_H
#define COBBLE_TESTS_SENSORS_THRONG_H

#include "cobble/cobble.h"

typedef struct throng_def {
    cobble_sensor_kind kind;
    int32_t side;  /* of a square that the bodies are in */
    int32_t apart; /* from there to a second square */
    int32_t threads;
} throng_def;

/* Checks some of the sensors against all bodies. Returns a hash of the events and the world. */
uint64_t throng_play(throng_def def);

#endif
