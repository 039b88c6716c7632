#include "tracer/sandbox/descriptors.h"

#include <bsd/stdlib.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/messages.h"
#include "tracer/sandbox/bind.h"
#include "tracer/sandbox/fresh.h"

/* Such as make's job server. A program that has both ends gains nothing by opening one anew. */
static bool is_whole_pipe(const struct descriptors *descriptors, const struct passage *passage)
{
    struct statfs filesystem;
    bool reads = false, writes = false;
    if (fstatfs(passage->fd, &filesystem) < 0 || filesystem.f_type != PIPEFS_MAGIC)
        return false;
    for (size_t i = 0; i < descriptors->count; i++) {
        const struct passage *other = &descriptors->items[i];
        bool is_same = file_is_same(&other->status, &passage->status) && !(other->flags & O_PATH);
        reads |= is_same && (other->flags & O_ACCMODE) != O_WRONLY;
        writes |= is_same && (other->flags & O_ACCMODE) != O_RDONLY;
    }
    return reads && writes;
}

/* Any other socket can be pointed somewhere else, and it stays in the host's network. */
static bool is_connected_for_good(int fd)
{
    struct sockaddr_storage peer = {0};
    int type;
    return getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.ss_family == AF_UNIX &&
           getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 &&
           type != SOCK_DGRAM;
}

static unsigned terminal_device(int fd)
{
    unsigned device;
    return fd >= 0 && isatty(fd) && ioctl(fd, TIOCGDEV, &device) == 0 ? device : 0;
}

static bool claim_terminal(struct descriptors *descriptors, int fd, int access_mode)
{
    int known = descriptors->terminal_output;
    unsigned device = terminal_device(fd);
    if (!device || (known >= 0 && device != terminal_device(known)))
        return false;
    if (descriptors->terminal_input < 0 && access_mode != O_WRONLY)
        descriptors->terminal_input = fd;
    if (known < 0 || (fcntl(known, F_GETFL) & O_ACCMODE) == O_RDONLY)
        descriptors->terminal_output = fd;
    return true;
}

static char *find_readable_name(int fd, const struct stat *status)
{
    char path[PATH_MAX];
    struct stat named;
    bool found = file_read_link(AT_FDCWD, path_of_fd(fd).text, path, sizeof path) > 0 &&
                 lstat(path, &named) == 0 && file_is_same(&named, status) &&
                 access(path, R_OK) == 0 && !path_is_within(path, "/proc");
    return found ? text_copy(path) : NULL;
}

static enum passage_kind classify(struct descriptors *descriptors, struct passage *passage)
{
    const struct stat *status = &passage->status;
    int fd = passage->fd, access_mode = passage->flags & O_ACCMODE;
    bool is_input = access_mode == O_RDONLY || (access_mode == O_RDWR && fd == STDIN_FILENO);
    if (S_ISDIR(status->st_mode) || (passage->flags & O_PATH) || !(status->st_mode & S_IFMT))
        return PASSAGE_DROP;
    if (is_whole_pipe(descriptors, passage) ||
        (S_ISSOCK(status->st_mode) && is_connected_for_good(fd)))
        return PASSAGE_DIRECT;
    if (S_ISSOCK(status->st_mode) && fd > STDERR_FILENO)
        return PASSAGE_DROP;
    if (claim_terminal(descriptors, fd, access_mode))
        return PASSAGE_TERMINAL;
    if (S_ISCHR(status->st_mode) && !isatty(fd) && fresh_device_path(status->st_rdev)) {
        passage->path = text_copy(fresh_device_path(status->st_rdev));
        return PASSAGE_DEVICE;
    }
    if (!is_input)
        return PASSAGE_RELAY_OUT;
    if (S_ISREG(status->st_mode) && (passage->path = find_readable_name(fd, status)))
        return PASSAGE_REOPEN;
    return PASSAGE_RELAY_IN;
}

static int open_pipe(const struct descriptors *descriptors, struct passage *passage)
{
    bool is_output = passage->kind == PASSAGE_RELAY_OUT;
    bool may_share = is_output || S_ISFIFO(passage->status.st_mode);
    for (const struct passage *other = descriptors->items; may_share && other < passage; other++) {
        if (other->kind == passage->kind && file_is_same(&other->status, &passage->status)) {
            passage->kind = PASSAGE_SAME_RELAY;
            passage->inside = fcntl(other->inside, F_DUPFD_CLOEXEC, 0);
            return passage->inside;
        }
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return -1;
    passage->inside = ends[is_output];
    passage->outside = ends[!is_output];
    return 0;
}

int descriptors_plan(struct descriptors *descriptors, struct error *error)
{
    *descriptors = (struct descriptors){.terminal_input = -1, .terminal_output = -1};
    auto_strings struct strings numbers = {0};
    auto_close int directory = directory_open(AT_FDCWD, "/proc/self/fd");
    if (directory < 0 || directory_list(directory, &numbers) < 0)
        return error_errno(error, "cannot list /proc/self/fd");

    for (size_t i = 0; i < numbers.count; i++) {
        int fd = (int)strtonum(numbers.items[i], 0, INT_MAX, NULL);
        if (fcntl(fd, F_GETFD) != 0)
            continue;
        struct passage *passage = array_push(descriptors);
        *passage = (struct passage){fd, fcntl(fd, F_GETFL), .inside = -1, .outside = -1};
        if (fstat(fd, &passage->status) < 0)
            return error_errno(error, "cannot look at descriptor %d", fd);
    }
    for (size_t i = 0; i < descriptors->count; i++) {
        struct passage *passage = &descriptors->items[i];
        passage->kind = classify(descriptors, passage);
        if ((passage->kind == PASSAGE_RELAY_IN || passage->kind == PASSAGE_RELAY_OUT) &&
            open_pipe(descriptors, passage) < 0)
            return error_errno(error, "cannot relay descriptor %d", passage->fd);
    }
    return 0;
}

static int reopen(struct passage *passage, int channel)
{
    struct stat found;
    auto_close int bind = bind_detached(AT_FDCWD, passage->path);
    if (bind < 0)
        return bind;
    if (fstat(bind, &found) < 0 || !file_is_same(&passage->status, &found))
        return -ESTALE;
    passage->inside = open(path_of_fd(bind).text, O_RDONLY | O_CLOEXEC);
    if (passage->inside < 0)
        return -errno;
    lseek(passage->inside, lseek(passage->fd, 0, SEEK_CUR), SEEK_SET);
    return channel_send(channel, MESSAGE_REOPENED, passage->fd, passage->inside);
}

int descriptors_reopen(struct descriptors *descriptors, int channel, struct error *error)
{
    for (size_t i = 0; i < descriptors->count; i++) {
        struct passage *passage = &descriptors->items[i];
        int result = passage->kind == PASSAGE_REOPEN ? reopen(passage, channel) : 0;
        if (result < 0)
            return error_code(error, result, "cannot pass %s read-only", passage->path);
    }
    return 0;
}

static int install(const struct passage *passage, int terminal)
{
    auto_close int device = -1;
    switch (passage->kind) {
    case PASSAGE_DIRECT:
        return 0;
    case PASSAGE_TERMINAL:
        return dup2(terminal, passage->fd);
    case PASSAGE_REOPEN:
    case PASSAGE_RELAY_IN:
    case PASSAGE_RELAY_OUT:
    case PASSAGE_SAME_RELAY:
        /* No descriptor can be made above `ulimit -n`, though one from before can be there. */
        return passage->fd < getdtablesize() ? dup2(passage->inside, passage->fd)
                                             : close(passage->fd);
    case PASSAGE_DEVICE:
        device = open(passage->path, (passage->flags & O_ACCMODE) | O_CLOEXEC);
        break;
    case PASSAGE_DROP:
        if (passage->fd > STDERR_FILENO)
            return close(passage->fd);
        device = open("/dev/null", O_RDWR | O_CLOEXEC);
        break;
    }
    return device < 0 ? -1 : dup2(device, passage->fd);
}

int descriptors_install(const struct descriptors *descriptors, int terminal, struct error *error)
{
    for (size_t i = 0; i < descriptors->count; i++)
        if (install(&descriptors->items[i], terminal) < 0)
            return error_errno(error, "cannot pass descriptor %d", descriptors->items[i].fd);
    return 0;
}

void descriptors_adopt(struct descriptors *descriptors, int fd, int reopened)
{
    for (size_t i = 0; i < descriptors->count; i++)
        if (descriptors->items[i].fd == fd)
            descriptors->items[i].inside = reopened;
}

int descriptors_start(struct descriptors *descriptors, struct error *error)
{
    for (size_t i = 0; i < descriptors->count; i++) {
        struct passage *passage = &descriptors->items[i];
        bool is_output = passage->kind == PASSAGE_RELAY_OUT;
        if (is_output || passage->kind == PASSAGE_SAME_RELAY)
            close_fd(&passage->inside);
        if (passage->outside < 0)
            continue;
        passage->relay = (struct relay){
            .from = is_output ? passage->outside : passage->fd,
            .to = is_output ? passage->fd : passage->outside,
            .manner = !S_ISFIFO(passage->status.st_mode) ? RELAY_PLAIN
                      : is_output                        ? RELAY_TO_PIPE
                                                         : RELAY_FROM_PIPE,
            .closed_at_end = &passage->outside,
        };
        passage->offset = lseek(passage->fd, 0, SEEK_CUR);
        int result = relay_start(&passage->relay);
        if (result < 0)
            return error_code(error, result, "cannot relay descriptor %d", passage->fd);
    }
    return 0;
}

/* So that in `{ shadow-os head -1; cat; } <file`, cat goes on where the program stopped. */
static void give_offset_back(struct passage *passage)
{
    int unread = 0;
    if (passage->kind == PASSAGE_REOPEN && passage->inside >= 0)
        lseek(passage->fd, lseek(passage->inside, 0, SEEK_CUR), SEEK_SET);
    if (passage->kind == PASSAGE_RELAY_IN && passage->relay.moved &&
        ioctl(passage->inside, FIONREAD, &unread) == 0)
        lseek(passage->fd, passage->offset + passage->relay.moved - unread, SEEK_SET);
}

/* Whoever is ending the run may not be reading. Their pipe is given room for what is on its way. */
static void drain(struct relay *relay, const _Atomic bool *is_hurried)
{
    enum {
        ON_ITS_WAY = 192 << 10
    };
    while (!relay_await(relay, 50 * MILLISECOND) && !*is_hurried)
        continue;
    if (relay->running)
        fcntl(relay->to, F_SETPIPE_SZ, fcntl(relay->to, F_GETPIPE_SZ) + ON_ITS_WAY);
    if (relay_await(relay, SECOND))
        return;
    relay_cancel(relay);
    relay->failure = -ETIMEDOUT;
}

int descriptors_finish(struct descriptors *descriptors, const _Atomic bool *is_hurried,
                       struct error *error)
{
    int result = 0;
    for (size_t i = 0; i < descriptors->count; i++) {
        struct passage *passage = &descriptors->items[i];
        if (passage->kind == PASSAGE_RELAY_IN)
            relay_cancel(&passage->relay);
        if (S_ISREG(passage->status.st_mode))
            relay_finish(&passage->relay);
        drain(&passage->relay, is_hurried);
        give_offset_back(passage);
        int failure = passage->relay.failure;
        if (failure && failure != -EPIPE)
            result = error_code(error, failure, "the program's %s descriptor %d is cut short",
                                passage->kind == PASSAGE_RELAY_IN ? "input from" : "output to",
                                passage->fd);
    }
    return result;
}

void descriptors_free(struct descriptors *descriptors)
{
    for (size_t i = 0; i < descriptors->count; i++) {
        struct passage *passage = &descriptors->items[i];
        relay_cancel(&passage->relay);
        close_fd(&passage->inside);
        close_fd(&passage->outside);
        free(passage->path);
    }
    free(descriptors->items);
}
