#include "ui/cli/show_diff.h"

#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/memory.h"
#include "base/sibling.h"

int show_diff(const struct invocation *invocation, const char *workspace,
              const struct strings *paths)
{
    struct error error;
    auto_free char *program = NULL;
    auto_strings struct strings argv = {0};
    if (sibling_find("shadow-diff", &program, &error) < 0)
        return error_report(&error);
    strings_add(&argv, "shadow-diff");
    options_hand_on(&invocation->options, &argv);
    if (workspace)
        strings_take(&argv, text_format("--workspace=%s", workspace));
    strings_add(&argv, "--");
    for (size_t i = 0; i < paths->count; i++)
        strings_add(&argv, paths->items[i]);

    pid_t pid;
    int status = 0, failure = posix_spawn(&pid, program, NULL, NULL, argv.items, environ);
    if (failure) {
        say("cannot run %s: %s", program, strerror(failure));
        return STATUS_FAILED;
    }
    /* Ctrl-C is for the pager. */
    sighandler_t before = signal(SIGINT, SIG_IGN);
    waitpid(pid, &status, 0);
    signal(SIGINT, before);
    return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL_BASE + WTERMSIG(status);
}
