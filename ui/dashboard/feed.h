/* All that the dashboard knows about its runs, and the channel and the view ring that it comes by.
 */
#pragma once

#include "ui/dashboard/history.h"
#include "ui/dashboard/table.h"

enum series {
    SERIES_CPU,
    SERIES_MEMORY,
    SERIES_CALLS,
    SERIES_LIMIT,
};

enum {
    SERIES_LENGTH = 512,
    SERIES_STEP_MS = 500,
};

struct question {
    int pid, tid; /* 0 for a host */
    char *subject, *rule;
};

struct feed {
    int channel; /* -1 between runs */
    struct ring ring;
    bool has_changed, has_more;

    struct history history;
    struct table tables[TABLE_LIMIT], arriving[TABLE_LIMIT];
    int64_t series[SERIES_LIMIT][SERIES_LENGTH];
    size_t series_count;
    int64_t series_time, calls_in_step;
    struct {
        struct question *items;
        size_t count;
    } questions;
    int64_t asked_at; /* when the first of them came up; 0 until then */
    bool may_allow;

    /* Of the latest run. */
    char *command, *directory; /* or NULL */
    bool has_started, has_ended;
    int64_t time, length, skipped;
    int score, earlier_score;
    enum verdict verdict, earlier_verdict;
};

/* Takes over a channel. What earlier runs have shown stays. */
void feed_connect(struct feed *feed, int channel);
void feed_disconnect(struct feed *feed);

/* Reads what is waiting, for a few milliseconds at most. */
void feed_read(struct feed *feed);

void feed_send(const struct feed *feed, int type, int value, const char *text);
void feed_drop_question(struct feed *feed);
void feed_clear(struct feed *feed);
