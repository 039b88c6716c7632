/* What a policy says about one syscall. It goes by the number and the registers alone. */
#pragma once

#include "policy/policy.h"

struct ruling {
    const char *rule; /* the key that objects, or NULL if the call is allowed */
    enum action action;
    int error;
    bool is_askable; /* a dashboard may overrule it */
};

/* Who makes the call, by the sandbox's ids. */
struct caller {
    int pid, tid;
};

struct ruling ruling_for(const struct policy *policy, int64_t number, const int64_t *args,
                         struct caller caller);

/* Whether the policy could object to this call, with any arguments. */
bool ruling_may_object(const struct policy *policy, int64_t number);

/* The key of the list that forbids a call whatever its arguments, or NULL. */
const char *ruling_by_lists(const struct policy *policy, int64_t number);

/* Whether a call makes a process, or signals another one. */
bool call_forks(int64_t number, const int64_t *args);
bool call_signals_another(int64_t number, const int64_t *args, struct caller caller);
