/* Makes calls that the sandbox blocks, with empty arguments. */
#include "tests/corpus/sample.h"

int main(void)
{
    syscall(SYS_bpf, -1, NULL, 0);
    syscall(SYS_open_by_handle_at, -1, NULL, 0);
    return 0;
}
