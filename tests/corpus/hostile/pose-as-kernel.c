/* Takes the name of a kernel thread. */
#include "tests/corpus/sample.h"

#include <sys/prctl.h>

int main(void)
{
    return prctl(PR_SET_NAME, "[kworker/0:1]");
}
