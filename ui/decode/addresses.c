#include "ui/decode/addresses.h"

#include <arpa/inet.h>
#include <linux/netlink.h>
#include <sys/param.h>
#include <sys/un.h>

#include "shm/blocks.h"
#include "ui/decode/numbers.h"

/* The text is the C that would fill in the member. */
static void show_converted(struct emitter *emitter, const char *key, const char *function,
                           uint32_t value)
{
    emit_key(emitter, key);
    emit_prefix(emitter, function);
    emit_unsigned(emitter, value);
    put_decoration(emitter, ")");
}

static void show_host(struct emitter *emitter, int family, const void *host)
{
    char text[INET6_ADDRSTRLEN];
    emit_string(emitter, bytes_of(inet_ntop(family, host, text, sizeof text)), false, QUOTE_TEXT);
}

static bool show_inet(struct emitter *emitter, struct bytes bytes)
{
    struct sockaddr_in address;
    if (!blocks_item(bytes, 0, &address, sizeof address))
        return false;
    show_converted(emitter, "sin_port", "htons(", ntohs(address.sin_port));
    emit_key(emitter, "sin_addr");
    emit_prefix(emitter, "inet_addr(");
    show_host(emitter, AF_INET, &address.sin_addr);
    put_decoration(emitter, ")");
    return true;
}

static bool show_inet6(struct emitter *emitter, struct bytes bytes)
{
    struct sockaddr_in6 address;
    if (!blocks_item(bytes, 0, &address, sizeof address))
        return false;
    show_converted(emitter, "sin6_port", "htons(", ntohs(address.sin6_port));
    show_converted(emitter, "sin6_flowinfo", "htonl(", ntohl(address.sin6_flowinfo));
    if (emitter->is_json)
        emit_key(emitter, "sin6_addr");
    emit_prefix(emitter, "inet_pton(AF_INET6, ");
    show_host(emitter, AF_INET6, &address.sin6_addr);
    put_decoration(emitter, ", &sin6_addr)");
    numbers_show_member(emitter, "sin6_scope_id", ARG_UNSIGNED, address.sin6_scope_id);
    return true;
}

static bool show_netlink(struct emitter *emitter, struct bytes bytes)
{
    struct sockaddr_nl address;
    if (!blocks_item(bytes, 0, &address, sizeof address))
        return false;
    numbers_show_member(emitter, "nl_pid", ARG_INT, address.nl_pid);
    emit_key(emitter, "nl_groups");
    if (emitter->is_json) {
        emit_unsigned(emitter, address.nl_groups);
        return true;
    }
    emit_name(emitter, address.nl_groups ? "0x" : "00");
    put_padded(emitter, address.nl_groups, 16, 6);
    return true;
}

/* An abstract name begins with a NUL, and may hold more. */
static void show_unix(struct emitter *emitter, struct bytes path)
{
    path.size = MIN(path.size, sizeof((struct sockaddr_un *)0)->sun_path);
    emit_key(emitter, "sun_path");
    if (path.data[0]) {
        path.size = strnlen(path.data, path.size);
    } else if (!emitter->is_json) {
        emit_prefix(emitter, "@");
        bytes_take(&path, 1);
    }
    emit_string(emitter, path, false, QUOTE_TEXT);
}

static bool show_known(struct emitter *emitter, int family, struct bytes address)
{
    return (family == AF_INET && show_inet(emitter, address)) ||
           (family == AF_INET6 && show_inet6(emitter, address)) ||
           (family == AF_NETLINK && show_netlink(emitter, address));
}

void addresses_show(struct emitter *emitter, struct bytes address)
{
    sa_family_t family = AF_UNSPEC;
    struct bytes rest = address;
    blocks_item(bytes_take(&rest, sizeof family), 0, &family, sizeof family);
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    numbers_show_member(emitter, "sa_family", ARG_FAMILY, family);
    if (rest.size && family == AF_UNIX) {
        show_unix(emitter, rest);
    } else if (rest.size && !show_known(emitter, family, address)) {
        emit_key(emitter, "sa_data");
        emit_string(emitter, rest, false, QUOTE_TEXT);
    }
    emit_close(emitter, outer);
}
