#include "tracer/sandbox/init.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "tracer/messages.h"
#include "tracer/sandbox/assemble.h"
#include "tracer/sandbox/interfaces.h"
#include "tracer/sandbox/masks.h"
#include "tracer/sandbox/mover.h"
#include "tracer/sandbox/namespaces.h"
#include "tracer/sandbox/program.h"

#define STRAGGLER_TIME (3 * SECOND) /* for those that outlive the first process */

struct init {
    struct blueprint *blueprint;
    int channel;
    int lane_channel;
    int policy_channel;
    int gateway_channel;
    int program_channel; /* until the program has it */
    int tun;             /* until the gateway asks for it */
    int terminal;
    int children; /* a signalfd */
    pid_t first;  /* 0 once it has exited */
    pid_t group;
    int64_t deadline;
    struct masks masks;
};

static void close_all_but(const struct init *init, const struct descriptors *programs)
{
    const int own[] = {init->channel,         init->lane_channel,    init->policy_channel,
                       init->gateway_channel, init->program_channel, init->tun,
                       init->terminal};
    size_t count = COUNT_OF(own);
    auto_free int *kept =
        memcpy(allocate(sizeof own + 2 * programs->count * sizeof *own), own, sizeof own);
    for (size_t i = 0; i < programs->count; i++) {
        kept[count++] = programs->items[i].fd;
        kept[count++] = programs->items[i].inside;
    }
    int highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, kept[i]);
    for (int fd = 0; fd < highest; fd++) {
        size_t at = 0;
        while (at < count && kept[at] != fd)
            at++;
        if (at == count)
            close(fd);
    }
    closefrom(highest + 1);
}

static int build_sandbox(struct init *init, struct error *error)
{
    struct blueprint *blueprint = init->blueprint;
    /* Our memory holds the caller's environment, secrets and all. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) < 0 || prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) < 0 ||
        prctl(PR_SET_NAME, "shadow-init", 0, 0, 0) < 0 || setsid() < 0)
        return error_errno(error, "cannot start the sandbox's init");
    if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) < 0)
        return namespaces_fail(errno, error);
    if (network_has_gateway(blueprint->network.mode) &&
        (init->tun = open(TUN_DEVICE, O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0)
        return error_errno(error, "cannot open " TUN_DEVICE);
    if ((blueprint->network.mode != NETWORK_BLOCK_ALL && interfaces_raise_loopback(error) < 0) ||
        descriptors_reopen(&blueprint->descriptors, init->channel, error) < 0 ||
        assemble_root(blueprint, error) < 0)
        return -1;
    /* Close-on-exec is too late: a #! line can lead through /proc/self/fd to the host's files. */
    close_all_but(init, &blueprint->descriptors);
    if (masks_prepare(error) < 0 ||
        network_install_files(&blueprint->network, &blueprint->environment.kept, error) < 0 ||
        grants_mount(&blueprint->grants, error) < 0)
        return -1;
    for (size_t i = 0; i < blueprint->layout.count; i++)
        if (blueprint->layout.items[i]->kind == NODE_EMPTY)
            channel_send(init->channel, MESSAGE_EMPTIED, (int)i, -1);
    if (terminal_exists(&blueprint->terminal))
        return init->terminal = terminal_create(&blueprint->terminal, init->channel, error);
    return 0;
}

/* The program cannot stay in our group: that one is orphaned, so nothing in it can be suspended,
 * and its id of 1 means "everyone" to kill(2). If the program would not have led a group outside,
 * it must not here, or setsid(2) would fail. Then the leader is a child that exits at once. */
static pid_t make_group(const struct init *init)
{
    if (init->blueprint->leads_group || init->terminal >= 0)
        return setpgid(init->first, init->first) < 0 ? -1 : init->first;
    pid_t leader = fork();
    if (leader == 0)
        _exit(0);
    if (leader < 0 || setpgid(leader, leader) < 0 || setpgid(init->first, leader) < 0)
        return -1;
    waitpid(leader, NULL, 0);
    return leader;
}

static int start_program(struct init *init, struct error *error)
{
    init->first = fork();
    if (init->first == 0)
        program_main(init->blueprint, init->program_channel, init->terminal);
    if (init->first < 0 || (init->group = make_group(init)) < 0 ||
        (init->blueprint->in_foreground && tcsetpgrp(init->terminal, init->group) < 0))
        return error_errno(error, "cannot start the program");
    close_fd(&init->program_channel);
    close_all_but(init, &(struct descriptors){0});

    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    init->children = signalfd(-1, &child, SFD_CLOEXEC);
    if (init->children < 0 || channel_send(init->channel, MESSAGE_READY, 0, -1) < 0)
        return error_errno(error, "cannot watch the program");
    return 0;
}

static void reap(struct init *init)
{
    struct signalfd_siginfo signal;
    if (read(init->children, &signal, sizeof signal) < 0)
        return;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED | __WALL));) {
        if (pid < 0)
            _exit(0);
        if (pid != init->first)
            continue;
        if (WIFSTOPPED(status)) {
            channel_send(init->channel, MESSAGE_STOPPED, WSTOPSIG(status), -1);
        } else if (WIFCONTINUED(status)) {
            channel_send(init->channel, MESSAGE_CONTINUED, 0, -1);
        } else {
            init->first = 0;
            bool waits = init->blueprint->testing || init->blueprint->learning;
            init->deadline = clock_now() + (waits ? STRAGGLER_TIME : 0);
        }
    }
}

/* The first process may have moved to a group of its own, as an interactive shell does. */
static void signal_group(const struct init *init, int signal)
{
    pid_t current = getpgid(init->first);
    kill(-init->group, signal);
    if (current != init->group)
        kill(-current, signal);
}

static void resume(const struct init *init, bool with_terminal)
{
    /* A shell inside may have given the terminal to one of its jobs. That stays. */
    if (init->terminal >= 0 && (!with_terminal || tcgetpgrp(init->terminal) == getpgrp()))
        tcsetpgrp(init->terminal, with_terminal ? getpgid(init->first) : getpgrp());
    signal_group(init, SIGCONT);
}

static void obey(const struct init *init)
{
    struct message message;
    if (channel_receive(init->channel, &message) < 0)
        _exit(0);
    if (!init->first) {
        if (message.type != MESSAGE_RESUME && message.value != SIGWINCH)
            _exit(0); /* the user will not wait for the stragglers */
    } else if (message.type == MESSAGE_SIGNAL) {
        kill(init->first, message.value);
    } else if (message.type == MESSAGE_SIGNAL_GROUP) {
        signal_group(init, message.value);
    } else if (message.type == MESSAGE_RESUME) {
        resume(init, message.value);
    }
}

static void serve_lane(const struct init *init)
{
    struct message request;
    if (channel_receive(init->lane_channel, &request) < 0)
        _exit(0);
    auto_close int parent = request.fd;
    channel_send(init->lane_channel, MESSAGE_READY, mover_rebuild(parent, request.text.message),
                 -1);
}

static void serve_policy(struct init *init)
{
    struct message request, answer = {MESSAGE_READY};
    auto_strings struct strings paths = {0}, inside = {0};
    if (channel_receive(init->policy_channel, &request) < 0)
        _exit(0);
    int result = channel_take_list(&request, &paths);
    if (result < 0 ? error_code(&answer.text, result, "cannot read the denied paths")
                   : masks_apply(&init->masks, &paths, &inside, &answer.text))
        answer.type = MESSAGE_FAILED;
    auto_free char *names = strings_join(&inside, ", ");
    if (inside.count)
        error_describe(&answer.text, 0, "still inside a denied directory: %s", names);
    channel_send_message(init->policy_channel, &answer, -1);
}

/* The gateway is not trusted: all that it can get is the tap, once, and plain sockets. */
static void serve_gateway(struct init *init)
{
    struct message request, answer = {MESSAGE_READY};
    if (channel_receive(init->gateway_channel, &request) < 0) {
        close_fd(&init->gateway_channel);
        return;
    }
    close_fd(&request.fd);
    auto_close int fd = request.type == MESSAGE_TAP
                            ? take_fd(&init->tun)
                            : socket(request.value == AF_INET6 ? AF_INET6 : AF_INET,
                                     SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (request.type == MESSAGE_TAP && interfaces_make_tap(fd, &answer.text) < 0)
        answer.type = MESSAGE_FAILED;
    channel_send_message(init->gateway_channel, &answer, fd);
}

void init_main(struct blueprint *blueprint, const int channels[CHANNEL_COUNT])
{
    int channel = channels[CHANNEL_CONTROL];
    struct init init = {blueprint,
                        channel,
                        channels[CHANNEL_LANE],
                        channels[CHANNEL_POLICY],
                        blueprint->network.channel,
                        channels[CHANNEL_PROGRAM],
                        .tun = -1,
                        .terminal = -1};
    struct error error;
    struct message go;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    if (channel_receive(channel, &go) < 0)
        _exit(STATUS_FAILED);
    if (build_sandbox(&init, &error) < 0 || start_program(&init, &error) < 0)
        channel_fail(channel, STATUS_FAILED, &error);

    while (init.first || clock_now() < init.deadline) {
        struct pollfd sources[] = {{init.children, POLLIN},
                                   {channel, POLLIN},
                                   {init.lane_channel, POLLIN},
                                   {init.policy_channel, POLLIN},
                                   {init.gateway_channel, POLLIN}};
        struct timespec left = clock_to_timespec(MAX(init.deadline - clock_now(), 0));
        ppoll(sources, COUNT_OF(sources), init.first ? NULL : &left, NULL);
        if (sources[0].revents)
            reap(&init);
        if (sources[1].revents)
            obey(&init);
        if (sources[2].revents)
            serve_lane(&init);
        if (sources[3].revents)
            serve_policy(&init);
        if (sources[4].revents)
            serve_gateway(&init);
    }
    _exit(0);
}
