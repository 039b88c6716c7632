/* Tries to mount over a directory of the scratch home. */
#include "tests/corpus/sample.h"

#include <sys/mount.h>

int main(void)
{
    return mount("none", "Documents", "tmpfs", 0, NULL) == 0;
}
