#include "policy/hosts.h"

#include <bsd/stdlib.h>

#include "base/memory.h"

const char *const network_mode_names[] = {"allowlist",     "sinkhole",  "monitor",
                                          "loopback_only", "block_all", NULL};

static int add_range(struct hosts *hosts, const struct address *address, const char *bits, int port,
                     struct error *error)
{
    int most = address_is_v4(address) ? 32 : 128;
    const char *invalid = NULL;
    int prefix = bits ? (int)strtonum(bits, 0, most, &invalid) : most;
    if (invalid)
        return error_set(error, "the number after / must be from 0 to %d", most);
    *array_push(&hosts->ranges) = (struct allowed_range){{*address, 128 - most + prefix}, port};
    return 0;
}

static int add_entry(struct hosts *hosts, const char *entry, struct error *error)
{
    int port;
    struct address address;
    if (strstr(entry, "://"))
        return error_set(error, "give the host alone, without the rest of the URL");
    auto_free char *host = host_split(bytes_of(entry), &port);
    char *bits = host;
    strsep(&bits, "/");
    if (port < 0)
        return error_set(error, "the port must be a number from 1 to 65535");
    if (address_parse(host, &address))
        return add_range(hosts, &address, bits, port, error);

    const char *name = host + text_starts_with(host, "*.") * strlen("*.");
    if (text_equal(host, "*"))
        return error_set(error, "to allow every host, use the mode monitor");
    if (bits || !host_is_valid_name(name) || !name[strspn(name, "0123456789.")])
        return error_set(error, "expected a name in ASCII, *.suffix, an address or a range, and "
                                "perhaps :port");
    if (text_equal(host, "localhost")) {
        add_range(hosts, &(struct address)ADDRESS_V4(127, 0, 0, 1), NULL, port, error);
        add_range(hosts, &(struct address){{[15] = 1}}, NULL, port, error);
    }
    auto_free char *key = text_format("%s:%d", host + (name != host), port);
    map_add(&hosts->names, host + (name != host));
    map_add(&hosts->names, key);
    return 0;
}

int hosts_add(struct hosts *hosts, const char *entry, struct error *error)
{
    return add_entry(hosts, entry, error) < 0 ? error_wrap(error, "\"%s\"", entry) : 0;
}

static bool has_port(const struct hosts *hosts, const char *name, int port)
{
    auto_free char *key = text_format("%s:%d", name, port);
    return map_find(&hosts->names, key);
}

bool hosts_allow_name(const struct hosts *hosts, const char *name, int port)
{
    if (!host_is_valid_name(name))
        return false;
    for (const char *suffix = name; suffix; suffix = strchr(suffix + 1, '.'))
        if (map_find(&hosts->names, suffix) &&
            (!port || has_port(hosts, suffix, 0) || has_port(hosts, suffix, port)))
            return true;
    return false;
}

bool hosts_allow_address(const struct hosts *hosts, const struct endpoint *endpoint)
{
    bool is_private = address_is_private(&endpoint->address);
    for (size_t i = 0; i < hosts->ranges.count; i++) {
        const struct allowed_range *allowed = &hosts->ranges.items[i];
        if ((!allowed->port || allowed->port == endpoint->port) &&
            address_is_in(&endpoint->address, &allowed->range) &&
            address_is_v4(&endpoint->address) == (allowed->range.prefix >= ADDRESS_V4_PREFIX &&
                                                  address_is_v4(&allowed->range.first)) &&
            (!is_private || range_is_private(&allowed->range)))
            return true;
    }
    return false;
}

bool allowed_range_forwards(const struct allowed_range *allowed)
{
    return allowed->port && allowed->range.prefix == 128 &&
           address_is_loopback(&allowed->range.first);
}

bool hosts_forward(const struct hosts *hosts, const struct endpoint *endpoint)
{
    for (size_t i = 0; i < hosts->ranges.count; i++) {
        const struct allowed_range *allowed = &hosts->ranges.items[i];
        if (allowed->port == endpoint->port && allowed_range_forwards(allowed) &&
            address_equal(&allowed->range.first, &endpoint->address))
            return true;
    }
    return false;
}

void hosts_free(struct hosts *hosts)
{
    map_free(&hosts->names);
    free(hosts->ranges.items);
    *hosts = (struct hosts){0};
}
