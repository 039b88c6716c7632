/* Reads `link`, renames `old` to `new` and deletes `doomed`, by calls that libc does not choose. */
#include <err.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
    struct open_how how = {.flags = O_RDONLY};
    if (syscall(SYS_openat2, AT_FDCWD, "link", &how, sizeof how) < 0)
        err(1, "openat2");
    if (syscall(SYS_renameat2, AT_FDCWD, "old", AT_FDCWD, "new", RENAME_NOREPLACE) < 0)
        err(1, "renameat2");
    if (syscall(SYS_unlink, "doomed") < 0)
        err(1, "unlink");
    return 0;
}
