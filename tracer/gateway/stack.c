#include "tracer/gateway/stack.h"

#include "base/clock.h"
#include "wire/virtual.h"

static const struct {
    int slirp, poll;
} events[] = {{SLIRP_POLL_IN, POLLIN},
              {SLIRP_POLL_OUT, POLLOUT},
              {SLIRP_POLL_PRI, POLLPRI},
              {SLIRP_POLL_ERR, POLLERR},
              {SLIRP_POLL_HUP, POLLHUP}};

static int add_descriptor(int fd, int wanted, void *poller)
{
    int translated = 0;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        translated |= wanted & events[i].slirp ? events[i].poll : 0;
    return poller_add(poller, fd, translated);
}

static int get_events(int index, void *poller)
{
    int happened = poller_events(poller, index), translated = 0;
    /* At a hang-up libslirp only ever reads, so it would never find that it cannot write. */
    if (happened && !(((struct poller *)poller)->items[index].events & POLLIN))
        happened &= ~POLLHUP;
    for (size_t i = 0; happened && i < COUNT_OF(events); i++)
        translated |= happened & events[i].poll ? events[i].slirp : 0;
    return translated;
}

/* The library insists on these. Its one timer is for router advertisements, which we do without. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
static int64_t read_clock(void *context) { return clock_now(); }
static void ignore_complaint(const char *text, void *context) {}
static void *ignore_new_timer(SlirpTimerCb callback, void *argument, void *context) { return NULL; }
static void ignore_timer(void *timer, int64_t time, void *context) {}
static void ignore_descriptor(int fd, void *context) {}
static void ignore_notice(void *context) {}
// clang-format on
// NOLINTEND(misc-unused-parameters)

static struct in_addr v4_of(struct address address)
{
    struct in_addr v4;
    memcpy(&v4, address_bytes(&address).data, sizeof v4);
    return v4;
}

Slirp *stack_open(SlirpWriteCb send, void *context)
{
    static SlirpCb callbacks = {
        .guest_error = ignore_complaint,
        .clock_get_ns = read_clock,
        .timer_new = ignore_new_timer,
        .timer_mod = ignore_timer,
        .register_poll_fd = ignore_descriptor,
        .unregister_poll_fd = ignore_descriptor,
        .notify = ignore_notice,
    };
    callbacks.send_packet = send;
    SlirpConfig config = {
        .version = 3,
        .in_enabled = true,
        .vnetwork = v4_of((struct address)VIRTUAL_V4(0)),
        .vnetmask = {htonl(~0U << (32 - VIRTUAL_V4_BITS))},
        .vhost = v4_of((struct address)VIRTUAL_V4(VIRTUAL_ROUTER)),
        .vnameserver = v4_of((struct address)VIRTUAL_V4(VIRTUAL_RESOLVER)),
        .vdhcp_start = v4_of((struct address)VIRTUAL_V4(VIRTUAL_SANDBOX)),
        .in6_enabled = true,
        .vprefix_addr6 = {VIRTUAL_V6(0)},
        .vprefix_len = VIRTUAL_V6_BITS,
        .vhost6 = {VIRTUAL_V6(VIRTUAL_ROUTER)},
        .vnameserver6 = {VIRTUAL_V6(VIRTUAL_RESOLVER)},
        .if_mtu = VIRTUAL_MTU,
        .if_mru = VIRTUAL_MTU,
        .disable_dns = true,
    };
    Slirp *stack = must(slirp_new(&config, &callbacks, context));
    struct in_addr service = v4_of((struct address)VIRTUAL_V4(VIRTUAL_SERVICE));
    slirp_add_unix(stack, STACK_SERVICE_SOCKET, &service, STACK_SERVICE_PORT);
    return stack;
}

void stack_input(Slirp *stack, struct bytes frame)
{
    slirp_input(stack, (const uint8_t *)frame.data, (int)frame.size);
}

void stack_watch(Slirp *stack, struct poller *poller)
{
    uint32_t timeout = poller->timeout;
    slirp_pollfds_fill(stack, &timeout, add_descriptor, poller);
    poller->timeout = (int)timeout;
}

void stack_serve(Slirp *stack, struct poller *poller)
{
    slirp_pollfds_poll(stack, false, get_events, poller);
}
