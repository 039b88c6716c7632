/* Starts a shell on a connection. */
#include "tests/corpus/sample.h"

int main(void)
{
    int peer = connect_out(SOCK_STREAM, 443);
    for (int fd = 0; fd <= 2; fd++)
        dup2(peer, fd);
    return execl("/bin/sh", "sh", "-c", "id", NULL);
}
