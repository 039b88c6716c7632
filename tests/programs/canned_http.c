/* canned_http PORT: an HTTP server on loopback, which returns once it listens. It saves each
 * request as ./request, and then answers with the bytes of ./reply as soon as there is such a file.
 */
#include <err.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

enum {
    MESSAGE_LIMIT = 16 << 20,
    LOOK_EVERY_MS = 10
};

static bool is_whole(const char *request)
{
    static const char field[] = "Content-Length:";
    const char *gap = strstr(request, "\r\n\r\n"), *length = strcasestr(request, field);
    return gap && (!length || strlen(gap + 4) >= strtoul(length + strlen(field), NULL, 10));
}

static void save_request(int client)
{
    auto_free char *request = allocate(MESSAGE_LIMIT + 1);
    ssize_t size = 0, more;
    while (!is_whole(request) && (more = read(client, request + size, MESSAGE_LIMIT - size)) > 0)
        size += more;
    auto_close int file = file_create_private("request.part");
    if (file_write_all(file, request, size) < 0 || rename("request.part", "request") < 0)
        err(1, "cannot save the request");
}

static void send_reply(int client)
{
    while (!file_exists(AT_FDCWD, "reply"))
        if (poll(&(struct pollfd){client, POLLRDHUP}, 1, LOOK_EVERY_MS) != 0)
            return;
    auto_close int file = open("reply", O_RDONLY | O_CLOEXEC);
    auto_free char *reply = NULL;
    ssize_t size = file_read_all(file, MESSAGE_LIMIT, &reply);
    if (size < 0 || unlink("reply") < 0)
        errx(1, "cannot take the reply");
    file_write_all(client, reply, size);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: canned_http PORT");
    struct sockaddr_in address = {
        AF_INET, htons(strtol(argv[1], NULL, 10)), {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        listen(listener, SOMAXCONN) < 0 || daemon(true, false) < 0)
        err(1, "cannot listen");
    signal(SIGPIPE, SIG_IGN);
    for (;;) {
        auto_close int client = accept(listener, NULL, NULL);
        save_request(client);
        send_reply(client);
    }
}
