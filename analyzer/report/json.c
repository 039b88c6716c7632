#include "base/json.h"
#include "analyzer/report/phrases.h"
#include "base/clock.h"
#include "base/memory.h"

enum {
    REPORT_VERSION = 1
};

static json_t *pid_or_null(int pid)
{
    return pid ? json_integer(pid) : json_null();
}

static json_t *seconds(int64_t time)
{
    return json_real((double)time / SECOND);
}

static json_t *finding_object(const struct finding *finding)
{
    enum {
        CHAIN_LENGTH = 32,
        CHAIN_WIDTH = 1000
    };
    auto_strings struct strings chain = {0};
    auto_free char *summary = finding_summary(finding), *package = image_package(finding->image);
    image_list_chain(finding->image, CHAIN_LENGTH, CHAIN_WIDTH, &chain);
    return json_pack("{s:o, s:s, s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:I, s:o}", "rule",
                     json_from_bytes(finding->name), "severity", severity_names[finding->severity],
                     "points", finding->points, "summary", json_from_bytes(summary), "attack",
                     json_from_bytes(finding->attack), "pid", pid_or_null(finding->pid), "time_s",
                     seconds(finding->time), "chain", json_from_strings(&chain), "package",
                     json_from_bytes(package), "matches", (json_int_t)finding->matches, "evidence",
                     json_from_strings(&finding->evidence));
}

static json_t *findings(const struct judgement *judgement)
{
    json_t *list = json_array();
    for (size_t i = 0; judgement && i < judgement->count; i++)
        json_array_append_new(list, finding_object(judgement->items[i]));
    return list;
}

static json_t *steps(const struct judge *judge)
{
    json_t *list = json_array();
    for (size_t i = 0; i < judge->steps.count; i++) {
        const struct step *step = &judge->steps.items[i];
        auto_free char *text = phrase_step(step);
        if (!step->finding || step->finding->counts)
            json_array_append_new(
                list, json_pack("{s:o, s:o, s:o, s:o}", "time_s", seconds(step->time), "pid",
                                pid_or_null(step->pid), "text", json_from_bytes(text), "rule",
                                json_from_bytes(step->finding ? step->finding->name : NULL)));
    }
    return list;
}

static json_t *image_object(const struct image *image)
{
    json_t *object = json_pack("{s:o, s:o}", "exe", json_from_bytes(image ? image->exe : NULL),
                               "argv", image ? json_from_strings(&image->argv) : json_array());
    if (image && image->truncated)
        json_object_set_new(object, "argv_truncated", json_true());
    return object;
}

static json_t *process_object(const struct process *process)
{
    json_t *object = json_pack("{s:i, s:i}", "pid", process->pid, "parent",
                               process->parent ? process->parent->pid : 1);
    json_object_update_new(object, image_object(process->image));
    json_t *earlier = json_array();
    const struct image *image = process->image;
    while (image && image->pid == process->pid && (image = image->previous) &&
           image->pid == process->pid)
        json_array_insert_new(earlier, 0, image_object(image));
    json_object_update_new(
        object, json_pack("{s:o, s:o, s:o, s:o, s:b}", "earlier", earlier, "start_s",
                          seconds(process->began), "end_s",
                          process->exited ? seconds(process->ended) : json_null(), "exit_code",
                          process->exited ? json_integer(process_exit_code(process)) : json_null(),
                          "ended_by_shadow_os", process->ended_by_us));
    return object;
}

static json_t *processes(const struct model *model)
{
    json_t *list = json_array();
    for (size_t i = 0; i < model->processes.count; i++)
        json_array_append_new(list, process_object(model->processes.items[i]));
    return list;
}

static json_t *keys_of(const struct map *map)
{
    json_t *list = json_array();
    MAP_FOREACH(entry, map)
        json_array_append_new(list, json_from_bytes(entry->key));
    return list;
}

static json_t *renames(const struct changes *changes)
{
    json_t *list = json_array();
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        if ((change->flags & (CHANGE_RENAMED | CHANGE_CARRIED)) == CHANGE_RENAMED)
            json_array_append_new(list,
                                  json_pack("{s:o, s:o}", "from", json_from_bytes(change->from),
                                            "to", json_from_bytes(change->path)));
    }
    return list;
}

static json_t *files(const struct model *model)
{
    json_t *object = json_pack("{s:o}", "read", keys_of(&model->read));
    for (int kind = 0; kind < CHANGE_KIND_LIMIT; kind++)
        json_object_set_new(object, change_kind_names[kind], json_array());
    for (size_t i = 0; i < model->changes.count; i++) {
        const struct change *change = &model->changes.items[i];
        json_array_append_new(json_object_get(object, change_kind_names[change_kind(change)]),
                              json_from_bytes(change->path));
    }
    json_object_set_new(object, "renamed", renames(&model->changes));
    json_object_set_new(object, "shared", keys_of(&model->shared));
    json_object_set_new(object, "denied", keys_of(&model->denied));
    json_object_set_new(object, "decoys", keys_of(&model->decoys_read));
    return object;
}

static json_t *count_or_null(int64_t count)
{
    return count < 0 ? json_null() : json_integer(count);
}

static json_t *connection_object(const struct connection *connection)
{
    const struct buffer *sample = &connection->sample;
    return json_pack(
        "{s:o, s:o, s:i, s:s, s:s, s:o, s:I, s:o, s:o, s:o, s:o, s:o}", "host",
        json_from_bytes(connection->host), "address", json_from_bytes(connection->address), "port",
        connection->port, "protocol", protocol_names[connection->protocol], "action",
        flow_action_names[connection->action], "pid", pid_or_null(connection->pid), "count",
        (json_int_t)connection->count, "bytes_sent", count_or_null(connection->sent),
        "bytes_received", count_or_null(connection->received), "request",
        json_from_bytes(connection->request), "server_name",
        json_from_bytes(connection->server_name), "sent",
        sample->size ? json_from_data(buffer_bytes(sample)) : json_null());
}

static json_t *connections(const struct network *network)
{
    json_t *list = json_array();
    for (size_t i = 0; i < network->count; i++)
        json_array_append_new(list, connection_object(network->items[i]));
    return list;
}

static json_t *denial_object(const struct attempt *attempt)
{
    return json_pack("{s:s, s:o, s:o, s:i, s:b, s:I}", "syscall", attempt->syscall.text, "target",
                     json_from_bytes(attempt->target), "rule", json_from_bytes(attempt->rule),
                     "pid", attempt->pid, "refused", attempt->refused, "count",
                     (json_int_t)attempt->count);
}

static json_t *denials(const struct model *model)
{
    json_t *list = json_array();
    for (size_t i = 0; i < model->denials.count; i++)
        json_array_append_new(list, denial_object(model->denials.items[i]));
    if (model->passed_limit)
        json_array_append_new(list, denial_object(&(struct attempt){.pid = RECORD_FIRST_PID,
                                                                    .count = 1,
                                                                    .target = model->passed_by,
                                                                    .rule = model->passed_limit,
                                                                    .refused = true}));
    return list;
}

static json_t *key_list(const char *joined)
{
    json_t *list = json_array();
    auto_free char *copy = text_copy(joined);
    for (char *rest = copy, *key; (key = strsep(&rest, ", "));)
        if (key[0])
            json_array_append_new(list, json_from_bytes(key));
    return list;
}

static json_t *reloads(const struct reloads *all)
{
    json_t *list = json_array();
    for (size_t i = 0; i < all->count; i++) {
        const struct reload *reload = &all->items[i];
        json_array_append_new(
            list, json_pack("{s:f, s:b, s:o, s:o, s:o}", "time_s", (double)reload->time / SECOND,
                            "accepted", reload->accepted, "changed", key_list(reload->changed),
                            "needs_new_run", key_list(reload->needs_new_run), "message",
                            json_from_bytes(reload->message)));
    }
    return list;
}

static json_t *syscalls(const struct model *model)
{
    json_t *object = json_object();
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        if (model->syscall_counts[number])
            json_object_set_new(object, syscall_table[number].name,
                                json_integer((json_int_t)model->syscall_counts[number]));
    if (model->other_syscalls)
        json_object_set_new(object, "unknown", json_integer((json_int_t)model->other_syscalls));
    return object;
}

static json_t *workspace_object(const struct model *model)
{
    if (!model->workspace)
        return json_null();
    return json_pack("{s:o, s:o}", "name", json_from_bytes(model->workspace), "stored",
                     json_from_bytes(model->stored));
}

static json_t *hardware(const struct report *report)
{
    const struct record_start *start = &report->model->start;
    auto_strings struct strings shortfalls = {0};
    phrase_shortfalls(report, &shortfalls);
    return json_pack("{s:I, s:I, s:b, s:b, s:o}", "cores", (json_int_t)start->cores, "memory_bytes",
                     (json_int_t)start->memory_bytes, "virtualization",
                     start->has_virtualization != 0, "sufficient", !shortfalls.count, "shortfalls",
                     json_from_strings(&shortfalls));
}

json_t *report_outcome(const struct report *report)
{
    const struct model *model = report->model;
    const struct judgement *judgement = report->judgement;
    return json_pack("{s:I, s:b, s:s?, s:o}", "exit_code",
                     (json_int_t)(model->ended ? model->end.exit_status : STATUS_FAILED),
                     "complete", model_is_complete(model), "verdict",
                     judgement ? verdict_names[judgement->verdict] : NULL, "score",
                     judgement ? json_integer(judgement->score) : json_null());
}

json_t *report_document(const struct report *report)
{
    const struct model *model = report->model;
    auto_strings struct strings notes = {0}, unseen = {0}, errors = {0};
    phrase_failures(report, &errors);
    phrase_unseen(report, &unseen);
    phrase_notes(model, &notes);

    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"timed_out", json_boolean(model->end.reason == END_TIMEOUT)},
        {"duration_s", seconds(model->duration)},
        {"findings", findings(report->judgement)},
        {"steps", steps(&model->judge)},
        {"processes", processes(model)},
        {"files", files(model)},
        {"workspace", workspace_object(model)},
        {"network_mode", json_from_bytes(model->network.mode)},
        {"network", connections(&model->network)},
        {"denials", denials(model)},
        {"reloads", reloads(&model->reloads)},
        {"hidden_variables", json_from_strings(&model->hidden_variables)},
        {"notes", json_from_strings(&notes)},
        {"errors", json_from_strings(&errors)},
        {"unseen", json_from_strings(&unseen)},
        {"syscalls", syscalls(model)},
        {"resources",
         json_pack("{s:I, s:I, s:f}", "peak_memory_bytes", (json_int_t)model->peak_memory_bytes,
                   "peak_cpu_percent", (json_int_t)model->peak_cpu_percent, "cpu_s",
                   (double)model->end.cpu_time / SECOND)},
        {"hardware", hardware(report)},
    };
    json_t *document = json_pack("{s:i, s:o, s:o}", "version", REPORT_VERSION, "command",
                                 json_from_strings(&model->command), "directory",
                                 json_from_bytes(model->directory));
    json_object_update_new(document, report_outcome(report));
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_object_set_new(document, members[i].key, must(members[i].value));
    return document;
}
