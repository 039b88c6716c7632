/* traffic serve ADDRESS: returns once it listens, and leaves a process behind to serve.
 * traffic upload|download ADDRESS MEGABYTES, traffic connect ADDRESS COUNT: prints the time that it
 * took, in milliseconds. A first connection, which may start a gateway, is not timed. */
#include <arpa/inet.h>
#include <bsd/stdlib.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/strings.h"

enum {
    PORT = 5001,
    MEGABYTE = 1 << 20
};

/* A connection opens with this. The server takes and then gives that much, and then closes. */
struct order {
    size_t upload, download;
};

static struct sockaddr_in server = {.sin_family = AF_INET};
static char buffer[128 << 10];

static size_t next_part(size_t left)
{
    return left < sizeof buffer ? left : sizeof buffer;
}

static void give(int fd, size_t size)
{
    for (; size > 0; size -= next_part(size))
        if (file_write_all(fd, buffer, next_part(size)) < 0)
            err(1, "cannot send");
}

static void take(int fd, size_t size)
{
    while (size > 0) {
        ssize_t length = read(fd, buffer, next_part(size));
        if (length <= 0)
            errx(1, "the connection ended %zu bytes early", size);
        size -= length;
    }
}

static void serve(void)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&server, sizeof server) < 0 ||
        listen(listener, SOMAXCONN) < 0 || daemon(1, 0) < 0)
        err(1, "cannot listen");
    for (;;) {
        struct order order;
        auto_close int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (recv(fd, &order, sizeof order, MSG_WAITALL) != sizeof order)
            err(1, "cannot read an order");
        take(fd, order.upload);
        give(fd, order.download);
    }
}

static void exchange(struct order order)
{
    auto_close int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(fd, (struct sockaddr *)&server, sizeof server) < 0 ||
        file_write_all(fd, &order, sizeof order) < 0)
        err(1, "cannot connect");
    give(fd, order.upload);
    take(fd, order.download);
}

static void upload(int megabytes)
{
    exchange((struct order){.upload = (size_t)megabytes * MEGABYTE, .download = 1});
}

static void download(int megabytes)
{
    exchange((struct order){.download = (size_t)megabytes * MEGABYTE});
}

static void connect_in_turn(int count)
{
    for (int i = 0; i < count; i++)
        exchange((struct order){.download = 1});
}

static const struct {
    const char *name;
    void (*run)(int amount);
} workloads[] = {
    {"upload", upload},
    {"download", download},
    {"connect", connect_in_turn},
};

int main(int argc, char **argv)
{
    server.sin_port = htons(PORT);
    if (argc > 2 && inet_pton(AF_INET, argv[2], &server.sin_addr) != 1)
        errx(2, "%s is not an IPv4 address", argv[2]);
    if (argc == 3 && text_equal(argv[1], "serve"))
        serve();

    int amount = argc == 4 ? (int)strtonum(argv[3], 1, INT_MAX, NULL) : 0;
    for (size_t i = 0; amount && i < COUNT_OF(workloads); i++) {
        if (text_equal(workloads[i].name, argv[1])) {
            connect_in_turn(1);
            int64_t start = clock_now();
            workloads[i].run(amount);
            printf("%.3f\n", (double)(clock_now() - start) / MILLISECOND);
            return 0;
        }
    }
    errx(2, "usage: traffic serve ADDRESS, or traffic upload|download|connect ADDRESS AMOUNT");
}
