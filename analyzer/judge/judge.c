#include "analyzer/judge/judge.h"

#include <sys/param.h>

#include "base/memory.h"

enum {
    EVIDENCE_LIMIT = 20,
    SCORE_LIMIT = 100,
    STEP_LIMIT = 1000,
};

static void add_up(struct judge *judge)
{
    judge->score = 0;
    MAP_FOREACH(entry, &judge->findings) {
        struct finding *finding = entry->value;
        const struct rule *rule = rules_find(&judge->rules, finding->name);
        finding->points = rule ? rule->points : finding->points;
        finding->counts = finding->has_matched &&
                          (rule || text_starts_with(finding->name, YARA_RULE_PREFIX)) &&
                          !strings_contain(&judge->policy->ignore_rules, finding->name);
        judge->score = MIN(judge->score + (finding->counts ? finding->points : 0), SCORE_LIMIT);
    }
}

static void forget_rules(struct judge *judge)
{
    rules_free(&judge->rules);
    for (int event = 0; event < EVENT_LIMIT; event++)
        free(judge->by_event[event].items);
    memset(judge->by_event, 0, sizeof judge->by_event);
}

void judge_follow_policy(struct judge *judge, const struct policy *policy)
{
    forget_rules(judge);
    judge->policy = policy;
    policy_compile_rules(policy, &judge->rules);
    for (const struct rule *rule = judge->rules.items;
         rule < judge->rules.items + judge->rules.count; rule++) {
        uint64_t events = 0;
        for (size_t i = 0; i < rule->when.count; i++)
            events |= rule->when.items[i].events;
        for (int event = 0; event < EVENT_LIMIT; event++)
            if (events >> event & 1)
                *array_push(&judge->by_event[event]) = rule;
    }
    add_up(judge);
}

static struct finding *finding_for(struct judge *judge, const struct rule *rule,
                                   const struct fact *fact)
{
    struct map_entry *entry = map_add(&judge->findings, rule->name);
    struct finding *finding = entry->value;
    if (!finding) {
        finding = entry->value = allocate(sizeof *finding);
        *finding = (struct finding){entry->key,
                                    text_copy(rule->summary),
                                    rule->attack ? text_copy(rule->attack) : NULL,
                                    rule->severity,
                                    rule->points,
                                    .time = fact->time,
                                    fact->pid,
                                    fact->image};
    }
    return finding;
}

static void add_evidence(struct finding *finding, const struct fact *fact)
{
    if (!finding->image && fact->image) {
        finding->pid = fact->pid;
        finding->image = fact->image;
    }
    /* A file is seen when it is written, and again, with no process, at the end. */
    auto_free char *text = fact_describe(fact);
    for (size_t i = 0; i < finding->evidence.count; i++)
        if (fact->image ? text_equal(finding->evidence.items[i], text)
                        : text_starts_with(finding->evidence.items[i], text))
            return;
    finding->matches++;
    if (finding->evidence.count < EVIDENCE_LIMIT)
        strings_take(&finding->evidence, take_pointer(&text));
}

void judge_take_match(struct judge *judge, const struct rule *rule, const struct fact *fact)
{
    struct finding *finding = finding_for(judge, rule, fact);
    add_evidence(finding, fact);
    if (finding->has_matched)
        return;
    map_add(&finding->targets, fact->target);
    if (finding->targets.count < rule->count)
        return;
    map_free(&finding->targets);
    finding->has_matched = true;
    add_up(judge);
    *array_push(&judge->steps) = (struct step){fact->time, fact->pid, NULL, finding};
    if (judge->listen && finding->counts)
        judge->listen(judge->listener, fact, finding);
}

static bool has_come_after(const struct judge *judge, const struct rule *rule, int64_t time)
{
    for (size_t i = 0; i < rule->after.count; i++) {
        const struct map_entry *entry = map_find(&judge->findings, rule->after.items[i]);
        const struct finding *earlier = entry ? entry->value : NULL;
        if (earlier && earlier->counts && earlier->time <= time)
            return true;
    }
    return !rule->after.count;
}

static void add_step(struct judge *judge, const struct fact *fact)
{
    bool is_step =
        fact->event == EVENT_EXEC || (fact->event == EVENT_CONNECT && fact->target[0] != '/');
    if (!is_step || (fact->tags & TAG_FAILED) || judge->steps_of[fact->event]++ >= STEP_LIMIT)
        return;
    auto_free char *what = fact_describe(fact);
    const char *verb = fact->event == EVENT_EXEC  ? "ran"
                       : fact->tags & TAG_BLOCKED ? "was refused"
                       : fact->tags & TAG_LOOKUP  ? "looked up"
                                                  : "connected to";
    char *text = text_format("%s %s", verb, what);
    const struct step *last =
        judge->steps.count ? &judge->steps.items[judge->steps.count - 1] : NULL;
    if (last && last->text && last->pid == fact->pid && text_equal(last->text, text))
        free(text);
    else
        *array_push(&judge->steps) = (struct step){fact->time, fact->pid, text};
}

void judge_take(struct judge *judge, const struct fact *fact)
{
    const struct active_rules *active = &judge->by_event[fact->event];
    judge->has_gap |= fact->event == EVENT_GAP;
    add_step(judge, fact);
    if (judge->listen)
        judge->listen(judge->listener, fact, NULL);
    for (size_t i = 0; i < active->count; i++) {
        const struct rule *rule = active->items[i];
        if (!(fact->tags & rule->excuses) && fact_meets(fact, &rule->when, judge->home) &&
            !fact_meets(fact, &rule->unless, judge->home) &&
            has_come_after(judge, rule, fact->time))
            judge_take_match(judge, rule, fact);
    }
}

static int compare_findings(const void *a, const void *b)
{
    const struct finding *x = *(const struct finding *const *)a,
                         *y = *(const struct finding *const *)b;
    if (x->points != y->points)
        return y->points - x->points;
    return x->time != y->time ? (x->time > y->time) - (x->time < y->time)
                              : strcmp(x->name, y->name);
}

static int compare_steps(const void *a, const void *b)
{
    const struct step *x = a, *y = b;
    if (x->time != y->time)
        return x->time < y->time ? -1 : 1;
    return x->finding && y->finding ? strcmp(x->finding->name, y->finding->name)
                                    : !!x->finding - !!y->finding;
}

enum verdict judge_verdict(const struct judge *judge)
{
    enum verdict verdict = judge->has_gap ? VERDICT_NOTABLE : VERDICT_CLEAN;
    for (enum verdict higher = VERDICT_NOTABLE; higher < VERDICT_LIMIT; higher++)
        if (judge->score >= judge->policy->thresholds[higher])
            verdict = higher;
    return verdict;
}

struct judgement judge_assess(const struct judge *judge)
{
    struct judgement judgement = {.score = judge->score, judge_verdict(judge)};
    MAP_FOREACH(entry, &judge->findings)
        if (((struct finding *)entry->value)->counts)
            *array_push(&judgement) = entry->value;
    if (judgement.count)
        qsort(judgement.items, judgement.count, sizeof(struct finding *), compare_findings);
    return judgement;
}

struct judgement judge_conclude(struct judge *judge)
{
    if (judge->steps.count)
        qsort(judge->steps.items, judge->steps.count, sizeof(struct step), compare_steps);
    return judge_assess(judge);
}

char *finding_summary(const struct finding *finding)
{
    const char *sentence = finding->sentence, *first = finding->evidence.items[0];
    int length = (int)strlen(sentence) - text_ends_with(sentence, ".");
    if (finding->matches == 1)
        return text_format("%.*s: %s", length, sentence, first);
    return text_format("%.*s: %s, and %zu more", length, sentence, first, finding->matches - 1);
}

void judge_free(struct judge *judge)
{
    forget_rules(judge);
    MAP_FOREACH(entry, &judge->findings) {
        struct finding *finding = entry->value;
        free(finding->sentence);
        free(finding->attack);
        strings_free(&finding->evidence);
        map_free(&finding->targets);
    }
    map_free_with_values(&judge->findings);
    for (size_t i = 0; i < judge->steps.count; i++)
        free(judge->steps.items[i].text);
    free(judge->steps.items);
}
