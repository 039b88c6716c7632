/* The three ways to tell what a run did. */
#pragma once

#include "analyzer/judge/rules.h"
#include "workspace/workspace.h"

struct report {
    const struct model *model;
    const struct judgement
        *judgement; /* NULL if the run is incomplete: half a run gets no verdict */
    const struct workspace *workspace; /* NULL if it was not kept */
};

/* A few lines at the end of `run`: what changed, what was refused, and what to type next. */
void report_summary(FILE *stream, const struct report *report);

/* The explanation in plain English. */
void report_text(FILE *stream, const struct report *report);

/* Everything. Returns -errno on failure. */
int report_json(FILE *stream, const struct report *report);
