/* The compiled policy. Loaders build one from the defaults, the policy files and the command line,
 * in that order; after that nothing changes it. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/strings.h"
#include "policy/options.h"
#include "shm/syscalls.h"

enum watch {
    WATCH_SECURITY,
    WATCH_ALL,
};

/* What happens to a call that breaks a rule. */
enum action {
    ACTION_DENY,
    ACTION_KILL,
    ACTION_LOG,
};

enum verdict {
    VERDICT_CLEAN,
    VERDICT_NOTABLE,
    VERDICT_SUSPICIOUS,
    VERDICT_DANGEROUS,
    VERDICT_LIMIT,
};

struct syscall_set {
    bool has[SYSCALL_LIMIT];
};

struct policy {
    enum watch watch;
    int64_t timeout; /* in nanoseconds; 0 for none */
    int64_t ring_size_mb;

    struct syscall_set blocked_syscalls;
    enum action on_violation;
    int64_t thresholds[VERDICT_LIMIT]; /* the score at which each verdict begins */

    char *state_directory; /* NULL for the default */
    struct strings reveal; /* absolute glob patterns */
    struct strings share;  /* likewise */
    char *root_directory;  /* NULL for / */
    struct strings keep_env;
};

#define auto_policy CLEANUP(policy_free)

int policy_load(const struct options *options, struct policy **policy, struct error *error);
void policy_free(struct policy **policy);

/* Reads the text of a policy file, within the limit on its size. */
int policy_read_file(const char *path, char **text, struct error *error);

/* The key of the rule that forbids a syscall, or NULL. */
static inline const char *policy_syscall_rule(const struct policy *policy, int64_t number)
{
    bool blocked = number >= 0 && number < SYSCALL_LIMIT && policy->blocked_syscalls.has[number];
    return blocked ? "security.blocked_syscalls" : NULL;
}

extern const char *const verdict_names[VERDICT_LIMIT + 1];

/* The verdict from which `test` fails. */
int policy_failing_verdict(const struct options *options, enum verdict *verdict,
                           struct error *error);
