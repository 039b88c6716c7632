#include "tracer/gateway/frame.h"

#include <netinet/icmp6.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/ip_icmp.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <sys/param.h>

enum {
    HOP_LIMIT = 64,
    QUOTED = 96, /* how much of a refused packet goes back */
    PAYLOAD_LIMIT = IP_MAXPACKET - sizeof(struct iphdr) - sizeof(struct udphdr),
};

/* A copy, because nothing in a frame is aligned. */
static bool take_header(struct bytes *bytes, void *header, size_t size)
{
    if (bytes->size < size)
        return false;
    memcpy(header, bytes_take(bytes, size).data, size);
    return true;
}

static enum frame_kind parse_tcp(struct frame *frame, struct bytes rest)
{
    struct tcphdr header;
    if (!take_header(&rest, &header, sizeof header) || header.th_off * 4UL < sizeof header ||
        header.th_off * 4UL > sizeof header + rest.size)
        return FRAME_OTHER;
    frame->from.port = ntohs(header.th_sport);
    frame->to.port = ntohs(header.th_dport);
    frame->sequence = ntohl(header.th_seq);
    frame->acknowledged = ntohl(header.th_ack);
    frame->flags = header.th_flags;
    frame->window = ntohs(header.th_win);
    frame->options = bytes_take(&rest, header.th_off * 4UL - sizeof header);
    frame->payload = rest;
    return FRAME_TCP;
}

static enum frame_kind parse_udp(struct frame *frame, struct bytes rest)
{
    struct udphdr header;
    if (!take_header(&rest, &header, sizeof header) ||
        ntohs(header.uh_ulen) != sizeof header + rest.size)
        return FRAME_OTHER;
    frame->from.port = ntohs(header.uh_sport);
    frame->to.port = ntohs(header.uh_dport);
    frame->payload = rest;
    return FRAME_UDP;
}

static enum frame_kind parse_transport(struct frame *frame, int transport, struct bytes rest)
{
    if (transport == IPPROTO_TCP)
        return parse_tcp(frame, rest);
    if (transport == IPPROTO_UDP)
        return parse_udp(frame, rest);
    uint32_t type = bytes_take_number(&rest, 1);
    if (transport == IPPROTO_ICMPV6 && (type == ND_NEIGHBOR_SOLICIT || type == ND_NEIGHBOR_ADVERT))
        return FRAME_NEIGHBOUR;
    return transport == IPPROTO_ICMP || transport == IPPROTO_ICMPV6 ? FRAME_ICMP : FRAME_OTHER;
}

static enum frame_kind parse_v4(struct frame *frame, struct bytes rest)
{
    struct iphdr header;
    if (!take_header(&rest, &header, sizeof header) || header.version != IPVERSION ||
        header.ihl * 4UL != sizeof header || (ntohs(header.frag_off) & (IP_MF | IP_OFFMASK)) ||
        ntohs(header.tot_len) < sizeof header || ntohs(header.tot_len) > frame->packet.size ||
        header.protocol == IPPROTO_ICMPV6)
        return FRAME_OTHER;
    frame->from.address = address_from_bytes((struct bytes){(char *)&header.saddr, 4});
    frame->to.address = address_from_bytes((struct bytes){(char *)&header.daddr, 4});
    return parse_transport(frame, header.protocol,
                           bytes_take(&rest, ntohs(header.tot_len) - sizeof header));
}

static enum frame_kind parse_v6(struct frame *frame, struct bytes rest)
{
    struct ip6_hdr header;
    if (!take_header(&rest, &header, sizeof header) || header.ip6_vfc >> 4 != 6 ||
        ntohs(header.ip6_plen) > rest.size)
        return FRAME_OTHER;
    memcpy(&frame->from.address, &header.ip6_src, sizeof header.ip6_src);
    memcpy(&frame->to.address, &header.ip6_dst, sizeof header.ip6_dst);
    if (address_is_v4(&frame->from.address) || address_is_v4(&frame->to.address))
        return FRAME_OTHER;
    return parse_transport(frame, header.ip6_nxt, bytes_take(&rest, ntohs(header.ip6_plen)));
}

struct frame frame_parse(struct bytes bytes)
{
    struct frame frame = {FRAME_OTHER};
    if (!take_header(&bytes, &frame.to_station, ETHER_ADDR_LEN) ||
        !take_header(&bytes, &frame.from_station, ETHER_ADDR_LEN))
        return frame;
    uint32_t type = bytes_take_number(&bytes, ETHER_TYPE_LEN);
    frame.packet = bytes;
    frame.kind = type == ETHERTYPE_IP     ? parse_v4(&frame, bytes)
                 : type == ETHERTYPE_IPV6 ? parse_v6(&frame, bytes)
                 : type == ETHERTYPE_ARP  ? FRAME_NEIGHBOUR
                                          : FRAME_OTHER;
    return frame;
}

struct frame frame_reverse(const struct frame *frame)
{
    return (struct frame){frame->kind, frame->to_station, frame->from_station, frame->to,
                          frame->from};
}

uint32_t frame_sequence_end(const struct frame *frame)
{
    return frame->sequence + frame->payload.size + !!(frame->flags & TH_SYN) +
           !!(frame->flags & TH_FIN);
}

static uint64_t add_words(uint64_t sum, struct bytes bytes)
{
    uint32_t word;
    for (; bytes.size >= sizeof word; sum += word)
        memcpy(&word, bytes_take(&bytes, sizeof word).data, sizeof word);
    word = 0;
    memcpy(&word, bytes.data, bytes.size);
    return sum + word;
}

static uint16_t checksum(uint64_t sum)
{
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    return sum == UINT16_MAX ? sum : ~sum; /* to UDP, 0 means that there is none */
}

static char *put(char *end, const void *data, size_t size)
{
    return size ? mempcpy(end, data, size) : end;
}

static char *put_ip_header(char *end, const struct frame *frame, int transport, size_t length)
{
    bool is_v4 = address_is_v4(&frame->to.address);
    end = put(end, &frame->to_station, ETHER_ADDR_LEN);
    end = put(end, &frame->from_station, ETHER_ADDR_LEN);
    end = put(end, &(uint16_t){htons(is_v4 ? ETHERTYPE_IP : ETHERTYPE_IPV6)}, ETHER_TYPE_LEN);
    if (is_v4) {
        struct iphdr header = {.version = IPVERSION,
                               .ihl = sizeof header / 4,
                               .tot_len = htons(sizeof header + length),
                               .ttl = HOP_LIMIT,
                               .protocol = transport};
        memcpy(&header.saddr, address_bytes(&frame->from.address).data, sizeof header.saddr);
        memcpy(&header.daddr, address_bytes(&frame->to.address).data, sizeof header.daddr);
        header.check = checksum(add_words(0, (struct bytes){(char *)&header, sizeof header}));
        return put(end, &header, sizeof header);
    }
    struct ip6_hdr header = {.ip6_flow = htonl(6 << 28),
                             .ip6_plen = htons(length),
                             .ip6_nxt = transport,
                             .ip6_hlim = HOP_LIMIT};
    memcpy(&header.ip6_src, &frame->from.address, sizeof header.ip6_src);
    memcpy(&header.ip6_dst, &frame->to.address, sizeof header.ip6_dst);
    return put(end, &header, sizeof header);
}

/* `header` is the transport's, with 0 at the offset of its checksum. */
static struct bytes build(const struct frame *frame, int transport, struct bytes header,
                          size_t checksum_offset, char *buffer)
{
    size_t payload = MIN(frame->payload.size, PAYLOAD_LIMIT);
    size_t length = header.size + frame->options.size + payload;
    char *start = put_ip_header(buffer, frame, transport, length);
    char *end = put(start, header.data, header.size);
    end = put(end, frame->options.data, frame->options.size);
    end = put(end, frame->payload.data, payload);

    uint64_t sum = add_words(0, (struct bytes){start, length});
    if (transport != IPPROTO_ICMP)
        sum = add_words(
            add_words(sum + htons(transport) + htons(length), address_bytes(&frame->from.address)),
            address_bytes(&frame->to.address));
    put(start + checksum_offset, &(uint16_t){checksum(sum)}, sizeof(uint16_t));
    return (struct bytes){buffer, end - buffer};
}

struct bytes frame_build(const struct frame *frame, char *buffer)
{
    if (frame->kind == FRAME_UDP) {
        struct udphdr udp = {.uh_sport = htons(frame->from.port),
                             .uh_dport = htons(frame->to.port),
                             .uh_ulen =
                                 htons(sizeof udp + MIN(frame->payload.size, PAYLOAD_LIMIT))};
        return build(frame, IPPROTO_UDP, (struct bytes){(char *)&udp, sizeof udp},
                     offsetof(struct udphdr, uh_sum), buffer);
    }
    struct tcphdr tcp = {.th_sport = htons(frame->from.port),
                         .th_dport = htons(frame->to.port),
                         .th_seq = htonl(frame->sequence),
                         .th_ack = htonl(frame->acknowledged),
                         .th_off = (sizeof tcp + frame->options.size) / 4,
                         .th_flags = frame->flags,
                         .th_win = htons(frame->window)};
    return build(frame, IPPROTO_TCP, (struct bytes){(char *)&tcp, sizeof tcp},
                 offsetof(struct tcphdr, th_sum), buffer);
}

struct bytes frame_build_refusal(const struct frame *refused, char *buffer)
{
    bool is_v4 = address_is_v4(&refused->to.address);
    struct frame frame = frame_reverse(refused);
    frame.payload = (struct bytes){refused->packet.data, MIN(refused->packet.size, QUOTED)};
    struct icmphdr icmp = {is_v4 ? ICMP_DEST_UNREACH : ICMP6_DST_UNREACH,
                           is_v4 ? ICMP_PORT_UNREACH : ICMP6_DST_UNREACH_NOPORT};
    return build(&frame, is_v4 ? IPPROTO_ICMP : IPPROTO_ICMPV6,
                 (struct bytes){(char *)&icmp, sizeof icmp}, offsetof(struct icmphdr, checksum),
                 buffer);
}
