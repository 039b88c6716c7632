/* Gives the scanner the files that a run executed, and those that it left. */
#pragma once

#include "analyzer/collect/scanner.h"
#include "workspace/change.h"
#include "workspace/workspace.h"

/* Takes the descriptors that are waiting on the channel from the tracer. */
void files_scan_executed(struct scanner *scanner, int tracer, int64_t time);

void files_scan_changes(struct scanner *scanner, const struct workspace *workspace,
                        const struct changes *changes, int64_t time);

/* What was written through to the host. */
void files_scan_shared(struct scanner *scanner, const char *path, int64_t time);
