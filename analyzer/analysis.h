/* Reads the rings to their end, runs the collectors, and feeds every record to the model and to the
 * recording. */
#pragma once

#include "analyzer/collect/outflow.h"
#include "analyzer/collect/resources.h"
#include "analyzer/report/audit.h"
#include "analyzer/view/viewers.h"
#include "shm/recording.h"
#include "shm/rings.h"
#include "workspace/workspace.h"

struct analysis {
    const struct options *options;
    struct policy *policy;
    int tracer; /* a channel */
    struct model model;
    struct resources resources;
    struct scanner scanner;
    struct outflow outflow;
    struct audit audit;
    struct viewers viewers;
    struct recording *recording; /* or NULL */
    struct ring printer;         /* the view ring of `trace`, if it has a header */
    bool has_asked_to_end;
};

/* Fill in the first three members. It takes over the policy. */
int analysis_open(struct analysis *analysis, const char *run, struct error *error);

void analysis_add(struct analysis *analysis, struct record *record);
void analysis_drain(struct analysis *analysis, struct rings *rings);

/* Once the run is over, and while the workspace is still there. */
void analysis_scan_changes(struct analysis *analysis, const struct workspace *workspace,
                           const struct changes *changes);

/* It empties the change set, so that there are never two whole copies. */
void analysis_add_changes(struct analysis *analysis, struct changes *changes);

void analysis_free(struct analysis *analysis);
