/* What holds of our packet parsers for any input, and sound packets to start from. The fuzzer and
 * the seeded property test share these. A property that fails aborts. */
#pragma once

#undef NDEBUG
#include <assert.h>
#include <ctype.h>

#include "base/memory.h"
#include "policy/hosts.h"
#include "tracer/gateway/frame.h"
#include "wire/dns.h"
#include "wire/stream.h"

#define BYTES(literal) ((struct bytes){literal, sizeof(literal) - 1})

// clang-format off
#define SAMPLE(literal) {literal, sizeof(literal) - 1}
#define STATIONS "\2\0\0\0\0\2" "\2\0\0\0\0\1"
#define V6_ADDRESS(last) "\x20\x01\x0d\xb8\0\0\0\0\0\0\0\0\0\0\0" last

/* From 192.0.2.1:1000 to 192.0.2.7:80, with an option and the payload "hi". */
#define SAMPLE_TCP_V4 STATIONS "\x08\0" \
    "\x45\0\0\x2e" "\0\0\x40\0" "\x40\x06\0\0" "\xc0\0\2\1" "\xc0\0\2\7" \
    "\x03\xe8\0\x50" "\0\0\0\5" "\0\0\0\6" "\x60\x18\0\7" "\0\0\0\0" "\1\1\1\1" "hi"

/* From [2001:db8::1]:1000 to [2001:db8::7]:53, with the same payload. */
#define SAMPLE_UDP_V6 STATIONS "\x86\xdd" \
    "\x60\0\0\0" "\0\x0a\x11\x40" V6_ADDRESS("\1") V6_ADDRESS("\7") \
    "\x03\xe8\0\x35" "\0\x0a\0\0" "hi"

#define SAMPLE_QUESTION "\1" "A" "\4" "teST" "\0" "\0\1\0\1"
#define SAMPLE_QUERY "\x12\x34\1\0" "\0\1\0\0\0\0\0\0" SAMPLE_QUESTION

/* An alias, and then 192.0.2.7. */
#define SAMPLE_REPLY "\x56\x78\x81\x80" "\0\1\0\2\0\0\0\0" "\1" "a" "\4" "test" "\0" "\0\1\0\1" \
    "\xc0\x0c" "\0\5\0\1" "\0\0\0\1" "\0\4" "\1" "b" "\xc0\x0e" \
    "\xc0\x24" "\0\1\0\1" "\0\0\0\1" "\0\4" "\xc0\0\2\7"

/* Another extension comes before the name, which is A.test. */
#define SAMPLE_GREETING "\x16\3\1\0\x44" "\1\0\0\x40" "\3\3" "0123456789abcdef0123456789abcdef" \
    "\0" "\0\2\x13\1" "\1\0" "\0\x15" "\0\x0b\0\2\1\0" "\0\0\0\x0b" "\0\x09\0\0\6" "A.test"

#define SAMPLE_REQUESTS \
    "POST / HTTP/1.1\r\nHost: a.test:81\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\nhi" \
    "PUT http://b.test/ HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" \
    "2\r\nhi\r\n0\r\nA: b\r\n\r\n" \
    "CONNECT [2001:db8::7]:443 HTTP/1.1\r\n\r\n"
// clang-format on

static const struct bytes packet_samples[] = {
    SAMPLE(SAMPLE_TCP_V4),       SAMPLE(SAMPLE_UDP_V6),
    SAMPLE(SAMPLE_QUERY),        SAMPLE(SAMPLE_REPLY),
    SAMPLE(SAMPLE_GREETING),     SAMPLE(SAMPLE_REQUESTS SAMPLE_GREETING),
    SAMPLE("*.example.org:443"), SAMPLE("[2001:db8::]/64:443"),
};

static inline bool same_bytes(struct bytes a, struct bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool same_endpoint(const struct endpoint *a, const struct endpoint *b)
{
    return address_equal(&a->address, &b->address) && a->port == b->port;
}

static inline bool lies_within(struct bytes part, struct bytes whole)
{
    return !part.size ||
           (part.data >= whole.data && part.data + part.size <= whole.data + whole.size);
}

/* A frame that is built from a parsed one says the same. */
static inline void check_frame(struct bytes input)
{
    static char built[FRAME_LIMIT];
    struct frame frame = frame_parse(input);
    if (frame.kind != FRAME_TCP && frame.kind != FRAME_UDP)
        return;
    assert(lies_within(frame.payload, input) && lies_within(frame.options, input));
    assert(address_is_v4(&frame.from.address) == address_is_v4(&frame.to.address));

    struct frame again = frame_parse(frame_build(&frame, built));
    assert(again.kind == frame.kind && again.flags == frame.flags);
    assert(same_endpoint(&again.from, &frame.from) && same_endpoint(&again.to, &frame.to));
    assert(same_bytes(again.payload, frame.payload) && same_bytes(again.options, frame.options));
    assert(frame_sequence_end(&again) == frame_sequence_end(&frame));

    struct frame refusal = frame_parse(frame_build_refusal(&frame, built));
    assert(refusal.kind == FRAME_ICMP && address_equal(&refusal.to.address, &frame.from.address));
}

/* Any query that is read can be answered, with a reply that is no query. */
static inline void check_dns(struct bytes input)
{
    struct dns_query query;
    struct addresses given = {0}, found = {0};
    dns_read_reply(input, &given);
    assert(given.count <= input.size / NS_RRFIXEDSZ);
    free(given.items);
    if (!dns_read_query(input, &query))
        return;
    assert(query.size <= input.size);
    for (const char *at = query.name; *at; at++)
        assert(isgraph((unsigned char)*at) && !isupper((unsigned char)*at));

    auto_buffer struct buffer reply = {0};
    struct address both[] = {ADDRESS_V4(192, 0, 2, 7), {{0x20, 0x01, 0x0d, 0xb8}}};
    dns_write_reply(&query, ns_r_noerror, &(struct addresses){both, COUNT_OF(both)}, &reply);
    int code = dns_read_reply(buffer_bytes(&reply), &found);
    assert(code == ns_r_noerror && found.count == (size_t)dns_asks_for_address(&query));
    bool is_query = dns_read_query(buffer_bytes(&reply), &query);
    assert(!is_query);
    free(found.items);
}

/* Whatever another server replies, what goes back over UDP has at most its answers, and fits. */
static inline void check_dns_cut(struct bytes input)
{
    struct dns_query query;
    struct addresses given = {0}, kept = {0};
    auto_buffer struct buffer reply = {0};
    buffer_add(&reply, input);
    if (!dns_read_query(BYTES(SAMPLE_QUERY), &query) || !dns_adopt_reply(&query, &reply))
        return;
    query.datagram_limit = query.size + input.size / 2;
    dns_read_reply(buffer_bytes(&reply), &given);
    dns_fit_datagram(&query, &reply);
    dns_read_reply(buffer_bytes(&reply), &kept);
    assert(reply.size <= query.datagram_limit && kept.count <= given.count);
    free(given.items);
    free(kept.items);
}

/* All that a stream tells when it is read in pieces of that size, as a new string: each site,
 * "continue" and "end" as they come, and then the protocol. */
static inline char *stream_story(struct bytes input, size_t piece_size)
{
    struct stream stream = {0};
    auto_strings struct strings story = {0};
    size_t size = input.size;
    for (struct bytes piece; (piece = bytes_take(&input, piece_size)).size;) {
        while (piece.size) {
            size_t before = piece.size;
            enum stream_event event = stream_read(&stream, &piece);
            assert(piece.size < before && stream.held.size <= 128 << 10);
            assert(stream_unfinished_head(&stream).size <= size - input.size - piece.size);
            if (event == STREAM_NAMES_SITE)
                strings_take(&story, stream.site_port
                                         ? host_with_port(stream.site, stream.site_port)
                                         : text_copy(stream.site));
            else if (event != STREAM_WANTS_MORE)
                strings_add(&story, event == STREAM_ENDS_REQUEST ? "end" : "continue");
        }
    }
    strings_add(&story, protocol_names[stream.protocol]);
    stream_free(&stream);
    return strings_join(&story, "|");
}

/* The program chooses where its packets end, so that must not matter. */
static inline void check_stream(struct bytes input)
{
    auto_free char *whole = stream_story(input, SIZE_MAX);
    auto_free char *by_bytes = stream_story(input, 1);
    auto_free char *by_pieces = stream_story(input, 2 + input.size % 23);
    assert(text_equal(whole, by_bytes) && text_equal(whole, by_pieces));
}

/* An entry opens no name that it does not spell, and nothing at all if it is refused. */
static inline void check_entry(struct bytes input)
{
    struct hosts hosts = {0};
    struct error error;
    auto_free char *entry = bytes_copy(input);
    if (hosts_add(&hosts, entry, &error) < 0)
        assert(!hosts.names.count && !hosts.ranges.count);
    assert(!hosts_allow_name(&hosts, "a.example.org", 0) || strcasestr(entry, ".org"));
    for (size_t i = 0; i < hosts.ranges.count; i++) {
        const struct allowed_range *allowed = &hosts.ranges.items[i];
        assert(allowed->range.prefix >= 0 && allowed->range.prefix <= 128);
        assert(allowed->port >= 0 && allowed->port <= UINT16_MAX);
        assert(!range_is_private(&allowed->range) || address_is_private(&allowed->range.first));
    }
    hosts_free(&hosts);
}

static inline void check_socket_address(struct bytes input)
{
    struct endpoint endpoint, again;
    struct sockaddr_storage storage;
    if (!endpoint_from_socket(input, &endpoint))
        return;
    size_t size = endpoint_to_socket(&endpoint, &storage);
    bool is_read = endpoint_from_socket((struct bytes){(char *)&storage, size}, &again);
    assert(is_read && same_endpoint(&again, &endpoint));
}

/* Parses from an allocation of just that size, where the sanitizer sees a read past the end. */
static inline void check_packet(struct bytes input)
{
    auto_free char *copy = allocate(input.size ? input.size : 1);
    if (input.size)
        input.data = memcpy(copy, input.data, input.size);
    check_frame(input);
    check_dns(input);
    check_dns_cut(input);
    for (struct bytes rest = input, message; dns_take_message(&rest, &message);)
        assert(lies_within(message, input));
    check_stream(input);
    check_entry(input);
    check_socket_address(input);
}
