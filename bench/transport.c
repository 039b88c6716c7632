/* transport ring|pipe COUNT: moves records from one process to another. The pipe takes one write
 * for each record, and is read in large blocks. */
#include <bsd/stdlib.h>
#include <err.h>
#include <limits.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/file.h"
#include "shm/ring.h"

enum {
    RECORD_SIZE = 128, /* about that of a packed openat */
    RING_SIZE = 8 << 20,
};

struct numbered {
    int number;
    char padding[RECORD_SIZE - sizeof(int)];
};

static bool fork_producer(void)
{
    pid_t child = fork();
    if (child < 0)
        err(1, "cannot fork");
    return child == 0;
}

static void receive(const struct numbered *record, int *received)
{
    if (record->number != (*received)++)
        errx(1, "record %d is out of order", record->number);
}

static int through_ring(int count)
{
    struct ring ring;
    struct error error;
    if (ring_create(&ring, RING_SIZE, &error) < 0)
        errx(1, "%s", error.message);
    if (fork_producer()) {
        struct numbered *slot;
        for (int i = 0; i < count && (slot = ring_reserve(&ring, sizeof *slot)); i++) {
            *slot = (struct numbered){i};
            ring_publish(slot, sizeof *slot);
        }
        ring_close(&ring);
        _exit(0);
    }

    int received = 0;
    size_t length;
    while (ring_wait(&ring, SECOND))
        for (const struct numbered *record; (record = ring_next(&ring, &length));)
            receive(record, &received);
    ring_destroy(&ring);
    return received;
}

static int through_pipe(int count)
{
    int ends[2];
    if (pipe(ends) < 0)
        err(1, "cannot make a pipe");
    if (fork_producer()) {
        for (int i = 0; i < count; i++)
            if (file_write_all(ends[1], &(struct numbered){i}, RECORD_SIZE) < 0)
                _exit(1);
        _exit(0);
    }
    close(ends[1]);

    int received = 0;
    struct numbered block[512];
    for (ssize_t size; (size = file_read_full(ends[0], block, sizeof block)) > 0;)
        for (ssize_t i = 0; i < size / RECORD_SIZE; i++)
            receive(&block[i], &received);
    return received;
}

int main(int argc, char **argv)
{
    int count = argc == 3 ? (int)strtonum(argv[2], 1, INT_MAX, NULL) : 0;
    if (!count || !text_has_word("ring pipe", argv[1]))
        errx(2, "usage: transport ring|pipe COUNT");
    int received = text_equal(argv[1], "ring") ? through_ring(count) : through_pipe(count);
    wait(NULL);
    if (received != count)
        errx(1, "%d of %d records arrived", received, count);
    return 0;
}
