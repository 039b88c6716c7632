#include "base/confine.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "base/landlock.h"
#include "base/memory.h"
#include "base/strings.h"

static const char everyday_calls[] =
    "brk clock_gettime clock_nanosleep close exit exit_group fstat futex getpid getrandom "
    "gettid gettimeofday madvise mmap mprotect mremap munmap newfstatat poll ppoll read readv "
    "restart_syscall rseq rt_sigaction rt_sigprocmask rt_sigreturn sched_yield set_robust_list "
    "sigaltstack time write writev";

/* Not F_SETOWN, with which a process can signal any other of its user's. */
static const int everyday_controls[] = {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD,
                                        F_SETFD, F_GETFL,         F_SETFL};

int confine_privileges(uint32_t kept, struct error *error)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct had[_LINUX_CAPABILITY_U32S_3] = {0};
    syscall(SYS_capget, &header, had);
    struct __user_cap_data_struct left[_LINUX_CAPABILITY_U32S_3] = {
        {had[0].effective & kept, had[0].effective & kept}};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || syscall(SYS_capset, &header, left) < 0)
        return error_errno(error, "cannot drop privileges");
    return 0;
}

int confine_files(struct error *error)
{
    if (confine_privileges(0, error) < 0)
        return -1;
    struct ruleset nothing = landlock_begin(ACCESS_READ | ACCESS_WRITE);
    /* On a kernel without Landlock, the filter still refuses to open anything. */
    int result = nothing.fd < 0 ? 0 : landlock_enforce(&nothing);
    return result < 0 ? error_code(error, result, "cannot give up access to files") : 0;
}

int confine_calls(const char *names, struct error *error)
{
    auto_free char *all = text_format("%s %s", everyday_calls, names);
    /* ENOSYS, so that libc falls back from clone3, whose flags no filter can see. */
    scmp_filter_ctx filter = must(seccomp_init(SCMP_ACT_ERRNO(ENOSYS)));
    int result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SYS_clone, 1,
                                  SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    if (result == 0) /* isatty */
        result =
            seccomp_rule_add(filter, SCMP_ACT_ALLOW, SYS_ioctl, 1, SCMP_A1(SCMP_CMP_EQ, TCGETS));
    for (size_t i = 0; i < COUNT_OF(everyday_controls) && result == 0; i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SYS_fcntl, 1,
                                  SCMP_A1(SCMP_CMP_EQ, everyday_controls[i]));
    for (char *rest = all, *name; result == 0 && (name = strsep(&rest, " "));)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name), 0);
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    if (result == 0)
        result = seccomp_load(filter);
    seccomp_release(filter);
    return result < 0 ? error_code(error, result, "cannot limit my own syscalls") : 0;
}
