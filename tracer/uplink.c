#include "tracer/uplink.h"

#include <bsd/stdlib.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/sibling.h"
#include "tracer/gateway/launch.h"
#include "tracer/messages.h"

static int open_capture(const char *path, struct error *error)
{
    enum {
        SNAPSHOT_LENGTH = 256 << 10,
        LINK_ETHERNET = 1
    };
    static const struct {
        uint32_t magic;
        uint16_t major, minor;
        uint32_t unused[2], snapshot_length, link;
    } header = {0xa1b2c3d4, 2, 4, {0}, SNAPSHOT_LENGTH, LINK_ETHERNET};
    auto_close int fd = file_create_private(path);
    int result = fd < 0 ? fd : file_write_all(fd, &header, sizeof header);
    return result < 0 ? error_code(error, result, "cannot write the packets to %s", path)
                      : take_fd(&fd);
}

static int spawn(struct uplink *uplink, struct error *error)
{
    auto_strings struct strings argv = {0};
    strings_add(&argv, "shadow-gateway");
    strings_take(&argv, text_format("%" PRId64, uplink->origin));
    if (uplink->blueprint->network.mode == NETWORK_SINKHOLE)
        strings_add(&argv, "sinkhole");
    if (uplink->blueprint->testing)
        strings_add(&argv, "keep");
    if (uplink->capture >= 0)
        strings_add(&argv, "capture");
    int ends[2];
    auto_close int directory =
        directory_open(uplink->blueprint->workspace->directory, WORKSPACE_WORK);
    if (channel_open(ends) < 0)
        return error_errno(error, "cannot make a socket");
    uplink->channel = ends[0];
    auto_close int its_end = ends[1];
    const int descriptors[GATEWAY_DESCRIPTORS] = {-1,
                                                  -1,
                                                  STDERR_FILENO,
                                                  [GATEWAY_TRACER] = its_end,
                                                  [GATEWAY_INIT] = uplink->init_channel,
                                                  [GATEWAY_RING] = uplink->ring,
                                                  [GATEWAY_DIRECTORY] = directory,
                                                  [GATEWAY_CAPTURE] = uplink->capture};
    pid_t pid = sibling_spawn(&argv, (char *[]){NULL}, descriptors, GATEWAY_DESCRIPTORS, error);
    close_fd(&uplink->init_channel);
    if (pid < 0)
        return -1;
    uplink->pid = pid;
    sched_setaffinity(pid, sizeof uplink->cores, &uplink->cores); /* the lane may be pinned */
    return 0;
}

static int await_answer(const struct uplink *uplink, int sent, struct error *error)
{
    struct message answer;
    if (sent < 0 || channel_receive(uplink->channel, &answer) < 0)
        return error_set(error, "shadow-gateway has ended");
    if (answer.type == MESSAGE_READY)
        return 0;
    *error = answer.text;
    return -1;
}

static int send_hosts(const struct uplink *uplink, struct error *error)
{
    auto_strings struct strings entries = {0};
    for (size_t i = 0; i < uplink->allow.count + uplink->answers.count; i++)
        strings_take(&entries, i < uplink->allow.count
                                   ? text_format(" %s", uplink->allow.items[i])
                                   : text_copy(uplink->answers.items[i - uplink->allow.count]));
    enum action action = uplink->on_violation == ACTION_ASK && !uplink->is_watched
                             ? ACTION_DENY
                             : uplink->on_violation;
    return await_answer(uplink,
                        channel_send_list(uplink->channel, MESSAGE_HOSTS,
                                          (int)(uplink->mode + 256 * action), &entries),
                        error);
}

static void copy_policy(struct uplink *uplink, const struct policy *policy)
{
    uplink->mode = policy_network_mode(policy, uplink->options, &(bool){0});
    uplink->on_violation = policy->kill_is_implied && policy->on_violation == ACTION_KILL
                               ? ACTION_DENY
                               : policy->on_violation;
    strings_free(&uplink->allow);
    for (size_t i = 0; i < policy->allow.count; i++)
        strings_add(&uplink->allow, policy->allow.items[i]);
}

int uplink_open(struct uplink *uplink, const struct policy *policy, struct error *error)
{
    int ends[2];
    struct network *network = &uplink->blueprint->network;
    uplink->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    uplink->channel = uplink->init_channel = uplink->capture = -1;
    uplink->is_connected = !network_has_gateway(network->mode);
    sched_getaffinity(0, sizeof uplink->cores, &uplink->cores);
    copy_policy(uplink, policy);
    if (uplink->options->pcap && (uplink->capture = open_capture(uplink->options->pcap, error)) < 0)
        return -1;
    if (channel_open(ends) < 0)
        return error_errno(error, "cannot make a socket");
    uplink->init_channel = ends[0];
    network->channel = ends[1];
    /* It makes its certificate while init makes the mounts. */
    return network->mode == NETWORK_SINKHOLE ? spawn(uplink, error) : 0;
}

static int publish_at(const struct uplink *uplink, const struct endpoint *endpoint, int inside,
                      struct error *error)
{
    struct sockaddr_storage address;
    socklen_t size = endpoint_to_socket(endpoint, &address);
    auto_close int listener =
        socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
        bind(listener, (struct sockaddr *)&address, size) < 0 || listen(listener, SOMAXCONN) < 0)
        return error_errno(error, "cannot listen on the host's port %d", endpoint->port);
    return await_answer(uplink, channel_send(uplink->channel, MESSAGE_PUBLISH, inside, listener),
                        error);
}

static int publish(struct uplink *uplink, const char *ports, struct error *error)
{
    auto_free char *outer = text_copy(ports);
    char *inner = outer;
    strsep(&inner, ":");
    int outside = (int)strtonum(outer, 1, UINT16_MAX, NULL),
        inside = inner ? (int)strtonum(inner, 1, UINT16_MAX, NULL) : outside;
    if (!outside || !inside)
        return error_set(error, "expected PORT or HOST_PORT:PORT, from 1 to 65535");
    if ((!uplink->pid && spawn(uplink, error) < 0) ||
        publish_at(uplink, &(struct endpoint){ADDRESS_V4(127, 0, 0, 1), outside}, inside, error) <
            0)
        return -1;
    /* The host may have no IPv6. */
    publish_at(uplink, &(struct endpoint){{{[15] = 1}}, outside}, inside, &(struct error){0});
    return 0;
}

int uplink_publish(struct uplink *uplink, struct error *error)
{
    const char *ports;
    close_fd(&uplink->blueprint->network.channel);
    for (size_t i = 0; (ports = options_find(uplink->options, "publish", i)); i++)
        if (publish(uplink, ports, error) < 0)
            return error_wrap(error, "--publish %s", ports);
    return 0;
}

int uplink_connect(struct uplink *uplink)
{
    struct error *error = &uplink->failure;
    HOLD(&uplink->lock);
    bool failed =
        !uplink->is_connected &&
        ((!uplink->pid && spawn(uplink, error) < 0) || send_hosts(uplink, error) < 0 ||
         await_answer(uplink, channel_send(uplink->channel, MESSAGE_GO, 0, -1), error) < 0);
    uplink->is_connected = true;
    return -failed;
}

static int pass_on_change(struct uplink *uplink)
{
    bool is_routing = uplink->is_connected && !uplink->is_finished &&
                      network_has_gateway(uplink->blueprint->network.mode);
    return is_routing ? send_hosts(uplink, &uplink->failure) : 0;
}

int uplink_follow_policy(struct uplink *uplink, const struct policy *policy)
{
    HOLD(&uplink->lock);
    copy_policy(uplink, policy);
    return pass_on_change(uplink);
}

int uplink_answer(struct uplink *uplink, const char *entry, bool is_allowed)
{
    CLEANUP(hosts_free) struct hosts trial = {0};
    is_allowed &= hosts_add(&trial, entry, &(struct error){0}) == 0;
    HOLD(&uplink->lock);
    strings_take(&uplink->answers, text_format("%c%s", is_allowed ? '+' : '-', entry));
    return pass_on_change(uplink);
}

int uplink_set_watched(struct uplink *uplink, bool is_watched)
{
    HOLD(&uplink->lock);
    uplink->is_watched = is_watched;
    return pass_on_change(uplink);
}

bool uplink_reaped(struct uplink *uplink, pid_t pid, int status)
{
    HOLD(&uplink->lock);
    bool is_gateway = pid == uplink->pid;
    if (is_gateway) {
        uplink->pid = -1;
        uplink->status = status;
    }
    return is_gateway;
}

/* One that has been stopped would never answer. */
static void await_end(struct uplink *uplink)
{
    enum {
        PATIENCE_S = 10
    };
    struct message last;
    setsockopt(uplink->channel, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){PATIENCE_S},
               sizeof(struct timeval));
    channel_send(uplink->channel, MESSAGE_FINISH, 0, -1);
    if (channel_receive(uplink->channel, &last) == -EAGAIN)
        kill(uplink->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(uplink->pid, &uplink->status, 0));
    uplink->pid = -1;
}

static void stop_passing_on(struct uplink *uplink)
{
    HOLD(&uplink->lock);
    uplink->is_finished = true;
}

enum end_reason uplink_finish(struct uplink *uplink, struct error *error)
{
    stop_passing_on(uplink);
    if (uplink->pid > 0)
        await_end(uplink);
    int status = uplink->status;
    if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_POLICY)
        return END_POLICY;
    if (WIFSIGNALED(status))
        error_describe(error, 0,
                       "shadow-gateway was killed (%s), so the run is ended and has no verdict",
                       strsignal(WTERMSIG(status)));
    else if (uplink->failure.message[0])
        *error = uplink->failure;
    else if (status)
        error_describe(error, 0, "shadow-gateway failed, so the run is ended and has no verdict");
    return status || uplink->failure.message[0] ? END_FAILED : END_EXITED;
}

void uplink_close(struct uplink *uplink)
{
    if (uplink->pid > 0 && kill(uplink->pid, SIGKILL) == 0)
        waitpid(uplink->pid, NULL, 0);
    close_fd(&uplink->blueprint->network.channel);
    close_fd(&uplink->channel);
    close_fd(&uplink->init_channel);
    close_fd(&uplink->capture);
    strings_free(&uplink->allow);
    strings_free(&uplink->answers);
}
