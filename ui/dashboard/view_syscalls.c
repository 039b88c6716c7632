/* The stream of syscalls. It follows the latest until it is paused, as moving in it does too. */
#include <inttypes.h>
#include <sys/param.h>
#include <sys/ttydefaults.h>

#include "base/clock.h"
#include "base/memory.h"
#include "ui/dashboard/views.h"

#define FILTER_TIME (15 * MILLISECOND) /* in one frame; the next goes on from there */
#define SEARCH_TIME (2 * SECOND)

/* The latest is the first of them, and is drawn last. */
static void draw_lines(const struct history *history, struct box box, const uint64_t *numbers,
                       int count, uint64_t chosen)
{
    for (int i = 0; i < count; i++) {
        enum level level;
        auto_free char *line = history_line(history, numbers[i], &level);
        draw_text(box.top + count - 1 - i, box.left, box.width,
                  numbers[i] == chosen ? STYLE_CHOSEN : (int)level, line);
    }
}

static void draw_calls(struct dashboard *dashboard, struct box box, uint64_t end, uint64_t chosen)
{
    struct history *history = &dashboard->feed.history;
    auto_free uint64_t *numbers = allocate((MAX(box.height, 0) + 1) * sizeof *numbers);
    int64_t deadline = clock_now() + FILTER_TIME;
    int count = 0;
    while (count < box.height && history_step(history, &end, -1, deadline))
        numbers[count++] = end;
    dashboard->needs_drawing |= count < box.height && clock_now() > deadline;
    dashboard->list = (struct box){box.top, box.left, count, box.width};
    draw_lines(history, box, numbers, count, chosen);
}

void syscalls_draw_stream(struct dashboard *dashboard, struct box box)
{
    const struct history *history = &dashboard->feed.history;
    auto_free uint64_t *numbers = allocate((MAX(box.height, 0) + 1) * sizeof *numbers);
    int count = 0;
    for (uint64_t at = history->end; count < box.height && history_step_past_routine(history, &at);)
        numbers[count++] = at;
    draw_lines(history, box, numbers, count, UINT64_MAX);
}

void syscalls_draw(struct dashboard *dashboard, struct box box)
{
    const struct history *history = &dashboard->feed.history;
    bool is_paused = dashboard->calls.is_paused;
    auto_free char *skipped = dashboard->feed.skipped
                                  ? text_format(", %" PRId64 " skipped", dashboard->feed.skipped)
                                  : text_copy("");
    auto_free char *title =
        text_format("Syscalls: %" PRIu64 " kept%s%s%s%s", history->end - history->first, skipped,
                    history->filter ? ", filter " : "", history->filter ? history->filter : "",
                    is_paused ? ", paused" : "");
    box = draw_title(box, title);
    if (dashboard->calls.shows_counts)
        views_draw_list(dashboard, box);
    else
        draw_calls(dashboard, box,
                   is_paused ? MAX(dashboard->calls.bottom + 1,
                                   MIN(history->first + box.height, history->end))
                             : history->end,
                   is_paused ? dashboard->calls.chosen : UINT64_MAX);
}

static void pause_at_end(struct dashboard *dashboard)
{
    struct history *history = &dashboard->feed.history;
    if (dashboard->calls.is_paused && dashboard->calls.chosen >= history->first &&
        dashboard->calls.chosen < history->end)
        return;
    uint64_t last = history->end;
    history_step(history, &last, -1, INT64_MAX);
    dashboard->calls.is_paused = true;
    dashboard->calls.chosen = dashboard->calls.bottom = last;
}

/* Scrolls as little as shows the chosen call. */
static void choose(struct dashboard *dashboard, uint64_t number)
{
    uint64_t lowest = dashboard->calls.chosen = number;
    for (int i = 1; i < dashboard->list.height &&
                    history_step(&dashboard->feed.history, &lowest, 1, INT64_MAX);
         i++)
        continue;
    dashboard->calls.bottom = MIN(MAX(dashboard->calls.bottom, number), lowest);
}

void syscalls_move(struct dashboard *dashboard, int rows)
{
    pause_at_end(dashboard);
    uint64_t number = dashboard->calls.chosen;
    for (int i = 0; i < abs(rows) &&
                    history_step(&dashboard->feed.history, &number, rows < 0 ? -1 : 1, INT64_MAX);
         i++)
        continue;
    choose(dashboard, number);
}

void syscalls_click(struct dashboard *dashboard, int row)
{
    pause_at_end(dashboard);
    dashboard->calls.chosen = dashboard->calls.bottom;
    syscalls_move(dashboard, row - (dashboard->list.top + dashboard->list.height - 1));
}

static void find_earlier(struct dashboard *dashboard)
{
    struct history *history = &dashboard->feed.history;
    uint64_t number = dashboard->calls.is_paused ? dashboard->calls.chosen : history->end;
    for (int64_t deadline = clock_now() + SEARCH_TIME;
         dashboard->calls.search && history_step(history, &number, -1, deadline);) {
        auto_free char *line = history_line(history, number, &(enum level){0});
        if (strcasestr(line, dashboard->calls.search)) {
            pause_at_end(dashboard);
            choose(dashboard, number);
            return;
        }
    }
    dashboard_notify(dashboard, "no earlier call matches");
}

static void search(struct dashboard *dashboard, const char *text)
{
    free(dashboard->calls.search);
    dashboard->calls.search = text_copy(text);
    find_earlier(dashboard);
}

static void filter(struct dashboard *dashboard, const char *text)
{
    history_set_filter(&dashboard->feed.history, text);
    dashboard->calls.is_paused = dashboard->calls.shows_counts = false;
}

static void ask_for_filter(struct dashboard *dashboard)
{
    dashboard_inquire(dashboard, text_copy("filter: "), false, filter);
}

static void ask_for_search(struct dashboard *dashboard)
{
    dashboard_inquire(dashboard, text_copy("find: "), false, search);
}

static void toggle_pause(struct dashboard *dashboard)
{
    if (dashboard->calls.is_paused)
        dashboard->calls.is_paused = false;
    else
        pause_at_end(dashboard);
}

static void toggle_counts(struct dashboard *dashboard)
{
    dashboard->calls.shows_counts = !dashboard->calls.shows_counts;
}

static void show_all(struct dashboard *dashboard)
{
    filter(dashboard, "");
}

const struct binding syscall_bindings[] = {
    {'/', "/ filter", ask_for_filter},
    {CTRL('F'), "^F find", ask_for_search},
    {CTRL('N'), "^N next", find_earlier},
    {' ', "Space pause", toggle_pause},
    {'\t', "Tab counts", toggle_counts},
    {CTRL('['), NULL, show_all},
    {0},
};
