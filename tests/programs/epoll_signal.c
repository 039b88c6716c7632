/* epoll_signal ignored|default|handled: prints how an epoll_wait ends when such a signal comes
 * during it. The kernel wakes a tracee even for a signal that it ignores. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/file.h"

enum {
    PATIENCE_MS = 20000
};

static void await_sleep(pid_t pid)
{
    char path[32], stat[256];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    for (int i = 0; i < PATIENCE_MS; i++) {
        if (file_read_start(AT_FDCWD, path, stat, sizeof stat) < 0 || strstr(stat, ") S "))
            return;
        usleep(1000);
    }
    errx(1, "the parent never slept");
}

static void do_nothing(int signal)
{
    (void)signal;
}

int main(int argc, char **argv)
{
    int ends[2], poller = epoll_create1(0);
    struct epoll_event event = {EPOLLIN};
    if (argc != 2 || pipe(ends) < 0 || epoll_ctl(poller, EPOLL_CTL_ADD, ends[0], &event) < 0)
        return 2;
    if (strcmp(argv[1], "default") != 0)
        signal(SIGURG, strcmp(argv[1], "ignored") == 0 ? SIG_IGN : do_nothing);

    pid_t parent = getpid();
    if (fork() == 0) {
        await_sleep(parent);
        kill(parent, SIGURG);
        await_sleep(parent);
        return write(ends[1], "", 1) != 1;
    }
    int ready = epoll_wait(poller, &event, 1, PATIENCE_MS);
    puts(ready < 0 ? strerrorname_np(errno) : ready ? "event" : "timeout");
    return 0;
}
