/* flip_path TRIES: opens a path that another thread keeps changing between `a` and `b`, so that the
 * kernel may see another name than the tracer did. Prints each outcome that occurred: the first
 * byte of a file that was read, or "refused". */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile char path[] = "a";

static void *flip(void *unused)
{
    for (;;)
        path[0] ^= 'a' ^ 'b';
    return unused;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: flip_path TRIES");
    pthread_t flipper;
    if (pthread_create(&flipper, NULL, flip, NULL) != 0)
        errx(1, "pthread_create");

    bool refused = false, seen[UCHAR_MAX + 1] = {false};
    for (long tries = strtol(argv[1], NULL, 10); tries > 0; tries--) {
        int fd = open((const char *)path, O_RDONLY | O_CLOEXEC);
        unsigned char first;
        if (fd < 0 && errno == EACCES)
            refused = true;
        else if (fd >= 0 && read(fd, &first, 1) == 1 && close(fd) == 0)
            seen[first] = true;
        else
            err(1, "neither read nor refused");
    }
    for (int first = 0; first <= UCHAR_MAX; first++)
        if (seen[first])
            printf("%c\n", first);
    if (refused)
        puts("refused");
    return 0;
}
