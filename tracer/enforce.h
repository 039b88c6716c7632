/* Holds each call against the sandbox's own refusals and the policy in force.
 *
 * Syscall rules are kept here. Path rules are kept by the kernel, since a path in a tracee's memory
 * can change after we have read it: here a failure only gets its reason, and a denied name is
 * turned away early, with the same error for root as for anyone. */
#pragma once

#include "policy/ruling.h"
#include "tracer/sandbox/grants.h"
#include "tracer/task.h"

struct enforcer {
    const struct grants *grants;
    struct procfs *procfs;
};

/* Both name the rule in the call's record, and return what is to happen to the call. */

/* After capture_entry(). */
struct ruling enforce_at_entry(const struct enforcer *enforcer, const struct policy *policy,
                               struct task *task, const struct syscall_entry *entry);

/* After capture_result(). An error is what the call has to return instead. */
struct ruling enforce_at_exit(const struct enforcer *enforcer, const struct policy *policy,
                              struct task *task);
