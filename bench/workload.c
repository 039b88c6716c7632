/* workload NAME COUNT: the synthetic programs that the benchmark times. */
#include <bsd/stdlib.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <stdint.h>
#include <sys/wait.h>

#include "base/memory.h"
#include "base/strings.h"

enum {
    READER_THREADS = 4
};

static int open_file(void)
{
    int fd = open("/etc/passwd", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        err(1, "cannot open /etc/passwd");
    return fd;
}

static void compute(int steps)
{
    volatile uint64_t state = 1;
    for (int i = 0; i < steps; i++)
        state = state * 6364136223846793005U + 1;
}

static void in_threads(int count, void *(*work)(void *), int share)
{
    auto_free pthread_t *threads = allocate(count * sizeof *threads);
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, &share))
            errx(1, "cannot start a thread");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void open_storm(int count)
{
    for (int i = 0; i < count; i++)
        close(open_file());
}

/* No name comes twice, so whatever is kept for each name grows. */
static void miss_storm(int count)
{
    for (int i = 0; i < count; i++) {
        auto_free char *name = text_format("missing/%d", i);
        if (open(name, O_RDONLY | O_CLOEXEC) >= 0)
            errx(1, "%s exists", name);
    }
}

static void spawn_processes(int count)
{
    char program[] = "/bin/true";
    for (int i = 0; i < count; i++) {
        pid_t child;
        int status;
        if (posix_spawn(&child, program, NULL, NULL, (char *[]){program, NULL}, environ) ||
            waitpid(child, &status, 0) < 0 || status)
            errx(1, "%s failed", program);
    }
}

/* Like a server's worker: fetch a file, think a little, update shared state. */
static void *serve_requests(void *count)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    for (int i = 0; i < *(int *)count; i++) {
        char buffer[4096];
        auto_close int fd = open_file();
        if (read(fd, buffer, sizeof buffer) < 0)
            err(1, "cannot read /etc/passwd");
        compute(2000);
        pthread_mutex_lock(&lock);
        compute(100);
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

static void read_in_threads(int count)
{
    in_threads(READER_THREADS, serve_requests, count / READER_THREADS);
}

/* The opens come first so that the thread starts its work pinned to the tracer's core. */
static void *crunch(void *millions)
{
    open_storm(20);
    for (int i = 0; i < *(int *)millions; i++)
        compute(1000000);
    return NULL;
}

static void compute_on_every_core(int millions)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) < 0)
        err(1, "cannot count the cores");
    in_threads(CPU_COUNT(&cores), crunch, millions);
}

static const struct {
    const char *name;
    void (*run)(int count);
} workloads[] = {
    {"opens", open_storm},
    {"misses", miss_storm},
    {"spawn", spawn_processes},
    {"threads", read_in_threads},
    {"compute", compute_on_every_core},
};

int main(int argc, char **argv)
{
    int count = argc == 3 ? (int)strtonum(argv[2], 1, INT_MAX, NULL) : 0;
    for (size_t i = 0; count && i < COUNT_OF(workloads); i++) {
        if (text_equal(workloads[i].name, argv[1])) {
            workloads[i].run(count);
            return 0;
        }
    }
    errx(2, "usage: workload opens|misses|spawn|threads|compute COUNT");
}
