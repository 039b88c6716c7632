/* Gathers what a program sends and writes, by where it goes, so that what is split over many writes
 * is scanned whole. */
#pragma once

#include "analyzer/collect/scanner.h"
#include "base/map.h"

struct outflow {
    struct scanner *scanner;
    struct map streams;
    struct map addresses; /* a pid and a descriptor, to where it last pointed */
    size_t held;
    char *last_name; /* that was looked up */
};

void outflow_follow(struct outflow *outflow, const struct record *record);

/* Submits what has been sent lately, so that a finding need not wait for the end. */
void outflow_catch_up(struct outflow *outflow);

/* Submits the rest, and frees it. */
void outflow_finish(struct outflow *outflow);
