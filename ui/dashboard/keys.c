#include "ui/dashboard/keys.h"

#include <curses.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/ttydefaults.h>

#include "base/clock.h"
#include "base/memory.h"
#include "shm/control.h"
#include "ui/dashboard/answers.h"
#include "ui/dashboard/builtins.h"
#include "ui/dashboard/complete.h"
#include "ui/dashboard/screen.h"
#include "ui/dashboard/seek.h"
#include "ui/dashboard/views.h"

/* Keys that come this soon after a line wait, in case it is over by then and they are the next
 * line. */
#define TYPE_AHEAD_TIME (300 * MILLISECOND)

/* A key that comes this soon after a question was meant for something else, so it allows nothing.
 */
#define READING_TIME (400 * MILLISECOND)

enum {
    ESCAPE = CTRL('['),
    WHEEL_ROWS = 3,
    FAR = 10000000,
};

static bool is_key(struct key_press press, wint_t character)
{
    return !press.is_function && press.key == character;
}

static bool is_enter(struct key_press press)
{
    return press.is_function ? press.key == KEY_ENTER : press.key == '\r' || press.key == '\n';
}

static void show_view(struct dashboard *dashboard, enum view view)
{
    dashboard->view = view;
    dashboard_show_page(dashboard, NULL);
    screen_fit_console(dashboard);
}

static void take_mouse(struct dashboard *dashboard)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return;
    if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        views_move(dashboard, event.bstate & BUTTON4_PRESSED ? -WHEEL_ROWS : WHEEL_ROWS);
    else if ((event.bstate & BUTTON1_PRESSED) && event.y == 0 &&
             screen_tab_at(event.x) < VIEW_LIMIT)
        show_view(dashboard, screen_tab_at(event.x));
    else if ((event.bstate & BUTTON1_PRESSED) && dashboard_shows_console(dashboard))
        dashboard->program_has_focus = event.y < LINES - 2;
    else if (event.bstate & BUTTON1_PRESSED)
        views_click(dashboard, event.y);
}

/* These work whoever has the focus. */
static bool take_own_key(struct dashboard *dashboard, struct key_press press)
{
    if (press.is_function && press.key >= KEY_F(1) && press.key <= KEY_F(VIEW_LIMIT)) {
        show_view(dashboard, press.key - KEY_F(1));
    } else if (press.is_function && press.key == KEY_MOUSE) {
        take_mouse(dashboard);
    } else if (press.is_function && (press.key == KEY_SPREVIOUS || press.key == KEY_SNEXT)) {
        views_move(dashboard,
                   (press.key == KEY_SNEXT ? 1 : -1) * MAX(dashboard->list.height - 1, 1));
    } else if (is_key(press, CTRL('Q'))) {
        dashboard->is_leaving = true;
    } else if (is_key(press, CTRL(']'))) {
        dashboard->program_has_focus =
            !dashboard->program_has_focus || !dashboard_shows_console(dashboard);
        if (!dashboard_shows_console(dashboard))
            show_view(dashboard, VIEW_OVERVIEW);
    } else {
        return press.is_function && press.key == KEY_RESIZE;
    }
    return true;
}

static void take_answer(struct dashboard *dashboard, struct key_press press)
{
    if (dashboard->feed.may_allow && (is_key(press, '1') || is_key(press, '2')))
        answers_give(dashboard, press.key == '1' ? CONTROL_ALLOW_ONCE : CONTROL_ALLOW_ALWAYS);
    else if (is_key(press, '3') || is_key(press, ESCAPE) || is_key(press, CTRL('C')))
        answers_give(dashboard, CONTROL_DENY);
}

static void take_inquiry_key(struct dashboard *dashboard, struct key_press press)
{
    struct inquiry *inquiry = &dashboard->inquiry;
    bool is_dropped = is_key(press, ESCAPE) || is_key(press, CTRL('C'));
    editor_take_key(&inquiry->editor, press.key, press.is_function);
    if (!is_dropped && !is_enter(press) && !inquiry->wants_one_key)
        return;
    auto_free char *text = editor_take_line(&inquiry->editor);
    free(take_pointer(&inquiry->label));
    if (!is_dropped)
        inquiry->finish(dashboard, text);
}

static int rows_for(wint_t key, int page)
{
    const int moves[][2] = {{KEY_UP, -1},      {KEY_DOWN, 1},    {KEY_PPAGE, -page},
                            {KEY_NPAGE, page}, {KEY_HOME, -FAR}, {KEY_END, FAR}};
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (moves[i][0] == (int)key)
            return moves[i][1];
    return 0;
}

/* While the prompt is empty. */
static bool take_view_key(struct dashboard *dashboard, struct key_press press)
{
    int rows = press.is_function ? rows_for(press.key, MAX(dashboard->list.height - 1, 1)) : 0;
    if (seek_take_key(dashboard, press))
        return true;
    if (rows &&
        (!dashboard_shows_console(dashboard) || press.key == KEY_PPAGE || press.key == KEY_NPAGE)) {
        views_move(dashboard, rows);
        return true;
    }
    if (!dashboard_shows_console(dashboard) &&
        (is_enter(press) || (dashboard->page && is_key(press, ESCAPE)))) {
        views_open_detail(dashboard);
        return true;
    }
    for (const struct binding *binding = views[dashboard->view].bindings; binding && binding->key;
         binding++) {
        if (is_key(press, binding->key)) {
            binding->perform(dashboard);
            return true;
        }
    }
    return false;
}

static void take_prompt_key(struct dashboard *dashboard, struct key_press press)
{
    bool is_empty = !dashboard->prompt.text.size;
    if (is_enter(press)) {
        auto_free char *line = editor_take_line(&dashboard->prompt);
        if (!dashboard_shows_console(dashboard))
            show_view(dashboard, VIEW_OVERVIEW);
        builtins_take_line(dashboard, line);
    } else if (is_key(press, '\t')) {
        complete_word(dashboard);
    } else if (is_key(press, ESCAPE) || is_key(press, CTRL('C'))) {
        child_drop(&dashboard->assistant.query.child);
        editor_set(&dashboard->prompt, "");
        if (is_empty && press.key != ESCAPE && dashboard_has_program(dashboard))
            console_type(&dashboard->console, press.key, false);
    } else if (is_key(press, CTRL('L'))) {
        clearok(curscr, true);
    } else if (is_key(press, CTRL('D')) && is_empty && !dashboard_has_program(dashboard)) {
        dashboard->is_leaving = true;
    } else {
        editor_take_key(&dashboard->prompt, press.key, press.is_function);
    }
}

static void take_key(struct dashboard *dashboard, struct key_press press)
{
    free(take_pointer(&dashboard->notice));
    if (dashboard->feed.questions.count)
        take_answer(dashboard, press);
    else if (dashboard->inquiry.label)
        take_inquiry_key(dashboard, press);
    else if (dashboard_types_to_program(dashboard))
        console_type(&dashboard->console, press.key, press.is_function);
    else if (dashboard->prompt.text.size || !take_view_key(dashboard, press))
        take_prompt_key(dashboard, press);
}

static bool read_key(struct key_press *press)
{
    wint_t next;
    int kind = get_wch(&press->key);
    press->is_function = kind == KEY_CODE_YES;
    if (kind == ERR || !is_key(*press, ESCAPE) || (kind = get_wch(&next)) == ERR)
        return kind != ERR || is_key(*press, ESCAPE);
    if (kind == OK && next >= '1' && next <= '9')
        *press = (struct key_press){KEY_F(next - '0'), true};
    else if (kind == OK)
        unget_wch((wchar_t)next);
    else
        ungetch((int)next);
    return true;
}

static bool is_too_soon(const struct dashboard *dashboard)
{
    return dashboard_types_to_program(dashboard) && !dashboard->feed.questions.count &&
           clock_now() < dashboard->job_began + TYPE_AHEAD_TIME;
}

static void time_question(struct dashboard *dashboard)
{
    struct feed *feed = &dashboard->feed;
    if (!feed->questions.count || feed->may_allow)
        return;
    feed->asked_at = feed->asked_at ? feed->asked_at : clock_now();
    feed->may_allow = clock_now() >= feed->asked_at + READING_TIME;
    dashboard->needs_drawing |= feed->may_allow;
}

int64_t keys_serve(struct dashboard *dashboard)
{
    typeof(dashboard->typed_ahead) *ahead = &dashboard->typed_ahead;
    for (struct key_press press = {0}; read_key(&press); press.key = 0) {
        dashboard->needs_drawing = true;
        /* What was typed before a key that moves the focus was meant for the one who had it. */
        if (ahead->count || !take_own_key(dashboard, press))
            *array_push(ahead) = press;
    }
    size_t taken = 0;
    for (; taken < ahead->count && !is_too_soon(dashboard) && !dashboard->is_leaving; taken++)
        if (!take_own_key(dashboard, ahead->items[taken]))
            take_key(dashboard, ahead->items[taken]);
    dashboard->needs_drawing |= taken;
    time_question(dashboard);
    if (taken)
        memmove(ahead->items, ahead->items + taken, (ahead->count -= taken) * sizeof *ahead->items);
    return ahead->count ? dashboard->job_began + TYPE_AHEAD_TIME : INT64_MAX;
}
