#include "ui/cli/dashboard.h"

#include <sys/wait.h>
#include <termios.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sibling.h"
#include "base/signals.h"
#include "ui/cli/command.h"
#include "workspace/workspace.h"

/* Mouse and paste reports off, the keypad and the colours as usual, the cursor on, the first
 * screen. */
#define RESET "\033[?1000l\033[?1006l\033[?2004l\033[?1l\033>\033[m\033[?25h\033[?1049l"

bool dashboard_is_possible(const struct options *options)
{
    const char *type = getenv("TERM");
    return !options->headless && type && type[0] && !text_equal(type, "dumb") &&
           tcgetpgrp(STDIN_FILENO) == getpgrp() && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
}

int dashboard_open(const struct invocation *invocation, const char *purpose,
                   const struct strings *command)
{
    struct error error;
    struct termios modes;
    sigset_t heeded;
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-ui");
    options_hand_on(&invocation->options, SCOPE_ANY, &argv);
    if (purpose)
        strings_add(&argv, purpose);
    strings_add(&argv, "--");
    for (size_t i = 0; command && i < command->count; i++)
        strings_add(&argv, command->items[i]);

    tcgetattr(STDIN_FILENO, &modes);
    signals_for_program(&heeded);
    sigaddset(&heeded, SIGCHLD);
    sigprocmask(SIG_BLOCK, &heeded, NULL);
    signal(SIGCHLD, SIG_DFL);
    pid_t pid = sibling_spawn(&argv, environ, (int[]){STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                              3, &error);
    if (pid < 0)
        return error_report(&error);
    int status;
    for (siginfo_t info; waitpid(pid, &status, WNOHANG) != pid;)
        if (sigwaitinfo(&heeded, &info) > 0 && info.si_signo != SIGCHLD)
            kill(pid, info.si_signo);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    file_write_all(STDOUT_FILENO, RESET, strlen(RESET));
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes);
    say("shadow-ui was killed (%s); `shadow-os list` shows what was kept",
        strsignal(WTERMSIG(status)));
    return STATUS_FAILED;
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
        auto_free char *purpose = text_format("--watching=%s", workspace.name);
        if (dashboard_is_possible(&invocation->options))
            return dashboard_open(invocation, purpose, NULL);
        say("watch needs a terminal");
        return STATUS_FAILED;
    }
    say("no run is going%s%s", wanted ? " in workspace " : "", wanted ? wanted : "");
    return STATUS_FAILED;
}
