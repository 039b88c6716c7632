#include "ui/cli/signatures.h"

#include <sys/wait.h>

#include "base/sibling.h"

bool signatures_check(const struct policy *policy)
{
    struct error error;
    auto_strings struct strings argv = {0};
    if (!policy->uses_yara || !policy->yara_rules.count)
        return true;
    strings_add(&argv, "shadow-analyzer");
    strings_add(&argv, "--check-rules");
    for (size_t i = 0; i < policy->yara_rules.count; i++)
        strings_add(&argv, policy->yara_rules.items[i]);
    int status = -1;
    signal(SIGCHLD, SIG_DFL);
    pid_t pid = sibling_spawn(&argv, environ, (int[]){-1, -1, STDERR_FILENO}, 3, &error);
    if (pid < 0)
        error_report(&error);
    else
        waitpid(pid, &status, 0);
    return status == 0;
}
