#include "ui/cli/helper.h"

#include <signal.h>

#include "base/memory.h"
#include "base/sibling.h"
#include "ui/cli/launch.h"

static int run_helper(struct strings *argv, const struct strings *operands, int output)
{
    struct error error;
    strings_add(argv, "--");
    for (size_t i = 0; operands && i < operands->count; i++)
        strings_add(argv, operands->items[i]);
    signal(SIGCHLD, SIG_DFL);
    pid_t pid =
        sibling_spawn(argv, environ, (int[]){STDIN_FILENO, output, STDERR_FILENO}, 3, &error);
    if (pid < 0)
        return error_report(&error);
    /* Ctrl-C is for it, or for its pager. */
    sighandler_t before = signal(SIGINT, SIG_IGN);
    int status = launch_wait(pid);
    signal(SIGINT, before);
    return status;
}

int helper_show_diff(const struct invocation *invocation, const char *workspace,
                     const struct strings *paths)
{
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-diff");
    options_hand_on(&invocation->options, SCOPE_ANY, &argv);
    if (workspace)
        strings_take(&argv, text_format("--workspace=%s", workspace));
    return run_helper(&argv, paths, STDOUT_FILENO);
}

int helper_check_signatures(const struct policy *policy)
{
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-analyzer");
    strings_add(&argv, "--check-rules");
    return policy->uses_yara && policy->yara_rules.count
               ? run_helper(&argv, &policy->yara_rules, -1)
               : 0;
}

int helper_replay(const struct options *options, const char *path, int output)
{
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-analyzer");
    /* As the history of a run, it leaves that run's report alone. */
    options_hand_on(options, options->replay ? SCOPE_VALIDATE_CONFIG : SCOPE_REPLAY, &argv);
    strings_take(&argv, text_format("--replay=%s", path));
    return run_helper(&argv, NULL, output);
}
