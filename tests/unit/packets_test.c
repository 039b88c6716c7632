#include "tests/fuzz/packets.h"

#include <netinet/tcp.h>

#include "tests/unit/unit.h"

#define assert_story(literal, story) assert_new_string(stream_story(BYTES(literal), 1), story)

enum {
    IP_AT = ETHER_HDR_LEN,
    TCP_AT = IP_AT + 20, /* in IPv4 */
    UDP_AT = IP_AT + 40, /* in IPv6 */
};

static void assert_endpoint(const struct endpoint *endpoint, const char *expected)
{
    assert_new_string(host_with_port(address_text(&endpoint->address).text, endpoint->port),
                      expected);
}

static enum frame_kind kind_with_byte(struct bytes sample, size_t at, int byte)
{
    auto_buffer struct buffer changed = {0};
    buffer_add(&changed, sample);
    changed.data[at] = (char)byte;
    return frame_parse(buffer_bytes(&changed)).kind;
}

/* As RFC 1071 has it. Bytes that hold their own checksum add up to 0xffff. */
static unsigned add_up(unsigned sum, const char *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum += (uint8_t)data[i] << (i % 2 ? 0 : 8);
    return sum % 0xffff ? sum % 0xffff : 0xffff;
}

TEST(frames_are_taken_apart)
{
    struct frame tcp = frame_parse(BYTES(SAMPLE_TCP_V4 "padding"));
    assert_int_equal(tcp.kind, FRAME_TCP);
    assert_endpoint(&tcp.from, "192.0.2.1:1000");
    assert_endpoint(&tcp.to, "192.0.2.7:80");
    assert_new_string(bytes_copy(tcp.payload), "hi");
    assert_int_equal(tcp.flags, TH_PUSH | TH_ACK);
    assert_int_equal(tcp.acknowledged, 6);
    assert_int_equal(frame_sequence_end(&tcp), 7);

    struct frame udp = frame_parse(BYTES(SAMPLE_UDP_V6));
    assert_int_equal(udp.kind, FRAME_UDP);
    assert_endpoint(&udp.to, "[2001:db8::7]:53");
    assert_new_string(bytes_copy(udp.payload), "hi");
}

TEST(a_frame_that_libslirp_might_read_otherwise_is_not_passed)
{
    struct bytes v4 = BYTES(SAMPLE_TCP_V4), v6 = BYTES(SAMPLE_UDP_V6);
    assert_int_equal(kind_with_byte(v4, IP_AT, 0x46), FRAME_OTHER);       /* options */
    assert_int_equal(kind_with_byte(v4, IP_AT + 6, 0x20), FRAME_OTHER);   /* a first fragment */
    assert_int_equal(kind_with_byte(v4, IP_AT + 7, 1), FRAME_OTHER);      /* a later one */
    assert_int_equal(kind_with_byte(v4, TCP_AT + 12, 0x40), FRAME_OTHER); /* a short header */
    assert_int_equal(kind_with_byte(v4, TCP_AT + 12, 0xf0), FRAME_OTHER); /* a long one */
    assert_int_equal(kind_with_byte(v6, IP_AT + 6, IPPROTO_ROUTING), FRAME_OTHER);
    assert_int_equal(kind_with_byte(v6, UDP_AT + 5, 9), FRAME_OTHER); /* two lengths disagree */
    for (size_t size = 0; size < v4.size; size++)
        assert_int_equal(frame_parse((struct bytes){v4.data, size}).kind, FRAME_OTHER);
    for (size_t size = 0; size < v6.size; size++)
        assert_int_equal(frame_parse((struct bytes){v6.data, size}).kind, FRAME_OTHER);
}

TEST(built_frames_have_sound_checksums)
{
    static char buffer[FRAME_LIMIT], payload[2000];
    for (size_t i = 0; i < sizeof payload; i++)
        payload[i] = (char)random_below(256);
    struct frame tcp = frame_parse(BYTES(SAMPLE_TCP_V4)), udp = frame_parse(BYTES(SAMPLE_UDP_V6));
    for (int round = 0; round < 200; round++) {
        tcp.payload = udp.payload = (struct bytes){payload, random_below(sizeof payload)};
        size_t length = frame_build(&tcp, buffer).size - TCP_AT;
        assert_int_equal(add_up(0, buffer + IP_AT, TCP_AT - IP_AT), 0xffff);
        /* The two addresses lie right before the transport's header, and count with it. */
        assert_int_equal(add_up(IPPROTO_TCP + length, buffer + TCP_AT - 8, 8 + length), 0xffff);
        length = frame_build(&udp, buffer).size - UDP_AT;
        assert_int_equal(add_up(IPPROTO_UDP + length, buffer + UDP_AT - 32, 32 + length), 0xffff);
    }
}

TEST(a_query_gives_its_name_in_lower_case)
{
    struct dns_query query;
    assert_true(dns_read_query(BYTES(SAMPLE_QUERY "more"), &query));
    assert_string_equal(query.name, "a.test");
    assert_int_equal(query.type, ns_t_a);
    assert_int_equal(query.size, BYTES(SAMPLE_QUERY).size);
}

TEST(a_dot_or_a_nul_in_a_label_does_not_make_another_name)
{
    const struct bytes queries[] = {BYTES("\0\0\1\0\0\1\0\0\0\0\0\0\6x.test\0\0\1\0\1"),
                                    BYTES("\0\0\1\0\0\1\0\0\0\0\0\0\1x\6test\0x\0\0\1\0\1")};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        struct dns_query query;
        assert_true(dns_read_query(queries[i], &query));
        assert_false(host_is_valid_name(query.name));
    }
}

TEST(only_a_plain_query_with_one_question_is_read)
{
    struct dns_query query;
    assert_false(dns_read_query(BYTES(SAMPLE_REPLY), &query));
    assert_false(dns_read_query(BYTES("\0\0\x28\0\0\1\0\0\0\0\0\0" SAMPLE_QUESTION), &query));
    assert_false(dns_read_query(BYTES("\0\0\1\0\0\2\0\0\0\0\0\0" SAMPLE_QUESTION), &query));
    assert_false(dns_read_query(BYTES("\0\0\1\0\0\1\0\0\0\0\0\0\xc0\0\0\1\0\1"), &query));
    for (size_t size = 0; size < BYTES(SAMPLE_QUERY).size; size++)
        assert_false(dns_read_query((struct bytes){SAMPLE_QUERY, size}, &query));
}

TEST(a_reply_gives_its_addresses_and_takes_on_the_query)
{
    struct dns_query query;
    struct addresses found = {0};
    auto_buffer struct buffer reply = {0};
    buffer_add(&reply, BYTES(SAMPLE_REPLY));
    assert_true(dns_read_query(BYTES(SAMPLE_QUERY), &query));
    assert_true(dns_adopt_reply(&query, &reply));
    assert_memory_equal(reply.data, SAMPLE_QUERY, NS_INT16SZ);
    assert_memory_equal(reply.data + NS_HFIXEDSZ, SAMPLE_QUESTION, BYTES(SAMPLE_QUESTION).size);
    assert_int_equal(dns_read_reply(buffer_bytes(&reply), &found), ns_r_noerror);
    assert_int_equal(found.count, 1);
    assert_string_equal(address_text(found.items).text, "192.0.2.7");
    free(found.items);
}

/* "N", and "N+" if the reply says that there are more. */
static char *addresses_in_datagram(struct bytes asked, size_t count)
{
    static struct address many[1000];
    struct dns_query query;
    struct addresses found = {0};
    auto_buffer struct buffer reply = {0};
    for (size_t i = 0; i < count; i++)
        many[i] = (struct address)ADDRESS_V4(192, 0, 2, i % 256);
    assert_true(dns_read_query(asked, &query));
    dns_write_reply(&query, ns_r_noerror, &(struct addresses){many, count}, &reply);
    assert_int_equal(ntohs(((HEADER *)reply.data)->ancount), count);
    dns_fit_datagram(&query, &reply);
    assert_int_equal(dns_read_reply(buffer_bytes(&reply), &found), ns_r_noerror);
    free(found.items);
    return text_format("%zu%s", found.count, ((HEADER *)reply.data)->tc ? "+" : "");
}

TEST(a_datagram_has_as_many_answers_as_its_client_takes)
{
    struct bytes plain = BYTES(SAMPLE_QUERY); /* 24 bytes, and each answer has 16 */
    struct bytes for_1232 = BYTES(SAMPLE_QUERY "\0\0\x29\x04\xd0\0\0\0\0\0\0");
    assert_new_string(addresses_in_datagram(plain, 30), "30");
    assert_new_string(addresses_in_datagram(plain, 31), "30+");
    assert_new_string(addresses_in_datagram(for_1232, 75), "75");
    assert_new_string(addresses_in_datagram(for_1232, 1000), "75+");
}

TEST(each_protocol_is_told)
{
    assert_story(SAMPLE_GREETING "GET / HTTP/1.1\r\nHost: b.test\r\n\r\n", "a.test|tls");
    assert_story("GET / HTTP/1.0\n\n", "end|http");
    assert_story("SSH-2.0-client\r\nHost: a.test\r\n", "ssh");
    assert_story("EHLO a.test\r\nHost: a.test\r\n", "tcp");
    assert_story("\0\1\2", "tcp");
}

TEST(every_request_of_a_connection_names_its_site)
{
    assert_story(SAMPLE_REQUESTS SAMPLE_GREETING,
                 "a.test:81|continue|end|b.test|end|[2001:db8::7]:443|end|a.test|http");
    assert_story("\r\nGET / HTTP/1.1\nhOST :\tA.Test. \nHost:b.test\n\n", "a.test|b.test|end|http");
}

TEST(a_body_names_no_site)
{
    assert_story("PUT / HTTP/1.1\nContent-Length: 8\n\nHost: a\nGET / HTTP/1.1\nHost: b\n",
                 "end|b|http");
    assert_story("PUT / HTTP/1.1\nTransfer-Encoding: chunked\n\n8;x\nHost: a\n\n0\n\n", "end|http");
}

TEST(a_site_that_a_server_might_read_otherwise_is_no_valid_name)
{
    assert_story("GET / HTTP/1.1\nHost: a.test\n .b.test\n", "a.test|?|http");
    assert_story("GET / HTTP/1.1\nA: b\rHost: b.test\n", "?|http");
    assert_story("GET / HTTP/1.1\nHost: a.test\0.b.test\n", "a.test?.b.test|http");
    assert_story("GET http://a.test@b.test/ HTTP/1.1\n", "a.test@b.test|http");
    auto_free char *padded = text_format("GET / HTTP/1.1\nHost: a.test%*s\n", 5000, "b.test");
    assert_new_string(stream_story(bytes_of(padded), 100), "?|http");
}

TEST(a_long_target_or_header_hides_no_site)
{
    auto_free char *request =
        text_format("GET /%0*d HTTP/1.1\nCookie: %0*d\nHost: b.test\n\n", 9000, 0, 200000, 0);
    assert_new_string(stream_story(bytes_of(request), 1000), "b.test|end|http");
}

TEST(a_greeting_may_be_cut_into_records_anywhere)
{
    for (size_t size = 1; size < BYTES(SAMPLE_GREETING).size; size++) {
        auto_buffer struct buffer records = {0};
        struct bytes rest = BYTES(SAMPLE_GREETING);
        struct bytes header = bytes_take(&rest, 5);
        for (struct bytes part; (part = bytes_take(&rest, size)).size;) {
            buffer_add(&records, header);
            records.data[records.size - 1] = (char)part.size;
            buffer_add(&records, part);
        }
        assert_new_string(stream_story(buffer_bytes(&records), 7), "a.test|tls");
    }
}

TEST(the_properties_hold_for_cut_and_damaged_samples)
{
    for (size_t i = 0; i < COUNT_OF(packet_samples); i++) {
        struct bytes sample = packet_samples[i];
        assert(sample.size > 0);
        for (size_t size = 0; size <= sample.size; size++)
            check_packet((struct bytes){sample.data, size});
        for (int round = 0; round < 1000; round++) {
            auto_buffer struct buffer damaged = {0};
            buffer_add(&damaged, sample);
            for (size_t count = 1 + random_below(round % 4 ? 3 : sample.size); count; count--)
                damaged.data[random_below(sample.size)] = (char)random_below(256);
            check_packet(buffer_bytes(&damaged));
        }
    }
}

TEST(the_properties_hold_for_random_requests_and_entries)
{
    static const char *const pieces[] = {"GET / HTTP/1.1\r\n",
                                         "CONNECT ",
                                         " HTTP/1.1\n",
                                         "http://",
                                         "Host:",
                                         "Content-Length: ",
                                         "Transfer-Encoding: chunked\n",
                                         "\r\n",
                                         "\n",
                                         "\r",
                                         " ",
                                         "a.test",
                                         "*.",
                                         "192.0.2.7",
                                         "::",
                                         "[",
                                         "]",
                                         ":",
                                         "/",
                                         ".",
                                         "0",
                                         "7",
                                         "-1",
                                         "99999999999999999999",
                                         "\x16\3\1",
                                         "\xff"};
    for (int round = 0; round < 10000; round++) {
        char text[300];
        random_text(text, round % 2 ? sizeof text : 20, pieces, COUNT_OF(pieces));
        check_packet(bytes_of(text));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_taken_apart),
        cmocka_unit_test(a_frame_that_libslirp_might_read_otherwise_is_not_passed),
        cmocka_unit_test(built_frames_have_sound_checksums),
        cmocka_unit_test(a_query_gives_its_name_in_lower_case),
        cmocka_unit_test(a_dot_or_a_nul_in_a_label_does_not_make_another_name),
        cmocka_unit_test(only_a_plain_query_with_one_question_is_read),
        cmocka_unit_test(a_reply_gives_its_addresses_and_takes_on_the_query),
        cmocka_unit_test(a_datagram_has_as_many_answers_as_its_client_takes),
        cmocka_unit_test(each_protocol_is_told),
        cmocka_unit_test(every_request_of_a_connection_names_its_site),
        cmocka_unit_test(a_body_names_no_site),
        cmocka_unit_test(a_site_that_a_server_might_read_otherwise_is_no_valid_name),
        cmocka_unit_test(a_long_target_or_header_hides_no_site),
        cmocka_unit_test(a_greeting_may_be_cut_into_records_anywhere),
        cmocka_unit_test(the_properties_hold_for_cut_and_damaged_samples),
        cmocka_unit_test(the_properties_hold_for_random_requests_and_entries),
    };
    return cmocka_run_group_tests_name("packets", tests, NULL, NULL);
}
