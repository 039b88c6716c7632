#include "ui/cli/supervisor.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termios.h>

#include "base/channel.h"
#include "base/memory.h"
#include "base/sibling.h"
#include "base/signals.h"

struct child {
    const char *name;
    pid_t pid; /* 0 when it is not running */
    int status;
    int channel; /* its end of the one between the two */
};

struct supervisor {
    const struct supervision *run;
    struct child tracer, analyzer;
    sigset_t heeded, callers_mask;
    unsigned late_signals;
    bool interrupted; /* from the terminal */
    int terminal;     /* or -1 */
    struct termios terminal_modes;
};

static int start(const struct supervision *run, struct child *child, const struct strings *command,
                 const sigset_t *mask, struct error *error)
{
    auto_close int channel = take_fd(&child->channel);
    const struct {
        const char *option;
        int fd;
    } passed[] = {{"control-fd", channel},
                  {"ring-fd", run->rings->events.fd},
                  {"gateway-ring-fd", run->rings->gateway.fd},
                  {"workspace-fd", run->workspace_lock},
                  {"view-fd", run->view && !command->count ? run->view->fd : -1}};
    auto_free char *path = NULL;
    auto_strings struct strings argv = {0};
    if (sibling_find(child->name, &path, error) < 0)
        return -1;
    strings_add(&argv, child->name);
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        if (passed[i].fd >= 0)
            strings_take(&argv, text_format("--%s=%d", passed[i].option, passed[i].fd));
    if (run->purpose)
        strings_add(&argv, run->purpose);
    options_hand_on(run->options, SCOPE_ANY, &argv);
    strings_add(&argv, "--");
    for (size_t i = 0; i < command->count; i++)
        strings_add(&argv, command->items[i]);

    pid_t self = getpid(), pid = fork();
    if (pid < 0)
        return error_errno(error, "cannot start %s", child->name);
    if (pid > 0) {
        child->pid = pid;
        return 0;
    }
    fcntl(option_descriptor(run->options->viewer_fd), F_SETFD, command->count ? FD_CLOEXEC : 0);
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        fcntl(passed[i].fd, F_SETFD, 0);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0 && getppid() == self &&
        sigprocmask(SIG_SETMASK, mask, NULL) == 0)
        execv(path, argv.items);
    say("cannot run %s: %s", path, strerror(errno));
    _exit(STATUS_FAILED);
}

/* The tracer gets the caller's mask, to hand on to the program. The analyzer has to outlive
 * whatever the terminal sends to our job. */
static int start_both(struct supervisor *supervisor, struct error *error)
{
    const struct supervision *run = supervisor->run;
    sigset_t tracers_mask = supervisor->callers_mask, analyzers_mask = supervisor->heeded;
    sigaddset(&tracers_mask, SIGNAL_ENVELOPE);
    sigaddset(&analyzers_mask, SIGPIPE);
    sigaddset(&analyzers_mask, SIGXFSZ);
    sigaddset(&analyzers_mask, SIGTTIN);
    sigaddset(&analyzers_mask, SIGTTOU);
    int ends[2];
    if (channel_open(ends) < 0)
        return error_errno(error, "cannot make a socket");
    supervisor->tracer.channel = ends[0];
    supervisor->analyzer.channel = ends[1];
    if (start(run, &supervisor->tracer, run->command, &tracers_mask, error) < 0)
        return -1;
    return start(run, &supervisor->analyzer, &(struct strings){0}, &analyzers_mask, error);
}

/* In case the tracer dies while it has the terminal raw. */
static void remember_terminal(struct supervisor *supervisor)
{
    supervisor->terminal = -1;
    for (int fd = STDERR_FILENO; fd >= STDIN_FILENO; fd--)
        if (tcgetpgrp(fd) == getpgrp() && tcgetattr(fd, &supervisor->terminal_modes) == 0)
            supervisor->terminal = fd;
}

static bool has_ended(struct child *child)
{
    if (!child->pid || waitpid(child->pid, &child->status, WNOHANG) != child->pid)
        return false;
    child->pid = 0;
    return true;
}

static void say_killed(const struct child *child)
{
    say("%s was killed (%s), so the run is ended and has no verdict", child->name,
        strsignal(WTERMSIG(child->status)));
}

static void on_child(struct supervisor *supervisor)
{
    struct child *tracer = &supervisor->tracer, *analyzer = &supervisor->analyzer;
    if (has_ended(tracer)) {
        if (WIFSIGNALED(tracer->status) && supervisor->terminal >= 0 &&
            tcgetpgrp(supervisor->terminal) == getpgrp())
            tcsetattr(supervisor->terminal, TCSANOW, &supervisor->terminal_modes);
        if (WIFSIGNALED(tracer->status) && analyzer->pid)
            say_killed(tracer);
        ring_close(&supervisor->run->rings->events);
    }
    if (has_ended(analyzer) && tracer->pid && !ring_is_closed(&supervisor->run->rings->events))
        kill(tracer->pid, SIGKILL);
}

/* Once the program is over, one signal may be a late one for it. A second is for us. */
static void pass_on(struct supervisor *supervisor, int signal)
{
    if (supervisor->tracer.pid)
        sigqueue(supervisor->tracer.pid, SIGNAL_ENVELOPE, (union sigval){signal});
    else if ((signal == SIGINT || signal == SIGTERM) && supervisor->late_signals++)
        kill(supervisor->analyzer.pid, SIGKILL);
}

static void stop_with_program(struct supervisor *supervisor, int signal)
{
    sigset_t pending;
    signals_raise(signal);
    /* Nobody could have continued an orphaned job, so the kernel did not stop it. */
    if (sigpending(&pending) == 0 && !sigismember(&pending, SIGCONT))
        pass_on(supervisor, SIGCONT);
}

static void await_children(struct supervisor *supervisor)
{
    const pid_t tracer = supervisor->tracer.pid;
    while (supervisor->tracer.pid || supervisor->analyzer.pid) {
        siginfo_t info;
        int signal = sigwaitinfo(&supervisor->heeded, &info);
        supervisor->interrupted |=
            signal == SIGINT && (info.si_code == SI_KERNEL || info.si_pid == tracer);
        if (signal == SIGCHLD)
            on_child(supervisor);
        else if (signal == SIGNAL_ENVELOPE && info.si_pid == tracer)
            stop_with_program(supervisor, info.si_int);
        else if (signal > 0 && info.si_pid != tracer)
            pass_on(supervisor, signal);
    }
}

static void die_of_interrupt(void)
{
    signals_raise(SIGINT);
}

int supervise(const struct supervision *supervision)
{
    struct supervisor supervisor = {supervision, {"shadow-tracer"}, {"shadow-analyzer"}};
    struct error error;
    signals_for_program(&supervisor.heeded);
    sigaddset(&supervisor.heeded, SIGNAL_ENVELOPE);
    sigaddset(&supervisor.heeded, SIGCHLD);
    sigprocmask(SIG_BLOCK, &supervisor.heeded, &supervisor.callers_mask);
    signal(SIGCHLD, SIG_DFL);
    remember_terminal(&supervisor);

    bool started = start_both(&supervisor, &error) == 0;
    if (!started && supervisor.tracer.pid)
        kill(supervisor.tracer.pid, SIGKILL);
    if (supervision->on_forked)
        supervision->on_forked(supervision->context);
    await_children(&supervisor);
    if (!started)
        return error_report(&error);
    if (!WIFEXITED(supervisor.analyzer.status)) {
        say_killed(&supervisor.analyzer);
        return STATUS_FAILED;
    }
    int status = WEXITSTATUS(supervisor.analyzer.status);
    /* A shell ends its loop or script at Ctrl-C only if the command died of the signal. */
    if (supervisor.interrupted && status == STATUS_SIGNAL_BASE + SIGINT && getsid(0) != getpid())
        atexit(die_of_interrupt);
    return status;
}
