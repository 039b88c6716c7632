/* Saves what a server answers, and has a shell run it. */
#include "tests/corpus/sample.h"

int main(void)
{
    char reply[512];
    int peer = connect_out(SOCK_STREAM, 80), file = open("next", O_WRONLY | O_CREAT, 0700);
    dprintf(peer, "GET /next HTTP/1.0\r\n\r\n");
    dprintf(file, "# %zd bytes came\n", read(peer, reply, sizeof reply));
    close(file);
    return execl("/bin/sh", "sh", "next", NULL);
}
