/* Follows what comes from the network through files and pipes, to see whether it is run; and
 * notices a shell that takes its orders from there. The two ends of a pipeline start in either
 * order. It also remembers who removed a file, and whether it lives on in another format. */
#pragma once

#include "analyzer/judge/process.h"
#include "base/map.h"

struct taint {
    struct map fetched; /* a path or a pipe, to the image that fetched what is in it */
    struct map readers; /* a pipe, to the image that reads it */

    /* These go by a file's name, since a call may reach it through a link or a renamed directory.
     */
    struct map removed; /* to the image that removed it */
    struct map stems;   /* of the files in known formats that were written, to their names */
};

struct model;

void taint_follow_exec(struct model *model, const struct record *record, struct image *image);
void taint_follow_call(struct model *model, const struct record *record,
                       const char *const paths[2]);

/* NULL if this run did not remove it. */
const struct image *taint_find_remover(const struct taint *taint, const char *path);

/* Whether a deleted file was compressed, unpacked or converted, to judge by the new files' names.
 */
bool taint_was_converted(const struct model *model, const char *path);

void taint_free(struct taint *taint);
