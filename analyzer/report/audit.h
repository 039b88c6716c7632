/* The audit log: one JSON object a line. Each line is one write, so runs can share a file. */
#pragma once

#include "analyzer/report/report.h"

struct audit {
    const char *path;
    const char *run;
    const struct model *model;
    int fd;
    int failure; /* the first, as -errno */
};

/* Fill in the first three members. With no path, nothing is written. */
int audit_open(struct audit *audit, struct error *error);

void audit_start(struct audit *audit);

/* A judge's listener. */
void audit_listen(void *audit, const struct fact *fact, const struct finding *finding);

int audit_finish(struct audit *audit, const struct report *report, struct error *error);
