#include "tracer/gateway/gate.h"

#include "base/memory.h"
#include "wire/virtual.h"

enum {
    NAME_LIMIT = 200000, /* past this, an answer opens nothing */
    NAMES_OF_ONE_ADDRESS = 256,
    SINKHOLE_ADDRESSES = 254 * 256,
};

static const struct range sinkhole = {ADDRESS_V4(198, 19, 0, 0), ADDRESS_V4_PREFIX + 16};

/* libslirp takes any of these for the host's loopback. */
static const struct range unreachable[] = {
    {VIRTUAL_V4(0), ADDRESS_V4_PREFIX + VIRTUAL_V4_BITS},
    {VIRTUAL_V6(0), VIRTUAL_V6_BITS},
    {ADDRESS_V4(0, 0, 0, 0), ADDRESS_V4_PREFIX + 8},
    {ADDRESS_V4(255, 255, 255, 255), 128},
    {{{0}}, 128},
    {{{0xff}}, 8},
};

void gate_read_hosts_file(struct gate *gate, const char *path)
{
    auto_fclose FILE *file = fopen(path, "re");
    auto_free char *line = NULL;
    for (size_t size; file && getline(&line, &size, file) > 0;) {
        struct address address;
        *strchrnul(line, '#') = '\0';
        char *rest, *first = strtok_r(line, " \t\r\n", &rest);
        if (!first || !address_parse(first, &address) || address_is_loopback(&address))
            continue;
        for (const char *word; (word = strtok_r(NULL, " \t\r\n", &rest));) {
            auto_free char *name = host_split(bytes_of(word), &(int){0});
            gate_note_name(gate, &address, name);
        }
    }
}

void gate_note_name(struct gate *gate, const struct address *address, const char *name)
{
    if (gate->name_count == NAME_LIMIT)
        return;
    struct map_entry *entry = map_add(&gate->names, address_text(address).text);
    struct strings *names = entry->value = entry->value ? entry->value : allocate(sizeof *names);
    size_t at = 0;
    while (at < names->count && !text_equal(names->items[at], name))
        at++;
    if (at < names->count || names->count == NAMES_OF_ONE_ADDRESS) {
        at %= NAMES_OF_ONE_ADDRESS; /* the name itself makes way, or else the oldest */
        free(names->items[at]);
        memmove(&names->items[at], &names->items[at + 1], (--names->count - at) * sizeof(char *));
        names->items[names->count++] = text_copy(name);
    } else {
        strings_add(names, name);
        gate->name_count++;
    }
}

struct address gate_sinkhole_address(struct gate *gate, const char *name)
{
    if (gate->sinkholes.count == SINKHOLE_ADDRESSES)
        map_free_with_values(&gate->sinkholes);
    size_t number = gate->sinkholes.count;
    struct map_entry *entry = map_add(&gate->sinkholes, name);
    if (!entry->value) {
        struct address *address = entry->value = allocate(sizeof *address);
        *address = sinkhole.first;
        address->bytes[14] = number / 254;
        address->bytes[15] = number % 254 + 1;
    }
    return *(struct address *)entry->value;
}

static const struct strings *names_of(const struct gate *gate, const struct address *address)
{
    static const struct strings none;
    const struct map_entry *entry = map_find(&gate->names, address_text(address).text);
    return entry ? entry->value : &none;
}

static const char *allowed_name_of(const struct gate *gate, const struct endpoint *endpoint)
{
    const struct strings *names = names_of(gate, &endpoint->address);
    for (size_t i = names->count; i-- > 0;)
        if (hosts_allow_name(&gate->hosts, names->items[i], endpoint->port))
            return names->items[i];
    return NULL;
}

const char *gate_name_of(const struct gate *gate, const struct endpoint *endpoint)
{
    const struct strings *names = names_of(gate, &endpoint->address);
    const char *allowed = allowed_name_of(gate, endpoint);
    return allowed || !names->count ? allowed : names->items[names->count - 1];
}

struct endpoint gate_destination(const struct endpoint *endpoint)
{
    if (address_equal(&endpoint->address, &(struct address)VIRTUAL_V4(VIRTUAL_ROUTER)))
        return (struct endpoint){ADDRESS_V4(127, 0, 0, 1), endpoint->port};
    if (address_equal(&endpoint->address, &(struct address)VIRTUAL_V6(VIRTUAL_ROUTER)))
        return (struct endpoint){{{[15] = 1}}, endpoint->port};
    return *endpoint;
}

/* What the mode makes of a host that is, or is not, on the list. */
static struct passage decide(const struct gate *gate, bool is_listed, bool needs_address)
{
    if (!network_has_gateway(gate->mode))
        return (struct passage){FLOW_BLOCKED, true, needs_address};
    if (is_listed || (gate->mode == NETWORK_MONITOR && !needs_address))
        return (struct passage){FLOW_ALLOWED};
    if (gate->mode == NETWORK_SINKHOLE)
        return (struct passage){FLOW_SINKHOLED, false, needs_address};
    bool is_logged = gate->on_violation == ACTION_LOG && !needs_address;
    return (struct passage){is_logged ? FLOW_ALLOWED : FLOW_BLOCKED, true, needs_address};
}

struct passage gate_judge_lookup(const struct gate *gate, const char *name)
{
    return decide(gate, hosts_allow_name(&gate->hosts, name, 0), false);
}

struct passage gate_judge_connection(const struct gate *gate, const struct endpoint *destination,
                                     int transport)
{
    const struct address *address = &destination->address;
    for (size_t i = 0; i < COUNT_OF(unreachable); i++)
        if (address_is_in(address, &unreachable[i]))
            return decide(gate, false, true);
    if (gate->sinkholes.count && address_is_in(address, &sinkhole))
        return decide(gate, false, gate->mode != NETWORK_SINKHOLE);
    if (hosts_allow_address(&gate->hosts, destination))
        return decide(gate, true, false);
    if (address_is_private(address))
        return decide(gate, false, true);
    /* QUIC encrypts its greeting, so we could not tell which site it is for. */
    bool hides_site = transport == IPPROTO_UDP && destination->port == PORT_HTTPS;
    struct passage passage = decide(gate, !hides_site && allowed_name_of(gate, destination), false);
    passage.needs_address = hides_site;
    return passage;
}

struct passage gate_judge_site(const struct gate *gate, const struct endpoint *destination,
                               const char *site, int site_port)
{
    struct endpoint named = {.port = site_port > 0 ? site_port : destination->port};
    struct passage passage;
    if (address_parse(site, &named.address)) {
        named = gate_destination(&named);
        passage = decide(gate,
                         address_equal(&named.address, &destination->address) ||
                             hosts_allow_address(&gate->hosts, &named),
                         false);
    } else {
        passage = decide(
            gate,
            hosts_allow_name(&gate->hosts, site, destination->port) ||
                hosts_allow_name(&gate->hosts, site, named.port) ||
                (text_equal(site, "localhost") && address_is_loopback(&destination->address)),
            false);
    }
    /* The real server has answered already, so it is too late to imitate it. */
    if (passage.action == FLOW_SINKHOLED)
        passage.action = FLOW_BLOCKED;
    return passage;
}
