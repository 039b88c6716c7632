#include "ui/cli/launch.h"

#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/channel.h"
#include "base/memory.h"
#include "base/sibling.h"

void launch_inherit_except(struct strings *variables, const char *names)
{
    for (char **variable = environ; *variable; variable++) {
        auto_free char *name = must(strndup(*variable, strcspn(*variable, "=")));
        if (!text_has_word(names, name))
            strings_add(variables, *variable);
    }
}

static int open_terminal(const struct winsize *size, int ends[2])
{
    struct termios modes;
    if (openpty(&ends[0], &ends[1], NULL, NULL, size) < 0 || tcgetattr(ends[1], &modes) < 0)
        return -1;
    modes.c_iflag |= IUTF8;
    return tcsetattr(ends[1], TCSANOW, &modes);
}

static bool take_descriptors(int output, int viewer)
{
    int input = viewer >= 0 ? output : open("/dev/null", O_RDONLY);
    int kept = fcntl(viewer, F_DUPFD, LAUNCH_VIEWER_FD + 1);
    return dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
           dup2(output, STDERR_FILENO) >= 0 && (viewer < 0 || dup2(kept, LAUNCH_VIEWER_FD) >= 0) &&
           close_range(LAUNCH_VIEWER_FD + (viewer >= 0), ~0U, 0) == 0;
}

static _Noreturn void become(const struct launch *launch, const char *path, pid_t parent,
                             int output, int viewer)
{
    sigset_t none;
    sigemptyset(&none);
    if (!launch->may_outlive_us &&
        (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) < 0 || getppid() != parent))
        _exit(STATUS_FAILED);
    if (setsid() > 0 && (!launch->on_terminal || ioctl(output, TIOCSCTTY, 0) == 0) &&
        take_descriptors(output, viewer) && signal(SIGPIPE, SIG_DFL) != SIG_ERR &&
        sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execve(path, launch->argv.items, launch->variables.items);
    say("cannot run %s: %s", path, strerror(errno));
    _exit(STATUS_FAILED);
}

int launch_start(struct launch *launch, struct error *error)
{
    auto_free char *path = NULL;
    if (sibling_find(launch->argv.items[0], &path, error) < 0)
        return -1;
    int outputs[2] = {-1, -1}, viewers[2] = {-1, -1};
    bool is_open = launch->on_terminal
                       ? open_terminal(&launch->size, outputs) == 0 && channel_open(viewers) == 0
                       : pipe2(outputs, O_CLOEXEC) == 0;
    auto_close int output = outputs[1];
    auto_close int viewer = viewers[1];
    launch->output = outputs[0];
    launch->viewer = viewers[0];
    if (!is_open)
        return error_errno(error, "cannot make a %s", launch->on_terminal ? "terminal" : "pipe");
    pid_t self = getpid();
    launch->pid = fork();
    if (launch->pid == 0)
        become(launch, path, self, output, viewer);
    return launch->pid < 0 ? error_errno(error, "cannot start %s", launch->argv.items[0]) : 0;
}

void launch_close(struct launch *launch)
{
    strings_free(&launch->argv);
    strings_free(&launch->variables);
    close_fd(&launch->output);
    close_fd(&launch->viewer);
}

int launch_wait(pid_t pid)
{
    int status;
    if (waitpid(pid, &status, 0) != pid)
        return STATUS_FAILED;
    return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL_BASE + WTERMSIG(status);
}
