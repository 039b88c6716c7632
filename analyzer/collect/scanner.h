/* The worker threads that scan files and payloads. They start with the first job. What they find
 * comes back as records. */
#pragma once

#include <bsd/sys/queue.h>
#include <pthread.h>

#include "analyzer/collect/marks.h"
#include "analyzer/collect/signatures.h"

enum {
    SCANNER_WORKERS = 2
};

/* Text is a kind of document. */
enum contents {
    CONTENTS_OTHER,
    CONTENTS_DOCUMENT,
    CONTENTS_TEXT,
    CONTENTS_LONG_TEXT,
};

struct scan_job {
    STAILQ_ENTRY(scan_job) link;
    int64_t time;
    enum origin origin;
    int64_t pid, flow;
    char *subject;
    struct window window;
    enum contents former; /* of the file whose place it takes */
    bool wants_marks_only;
};

struct scanner {
    bool uses_yara, uses_entropy;
    struct strings rule_paths;
    struct marks marks;

    pthread_mutex_t lock, compiling;
    pthread_cond_t has_job, has_room;
    STAILQ_HEAD(, scan_job) jobs;
    size_t job_count, job_bytes;
    struct buffer results; /* packed records, end to end */
    bool is_closing;
    pthread_t workers[SCANNER_WORKERS];
    size_t worker_count;
    struct YR_RULES *rules;
    struct error failure; /* why there are none */
};

/* Fill in the first three members. */
void scanner_open(struct scanner *scanner);

/* Takes over what the job holds. It waits while the workers are far behind, so nothing is dropped.
 */
void scanner_submit(struct scanner *scanner, struct scan_job job);

/* Records that something is not scanned, and why. */
void scanner_skip(struct scanner *scanner, const struct scan_job *job, const char *reason);

/* Gives what has been found since the last call. */
struct buffer scanner_take_results(struct scanner *scanner);

/* Returns when every job is done. More may be submitted afterwards. */
void scanner_finish(struct scanner *scanner);

void scanner_free(struct scanner *scanner);
