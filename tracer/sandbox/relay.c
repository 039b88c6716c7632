#include "tracer/sandbox/relay.h"

#include <poll.h>

#include "base/cleanup.h"
#include "tracer/tick.h"

/* The caller's descriptor may be non-blocking, and that is not ours to change. */
static bool should_retry(int fd, short event)
{
    return errno == EINTR || (errno == EAGAIN && poll(&(struct pollfd){fd, event}, 1, -1) != 0);
}

static void write_block(struct relay *relay, const char *block, size_t size)
{
    while (size && !relay->failure && !relay->is_cancelled) {
        ssize_t written = write(relay->to, block, size);
        if (written >= 0) {
            block += written;
            size -= written;
            relay->moved += written;
        } else if (!should_retry(relay->to, POLLOUT)) {
            relay->failure = -errno;
        }
    }
}

static void *copy_stream(void *argument)
{
    struct relay *relay = argument;
    char block[128 << 10];
    tick_listen();
    while (!relay->is_cancelled && (!relay->failure || relay->outlasts_writes)) {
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
    if (relay->closed_at_end)
        close_fd(relay->closed_at_end);
    return NULL;
}

int relay_start(struct relay *relay)
{
    int failure = pthread_create(&relay->thread, NULL, copy_stream, relay);
    relay->running = !failure;
    return -failure;
}

void relay_finish(struct relay *relay)
{
    if (relay->running)
        pthread_join(relay->thread, NULL);
    relay->running = false;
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
