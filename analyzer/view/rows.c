#include "analyzer/view/rows.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>

#include "analyzer/report/phrases.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/words.h"
#include "policy/keys.h"

enum {
    ROW_LIMIT = 300, /* of each kind */
    ENDED_SHOWN = 100,
    CELL_LIMIT = 200,
    DETAIL_LIMIT = 4096,
    DEEPEST_INDENT = 12,
};

/* The cells end in NULL. */
static void add_row(struct buffer *picture, struct record_row row, const char *detail,
                    const char *const *cells)
{
    auto_buffer struct buffer joined = {0};
    for (; *cells; cells++) {
        buffer_add(&joined, (struct bytes){*cells, strnlen(*cells, CELL_LIMIT)});
        buffer_add(&joined, (struct bytes){"", 1});
    }
    row.cells = buffer_bytes(&joined);
    row.detail = (struct bytes){
        detail, detail
                    ? strnlen(detail, row.table == TABLE_FINDINGS ? DETAIL_LIMIT : DETAIL_LIMIT / 8)
                    : 0};
    record_append(&(struct record){RECORD_ROW, .row = row}, picture);
}

#define CELLS(...) ((const char *const[]){__VA_ARGS__, NULL})

static struct words number_text(int64_t number)
{
    struct words words;
    snprintf(words.text, sizeof words.text, "%" PRId64, number);
    return words;
}

struct walk {
    struct rows *rows;
    struct buffer *picture;
    struct map cpu_times;
    int64_t elapsed;
    struct {
        const struct process **items;
        size_t count;
    } shown;
};

static void measure(struct walk *walk, const struct process *process, struct words *cpu,
                    struct words *memory)
{
    auto_free char *path = text_format("/proc/%d/stat", process->host_pid);
    struct usage usage = usage_read(AT_FDCWD, path);
    const struct map_entry *before = map_find(&walk->rows->cpu_times, path);
    int64_t *time = map_add(&walk->cpu_times, path)->value = allocate(sizeof *time);
    *time = usage.own_cpu_time;
    *memory = words_size(usage.resident_bytes);
    snprintf(cpu->text, sizeof cpu->text, "%" PRId64 "%%",
             before ? MAX(*time - *(int64_t *)before->value, 0) * 100 / MAX(walk->elapsed, 1) : 0);
}

static void add_process(struct walk *walk, const struct process *process, int depth)
{
    struct words cpu = {""}, memory = {""}, state = {"running"};
    if (process->exited)
        snprintf(state.text, sizeof state.text, "exit %d", process_exit_code(process));
    else if (walk->rows->is_live)
        measure(walk, process, &cpu, &memory);
    const struct image *image = process->image;
    auto_free char *command = text_format("%*s%.*s", 2 * MIN(depth, DEEPEST_INDENT), "", CELL_LIMIT,
                                          image ? image->command : "");
    auto_free char *detail = text_format("%s\nin %s\n%s", image ? image->exe : "",
                                         image && image->directory ? image->directory : "?",
                                         image ? image->command : "");
    add_row(walk->picture,
            (struct record_row){TABLE_PROCESSES, process->exited ? LEVEL_FAINT : LEVEL_PLAIN,
                                process->exited ? 0 : process->pid,
                                bytes_of(number_text(process->host_pid).text)},
            detail,
            CELLS(number_text(process->pid).text, state.text, cpu.text, memory.text, command));
    for (size_t i = walk->shown.count; i-- > 0;) {
        const struct process *child = walk->shown.items[i];
        if (child && child->parent == process)
            add_process(walk, take_pointer(&walk->shown.items[i]), depth + 1);
    }
}

/* Those that are running, the first, and the latest of the rest. */
static void add_processes(struct rows *rows, const struct processes *processes,
                          struct buffer *picture)
{
    struct walk walk = {rows, picture, .elapsed = clock_now() - rows->taken_at};
    size_t ended = 0, running = 0;
    for (size_t i = processes->count; i-- > 0;) {
        const struct process *process = processes->items[i];
        if (!i || (process->exited ? ended++ < ENDED_SHOWN : running++ < ROW_LIMIT))
            *array_push(&walk.shown) = process;
    }
    for (size_t i = walk.shown.count; i-- > 0;)
        if (walk.shown.items[i])
            add_process(&walk, take_pointer(&walk.shown.items[i]), 0);
    free(walk.shown.items);
    map_free_with_values(&rows->cpu_times);
    rows->cpu_times = walk.cpu_times;
    rows->taken_at += walk.elapsed;
}

static void add_connection(const struct connection *connection, struct buffer *picture)
{
    auto_free char *site = connection->is_lookup
                               ? text_copy(connection->host)
                               : host_with_port(connection->host, connection->port);
    const char *request = connection->request       ? connection->request
                          : connection->server_name ? connection->server_name
                                                    : "";
    auto_free char *detail =
        text_format("%s\naddress %s, by %s (pid %d), %s\n%s\n%s", site, connection->address,
                    image_name(connection->image), connection->pid,
                    words_count(connection->count, "time", "times").text, request,
                    connection->sample.size ? connection->sample.data : "");
    static const enum level levels[] = {LEVEL_PLAIN, LEVEL_BAD, LEVEL_WARNING};
    add_row(picture,
            (struct record_row){
                TABLE_NETWORK, levels[connection->action], connection->pid,
                bytes_of(connection->action == FLOW_BLOCKED ? connection->wanted : NULL)},
            detail,
            CELLS(flow_action_names[connection->action], protocol_names[connection->protocol], site,
                  connection->image ? connection->image->name : "?",
                  connection->sent < 0 ? "" : words_size(connection->sent).text,
                  connection->received < 0 ? "" : words_size(connection->received).text, request));
}

static size_t first_shown(size_t count)
{
    return count > ROW_LIMIT ? count - ROW_LIMIT : 0;
}

static void add_network(const struct network *network, struct buffer *picture)
{
    size_t open = 0;
    for (size_t i = first_shown(network->count); i < network->count; i++)
        add_connection(network->items[i], picture);
    for (int i = 0; i < 2; i++)
        MAP_FOREACH(entry, i ? &network->open : &network->orphans)
            if (open++ < ROW_LIMIT)
                add_connection(entry->value, picture);
}

static void add_finding(const struct finding *finding, struct buffer *picture)
{
    auto_strings struct strings chain = {0};
    image_list_chain(finding->image, DEEPEST_INDENT, CELL_LIMIT / 4, &chain);
    auto_free char *summary = finding_summary(finding), *who = strings_join(&chain, " > "),
                   *evidence = strings_join(&finding->evidence, "\n  ");
    auto_free char *detail = text_format(
        "%s\n%s, %d points, ATT&CK %s\nWho: %s\nEvidence:\n  %s", finding->sentence,
        severity_names[finding->severity], finding->points,
        finding->attack ? finding->attack : "none", chain.count ? who : "not known", evidence);
    enum level level = finding->severity >= SEVERITY_HIGH  ? LEVEL_BAD
                       : finding->severity > SEVERITY_INFO ? LEVEL_WARNING
                                                           : LEVEL_PLAIN;
    add_row(picture, (struct record_row){TABLE_FINDINGS, level, finding->pid}, detail,
            CELLS(number_text(finding->points).text, finding->name, summary));
}

static void add_policy(struct rows *rows, const struct model *model, struct buffer *picture)
{
    auto_strings struct strings denials = {0};
    phrase_denials(model, &denials);
    for (size_t i = first_shown(denials.count); i < denials.count; i++)
        add_row(picture, (struct record_row){TABLE_DENIALS, LEVEL_BAD}, denials.items[i],
                CELLS("denial", denials.items[i]));
    for (size_t i = first_shown(model->reloads.count); i < model->reloads.count; i++) {
        const struct reload *reload = &model->reloads.items[i];
        add_row(picture,
                (struct record_row){TABLE_DENIALS, reload->accepted ? LEVEL_GOOD : LEVEL_WARNING},
                reload->message, CELLS("reload", reload->message));
    }
    if (rows->described != model->judge.policy) {
        strings_free(&rows->policy);
        keys_describe(rows->described = model->judge.policy, &rows->policy);
    }
    for (size_t i = 0; i < rows->policy.count; i++)
        add_row(picture, (struct record_row){TABLE_POLICY}, rows->policy.items[i],
                CELLS("in force", rows->policy.items[i]));
}

static void add_counts(const struct model *model, struct buffer *picture)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++) {
        int64_t count = (int64_t)model->syscall_counts[number];
        if (count)
            add_row(picture, (struct record_row){TABLE_COUNTS, LEVEL_PLAIN, count}, NULL,
                    CELLS(number_text(count).text, syscall_table[number].name));
    }
}

void rows_take_picture(struct rows *rows, const struct model *model, struct buffer *picture)
{
    struct judgement judgement = judge_assess(&model->judge);
    add_processes(rows, &model->processes, picture);
    add_network(&model->network, picture);
    for (size_t i = 0; i < MIN(judgement.count, ROW_LIMIT / 3); i++)
        add_finding(judgement.items[i], picture);
    add_policy(rows, model, picture);
    add_counts(model, picture);
    for (size_t i = 0; !rows->is_live && i < MIN(model->changes.count, ROW_LIMIT); i++) {
        const struct change *change = &model->changes.items[i];
        add_row(picture, (struct record_row){TABLE_CHANGES}, change->path,
                CELLS("", change_verb(change), words_size(change->size).text, change->path));
    }
    auto_free char *command = strings_as_command(&model->command);
    struct record status = {RECORD_STATUS, model->duration,
                            .status = {judgement.score,
                                       judgement.verdict,
                                       {command, strnlen(command, DETAIL_LIMIT)},
                                       bytes_of(model->shell_directory),
                                       model->ended,
                                       rows->length}};
    record_append(&status, picture);
    free(judgement.items);
}

void rows_free(struct rows *rows)
{
    strings_free(&rows->policy);
    map_free_with_values(&rows->cpu_times);
}
