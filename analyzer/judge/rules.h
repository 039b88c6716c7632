/* The verdict: which rules a run matches, and how their points add up. Each rule counts once. */
#pragma once

#include "analyzer/judge/model.h"
#include "policy/policy.h"

struct finding;

struct rule {
    const char *name;
    const char *severity;
    int points;
    const char *attack;   /* the MITRE ATT&CK technique */
    const char *sentence; /* which the first piece of evidence completes */
    void (*match)(const struct model *model, struct finding *finding);
};

struct finding {
    const struct rule *rule;
    struct strings evidence; /* the first few of `matches` */
    size_t matches;
    int pid; /* of the first, or 0 where only the change set shows it */
    char *summary;
};

struct judgement {
    struct finding *items; /* the gravest first */
    size_t count;
    int score;
    enum verdict verdict;
};

void rules_judge(const struct model *model, const struct policy *policy,
                 struct judgement *judgement);
void judgement_free(struct judgement *judgement);
