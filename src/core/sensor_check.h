/*
 * The check of one page of sensors. It writes only to the worker and to the page's spare parts,
 * so pages can be checked on several threads at once.
 */
#ifndef COBBLE_CORE_SENSOR_CHECK_H
#define COBBLE_CORE_SENSOR_CHECK_H

#include "sensor_detect.h"

typedef struct cobble_page_check {
    cobble_world *world;
    const cobble_sensing *sensing;
    cobble_worker *worker;
    bool may_allocate;
    cobble_sensor_page *page;
    const cobble_holdings *before;
    cobble_holdings *after;
    const cobble_sensor_slot *sensors;
    uint32_t count;
} cobble_page_check;

#define COBBLE_CHECK_ROOM(check, array, needed)                                                    \
    ((needed) <= (array).capacity ||                                                               \
     ((check)->may_allocate && COBBLE_RESERVE_SPARE((check)->world, array, needed)))

static inline void cobble_stamp_hold(uint8_t *stamps, cobble_hold hold, uint8_t stamp) {
    for (uint32_t i = 0; i < hold.count; i++)
        stamps[hold.ids[i]] = stamp;
}

/* Both give false if they need memory that they cannot have. */

/* Fills the page's spare holdings and its changes. */
bool cobble_check_page(cobble_world *world, size_t page, cobble_worker *worker, bool may_allocate);
/* Lists how the holds have changed. */
bool cobble_report_page(const cobble_page_check *check);

#endif
