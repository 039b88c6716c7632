#include "shm/shapes.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <termios.h>
#include <time.h>
#include <utime.h>

#define THROUGH(type, member) (offsetof(type, member) + sizeof((type *)0)->member)

enum {
    IN_OUT = ON_ENTRY | ON_SUCCESS,
    ON_RETURN = ON_SUCCESS | ON_FAILURE,
    SIGINFO_SIZE = 48, /* the kernel fills in no more */
    SIGSET_SIZE = 8,
    CPU_SET_LIMIT = 1024,
    CAPABILITIES_SIZE = 24,
    TASK_NAME_LIMIT = 16,
    TERMIOS_SIZE = THROUGH(struct termios, c_lflag),
    STAT_IDENTITY = 0x3bf,  /* the device, the inode, the links and the owners */
    STATX_IDENTITY = 0x372, /* the block size, the links, the owners and the inode */
};

const struct shape shapes[ARG_KIND_LIMIT] = {
    [ARG_FD] = {FORM_DESCRIPTOR, ON_ENTRY},
    [ARG_DIRFD] = {FORM_DESCRIPTOR, ON_ENTRY},

    [ARG_PATH] = {FORM_PATH, ON_FAILURE},
    [ARG_STRING] = {FORM_STRING, ON_ENTRY},
    [ARG_LONG_STRING] = {FORM_STRING, ON_ENTRY, PATH_MAX - 1},
    [ARG_ARGV] = {FORM_ARGV, ON_ENTRY},
    [ARG_ENVIRONMENT] = {FORM_ENVIRONMENT, ON_ENTRY},
    [ARG_BUFFER] = {FORM_BUFFER, ON_ENTRY, .count = COUNT_NEXT},
    [ARG_IOVECS] = {FORM_IOVECS, ON_ENTRY, .count = COUNT_NEXT},
    [ARG_SOCKADDR] = {FORM_IN_RECORD},
    [ARG_MSGHDR] = {FORM_MSGHDR, ON_ENTRY},
    [ARG_MMSGHDRS] = {FORM_MMSGHDRS, ON_RETURN, .count = COUNT_NEXT},
    [ARG_OPTION_VALUE] = {FORM_BUFFER, ON_ENTRY, .count = COUNT_NEXT},
    [ARG_OPEN_HOW] = {FORM_IN_RECORD},
    [ARG_CAPABILITY_HEADER] = {FORM_OBJECT, ON_ENTRY, 2 * sizeof(int)},
    [ARG_CLONE_ARGS] = {FORM_CLONE_ARGS, IN_OUT, sizeof(struct kernel_clone_args)},
    [ARG_CPU_SET] = {FORM_BUFFER, ON_ENTRY, CPU_SET_LIMIT, .count = COUNT_PREVIOUS},
    [ARG_EPOLL_EVENT] = {FORM_OBJECT, ON_ENTRY, sizeof(struct epoll_event)},
    [ARG_FLOCK] = {FORM_OBJECT, ON_ENTRY, THROUGH(struct flock, l_len)},
    [ARG_GROUPS] = {FORM_ARRAY, ON_ENTRY, sizeof(gid_t), ARG_OWNER, COUNT_PREVIOUS},
    [ARG_INT_IN] = {FORM_OBJECT, ON_ENTRY, sizeof(int), ARG_INT},
    [ARG_ITIMERSPEC] = {FORM_OBJECT, ON_ENTRY, sizeof(struct itimerspec)},
    [ARG_ITIMERVAL] = {FORM_OBJECT, ON_ENTRY, sizeof(struct itimerval)},
    [ARG_OFFSET] = {FORM_OBJECT, ON_ENTRY, sizeof(off_t), ARG_LONG},
    [ARG_RLIMIT] = {FORM_OBJECT, ON_ENTRY, sizeof(struct rlimit)},
    [ARG_RSEQ] = {FORM_OBJECT, ON_ENTRY, sizeof(struct kernel_rseq)},
    [ARG_SCHED_PARAM] = {FORM_OBJECT, ON_ENTRY, sizeof(int)},
    [ARG_SIGACTION] = {FORM_OBJECT, ON_ENTRY, sizeof(struct kernel_sigaction)},
    [ARG_SIGEVENT] = {FORM_OBJECT, ON_ENTRY, THROUGH(struct sigevent, sigev_notify)},
    [ARG_SIGINFO] = {FORM_OBJECT, ON_ENTRY, SIGINFO_SIZE},
    [ARG_SIGNAL_FRAME] = {FORM_SIGNAL_FRAME, ON_ENTRY, SIGSET_SIZE},
    [ARG_SIGNAL_STACK] = {FORM_OBJECT, ON_ENTRY, sizeof(stack_t)},
    [ARG_SIGSET] = {FORM_OBJECT, ON_ENTRY, SIGSET_SIZE},
    [ARG_SIGSET_AND_SIZE] = {FORM_SIGSET_AND_SIZE, ON_ENTRY, sizeof(struct kernel_sigset_and_size)},
    [ARG_TERMIOS] = {FORM_OBJECT, ON_ENTRY, TERMIOS_SIZE},
    [ARG_TIMESPEC] = {FORM_OBJECT, ON_ENTRY, sizeof(struct timespec)},
    [ARG_TIMESPEC_PAIR] = {FORM_ARRAY, ON_ENTRY, sizeof(struct timespec), .count = COUNT_TWO},
    [ARG_TIMEVAL] = {FORM_OBJECT, ON_ENTRY, sizeof(struct timeval)},
    [ARG_TIMEVAL_PAIR] = {FORM_ARRAY, ON_ENTRY, sizeof(struct timeval), .count = COUNT_TWO},
    [ARG_UTIMBUF] = {FORM_OBJECT, ON_ENTRY, sizeof(struct utimbuf)},
    [ARG_WINSIZE] = {FORM_OBJECT, ON_ENTRY, sizeof(struct winsize)},

    [ARG_ADDRESS_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(void *), ARG_POINTER},
    [ARG_BUFFER_OUT] = {FORM_BUFFER, ON_SUCCESS, .count = COUNT_RESULT_WITHIN_NEXT},
    [ARG_CPU_SET_OUT] = {FORM_BUFFER, ON_SUCCESS, CPU_SET_LIMIT, ARG_CPU_SET, COUNT_RESULT},
    [ARG_DIRENTS_OUT] = {FORM_DIRENTS, ON_SUCCESS, .count = COUNT_RESULT},
    [ARG_EPOLL_EVENTS_OUT] = {FORM_ARRAY, ON_SUCCESS, sizeof(struct epoll_event), ARG_EPOLL_EVENT,
                              COUNT_RESULT},
    [ARG_FD_PAIR_OUT] = {FORM_FD_PAIR, ON_SUCCESS, sizeof(int), ARG_FD, COUNT_TWO},
    [ARG_FLOCK_OUT] = {FORM_OBJECT, ON_SUCCESS, THROUGH(struct flock, l_pid), ARG_FLOCK},
    [ARG_GROUPS_OUT] = {FORM_ARRAY, ON_SUCCESS, sizeof(gid_t), ARG_OWNER,
                        COUNT_RESULT_WITHIN_PREVIOUS},
    [ARG_INT_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(int), ARG_INT},
    [ARG_IOVECS_OUT] = {FORM_IOVECS, ON_RETURN, .count = COUNT_NEXT},
    [ARG_ITIMERSPEC_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct itimerspec), ARG_ITIMERSPEC},
    [ARG_ITIMERVAL_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct itimerval), ARG_ITIMERVAL},
    [ARG_MMSGHDRS_OUT] = {FORM_MMSGHDRS, ON_SUCCESS, .count = COUNT_RESULT},
    [ARG_MSGHDR_OUT] = {FORM_MSGHDR, IN_OUT},
    [ARG_OPTION_VALUE_OUT] = {FORM_BUFFER, ON_SUCCESS, 0, ARG_OPTION_VALUE, COUNT_BEHIND_NEXT},
    [ARG_PATH_OUT] = {FORM_STRING, ON_SUCCESS, PATH_MAX - 1},
    [ARG_RANDOM_OUT] = {FORM_BUFFER, ON_SUCCESS, .count = COUNT_RESULT},
    [ARG_RLIMIT_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct rlimit), ARG_RLIMIT},
    [ARG_RUSAGE_OUT] = {FORM_OBJECT, ON_SUCCESS, THROUGH(struct rusage, ru_stime)},
    [ARG_SCHED_PARAM_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(int), ARG_SCHED_PARAM},
    [ARG_SIGACTION_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct kernel_sigaction), ARG_SIGACTION},
    [ARG_SIGINFO_OUT] = {FORM_OBJECT, ON_SUCCESS, SIGINFO_SIZE, ARG_SIGINFO},
    [ARG_SIGNAL_STACK_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(stack_t), ARG_SIGNAL_STACK},
    [ARG_SIGSET_OUT] = {FORM_OBJECT, ON_SUCCESS, SIGSET_SIZE, ARG_SIGSET},
    [ARG_SOCKADDR_OUT] = {FORM_BUFFER, ON_SUCCESS, sizeof(struct sockaddr_storage), ARG_SOCKADDR,
                          COUNT_BEHIND_NEXT},
    [ARG_STAT_OUT] = {FORM_OBJECT, ON_SUCCESS, THROUGH(struct stat, st_size),
                      .unshown = STAT_IDENTITY},
    [ARG_STATFS_OUT] = {FORM_OBJECT, ON_SUCCESS, THROUGH(struct statfs, f_flags)},
    [ARG_STATX_OUT] = {FORM_OBJECT, ON_SUCCESS, THROUGH(struct statx, stx_size),
                       .unshown = STATX_IDENTITY},
    [ARG_STRING_OUT] = {FORM_STRING, ON_SUCCESS, TASK_NAME_LIMIT},
    [ARG_SYSINFO_OUT] = {FORM_OBJECT, ON_SUCCESS, THROUGH(struct sysinfo, mem_unit)},
    [ARG_TERMIOS_OUT] = {FORM_OBJECT, ON_SUCCESS, TERMIOS_SIZE, ARG_TERMIOS},
    [ARG_TIME_LEFT_OUT] = {FORM_OBJECT, ON_INTERRUPTION, sizeof(struct timespec), ARG_TIMESPEC},
    [ARG_TIME_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(time_t), ARG_TIME},
    [ARG_TIMES_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct tms)},
    [ARG_TIMESPEC_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct timespec), ARG_TIMESPEC},
    [ARG_TIMEVAL_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct timeval), ARG_TIMEVAL},
    [ARG_TIMEZONE_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct timezone)},
    [ARG_UTSNAME_OUT] = {FORM_OBJECT, ON_SUCCESS, THROUGH(struct utsname, nodename)},
    [ARG_WAIT_STATUS_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(int), ARG_WAIT_STATUS},
    [ARG_WINSIZE_OUT] = {FORM_OBJECT, ON_SUCCESS, sizeof(struct winsize), ARG_WINSIZE},

    [ARG_CAPABILITIES] = {FORM_OBJECT, ON_RETURN, CAPABILITIES_SIZE},
    [ARG_FD_SET] = {FORM_FD_SET, IN_OUT},
    [ARG_LENGTH_IN_OUT] = {FORM_OBJECT, IN_OUT, sizeof(socklen_t), ARG_INT},
    [ARG_OFFSET_IN_OUT] = {FORM_OBJECT, IN_OUT, sizeof(off_t), ARG_LONG},
    [ARG_POLLFDS] = {FORM_POLLFDS, IN_OUT, sizeof(struct pollfd), .count = COUNT_NEXT},
    [ARG_TIMESPEC_IN_OUT] = {FORM_OBJECT, IN_OUT, sizeof(struct timespec), ARG_TIMESPEC},
    [ARG_TIMEVAL_IN_OUT] = {FORM_OBJECT, IN_OUT, sizeof(struct timeval), ARG_TIMEVAL},
};
