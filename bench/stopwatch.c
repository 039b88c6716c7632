/* stopwatch RUNS CMD...: prints the mean wall time of a command, in milliseconds. The command's
 * input and output are /dev/null. A run that fails makes this fail. */
#include <bsd/stdlib.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

static void run(char *const *command, const posix_spawn_file_actions_t *streams)
{
    pid_t child;
    int status;
    int failure = posix_spawnp(&child, command[0], streams, NULL, command, environ);
    if (failure)
        errx(1, "cannot run %s: %s", command[0], strerror(failure));
    if (waitpid(child, &status, 0) < 0)
        err(1, "cannot wait for %s", command[0]);
    if (WIFSIGNALED(status))
        errx(1, "%s died of signal %d", command[0], WTERMSIG(status));
    if (WEXITSTATUS(status))
        errx(1, "%s exited with %d", command[0], WEXITSTATUS(status));
}

int main(int argc, char **argv)
{
    int runs = argc > 2 ? (int)strtonum(argv[1], 1, INT_MAX, NULL) : 0;
    if (!runs)
        errx(2, "usage: stopwatch RUNS CMD...");

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    int64_t start = clock_now();
    for (int i = 0; i < runs; i++)
        run(argv + 2, &streams);
    printf("%.3f\n", (double)(clock_now() - start) / MILLISECOND / runs);
    posix_spawn_file_actions_destroy(&streams);
    return 0;
}
