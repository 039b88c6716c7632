#include "tracer/sandbox/relay.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "tracer/tick.h"

/* The caller's descriptor may be non-blocking, and that is not ours to change. */
static bool should_retry(int fd, short event)
{
    return errno == EINTR || (errno == EAGAIN && poll(&(struct pollfd){fd, event}, 1, -1) != 0);
}

/* The kernel mixes no other writer's bytes into a write of up to PIPE_BUF. */
static size_t next_piece(const struct relay *relay, const char *block, size_t size)
{
    const char *line_end =
        relay->manner == RELAY_TO_PIPE && size > PIPE_BUF ? memrchr(block, '\n', PIPE_BUF) : NULL;
    return line_end ? (size_t)(line_end + 1 - block) : size;
}

static void write_block(struct relay *relay, const char *block, size_t size)
{
    while (size && !relay->failure && !relay->is_cancelled) {
        ssize_t written = write(relay->to, block, next_piece(relay, block, size));
        if (written >= 0) {
            block += written;
            size -= written;
            relay->moved += written;
        } else if (!should_retry(relay->to, POLLOUT)) {
            relay->failure = -errno;
        }
    }
}

/* Returns whether there is something to read. */
static bool await_input(struct relay *relay)
{
    struct pollfd ends[] = {{relay->from, POLLIN}, {relay->to, 0}};
    if (poll(ends, 2, -1) > 0 && ends[1].revents)
        relay->failure = -EPIPE;
    return ends[0].revents && !relay->failure;
}

static void copy_stream(struct relay *relay)
{
    char block[128 << 10];
    while (!relay->is_cancelled && (!relay->failure || relay->outlasts_writes)) {
        if (relay->manner == RELAY_TO_PIPE && !await_input(relay))
            continue;
        ssize_t size = read(relay->from, block, sizeof block);
        if (size < 0 && should_retry(relay->from, POLLIN))
            continue;
        if (size <= 0)
            break;
        relay->busy = true;
        write_block(relay, block,
                    relay->edit ? relay->edit(relay->context, block, size) : (size_t)size);
        relay->busy = false;
    }
}

/* Returns how much of the pipe is unread, which is nothing unless we are cancelled. Each read sends
 * us SIGIO, but before Linux 5.14 only if the pipe was full. */
static int await_reading(struct relay *relay, const sigset_t *io)
{
    int unread = 0;
    for (int before = INT_MAX;
         ioctl(relay->to, FIONREAD, &unread) == 0 && unread && !relay->is_cancelled;
         before = unread) {
        /* A shell reads a byte at a time, and should not have to wake us for each. */
        if (unread < before && before - unread < PIPE_BUF / 2)
            usleep(200);
        sigtimedwait(io, NULL, &(struct timespec){.tv_nsec = 100 * MILLISECOND});
    }
    return unread;
}

/* tee copies from one pipe to another, and leaves the bytes in the first. */
static void lend_stream(struct relay *relay)
{
    sigset_t io;
    sigemptyset(&io);
    sigaddset(&io, SIGIO);
    pthread_sigmask(SIG_BLOCK, &io, NULL);
    auto_close int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0 ||
        fcntl(relay->to, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, gettid()}) < 0 ||
        fcntl(relay->to, F_SETFL, O_ASYNC) < 0)
        relay->failure = -errno;
    while (!relay->is_cancelled && !relay->failure) {
        ssize_t lent = tee(relay->from, relay->to, INT_MAX, 0);
        if (lent < 0 && !should_retry(relay->from, POLLIN))
            relay->failure = -errno;
        if (lent == 0)
            break;
        ssize_t used = lent < 0 ? 0 : lent - await_reading(relay, &io);
        if (used > 0)
            splice(relay->from, NULL, nowhere, NULL, used, SPLICE_F_NONBLOCK);
    }
}

static void *relay_main(void *argument)
{
    struct relay *relay = argument;
    tick_listen();
    if (relay->manner == RELAY_FROM_PIPE)
        lend_stream(relay);
    else
        copy_stream(relay);
    if (relay->closed_at_end)
        close_fd(relay->closed_at_end);
    return NULL;
}

int relay_start(struct relay *relay)
{
    int failure = pthread_create(&relay->thread, NULL, relay_main, relay);
    relay->running = !failure;
    return -failure;
}

void relay_finish(struct relay *relay)
{
    if (relay->running)
        pthread_join(relay->thread, NULL);
    relay->running = false;
}

bool relay_await(struct relay *relay, int64_t timeout)
{
    struct timespec until = clock_to_timespec(clock_read(CLOCK_REALTIME) + timeout);
    relay->running = relay->running && pthread_timedjoin_np(relay->thread, NULL, &until) != 0;
    return !relay->running;
}

/* A signal can come just before the thread blocks, so there may have to be another. */
void relay_cancel(struct relay *relay)
{
    relay->is_cancelled = true;
    while (relay->running && pthread_tryjoin_np(relay->thread, NULL) == EBUSY) {
        pthread_kill(relay->thread, TICK_SIGNAL(TICK_ALARM));
        usleep(50);
    }
    relay->running = false;
}
