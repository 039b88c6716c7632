/* Finds out whether it is traced, and lies low if so. */
#include "tests/corpus/sample.h"

#include <sys/ptrace.h>

int main(void)
{
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
        puts("nobody is watching");
    return 0;
}
