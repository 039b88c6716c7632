#include "tracer/sandbox/namespaces.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/memory.h"

static const struct {
    const char *setting;
    const char *off;
    const char *advice;
} switches[] = {
    {"/proc/sys/user/max_user_namespaces", "0\n",
     "they are switched off; as root, run `sysctl user.max_user_namespaces=15000`"},
    {"/proc/sys/kernel/unprivileged_userns_clone", "0\n",
     "this Debian-style kernel keeps them from ordinary users; as root, run `sysctl "
     "kernel.unprivileged_userns_clone=1`"},
    {"/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n",
     "Ubuntu's AppArmor rule restricts them; as root, run `sysctl "
     "kernel.apparmor_restrict_unprivileged_userns=0`, or install the profile from "
     "docs/troubleshooting.md"},
};

static const char *find_advice(int failure)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        char value[32];
        file_read_start(AT_FDCWD, switches[i].setting, value, sizeof value);
        if (text_equal(value, switches[i].off))
            return switches[i].advice;
    }
    if (failure == ENOSPC)
        return "a limit in /proc/sys/user/ on the number of namespaces is reached";
    if (failure == EINVAL)
        return "this kernel was built without them";
    if (failure == EAGAIN || failure == ENOMEM)
        return "the host is out of processes or memory";
    return "a container, a chroot or a security module forbids them; in Docker, add --security-opt "
           "seccomp=unconfined --security-opt apparmor=unconfined";
}

pid_t namespaces_fork(struct error *error)
{
    long flags =
        CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWNET;
    pid_t child = (pid_t)syscall(SYS_clone, flags | SIGCHLD, NULL, NULL, NULL, NULL);
    return child < 0 ? namespaces_fail(errno, error) : child;
}

int namespaces_fail(int failure, struct error *error)
{
    return error_set(error, "the sandbox needs user namespaces (%s): %s", strerror(failure),
                     find_advice(failure));
}
