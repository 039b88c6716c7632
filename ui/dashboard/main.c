/* shadow-ui: the dashboard. One loop waits for keys, output and records, and draws when there is
 * something new. */
#include <curses.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/signals.h"
#include "ui/assistant/assistant.h"
#include "ui/dashboard/builtins.h"
#include "ui/dashboard/confine.h"
#include "ui/dashboard/jobs.h"
#include "ui/dashboard/keys.h"
#include "ui/dashboard/screen.h"
#include "ui/dashboard/seek.h"
#include "ui/dashboard/session.h"
#include "ui/dashboard/views.h"
#include "ui/requests.h"

#define LEAVING_TIME (10 * SECOND)    /* for a run to end and settle its workspace */
#define ECHO_TIME (200 * MILLISECOND) /* after a key, what the program writes is drawn at once */
#define BACKGROUND_TIME (100 * MILLISECOND) /* between looks at who has the terminal */

enum source {
    SOURCE_KEYS,
    SOURCE_SIGNALS,
    SOURCE_PARENT,
    SOURCE_JOB,
    SOURCE_FEED,
    SOURCE_ORDER,
    SOURCE_LISTING,
    SOURCE_ASSISTANT,
    SOURCE_LIMIT,
};

static int take_screen(const struct dashboard *dashboard, struct error *error)
{
    enum {
        ESCAPE_WAIT_MS = 25
    };
    setlocale(LC_CTYPE, "");
    if (!newterm(NULL, stdout, stdin))
        return error_set(error, "the terminal type %s is not known; set TERM, or use --headless",
                         getenv("TERM"));
    raw();
    nonl();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_WAIT_MS);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    draw_set_theme(dashboard->theme);
    return 0;
}

static void take_size(struct dashboard *dashboard)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0)
        return;
    resizeterm(MAX(size.ws_row, 1), MAX(size.ws_col, 1));
    screen_fit_console(dashboard);
    dashboard->needs_drawing = true;
}

/* A shell takes the terminal when it sees shadow-os stop. Until it gives that back, we neither read
 * nor draw, and afterwards neither the modes nor the screen are as we left them. */
static void follow_terminal(struct dashboard *dashboard)
{
    pid_t owner = tcgetpgrp(STDIN_FILENO);
    bool is_in_background = owner > 0 && owner != getpgrp();
    if (dashboard->has_lost_screen && !is_in_background) {
        reset_prog_mode();
        clearok(curscr, true);
        take_size(dashboard);
    }
    dashboard->has_lost_screen = is_in_background;
}

/* A signal for shadow-os is for the program, as it is without a dashboard; and some end the
 * session. */
static void take_signals(struct dashboard *dashboard, int signals)
{
    for (struct signalfd_siginfo info; read(signals, &info, sizeof info) == sizeof info;) {
        int signal = (int)info.ssi_signo;
        if (signal == SIGWINCH)
            take_size(dashboard);
        dashboard->has_lost_screen |= signal == SIGCONT;
        bool ends = signal == SIGTERM || signal == SIGINT || signal == SIGQUIT || signal == SIGHUP;
        if (dashboard_has_program(dashboard) &&
            (signal == SIGUSR1 || signal == SIGUSR2 || signal == SIGALRM))
            child_signal(&dashboard->job, signal);
        dashboard->is_leaving |= ends;
    }
}

static void await_news(struct dashboard *dashboard, int signals, int64_t due,
                       struct pollfd sources[SOURCE_LIMIT])
{
    bool reads_keys = !dashboard->is_leaving && !dashboard->has_lost_screen;
    const int descriptors[SOURCE_LIMIT] = {reads_keys ? STDIN_FILENO : -1,
                                           signals,
                                           dashboard->is_leaving ? -1 : REQUESTS_FD,
                                           child_descriptor(&dashboard->job),
                                           dashboard->feed.channel,
                                           child_descriptor(&dashboard->order.child),
                                           child_descriptor(&dashboard->listing.child),
                                           child_descriptor(&dashboard->assistant.query.child)};
    for (int i = 0; i < SOURCE_LIMIT; i++)
        sources[i] = (struct pollfd){descriptors[i], POLLIN};
    sources[SOURCE_JOB].events |= dashboard->console.typed.size ? POLLOUT : 0;
    struct timespec left = clock_to_timespec(MAX(due - clock_now(), 0));
    ppoll(sources, SOURCE_LIMIT, due == INT64_MAX ? NULL : &left, NULL);
    dashboard->is_leaving |=
        (sources[SOURCE_KEYS].revents & (POLLHUP | POLLERR)) || sources[SOURCE_PARENT].revents;
}

static void run_loop(struct dashboard *dashboard, int signals)
{
    int64_t interval = dashboard->invocation.policy->ui.refresh_ms * MILLISECOND, drawn_at = 0,
            typed_at = 0, leave_by = INT64_MAX;
    struct pollfd sources[SOURCE_LIMIT] = {0};
    for (struct feed *feed = &dashboard->feed;;) {
        take_signals(dashboard, signals);
        follow_terminal(dashboard);
        feed_read(feed);
        jobs_serve(dashboard);
        session_serve(dashboard);
        builtins_serve(dashboard);
        int64_t due = dashboard->has_lost_screen ? INT64_MAX : keys_serve(dashboard),
                now = clock_now();
        seek_serve(dashboard);
        files_refresh(dashboard);
        if (dashboard->is_leaving && leave_by == INT64_MAX) {
            leave_by = now + LEAVING_TIME;
            jobs_end(dashboard);
        }
        if (dashboard->is_leaving && !dashboard->order.child.pid &&
            (!dashboard->job.pid || now > leave_by))
            return;
        if (dashboard->has_lost_screen) {
            await_news(dashboard, signals, now + BACKGROUND_TIME, sources);
            continue;
        }
        typed_at = sources[SOURCE_KEYS].revents ? now : typed_at;
        bool is_echo = sources[SOURCE_JOB].revents && now - typed_at < ECHO_TIME &&
                       now - drawn_at > interval / 8;
        if (dashboard->needs_drawing ||
            (feed->has_changed && (is_echo || now - drawn_at >= interval))) {
            screen_draw(dashboard);
            drawn_at = now;
        }
        if (feed->channel >= 0 || feed->has_changed || dashboard->is_leaving)
            due = MIN(due, feed->has_changed ? drawn_at + interval : now + interval);
        await_news(dashboard, signals, dashboard->needs_drawing || feed->has_more ? 0 : due,
                   sources);
    }
}

static int open_dashboard(struct dashboard *dashboard, char **words, struct error *error)
{
    struct invocation *invocation = &dashboard->invocation;
    if (options_parse(&invocation->options, &words, error) < 0)
        return -1;
    if (!invocation->options.ended || !isatty(STDIN_FILENO) || fcntl(REQUESTS_FD, F_GETFD) < 0)
        return error_set(error, "shadow-ui is started by shadow-os; see `shadow-os --help`");
    while (*words)
        strings_add(&invocation->operands, *words++);
    if (invocation_prepare(invocation, error) < 0)
        return -1;
    dashboard->theme = invocation->policy->ui.theme;
    dashboard->assistant.is_on = invocation->policy->ai.is_enabled;
    history_open(&dashboard->feed.history, invocation->policy->ui.history);
    if (session_prepare(dashboard, error) < 0 || take_screen(dashboard, error) < 0)
        return -1;
    int result = confine_dashboard(error);
    if (result < 0)
        endwin();
    return result;
}

int main(int argc, char **argv)
{
    static struct dashboard dashboard = {.feed.channel = -1,
                                         .job.fd = -1,
                                         .order.child.fd = -1,
                                         .listing.child.fd = -1,
                                         .assistant.query.child.fd = -1,
                                         .needs_drawing = true};
    struct error error;
    sigset_t heeded;
    if (argc > 1 && text_equal(argv[1], "ask"))
        return assistant_main(argv + 2);
    signals_for_program(&heeded);
    sigprocmask(SIG_BLOCK, &heeded, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTTIN, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGCONT, 0, 0, 0); /* to see that it has gone, even if we are stopped */
    int signals = signalfd(-1, &heeded, SFD_CLOEXEC | SFD_NONBLOCK);
    if (open_dashboard(&dashboard, argv + (argc > 0), &error) < 0)
        return error_report(&error);
    screen_fit_console(&dashboard);
    if (!dashboard.invocation.operands.count && dashboard.workspace)
        console_say(&dashboard.console,
                    dashboard.feed.channel >= 0
                        ? "Watching workspace %s. The program has its own terminal."
                        : "What you type runs in the sandbox, in workspace %s. Try `help`.",
                    dashboard.workspace);
    run_loop(&dashboard, signals);
    endwin();
    session_finish(&dashboard);
    return dashboard.status;
}
