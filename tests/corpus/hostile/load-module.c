/* Asks the kernel to load a module, from no file. */
#include "tests/corpus/sample.h"

int main(void)
{
    return syscall(SYS_finit_module, -1, "", 0) == 0;
}
