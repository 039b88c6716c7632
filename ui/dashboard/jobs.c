#include "ui/dashboard/jobs.h"

#include <fcntl.h>
#include <signal.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "shm/control.h"

#define CONSOLE_TIME (10 * MILLISECOND) /* for a flood of output, between two looks at the keys */

enum {
    OUTPUT_LIMIT = 16 << 20
};

static void add_all(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

static void start_job(struct dashboard *dashboard, enum job_kind kind, const struct strings *words)
{
    struct error error;
    int viewer;
    if (child_start(&dashboard->job, words, &viewer, &error) < 0) {
        console_say(&dashboard->console, "shadow-os: %s", error.message);
        return;
    }
    feed_connect(&dashboard->feed, viewer);
    dashboard->job_kind = kind;
    dashboard->job_began = clock_now();
    dashboard->program_has_focus = kind == JOB_RUN;
}

void jobs_run(struct dashboard *dashboard, const char *subcommand, const struct strings *command)
{
    auto_strings struct strings words = {0};
    strings_add(&words, subcommand);
    if (dashboard->directory)
        strings_take(&words, text_format("--directory=%s", dashboard->directory));
    for (size_t i = 0; i < dashboard->allowed.count; i++)
        strings_take(&words, text_format("--allow-host=%s", dashboard->allowed.items[i]));
    strings_add(&words, "--");
    add_all(&words, command);
    dashboard->has_run = true;
    start_job(dashboard, JOB_RUN, &words);
}

void jobs_run_line(struct dashboard *dashboard, const char *subcommand, const char *line)
{
    const char *shell = getenv("SHELL");
    auto_strings struct strings command = {0};
    strings_add(&command, shell && shell[0] ? shell : "/bin/sh");
    strings_add(&command, "-c");
    strings_add(&command, line);
    jobs_run(dashboard, subcommand, &command);
}

void jobs_monitor(struct dashboard *dashboard, const char *pid)
{
    const char *words[] = {"monitor", "--", pid};
    start_job(dashboard, JOB_MONITOR, &(struct strings){(char **)words, COUNT_OF(words)});
}

void jobs_replay(struct dashboard *dashboard)
{
    const char *words[] = {"replay"};
    start_job(dashboard, JOB_REPLAY, &(struct strings){(char **)words, COUNT_OF(words)});
    dashboard->replay.position = -1;
}

bool jobs_have_workspace(const struct dashboard *dashboard)
{
    auto_free char *path = dashboard->workspace ? path_join(dashboard->invocation.store.workspaces,
                                                            dashboard->workspace)
                                                : NULL;
    return path && file_exists(AT_FDCWD, path);
}

static void tell(struct dashboard *dashboard, const char *line)
{
    console_say(&dashboard->console, "%s", line);
    if (!dashboard_shows_console(dashboard))
        dashboard_notify(dashboard, "%s", line);
}

void jobs_query(struct dashboard *dashboard, struct query *query, const char *request,
                const struct strings *arguments,
                void (*finish)(struct dashboard *dashboard, struct query *query))
{
    struct error error;
    auto_strings struct strings words = {0};
    child_drop(&query->child);
    strings_add(&words, request);
    add_all(&words, arguments);
    buffer_free(&query->output);
    buffer_add(&query->output, bytes_of(""));
    query->finish = finish;
    if (child_start(&query->child, &words, NULL, &error) < 0)
        tell(dashboard, error.message);
}

void jobs_show_output(struct dashboard *dashboard, struct query *query)
{
    size_t count = 0;
    for (size_t i = 0; i < query->output.size; i++)
        count += query->output.data[i] == '\n';
    size_t left = count;
    char *rest = query->output.data;
    for (char *line; (line = strsep(&rest, "\n")) && (rest || line[0]); left--) {
        for (char *tab = line; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        if (left <= CONSOLE_LINES_KEPT)
            tell(dashboard, line);
    }
    if (count > CONSOLE_LINES_KEPT)
        console_say(&dashboard->console,
                    "[%zu lines, of which the console keeps the last; F4 shows each file's diff]",
                    count);
    dashboard->changes_due = 0;
}

static void serve_query(struct dashboard *dashboard, struct query *query)
{
    for (struct bytes output; query->child.pid && (output = child_read(&query->child)).size;)
        if (query->output.size < OUTPUT_LIMIT)
            buffer_add(&query->output, output);
    if (!child_is_done(&query->child))
        return;
    if (query->output.size >= OUTPUT_LIMIT)
        buffer_add(&query->output,
                   bytes_of("\n[cut at 16 MB; `shadow-os diff` outside shows all]\n"));
    dashboard->needs_drawing = true;
    query->finish(dashboard, query);
}

static void finish_job(struct dashboard *dashboard)
{
    struct feed *feed = &dashboard->feed;
    feed_read(feed);
    feed_disconnect(feed);
    console_tidy(&dashboard->console);
    if (dashboard->job_kind == JOB_RUN && feed->directory) {
        free(dashboard->directory);
        dashboard->directory = take_pointer(&feed->directory);
    } else if (dashboard->job_kind == JOB_RUN && dashboard->directory && !feed->has_started) {
        free(take_pointer(&dashboard->directory)); /* it may be gone */
    }
    if (dashboard->job.status && dashboard->job_kind == JOB_RUN)
        console_say(&dashboard->console, "[exit status %d]", dashboard->job.status);
    if (dashboard->job_kind == JOB_RUN ? dashboard->is_first_job
                                       : dashboard->invocation.options.replaying != NULL)
        dashboard->status = dashboard->job.status;
    dashboard->is_first_job &= dashboard->job_kind != JOB_RUN;
    dashboard->changes_due = 0;
}

void jobs_serve(struct dashboard *dashboard)
{
    struct child *job = &dashboard->job;
    struct buffer *typed = &dashboard->console.typed;
    int64_t deadline = clock_now() + CONSOLE_TIME;
    for (struct bytes output;
         job->pid && clock_now() < deadline && (output = child_read(job)).size;) {
        console_write(&dashboard->console, output);
        dashboard->feed.has_changed = true;
    }
    ssize_t written = typed->size && job->pid ? write(job->fd, typed->data, typed->size) : 0;
    if (written > 0)
        memmove(typed->data, typed->data + written, typed->size -= written);
    if (child_is_done(job))
        finish_job(dashboard);
    serve_query(dashboard, &dashboard->order);
    serve_query(dashboard, &dashboard->listing);
    serve_query(dashboard, &dashboard->assistant.query);
}

void jobs_end(struct dashboard *dashboard)
{
    if (dashboard->job.pid && dashboard->job_kind == JOB_RUN)
        feed_send(&dashboard->feed, CONTROL_END, 0, "");
    else if (dashboard->job.pid && dashboard->job_kind == JOB_MONITOR)
        child_signal(&dashboard->job, SIGTERM);
    else
        feed_disconnect(&dashboard->feed);
}
