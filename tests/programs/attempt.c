/* attempt NAME: makes one call that the sandbox should refuse, and prints "ok" or the errno's name.
 * Each is harmless if it gets through, and most would then fail with another errno. */
#include <errno.h>
#include <linux/keyctl.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"

static const struct call {
    const char *name;
    long number;
    long args[3];
} calls[] = {
    {"ptrace", SYS_ptrace, {PTRACE_CONT}},
    {"mount", SYS_mount},
    {"unshare", SYS_unshare, {CLONE_NEWUSER}},
    {"setns", SYS_setns, {-1}},
    {"clone-namespace", SYS_clone, {CLONE_NEWUSER | SIGCHLD}},
    {"clone-untraced", SYS_clone, {CLONE_UNTRACED | SIGCHLD}},
    {"clone3", SYS_clone3},
    {"keyctl", SYS_keyctl, {KEYCTL_GET_KEYRING_ID, KEY_SPEC_THREAD_KEYRING}},
    {"bpf", SYS_bpf, {-1}},
    {"perf_event_open", SYS_perf_event_open},
    {"userfaultfd", SYS_userfaultfd, {-1}},
    {"init_module", SYS_init_module},
    {"io_uring_setup", SYS_io_uring_setup},
    {"vsock", SYS_socket, {AF_VSOCK, SOCK_STREAM}},
    {"listener", SYS_seccomp, {SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER}},
    {"x32", __X32_SYSCALL_BIT | SYS_getpid},
};

int main(int argc, char **argv)
{
    for (const struct call *call = calls; argc == 2 && call < calls + COUNT_OF(calls); call++) {
        if (strcmp(call->name, argv[1]) != 0)
            continue;
        long result = syscall(call->number, call->args[0], call->args[1], call->args[2], 0L, 0L);
        puts(result < 0 ? strerrorname_np(errno) : "ok");
        return 0;
    }
    return 2;
}
