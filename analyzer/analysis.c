#include "analyzer/analysis.h"

#include <sys/param.h>

#include "analyzer/collect/files.h"
#include "base/clock.h"
#include "base/memory.h"
#include "policy/keys.h"
#include "shm/control.h"

int analysis_open(struct analysis *analysis, const char *run, struct error *error)
{
    const struct policy *policy = analysis->policy;
    struct judge *judge = &analysis->model.judge;
    analysis->scanner = (struct scanner){policy->uses_yara, policy->uses_entropy};
    for (size_t i = 0; i < policy->yara_rules.count; i++)
        strings_add(&analysis->scanner.rule_paths, policy->yara_rules.items[i]);
    scanner_open(&analysis->scanner);
    analysis->outflow.scanner = &analysis->scanner;
    analysis->audit = (struct audit){policy->audit_log ? text_copy(policy->audit_log) : NULL, run,
                                     &analysis->model};
    analysis->model.needs.is_wanted = analysis->options->output;
    judge->listen = audit_listen;
    judge->listener = &analysis->audit;
    judge_follow_policy(judge, policy);
    if (audit_open(&analysis->audit, error) < 0)
        return -1;
    return analysis->options->record
               ? recording_create(analysis->options->record, &analysis->recording, error)
               : 0;
}

static void add_collected(struct analysis *analysis, const struct record *record)
{
    if (analysis->recording)
        recording_add_record(analysis->recording, record);
    model_apply(&analysis->model, record);
}

/* The file may have gone bad again since the tracer read it. Then the old rules stay. */
static void follow_reload(struct analysis *analysis, const struct record_reload *reload)
{
    auto_policy struct policy *fresh = NULL;
    auto_strings struct strings changed = {0}, later = {0};
    if (!reload->accepted || !bytes_contain(reload->changed, "security.") ||
        policy_load(analysis->options, &fresh, &(struct error){0}) < 0 || fresh->has_empty_file)
        return;
    keys_carry_over(analysis->policy, fresh, &changed, &later);
    judge_follow_policy(&analysis->model.judge, fresh);
    policy_free(&analysis->policy);
    analysis->policy = take_pointer(&fresh);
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
    if (analysis->recording)
        recording_add(analysis->recording, packed, length);
    resources_follow(&analysis->resources, &record);
    model_apply(&analysis->model, &record);
    if (record.type == RECORD_START)
        audit_start(&analysis->audit);
    if (record.type == RECORD_RELOAD)
        follow_reload(analysis, &record.reload);
}

static void add_sightings(struct analysis *analysis)
{
    auto_buffer struct buffer results = scanner_take_results(&analysis->scanner);
    struct record record;
    for (struct bytes rest = buffer_bytes(&results); rest.size; add_collected(analysis, &record))
        bytes_take(&rest, record_unpack(rest.data, rest.size, &record));
}

static void look_around(struct analysis *analysis)
{
    struct record sample;
    int score = analysis->model.judge.score;
    if (resources_sample(&analysis->resources, &sample))
        add_collected(analysis, &sample);
    files_scan_executed(&analysis->scanner, analysis->tracer, analysis->model.duration);
    outflow_catch_up(&analysis->outflow);
    add_sightings(analysis);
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
    network_finish(&analysis->model);
}

void analysis_scan_changes(struct analysis *analysis, const struct workspace *workspace,
                           const struct changes *changes)
{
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
        add_collected(analysis, &record);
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
