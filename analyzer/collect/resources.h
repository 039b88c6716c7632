/* Samples the memory and CPU of all the sandbox's processes together. */
#pragma once

#include "base/map.h"
#include "shm/record.h"

struct resources {
    struct map processes; /* the sandbox's pid, as text, to the path of the host's stat file */
    int64_t cores;
    int64_t origin; /* the tracer's beginning, on our clock */
    int64_t due;    /* when the next sample is */

    int64_t window_began;
    int64_t window_cpu_time;
};

/* Learns from the tracer's records which processes there are. */
void resources_follow(struct resources *resources, const struct record *record);

/* How long until a sample is due. */
int64_t resources_wait_time(const struct resources *resources);

/* Takes a sample if one is due. */
bool resources_sample(struct resources *resources, struct record *sample);

void resources_free(struct resources *resources);
