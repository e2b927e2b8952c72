#include "sensor_team.h"

typedef struct team_pass {
    cobble_chore *chore;
    void *job;
    cobble_share *shares;
    size_t tasks;
} team_pass;

/*
 * A task's own share is the same part of every pass, so its data tends to be in that core's cache.
 * Cores seldom keep pace with one another, so it then helps with the other shares.
 */
static void take_part(void *context, int32_t index) {
    const team_pass pass = *(const team_pass *)context;
#ifndef __STDC_NO_ATOMICS__
    const size_t visits = pass.tasks;
#else
    const size_t visits = 1;
#endif
    for (size_t i = 0; i < visits; i++) {
        cobble_share *share = &pass.shares[((size_t)index + i) % pass.tasks];
        for (uint32_t item; share->next < share->end && (item = share->next++) < share->end;)
            pass.chore(pass.job, item, (size_t)index);
    }
}

void cobble_team_run(const cobble_team *team, bool together, cobble_chore *chore, void *job,
                     size_t items) {
    size_t tasks = team->shares.count < items ? team->shares.count : items;
    if (!together || tasks < 2) {
        for (size_t item = 0; item < items; item++)
            chore(job, item, 0);
        return;
    }
    team_pass pass = {chore, job, team->shares.items, tasks};
    for (size_t i = 0; i < tasks; i++) {
        pass.shares[i].next = (uint32_t)(items * i / tasks);
        pass.shares[i].end = (uint32_t)(items * (i + 1) / tasks);
    }
    team->options->parallel_for(team->options->parallel_context, take_part, &pass, (int32_t)tasks);
}
