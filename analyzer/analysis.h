/* Reads the event ring to its end, runs the collectors, and feeds every record to the model and to
 * the recording. */
#pragma once

#include "analyzer/collect/resources.h"
#include "analyzer/judge/model.h"
#include "shm/recording.h"
#include "workspace/workspace.h"

struct analysis {
    struct model model;
    struct resources resources;
    struct recording *recording; /* or NULL */
};

void analysis_drain(struct analysis *analysis, struct ring *ring);

/* Adds the change set, once the run is over. */
int analysis_collect_changes(struct analysis *analysis, struct workspace *workspace,
                             struct error *error);

void analysis_free(struct analysis *analysis);
