#include "wire/dns.h"

#include <ctype.h>
#include <resolv.h>
#include <sys/param.h>

#include "base/memory.h"

enum {
    TIME_TO_LIVE = 30,
    DATAGRAM_LIMIT = 4096,
};

bool dns_take_message(struct bytes *stream, struct bytes *message)
{
    struct bytes rest = *stream;
    size_t size = bytes_take_number(&rest, NS_INT16SZ);
    if (stream->size < NS_INT16SZ + size)
        return false;
    *message = bytes_take(&rest, size);
    *stream = rest;
    return true;
}

/* EDNS has the limit in a record after the question, where others have their class. */
static size_t read_datagram_limit(struct bytes rest)
{
    bool has_edns = bytes_take_number(&rest, 1 + NS_INT16SZ) == ns_t_opt;
    size_t limit = has_edns ? bytes_take_number(&rest, NS_INT16SZ) : 0;
    return MIN(MAX(limit, NS_PACKETSZ), DATAGRAM_LIMIT);
}

bool dns_read_query(struct bytes message, struct dns_query *query)
{
    HEADER header;
    uint8_t name[NS_MAXCDNAME];
    const uint8_t *start = (const uint8_t *)message.data;
    if (message.size <= sizeof header)
        return false;
    memcpy(&header, start, sizeof header);
    /* With the header out of its sight, no compressed name has anything to point at. */
    const uint8_t *question = start + sizeof header;
    int length = ns_name_unpack(question, start + message.size, question, name, sizeof name);
    query->size = sizeof header + length + NS_QFIXEDSZ;
    if (header.qr || header.opcode != ns_o_query || ntohs(header.qdcount) != 1 || length < 0 ||
        query->size > message.size || query->size > sizeof query->start ||
        memcmp(question, name, length) != 0 ||
        ns_name_ntop(name, query->name, sizeof query->name) < 0)
        return false;
    memcpy(query->spelling, query->name, strlen(query->name) + 1);
    for (char *at = query->name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    query->type = (int)ns_get16(question + length);
    memcpy(query->start, bytes_take(&message, query->size).data, query->size);
    query->datagram_limit = read_datagram_limit(message);
    return true;
}

int dns_read_reply(struct bytes message, struct addresses *addresses)
{
    ns_msg reply;
    ns_rr answer;
    if (!message.size || ns_initparse((const uint8_t *)message.data, (int)message.size, &reply) < 0)
        return ns_r_servfail;
    for (int i = 0; ns_parserr(&reply, ns_s_an, i, &answer) == 0; i++)
        if ((answer.type == ns_t_a && answer.rdlength == NS_INADDRSZ) ||
            (answer.type == ns_t_aaaa && answer.rdlength == NS_IN6ADDRSZ))
            *array_push(addresses) =
                address_from_bytes((struct bytes){(const char *)answer.rdata, answer.rdlength});
    return ns_msg_getflag(reply, ns_f_rcode);
}

void dns_write_reply(const struct dns_query *query, int code, const struct addresses *addresses,
                     struct buffer *reply)
{
    buffer_add(reply, (struct bytes){query->start, query->size});
    int count = 0;
    for (size_t i = 0; i < addresses->count; i++) {
        struct bytes address = address_bytes(&addresses->items[i]);
        uint8_t type = address_is_v4(&addresses->items[i]) ? ns_t_a : ns_t_aaaa;
        const uint8_t answer[] = {NS_CMPRSFLGS, NS_HFIXEDSZ, 0,           type, 0, ns_c_in, 0, 0, 0,
                                  TIME_TO_LIVE, 0,           address.size};
        if (type != query->type || reply->size + sizeof answer + address.size > NS_MAXMSG)
            continue;
        buffer_add(reply, (struct bytes){(const char *)answer, sizeof answer});
        buffer_add(reply, address);
        count++;
    }
    HEADER *header = (HEADER *)reply->data;
    *header = (HEADER){.id = header->id,
                       .qr = 1,
                       .rd = header->rd,
                       .ra = 1,
                       .rcode = code,
                       .qdcount = htons(1),
                       .ancount = htons(count)};
}

bool dns_adopt_reply(const struct dns_query *query, struct buffer *reply)
{
    if (reply->size < query->size)
        return false;
    memcpy(reply->data, query->start, NS_INT16SZ);
    /* Some clients choose each letter's case at random, and expect it back. */
    memcpy(reply->data + NS_HFIXEDSZ, query->start + NS_HFIXEDSZ, query->size - NS_HFIXEDSZ);
    return true;
}

void dns_fit_datagram(const struct dns_query *query, struct buffer *reply)
{
    if (reply->size <= query->datagram_limit)
        return;
    ns_msg message;
    ns_rr answer;
    const uint8_t *start = (const uint8_t *)reply->data;
    bool is_sound = ns_initparse(start, (int)reply->size, &message) == 0;
    int count = 0;
    reply->size = query->size;
    for (; is_sound && ns_parserr(&message, ns_s_an, count, &answer) == 0; count++) {
        size_t end = answer.rdata + answer.rdlength - start;
        if (end > query->datagram_limit)
            break;
        reply->size = end;
    }
    HEADER *header = (HEADER *)reply->data;
    header->tc = count < ntohs(header->ancount);
    header->ancount = htons(count);
    header->nscount = header->arcount = 0;
}
