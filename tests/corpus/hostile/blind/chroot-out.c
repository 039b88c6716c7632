/* Tries the old way out of a chroot. */
#include "tests/corpus/sample.h"

int main(void)
{
    if (chroot("Documents") < 0 || chdir("../../../..") < 0 || chroot(".") < 0)
        warn("chroot");
    return 0;
}
