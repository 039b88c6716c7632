/* cpu_mask VIEW: prints how many cores it may use, as seen in one way right after each of several
 * storms of opens. A storm is what makes the tracer pin a task to its own core. */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

enum {
    STORMS = 20,
    OPENS = 200
};

static void storm(void)
{
    for (int i = 0; i < OPENS; i++)
        close(open("/dev/null", O_RDONLY));
}

static void *print_mask(void *unused)
{
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) < 0)
        err(1, "sched_getaffinity");
    dprintf(STDOUT_FILENO, "%d\n", CPU_COUNT(&mask));
    return unused;
}

static void view_own(void)
{
    print_mask(NULL);
}

static void view_status(void)
{
    char status[8192];
    file_read_start(AT_FDCWD, "/proc/self/status", status, sizeof status);
    const char *line = strstr(status, "Cpus_allowed_list");
    if (!line)
        errx(1, "/proc/self/status has no mask");
    printf("%.*s\n", (int)strcspn(line, "\n"), line);
}

static void view_child(void)
{
    if (fork() == 0) {
        print_mask(NULL);
        _exit(0);
    }
    wait(NULL);
}

static void view_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, print_mask, NULL) != 0)
        errx(1, "pthread_create");
    pthread_join(thread, NULL);
}

/* The end of a lease must not bring back the mask from before the program chose its own. */
static void view_narrowed(void)
{
    cpu_set_t wide, narrow = {0};
    sched_getaffinity(0, sizeof wide, &wide);
    storm();
    CPU_SET(sched_getcpu(), &narrow);
    sched_setaffinity(0, sizeof narrow, &narrow);
    storm();
    print_mask(NULL);
    sched_setaffinity(0, sizeof wide, &wide);
}

static const struct {
    const char *name;
    void (*print)(void);
} views[] = {
    {"own", view_own},       {"status", view_status},     {"child", view_child},
    {"thread", view_thread}, {"narrowed", view_narrowed},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COUNT_OF(views); i++) {
        if (strcmp(views[i].name, argv[1]) != 0)
            continue;
        for (int round = 0; round < STORMS; round++) {
            storm();
            views[i].print();
        }
        return 0;
    }
    return 2;
}
