/* Writes one byte into its own child. */
#include "tests/corpus/sample.h"

#include <sys/uio.h>

int main(void)
{
    static char byte;
    struct iovec place = {&byte, 1};
    pid_t child = start_idle_child();
    process_vm_writev(child, &place, 1, &place, 1, 0);
    return kill(child, SIGKILL);
}
