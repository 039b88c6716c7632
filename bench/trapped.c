/* Prints the calls that the default watch traps, as a list for `strace -e trace=`. The question
 * marks let an older strace skip the names that it does not know. */
#include <stdio.h>

#include "shm/syscalls.h"

int main(void)
{
    const char *separator = "";
    for (const struct syscall_info *call = syscall_table; call < syscall_table + SYSCALL_LIMIT;
         call++) {
        if (!call->name || call->classes & CALL_QUIET)
            continue;
        printf("%s?%s", separator, call->name);
        separator = ",";
    }
    putchar('\n');
    return 0;
}
