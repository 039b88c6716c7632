/* A libFuzzer target for the router: however a program's TCP cuts, repeats or skips what it sends,
 * only an allowed host gets any of it, in order, and never the name of a refused site. The router's
 * neighbours and its clock are replaced here, so nothing reaches a socket. */
#include "tracer/gateway/router.h"

#include <netinet/tcp.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>

#include "base/clock.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/packets.h"
#include "wire/virtual.h"

enum order {
    OPEN,
    SEND,
    SEND_FLAGGED,
    SEEK,
    ANSWER,
    DATAGRAM,
    WAIT,
    RELOAD,
    ORDER_LIMIT,
};

/* The top byte of a sequence number tells the connection, and the first one wraps round. */
enum {
    CONNECTION_SHIFT = 24,
    BEFORE_WRAP = 20,
    PORTS = 2,
};

enum policy_choice {
    SINKHOLES = 1,
    ASKS = 2,
    ALLOWS_NOTHING = 4,
};

static const struct endpoint destinations[] = {{ADDRESS_V4(192, 0, 2, 7), 80}, /* a.test */
                                               {ADDRESS_V4(192, 0, 2, 8), 80},
                                               {VIRTUAL_V4(VIRTUAL_ROUTER), 80},
                                               {VIRTUAL_V4(VIRTUAL_RESOLVER), PORT_DNS}};

static struct flows flows;
static struct router router;
static SlirpWriteCb send_to_router;
static int64_t now;

static struct trial {
    struct buffer text; /* what each connection sends */
    size_t delivered[UINT8_MAX + 1], offset;
    unsigned opened;
    struct frame segment, last_given;
    struct bytes waiting;
} trial;

static bool is_allowed(void)
{
    return flows.gate.hosts.names.count;
}

static void check_sites(struct bytes delivered)
{
    struct stream stream = {0};
    while (delivered.size)
        if (stream_read(&stream, &delivered) == STREAM_NAMES_SITE)
            assert(text_equal(stream.site, "a.test") || strstr(stream.site, "192.0.2.7"));
    stream_free(&stream);
}

static void check_delivery(const struct frame *frame)
{
    uint32_t number = frame->sequence + BEFORE_WRAP;
    size_t *delivered = &trial.delivered[number >> CONNECTION_SHIFT];
    size_t offset = number % (1 << CONNECTION_SHIFT);
    assert(offset <= *delivered && offset + frame->payload.size <= trial.text.size);
    assert(memcmp(frame->payload.data, trial.text.data + offset, frame->payload.size) == 0);
    assert(is_allowed() || offset + frame->payload.size <= *delivered);
    *delivered = MAX(*delivered, offset + frame->payload.size);
    check_sites((struct bytes){trial.text.data, *delivered});
}

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-*)
#pragma GCC diagnostic ignored "-Wunused-parameter"
int clock_gettime(clockid_t clock, struct timespec *time)
{
    *time = clock_to_timespec(now);
    return clock == CLOCK_MONOTONIC ? 0 : (int)syscall(SYS_clock_gettime, clock, time);
}

Slirp *stack_open(SlirpWriteCb send, void *context)
{
    send_to_router = send;
    return NULL;
}

void stack_input(Slirp *stack, struct bytes frame)
{
    const struct frame *given = &trial.last_given;
    trial.last_given = frame_parse(frame);
    if (address_equal(&given->to.address, &(struct address)VIRTUAL_V4(VIRTUAL_SERVICE)))
        return;
    assert(same_endpoint(&given->to, destinations));
    if (given->kind == FRAME_UDP)
        assert(is_allowed());
    else if (given->payload.size)
        check_delivery(given);
}

struct bytes tap_read(struct tap *tap)
{
    return bytes_take(&trial.waiting, SIZE_MAX);
}

// clang-format off
void tap_write(struct tap *tap, struct bytes frame) {}
void tap_write_frame(struct tap *tap, const struct frame *frame) {}
bool resolver_ask(struct resolver *resolver, const struct asker *asker, struct bytes message) { return false; }
void service_accept(struct service *service, const struct frame *frame, struct flow *flow, bool *is_served) {}
// clang-format on
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-*)

static void send_frame(struct frame frame)
{
    static char buffer[FRAME_LIMIT];
    trial.waiting = frame_build(&frame, buffer);
    router_serve(&router);
}

static void send_segment(uint8_t flags, size_t size)
{
    struct frame frame = trial.segment;
    struct bytes rest = buffer_bytes(&trial.text);
    frame.flags = flags;
    frame.sequence += 1 + bytes_take(&rest, trial.offset).size;
    frame.payload = bytes_take(&rest, size);
    trial.offset += frame.payload.size;
    send_frame(frame);
}

static void open_connection(uint8_t choice)
{
    trial.offset = 0;
    trial.segment = (struct frame){
        FRAME_TCP,
        .from = {VIRTUAL_V4(VIRTUAL_SANDBOX), 1000 + choice / COUNT_OF(destinations) % PORTS},
        .to = destinations[choice % COUNT_OF(destinations)],
        .sequence = (trial.opened++ << CONNECTION_SHIFT) - BEFORE_WRAP - 1, .flags = TH_SYN};
    send_frame(trial.segment);
}

static void answer(uint8_t flags)
{
    static char buffer[FRAME_LIMIT];
    if (trial.last_given.kind == FRAME_OTHER)
        return;
    struct frame frame = frame_reverse(&trial.last_given);
    frame.flags = flags;
    frame.sequence = trial.segment.acknowledged;
    frame.acknowledged = frame_sequence_end(&trial.last_given);
    trial.segment.acknowledged = frame_sequence_end(&frame);
    struct bytes bytes = frame_build(&frame, buffer);
    send_to_router(bytes.data, bytes.size, &router);
    router_release_spent(&router);
}

static void reload(uint8_t choice)
{
    flows.gate.mode = choice & SINKHOLES ? NETWORK_SINKHOLE : NETWORK_ALLOWLIST;
    flows.gate.on_violation = choice & ASKS ? ACTION_ASK : ACTION_DENY;
    hosts_free(&flows.gate.hosts);
    if (!(choice & ALLOWS_NOTHING))
        hosts_add(&flows.gate.hosts, "a.test", &(struct error){0});
    router_review(&router);
}

static void obey(enum order order, uint8_t argument)
{
    if (order == OPEN)
        open_connection(argument);
    else if (order == SEND)
        send_segment(TH_ACK, argument);
    else if (order == SEND_FLAGGED)
        send_segment(argument & ~TH_SYN, argument / 64);
    else if (order == SEEK)
        trial.offset = argument;
    else if (order == ANSWER)
        answer(argument);
    else if (order == DATAGRAM)
        send_frame((struct frame){FRAME_UDP, .from = trial.segment.from, .to = trial.segment.to,
                                  .payload = BYTES(SAMPLE_QUERY)});
    else if (order == RELOAD)
        reload(argument);
    else
        now += argument * SECOND;
    router_sweep(&router);

    size_t length;
    for (const void *packed; (packed = ring_next(&flows.ring, &length));)
        assert(record_unpack(packed, length, &(struct record){0}) > 0);
}

/* The last values of a byte stand for these, so that a run with no corpus gets to them at once. */
static void add_text(struct bytes input)
{
    static const struct bytes pieces[] = {SAMPLE("GET / HTTP/1.1\r\n"), SAMPLE("Host: a.test\r\n"),
                                          SAMPLE("Host: b.test\r\n"),   SAMPLE("\r\n"),
                                          SAMPLE(SAMPLE_REQUESTS),      SAMPLE(SAMPLE_GREETING)};
    for (struct bytes byte; (byte = bytes_take(&input, 1)).size;) {
        size_t index = UINT8_MAX - (uint8_t)byte.data[0];
        buffer_add(&trial.text, index < COUNT_OF(pieces) ? pieces[index] : byte);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct service service;
    if (!send_to_router) {
        must(ring_create(&flows.ring, RING_SMALLEST, &(struct error){0}) < 0 ? NULL : &flows);
        shm_unlink(flows.ring.name);
        gate_note_name(&flows.gate, &destinations[0].address, "a.test");
        router_open(&router, &flows, &service);
    }
    struct bytes input = {(const char *)data, size};
    struct bytes orders = bytes_take(&input, bytes_take_number(&input, 1));
    add_text(bytes_take(&input, UINT8_MAX));
    reload(0);
    open_connection(0);
    while (orders.size) {
        enum order order = bytes_take_number(&orders, 1) % ORDER_LIMIT;
        obey(order, bytes_take_number(&orders, 1));
    }

    /* A new connection closes the one before it, and one that is never answered is forgotten. */
    reload(ALLOWS_NOTHING);
    for (size_t i = 0; i < PORTS * COUNT_OF(destinations); i++)
        open_connection(i);
    obey(WAIT, UINT8_MAX);
    assert(router.count == 0);
    buffer_free(&trial.text);
    trial = (struct trial){0};
    return 0;
}
