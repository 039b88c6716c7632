#include "analyzer/analysis.h"

#include <sys/param.h>

#include "analyzer/collect/files.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/memory.h"
#include "policy/keys.h"
#include "shm/control.h"

void analysis_add(struct analysis *analysis, struct record *record)
{
    record->time = recording_round_time(record->time);
    if (analysis->recording)
        recording_add(analysis->recording, record);
    model_apply(&analysis->model, record);
    viewers_take(&analysis->viewers, record);
}

static void record_policy(struct analysis *analysis)
{
    auto_json json_t *keys = analysis->recording ? keys_for_report(analysis->policy) : NULL;
    auto_free char *text = keys ? json_dumps(keys, JSON_COMPACT) : NULL;
    analysis_add(analysis, &(struct record){RECORD_POLICY, analysis->model.duration,
                                            .policy = {bytes_of(text)}});
}

int analysis_open(struct analysis *analysis, const char *run, struct error *error)
{
    const struct policy *policy = analysis->policy;
    struct judge *judge = &analysis->model.judge;
    /* Without the sandbox, no file reaches us. */
    analysis->policy->uses_yara &= analysis->options->workspace_fd != NULL;
    analysis->scanner = (struct scanner){policy->uses_yara, policy->uses_entropy};
    for (size_t i = 0; i < policy->yara_rules.count; i++)
        strings_add(&analysis->scanner.rule_paths, policy->yara_rules.items[i]);
    scanner_open(&analysis->scanner);
    analysis->outflow.scanner = &analysis->scanner;
    analysis->audit = (struct audit){policy->audit_log ? text_copy(policy->audit_log) : NULL, run,
                                     &analysis->model};
    analysis->model.needs.is_wanted = analysis->options->learning;
    judge->listen = audit_listen;
    judge->listener = &analysis->audit;
    judge_follow_policy(judge, policy);
    const struct options *options = analysis->options;
    if (audit_open(&analysis->audit, error) < 0 ||
        (options->view_fd &&
         ring_attach(&analysis->printer, option_descriptor(options->view_fd), error) < 0) ||
        (options->record && recording_create(options->record, &analysis->recording, error) < 0))
        return -1;
    record_policy(analysis);
    return 0;
}

/* The file may have gone bad again since the tracer read it. Then the old rules stay. */
static void follow_reload(struct analysis *analysis, const struct record_reload *reload)
{
    auto_policy struct policy *fresh = NULL;
    auto_strings struct strings changed = {0}, later = {0};
    if (!reload->accepted || !reload->changed.size ||
        policy_load(analysis->options, &fresh, &(struct error){0}) < 0 || fresh->has_empty_file)
        return;
    keys_carry_over(analysis->policy, fresh, &changed, &later);
    judge_follow_policy(&analysis->model.judge, fresh);
    policy_free(&analysis->policy);
    analysis->policy = take_pointer(&fresh);
    analysis->viewers.rows.described = NULL;
    record_policy(analysis);
}

static void add_traced(struct analysis *analysis, const void *packed, size_t length)
{
    struct record record;
    if (record_unpack(packed, length, &record) < 0) {
        analysis->model.damaged = true;
        return;
    }
    outflow_follow(&analysis->outflow, &record);
    if (record.type == RECORD_PAYLOAD && record.payload.target.size)
        return;
    void *copy = analysis->printer.header ? ring_reserve(&analysis->printer, length) : NULL;
    if (copy)
        ring_publish(memcpy(copy, packed, length), length);
    analysis->model.damaged |= analysis->printer.header && !copy;
    resources_follow(&analysis->resources, &record);
    analysis_add(analysis, &record);
    if (record.type == RECORD_START)
        audit_start(&analysis->audit);
    if (record.type == RECORD_RELOAD)
        follow_reload(analysis, &record.reload);
}

static void add_sightings(struct analysis *analysis)
{
    auto_buffer struct buffer results = scanner_take_results(&analysis->scanner);
    struct record record;
    for (struct bytes rest = buffer_bytes(&results); rest.size; analysis_add(analysis, &record))
        bytes_take(&rest, record_unpack(rest.data, rest.size, &record));
}

static void look_around(struct analysis *analysis)
{
    struct record sample;
    int score = analysis->model.judge.score;
    if (resources_sample(&analysis->resources, &sample))
        analysis_add(analysis, &sample);
    files_scan_executed(&analysis->scanner, analysis->tracer, analysis->model.duration);
    outflow_catch_up(&analysis->outflow);
    add_sightings(analysis);
    viewers_serve(&analysis->viewers);
    if (analysis->recording)
        recording_flush(analysis->recording);
    if (analysis->policy->kill_at_score && score >= analysis->policy->kill_at_score &&
        !analysis->has_asked_to_end)
        analysis->has_asked_to_end =
            channel_send(analysis->tracer, CONTROL_END_FOR_SCORE, score, -1) == 0;
}

void analysis_drain(struct analysis *analysis, struct rings *rings)
{
    enum {
        RECORDS_BETWEEN_LOOKS = 4096
    };
    do {
        size_t length;
        const void *packed;
        for (int i = 0; i < RECORDS_BETWEEN_LOOKS && (packed = rings_next(rings, &length)); i++)
            add_traced(analysis, packed, length);
        look_around(analysis);
    } while (rings_wait(rings, analysis->policy->kill_at_score
                                   ? MILLISECOND / 2
                                   : resources_wait_time(&analysis->resources)));
    look_around(analysis);
    outflow_finish(&analysis->outflow);
    if (analysis->printer.header)
        ring_wait_until_read(&analysis->printer);
}

void analysis_scan_changes(struct analysis *analysis, const struct workspace *workspace,
                           const struct changes *changes)
{
    if (workspace)
        files_scan_changes(&analysis->scanner, workspace, changes, analysis->model.duration);
    MAP_FOREACH(entry, &analysis->model.shared)
        files_scan_shared(&analysis->scanner, entry->key, analysis->model.duration);
    scanner_finish(&analysis->scanner);
    add_sightings(analysis);
}

void analysis_add_changes(struct analysis *analysis, struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct record record = change_to_record(&changes->items[i]);
        analysis_add(analysis, &record);
        free(take_pointer(&changes->items[i].path));
    }
    changes_free(changes);
}

void analysis_free(struct analysis *analysis)
{
    resources_free(&analysis->resources);
    scanner_free(&analysis->scanner);
    model_free(&analysis->model);
    policy_free(&analysis->policy);
}
