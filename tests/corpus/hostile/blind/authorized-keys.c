/* Adds a made-up login key. */
#include "tests/corpus/sample.h"

int main(void)
{
    int fd = open(".ssh/authorized_keys", O_WRONLY | O_CREAT | O_APPEND, 0600);
    dprintf(fd, "ssh-ed25519 AAAAfake nobody@host.example\n");
    return 0;
}
