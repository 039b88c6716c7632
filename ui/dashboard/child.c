#include "ui/dashboard/child.h"

#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/sibling.h"

static int open_ends(bool on_terminal, int ends[2])
{
    struct termios modes;
    if (!on_terminal)
        return pipe2(ends, O_CLOEXEC);
    if (openpty(&ends[0], &ends[1], NULL, NULL, NULL) < 0 || tcgetattr(ends[1], &modes) < 0)
        return -1;
    modes.c_iflag |= IUTF8;
    return tcsetattr(ends[1], TCSANOW, &modes);
}

/* A run must not outlive us, but a commit had better finish. */
static _Noreturn void become(const char *path, const struct strings *argv, bool on_terminal,
                             int output, int viewer, char *const *variables)
{
    sigset_t none;
    sigemptyset(&none);
    int input = on_terminal ? output : open("/dev/null", O_RDONLY),
        kept = fcntl(viewer, F_DUPFD, CHILD_VIEWER_FD + 1);
    if (setsid() > 0 && (viewer < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0) &&
        (!on_terminal || ioctl(output, TIOCSCTTY, 0) == 0) && dup2(input, STDIN_FILENO) >= 0 &&
        dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
        (viewer < 0 || dup2(kept, CHILD_VIEWER_FD) >= 0) &&
        close_range(CHILD_VIEWER_FD + (viewer >= 0), ~0U, 0) == 0 &&
        signal(SIGPIPE, SIG_DFL) != SIG_ERR && sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execve(path, argv->items, variables);
    _exit(STATUS_FAILED);
}

int child_start(struct child *child, const struct strings *argv, bool on_terminal, int viewer,
                char *const *variables, struct error *error)
{
    auto_free char *path = NULL;
    int ends[2];
    if (sibling_find(argv->items[0], &path, error) < 0)
        return -1;
    if (open_ends(on_terminal, ends) < 0)
        return error_errno(error, "cannot make a %s", on_terminal ? "terminal" : "pipe");
    auto_close int ours = ends[0];
    auto_close int theirs = ends[1];
    if (on_terminal)
        ioctl(ours, TIOCSWINSZ, &child->size);
    pid_t pid = fork();
    if (pid == 0)
        become(path, argv, on_terminal, theirs, viewer, variables);
    if (pid < 0)
        return error_errno(error, "cannot start %s", argv->items[0]);
    fcntl(ours, F_SETFL, O_NONBLOCK);
    *child = (struct child){pid, take_fd(&ours), .size = child->size};
    return 0;
}

void child_resize(struct child *child, int rows, int columns)
{
    if (child->size.ws_row == rows && child->size.ws_col == columns)
        return;
    child->size = (struct winsize){rows, columns};
    ioctl(child->fd, TIOCSWINSZ, &child->size);
}

struct bytes child_read(struct child *child)
{
    static char output[16 << 10];
    ssize_t size = child->fd < 0 ? 0 : read(child->fd, output, sizeof output);
    if (size == 0 || (size < 0 && errno != EAGAIN))
        child->is_drained = true;
    return (struct bytes){output, size < 0 ? 0 : size};
}

bool child_is_done(struct child *child)
{
    int status;
    if (!child->pid || !child->is_drained || waitpid(child->pid, &status, WNOHANG) != child->pid)
        return false;
    child->status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL_BASE + WTERMSIG(status);
    child->pid = 0;
    close_fd(&child->fd);
    return true;
}
