/* Starts and follows what the dashboard runs: one job with the console, and queries beside it. */
#pragma once

#include "ui/dashboard/dashboard.h"

/* `subcommand` is run or test. */
void jobs_run(struct dashboard *dashboard, const char *subcommand, const struct strings *command);
void jobs_run_line(struct dashboard *dashboard, const char *subcommand, const char *line);
void jobs_monitor(struct dashboard *dashboard, const char *pid);
void jobs_replay(struct dashboard *dashboard);

/* Starts a request whose output is wanted as a whole. A query that is going is dropped. */
void jobs_query(struct dashboard *dashboard, struct query *query, const char *request,
                const struct strings *arguments,
                void (*finish)(struct dashboard *dashboard, struct query *query));

/* For a query's end: puts its output in the console. */
void jobs_show_output(struct dashboard *dashboard, struct query *query);

bool jobs_have_workspace(const struct dashboard *dashboard);

/* Moves output and input along, and notices what has finished. */
void jobs_serve(struct dashboard *dashboard);

/* Asks the job to end. */
void jobs_end(struct dashboard *dashboard);
