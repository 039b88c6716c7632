/* The dashboards that watch a run. Each has a channel and a view ring. None can hold the run back:
 * one that falls behind misses syscalls, and is told how many. */
#pragma once

#include "analyzer/view/rows.h"
#include "workspace/workspace.h"

enum {
    VIEWER_LIMIT = 8
};

struct viewers {
    const struct model *model;
    int tracer;   /* a channel, or -1 */
    int listener; /* for `shadow-os watch`, or -1 */
    struct rows rows;
    struct viewer {
        int channel;
        struct ring ring;
        int64_t skipped;
    } items[VIEWER_LIMIT];
    size_t count;
    bool is_stale;
    int64_t due;     /* the next picture */
    int64_t play_to; /* in a replay, the time that was last asked for */
};

void viewers_listen(struct viewers *viewers, const struct workspace *workspace);

/* Takes over a channel. */
void viewers_add(struct viewers *viewers, int channel);

/* For each record, once the model has it. */
void viewers_take(struct viewers *viewers, const struct record *record);

/* Meets new dashboards, does what they ask, and sends a picture if one is due. */
void viewers_serve(struct viewers *viewers);

void viewers_send_picture(struct viewers *viewers);

/* After a last picture. */
void viewers_close(struct viewers *viewers);
