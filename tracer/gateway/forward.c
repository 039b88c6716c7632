#include "tracer/gateway/forward.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/param.h>

#include "tracer/messages.h"

struct door {
    LIST_ENTRY(door) link;
    int listener, index;
    bool leads_in;
    struct endpoint target;
};

struct side {
    int fd, index;
    bool has_ended;
    struct bytes unsent; /* read from this side, and not yet written to the other */
    char buffer[32 << 10];
};

struct passer {
    LIST_ENTRY(passer) link;
    bool leads_in;
    struct flow flow; /* if it leads out */
    struct side client, server;
};

static bool is_spent(const struct side *side)
{
    return side->has_ended && !side->unsent.size;
}

static int make_socket(const struct forwards *forwards, bool is_inside, int family)
{
    struct message answer = {.fd = -1};
    if (!is_inside)
        return socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (channel_send(forwards->init, MESSAGE_SOCKET, family, -1) == 0)
        channel_receive(forwards->init, &answer);
    return answer.fd;
}

static void add_door(struct forwards *forwards, int listener, bool leads_in, struct endpoint target)
{
    struct door *door = allocate(sizeof *door);
    *door = (struct door){.listener = listener, -1, leads_in, target};
    LIST_INSERT_HEAD(&forwards->doors, door, link);
}

void forwards_publish(struct forwards *forwards, int listener, int port_inside)
{
    add_door(forwards, listener, true, (struct endpoint){ADDRESS_V4(127, 0, 0, 1), port_inside});
}

/* This fails if the door is open already, or if the program listens there itself. */
static void open_door_out(struct forwards *forwards, struct endpoint target)
{
    struct sockaddr_storage address;
    socklen_t size = endpoint_to_socket(&target, &address);
    auto_close int listener = make_socket(forwards, true, address.ss_family);
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, SOMAXCONN) == 0)
        add_door(forwards, take_fd(&listener), false, target);
}

static void close_passer(struct passer *passer)
{
    LIST_REMOVE(passer, link);
    flow_end(&passer->flow);
    close_fd(&passer->client.fd);
    close_fd(&passer->server.fd);
    free(passer);
}

/* So that neither end takes it for the end of the data. */
static void reset_passer(struct passer *passer)
{
    struct linger at_once = {.l_onoff = 1};
    setsockopt(passer->client.fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    setsockopt(passer->server.fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    close_passer(passer);
}

static bool is_shut(const struct forwards *forwards)
{
    return forwards->flows->gate.mode == NETWORK_BLOCK_ALL;
}

void forwards_follow_policy(struct forwards *forwards)
{
    const struct hosts *hosts = &forwards->flows->gate.hosts;
    struct door *door, *next_door;
    LIST_FOREACH_SAFE(door, &forwards->doors, link, next_door) {
        if (door->leads_in || hosts_forward(hosts, &door->target))
            continue;
        LIST_REMOVE(door, link);
        close(door->listener);
        free(door);
    }
    for (size_t i = 0; i < hosts->ranges.count; i++) {
        const struct allowed_range *allowed = &hosts->ranges.items[i];
        if (allowed_range_forwards(allowed) && network_has_gateway(forwards->flows->gate.mode))
            open_door_out(forwards, (struct endpoint){allowed->range.first, allowed->port});
    }
    struct passer *passer, *next_passer;
    LIST_FOREACH_SAFE(passer, &forwards->passers, link, next_passer)
        if (!flow_review(&passer->flow) || is_shut(forwards))
            reset_passer(passer);
}

/* On a loopback the answer comes at once, unless the server is busy. */
static int connect_to(const struct forwards *forwards, bool is_inside,
                      const struct endpoint *target)
{
    struct sockaddr_storage address;
    socklen_t size = endpoint_to_socket(target, &address);
    auto_close int fd = make_socket(forwards, is_inside, address.ss_family);
    int failure = connect(fd, (struct sockaddr *)&address, size) < 0 ? errno : 0;
    if (failure == EINPROGRESS) {
        poll(&(struct pollfd){fd, POLLOUT}, 1, 10);
        getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    }
    return failure ? -1 : take_fd(&fd);
}

/* "localhost" is either of two addresses, and a server may listen on only one. */
static int connect_beyond(const struct forwards *forwards, const struct door *door)
{
    struct endpoint v4 = {ADDRESS_V4(127, 0, 0, 1), door->target.port},
                    v6 = {{{[15] = 1}}, door->target.port};
    const struct endpoint *other = address_is_v4(&door->target.address) ? &v6 : &v4;
    int fd = connect_to(forwards, door->leads_in, &door->target);
    if (fd < 0 && (door->leads_in || hosts_forward(&forwards->flows->gate.hosts, other)))
        return connect_to(forwards, door->leads_in, other);
    return fd;
}

static void admit(struct forwards *forwards, const struct door *door)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    struct endpoint from;
    int client =
        accept4(door->listener, (struct sockaddr *)&address, &size, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (client < 0)
        return;
    struct passer *passer = allocate(sizeof *passer);
    passer->leads_in = passer->flow.has_ended = door->leads_in;
    passer->client.fd = client;
    passer->server.fd = passer->client.index = passer->server.index = -1;
    LIST_INSERT_HEAD(&forwards->passers, passer, link);
    endpoint_from_socket((struct bytes){(char *)&address, size}, &from);
    if (!door->leads_in)
        flow_open(&passer->flow, forwards->flows, IPPROTO_TCP, from.port, &door->target);
    if (passer->flow.passage.action != FLOW_ALLOWED || is_shut(forwards) ||
        (passer->server.fd = connect_beyond(forwards, door)) < 0) {
        reset_passer(passer);
        return;
    }
    setsockopt(passer->client.fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(passer->server.fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

/* These two return false if the connection has broken, or is refused. */
static bool take_in(struct passer *passer, struct side *from)
{
    ssize_t size = read(from->fd, from->buffer, sizeof from->buffer);
    if (size < 0)
        return errno == EAGAIN;
    from->unsent = (struct bytes){from->buffer, size};
    from->has_ended = size == 0;
    if (from == &passer->server)
        passer->flow.received += size;
    return from == &passer->server || passer->leads_in ||
           (size ? flow_inspect : flow_inspect_end)(&passer->flow, &from->unsent);
}

static bool pass_on(struct passer *passer, struct side *from, const struct side *to)
{
    if (is_spent(from))
        return true;
    if (!from->unsent.size && !take_in(passer, from))
        return false;
    ssize_t sent =
        from->unsent.size ? send(to->fd, from->unsent.data, from->unsent.size, MSG_NOSIGNAL) : 0;
    bytes_take(&from->unsent, sent < 0 ? 0 : sent);
    if (is_spent(from))
        shutdown(to->fd, SHUT_WR);
    return sent >= 0 || errno == EAGAIN;
}

static void watch_side(struct side *side, const struct side *other, struct poller *poller)
{
    int events =
        (side->unsent.size || side->has_ended ? 0 : POLLIN) | (other->unsent.size ? POLLOUT : 0);
    side->index = events ? poller_add(poller, side->fd, events) : -1;
}

void forwards_watch(struct forwards *forwards, struct poller *poller)
{
    struct door *door;
    struct passer *passer;
    LIST_FOREACH(door, &forwards->doors, link)
        door->index = poller_add(poller, door->listener, POLLIN);
    LIST_FOREACH(passer, &forwards->passers, link) {
        if (!passer->client.unsent.size)
            passer->client.unsent = flow_take_overdue(&passer->flow);
        if (passer->flow.withheld)
            poller->timeout = MIN(poller->timeout, 250);
        watch_side(&passer->client, &passer->server, poller);
        watch_side(&passer->server, &passer->client, poller);
    }
}

void forwards_serve(struct forwards *forwards, const struct poller *poller)
{
    struct door *door;
    struct passer *passer, *next;
    LIST_FOREACH_SAFE(passer, &forwards->passers, link, next) {
        struct side *client = &passer->client, *server = &passer->server;
        if (!poller_events(poller, client->index) && !poller_events(poller, server->index))
            continue;
        if (!pass_on(passer, client, server) || !pass_on(passer, server, client))
            reset_passer(passer);
        else if (is_spent(client) && is_spent(server))
            close_passer(passer);
    }
    LIST_FOREACH(door, &forwards->doors, link)
        if (poller_events(poller, door->index))
            admit(forwards, door);
}

void forwards_end_all(struct forwards *forwards)
{
    struct passer *passer, *next;
    LIST_FOREACH_SAFE(passer, &forwards->passers, link, next)
        close_passer(passer);
}
