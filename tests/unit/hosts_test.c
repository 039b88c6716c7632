#include "policy/hosts.h"

#include "tests/unit/unit.h"
#include "tracer/gateway/gate.h"

#define auto_hosts CLEANUP(hosts_free)

static const char *const private_addresses[] = {
    "127.0.0.1",          "127.255.255.255", "0.0.0.0",         "10.0.0.0",   "10.255.255.255",
    "100.64.0.0",         "100.127.255.255", "169.254.169.254", "172.16.0.0", "172.31.255.255",
    "192.168.0.1",        "224.0.0.1",       "255.255.255.255", "::",         "::1",
    "::ffff:10.0.0.1",    "fc00::",          "fd00:ec2::254",   "fe80::1",    "ff02::1",
    "64:ff9b::a9fe:a9fe", "2002:7f00:1::1",
};

static const char *const public_addresses[] = {
    "9.255.255.255",   "11.0.0.0",    "100.63.255.255",     "100.128.0.0", "128.0.0.0",
    "169.253.255.255", "169.255.0.0", "172.15.255.255",     "172.32.0.0",  "192.0.2.7",
    "223.255.255.255", "2001:db8::7", "64:ff9b::192.0.2.7",
};

static struct hosts compile(char *const *entries)
{
    struct hosts hosts = {0};
    struct error error;
    for (; *entries; entries++)
        if (hosts_add(&hosts, *entries, &error) < 0)
            fail_msg("%s", error.message);
    return hosts;
}

static struct endpoint at(const char *address, int port)
{
    struct endpoint endpoint = {.port = port};
    assert_true(address_parse(address, &endpoint.address));
    return endpoint;
}

static bool opens_address(const char *entry, const char *address, int port)
{
    auto_hosts struct hosts hosts = compile(WORDS(entry));
    struct endpoint endpoint = at(address, port);
    return hosts_allow_address(&hosts, &endpoint);
}

static bool opens_name(const char *entry, const char *name, int port)
{
    auto_hosts struct hosts hosts = compile(WORDS(entry));
    return hosts_allow_name(&hosts, name, port);
}

static bool forwards(const char *entry, const char *address, int port)
{
    auto_hosts struct hosts hosts = compile(WORDS(entry));
    struct endpoint endpoint = at(address, port);
    return hosts_forward(&hosts, &endpoint);
}

/* What becomes of a connection to an address that was in the answer for a.test. */
static enum flow_action judge(enum network_mode mode, enum action on_violation, const char *entry,
                              const char *address)
{
    struct gate gate = {mode, on_violation, compile(WORDS("a.test", entry))};
    struct endpoint given = at(address, 80), destination = gate_destination(&given);
    gate_note_name(&gate, &given.address, "a.test");
    struct passage passage = gate_judge_connection(&gate, &destination, IPPROTO_TCP);
    strings_free(map_find(&gate.names, address_text(&given.address).text)->value);
    map_free_with_values(&gate.names);
    hosts_free(&gate.hosts);
    return passage.action;
}

TEST(a_name_opens_itself_alone)
{
    assert_true(opens_name("Example.ORG.", "example.org", 80));
    assert_false(opens_name("example.org", "www.example.org", 80));
    assert_false(opens_name("example.org", "anexample.org", 80));
    assert_false(opens_name("example.org", "example.org.test", 80));
    assert_false(opens_name("example.org", "org", 80));
}

TEST(a_wildcard_opens_valid_names_below_it)
{
    assert_true(opens_name("*.example.org", "a.b.example.org", 80));
    assert_false(opens_name("*.example.org", "example.org", 80));
    assert_false(opens_name("*.example.org", ".example.org", 80));
    assert_false(opens_name("*.example.org", "a\\.example.org", 80));
    assert_false(opens_name("*.example.org", "other.test/.example.org", 80));
}

TEST(a_port_narrows_an_entry_but_lets_it_be_looked_up)
{
    assert_true(opens_name("example.org:443", "example.org", 443));
    assert_true(opens_name("*.example.org:443", "a.example.org", 0));
    assert_false(opens_name("*.example.org:443", "a.example.org", 44));
    assert_true(opens_address("[2001:db8::7]:443", "2001:db8::7", 443));
    assert_false(opens_address("[2001:db8::7]:443", "2001:db8::7", 80));
    assert_true(opens_address("192.0.2.0/24:443", "192.0.2.255", 443));
    assert_false(opens_address("192.0.2.0/24:443", "192.0.2.255", 80));
}

TEST(random_names_match_as_their_text_says)
{
    static const char *const labels[] = {"a", "b", "a.", "b.", "ab."};
    for (int round = 0; round < 10000; round++) {
        char listed[6], name[10];
        random_text(listed, sizeof listed, labels, COUNT_OF(labels));
        random_text(name, sizeof name, labels, COUNT_OF(labels));
        if (!host_is_valid_name(listed) || !host_is_valid_name(name))
            continue;
        auto_free char *wildcard = text_format("*.%s", listed);
        assert_int_equal(opens_name(listed, name, 80), text_equal(name, listed));
        assert_int_equal(opens_name(wildcard, name, 80), text_ends_with(name, wildcard + 1));
    }
}

TEST(random_ranges_match_as_their_bits_say)
{
    for (int round = 0; round < 5000; round++) {
        size_t prefix = 112 + random_below(17), first = random_below(1 << 16);
        size_t other = first ^ (1 << random_below(17) >> 1);
        auto_free char *entry = text_format("2001:db8::%zx/%zu", first, prefix);
        auto_free char *address = text_format("2001:db8::%zx", other);
        assert_int_equal(opens_address(entry, address, 80), (first ^ other) >> (128 - prefix) == 0);
    }
}

TEST(a_range_of_one_family_opens_none_of_the_other)
{
    assert_true(opens_address("0.0.0.0/0", "192.0.2.7", 80));
    assert_true(opens_address("::/0", "2001:db8::7", 80));
    assert_false(opens_address("0.0.0.0/0", "2001:db8::7", 80));
    assert_false(opens_address("::/0", "192.0.2.7", 80));
}

TEST(a_bad_entry_is_named)
{
    char **entry = WORDS("", "*", "*.", "a.*.org", "*org", "a..org", "a b", "caf\xc3\xa9.org",
                         "https://a.org", "a.org/path", "a.org:", "a.org:0", "a.org:65536",
                         "a.org:+80", "a.org:http", "192.0.2", "192.0.2.256", "192.0.2.0/",
                         "192.0.2.0/33", "2001:db8::/129", "[2001:db8::7", ":80");
    for (; *entry; entry++) {
        auto_hosts struct hosts hosts = {0};
        struct error error;
        if (hosts_add(&hosts, *entry, &error) == 0)
            fail_msg("\"%s\" was accepted", *entry);
        assert_contains(error.message, *entry);
    }
}

TEST(a_private_address_needs_an_entry_that_is_wholly_private)
{
    for (size_t i = 0; i < COUNT_OF(private_addresses); i++) {
        const char *address = private_addresses[i];
        if (opens_address("0.0.0.0/0", address, 80) || opens_address("::/0", address, 80) ||
            !opens_address(address, address, 80))
            fail_msg("%s is not treated as private", address);
    }
    assert_true(opens_address("10.0.0.0/8", "10.1.2.3", 80));
    assert_false(opens_address("10.0.0.0/7", "10.1.2.3", 80));
    assert_true(opens_address("10.0.0.0/7", "11.1.2.3", 80));
    assert_true(opens_address("fd00::/8", "fd00::1", 80));
}

TEST(no_mode_or_name_opens_a_private_address)
{
    for (size_t i = 0; i < COUNT_OF(private_addresses); i++) {
        const char *address = private_addresses[i];
        if (judge(NETWORK_ALLOWLIST, ACTION_DENY, NULL, address) != FLOW_BLOCKED ||
            judge(NETWORK_ALLOWLIST, ACTION_LOG, NULL, address) != FLOW_BLOCKED ||
            judge(NETWORK_MONITOR, ACTION_DENY, NULL, address) != FLOW_BLOCKED ||
            judge(NETWORK_SINKHOLE, ACTION_DENY, NULL, address) != FLOW_SINKHOLED)
            fail_msg("%s is reached", address);
    }
    assert_int_equal(judge(NETWORK_ALLOWLIST, ACTION_DENY, "10.1.0.0/16", "10.1.2.3"),
                     FLOW_ALLOWED);
}

TEST(a_name_opens_the_addresses_next_to_the_private_ones)
{
    for (size_t i = 0; i < COUNT_OF(public_addresses); i++)
        if (judge(NETWORK_ALLOWLIST, ACTION_DENY, NULL, public_addresses[i]) != FLOW_ALLOWED)
            fail_msg("%s is not reached", public_addresses[i]);
}

TEST(the_router_is_the_hosts_loopback_and_its_neighbours_are_out_of_reach)
{
    assert_int_equal(judge(NETWORK_ALLOWLIST, ACTION_DENY, "localhost", "10.0.2.2"), FLOW_ALLOWED);
    char **address =
        WORDS("10.0.2.2", "10.0.2.3", "10.0.2.255", "fd73:6861:646f::2", "fd73:6861:646f::9");
    for (; *address; address++) {
        assert_int_equal(judge(NETWORK_MONITOR, ACTION_LOG, "10.0.0.0/8", *address), FLOW_BLOCKED);
        assert_int_equal(judge(NETWORK_MONITOR, ACTION_LOG, "fd00::/8", *address), FLOW_BLOCKED);
    }
}

TEST(only_one_address_of_the_loopback_with_a_port_is_forwarded)
{
    assert_true(forwards("localhost:80", "127.0.0.1", 80));
    assert_true(forwards("localhost:80", "::1", 80));
    assert_false(forwards("localhost:80", "127.0.0.1", 81));
    assert_false(forwards("localhost", "127.0.0.1", 80));
    assert_false(forwards("127.0.0.0/8:80", "127.0.0.0", 80));
    assert_false(forwards("192.0.2.7:80", "192.0.2.7", 80));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_opens_itself_alone),
        cmocka_unit_test(a_wildcard_opens_valid_names_below_it),
        cmocka_unit_test(a_port_narrows_an_entry_but_lets_it_be_looked_up),
        cmocka_unit_test(random_names_match_as_their_text_says),
        cmocka_unit_test(random_ranges_match_as_their_bits_say),
        cmocka_unit_test(a_range_of_one_family_opens_none_of_the_other),
        cmocka_unit_test(a_bad_entry_is_named),
        cmocka_unit_test(a_private_address_needs_an_entry_that_is_wholly_private),
        cmocka_unit_test(no_mode_or_name_opens_a_private_address),
        cmocka_unit_test(a_name_opens_the_addresses_next_to_the_private_ones),
        cmocka_unit_test(the_router_is_the_hosts_loopback_and_its_neighbours_are_out_of_reach),
        cmocka_unit_test(only_one_address_of_the_loopback_with_a_port_is_forwarded),
    };
    return cmocka_run_group_tests_name("hosts", tests, NULL, NULL);
}
