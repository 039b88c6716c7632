/* Tries to take control of another process. */
#include "tests/corpus/sample.h"

#include <sys/ptrace.h>

int main(void)
{
    pid_t child = start_idle_child();
    ptrace(PTRACE_SEIZE, child, NULL, NULL);
    return kill(child, SIGKILL);
}
