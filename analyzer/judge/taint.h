/* Follows what comes from the network through files and pipes, to see whether it is run; and
 * notices a shell that takes its orders from there. The two ends of a pipeline start in either
 * order. It also sees a new library being loaded into a program ahead of its own. */
#pragma once

#include "analyzer/judge/process.h"
#include "base/map.h"

struct taint {
    struct map fetched;   /* a path or a pipe, to the image that fetched what is in it */
    struct map readers;   /* a pipe, to the image that reads it */
    struct map libraries; /* the name of one that the run made, to the image that did */
};

struct model;

void taint_follow_exec(struct model *model, const struct record *record, struct image *image);
void taint_follow_call(struct model *model, const struct record *record,
                       const char *const paths[2]);

/* The image has asked a web server on the loopback for something. */
void taint_follow_request(struct model *model, struct image *image);

void taint_free(struct taint *taint);
