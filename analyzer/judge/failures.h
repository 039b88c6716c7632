/* The last errors that a failed run did not recover from. Programs look for a file in many places
 * as a matter of course, so an error is forgotten once its process finds a file of that name. */
#pragma once

#include "shm/record.h"

struct image;

enum {
    FAILURES_KEPT = 8
};

struct failures {
    struct failure {
        char *target;
        const char *name;  /* its last component */
        char *interpreter; /* that is missing, or NULL */
        const struct image *image;
        int pid, number, error;
        bool is_in_system;
    } items[FAILURES_KEPT]; /* the latest last */
    size_t count;
};

/* `*own` is a process's list, which is made when it is first needed. */
void failures_follow(struct failures **own, const struct image *image,
                     const struct record_syscall *call, const char *target);

/* At a process's end. Its errors go to `run` if that is not NULL. */
void failures_end(struct failures **own, struct failures *run);

void failures_free(struct failures *failures);
