/* The two sides of a policy reload. Times are the monotonic clock's, in nanoseconds.
 *
 *   reloads save FILE TEXT               renames a new file over FILE, and prints when
 *   reloads keep-saving FILE TEXT TEXT   saves each in turn, 100 times a second, until killed
 *   reloads probe COUNT                  prints when it starts, and when chdir's verdict changes */
#include <bsd/stdlib.h>
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/strings.h"

#define SAVE_INTERVAL (10 * MILLISECOND)
#define PROBE_INTERVAL (100 * MICROSECOND)
#define PROBE_PATIENCE (10 * SECOND)

static void print_time(int64_t time)
{
    dprintf(STDOUT_FILENO, "%" PRId64 "\n", time);
}

static void sleep_until(int64_t time)
{
    struct timespec until = clock_to_timespec(time);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* Returns the time just before the rename. */
static int64_t save(const char *path, const char *text)
{
    auto_free char *draft = text_format("%s.new", path);
    FILE *stream = fopen(draft, "we");
    if (!stream || fputs(text, stream) < 0 || fclose(stream) != 0)
        err(1, "cannot write %s", draft);
    int64_t time = clock_now();
    if (rename(draft, path) < 0)
        err(1, "cannot replace %s", path);
    return time;
}

static void keep_saving(const char *path, char *const texts[2])
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int64_t start = clock_now();
    for (int64_t count = 0;; count++) {
        sleep_until(start + count * SAVE_INTERVAL);
        save(path, texts[count % 2]);
    }
}

static void probe(int changes)
{
    int verdict = chdir(".");
    print_time(clock_now());
    for (int i = 0; i < changes; i++) {
        int64_t deadline = clock_now() + PROBE_PATIENCE;
        for (int old = verdict; (verdict = chdir(".")) == old;) {
            if (clock_now() > deadline)
                errx(1, "the verdict did not change");
            sleep_until(clock_now() + PROBE_INTERVAL);
        }
        print_time(clock_now());
    }
}

int main(int argc, char **argv)
{
    if (argc == 4 && text_equal(argv[1], "save"))
        print_time(save(argv[2], argv[3]));
    else if (argc == 5 && text_equal(argv[1], "keep-saving"))
        keep_saving(argv[2], argv + 3);
    else if (argc == 3 && text_equal(argv[1], "probe"))
        probe((int)strtonum(argv[2], 1, INT_MAX, NULL));
    else
        errx(2, "usage: reloads save FILE TEXT | keep-saving FILE TEXT TEXT | probe COUNT");
    return 0;
}
