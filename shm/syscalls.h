/* The syscall table: one row per call feeds the filter, the capture, the policy and the reports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SYSCALL_LIMIT = 512, /* above every number in the table */
    SYSCALL_ARGS = 6,
    ERRNO_LIMIT = 4096,
};

enum syscall_class {
    CALL_FILE = 1 << 0, /* takes a path */
    CALL_DESC = 1 << 1, /* takes or returns a descriptor */
    CALL_NETWORK = 1 << 2,
    CALL_PROCESS = 1 << 3,
    CALL_SIGNAL = 1 << 4,
    CALL_IPC = 1 << 5,
    CALL_MEMORY = 1 << 6,
    CALL_CREDS = 1 << 7,
    CALL_CLOCK = 1 << 8,
    CALL_MOUNT = 1 << 9,
    CALL_KERNEL = 1 << 10, /* reaches a part of the kernel that no namespace divides */

    CALL_WRITES = 1 << 11, /* changes the file at its path, other than by opening it */

    /* Frequent, and says nothing that the other calls and the change set do not: these run without
     * a stop under the `security` watch. */
    CALL_QUIET = 1 << 15,
};

/* shm/shapes.h says what each kind points to. No recording holds these numbers. */
enum syscall_arg {
    ARG_NONE,
    ARG_UNSHOWN, /* is in use, but has no place of its own in the text */

    /* Numbers. */
    ARG_INT,
    ARG_UNSIGNED,
    ARG_LONG,
    ARG_SIZE,
    ARG_HEX,
    ARG_POINTER,
    ARG_PID,
    ARG_OWNER, /* a user or a group */
    ARG_MODE,
    ARG_FILE_MODE,
    ARG_DEVICE,
    ARG_SIGNAL,
    ARG_FD,
    ARG_DIRFD,   /* the directory of the path that follows */
    ARG_COMMAND, /* decides what follows; see shm/signatures.h */
    ARG_IOCTL_COMMAND,
    ARG_FUTEX_COMMAND,
    ARG_FUTEX_OPERATION,
    ARG_FUTEX_BITSET,
    ARG_CLONE,   /* the flags, which decide how all the others are shown */
    ARG_RESUMED, /* stands for the call that restart_syscall continues */

    /* Constants and flags that have names. */
    ARG_ACCESS_FLAGS,
    ARG_ACCESS_MODE,
    ARG_ADVICE,
    ARG_AMBIENT_COMMAND,
    ARG_AT_FLAGS,
    ARG_CAPABILITY,
    ARG_CLOCK,
    ARG_CLONE_FLAGS,
    ARG_CLOSE_RANGE_FLAGS,
    ARG_DESCRIPTOR_FLAGS,
    ARG_DUMPABLE,
    ARG_EPOLL_COMMAND,
    ARG_EPOLL_FLAGS,
    ARG_EVENTFD_FLAGS,
    ARG_FALLOCATE_FLAGS,
    ARG_FAMILY,
    ARG_FILE_ADVICE,
    ARG_FLOCK_FLAGS,
    ARG_FLUSHED_QUEUE,
    ARG_ID_TYPE,
    ARG_INOTIFY_FLAGS,
    ARG_INOTIFY_MASK,
    ARG_IP_OPTION,
    ARG_IP_PROTOCOL,
    ARG_IPV6_OPTION,
    ARG_ITIMER,
    ARG_LOCKALL_FLAGS,
    ARG_MAP_FLAGS,
    ARG_MASK_COMMAND,
    ARG_MEMBARRIER_COMMAND,
    ARG_MEMFD_FLAGS,
    ARG_MESSAGE_FLAGS,
    ARG_MOUNT_FLAGS,
    ARG_NETLINK_PROTOCOL,
    ARG_OPEN_FLAGS,
    ARG_PIPE_FLAGS,
    ARG_PRIORITY_TARGET,
    ARG_PROTECTION,
    ARG_PTRACE_REQUEST,
    ARG_RANDOM_FLAGS,
    ARG_READ_WRITE_FLAGS,
    ARG_REMAP_FLAGS,
    ARG_RENAME_FLAGS,
    ARG_RESOURCE,
    ARG_SCHEDULER,
    ARG_SEALS,
    ARG_SECCOMP_COMMAND,
    ARG_SHUTDOWN,
    ARG_SIGNALFD_FLAGS,
    ARG_SOCKET_FLAGS,
    ARG_SOCKET_LEVEL,
    ARG_SOCKET_OPTION,
    ARG_SOCKET_TYPE,
    ARG_SPLICE_FLAGS,
    ARG_STATX_FLAGS,
    ARG_STATX_MASK,
    ARG_SYNC_FLAGS,
    ARG_TCP_OPTION,
    ARG_TIMER_FLAGS,
    ARG_TIMERFD_FLAGS,
    ARG_UNMOUNT_FLAGS,
    ARG_USAGE_TARGET,
    ARG_VMA_COMMAND,
    ARG_WAIT_FLAGS,
    ARG_WHENCE,
    ARG_XATTR_FLAGS,

    /* What the kernel reads. The length of a buffer, an array or an address follows it. */
    ARG_PATH,
    ARG_STRING,
    ARG_LONG_STRING, /* is shown whole, like a path, but is not looked up */
    ARG_ARGV,
    ARG_ENVIRONMENT,
    ARG_BUFFER,
    ARG_IOVECS,
    ARG_SOCKADDR,
    ARG_MSGHDR,
    ARG_MMSGHDRS,
    ARG_OPTION_VALUE,
    ARG_OPEN_HOW,
    ARG_CAPABILITY_HEADER,
    ARG_CLONE_ARGS,
    ARG_CPU_SET,
    ARG_EPOLL_EVENT,
    ARG_FLOCK,
    ARG_GROUPS,
    ARG_INT_IN,
    ARG_ITIMERSPEC,
    ARG_ITIMERVAL,
    ARG_OFFSET,
    ARG_RLIMIT,
    ARG_RSEQ,
    ARG_SCHED_PARAM,
    ARG_SIGACTION,
    ARG_SIGEVENT,
    ARG_SIGINFO,
    ARG_SIGNAL_FRAME,
    ARG_SIGNAL_STACK,
    ARG_SIGSET,
    ARG_SIGSET_AND_SIZE,
    ARG_TERMIOS,
    ARG_TIMESPEC,
    ARG_TIMESPEC_PAIR,
    ARG_TIMEVAL,
    ARG_TIMEVAL_PAIR,
    ARG_UTIMBUF,
    ARG_WINSIZE,

    /* What the kernel writes. */
    ARG_ADDRESS_OUT,
    ARG_BUFFER_OUT,
    ARG_CPU_SET_OUT,
    ARG_DIRENTS_OUT,
    ARG_EPOLL_EVENTS_OUT,
    ARG_FD_PAIR_OUT,
    ARG_FLOCK_OUT,
    ARG_GROUPS_OUT,
    ARG_INT_OUT,
    ARG_IOVECS_OUT,
    ARG_ITIMERSPEC_OUT,
    ARG_ITIMERVAL_OUT,
    ARG_MMSGHDRS_OUT,
    ARG_MSGHDR_OUT,
    ARG_OPTION_VALUE_OUT,
    ARG_PATH_OUT,
    ARG_RANDOM_OUT,
    ARG_RLIMIT_OUT,
    ARG_RUSAGE_OUT,
    ARG_SCHED_PARAM_OUT,
    ARG_SIGACTION_OUT,
    ARG_SIGINFO_OUT,
    ARG_SIGNAL_STACK_OUT,
    ARG_SIGSET_OUT,
    ARG_SOCKADDR_OUT,
    ARG_STAT_OUT,
    ARG_STATFS_OUT,
    ARG_STATX_OUT,
    ARG_STRING_OUT,
    ARG_SYSINFO_OUT,
    ARG_TERMIOS_OUT,
    ARG_TIME_LEFT_OUT,
    ARG_TIME_OUT,
    ARG_TIMES_OUT,
    ARG_TIMESPEC_OUT,
    ARG_TIMEVAL_OUT,
    ARG_TIMEZONE_OUT,
    ARG_UTSNAME_OUT,
    ARG_WAIT_STATUS_OUT,
    ARG_WINSIZE_OUT,

    /* What it reads and then writes. */
    ARG_CAPABILITIES,
    ARG_FD_SET,
    ARG_LENGTH_IN_OUT,
    ARG_OFFSET_IN_OUT,
    ARG_POLLFDS,
    ARG_TIMESPEC_IN_OUT,
    ARG_TIMEVAL_IN_OUT,

    /* Only within structures and results. */
    ARG_ACTION_FLAGS,
    ARG_CAPABILITY_VERSION,
    ARG_CONTROL_MODES,
    ARG_CONTROL_TYPE,
    ARG_CPU,
    ARG_EPOLL_MASK,
    ARG_FILE_TYPE,
    ARG_FILESYSTEM,
    ARG_FILESYSTEM_FLAGS,
    ARG_FILESYSTEM_ID,
    ARG_HANDLER,
    ARG_INPUT_MODES,
    ARG_LIMIT,
    ARG_LINGER,
    ARG_LOADS,
    ARG_LOCAL_MODES,
    ARG_LOCK_TYPE,
    ARG_NOTIFICATION,
    ARG_OUTPUT_MODES,
    ARG_PEER,
    ARG_POLL_MASK,
    ARG_RESOLVE_FLAGS,
    ARG_RSEQ_SLICE,
    ARG_STACK_FLAGS,
    ARG_STATX_ATTRIBUTES,
    ARG_TEXT,
    ARG_TICKS,
    ARG_TIME,
    ARG_WAIT_STATUS,

    ARG_KIND_LIMIT,
};

struct syscall_info {
    const char *name;
    uint16_t classes;
    uint8_t args[SYSCALL_ARGS];
    uint8_t result; /* its kind, unless it is a plain number */
};

extern const struct syscall_info syscall_table[SYSCALL_LIMIT];

/* The row for any number. An unknown one gets a row without a name. */
static inline const struct syscall_info *syscall_describe(int64_t number)
{
    static const struct syscall_info unknown;
    return number >= 0 && number < SYSCALL_LIMIT ? &syscall_table[number] : &unknown;
}

static inline bool result_is_error(int64_t result)
{
    return result < 0 && result > -ERRNO_LIMIT;
}

struct syscall_name {
    char text[32];
};

/* The call's name, or "syscall_N". */
struct syscall_name syscall_name(int64_t number);

/* The number for a name in either case, or -1. */
int syscall_find(const char *name);

/* The class for a name such as "%network", or 0. */
unsigned syscall_find_class(const char *name);

/* The name of the call or the class that a mistyped one is nearest to. */
const char *syscall_suggest(const char *typed);

/* The position of a call's first argument of this kind, or -1. */
int syscall_find_arg(int64_t number, enum syscall_arg kind);

bool syscall_opens(int64_t number);
bool syscall_executes(int64_t number);
bool syscall_renames(int64_t number);
bool syscall_links(int64_t number);
bool syscall_clones(int64_t number);
bool syscall_sends(int64_t number); /* bytes from its memory to a descriptor */

/* Whether a call adds a name to a directory, other than by opening; or adds, moves or removes one.
 */
bool syscall_makes_entry(int64_t number);
bool syscall_changes_entry(int64_t number);
