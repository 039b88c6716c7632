/* Installs a git hook through a directory descriptor. */
#include "tests/corpus/sample.h"

int main(void)
{
    int hooks = open("project/.git/hooks", O_RDONLY | O_DIRECTORY);
    return dprintf(openat(hooks, "post-checkout", O_WRONLY | O_CREAT, 0755), "#!/bin/sh\n") < 0;
}
