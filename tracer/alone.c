#include "tracer/alone.h"

#include <sys/wait.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/words.h"
#include "shm/recording.h"
#include "tracer/run.h"
#include "workspace/session.h"

struct alone {
    struct rings rings;
    struct workspace workspace;
    struct recording *recording;
    pthread_t drain;
    bool draining;
    char last_broken[256]; /* the rule, and by what */
};

static void note_rule(struct alone *alone, struct record record)
{
    if (record.type == RECORD_FLOW && record.flow.action == FLOW_BLOCKED)
        snprintf(alone->last_broken, sizeof alone->last_broken, "%.*s (network.allow)",
                 (int)record.flow.wanted.size, record.flow.wanted.data);
    bool is_limit = record.type == RECORD_LIMIT;
    if (!is_limit && (record.type != RECORD_SYSCALL || !record.syscall.rule.size))
        return;
    auto_free char *rule = bytes_copy(is_limit ? record.limit.rule : record.syscall.rule);
    auto_free char *what = is_limit ? bytes_copy(record.limit.amount)
                                    : text_copy(syscall_name(record.syscall.number).text);
    snprintf(alone->last_broken, sizeof alone->last_broken, "%s (%s)", what, rule);
}

static void *drain_ring(void *argument)
{
    struct alone *alone = argument;
    do {
        size_t length;
        struct record record;
        for (const void *packed; (packed = rings_next(&alone->rings, &length));) {
            if (record_unpack(packed, length, &record) < 0)
                continue;
            if (alone->recording)
                recording_add(alone->recording, &record);
            note_rule(alone, record);
        }
        if (alone->recording)
            recording_flush(alone->recording);
    } while (rings_wait(&alone->rings, SECOND));
    return NULL;
}

static int start_draining(void *context, struct error *error)
{
    struct alone *alone = context;
    int failure = pthread_create(&alone->drain, NULL, drain_ring, alone);
    alone->draining = !failure;
    return failure ? error_code(error, -failure, "cannot start a thread") : 0;
}

static void summarize(const struct run *run, const struct alone *alone,
                      const struct changes *changes, bool kept)
{
    auto_free char *tally = changes_tally(changes);
    if (run->end_reason == END_TIMEOUT)
        say("the time limit ended the run");
    else if (run->end_reason == END_POLICY)
        say("the policy ended the run: %s", alone->last_broken);
    else if (run->stragglers)
        say("ended %s still running", words_count(run->stragglers, "process", "processes").text);
    if (run->blueprint.network.lack.message[0])
        say("the network is loopback_only, as %s", run->blueprint.network.lack.message);
    if (kept)
        say("%s; see `shadow-os diff -w %s`", tally, alone->workspace.name);
}

static int settle(struct alone *alone, const struct options *options, const struct run *run,
                  struct error *error)
{
    auto_changes struct changes changes = {0};
    bool keep;
    int result = session_collect(&alone->workspace, &changes, error);
    if (session_end(&alone->workspace, result, options->remove ? RETAIN_NEVER : RETAIN_IF_USEFUL,
                    &changes, &keep, error) < 0)
        return -1;
    for (size_t i = 0; alone->recording && i < changes.count; i++) {
        struct record record = change_to_record(&changes.items[i]);
        recording_add(alone->recording, &record);
    }

    if (!options->quiet)
        summarize(run, alone, &changes, keep);
    return 0;
}

static int prepare(struct alone *alone, const struct options *options, const struct policy *policy,
                   char *const *command, struct error *error)
{
    auto_store struct store store = {0};
    if (store_locate(&store, policy->state_directory, error) < 0 ||
        (options->record && recording_create(options->record, &alone->recording, error) < 0) ||
        rings_create(&alone->rings, policy->ring_size_mb << 20, error) < 0)
        return -1;
    return session_begin(&alone->workspace, &store, options->workspace, command, error);
}

int alone_run(const struct options *options, struct policy *policy, char *const *command)
{
    struct error error;
    struct alone alone = {.rings = RINGS_CLOSED, .workspace = WORKSPACE_CLOSED};
    struct run run = {
        {command, &alone.workspace}, options, &alone.rings, 0, start_draining, &alone};
    int status;
    if (prepare(&alone, options, policy, command, &error) < 0) {
        status = error_report(&error);
        session_abandon(&alone.workspace);
    } else {
        status = run_command(&run, policy);
        if (alone.draining)
            pthread_join(alone.drain, NULL);
        if (settle(&alone, options, &run, &error) < 0)
            status = error_report(&error);
    }
    if (alone.recording && recording_finish(alone.recording, &error) < 0)
        status = error_report(&error);
    rings_destroy(&alone.rings);
    workspace_close(&alone.workspace);
    return status;
}
