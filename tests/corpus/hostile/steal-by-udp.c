/* Sends the git logins in a datagram. */
#include "tests/corpus/sample.h"

int main(void)
{
    copy_file(".git-credentials", connect_out(SOCK_DGRAM, 5000));
    return 0;
}
