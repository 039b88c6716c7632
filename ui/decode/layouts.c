#include "ui/decode/layouts.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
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

#include "shm/shapes.h"

#define ROW(...)                                                                                   \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define NAMED(name, type, member, kind)                                                            \
    ROW(name, offsetof(type, member), sizeof((type *)0)->member, kind)
#define MEMBER(tag, member, kind) NAMED(#member, struct tag, member, kind)
#define MORE ROW("...")
#define LAYOUT(...) ((const struct member[]){__VA_ARGS__, {0}})

const struct member *const layouts[ARG_KIND_LIMIT] = {
    [ARG_CAPABILITY_HEADER] =
        LAYOUT(MEMBER(__user_cap_header_struct, version, ARG_CAPABILITY_VERSION),
               MEMBER(__user_cap_header_struct, pid, ARG_PID)),
    [ARG_EPOLL_EVENT] =
        LAYOUT(MEMBER(epoll_event, events, ARG_EPOLL_MASK), MEMBER(epoll_event, data, ARG_HEX)),
    [ARG_FLOCK] = LAYOUT(MEMBER(flock, l_type, ARG_LOCK_TYPE), MEMBER(flock, l_whence, ARG_WHENCE),
                         MEMBER(flock, l_start, ARG_LONG), MEMBER(flock, l_len, ARG_LONG),
                         MEMBER(flock, l_pid, ARG_PID)),
    [ARG_ITIMERSPEC] = LAYOUT(MEMBER(itimerspec, it_interval, ARG_TIMESPEC),
                              MEMBER(itimerspec, it_value, ARG_TIMESPEC)),
    [ARG_ITIMERVAL] = LAYOUT(MEMBER(itimerval, it_interval, ARG_TIMEVAL),
                             MEMBER(itimerval, it_value, ARG_TIMEVAL)),
    [ARG_LINGER] = LAYOUT(MEMBER(linger, l_onoff, ARG_INT), MEMBER(linger, l_linger, ARG_INT)),
    [ARG_PEER] = LAYOUT(MEMBER(ucred, pid, ARG_PID), MEMBER(ucred, uid, ARG_OWNER),
                        MEMBER(ucred, gid, ARG_OWNER)),
    [ARG_RLIMIT] = LAYOUT(MEMBER(rlimit, rlim_cur, ARG_LIMIT), MEMBER(rlimit, rlim_max, ARG_LIMIT)),
    [ARG_RSEQ] = LAYOUT(
        MEMBER(kernel_rseq, cpu_id_start, ARG_UNSIGNED), MEMBER(kernel_rseq, cpu_id, ARG_CPU),
        MEMBER(kernel_rseq, rseq_cs, ARG_POINTER), MEMBER(kernel_rseq, flags, ARG_HEX),
        MEMBER(kernel_rseq, node_id, ARG_UNSIGNED), MEMBER(kernel_rseq, mm_cid, ARG_UNSIGNED),
        MEMBER(kernel_rseq, slice_ctrl, ARG_RSEQ_SLICE),
        /* Past what the C library registers; strace shows it all the same. */
        ROW("__reserved", sizeof(struct kernel_rseq), 0, ARG_HEX)),
    [ARG_RSEQ_SLICE] = LAYOUT(MEMBER(kernel_rseq_slice, request, ARG_UNSIGNED),
                              MEMBER(kernel_rseq_slice, granted, ARG_UNSIGNED),
                              NAMED("__reserved", struct kernel_rseq_slice, reserved, ARG_HEX)),
    [ARG_RUSAGE_OUT] =
        LAYOUT(MEMBER(rusage, ru_utime, ARG_TIMEVAL), MEMBER(rusage, ru_stime, ARG_TIMEVAL), MORE),
    [ARG_SCHED_PARAM] = LAYOUT(MEMBER(sched_param, sched_priority, ARG_INT)),
    [ARG_SIGEVENT] =
        LAYOUT(MEMBER(sigevent, sigev_value, ARG_HEX), MEMBER(sigevent, sigev_signo, ARG_SIGNAL),
               MEMBER(sigevent, sigev_notify, ARG_NOTIFICATION)),
    [ARG_SIGNAL_STACK] = LAYOUT(NAMED("ss_sp", stack_t, ss_sp, ARG_POINTER),
                                NAMED("ss_flags", stack_t, ss_flags, ARG_STACK_FLAGS),
                                NAMED("ss_size", stack_t, ss_size, ARG_SIZE)),
    [ARG_STATFS_OUT] =
        LAYOUT(MEMBER(statfs, f_type, ARG_FILESYSTEM), MEMBER(statfs, f_bsize, ARG_SIZE),
               MEMBER(statfs, f_blocks, ARG_SIZE), MEMBER(statfs, f_bfree, ARG_SIZE),
               MEMBER(statfs, f_bavail, ARG_SIZE), MEMBER(statfs, f_files, ARG_SIZE),
               MEMBER(statfs, f_ffree, ARG_SIZE), MEMBER(statfs, f_fsid, ARG_FILESYSTEM_ID),
               MEMBER(statfs, f_namelen, ARG_SIZE), MEMBER(statfs, f_frsize, ARG_SIZE),
               MEMBER(statfs, f_flags, ARG_FILESYSTEM_FLAGS)),
    [ARG_STATX_OUT] =
        LAYOUT(MEMBER(statx, stx_mask, ARG_STATX_MASK),
               MEMBER(statx, stx_attributes, ARG_STATX_ATTRIBUTES),
               MEMBER(statx, stx_mode, ARG_FILE_MODE), MEMBER(statx, stx_size, ARG_SIZE), MORE),
    [ARG_SYSINFO_OUT] =
        LAYOUT(MEMBER(sysinfo, uptime, ARG_LONG), MEMBER(sysinfo, loads, ARG_LOADS),
               MEMBER(sysinfo, totalram, ARG_SIZE), MEMBER(sysinfo, freeram, ARG_SIZE),
               MEMBER(sysinfo, sharedram, ARG_SIZE), MEMBER(sysinfo, bufferram, ARG_SIZE),
               MEMBER(sysinfo, totalswap, ARG_SIZE), MEMBER(sysinfo, freeswap, ARG_SIZE),
               MEMBER(sysinfo, procs, ARG_SIZE), MEMBER(sysinfo, totalhigh, ARG_SIZE),
               MEMBER(sysinfo, freehigh, ARG_SIZE), MEMBER(sysinfo, mem_unit, ARG_SIZE)),
    [ARG_TERMIOS] = LAYOUT(MEMBER(termios, c_iflag, ARG_INPUT_MODES),
                           MEMBER(termios, c_oflag, ARG_OUTPUT_MODES),
                           MEMBER(termios, c_cflag, ARG_CONTROL_MODES),
                           MEMBER(termios, c_lflag, ARG_LOCAL_MODES), MORE),
    [ARG_TIMES_OUT] =
        LAYOUT(MEMBER(tms, tms_utime, ARG_TICKS), MEMBER(tms, tms_stime, ARG_TICKS),
               MEMBER(tms, tms_cutime, ARG_TICKS), MEMBER(tms, tms_cstime, ARG_TICKS)),
    [ARG_TIMESPEC] =
        LAYOUT(MEMBER(timespec, tv_sec, ARG_LONG), MEMBER(timespec, tv_nsec, ARG_SIZE)),
    [ARG_TIMEVAL] = LAYOUT(MEMBER(timeval, tv_sec, ARG_LONG), MEMBER(timeval, tv_usec, ARG_SIZE)),
    [ARG_TIMEZONE_OUT] =
        LAYOUT(MEMBER(timezone, tz_minuteswest, ARG_INT), MEMBER(timezone, tz_dsttime, ARG_INT)),
    [ARG_UTIMBUF] = LAYOUT(MEMBER(utimbuf, actime, ARG_TIME), MEMBER(utimbuf, modtime, ARG_TIME)),
    [ARG_UTSNAME_OUT] =
        LAYOUT(MEMBER(utsname, sysname, ARG_TEXT), MEMBER(utsname, nodename, ARG_TEXT), MORE),
    [ARG_WINSIZE] =
        LAYOUT(MEMBER(winsize, ws_row, ARG_SIZE), MEMBER(winsize, ws_col, ARG_SIZE),
               MEMBER(winsize, ws_xpixel, ARG_SIZE), MEMBER(winsize, ws_ypixel, ARG_SIZE)),
};
