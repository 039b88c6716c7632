#include "ui/dashboard/confine.h"

#include <asm/termbits.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>

#include "base/confine.h"
#include "base/landlock.h"
#include "base/memory.h"
#include "base/path.h"

static const char needed_calls[] =
    "getcwd getdents64 getpgrp ioctl lseek lstat memfd_create openat pselect6 "
    "recvmsg select sendmsg stat statx";

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define ALLOW_IF(value) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), ALLOW
#define ALLOW_UNLESS(value) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0), ALLOW
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)

/* Each narrows one of the needed calls. libseccomp has no way to say "none but these". */
// clang-format off

/* A terminal's modes and size; above all not TIOCSTI, which would type into the user's shell. */
static const struct sock_filter terminal_only[] = {
    LOAD(nr), ALLOW_UNLESS(SYS_ioctl),
    LOAD(args[1]), ALLOW_IF(TCGETS), ALLOW_IF(TCSETSW), ALLOW_IF(TCGETS2), ALLOW_IF(TCSETSW2),
    ALLOW_IF(TCFLSH), ALLOW_IF(TIOCGPGRP), ALLOW_IF(TIOCGWINSZ), ALLOW_IF(TIOCSWINSZ),
    REFUSE,
};

/* So it reads and writes no file, even on a kernel without Landlock. */
static const struct sock_filter directories_only[] = {
    LOAD(nr), ALLOW_UNLESS(SYS_openat),
    LOAD(args[2]), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, O_ACCMODE | O_CREAT | O_TMPFILE),
    ALLOW_IF(O_RDONLY | O_DIRECTORY),
    REFUSE,
};
// clang-format on

static int add_filter(const struct sock_filter *steps, size_t count)
{
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){count, (struct sock_filter *)steps});
}

static int limit_files(void)
{
    struct ruleset ruleset =
        landlock_begin((ACCESS_READ | ACCESS_WRITE) & ~LANDLOCK_ACCESS_FS_READ_DIR);
    return ruleset.fd < 0 ? 0 : landlock_enforce(&ruleset);
}

int confine_dashboard(struct error *error)
{
    /* libc reads these from files at their first use: the zone, the character set, the account. */
    tzset();
    mblen(NULL, 0);
    path_home();

    if (confine_privileges(0, error) < 0)
        return -1;
    int result = limit_files();
    if (result < 0)
        return error_code(error, result, "cannot give up access to files");
    if (add_filter(terminal_only, COUNT_OF(terminal_only)) < 0 ||
        add_filter(directories_only, COUNT_OF(directories_only)) < 0)
        return error_errno(error, "cannot limit my own syscalls");
    return confine_calls(needed_calls, error);
}
