#include "tracer/tracee.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "tracer/arch.h"

enum {
    SYSCALL_TRAP = SIGTRAP | 0x80
};

enum stop stop_classify(int status)
{
    if (!WIFSTOPPED(status))
        return STOP_GONE;
    switch (status >> 16) {
    case PTRACE_EVENT_SECCOMP:
        return STOP_SYSCALL_ENTRY;
    case PTRACE_EVENT_CLONE:
    case PTRACE_EVENT_FORK:
    case PTRACE_EVENT_VFORK:
        return STOP_CLONE;
    case PTRACE_EVENT_EXEC:
        return STOP_EXEC;
    case PTRACE_EVENT_STOP:
        return WSTOPSIG(status) == SIGTRAP ? STOP_WAKING : STOP_GROUP;
    default:
        return WSTOPSIG(status) == SYSCALL_TRAP ? STOP_SYSCALL_EXIT : STOP_SIGNAL;
    }
}

int tracee_seize(pid_t tid, bool is_ours)
{
    long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                   PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |
                   (is_ours ? PTRACE_O_TRACESECCOMP | PTRACE_O_EXITKILL : 0);
    return ptrace(PTRACE_SEIZE, tid, NULL, options) < 0 ? -errno : 0;
}

void tracee_resume(pid_t tid, bool until_exit, int signal)
{
    ptrace(until_exit ? PTRACE_SYSCALL : PTRACE_CONT, tid, NULL, (long)signal);
}

void tracee_interrupt(pid_t tid)
{
    ptrace(PTRACE_INTERRUPT, tid, NULL, NULL);
}

void tracee_listen(pid_t tid)
{
    ptrace(PTRACE_LISTEN, tid, NULL, NULL);
}

bool tracee_syscall_entry(pid_t tid, struct syscall_entry *entry)
{
    struct __ptrace_syscall_info info;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, tid, sizeof info, &info) < 0 ||
        (info.op != PTRACE_SYSCALL_INFO_SECCOMP && info.op != PTRACE_SYSCALL_INFO_ENTRY))
        return false;
    /* Both kinds of entry begin with these two members. */
    entry->number = (int32_t)info.seccomp.nr; /* the kernel looks at no more than this */
    memcpy(entry->args, info.seccomp.args, sizeof entry->args);
    entry->foreign = arch_is_foreign(info.arch, entry->number);
    return true;
}

bool tracee_syscall_result(pid_t tid, int64_t *result)
{
    return tracee_get_register(tid, arch_registers.result, result);
}

bool tracee_signal_info(pid_t tid, siginfo_t *info)
{
    return ptrace(PTRACE_GETSIGINFO, tid, NULL, info) == 0;
}

pid_t tracee_event_task(pid_t tid)
{
    unsigned long message;
    return ptrace(PTRACE_GETEVENTMSG, tid, NULL, &message) < 0 ? -1 : (pid_t)message;
}

bool tracee_get_register(pid_t tid, size_t offset, int64_t *value)
{
    errno = 0;
    *value = ptrace(PTRACE_PEEKUSER, tid, offset, NULL);
    return errno == 0;
}

bool tracee_set_register(pid_t tid, size_t offset, int64_t value)
{
    return ptrace(PTRACE_POKEUSER, tid, offset, value) == 0;
}

void tracee_skip_syscall(pid_t tid, int64_t result)
{
    if ((!tracee_set_register(tid, arch_registers.number, -1) ||
         !tracee_set_register(tid, arch_registers.result, result)) &&
        errno != ESRCH)
        kill(tid, SIGKILL);
}

void tracee_repeat_syscall(pid_t tid, int64_t number)
{
    int64_t next;
    if (tracee_get_register(tid, arch_registers.instruction, &next) &&
        tracee_set_register(tid, arch_registers.instruction, next - arch_registers.syscall_size))
        tracee_set_register(tid, arch_registers.result, number);
}

bool tracee_park(pid_t tid, const struct syscall_entry *entry, int64_t mark, struct parked *parked)
{
    /* Whoever may read its memory may seize it. And a call through the vsyscall page has no
     * instruction that could be repeated. */
    uint64_t instruction = 0, every_signal = UINT64_MAX;
    *parked = (struct parked){entry->number, entry->args[0]};
    if (!tracee_get_register(tid, arch_registers.instruction, &parked->instruction))
        return false;
    parked->instruction -= arch_registers.syscall_size;
    tracee_read(tid, parked->instruction, &instruction, arch_registers.syscall_size);
    return instruction == arch_registers.syscall_instruction &&
           ptrace(PTRACE_GETSIGMASK, tid, sizeof parked->signal_mask, &parked->signal_mask) == 0 &&
           ptrace(PTRACE_SETSIGMASK, tid, sizeof every_signal, &every_signal) == 0 &&
           tracee_set_register(tid, arch_registers.number, SYS_pause) &&
           tracee_set_register(tid, arch_registers.args[0], mark) &&
           ptrace(PTRACE_DETACH, tid, NULL, NULL) == 0;
}

void tracee_unpark(pid_t tid, const struct parked *parked)
{
    tracee_skip_syscall(tid, parked->number);
    tracee_set_register(tid, arch_registers.args[0], parked->first_argument);
    tracee_set_register(tid, arch_registers.instruction, parked->instruction);
    ptrace(PTRACE_SETSIGMASK, tid, sizeof parked->signal_mask, &parked->signal_mask);
}

size_t tracee_read(pid_t tid, int64_t address, void *buffer, size_t size)
{
    struct iovec local = {buffer, size}, remote = {(void *)address, size};
    ssize_t copied = address && size ? process_vm_readv(tid, &local, 1, &remote, 1, 0) : 0;
    return MAX(copied, 0);
}

size_t tracee_read_string(pid_t tid, int64_t address, char *buffer, size_t size)
{
    /* Each page that a read touches has to be pinned, and nearly every path is short. */
    enum {
        PAGE = 4096,
        FIRST_TRY = 256
    };
    size_t length = 0;
    while (length < size) {
        uint64_t at = (uint64_t)address + length;
        size_t wanted = MIN(MIN(PAGE - at % PAGE, size - length), length ? PAGE : FIRST_TRY);
        size_t copied = tracee_read(tid, (int64_t)at, buffer + length, wanted);
        size_t text = strnlen(buffer + length, copied);
        length += text;
        if (text < wanted)
            break;
    }
    return length;
}
