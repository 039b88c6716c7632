#include "tracer/sandbox/network.h"

#include <fcntl.h>
#include <sys/param.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/messages.h"
#include "tracer/sandbox/bind.h"
#include "tracer/sandbox/interfaces.h"
#include "wire/pem.h"
#include "wire/virtual.h"

#define OWN_BUNDLE NETWORK_DIRECTORY "/authorities.pem"

static const char *const system_bundles[] = {"/etc/ssl/certs/ca-certificates.crt",
                                             "/etc/pki/tls/certs/ca-bundle.crt",
                                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};

static const struct {
    const char *name;
    bool replaces_system;
} trust_variables[] = {
    {"SSL_CERT_FILE", true}, {"CURL_CA_BUNDLE", true},       {"REQUESTS_CA_BUNDLE", true},
    {"PIP_CERT", true},      {"GIT_SSL_CAINFO", true},       {"CARGO_HTTP_CAINFO", true},
    {"AWS_CA_BUNDLE", true}, {"NODE_EXTRA_CA_CERTS", false},
};

int network_plan(struct network *network, const struct options *options,
                 const struct policy *policy, struct error *error)
{
    bool is_chosen;
    network->mode = policy_network_mode(policy, options, &is_chosen);
    network->channel = -1;
    network->may_ask = policy->on_violation == ACTION_ASK;
    if (network->mode == NETWORK_BLOCK_ALL && options_find(options, "publish", 0))
        return error_set(error, "--publish needs a loopback inside, which block_all does not have");
    auto_close int tun =
        network_has_gateway(network->mode) ? open(TUN_DEVICE, O_RDWR | O_CLOEXEC) : -1;
    if (tun >= 0 || !network_has_gateway(network->mode))
        return 0;
    error_describe(&network->lack, errno, "%s needs " TUN_DEVICE,
                   network_mode_names[network->mode]);
    network->mode = NETWORK_LOOPBACK_ONLY;
    if (!is_chosen)
        return 0;
    return error_set(error,
                     "the network mode %s; as root, run `modprobe tun; chmod 666 " TUN_DEVICE
                     "`, or in Docker add --device " TUN_DEVICE,
                     network->lack.message);
}

static int write_file(const char *path, const char *first, const char *second)
{
    auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0);
    int result = fd < 0 || fchmod(fd, 0444) < 0 ? -errno : file_write_all(fd, first, strlen(first));
    return result < 0 ? result : file_write_all(fd, second, strlen(second));
}

/* A mount, so that no change to it can ever be committed. It covers a link as well as a file. */
static int cover(const char *own, const char *path)
{
    struct stat status;
    if (lstat(path, &status) < 0 || S_ISDIR(status.st_mode))
        return 0;
    return bind_read_only(AT_FDCWD, own, AT_FDCWD, path);
}

/* Only the certificates: a file that a variable names may hold a key too, or be denied. */
static char *read_certificates(const char *path)
{
    enum {
        BUNDLE_LIMIT = 16 << 20
    };
    auto_close int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    auto_free char *text = NULL;
    file_read_all(fd, BUNDLE_LIMIT, &text);
    return pem_certificates(text ? text : "");
}

static int trust_by_variable(struct strings *variables, const char *name, bool replaces_system,
                             const char *authority)
{
    auto_free char *prefix = text_format("%s=", name),
                   *own = text_format(NETWORK_DIRECTORY "/%s.pem", name);
    size_t at = 0;
    while (at < variables->count && !text_starts_with(variables->items[at], prefix))
        at++;
    if (at == variables->count)
        strings_add(variables, prefix);
    auto_free char *old = variables->items[at];
    auto_free char *trusted = read_certificates(old + strlen(prefix));
    bool is_usual = replaces_system && !trusted[0];
    variables->items[at] = text_format("%s%s", prefix, is_usual ? OWN_BUNDLE : own);
    return is_usual ? 0 : write_file(own, trusted, authority);
}

static int trust_sinkhole(int gateway, struct strings *variables)
{
    struct message message;
    int result = channel_receive(gateway, &message);
    const char *authority = message.text.message;
    for (size_t i = 0; i < COUNT_OF(trust_variables) && result == 0; i++)
        result = trust_by_variable(variables, trust_variables[i].name,
                                   trust_variables[i].replaces_system, authority);
    size_t first = 0;
    while (first < COUNT_OF(system_bundles) - 1 && access(system_bundles[first], R_OK) < 0)
        first++;
    auto_free char *trusted = read_certificates(system_bundles[first]);
    if (result == 0)
        result = write_file(OWN_BUNDLE, trusted, authority);
    for (size_t i = first; i < COUNT_OF(system_bundles) && result == 0; i++)
        result = cover(OWN_BUNDLE, system_bundles[i]);
    return result;
}

int network_install_files(const struct network *network, struct strings *variables,
                          struct error *error)
{
    /* With no gateway, a query to the loopback is refused at once, but not before we see it. */
    struct address server = network_has_gateway(network->mode)
                                ? (struct address)VIRTUAL_V4(VIRTUAL_RESOLVER)
                                : (struct address)ADDRESS_V4(127, 0, 0, 53);
    auto_free char *line = text_format("nameserver %s\n", address_text(&server).text);
    int result = mkdir(NETWORK_DIRECTORY, 0) < 0 || chmod(NETWORK_DIRECTORY, 0755) < 0
                     ? -errno
                     : write_file(NETWORK_DIRECTORY "/resolv.conf", line,
                                  network->may_ask ? "options timeout:30 attempts:5\n" : "");
    if (result == 0)
        result = cover(NETWORK_DIRECTORY "/resolv.conf", RESOLVER_FILE);
    if (result == 0 && network->mode == NETWORK_SINKHOLE)
        result = trust_sinkhole(network->channel, variables);
    return result < 0 ? error_code(error, result, "cannot set up the sandbox's network") : 0;
}
