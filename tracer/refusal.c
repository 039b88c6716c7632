#include "tracer/refusal.h"

#include <errno.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "base/memory.h"

#define NEW_NAMESPACES                                                                             \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |  \
     CLONE_NEWNET)

/* A call is refused outright, or if it has any of some flags in one argument. */
static const struct {
    int number;
    const char *rule;
    int argument;
    uint32_t flags;
} forbidden[] = {
    {SYS_ptrace, "sandbox.ptrace"},
    {SYS_clone, "sandbox.untraced", 0, CLONE_UNTRACED},
    {SYS_clone, "sandbox.namespaces", 0, NEW_NAMESPACES},
    {SYS_unshare, "sandbox.namespaces", 0, NEW_NAMESPACES | CLONE_NEWTIME},
    {SYS_setns, "sandbox.namespaces"},
    /* A listener's verdict outranks our trap. */
    {SYS_seccomp, "sandbox.listener", 1, SECCOMP_FILTER_FLAG_NEW_LISTENER},
};

bool refusal_is_feigned_absence(int64_t number)
{
    return number == SYS_clone3 || number == SYS_io_uring_setup || number == SYS_io_uring_enter ||
           number == SYS_io_uring_register;
}

static bool is_contained_family(int family)
{
    return family == AF_UNIX || family == AF_INET || family == AF_INET6 || family == AF_NETLINK ||
           family == AF_PACKET;
}

struct refusal refusal_check(const struct syscall_entry *entry)
{
    const struct syscall_info *info = syscall_describe(entry->number);
    if (entry->foreign)
        return (struct refusal){ENOSYS, "sandbox.architecture"};
    if (!info->name || refusal_is_feigned_absence(entry->number))
        return (struct refusal){ENOSYS};
    if (info->classes & (CALL_MOUNT | CALL_KERNEL))
        return (struct refusal){EPERM,
                                info->classes & CALL_MOUNT ? "sandbox.mount" : "sandbox.kernel"};
    if ((entry->number == SYS_socket || entry->number == SYS_socketpair) &&
        !is_contained_family((int)entry->args[0]))
        return (struct refusal){EAFNOSUPPORT, "sandbox.socket_family"};
    for (size_t i = 0; i < COUNT_OF(forbidden); i++)
        if (forbidden[i].number == entry->number &&
            (!forbidden[i].flags || (entry->args[forbidden[i].argument] & forbidden[i].flags)))
            return (struct refusal){EPERM, forbidden[i].rule};
    return (struct refusal){0};
}
