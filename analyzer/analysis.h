/* Reads the event ring to its end, runs the collectors, and feeds every record to the model and to
 * the recording. */
#pragma once

#include "analyzer/collect/resources.h"
#include "analyzer/judge/model.h"
#include "shm/recording.h"
#include "shm/rings.h"

struct analysis {
    struct model model;
    struct resources resources;
    struct recording *recording; /* or NULL */
};

void analysis_drain(struct analysis *analysis, struct rings *rings);

/* Once the run is over. It empties the change set, so that there are never two whole copies. */
void analysis_add_changes(struct analysis *analysis, struct changes *changes);

void analysis_free(struct analysis *analysis);
