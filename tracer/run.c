#include "tracer/run.h"

#include <sys/wait.h>

#include "base/clock.h"
#include "policy/current.h"
#include "tracer/bare.h"
#include "tracer/control.h"
#include "tracer/crew.h"
#include "tracer/sandbox/workdirs.h"

static int connect_to_caller(struct blueprint *blueprint, struct control *control,
                             struct error *error)
{
    if (descriptors_start(&blueprint->descriptors, error) < 0 ||
        terminal_start(&blueprint->terminal, error) < 0)
        return -1;
    if (blueprint->in_foreground)
        terminal_take(&blueprint->terminal);
    return control_start(control, error);
}

/* Returns the exit status. Unless the run ended as it should, that comes with an error. */
static int trace(struct run *run, struct sandbox *sandbox, struct uplink *uplink,
                 struct events *events, const struct policy *policy, struct error *error)
{
    int analyzer = option_descriptor(run->options->control_fd);
    CLEANUP(crew_close)
    struct crew crew = {sandbox,
                        uplink,
                        events,
                        {analyzer,
                         .offers = analyzer >= 0 && (policy->uses_yara || policy->uses_entropy),
                         .offers_system = policy->uses_yara && policy->yara_rules.count,
                         .reads_variables = run->blueprint.testing,
                         .began = run->blueprint.workspace->manifest.started},
                        policy->lanes,
                        run->options->restless};
    struct keeper keeper = {&crew, run->options, policy};
    struct control control = {sandbox, run->supervisor,
                              policy->timeout ? clock_now() + policy->timeout : 0, &keeper,
                              analyzer};
    crew.questions.is_watched = uplink->is_watched = run->options->viewer_fd;
    bool launched = crew_open(&crew, error) == 0 &&
                    freezer_open(&crew.freezer, run->blueprint.workspace, error) == 0 &&
                    crew_seize_first(&crew, error) == 0 && uplink_publish(uplink, error) == 0 &&
                    keeper_start(&keeper, error) == 0 &&
                    connect_to_caller(&run->blueprint, &control, error) == 0 &&
                    sandbox_release(sandbox, error) == 0;
    if (launched) {
        events_send_start(events, sandbox);
        crew_run(&crew);
    }
    crew.has_finished = true;
    sandbox_demolish(sandbox);
    /* Every process of the sandbox has been reaped by init, and init by us. */
    getrusage(RUSAGE_CHILDREN, &run->usage);
    keeper_stop(&keeper);
    enum end_reason gateways_reason = launched ? uplink_finish(uplink, error) : END_EXITED;
    if (gateways_reason == END_POLICY)
        crew.end_reason = END_POLICY;
    bool relayed = descriptors_finish(&run->blueprint.descriptors, &control.is_hurried, error) == 0;
    control_stop(&control);

    terminal_finish(&run->blueprint.terminal);
    if (WIFSIGNALED(crew.first_status) && WTERMSIG(crew.first_status) == SIGINT)
        terminal_pass_key_on(&run->blueprint.terminal, SIGINT);

    if (sandbox->fatal_signal)
        error_describe(error, 0,
                       "shadow-init was killed (%s), so the run is ended and has no verdict",
                       strsignal(sandbox->fatal_signal));
    if (launched && events->failure)
        error_describe(error, -events->failure, "the run was ended, as its events were being lost");
    if (crew.renaming.failure)
        error_describe(error, -crew.renaming.failure,
                       "the run was ended in the middle of a rename");
    if (!launched || !relayed || gateways_reason == END_FAILED || events->failure ||
        crew.renaming.failure || sandbox->fatal_signal)
        return STATUS_FAILED;
    if (crew.has_run_us && sandbox->end_reason == END_EXITED) {
        error_describe(error, 0, "%s leads to shadow-os's own file, outside the sandbox",
                       run->blueprint.command[0]);
        return STATUS_NOT_EXECUTABLE;
    }
    if (!crew.started && crew.end_reason == END_EXITED && WIFEXITED(crew.first_status))
        return sandbox_explain_failure(sandbox, error);
    run->end_reason = crew.end_reason;
    run->stragglers = crew.stragglers;
    return crew_exit_status(&crew);
}

static int confine_and_trace(struct run *run, struct events *events, struct policy *policy,
                             struct error *error)
{
    if (blueprint_plan(&run->blueprint, run->options, policy, error) < 0)
        return STATUS_FAILED;
    CLEANUP(uplink_close)
    struct uplink uplink = {&run->blueprint, run->options, events->began, run->rings->gateway.fd};
    if (uplink_open(&uplink, policy, error) < 0)
        return STATUS_FAILED;
    struct sandbox sandbox;
    int status = sandbox_create(&sandbox, &run->blueprint, policy, error);
    if (status == 0 && run->on_forked && run->on_forked(run->context, error) < 0)
        status = STATUS_FAILED;
    if (status == 0)
        status = trace(run, &sandbox, &uplink, events, policy, error);
    sandbox_destroy(&sandbox);
    workdirs_remove(run->blueprint.workspace->directory, &run->blueprint.layout);
    return status;
}

static int plan_tracing(struct run *run, const struct policy *policy, struct error *error)
{
    struct blueprint *blueprint = &run->blueprint;
    int result = tracing_read(&blueprint->tracing, run->options, error);
    blueprint->wants_details =
        options_trace(run->options) || (run->options->viewer_fd && policy->watch == WATCH_ALL);
    blueprint->sees_every_call = policy->watch == WATCH_ALL && !blueprint->tracing.chosen.is_given;
    return result;
}

int run_command(struct run *run, struct policy *policy)
{
    struct error error;
    struct events events = {&run->rings->events, clock_now()};
    run->end_reason = END_FAILED;
    run->blueprint.leads_group = getpgrp() == (run->supervisor ? run->supervisor : getpid());
    control_block_signals(&run->blueprint.signal_mask);
    signal(SIGCHLD, SIG_DFL);

    policy_publish(policy);
    int status = plan_tracing(run, policy, &error) < 0 ? STATUS_FAILED
                 : run->blueprint.workspace ? confine_and_trace(run, &events, policy, &error)
                                            : bare_trace(run, &events, policy, &error);
    blueprint_free(&run->blueprint);
    if (run->end_reason == END_FAILED)
        say("%s", error.message);
    events_send_end(&events, run->end_reason, status, &run->usage);
    ring_close(events.ring);
    return status;
}
