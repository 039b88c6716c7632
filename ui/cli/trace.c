/* `trace`, `attach` and `replay`. */
#include <pthread.h>
#include <signal.h>

#include "base/clock.h"
#include "base/memory.h"
#include "shm/playback.h"
#include "ui/cli/command.h"
#include "ui/cli/dashboard.h"
#include "ui/cli/helper.h"
#include "ui/cli/run.h"
#include "ui/trace/printer.h"

#define LONGEST_LAG (20 * MILLISECOND)

enum {
    VIEW_SIZE = 2 << 20
};

struct viewer {
    struct printer printer;
    struct ring ring;
    pthread_t thread;
    bool is_running;
};

static void *print_view(void *argument)
{
    struct viewer *viewer = argument;
    struct printer *printer = &viewer->printer;
    bool has_concluded = false, has_given_up = false;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    do {
        size_t length;
        struct record record;
        for (const void *packed; (packed = ring_next(&viewer->ring, &length));) {
            if (record_unpack(packed, length, &record) >= 0)
                printer_take(printer, &record);
            if (record.type == RECORD_END && (has_concluded = true))
                printer_conclude(printer);
        }
        printer_flush(printer);
        /* Nobody is reading, so there is no point in going on. */
        if (printer->failure && !has_given_up && !has_concluded)
            has_given_up = kill(getpid(), SIGTERM) == 0;
    } while (ring_wait(&viewer->ring, LONGEST_LAG));
    if (!has_concluded)
        printer_conclude(printer);
    return NULL;
}

static void start_printing(void *argument)
{
    struct viewer *viewer = argument;
    must(pthread_create(&viewer->thread, NULL, print_view, viewer) ? NULL : viewer);
    viewer->is_running = true;
}

static int trace(struct invocation *invocation, const char *purpose, bool is_bare)
{
    static struct viewer viewer;
    struct error error;
    if (printer_open(&viewer.printer, &invocation->options, STDERR_FILENO, &error) < 0 ||
        ring_create(&viewer.ring, VIEW_SIZE, &error) < 0)
        return error_report(&error);
    int status = run_supervised(
        invocation, (struct supervision){purpose, is_bare, &viewer.ring, start_printing, &viewer});
    ring_close(&viewer.ring);
    if (viewer.is_running)
        pthread_join(viewer.thread, NULL);
    ring_destroy(&viewer.ring);
    return printer_close(&viewer.printer, &error) < 0 ? error_report(&error) : status;
}

int command_trace(struct invocation *invocation)
{
    struct error error;
    const struct options *options = &invocation->options;
    if (options->no_sandbox &&
        options_check(options, SCOPE_BARE, "trace --no-sandbox, which confines nothing", &error) <
            0)
        return error_report(&error);
    return trace(invocation, "--trace", options->no_sandbox);
}

int command_attach(struct invocation *invocation)
{
    auto_free char *purpose = text_format("--attach=%s", invocation->operands.items[0]);
    return trace(invocation, purpose, true);
}

static int print_recording(const struct options *options, const char *path)
{
    static struct printer printer;
    struct error error;
    struct playback *playback;
    if (playback_open(path, &playback, &error) < 0 ||
        printer_open(&printer, options, STDOUT_FILENO, &error) < 0)
        return error_report(&error);
    for (struct record record; !printer.failure && playback_next(playback, &record);)
        printer_take(&printer, &record);
    printer_conclude(&printer);
    return printer_close(&printer, &error) < 0 || playback_close(playback, &error) < 0
               ? error_report(&error)
               : 0;
}

int command_replay(struct invocation *invocation)
{
    struct error error;
    const struct options *options = &invocation->options;
    const char *path = invocation->operands.items[0];
    if (options_check(options, options->trace ? SCOPE_REPLAY_TRACE : SCOPE_REPLAY,
                      options->trace ? "replay --trace" : "replay without --trace", &error) < 0)
        return error_report(&error);
    if (!options->trace && !options->quiet && !text_equal(path, "-") &&
        dashboard_is_possible(options)) {
        struct playback *trial;
        if (playback_open(path, &trial, &error) < 0)
            return error_report(&error);
        playback_close(trial, &error);
        invocation->options.replaying = text_copy(path);
        strings_free(&invocation->operands); /* it is no command */
        return dashboard_open(invocation);
    }
    return options->trace ? print_recording(options, path)
                          : helper_replay(options, path, STDOUT_FILENO);
}
