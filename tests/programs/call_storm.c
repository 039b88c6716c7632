/* call_storm COUNT PROCESSES THREADS: each thread of each process calls chdir, which is always
 * recorded, and getppid, which is quiet, COUNT times. libc makes neither call by itself. */
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static long count;

/* Starts the next thread, if there is to be one, and storms beside it. */
static void *storm(void *threads_left)
{
    long others = *(long *)threads_left - 1;
    pthread_t next = 0;
    if (others > 0 && pthread_create(&next, NULL, storm, &others) != 0)
        errx(1, "pthread_create");
    for (long i = 0; i < count; i++)
        if (chdir(".") < 0 || syscall(SYS_getppid) < 0)
            err(1, "call %ld", i);
    if (others > 0)
        pthread_join(next, NULL);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: call_storm COUNT PROCESSES THREADS");
    count = strtol(argv[1], NULL, 10);
    long processes = strtol(argv[2], NULL, 10), threads = strtol(argv[3], NULL, 10);
    pid_t child = 0;
    while (--processes > 0 && (child = fork()) == 0)
        continue;
    storm(&threads);
    int status = 0;
    return child < 0 || (child > 0 && waitpid(child, &status, 0) < 0) || status != 0;
}
