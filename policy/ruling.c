#include "policy/ruling.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "policy/profile.h"

const char *ruling_by_lists(const struct policy *policy, int64_t number)
{
    if (!syscall_describe(number)->name)
        return NULL;
    if (policy->blocked_syscalls.has[number])
        return "security.blocked_syscalls";
    /* A program does not choose to make these: a stop or a signal makes it. */
    bool is_implied = number == SYS_restart_syscall || number == SYS_rt_sigreturn;
    if (policy->allowed_syscalls.is_given && !policy->allowed_syscalls.has[number] && !is_implied)
        return "security.allowed_syscalls";
    return NULL;
}

bool call_forks(int64_t number, const int64_t *args)
{
    return number == SYS_fork || number == SYS_vfork ||
           (number == SYS_clone && !(args[0] & CLONE_THREAD));
}

bool call_signals_another(int64_t number, const int64_t *args, struct caller caller)
{
    /* The owner of a descriptor gets its SIGIO, or any other signal that is asked for. */
    if (number == SYS_fcntl)
        return (int)args[1] == F_SETOWN_EX ||
               ((int)args[1] == F_SETOWN && (int)args[2] != caller.pid && (int)args[2] != 0);
    if (number == SYS_ioctl)
        return (int)args[1] == FIOSETOWN || (int)args[1] == SIOCSPGRP;
    int signal = syscall_find_arg(number, ARG_SIGNAL);
    if (signal <= 0 || (int)args[signal] == 0)
        return false;
    return number == SYS_pidfd_send_signal ||
           ((int)args[0] != caller.pid && (int)args[0] != caller.tid);
}

static const char *rule_by_privileges(const struct policy *policy, int64_t number,
                                      const int64_t *args, struct caller caller)
{
    if (!policy->allow_fork && call_forks(number, args))
        return "security.allow_fork";
    if (!policy->allow_exec && syscall_executes(number))
        return "security.allow_exec";
    if (!policy->allow_socket && number == SYS_socket)
        return "security.allow_socket";
    if (!policy->allow_signals && call_signals_another(number, args, caller))
        return "security.allow_signals";
    return NULL;
}

struct ruling ruling_for(const struct policy *policy, int64_t number, const int64_t *args,
                         struct caller caller)
{
    const char *rule = ruling_by_lists(policy, number);
    rule = rule ? rule : rule_by_privileges(policy, number, args, caller);
    struct ruling own = {rule,
                         policy->on_violation == ACTION_ASK ? ACTION_DENY : policy->on_violation,
                         EPERM, policy->on_violation == ACTION_ASK};
    if (!policy->profile || (rule && own.action == ACTION_KILL))
        return own;
    struct ruling profiles = profile_ruling(policy->profile, number, args);
    return profiles.rule && (!rule || profiles.action != ACTION_LOG) ? profiles : own;
}

bool ruling_may_object(const struct policy *policy, int64_t number)
{
    /* The other privileges concern calls that are never quiet. */
    return ruling_by_lists(policy, number) ||
           (!policy->allow_signals && (number == SYS_fcntl || number == SYS_ioctl)) ||
           (policy->denied.linked.count && (syscall_describe(number)->classes & CALL_WRITES)) ||
           (policy->profile && !profile_always_allows(policy->profile, number));
}
