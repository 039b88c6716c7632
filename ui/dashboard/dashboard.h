/* The dashboard's state, and what its parts offer one another. */
#pragma once

#include "ui/dashboard/child.h"
#include "ui/dashboard/console.h"
#include "ui/dashboard/editor.h"
#include "ui/dashboard/feed.h"
#include "ui/invocation.h"

enum view {
    VIEW_OVERVIEW,
    VIEW_SYSCALLS,
    VIEW_PROCESSES,
    VIEW_FILES,
    VIEW_NETWORK,
    VIEW_FINDINGS,
    VIEW_RESOURCES,
    VIEW_POLICY,
    VIEW_CONSOLE,
    VIEW_LIMIT,
};

enum job_kind {
    JOB_RUN,
    JOB_MONITOR,
    JOB_REPLAY,
};

struct dashboard;

/* A command of shadow-os whose output is wanted as a whole. */
struct query {
    struct child child;
    struct buffer output;
    void (*finish)(struct dashboard *dashboard, struct query *query);
};

/* A line that is asked for in place of the prompt. */
struct inquiry {
    char *label; /* or NULL */
    struct editor editor;
    void (*finish)(struct dashboard *dashboard, const char *text);
    bool wants_one_key;
};

struct key_press {
    wint_t key;
    bool is_function;
};

struct dashboard {
    struct invocation invocation;
    const char *workspace;  /* NULL in a replay */
    char *directory;        /* where the next line runs, inside; NULL for where we are */
    struct strings allowed; /* hosts, for this session */
    char *last_snapshot;
    struct strings selection; /* the paths that a commit or a discard is about to take */
    int signalled_pid;
    int snapshot_pid; /* the host's, of the process whose snapshot is being saved */

    struct feed feed;
    struct console console;
    struct child job;
    enum job_kind job_kind;
    int64_t job_began;
    bool has_run, is_first_job;
    struct query order, listing; /* what the user asked for, and what a view needs */
    struct strings waiting;      /* lines that wait for the one before to finish */
    struct {
        struct key_press *items;
        size_t count;
    } typed_ahead;

    enum view view;
    enum theme theme;
    struct place places[VIEW_LIMIT];
    struct box list; /* where the view's rows are */
    char *page;      /* details that cover the view, or NULL */
    int page_line;
    char *notice; /* for the line of keys, until the next key */
    struct editor prompt;
    struct inquiry inquiry;
    bool program_has_focus;

    struct {
        bool is_paused, shows_counts;
        uint64_t bottom, chosen;
        char *search;
    } calls;
    int64_t changes_due; /* when the list of changes has to be read again, or INT64_MAX */
    struct {
        bool is_playing;
        int64_t position, since;
    } replay;
    struct {
        bool is_on, takes_all;
        struct query query;
    } assistant;

    bool needs_drawing, has_lost_screen, is_leaving;
    int status;
};

void dashboard_notify(struct dashboard *dashboard, const char *format, ...) PRINTF_LIKE(2);
void dashboard_inquire(struct dashboard *dashboard, char *label, bool wants_one_key,
                       void (*finish)(struct dashboard *dashboard, const char *text));

/* Takes over the text. NULL closes the page. */
void dashboard_show_page(struct dashboard *dashboard, char *text);

static inline bool dashboard_shows_console(const struct dashboard *dashboard)
{
    return dashboard->view == VIEW_OVERVIEW || dashboard->view == VIEW_CONSOLE;
}

/* Whether a program is running that can be typed to. */
static inline bool dashboard_has_program(const struct dashboard *dashboard)
{
    return dashboard->job.pid && dashboard->job_kind != JOB_REPLAY && !dashboard->feed.has_ended;
}

static inline bool dashboard_types_to_program(const struct dashboard *dashboard)
{
    return dashboard->program_has_focus && dashboard_has_program(dashboard) &&
           dashboard_shows_console(dashboard);
}
