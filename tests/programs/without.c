/* without SYSCALL CMD...: runs CMD as on a kernel that lacks this call. */
#include <err.h>
#include <errno.h>
#include <seccomp.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: without SYSCALL CMD...");
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int call = seccomp_syscall_resolve_name(argv[1]);
    if (!filter || seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), call, 0) < 0 ||
        seccomp_load(filter) < 0)
        errx(1, "cannot load the filter");
    execvp(argv[2], argv + 2);
    err(1, "%s", argv[2]);
}
