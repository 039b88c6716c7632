#include "ui/dashboard/screen.h"

#include <ctype.h>
#include <curses.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"
#include "ui/dashboard/views.h"

enum {
    LEAST_ROWS = 20,
    LEAST_COLUMNS = 60,
    THREAT_WIDTH = 16,
    FULL_NAMES_WIDTH = 110,
};

static struct box view_box(void)
{
    return (struct box){1, 0, MAX(LINES, LEAST_ROWS) - 3, MAX(COLS, LEAST_COLUMNS)};
}

void screen_fit_console(struct dashboard *dashboard)
{
    struct box box = views_console_box(dashboard, view_box());
    if (!dashboard->console.terminal)
        console_open(&dashboard->console, box.height, box.width);
    else if (dashboard_shows_console(dashboard))
        console_resize(&dashboard->console, box.height, box.width);
    child_resize(&dashboard->job, dashboard->console.rows, dashboard->console.columns);
}

static char *tab_text(enum view view)
{
    return COLS >= FULL_NAMES_WIDTH ? text_format("%d %s ", view + 1, views[view].name)
                                    : text_format("%d%s ", view + 1, views[view].short_name);
}

enum view screen_tab_at(int column)
{
    enum view view = 0;
    for (; view < VIEW_LIMIT; view++) {
        auto_free char *text = tab_text(view);
        if ((column -= (int)strlen(text)) < 0)
            break;
    }
    return view;
}

static void draw_top(const struct dashboard *dashboard)
{
    static const int styles[] = {LEVEL_GOOD, LEVEL_WARNING, STYLE_ALARM, STYLE_ALARM};
    const struct feed *feed = &dashboard->feed;
    int column = 0;
    for (enum view view = 0; view < VIEW_LIMIT; view++) {
        auto_free char *text = tab_text(view);
        draw_text(0, column, COLS, view == dashboard->view ? STYLE_CHOSEN : STYLE_BAR, text);
        column += (int)strlen(text);
    }
    draw_text(0, column, COLS, STYLE_BAR, "");
    auto_free char *threat =
        text_format(" %s%s %d ", COLS - column > THREAT_WIDTH + 7 ? "threat: " : "",
                    verdict_names[feed->verdict], feed->score);
    draw_text(0, COLS - (int)strlen(threat), COLS, styles[feed->verdict], threat);
}

static const char *last_refused_host(const struct feed *feed)
{
    const struct table *network = &feed->tables[TABLE_NETWORK];
    for (size_t i = network->count; i-- > network->settled;)
        if (network->items[i].key)
            return network->items[i].key;
    return NULL;
}

static char *describe_keys(const struct dashboard *dashboard)
{
    auto_strings struct strings keys = {0};
    const struct feed *feed = &dashboard->feed;
    const char *refused =
        dashboard_shows_console(dashboard) && !feed->length ? last_refused_host(feed) : NULL;
    if (feed->length && feed->channel >= 0)
        strings_take(&keys, text_format("%s %.1f/%.1f s  ^P %s  <- -> seek",
                                        dashboard->replay.is_playing ? "playing" : "paused",
                                        (double)feed->time / SECOND, (double)feed->length / SECOND,
                                        dashboard->replay.is_playing ? "pause" : "play"));
    if (dashboard->assistant.query.child.pid)
        strings_add(&keys, "asking the assistant...  Esc drop");
    for (const struct binding *binding = views[dashboard->view].bindings;
         !dashboard->page && binding && binding->key; binding++)
        if (binding->help)
            strings_add(&keys, binding->help);
    if (!dashboard_shows_console(dashboard))
        strings_add(&keys, dashboard->page                 ? "Enter back"
                           : dashboard->view == VIEW_FILES ? "Enter diff"
                                                           : "Enter details");
    else if (dashboard_has_program(dashboard))
        strings_add(&keys, dashboard_types_to_program(dashboard) ? "Ctrl+] to the prompt"
                                                                 : "Ctrl+] to the program");
    if (refused && !strings_contain(&dashboard->allowed, refused))
        strings_take(&keys, text_format("blocked %.30s: F5 to allow", refused));
    else if (dashboard_shows_console(dashboard) && !feed->length)
        strings_add(&keys, dashboard_has_program(dashboard)
                               ? "F1-F9 views"
                               : "F1-F9 views  Tab complete  help: built-ins");
    strings_add(&keys, "Ctrl+Q quit");
    return strings_join(&keys, "  ");
}

static void draw_question(const struct question *question, bool may_allow)
{
    auto_free char *text = question->tid
                               ? text_format(" Process %d wants to call %s (%s)", question->pid,
                                             question->subject, question->rule)
                               : text_format(" The program wants to reach %s", question->subject);
    draw_text(LINES - 2, 0, COLS, STYLE_ALARM, text);
    draw_text(LINES - 1, 0, COLS, STYLE_ALARM,
              may_allow ? " 1 allow once   2 allow always   3 deny" : "");
}

/* Returns the cursor's column. */
static int draw_bottom(const struct dashboard *dashboard)
{
    const struct inquiry *inquiry = &dashboard->inquiry;
    const char *label = inquiry->label ? inquiry->label : "shadow-os> ";
    auto_free char *keys = describe_keys(dashboard);
    draw_text(LINES - 1, 0, COLS, dashboard->notice ? STYLE_CHOSEN : STYLE_BAR,
              dashboard->notice ? dashboard->notice : keys);
    draw_text(LINES - 2, 0, COLS, dashboard_types_to_program(dashboard) ? LEVEL_FAINT : STYLE_TITLE,
              label);
    return editor_draw(inquiry->label ? &inquiry->editor : &dashboard->prompt, LINES - 2,
                       draw_width(label), COLS - draw_width(label));
}

void screen_draw(struct dashboard *dashboard)
{
    dashboard->needs_drawing = dashboard->feed.has_changed = false;
    erase();
    if (LINES < LEAST_ROWS || COLS < LEAST_COLUMNS) {
        draw_text(0, 0, COLS, LEVEL_PLAIN, "The window is too small.");
        refresh();
        return;
    }
    draw_top(dashboard);
    if (dashboard->page)
        draw_page(view_box(), dashboard->page, dashboard->view == VIEW_FILES,
                  &dashboard->page_line);
    else
        views[dashboard->view].draw(dashboard, view_box());
    VTermPos cursor = {LINES - 2, draw_bottom(dashboard)};
    bool shows_cursor = !dashboard_types_to_program(dashboard) ||
                        console_find_cursor(&dashboard->console, dashboard->list, &cursor);
    if (dashboard->feed.questions.count)
        draw_question(dashboard->feed.questions.items, dashboard->feed.may_allow);
    curs_set(shows_cursor && !dashboard->feed.questions.count);
    move(cursor.row, cursor.col);
    refresh();
}
