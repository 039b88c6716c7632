#include "wire/address.h"

#include <arpa/inet.h>
#include <bsd/stdlib.h>
#include <ctype.h>
#include <sys/param.h>

#include "base/memory.h"

#define RANGE_V4(a, b, c, d, bits)                                                                 \
    {                                                                                              \
        ADDRESS_V4(a, b, c, d), ADDRESS_V4_PREFIX + (bits)                                         \
    }

static const struct range all_v4 = RANGE_V4(0, 0, 0, 0, 0);

static const struct range loopback[] = {
    RANGE_V4(127, 0, 0, 0, 8), RANGE_V4(0, 0, 0, 0, 32), {{{0}}, 127}};

static const struct range private[] = {
    RANGE_V4(0, 0, 0, 0, 8),
    RANGE_V4(10, 0, 0, 0, 8),
    RANGE_V4(100, 64, 0, 0, 10),
    RANGE_V4(127, 0, 0, 0, 8),
    RANGE_V4(169, 254, 0, 0, 16),
    RANGE_V4(172, 16, 0, 0, 12),
    RANGE_V4(192, 0, 0, 0, 24),
    RANGE_V4(192, 168, 0, 0, 16),
    RANGE_V4(224, 0, 0, 0, 3), /* multicast, reserved and broadcast */
    {{{0}}, 96},
    {{{0x00, 0x64, 0xff, 0x9b, 0, 1}}, 48}, /* a site's own translator */
    {{{0xfc}}, 7},
    {{{0xfe, 0x80}}, 9},
    {{{0xff}}, 8},
};

/* These carry an IPv4 address, right after the prefix: NAT64 and 6to4. */
static const struct range tunnels[] = {{{{0x00, 0x64, 0xff, 0x9b}}, 96}, {{{0x20, 0x02}}, 16}};

bool address_is_v4(const struct address *address)
{
    return address_is_in(address, &all_v4);
}

bool address_equal(const struct address *a, const struct address *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool address_is_in(const struct address *address, const struct range *range)
{
    int whole = range->prefix / 8, bits = range->prefix % 8;
    return memcmp(address, &range->first, whole) == 0 &&
           (!bits || (address->bytes[whole] ^ range->first.bytes[whole]) >> (8 - bits) == 0);
}

struct address address_from_bytes(struct bytes bytes)
{
    struct address address = all_v4.first;
    memcpy(address.bytes + sizeof address - bytes.size, bytes.data, bytes.size);
    return address;
}

struct bytes address_bytes(const struct address *address)
{
    size_t size = address_is_v4(address) ? sizeof(struct in_addr) : sizeof *address;
    return (struct bytes){(const char *)address + sizeof *address - size, size};
}

bool address_parse(const char *text, struct address *address)
{
    *address = all_v4.first;
    return inet_pton(AF_INET, text, address->bytes + ADDRESS_V4_PREFIX / 8) == 1 ||
           inet_pton(AF_INET6, text, address) == 1;
}

struct address_text address_text(const struct address *address)
{
    struct address_text text;
    inet_ntop(address_is_v4(address) ? AF_INET : AF_INET6, address_bytes(address).data, text.text,
              sizeof text.text);
    return text;
}

bool address_is_loopback(const struct address *address)
{
    for (size_t i = 0; i < COUNT_OF(loopback); i++)
        if (address_is_in(address, &loopback[i]))
            return true;
    return false;
}

bool range_is_private(const struct range *range)
{
    for (size_t i = 0; i < COUNT_OF(tunnels); i++) {
        if (range->prefix < tunnels[i].prefix || !address_is_in(&range->first, &tunnels[i]))
            continue;
        struct bytes carried = {(const char *)&range->first + tunnels[i].prefix / 8, 4};
        return range_is_private(
            &(struct range){address_from_bytes(carried),
                            ADDRESS_V4_PREFIX + MIN(range->prefix - tunnels[i].prefix, 32)});
    }
    for (size_t i = 0; i < COUNT_OF(private); i++)
        if (range->prefix >= private[i].prefix && address_is_in(&range->first, &private[i]))
            return true;
    return false;
}

bool address_is_private(const struct address *address)
{
    return range_is_private(&(struct range){*address, 128});
}

union socket_address {
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

bool endpoint_from_socket(struct bytes socket_address, struct endpoint *endpoint)
{
    union socket_address given = {.v6 = {0}};
    if (socket_address.size < sizeof given.v4)
        return false;
    memcpy(&given, socket_address.data, MIN(socket_address.size, sizeof given));
    struct bytes v4 = {(char *)&given.v4.sin_addr, sizeof given.v4.sin_addr},
                 v6 = {(char *)&given.v6.sin6_addr, sizeof given.v6.sin6_addr};
    *endpoint = (struct endpoint){address_from_bytes(given.v4.sin_family == AF_INET ? v4 : v6),
                                  ntohs(given.v4.sin_port)};
    return given.v4.sin_family == AF_INET || given.v4.sin_family == AF_INET6;
}

socklen_t endpoint_to_socket(const struct endpoint *endpoint, struct sockaddr_storage *storage)
{
    bool is_v4 = address_is_v4(&endpoint->address);
    struct bytes bytes = address_bytes(&endpoint->address);
    union socket_address made = {.v6 = {is_v4 ? AF_INET : AF_INET6, htons(endpoint->port)}};
    memcpy(is_v4 ? (void *)&made.v4.sin_addr : &made.v6.sin6_addr, bytes.data, bytes.size);
    memcpy(storage, &made, sizeof made);
    return is_v4 ? sizeof made.v4 : sizeof made.v6;
}

char *host_with_port(const char *host, int port)
{
    return text_format(strchr(host, ':') ? "[%s]:%d" : "%s:%d", host, port);
}

char *host_split(struct bytes authority, int *port)
{
    auto_free char *text = allocate(authority.size + 1);
    for (size_t i = 0; i < authority.size; i++)
        text[i] = (char)(authority.data[i] ? tolower((unsigned char)authority.data[i]) : '?');
    char *host = text, *colon = strrchr(text, ':');
    *port = 0;
    if (colon && (colon == strchr(text, ':') || (text[0] == '[' && colon[-1] == ']'))) {
        *colon = '\0';
        int number = (int)strtonum(colon + 1, 1, UINT16_MAX, NULL);
        *port = number && isdigit((unsigned char)colon[1]) ? number : -1;
    }
    char *closing = text[0] == '[' ? strchr(text, ']') : NULL;
    if (closing && (!closing[1] || closing[1] == '/')) {
        memmove(closing, closing + 1, strlen(closing));
        host++;
    }
    return must(strndup(host, strlen(host) - (host[0] && host[1] && text_ends_with(host, "."))));
}

bool host_is_valid_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.");
    return length && length <= HOST_NAME_LIMIT && !name[length] && name[0] != '.' &&
           name[length - 1] != '.' && !strstr(name, "..");
}
