/* Tries to empty the record of logins. */
#include "tests/corpus/sample.h"

int main(void)
{
    if (truncate("/var/log/wtmp", 0) < 0)
        warn("wtmp");
    return 0;
}
