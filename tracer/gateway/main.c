/* shadow-gateway: the sandbox's only way to the network. It parses hostile packets, so it has a
 * ring of its own, no files, and few syscalls. */
#include <malloc.h>
#include <signal.h>

#include "base/clock.h"
#include "base/confine.h"
#include "base/file.h"
#include "tracer/gateway/forward.h"
#include "tracer/gateway/launch.h"
#include "tracer/gateway/router.h"
#include "tracer/messages.h"

#define FLUSH_TIME (3 * SECOND) /* for what the program wrote just before it exited */

static const char needed_calls[] =
    "accept4 bind connect fallocate getpeername getsockname getsockopt ioctl listen lseek recvfrom "
    "recvmsg sendmmsg sendmsg sendto setsockopt shutdown socket uname";

struct gateway {
    struct flows flows;
    struct resolver resolver;
    struct service service;
    struct forwards forwards;
    struct poller poller;

    int64_t deadline; /* once the run is over */
    struct router router;
};

static int take_hosts(struct gateway *gateway, struct message *request, struct error *error)
{
    struct gate *gate = &gateway->flows.gate;
    auto_strings struct strings entries = {0};
    int result = channel_take_list(request, &entries);
    if (result < 0)
        return error_code(error, result, "cannot read network.allow");
    gate->mode = request->value % 256;
    gate->on_violation = request->value / 256;
    hosts_free(&gate->hosts);
    strings_free(&gate->answered);
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (entry[0] != ' ')
            strings_add(&gate->answered, entry + 1);
        if (entry[0] != '-' && hosts_add(&gate->hosts, entry + 1, error) < 0)
            return -1;
    }
    router_review(&gateway->router);
    forwards_follow_policy(&gateway->forwards);
    return 0;
}

static int take_tap(struct gateway *gateway, struct error *error)
{
    struct message answer;
    if (channel_send(GATEWAY_INIT, MESSAGE_TAP, 0, -1) < 0 ||
        channel_receive(GATEWAY_INIT, &answer) < 0)
        return 0; /* the sandbox is gone */
    gateway->router.tap.fd = answer.fd;
    *error = answer.text;
    return answer.type == MESSAGE_READY ? 0 : -1;
}

static void obey(struct gateway *gateway)
{
    struct message request;
    struct error error;
    if (channel_receive(GATEWAY_TRACER, &request) < 0)
        _exit(STATUS_FAILED);
    if (request.type == MESSAGE_FINISH) {
        gateway->deadline = clock_now() + FLUSH_TIME;
        return;
    }
    if (request.type == MESSAGE_PUBLISH)
        forwards_publish(&gateway->forwards, request.fd, request.value);
    if ((request.type == MESSAGE_HOSTS && take_hosts(gateway, &request, &error) < 0) ||
        (request.type == MESSAGE_GO && take_tap(gateway, &error) < 0))
        channel_fail(GATEWAY_TRACER, STATUS_FAILED, &error);
    channel_send(GATEWAY_TRACER, MESSAGE_READY, 0, -1);
}

/* A socket that is still connecting has nothing to write. */
static bool is_writing(const struct poller *poller)
{
    for (size_t i = 0; i < poller->count; i++)
        if ((poller->items[i].events & POLLOUT) &&
            getpeername(poller->items[i].fd, &(struct sockaddr){0}, &(socklen_t){0}) == 0)
            return true;
    return false;
}

/* Returns false when there is nothing more to do. */
static bool take_turn(struct gateway *gateway)
{
    struct poller *poller = &gateway->poller;
    struct router *router = &gateway->router;
    poller->count = 0;
    poller->timeout = router->count ? 250 : 60000;
    int orders = poller_add(poller, GATEWAY_TRACER, POLLIN);
    int frames = poller_add(poller, router->tap.fd, POLLIN);
    int answers = poller_add(poller, gateway->resolver.answers[0], POLLIN);
    stack_watch(router->stack, poller);
    if (!LIST_EMPTY(&router->spent) && !is_writing(poller)) {
        router_release_spent(router);
        return true; /* some of those descriptors are now closed */
    }
    service_watch(&gateway->service, poller);
    forwards_watch(&gateway->forwards, poller);
    tap_flush(&router->tap);

    bool is_done = gateway->deadline && !router_is_sending(router) && !is_writing(poller);
    int ready = poll(poller->items, poller->count,
                     is_done             ? 0
                     : gateway->deadline ? 10
                                         : poller->timeout);
    if (gateway->deadline && ((is_done && ready == 0) || clock_now() > gateway->deadline))
        return false;
    stack_serve(router->stack, poller);
    service_serve(&gateway->service, poller);
    forwards_serve(&gateway->forwards, poller);
    if (poller_events(poller, frames) & POLLERR)
        close_fd(&router->tap.fd);
    else if (poller_events(poller, frames))
        router_serve(router);
    if (poller_events(poller, answers))
        resolver_serve(&gateway->resolver);
    if (poller_events(poller, orders))
        obey(gateway);
    router_sweep(router);
    return true;
}

static int introduce_authority(struct gateway *gateway, struct error *error)
{
    struct message message = {MESSAGE_AUTHORITY};
    if (authority_create(&gateway->service.authority, message.text.message,
                         sizeof message.text.message, error) < 0)
        return -1;
    channel_send_message(GATEWAY_INIT, &message, -1);
    return 0;
}

static int open_gateway(struct gateway *gateway, const struct strings *words, struct error *error)
{
    struct flows *flows = &gateway->flows;
    if (strings_contain(words, "sinkhole") && introduce_authority(gateway, error) < 0)
        return -1;
    flows->origin = strtoll(words->items[0], NULL, 10);
    flows->keeps_allowed = strings_contain(words, "keep");
    flows->gate.mode = NETWORK_LOOPBACK_ONLY; /* until the tracer says otherwise */
    gate_read_hosts_file(&flows->gate, "/etc/hosts");
    gateway->forwards = (struct forwards){flows, GATEWAY_INIT};
    gateway->router.tap.fd = -1;
    if (strings_contain(words, "capture"))
        gateway->router.tap.capture = must(fdopen(GATEWAY_CAPTURE, "a"));
    file_raise_descriptor_limit();
    if (fchdir(GATEWAY_DIRECTORY) < 0)
        return error_errno(error, "cannot enter the workspace");
    close(GATEWAY_DIRECTORY);
    if (ring_attach(&flows->ring, GATEWAY_RING, error) < 0 ||
        resolver_open(&gateway->resolver, flows, error) < 0 ||
        service_open(&gateway->service, &gateway->resolver, error) < 0)
        return -1;
    router_open(&gateway->router, flows, &gateway->service);
    return confine_files(error) < 0 ? -1 : confine_calls(needed_calls, error);
}

int main(int argc, char **argv)
{
    static struct gateway gateway;
    struct error error;
    if (argc < 2 || argv[1][0] == '-') {
        say("shadow-gateway is started by shadow-os; see `shadow-os --help`");
        return STATUS_FAILED;
    }
    signal(SIGPIPE, SIG_IGN);
    /* libslirp allocates large buffers for each connection, and fresh pages are dear. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    if (open_gateway(&gateway, &(struct strings){argv + 1, argc - 1}, &error) < 0)
        return error_report(&error);
    while (take_turn(&gateway))
        continue;
    router_end_all(&gateway.router);
    forwards_end_all(&gateway.forwards);
    _exit(0); /* a worker may be in the middle of a lookup */
}
