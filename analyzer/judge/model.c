#include "analyzer/judge/model.h"

#include <inttypes.h>
#include <sys/param.h>
#include <sys/syscall.h>

#include "analyzer/judge/calls.h"
#include "analyzer/judge/facts.h"
#include "base/memory.h"
#include "base/path.h"

/* Calls come in runs on one directory, so most need no search. */
const struct map_entry *model_find_secret(struct model *model, const char *path)
{
    if (path[0] != '/' || (model->plain_directory && path_is_within(path, model->plain_directory)))
        return NULL;
    const struct map_entry *secret = map_find_ancestor(&model->secrets, path);
    auto_free char *parent = path_parent(path);
    if (!secret && !map_find_descendant(&model->secrets, parent)) {
        free(model->plain_directory);
        model->plain_directory = take_pointer(&parent);
    }
    return secret;
}

void model_add_path(struct model *model, struct map *paths, const char *path)
{
    if (paths->count < MODEL_PATH_LIMIT)
        map_add(paths, path);
    else
        model->overflowed |= !map_find(paths, path);
}

void model_add_obstacle(struct model *model, enum obstacle obstacle, const char *path)
{
    if (!model->obstacles[obstacle])
        model->obstacles[obstacle] = text_copy(path);
}

/* Each rule has its own share of the limit, so that a flood of one kind cannot hide another. */
static bool has_room(struct model *model, struct attempts *attempts, const char *rule)
{
    struct map_entry *tally = map_add(&attempts->per_rule, rule);
    size_t *count = tally->value = tally->value ? tally->value : allocate(sizeof *count);
    model->overflowed |= *count == MODEL_ATTEMPT_LIMIT;
    return *count < MODEL_ATTEMPT_LIMIT && ++*count;
}

struct attempt *model_add_denial(struct model *model, const struct record *record,
                                 const char *target, const char *rule)
{
    const struct record_syscall *call = &record->syscall;
    struct attempts *attempts = &model->denials;
    auto_free char *key =
        text_format("%" PRId64 " %" PRId64 " %s %s", call->pid, call->number, rule, target);
    struct map_entry *known = map_find(&attempts->by_key, key);
    if (known)
        ((struct attempt *)known->value)->count++;
    if (known || !has_room(model, attempts, rule))
        return NULL;

    struct attempt *attempt = allocate(sizeof *attempt);
    *attempt = (struct attempt){
        .image = processes_get(&model->processes, call->pid)->image,
        .pid = (int)call->pid,
        .count = 1,
        .time = record->time,
        .syscall = syscall_name(call->flags & SYSCALL_FOREIGN ? -1 : call->number),
        .target = text_copy(target),
        .rule = text_copy(rule),
        .refused = rule[0] && (call->result < 0 || (call->flags & SYSCALL_REFUSED)),
    };
    if (call->flags & SYSCALL_FOREIGN)
        snprintf(attempt->syscall.text, sizeof attempt->syscall.text, "foreign_%d",
                 (int)call->number);
    map_add(&attempts->by_key, key)->value = *array_push(attempts) = attempt;
    facts_of_denial(model, attempt);
    return attempt;
}

static void apply_start(struct model *model, const struct record_start *start)
{
    if (model->started)
        return;
    model->started = true;
    model->start = *start;
    bytes_split(start->command, &model->command);
    model->directory = bytes_copy(start->directory);
    model->judge.home = model->home = bytes_copy_or_null(start->home);
}

static void apply_place(struct model *model, const struct record_place *record)
{
    auto_free char *name = bytes_copy(record->name);
    if (record->kind == PLACE_HIDDEN_VARIABLE) {
        strings_add(&model->hidden_variables, name);
        return;
    }
    if (record->kind == PLACE_NETWORK) {
        model->is_unconfined = text_equal(name, PLACE_HOST_NETWORK);
        if (!model->network.mode && record->purpose.size)
            model->network.lack = bytes_copy(record->purpose);
        if (!model->network.mode)
            model->network.mode = take_pointer(&name);
        return;
    }
    free(take_pointer(&model->plain_directory));
    model->has_shares |= record->kind == PLACE_SHARED;
    bool is_secret = record->kind == PLACE_SECRET || record->kind == PLACE_HIDDEN_SECRET;
    struct map_entry *entry = map_add(is_secret                     ? &model->secrets
                                      : record->kind == PLACE_DECOY ? &model->decoys
                                                                    : &model->mounts,
                                      name);
    if (entry->value)
        return;
    struct place *place = entry->value = allocate(sizeof *place);
    *place = (struct place){record->kind, bytes_copy(record->purpose), bytes_copy(record->owners),
                            bytes_copy(record->services)};
}

static void apply_end(struct model *model, const struct record *record)
{
    model->ended = true;
    model->end = record->end;
    /* A short run falls between two samples, but its largest process and its average are known. */
    double average = 100.0 * (double)record->end.cpu_time / (double)MAX(record->time, 1);
    average = MIN(average, 100.0 * (double)MIN(model->start.cores, INT32_MAX));
    average = MAX(average, 0);
    model->peak_cpu_percent = MAX(model->peak_cpu_percent, (int64_t)average);
    model->peak_memory_bytes = MAX(model->peak_memory_bytes, record->end.largest_process_bytes);
}

static void apply_change(struct model *model, const struct record_change *record)
{
    changes_add_record(&model->changes, record);
    if (record->flags & CHANGE_SPLIT)
        model_add_obstacle(model, OBSTACLE_SPLIT_LINK,
                           model->changes.items[model->changes.count - 1].path);
}

static void apply_exec(struct model *model, const struct record *record)
{
    struct image *image = processes_exec(&model->processes, &record->exec);
    facts_of_exec(model, record, image);
    taint_follow_exec(model, record, image);
    losses_follow_exec(image);
    model_add_path(model, &model->read, image->exe);
    if (model->needs.is_wanted)
        map_add(&model->needs.read, image->exe);
}

static void apply_reload(struct model *model, const struct record *record)
{
    const struct record_reload *reload = &record->reload;
    model->overflowed |= model->reloads.count == MODEL_ATTEMPT_LIMIT;
    if (model->reloads.count < MODEL_ATTEMPT_LIMIT)
        *array_push(&model->reloads) =
            (struct reload){record->time, reload->accepted, bytes_copy(reload->changed),
                            bytes_copy(reload->needs_new_run), bytes_copy(reload->message)};
}

static void follow_shell(struct model *model, const struct record_syscall *call)
{
    const struct image *image = processes_get(&model->processes, call->pid)->image;
    if (call->result != 0 || !image || image->previous || image->pid != call->pid ||
        !image->is_shell)
        return;
    auto_free char *base = bytes_copy(call->paths[0].base),
                   *given = bytes_copy(call->paths[0].given);
    free(model->shell_directory);
    path_normalize(model->shell_directory = text_format("/%s/%s", base, given));
}

static void apply_limit(struct model *model, const struct record *record)
{
    if (model->passed_limit)
        return;
    model->passed_limit = bytes_copy(record->limit.rule);
    model->passed_by = bytes_copy(record->limit.amount);
    facts_of_denial(model, &(struct attempt){.time = record->time,
                                             .target = model->passed_by,
                                             .rule = model->passed_limit});
}

void model_apply(struct model *model, const struct record *record)
{
    model->duration = MAX(model->duration, record->time);
    switch (record->type) {
    case RECORD_START:
        apply_start(model, &record->start);
        break;
    case RECORD_PLACE:
        apply_place(model, &record->place);
        break;
    case RECORD_SPAWN:
        processes_spawn(&model->processes, &record->spawn, record->time);
        break;
    case RECORD_EXEC:
        apply_exec(model, record);
        break;
    case RECORD_SYSCALL:
        calls_apply(model, record);
        if (record->syscall.number == SYS_chdir)
            follow_shell(model, &record->syscall);
        break;
    case RECORD_EXIT:
        processes_exit(&model->processes, &record->exit, record->time);
        failures_end(&processes_get(&model->processes, record->exit.pid)->failures,
                     record->exit.status && !record->exit.ended_by_us ? &model->failures : NULL);
        break;
    case RECORD_END:
        apply_end(model, record);
        break;
    case RECORD_SAMPLE:
        model->peak_memory_bytes = MAX(model->peak_memory_bytes, record->sample.memory_bytes);
        model->peak_cpu_percent = MAX(model->peak_cpu_percent, record->sample.cpu_percent);
        break;
    case RECORD_CHANGE:
        apply_change(model, &record->change);
        break;
    case RECORD_RELOAD:
        apply_reload(model, record);
        break;
    case RECORD_LIMIT:
        apply_limit(model, record);
        break;
    case RECORD_FLOW:
        network_apply_flow(model, &record->flow);
        break;
    case RECORD_PAYLOAD:
        network_apply_payload(model, &record->payload);
        break;
    case RECORD_SIGHTING:
        facts_of_sighting(model, record);
        break;
    case RECORD_KEPT:
        if (!model->workspace) {
            model->workspace = bytes_copy(record->kept.name);
            model->stored = bytes_copy(record->kept.stored);
        }
        break;
    case RECORD_ENTRY:
    case RECORD_SIGNAL:
    case RECORD_THREAD:
    case RECORD_POLICY:
    case RECORD_QUESTION:
    case RECORD_ROW:
    case RECORD_STATUS:
    case RECORD_TYPE_LIMIT:
        break;
    }
}

void model_finish(struct model *model)
{
    losses_note_survivors(&model->losses, &model->changes);
    for (size_t i = 0; i < model->changes.count; i++)
        facts_of_change(model, &model->changes.items[i]);
    network_finish(model);
}

bool model_is_complete(const struct model *model)
{
    return model->started && model->ended && model->end.reason != END_FAILED && !model->damaged;
}

static void free_places(struct map *places)
{
    MAP_FOREACH(entry, places) {
        free(((struct place *)entry->value)->purpose);
        free(((struct place *)entry->value)->owners);
        free(((struct place *)entry->value)->services);
    }
    map_free_with_values(places);
}

static void free_attempts(struct attempts *attempts)
{
    for (size_t i = 0; i < attempts->count; i++) {
        free(attempts->items[i]->target);
        free(attempts->items[i]->rule);
    }
    free(attempts->items);
    map_free_with_values(&attempts->by_key);
    map_free_with_values(&attempts->per_rule);
}

void model_free(struct model *model)
{
    strings_free(&model->command);
    free(model->directory);
    free(model->home);
    free(model->shell_directory);
    free(model->plain_directory);
    free_places(&model->secrets);
    free_places(&model->mounts);
    strings_free(&model->hidden_variables);
    processes_free(&model->processes);
    map_free(&model->read);
    map_free(&model->denied);
    map_free(&model->shared);
    changes_free(&model->changes);
    for (size_t i = 0; i < model->reloads.count; i++) {
        free(model->reloads.items[i].changed);
        free(model->reloads.items[i].needs_new_run);
        free(model->reloads.items[i].message);
    }
    free(model->reloads.items);
    free(model->passed_limit);
    free(model->workspace);
    free(model->stored);
    failures_free(&model->failures);
    free(model->passed_by);
    needs_free(&model->needs);
    free_attempts(&model->denials);
    free_places(&model->decoys);
    map_free(&model->decoys_read);
    taint_free(&model->taint);
    losses_free(&model->losses);
    judge_free(&model->judge);
    strings_free(&model->gaps);
    network_free(&model->network);
    for (int i = 0; i < OBSTACLE_LIMIT; i++)
        free(model->obstacles[i]);
}
