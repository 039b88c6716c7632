/* `run`, `test` and `learn`. */
#include <sys/stat.h>

#include "base/path.h"
#include "policy/learning.h"
#include "ui/chosen.h"
#include "ui/cli/command.h"
#include "ui/cli/dashboard.h"
#include "ui/cli/helper.h"
#include "ui/cli/run.h"
#include "workspace/session.h"

/* Found out now, and not after an hour's run. The file itself is left alone until then. */
static int check_output(const char *what, const char *path, struct error *error)
{
    struct stat status;
    auto_free char *absolute = path ? path_absolute(path) : NULL;
    if (!absolute)
        return 0;
    bool exists = stat(path, &status) == 0;
    if ((exists && S_ISDIR(status.st_mode)) || text_ends_with(path, "/"))
        return error_code(error, -EISDIR, "cannot write the %s %s", what, path);
    if ((!exists && (errno != ENOENT || !path_pop(absolute))) ||
        access(exists ? path : absolute, W_OK) < 0)
        return error_errno(error, "cannot write the %s %s", what, path);
    return 0;
}

static int check_options(const struct options *options, struct error *error)
{
    enum verdict verdict;
    if (options->record && text_equal(options->record, "-"))
        return error_set(error,
                         "the program has standard output; only shadow-tracer takes --record -");
    if (policy_failing_verdict(options, &verdict, error) < 0 ||
        check_output("report", options->report, error) < 0 ||
        check_output("packets to", options->pcap, error) < 0)
        return -1;
    return check_output("recording", options->record, error);
}

int run_supervised(struct invocation *invocation, struct supervision supervision)
{
    const struct options *options = supervision.options = &invocation->options;
    struct error error;
    struct rings rings;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (helper_check_signatures(invocation->policy) != 0)
        return STATUS_FAILED;
    if (check_options(options, &error) < 0 ||
        check_output("audit log", invocation->policy->audit_log, &error) < 0 ||
        rings_create(&rings, invocation->policy->ring_size_mb << 20, &error) < 0)
        return error_report(&error);

    int status = STATUS_FAILED;
    if (!supervision.is_bare && session_begin(&workspace, &invocation->store, options->workspace,
                                              invocation->operands.items, &error) < 0) {
        error_report(&error);
    } else {
        if (workspace.was_incomplete)
            chosen_warn_incomplete(&workspace);
        supervision.command = &invocation->operands;
        supervision.rings = &rings;
        supervision.workspace_lock = workspace.lock;
        status = supervise(&supervision);
    }
    if (status == STATUS_FAILED)
        session_abandon(&workspace);
    rings_destroy(&rings);
    return status;
}

int command_run(struct invocation *invocation)
{
    const struct options *options = &invocation->options;
    struct error error;
    if (options->replay && access(options->replay, R_OK) < 0) {
        say("cannot read the recording %s: %s", options->replay, strerror(errno));
        return STATUS_FAILED;
    }
    if (dashboard_is_possible(options))
        return check_options(options, &error) < 0 ? error_report(&error)
                                                  : dashboard_open(invocation);
    if (options->replay)
        helper_replay(options, options->replay, STDERR_FILENO);
    return run_supervised(invocation, (struct supervision){0});
}

int command_test(struct invocation *invocation)
{
    return run_supervised(invocation, (struct supervision){"--testing"});
}

int command_learn(struct invocation *invocation)
{
    struct error error;
    CLEANUP(learning_close) struct learning learning = {0};
    if (learning_open(&learning, &invocation->options, &error) < 0 ||
        check_output("policy", learning.path, &error) < 0)
        return error_report(&error);
    return run_supervised(invocation, (struct supervision){"--learning"});
}
