#include "tracer/gateway/service.h"

#include <openssl/err.h>
#include <sys/param.h>
#include <sys/un.h>

#include "base/clock.h"
#include "tracer/gateway/stack.h"

#define PATIENCE (2 * SECOND)       /* with a client that may be waiting for us to speak */
#define LONG_PATIENCE (10 * SECOND) /* with one whose turn it is, as it may just be slow */

struct guest {
    LIST_ENTRY(guest) link;
    int fd, index;
    struct frame frame;
    struct flow *flow; /* NULL for DNS */
    bool *is_served;
    int64_t deadline;

    struct address_text address;
    bool has_spoken;
    SSL *session;
    struct stream stream;

    struct buffer queries;
    unsigned lookups; /* that have yet to be answered */
};

int service_open(struct service *service, struct resolver *resolver, struct error *error)
{
    struct sockaddr_un address = {AF_UNIX, STACK_SERVICE_SOCKET};
    service->resolver = resolver;
    service->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (bind(service->listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        listen(service->listener, SOMAXCONN) < 0)
        return error_errno(error, "cannot make a socket in the workspace");
    return 0;
}

/* A TLS client may load its certificates only after it has connected. */
static void extend_deadline(struct guest *guest)
{
    bool has_turn = guest->session || (!guest->has_spoken && guest->frame.to.port == PORT_HTTPS);
    guest->deadline = clock_now() + (has_turn ? LONG_PATIENCE : PATIENCE);
}

void service_accept(struct service *service, const struct frame *frame, struct flow *flow,
                    bool *is_served)
{
    int fd = accept4(service->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return;
    struct guest *guest = allocate(sizeof *guest);
    *guest = (struct guest){
        .fd = fd, -1, *frame, flow, is_served, .address = address_text(&frame->to.address)};
    extend_deadline(guest);
    *is_served = true;
    LIST_INSERT_HEAD(&service->guests, guest, link);
}

static void dismiss(struct guest *guest)
{
    LIST_REMOVE(guest, link);
    *guest->is_served = false;
    SSL_free(guest->session);
    close(guest->fd);
    stream_free(&guest->stream);
    buffer_free(&guest->queries);
    free(guest);
}

/* Replies are small, so a client that has no room for one has stopped reading. */
static void reply(struct guest *guest, struct bytes bytes)
{
    if (guest->session)
        SSL_write(guest->session, bytes.data, (int)bytes.size);
    else
        send(guest->fd, bytes.data, bytes.size, MSG_NOSIGNAL);
}

static void deliver_answer(const struct asker *asker, struct bytes answer)
{
    struct guest *guest = asker->context;
    auto_buffer struct buffer framed = {0};
    buffer_add(&framed, (struct bytes){(char *)&(uint16_t){htons(answer.size)}, NS_INT16SZ});
    buffer_add(&framed, answer);
    reply(guest, buffer_bytes(&framed));
    guest->lookups--;
    extend_deadline(guest);
}

static void serve_queries(struct service *service, struct guest *guest, struct bytes data)
{
    buffer_add(&guest->queries, data);
    struct bytes rest = buffer_bytes(&guest->queries);
    for (struct bytes query; dns_take_message(&rest, &query);) {
        guest->lookups++; /* first, as the answer may come at once */
        if (!resolver_ask(service->resolver, &(struct asker){deliver_answer, guest, guest->frame},
                          query))
            guest->lookups--;
    }
    memmove(guest->queries.data, rest.data, guest->queries.size = rest.size);
}

static void answer_request(struct guest *guest)
{
    if (guest->stream.is_tunnel) {
        reply(guest, bytes_of("HTTP/1.1 200 OK\r\n\r\n"));
        guest->has_spoken = guest->session; /* what follows may be TLS */
        return;
    }
    reply(guest, bytes_of("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 0\r\n"
                          "Connection: close\r\n\r\n"));
    if (guest->session)
        SSL_shutdown(guest->session);
    shutdown(guest->fd, SHUT_WR);
}

static void serve_sinkhole(struct guest *guest, struct bytes data)
{
    flow_keep(guest->flow, data);
    while (data.size) {
        enum stream_event event = stream_read(&guest->stream, &data);
        if (event == STREAM_AWAITS_CONTINUE)
            reply(guest, bytes_of("HTTP/1.1 100 Continue\r\n\r\n"));
        if (event == STREAM_ENDS_REQUEST)
            answer_request(guest);
    }
    flow_learn(guest->flow, &guest->stream);
}

/* Returns 0 at the end, and -1 if nothing is waiting. */
static ssize_t receive(struct service *service, struct guest *guest, char *buffer, int size)
{
    if (guest->flow && !guest->has_spoken && recv(guest->fd, buffer, 2, MSG_PEEK) > 0) {
        guest->has_spoken = true;
        if (buffer[0] == SSL3_RT_HANDSHAKE)
            guest->session = authority_accept(&service->authority, guest->fd, guest->address.text);
    }
    if (!guest->session) {
        ssize_t length = read(guest->fd, buffer, size);
        return length < 0 && errno != EAGAIN ? 0 : length;
    }
    ERR_clear_error();
    int length = SSL_read(guest->session, buffer, size);
    return length > 0 ? length : -(SSL_get_error(guest->session, length) == SSL_ERROR_WANT_READ);
}

static void serve_guest(struct service *service, struct guest *guest)
{
    char buffer[64 << 10];
    ssize_t size;
    while ((size = receive(service, guest, buffer, sizeof buffer)) > 0) {
        if (guest->flow)
            serve_sinkhole(guest, (struct bytes){buffer, size});
        else
            serve_queries(service, guest, (struct bytes){buffer, size});
    }
    if (size == 0)
        guest->deadline = 0;
    else
        extend_deadline(guest);
}

void service_watch(struct service *service, struct poller *poller)
{
    struct guest *guest;
    LIST_FOREACH(guest, &service->guests, link) {
        guest->index = guest->lookups ? -1 : poller_add(poller, guest->fd, POLLIN);
        poller->timeout = MIN(poller->timeout, 100);
    }
}

void service_serve(struct service *service, const struct poller *poller)
{
    struct guest *guest, *next;
    LIST_FOREACH_SAFE(guest, &service->guests, link, next) {
        if (poller_events(poller, guest->index))
            serve_guest(service, guest);
        if (!guest->lookups && guest->deadline < clock_now())
            dismiss(guest);
    }
}
