/* The ways to tell what a run did. */
#pragma once

#include "analyzer/judge/model.h"

struct report {
    const struct model *model;
    const struct policy *policy;
    const struct judgement
        *judgement;       /* NULL if the run is incomplete: half a run gets no verdict */
    bool is_in_dashboard; /* which shows the changes itself */
};

/* A few lines at the end of `run`: what changed, what was refused, and what to type next. */
void report_summary(FILE *stream, const struct report *report);

/* The explanation in plain English, on one screen. */
void report_text(FILE *stream, const struct report *report);

/* Everything; and just the exit code, the verdict and the score. */
json_t *report_document(const struct report *report);
json_t *report_outcome(const struct report *report);

/* In the form that the file's name asks for. */
int report_write(const char *path, const struct report *report, struct error *error);
