#include "ui/dashboard/views.h"

#include <bsd/stdlib.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/ttydefaults.h>

#include "base/memory.h"
#include "base/words.h"
#include "shm/control.h"
#include "ui/dashboard/answers.h"

struct listed {
    const struct row **items;
    size_t count;
};

/* In the resources view, only the processes that are running. */
static struct listed list_rows(const struct dashboard *dashboard, enum view view)
{
    const struct view_info *info = &views[view];
    struct listed listed = {0};
    for (int i = 0; i <= (info->tables[1] != info->tables[0]); i++) {
        const struct table *table = &dashboard->feed.tables[info->tables[i]];
        for (size_t j = 0; j < table->count; j++)
            if (view != VIEW_RESOURCES || table->items[j].number)
                *array_push(&listed) = &table->items[j];
    }
    return listed;
}

void views_draw_list(struct dashboard *dashboard, struct box box)
{
    const struct view_info *info = &views[dashboard->view];
    struct listed listed = list_rows(dashboard, dashboard->view);
    dashboard->list = box;
    table_draw(box, listed.items, listed.count, info->columns, &dashboard->places[dashboard->view]);
    if (!listed.count && box.height > 2)
        draw_text(box.top + 2, box.left + 2, box.width - 2, LEVEL_FAINT, info->when_empty);
    free(listed.items);
}

struct row *views_chosen_row(struct dashboard *dashboard)
{
    struct listed listed = list_rows(dashboard, dashboard->view);
    size_t chosen = dashboard->places[dashboard->view].chosen;
    const struct row *row = listed.items && chosen < listed.count ? listed.items[chosen] : NULL;
    free(listed.items);
    return (struct row *)row;
}

void views_move(struct dashboard *dashboard, int rows)
{
    struct console *console = &dashboard->console;
    struct place *place = &dashboard->places[dashboard->view];
    if (dashboard->page) {
        dashboard->page_line = MAX(dashboard->page_line + rows, 0);
    } else if (dashboard_shows_console(dashboard)) {
        console->scrolled = MAX(MIN(console->scrolled - rows, console->kept_count), 0);
    } else if (dashboard->view == VIEW_SYSCALLS && !dashboard->calls.shows_counts) {
        syscalls_move(dashboard, rows);
    } else {
        struct listed listed = list_rows(dashboard, dashboard->view);
        place->chosen = MAX(MIN(place->chosen + rows, (int)listed.count - 1), 0);
        free(listed.items);
    }
}

void views_click(struct dashboard *dashboard, int row)
{
    struct place *place = &dashboard->places[dashboard->view];
    if (dashboard->page || dashboard_shows_console(dashboard) || row < dashboard->list.top ||
        row >= dashboard->list.top + dashboard->list.height)
        return;
    if (dashboard->view == VIEW_SYSCALLS && !dashboard->calls.shows_counts)
        syscalls_click(dashboard, row);
    else
        views_move(dashboard, place->first + row - dashboard->list.top - 1 - place->chosen);
}

void views_open_detail(struct dashboard *dashboard)
{
    struct history *history = &dashboard->feed.history;
    const struct row *row = views_chosen_row(dashboard);
    if (dashboard->page) {
        dashboard_show_page(dashboard, NULL);
    } else if (dashboard->view == VIEW_SYSCALLS && !dashboard->calls.shows_counts) {
        syscalls_move(dashboard, 0);
        if (dashboard->calls.chosen >= history->first && dashboard->calls.chosen < history->end)
            dashboard_show_page(dashboard, history_detail(history, dashboard->calls.chosen));
    } else if (dashboard->view == VIEW_FILES && row && row->key) {
        files_open_diff(dashboard);
    } else if (row && row->detail[0]) {
        dashboard_show_page(dashboard, text_copy(row->detail));
    }
}

static void draw_series(const struct feed *feed, enum series series, struct box box)
{
    const int64_t *values = feed->series[series];
    int64_t now = feed->series_count && feed->channel >= 0 ? values[feed->series_count - 1] : 0,
            peak = 0;
    for (size_t i = 0; i < feed->series_count; i++)
        peak = MAX(peak, values[i]);
    auto_free char *title =
        series == SERIES_MEMORY
            ? text_format("Memory %s, peak %s", words_size(now).text, words_size(peak).text)
        : series == SERIES_CPU
            ? text_format("CPU %" PRId64 "%%, peak %" PRId64 "%%", now, peak)
            : text_format("Syscalls %" PRId64 " a second, peak %" PRId64, now, peak);
    draw_graph(draw_title(box, title), values, feed->series_count,
               series == SERIES_CPU ? MAX(peak, 100) : peak);
}

struct box views_console_box(const struct dashboard *dashboard, struct box box)
{
    int height =
        dashboard->view == VIEW_CONSOLE ? box.height : box.height - MAX(box.height / 2, 10) - 1;
    return (struct box){box.top + box.height - height, box.left, height, box.width};
}

static void draw_console(struct dashboard *dashboard, struct box box)
{
    struct box inside = views_console_box(dashboard, box);
    const char *command = dashboard->feed.command;
    auto_free char *title =
        text_format("Console%s%s%s", dashboard->console.scrolled ? " (scrolled back)" : "",
                    command && dashboard->feed.channel >= 0 ? ": " : "",
                    command && dashboard->feed.channel >= 0 ? command : "");
    if (inside.top > box.top)
        draw_title((struct box){inside.top - 1, box.left, 1, box.width}, title);
    dashboard->list = inside;
    console_draw(&dashboard->console, inside);
}

static void draw_tree(struct dashboard *dashboard, struct box box)
{
    static const struct column columns[] = {{"", -5, 0}, {"", 0, 4}, {0}};
    bool is_live = dashboard_has_program(dashboard);
    struct listed listed = list_rows(dashboard, is_live ? VIEW_RESOURCES : VIEW_PROCESSES);
    size_t hidden = is_live ? 0 : (size_t)MAX((int)listed.count - box.height, 0);
    table_draw(box, listed.items + hidden, listed.count - hidden, columns, NULL);
    free(listed.items);
}

static long points_of(const struct row *row)
{
    return row->cells.count ? strtol(row->cells.items[0], NULL, 10) : 0;
}

static int compare_points(const void *a, const void *b)
{
    const struct row *x = *(const struct row *const *)a, *y = *(const struct row *const *)b;
    int order = (points_of(x) < points_of(y)) - (points_of(x) > points_of(y));
    return order ? order : (x > y) - (x < y);
}

/* The reasons for the threat level, at the bottom of the box. Returns the rest of it. */
static struct box draw_worst_findings(struct dashboard *dashboard, struct box box)
{
    static const struct column columns[] = {{"", -5, 0}, {"", 0, 2}, {0}};
    struct listed listed = list_rows(dashboard, VIEW_FINDINGS);
    struct box pane = box;
    if (!listed.count)
        return box;
    qsort(listed.items, listed.count, sizeof *listed.items, compare_points);
    pane.height = MIN((int)listed.count + 1, box.height / 3);
    pane.top += box.height -= pane.height;
    auto_free char *title = text_format("Findings: %zu", listed.count);
    table_draw(draw_title(pane, title), listed.items, listed.count, columns, NULL);
    free(listed.items);
    return box;
}

static void draw_overview(struct dashboard *dashboard, struct box box)
{
    int height = views_console_box(dashboard, box).top - 1 - box.top, graph = MAX(height / 5, 2),
        side = box.width * 2 / 5;
    struct box left = {box.top, box.left, height, box.width - side - 1};
    struct box right = {box.top, box.left + box.width - side, height - 2 * graph, side};
    left = draw_worst_findings(dashboard, left);
    syscalls_draw_stream(dashboard, draw_title(left, "Syscalls, without library reads"));
    draw_tree(dashboard, draw_title(right, "Processes"));
    draw_series(&dashboard->feed, SERIES_CPU,
                (struct box){right.top + right.height, right.left, graph, side});
    draw_series(&dashboard->feed, SERIES_MEMORY,
                (struct box){right.top + right.height + graph, right.left, graph, side});
    draw_console(dashboard, box);
}

static void draw_resources(struct dashboard *dashboard, struct box box)
{
    int height = box.height * 2 / 9;
    for (int series = 0; series < SERIES_LIMIT; series++, box.top += height, box.height -= height)
        draw_series(&dashboard->feed, series, (struct box){box.top, box.left, height, box.width});
    views_draw_list(dashboard, box);
}

static void send_signal(struct dashboard *dashboard, const char *name)
{
    int signal = (int)strtonum(name, 1, SIGRTMAX, NULL);
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) &&
            strcasecmp(sigabbrev_np(number), name + (strncasecmp(name, "SIG", 3) ? 0 : 3)) == 0)
            signal = number;
    auto_free char *text = text_format("%d", signal);
    if (!signal) {
        dashboard_notify(dashboard, "there is no signal %s", name);
    } else if (!dashboard->signalled_pid || dashboard->feed.channel < 0 || dashboard->feed.length) {
        dashboard_notify(dashboard, "that process is not running");
    } else {
        feed_send(&dashboard->feed, CONTROL_SIGNAL, dashboard->signalled_pid, text);
        dashboard_notify(dashboard, "sent %s to process %d", name, dashboard->signalled_pid);
    }
}

/* Rows move as processes come and go, so the choice is fixed at the key. */
static void choose_process(struct dashboard *dashboard)
{
    const struct row *row = views_chosen_row(dashboard);
    const struct table *table = &dashboard->feed.tables[TABLE_PROCESSES];
    dashboard->signalled_pid = row && row >= table->items + table->settled ? (int)row->number : 0;
}

static void terminate(struct dashboard *dashboard)
{
    choose_process(dashboard);
    send_signal(dashboard, "SIGTERM");
}

static void kill_outright(struct dashboard *dashboard)
{
    choose_process(dashboard);
    send_signal(dashboard, "SIGKILL");
}

static void ask_for_signal(struct dashboard *dashboard)
{
    choose_process(dashboard);
    dashboard_inquire(dashboard, text_format("signal for process %d: ", dashboard->signalled_pid),
                      false, send_signal);
}

static void allow_host(struct dashboard *dashboard, int answer)
{
    const struct row *row = views_chosen_row(dashboard);
    if (row && row->key)
        answers_allow_host(dashboard, row->key, answer);
    else
        dashboard_notify(dashboard, "choose a host that was blocked");
}

static void allow_once(struct dashboard *dashboard)
{
    allow_host(dashboard, CONTROL_ALLOW_ONCE);
}

static void allow_always(struct dashboard *dashboard)
{
    allow_host(dashboard, CONTROL_ALLOW_ALWAYS);
}

#define COLUMNS(...) ((const struct column[]){__VA_ARGS__, {0}})
#define BINDINGS(...) ((const struct binding[]){__VA_ARGS__, {0}})

// clang-format off
const struct view_info views[VIEW_LIMIT] = {
    [VIEW_OVERVIEW] = {"Overview", "Main", draw_overview},
    [VIEW_SYSCALLS] = {"Syscalls", "Calls", syscalls_draw, syscall_bindings, {TABLE_COUNTS, TABLE_COUNTS},
        COLUMNS({"CALLS", -12, 0}, {"SYSCALL", 0, 1}), "No syscalls yet."},
    [VIEW_PROCESSES] = {"Processes", "Procs", views_draw_list,
        BINDINGS({CTRL('T'), "^T terminate", terminate}, {CTRL('K'), "^K kill", kill_outright},
                 {CTRL('S'), "^S signal", ask_for_signal}),
        {TABLE_PROCESSES, TABLE_PROCESSES},
        COLUMNS({"PID", -6, 0}, {"STATE", 8, 1}, {"CPU", -5, 2}, {"MEMORY", -8, 3}, {"COMMAND", 0, 4}),
        "No processes yet."},
    [VIEW_FILES] = {"Files", "Files", views_draw_list, file_bindings, {TABLE_CHANGES, TABLE_CHANGES},
        COLUMNS({"", 1, 0}, {"CHANGE", 8, 1}, {"SIZE", -8, 2}, {"PATH", 0, 3}), "No changes."},
    [VIEW_NETWORK] = {"Network", "Net", views_draw_list,
        BINDINGS({CTRL('O'), "^O allow once", allow_once}, {CTRL('A'), "^A allow always", allow_always}),
        {TABLE_NETWORK, TABLE_NETWORK},
        COLUMNS({"ACTION", 9, 0}, {"KIND", 4, 1}, {"HOST", 26, 2}, {"PROGRAM", 8, 3}, {"SENT", -7, 4},
                {"GOT", -7, 5}, {"REQUEST", 0, 6}), "No connections yet."},
    [VIEW_FINDINGS] = {"Findings", "Findings", views_draw_list, NULL, {TABLE_FINDINGS, TABLE_FINDINGS},
        COLUMNS({"POINTS", -6, 0}, {"RULE", 19, 1}, {"WHAT HAPPENED", 0, 2}), "No rule has matched."},
    [VIEW_RESOURCES] = {"Resources", "Load", draw_resources, NULL, {TABLE_PROCESSES, TABLE_PROCESSES},
        COLUMNS({"PID", -6, 0}, {"CPU", -5, 2}, {"MEMORY", -8, 3}, {"COMMAND", 0, 4}), "Nothing is running."},
    [VIEW_POLICY] = {"Policy", "Policy", views_draw_list, NULL, {TABLE_DENIALS, TABLE_POLICY},
        COLUMNS({"KIND", 8, 0}, {"WHAT", 0, 1}), ""},
    [VIEW_CONSOLE] = {"Console", "Term", draw_console},
};
// clang-format on
