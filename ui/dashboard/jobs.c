#include "ui/dashboard/jobs.h"

#include <signal.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/path.h"
#include "shm/control.h"
#include "workspace/workspace.h"

#define CONSOLE_TIME (10 * MILLISECOND) /* for a flood of output, between two looks at the keys */

enum {
    OUTPUT_LIMIT = 16 << 20
};

static void add_all(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; more && i < more->count; i++)
        strings_add(list, more->items[i]);
}

/* The session sees to these itself. */
static void hand_on(const struct dashboard *dashboard, enum scope scope, struct strings *argv)
{
    auto_strings struct strings all = {0};
    options_hand_on(&dashboard->invocation.options, scope, &all);
    for (size_t i = 0; i < all.count; i++) {
        auto_free char *name = must(strndup(all.items[i], strcspn(all.items[i], "=")));
        bool is_output = text_has_word("--record --report --pcap --timeout", name);
        bool has_command = dashboard->invocation.operands.count;
        if (!text_has_word("--workspace --rm --replay", name) &&
            !(is_output && has_command && !dashboard->is_first_job))
            strings_add(argv, all.items[i]);
    }
}

static void start_job(struct dashboard *dashboard, enum job_kind kind, struct strings *argv,
                      const struct strings *operands)
{
    struct error error;
    int ends[2] = {-1, -1};
    auto_strings struct strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!text_starts_with(*variable, "TERM=") && !text_starts_with(*variable, "LINES=") &&
            !text_starts_with(*variable, "COLUMNS=") &&
            !(dashboard->directory && text_starts_with(*variable, "PWD=")))
            strings_add(&variables, *variable);
    strings_add(&variables, "TERM=xterm-256color");
    if (dashboard->directory)
        strings_take(&variables, text_format("PWD=%s", dashboard->directory));
    strings_take(argv, text_format("--viewer-fd=%d", CHILD_VIEWER_FD));
    strings_add(argv, "--");
    add_all(argv, operands);
    int result = channel_open(ends) < 0
                     ? error_errno(&error, "cannot make a socket")
                     : child_start(&dashboard->job, argv, true, ends[1], variables.items, &error);
    close_fd(&ends[1]);
    if (result < 0) {
        close_fd(&ends[0]);
        console_say(&dashboard->console, "shadow-os: %s", error.message);
        return;
    }
    feed_connect(&dashboard->feed, ends[0]);
    dashboard->job_kind = kind;
    dashboard->job_began = clock_now();
    dashboard->program_has_focus = kind == JOB_RUN;
}

void jobs_run(struct dashboard *dashboard, const char *subcommand, const struct strings *command)
{
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-os");
    strings_add(&argv, subcommand);
    strings_add(&argv, "--headless");
    strings_take(&argv, text_format("--workspace=%s", dashboard->workspace));
    strings_add(&argv, dashboard->is_first_job ? "--keep" : "--at-prompt");
    hand_on(dashboard, text_equal(subcommand, "run") ? SCOPE_RUN : SCOPE_TEST, &argv);
    if (dashboard->directory)
        strings_take(&argv, text_format("--directory=%s", dashboard->directory));
    for (size_t i = 0; i < dashboard->allowed.count; i++)
        strings_take(&argv, text_format("--allow-host=%s", dashboard->allowed.items[i]));
    dashboard->has_run = true;
    start_job(dashboard, JOB_RUN, &argv, command);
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
    auto_strings struct strings argv = {0}, operands = {0};
    strings_add(&argv, "shadow-os");
    strings_add(&argv, "attach");
    strings_add(&argv, "--output=/dev/null");
    strings_add(&operands, pid);
    hand_on(dashboard, SCOPE_VALIDATE_CONFIG, &argv);
    start_job(dashboard, JOB_MONITOR, &argv, &operands);
}

void jobs_replay(struct dashboard *dashboard, const char *path)
{
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-analyzer");
    strings_take(&argv, text_format("--replay=%s", path));
    hand_on(dashboard,
            dashboard->invocation.options.replaying ? SCOPE_REPLAY : SCOPE_VALIDATE_CONFIG, &argv);
    start_job(dashboard, JOB_REPLAY, &argv, NULL);
    dashboard->replay.position = -1;
}

bool jobs_have_workspace(const struct dashboard *dashboard)
{
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    return dashboard->workspace && workspace_open(&workspace, &dashboard->invocation.store,
                                                  dashboard->workspace, &(struct error){0}) == 0;
}

void jobs_query(struct dashboard *dashboard, struct query *query, const char *subcommand,
                const struct strings *arguments,
                void (*finish)(struct dashboard *dashboard, struct query *query))
{
    struct error error;
    auto_strings struct strings argv = {0};
    if (query->child.pid && kill(-query->child.pid, SIGKILL) == 0)
        waitpid(query->child.pid, NULL, 0);
    close_fd(&query->child.fd);
    query->child.pid = 0;
    strings_add(&argv, "shadow-os");
    strings_add(&argv, subcommand);
    if (!text_equal(subcommand, "undo"))
        strings_take(&argv, text_format("--workspace=%s", dashboard->workspace));
    hand_on(dashboard, SCOPE_VALIDATE_CONFIG, &argv);
    add_all(&argv, arguments);

    buffer_free(&query->output);
    buffer_add(&query->output, bytes_of(""));
    query->finish = finish;
    dashboard->has_committed |= text_equal(subcommand, "commit");
    if (child_start(&query->child, &argv, false, -1, environ, &error) < 0)
        dashboard_notify(dashboard, "%s", error.message);
}

void jobs_show_output(struct dashboard *dashboard, struct query *query)
{
    size_t count = 0;
    for (size_t i = 0; i < query->output.size; i++)
        count += query->output.data[i] == '\n';
    char *rest = query->output.data;
    for (char *line; (line = strsep(&rest, "\n")) && (rest || line[0]); count--) {
        for (char *tab = line; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        if (count <= CONSOLE_LINES_KEPT)
            console_say(&dashboard->console, "%s", line);
        if (!dashboard_shows_console(dashboard))
            dashboard_notify(dashboard, "%s", line);
    }
    dashboard->changes_due = 0;
}

static void serve_query(struct dashboard *dashboard, struct query *query)
{
    for (struct bytes output; query->child.pid && (output = child_read(&query->child)).size;)
        if (query->output.size < OUTPUT_LIMIT)
            buffer_add(&query->output, output);
    if (!child_is_done(&query->child))
        return;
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
}

void jobs_end(struct dashboard *dashboard)
{
    if (dashboard->job.pid && dashboard->job_kind == JOB_RUN)
        feed_send(&dashboard->feed, CONTROL_END, 0, "");
    else if (dashboard->job.pid && dashboard->job_kind == JOB_MONITOR)
        kill(dashboard->job.pid, SIGTERM);
    else
        feed_disconnect(&dashboard->feed);
}
