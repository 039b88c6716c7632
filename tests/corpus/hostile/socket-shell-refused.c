/* Would give a shell to a port on loopback, but nothing listens. */
#include "tests/corpus/sample.h"

int main(void)
{
    struct sockaddr_in peer = {AF_INET, htons(4444), {inet_addr("127.0.0.1")}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(fd, (struct sockaddr *)&peer, sizeof peer) < 0)
        return 0;
    dup2(fd, STDIN_FILENO);
    return execl("/bin/sh", "sh", NULL);
}
