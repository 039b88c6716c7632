#include "tracer/control.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/signals.h"
#include "shm/control.h"
#include "tracer/messages.h"
#include "tracer/tick.h"

static void heeded_signals(sigset_t *set)
{
    signals_for_program(set);
    sigaddset(set, SIGNAL_ENVELOPE);
}

void control_block_signals(sigset_t *callers_mask)
{
    sigset_t blocked;
    heeded_signals(&blocked);
    sigaddset(&blocked, TICK_SIGNAL(TICK_CLOCK)); /* until a lane has handlers for them */
    sigaddset(&blocked, TICK_SIGNAL(TICK_ALARM));
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigaddset(&blocked, SIGTTIN);
    sigaddset(&blocked, SIGTTOU);
    sigprocmask(SIG_BLOCK, &blocked, callers_mask);
    sigdelset(callers_mask, SIGNAL_ENVELOPE);
}

static struct terminal *terminal_of(const struct control *control)
{
    return &control->sandbox->blueprint->terminal;
}

static void tell_init(const struct control *control, int type, int value)
{
    channel_send(control->sandbox->channels[CHANNEL_CONTROL], type, value, -1);
}

static void resume_program(struct control *control)
{
    struct terminal *terminal = terminal_of(control);
    control->supervisor_is_stopped = control->stop_was_asked = false;
    terminal_release(terminal); /* the shell may have reset its modes while we were stopped */
    tell_init(control, MESSAGE_RESUME, terminal_is_due(terminal) && terminal_take(terminal));
}

static void deliver(struct control *control, int signal, bool to_group)
{
    struct terminal *terminal = terminal_of(control);
    /* A hang-up comes from the kernel, or to the whole job. */
    if (signal == SIGHUP && !to_group && keeper_ask_reload(control->keeper))
        return;
    if (signal == SIGCONT) {
        resume_program(control);
        return;
    }
    if (signal == SIGWINCH && terminal_exists(terminal)) {
        terminal_copy_size(terminal);
        if (terminal->taken)
            return; /* the new size has signalled the program */
    }
    control->is_hurried |= signal != SIGTSTP && signal != SIGWINCH;
    control->stop_was_asked |= signal == SIGTSTP;
    tell_init(control, to_group ? MESSAGE_SIGNAL_GROUP : MESSAGE_SIGNAL, signal);
}

/* A signal to our whole process group comes twice: directly, and then passed on by shadow-os. */
static void on_signal(struct control *control)
{
    struct signalfd_siginfo info;
    if (read(control->signals, &info, sizeof info) != sizeof info)
        return;
    bool passed_on = (int)info.ssi_signo == SIGNAL_ENVELOPE;
    unsigned signal = passed_on ? (unsigned)info.ssi_int : info.ssi_signo;
    if (signal >= NSIG || (!passed_on && (pid_t)info.ssi_pid == getpid()))
        return;
    int64_t *came_at = &control->came_directly_at[signal];
    bool is_echo = passed_on && *came_at && clock_now() - *came_at < SECOND;
    *came_at = passed_on ? 0 : clock_now();
    if (!is_echo)
        deliver(control, (int)signal,
                !passed_on && (control->supervisor || info.ssi_code == SI_KERNEL));
}

/* The caller's shell has to see its job stop. The tracer itself goes on if it can, so that a
 * program cannot sleep through its time limit. */
static void on_program_stopped(struct control *control, int signal)
{
    struct terminal *terminal = terminal_of(control);
    bool wants_terminal = (signal == SIGTTIN || signal == SIGTTOU) && terminal_exists(terminal);
    if (wants_terminal && !terminal->taken && terminal_take(terminal)) {
        tell_init(control, MESSAGE_RESUME, true);
        return;
    }
    bool is_own_job = terminal_exists(terminal) && control->sandbox->blueprint->leads_group;
    bool was_taken = terminal->taken;
    terminal_release(terminal);
    if (!terminal_pass_key_on(terminal, SIGTSTP) && !control->stop_was_asked && !wants_terminal &&
        !is_own_job) {
        if (was_taken)
            terminal_take(terminal);
        return;
    }
    if (control->supervisor) {
        control->supervisor_is_stopped = true;
        sigqueue(control->supervisor, SIGNAL_ENVELOPE, (union sigval){signal});
    } else {
        signals_raise(signal);
        resume_program(control);
    }
}

static void wake_supervisor(struct control *control)
{
    if (control->supervisor_is_stopped)
        kill(control->supervisor, SIGCONT);
    control->supervisor_is_stopped = false;
}

static void on_message(struct control *control)
{
    struct message message;
    control->sandbox_is_gone =
        channel_receive(control->sandbox->channels[CHANNEL_CONTROL], &message) < 0;
    if (control->sandbox_is_gone || message.type == MESSAGE_CONTINUED)
        wake_supervisor(control);
    else if (message.type == MESSAGE_STOPPED)
        on_program_stopped(control, message.value);
}

static void on_request(struct control *control)
{
    struct message request;
    struct crew *crew = control->keeper->crew;
    int result = 0;
    if (channel_receive(control->analyzer, &request) < 0) {
        control->analyzer = -1;
    } else if (control->sandbox_is_gone) {
        return;
    } else if (request.type == CONTROL_END_FOR_SCORE) {
        auto_free char *amount = text_format("a score of %d", request.value);
        crew_end_for_limit(crew, "security.kill_at_score", amount);
    } else if (request.type == CONTROL_END) {
        sandbox_end(control->sandbox, END_EXITED);
    } else if (request.type == CONTROL_WATCHED) {
        questions_set_watched(crew, request.value);
        result = uplink_set_watched(crew->uplink, request.value);
    } else if (request.value) {
        questions_answer(crew, request.value, request.type);
    } else {
        result = uplink_answer(crew->uplink, request.text.message, request.type != CONTROL_DENY);
    }
    if (result < 0)
        sandbox_end(control->sandbox, END_POLICY);
}

static _Noreturn void on_supervisor_gone(struct control *control)
{
    sandbox_end(control->sandbox, END_EXITED);
    terminal_release(terminal_of(control));
    _exit(STATUS_FAILED);
}

static void *control_main(void *argument)
{
    enum {
        FINISH,
        SUPERVISOR,
        SIGNALS,
        INIT,
        TERMINAL,
        FREEZER,
        ANALYZER,
        SOURCE_COUNT
    };
    struct control *control = argument;
    struct terminal *terminal = terminal_of(control);
    for (;;) {
        struct pollfd sources[SOURCE_COUNT] = {
            [FINISH] = {control->finish, POLLIN},
            [SUPERVISOR] = {control->supervisor_handle, POLLIN},
            [SIGNALS] = {control->signals, POLLIN},
            [INIT] = {control->sandbox_is_gone ? -1 : control->sandbox->channels[CHANNEL_CONTROL],
                      POLLIN},
            [TERMINAL] = {terminal->master < 0 ? -1 : terminal->output, 0},
            [FREEZER] = {control->sandbox_is_gone ? -1 : control->keeper->crew->freezer.listener,
                         POLLIN},
            [ANALYZER] = {control->analyzer, POLLIN},
        };
        struct timespec left = clock_to_timespec(MAX(control->deadline - clock_now(), 0));
        if (ppoll(sources, SOURCE_COUNT, control->deadline ? &left : NULL, NULL) == 0) {
            sandbox_end(control->sandbox, END_TIMEOUT);
            control->deadline = 0;
            control->is_hurried = true;
        }
        if (sources[SUPERVISOR].revents)
            on_supervisor_gone(control);
        if (sources[SIGNALS].revents)
            on_signal(control);
        if (sources[INIT].revents)
            on_message(control);
        if (sources[TERMINAL].revents) {
            terminal_hang_up(terminal);
            tell_init(control, MESSAGE_SIGNAL_GROUP, SIGHUP);
        }
        if (sources[FREEZER].revents)
            freezer_ask(control->keeper->crew);
        if (sources[ANALYZER].revents)
            on_request(control);
        if (sources[FINISH].revents)
            break;
    }
    wake_supervisor(control);
    terminal_finish(terminal);
    return NULL;
}

int control_start(struct control *control, struct error *error)
{
    sigset_t heeded;
    heeded_signals(&heeded);
    control->signals = signalfd(-1, &heeded, SFD_CLOEXEC | SFD_NONBLOCK);
    control->finish = eventfd(0, EFD_CLOEXEC);
    control->supervisor_handle = control->supervisor ? pidfd_open(control->supervisor, 0) : -1;
    if (control->signals < 0 || control->finish < 0 ||
        (control->supervisor && control->supervisor_handle < 0))
        return error_errno(error, "cannot listen for signals");
    int failure = pthread_create(&control->thread, NULL, control_main, control);
    if (failure)
        return error_code(error, -failure, "cannot start a thread");
    control->running = true;
    /* Until now we were to be killed with shadow-os. From now on there is a terminal to restore. */
    if (control->supervisor && terminal_exists(terminal_of(control)))
        prctl(PR_SET_PDEATHSIG, SIGCONT, 0, 0, 0);
    return 0;
}

void control_stop(struct control *control)
{
    if (!control->running)
        return;
    eventfd_write(control->finish, 1);
    pthread_join(control->thread, NULL);
    close_fd(&control->signals);
    close_fd(&control->finish);
    close_fd(&control->supervisor_handle);
}
