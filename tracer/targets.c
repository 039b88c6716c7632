#include "tracer/targets.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/syscall.h>

/* A rename or a removal changes what any process's descriptors lead to, so all lanes share this. */
static atomic_uint generation;

static struct target *entries_of(struct targets *targets, int fd)
{
    return targets->entries[(unsigned)fd % TARGETS_DESCRIPTORS];
}

struct bytes targets_find(struct targets *targets, pid_t pid, int fd)
{
    const struct target *target = &entries_of(targets, fd)[pid % TARGETS_PROCESSES];
    if (target->pid != pid || target->fd != fd || target->generation != generation)
        return (struct bytes){0};
    return (struct bytes){target->path, target->size};
}

void targets_remember(struct targets *targets, pid_t pid, int fd, struct bytes path)
{
    struct target *target = &entries_of(targets, fd)[pid % TARGETS_PROCESSES];
    target->pid = 0;
    if (!path.size || path.size > sizeof target->path)
        return;
    target->pid = pid;
    target->fd = fd;
    target->generation = generation;
    target->size = path.size;
    memcpy(target->path, path.data, path.size);
}

/* For every process, since two can share their descriptors or their working directory. */
static void forget_descriptor(struct targets *targets, int fd)
{
    for (int i = 0; i < TARGETS_PROCESSES; i++)
        entries_of(targets, fd)[i].pid = 0;
}

void targets_on_call(struct targets *targets, const struct record_syscall *call)
{
    switch (call->number) {
    case SYS_close:
        forget_descriptor(targets, (int)call->args[0]);
        break;
    case SYS_dup2:
    case SYS_dup3:
        forget_descriptor(targets, (int)call->args[1]);
        break;
    case SYS_chdir:
    case SYS_fchdir:
        forget_descriptor(targets, AT_FDCWD);
        break;
    case SYS_close_range:
    case SYS_io_uring_enter:
    case SYS_unshare:
    case SYS_setns:
    case SYS_unlink:
    case SYS_unlinkat:
    case SYS_rmdir:
        generation++;
        break;
    default:
        if (syscall_renames(call->number) || (syscall_describe(call->number)->classes & CALL_MOUNT))
            generation++;
    }
}

void targets_forget_process(struct targets *targets, pid_t pid)
{
    for (int fd = 0; fd < TARGETS_DESCRIPTORS; fd++)
        entries_of(targets, fd)[pid % TARGETS_PROCESSES].pid = 0;
}
