/* typist TASK CMD...: runs CMD on a terminal until that shows a pilcrow, does the task, and then
 * presses Ctrl+Q. Times are in milliseconds.
 *
 *   time    prints how long that took
 *   keys    types at the dashboard's prompt, and prints how long each key took to be shown
 *   hold    prints CMD's process id, and waits for the end of its own input
 */
#include <err.h>
#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"

/* The dashboard draws neither by itself. */
#define CUE "¶"
#define KEY "§"

enum {
    KEY_COUNT = 100,
    PAUSE_MS = 37, /* out of step with the screen's refresh */
    PATIENCE_MS = 600000
};

static int terminal;
static pid_t child;
static int64_t started;

static void print_time_since(int64_t start)
{
    printf("%.3f\n", (double)(clock_now() - start) / MILLISECOND);
}

static void type(const char *keys)
{
    if (file_write_all(terminal, keys, strlen(keys)) < 0)
        errx(1, "cannot type");
}

/* Reads the terminal until it shows `text`, which is then true, or until it closes, `other` is
 * readable, or the time is up. */
static bool watch(const char *text, int other, int limit_ms)
{
    int64_t deadline = clock_now() + limit_ms * MILLISECOND;
    char shown[1 << 16] = {0};
    for (int64_t left; (left = deadline - clock_now()) > 0;) {
        struct pollfd fds[] = {{terminal, POLLIN}, {other, POLLIN}};
        if (poll(fds, COUNT_OF(fds), (int)(left / MILLISECOND)) <= 0 || fds[1].revents)
            break;
        ssize_t size = read(terminal, shown + 1, sizeof shown - 1);
        if (size <= 0)
            break;
        if (text && bytes_contain((struct bytes){shown, size + 1}, text))
            return true;
        shown[0] = shown[size]; /* a read may end within the text */
    }
    return false;
}

static void await(const char *text)
{
    if (!watch(text, -1, PATIENCE_MS))
        errx(1, "the terminal never showed %s", text);
}

static void time_run(void)
{
    print_time_since(started);
}

static void time_keys(void)
{
    type("\x1d"); /* Ctrl+] */
    for (int i = 0; i < KEY_COUNT; i++) {
        watch(NULL, -1, PAUSE_MS);
        int64_t pressed = clock_now();
        type(KEY);
        await(KEY);
        print_time_since(pressed);
        type("\x15"); /* Ctrl+U */
    }
}

static void hold(void)
{
    printf("%d\n", child);
    fflush(stdout);
    watch(NULL, STDIN_FILENO, PATIENCE_MS);
}

static const struct task {
    const char *name;
    void (*run)(void);
} tasks[] = {{"time", time_run}, {"keys", time_keys}, {"hold", hold}};

static int attend(const struct task *task, char **command)
{
    started = clock_now();
    child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 36, .ws_col = 120});
    if (child == 0)
        execvp(command[0], command);
    if (child <= 0)
        err(1, "cannot run %s", command[0]);
    await(CUE);
    task->run();
    file_write_all(terminal, "\x11", 1); /* a headless run may have ended by now */
    watch(NULL, -1, PATIENCE_MS);
    return waitpid(child, NULL, 0) < 0;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 2 && i < COUNT_OF(tasks); i++)
        if (text_equal(tasks[i].name, argv[1]))
            return attend(&tasks[i], argv + 2);
    errx(2, "usage: typist time|keys|hold CMD...");
}
