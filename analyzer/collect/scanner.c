#include "analyzer/collect/scanner.h"

#include <sys/param.h>
#include <sys/stat.h>

#include "analyzer/collect/entropy.h"
#include "base/memory.h"

enum {
    FILE_LIMIT = 1 << 30,
    STUB_SIZE = 24,
    JOB_LIMIT = 128,
    BYTES_LIMIT = 8 << 20,
};

struct scan {
    struct scanner *scanner;
    const struct scan_job *job;
};

static void report(void *context, struct record_sighting sighting)
{
    const struct scan *scan = context;
    struct scanner *scanner = scan->scanner;
    struct record record = {RECORD_SIGHTING, scan->job->time, .sighting = sighting};
    record.sighting.origin = scan->job->origin;
    record.sighting.pid = scan->job->pid;
    record.sighting.flow = scan->job->flow;
    record.sighting.subject = bytes_of(scan->job->subject);
    pthread_mutex_lock(&scanner->lock);
    record_append(&record, &scanner->results);
    pthread_mutex_unlock(&scanner->lock);
}

static void report_decoy(void *context, const char *name, const char *encoding)
{
    report(context,
           (struct record_sighting){SIGHTING_DECOY, .name = bytes_of(name), bytes_of(encoding)});
}

void scanner_skip(struct scanner *scanner, const struct scan_job *job, const char *reason)
{
    if (reason)
        report(&(struct scan){scanner, job},
               (struct record_sighting){SIGHTING_GAP, .remark = bytes_of(reason)});
}

static const char *match_signatures(struct scan *scan, struct window *window,
                                    struct YR_SCAN_CONTEXT **own)
{
    struct scanner *scanner = scan->scanner;
    if (!*own) {
        pthread_mutex_lock(&scanner->compiling);
        if (!scanner->rules && !scanner->failure.message[0])
            signatures_compile(&scanner->rule_paths, &scanner->rules, &scanner->failure);
        pthread_mutex_unlock(&scanner->compiling);
        if (!scanner->rules)
            return scanner->failure.message;
        *own = signatures_open_scanner(scanner->rules);
    }
    return signatures_scan(*own, window, scan->job->origin, report, scan);
}

static bool is_ruined(const struct scan_job *job, struct bytes start)
{
    return entropy_is_noise(start) || entropy_is_blank(start) ||
           (job->former >= CONTENTS_TEXT && entropy_is_garbled(start)) ||
           (job->former == CONTENTS_LONG_TEXT && start.size < STUB_SIZE);
}

static void do_job(struct scanner *scanner, struct scan_job *job, struct YR_SCAN_CONTEXT **own)
{
    struct scan scan = {scanner, job};
    struct window *window = &job->window;
    struct stat status;
    if (window->fd >= 0 && fstat(window->fd, &status) == 0) {
        window->size = MIN(status.st_size, FILE_LIMIT);
        scanner_skip(scanner, job, status.st_size > FILE_LIMIT ? "it is over 1 GB" : NULL);
    }
    if (scanner->uses_yara && !job->wants_marks_only && window->size)
        scanner_skip(scanner, job, match_signatures(&scan, window, own));
    if (scanner->uses_entropy && window->fd >= 0 && entropy_is_packed(window))
        report(&scan, (struct record_sighting){SIGHTING_PACKED});
    if (job->former != CONTENTS_OTHER && is_ruined(job, window_at(window, 0)))
        report(&scan, (struct record_sighting){SIGHTING_NOISE});
    bool wants_marks = job->origin != ORIGIN_EXECUTED && scanner->marks.count;
    for (uint64_t base = 0; wants_marks && base < window->size; base += window_step(window))
        if (!entropy_is_blank(window_at(window, base)) &&
            !marks_search(&scanner->marks, window_at(window, base), report_decoy, &scan))
            scanner_skip(scanner, job, "it unpacks to too much");
    scanner_skip(scanner, job, window->failure ? strerror(window->failure) : NULL);
}

static struct scan_job *take_job(struct scanner *scanner)
{
    pthread_mutex_lock(&scanner->lock);
    while (!scanner->job_count && !scanner->is_closing)
        pthread_cond_wait(&scanner->has_job, &scanner->lock);
    struct scan_job *job = STAILQ_FIRST(&scanner->jobs);
    if (job) {
        STAILQ_REMOVE_HEAD(&scanner->jobs, link);
        scanner->job_bytes -= job->window.held.size;
        if (--scanner->job_count <= JOB_LIMIT / 2)
            pthread_cond_signal(&scanner->has_room);
    }
    pthread_mutex_unlock(&scanner->lock);
    return job;
}

static void *worker_main(void *scanner)
{
    struct YR_SCAN_CONTEXT *own = NULL;
    for (struct scan_job *job; (job = take_job(scanner)); free(job)) {
        do_job(scanner, job, &own);
        close_fd(&job->window.fd);
        buffer_free(&job->window.held);
        free(job->subject);
    }
    signatures_close_scanner(own);
    return NULL;
}

void scanner_open(struct scanner *scanner)
{
    pthread_mutex_init(&scanner->lock, NULL);
    pthread_mutex_init(&scanner->compiling, NULL);
    pthread_cond_init(&scanner->has_job, NULL);
    pthread_cond_init(&scanner->has_room, NULL);
    STAILQ_INIT(&scanner->jobs);
}

void scanner_submit(struct scanner *scanner, struct scan_job job)
{
    if (job.origin != ORIGIN_EXECUTED)
        marks_seal(&scanner->marks);
    if (scanner->worker_count < SCANNER_WORKERS)
        must(pthread_create(&scanner->workers[scanner->worker_count++], NULL, worker_main, scanner)
                 ? NULL
                 : scanner);
    struct scan_job *queued = allocate(sizeof *queued);
    *queued = job;
    pthread_mutex_lock(&scanner->lock);
    while (scanner->job_count == JOB_LIMIT || scanner->job_bytes > BYTES_LIMIT)
        pthread_cond_wait(&scanner->has_room, &scanner->lock);
    STAILQ_INSERT_TAIL(&scanner->jobs, queued, link);
    scanner->job_count++;
    scanner->job_bytes += job.window.held.size;
    pthread_cond_signal(&scanner->has_job);
    pthread_mutex_unlock(&scanner->lock);
}

struct buffer scanner_take_results(struct scanner *scanner)
{
    pthread_mutex_lock(&scanner->lock);
    struct buffer results = scanner->results;
    scanner->results = (struct buffer){0};
    pthread_mutex_unlock(&scanner->lock);
    return results;
}

void scanner_finish(struct scanner *scanner)
{
    pthread_mutex_lock(&scanner->lock);
    scanner->is_closing = true;
    pthread_cond_broadcast(&scanner->has_job);
    pthread_mutex_unlock(&scanner->lock);
    while (scanner->worker_count)
        pthread_join(scanner->workers[--scanner->worker_count], NULL);
    scanner->is_closing = false;
}

void scanner_free(struct scanner *scanner)
{
    signatures_free(scanner->rules);
    strings_free(&scanner->rule_paths);
    marks_free(&scanner->marks);
    buffer_free(&scanner->results);
}
