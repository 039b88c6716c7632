/* The gateway's limits. No test here lets libslirp make a socket. */
#include "tests/unit/unit.h"
#include "tracer/gateway/router.h"
#include "wire/virtual.h"

static const struct endpoint web = {ADDRESS_V4(192, 0, 2, 7), 80};

/* These are never freed in the gateway either. */
static struct flows flows;
static struct router router;

static int program; /* the other end of the tap */
static size_t kept, questions;

static void read_records(void)
{
    size_t size;
    struct record record;
    for (const void *packed; (packed = ring_next(&flows.ring, &size));) {
        assert_int_equal(record_unpack(packed, size, &record), size);
        kept += record.type == RECORD_PAYLOAD ? record.payload.data.size : 0;
        questions += record.type == RECORD_QUESTION;
    }
}

static int open_gateway(void **state __attribute__((unused)))
{
    int ends[2];
    struct error error;
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends) < 0 ||
        ring_create(&flows.ring, 4 << 20, &error) < 0)
        return -1;
    program = ends[0];
    router.tap.fd = ends[1];
    router_open(&router, &flows, NULL);
    gate_note_name(&flows.gate, &web.address, "a.test");
    return hosts_add(&flows.gate.hosts, "a.test", &error);
}

static int close_gateway(void **state __attribute__((unused)))
{
    ring_destroy(&flows.ring);
    return 0;
}

/* Returns whether it is refused. */
static bool send_datagram(uint16_t from_port, uint16_t to_port)
{
    static char buffer[FRAME_LIMIT];
    struct frame frame = {FRAME_UDP, .from = {VIRTUAL_V4(VIRTUAL_SANDBOX), from_port},
                          .to = {ADDRESS_V4(198, 51, 100, 7), to_port}};
    struct bytes bytes = frame_build(&frame, buffer);
    assert_int_equal(write(program, bytes.data, bytes.size), bytes.size);
    router_serve(&router);
    read_records();
    return read(program, buffer, sizeof buffer) > 0;
}

/* Returns how many bytes go on, or -1 if the flow is refused. */
static ssize_t send_text(struct flow *flow, const char *text)
{
    struct bytes data = bytes_of(text);
    return flow_inspect(flow, &data) ? (ssize_t)data.size : -1;
}

/* The same for a new flow. */
static ssize_t send_first(enum network_mode mode, const char *text)
{
    CLEANUP(flow_end) struct flow flow;
    flows.gate.mode = mode;
    flow_open(&flow, &flows, IPPROTO_TCP, 1000, &web);
    return send_text(&flow, text);
}

TEST(a_head_goes_on_when_it_is_whole)
{
    CLEANUP(flow_end) struct flow flow;
    flows.gate.mode = NETWORK_ALLOWLIST;
    flow_open(&flow, &flows, IPPROTO_TCP, 1000, &web);
    assert_int_equal(send_text(&flow, "P"), 0);
    assert_int_equal(send_text(&flow, "UT / HTTP/1.1\nHost: a.test\nContent-Length: 2\n"), 0);
    assert_int_equal(send_text(&flow, "\nh"), 48);
    assert_int_equal(send_text(&flow, "iGET /"), 1);
    assert_int_equal(send_text(&flow, " HTTP/1.1\nHost: b.test\n"), -1);
    assert_int_equal(flow.sent, 49);
    assert_int_equal(send_first(NETWORK_ALLOWLIST, "MKCOL /a HTTP/1.1\n"), 0);
}

TEST(nothing_is_withheld_of_another_protocol_or_where_no_site_is_refused)
{
    const char *const texts[] = {"PING", "GETS a", "GET key\r\n", "a log: GET / HTTP/1.1\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(send_first(NETWORK_ALLOWLIST, texts[i]), strlen(texts[i]));
    assert_int_equal(send_first(NETWORK_MONITOR, "GET /"), 5);
}

TEST(a_head_past_32_kb_goes_on_only_if_it_has_named_its_site)
{
    auto_free char *fits = text_format("GET /%0*d", (32 << 10) - 5, 0);
    auto_free char *unnamed = text_format("%s0", fits);
    auto_free char *named = text_format("%s HTTP/1.1\nHost: a.test\n", fits);
    assert_int_equal(send_first(NETWORK_ALLOWLIST, fits), 0);
    assert_int_equal(send_first(NETWORK_ALLOWLIST, unnamed), -1);
    assert_int_equal(send_first(NETWORK_ALLOWLIST, named), strlen(named));
}

TEST(the_sinkhole_keeps_1_mb_of_a_connection_and_64_mb_in_all)
{
    static const char block[60000];
    flows.gate.mode = NETWORK_SINKHOLE;
    for (int count = 1; count <= 65; count++) {
        CLEANUP(flow_end) struct flow flow;
        flow_open(&flow, &flows, IPPROTO_TCP, 1000, &web);
        for (int i = 0; i < 20; i++)
            flow_keep(&flow, (struct bytes){block, sizeof block});
        read_records();
        assert_int_equal(kept, (count < 64 ? count : 64) << 20);
    }
}

TEST(an_address_remembers_its_latest_256_names)
{
    const struct endpoint shared = {ADDRESS_V4(192, 0, 2, 8), 80};
    flows.gate.mode = NETWORK_ALLOWLIST;
    gate_note_name(&flows.gate, &shared.address, "a.test");
    for (int others = 1; others <= 256; others++) {
        auto_free char *name = text_format("%d.test", others);
        gate_note_name(&flows.gate, &shared.address, name);
        gate_note_name(&flows.gate, &shared.address, name);
        assert_int_equal(gate_judge_connection(&flows.gate, &shared, IPPROTO_TCP).action,
                         others < 256 ? FLOW_ALLOWED : FLOW_BLOCKED);
    }
}

TEST(a_comment_in_the_hosts_file_names_nothing)
{
    const struct endpoint listed = {ADDRESS_V4(192, 0, 2, 9), 80};
    write_text("hosts", "192.0.2.9\tC.test#b.test a.test\r\n#192.0.2.9 a.test");
    gate_read_hosts_file(&flows.gate, "hosts");
    assert_string_equal(gate_name_of(&flows.gate, &listed), "c.test");
}

TEST(at_most_256_packets_wait_for_an_answer)
{
    flows.gate.mode = NETWORK_ALLOWLIST;
    flows.gate.on_violation = ACTION_ASK;
    for (int port = 1; port <= 257; port++)
        assert_int_equal(send_datagram(port, 7), port > 256);
    assert_int_equal(questions, 1);
    flows.gate.on_violation = ACTION_DENY;
}

TEST(at_most_60000_connections_are_tracked)
{
    flows.gate.mode = NETWORK_SINKHOLE;
    for (int port = 1; port <= 60001; port++)
        assert_int_equal(send_datagram(port, 7), port > 60000);
    assert_false(send_datagram(1, 7));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_head_goes_on_when_it_is_whole),
        cmocka_unit_test(nothing_is_withheld_of_another_protocol_or_where_no_site_is_refused),
        cmocka_unit_test(a_head_past_32_kb_goes_on_only_if_it_has_named_its_site),
        cmocka_unit_test(the_sinkhole_keeps_1_mb_of_a_connection_and_64_mb_in_all),
        cmocka_unit_test(an_address_remembers_its_latest_256_names),
        scratch_test(a_comment_in_the_hosts_file_names_nothing),
        cmocka_unit_test(at_most_256_packets_wait_for_an_answer),
        cmocka_unit_test(at_most_60000_connections_are_tracked),
    };
    return cmocka_run_group_tests_name("gateway", tests, open_gateway, close_gateway);
}
