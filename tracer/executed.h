/* What the tracer tells about a program that has just been executed. The analyzer gets a descriptor
 * of its file and of its script, so that one that is deleted at once is scanned all the same. */
#pragma once

#include "tracer/events.h"
#include "tracer/procfs.h"

enum {
    EXECUTED_REMEMBERED = 256
};

struct executed {
    int analyzer; /* a channel, or -1 */
    bool offers, offers_system, reads_variables;
    int64_t began; /* the run, by the wall clock */
    struct offered {
        dev_t device;
        ino_t inode;
        int64_t changed;
    } offered[EXECUTED_REMEMBERED];
};

void executed_report(struct executed *executed, struct events *events, struct procfs *procfs,
                     const struct task_ids *ids);
