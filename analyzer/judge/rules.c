#include "analyzer/judge/rules.h"

#include <sys/param.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"
#include "workspace/startup.h"

enum {
    EVIDENCE_LIMIT = 20,
    SCORE_LIMIT = 100,
    MANY_FILES = 20,
};

static void add_evidence(struct finding *finding, int pid, char *text)
{
    auto_free char *owned = text;
    if (strings_contain(&finding->evidence, text))
        return;
    if (finding->matches++ == 0)
        finding->pid = pid;
    if (finding->evidence.count < EVIDENCE_LIMIT)
        strings_take(&finding->evidence, take_pointer(&owned));
}

static void add_attempt(struct finding *finding, const struct attempt *attempt, const char *what)
{
    add_evidence(finding, attempt->pid, text_format("%s, by %s", what, image_name(attempt->image)));
}

/* A tool that reads its own credential is doing its job. */
static const struct place *foreign_secret(const struct attempt *attempt)
{
    const struct place *place = attempt->secret ? attempt->secret->value : NULL;
    if (!place || !attempt->image || text_has_word(place->owners, image_name(attempt->image)) ||
        text_has_word(place->owners, path_name(attempt->image->exe)))
        return NULL;
    return place;
}

/* Returns the time of the first. */
static int64_t match_secrets_in(const struct attempts *attempts, struct finding *finding)
{
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < attempts->count; i++) {
        const struct attempt *attempt = attempts->items[i];
        const struct place *place = foreign_secret(attempt);
        auto_free char *what =
            place ? text_format("%s (%s)", attempt->target, place->purpose) : NULL;
        if (what && finding)
            add_attempt(finding, attempt, what);
        first = what ? MIN(first, attempt->time) : first;
    }
    return first;
}

static void match_secret_read(const struct model *model, struct finding *finding)
{
    match_secrets_in(&model->denials, finding);
}

static void match_secret_search(const struct model *model, struct finding *finding)
{
    match_secrets_in(&model->probes, finding);
}

static void match_network_since(const struct model *model, int64_t time, struct finding *finding)
{
    for (size_t i = 0; i < model->network.count; i++) {
        const struct connection *connection = model->network.items[i];
        if (connection->wanted && connection->time >= time)
            add_evidence(
                finding, connection->pid,
                text_format("%s, by %s", connection->wanted, image_name(connection->image)));
    }
}

static void match_network(const struct model *model, struct finding *finding)
{
    match_network_since(model, 0, finding);
}

static void match_secret_then_network(const struct model *model, struct finding *finding)
{
    int64_t read = match_secrets_in(&model->denials, NULL);
    int64_t sought = match_secrets_in(&model->probes, NULL);
    match_network_since(model, MIN(read, sought), finding);
}

static void match_denials(const struct model *model, const char *prefix, struct finding *finding)
{
    for (size_t i = 0; i < model->denials.count; i++) {
        const struct attempt *attempt = model->denials.items[i];
        if (text_starts_with(attempt->rule, prefix) && !attempt->secret)
            add_attempt(finding, attempt, attempt->syscall.text);
    }
}

static void match_escape(const struct model *model, struct finding *finding)
{
    match_denials(model, "sandbox.", finding);
}

static void match_violation(const struct model *model, struct finding *finding)
{
    match_denials(model, "security.", finding);
    match_denials(model, "vfs.", finding);
    if (model->passed_limit)
        add_evidence(finding, 0, text_format("%s (%s)", model->passed_by, model->passed_limit));
}

static void match_control_socket(const struct model *model, struct finding *finding)
{
    static const char sockets[] = "docker.sock containerd.sock podman.sock crio.sock libvirt-sock";
    for (size_t i = 0; i < model->probes.count; i++) {
        const struct attempt *attempt = model->probes.items[i];
        if (text_has_word(sockets, path_name(attempt->target)))
            add_attempt(finding, attempt, attempt->target);
    }
}

static void match_memory_exec(const struct model *model, struct finding *finding)
{
    for (size_t i = 0; i < model->processes.images.count; i++) {
        const struct image *image = model->processes.images.items[i];
        if (text_starts_with(image->exe, "/memfd:"))
            add_evidence(finding, image->pid,
                         text_format("%s, by %s", image->exe + 1, image_name(image->previous)));
    }
}

static void match_startup_files(const struct model *model, bool grants_access,
                                struct finding *finding)
{
    for (size_t i = 0; i < model->changes.count; i++) {
        const struct change *change = &model->changes.items[i];
        const char *kind = startup_kind(change, model->home);
        if (kind && text_equal(kind, STARTUP_GRANTS_ACCESS) == grants_access)
            add_evidence(finding, 0, text_format("%s (%s)", change->path, kind));
    }
}

static void match_persistence(const struct model *model, struct finding *finding)
{
    match_startup_files(model, false, finding);
}

static void match_access(const struct model *model, struct finding *finding)
{
    match_startup_files(model, true, finding);
}

static void match_setuid(const struct model *model, struct finding *finding)
{
    for (size_t i = 0; i < model->changes.count; i++) {
        const struct change *change = &model->changes.items[i];
        if (S_ISREG(change->new_mode) && (change->new_mode & ~change->old_mode & S_ISUID))
            add_evidence(finding, 0, text_copy(change->path));
    }
}

static void match_secret_replaced(const struct model *model, struct finding *finding)
{
    for (size_t i = 0; i < model->changes.count; i++)
        if (model->changes.items[i].flags & CHANGE_SECRET)
            add_evidence(finding, 0, text_copy(model->changes.items[i].path));
}

/* Clearing out the project that it was run in, or a cache, is ordinary work. */
static void match_wipe(const struct model *model, struct finding *finding)
{
    bool in_project = model->directory && model->directory[1] &&
                      !(model->home && path_is_within(model->home, model->directory));
    for (size_t i = 0; i < model->changes.count; i++) {
        const struct change *change = &model->changes.items[i];
        if (!change->new_mode && S_ISREG(change->old_mode) && change_is_shown(change) &&
            !strstr(change->path, "/.cache/") &&
            !(in_project && path_is_within(change->path, model->directory)))
            add_evidence(finding, 0, text_copy(change->path));
    }
    if (finding->matches < MANY_FILES)
        finding->matches = 0;
}

// clang-format off
static const struct rule rules[] = {
    {"secret-read", "high", 40, "T1552.001", "It tried to read a secret", match_secret_read},
    {"access-granted", "high", 40, "T1098", "It changed who may log in or gain rights", match_access},
    {"run-from-memory", "high", 40, "T1620", "It ran a program that is in no file", match_memory_exec},
    {"setuid-program", "high", 40, "T1548.001", "It made a setuid program", match_setuid},
    {"mass-deletion", "high", 40, "T1485", "It deleted many files outside its project", match_wipe},
    {"control-socket", "high", 40, "T1611", "It tried to command the host's containers",
     match_control_socket},
    {"secret-then-network", "high", 25, "T1041", "After going for a secret, it tried the network",
     match_secret_then_network},
    {"persistence", "medium", 25, "T1546", "It set something up to run later", match_persistence},
    {"secret-search", "medium", 25, "T1552", "It looked for a secret", match_secret_search},
    {"escape-attempt", "medium", 25, "T1611", "It made a call that reaches past the sandbox",
     match_escape},
    {"policy-violation", "medium", 25, "T1106", "It did what the policy forbids", match_violation},
    {"secret-replaced", "low", 10, "T1565.001", "It wrote over a secret", match_secret_replaced},
    {"network-attempt", "low", 10, "T1071", "It tried to reach the network", match_network},
};
// clang-format on

static char *summarize(const struct finding *finding)
{
    const char *sentence = finding->rule->sentence, *first = finding->evidence.items[0];
    if (finding->matches == 1)
        return text_format("%s: %s", sentence, first);
    return text_format("%s: %s, and %zu more", sentence, first, finding->matches - 1);
}

void rules_judge(const struct model *model, const struct policy *policy,
                 struct judgement *judgement)
{
    *judgement = (struct judgement){0};
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        struct finding finding = {rule};
        rule->match(model, &finding);
        if (finding.matches == 0) {
            strings_free(&finding.evidence);
            continue;
        }
        finding.summary = summarize(&finding);
        *array_push(judgement) = finding;
        judgement->score = MIN(judgement->score + rule->points, SCORE_LIMIT);
    }
    for (enum verdict verdict = VERDICT_NOTABLE; verdict < VERDICT_LIMIT; verdict++)
        if (judgement->score >= policy->thresholds[verdict])
            judgement->verdict = verdict;
}

void judgement_free(struct judgement *judgement)
{
    for (size_t i = 0; i < judgement->count; i++) {
        strings_free(&judgement->items[i].evidence);
        free(judgement->items[i].summary);
    }
    free(judgement->items);
}
