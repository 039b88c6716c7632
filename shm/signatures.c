#include "shm/signatures.h"

#include <asm/prctl.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#include "base/memory.h"

struct command {
    uint32_t value;
    const char *name;
    uint8_t args[4]; /* those after it */
    uint8_t result;
};

#define NAMED(constant) constant, #constant

static const struct command ioctl_commands[] = {
    {NAMED(TCGETS), {ARG_TERMIOS_OUT}},
    {NAMED(TCSETS), {ARG_TERMIOS}},
    {NAMED(TCSETSW), {ARG_TERMIOS}},
    {NAMED(TCSETSF), {ARG_TERMIOS}},
    {0x802c542a, "TCGETS2", {ARG_TERMIOS_OUT}},
    {0x402c542b, "TCSETS2", {ARG_TERMIOS}},
    {0x402c542c, "TCSETSW2", {ARG_TERMIOS}},
    {0x402c542d, "TCSETSF2", {ARG_TERMIOS}},
    {NAMED(TCSBRK), {ARG_INT}},
    {NAMED(TCXONC), {ARG_INT}},
    {NAMED(TCFLSH), {ARG_FLUSHED_QUEUE}},
    {NAMED(TIOCEXCL)},
    {NAMED(TIOCSCTTY), {ARG_INT}},
    {NAMED(TIOCNOTTY)},
    {NAMED(TIOCGPGRP), {ARG_INT_OUT}},
    {NAMED(TIOCSPGRP), {ARG_INT_IN}},
    {NAMED(TIOCGSID), {ARG_INT_OUT}},
    {NAMED(TIOCOUTQ), {ARG_INT_OUT}},
    {NAMED(TIOCSTI), {ARG_POINTER}},
    {NAMED(TIOCLINUX), {ARG_POINTER}},
    {NAMED(TIOCGWINSZ), {ARG_WINSIZE_OUT}},
    {NAMED(TIOCSWINSZ), {ARG_WINSIZE}},
    {NAMED(TIOCPKT), {ARG_INT_IN}},
    {NAMED(TIOCGPTN), {ARG_INT_OUT}},
    {NAMED(TIOCSPTLCK), {ARG_INT_IN}},
    {NAMED(TIOCGPTPEER), {ARG_HEX}},
    {NAMED(FIONREAD), {ARG_INT_OUT}},
    {NAMED(FIONBIO), {ARG_INT_IN}},
    {NAMED(FIOASYNC), {ARG_INT_IN}},
    {NAMED(FIOCLEX)},
    {NAMED(FIONCLEX)},
    {NAMED(SIOCGIFNAME), {ARG_POINTER}},
    {NAMED(SIOCGIFCONF), {ARG_POINTER}},
    {NAMED(SIOCGIFFLAGS), {ARG_POINTER}},
    {NAMED(SIOCSIFFLAGS), {ARG_POINTER}},
    {NAMED(SIOCGIFADDR), {ARG_POINTER}},
    {NAMED(SIOCGIFMTU), {ARG_POINTER}},
    {NAMED(SIOCGIFHWADDR), {ARG_POINTER}},
    {NAMED(SIOCGIFINDEX), {ARG_POINTER}},
    {NAMED(BLKGETSIZE64), {ARG_POINTER}},
    {0x40049409, "BTRFS_IOC_CLONE or FICLONE", {ARG_INT}},
    {0x80086601, "FS_IOC_GETFLAGS", {ARG_POINTER}},
    {0x40086602, "FS_IOC_SETFLAGS", {ARG_POINTER}},
    {0xc020660b, "FS_IOC_FIEMAP", {ARG_POINTER}},
    {0x400454ca, "TUNSETIFF", {ARG_POINTER}},
};

static const struct command fcntl_commands[] = {
    {NAMED(F_DUPFD), {ARG_LONG}, ARG_FD},
    {NAMED(F_DUPFD_CLOEXEC), {ARG_LONG}, ARG_FD},
    {NAMED(F_GETFD), {ARG_NONE}, ARG_DESCRIPTOR_FLAGS},
    {NAMED(F_SETFD), {ARG_DESCRIPTOR_FLAGS}},
    {NAMED(F_GETFL), {ARG_NONE}, ARG_OPEN_FLAGS},
    {NAMED(F_SETFL), {ARG_OPEN_FLAGS}},
    {NAMED(F_GETLK), {ARG_FLOCK_OUT}},
    {NAMED(F_SETLK), {ARG_FLOCK}},
    {NAMED(F_SETLKW), {ARG_FLOCK}},
    {NAMED(F_OFD_GETLK), {ARG_FLOCK_OUT}},
    {NAMED(F_OFD_SETLK), {ARG_FLOCK}},
    {NAMED(F_OFD_SETLKW), {ARG_FLOCK}},
    {NAMED(F_GETOWN)},
    {NAMED(F_SETOWN), {ARG_PID}},
    {NAMED(F_GETOWN_EX), {ARG_POINTER}},
    {NAMED(F_SETOWN_EX), {ARG_POINTER}},
    {NAMED(F_GETSIG), {ARG_NONE}, ARG_SIGNAL},
    {NAMED(F_SETSIG), {ARG_SIGNAL}},
    {NAMED(F_GETLEASE), {ARG_NONE}, ARG_LOCK_TYPE},
    {NAMED(F_SETLEASE), {ARG_LOCK_TYPE}},
    {NAMED(F_NOTIFY), {ARG_HEX}},
    {NAMED(F_GETPIPE_SZ)},
    {NAMED(F_SETPIPE_SZ), {ARG_LONG}},
    {NAMED(F_GET_SEALS), {ARG_NONE}, ARG_SEALS},
    {NAMED(F_ADD_SEALS), {ARG_SEALS}},
};

static const struct command futex_commands[] = {
    {NAMED(FUTEX_WAIT), {ARG_UNSIGNED, ARG_TIMESPEC}},
    {NAMED(FUTEX_WAKE), {ARG_UNSIGNED}},
    {NAMED(FUTEX_WAIT_BITSET), {ARG_UNSIGNED, ARG_TIMESPEC, ARG_NONE, ARG_FUTEX_BITSET}},
    {NAMED(FUTEX_WAKE_BITSET), {ARG_UNSIGNED, ARG_NONE, ARG_NONE, ARG_FUTEX_BITSET}},
    {NAMED(FUTEX_REQUEUE), {ARG_UNSIGNED, ARG_UNSIGNED, ARG_POINTER}},
    {NAMED(FUTEX_CMP_REQUEUE), {ARG_UNSIGNED, ARG_UNSIGNED, ARG_POINTER, ARG_UNSIGNED}},
    {NAMED(FUTEX_WAKE_OP), {ARG_UNSIGNED, ARG_UNSIGNED, ARG_POINTER, ARG_FUTEX_OPERATION}},
    {NAMED(FUTEX_LOCK_PI), {ARG_NONE, ARG_TIMESPEC}},
    {13, "FUTEX_LOCK_PI2", {ARG_NONE, ARG_TIMESPEC}},
    {NAMED(FUTEX_UNLOCK_PI)},
    {NAMED(FUTEX_TRYLOCK_PI)},
    {NAMED(FUTEX_WAIT_REQUEUE_PI), {ARG_UNSIGNED, ARG_TIMESPEC, ARG_POINTER}},
    {NAMED(FUTEX_CMP_REQUEUE_PI), {ARG_UNSIGNED, ARG_UNSIGNED, ARG_POINTER, ARG_UNSIGNED}},
};

static const struct command prctl_commands[] = {
    {NAMED(PR_SET_PDEATHSIG), {ARG_SIGNAL}},
    {NAMED(PR_GET_PDEATHSIG), {ARG_INT_OUT}},
    {NAMED(PR_GET_DUMPABLE), {ARG_NONE}, ARG_DUMPABLE},
    {NAMED(PR_SET_DUMPABLE), {ARG_DUMPABLE}},
    {NAMED(PR_GET_KEEPCAPS)},
    {NAMED(PR_SET_KEEPCAPS), {ARG_SIZE}},
    {NAMED(PR_SET_NAME), {ARG_STRING}},
    {NAMED(PR_GET_NAME), {ARG_STRING_OUT}},
    {NAMED(PR_GET_SECCOMP)},
    {NAMED(PR_SET_SECCOMP), {ARG_SIZE, ARG_POINTER}},
    {NAMED(PR_CAPBSET_READ), {ARG_CAPABILITY}},
    {NAMED(PR_CAPBSET_DROP), {ARG_CAPABILITY}},
    {NAMED(PR_GET_SECUREBITS)},
    {NAMED(PR_SET_SECUREBITS), {ARG_HEX}},
    {NAMED(PR_GET_TIMERSLACK)},
    {NAMED(PR_SET_TIMERSLACK), {ARG_SIZE}},
    {NAMED(PR_SET_MM), {ARG_HEX, ARG_HEX, ARG_HEX, ARG_HEX}},
    {NAMED(PR_SET_PTRACER), {ARG_PID}},
    {NAMED(PR_SET_CHILD_SUBREAPER), {ARG_SIZE}},
    {NAMED(PR_GET_CHILD_SUBREAPER), {ARG_INT_OUT}},
    {NAMED(PR_SET_NO_NEW_PRIVS), {ARG_SIZE, ARG_HEX, ARG_HEX, ARG_HEX}},
    {NAMED(PR_GET_NO_NEW_PRIVS), {ARG_HEX, ARG_HEX, ARG_HEX, ARG_HEX}},
    {NAMED(PR_GET_TID_ADDRESS), {ARG_ADDRESS_OUT}},
    {NAMED(PR_SET_THP_DISABLE), {ARG_SIZE, ARG_HEX, ARG_HEX, ARG_HEX}},
    {NAMED(PR_GET_THP_DISABLE), {ARG_HEX, ARG_HEX, ARG_HEX, ARG_HEX}},
    {NAMED(PR_CAP_AMBIENT), {ARG_AMBIENT_COMMAND, ARG_CAPABILITY, ARG_HEX, ARG_HEX}},
    {0x53564d41, "PR_SET_VMA", {ARG_VMA_COMMAND, ARG_POINTER, ARG_SIZE, ARG_STRING}},
};

static const struct command arch_prctl_commands[] = {
    {NAMED(ARCH_SET_FS), {ARG_HEX}},    {NAMED(ARCH_GET_FS), {ARG_ADDRESS_OUT}},
    {NAMED(ARCH_SET_GS), {ARG_HEX}},    {NAMED(ARCH_GET_GS), {ARG_ADDRESS_OUT}},
    {NAMED(ARCH_SET_CPUID), {ARG_HEX}}, {NAMED(ARCH_GET_CPUID)},
};

static const struct multiplexer {
    int number;
    int position;
    uint32_t modifiers; /* bits that are no part of the command */
    const char *prefix;
    const struct command *commands;
    size_t count;
} multiplexers[] = {
    {SYS_ioctl, 1, 0, "_IOC", ioctl_commands, COUNT_OF(ioctl_commands)},
    {SYS_fcntl, 1, 0, "F_", fcntl_commands, COUNT_OF(fcntl_commands)},
    {SYS_futex, 1, ~FUTEX_CMD_MASK, "FUTEX_", futex_commands, COUNT_OF(futex_commands)},
    {SYS_prctl, 0, 0, "PR_", prctl_commands, COUNT_OF(prctl_commands)},
    {SYS_arch_prctl, 0, 0, "ARCH_", arch_prctl_commands, COUNT_OF(arch_prctl_commands)},
};

enum {
    ALL_BITS = -1,
    OPEN_CREATES = O_CREAT | (O_TMPFILE & ~O_DIRECTORY),
};

/* Where the masked argument at `position` has this value, the one at `changed` has another kind. */
static const struct variation {
    int number;
    int position;
    int mask, value;
    int changed;
    enum syscall_arg kind;
} variations[] = {
    {SYS_open, 1, OPEN_CREATES, 0, 2, ARG_NONE},
    {SYS_openat, 2, OPEN_CREATES, 0, 3, ARG_NONE},
    {SYS_mremap, 3, MREMAP_FIXED, 0, 4, ARG_NONE},
    {SYS_mknod, 1, 0, 0, 1, ARG_FILE_MODE},
    {SYS_mknod, 1, S_IFCHR, 0, 2, ARG_NONE}, /* both kinds of device have this bit */
    {SYS_mknodat, 2, 0, 0, 2, ARG_FILE_MODE},
    {SYS_mknodat, 2, S_IFCHR, 0, 3, ARG_NONE},
    {SYS_clone, 0, CLONE_PARENT_SETTID, CLONE_PARENT_SETTID, 2, ARG_INT_OUT},
    {SYS_clone, 0, CLONE_PIDFD, CLONE_PIDFD, 2, ARG_INT_OUT},
    {SYS_epoll_ctl, 1, ALL_BITS, EPOLL_CTL_DEL, 3, ARG_POINTER},
    {SYS_clock_nanosleep, 1, TIMER_ABSTIME, TIMER_ABSTIME, 3, ARG_POINTER},
    {SYS_mount, 3, MS_BIND, MS_BIND, 2, ARG_POINTER},
    {SYS_mount, 3, MS_REMOUNT, MS_REMOUNT, 2, ARG_POINTER},
    {SYS_sendmmsg, 0, 0, 0, 1, ARG_MMSGHDRS},
    {SYS_socket, 0, ALL_BITS, AF_INET, 2, ARG_IP_PROTOCOL},
    {SYS_socket, 0, ALL_BITS, AF_INET6, 2, ARG_IP_PROTOCOL},
    {SYS_socket, 0, ALL_BITS, AF_NETLINK, 2, ARG_NETLINK_PROTOCOL},
    {SYS_setsockopt, 1, ALL_BITS, SOL_SOCKET, 2, ARG_SOCKET_OPTION},
    {SYS_setsockopt, 1, ALL_BITS, IPPROTO_IP, 2, ARG_IP_OPTION},
    {SYS_setsockopt, 1, ALL_BITS, IPPROTO_IPV6, 2, ARG_IPV6_OPTION},
    {SYS_setsockopt, 1, ALL_BITS, IPPROTO_TCP, 2, ARG_TCP_OPTION},
    {SYS_getsockopt, 1, ALL_BITS, SOL_SOCKET, 2, ARG_SOCKET_OPTION},
    {SYS_getsockopt, 1, ALL_BITS, IPPROTO_IP, 2, ARG_IP_OPTION},
    {SYS_getsockopt, 1, ALL_BITS, IPPROTO_IPV6, 2, ARG_IPV6_OPTION},
    {SYS_getsockopt, 1, ALL_BITS, IPPROTO_TCP, 2, ARG_TCP_OPTION},
};

static void apply_command(struct signature *signature, const struct multiplexer *multiplexer,
                          const int64_t *args)
{
    uint32_t value = args[multiplexer->position] & ~multiplexer->modifiers;
    signature->prefix = multiplexer->prefix;
    for (size_t i = 0; i < multiplexer->count; i++) {
        const struct command *command = &multiplexer->commands[i];
        if (command->value != value)
            continue;
        memcpy(signature->args + multiplexer->position + 1, command->args, sizeof command->args);
        signature->result = command->result;
        signature->command = command->name;
        return;
    }
}

struct signature signature_of(const struct record_syscall *call)
{
    const struct syscall_info *info = syscall_describe(call->number);
    if (!info->name || (call->flags & SYSCALL_FOREIGN))
        return (struct signature){{ARG_HEX, ARG_HEX, ARG_HEX, ARG_HEX, ARG_HEX, ARG_HEX}};
    struct signature signature = {.result = info->result};
    memcpy(signature.args, info->args, sizeof signature.args);
    for (size_t i = 0; i < COUNT_OF(multiplexers); i++)
        if (multiplexers[i].number == call->number)
            apply_command(&signature, &multiplexers[i], call->args);
    for (const struct variation *row = variations; row < variations + COUNT_OF(variations); row++)
        if (row->number == call->number &&
            ((int)call->args[row->position] & row->mask) == row->value)
            signature.args[row->changed] = row->kind;
    return signature;
}
