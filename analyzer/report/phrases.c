#include "analyzer/report/phrases.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"
#include "wire/address.h"
#include "wire/stream.h"
#include "workspace/outline.h"

void phrase_changes(const struct model *model, size_t fold_above, struct strings *lines)
{
    auto_outline struct outline outline = {0};
    outline_make(&outline, &model->changes, model->home, fold_above);
    for (size_t i = 0; i < outline.count; i++)
        strings_take(lines, outline_describe(&outline.items[i]));
}

static char *how_to_allow(const struct attempt *attempt)
{
    const char *rule = attempt->rule;
    if (text_starts_with(rule, "sandbox."))
        return text_copy("no option allows it");
    if (text_starts_with(rule, "security.allow_"))
        return text_copy("set it to true to allow this");
    if (text_equal(rule, "vfs.deny"))
        return text_copy("remove the path from it, or from --deny, to allow this");
    if (text_equal(rule, "security.blocked_syscalls"))
        return text_format("remove %s from it to allow this", attempt->syscall.text);
    return text_format("add %s to it to allow this",
                       text_starts_with(rule, "vfs.") ? "the path" : attempt->syscall.text);
}

static char *explain_host(const struct attempt *attempt)
{
    const char *program = image_name(attempt->image), *what = attempt->target;
    bool has_gateway = text_equal(attempt->rule, RULE_HOSTS);
    auto_free char *host = text_quote(what), *advice = NULL;
    if (text_starts_with(what, STREAM_UNREADABLE ":")) {
        what = "a request whose site is unclear";
        advice = text_copy("--net monitor lets it through");
    } else if (text_equal(what, "127.0.0.53:53")) { /* block_all, where no query is ever sent */
        what = "a name lookup";
        advice = text_copy("--net allowlist shows the name");
    } else {
        advice = text_format("%s--allow-host %s lets it through",
                             has_gateway ? "" : "--net allowlist ", host);
    }
    return text_format("%-9s %s, by %s (%s); %s", attempt->refused ? "refused" : "logged", what,
                       program, attempt->rule, advice);
}

static char *explain_denial(const struct attempt *attempt)
{
    const char *program = image_name(attempt->image), *call = attempt->syscall.text;
    if (attempt->secret) {
        auto_free char *option = text_quote(attempt->secret->key);
        return text_format("hidden    %s, from %s (%s, %s); --reveal %s shows it", attempt->target,
                           program, call, attempt->rule, option);
    }
    if (text_equal(attempt->rule, RULE_HOSTS) || text_equal(attempt->rule, RULE_NETWORK_MODE))
        return explain_host(attempt);
    auto_free char *advice = how_to_allow(attempt);
    return text_format("%-9s %s%s%s, by %s (%s: %s)", attempt->refused ? "refused" : "logged", call,
                       attempt->target[0] ? " " : "", attempt->target, program, attempt->rule,
                       advice);
}

void phrase_denials(const struct model *model, struct strings *lines)
{
    auto_map struct map said = {0};
    for (size_t i = 0; i < model->denials.count; i++) {
        const struct attempt *attempt = model->denials.items[i];
        /* ssh tries a dozen files in one directory, and one option shows them all. */
        auto_free char *line = explain_denial(attempt);
        size_t before = said.count;
        map_add(&said, attempt->secret                               ? attempt->secret->key
                       : text_starts_with(attempt->rule, "network.") ? attempt->target
                                                                     : line);
        if (said.count > before)
            strings_take(lines, take_pointer(&line));
    }
}

static const char *const obstacle_phrases[OBSTACLE_LIMIT] = {
    [OBSTACLE_LEAK_SANITIZER] =
        "LeakSanitizer cannot work under ptrace; ASAN_OPTIONS=detect_leaks=0 turns it off",
    [OBSTACLE_FOREIGN_OWNER] =
        "could not be changed: it or a parent has a foreign owner or group (EOVERFLOW)",
    [OBSTACLE_CROSS_DEVICE] =
        "could not be moved: it would cross a mount, or is in use or holds a secret (EXDEV)",
    [OBSTACLE_CROSS_LINK] =
        "could not be linked: inside, the new name is on another mount (EXDEV); copy it instead",
    [OBSTACLE_MOUNT_POINT] = "could not be removed or renamed: inside, it is a mount point (EBUSY)",
    [OBSTACLE_READ_ONLY_FILE] = "is read-only inside: it is a large file beside a mount (EROFS)",
    [OBSTACLE_EMPTY_MOUNT] = "appears empty inside: its filesystem cannot be overlaid",
    [OBSTACLE_SPLIT_LINK] = "has other hard links, which did not change with it",
};

static void phrase_stragglers(const struct model *model, struct strings *lines)
{
    const struct process *example = NULL;
    size_t count = 0;
    for (size_t i = 1; i < model->processes.count; i++)
        if (model->processes.items[i]->ended_by_us && count++ == 0)
            example = model->processes.items[i];
    if (example)
        strings_take(lines, text_format("ended %s still running (%s%s)",
                                        words_count(count, "process", "processes").text,
                                        image_name(example->image), count > 1 ? " and more" : ""));
}

void phrase_notes(const struct model *model, struct strings *lines)
{
    if (!model_is_complete(model))
        strings_add(lines, "the run was not seen to its end, so this is incomplete");
    else if (model->end.reason == END_TIMEOUT)
        strings_add(lines, "timed out: the time limit (--timeout) ended the run");
    else if (model->passed_limit)
        strings_take(lines, text_format("the policy ended the run: %s (%s: raise it to allow this)",
                                        model->passed_by, model->passed_limit));
    else if (model->end.reason == END_POLICY)
        strings_add(lines, "the policy ended the run");
    else
        phrase_stragglers(model, lines);
    for (int i = 0; i < OBSTACLE_LIMIT; i++)
        if (model->obstacles[i])
            strings_take(lines,
                         text_format("%s%s%s", model->obstacles[i],
                                     model->obstacles[i][0] ? " " : "", obstacle_phrases[i]));
    if (model->shared.count)
        strings_take(
            lines, text_format("wrote through to the real files at %s, such as %s",
                               words_count(model->shared.count, "shared path", "shared paths").text,
                               map_first(&model->shared)->key));
    if (model->network.lack)
        strings_take(lines,
                     text_format("the network was loopback_only, as %s", model->network.lack));
    if (model->overflowed)
        strings_add(lines, "there were too many paths or denials to list them all");
}

void phrase_connections(const struct model *model, struct strings *lines)
{
    auto_map struct map reached = {0}, said = {0};
    const struct network *network = &model->network;
    for (size_t i = 0; i < network->count; i++)
        if (!network->items[i]->is_lookup)
            map_add(&reached, network->items[i]->host);
    for (size_t i = 0; i < network->count; i++) {
        const struct connection *connection = network->items[i];
        auto_free char *site = connection->is_lookup
                                   ? text_copy(connection->host)
                                   : host_with_port(connection->host, connection->port);
        if (connection->action == FLOW_BLOCKED || map_find(&said, site) ||
            (connection->is_lookup && map_find(&reached, connection->host)))
            continue;
        map_add(&said, site);
        const char *request = connection->request;
        strings_take(
            lines,
            text_format("%-9s %s (%s%s%.100s), by %s",
                        connection->is_local ? "inside" : flow_action_names[connection->action],
                        site, protocol_names[connection->protocol], request ? ": " : "",
                        request ? request : "", image_name(connection->image)));
    }
}

void phrase_failures(const struct report *report, struct strings *lines)
{
    enum {
        SHOWN = 3
    };
    const struct model *model = report->model;
    const struct failures *failures = &model->failures;
    if (model->end.reason != END_EXITED || model->end.exit_status == 0)
        return;
    for (size_t i = failures->count; i-- > 0 && lines->count < SHOWN;) {
        const struct failure *failure = &failures->items[i];
        auto_free char *cause = failure->interpreter ? text_format("its interpreter is missing: %s",
                                                                   failure->interpreter)
                                                     : text_copy(strerror(failure->error));
        if (!failure->is_in_system || !lines->count)
            strings_take(lines,
                         text_format("%s: %s (%s, %s), by %s", failure->target, cause,
                                     syscall_name(failure->number).text,
                                     strerrorname_np(failure->error), image_name(failure->image)));
    }
}

char *phrase_verdict(const struct report *report)
{
    const struct judgement *judgement = report->judgement;
    if (!judgement)
        return text_copy("no verdict: the run was not seen to its end");
    const struct finding *gravest = judgement->count ? judgement->items[0] : NULL;
    auto_free char *reason =
        gravest && judgement->verdict > VERDICT_CLEAN
            ? finding_summary(gravest)
            : text_copy(report->model->gaps.count ? report->model->gaps.items[0]
                                                  : "Nothing of weight matched a rule");
    auto_free char *package =
        gravest && judgement->verdict > VERDICT_CLEAN ? image_package(gravest->image) : NULL;
    return text_format("verdict: %s (score %d of 100). %s%s%s", verdict_names[judgement->verdict],
                       judgement->score, reason, package ? ", in the package " : "",
                       package ? package : "");
}

char *phrase_step(const struct step *step)
{
    if (!step->finding)
        return text_copy(step->text);
    const char *sentence = step->finding->sentence;
    sentence += text_starts_with(sentence, "It ") ? strlen("It ") : 0;
    char *text = text_format("%s: %s", sentence, step->finding->evidence.items[0]);
    text[0] = (char)tolower((unsigned char)text[0]);
    return text;
}

void phrase_shortfalls(const struct report *report, struct strings *lines)
{
    const struct record_start *start = &report->model->start;
    const struct policy *policy = report->policy;
    if (start->cores < policy->min_cores)
        strings_take(lines, text_format("%" PRId64 " of %" PRId64 " cores (test.min_cores)",
                                        start->cores, policy->min_cores));
    if (start->memory_bytes >> 20 < policy->min_memory_mb)
        strings_take(lines,
                     text_format("%" PRId64 " of %" PRId64 " MB of memory (test.min_memory_mb)",
                                 start->memory_bytes >> 20, policy->min_memory_mb));
    if (policy->requires_virtualization && !start->has_virtualization)
        strings_add(lines, "no hardware virtualization (test.require_virtualization)");
}

void phrase_unseen(const struct report *report, struct strings *lines)
{
    const struct model *model = report->model;
    bool has_met[FLOW_ACTION_LIMIT] = {0};
    for (size_t i = 0; i < model->gaps.count; i++)
        strings_add(lines, model->gaps.items[i]);
    strings_sort_unique(lines);
    for (size_t i = 0; i < model->network.count; i++) {
        const struct connection *connection = model->network.items[i];
        has_met[connection->action] |=
            connection->action != FLOW_ALLOWED || connection->protocol == PROTOCOL_TLS;
    }
    if (has_met[FLOW_SINKHOLED] || has_met[FLOW_BLOCKED])
        strings_add(lines, "what it would have done with real answers from the network");
    if (has_met[FLOW_ALLOWED])
        strings_add(lines, "what it sent to allowed hosts inside TLS");
    if (!report->policy->uses_yara || !report->policy->uses_entropy)
        strings_take(lines,
                     text_format("files were not scanned for %s: that was turned off for this run",
                                 report->policy->uses_yara ? "entropy" : "YARA rules"));
    if (!model->decoys.count)
        strings_add(lines, "what it would have done with secrets: there were no decoys");
    if (!lines->count)
        strings_add(lines, "what it would do later, or with other input");
}

char *phrase_next_steps(const struct model *model)
{
    return text_format("shadow-os diff, shadow-os commit%s or shadow-os discard (-w %s)",
                       judge_verdict(&model->judge) == VERDICT_DANGEROUS ? " --force" : "",
                       model->workspace);
}

bool is_routine_read(const char *path)
{
    static const char *const directories[] = {"/usr",  "/lib", "/lib64", "/bin", "/sbin",
                                              "/proc", "/sys", "/dev",   "/etc", "/run"};
    for (size_t i = 0; i < COUNT_OF(directories); i++)
        if (path_is_within(path, directories[i]))
            return true;
    return false;
}

void print_lines(FILE *stream, const char *indent, const struct strings *lines, size_t most)
{
    enum {
        LONGEST = 400
    };
    size_t shown = lines->count <= most ? lines->count : most - 1;
    for (size_t i = 0; i < shown; i++)
        print_line(stream, "%s%.*s%s", indent, LONGEST, lines->items[i],
                   strlen(lines->items[i]) > LONGEST ? "..." : "");
    if (shown < lines->count)
        print_line(stream, "%s... and %zu more", indent, lines->count - shown);
}
