/* The decoys of one run. */
#pragma once

#include "tracer/sandbox/environment.h"
#include "tracer/sandbox/secrets.h"

struct decoy {
    char *text;
    struct strings marks; /* its random parts, by which it is followed */
    const char *purpose, *owners, *services;
};

struct decoys {
    struct map files;     /* by the host's path; layout_plan() drops those that it cannot place */
    struct map variables; /* by name */
};

/* Makes one for each place that is hidden or empty, in each of the user's homes. */
void decoys_make_files(struct decoys *decoys, const struct secrets *secrets, const char *root);

/* Puts one in the place of each hidden variable, and adds some that are commonly set. */
void decoys_make_variables(struct decoys *decoys, struct environment *environment,
                           const struct strings *keep);

void decoy_free(struct decoy *decoy);
void decoys_free(struct decoys *decoys);
