/* bystander WAY: a process to attach to. It waits for each line of input in that way, and answers
 * "line N" once each of its threads has called chdir. It fails if a call is disturbed, or if its
 * affinity ever changes. */
#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum {
    THREADS = 4
};

static cpu_set_t first_mask;
static pthread_barrier_t barrier;

static void check_affinity(void)
{
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) < 0 || !CPU_EQUAL(&mask, &first_mask))
        errx(1, "the affinity has changed");
}

static void take_turn(void)
{
    pthread_barrier_wait(&barrier);
    check_affinity();
    if (chdir(".") < 0)
        err(1, "chdir");
    pthread_barrier_wait(&barrier);
}

static void *take_turns(void *unused)
{
    for (;;)
        take_turn();
    return unused;
}

static void wait_in_read(void)
{
}

/* Unlike most calls, the kernel does not restart this one after a stop. */
static void wait_in_epoll(void)
{
    struct epoll_event event = {EPOLLIN};
    int poller = epoll_create1(0);
    if (epoll_ctl(poller, EPOLL_CTL_ADD, STDIN_FILENO, &event) < 0 ||
        epoll_wait(poller, &event, 1, -1) != 1)
        err(1, "epoll_wait");
    close(poller);
}

static int poll_input(void *unused)
{
    (void)unused;
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, -1) != 1;
}

static void wait_in_vfork(void)
{
    static _Alignas(16) char stack[64 << 10];
    int status;
    pid_t child = clone(poll_input, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, NULL);
    if (child < 0 || waitpid(child, &status, 0) < 0 || status)
        errx(1, "the child failed");
}

static void wait_in_storm(void)
{
    int ready;
    for (pid_t self = getpid(); (ready = poll(&(struct pollfd){0, POLLIN}, 1, 0)) != 1;) {
        if (ready < 0 || getpid() != self)
            err(1, "a call went wrong");
        check_affinity();
    }
}

static const struct {
    const char *name;
    void (*wait)(void);
} ways[] = {
    {"read", wait_in_read},
    {"epoll", wait_in_epoll},
    {"vfork", wait_in_vfork},
    {"storm", wait_in_storm},
};

static int serve(void (*wait_for_input)(void))
{
    pthread_t thread;
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0); /* for Yama, if there is one */
    sched_getaffinity(0, sizeof first_mask, &first_mask);
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 1; i < THREADS; i++)
        if (pthread_create(&thread, NULL, take_turns, NULL) != 0)
            errx(1, "pthread_create");
    dprintf(STDOUT_FILENO, "ready\n");
    for (int count = 1;; count++) {
        char line[64];
        wait_for_input();
        ssize_t size = read(STDIN_FILENO, line, sizeof line);
        if (size <= 0)
            return size < 0;
        take_turn();
        dprintf(STDOUT_FILENO, "line %d\n", count);
    }
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COUNT_OF(ways); i++)
        if (strcmp(ways[i].name, argv[1]) == 0)
            return serve(ways[i].wait);
    errx(2, "usage: bystander read|epoll|vfork|storm");
}
