/* The verdict: holds each fact against the rules, and adds up their points. Each rule counts once.
 */
#pragma once

#include "analyzer/judge/fact.h"
#include "base/map.h"
#include "policy/policy.h"

struct finding {
    const char *name;
    char *sentence, *attack; /* the rule's; the second may be NULL */
    enum severity severity;
    int points;
    bool has_matched;
    bool counts; /* its rule is in force */

    struct strings evidence; /* the first few of `matches` */
    size_t matches;
    struct map targets; /* until there are as many as the rule asks for */
    int64_t time;       /* these three of the first */
    int pid;
    const struct image *image;
};

struct step {
    int64_t time;
    int pid;
    char *text;
    const struct finding *finding; /* or NULL */
};

struct judge {
    const struct policy *policy;
    const char *home;
    struct rules rules;
    struct active_rules {
        const struct rule **items;
        size_t count;
    } by_event[EVENT_LIMIT];
    struct map findings; /* by name */
    int score;
    bool has_gap;

    struct {
        struct step *items;
        size_t count;
    } steps;
    size_t steps_of[EVENT_LIMIT];

    /* Told of each fact, and again with each finding that it is the first for. May be NULL. */
    void (*listen)(void *listener, const struct fact *fact, const struct finding *finding);
    void *listener;
};

struct judgement {
    const struct finding **items; /* the gravest first */
    size_t count;
    int score;
    enum verdict verdict;
};

/* The policy has to last until the next one is given. */
void judge_follow_policy(struct judge *judge, const struct policy *policy);

void judge_take(struct judge *judge, const struct fact *fact);

/* For a YARA rule, which is its own condition. */
void judge_take_match(struct judge *judge, const struct rule *rule, const struct fact *fact);

/* The caller frees the items. The second also puts the steps in order. */
struct judgement judge_assess(const struct judge *judge);
struct judgement judge_conclude(struct judge *judge);

enum verdict judge_verdict(const struct judge *judge);

/* The rule's sentence with the first evidence, as a new string. */
char *finding_summary(const struct finding *finding);

void judge_free(struct judge *judge);
