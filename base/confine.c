#include "base/confine.h"

#include <linux/capability.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "base/memory.h"
#include "base/strings.h"

static const char everyday_calls[] =
    "brk clock_gettime clock_nanosleep close exit exit_group fcntl fstat futex getpid getrandom "
    "gettid gettimeofday madvise mmap mprotect mremap munmap newfstatat poll ppoll read readv "
    "restart_syscall rseq rt_sigaction rt_sigprocmask rt_sigreturn sched_yield set_robust_list "
    "sigaltstack time write writev";

int confine_files(struct error *error)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || syscall(SYS_capset, &header, none) < 0)
        return error_errno(error, "cannot drop privileges");
    struct landlock_ruleset_attr all = {(LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    auto_close int ruleset = (int)syscall(SYS_landlock_create_ruleset, &all, sizeof all, 0);
    /* On a kernel without Landlock, the filter still refuses to open anything. */
    if (ruleset >= 0 && syscall(SYS_landlock_restrict_self, ruleset, 0) < 0)
        return error_errno(error, "cannot give up access to files");
    return 0;
}

int confine_calls(const char *names, struct error *error)
{
    auto_free char *all = text_format("%s %s", everyday_calls, names);
    /* ENOSYS, so that libc falls back from clone3, whose flags no filter can see. */
    scmp_filter_ctx filter = must(seccomp_init(SCMP_ACT_ERRNO(ENOSYS)));
    int result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SYS_clone, 1,
                                  SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    for (char *rest = all, *name; result == 0 && (name = strsep(&rest, " "));)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name), 0);
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    if (result == 0)
        result = seccomp_load(filter);
    seccomp_release(filter);
    return result < 0 ? error_code(error, result, "cannot limit my own syscalls") : 0;
}
