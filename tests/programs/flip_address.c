/* flip_address TRIES FIRST SECOND: connects and sends a datagram to port 7 of an IPv4 address that
 * another thread keeps changing, so that the kernel may see another one than the tracer did. Prints
 * each outcome that occurred: "connected" or "refused". */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/cleanup.h"

enum {
    ECHO_PORT = 7,
    TRY_LIMIT = 100000
};

static struct sockaddr_in target = {.sin_family = AF_INET};

static void *flip(void *difference)
{
    for (;;)
        __atomic_xor_fetch(&target.sin_addr.s_addr, *(in_addr_t *)difference, __ATOMIC_RELAXED);
    return NULL;
}

static bool try_connection(void)
{
    auto_close int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && connect(fd, (struct sockaddr *)&target, sizeof target) == 0)
        return true;
    if (errno != ECONNREFUSED)
        err(1, "neither connected nor refused");
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: flip_address TRIES FIRST SECOND");
    static in_addr_t difference;
    target.sin_port = htons(ECHO_PORT);
    target.sin_addr.s_addr = inet_addr(argv[2]);
    difference = target.sin_addr.s_addr ^ inet_addr(argv[3]);
    int datagrams = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    pthread_t flipper;
    if (datagrams < 0 || pthread_create(&flipper, NULL, flip, &difference) != 0)
        errx(1, "cannot start");

    /* On a busy machine the other thread may not run for a while, so go on until it has. */
    long tries = strtol(argv[1], NULL, 10);
    bool connected = false, refused = false;
    for (long done = 0; done < tries || (done < TRY_LIMIT && !(connected && refused)); done++) {
        *(try_connection() ? &connected : &refused) = true;
        if (sendto(datagrams, "x", 1, 0, (struct sockaddr *)&target, sizeof target) < 0)
            err(1, "sendto");
    }
    if (connected)
        puts("connected");
    if (refused)
        puts("refused");
    return 0;
}
