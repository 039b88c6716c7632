#include "tracer/bare.h"

#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/signals.h"
#include "tracer/attach.h"
#include "tracer/messages.h"
#include "tracer/sandbox/command.h"
#include "tracer/sandbox/filter.h"

struct watcher {
    struct crew *crew;
    const struct run *run;
    int64_t deadline; /* or 0 */
};

static _Noreturn void become_program(const struct blueprint *blueprint, int channel)
{
    struct error error;
    struct message go;
    struct command command = {0};
    if (channel_receive(channel, &go) < 0)
        _exit(STATUS_FAILED);
    int status = command_find(&command, blueprint->command, false, &error);
    if (status)
        channel_fail(channel, status, &error);

    if (go.fd >= 0 &&
        (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || filter_install(go.fd, &error) < 0))
        channel_fail(channel, STATUS_FAILED, &error);
    sigprocmask(SIG_SETMASK, &blueprint->signal_mask, NULL);
    channel_fail(channel, command_execute(&command, environ, &error), &error);
}

/* With every call chosen it needs no filter, and so is just as it would be under strace. */
static int start_program(struct crew *crew, struct error *error)
{
    struct sandbox *sandbox = crew->sandbox;
    const struct tracing *tracing = &sandbox->blueprint->tracing;
    int ends[2];
    if (tracing->chosen.is_given && (sandbox->filter = filter_compile_chosen(tracing, error)) < 0)
        return -1;
    if (channel_open(ends) < 0 || (sandbox->first = fork()) < 0)
        return error_errno(error, "cannot start the program");
    if (sandbox->first == 0) {
        close(ends[0]);
        become_program(sandbox->blueprint, ends[1]);
    }
    close(ends[1]);
    sandbox->channels[CHANNEL_PROGRAM] = ends[0];
    crew->must_step = !tracing->chosen.is_given;

    if (crew_seize_first(crew, error) < 0)
        return -1;
    tracee_interrupt(sandbox->first);
    return sandbox_release(sandbox, error);
}

/* A key's signal has reached the program by itself, as it is in our process group. */
static void on_signal(const struct watcher *watcher, const siginfo_t *info,
                      int64_t *came_directly_at)
{
    struct sandbox *sandbox = watcher->crew->sandbox;
    bool is_passed_on = info->si_signo == SIGNAL_ENVELOPE;
    int signal = is_passed_on ? info->si_int : info->si_signo;
    if (watcher->crew->is_attached) {
        if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT)
            watcher->crew->is_leaving = true;
    } else if (!is_passed_on) {
        *came_directly_at = clock_now();
    } else {
        if (clock_now() - *came_directly_at > SECOND / 4 && !watcher->crew->first_has_exited)
            kill(sandbox->first, signal);
        else if (watcher->crew->first_has_exited && (signal == SIGINT || signal == SIGTERM))
            watcher->crew->is_leaving = true;
        if (signal == SIGTSTP)
            sigqueue(watcher->run->supervisor, SIGNAL_ENVELOPE, (union sigval){signal});
    }
}

static void *watcher_main(void *argument)
{
    const struct watcher *watcher = argument;
    struct crew *crew = watcher->crew;
    sigset_t heeded;
    int64_t came_directly_at = 0;
    signals_for_program(&heeded);
    sigaddset(&heeded, SIGNAL_ENVELOPE);
    while (!crew->has_finished) {
        siginfo_t info;
        int64_t left = crew->is_leaving    ? MILLISECOND
                       : watcher->deadline ? watcher->deadline - clock_now()
                                           : 60 * SECOND;
        struct timespec timeout = clock_to_timespec(MAX(left, 0));
        if (sigtimedwait(&heeded, &info, &timeout) > 0 && !crew->has_finished)
            on_signal(watcher, &info, &came_directly_at);
        if (left <= 0) {
            crew->end_reason = crew->is_attached ? END_EXITED : END_TIMEOUT;
            crew->is_leaving = true;
        }
        if (crew->is_leaving)
            crew_wake(crew);
    }
    return NULL;
}

static int follow(struct run *run, struct crew *crew, const struct policy *policy,
                  struct error *error)
{
    struct watcher watcher = {crew, run, policy->timeout ? clock_now() + policy->timeout : 0};
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, watcher_main, &watcher);
    if (failure)
        return error_code(error, -failure, "cannot start a thread");
    crew_run(crew);

    pthread_kill(thread, SIGWINCH);
    pthread_join(thread, NULL);
    return 0;
}

/* What is still running when we exit is killed by the kernel, or if we attached to it, let go. */
int bare_trace(struct run *run, struct events *events, const struct policy *policy,
               struct error *error)
{
    struct workspace none = {
        .manifest = {.directory = getcwd(NULL, 0), .home = (char *)path_home()}};
    struct sandbox sandbox = {&run->blueprint, -1, -1, -1, {-1, -1, -1, -1}, -1};
    struct uplink uplink = {.is_connected = true};
    CLEANUP(crew_close) struct crew crew = {&sandbox, &uplink, events, .lane_limit = 1};
    run->blueprint.workspace = &none;
    run->blueprint.is_bare = true;

    events_send_start(events, &sandbox);
    int result = crew_open(&crew, error) < 0 ? -1
                 : run->options->attach      ? attach_process(&crew, run->options->attach, error)
                                             : start_program(&crew, error);
    if (result == 0)
        result = follow(run, &crew, policy, error);
    free(none.manifest.directory);
    run->blueprint.workspace = NULL;
    getrusage(RUSAGE_CHILDREN, &run->usage);
    if (result == 0 && events->failure)
        result = error_code(error, events->failure,
                            "the trace was ended, as its events were being lost");
    if (result < 0)
        return STATUS_FAILED;
    if (!crew.started && crew.end_reason == END_EXITED && WIFEXITED(crew.first_status))
        return sandbox_explain_failure(&sandbox, error);
    run->end_reason = crew.end_reason;
    return crew.is_attached ? 0 : crew_exit_status(&crew);
}
