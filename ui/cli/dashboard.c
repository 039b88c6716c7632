#include "ui/cli/dashboard.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <termios.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sibling.h"
#include "base/signals.h"
#include "ui/cli/command.h"
#include "ui/cli/launch.h"
#include "ui/cli/spawner.h"
#include "ui/requests.h"
#include "workspace/change_file.h"
#include "workspace/ledger.h"
#include "workspace/snapshot.h"

/* Mouse and paste reports off, the keypad and the colours as usual, the cursor on, the first
 * screen. */
#define RESET "\033[?1000l\033[?1006l\033[?2004l\033[?1l\033>\033[m\033[?25h\033[?1049l"

bool dashboard_is_possible(const struct options *options)
{
    const char *type = getenv("TERM");
    return !options->headless && type && type[0] && !text_equal(type, "dumb") &&
           tcgetpgrp(STDIN_FILENO) == getpgrp() && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
}

static int choose_workspace(struct spawner *spawner, struct error *error)
{
    const struct invocation *invocation = spawner->invocation;
    const struct options *options = &invocation->options;
    const char *given = options->watching ? options->watching : options->workspace;
    const char *program = invocation->operands.count ? invocation->operands.items[0] : "session";
    if (options->replaying)
        return 0;
    spawner->workspace = given ? text_copy(given) : workspace_new_name(&invocation->store, program);
    return workspace_check_name(spawner->workspace, error);
}

static pid_t start_dashboard(const struct spawner *spawner, int *channel, struct error *error)
{
    const struct invocation *invocation = spawner->invocation;
    const struct options *options = &invocation->options;
    const char *key_variable = invocation->policy->ai.key_variable;
    auto_strings struct strings argv = {0}, variables = {0};
    launch_inherit_except(&variables, key_variable ? key_variable : "");
    strings_add(&argv, "shadow-ui");
    options_hand_on(options, SCOPE_ANY, &argv);
    if (options->watching)
        strings_take(&argv, text_format("--watching=%s", options->watching));
    if (options->replaying)
        strings_take(&argv, text_format("--replaying=%s", options->replaying));
    else
        strings_take(&argv, text_format("--workspace=%s", spawner->workspace));
    strings_add(&argv, "--");
    for (size_t i = 0; i < invocation->operands.count; i++)
        strings_add(&argv, invocation->operands.items[i]);

    int ends[2];
    if (channel_open(ends) < 0)
        return error_errno(error, "cannot make a socket");
    auto_close int theirs = ends[1];
    *channel = ends[0];
    const int descriptors[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, [REQUESTS_FD] = theirs};
    return sibling_spawn(&argv, variables.items, descriptors, COUNT_OF(descriptors), error);
}

static void pass_signal_on(int signals, pid_t dashboard)
{
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) != sizeof info || info.ssi_signo == SIGCHLD)
        return;
    kill(dashboard, (int)info.ssi_signo);
    /* As a shell does for a stopped job. */
    if (info.ssi_signo == SIGTERM || info.ssi_signo == SIGHUP)
        kill(dashboard, SIGCONT);
}

/* Returns its wait status. */
static int serve_dashboard(struct spawner *spawner, pid_t dashboard, int channel, int signals)
{
    int status = W_EXITCODE(STATUS_FAILED, 0);
    struct pollfd sources[] = {{channel, POLLIN}, {signals, POLLIN}};
    while (waitpid(dashboard, &status, WNOHANG) == 0) {
        poll(sources, COUNT_OF(sources), -1);
        if (sources[0].revents && !spawner_serve(spawner, channel))
            sources[0].fd = -1;
        if (sources[1].revents)
            pass_signal_on(signals, dashboard);
    }
    return status;
}

static void settle_workspace(struct spawner *spawner)
{
    const struct options *options = &spawner->invocation->options;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    auto_changes struct changes changes = {0};
    auto_strings struct strings snapshots = {0};
    if (!spawner->has_workspace || workspace_open(&workspace, &spawner->invocation->store,
                                                  spawner->workspace, &(struct error){0}) < 0)
        return;
    snapshot_list(&workspace, &snapshots);
    bool is_known = ledger_is_settled(&workspace) &&
                    change_file_read(workspace.directory, WORKSPACE_LEDGER, &changes) == 0;
    bool is_useful = !is_known || changes_count_shown(&changes) || snapshots.count;
    auto_free char *tally =
        is_known ? changes_tally(&changes) : text_copy("its last run was cut short");
    /* After a commit it stays the latest, so that a second `commit` cannot reach an older one. */
    if (options->remove || (!is_useful && !spawner->has_committed))
        spawner_discard(spawner);
    else if (is_useful && !options->quiet)
        say("workspace %s is kept (%s); next: shadow-os diff, shadow-os commit%s or "
            "shadow-os discard",
            workspace.name, tally, workspace.manifest.is_dangerous ? " --force" : "");
}

static void restore_terminal(const struct termios *modes)
{
    sighandler_t before = signal(SIGTTOU, SIG_IGN); /* we may be in the background */
    file_write_all(STDOUT_FILENO, RESET, strlen(RESET));
    tcsetattr(STDIN_FILENO, TCSAFLUSH, modes);
    signal(SIGTTOU, before);
}

static int open_signals(void)
{
    sigset_t heeded;
    signals_for_program(&heeded);
    sigaddset(&heeded, SIGCHLD);
    sigprocmask(SIG_BLOCK, &heeded, NULL);
    signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &heeded, SFD_CLOEXEC);
}

/* Returns its exit status. */
static int run_dashboard(struct spawner *spawner, struct error *error)
{
    struct termios modes, left;
    auto_close int signals = open_signals();
    auto_close int channel = -1;
    if (signals < 0 || tcgetattr(STDIN_FILENO, &modes) < 0)
        return error_errno(error, "cannot open the dashboard");
    pid_t pid = start_dashboard(spawner, &channel, error);
    if (pid < 0)
        return -1;
    int status = serve_dashboard(spawner, pid, channel, signals);
    bool is_left_raw = tcgetpgrp(STDIN_FILENO) == getpgrp() &&
                       tcgetattr(STDIN_FILENO, &left) == 0 && left.c_lflag != modes.c_lflag;
    if (WIFSIGNALED(status) || is_left_raw)
        restore_terminal(&modes);
    if (WIFSIGNALED(status))
        return error_set(error, "shadow-ui was killed (%s); `shadow-os list` shows what was kept",
                         strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

int dashboard_open(const struct invocation *invocation)
{
    const struct options *options = &invocation->options;
    struct error error;
    struct spawner spawner = {invocation,
                              options->replaying ? options->replaying : options->replay};
    int status = choose_workspace(&spawner, &error) < 0 ? -1 : run_dashboard(&spawner, &error);
    if (status >= 0)
        settle_workspace(&spawner);
    free(spawner.workspace);
    return status < 0 ? error_report(&error) : status;
}

int command_watch(struct invocation *invocation)
{
    struct error error;
    auto_strings struct strings names = {0};
    const char *wanted = invocation->options.workspace;
    if (store_list(&invocation->store, &names, &error) < 0)
        return error_report(&error);
    for (size_t i = 0; i < names.count; i++) {
        auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
        if ((wanted && !text_equal(wanted, names.items[i])) ||
            workspace_open(&workspace, &invocation->store, names.items[i], &error) < 0 ||
            !workspace_is_in_use(&workspace))
            continue;
        invocation->options.watching = workspace.name;
        if (dashboard_is_possible(&invocation->options))
            return dashboard_open(invocation);
        say("watch needs a terminal");
        return STATUS_FAILED;
    }
    say("no run is going%s%s", wanted ? " in workspace " : "", wanted ? wanted : "");
    return STATUS_FAILED;
}
