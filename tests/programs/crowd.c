/* crowd processes|threads COUNT: that many are alive at once, and each then calls chdir. */
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STACK_SIZE = 64 * 1024
};

static int gate[2]; /* closed when all are there */

static void *member(void *unused)
{
    char byte;
    if (read(gate[0], &byte, 1) != 0 || chdir(".") < 0)
        err(1, "member");
    return unused;
}

static void gather_processes(long count)
{
    for (long i = 0; i < count; i++) {
        pid_t child = fork();
        if (child < 0)
            err(1, "process %ld", i);
        if (child == 0) {
            close(gate[1]);
            member(NULL);
            _exit(0);
        }
    }
    close(gate[1]);
    for (int status; count > 0; count--)
        if (wait(&status) < 0 || status != 0)
            errx(1, "a process failed");
}

static void gather_threads(long count)
{
    pthread_t *threads = calloc((size_t)count, sizeof *threads);
    pthread_attr_t small;
    if (!threads || pthread_attr_init(&small) || pthread_attr_setstacksize(&small, STACK_SIZE))
        errx(1, "cannot prepare the threads");
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], &small, member, NULL) != 0)
            errx(1, "thread %ld", i);
    close(gate[1]);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: crowd processes|threads COUNT");
    if (pipe(gate) < 0)
        err(1, "pipe");
    long count = strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "threads") == 0)
        gather_threads(count);
    else
        gather_processes(count);
    return 0;
}
